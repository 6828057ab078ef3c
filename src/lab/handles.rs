//! Keeps players from passing for a member of staff.

use super::names::{Likeness, Name, squeezed, words};

/// Words that make a name sound more like staff, and no less like its owner.
const TITLES: [&str; 13] = [
    "dr",
    "prof",
    "professor",
    "mr",
    "mrs",
    "ms",
    "ta",
    "tutor",
    "teacher",
    "staff",
    "the",
    "real",
    "official",
];

/// Whether other players would read `handle` as this real name.
pub fn reads_as(handle: &str, name: &str) -> bool {
    let (handle, name) = (plain_words(handle), plain_words(name));
    let [ours, theirs] = [&handle, &name].map(|words| Name::new(&words.join(" ")));
    let is_alike = ours.zip(theirs).is_some_and(|(it, its)| it.likeness(&its) >= Likeness::Close);
    let run_together = handle.concat();
    let is_spelt_out = match &name[..] {
        [first, .., last] => {
            let initial: String = first.chars().take(1).collect();
            let has = |one: &str, other: &str| run_together.contains(&format!("{one}{other}"));
            has(first, last) || has(last, first) || run_together == initial + last
        }
        _ => false,
    };
    let is_titled =
        |word: &String| TITLES.iter().any(|title| run_together == look_alike(title) + word);
    is_alike || is_spelt_out || name.iter().any(is_titled)
}

/// Without titles and trailing numbers, and with one letter for all that look like it.
fn plain_words(text: &str) -> Vec<String> {
    let words = words(text).into_iter().filter(|word| !TITLES.contains(&word.as_str()));
    let words = words.map(|word| look_alike(word.trim_end_matches(|it: char| it.is_ascii_digit())));
    words.filter(|word| !word.is_empty()).collect()
}

fn look_alike(word: &str) -> String {
    squeezed(word).replace('0', "o").replace(['1', 'i'], "l").replace("rn", "m")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_recognised_however_it_is_dressed_up() {
        for handle in [
            "petra.vance",
            "Vance_Petra",
            "PetraVance",
            "petra-vance2",
            "p.vance",
            "pvance",
            "prof.vance",
            "DrVance",
            "petra.vanse",
            "Petra",
            "xpetravancex",
            "petra.m.vance",
        ] {
            assert!(reads_as(handle, "Dr. Petra Vance"), "{handle}");
        }
        assert!(reads_as("jorg.weiss", "Jörg Weiß") && reads_as("0mar.AIi", "Omar Ali"));
        for handle in ["petra.quill", "advance", "calm-otter-42", "dr", "42", "peter"] {
            assert!(!reads_as(handle, "Dr. Petra Vance"), "{handle}");
        }
    }
}
