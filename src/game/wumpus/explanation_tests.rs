//! Explanations, checked against a count of whole deals that shares no code with the deduction.

use super::board::Board;
use super::cave::{Room, Rooms};
use crate::game::Outcome;
use crate::game::dice::{Dice, DiceKind};
use crate::game::options::Options;
use crate::game::rules::{Flow, Notes, Rules, Tally, TurnContext};
use crate::game::setup::RulesVersion;
use crate::game::words::Words;
use crate::game::wumpus::{Event, Wumpus};
use crate::text::listed;

fn pairs(rooms: Rooms) -> Vec<[Room; 2]> {
    let rooms: Vec<Room> = rooms.iter().collect();
    let with_earlier = |(index, second): (usize, &Room)| {
        rooms[..index].iter().map(|first| [*first, *second]).collect::<Vec<_>>()
    };
    rooms.iter().enumerate().flat_map(with_earlier).collect()
}

/// Every deal in which a player who stood in `visited` would have met nothing, and sensed what
/// they did on the true board.
fn deals_like(truth: Board, visited: Rooms) -> Vec<Board> {
    let fits = |board: Board| {
        visited
            .iter()
            .all(|player| Board { player, ..board }.senses() == Board { player, ..truth }.senses())
    };
    let mut all_pits = pairs(!visited);
    all_pits.retain(|&pits| fits(Board { pits, ..truth }));
    let mut all_bats = pairs(!visited);
    all_bats.retain(|&bats| fits(Board { bats, ..truth }));
    let mut deals = Vec::new();
    for wumpus in (!visited).iter().filter(|&wumpus| fits(Board { wumpus, ..truth })) {
        for &pits in all_pits.iter().filter(|pits| !pits.contains(&wumpus)) {
            let is_apart =
                |bats: &&[Room; 2]| bats.iter().all(|room| *room != wumpus && !pits.contains(room));
            deals.extend(all_bats.iter().filter(is_apart).map(|&bats| Board {
                wumpus,
                pits,
                bats,
                ..truth
            }));
        }
    }
    deals
}

/// Checks the percentage that follows `lead` in the text, to within its rounding.
fn assert_chance(text: &str, lead: &str, count: usize, total: usize) {
    let rest = text.split_once(lead).unwrap_or_else(|| panic!("no {lead:?} in {text}")).1;
    let stated: f64 = rest.split_once('%').unwrap().0.parse().unwrap();
    let counted = 100.0 * count as f64 / total as f64;
    assert!(
        (stated - counted).abs() <= 0.5 || [1.0, 99.0].contains(&stated),
        "{counted} in {text}"
    );
    assert_eq!(stated == 100.0, count == total, "{text}");
}

fn check_move(text: &str, here: Room, to: Room, deals: &[Board]) {
    type Holds = fn(&Board, Room) -> bool;
    let hazards: [(&str, &str, Holds); 3] = [
        ("draft", "a pit", |deal, room| deal.pits.contains(&room)),
        ("stench", "the Wumpus", |deal, room| deal.wumpus == room),
        ("rustling", "bats", |deal, room| deal.bats.contains(&room)),
    ];
    for (clue, hazard, holds) in hazards {
        let count = |room| deals.iter().filter(|deal| holds(deal, room)).count();
        if count(to) == 0 {
            assert!(!text.contains(&format!("The {clue}")), "{text}");
            continue;
        }
        let rooms = listed(here.exits().into_iter().filter(|room| count(*room) > 0), "or");
        let lead = format!(
            "The {clue} in room {here} meant {hazard} in {rooms}: the chance for room {to} was "
        );
        assert_chance(text, &lead, count(to), deals.len());
    }
    let deaths_in = |room: Room| {
        let kills =
            |deal: &&Board| deal.pits.contains(&room) || (deal.wumpus == room && room.is_even());
        deals.iter().filter(kills).count()
    };
    assert_eq!(text.contains("certain death"), deaths_in(to) == deals.len(), "{text}");
    let is_suggested = |room: &Room| text.contains(&format!("room {room} was a better guess"));
    if let Some(better) = Rooms::ALL.iter().find(is_suggested) {
        let hazards_in = |room: Room| {
            let has_any = |deal: &&Board| hazards.iter().any(|(_, _, holds)| holds(deal, room));
            deals.iter().filter(has_any).count()
        };
        let [there, entered] = if text.contains("deadly hazard") {
            [better, to].map(deaths_in)
        } else {
            [better, to].map(hazards_in)
        };
        assert!(there < entered, "{text}");
        assert_chance(text, "hazard there was ", there, deals.len());
        assert_chance(text, "against ", entered, deals.len());
    }
}

/// How many of the deals this shot ends in each way: won, eaten and own-arrow.
fn endings(aim: &[Room], deals: &[Board]) -> [usize; 3] {
    let endings: Vec<_> =
        deals.iter().map(|deal| deal.clone().shoot(aim, &mut Vec::new())).collect();
    [Outcome::Won, Outcome::Eaten, Outcome::OwnArrow]
        .map(|outcome| endings.iter().filter(|ending| **ending == Some(outcome)).count())
}

fn check_shot(text: &str, aim: &[Room], deals: &[Board]) {
    let [won, eaten, shot_self] = endings(aim, deals);
    assert_chance(text.split_once("hitting him").unwrap().1, " was ", won, deals.len());
    assert_eq!(text.contains("certain death."), eaten + shot_self == deals.len(), "{text}");
    if (1..deals.len()).contains(&eaten) {
        assert_chance(text, "to eat you, was ", eaten, deals.len());
    }
    if let Some((_, rest)) = text.split_once("but 's ") {
        let rooms = rest.split_once('\'').unwrap().0.split(' ').skip(1);
        let better: Vec<Room> = rooms.map(|it| Room::new(it.parse().unwrap()).unwrap()).collect();
        let [won, eaten, shot_self] = endings(&better, deals);
        assert_chance(text, "its chance of hitting was ", won, deals.len());
        assert_chance(text, "killing you ", eaten + shot_self, deals.len());
    }
    let places: Rooms = deals.iter().map(|deal| deal.wumpus).collect();
    let named = format!(" in {}. ", listed(places.iter(), "or"));
    assert!(
        text.contains(&named) || text.contains(&format!("any of {} rooms", places.count())),
        "{text}"
    );
}

#[test]
fn no_clue_or_chance_contradicts_a_count_of_the_deals() {
    let mut certain_deaths = 0;
    let mut checked = 0;
    for seed in 0..25 {
        let mut dice = Dice::new(DiceKind::Default, seed);
        let mut whim = Dice::new(DiceKind::Default, !seed);
        let mut tally = Tally::default();
        let mut notes = Notes::default();
        let mut context = TurnContext::new(&mut dice, &mut tally, &mut notes);
        let (mut game, _) = Wumpus::start(&Options::default(), RulesVersion::LATEST, &mut context);
        let mut visited = Rooms::NONE;
        for turn in 0..24 {
            let board = *game.history.current();
            visited.set(board.player, true);
            let to = whim.pick(board.player.exits());
            let line = format!("m {to}");
            let text = game.explain(Words::new(&line)).unwrap();
            if text != "safe" && (turn > 5 || seed == 0) {
                let deals = deals_like(board, visited);
                check_move(&text, board.player, to, &deals);
                let aim = [to, whim.pick(to.exits())];
                let shot = game.explain(Words::new(&format!("s 2 {} {}", aim[0], aim[1]))).unwrap();
                if shot != "safe" {
                    check_shot(&shot, &aim, &deals);
                }
                checked += 1;
                certain_deaths += u32::from(text.contains("certain death"));
            }
            // Only moves that meet nothing are made, so that the hazards stay as they were dealt.
            let mut next = game.clone();
            context.events.clear();
            if next.play(Words::new(&line), &mut context) == Ok(Flow::Continue)
                && context.events == [Event::Moved { room: to }]
            {
                game = next;
            }
        }
    }
    assert!(checked > 100 && certain_deaths > 0, "{checked} {certain_deaths}");
}

#[test]
fn chances_still_agree_with_the_deals_once_the_wumpus_has_moved() {
    let mut checked = 0;
    for seed in 0..12 {
        let mut dice = Dice::new(DiceKind::Default, seed);
        let mut tally = Tally::default();
        let mut notes = Notes::default();
        let mut context = TurnContext::new(&mut dice, &mut tally, &mut notes);
        let (mut game, _) = Wumpus::start(&Options::default(), RulesVersion::LATEST, &mut context);
        let start = *game.history.current();
        let [target, ..] = start.player.exits();
        // Misses, fetches the arrow, and gives the board if nothing else happened.
        let miss_and_fetch = |mut board: Board| {
            let is_alive = board.shoot(&[target], &mut Vec::new()).is_none();
            let senses = board.senses();
            let hazards = Rooms::from(board.pits) | board.bats.into() | board.wumpus.into();
            let board = Board { player: target, arrow: None, ..board };
            (is_alive && !hazards.contains(target)).then(|| (board, [senses, board.senses()]))
        };
        let Some((_, sensed)) = miss_and_fetch(start) else { continue };
        let deals: Vec<Board> = deals_like(start, start.player.into())
            .into_iter()
            .filter_map(miss_and_fetch)
            .filter_map(|(board, senses)| (senses == sensed).then_some(board))
            .collect();
        for line in [format!("s 1 {target}"), format!("m {target}")] {
            game.play(Words::new(&line), &mut context).unwrap();
        }
        for to in target.exits() {
            let text = game.explain(Words::new(&format!("m {to}"))).unwrap();
            if text != "safe" {
                check_move(&text, target, to, &deals);
            }
            let aim = [to, to.lowest_neighbour()];
            let text = game.explain(Words::new(&format!("s 2 {to} {}", aim[1]))).unwrap();
            if text != "safe" {
                check_shot(&text, &aim, &deals);
                checked += 1;
            }
        }
    }
    assert!(checked > 10, "{checked}");
}
