//! Types grids and queries, and reads the answers.

use super::mentions::{self, VOCABULARIES, YesAndNo};
use crate::check::program::Feed;
use crate::check::terms;
use crate::game::navigate::grid::{Query, Square};

const PROMPT: [&str; 3] = ["enter", "current", "position"];
/// Far more than any banner has. The rest would be a flood.
const MOST_ASIDES: usize = 100;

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
        Feed::new(lines, |line, output| {
            let words = terms::words(&terms::split(output));
            words.contains(if line.is_empty() { "enter" } else { "enter current position" })
        })
    }

    /// Takes note of what the program says in `unasked`, a run with no query.
    pub fn ignoring(mut self, unasked: &str) -> Self {
        let mentions = mentions::find(unasked, self.vocabulary).into_iter();
        let (plain, asides): (Vec<_>, Vec<_>) = mentions.partition(|it| it.is_plain);
        self.false_starts = plain.len();
        self.asides = asides.into_iter().map(|aside| aside.sentence).take(MOST_ASIDES).collect();
        self
    }

    /// The answers in `output`, in order.
    pub fn answers<'a>(&self, output: &'a str) -> Vec<Said<'a>> {
        let mut mentions = mentions::find(output, self.vocabulary);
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
        let terms = terms::split(output);
        let starts: Vec<_> = terms::find(&terms, &PROMPT).map(|index| terms[index].start).collect();
        let ends = starts.iter().copied().skip(1).chain([output.len()]);
        let mut answers = Vec::new();
        for (start, end) in starts.iter().copied().zip(ends) {
            let index_of = |place| mentions.partition_point(|mention| mention.at < place);
            let is_legal = mentions::answer(&mentions[index_of(start)..index_of(end)]);
            let text = &output[start..end];
            let text = text.split_once("exit.").map_or(text, |(_, answer)| answer.trim_start());
            answers.push(Said { is_legal, text });
        }
        answers
    }
}

pub fn prompts_in(output: &str) -> usize {
    terms::find(&terms::split(output), &PROMPT).count()
}
