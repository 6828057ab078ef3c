//! Types a program's input: all at once, or as a person at a terminal would, who waits for each
//! prompt and answers the questions that the program adds to the game.

use std::collections::HashSet;
use std::time::Duration;

use super::tokens::{self, Token};
use super::transcript::{last_lines, plain_text};

/// How much of the latest output is searched for a question.
const SCREENFUL: usize = 2000;
/// How many answers one question gets before we give up on it.
const MOST_TRIES: usize = 6;
/// A walk may ask for Enter after each of its steps.
const MOST_ANSWERS: usize = 2000;
const MOST_KNOWN_PROMPTS: usize = 200;

/// How to tell one game's own output from the questions around it.
#[derive(Clone, Copy)]
pub struct Manner {
    /// Whether a program that waits after this text is waiting for the game's input.
    pub has_begun: fn(&str) -> bool,
    /// Whether this text, found on stderr, is part of the game.
    pub is_game_text: fn(&str) -> bool,
    /// Whether "Again?" offers the next query of this game, and not a new game.
    pub goes_again: bool,
}

/// The input of one run.
#[derive(Clone, Default)]
pub struct Feed {
    pub lines: Vec<String>,
    /// The program is expected to want more than these lines, and is stopped when it does.
    pub is_unfinished: bool,
    /// Whether it wants more is what is being judged, so a short silence is no proof of it.
    pub is_patient: bool,
    /// The date that `faketime` is to tell the program.
    pub clock: Option<String>,
    /// The answer for a program that asks for a seed.
    pub seed: u64,
    pub environment: Vec<(String, String)>,
}

impl Feed {
    pub fn new(lines: Vec<String>) -> Self {
        Self { lines, ..Self::default() }
    }
}

/// Whether the program is waiting for input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    No,
    /// It has been asleep and silent for this long.
    Perhaps(Duration),
    Surely,
}

pub enum Keys {
    None,
    Text(String),
    /// The end of the input.
    End,
}

/// What earlier runs have shown of how a program waits.
#[derive(Default)]
pub struct Experience {
    /// Whether the system shows us when it reads. It does not for Node.js, or outside Linux.
    pub is_seen_reading: bool,
    /// Last lines after which it has waited. Next time, there is no need to watch it do so.
    prompts: HashSet<String>,
}

pub struct Typist<'a> {
    feed: &'a Feed,
    manner: Manner,
    is_paced: bool,
    experience: &'a mut Experience,
    lines_typed: usize,
    /// The length of the output when the last line was typed.
    output_seen: usize,
    has_begun: bool,
    /// The question that was just answered, and how often it has been.
    asked: Option<(String, usize)>,
    pub typing: Typing,
}

/// What was typed in one run.
#[derive(Clone, Default)]
pub struct Typing {
    /// The lines of the feed, with the answers to any questions among them.
    pub lines: Vec<String>,
    pub answers: usize,
    /// The last line on the screen, if the program was waiting when the input ran out.
    pub left_waiting_at: Option<String>,
    /// Whether that wait was seen, and not guessed from a silence.
    pub was_surely_waiting: bool,
    /// The same line, if it is a question that none of our answers got past.
    pub unanswered: Option<String>,
}

impl<'a> Typist<'a> {
    pub fn new(
        feed: &'a Feed,
        manner: Manner,
        is_paced: bool,
        experience: &'a mut Experience,
    ) -> Self {
        Self {
            feed,
            manner,
            is_paced,
            experience,
            lines_typed: 0,
            output_seen: 0,
            has_begun: false,
            asked: None,
            typing: Typing::default(),
        }
    }

    /// Whatever is due to be typed, given all the output so far.
    pub fn keys(&mut self, screen: &[u8], wait: Wait) -> Keys {
        if self.typing.left_waiting_at.is_some() {
            return Keys::None;
        }
        if !self.is_paced && self.has_lines_left() {
            self.lines_typed = self.feed.lines.len();
            self.typing.lines.clone_from(&self.feed.lines);
            return Keys::Text(self.feed.lines.join("\n") + "\n");
        }
        if !self.is_paced && wait == Wait::No {
            return Keys::None;
        }
        self.experience.is_seen_reading |= wait == Wait::Surely;
        let text =
            plain_text(&screen[self.output_seen.max(screen.len().saturating_sub(SCREENFUL))..]);
        if !self.is_waiting(&text, wait) {
            return Keys::None;
        }
        self.output_seen = screen.len();
        let Some(line) = self.is_paced.then(|| self.next_line(&text)).flatten() else {
            self.typing.left_waiting_at = Some(last_lines(&text, 1).trim().to_owned());
            self.typing.was_surely_waiting = wait == Wait::Surely;
            return Keys::End;
        };
        self.typing.lines.push(line.clone());
        Keys::Text(line + "\n")
    }

    fn is_waiting(&mut self, text: &str, wait: Wait) -> bool {
        let prompt = last_lines(text, 1).replace(|it: char| it.is_ascii_digit(), "");
        let is_seen_reading = self.experience.is_seen_reading;
        let has_lines = self.has_lines_left();
        let is_waiting = match wait {
            Wait::Surely => true,
            // Directions before the game may quote its prompt.
            _ if self.has_begun && has_lines && self.experience.prompts.contains(&prompt) => {
                // `cin.get()` does not always wait, so a question is watched if it can be.
                !is_seen_reading || self.answers_to(text).is_empty()
            }
            Wait::No => false,
            // It may be reading in a way that does not show, but is more likely asleep.
            Wait::Perhaps(silence) if is_seen_reading => silence > Duration::from_secs(3),
            Wait::Perhaps(silence) => silence > self.patience(text),
        };
        let prompts = &mut self.experience.prompts;
        if is_waiting && self.is_paced && !prompt.is_empty() && prompts.len() < MOST_KNOWN_PROMPTS {
            prompts.insert(prompt);
        }
        is_waiting
    }

    /// How long a silence after `text` must last to be taken for a wait.
    fn patience(&self, text: &str) -> Duration {
        let is_mid_game = self.is_paced && self.has_lines_left();
        let is_open_line = !text.is_empty() && !text.ends_with('\n');
        Duration::from_millis(match () {
            () if self.feed.is_patient && !is_mid_game && self.answers_to(text).is_empty() => 3000,
            () if self.is_paced && self.output_seen == 0 && text.is_empty() => 3000,
            // Elsewhere a program that is computing seems to be asleep too.
            () if !cfg!(target_os = "linux") => 500,
            () if is_open_line || (is_mid_game && text.is_empty()) => 30,
            () => 300,
        })
    }

    /// An answer, if `text` asks a question, or else the next line of the feed.
    fn next_line(&mut self, text: &str) -> Option<String> {
        let earlier = self.asked.take();
        // Silence after an answer means that it wants another, as after `cin.ignore()`.
        let text = match &earlier {
            Some((question, _)) if text.trim().is_empty() => question.as_str(),
            Some(_) | None => text,
        };
        let mut answers = self.answers_to(text);
        self.has_begun |=
            (self.manner.has_begun)(text) && (answers.is_empty() || self.feed.lines.is_empty());
        if answers.is_empty() && !self.has_begun && !text.trim().is_empty() {
            answers = ["1", "", "y", "n", "Ada"].map(str::to_owned).into();
        }
        if answers.is_empty() {
            self.lines_typed += 1;
            return self.feed.lines.get(self.lines_typed - 1).cloned();
        }
        let question = last_lines(text, 1);
        let is_repeated = |earlier: &str| {
            last_lines(earlier, 1) == question
                && (earlier == text || !(self.manner.has_begun)(text))
        };
        let tries = earlier.as_ref().filter(|it| is_repeated(&it.0)).map_or(0, |it| it.1);
        let most = if self.has_begun { MOST_ANSWERS } else { MOST_TRIES * 4 };
        if tries >= MOST_TRIES || self.typing.answers >= most {
            self.typing.unanswered = Some(question.trim().to_owned());
            return None;
        }
        self.asked = Some((text.to_owned(), tries + 1));
        self.typing.answers += 1;
        Some(answers.swap_remove(tries % answers.len()))
    }

    /// The answers to try in turn, if `text` ends in a question of a kind that we know.
    fn answers_to(&self, text: &str) -> Vec<String> {
        let last = last_lines(text, 1);
        // The cursor may stand on a line of its own, after `>`.
        let question = if last.contains(char::is_alphabetic) { last } else { last_lines(text, 2) };
        let tokens = tokens::split(&question);
        let says = |words: &[&str]| tokens.iter().any(|token| token.is_any(words));
        let owned = |answers: &[&str]| answers.iter().copied().map(str::to_owned).collect();
        let is_over = self.has_begun && !(self.manner.goes_again && self.has_lines_left());

        if is_yes_or_no(&question, &tokens) {
            let offers_more = says(&["again", "another", "more", "restart", "replay", "new"])
                || (is_over && self.manner.goes_again && says(&["continue"]));
            let is_declined = (offers_more && is_over)
                || says(&[
                    "instructions",
                    "directions",
                    "rules",
                    "help",
                    "tutorial",
                    "save",
                    "load",
                ])
                || says(&["map", "debug", "cheat", "hints", "custom", "colour", "color"])
                || (!is_over && says(&["quit", "exit", "stop"]));
            let word = if is_declined { "no" } else { "yes" };
            let mut answers: Vec<_> = owned(&[&word[..1], word, &word[..1].to_uppercase()]);
            if says(&[word]) && !says(&[&word[..1]]) {
                answers.swap(0, 1);
            }
            let number = key_for(&question, &[word]).filter(|key| key.parse::<u8>().is_ok());
            return number.into_iter().chain(answers).collect();
        }
        if asks_for_enter(&question) {
            return owned(&["", "", "y"]);
        }
        if says(&["move", "position", "positions", "room", "rooms"]) {
            return Vec::new();
        }
        let menu = last_lines(text, 12);
        match key_for(&menu, &["play", "start", "begin", "new", "run"]) {
            Some(play) if !self.has_begun => vec![play],
            Some(_) if let Some(quit) = key_for(&menu, &["quit", "exit", "leave"]) => vec![quit],
            _ if says(&["name", "username", "netid"]) => owned(&["Ada"]),
            _ if says(&["seed"]) => vec![(self.feed.seed + 1).to_string()],
            _ => Vec::new(),
        }
    }

    fn has_lines_left(&self) -> bool {
        self.lines_typed < self.feed.lines.len()
    }
}

fn is_yes_or_no(question: &str, tokens: &[Token]) -> bool {
    let says = |word: &str| tokens.iter().any(|token| token.is(word));
    let openings: [&[&str]; 6] =
        [&["are", "you"], &["do", "you"], &["would", "you"], &["again"], &["ready"], &["really"]];
    let is_open = ["or", "what", "where", "which", "how", "who"].into_iter().any(says);
    let is_closed = question.trim_end().ends_with('?')
        && !is_open
        && openings.iter().any(|phrase| tokens::find(tokens, phrase).next().is_some());
    (says("y") && says("n")) || (says("yes") && says("no")) || is_closed
}

/// "Press Enter to go on" does, but not "Type a room and press Enter".
fn asks_for_enter(question: &str) -> bool {
    question.split(['.', '!', ',', '(', '\n']).any(|sentence| {
        let mut tokens = tokens::split(sentence);
        tokens.retain(|token| !token.is_any(&["please", "the", "any", "a"]));
        matches!(tokens[..], [verb, key, ..]
            if verb.is_any(&["press", "hit", "push"]) && key.is_any(&["enter", "return", "key"]))
    })
}

/// What to type for the menu's choice with one of these `words`: `1) Play`, `P to play`, `(P)lay`.
fn key_for(menu: &str, words: &[&str]) -> Option<String> {
    menu.lines().find_map(|line| {
        let mut tokens = tokens::split(line);
        tokens.retain(|token| !token.is_any(&["to", "for"]));
        tokens.windows(2).find_map(|pair| {
            let (key, word) = (pair[0], pair[1]);
            let is_article = key.is_any(&["a", "i"]) && &line[key.end()..word.start] == " ";
            let whole = format!("{}{}", key.text, word.text).to_lowercase();
            let is_choice = word.is_any(words) || words.contains(&whole.as_str());
            (key.text.len() == 1 && is_choice && !is_article).then(|| key.text.to_owned())
        })
    })
}

/// Whether a whole run's output seems to hold a question, which may have swallowed a line.
pub fn has_a_question(output: &str) -> bool {
    let output = output.to_ascii_lowercase();
    ["y/n", "yes/no", "press enter", "hit enter", "press return", "any key", "you sure", "again?"]
        .iter()
        .any(|sign| output.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is typed for a Wumpus that prints each of `screens` and waits.
    fn typed(screens: &[&str]) -> Typing {
        let feed = Feed::new(vec!["m 5".into(), "x".into()]);
        let mut experience = Experience::default();
        let mut typist =
            Typist::new(&feed, crate::check::wumpus::CHECKER.manner, true, &mut experience);
        let mut output = String::new();
        for screen in screens {
            output += screen;
            typist.keys(output.as_bytes(), Wait::Surely);
        }
        typist.typing
    }

    const PROMPT: &str = "You are in room 1.\n1. Enter your move and press Enter: ";

    #[test]
    fn questions_before_the_game_are_answered() {
        for (question, answer) in [
            ("What is your name? ", "Ada"),
            ("INSTRUCTIONS (Y-N)\n", "n"),
            ("Do you want the rules? (yes/no)\n> ", "no"),
            ("Are you ready? ", "y"),
            ("Start? Type 1 for yes or 0 for no: ", "1"),
            ("1. Help\n2. Play a game\n3. Quit\nChoice: ", "2"),
            ("(H)elp, (P)lay or (Q)uit? ", "P"),
            ("Bats live in room 3. Please hit the RETURN key...", ""),
            ("Difficulty: ", "1"),
        ] {
            assert_eq!(typed(&[question, PROMPT]).lines, [answer, "m 5"], "{question}");
        }
    }

    #[test]
    fn questions_within_and_after_the_game_are_answered() {
        let menu = "1) Play\n2) Quit\n> ";
        let screens = [PROMPT, "Press Enter.", "", PROMPT, "Are you sure? ", "Play again? ", menu];
        assert_eq!(typed(&screens).lines, ["m 5", "", "", "x", "y", "n", "2"]);
    }

    #[test]
    fn a_question_that_takes_no_answer_is_kept_to_be_quoted() {
        let typing = typed(&["Wrong.\nPassword: "; 9]);
        assert_eq!(typing.unanswered.as_deref(), Some("Password:"));
    }
}
