//! Reads the words after a command's name.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::SectionChoice;
use super::command::{Command, SessionsOf};
use super::scope::{self, Scope};
use crate::game::words::{Words, is_separator, wrong};
use crate::model::{ConnectionId, LoginCode, Refusal, RefusalCode, SessionId, SubmissionId};
use crate::text::{is_plain_word, quoted, shortened};

const USUAL_RACE_MINUTES: u32 = 10;
const RACE_MINUTES: RangeInclusive<u32> = 1..=120;
const QUESTION_CHARACTERS: usize = 200;

type Parsed<T = Command> = Result<T, Refusal>;

/// The rest of a line. Each method reads all of it, as one kind of argument.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub text: &'a str,
    /// Like `/tell NAME TEXT`, to show in a refusal.
    pub usage: &'a str,
}

impl<'a> Arguments<'a> {
    fn missing(self) -> Refusal {
        RefusalCode::BadArgument.because(format!("Something is missing. Type: {}", self.usage))
    }

    pub fn none(self, command: Command) -> Parsed {
        Words::new(self.text).finish(self.usage).map(|()| command)
    }

    pub fn optional(self) -> String {
        self.text.to_owned()
    }

    pub fn required(self) -> Parsed<String> {
        if self.text.is_empty() { Err(self.missing()) } else { Ok(self.optional()) }
    }

    pub fn switch(self) -> Parsed<Option<bool>> {
        match self.text.to_lowercase().as_str() {
            "" => Ok(None),
            "on" | "yes" => Ok(Some(true)),
            "off" | "no" => Ok(Some(false)),
            _ => Err(wrong(self.text, "on or off")),
        }
    }

    pub fn session(self) -> Parsed<Option<SessionId>> {
        optional_number(self.text, "a session's number, like 17. Type /sessions for yours")
    }

    pub fn submission(self) -> Parsed<Option<SubmissionId>> {
        optional_number(self.text, "a submission's number, like 7")
    }

    pub fn race_minutes(self) -> Parsed<u32> {
        match self.text {
            "" => Ok(USUAL_RACE_MINUTES),
            text => minutes(text, RACE_MINUTES),
        }
    }

    pub fn new_name(self) -> Parsed {
        let name = self.required()?;
        if !(2..=20).contains(&name.len()) || !is_plain_word(&name) {
            return Err(RefusalCode::BadArgument.because(format!(
                "{} cannot be a name. Use 2 to 20 letters (a-z), digits, '-', '_' or '.', with \
                 no spaces.",
                quoted(&name)
            )));
        }
        if name.to_ascii_lowercase().starts_with("guest-") {
            return Err(
                RefusalCode::NameTaken.because("Names that start with guest- are kept for guests.")
            );
        }
        Ok(Command::Name(name))
    }

    /// No refusal repeats what was typed, since even a wrong code is nearly a right one.
    pub fn login(self) -> Parsed {
        self.required()?;
        let (code, after) = self.split_off_after().unwrap_or((self, None));
        Ok(Command::Login { code: LoginCode::parse(code.text), after })
    }

    pub fn resume(self) -> Parsed {
        let (session, after) = self.split_off_after()?;
        Ok(Command::Resume { session: session.session()?, after })
    }

    /// Takes `after CONNECTION` off the end, if it is there.
    fn split_off_after(self) -> Parsed<(Self, Option<ConnectionId>)> {
        const AFTER: &str = " after ";
        let Some(at) = self.text.to_ascii_lowercase().find(AFTER) else { return Ok((self, None)) };
        let after = optional_number(&self.text[at + AFTER.len()..], "a connection's number")?;
        Ok((Self { text: &self.text[..at], ..self }, after))
    }

    pub fn sessions_of(self) -> Parsed {
        self.required()?;
        let last_word = self.text.rsplit_once(is_separator);
        let paged = last_word.and_then(|(name, last)| Some((name, Some(last.parse().ok()?))));
        let (name, before) = paged.unwrap_or((self.text, None));
        Ok(Command::Sessions { of: SessionsOf::Named(name.to_owned()), before })
    }

    pub fn tell(self) -> Parsed {
        if self.text.split(is_separator).filter(|word| !word.is_empty()).count() < 2 {
            return Err(self.missing());
        }
        Ok(Command::Tell { name_and_words: self.optional() })
    }

    pub fn hand(self) -> Command {
        if self.text.eq_ignore_ascii_case("down") {
            Command::HandDown
        } else {
            Command::RaiseHand(shortened(self.text, QUESTION_CHARACTERS))
        }
    }

    pub fn scope(self) -> Scope {
        Scope::parse(self.text)
    }

    pub fn extend(self) -> Parsed {
        let (scope, extent) = scope::extension(self.text).ok_or_else(|| self.missing())??;
        Ok(Command::Extend { scope, extent })
    }

    pub fn race_class(self) -> Parsed {
        let Scope { what, section } = self.scope();
        Ok(Command::RaceClass {
            minutes: Arguments { text: &what, ..self }.race_minutes()?,
            section,
        })
    }

    pub fn only_section(self, command: fn(SectionChoice) -> Command) -> Parsed {
        let Scope { what, section } = self.scope();
        Arguments { text: &what, ..self }.none(command(section))
    }
}

/// `expected` describes the number, with an example.
fn optional_number<T: FromStr>(text: &str, expected: &str) -> Parsed<Option<T>> {
    if text.is_empty() {
        return Ok(None);
    }
    let digits = text.trim_matches(is_separator).trim_start_matches('#');
    digits.parse().map(Some).map_err(|_| wrong(text, expected))
}

fn minutes(text: &str, range: RangeInclusive<u32>) -> Parsed<u32> {
    let expected = format!("a number of minutes from {} to {}", range.start(), range.end());
    let minutes = optional_number(text, &expected)?;
    minutes.filter(|minutes| range.contains(minutes)).ok_or_else(|| wrong(text, &expected))
}
