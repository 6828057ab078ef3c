//! Reads the arguments by which staff limit a command to a lab, an exercise or a section.

use std::ops::RangeInclusive;

use jiff::{Span, SpanRelativeTo};

use super::command::{Extent, Scope};
use crate::game::words::{is_separator, wrong};
use crate::model::Refusal;

/// Up to thirty days.
const EXTRA_MINUTES: RangeInclusive<i64> = 1..=43_200;

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

fn joined(words: &[&str]) -> String {
    words.join(" ").trim_matches(is_separator).to_owned()
}

/// Where the word `section` stands, if a name follows it.
fn section_at(words: &[&str]) -> Option<usize> {
    let (_, but_last) = words.split_last()?;
    but_last.iter().position(|word| word.eq_ignore_ascii_case("section"))
}

impl Scope {
    /// Reads `[WHAT] [section NAME]`.
    pub fn parse(text: &str) -> Self {
        let words = words(text);
        match section_at(&words) {
            Some(at) => {
                Self { what: joined(&words[..at]), section: Some(joined(&words[at + 1..])) }
            }
            None => Self { what: joined(&words), section: None },
        }
    }

    /// For the staff log.
    pub fn describe(&self) -> String {
        let what = if self.what.is_empty() { "all" } else { &self.what };
        self.section.as_ref().map_or(what.to_owned(), |name| format!("{what} section {name}"))
    }
}

/// Reads `WHOM SPAN`, with `section NAME` before or after the span. `None` if a part is missing.
pub fn extension(text: &str) -> Option<Result<(Scope, Extent), Refusal>> {
    let words = words(text);
    if let Some(at) = section_at(&words)
        && let Some((what, Ok(extent))) = split_off_extent(&joined(&words[..at]))
    {
        return Some(Ok((Scope { what, section: Some(joined(&words[at + 1..])) }, extent)));
    }
    let (rest, extent) = split_off_extent(text)?;
    Some(extent.map(|extent| (Scope::parse(&rest), extent)))
}

/// The last word, or the last two as in `2 days`.
fn split_off_extent(text: &str) -> Option<(String, Result<Extent, Refusal>)> {
    let (rest, last) = text.trim_end_matches(is_separator).rsplit_once(is_separator)?;
    let rest = rest.trim_end_matches(is_separator);
    if let Some((before, number)) = rest.rsplit_once(is_separator)
        && last.chars().all(char::is_alphabetic)
        && let Ok(extent) = extent(&format!("{number} {last}"))
    {
        return Some((joined(&[before]), Ok(extent)));
    }
    Some((rest.to_owned(), extent(last)))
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
    use super::*;

    #[test]
    fn an_extension_is_read_however_it_is_put() {
        for (text, scope, extent) in [
            ("Quill, Ada, 10", "Quill, Ada", Extent::Minutes(10)),
            ("12345 walk 2D", "12345 walk", Extent::Minutes(2880)),
            ("12345 1h30m", "12345", Extent::Minutes(90)),
            ("ada 2 days", "ada", Extent::Minutes(2880)),
            ("calm-otter-42 OFF", "calm-otter-42", Extent::Off),
            ("walk section Lab 3 10", "walk section Lab 3", Extent::Minutes(10)),
            ("walk 10 Section Lab 3", "walk section Lab 3", Extent::Minutes(10)),
            ("section 3 off", "all section 3", Extent::Off),
            ("section 10", "section", Extent::Minutes(10)),
        ] {
            let found = extension(text).unwrap().unwrap();
            assert_eq!((found.0.describe().as_str(), found.1), (scope, extent), "{text}");
        }
        for text in ["ada 0", "ada -5", "ada 31d", "ada 90s", "ada 1mo", "ada ten"] {
            assert!(extension(text).unwrap().is_err(), "{text}");
        }
        assert!(extension("10").is_none());
    }
}
