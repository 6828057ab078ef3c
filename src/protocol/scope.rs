//! Reads the arguments by which staff limit a command to a lab, an exercise or a section.

use std::ops::RangeInclusive;

use jiff::{Span, SpanRelativeTo};

use crate::game::words::{is_separator, wrong};
use crate::model::Refusal;

/// Up to thirty days.
const EXTRA_MINUTES: RangeInclusive<i64> = 1..=43_200;

/// By how much `/extend` is to move a closing time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Minutes(u32),
    /// Back to where it was.
    Off,
}

/// What staff hold a command or a view to, as they typed it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    /// A lab, an exercise, `LAB/EXERCISE`, `all` or nothing.
    pub what: String,
    pub section: SectionChoice,
}

/// What was said about sections.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum SectionChoice {
    /// For staff who are tied to one section, it means theirs.
    #[default]
    Unsaid,
    Named(String),
    Every,
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

fn joined(words: &[&str]) -> String {
    words.join(" ").trim_matches(is_separator).to_owned()
}

/// Splits words into those before the choice of sections, the choice, and those after it.
fn split_at_choice<'a>(words: &'a [&'a str]) -> (&'a [&'a str], SectionChoice, &'a [&'a str]) {
    let is = |word: &str, wanted: &[&str]| {
        wanted.iter().any(|it| word.trim_matches(is_separator).eq_ignore_ascii_case(it))
    };
    // `all section 3` is all exercises for one section, so only the plural can follow `all`.
    let is_every = |pair: &[&str]| {
        (is(pair[0], &["every"]) && is(pair[1], &["section", "sections"]))
            || (is(pair[0], &["all"]) && is(pair[1], &["sections"]))
    };
    if let Some(at) = words.windows(2).position(is_every) {
        return (&words[..at], SectionChoice::Every, &words[at + 2..]);
    }
    match words.windows(2).position(|pair| is(pair[0], &["section"])) {
        Some(at) => (&words[..at], SectionChoice::Named(joined(&words[at + 1..])), &[]),
        None => (words, SectionChoice::Unsaid, &[]),
    }
}

impl Scope {
    /// Reads `[WHAT] [section NAME]` or `[WHAT] every section`.
    pub fn parse(text: &str) -> Self {
        let words = words(text);
        let (before, section, after) = split_at_choice(&words);
        Self { what: joined(&[before, after].concat()), section }
    }

    /// The same scope without the span that `what` ends in, and that span. `None` if it has none.
    pub fn split_off_span(&self) -> Option<(Self, Extent)> {
        let (what, extent) = split_off_extent(&self.what);
        Some((Self { what, section: self.section.clone() }, extent.ok()?))
    }

    /// `what` as it can be typed before a span or a section.
    pub fn what_or_all(&self) -> &str {
        if self.what.is_empty() { "all" } else { &self.what }
    }
}

/// Reads `WHOM SPAN`, with the section before or after the span. `None` if a part is missing.
pub fn extension(text: &str) -> Option<Result<(Scope, Extent), Refusal>> {
    let scope = Scope::parse(text);
    // A long number alone is a student's id, whose span was forgotten.
    if text.is_empty() || (scope.what.len() > 3 && scope.what.parse::<u64>().is_ok()) {
        return None;
    }
    if let Some(found) = scope.split_off_span() {
        return Some(Ok(found));
    }
    let (rest, extent) = split_off_extent(text);
    // In `section 101`, the number is the section's name.
    let lacks_name = words(&rest).last().is_none_or(|it| it.eq_ignore_ascii_case("section"));
    (!lacks_name).then(|| extent.map(|extent| (Scope::parse(&rest), extent)))
}

/// The last word, or the last two as in `2 days`.
fn split_off_extent(text: &str) -> (String, Result<Extent, Refusal>) {
    let last_word = |text: &str| {
        let text = text.trim_end_matches(is_separator);
        let (rest, last) = text.rsplit_once(is_separator).unwrap_or(("", text));
        (joined(&[rest]), last.to_owned())
    };
    let (rest, last) = last_word(text);
    let (before, number) = last_word(&rest);
    match extent(&format!("{number} {last}")) {
        Ok(extent) if last.chars().all(char::is_alphabetic) => (before, Ok(extent)),
        Ok(_) | Err(_) => (rest, extent(&last)),
    }
}

fn extent(text: &str) -> Result<Extent, Refusal> {
    if text.eq_ignore_ascii_case("off") {
        return Ok(Extent::Off);
    }
    let with_unit = || {
        let span = text.to_lowercase().parse::<Span>().ok()?;
        let duration = span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
        (duration.as_secs() % 60 == 0).then(|| duration.as_mins())
    };
    let minutes = text.parse().ok().or_else(with_unit).filter(|it| EXTRA_MINUTES.contains(it));
    let minutes = minutes.and_then(|minutes| u32::try_from(minutes).ok());
    minutes.map(Extent::Minutes).ok_or_else(|| {
        wrong(text, "a number of minutes, a span like 2h or 2d of up to 30 days, or off")
    })
}

#[cfg(test)]
mod tests {
    use super::Extent::{Minutes, Off};
    use super::SectionChoice::{Every, Unsaid};
    use super::*;

    #[test]
    fn an_extension_is_read_however_it_is_put() {
        let named = |name: &str| SectionChoice::Named(name.to_owned());
        for (text, what, section, extent) in [
            ("Quill, Ada, 10", "Quill, Ada", Unsaid, Minutes(10)),
            ("12345 walk 2D", "12345 walk", Unsaid, Minutes(2880)),
            ("12345 1h30m", "12345", Unsaid, Minutes(90)),
            ("ada 2 days", "ada", Unsaid, Minutes(2880)),
            ("calm-otter-42 OFF", "calm-otter-42", Unsaid, Off),
            ("walk section Lab 3 10", "walk", named("Lab 3"), Minutes(10)),
            ("walk 10 Section Lab 3", "walk", named("Lab 3"), Minutes(10)),
            ("section 3 off", "", named("3"), Off),
            ("10 section 101", "", named("101"), Minutes(10)),
            ("2 days section 101", "", named("101"), Minutes(2880)),
            ("all section 3 10", "all", named("3"), Minutes(10)),
            ("10", "", Unsaid, Minutes(10)),
            ("all 10 Every Section", "all", Every, Minutes(10)),
            ("walk all sections 10", "walk", Every, Minutes(10)),
        ] {
            let scope = Scope { what: what.to_owned(), section };
            assert_eq!(extension(text), Some(Ok((scope, extent))), "{text}");
        }
        for text in ["ada 0", "ada -5", "ada 31d", "ada 90s", "ada 1mo", "ada ten"] {
            assert!(extension(text).unwrap().is_err(), "{text}");
        }
        for text in ["", "ada", "12345", "12345 section 3"] {
            assert!(extension(text).is_none(), "{text}");
        }
    }
}
