//! Cuts a program's output into words and numbers, so that spacing, case and punctuation are free.

/// A word or a whole number, and where it stands in the output.
#[derive(Clone, Copy, Debug)]
pub struct Term<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Term<'_> {
    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_any(self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    pub fn number(self) -> Option<i64> {
        self.text.parse().ok()
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }
}

pub fn split(text: &str) -> Vec<Term<'_>> {
    let bytes = text.as_bytes();
    let mut terms = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        let mut end = start + 1;
        let is_sign = bytes[start] == b'-' && bytes.get(end).is_some_and(u8::is_ascii_digit);
        if is_sign || bytes[start].is_ascii_alphanumeric() {
            while end < bytes.len() && continues(bytes[end - 1], bytes[end]) {
                end += 1;
            }
            terms.push(Term { text: &text[start..end], start });
        }
        start = end;
    }
    terms
}

/// A capital after a small letter starts a new word, as in `stenchYou`.
fn continues(previous: u8, next: u8) -> bool {
    match previous {
        b'a'..=b'z' => next.is_ascii_lowercase(),
        b'A'..=b'Z' => next.is_ascii_alphabetic(),
        _ => next.is_ascii_digit(),
    }
}

/// Each index at which the words of `phrase` begin.
pub fn find<'a>(terms: &'a [Term], phrase: &'a [&str]) -> impl Iterator<Item = usize> + 'a {
    let windows = terms.windows(phrase.len()).enumerate();
    windows
        .filter(move |(_, window)| window.iter().zip(phrase).all(|(term, word)| term.is(word)))
        .map(|(index, _)| index)
}

/// The words alone, in lower case, with one space between them.
pub fn words(terms: &[Term]) -> String {
    let words = terms.iter().filter(|term| term.number().is_none());
    words.map(|term| term.text).collect::<Vec<_>>().join(" ").to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_and_punctuation_are_free() {
        let terms = split("room 13You SMELL a\n\tstenchYou é(0, -1)2.Pit1");
        let texts: Vec<_> = terms.iter().map(|term| term.text).collect();
        assert_eq!(texts.join(" "), "room 13 You SMELL a stench You 0 -1 2 Pit 1");
        assert_eq!(words(&terms), "room you smell a stench you pit");
        assert_eq!(find(&terms, &["you", "smell"]).collect::<Vec<_>>(), [2]);
    }
}
