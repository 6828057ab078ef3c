//! The ways in which right programs differ, and how to type a script for one of them.

use super::instruction::Instruction;
use super::piece::{Piece, USUAL_ORDERS};
use crate::check::program::Feed;
use crate::check::terms;
use crate::game::wumpus::board::Board;
use crate::text::listed;

/// The words that tell of the Wumpus, a pit and bats.
pub const HANDOUT_SENSES: [&str; 3] =
    ["you smell a stench", "you feel a draft", "you hear rustling"];

/// `learn` fills this in before the rules are checked. The default is the handout's program.
#[derive(Clone, Debug)]
pub struct Habits {
    pub case: LetterCase,
    pub waits_for_enter: bool,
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
            waits_for_enter: false,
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

    pub fn feed(&self, script: &[Instruction]) -> Feed {
        let mut lines = if self.waits_for_enter { vec![String::new()] } else { Vec::new() };
        lines.extend(script.iter().flat_map(|instruction| self.lines(instruction)));
        lines.push(self.letter('x'));
        Feed::new(lines, is_answer)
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
        say(!self.has_look(), "It has no c, so pieces are found by the senses alone.");
        say(!self.has(Piece::Bats1), "It has no bats.");
        say(!self.has(Piece::Arrow), "It has no arrow.");
        say(self.case != LetterCase::Lower, "It wants capital letters.");
        say(self.waits_for_enter, "It waits for Enter before it starts.");
        say(self.restarts, "A later r goes back to move 1.");
        say(self.arming == Some(Arming::OwnRoom), "An arrow set in your room is held, not -1.");
        say(self.arming == Some(Arming::Walking), "Its arrow starts on the floor.");
        say(!self.resets_arrow, "Its r does not change whether you hold the arrow.");
        for (own, handout) in self.senses.iter().zip(HANDOUT_SENSES) {
            say(own != handout, &format!("It says \"{own}\" for \"{handout}\"."));
        }
        sentences
    }
}

/// Any words show that `r` or `s` has asked for its numbers. Other lines end in the next prompt.
fn is_answer(line: &str, output: &str) -> bool {
    let words = terms::words(&terms::split(output));
    let asks_for_numbers = ["r", "s"].iter().any(|letter| line.eq_ignore_ascii_case(letter));
    if asks_for_numbers { !words.is_empty() } else { words.contains("enter your move") }
}
