//! The loop, the commands and undo. `cave` has what a move or a shot does.

mod cave;

use crate::console::{Console, has};
use crate::misbehave;
use cave::{State, is_adjacent};

const NAMES: [&str; 7] = ["Player", "Wumpus", "Bats1", "Bats2", "Pit1", "Pit2", "Arrow"];

struct Game<'a> {
    console: &'a mut Console,
    now: State,
    /// The last is the head of the list.
    nodes: Vec<State>,
    /// The state whose senses are told.
    sensed: State,
    is_hushed: bool,
}

pub fn play(console: &mut Console) {
    if has("banner") {
        console
            .print("*** WUMPUS ***\n\"You smell a stench.\" means that he is near room 1 or 2.\n");
    }
    if has("press-enter") {
        console.print("Press Enter to start");
        console.read_line();
        console.skip_line();
    }
    let now = State::deal(console);
    let mut game = Game { console, now, nodes: vec![now], sensed: now, is_hushed: false };
    let mut command = None;
    while game.now.is_playing && !(has("ends-after-80") && game.now.number > 80) {
        game.prompt(command);
        command = game.console.letter().map(|letter| match letter {
            _ if has("capitals") && letter.is_lowercase() => '?',
            _ => letter.to_ascii_lowercase(),
        });
        match command {
            Some('x') if has("sure") && !game.console.agrees("Are you sure? ") => {}
            Some('x') if !has("no-x") => return misbehave::if_asked("on-exit", game.console),
            Some(letter) => game.obey(letter),
            None if has("spins") => misbehave::wait(),
            None => {}
        }
        game.end_line();
        game.console.pause();
        if has("enter-each-turn") && command == Some('m') {
            game.console.ask("Press Enter to go on.");
        }
    }
    misbehave::if_asked("on-exit", game.console);
    if has("play-again") && game.console.agrees("Play again? (y/n) ") {
        return play(console);
    }
    if has("status-255") {
        game.console.flush();
        std::process::exit(255);
    }
}

/// Indices into `NAMES`.
fn order() -> Vec<usize> {
    let mut order = if has("pits-first") { vec![0, 1, 4, 5, 2, 3, 6] } else { (0..7).collect() };
    order.retain(|index| {
        !(has("no-bats") && (2..4).contains(index) || has("no-arrow") && *index == 6)
    });
    order
}

impl Game<'_> {
    fn prompt(&mut self, command: Option<char>) {
        if has("map-each-turn") {
            self.console
                .print("17--8--10--19\n|  7  1---2  11 |\n6-5 3-12 4 15-14-13\n9 18 16---20\n");
        }
        let State { player, wumpus, bats, pits, .. } = self.sensed;
        let near = |rooms: &[i32]| rooms.iter().filter(|room| is_adjacent(player, **room)).count();
        let own = has("own-senses");
        let mut senses =
            vec![if own { "Something reeks!" } else { "You smell a stench." }; near(&[wumpus])];
        senses
            .extend(vec!["You feel a draft."; near(&pits[..if has("one-draft") { 1 } else { 2 }])]);
        senses.extend(vec!["You hear rustling of bat wings."; near(&bats)]);
        if !has("repeats-senses") {
            senses.dedup();
        }
        if has("senses-else-if") {
            senses.truncate(1);
        }
        if self.is_hushed {
            senses.clear();
        }
        let you_are = if has("room-typo") { "Your" } else { "You are" };
        let room = format!("{you_are} in room {}.", self.now.player);
        senses.insert(0, &room);
        if has("senses-reversed") {
            senses[1..].reverse();
        }
        let mut text = senses.join(if has("no-spaces") { "" } else { " \t" });
        if has("wrapped") {
            text = text.replace(" a ", "\r\n a ");
        }
        if has("colours") {
            text = format!("\x1b[2J\x1b[1;32m{text}\x1b[0m");
        }
        if !(has("no-room-after-p") && matches!(command, Some('p' | 'c'))) {
            self.console.print(&text);
        }
        let gap = if has("no-spaces") { "" } else { "  \n\n" };
        let end = if has("line-after-prompt") { "\n" } else { "" };
        let number = self.now.number;
        let your = if has("prompt-typo") { "you" } else { "your" };
        let prompt = format!("{gap}{number}. Enter {your} move (or 'D' for directions): {end}");
        self.console.print_or_complain("prompt-to-stderr", &prompt);
    }

    fn end_line(&mut self) {
        if has("whole-lines") {
            self.console.skip_line();
        }
    }

    fn obey(&mut self, letter: char) {
        let before = self.now;
        match letter {
            'm' => self.walk(),
            's' if !has("no-arrow") => self.shoot(),
            'u' if !has("no-undo") => self.undo(),
            'r' if !has("no-r") => self.set(),
            'c' if !has("no-c") => self.cheat(),
            'p' => {
                self.console.print("(A map of room 1 to room 20.)\n");
                self.now.number += i32::from(has("p-is-a-turn"));
            }
            _ if has("unknown-is-a-turn") => self.take_turn(),
            _ => self.console.print("Invalid choice. Please enter your move again.\n"),
        }
        let is_stale = (letter == 's' && has("stale-after-shot"))
            || (letter == 'u' && has("stale-after-undo"));
        let has_flown = letter == 'm' && before.bats != self.now.bats;
        if !(is_stale || has_flown && has("stale-after-flight")) {
            self.sensed = self.now;
        }
        if has_flown && has("senses-of-the-bats-room") {
            let left = before.bats.into_iter().find(|room| !self.now.bats.contains(room));
            self.sensed.player = left.unwrap_or(self.now.player);
        }
        if has_flown && has("senses-before-bats-move") {
            self.sensed.bats = before.bats;
        }
        self.is_hushed = (letter == 'c' && has("hushed-after-c"))
            || (letter == 'm' && before.number == self.now.number && has("hushed-after-refusal"))
            || (letter == 'm'
                && !before.has_arrow
                && self.now.has_arrow
                && has("hushed-after-pick-up"));
    }

    fn take_turn(&mut self) {
        self.now.number += 1;
        if has("history-of-100") && self.nodes.len() == 100 {
            self.nodes.remove(0);
        }
        self.nodes.push(self.now);
    }

    fn walk(&mut self) {
        if has("room-on-next-line") {
            self.console.skip_line();
        }
        let room = self.console.number();
        if is_adjacent(self.now.player, room) || has("walks-through-walls") {
            if has("flight-pushes-twice") && self.now.bats.contains(&room) {
                self.nodes.push(State { player: room, ..self.now });
            }
            self.now.enter(room, self.console);
            return self.take_turn();
        }
        self.console.print(&format!("You cannot get to room {room}.\n"));
        self.now.number += i32::from(has("refusal-is-a-turn"));
        if has("refusal-pushes") {
            self.nodes.push(self.now);
        }
    }

    fn shoot(&mut self) {
        let is_empty_handed = !self.now.has_arrow && !has("endless-arrows");
        if has("shot-on-one-line") && self.console.is_line_over() {
            return self.console.print("Type it like s 2 5 6\n");
        }
        let mut aim = Vec::new();
        if !is_empty_handed || has("reads-shot-first") {
            self.end_line();
            self.console.print("How many rooms, and which? ");
            aim = (0..self.console.number()).map(|_| self.console.number()).collect();
        }
        if is_empty_handed {
            self.console.print("You have no arrow.\n");
            if !has("empty-shot-is-free") {
                self.take_turn();
            }
            return;
        }
        misbehave::if_asked("on-shot", self.console);
        self.now.shoot(&aim, self.console);
        self.take_turn();
        if has("shot-pushes-none") {
            self.nodes.pop();
        }
    }

    fn undo(&mut self) {
        if self.nodes.len() <= if has("keeps-first-turn") { 2 } else { 1 } {
            misbehave::if_asked("on-first-undo", self.console);
            let sorry = "Sorry, you can't undo past the beginning of the game.\n";
            return self
                .console
                .print_or_complain("sorry-to-stderr", if has("nope") { "Nope\n" } else { sorry });
        }
        self.nodes.pop();
        let old = self.now;
        self.now = self.nodes[self.nodes.len() - 1];
        if has("undoes-only-once") {
            self.nodes = vec![self.now];
        }
        if has("undo-forgets-number") {
            self.now.number = old.number;
        }
        if has("undo-forgets-wumpus") {
            self.now.wumpus = old.wumpus;
        }
        if has("undo-forgets-colony") {
            self.now.bats[1] = old.bats[1];
        }
        if has("undo-forgets-arrow") {
            self.now.arrow = old.arrow;
        }
        if has("undo-forgets-arrow") || has("undo-forgets-flag") {
            self.now.has_arrow = old.has_arrow;
        }
        if has("undo-drops-arrow-in-room-13") && old.player == 13 && self.now.player == 20 {
            self.now.arrow = 13;
            self.now.has_arrow = false;
        }
        if has("nodes-lack-pits") {
            self.now.pits = old.pits;
        }
    }

    fn set(&mut self) {
        self.end_line();
        let names: Vec<_> = order().into_iter().map(|index| NAMES[index].to_lowercase()).collect();
        let names = if has("unnamed") { "everything".into() } else { names.join(", ") };
        self.console.print(&format!("Enter the room locations (1..20) for {names}: "));
        let mut rooms = [0, 0, 0, 0, 0, 0, -1];
        for index in order() {
            rooms[index] = self.console.number();
        }
        let [player, wumpus, bats1, bats2, pit1, pit2, arrow] = rooms;
        let is_shared =
            (1..6).any(|index| rooms[index] > 0 && rooms[..index].contains(&rooms[index]));
        if is_shared && has("refuses-shared") {
            return self.console.print("Two things are in one room.\n");
        }
        let pits = [pit1, if has("r-forgets-pit") { self.now.pits[1] } else { pit2 }];
        self.now = State { player, wumpus, bats: [bats1, bats2], pits, arrow, ..self.now };
        if !has("r-keeps-flag") {
            self.now.has_arrow = (arrow == -1 && !has("arrow-on-floor"))
                || (arrow == player && has("own-room-is-held"));
        }
        if has("r-restarts") {
            self.now.number = 1;
        }
        if has("r-clears-list") {
            self.nodes.truncate(1);
        }
        if !has("r-not-stored") {
            if !has("r-pushes") {
                self.nodes.pop();
            }
            self.nodes.push(self.now);
        }
    }

    fn cheat(&mut self) {
        let State { player, wumpus, mut bats, pits, arrow, .. } = self.now;
        if has("sorts-colonies") {
            bats.sort();
        }
        let pit2 = pits[usize::from(!has("c-repeats-a-pit"))];
        let rooms = [player, wumpus, bats[0], bats[1], pits[0], pit2, arrow];
        let cells =
            |cell: &dyn Fn(usize) -> String| order().into_iter().map(cell).collect::<String>();
        self.console.print(&if has("labelled-c") {
            cells(&|index| format!("{}: {}\n", NAMES[index], rooms[index]))
        } else {
            let header = cells(&|index| format!("{:7}", NAMES[index]));
            format!("Cheating!\n{header}\n{}\n", cells(&|index| format!("{:4}   ", rooms[index])))
        });
    }
}
