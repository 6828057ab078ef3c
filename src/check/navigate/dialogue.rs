//! Types grids and queries, and reads the answers.

use crate::check::program::Feed;
use crate::check::terms::{self, Term};
use crate::game::navigate::grid::{Query, Square};

const PROMPT: [&str; 3] = ["enter", "current", "position"];

/// A word for yes and one for no. The handout's come first.
pub const VOCABULARIES: [[&str; 2]; 4] = [
    ["legal", "illegal"],
    ["valid", "invalid"],
    ["allowed", "disallowed"],
    ["possible", "impossible"],
];

/// The smallest piece of an input that the shrinker can leave out.
#[derive(Clone, Copy)]
pub enum InputPart {
    Block(Square),
    Ask(Query),
}

/// How one program wants its input, and how it words its answers.
#[derive(Clone, Copy)]
pub struct Dialogue {
    pub is_one_number_a_line: bool,
    pub vocabulary: [&'static str; 2],
    /// Whether the handout's prompt comes before each query, and so tells the answers apart.
    pub is_prompted: bool,
    /// Without prompts: how often a word of the vocabulary comes before any query.
    pub false_starts: usize,
}

/// What a program said to one query.
pub struct Said<'a> {
    pub is_legal: Option<bool>,
    pub text: &'a str,
}

impl Dialogue {
    pub fn feed(self, parts: &[InputPart]) -> Feed {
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
        Feed::new(lines, |line, output| {
            let words = terms::words(&terms::split(output));
            words.contains(if line.is_empty() { "enter" } else { "enter current position" })
        })
    }

    /// The answers in `output`, in order.
    pub fn answers(self, output: &str) -> Vec<Said<'_>> {
        let terms = terms::split(output);
        let mut verdicts = self.verdicts(&terms).peekable();
        if !self.is_prompted {
            let line_around = |at: usize| {
                let start = output[..at].rfind('\n').map_or(0, |end| end + 1);
                output[start..].lines().next().unwrap_or_default()
            };
            let said = |(at, is_legal)| Said { is_legal: Some(is_legal), text: line_around(at) };
            return verdicts.skip(self.false_starts).map(said).collect();
        }
        let starts: Vec<_> = terms::find(&terms, &PROMPT).map(|index| terms[index].start).collect();
        let ends = starts.iter().copied().skip(1).chain([output.len()]);
        let mut answers = Vec::new();
        for (start, end) in starts.iter().copied().zip(ends) {
            // The last counts, since the prompt itself may speak of legal moves.
            let mut is_legal = None;
            while let Some((at, verdict)) = verdicts.next_if(|(at, _)| *at < end) {
                is_legal = (at > start).then_some(verdict);
            }
            let text = &output[start..end];
            let text = text.split_once("exit.").map_or(text, |(_, answer)| answer.trim_start());
            answers.push(Said { is_legal, text });
        }
        answers
    }

    /// Where each word of the vocabulary stands, and whether it means that a move is legal.
    fn verdicts<'a>(self, terms: &'a [Term]) -> impl Iterator<Item = (usize, bool)> + 'a {
        let indices = (0..terms.len()).filter(move |index| terms[*index].is_any(&self.vocabulary));
        indices.map(move |index| {
            // As in "not legal", "not a legal move" and "isn't legal".
            let before = terms[..index].iter().rfind(|term| !term.is("a"));
            let is_denied = before.is_some_and(|term| term.is_any(&["not", "t"]));
            (terms[index].start, terms[index].is(self.vocabulary[0]) != is_denied)
        })
    }
}

pub fn prompts_in(output: &str) -> usize {
    terms::find(&terms::split(output), &PROMPT).count()
}
