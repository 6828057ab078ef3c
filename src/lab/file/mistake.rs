//! A mistake in a lab file, and the line that it is on.

use std::ops::Range;

use toml::Spanned;

use crate::text::{printable, shortened};

pub struct Mistake {
    pub span: Option<Range<usize>>,
    pub message: String,
}

pub fn mistake<T>(at: &Spanned<T>, message: impl Into<String>) -> Mistake {
    Mistake { span: Some(at.span()), message: message.into() }
}

impl Mistake {
    pub fn locate(self, text: &str) -> String {
        let message = printable(&self.message);
        let Some(before) = self.span.and_then(|span| text.get(..span.start)) else {
            return message;
        };
        let index = before.matches('\n').count();
        let line = text.lines().nth(index).unwrap_or_default();
        let has_curly_quotes = line.contains(['“', '”']) && !line.contains('"');
        let hint = if has_curly_quotes { "; use straight quotes (\"), not curly ones" } else { "" };
        format!("line {}: {message}{hint}\n    {}", index + 1, shortened(&printable(line), 100))
    }
}
