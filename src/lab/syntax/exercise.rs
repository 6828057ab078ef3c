//! One `[[exercise]]` of a lab file.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use super::times::TimeReader;
use super::{Mistake, mistake, name_list, slug};
use crate::check::Settings;
use crate::exercise::{KeyValues, Kind, kinds};
use crate::game::Game;
use crate::lab::{Exercise, Task};
use crate::text::{listed, suggestion};

pub type RawKeys = BTreeMap<Spanned<String>, Spanned<Value>>;

/// One `[[exercise]]`. It is read as a map, because its kind says which keys it may have.
pub struct ExerciseTable<'a>(pub &'a Spanned<RawKeys>);

/// The keys that every kind of exercise has.
const COMMON_KEYS: [&str; 8] =
    ["name", "was", "game", "kind", "points", "attempts", "opens", "closes"];

const PROGRAM: &str = "program";
const PROGRAM_KEYS: [&str; 3] = ["skip", "require", "weights"];

impl ExerciseTable<'_> {
    pub fn check(&self, times: &TimeReader) -> Result<Exercise, Mistake> {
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
        let window = times.window(self.value("opens"), self.value("closes"))?;
        let attempts = self.number("attempts", &(1..=100))?.unwrap_or(1);
        let task = match kind {
            Some(kind) => Task::Played((kind.parameters)(&self.settings(game, kind)?)),
            None => self.program(game)?,
        };
        let former_names = name_list(self.value("was"), &name)?;
        Ok(Exercise {
            name,
            former_names,
            game,
            task,
            points: points.into_inner(),
            attempts,
            window,
        })
    }

    fn refuse_unknown_keys(&self) -> Result<(), Mistake> {
        let kinds_keys = Game::all().flat_map(kinds).flat_map(|kind| kind.keys).map(|key| key.name);
        let mut known = Vec::from(COMMON_KEYS);
        for key in kinds_keys.chain(PROGRAM_KEYS) {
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

    /// The kind is `None` for a program that is handed in.
    fn game_and_kind(&self) -> Result<(Game, Option<&'static Kind>), Mistake> {
        let typed_game = self.required::<String>("game")?;
        let has_exercises = |game: &Game| !kinds(*game).is_empty();
        let game =
            typed_game.get_ref().trim().parse().ok().filter(has_exercises).ok_or_else(|| {
                let games = listed(Game::all().filter(has_exercises), "or");
                mistake(&typed_game, format!("game must be {games}"))
            })?;
        let Some(typed_kind) = self.optional::<String>("kind")? else {
            return Ok((game, kinds(game).first()));
        };
        let is_typed = |name: &str| name.eq_ignore_ascii_case(typed_kind.get_ref().trim());
        match kinds(game).iter().find(|kind| is_typed(kind.name)) {
            None if !is_typed(PROGRAM) => {
                let names = listed(kinds(game).iter().map(|kind| kind.name).chain([PROGRAM]), "or");
                Err(mistake(&typed_kind, format!("with game = \"{game}\", kind must be {names}")))
            }
            kind => Ok((game, kind)),
        }
    }

    fn program(&self, game: Game) -> Result<Task, Mistake> {
        let is_foreign = |key: &&Spanned<String>| {
            !COMMON_KEYS.iter().chain(&PROGRAM_KEYS).any(|known| known == key.get_ref())
        };
        if let Some(key) = self.0.get_ref().keys().find(is_foreign) {
            return Err(mistake(key, "this key does not apply to an exercise of kind \"program\""));
        }
        let skip = name_list(self.value("skip"), "")?;
        let require = name_list(self.value("require"), "")?;
        let weights = self.optional::<BTreeMap<String, u32>>("weights").map_err(|it| Mistake {
            message: "write weights like this: weights = { undo = 50 }".to_owned(),
            ..it
        })?;
        let weights: Vec<_> = weights.into_iter().flat_map(Spanned::into_inner).collect();
        Settings::new(game, &skip, &require, &weights)
            .map_err(|why| mistake(self.0, why.to_string()))?;
        Ok(Task::Program { skip, require, weights })
    }

    /// The values of the kind's own keys. A key of another kind is a mistake.
    fn settings(&self, game: Game, kind: &Kind) -> Result<KeyValues, Mistake> {
        let mut settings = KeyValues::new();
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

    pub fn required<T: DeserializeOwned>(&self, key: &str) -> Result<Spanned<T>, Mistake> {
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
