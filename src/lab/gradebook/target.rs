//! Settles which column takes the grades, and in what form, or refuses.

use std::collections::HashMap;

use super::export::Export;
use super::numbers::{DecimalMark, number};
use super::platform::{Holds, MOODLE_MAXIMUM, Platform, Title};
use super::request::{Request, Scaling};
use super::rewrite::Edit;
use crate::lab::sheet::{defused, tidy};
use crate::text::listed;

const MAX_TITLE_CHARS: usize = 255;
/// Bonus points may take a grade this far past the maximum. More than that is another scale.
const MAX_BONUS_FACTOR: f64 = 1.5;

pub struct Target {
    /// So far it holds only what a new column needs above its grades.
    pub edit: Edit,
    /// The title, in quotes.
    pub label: String,
    pub mark: DecimalMark,
    /// What each total is multiplied by.
    pub factor: f64,
    pub remarks: Vec<String>,
    maximum: Option<f64>,
    highest_grade: Option<f64>,
}

impl Target {
    pub fn choose(export: &Export, request: &Request) -> Result<Self, String> {
        let title = tidy(&request.title);
        if !(1..=MAX_TITLE_CHARS).contains(&title.chars().count()) {
            return Err(format!("--column needs a title of 1 to {MAX_TITLE_CHARS} characters"));
        }
        let mut target = match export.find_column(&title)? {
            Some(column) => Self::existing(export, column),
            None if request.adds_anyway => Self::new(export, &title, request.lab_points),
            None => {
                refuse_near_misses(export, &title)?;
                Self::new(export, &title, request.lab_points)
            }
        };
        target.scale(request)?;
        Ok(target)
    }

    fn existing(export: &Export, column: usize) -> Self {
        let mut remarks = Vec::new();
        if export.platform == Platform::Moodle && export.holds(column) == Holds::Percentages {
            remarks.push(
                "Moodle imports every number as points. Unless the item is out of 100, export its \
                 real grades and fill those."
                    .to_owned(),
            );
        }
        Self {
            edit: Edit { column, is_new: false, cells: HashMap::new(), new_row: None },
            label: export.label(column),
            mark: export.decimal_mark(Some(column)),
            factor: 1.0,
            remarks,
            maximum: export.maximum(column),
            highest_grade: export.highest_grade(column),
        }
    }

    fn new(export: &Export, name: &str, lab_points: f64) -> Self {
        let column = export.place_for_new_column();
        let mark = export.decimal_mark(None);
        let title = export.platform.new_title(name, lab_points, mark);
        let maximum = match export.platform {
            Platform::Moodle => MOODLE_MAXIMUM,
            Platform::Canvas => lab_points,
            Platform::MoodleWorksheet
            | Platform::Blackboard
            | Platform::Brightspace
            | Platform::Sakai
            | Platform::Plain => {
                Title::read(&title).maximum.and_then(|it| number(&it)).unwrap_or(lab_points)
            }
        };
        let cells = HashMap::from([(export.header.number, defused(&title))]);
        let mut edit = Edit { column, is_new: true, cells, new_row: None };
        if let Some(row) = export.maximum_row() {
            edit.cells.insert(row, mark.write(maximum));
        } else if export.platform == Platform::Canvas {
            let mut row = vec![String::new(); export.header.cells.len() + 1];
            row[0] = "Points Possible".to_owned();
            row[column] = mark.write(maximum);
            edit.new_row = Some(row);
        }
        let mut remarks = Vec::new();
        if export.platform == Platform::Blackboard {
            remarks.push(
                "Blackboard knows a column by the number in its title, and a new one has none. It \
                 is safer to make the column there, and export again."
                    .to_owned(),
            );
        }
        Self {
            edit,
            label: format!("'{title}'"),
            mark,
            factor: 1.0,
            remarks,
            maximum: Some(maximum),
            highest_grade: None,
        }
    }

    fn scale(&mut self, request: &Request) -> Result<(), String> {
        let Self { label, .. } = self;
        let lab = request.lab_points;
        match (self.maximum, request.scaling) {
            (_, Some(Scaling::AsTheyAre)) => {}
            (Some(maximum), _) if maximum == lab => {}
            (Some(maximum), Some(Scaling::ToTheColumn)) if maximum > 0.0 && lab > 0.0 => {
                self.factor = maximum / lab;
                self.remarks
                    .push(format!("Scaled from the lab's {lab} points to the column's {maximum}."));
            }
            (Some(maximum), Some(Scaling::ToTheColumn)) => {
                return Err(format!(
                    "a lab out of {lab} cannot be scaled to {label}, out of {maximum}"
                ));
            }
            (Some(maximum), None) => {
                let column = if self.edit.is_new { "the new column" } else { "the column" };
                return Err(format!(
                    "the lab is out of {lab}, but {column} {label} is out of {maximum}; add \
                     --scale to convert the grades, or --no-scale to write them as they are"
                ));
            }
            (None, Some(Scaling::ToTheColumn)) => {
                return Err(format!(
                    "it does not say what {label} is out of, so --scale has nothing to go by; \
                     give the column the lab's maximum, {lab}, and leave out --scale"
                ));
            }
            (None, None) => match self.highest_grade {
                Some(highest) if highest > MAX_BONUS_FACTOR * lab => {
                    return Err(format!(
                        "the lab is out of {lab}, but the column {label} holds a grade of \
                         {highest}; give the lab the column's points, or add --no-scale to write \
                         the grades as they are"
                    ));
                }
                Some(_) | None => self.remarks.push(format!(
                    "The file does not say what {label} is out of. The grades are out of {lab}."
                )),
            },
        }
        Ok(())
    }
}

fn refuse_near_misses(export: &Export, title: &str) -> Result<(), String> {
    let mut near = export.near_misses(title);
    near.extend(export.worksheet_grade());
    near.dedup();
    if near.is_empty() {
        return Ok(());
    }
    Err(format!(
        "it has no column '{title}', but it has {}; give the right one to --column, or add \
         --add-column for a new one",
        listed(near.iter().take(10).map(|column| export.label(*column)), "and")
    ))
}
