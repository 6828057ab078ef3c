//! Settles which column takes the grades and in what form, and writes the file that holds them.

use std::collections::{HashMap, HashSet};

use super::export::Export;
use super::platform::{DecimalMark, Holds, MOODLE_MAXIMUM, Platform, Title, number};
use super::{Request, Scaling};
use crate::lab::sheet::{NO_SEPARATOR, Row, defused, tidy, written};
use crate::text::listed;

const MAX_TITLE_CHARS: usize = 255;
/// Bonus points may take a grade this far past the maximum. More than that is another scale.
const MAX_BONUS_FACTOR: f64 = 1.5;

/// The one column of an export that is written.
pub struct Target<'a> {
    export: &'a Export<'a>,
    column: usize,
    /// A new column pushes those from `column` on to the right.
    pub is_new: bool,
    /// The title, in quotes.
    pub label: String,
    pub mark: DecimalMark,
    /// What the column is out of, if the file says.
    maximum: Option<f64>,
    /// What to write, by line.
    pub cells: HashMap<usize, String>,
}

impl<'a> Target<'a> {
    pub fn choose(export: &'a Export, request: &Request) -> Result<Self, String> {
        let title = tidy(&request.title);
        if !(1..=MAX_TITLE_CHARS).contains(&title.chars().count()) {
            return Err(format!("--column needs a title of 1 to {MAX_TITLE_CHARS} characters"));
        }
        match export.find_column(&title)? {
            Some(column) => Self::existing(export, column),
            None => {
                check_new_column(export, &title, request.adds_anyway)?;
                Ok(Self::new(export, &title, request.lab_points))
            }
        }
    }

    fn existing(export: &'a Export, column: usize) -> Result<Self, String> {
        let label = export.label(column);
        if export.platform == Platform::Moodle && export.holds(column) == Holds::Percentages {
            return Err(format!(
                "{label} holds percentages, but Moodle imports every number as points; export \
                 again, with the grade display type Real"
            ));
        }
        let (mark, maximum) = (export.decimal_mark(Some(column)), export.maximum(column));
        Ok(Self { export, column, is_new: false, label, mark, maximum, cells: HashMap::new() })
    }

    fn new(export: &'a Export, name: &str, lab_points: f64) -> Self {
        let mark = export.decimal_mark(None);
        let title = export.platform.new_title(name, lab_points, mark);
        let maximum = match export.platform {
            Platform::Moodle => MOODLE_MAXIMUM,
            Platform::Canvas => lab_points,
            _ => Title::read(&title).maximum.and_then(|it| number(&it)).unwrap_or(lab_points),
        };
        let mut cells = HashMap::from([(export.header.number, defused(&title))]);
        cells.extend(export.maximum_row.map(|row| (row, mark.write(maximum))));
        let (column, label) = (export.place_for_new_column(), format!("'{title}'"));
        Self { export, column, is_new: true, label, mark, maximum: Some(maximum), cells }
    }

    /// What the export has in this column.
    pub fn cell(&self, row: usize) -> &'a str {
        if self.is_new { "" } else { self.export.cell(row, self.column) }
    }

    /// What a full mark is written as, for a lab that is out of `lab`.
    pub fn full_mark(&self, lab: f64, scaling: Option<Scaling>) -> Result<f64, String> {
        let label = &self.label;
        let column = if self.is_new { "the new column" } else { "the column" };
        let unknown = |why: &str| {
            Err(format!(
                "the lab is out of {lab}, but {why}. Give the column's maximum, like --scale 100, \
                 to convert the grades, or add --no-scale to write them as they are"
            ))
        };
        let unsaid = format!("the file does not say what {label} is out of");
        match (self.maximum, scaling) {
            (_, Some(Scaling::AsTheyAre)) => Ok(lab),
            (Some(maximum), Some(Scaling::To(given))) if given != maximum => Err(format!(
                "{column} {label} is out of {maximum}, not {given}; give --scale alone"
            )),
            (Some(maximum), _) if maximum == lab => Ok(lab),
            (Some(maximum), None) => Err(format!(
                "the lab is out of {lab}, but {column} {label} is out of {maximum}; add --scale \
                 to convert the grades, or --no-scale to write them as they are"
            )),
            (Some(maximum), Some(_)) | (None, Some(Scaling::To(maximum))) => {
                let can_scale = maximum > 0.0 && maximum.is_finite() && lab > 0.0;
                can_scale.then_some(maximum).ok_or_else(|| {
                    format!("a lab out of {lab} cannot be scaled to {label}, out of {maximum}")
                })
            }
            (None, Some(Scaling::ToTheColumn)) => unknown(&unsaid),
            (None, None) => match self.export.highest_grade(self.column).unwrap_or(0.0) {
                highest if highest > MAX_BONUS_FACTOR * lab => {
                    unknown(&format!("the column {label} holds a grade of {highest}"))
                }
                // A platform's column has a maximum all the same, and Moodle's is 100 unless set.
                _ if self.export.platform != Platform::Plain => unknown(&unsaid),
                _ => Ok(lab),
            },
        }
    }

    pub fn write(&self) -> String {
        let text = &self.export.list.text;
        // A list of one column has no separator yet, and a tab cannot clash with `Quill, Ada`.
        let separator = match self.export.list.layout.separator {
            NO_SEPARATOR if text.contains(',') => b'\t',
            NO_SEPARATOR => b',',
            separator => separator,
        };
        match self.export.platform {
            Platform::Plain => self.whole_sheet(separator),
            _ => self.changes_only(separator),
        }
    }

    /// The instructor's own sheet, with every other byte as it was.
    fn whole_sheet(&self, separator: u8) -> String {
        let Export { list, rows, .. } = self.export;
        // Other rows get no new cell, since a second table may be wider than the first.
        let students: HashSet<_> = list.students.iter().flat_map(|it| &it.rows).collect();
        let (mut text, mut copied_to) = (String::new(), 0);
        for row in rows {
            let is_touched = self.cells.contains_key(&row.number)
                || (self.is_new && students.contains(&row.number));
            if is_touched && let (Some(first), Some(last)) = (row.cells.first(), row.cells.last()) {
                text += &list.text[copied_to..first.span.start];
                text += &joined(self.raw_cells(row, separator), separator);
                copied_to = last.span.end;
            }
        }
        text + &list.text[copied_to..]
    }

    /// An upload, with only the columns that the platform needs and the rows that change.
    fn changes_only(&self, separator: u8) -> String {
        let Export { list, header, rows, maximum_row, platform, .. } = self.export;
        let mut is_kept = self.export.needed_columns();
        if self.is_new {
            is_kept.insert(self.column, true);
        }
        is_kept[self.column] = true;
        let kept = |mut cells: Vec<String>| {
            cells.resize(is_kept.len(), String::new());
            let cells = cells.into_iter().zip(&is_kept).filter(|(_, is_kept)| **is_kept);
            joined(cells.map(|(cell, _)| cell).collect(), separator)
        };
        let is_sent = |row: &&Row| {
            [Some(header.number), *maximum_row].contains(&Some(row.number))
                || self.cells.contains_key(&row.number)
        };
        let mut lines: Vec<_> =
            rows.iter().filter(is_sent).map(|row| kept(self.raw_cells(row, separator))).collect();
        // Canvas takes a new column's maximum from this row.
        if let (Platform::Canvas, true, None, Some(maximum)) =
            (platform, self.is_new, maximum_row, self.maximum)
        {
            let mut cells = vec![String::new(); is_kept.len()];
            cells[0] = "Points Possible".to_owned();
            cells[self.column] = written(&self.mark.write(maximum), separator, false);
            lines.insert(1, kept(cells));
        }
        let line_end = if list.text.contains("\r\n") { "\r\n" } else { "\n" };
        lines.join(line_end) + line_end
    }

    /// A row's cells as they stand in the file, quotes and all, with ours among them.
    fn raw_cells(&self, row: &Row, separator: u8) -> Vec<String> {
        let text = &self.export.list.text;
        let mut cells: Vec<_> =
            row.cells.iter().map(|it| text[it.span.clone()].to_owned()).collect();
        cells.resize(cells.len().max(self.column + usize::from(!self.is_new)), String::new());
        let value = self.cells.get(&row.number);
        let ours = written(value.map_or("", String::as_str), separator, self.export.quotes_all);
        if self.is_new {
            cells.insert(self.column, ours);
        } else if value.is_some() {
            cells[self.column] = ours;
        }
        cells
    }
}

fn joined(cells: Vec<String>, separator: u8) -> String {
    cells.join(&char::from(separator).to_string())
}

/// Refuses a column that the platform would not take, or whose title may be a slip for another.
fn check_new_column(export: &Export, title: &str, adds_anyway: bool) -> Result<(), String> {
    let mut near = export.near_misses(title);
    near.extend(export.worksheet_grade());
    near.dedup();
    let otherwise = match export.platform {
        Platform::Blackboard => {
            "make the column in Blackboard and export again, since it knows a column by its number"
        }
        Platform::MoodleWorksheet => "export the course's grades, since a worksheet takes no other",
        _ if adds_anyway || near.is_empty() => return Ok(()),
        _ => "add --add-column for a new one",
    };
    if near.is_empty() {
        return Err(format!("it has no column '{title}'; {otherwise}"));
    }
    Err(format!(
        "it has no column '{title}', but it has {}; give the right one to --column, or {otherwise}",
        listed(near.iter().take(10).map(|column| export.label(*column)), "and")
    ))
}
