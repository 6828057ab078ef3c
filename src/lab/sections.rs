//! Which section a typed name means, and who is in it.

use super::class_list::{add_sections, is_same_section};
use crate::store::Account;
use crate::text::{listed, quoted};

/// More than this are not spelt out in a refusal.
const NAMES_SHOWN: usize = 20;

/// Whether someone with these sections is in `wanted`. Without one, everyone is meant.
pub fn is_in(sections: &[String], wanted: Option<&str>) -> bool {
    wanted.is_none_or(|wanted| sections.iter().any(|section| is_same_section(section, wanted)))
}

/// Each name once: those of `first` in their order, then the class list's, sorted.
pub fn names<'a>(first: impl IntoIterator<Item = &'a String>, roster: &[Account]) -> Vec<String> {
    let mut on_list: Vec<_> = roster.iter().flat_map(|it| &it.person.sections).collect();
    on_list.sort();
    on_list.dedup();
    let mut names = Vec::new();
    add_sections(&mut names, first.into_iter().cloned());
    add_sections(&mut names, on_list.into_iter().cloned());
    names
}

/// Platforms give long names, so the last words of one will do: `lab a` for `CS 101 Lab A`.
pub fn find(typed: &str, names: &[String]) -> Result<String, String> {
    let typed = typed.trim().trim_matches(['"', '\'']);
    if let Some(name) = names.iter().find(|name| is_same_section(name, typed)) {
        return Ok(name.clone());
    }
    let is_its_end = |name: &&String| {
        let name = name.to_lowercase();
        let start = name.strip_suffix(&typed.to_lowercase());
        !typed.is_empty() && start.is_some_and(|it| !it.ends_with(char::is_alphanumeric))
    };
    let spelt_out = |names: Vec<&String>, conjunction| {
        listed(names.iter().take(NAMES_SHOWN).map(|name| format!("'{name}'")), conjunction)
    };
    let alike: Vec<_> = names.iter().filter(is_its_end).collect();
    let typed = quoted(typed);
    match alike[..] {
        [only] => Ok(only.clone()),
        [] if names.is_empty() => Err(format!("{typed} is no section: the class list has none")),
        [] => Err(format!(
            "{typed} is no section; there are {}",
            spelt_out(names.iter().collect(), "and")
        )),
        _ => Err(format!("{typed} could be the section {}", spelt_out(alike, "or"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_words_of_a_name_will_do_if_they_fit_only_one() {
        let names =
            ["CS 101 Lab 1", "CS 101 Lab 11", "CS 101 Lab A", "Tutorial A"].map(String::from);
        assert_eq!(find("1", &names).unwrap(), "CS 101 Lab 1");
        assert_eq!(find("\"lab a\"", &names).unwrap(), "CS 101 Lab A");
        assert!(find("a", &names).unwrap_err().contains("'CS 101 Lab A' or 'Tutorial A'"));
        assert!(find("2", &names).unwrap_err().contains("is no section"));
    }
}
