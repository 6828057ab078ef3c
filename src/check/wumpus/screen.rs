//! Reads the facts in what a program prints between one prompt and the next.

use super::habits::{HANDOUT_SENSES, order_named_in};
use crate::check::tokens::{self, Token};
use crate::check::transcript::last_lines;
use crate::check::typist::Manner;
use crate::game::wumpus::cave::{Room, Rooms};

const PROMPT: [&str; 3] = ["enter", "your", "move"];
const ROOM_LINE: [&str; 4] = ["you", "are", "in", "room"];
const ROOM_WORDS: [&str; 5] = ["room", "cave", "cavern", "chamber", "location"];

pub const MANNER: Manner = Manner {
    has_begun: |text| {
        let (lines, line) = (last_lines(text, 5), last_lines(text, 1));
        let tokens = tokens::split(&lines);
        tokens.windows(2).any(|pair| pair[0].is_any(&ROOM_WORDS) && pair[1].number().is_some())
            || tokens::split(&line).iter().any(|token| token.is_any(&["move", "command"]))
    },
    is_game_text: |text| {
        let words = tokens::words(&tokens::split(text));
        let mut signs = ["your move", "are in room", "undo past"].into_iter().chain(HANDOUT_SENSES);
        let is_error = text.contains("Traceback (") || text.contains("Sanitizer");
        !is_error && (signs.any(|sign| words.contains(sign)) || order_named_in(text).is_some())
    },
    goes_again: false,
};

/// A program's own words for the prompt and for `You are in room`, where they are not the
/// handout's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wording {
    pub prompt: Option<Vec<String>>,
    pub room_line: Option<Vec<String>>,
}

impl Wording {
    /// From the program's first screen, and the line at which it then waited.
    pub fn of(opening: &str, waited_at: &str) -> Self {
        let tokens = tokens::split(opening);
        let words = |tokens: &[Token]| -> Vec<String> {
            tokens.iter().map(|token| token.text.to_ascii_lowercase()).collect()
        };
        let slips =
            |words: &[String], from: &[&str]| strsim::osa_distance(&words.concat(), &from.concat());
        let is_word = |token: &Token| token.number().is_none();

        let mut wording = Self::default();
        if tokens::find(&tokens, &PROMPT).next().is_none() {
            let phrases = (2..=4).flat_map(|length| tokens.windows(length));
            let phrases = phrases.filter(|phrase| phrase.iter().all(is_word)).map(words);
            let nearest = phrases.min_by_key(|phrase| slips(phrase, &PROMPT));
            let line = tokens::split(waited_at.split(['(', '[']).next().unwrap_or_default());
            // One word alone, such as "move", would turn up in other sentences too.
            let own = line.rsplit(|token| !is_word(token)).next().filter(|it| it.len() > 1);
            wording.prompt = nearest.filter(|it| slips(it, &PROMPT) <= 3).or(own.map(words));
        }
        let is_named = |end: &usize| tokens.get(*end).is_some_and(|token| !is_word(token));
        if !ends_of(&tokens, &ROOM_LINE, None).iter().any(is_named) {
            // What is typed is not echoed, so the last question runs into the sentence.
            let sentences = opening.split(['.', '!', '?', '>', '\n']).map(|sentence| {
                let mut colons = sentence.rmatch_indices(':').map(|(at, _)| &sentence[at + 1..]);
                let rest = colons.find(|rest| rest.trim_start().starts_with(char::is_alphabetic));
                tokens::split(rest.unwrap_or(sentence))
            });
            let phrases = sentences.filter_map(|sentence| {
                let phrase = &sentence[..sentence.iter().position(|token| !is_word(token))?];
                let phrase = words(&phrase[phrase.len().saturating_sub(6)..]);
                let is_about_a_room = phrase.iter().any(|word| ROOM_WORDS.contains(&word.as_str()));
                (is_about_a_room || slips(&phrase, &ROOM_LINE) <= 4).then_some(phrase)
            });
            // Of two that are as near, the earlier may belong to the directions.
            wording.room_line = phrases.rev().min_by_key(|phrase| slips(phrase, &ROOM_LINE));
        }
        wording
    }
}

/// Where each use of the handout's phrase or the program's own begins and ends.
fn places_of(tokens: &[Token], handout: &[&str], own: Option<&Vec<String>>) -> Vec<(usize, usize)> {
    let mut places: Vec<_> =
        tokens::find(tokens, handout).map(|at| (at, at + handout.len())).collect();
    if let Some(own) = own {
        places.extend(tokens::find(tokens, own).map(|at| (at, at + own.len())));
        places.sort_unstable();
        places.dedup_by(|later, earlier| later.0 < earlier.1);
    }
    places
}

fn ends_of(tokens: &[Token], handout: &[&str], own: Option<&Vec<String>>) -> Vec<usize> {
    places_of(tokens, handout, own).into_iter().map(|(_, end)| end).collect()
}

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
pub fn screens(output: &str, answers: usize, wording: &Wording) -> Vec<Screen> {
    let tokens = tokens::split(output);
    let mut prompts = places_of(&tokens, &PROMPT, wording.prompt.as_ref());
    // Directions in a banner may speak of entering your move.
    let first_room = ends_of(&tokens, &ROOM_LINE, wording.room_line.as_ref()).first().copied();
    prompts.retain(|prompt| Some(prompt.0) >= first_room);
    // So may a complaint, but without a move number.
    let has_number = |prompt: &(usize, usize)| move_number(&tokens[..prompt.0]).is_some();
    if prompts.first().is_some_and(has_number) {
        prompts.retain(has_number);
    }

    let mut screens = Vec::new();
    let mut start = 0;
    for (prompt, after) in prompts.into_iter().take(answers + 1) {
        let end = end_of_prompt(output, tokens[after - 1].end());
        let first_token = tokens.partition_point(|token| token.start < start).min(prompt);
        let text = &output[start.min(end)..end];
        screens.push(Screen::read(text, &tokens[first_token..prompt], true, wording));
        start = end;
    }
    if screens.len() <= answers {
        let first_token = tokens.partition_point(|token| token.start < start);
        screens.push(Screen::read(&output[start..], &tokens[first_token..], false, wording));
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
fn move_number(before_prompt: &[Token]) -> Option<i64> {
    match before_prompt {
        [.., word, _] if word.is_any(&ROOM_WORDS) => None,
        [.., last] => last.number(),
        [] => None,
    }
}

impl Screen {
    fn read(text: &str, tokens: &[Token], is_prompted: bool, wording: &Wording) -> Self {
        let number_at = |index: usize| tokens.get(index)?.number();
        let mut rooms = ends_of(tokens, &ROOM_LINE, wording.room_line.as_ref());
        rooms.retain(|index| number_at(*index).is_some());
        let mut sense_words = Vec::new();
        if let Some(last) = rooms.last() {
            sense_words.push(tokens::words(&tokens[*last..]));
        }
        if rooms.len() == 1 {
            sense_words.push(tokens::words(tokens));
        }
        Self {
            text: text.trim_start_matches(' ').to_owned(),
            is_prompted,
            move_number: move_number(tokens),
            room: rooms.last().and_then(|index| number_at(*index)),
            rooms_named: (0..tokens.len())
                .filter(|index| tokens[*index].is_any(&ROOM_WORDS))
                .filter_map(|index| Room::new(number_at(index + 1)?))
                .collect(),
            numbers: tokens.iter().filter_map(|token| token.number()).collect(),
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
    fn a_wording_of_its_own_is_learnt() {
        for (opening, prompt, room_line) in [
            ("You are in room 3.\n1. Enter you move (or 'D'): ", "enter you move", ""),
            ("Name: Your in room 3. 1. Enter your move: ", "", "your in room"),
            ("You are in rom 3.\n1. Enteryour move: ", "enteryour move", "you are in rom"),
            ("Current cave: 3\nTunnels lead to 2 4 12\n1) What now? ", "what now", "current cave"),
        ] {
            let wording = Wording::of(opening, opening.lines().last().unwrap());
            assert_eq!(wording.prompt.clone().unwrap_or_default().join(" "), prompt);
            assert_eq!(wording.room_line.clone().unwrap_or_default().join(" "), room_line);
            let screen = &screens(opening, 0, &wording)[0];
            assert_eq!((screen.room, screen.move_number), (Some(3), Some(1)), "{opening}");
        }
    }

    #[test]
    fn only_real_prompts_divide_the_screens() {
        let output = "1. Enter your move as m 5.\nYou are in room 13.1. Enter your move (or 'D' \
            for directions): No. Please enter your move again. YOU ARE IN ROOM\t13\n\n\
            1) enter your\nmove> Bats drop you in room 4. You fall.";
        let screens = screens(output, 9, &Wording::default());
        let facts: Vec<_> = screens.iter().map(|it| (it.room, it.is_prompted)).collect();
        assert_eq!(facts, [(Some(13), true), (Some(13), true), (None, false)]);
        assert_eq!(screens[1].move_number, Some(1));
        assert!(screens[1].text.starts_with("No."));
        assert_eq!(screens[2].rooms_named, Room::new(4).unwrap().into());
    }
}
