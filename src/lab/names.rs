//! Compares people's names, and the titles of columns, as a reader would.

use unicode_normalization::UnicodeNormalization;

/// Lower case without accents or apostrophes: `O'Weiß-Núñez` is `oweiss-nunez`.
fn folded(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.nfkd().flat_map(char::to_lowercase) {
        match letter {
            '\u{300}'..='\u{36f}' | '\'' | '’' | 'ʼ' | '`' => {}
            // Unicode does not take these apart.
            'ß' => plain += "ss",
            'æ' => plain += "ae",
            'œ' => plain += "oe",
            'þ' => plain += "th",
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            'ς' => plain.push('σ'),
            other => plain.push(other),
        }
    }
    plain
}

/// The words of a text, whatever their case, accents and punctuation.
pub fn words(text: &str) -> Vec<String> {
    let text = folded(text);
    let words = text.split(|it: char| !it.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// `E-Mail-Adresse` is `emailadresse`.
pub fn squeezed(text: &str) -> String {
    folded(text).chars().filter(|it| it.is_alphanumeric()).collect()
}

/// A name's words in sorted order, so that `Quill, Ada` equals `ada quill`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name(Vec<String>);

/// How much speaks for two names being one person's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Unrelated,
    /// As after a marriage, but also between siblings.
    SharesAWord,
    /// One has a middle name, an initial, a short form or a slip where the other has not.
    Close,
    Same,
}

impl Name {
    /// `None` if the text has no word.
    pub fn new(text: &str) -> Option<Self> {
        let mut words = words(text);
        words.sort_unstable();
        (!words.is_empty()).then_some(Self(words))
    }

    /// The first word and the last, which is how most lists give `Ada M. Quill`.
    pub fn without_middle(text: &str) -> Option<Self> {
        let words = words(text);
        let [first, .., last] = &words[..] else { return None };
        Self::new(&format!("{first} {last}"))
    }

    pub fn is_part_of(&self, whole: &Self) -> bool {
        self.fits_in(whole, |ours, theirs| ours == theirs)
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        let is_shared = |word: &String| !is_initial(word) && other.0.contains(word);
        if self == other || self.0.concat() == other.0.concat() {
            Likeness::Same
        } else if !self.0.iter().any(is_shared) {
            Likeness::Unrelated
        } else if self.fits_in(other, is_variant) || other.fits_in(self, is_variant) {
            Likeness::Close
        } else {
            Likeness::SharesAWord
        }
    }

    /// Whether each of our words has a partner of its own among theirs.
    fn fits_in(&self, other: &Self, are_partners: impl Fn(&str, &str) -> bool) -> bool {
        let mut free: Vec<&String> = other.0.iter().collect();
        self.0.iter().all(|word| {
            let equal = free.iter().position(|it| *it == word);
            let partner = equal.or_else(|| free.iter().position(|it| are_partners(word, it)));
            partner.map(|index| free.swap_remove(index)).is_some()
        })
    }
}

/// Whether neither name has the other's first word, or its initial: `Maria Ruiz` and `Mario Ruiz`.
pub fn first_names_differ(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(words);
    let is_unknown_to = |ours: &[String], theirs: &[String]| {
        ours.first().is_some_and(|first| !is_initial(first) && !theirs.contains(first))
    };
    is_unknown_to(&one, &other) && is_unknown_to(&other, &one)
}

fn is_initial(word: &str) -> bool {
    word.len() == 1
}

/// `A` or `Alex` for `Alexandra`, and `Muller` for `Mueller`.
fn is_variant(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    let is_shortened = long.starts_with(short) && (is_initial(short) || short.len() >= 3);
    let is_slip = long.chars().count() >= 5 && strsim::osa_distance(short, long) <= 1;
    long.chars().all(char::is_alphabetic) && (is_shortened || is_slip)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_as_alike_as_a_reader_finds_them() {
        for (one, other, expected) in [
            ("Jörg Weiß", "WEISS, jorg", Likeness::Same),
            ("Siobhán O’Marr", "Siobhan OMarr", Likeness::Same),
            ("Søren Łuk", "soren luk", Likeness::Same),
            ("Ada Quill", "Ada M. Quill", Likeness::Close),
            ("A. Quill", "Ada Quill-Brown", Likeness::Close),
            ("Lena Müller", "Lena Mueller", Likeness::Close),
            ("Wei Tan", "Mei Tan", Likeness::SharesAWord),
            ("Student 1", "Student 12", Likeness::SharesAWord),
            ("Ada M. Quill", "Wei M. Tan", Likeness::Unrelated),
            ("林小雨", "林小云", Likeness::Unrelated),
        ] {
            let [one, other] = [one, other].map(|it| Name::new(it).unwrap());
            assert_eq!([one.likeness(&other), other.likeness(&one)], [expected; 2], "{one:?}");
        }
    }
}
