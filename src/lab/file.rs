//! Reads and checks a lab file, naming the line of any mistake.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Exercise, Lab};
use crate::encoding;
use crate::game::setup::{Caps, Task};
use crate::game::{Game, quiz, wumpus};
use crate::model::Window;
use crate::session::MAX_LINES;
use crate::text::{is_plain_word, printable, quoted, shortened};

pub const TEMPLATE: &str = include_str!("template.toml");

/// More would not fit the class board.
const MAX_EXERCISES: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabFile {
    id: Spanned<String>,
    title: Option<String>,
    #[serde(default)]
    welcome: String,
    guests: Option<bool>,
    chat: Option<bool>,
    watching: Option<bool>,
    time_zone: Option<Spanned<String>>,
    #[serde(default)]
    exercise: Vec<ExerciseTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExerciseTable {
    name: Spanned<String>,
    game: Spanned<String>,
    points: Spanned<f64>,
    attempts: Option<Spanned<i64>>,
    opens: Option<Spanned<Value>>,
    closes: Option<Spanned<Value>>,
    questions: Option<Spanned<i64>>,
    max_turns: Option<Spanned<i64>>,
    max_undos: Option<Spanned<i64>>,
    risk_cost_percent: Option<Spanned<i64>>,
}

struct Mistake {
    span: Option<Range<usize>>,
    message: String,
}

fn mistake<T>(at: &Spanned<T>, message: impl Into<String>) -> Mistake {
    Mistake { span: Some(at.span()), message: message.into() }
}

impl Lab {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (text, _) = encoding::decode(bytes, None).map_err(|error| error.to_string())?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        let text = text.trim_end_matches('\x1a');
        let file = toml::from_str::<LabFile>(text)
            .map_err(|error| Mistake { span: error.span(), message: error.message().to_owned() });
        file.and_then(LabFile::check).map_err(|mistake| mistake.locate(text))
    }
}

impl Mistake {
    fn locate(self, text: &str) -> String {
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

impl LabFile {
    fn check(self) -> Result<Lab, Mistake> {
        let id = slug(&self.id, "id")?;
        let time_zone = self.time_zone.as_ref().map(time_zone).transpose()?;
        let mut exercises: Vec<Exercise> = Vec::new();
        for table in &self.exercise {
            let exercise = table.check(time_zone.as_ref())?;
            if exercises.iter().any(|earlier| earlier.name == exercise.name) {
                return Err(mistake(&table.name, "another exercise has this name already"));
            }
            if exercises.len() == MAX_EXERCISES {
                return Err(mistake(
                    &table.name,
                    format!("a lab has at most {MAX_EXERCISES} exercises"),
                ));
            }
            exercises.push(exercise);
        }
        if exercises.is_empty() {
            let message = "it has no [[exercise]]; `wumpd lab init` prints an example".to_owned();
            return Err(Mistake { span: None, message });
        }
        let welcome: Vec<_> =
            self.welcome.trim().lines().map(|it| printable(it.trim_end())).collect();
        Ok(Lab {
            title: printable(self.title.as_ref().unwrap_or(&id)),
            id,
            welcome: welcome.join("\n"),
            allows_guests: self.guests.unwrap_or(true),
            allows_chat: self.chat.unwrap_or(true),
            allows_watching: self.watching.unwrap_or(true),
            time_zone: time_zone.unwrap_or(TimeZone::UTC),
            exercises,
        })
    }
}

impl ExerciseTable {
    fn check(&self, zone: Option<&TimeZone>) -> Result<Exercise, Mistake> {
        let name = slug(&self.name, "name")?;
        if ["id", "name", "total", "all"].contains(&name.as_str()) {
            return Err(mistake(&self.name, format!("'{name}' is reserved; choose another name")));
        }
        let game = self.game.get_ref().trim().parse();
        let game =
            game.map_err(|_| mistake(&self.game, "game must be navigate, walk or wumpus"))?;
        let points = *self.points.get_ref();
        if !(0.0..=10_000.0).contains(&points) {
            return Err(mistake(&self.points, "points must be from 0 to 10000"));
        }
        let time = |value: &Option<_>| value.as_ref().map(|value| time(value, zone)).transpose();
        let window = Window { opens: time(&self.opens)?, closes: time(&self.closes)? };
        if let Some(closes) = self.closes.as_ref().filter(|_| window.closes <= window.opens) {
            return Err(mistake(closes, "closes must come after opens"));
        }
        let attempts = number(&self.attempts, "attempts", 1..=100)?.unwrap_or(1);
        Ok(Exercise { name, game, task: self.task(game)?, points, attempts, window })
    }

    fn task(&self, game: Game) -> Result<Task, Mistake> {
        let foreign_keys = match game {
            Game::Wumpus => vec![&self.questions],
            _ => vec![&self.max_turns, &self.max_undos, &self.risk_cost_percent],
        };
        if let Some(key) = foreign_keys.into_iter().flatten().next() {
            return Err(mistake(key, format!("this key does not apply to a {game} exercise")));
        }
        if game != Game::Wumpus {
            let questions = number(&self.questions, "questions", quiz::QUESTION_COUNTS)?;
            return Ok(Task::Quiz { questions: questions.unwrap_or(6) });
        }
        let risk_cost = number(&self.risk_cost_percent, "risk_cost_percent", 0..=100)?;
        Ok(Task::Hunt(Caps {
            max_turns: number(&self.max_turns, "max_turns", wumpus::LOWEST_TURN_CAP..=MAX_LINES)?,
            max_undos: number(&self.max_undos, "max_undos", 0..=MAX_LINES)?,
            risk_cost_percent: risk_cost.unwrap_or(25),
        }))
    }
}

/// A word that students can type.
fn slug(value: &Spanned<String>, key: &str) -> Result<String, Mistake> {
    let word = value.get_ref().trim();
    if (1..=40).contains(&word.len()) && is_plain_word(word) {
        return Ok(word.to_ascii_lowercase());
    }
    Err(mistake(value, format!("{key} must be 1 to 40 letters, digits, '-', '_' or '.'")))
}

fn number<T: TryFrom<i64> + PartialOrd + Display>(
    value: &Option<Spanned<i64>>,
    key: &str,
    range: RangeInclusive<T>,
) -> Result<Option<T>, Mistake> {
    let check = |value: &Spanned<i64>| {
        T::try_from(*value.get_ref()).ok().filter(|number| range.contains(number)).ok_or_else(
            || mistake(value, format!("{key} must be from {} to {}", range.start(), range.end())),
        )
    };
    value.as_ref().map(check).transpose()
}

fn time_zone(name: &Spanned<String>) -> Result<TimeZone, Mistake> {
    TimeZone::get(name.get_ref().trim()).map_err(|_| {
        let name_text = quoted(name.get_ref());
        mistake(name, format!("{name_text} is no time zone; use a name like \"America/Chicago\""))
    })
}

fn time(value: &Spanned<Value>, zone: Option<&TimeZone>) -> Result<Timestamp, Mistake> {
    let text = match value.get_ref() {
        Value::String(text) => text.trim().to_owned(),
        Value::Datetime(time) => time.to_string(),
        _ => String::new(),
    };
    if let Ok(with_offset) = text.parse() {
        return Ok(with_offset);
    }
    // A date alone would close an exercise as that day begins, which nobody means.
    let local = text.parse::<civil::DateTime>().ok().filter(|_| text.contains(':'));
    let local = local
        .ok_or_else(|| mistake(value, "write a date and a time, like \"2030-09-14 10:50\""))?;
    let zone = zone.ok_or_else(|| {
        mistake(value, "a time needs a zone: set time_zone = \"Europe/Berlin\", say, at the top")
    })?;
    zone.to_ambiguous_timestamp(local).unambiguous().map_err(|_| {
        mistake(value, "the clocks change then, so this time is skipped or comes twice")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoding::Saved;

    #[test]
    fn the_template_works_however_it_was_saved() {
        let lab = Lab::parse(TEMPLATE.as_bytes()).unwrap();
        let games: Vec<_> = lab.exercises.iter().map(|exercise| exercise.game).collect();
        assert_eq!(games, [Game::Navigate, Game::Walk, Game::Wumpus]);
        for encoding in [encoding_rs::UTF_8, encoding_rs::UTF_16LE, encoding_rs::UTF_16BE] {
            for line_end in ["\r\n", "\r", " \n\n"] {
                let saved = Saved { encoding, has_byte_order_mark: true };
                let bytes = saved.encode(&TEMPLATE.replace('\n', line_end)).unwrap();
                assert_eq!(Lab::parse(&bytes).as_ref(), Ok(&lab));
            }
        }
    }

    #[test]
    fn times_are_read_in_the_named_zone() {
        for closes in ["\"2030-09-14 10:50\"", "2030-09-14 10:50:00", "2030-09-14T15:50:00Z"] {
            let text = TEMPLATE
                .replace("\"UTC\"", "\"america/chicago\"")
                .replace("# closes = \"2030-09-14 10:50\"", &format!("closes = {closes}"));
            let window = Lab::parse(text.as_bytes()).unwrap().exercises[0].window;
            assert_eq!(window.closes.unwrap().to_string(), "2030-09-14T15:50:00Z");
        }
    }

    #[test]
    fn each_mistake_is_named_with_its_line() {
        for (from, to, expected) in [
            ("chat =", "chta =", "unknown field `chta`"),
            ("\"UTC\"", "\"Mars\"", "no time zone"),
            ("\"lab-1\"", "“lab-1”", "straight quotes"),
            ("points = 4", "points = nan", "points must be"),
            ("questions = 6 ", "questions = 2", "from 3 to 50"),
            ("questions = 6 ", "max_turns = 20", "does not apply"),
            ("max_turns = 60", "max_turns = 3", "from 10 to"),
            ("name = \"walk\"", "name = \"Navigate\"", "has this name already"),
            ("game = \"walk\"", "game = \"chess\"", "game must be"),
            ("# closes = \"2030-09-14 10:50\"", "closes = 2030-09-14", "a date and a time"),
        ] {
            let line = TEMPLATE.lines().position(|line| line.contains(from)).unwrap() + 1;
            let error = Lab::parse(TEMPLATE.replace(from, to).as_bytes()).unwrap_err();
            assert!(
                error.starts_with(&format!("line {line}:")) && error.contains(expected),
                "{error}"
            );
        }
    }
}
