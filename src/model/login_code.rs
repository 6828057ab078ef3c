//! Login codes, such as `7GQ4-M2XD-91KP`. Only their hashes are stored.

use std::fmt;

use rand::RngExt;
use sha2::{Digest, Sha256};

/// Crockford's base 32, which has no I, L, O or U to misread.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const GROUP: usize = 4;
const LENGTH: usize = 3 * GROUP;
/// Each takes some hundred looks in the store. A line with more is dropped without any.
const MOST_NEAR_MISSES: usize = 12;

/// About 58 random bits: too many to guess, so a fast hash without salt is enough.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LoginCode([u8; LENGTH]);

pub type CodeHash = [u8; 32];

/// What a line that is no `/login` might give away.
#[derive(PartialEq)]
pub enum Leak {
    /// Something is written just like a code. Even a mistyped one would tell too much.
    Plain,
    /// These runs of characters could be codes, if the store knows them.
    Possible(Vec<LoginCode>),
}

fn symbol(character: char) -> Option<u8> {
    match u8::try_from(character.to_ascii_uppercase()).ok()? {
        b'O' => Some(b'0'),
        b'I' | b'L' => Some(b'1'),
        byte => ALPHABET.contains(&byte).then_some(byte),
    }
}

/// Every group mixes letters and digits, so that neither words nor a list of numbers can pass for
/// a code, and a spreadsheet cannot take one for a number or a date.
fn is_mixed(group: &[u8]) -> bool {
    group.iter().any(|byte| (b'2'..=b'9').contains(byte))
        && group.iter().any(u8::is_ascii_uppercase)
}

impl LoginCode {
    pub fn random() -> Self {
        let mut rng = rand::rng();
        loop {
            let code = Self([(); LENGTH].map(|()| ALPHABET[rng.random_range(0..ALPHABET.len())]));
            if code.is_well_mixed() {
                return code;
            }
        }
    }

    pub fn is_well_mixed(&self) -> bool {
        self.0.chunks(GROUP).all(is_mixed)
    }

    /// Forgives letter case, punctuation, spaces, O for 0, and I or L for 1.
    pub fn parse(text: &str) -> Option<Self> {
        let symbols = text.chars().filter(|it| it.is_alphanumeric()).map(symbol);
        symbols.collect::<Option<Vec<u8>>>()?.try_into().ok().map(Self)
    }

    pub fn hash(&self) -> CodeHash {
        Sha256::digest(self.0).into()
    }

    /// Looks for a code anywhere in a line, however it is spaced, and for words that are one slip
    /// away from one. Whoever reads those could guess the rest.
    pub fn leak_in(line: &str) -> Option<Leak> {
        if line.len() < LENGTH - 1 {
            return None;
        }
        let is_code = |word: &str| {
            let groups = word.split('-').map(str::len);
            groups.eq([GROUP; 3]) && Self::parse(word).is_some_and(|code| code.is_well_mixed())
        };
        if line.split(|it: char| !(it.is_ascii_alphanumeric() || it == '-')).any(is_code) {
            return Some(Leak::Plain);
        }
        let symbols: Vec<u8> = line.chars().filter_map(symbol).collect();
        let runs = symbols.windows(LENGTH).filter_map(|run| run.try_into().ok().map(Self));
        let near_misses = near_misses(line);
        if near_misses.len() > MOST_NEAR_MISSES {
            return Some(Leak::Plain);
        }
        let mended = near_misses.iter().flat_map(|typed| one_slip_from(typed));
        let suspects: Vec<_> = runs.chain(mended).filter(Self::is_well_mixed).collect();
        (!suspects.is_empty()).then_some(Leak::Possible(suspects))
    }
}

/// Each run of whole words that has about a code's length and mixes letters with digits. A letter
/// that no code has stays as it is.
fn near_misses(line: &str) -> Vec<Vec<u8>> {
    let line = line.to_lowercase().replace("login", " ");
    let words = line.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<Vec<u8>> =
        words.map(|word| word.chars().map(|it| symbol(it).unwrap_or(b'?')).collect()).collect();
    // Three groups, one of which a stray sign may have split.
    let runs = (1..=4).flat_map(|count| words.windows(count)).map(<[_]>::concat);
    // A slip spoils one group, and shifts those after it by one place at most.
    let has_two_good_groups = |run: &[u8]| {
        let middle = run[GROUP - 1..=2 * GROUP].windows(GROUP).any(is_mixed);
        let ends = [&run[..GROUP], &run[run.len() - GROUP..]].map(is_mixed);
        usize::from(middle) + usize::from(ends[0]) + usize::from(ends[1]) >= 2
    };
    runs.filter(|run| run.len().abs_diff(LENGTH) <= 1 && has_two_good_groups(run)).collect()
}

/// The codes that `typed` is, with one symbol missing, wrong or added, or with two swapped.
fn one_slip_from(typed: &[u8]) -> Vec<LoginCode> {
    let mut mended = Vec::new();
    for at in 0..=typed.len() {
        let (before, rest) = typed.split_at(at);
        let after = rest.get(1..).unwrap_or_default();
        for symbol in ALPHABET.chunks(1) {
            mended.push([before, symbol, if typed.len() < LENGTH { rest } else { after }].concat());
        }
        mended.push([before, after].concat());
        if let [one, other, after @ ..] = rest {
            mended.push([before, &[*other, *one], after].concat());
        }
    }
    mended.retain(|code| code.iter().all(|symbol| ALPHABET.contains(symbol)));
    mended.into_iter().filter_map(|code| code.try_into().ok().map(LoginCode)).collect()
}

impl fmt::Display for LoginCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let groups: Vec<_> = self.0.chunks(GROUP).map(String::from_utf8_lossy).collect();
        f.write_str(&groups.join("-"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_of_the_hand_are_forgiven() {
        for typed in ["7gq4-m2xd-9okl", "7GQ4 M2XD 90K1", "<7GQ4M2XD90KI>", "7GQ4–M2XD–90K1."] {
            assert_eq!(LoginCode::parse(typed).unwrap().to_string(), "7GQ4-M2XD-90K1");
        }
        assert!(LoginCode::parse("7GQ4-M2XD-90K").is_none());
    }

    #[test]
    fn a_code_is_found_however_it_is_written() {
        let code = LoginCode::parse("7GQ4-M2XD-91KP").unwrap();
        assert!(LoginCode::leak_in("/say mine is 7gq4-m2xd-91kp!") == Some(Leak::Plain));
        for line in ["login7gq4m2xd91kp", "m 7GQ4 M2XD 9lKP x", "7GQ4-M2XD-91KP-ok"] {
            assert!(
                matches!(LoginCode::leak_in(line), Some(Leak::Possible(runs)) if runs.contains(&code))
            );
        }
    }

    #[test]
    fn a_code_with_any_one_slip_is_suspected() {
        let code = LoginCode::parse("7GQ4-M2XD-91KP").unwrap();
        for written in ["7GQ4-M2XD-91KP", "7gq4 m2xd 91kp", "7GQ4M2XD91KP"] {
            for at in 0..written.len() - 1 {
                let (before, rest) = written.split_at(at);
                let (one, other, after) = (&rest[..1], &rest[1..2], &rest[2..]);
                let slips = ["", "U", "a", "5", "é", "?", &format!("{one}{one}")]
                    .map(|it| format!("{it}{other}"));
                for slip in slips.into_iter().chain([format!("{other}{one}")]) {
                    for start in ["", "m ", "login", "/say my code is "] {
                        let line = format!("{start}{before}{slip}{after}");
                        let is_found = LoginCode::leak_in(&line).is_some_and(|leak| match leak {
                            Leak::Plain => true,
                            Leak::Possible(codes) => codes.contains(&code),
                        });
                        assert!(is_found, "{line}");
                    }
                }
            }
        }
    }

    #[test]
    fn words_and_numbers_are_not_suspected() {
        for line in ["that-goes-well", "11 12 13 14 15 16 17 18 0", "r 1 2 4 12 6 10 -1"] {
            assert!(LoginCode::leak_in(line).is_none(), "{line}");
        }
    }
}
