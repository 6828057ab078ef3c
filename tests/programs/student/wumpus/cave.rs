//! What a move or a shot does.

use std::sync::LazyLock;

use crate::console::{Console, has, value};

static TYPO: LazyLock<Vec<i32>> = LazyLock::new(|| {
    value("typo").unwrap_or("0").split(',').map(|it| it.parse().unwrap()).collect()
});

#[rustfmt::skip]
const MAP: [[i32; 3]; 20] = [
    [2, 5, 8], [1, 3, 10], [2, 4, 12], [3, 5, 14], [1, 4, 6], [5, 7, 15], [6, 8, 17], [1, 7, 9],
    [8, 10, 18], [2, 9, 11], [10, 12, 19], [3, 11, 13], [12, 14, 20], [4, 13, 15], [6, 14, 16],
    [15, 17, 20], [7, 16, 18], [9, 17, 19], [11, 18, 20], [13, 16, 19],
];

#[derive(Clone, Copy)]
pub struct State {
    pub number: i32,
    pub player: i32,
    pub wumpus: i32,
    /// In room 0 if there are none.
    pub bats: [i32; 2],
    pub pits: [i32; 2],
    pub arrow: i32,
    pub has_arrow: bool,
    pub is_playing: bool,
}

fn exits(room: i32) -> [i32; 3] {
    match room {
        17 if has("map-typo") => [7, 15, 18],
        1 if has("map-typo-in-room-1") => [3, 5, 8],
        _ => {
            // `typo=ROOM,INDEX,WRONG` puts a wrong room anywhere in the map.
            let mut row = MAP[room as usize - 1];
            if let [typo_room, index, wrong] = TYPO[..]
                && typo_room == room
            {
                row[index as usize] = wrong;
            }
            row
        }
    }
}

pub fn is_adjacent(from: i32, to: i32) -> bool {
    exits(from).contains(&to)
}

fn random_room(console: &mut Console, rejected: &[i32]) -> i32 {
    loop {
        let room = console.draw(20) + 1;
        if !rejected.contains(&room) {
            return room;
        }
    }
}

impl State {
    pub fn deal(console: &mut Console) -> Self {
        let mut dealt = Vec::new();
        let [player, wumpus, bats1, bats2, pit1, pit2, arrow] = [(); 7].map(|()| {
            dealt.push(random_room(console, &dealt));
            dealt[if has("deals-one-room") { 0 } else { dealt.len() - 1 }]
        });
        let has_arrow = !has("arrow-on-floor");
        Self {
            number: 1,
            player,
            wumpus,
            bats: if has("no-bats") { [0, 0] } else { [bats1, bats2] },
            pits: [pit1, pit2],
            arrow: if has_arrow { -1 } else { arrow },
            has_arrow,
            is_playing: true,
        }
    }

    fn end(&mut self, console: &mut Console, words: &str) {
        console.print(&format!("{words}\nBye.\n"));
        self.is_playing = false;
    }

    pub fn enter(&mut self, room: i32, console: &mut Console) {
        self.player = room;
        if !(has("bats-first") && self.bats.contains(&room)) {
            self.meet_hazards(console);
        }
        let colonies = if has("one-colony-flies") { 1 } else { 2 };
        while let Some(colony) = self.bats[..colonies].iter().position(|it| *it == self.player)
            && self.is_playing
        {
            self.fly(colony, console);
            if !has("flies-on") {
                break;
            }
        }
        if self.player == room || !has("no-pick-up-after-flight") {
            self.pick_up();
        }
    }

    fn pick_up(&mut self) {
        if self.arrow == self.player && !has("never-picks-up") {
            self.has_arrow = true;
            if !has("c-keeps-arrow-room") {
                self.arrow = -1;
            }
        }
    }

    fn meet_hazards(&mut self, console: &mut Console) {
        if self.pits[..if has("one-pit") { 1 } else { 2 }].contains(&self.player) {
            self.end(console, "Down you go.");
        } else if self.wumpus == self.player {
            if (self.player % 2 == 0) != has("parity-swapped") {
                self.end(console, "Crunch.");
            } else {
                let way = if has("slips-anywhere") {
                    console.draw(3)
                } else {
                    has("slips-wrong-way").into()
                };
                self.wumpus = exits(self.wumpus)[way as usize];
            }
        }
    }

    fn fly(&mut self, colony: usize, console: &mut Console) {
        if has("picks-up-among-bats") {
            self.pick_up();
        }
        let mut rejected = if has("drops-in-same-room") { vec![] } else { vec![self.player] };
        if has("drops-safely") {
            rejected.extend([self.wumpus, self.pits[0], self.pits[1], self.bats[0], self.bats[1]]);
        }
        self.player = random_room(console, &rejected);
        console.print(&format!("Whee! Bats carry you to room {}.\n", self.player));
        let moved = if has("first-colony-moves") { 0 } else { colony };
        let own = if has("bats-may-return") { 0 } else { self.bats[moved] };
        let other = if has("bats-may-merge") { 0 } else { self.bats[1 - moved] };
        if !has("bats-stay") {
            self.bats[moved] = random_room(console, &[self.player, own, other]);
        }
        let is_spared = (has("survives-pit-drop") && self.pits.contains(&self.player))
            || (has("survives-wumpus-drop") && self.player == self.wumpus && self.player % 2 == 0);
        if !is_spared {
            self.meet_hazards(console);
        }
    }

    pub fn shoot(&mut self, aim: &[i32], console: &mut Console) {
        let mut room = self.player;
        let mut has_ricocheted = false;
        for (index, &target) in aim.iter().enumerate() {
            if target == self.player && has("own-room-kills") {
                return self.end(console, "Ouch.");
            }
            if is_adjacent(room, target) && !(has_ricocheted && has("keeps-ricocheting")) {
                room = target;
            } else {
                has_ricocheted = true;
                let ways = exits(if has("ricochets-from-player") { self.player } else { room });
                room =
                    ways[usize::from(has("ricochet-shuns-pits") && self.pits.contains(&ways[0]))];
            }
            if room == self.wumpus && (index + 1 == aim.len() || !has("hits-only-at-end")) {
                return self.end(console, "You win.");
            } else if room == self.player && !has("arrow-proof") {
                return self.end(console, "Ouch.");
            } else if has_ricocheted && has("stops-at-ricochet") {
                break;
            }
        }
        self.arrow = if has("arrow-falls-early") { aim[0] } else { room };
        self.has_arrow = false;
        if !has("wumpus-stays") {
            self.wumpus = exits(self.wumpus)[0];
        }
        let is_deadly = has("walk-in-kills") || (has("walk-in-by-parity") && self.player % 2 == 0);
        if self.wumpus == self.player && is_deadly {
            self.end(console, "Crunch.");
        }
    }
}
