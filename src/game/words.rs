//! Splits a typed line into words.

use std::fmt::Display;
use std::num::IntErrorKind;

use crate::model::{Refusal, RefusalCode};
use crate::text::{quoted, suggestion};

/// The words of a line. Commas and white space separate them, and `m5` is `m`, `5`.
#[derive(Clone)]
pub struct Words<'a> {
    rest: &'a str,
}

pub fn is_separator(character: char) -> bool {
    character == ',' || character.is_whitespace()
}

impl<'a> Words<'a> {
    pub fn new(line: &'a str) -> Self {
        Self { rest: line }
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.clone().next()
    }

    /// The rest of the line, as it was typed.
    pub fn rest(&self) -> &'a str {
        self.rest.trim_start_matches(is_separator).trim_end()
    }

    /// Refuses the line if any word is left. `usage` shows a right one.
    pub fn finish(mut self, usage: impl Display) -> Result<(), Refusal> {
        match self.next() {
            None => Ok(()),
            Some(word) => Err(RefusalCode::ExtraWords.because(format!(
                "{} is left over, so nothing was done.\nType one command a line, like: {usage}",
                quoted(word)
            ))),
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest.trim_start_matches(is_separator);
        let word = rest.split(is_separator).next().filter(|word| !word.is_empty())?;
        let letters = word.bytes().take_while(u8::is_ascii_alphabetic).count();
        let ends_in_number = letters > 0 && number(&word[letters..]).is_some();
        let (word, rest) = rest.split_at(if ends_in_number { letters } else { word.len() });
        self.rest = rest;
        Some(word)
    }
}

/// A whole number. One with too many digits is still a number, and out of every range.
pub fn number(word: &str) -> Option<i64> {
    match word.parse::<i64>() {
        Ok(number) => Some(number),
        Err(error) => match error.kind() {
            IntErrorKind::PosOverflow => Some(i64::MAX),
            IntErrorKind::NegOverflow => Some(i64::MIN),
            _ => None,
        },
    }
}

/// Refuses `word`, which is not `expected`.
pub fn wrong(word: &str, expected: &str) -> Refusal {
    RefusalCode::BadArgument.because(format!("{} is not {expected}.", quoted(word)))
}

/// Refuses a line whose first word is none of a game's commands.
pub fn unknown(word: &str, commands: &[&str], advice: &str) -> Refusal {
    let guess = suggestion(word, commands.iter().copied().chain(["undo", "help", "/history"]));
    RefusalCode::UnknownCommand
        .because(format!("{} is not a command here.{guess}\n{advice}", quoted(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(line: &str) -> Vec<&str> {
        Words::new(line).collect()
    }

    #[test]
    fn commas_and_any_white_space_separate() {
        assert_eq!(split(" s 2,\u{a0}3\u{3000}4,"), ["s", "2", "3", "4"]);
        assert!(split(" , ").is_empty());
    }

    #[test]
    fn a_number_may_touch_its_command() {
        assert_eq!(split("m5 r-1 m5x é5"), ["m", "5", "r", "-1", "m5x", "é5"]);
    }

    #[test]
    fn a_huge_number_is_still_a_number() {
        assert_eq!(number("99999999999999999999999"), Some(i64::MAX));
        assert_eq!(number("5.0"), None);
    }
}
