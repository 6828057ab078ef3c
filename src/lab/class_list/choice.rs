//! Tells the class from the others that a file may list: tutors, a waiting list, a second table.
//!
//! Whom we know to be outside the class we skip. Where we cannot know, the file is refused with
//! what there is to choose from, and `--only` chooses.

use std::collections::BTreeMap;

use super::columns::{Columns, Content, MAX_STANDINGS, content, is_standing_title, known_titles};
use super::layout::Layout;
use super::row::{self, Reason, RowReading};
use super::{Hints, Skipped};
use crate::lab::names::{squeezed, words};
use crate::lab::sheet::{self, Row};
use crate::lab::vocabulary as terms;
use crate::text::{counted, listed, quoted, shortened};

/// How `--only` names a cell that holds nothing.
const EMPTY: &str = "empty";

/// Reads the rows of one file in order, and gathers what is in doubt.
pub struct Choice<'a> {
    layout: &'a Layout,
    hints: &'a Hints,
    /// What `--only` gave: tables by their numbers from 1, and values as [`squeezed`] gives them.
    chosen_tables: Vec<usize>,
    chosen_values: Vec<String>,
    /// The last is the one being read.
    tables: Vec<Table>,
    standings: Vec<Standing>,
    /// The line of the row before, and how far that was from the one before it.
    previous: (usize, usize),
}

#[derive(Default)]
struct Table {
    row: usize,
    /// Its heading, or else its first person.
    label: Option<String>,
    people: usize,
    /// The line of its own header, if that is unlike the file's.
    other_header: Option<usize>,
}

/// A column of roles or statuses.
struct Standing {
    column: usize,
    /// Whether `--only` names one of its values, and so decides for all of them.
    is_chosen: bool,
    /// How many people have each value.
    values: BTreeMap<String, usize>,
}

#[derive(PartialEq)]
enum Meaning {
    InClass,
    Outside(Reason),
    Unknown,
}

impl<'a> Choice<'a> {
    pub fn new(text: &str, layout: &'a Layout, hints: &'a Hints) -> Result<Self, String> {
        let (mut chosen_tables, mut chosen_values) = (Vec::new(), Vec::new());
        let standing = |&column| Standing { column, is_chosen: false, values: BTreeMap::new() };
        let mut standings: Vec<_> = layout.columns.standings.iter().map(standing).collect();
        for typed in &hints.only {
            let value = value_of(typed);
            if let Some(number) = value.strip_prefix("table").and_then(|it| it.parse().ok()) {
                chosen_tables.push(number);
                continue;
            }
            let mut is_found = value == EMPTY;
            for row in
                sheet::rows(text, layout.separator).filter(|row| row.number >= layout.first_row)
            {
                for standing in &mut standings {
                    if squeezed(row.text(standing.column)) == value {
                        (standing.is_chosen, is_found) = (true, true);
                    }
                }
            }
            if !is_found {
                return Err(format!("--only {}: nobody has that role or status", quoted(typed)));
            }
            chosen_values.push(value);
        }
        let tables = vec![Table { row: layout.first_row, ..Table::default() }];
        Ok(Self {
            layout,
            hints,
            chosen_tables,
            chosen_values,
            tables,
            standings,
            previous: (0, 1),
        })
    }

    /// `next` is the filled row after this one.
    pub fn read(&mut self, row: &Row, next: Option<&Row>) -> Result<RowReading, String> {
        let (line, step) = self.previous;
        let is_after_gap = line > 0 && row.number - line > step;
        self.previous = (row.number, if line > 0 { row.number - line } else { step });

        let reading = row::read(row, &self.layout.columns)?;
        let reading = if self.is_header(row) {
            self.start_table(row);
            RowReading::Skipped(Reason::RepeatedHeader)
        } else if self.is_heading(row, &reading, next, is_after_gap) {
            self.start_table(row);
            match reading {
                RowReading::Student(_) => RowReading::Skipped(Reason::Heading),
                skipped => skipped,
            }
        } else {
            reading
        };

        let number = self.tables.len();
        let table = &mut self.tables[number - 1];
        if let RowReading::Student(person) = &reading {
            table.people += 1;
            table.label.get_or_insert_with(|| person.name.clone());
        }
        // Until a table is chosen only the first is read, since the rest may have other columns.
        let is_wanted =
            self.chosen_tables.contains(&number) || (self.chosen_tables.is_empty() && number == 1);
        Ok(match reading {
            RowReading::Student(_) if !is_wanted => RowReading::Skipped(Reason::OtherTable(number)),
            RowReading::Student(_) => self.outsider(row).map_or(reading, RowReading::Skipped),
            skipped => skipped,
        })
    }

    /// Whether the row holds titles, be they the file's own or others.
    fn is_header(&self, row: &Row) -> bool {
        let has_value = || row.filled().any(|cell| content(cell) != Some(Content::Words));
        let has_titles = || {
            let mut titles = row.clone();
            // `Student` may be both the role and the status of a person.
            titles.cells.retain(|cell| !terms::ENROLLED.has(&cell.text));
            known_titles(&titles, &Hints::default()) > 1
        };
        self.layout.columns.is_header(row) || (!has_value() && has_titles())
    }

    /// Whether the row is a line like `Waiting list`, and not a student of whom only the name is
    /// known. In a language that we do not know, only its place can tell.
    fn is_heading(
        &self,
        row: &Row,
        reading: &RowReading,
        next: Option<&Row>,
        is_after_gap: bool,
    ) -> bool {
        let Some(text) = row.lone_cell().filter(|it| content(it) == Some(Content::Words)) else {
            // It may have a date or a count beside it.
            let RowReading::Student(person) = reading else { return false };
            return person.keys.is_empty() && names_outsiders(&person.name);
        };
        // Where others have an id, a row without one stands out.
        let Columns { id, login, email, .. } = self.layout.columns;
        let lacks_id = id.or(login).or(email).is_some();
        let is_in_place = next.filter(|next| next.lone_cell().is_none()).is_some_and(|next| {
            if self.is_header(next) { lacks_id || is_after_gap } else { lacks_id && is_after_gap }
        });
        // Whoever tries wumpd out calls their people `Student 1` and `Student 2`.
        let is_numbered = |(word, number): (&str, &str)| {
            terms::ENROLLED.has(word) && number.parse::<u32>().is_ok()
        };
        if text.split_once(' ').is_some_and(is_numbered) {
            return false;
        }
        // `Anna List` is a student, so such a word needs a second sign.
        let stands_out = is_after_gap
            || matches!(reading, RowReading::Skipped(_))
            || text
                .split(' ')
                .next()
                .is_some_and(|it| terms::HEADING.has(it) && !it.ends_with(','));
        is_in_place
            || matches!(reading, RowReading::Skipped(Reason::NoName))
            || text.ends_with(':')
            || (stands_out && terms::HEADING.has_a_word_of(text))
            || names_outsiders(text)
    }

    /// A heading and the header below it start the same table.
    fn start_table(&mut self, row: &Row) {
        let is_header = self.is_header(row);
        if self.tables.last().is_some_and(|table| table.people > 0) {
            self.tables.push(Table { row: row.number, ..Table::default() });
        }
        let [_, .., table] = &mut self.tables[..] else { return };
        let is_same = |it| squeezed(row.text(it)) == squeezed(self.layout.columns.title(it));
        if !is_header {
            table.label = table.label.take().or(row.filled().next().map(str::to_owned));
        } else if row.lone_cell().is_none() && !(0..row.width()).all(is_same) {
            table.other_header = Some(row.number);
        }
    }

    /// Why this person's role or status puts them outside the class, if it does.
    fn outsider(&mut self, row: &Row) -> Option<Reason> {
        let columns = &self.layout.columns;
        for standing in &mut self.standings {
            *standing.values.entry(row.text(standing.column).to_owned()).or_default() += 1;
        }
        self.standings.iter().find_map(|standing| {
            let cell = row.text(standing.column);
            match meaning(cell, columns.title(standing.column)) {
                _ if standing.is_chosen && self.chosen_values.contains(&value_of(cell)) => None,
                Meaning::Outside(reason) => Some(reason),
                Meaning::InClass if !standing.is_chosen => None,
                Meaning::Unknown if !standing.is_chosen && self.chosen_values != [EMPTY] => None,
                Meaning::InClass | Meaning::Unknown => Some(Reason::NotChosen(shown(cell))),
            }
        })
    }

    /// Refuses whatever is still in doubt, once every row has been read.
    pub fn finish(mut self) -> Result<(), String> {
        self.tables.retain(|table| table.people > 0);
        for &number in &self.chosen_tables {
            let table = self.tables.get(number.wrapping_sub(1)).ok_or_else(|| {
                format!("it has no table {number}: it has {}", counted(self.tables.len(), "table"))
            })?;
            if let Some(row) = table.other_header {
                return Err(format!(
                    "table {number} has other titles than the first; read it by itself, with \
                     --header-row {row} and without --only"
                ));
            }
        }
        let mut doubts = Vec::from_iter(self.doubt_about_tables());
        if !self.hints.takes_any_role && self.chosen_values != [EMPTY] {
            doubts.extend(self.standings.iter().filter_map(|it| it.doubt(&self.layout.columns)));
        }
        if doubts.is_empty() { Ok(()) } else { Err(doubts.join(". Also, ")) }
    }

    fn doubt_about_tables(&self) -> Option<String> {
        let describe = |(table, number): (&Table, usize)| {
            let label = quoted(table.label.as_deref().unwrap_or_default());
            let size = counted(table.people, "name");
            format!("table {number} from row {} ({label}, {size})", table.row)
        };
        (self.tables.len() > 1 && self.chosen_tables.is_empty()).then(|| {
            format!(
                "it has {} tables: {}. Say which is the class, like --only table1, and repeat the \
                 flag for several",
                self.tables.len(),
                listed(self.tables.iter().zip(1..=MAX_STANDINGS).map(describe), "and")
            )
        })
    }

    /// The header that was found may be that of a second table, which would hide the first.
    pub fn check_above(
        &self,
        row: &Row,
        next: Option<&Row>,
        above: &[Skipped],
    ) -> Result<(), String> {
        let Some(header) = &self.layout.header else { return Ok(()) };
        let has_rows = next.is_some_and(|next| next.number < header.number);
        let starts_a_table = has_rows && row.lone_cell().is_none() && self.is_header(row);
        let ends_one = !above.is_empty() && row.lone_cell().is_some_and(names_outsiders);
        if self.hints.header_row.is_some() || !(starts_a_table || ends_one) {
            return Ok(());
        }
        Err(format!(
            "it has a table under row {0}, and another above that. Say where the class's titles \
             are, like --header-row {1} or --header-row {0}",
            header.number,
            if starts_a_table { row.number } else { 0 }
        ))
    }
}

impl Standing {
    /// A value that everyone has sets nobody apart, whatever it means.
    fn doubt(&self, columns: &Columns) -> Option<String> {
        let meaning = |value: &str| meaning(value, columns.title(self.column));
        let has_unknown = self.values.keys().any(|value| meaning(value) == Meaning::Unknown);
        if self.is_chosen || self.values.len() < 2 || !has_unknown {
            return None;
        }
        let mut values = Vec::from_iter(&self.values);
        values.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let (likeliest, _) =
            values.iter().find(|(value, _)| !matches!(meaning(value), Meaning::Outside(_)))?;
        let counts = values.iter().map(|(value, count)| format!("{} ({count})", shown(value)));
        Some(format!(
            "it is not clear who is in the class, since {} holds {}. Say which of these are \
             students, like --only {}, and repeat the flag for several",
            columns.label(self.column),
            listed(counts.take(MAX_STANDINGS), "and"),
            shown(likeliest)
        ))
    }
}

/// Nobody is put outside the class by a column that was only guessed to hold roles, nor by a value
/// that says both, like `Student assistant`.
fn meaning(value: &str, title: &str) -> Meaning {
    let mut words = words(value);
    words.retain(|word| !terms::AROUND_ENROLLED.has(word));
    let enrolled = words.iter().filter(|word| terms::ENROLLED.has(word)).count();
    let says = |outside: terms::Vocabulary| {
        (outside.has(value) || (enrolled == 0 && outside.has_a_word_of(value)))
            && is_standing_title(title)
    };
    if value_of(value) == EMPTY || terms::ADMITTED.has(value) || enrolled == words.len().max(1) {
        Meaning::InClass
    } else if says(terms::WITHDRAWN)
        || (terms::WITHDRAWN_CODE.has(value) && terms::STATUS.has(title))
    {
        Meaning::Outside(Reason::Withdrawn(quoted(value)))
    } else if says(terms::STAFF_ROLE) && terms::ROLE.has_a_word_of(title) {
        Meaning::Outside(Reason::Staff(quoted(value)))
    } else {
        Meaning::Unknown
    }
}

/// Like `Waiting list` or `Tutors`. One word of a longer text will not do, since `Ta` is a name.
fn names_outsiders(text: &str) -> bool {
    let text = squeezed(text);
    let singular = text.strip_suffix('s').unwrap_or(&text);
    terms::WITHDRAWN.has(&text)
        || terms::STAFF_ROLE.has(singular)
        || singular == "teachingassistant"
}

/// A cell, or what was typed for it, in the form in which the two are compared.
fn value_of(text: &str) -> String {
    Some(squeezed(text)).filter(|it| !it.is_empty()).unwrap_or_else(|| EMPTY.to_owned())
}

/// A value as it can be typed after `--only`.
fn shown(value: &str) -> String {
    if value_of(value) == EMPTY { EMPTY.to_owned() } else { format!("'{}'", shortened(value, 100)) }
}
