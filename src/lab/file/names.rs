//! The id of a lab and the name of an exercise, present and former.

use toml::{Spanned, Value};

use super::mistake::{Mistake, mistake};
use crate::text::is_plain_word;

const MAX_FORMER_NAMES: usize = 20;

/// A word that students can type.
pub fn slug(value: &Spanned<String>, key: &str) -> Result<String, Mistake> {
    let word = value.get_ref().trim();
    if (1..=40).contains(&word.len()) && is_plain_word(word) {
        return Ok(word.to_ascii_lowercase());
    }
    Err(mistake(value, format!("{key} must be 1 to 40 letters, digits, '-', '_' or '.'")))
}

/// `was` or `removed` is a list of names, or just one.
pub fn former_names(was: Option<&Spanned<Value>>, present: &str) -> Result<Vec<String>, Mistake> {
    let Some(was) = was else { return Ok(Vec::new()) };
    let values =
        was.get_ref().as_array().map_or(std::slice::from_ref(was.get_ref()), Vec::as_slice);
    if values.len() > MAX_FORMER_NAMES {
        return Err(mistake(was, format!("a list has at most {MAX_FORMER_NAMES} names")));
    }
    let mut names = Vec::new();
    for value in values {
        let text = value.as_str().unwrap_or_default().to_owned();
        let name = slug(&Spanned::new(was.span(), text), "each name")?;
        if name != present && !names.contains(&name) {
            names.push(name);
        }
    }
    Ok(names)
}
