//! Chances and explanations, checked against a count of whole deals and draws that shares no code
//! with the deduction.

use super::board::Board;
use super::cave::{Room, Rooms};
use super::odds::Caves;
use super::tests::Hunt;
use crate::game::dice::{Dice, DiceKind};
use crate::game::history::History;
use crate::game::rules::{Flow, Rules};
use crate::game::setup::RulesVersion;
use crate::game::words::Words;
use crate::game::wumpus::Event;
use crate::game::{Outcome, Verdict};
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

/// Every deal, with every series of draws, that would have shown the player what they were shown.
/// Each has its undo list, and the chance of its draws.
struct Count(Vec<(History<Board>, f64)>);

/// The boards, with their chances, on which a player who has just come to their room lives to see
/// exactly these events.
fn arrivals(mut board: Board, mut events: &[Event], has_landed: bool) -> Vec<(Board, f64)> {
    let room = board.player;
    let meets_him = board.wumpus == room;
    let slip = events.strip_prefix(&[Event::WumpusSlipped { from: room }]);
    if board.pits.contains(&room) || (meets_him && room.is_even()) || meets_him != slip.is_some() {
        return Vec::new();
    }
    if let Some(rest) = slip {
        (board.wumpus, events) = (room.exits()[0], rest);
    }
    let colony = board.bats.iter().position(|bats| *bats == room);
    match (colony.filter(|_| meets_him || !has_landed), events) {
        (None, [] | [Event::ArrowFound]) => vec![(board, 1.0)],
        (Some(colony), [Event::Flown { to, .. }, rest @ ..]) => {
            let free: Vec<Room> =
                Rooms::ALL.iter().filter(|it| it != to && !board.bats.contains(it)).collect();
            let mut all = Vec::new();
            for &new in &free {
                (board.player, board.bats[colony]) = (*to, new);
                let later = arrivals(board, rest, true).into_iter();
                all.extend(later.map(|(board, chance)| (board, chance / free.len() as f64)));
            }
            all
        }
        _ => Vec::new(),
    }
}

impl Count {
    fn of(boards: Vec<Board>) -> Self {
        Self(boards.into_iter().map(|board| (History::new(board), 1.0)).collect())
    }

    /// Plays a line in the real game and in every other. Returns `false`, with nothing played, if
    /// it would end the real one or is refused.
    fn play(&mut self, hunt: &mut Hunt, line: &str) -> bool {
        let is_played = match line {
            "u" => hunt.undo().is_ok(),
            _ => hunt.try_line(line).0 == Some(Flow::Continue),
        };
        if !is_played {
            return false;
        }
        let truth = *hunt.game.history.current();
        let hazards = |it: &Board| (it.wumpus, Rooms::from(it.bats), Rooms::from(it.pits));
        for (mut list, chance) in std::mem::take(&mut self.0) {
            let mut board = *list.current();
            let next = match &hunt.events[..] {
                _ if line == "u" => {
                    list.pop();
                    self.0.push((list, chance));
                    continue;
                }
                [Event::BoardSet] => {
                    list.replace(truth);
                    self.0.push((list, chance));
                    continue;
                }
                [Event::Board(_)] => {
                    self.0.extend((hazards(&board) == hazards(&truth)).then_some((list, chance)));
                    continue;
                }
                [Event::Moved { room }, rest @ ..] => {
                    arrivals(Board { player: *room, ..board }, rest, false)
                }
                [Event::ArrowFlew { room, .. }, Event::Missed] => {
                    let misses = board.shoot(&[*room], &mut Vec::new()).is_none();
                    Vec::from_iter(misses.then_some((board, 1.0)))
                }
                [Event::NoArrow] => vec![(board, 1.0)],
                other => panic!("{other:?}"),
            };
            for (board, draws) in next.into_iter().filter(|(it, _)| it.senses() == truth.senses()) {
                let mut list = list.clone();
                list.push(board);
                self.0.push((list, chance * draws));
            }
        }
        true
    }

    fn boards(&self) -> impl Iterator<Item = &Board> {
        self.0.iter().map(|(list, _)| list.current())
    }

    /// It is exactly 1 for what is true of every board, and exactly 0 for what is true of none.
    fn chance(&self, is_so: impl Fn(&Board) -> bool) -> f64 {
        let (mut so, mut all) = (0.0, 0.0);
        for (list, chance) in &self.0 {
            so += if is_so(list.current()) { *chance } else { 0.0 };
            all += chance;
        }
        so / all
    }

    /// Compares every figure for every room, and the rooms that verdicts go by.
    fn check_odds(&self, hunt: &Hunt, story: &str) {
        let mut counted = [[0.0; 21]; 5];
        for (list, chance) in &self.0 {
            let Board { pits, wumpus, bats, .. } = *list.current();
            let eats = Rooms::from_iter(wumpus.is_even().then_some(wumpus));
            let (pits, wumpus, bats) = (Rooms::from(pits), Rooms::from(wumpus), Rooms::from(bats));
            for (row, rooms) in
                counted.iter_mut().zip([pits, wumpus, bats, pits | eats, pits | wumpus | bats])
            {
                rooms.iter().for_each(|room| row[room.index()] += chance);
                row[20] += chance;
            }
        }
        let odds = Caves::fitting(&hunt.game.notebook).odds();
        let stated = [odds.pits, odds.wumpus, odds.bats, odds.death, odds.any_hazard];
        for (row, weights) in counted.iter().zip(stated) {
            for room in Rooms::ALL.iter() {
                let (counted, stated) =
                    (row[room.index()] / row[20], weights.of(room) / odds.total);
                assert!((counted - stated).abs() < 1e-9, "{story}: {room}: {counted} {stated}");
            }
        }
        let possible = hunt.game.possible();
        for (row, rooms) in counted.iter().zip([possible.pits, possible.wumpus, possible.bats]) {
            let counted: Rooms = Rooms::ALL.iter().filter(|room| row[room.index()] > 0.0).collect();
            assert_eq!(counted, rooms, "{story}");
        }
    }

    /// Checks what is said of this move, and of a shot that starts the same way.
    fn check_words(&self, hunt: &Hunt, aim: [Room; 2]) -> String {
        let explain = |line: String| hunt.game.explain(Words::new(&line));
        let board = hunt.game.history.current();
        if board.arrow.is_none() {
            self.check_shot(&explain(format!("s 2 {} {}", aim[0], aim[1])).unwrap(), &aim);
        }
        let text = explain(format!("m {}", aim[0])).unwrap();
        self.check_move(&text, board.player, aim[0]);
        text
    }

    fn check_move(&self, text: &str, here: Room, to: Room) {
        type Holds = fn(&Board, Room) -> bool;
        let hazards: [(&str, &str, Holds); 3] = [
            ("draft", "a pit", |deal, room| deal.pits.contains(&room)),
            ("stench", "the Wumpus", |deal, room| deal.wumpus == room),
            ("rustling", "bats", |deal, room| deal.bats.contains(&room)),
        ];
        let hazard_in =
            |room| self.chance(|deal| hazards.iter().any(|(.., holds)| holds(deal, room)));
        assert_eq!(text == "safe", hazard_in(to) == 0.0, "{text}");
        for (clue, hazard, holds) in hazards {
            let chance = |room| self.chance(|deal| holds(deal, room));
            if chance(to) == 0.0 {
                assert!(!text.contains(&format!("The {clue}")), "{text}");
                continue;
            }
            let rooms = listed(here.exits().into_iter().filter(|room| chance(*room) > 0.0), "or");
            let lead = format!(
                "The {clue} in room {here} meant {hazard} in {rooms}: the chance for room {to} was "
            );
            assert_chance(text, &lead, chance(to));
        }
        let death_in = |room: Room| {
            self.chance(|deal| deal.pits.contains(&room) || (deal.wumpus == room && room.is_even()))
        };
        assert_eq!(text.contains("certain death"), death_in(to) == 1.0, "{text}");
        let is_suggested = |room: &Room| text.contains(&format!("room {room} was a better guess"));
        if let Some(better) = Rooms::ALL.iter().find(is_suggested) {
            let [there, entered] = if text.contains("deadly hazard") {
                [better, to].map(death_in)
            } else {
                [better, to].map(hazard_in)
            };
            assert!(there < entered, "{text}");
            assert_chance(text, "hazard there was ", there);
            assert_chance(text, "against ", entered);
        }
    }

    fn check_shot(&self, text: &str, aim: &[Room]) {
        const DEATHS: [Outcome; 2] = [Outcome::Eaten, Outcome::OwnArrow];
        let board = *self.boards().next().unwrap();
        let chance = |aim: &[Room], endings: &[Outcome]| {
            let ends_so = |&wumpus: &Room| {
                Board { wumpus, ..board }
                    .shoot(aim, &mut Vec::new())
                    .is_some_and(|it| endings.contains(&it))
            };
            let rooms: Rooms = Rooms::ALL.iter().filter(ends_so).collect();
            self.chance(|deal| rooms.contains(deal.wumpus))
        };
        let (won, eaten) = (chance(aim, &[Outcome::Won]), chance(aim, &[Outcome::Eaten]));
        assert_eq!(text == "safe", won == 1.0, "{text}");
        if text == "safe" {
            return;
        }
        assert_chance(text.split_once("hitting him").unwrap().1, " was ", won);
        assert_eq!(text.contains("certain death."), chance(aim, &DEATHS) == 1.0, "{text}");
        if 0.0 < eaten && eaten < 1.0 {
            assert_chance(text, "to eat you, was ", eaten);
        }
        if let Some((_, rest)) = text.split_once("but 's ") {
            let rooms = rest.split_once('\'').unwrap().0.split(' ').skip(1);
            let better: Vec<Room> =
                rooms.map(|it| Room::new(it.parse().unwrap()).unwrap()).collect();
            assert_chance(text, "its chance of hitting was ", chance(&better, &[Outcome::Won]));
            assert_chance(text, "killing you ", chance(&better, &DEATHS));
        }
        let places: Rooms = self.boards().map(|deal| deal.wumpus).collect();
        let named = format!(" in {}. ", listed(places.iter(), "or"));
        assert!(
            text.contains(&named) || text.contains(&format!("any of {} rooms", places.count())),
            "{text}"
        );
    }
}

/// Checks the percentage that follows `lead` in the text, to within its rounding.
fn assert_chance(text: &str, lead: &str, chance: f64) {
    let rest = text.split_once(lead).unwrap_or_else(|| panic!("no {lead:?} in {text}")).1;
    let stated: f64 = rest.split_once('%').unwrap().0.parse().unwrap();
    let is_near = (stated - 100.0 * chance).abs() < 0.501;
    assert!(
        is_near || (stated == 1.0 && chance < 0.01) || (stated == 99.0 && chance > 0.99),
        "{chance} in {text}"
    );
    assert_eq!(stated == 100.0, chance == 1.0, "{text}");
}

fn opening(seed: u64) -> (Hunt, Count) {
    let hunt = Hunt::deal(seed);
    let board = *hunt.game.history.current();
    (hunt, Count::of(deals_like(board, board.player.into())))
}

#[test]
fn after_a_flight_the_colony_that_flew_is_told_from_the_one_that_stayed() {
    for (seed, lines, to, expected) in [
        (49875, &["s 1 6", "u", "m 6", "m 5", "u", "m 8"][..], 7, "the chance for room 7 was 33%"),
        (278236, &["m 12", "m 2"], 1, "was a better guess"),
    ] {
        let (mut hunt, mut count) = opening(seed);
        assert!(lines.iter().all(|line| count.play(&mut hunt, line)));
        count.check_odds(&hunt, &seed.to_string());
        let to = Room::new(to).unwrap();
        let text = count.check_words(&hunt, [to, to.lowest_neighbour()]);
        assert!(text.contains(expected), "{text}");
    }
}

/// Plays at random, and into the bats whenever it can, checking everything after each line.
/// Returns the lines, each with its events.
fn roam(hunt: &mut Hunt, count: &mut Count, seed: u64, most_counted: usize) -> String {
    let mut whim = Dice::new(DiceKind::Default, !seed);
    let mut story = String::new();
    for _ in 0..14 {
        let board = *hunt.game.history.current();
        let exit = whim.pick(board.player.exits());
        let bats = board.player.exits().into_iter().find(|room| board.bats.contains(room));
        let line = match whim.draw(40) {
            0 => "c".to_owned(),
            1 => "r 1 3 2 2 20 20 -1".to_owned(),
            2..=11 => "u".to_owned(),
            12..=16 => format!("s 1 {exit}"),
            17..=22 => format!("m {exit}"),
            _ => format!("m {}", bats.unwrap_or(exit)),
        };
        if count.0.len() <= most_counted && count.play(hunt, &line) {
            let events = if line == "u" { &[][..] } else { &hunt.events };
            story += &format!("{line} {events:?}\n");
            count.check_odds(hunt, &format!("seed {seed}\n{story}"));
            let to = whim.pick(hunt.game.history.current().player.exits());
            count.check_words(hunt, [to, whim.pick(to.exits())]);
        }
    }
    story
}

fn undone(stories: &str, event: &str) -> usize {
    let lines: Vec<&str> = stories.lines().collect();
    lines.windows(2).filter(|pair| pair[0].contains(event) && pair[1].starts_with('u')).count()
}

#[test]
fn dealt_games_agree_with_the_count_through_flights_misses_and_undos() {
    // Two signs at the start leave few enough deals to count quickly.
    let has_two_signs = |seed: &u64| {
        let senses = Hunt::deal(*seed).game.view().senses;
        senses.bats && (senses.stench || senses.draft)
    };
    let mut stories = String::new();
    for seed in (0..).filter(has_two_signs).take(16) {
        let (mut hunt, mut count) = opening(seed);
        stories += &roam(&mut hunt, &mut count, seed, 40_000);
    }
    assert!(stories.matches("Flown").count() > 20, "{stories}");
    assert!(undone(&stories, "Flown") > 3 && undone(&stories, "Missed") > 1, "{stories}");
}

/// A known board leaves only the draws to count, so these games can be many, and reach rare turns.
#[test]
fn set_games_agree_with_the_count_even_after_landing_on_the_wumpus() {
    let mut stories = String::new();
    for seed in 0..400 {
        let mut hunt = Hunt::deal(seed);
        let other_colony = seed % 20 + 1;
        hunt.try_line(&format!("r 1 9 2 {other_colony} 20 20 -1"));
        let mut count = Count::of(vec![*hunt.game.history.current()]);
        stories += &roam(&mut hunt, &mut count, seed, 300);
    }
    let has_landed_on_him =
        |line: &&str| line.split_once("Flown").is_some_and(|(_, rest)| rest.contains("Slipped"));
    assert!(stories.lines().filter(has_landed_on_him).count() > 10);
    assert!(undone(&stories, "Flown") > 100);
}

#[test]
fn no_clue_or_chance_contradicts_a_count_of_the_deals() {
    let mut texts = Vec::new();
    for seed in 0..25 {
        let (mut hunt, mut whim) = (Hunt::deal(seed), Dice::new(DiceKind::Default, !seed));
        let mut visited = Rooms::NONE;
        for turn in 0..24 {
            let board = *hunt.game.history.current();
            visited.set(board.player, true);
            let to = whim.pick(board.player.exits());
            if !hunt.game.notebook.page.knowledge.safe_rooms().contains(to)
                && (turn > 5 || seed == 0)
            {
                let count = Count::of(deals_like(board, visited));
                texts.push(count.check_words(&hunt, [to, whim.pick(to.exits())]));
            }
            // Only moves that meet nothing are made, so that the hazards stay as they were dealt.
            if board.wumpus != to && !board.bats.contains(&to) {
                hunt.try_line(&format!("m {to}"));
            }
        }
    }
    assert!(texts.len() > 100 && texts.concat().contains("certain death"), "{}", texts.len());
}

#[test]
fn a_room_that_only_the_whole_deal_proves_free_is_safe_from_version_3_on() {
    let mut found = 0;
    for seed in 0..60 {
        let (mut hunt, mut whim) = (Hunt::deal(seed), Dice::new(DiceKind::Default, !seed));
        for _ in 0..40 {
            let to = whim.pick(hunt.game.history.current().player.exits());
            let line = format!("m {to}");
            let mut old = hunt.game.clone();
            old.version = RulesVersion::V2;
            let is_plainly_safe = old.notebook.page.knowledge.safe_rooms().contains(to);
            if hunt.try_line(&line).1 == Some(Verdict::Safe) && !is_plainly_safe {
                assert_eq!(hunt.events[0], Event::Moved { room: to });
                assert!(
                    hunt.events.len() == 1
                        && old.explain(Words::new(&line)).unwrap().contains("in fact free")
                );
                found += 1;
            }
        }
    }
    assert!(found > 0);
}
