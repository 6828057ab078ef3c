//! The deduction, checked against the true board.

use super::advice::Goal;
use super::cave::{Room, Rooms};
use super::*;
use crate::game::dice::DiceKind;
use crate::game::rules::Notes;

pub struct Hunt {
    pub game: Wumpus,
    dice: Dice,
    tally: Tally,
    /// Of the latest line.
    pub events: Vec<Event>,
}

impl Hunt {
    pub fn deal(seed: u64) -> Self {
        Self::with_dice(Dice::new(DiceKind::Default, seed))
    }

    fn with_dice(mut dice: Dice) -> Self {
        let mut tally = Tally::default();
        let mut notes = Notes::default();
        let mut context = TurnContext::new(&mut dice, &mut tally, &mut notes);
        let (game, _) = Wumpus::start(&Options::default(), RulesVersion::LATEST, &mut context);
        Self { game, dice, tally, events: Vec::new() }
    }

    pub fn undo(&mut self) -> Result<(), Refusal> {
        self.game.undo(&mut TurnContext::new(
            &mut self.dice,
            &mut self.tally,
            &mut Notes::default(),
        ))
    }

    /// Plays a line, unless it would end the game.
    pub fn try_line(&mut self, line: &str) -> (Option<Flow>, Option<Verdict>) {
        let mut game = self.game.clone();
        let mut notes = Notes::default();
        let mut context = TurnContext::new(&mut self.dice, &mut self.tally, &mut notes);
        let flow = game.play(Words::new(line), &mut context).ok();
        self.events = context.events;
        if flow == Some(Flow::Continue) {
            self.game = game;
        }
        (flow, notes.verdict)
    }

    fn assert_sound(&self) {
        let board = *self.game.history.current();
        let knowledge = &self.game.notebook.page.knowledge;
        // A client draws the senses of the player's room from `visited`.
        let mut visits = self.game.view().visited;
        visits.note(board.player, board.senses());
        assert_eq!(visits, self.game.view().visited);
        assert!(knowledge.wumpus.places.contains(board.wumpus));
        assert!(self.game.notebook.page.bat_weight(board.bats) > 0.0);
        assert!(knowledge.pits.places.partners(board.pits[0]).contains(board.pits[1]));
        assert!(knowledge.bats.places.partners(board.bats[0]).contains(board.bats[1]));
        let hazards = Rooms::from(board.pits) | board.bats.into() | board.wumpus.into();
        assert!(!knowledge.safe_rooms().meets(hazards));
        // A hint must never cite evidence that has gone stale.
        for (calm, hazard) in [
            (knowledge.wumpus.calm, board.wumpus.into()),
            (knowledge.pits.calm, Rooms::from(board.pits)),
            (knowledge.bats.calm, board.bats.into()),
        ] {
            assert!(calm.iter().all(|room| !room.neighbours().meets(hazard)));
        }
    }
}

#[test]
fn no_safe_room_holds_a_hazard_and_no_sure_shot_misses() {
    let mut sure_shots = 0;
    for seed in 0..4000 {
        let (mut hunt, mut whim) = (Hunt::deal(seed), Dice::new(DiceKind::Default, !seed));
        for _ in 0..60 {
            let exit = whim.pick(hunt.game.history.current().player.exits());
            let [a, b, c, d, e, f] = [(); 6].map(|()| whim.draw(20) + 1);
            let line = match whim.draw(40) {
                0 => format!("r {a} {b} {c} {d} {e} {f} -1"),
                1 => format!("r {a} {b} {c} {c} {e} {e} {f}"),
                2 if seed % 4 == 0 => "c".to_owned(),
                2..=5 => format!("s 3 {exit} {a} {b}"),
                6..=11 => hunt.game.outlook().advise().map(|it| it.command()).unwrap_or_default(),
                12..=20 => {
                    let _ = hunt.undo();
                    String::new()
                }
                _ => format!("m {exit}"),
            };
            if let (Some(flow), Some(Verdict::Safe)) = hunt.try_line(&line) {
                let is_shot = line.starts_with('s');
                assert_eq!(flow, if is_shot { Flow::End(Outcome::Won) } else { Flow::Continue });
                sure_shots += u32::from(is_shot);
            }
            hunt.assert_sound();
        }
    }
    assert!(sure_shots > 1000, "{sure_shots}");
}

#[test]
fn following_the_hints_wins_exactly_the_fair_caves() {
    for seed in 0..3000 {
        let mut hunt = Hunt::deal(seed);
        let expected = advice::careful_turns(*hunt.game.history.current());
        let turns = (1..200).find(|_| {
            let line = hunt.game.outlook().advise().map(|advice| advice.command());
            line.is_some_and(|line| hunt.try_line(&line).0 == Some(Flow::End(Outcome::Won)))
        });
        assert_eq!((turns, hunt.tally.needless_risks), (expected, 0), "seed {seed}");
    }
}

/// The cave looks the same from every room, so the deals with the player in room 1 stand for all.
#[test]
fn by_exhaustive_count_31_63_percent_of_deals_are_fair() {
    let pairs = |rooms: Rooms| {
        rooms.iter().flat_map(move |first| {
            rooms.iter().filter(move |it| it.number() > first.number()).map(move |it| [first, it])
        })
    };
    let player = Room::new(1).unwrap();
    let (mut deals, mut fair) = (0, 0);
    for wumpus in (!Rooms::from(player)).iter() {
        let free = !Rooms::from([player, wumpus]);
        for pits in pairs(free) {
            for bats in pairs(free & !Rooms::from(pits)) {
                let board = Board { player, wumpus, bats, pits, arrow: None };
                deals += 1;
                fair += u32::from(advice::careful_turns(board).is_some());
            }
        }
    }
    assert_eq!(format!("{:.2}", 100.0 * f64::from(fair) / f64::from(deals)), "31.63");
}

#[test]
fn the_search_keeps_a_fair_seed_and_leaves_room_under_a_cap() {
    for seed in (0..200).map(|n| n * 1000).chain([u64::MAX]) {
        let found = first_fair_seed(DiceKind::Default, seed, Some(10));
        assert_eq!(first_fair_seed(DiceKind::Default, found, None), found);
        assert!(advice::careful_turns(*Hunt::deal(found).game.history.current()).unwrap() <= 5);
    }
}

#[test]
fn an_undone_miss_still_rules_out_the_rooms_it_passed() {
    let mut hunt = Hunt::with_dice(Dice::new(DiceKind::C, 1));
    for line in ["s 1 12", "s 1 20"] {
        hunt.try_line(line);
        hunt.undo().unwrap();
    }
    let advice = hunt.game.outlook().advise().unwrap();
    assert!(matches!(advice.goal, Goal::Shoot { .. }));
    assert_eq!(advice.command(), "s 1 14");
}

#[test]
fn a_reading_is_outdated_for_as_long_as_its_hazard_has_moved() {
    let mut hunt = Hunt::with_dice(Dice::new(DiceKind::C, 1));
    let outdated = |hunt: &Hunt, sign: &str| -> Vec<u64> {
        let visits = serde_json::to_value(hunt.game.view().visited).unwrap();
        let visits = visits.as_array().unwrap().iter().filter(|it| it["outdated"][sign] == true);
        visits.map(|visit| visit["room"].as_u64().unwrap()).collect()
    };
    for line in ["m 12", "m 3", "s 1 2"] {
        hunt.try_line(line);
    }
    assert_eq!(hunt.game.view().arrow, Room::new(2));
    assert_eq!((outdated(&hunt, "stench"), outdated(&hunt, "bats")), (vec![12, 13], vec![]));
    hunt.try_line("m 2");
    (0..2).for_each(|_| hunt.undo().unwrap());
    assert_eq!((outdated(&hunt, "stench"), hunt.game.view().arrow), (vec![2], None));

    while hunt.try_line("m 4").0 != Some(Flow::Continue) {}
    let landing = u64::from(hunt.game.view().room.number());
    let elsewhere: Vec<u64> = [2, 3, 12, 13].into_iter().filter(|room| *room != landing).collect();
    assert_eq!((outdated(&hunt, "bats"), outdated(&hunt, "draft")), (elsewhere, vec![]));

    // The last miss sends him into the player's own room.
    for line in ["r 3 2 16 17 18 19 3", "m 4", "m 5", "m 1"] {
        hunt.try_line(line);
    }
    let mut notes = Notes::default();
    let mut context = TurnContext::new(&mut hunt.dice, &mut hunt.tally, &mut notes);
    assert_eq!(hunt.game.play(Words::new("s 1 8"), &mut context), Ok(Flow::End(Outcome::Eaten)));
    assert_eq!(outdated(&hunt, "stench"), [1, 3, 4, 5]);
}
