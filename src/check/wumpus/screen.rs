//! Reads the facts in what a program prints between one prompt and the next.

use crate::check::terms::{self, Term};
use crate::game::wumpus::cave::{Room, Rooms};

const PROMPT: [&str; 3] = ["enter", "your", "move"];
const ROOM_LINE: [&str; 4] = ["you", "are", "in", "room"];

/// The answer to one instruction, or the opening.
#[derive(Debug, Default)]
pub struct Screen {
    pub text: String,
    /// Whether it ends in a prompt. Only the last screen of a run does not.
    pub is_prompted: bool,
    pub move_number: Option<i64>,
    /// From the last `You are in room N`.
    pub room: Option<i64>,
    /// Every `room N`, as in the sentence of a flight.
    pub rooms_named: Rooms,
    pub numbers: Vec<i64>,
    /// The words that may hold the senses: those after the room, or else all of them.
    pub sense_words: Vec<String>,
}

/// The opening and the next `answers` screens, or as many as there are.
pub fn screens(output: &str, answers: usize) -> Vec<Screen> {
    let terms = terms::split(output);
    // Directions in a banner may speak of entering your move.
    let first_room = terms::find(&terms, &ROOM_LINE).next().unwrap_or(0);
    let mut prompts: Vec<_> = terms::find(&terms, &PROMPT).filter(|it| *it >= first_room).collect();
    // So may a complaint, but without a move number.
    if prompts.first().is_some_and(|first| move_number(&terms[..*first]).is_some()) {
        prompts.retain(|prompt| move_number(&terms[..*prompt]).is_some());
    }

    let mut screens = Vec::new();
    let mut start = 0;
    for prompt in prompts.into_iter().take(answers + 1) {
        let end = end_of_prompt(output, terms[prompt + PROMPT.len() - 1].end());
        let first_term = terms.partition_point(|term| term.start < start).min(prompt);
        screens.push(Screen::read(&output[start.min(end)..end], &terms[first_term..prompt], true));
        start = end;
    }
    if screens.len() <= answers {
        let first_term = terms.partition_point(|term| term.start < start);
        screens.push(Screen::read(&output[start..], &terms[first_term..], false));
    }
    screens
}

/// Takes in the rest of the prompt, such as ` (or 'D' for directions):`.
fn end_of_prompt(output: &str, end_of_phrase: usize) -> usize {
    let rest = output[end_of_phrase..].bytes().take(30).take_while(|byte| *byte != b'\n');
    let colon = rest.take_while(|byte| !byte.is_ascii_digit()).position(|byte| byte == b':');
    end_of_phrase + colon.map_or(0, |colon| colon + 1)
}

/// The number that stands last before a prompt, unless it belongs to `room N`.
fn move_number(before_prompt: &[Term]) -> Option<i64> {
    match before_prompt {
        [.., word, _] if word.is("room") => None,
        [.., last] => last.number(),
        [] => None,
    }
}

impl Screen {
    fn read(text: &str, terms: &[Term], is_prompted: bool) -> Self {
        let number_at = |index: usize| terms.get(index)?.number();
        let rooms: Vec<_> = terms::find(terms, &ROOM_LINE)
            .map(|line| line + ROOM_LINE.len())
            .filter(|index| number_at(*index).is_some())
            .collect();
        let mut sense_words = Vec::new();
        if let Some(last) = rooms.last() {
            sense_words.push(terms::words(&terms[*last..]));
        }
        if rooms.len() == 1 {
            sense_words.push(terms::words(terms));
        }
        Self {
            text: text.trim_start_matches(' ').to_owned(),
            is_prompted,
            move_number: move_number(terms),
            room: rooms.last().and_then(|index| number_at(*index)),
            rooms_named: terms::find(terms, &["room"])
                .filter_map(|index| Room::new(number_at(index + 1)?))
                .collect(),
            numbers: terms.iter().filter_map(|term| term.number()).collect(),
            sense_words,
        }
    }

    /// Where the screen says that bats from room `from` may have dropped the player.
    pub fn landings(&self, from: Room) -> Rooms {
        match self.room.and_then(Room::new) {
            Some(room) if self.is_prompted => room.into(),
            Some(_) | None => self.rooms_named & !Rooms::from(from),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_prompts_divide_the_screens() {
        let output = "1. Enter your move as m 5.\nYou are in room 13.1. Enter your move (or 'D' \
            for directions): No. Please enter your move again. YOU ARE IN ROOM\t13\n\n\
            1) enter your\nmove> Bats drop you in room 4. You fall.";
        let screens = screens(output, 9);
        let facts: Vec<_> = screens.iter().map(|it| (it.room, it.is_prompted)).collect();
        assert_eq!(facts, [(Some(13), true), (Some(13), true), (None, false)]);
        assert_eq!(screens[1].move_number, Some(1));
        assert!(screens[1].text.starts_with("No."));
        assert_eq!(screens[2].rooms_named, Room::new(4).unwrap().into());
    }
}
