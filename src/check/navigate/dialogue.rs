//! Types grids and queries, and reads the answers.

use crate::check::tokens;
use crate::check::transcript::last_lines;
use crate::check::typist::{Feed, Manner};
use crate::game::navigate::grid::{Query, Square};

const PROMPT: [&str; 3] = ["enter", "current", "position"];
/// Far more than any banner has. The rest would be a flood.
const MOST_ASIDES: usize = 100;

pub const MANNER: Manner = Manner {
    // Its first prompt may be worded in any way, so only a question about something else is not it.
    has_begun: |text| {
        let text = last_lines(text, 3).to_lowercase();
        let signs =
            ["0", "zero", "position", "square", "cell", "block", "wall", "obstacle", "invalid"];
        !text.trim_end().ends_with('?') || signs.iter().any(|sign| text.contains(sign))
    },
    is_game_text: |text| {
        let is_answer = |vocabulary| mentions(text, vocabulary).iter().any(|it| it.is_plain);
        !text.is_empty() && (prompts_in(text) > 0 || VOCABULARIES.into_iter().any(is_answer))
    },
    goes_again: true,
};

/// The smallest piece of an input that the shrinker can leave out.
#[derive(Clone, Copy)]
pub enum InputPart {
    Block(Square),
    Ask(Query),
}

/// How one program wants its input, and how it words its answers.
#[derive(Clone)]
pub struct Dialogue {
    pub is_one_number_a_line: bool,
    pub vocabulary: YesAndNo,
    /// Whether the handout's prompt comes before each query, and so tells the answers apart.
    pub is_prompted: bool,
    /// Without prompts: how often a word of the vocabulary comes before any query.
    pub false_starts: usize,
    /// Sentences of its banner, prompts and farewell that use the vocabulary but answer nothing.
    pub asides: Vec<String>,
}

/// What a program said to one query.
pub struct Said<'a> {
    pub is_legal: Option<bool>,
    pub text: &'a str,
}

/// The handout's, before anything is learnt.
impl Default for Dialogue {
    fn default() -> Self {
        Self {
            is_one_number_a_line: false,
            vocabulary: VOCABULARIES[0],
            is_prompted: false,
            false_starts: 0,
            asides: Vec::new(),
        }
    }
}

impl Dialogue {
    pub fn feed(&self, parts: &[InputPart]) -> Feed {
        let mut blocked = Vec::new();
        let mut queries = Vec::new();
        for part in parts {
            match part {
                InputPart::Block(square) => blocked.push(square.to_string()),
                InputPart::Ask(Query { square, orientation, direction }) => {
                    queries.push(format!("{square} {} {}", *orientation as u8, *direction as u8));
                }
            }
        }
        let mut lines = [vec![blocked.join(" "), "0".into()], queries, vec!["0".into()]].concat();
        lines.retain(|line| !line.is_empty());
        if self.is_one_number_a_line {
            lines = lines.iter().flat_map(|line| line.split(' ')).map(str::to_owned).collect();
        }
        Feed::new(lines)
    }

    /// Takes note of what the program says in `unasked`, a run with no query.
    pub fn ignoring(mut self, unasked: &str) -> Self {
        let mentions = mentions(unasked, self.vocabulary).into_iter();
        let (plain, asides): (Vec<_>, Vec<_>) = mentions.partition(|it| it.is_plain);
        self.false_starts = plain.len();
        self.asides = asides.into_iter().map(|aside| aside.sentence).take(MOST_ASIDES).collect();
        self
    }

    /// The answers in `output`, in order.
    pub fn answers<'a>(&self, output: &'a str) -> Vec<Said<'a>> {
        let mut mentions = mentions(output, self.vocabulary);
        mentions.retain(|mention| !self.asides.contains(&mention.sentence));
        if !self.is_prompted {
            let line_around = |at: usize| {
                let start = output[..at].rfind('\n').map_or(0, |end| end + 1);
                output[start..].lines().next().unwrap_or_default()
            };
            let answers = mentions.iter().skip(self.false_starts);
            return answers
                .map(|it| Said { is_legal: Some(it.is_legal), text: line_around(it.at) })
                .collect();
        }
        let tokens = tokens::split(output);
        let starts: Vec<_> =
            tokens::find(&tokens, &PROMPT).map(|index| tokens[index].start).collect();
        let ends = starts.iter().copied().skip(1).chain([output.len()]);
        let mut answers = Vec::new();
        for (start, end) in starts.iter().copied().zip(ends) {
            let index_of = |place| mentions.partition_point(|mention| mention.at < place);
            let is_legal = answer(&mentions[index_of(start)..index_of(end)]);
            let text = &output[start..end];
            let text = text.split_once("exit.").map_or(text, |(_, answer)| answer.trim_start());
            answers.push(Said { is_legal, text });
        }
        answers
    }
}

pub fn prompts_in(output: &str) -> usize {
    tokens::find(&tokens::split(output), &PROMPT).count()
}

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
struct Mention {
    /// Where it stands in the output.
    pub at: usize,
    pub is_legal: bool,
    /// The words of its sentence.
    pub sentence: String,
    /// Whether that sentence is an answer and nothing more, as the handout's are.
    pub is_plain: bool,
}

/// Where a program calls a move legal or not, among all else that it says of legal moves.
fn mentions(output: &str, vocabulary: YesAndNo) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut start = 0;
    // "not" may end the line before.
    let mut is_denied = false;
    for sentence in output.split_inclusive(['.', '!', '?', ':', '\n']) {
        let tokens = tokens::split(sentence);
        // A flood may be one endless sentence, so only the words nearby are kept.
        let nearby = |index: usize| &tokens[index.saturating_sub(12)..tokens.len().min(index + 12)];
        for (index, token) in tokens.iter().enumerate() {
            if token.is_any(&vocabulary) {
                let is_last = tokens[index + 1..].iter().all(|later| later.is("move"));
                mentions.push(Mention {
                    at: start + token.start,
                    is_legal: token.is(vocabulary[0]) != is_denied,
                    sentence: tokens::words(nearby(index)),
                    is_plain: is_last
                        && tokens.len() <= MOST_PLAIN_WORDS
                        && !tokens[0].is_any(&REQUESTS)
                        && !sentence.ends_with(['?', ':']),
                });
            }
            // As in "not legal", "not a legal move" and "isn't legal".
            is_denied = token.is_any(&["not", "t"]) || (is_denied && token.is("a"));
        }
        start += sentence.len();
    }
    mentions
}

/// What the mentions after one query come to. Plain ones outweigh remarks, and must agree.
fn answer(mentions: &[Mention]) -> Option<bool> {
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
            assert_eq!(answer(&mentions(output, VOCABULARIES[0])), expected, "{output}");
        }
    }
}
