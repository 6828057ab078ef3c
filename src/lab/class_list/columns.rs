//! Decides which columns of a class list say who a row is, by their titles and by what they hold.

use std::collections::{HashMap, HashSet};

use super::{Hints, MAX_FIELD_CHARS, column_number};
use crate::lab::names::{Name, squeezed, words};
use crate::lab::sheet::Row;
use crate::lab::vocabulary::{self as terms, Vocabulary};
use crate::text::{counted, quoted, shortened};

/// No list has more roles or statuses than this, nor more columns of them.
pub const MAX_STANDINGS: usize = 20;

/// Columns are counted from 0.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// Joined in this order. Empty only for Brightspace, whose exports may lack names.
    pub name: Vec<usize>,
    pub id: Option<usize>,
    pub extra_ids: Vec<usize>,
    pub login: Option<usize>,
    pub email: Option<usize>,
    pub section: Option<usize>,
    /// Those with a role or a status, which say whether someone is in the class.
    pub standings: Vec<usize>,
    /// Those with a title like `Dropped`, over a yes or a no.
    pub withdrawn_flags: Vec<usize>,
    /// Empty if the file has no header.
    pub titles: Vec<String>,
}

/// How many cells of a row are titles that we know or were told. The header has the most.
pub fn known_titles(row: &Row, hints: &Hints) -> usize {
    use terms::{EMAIL, FIRST_NAME, ID, LAST_NAME, LOGIN, WHOLE_NAME};
    let weight = |title: String| {
        let known = [WHOLE_NAME, FIRST_NAME, LAST_NAME, ID, LOGIN, EMAIL];
        let is_known = known.into_iter().any(|terms| terms.contains(&title));
        let is_hinted = !title.is_empty() && hints.titles().any(|it| squeezed(it) == title);
        10 * usize::from(is_hinted) + usize::from(is_known)
    };
    row.filled().filter(|cell| cell.len() <= terms::MAX_LABEL_BYTES).map(squeezed).map(weight).sum()
}

impl Columns {
    /// `body` is the rows below the header.
    pub fn from_header(header: &Row, body: &[Row], hints: &Hints) -> Result<Self, String> {
        let titles = Titles::of(header);
        let hinted_or = |hint: &Option<String>, known| match hint {
            Some(hint) => titles.hinted(hint).map(Some),
            None => titles.best(known),
        };
        let name = match hints.name_columns.is_empty() {
            true => titles.name(body)?,
            false => {
                hints.name_columns.iter().map(|it| titles.hinted(it)).collect::<Result<_, _>>()?
            }
        };
        let mut id = hinted_or(&hints.id_column, terms::ID)?;
        // The `ID` of Moodle's worksheet numbers the participants of one assignment.
        let is_worksheet = !titles.all(terms::WORKSHEET_MAXIMUM).is_empty();
        if is_worksheet && hints.id_column.is_none() && id == Some(0) {
            id = None;
        }
        let mut extra_ids = [titles.all(terms::ID), titles.all(terms::EXTRA_ID)].concat();
        extra_ids.retain(|column| Some(*column) != id);
        let mut columns = Self {
            name,
            id,
            extra_ids,
            login: titles.best(terms::LOGIN)?,
            email: hinted_or(&hints.email_column, terms::EMAIL)?,
            section: match &hints.section_column {
                Some(hint) => Some(titles.hinted(hint)?),
                None => titles.all(terms::SECTION).first().copied(),
            },
            standings: Vec::new(),
            withdrawn_flags: titles.all(terms::WITHDRAWN),
            titles: header.cells.iter().map(|cell| cell.text.clone()).collect(),
        };
        if columns.email.is_none() {
            columns.email = columns.only_personal(body, Content::Email);
        }
        columns.find_standings(body);
        Ok(columns)
    }

    /// A role or a status is known by its title, or else by a value such as `Tutor` among a few.
    pub fn find_standings(&mut self, body: &[Row]) {
        let people: Vec<_> = body.iter().filter(|row| row.lone_cell().is_none()).collect();
        let has_outsiders = |column: usize| {
            let values: HashSet<_> = people.iter().map(|row| row.text(column)).collect();
            values.len() <= MAX_STANDINGS
                && values.iter().any(|it| {
                    // A yes under `Enrolled` sets apart those who have none.
                    let is_asked = terms::ENROLLED.has(self.title(column)) && terms::YES.has(it);
                    is_asked || terms::STAFF_ROLE.has(it) || terms::WITHDRAWN.has(it)
                })
        };
        // Beside the maximum of one assignment, a status says who has handed it in.
        let is_one_assignment =
            self.titles.iter().any(|it| terms::WORKSHEET_MAXIMUM.has(it) || it == "Max Points");
        let is_standing = |column: &usize| match self.title(*column) {
            _ if self.is_name_or_key(*column) || self.withdrawn_flags.contains(column) => false,
            title if is_one_assignment && terms::STATUS.has(title) => false,
            title => is_standing_title(title) || has_outsiders(*column),
        };
        let width = body.iter().map(Row::width).fold(self.titles.len(), usize::max);
        self.standings = (0..width).filter(is_standing).take(MAX_STANDINGS).collect();
    }

    /// Empty if the file has no header.
    pub fn title(&self, column: usize) -> &str {
        self.titles.get(column).map_or("", String::as_str)
    }

    /// The one column, if there is just one, in which each student has their own such value.
    pub fn only_personal(&self, body: &[Row], kind: Content) -> Option<usize> {
        let is_someone_elses = |column| terms::SOMEONE_ELSE.has_a_word_of(self.title(column));
        let mut found = columns_holding(body, kind);
        found.retain(|&column| Some(column) != self.section);
        found.retain(|&column| !is_someone_elses(column) && is_personal(body, column, &self.name));
        if let [only] = found[..] { Some(only) } else { None }
    }

    pub fn is_name_or_key(&self, column: usize) -> bool {
        [self.id, self.login, self.email].contains(&Some(column))
            || self.name.contains(&column)
            || self.extra_ids.contains(&column)
    }

    /// Whether the column describes the person rather than their work.
    pub fn is_identity(&self, column: usize) -> bool {
        self.is_name_or_key(column)
            || self.section == Some(column)
            || (self.standings.contains(&column) && is_standing_title(self.title(column)))
    }

    /// Lists that were pasted together repeat their header.
    pub fn is_header(&self, row: &Row) -> bool {
        let is_title = |column: &usize| {
            self.titles.get(*column).is_some_and(|it| squeezed(it) == squeezed(row.text(*column)))
        };
        let telling = if self.name.is_empty() { self.id.as_slice() } else { &self.name };
        (!telling.is_empty() && telling.iter().all(is_title))
            || (row.width() == 1 && terms::WHOLE_NAME.has(row.text(0)))
    }

    /// Like `'Student'`, or `column 2` where there are no titles.
    pub fn label(&self, column: usize) -> String {
        match self.title(column) {
            "" => format!("column {}", column + 1),
            title => quoted(title),
        }
    }

    /// Like `name from 'Student', id from 'SIS User ID'`.
    pub fn describe(&self) -> String {
        let mut parts = Vec::new();
        for (what, columns) in [
            ("name", &self.name[..]),
            ("id", self.id.as_slice()),
            ("other ids", &self.extra_ids),
            ("login", self.login.as_slice()),
            ("e-mail", self.email.as_slice()),
            ("section", self.section.as_slice()),
        ] {
            let labels: Vec<_> = columns.iter().map(|column| self.label(*column)).collect();
            if !labels.is_empty() {
                parts.push(format!("{what} from {}", labels.join(" and ")));
            }
        }
        if self.id.is_none() {
            parts.push("no id (name its column with --id-column)".to_owned());
        }
        parts.join(", ")
    }
}

/// Like `Role`, `Member status` or `Role/Status`, but not `Visa status`.
pub fn is_standing_title(title: &str) -> bool {
    let is_known = |text: &str| terms::ROLE.has(text) || terms::STATUS.has(text);
    let mut words = words(title);
    words.retain(|word| !terms::AROUND_A_ROLE.has(word));
    is_known(title) || (!words.is_empty() && words.iter().all(|word| is_known(word)))
}

/// A header, ready for looking up titles.
struct Titles<'a> {
    header: &'a Row,
    squeezed: Vec<String>,
}

impl<'a> Titles<'a> {
    fn of(header: &'a Row) -> Self {
        Self { header, squeezed: header.cells.iter().map(|cell| squeezed(&cell.text)).collect() }
    }

    fn called(&self, title: &str) -> Vec<usize> {
        (0..self.squeezed.len()).filter(|column| self.squeezed[*column] == title).collect()
    }

    fn all(&self, known: Vocabulary) -> Vec<usize> {
        known.iter().flat_map(|title| self.called(title)).collect()
    }

    fn only(&self, title: &str) -> Result<Option<usize>, String> {
        match self.called(title)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            [first, second, ..] => Err(format!(
                "column {} and column {} are both called {}; rename one, or give the right one's \
                 number to --id-column, --name-column or their like",
                first + 1,
                second + 1,
                quoted(self.header.text(first))
            )),
        }
    }

    /// The column with the most telling of these titles.
    fn best(&self, known: Vocabulary) -> Result<Option<usize>, String> {
        known.iter().find_map(|title| self.only(title).transpose()).transpose()
    }

    fn hinted(&self, hint: &str) -> Result<usize, String> {
        if column_number(hint).is_some() {
            return numbered(hint, self.squeezed.len());
        }
        self.only(&squeezed(hint))?
            .ok_or_else(|| format!("it has no column {}. {}", quoted(hint), choices(self.header)))
    }

    fn name(&self, body: &[Row]) -> Result<Vec<usize>, String> {
        let halves = (self.best(terms::FIRST_NAME)?, self.best(terms::LAST_NAME)?);
        if let (Some(first), Some(last)) = halves {
            return Ok(vec![first, last]);
        }
        let whole = self.best(terms::WHOLE_NAME)?;
        let is_whole = whole.is_some_and(|it| !terms::EITHER_HALF.has(self.header.text(it)));
        let other_half = if is_whole { None } else { self.best(terms::EITHER_HALF)? };
        let brightspace = ["orgdefinedid", "endoflineindicator"];
        match (halves, other_half) {
            ((Some(half), _) | (_, Some(half)), Some(other)) if includes(body, other, half) => {
                Ok(vec![other])
            }
            ((Some(first), _), Some(last)) | ((_, Some(last)), Some(first)) => {
                Ok(vec![first, last])
            }
            ((first, last), _) => match whole.or(first).or(last) {
                Some(only) => Ok(vec![only]),
                None if brightspace.iter().any(|it| !self.called(it).is_empty()) => Ok(Vec::new()),
                None => Err(format!(
                    "no column is recognised as the name; choose it with --name-column. {}",
                    choices(self.header)
                )),
            },
        }
    }
}

/// Whether one column's names hold the other's and more, as `Name` may beside `First name`.
fn includes(body: &[Row], whole: usize, half: usize) -> bool {
    mostly(body, |row| {
        let name = |column| Name::new(&shortened(row.text(column), MAX_FIELD_CHARS));
        let names = name(half).zip(name(whole));
        names.is_some_and(|(half, whole)| half != whole && half.is_part_of(&whole))
    })
}

/// The column that a hint gives by its number.
pub fn numbered(hint: &str, width: usize) -> Result<usize, String> {
    match column_number(hint) {
        Some(number) if (1..=width).contains(&number) => Ok(number - 1),
        Some(number) => {
            Err(format!("it has no column {number}: it has {}, from 1", counted(width, "column")))
        }
        None => Err(format!("without a header, give the number of the column {}", quoted(hint))),
    }
}

pub fn choices(header: &Row) -> String {
    let titles: Vec<_> = header.filled().take(12).map(quoted).collect();
    format!("Row {} has {}", header.number, titles.join(", "))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Words,
    /// One word with a digit in it.
    Number,
    Email,
}

pub fn content(text: &str) -> Option<Content> {
    match text {
        "" => None,
        _ if is_email(text) => Some(Content::Email),
        _ if text.contains(|it: char| it.is_ascii_digit()) && !text.contains(' ') => {
            Some(Content::Number)
        }
        _ => Some(Content::Words),
    }
}

fn is_email(text: &str) -> bool {
    let has_both_parts = |(user, host): (&str, &str)| !user.is_empty() && !host.is_empty();
    !text.contains(' ') && text.split_once('@').is_some_and(has_both_parts)
}

pub fn mostly(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    2 * rows.iter().filter(|row| test(row)).count() > rows.len()
}

/// The columns in which most rows hold this.
pub fn columns_holding(rows: &[Row], kind: Content) -> Vec<usize> {
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    (0..width).filter(|it| mostly(rows, |row| content(row.text(*it)) == Some(kind))).collect()
}

/// Whether no two people share a value in this column, as they would a year or an advisor.
fn is_personal(rows: &[Row], column: usize, name_columns: &[usize]) -> bool {
    let mut owners = HashMap::new();
    rows.iter().filter(|row| !row.text(column).is_empty()).all(|row| {
        let name: Vec<_> = name_columns.iter().map(|it| row.text(*it)).collect();
        *owners.entry(row.text(column)).or_insert_with(|| name.clone()) == name
    })
}
