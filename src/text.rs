//! Small helpers for text that people typed or will read.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

/// Whether a terminal shows this character as it is, rather than obeying it.
pub fn is_printable(character: char) -> bool {
    let reorders_text = matches!(
        character,
        '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    let breaks_line = matches!(character, '\u{2028}' | '\u{2029}');
    !(character.is_control() || reorders_text || breaks_line)
}

/// The text without anything that a terminal would obey. Tabs and line breaks become spaces.
pub fn printable(text: &str) -> String {
    text.chars()
        .filter_map(|character| match character {
            _ if is_printable(character) => Some(character),
            _ if character.is_whitespace() => Some(' '),
            _ => None,
        })
        .collect()
}

/// Whether this can be a name that anyone can type on any keyboard.
pub fn is_plain_word(word: &str) -> bool {
    word.chars().all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character))
}

/// The text cut to `most` characters, with dots where something is missing.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// A typed word, made fit to stand in a message.
pub fn quoted(word: &str) -> String {
    format!("'{}'", shortened(&printable(word), 30))
}

/// `1 turn`, `2 turns`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    let plural = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// `2, 5 or 8`, where `conjunction` is `or`.
pub fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// `45s`, `12m`, `3h`.
pub fn brief_duration(seconds: u64) -> String {
    match seconds {
        ..60 => format!("{seconds}s"),
        60..7200 => format!("{}m", seconds / 60),
        _ => format!("{}h", seconds / 3600),
    }
}

/// Lines up cells under their titles.
pub fn table(titles: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let header = titles.iter().map(ToString::to_string).collect();
    let rows: Vec<Vec<String>> = std::iter::once(header).chain(rows).collect();
    let width_of =
        |column| rows.iter().filter_map(|row| row.get(column)).map(|it: &String| it.width()).max();
    let widths: Vec<_> = (0..titles.len()).filter_map(width_of).collect();
    let mut text = String::new();
    for row in &rows {
        let start = text.len();
        for (cell, width) in row.iter().zip(&widths) {
            text += cell;
            text.extend(std::iter::repeat_n(' ', width + 2 - cell.width()));
        }
        text.truncate(start + text[start..].trim_end().len());
        text.push('\n');
    }
    text
}

/// The known word that `typed` most likely is a slip for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let slips_allowed = match typed.chars().count() {
        0..=1 | 40.. => return None,
        2..=4 => 1,
        _ => 2,
    };
    let slips = |word: &str| {
        let is_abbreviation = typed.len() >= 3 && word.starts_with(typed);
        if is_abbreviation { 1 } else { strsim::osa_distance(typed, word) }
    };
    known.into_iter().filter(|word| slips(word) <= slips_allowed).min_by_key(|word| slips(word))
}

/// ` Did you mean 'undo'?`, or nothing.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, known).map(|word| format!(" Did you mean '{word}'?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_a_terminal_obeys_is_left() {
        assert_eq!(printable("a\x1b[6n\u{9b}\u{202e}b\tc\u{2028}é"), "a[6nb c é");
    }

    #[test]
    fn slips_are_recognised_and_other_words_are_not() {
        let games = ["navigate", "walk", "wumpus"];
        assert_eq!(nearest("wupmus", games), Some("wumpus"));
        assert_eq!(nearest("nav", games), Some("navigate"));
        assert_eq!(nearest("chess", games), None);
    }

    #[test]
    fn lists_read_as_english() {
        assert_eq!(listed([2], "or"), "2");
        assert_eq!(listed([2, 5, 8], "or"), "2, 5 or 8");
    }
}
