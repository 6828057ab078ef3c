//! Reads and checks a lab file, naming the line of any mistake.

mod exercise;
#[cfg(test)]
mod tests;
mod times;

use std::ops::Range;

use jiff::tz::TimeZone;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::class_list::is_same_section;
use super::sheet::tidy;
use super::{Exercise, Lab, Section};
use crate::encoding;
use crate::text::{is_plain_word, printable, shortened};
use exercise::{ExerciseTable, RawKeys};
use times::{TimeReader, time_zone};

/// The example lab, with an id that no other file has, so that it gets no other lab's marks.
pub fn new_lab_file(random_bits: u32) -> String {
    include_str!("template.toml").replace("NEW-ID", &format!("lab-{:06x}", random_bits >> 8))
}

/// The same with the id `lab-1`, and open to guests.
#[cfg(test)]
pub fn test_lab_file() -> String {
    new_lab_file(0).replace("lab-000000", "lab-1").replace("guests = false", "guests = true ")
}

/// More would not fit the class board.
const MAX_EXERCISES: usize = 50;
const MAX_SECTIONS: usize = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabFile {
    id: Spanned<String>,
    was: Option<Spanned<Value>>,
    removed: Option<Spanned<Value>>,
    held: Option<Spanned<Value>>,
    title: Option<String>,
    #[serde(default)]
    welcome: String,
    guests: Option<bool>,
    chat: Option<bool>,
    watching: Option<bool>,
    renaming: Option<bool>,
    free_play: Option<bool>,
    timed: Option<bool>,
    time_zone: Option<Spanned<String>>,
    #[serde(default)]
    section: Vec<SectionTable>,
    #[serde(default)]
    exercise: Vec<Spanned<RawKeys>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SectionTable {
    name: Spanned<Value>,
    opens: Option<Spanned<Value>>,
    closes: Option<Spanned<Value>>,
}

impl Lab {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (text, _) = encoding::decode(bytes, None).map_err(|error| error.to_string())?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        let text = text.trim_end_matches('\x1a');
        let file = toml::from_str::<LabFile>(text)
            .map_err(|error| Mistake { span: error.span(), message: error.message().to_owned() });
        file.and_then(|file| file.check(text)).map_err(|mistake| mistake.locate(text))
    }
}

impl LabFile {
    /// `text` is what it was read from.
    fn check(self, text: &str) -> Result<Lab, Mistake> {
        let id = slug(&self.id, "id")?;
        let named =
            |name: &Spanned<String>| time_zone(name.get_ref()).map_err(|it| mistake(name, it));
        let times = TimeReader { text, zone: self.time_zone.as_ref().map(named).transpose()? };
        let welcome: Vec<_> =
            self.welcome.trim().lines().map(|it| printable(it.trim_end())).collect();
        Ok(Lab {
            title: printable(self.title.as_ref().filter(|it| !it.trim().is_empty()).unwrap_or(&id)),
            former_ids: name_list(self.was.as_ref(), &id)?,
            removed: name_list(self.removed.as_ref(), "")?,
            held: self.held.as_ref().map(|day| times.day(day)).transpose()?,
            file: String::new(),
            id,
            welcome: welcome.join("\n"),
            // As a guest, a student could play freely in a second window.
            allows_guests: self.guests.or(self.free_play).unwrap_or(true),
            allows_chat: self.chat.unwrap_or(true),
            allows_watching: self.watching.unwrap_or(true),
            allows_renaming: self.renaming.unwrap_or(true),
            allows_free_play: self.free_play.unwrap_or(true),
            is_timed: self.timed.unwrap_or(true),
            sections: self.sections(&times)?,
            exercises: self.exercises(&times)?,
            time_zone: times.zone.unwrap_or(TimeZone::UTC),
        })
    }

    fn sections(&self, times: &TimeReader) -> Result<Vec<Section>, Mistake> {
        let mut sections: Vec<Section> = Vec::new();
        for SectionTable { name: typed, opens, closes } in &self.section {
            let number = || typed.get_ref().as_integer().map(|number| number.to_string());
            let name = typed.get_ref().as_str().map(tidy).or_else(number).unwrap_or_default();
            if name.is_empty() {
                return Err(mistake(typed, "a section needs a name, as the class list has it"));
            }
            if sections.iter().any(|earlier| is_same_section(&earlier.name, &name)) {
                return Err(mistake(typed, "another section has this name already"));
            }
            if sections.len() == MAX_SECTIONS {
                return Err(mistake(typed, format!("a lab has at most {MAX_SECTIONS} sections")));
            }
            sections.push(Section { name, window: times.window(opens.as_ref(), closes.as_ref())? });
        }
        Ok(sections)
    }

    fn exercises(&self, times: &TimeReader) -> Result<Vec<Exercise>, Mistake> {
        let mut exercises: Vec<Exercise> = Vec::new();
        for table in self.exercise.iter().map(ExerciseTable) {
            let exercise = table.check(times)?;
            let name = table.required::<String>("name")?;
            if exercises.iter().any(|earlier| earlier.name == exercise.name) {
                return Err(mistake(&name, "another exercise has this name already"));
            }
            let is_taken = |name: &&String| exercises.iter().any(|it| it.is_called(name));
            if let Some(taken) = exercise.names().find(is_taken) {
                return Err(mistake(
                    &name,
                    format!("with `was`, '{taken}' would name two exercises"),
                ));
            }
            if exercises.len() == MAX_EXERCISES {
                return Err(mistake(&name, format!("a lab has at most {MAX_EXERCISES} exercises")));
            }
            exercises.push(exercise);
        }
        if exercises.is_empty() {
            let message = "it has no [[exercise]]; `wumpd lab init` prints an example".to_owned();
            return Err(Mistake { span: None, message });
        }
        Ok(exercises)
    }
}

pub struct Mistake {
    pub span: Option<Range<usize>>,
    pub message: String,
}

pub fn mistake<T>(at: &Spanned<T>, message: impl Into<String>) -> Mistake {
    Mistake { span: Some(at.span()), message: message.into() }
}

impl Mistake {
    pub fn locate(self, text: &str) -> String {
        let message = printable(&self.message);
        let Some(before) = self.span.and_then(|span| text.get(..span.start)) else {
            return message;
        };
        let index = before.matches('\n').count();
        let line = text.lines().nth(index).unwrap_or_default();
        let has_curly_quotes = line.contains(['“', '”']) && !line.contains('"');
        let hint = if has_curly_quotes { "; use straight quotes (\"), not curly ones" } else { "" };
        format!("line {}: {message}{hint}\n    {}", index + 1, shortened(&printable(line), 100))
    }
}

const MAX_FORMER_NAMES: usize = 20;

/// A word that students can type.
pub fn slug(value: &Spanned<String>, key: &str) -> Result<String, Mistake> {
    let word = value.get_ref().trim();
    if (1..=40).contains(&word.len()) && is_plain_word(word) {
        return Ok(word.to_ascii_lowercase());
    }
    Err(mistake(value, format!("{key} must be 1 to 40 letters, digits, '-', '_' or '.'")))
}

/// A list of names, or just one, as in `was`. `present` is left out of it.
pub fn name_list(was: Option<&Spanned<Value>>, present: &str) -> Result<Vec<String>, Mistake> {
    let Some(was) = was else { return Ok(Vec::new()) };
    let values =
        was.get_ref().as_array().map_or(std::slice::from_ref(was.get_ref()), Vec::as_slice);
    if values.len() > MAX_FORMER_NAMES {
        return Err(mistake(was, format!("a list has at most {MAX_FORMER_NAMES} names")));
    }
    let mut names = Vec::new();
    for value in values {
        let text = value.as_str().unwrap_or_default().to_owned();
        let name = slug(&Spanned::new(was.span(), text), "each name")?;
        if name != present && !names.contains(&name) {
            names.push(name);
        }
    }
    Ok(names)
}
