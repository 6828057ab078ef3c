//! What each platform says in the path of a file that it was handed.

use jiff::civil::DateTime;

/// All that one path in a download tells.
#[derive(Debug, PartialEq)]
pub struct Reading {
    pub sender: Sender,
    /// The time as it is written, which tells one of a student's attempts from another. It is empty
    /// on the platforms that give only the last attempt.
    pub date: String,
    pub is_marked_late: bool,
    /// What the platform put before the student's own name for the file. It takes a report back
    /// under the same start. It is `None` for a folder that a person made.
    pub prefix: Option<String>,
    /// The path as the student had it.
    pub file: String,
}

/// Who handed a file in, as far as its path says.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sender {
    /// The part of the path that all their files share, and nobody else's.
    pub label: String,
    pub clue: Clue,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clue {
    /// The name is run together, last name first. The id is the gradebook's `ID`.
    Canvas {
        name: String,
        id: String,
    },
    /// The name, perhaps after a group's. The number beside it is no student id.
    Moodle(String),
    /// The label is the assignment's title, `_` and the login. Either may have a `_` of its own.
    Blackboard,
    /// The name.
    Brightspace(String),
    /// The label is a name, an id, a login or an address.
    Folder,
    Anonymous,
}

impl Reading {
    /// `path` starts at the top of the download, and has `/` between its folders.
    pub fn of(path: &str) -> Self {
        let (top, inside) = path.split_once('/').unwrap_or((path, ""));
        let platforms = [moodle, blackboard, brightspace, canvas];
        let Some(found) = platforms.into_iter().find_map(|platform| platform(top)) else {
            let stem = top.rsplit_once('.').map_or(top, |(stem, _)| stem);
            let (label, file) = if inside.is_empty() { (stem, top) } else { (top, inside) };
            let sender = Sender { label: label.to_owned(), clue: Clue::Folder };
            let (date, file) = (String::new(), file.to_owned());
            return Self { sender, date, is_marked_late: false, prefix: None, file };
        };
        let Found { label, clue, date, is_marked_late, rest } = found;
        let (prefix, file) = match (rest, inside) {
            // Such as Blackboard's receipt.
            ("", "") => (format!("{}_", top.trim_end_matches(".txt")), top),
            ("", _) => (format!("{top}/"), inside),
            _ => {
                let (prefix, file) = path.split_at(top.len() - rest.len());
                (prefix.to_owned(), file)
            }
        };
        Self {
            sender: Sender { label, clue },
            date: date.to_owned(),
            is_marked_late,
            prefix: Some(prefix),
            file: file.to_owned(),
        }
    }
}

/// What a platform wrote in the first name of a path.
struct Found<'a> {
    label: String,
    clue: Clue,
    date: &'a str,
    is_marked_late: bool,
    /// The end of that name, which is the student's own.
    rest: &'a str,
}

impl<'a> Found<'a> {
    fn new(label: &str, clue: Clue, date: &'a str, rest: &'a str) -> Self {
        Self { label: label.to_owned(), clue, date, is_marked_late: false, rest }
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Ada Quill_88_assignsubmission_file`, which `_` and a file's name may follow.
fn moodle(top: &str) -> Option<Found<'_>> {
    let (label, end) = top.split_once("_assignsubmission_")?;
    let (name, _) = label.rsplit_once('_').filter(|(_, number)| is_number(number))?;
    let clue = if name == "Participant" { Clue::Anonymous } else { Clue::Moodle(name.to_owned()) };
    Some(Found::new(label, clue, "", end.split_once('_').map_or("", |(_, rest)| rest)))
}

/// `Prog 6_aquill_attempt_2024-09-24-21-26-05_main.cpp`, or a receipt that ends in the date and `.txt`.
fn blackboard(top: &str) -> Option<Found<'_>> {
    let (label, end) = top.split_once("_attempt_").filter(|(label, _)| label.contains('_'))?;
    let (date, rest) = end.split_once('_').unwrap_or((end.trim_end_matches(".txt"), ""));
    (has_year(date) && date.contains('-')).then(|| Found::new(label, Clue::Blackboard, date, rest))
}

/// `397063-2557369 - Ada Quill - Sep 24, 2024 926 PM`, which ` - ` and a file's name may follow.
fn brightspace(top: &str) -> Option<Found<'_>> {
    let mut parts = top.splitn(4, " - ");
    let (label, name, date) = (parts.next()?, parts.next()?, parts.next()?);
    let clue = Clue::Brightspace(name.to_owned());
    (label.split('-').all(is_number) && has_year(date))
        .then(|| Found::new(label, clue, date, parts.next().unwrap_or_default()))
}

fn has_year(date: &str) -> bool {
    date.split(|it: char| !it.is_ascii_digit()).any(|number| number.len() >= 4)
}

/// `quillada_LATE_501_9001_main.cpp`, or `quillada_501_text.html` for what was typed into a box.
fn canvas(top: &str) -> Option<Found<'_>> {
    let parts: Vec<_> = top.split('_').collect();
    let is_late = |part: &&str| part.eq_ignore_ascii_case("late");
    let is_anonymous = parts.iter().find(|part| !is_late(part)) == Some(&"anon");
    let (place, own) = (1..parts.len()).find_map(|place| {
        let own = match parts[place + 1..] {
            ["text.html" | "link.html"] => place + 1,
            [file_id, _, ..] if is_number(file_id) => place + 2,
            _ => return None,
        };
        (is_anonymous || is_number(parts[place])).then_some((place, own))
    })?;
    // The first part is a name even if it is `late`.
    let is_flag = |index, part: &&str| *part == "LATE" || (index > 0 && is_late(part));
    let name = parts[..place].iter().enumerate().filter(|(index, part)| !is_flag(*index, part));
    let name: Vec<_> = name.map(|(_, part)| *part).collect();
    let is_marked_late = name.len() < place;
    let (name, id) = (name.join("_"), parts[place].to_owned());
    let label = format!("{name}_{id}");
    let clue = if is_anonymous { Clue::Anonymous } else { Clue::Canvas { name, id } };
    let rest = top.splitn(own + 1, '_').last()?;
    Some(Found { label, clue, date: "", is_marked_late, rest })
}

/// A date as Blackboard or an English Brightspace writes it.
pub fn time_of(date: &str) -> Option<DateTime> {
    if let Ok(time) = DateTime::strptime("%Y-%m-%d-%H-%M-%S", date) {
        return Some(time);
    }
    // A file's name cannot have a colon, so 9:26 is written as 926.
    let words: Vec<_> = date.split([' ', ',', '\u{202f}']).filter(|it| !it.is_empty()).collect();
    let [first, second, year, clock, ref half @ ..] = words[..] else { return None };
    let (day, month) = if is_number(first) { (first, second) } else { (second, first) };
    let clock: u16 = clock.replace([':', '_'], "").parse().ok()?;
    let (month, half) = (month.get(..3)?, half.concat());
    let text = format!("{year} {month} {day} {}:{:02}{half}", clock / 100, clock % 100);
    let form = if half.is_empty() { "%Y %b %d %H:%M" } else { "%Y %b %d %I:%M%p" };
    DateTime::strptime(form, text).ok()
}

/// `main.cpp` for `main-2.cpp`, as Canvas calls a file that it has been sent before.
pub fn without_copy_number(file: &str) -> Option<String> {
    let (stem, extension) = file.rsplit_once('.')?;
    let (name, number) = stem.rsplit_once('-')?;
    (is_number(number) && !name.is_empty() && !file.contains('/'))
        .then(|| format!("{name}.{extension}"))
}

/// Whether a path at the top of a download is something that no student handed in.
pub fn is_litter(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or_default().to_lowercase();
    (top.starts_with('.') && top != "..")
        || ["__macosx", "thumbs.db", "desktop.ini", "index.html"].contains(&top.as_str())
}
