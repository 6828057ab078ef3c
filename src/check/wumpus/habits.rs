//! The ways in which right programs differ, and how to type a script for one of them.

use super::screen::Wording;
use crate::check::tokens::{self, Token};
use crate::check::typist::Feed;
use crate::game::wumpus::board::Board;
use crate::game::wumpus::cave::{Room, Rooms};
use crate::text::listed;

/// The words that tell of the Wumpus, a pit and bats.
pub const HANDOUT_SENSES: [&str; 3] =
    ["you smell a stench", "you feel a draft", "you hear rustling"];

/// What the checker tells a program to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// `r`
    Set(Board),
    Move(Room),
    Shoot(Vec<Room>),
    Undo,
    /// `c`
    Look,
    /// `p`
    Map,
}

/// The input of one run, without the `x` that ends it.
pub type Script = Vec<Instruction>;

/// `learn` fills this in before the rules are checked. The default is the handout's program.
#[derive(Clone, Debug)]
pub struct Habits {
    pub case: LetterCase,
    /// Answers for a program that asks something first, but does not print it in time to be read.
    pub opening: &'static [&'static str],
    pub wording: Wording,
    /// `x` does not end it, so the script simply stops.
    pub ignores_x: bool,
    /// It crashes whenever it ends, so a crash is taken for the end of the game.
    pub ends_badly: bool,
    /// The pairs of rooms about which its map is wrong. Scripts go round them.
    pub wrong_tunnels: Vec<(Room, Room)>,
    /// Bats are not part of the exercise, though `r` may place them.
    pub ignores_bats: bool,
    /// What is wrong with its `c`, if that is why there are no `columns`.
    pub look_fault: Option<String>,
    /// The numbers that `r` takes.
    pub order: Vec<Piece>,
    pub set_breaks: LineBreaks,
    pub move_breaks: LineBreaks,
    pub shot_breaks: LineBreaks,
    /// Where each piece stands among the numbers that `c` prints. Empty if there is no `c`.
    pub columns: Vec<(Piece, usize)>,
    pub senses: [String; 3],
    /// Whether a later `r` goes back to move 1.
    pub restarts: bool,
    /// `None` if no way was found, as in a program whose shots do not work.
    pub arming: Option<Arming>,
    /// Whether `r` can give the arrow back and take it away. A has-arrow flag may not follow it.
    pub resets_arrow: bool,
    /// Whether `c` stops showing the arrow's room once it is picked up.
    pub hides_held_arrow: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LetterCase {
    Lower,
    Upper,
    /// `R`, and the rest in lower case, as in the handout's run.
    UpperSet,
}

/// How a command's numbers are spread over lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineBreaks {
    None,
    AfterLetter,
    AfterLetterAndCount,
    Everywhere,
}

/// How the player comes to hold the arrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arming {
    MinusOne,
    OwnRoom,
    Walking,
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            case: LetterCase::Lower,
            opening: &[],
            wording: Wording::default(),
            ignores_x: false,
            ends_badly: false,
            wrong_tunnels: Vec::new(),
            ignores_bats: false,
            look_fault: None,
            order: USUAL_ORDERS[0].to_vec(),
            set_breaks: LineBreaks::AfterLetter,
            move_breaks: LineBreaks::None,
            shot_breaks: LineBreaks::AfterLetter,
            columns: Vec::new(),
            senses: HANDOUT_SENSES.map(str::to_owned),
            restarts: false,
            arming: None,
            resets_arrow: true,
            hides_held_arrow: false,
        }
    }
}

impl Habits {
    pub fn has(&self, piece: Piece) -> bool {
        self.order.contains(&piece)
    }

    pub fn has_look(&self) -> bool {
        !self.columns.is_empty()
    }

    pub fn column(&self, piece: Piece) -> Option<usize> {
        self.columns.iter().find(|(it, _)| *it == piece).map(|(_, column)| *column)
    }

    pub fn can_set_held_arrow(&self) -> bool {
        matches!(self.arming, Some(Arming::MinusOne | Arming::OwnRoom))
    }

    /// The rooms that the program may or may not take for neighbours of `room`.
    pub fn doubted_from(&self, room: Room) -> Rooms {
        let ends = self.wrong_tunnels.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        ends.filter(|(from, _)| *from == room).map(|(_, to)| to).collect()
    }

    /// Whether the program's row for `room` may be wrong, and with it the lowest neighbour.
    pub fn is_misdrawn(&self, room: Room) -> bool {
        self.doubted_from(room) != Rooms::NONE
    }

    pub fn feed(&self, script: &[Instruction]) -> Feed {
        let mut lines: Vec<_> = self.opening.iter().copied().map(str::to_owned).collect();
        lines.extend(script.iter().flat_map(|instruction| self.lines(instruction)));
        lines.extend((!self.ignores_x).then(|| self.letter('x')));
        Feed { is_unfinished: self.ignores_x, ..Feed::new(lines) }
    }

    pub fn lines(&self, instruction: &Instruction) -> Vec<String> {
        let (letter, breaks, numbers) = match instruction {
            Instruction::Set(board) => ('r', self.set_breaks, self.numbers_to_set(board)),
            Instruction::Move(room) => ('m', self.move_breaks, vec![room.to_string()]),
            Instruction::Shoot(aim) => {
                let rooms = aim.iter().map(ToString::to_string);
                ('s', self.shot_breaks, [aim.len().to_string()].into_iter().chain(rooms).collect())
            }
            Instruction::Undo => ('u', LineBreaks::None, Vec::new()),
            Instruction::Look => ('c', LineBreaks::None, Vec::new()),
            Instruction::Map => ('p', LineBreaks::None, Vec::new()),
        };
        let mut lines = [vec![self.letter(letter)], numbers].concat();
        let words_alone = match breaks {
            LineBreaks::None => 0,
            LineBreaks::AfterLetter => 1,
            LineBreaks::AfterLetterAndCount => 2,
            LineBreaks::Everywhere => return lines,
        };
        let last_line = lines.split_off(words_alone).join(" ");
        lines.push(last_line);
        lines
    }

    fn numbers_to_set(&self, board: &Board) -> Vec<String> {
        let mut board = *board;
        if self.arming == Some(Arming::OwnRoom) {
            board.arrow.get_or_insert(board.player);
        }
        self.order.iter().map(|piece| piece.number_on(&board).to_string()).collect()
    }

    fn letter(&self, letter: char) -> String {
        let is_upper = match self.case {
            LetterCase::Lower => false,
            LetterCase::Upper => true,
            LetterCase::UpperSet => letter == 'r',
        };
        if is_upper { letter.to_ascii_uppercase() } else { letter }.to_string()
    }

    pub fn describe(&self) -> Vec<String> {
        let mut sentences = vec![format!("Its r takes {}.", listed(&self.order, "and"))];
        let mut say = |is_so: bool, sentence: &str| {
            if is_so {
                sentences.push(sentence.to_owned());
            }
        };
        say(self.has_look(), "Its c shows where the pieces are.");
        say(
            !self.has_look() && self.look_fault.is_none(),
            "It has no c, so pieces are found by the senses alone.",
        );
        say(!self.has(Piece::Bats1), "It has no bats.");
        say(!self.has(Piece::Arrow), "It has no arrow.");
        say(self.case != LetterCase::Lower, "It wants capital letters.");
        say(!self.opening.is_empty(), "It waits for an answer before it starts.");
        say(self.restarts, "A later r goes back to move 1.");
        say(self.arming == Some(Arming::OwnRoom), "An arrow set in your room is held, not -1.");
        say(self.arming == Some(Arming::Walking), "Its arrow starts on the floor.");
        say(!self.wrong_tunnels.is_empty(), "Its map has a slip, which the other checks go round.");
        for (own, handout) in self.senses.iter().zip(HANDOUT_SENSES) {
            say(own != handout, &format!("It says \"{own}\" for \"{handout}\"."));
        }
        sentences
    }
}

/// In the order of `Board::numbers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Piece {
    Player,
    Wumpus,
    Bats1,
    Bats2,
    Pit1,
    Pit2,
    Arrow,
}

use Piece::{Arrow, Bats1, Bats2, Pit1, Pit2, Player, Wumpus};

pub const HAZARDS: [Piece; 5] = [Wumpus, Bats1, Bats2, Pit1, Pit2];

/// The orders to try with a program that names none. The handout's comes first.
pub const USUAL_ORDERS: [&[Piece]; 5] = [
    &[Player, Wumpus, Bats1, Bats2, Pit1, Pit2, Arrow],
    &[Player, Wumpus, Pit1, Pit2, Bats1, Bats2, Arrow],
    &[Player, Wumpus, Bats1, Bats2, Pit1, Pit2],
    &[Player, Wumpus, Pit1, Pit2, Bats1, Bats2],
    &[Player, Wumpus, Pit1, Pit2],
];

impl Piece {
    /// Its room, or -1 for an arrow that is held.
    pub fn number_on(self, board: &Board) -> i64 {
        board.numbers()[self as usize].into()
    }

    pub fn first_of_pair(self) -> Self {
        match self {
            Bats2 => Bats1,
            Pit2 => Pit1,
            other => other,
        }
    }

    /// The piece that a word names. Of a pair, it is the first.
    fn named(token: Token) -> Option<Self> {
        match token.text.to_ascii_lowercase().as_str() {
            "player" | "person" | "hunter" => Some(Player),
            "wumpus" => Some(Wumpus),
            "bat" | "bats" => Some(Bats1),
            "pit" | "pits" => Some(Pit1),
            "arrow" => Some(Arrow),
            _ => None,
        }
    }
}

/// The order in the header of `c` or the prompt of `r`: a list of the pieces with little between.
pub fn order_named_in(text: &str) -> Option<Vec<Piece>> {
    const MOST_WORDS_BETWEEN: usize = 2;
    let mut lists: Vec<Vec<Piece>> = Vec::new();
    let mut words_between = 0;
    for token in tokens::split(text).into_iter().filter(|token| token.number().is_none()) {
        let Some(piece) = Piece::named(token) else {
            words_between += 1;
            continue;
        };
        match lists.last_mut() {
            Some(list) if words_between <= MOST_WORDS_BETWEEN && piece != Player => {
                list.push(piece);
            }
            Some(_) | None => lists.push(vec![piece]),
        }
        words_between = 0;
    }
    lists.into_iter().find_map(whole_order)
}

/// `pits` and `pit1 pit2` both stand for the two pits, and so it is with bats.
fn whole_order(mut named: Vec<Piece>) -> Option<Vec<Piece>> {
    for (first, second) in [(Bats1, Bats2), (Pit1, Pit2)] {
        let places: Vec<_> = (0..named.len()).filter(|index| named[*index] == first).collect();
        match places[..] {
            [] => {}
            [only] => named.insert(only + 1, second),
            [_, later] => named[later] = second,
            _ => return None,
        }
    }
    let count = |piece| named.iter().filter(|it| **it == piece).count();
    let is_whole = [Player, Wumpus, Pit1].map(count) == [1, 1, 1] && count(Arrow) <= 1;
    is_whole.then_some(named)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_read_from_a_prompt_or_a_header() {
        let handout = "(Remember arrow value of -1 means it is with the person.)\nEnter the 7 \
            room locations (1..20) for player, wumpus, bats1, bats2, pit1, pit2, and arrow:";
        assert_eq!(order_named_in(handout).unwrap(), USUAL_ORDERS[0]);
        let labels = "Player: 3, Wumpus: 4, Pits: 1 and 2, Bats: 5 and 6, Arrow: held";
        assert_eq!(order_named_in(labels).unwrap(), USUAL_ORDERS[1]);
        assert_eq!(order_named_in("Player Wumpus Pit1 Pit2").unwrap(), USUAL_ORDERS[4]);
        assert_eq!(order_named_in("The player must shoot the Wumpus with an arrow."), None);
    }
}
