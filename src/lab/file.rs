//! Reads and checks a lab file, naming the line of any mistake.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use super::{Exercise, Lab};
use crate::encoding;
use crate::exercise::{Kind, Settings, kinds};
use crate::game::Game;
use crate::model::Window;
use crate::text::{is_plain_word, listed, printable, quoted, shortened, suggestion};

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
    exercise: Vec<Spanned<Keys>>,
}

type Keys = BTreeMap<Spanned<String>, Spanned<Value>>;

/// One `[[exercise]]`. It is read as a map, because its kind says which keys it may have.
struct ExerciseTable<'a>(&'a Spanned<Keys>);

/// The keys that every kind of exercise has.
const COMMON_KEYS: [&str; 7] = ["name", "game", "kind", "points", "attempts", "opens", "closes"];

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
        for table in self.exercise.iter().map(ExerciseTable) {
            let exercise = table.check(time_zone.as_ref())?;
            let name = table.required::<String>("name")?;
            if exercises.iter().any(|earlier| earlier.name == exercise.name) {
                return Err(mistake(&name, "another exercise has this name already"));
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

impl ExerciseTable<'_> {
    fn check(&self, zone: Option<&TimeZone>) -> Result<Exercise, Mistake> {
        self.refuse_unknown_keys()?;
        let typed_name = self.required("name")?;
        let name = slug(&typed_name, "name")?;
        if ["id", "name", "total", "all"].contains(&name.as_str()) {
            return Err(mistake(&typed_name, format!("'{name}' is reserved; choose another name")));
        }
        let (game, kind) = self.game_and_kind()?;
        let points = self.required::<f64>("points")?;
        if !(0.0..=10_000.0).contains(points.get_ref()) {
            return Err(mistake(&points, "points must be from 0 to 10000"));
        }
        let time = |key| self.value(key).map(|value| time(value, zone)).transpose();
        let window = Window { opens: time("opens")?, closes: time("closes")? };
        if let Some(closes) = self.value("closes")
            && window.closes <= window.opens
        {
            return Err(mistake(closes, "closes must come after opens"));
        }
        let attempts = self.number("attempts", &(1..=100))?.unwrap_or(1);
        let parameters = (kind.parameters)(&self.settings(game, kind)?);
        Ok(Exercise { name, game, parameters, points: points.into_inner(), attempts, window })
    }

    fn refuse_unknown_keys(&self) -> Result<(), Mistake> {
        let kinds_keys = Game::all().flat_map(kinds).flat_map(|kind| kind.keys).map(|key| key.name);
        let mut known = Vec::from(COMMON_KEYS);
        for key in kinds_keys {
            if !known.contains(&key) {
                known.push(key);
            }
        }
        let is_unknown = |key: &&Spanned<String>| !known.contains(&key.get_ref().as_str());
        let Some(key) = self.0.get_ref().keys().find(is_unknown) else { return Ok(()) };
        let guess = suggestion(key.get_ref(), known.iter().copied());
        let known = listed(known, "or");
        Err(mistake(key, format!("unknown field `{key}`, expected {known}.{guess}")))
    }

    fn game_and_kind(&self) -> Result<(Game, &'static Kind), Mistake> {
        let typed_game = self.required::<String>("game")?;
        let has_exercises = |game: &Game| !kinds(*game).is_empty();
        let game =
            typed_game.get_ref().trim().parse().ok().filter(has_exercises).ok_or_else(|| {
                let games = listed(Game::all().filter(has_exercises), "or");
                mistake(&typed_game, format!("game must be {games}"))
            })?;
        let Some(typed_kind) = self.optional::<String>("kind")? else {
            return Ok((game, &kinds(game)[0]));
        };
        let is_named = |kind: &&Kind| kind.name.eq_ignore_ascii_case(typed_kind.get_ref().trim());
        let kind = kinds(game).iter().find(is_named).ok_or_else(|| {
            let names = listed(kinds(game).iter().map(|kind| kind.name), "or");
            mistake(&typed_kind, format!("with game = \"{game}\", kind must be {names}"))
        })?;
        Ok((game, kind))
    }

    /// The values of the kind's own keys. A key of another kind is a mistake.
    fn settings(&self, game: Game, kind: &Kind) -> Result<Settings, Mistake> {
        let mut settings = Settings::new();
        for name in
            self.0.get_ref().keys().filter(|name| !COMMON_KEYS.contains(&name.get_ref().as_str()))
        {
            let key = kind.keys.iter().find(|key| key.name == name.get_ref()).ok_or_else(|| {
                mistake(
                    name,
                    format!(
                        "this key does not apply to a {game} exercise of kind \"{}\"",
                        kind.name
                    ),
                )
            })?;
            settings.extend(self.number(key.name, &key.range)?.map(|number| (key.name, number)));
        }
        Ok(settings)
    }

    fn value(&self, key: &str) -> Option<&Spanned<Value>> {
        self.0.get_ref().get(key)
    }

    fn optional<T: DeserializeOwned>(&self, key: &str) -> Result<Option<Spanned<T>>, Mistake> {
        let Some(value) = self.value(key) else { return Ok(None) };
        match T::deserialize(value.get_ref().clone()) {
            Ok(typed) => Ok(Some(Spanned::new(value.span(), typed))),
            Err(error) => Err(mistake(value, error.message())),
        }
    }

    fn required<T: DeserializeOwned>(&self, key: &str) -> Result<Spanned<T>, Mistake> {
        self.optional(key)?.ok_or_else(|| mistake(self.0, format!("missing field `{key}`")))
    }

    fn number(&self, key: &str, range: &RangeInclusive<u32>) -> Result<Option<u32>, Mistake> {
        let Some(value) = self.optional::<i64>(key)? else { return Ok(None) };
        match u32::try_from(*value.get_ref()) {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            Ok(_) | Err(_) => Err(mistake(
                &value,
                format!("{key} must be from {} to {}", range.start(), range.end()),
            )),
        }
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
        assert_eq!(games, [Game::Navigate, Game::Walk, Game::Wumpus, Game::Wumpus]);
        for encoding in [encoding_rs::UTF_8, encoding_rs::UTF_16LE, encoding_rs::UTF_16BE] {
            for line_end in ["\r\n", "\r", " \n\n"] {
                let saved = Saved { encoding, has_byte_order_mark: true };
                let bytes = saved.encode(&TEMPLATE.replace('\n', line_end)).unwrap();
                assert_eq!(Lab::parse(&bytes).as_ref(), Ok(&lab));
            }
        }
    }

    #[test]
    fn a_missing_key_is_named_at_its_table() {
        let error =
            Lab::parse(b"id = 'a'\n\n[[exercise]]\nname = 'b'\ngame = 'walk'\n").unwrap_err();
        assert!(error.starts_with("line 3: missing field `points`"), "{error}");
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
            ("points = 1", "points = nan", "points must be"),
            ("points = 1", "points = \"1\"", "invalid type"),
            ("points = 1", "ponits = 1", "Did you mean 'points'?"),
            ("kind = \"undo\"", "kind = \"quiz\"", "kind must be hunt or undo"),
            ("questions = 5", "max_undos = 5", "does not apply"),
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
