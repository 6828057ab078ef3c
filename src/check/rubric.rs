//! What is checked and what it is worth. All of this is fixed before a program runs.

use serde::{Deserialize, Serialize};

use super::Checker;
use super::report::paragraph;
use crate::game::Game;
use crate::game::dice::{Dice, DiceKind};
use crate::text::{listed, quoted, suggestion};

const MOST_WEIGHT: u32 = 1000;

/// One rule that a program must follow.
#[derive(Debug, PartialEq, Eq)]
pub struct Check {
    pub name: &'static str,
    pub rule: &'static str,
    /// The mistake that most often breaks the rule.
    pub cause: &'static str,
}

/// Some checks that are weighed, skipped and required together.
pub struct Part {
    pub name: &'static str,
    pub weight: u32,
    /// The handout does not ask for it, so it counts only if it is required.
    pub is_optional: bool,
    pub items: &'static [Item],
}

/// A check, its worth beside the others of its part, and the other parts that it needs.
pub struct Item(pub &'static Check, pub u32, pub &'static [&'static str]);

/// What the person who runs the check has chosen.
#[derive(Clone)]
pub struct Settings {
    pub(super) checker: &'static Checker,
    /// The weight of each of the checker's parts, or `None` for one that is left out.
    weights: Vec<Option<u32>>,
    /// Chooses the generated games.
    pub seed: u64,
    /// How many games, grids or walks to generate. Each game has its own default.
    pub games: Option<u16>,
}

/// A mistake in the settings, in a sentence for the person who made it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadSettings(String);

/// What a student is told beforehand. Every `out_of` is a share of 100.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rubric {
    pub game: Game,
    pub parts: Vec<RubricPart>,
    /// The parts that count for nothing with these settings.
    pub left_out: Vec<String>,
    pub never_checked: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RubricPart {
    pub name: String,
    pub out_of: f64,
    pub checks: Vec<RubricCheck>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RubricCheck {
    pub name: String,
    pub rule: String,
    pub out_of: f64,
}

impl Settings {
    /// The game's default rubric, less the parts in `skip`, with the optional parts in `require`,
    /// and with other `weights` for the parts that it names.
    pub fn new(
        game: Game,
        skip: &[String],
        require: &[String],
        weights: &[(String, u32)],
    ) -> Result<Self, BadSettings> {
        let checker = Checker::of(game).ok_or_else(|| {
            let games = listed(super::games(), "and");
            BadSettings(format!("there is no checker for {game}; there is one for {games}"))
        })?;
        let defaults = checker.parts.iter().map(|it| (!it.is_optional).then_some(it.weight));
        let mut settings = Self { checker, weights: defaults.collect(), seed: 1, games: None };
        for name in require {
            let index = settings.index_of(name)?;
            settings.weights[index] = Some(checker.parts[index].weight);
        }
        for name in skip {
            let index = settings.index_of(name)?;
            settings.weights[index] = None;
        }
        for name in require {
            let part = &checker.parts[settings.index_of(name)?];
            if settings.items(part).next().is_none() {
                let name = part.name;
                return Err(BadSettings(format!(
                    "{name} is required, but it or a part that it needs is skipped"
                )));
            }
        }
        for (name, weight) in weights {
            settings.weigh(name, *weight)?;
        }
        if settings.total_weight() == 0 {
            return Err(BadSettings("no part is left that is worth anything".into()));
        }
        Ok(settings)
    }

    pub fn game(&self) -> Game {
        self.checker.game
    }

    pub fn rubric(&self) -> Rubric {
        let total = f64::from(self.total_weight());
        let mut rubric = Rubric {
            game: self.game(),
            parts: Vec::new(),
            left_out: Vec::new(),
            never_checked: self.checker.never_checked.iter().map(|it| (*it).to_owned()).collect(),
        };
        for (part, weight) in self.checker.parts.iter().zip(&self.weights) {
            let worth: u32 = self.items(part).map(|item| item.1).sum();
            if worth == 0 {
                rubric.left_out.push(part.name.into());
                continue;
            }
            let out_of = 100.0 * f64::from(weight.unwrap_or(0)) / total;
            let checks = self.items(part).map(|Item(check, share, _)| RubricCheck {
                name: check.name.into(),
                rule: check.rule.into(),
                out_of: out_of * f64::from(*share) / f64::from(worth),
            });
            rubric.parts.push(RubricPart {
                name: part.name.into(),
                out_of,
                checks: checks.collect(),
            });
        }
        rubric
    }

    pub(super) fn has_part(&self, name: &str) -> bool {
        let mut parts = self.checker.parts.iter().zip(&self.weights);
        parts.any(|(part, weight)| part.name == name && weight.is_some())
    }

    pub(super) fn wants(&self, check: &Check) -> bool {
        self.checker.parts.iter().any(|part| self.items(part).any(|item| item.0 == check))
    }

    pub(super) fn dice(&self) -> Dice {
        Dice::new(DiceKind::Default, self.seed)
    }

    /// Those of a part that count.
    fn items(&self, part: &'static Part) -> impl Iterator<Item = &'static Item> {
        let counts = |item: &&Item| item.2.iter().all(|need| self.has_part(need));
        part.items.iter().filter(counts).filter(|_| self.has_part(part.name))
    }

    fn total_weight(&self) -> u32 {
        let parts = self.checker.parts.iter().zip(&self.weights);
        parts.filter(|(part, _)| self.items(part).next().is_some()).filter_map(|(_, it)| *it).sum()
    }

    fn weigh(&mut self, name: &str, weight: u32) -> Result<(), BadSettings> {
        let index = self.index_of(name)?;
        let part = &self.checker.parts[index];
        let first_item = self.items(part).next();
        let problem = match first_item {
            None if part.is_optional => "counts only if it is required, so require it too".into(),
            None => "is skipped, so it cannot have a weight".into(),
            Some(_) if weight > MOST_WEIGHT => format!("needs a weight from 0 to {MOST_WEIGHT}"),
            Some(_) => {
                self.weights[index] = Some(weight);
                return Ok(());
            }
        };
        Err(BadSettings(format!("{} {problem}", part.name)))
    }

    fn index_of(&self, name: &str) -> Result<usize, BadSettings> {
        let name = name.trim().to_lowercase();
        let names = || self.checker.parts.iter().map(|part| part.name);
        names().position(|it| it == name).ok_or_else(|| {
            BadSettings(format!(
                "{} has no part {}. Its parts are {}.{}",
                self.game(),
                quoted(&name),
                listed(names(), "and"),
                suggestion(&name, names())
            ))
        })
    }
}

impl Rubric {
    pub fn to_text(&self) -> String {
        let mut text = format!("How a {} program is marked, out of 100.\n", self.game);
        for part in &self.parts {
            text += &format!("\n{}: {}\n", part.name, figure(part.out_of));
            for check in &part.checks {
                let label = format!("  {:>5}  ", figure(check.out_of));
                text += &paragraph(&label, &format!("{}: {}", check.name, check.rule));
            }
        }
        text += "\nA check earns nothing if it fails, or if another failure keeps it from \
         being tried.\n";
        if !self.left_out.is_empty() {
            text += &format!("These parts do not count: {}.\n", listed(&self.left_out, "and"));
        }
        text += "\nNever checked:\n";
        self.never_checked.iter().for_each(|it| text += &paragraph("- ", it));
        text
    }
}

/// Points as people read them: `70`, `2.5`.
pub fn figure(points: f64) -> String {
    ((points * 10.0).round() / 10.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wumpus(skip: &str, require: &str, weights: &[(&str, u32)]) -> Result<Rubric, String> {
        let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        let weights: Vec<_> = weights.iter().map(|(name, it)| ((*name).to_owned(), *it)).collect();
        let settings = Settings::new(Game::Wumpus, &words(skip), &words(require), &weights);
        settings.map(|it| it.rubric()).map_err(|error| error.to_string())
    }

    fn worth(rubric: &Rubric, part: &str) -> Option<f64> {
        rubric.parts.iter().find(|it| it.name == part).map(|it| it.out_of)
    }

    #[test]
    fn every_rubric_adds_up_to_100_whichever_part_is_skipped() {
        for game in crate::check::games() {
            for part in Checker::of(game).unwrap().parts {
                let rubric = Settings::new(game, &[part.name.into()], &[], &[]).unwrap().rubric();
                let checks = rubric.parts.iter().flat_map(|part| &part.checks);
                assert!((checks.map(|it| it.out_of).sum::<f64>() - 100.0).abs() < 1e-9);
                assert_eq!(worth(&rubric, part.name), None);
            }
        }
    }

    #[test]
    fn undo_is_most_of_wumpus_unless_it_is_weighed_otherwise() {
        assert_eq!(worth(&wumpus("", "", &[]).unwrap(), "undo"), Some(70.0));
        assert_eq!(worth(&wumpus("", "", &[("Undo", 30)]).unwrap(), "undo"), Some(50.0));
        assert_eq!(wumpus("undo", "", &[]).unwrap().left_out, ["undo", "message", "list", "c"]);
        assert!(worth(&wumpus("", "list", &[]).unwrap(), "list").is_some());
    }

    #[test]
    fn a_mistake_in_the_settings_is_named() {
        for (error, part) in [
            (wumpus("bat", "", &[]), "Did you mean 'bats'?"),
            (wumpus("bats", "bats", &[]), "bats is required"),
            (wumpus("undo", "list", &[]), "list is required"),
            (wumpus("", "", &[("list", 5)]), "require it too"),
            (wumpus("bats", "", &[("bats", 5)]), "bats is skipped"),
            (wumpus("", "", &[("bats", 5000)]), "from 0 to 1000"),
            (wumpus("cave slip arrow bats undo", "", &[("basics", 0)]), "no part is left"),
        ] {
            assert!(error.clone().unwrap_err().contains(part), "{error:?}");
        }
    }
}
