//! Explanations, checked against a count of whole deals that shares no code with the deduction.

use super::board::Board;
use super::cave::{Room, Rooms};
use crate::game::dice::{Dice, DiceKind};
use crate::game::options::Options;
use crate::game::outcome::Outcome;
use crate::game::rules::{Flow, Notes, Rules, Tally, TurnContext};
use crate::game::version::RulesVersion;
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
        assert!(deaths_in(better) <= deaths_in(to), "{text}");
        assert_chance(text, "deadly hazard there was ", deaths_in(better), deals.len());
    }
}

fn check_shot(text: &str, aim: &[Room], deals: &[Board]) {
    let mut events = Vec::new();
    let endings: Vec<_> = deals
        .iter()
        .map(|deal| {
            events.clear();
            deal.clone().shoot(aim, &mut events)
        })
        .collect();
    let count = |outcome| endings.iter().filter(|ending| **ending == Some(outcome)).count();
    assert_chance(
        text.split_once("hitting him").unwrap().1,
        " was ",
        count(Outcome::Won),
        deals.len(),
    );
    let deaths = count(Outcome::Eaten) + count(Outcome::OwnArrow);
    assert_eq!(text.contains("certain death."), deaths == deals.len(), "{text}");
    if (1..deals.len()).contains(&count(Outcome::Eaten)) {
        assert_chance(text, "to eat you, was ", count(Outcome::Eaten), deals.len());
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
