//! `wumpus`: Hunt the Wumpus, with undo.

mod actions;
mod advice;
pub mod board;
pub mod cave;
mod command;
pub mod drawing;
mod event;
mod explanation;
#[cfg(test)]
mod explanation_tests;
mod fair;
mod guess;
mod knowledge;
mod notebook;
mod odds;
mod risk;
#[cfg(test)]
mod tests;
mod visits;
pub mod wording;

use super::dice::Dice;
use super::digest::Digester;
use super::history::History;
use super::options::{Caps, ExerciseParameters, Options, Switch};
use super::outcome::Outcome;
use super::rules::{About, Flow, Ranking, Rules, Secrets, Tally, TurnContext, undo_turn};
use super::verdict::Verdict;
use super::version::RulesVersion;
use super::words::Words;
use crate::model::{Refusal, RefusalCode};
use crate::text::counted;
use advice::{Advice, Outlook};
use board::Board;
use command::Command;
use event::PossibleRooms;
pub use event::{Event, Hidden, Node, View};
pub use fair::{LOWEST_TURN_CAP, first_fair_seed};
use notebook::Notebook;
use risk::Gamble;
pub use risk::RISKS;

/// One play of `wumpus`: the true boards, and a notebook of what the player can know of them.
#[derive(Clone)]
pub struct Wumpus {
    /// The move number is the depth of this list, plus one.
    history: History<Board>,
    notebook: Notebook,
    caps: Caps,
    is_contest: bool,
    /// The player chose the seed, took a hint, or saw or set the board.
    is_practice: bool,
}

/// The limits of a graded hunt. Any other session has none.
fn caps(options: &Options) -> Caps {
    if let Some(ExerciseParameters::Hunt(caps)) = options.exercise { caps } else { Caps::default() }
}

impl Wumpus {
    fn outlook(&self) -> Outlook<'_> {
        let board = self.history.current();
        Outlook { knowledge: self.notebook.knowledge(), room: board.player, arrow: board.arrow }
    }

    fn judge(&self, gamble: &Gamble) -> Verdict {
        match gamble {
            Gamble::Move(room) if self.notebook.is_familiar(*room) => Verdict::Safe,
            Gamble::Move(room) => self.outlook().judge_move(*room),
            Gamble::Shot(aim) => self.outlook().judge_shot(aim),
        }
    }

    fn gamble(&mut self, gamble: &Gamble, context: &mut TurnContext<Event>) -> Flow {
        let verdict = self.judge(gamble);
        context.notes.verdict = Some(verdict);
        if verdict == Verdict::NeedlessRisk {
            context.tally.needless_risks += 1;
            context.notes.findings = gamble.risks(self.notebook.knowledge());
        }
        self.turn(context, |board, dice, events| match gamble {
            Gamble::Move(room) => board.enter(*room, dice, events),
            Gamble::Shot(aim) => board.shoot(aim, events),
        })
    }

    /// Lets `act` change a copy of the board, and pushes that copy as the next node.
    fn turn(
        &mut self,
        context: &mut TurnContext<Event>,
        act: impl FnOnce(&mut Board, &mut Dice, &mut Vec<Event>) -> Option<Outcome>,
    ) -> Flow {
        let mut board = *self.history.current();
        let earlier_events = context.events.len();
        let mut outcome = act(&mut board, context.dice, &mut context.events);
        context.take_turn(&mut self.history, board);
        if outcome.is_none() {
            let events = &context.events[earlier_events..];
            self.notebook.note_turn(self.history.depth(), events, board.player, board.senses());
            if self.caps.max_turns.is_some_and(|cap| context.tally.turns >= cap) {
                context.tell(Event::OutOfTurns);
                outcome = Some(Outcome::Limit);
            }
        }
        outcome.map_or(Flow::Continue, Flow::End)
    }
}

impl Rules for Wumpus {
    const ABOUT: About = About {
        summary: "Hunt the Wumpus, with undo (wumpus fair=yes needs no guess)",
        help: wording::DIRECTIONS,
        switches: &[Switch {
            usage: "fair=yes",
            set: |options, is_on| options.fair = is_on,
            is_shown: |options| options.fair && !options.is_contest(),
        }],
        tip: |options| {
            let is_quiz = matches!(options.exercise, Some(ExerciseParameters::Undo { .. }));
            (!is_quiz).then_some("type d for directions")
        },
        farewell: "\nExiting Program ...\n",
        uses_dice: true,
    };

    type Event = Event;
    type View = View;
    type Node = Node;
    type Hidden = Hidden;

    fn first_suitable_seed(options: &Options, seed: u64) -> u64 {
        if options.fair {
            first_fair_seed(options.dice, seed, caps(options).max_turns)
        } else {
            seed
        }
    }

    fn start(
        options: &Options,
        version: RulesVersion,
        context: &mut TurnContext<Event>,
    ) -> (Self, Flow) {
        let board = Board::deal(context.dice);
        // Verdicts, and so grades, follow from the notebook. One that deduces more would regrade
        // stored attempts, so it belongs to a new version, with an arm of its own.
        let notebook = match version {
            RulesVersion::V1 | RulesVersion::V2 => Notebook::open(board.player, board.senses()),
        };
        let game = Self {
            history: History::new(board),
            notebook,
            caps: caps(options),
            is_contest: options.is_contest(),
            is_practice: options.chosen_seed,
        };
        (game, Flow::Continue)
    }

    fn play(&mut self, words: Words, context: &mut TurnContext<Event>) -> Result<Flow, Refusal> {
        let board = *self.history.current();
        let command = command::parse(words, &board, self.is_contest)?;
        self.is_practice |=
            matches!(command, Command::SetBoard(_) | Command::ShowBoard | Command::Hint);
        let event = match command {
            Command::Nothing => return Ok(Flow::Continue),
            Command::Incomplete(missing) => return Ok(Flow::Ask(missing)),
            Command::Gamble(gamble) => return Ok(self.gamble(&gamble, context)),
            Command::ShootWithoutArrow => {
                return Ok(self.turn(context, |_, _, events| {
                    events.push(Event::NoArrow);
                    None
                }));
            }
            Command::SetBoard(board) => {
                self.history.replace(board);
                self.notebook.note_board_set(self.history.depth(), &board);
                Event::BoardSet
            }
            Command::ShowBoard => {
                self.notebook.note_board_shown(&board);
                Event::Board(board)
            }
            Command::Hint => {
                let advice = self.outlook().advise();
                Event::Hint {
                    command: advice.as_ref().map(Advice::command),
                    advice: advice.map(Box::new),
                }
            }
            Command::Map => Event::Map,
            Command::Directions => Event::Directions,
        };
        context.tell(event);
        Ok(Flow::Continue)
    }

    fn undo(&mut self, context: &mut TurnContext<Event>) -> Result<(), Refusal> {
        if let Some(cap) = self.caps.max_undos
            && context.tally.undos >= cap
            && self.history.depth() > 0
        {
            return Err(RefusalCode::Disabled.because(format!(
                "This exercise allows {}, and none is left. Play on from here.",
                counted(cap, "undo")
            )));
        }
        undo_turn(&mut self.history)?;
        let board = self.history.current();
        self.notebook.note_undo(self.history.depth(), board.player, board.senses());
        Ok(())
    }

    fn view(&self) -> View {
        let board = self.history.current();
        View {
            move_number: self.history.depth() + 1,
            room: board.player,
            exits: board.player.exits(),
            senses: board.senses(),
            has_arrow: board.arrow.is_none(),
            visited: self.notebook.visits,
        }
    }

    fn nodes(&self, secrets: Secrets) -> impl Iterator<Item = Node> {
        self.history.numbered().map(move |(move_number, board)| Node {
            move_number,
            room: board.player,
            board: (secrets == Secrets::Shown).then_some(*board),
        })
    }

    fn hidden(&self) -> Option<Hidden> {
        let knowledge = self.notebook.knowledge();
        let possible = PossibleRooms {
            wumpus: knowledge.wumpus.places,
            pits: knowledge.pits.places.rooms(),
            bats: knowledge.bats.places.rooms(),
        };
        Some(Hidden { board: *self.history.current(), possible })
    }

    fn draw(&self, secrets: Secrets) -> String {
        match (secrets, self.hidden()) {
            (Secrets::Shown, Some(hidden)) => drawing::draw(&hidden),
            (Secrets::Withheld, _) | (_, None) => String::new(),
        }
    }

    fn explain(&self, words: Words) -> Option<String> {
        let board = self.history.current();
        let Ok(Command::Gamble(gamble)) = command::parse(words, board, self.is_contest) else {
            return None;
        };
        Some(explanation::explain(&gamble, self.judge(&gamble), board, &self.notebook))
    }

    fn ranking(&self) -> Ranking {
        match (self.is_practice, self.is_contest) {
            (true, _) => Ranking::Practice,
            (false, true) => Ranking::Unranked,
            (false, false) => Ranking::Ranked,
        }
    }

    fn figures(tally: &Tally) -> Vec<String> {
        vec![counted(tally.turns, "turn"), counted(tally.needless_risks, "needless risk")]
    }

    fn digest(&self, digester: &mut Digester) {
        digester.number(self.history.depth());
        digester.bytes(&self.history.current().numbers().map(i8::cast_unsigned));
    }
}
