//! Finds where a program calls a move legal or not, among all else that it says of legal moves.

use crate::check::terms;

/// A word for yes and one for no.
pub type YesAndNo = [&'static str; 2];

/// The handout's comes first.
pub const VOCABULARIES: [YesAndNo; 4] = [
    ["legal", "illegal"],
    ["valid", "invalid"],
    ["allowed", "disallowed"],
    ["possible", "impossible"],
];

/// As many as in "That is not a legal move".
const MOST_PLAIN_WORDS: usize = 6;
/// How a sentence begins that asks for a legal move.
const REQUESTS: [&str; 5] = ["enter", "try", "please", "choose", "pick"];

/// One use of a word of the vocabulary.
pub struct Mention {
    /// Where it stands in the output.
    pub at: usize,
    pub is_legal: bool,
    /// The words of its sentence.
    pub sentence: String,
    /// Whether that sentence is an answer and nothing more, as the handout's are.
    pub is_plain: bool,
}

pub fn find(output: &str, vocabulary: YesAndNo) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut start = 0;
    // "not" may end the line before.
    let mut is_denied = false;
    for sentence in output.split_inclusive(['.', '!', '?', ':', '\n']) {
        let terms = terms::split(sentence);
        // A flood may be one endless sentence, so only the words nearby are kept.
        let nearby = |index: usize| &terms[index.saturating_sub(12)..terms.len().min(index + 12)];
        for (index, term) in terms.iter().enumerate() {
            if term.is_any(&vocabulary) {
                let is_last = terms[index + 1..].iter().all(|later| later.is("move"));
                mentions.push(Mention {
                    at: start + term.start,
                    is_legal: term.is(vocabulary[0]) != is_denied,
                    sentence: terms::words(nearby(index)),
                    is_plain: is_last
                        && terms.len() <= MOST_PLAIN_WORDS
                        && !terms[0].is_any(&REQUESTS)
                        && !sentence.ends_with(['?', ':']),
                });
            }
            // As in "not legal", "not a legal move" and "isn't legal".
            is_denied = term.is_any(&["not", "t"]) || (is_denied && term.is("a"));
        }
        start += sentence.len();
    }
    mentions
}

/// What the mentions after one query come to. Plain ones outweigh remarks, and must agree.
pub fn answer(mentions: &[Mention]) -> Option<bool> {
    let mut plain = mentions.iter().filter(|it| it.is_plain).map(|it| it.is_legal);
    match plain.next() {
        Some(first) => plain.all(|other| other == first).then_some(first),
        None => mentions.last().map(|mention| mention.is_legal),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remark_does_not_outweigh_an_answer() {
        for (output, expected) in [
            ("That move is not\nlegal.", Some(false)),
            ("That move is not legal. Legal moves stay on the grid.", Some(false)),
            ("That move is not legal. Try a legal move.", Some(false)),
            ("Is it legal? That isn't a legal move", Some(false)),
            ("That move is legal. Nothing illegal about that", Some(true)),
            ("Going north from square 5 is illegal, I fear", Some(false)),
            ("That move is legal.\nThat move is not legal.", None),
            ("Goodbye", None),
        ] {
            assert_eq!(answer(&find(output, VOCABULARIES[0])), expected, "{output}");
        }
    }
}
