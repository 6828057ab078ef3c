//! Reads the sections in one cell, of which platforms may join several.

use crate::lab::names::words;
use crate::lab::vocabulary::{KIND_OF_SECTION, SEVERAL_SECTIONS};

/// How many one row can give a student.
pub const MAX_SECTIONS: usize = 50;

/// Canvas writes `A and B`, or `A, B, and C`. A column titled `Groups` or the like has `A, B`,
/// and our own CSV has `A; B`.
pub fn sections_in(cell: &str, title: &str) -> Vec<String> {
    let parts: Vec<&str> = if let Some((firsts, last)) = cell.rsplit_once(", and ") {
        firsts.split(", ").chain([last]).collect()
    } else if let Some(pair) = split_pair(cell) {
        pair.to_vec()
    } else if SEVERAL_SECTIONS.has(title) {
        cell.split([',', ';']).collect()
    } else {
        cell.split("; ").collect()
    };
    let mut sections = Vec::new();
    // One too many is enough for the row to be refused.
    let parts = parts.into_iter().take(MAX_SECTIONS + 1);
    add_sections(&mut sections, parts.map(|part| part.trim().to_owned()));
    sections
}

/// The `and` of `Data Structures and Algorithms 01` joins nothing. One that does follows the end
/// of a section's name, or starts the same name again.
fn split_pair(cell: &str) -> Option<[&str; 2]> {
    let mut pairs = cell
        .match_indices(" and ")
        .take(MAX_SECTIONS)
        .map(|(at, and)| [&cell[..at], &cell[at + and.len()..]]);
    let starts_again = |[left, right]: &[&str; 2]| words(left).first() == words(right).first();
    let ends_a_name = |[left, _]: &[&str; 2]| {
        words(left).last().is_some_and(|word| {
            word.len() == 1 || word.contains(char::is_numeric) || KIND_OF_SECTION.has(word)
        })
    };
    pairs.clone().find(starts_again).or_else(|| pairs.find(ends_a_name))
}

pub fn is_same_section(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

/// Adds those that are not there yet.
pub fn add_sections(sections: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for section in more {
        if !section.is_empty() && !sections.iter().any(|it| is_same_section(it, &section)) {
            sections.push(section);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_split_only_between_sections() {
        for (cell, title, expected) in [
            ("CS 101 Lecture and CS 101 Lab A", "Section", "CS 101 Lecture|CS 101 Lab A"),
            ("Lecture and Lab A", "Section", "Lecture|Lab A"),
            ("01, 02, and 03", "Section", "01|02|03"),
            ("Data Structures and Algorithms 01", "Section", "Data Structures and Algorithms 01"),
            (
                "Logic and Sets 1 and Logic and Sets 2",
                "Section",
                "Logic and Sets 1|Logic and Sets 2",
            ),
            ("Monday, 10am", "Section", "Monday, 10am"),
            ("1,2, 1", "Groups", "1|2"),
            ("Lecture; Lab A", "section", "Lecture|Lab A"),
            ("", "Groups", ""),
        ] {
            assert_eq!(sections_in(cell, title).join("|"), expected);
        }
    }
}
