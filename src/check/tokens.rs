//! Cuts a program's output into words and numbers, so that spacing, case and punctuation are free.

/// A word or a whole number, and where it stands in the output.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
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

pub fn split(text: &str) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        let mut end = start + 1;
        let is_sign = bytes[start] == b'-' && bytes.get(end).is_some_and(u8::is_ascii_digit);
        if is_sign || bytes[start].is_ascii_alphanumeric() {
            while end < bytes.len() && continues(bytes[end - 1], bytes[end]) {
                end += 1;
            }
            tokens.push(Token { text: &text[start..end], start });
        }
        start = end;
    }
    tokens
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
pub fn find<'a>(
    tokens: &'a [Token],
    phrase: &'a [impl AsRef<str>],
) -> impl Iterator<Item = usize> + 'a {
    let windows = tokens.windows(phrase.len()).enumerate();
    windows
        .filter(move |(_, window)| {
            window.iter().zip(phrase).all(|(token, word)| token.is(word.as_ref()))
        })
        .map(|(index, _)| index)
}

/// The words alone, in lower case, with one space between them.
pub fn words(tokens: &[Token]) -> String {
    let words = tokens.iter().filter(|token| token.number().is_none());
    words.map(|token| token.text).collect::<Vec<_>>().join(" ").to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_and_punctuation_are_free() {
        let tokens = split("room 13You SMELL a\n\tstenchYou é(0, -1)2.Pit1");
        let texts: Vec<_> = tokens.iter().map(|token| token.text).collect();
        assert_eq!(texts.join(" "), "room 13 You SMELL a stench You 0 -1 2 Pit 1");
        assert_eq!(words(&tokens), "room you smell a stench you pit");
        assert_eq!(find(&tokens, &["you", "smell"]).collect::<Vec<_>>(), [2]);
    }
}
