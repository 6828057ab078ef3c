//! How each platform writes a gradebook: what it adds to a column's title, and its numbers.

use unicode_normalization::UnicodeNormalization;

use crate::lab::names::{squeezed, words};
use crate::lab::sheet::{Row, unguarded};
use crate::lab::vocabulary as terms;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    Canvas,
    Moodle,
    /// The grading worksheet of one Moodle assignment.
    MoodleWorksheet,
    Blackboard,
    Brightspace,
    Sakai,
    /// A spreadsheet, or a platform that adds nothing.
    Plain,
}

/// Moodle gives this maximum to a column that an import makes.
pub const MOODLE_MAXIMUM: f64 = 100.0;
pub const BRIGHTSPACE_LAST_COLUMN: &str = "endoflineindicator";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    Points,
    Percentages,
    /// Comments or letters.
    Text,
}

/// A column's title, taken apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Title {
    /// As the teacher gave it, in the form of [`comparable`].
    pub name: String,
    pub holds: Holds,
    /// As it is written, so that it shows the decimal mark.
    pub maximum: Option<String>,
    /// The platform whose decoration it has.
    pub platform: Platform,
}

/// In lower case, and with the wide brackets of East Asian titles made plain.
pub fn comparable(title: &str) -> String {
    unguarded(title).nfkc().collect::<String>().to_lowercase()
}

impl Title {
    pub fn read(text: &str) -> Self {
        let text = comparable(text);
        let readers = [brightspace, blackboard, sakai, canvas, moodle, typed_maximum];
        let decorated = readers.iter().find_map(|reader| reader(&text));
        decorated.unwrap_or_else(|| Self::new(&text, Platform::Plain, None))
    }

    /// In another platform's file, the number in `Lab 1 (2029)` is the teacher's own. So is a year
    /// in a plain sheet, though other numbers may be left over from a Canvas export.
    pub fn read_in(text: &str, file: Platform) -> Self {
        let title = Self::read(text);
        let text = comparable(text);
        let is_year = |(_, id): (&str, &str)| id.len() == 4 && id.starts_with("20");
        let may_be_canvas = file == Platform::Canvas
            || (file == Platform::Plain && !bracketed(&text, '(', ')').is_some_and(is_year));
        if title.platform == Platform::Canvas && !may_be_canvas {
            return Self::new(&text, Platform::Plain, None);
        }
        title
    }

    fn new(name: &str, platform: Platform, maximum: Option<&str>) -> Self {
        let maximum = maximum.map(str::to_owned);
        Self { name: name.trim().to_owned(), holds: Holds::Points, maximum, platform }
    }
}

/// Splits `name (inside)`.
fn bracketed(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    text.strip_suffix(close)?.rsplit_once(open)
}

fn first_number(text: &str) -> Option<&str> {
    text.split([' ', ':', '/']).find(|word| number(word).is_some())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Lab 1 Points Grade <Numeric MaxPoints:10 Weight:5>`
fn brightspace(text: &str) -> Option<Title> {
    let (title, details) = bracketed(text, '<', '>').unwrap_or((text, ""));
    let name = title.trim_end().strip_suffix(" points grade")?;
    let maximum = details.split_once("maxpoints:").and_then(|(_, rest)| first_number(rest));
    Some(Title::new(name, Platform::Brightspace, maximum))
}

/// `Lab 1 [Total Pts: 10 Score] |3843202`
fn blackboard(text: &str) -> Option<Title> {
    let numbered = text.rsplit_once('|').filter(|(_, id)| is_digits(id.trim()));
    let title = numbered.map_or(text, |(title, _)| title.trim_end());
    match bracketed(title, '[', ']') {
        Some((name, details)) if numbered.is_some() || details.starts_with("total pts") => {
            let is_percentage = details.ends_with(" percentage");
            let holds = if is_percentage { Holds::Percentages } else { Holds::Points };
            Some(Title { holds, ..Title::new(name, Platform::Blackboard, first_number(details)) })
        }
        Some(_) | None => numbered.map(|_| Title::new(title, Platform::Blackboard, None)),
    }
}

/// `Lab 1 [10]`, with its comments under `* Lab 1`
fn sakai(text: &str) -> Option<Title> {
    if let Some(name) = text.strip_prefix("* ") {
        return Some(Title { holds: Holds::Text, ..Title::new(name, Platform::Sakai, None) });
    }
    let (name, maximum) = bracketed(text, '[', ']')?;
    number(maximum).map(|_| Title::new(name, Platform::Sakai, Some(maximum)))
}

/// `Lab 1 (88101)`. A number of three digits or fewer is a maximum, unless the file is Canvas's.
fn canvas(text: &str) -> Option<Title> {
    let (name, id) = bracketed(text, '(', ')')?;
    is_digits(id).then(|| match id.len() {
        ..=3 => Title::new(name, Platform::Plain, Some(id)),
        _ => Title::new(name, Platform::Canvas, None),
    })
}

/// `Assignment: Lab 1 (Real)`
fn moodle(text: &str) -> Option<Title> {
    let (title, display) = bracketed(text, '(', ')')?;
    let displays = [
        (terms::MOODLE_POINTS, Holds::Points),
        (terms::MOODLE_PERCENTAGE, Holds::Percentages),
        (terms::MOODLE_TEXT, Holds::Text),
    ];
    let (_, holds) = displays.into_iter().find(|(known, _)| known.has(display))?;
    let prefixed =
        title.split_once(':').filter(|(activity, _)| terms::MOODLE_ACTIVITY.has(activity));
    let name = prefixed.map_or(title, |(_, name)| name);
    Some(Title { holds, ..Title::new(name, Platform::Moodle, None) })
}

/// `Lab 1 (out of 10)` or `Lab 1 [10 pts]`, as people type it
fn typed_maximum(text: &str) -> Option<Title> {
    let (name, details) = bracketed(text, '(', ')').or(bracketed(text, '[', ']'))?;
    let maximum = first_number(details).filter(|it| !it.ends_with('%'))?;
    let others = words(&details.replacen(maximum, "", 1));
    let is_only_that = others.iter().all(|word| terms::AROUND_A_MAXIMUM.has(word));
    is_only_that.then(|| Title::new(name, Platform::Plain, Some(maximum)))
}

impl Platform {
    /// `starts_with_id` tells Sakai's export from a sheet in which someone typed `Lab 1 [10]`.
    pub fn of(header: &Row, starts_with_id: bool) -> Self {
        let titles: Vec<_> = header.filled().map(Title::read).collect();
        let has = |wanted: &str| header.filled().any(|title| squeezed(title) == wanted);
        let has_any = |known: terms::Vocabulary| header.filled().any(|title| known.has(title));
        let decorates = |platform| titles.iter().any(|title| title.platform == platform);
        let has_canvas_names = has("student") || (has("lastname") && decorates(Self::Canvas));
        if has("sisuserid")
            || has("sisloginid")
            || (has_canvas_names && has("id") && has("section"))
        {
            Self::Canvas
        } else if has(BRIGHTSPACE_LAST_COLUMN)
            || has("orgdefinedid")
            || decorates(Self::Brightspace)
        {
            Self::Brightspace
        } else if has_any(terms::WORKSHEET_MAXIMUM) {
            Self::MoodleWorksheet
        } else if has_any(terms::MOODLE_LAST_COLUMN) || decorates(Self::Moodle) {
            Self::Moodle
        } else if decorates(Self::Blackboard) || (has("username") && has("availability")) {
            Self::Blackboard
        } else if decorates(Self::Sakai) && starts_with_id {
            Self::Sakai
        } else {
            Self::Plain
        }
    }

    /// The title under which this platform takes a new column.
    pub fn new_title(self, name: &str, maximum: f64, mark: DecimalMark) -> String {
        if Title::read(name).platform == self {
            return name.to_owned();
        }
        let maximum = mark.write(maximum);
        match self {
            Self::Brightspace => format!("{name} Points Grade <Numeric MaxPoints:{maximum}>"),
            Self::Sakai => format!("{name} [{maximum}]"),
            _ => name.to_owned(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark of a number that has decimals.
    pub fn of(text: &str) -> Option<Self> {
        number(text)?;
        text.rfind(['.', ','])
            .map(|at| if text[at..].starts_with(',') { Self::Comma } else { Self::Point })
    }

    pub fn write(self, number: f64) -> String {
        match self {
            Self::Point => number.to_string(),
            Self::Comma => number.to_string().replace('.', ","),
        }
    }
}

/// Reads `7.5`, `7,50`, `75.00 %` and `1,000.00`, but not `1,000`, which could be either of two.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim_end_matches('%').trim();
    let digits = text.strip_prefix('-').unwrap_or(text);
    if !digits.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte)) {
        return None;
    }
    let Some(at) = text.rfind(['.', ',']) else { return text.parse().ok() };
    let (whole, fraction) = text.split_at(at);
    let (mark, fraction) = fraction.split_at(1);
    let may_be_thousands = mark == "," && fraction.len() == 3 && !whole.contains('.');
    if whole.contains(mark) || may_be_thousands {
        return None;
    }
    format!("{}.{fraction}", whole.replace(['.', ','], "")).parse().ok()
}

/// Moodle writes `-` where there is no grade.
pub fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_number_is_a_grade() {
        let numbers = ["7", "7.5", "7,50", "-1", "75.00 %", "1,000.50", "1.000,50"];
        assert_eq!(numbers.map(number), [7.0, 7.5, 7.5, -1.0, 75.0, 1000.5, 1000.5].map(Some));
        assert_eq!(["", "-", ".", "EX", "inf", "1e3", "1,000", "1,2,3"].map(number), [None; 8]);
    }
}
