//! Codes as a page to print and cut up, with a new sheet for each section.

use std::collections::BTreeMap;

use super::accounts::Issued;
use crate::lab::names::words;
use crate::text::counted;

const TOP: &str = include_str!("slips.html");

/// A student who is in several sections gets one slip, under all of their names.
pub fn slips_html(issued: &[Issued]) -> String {
    let mut by_section: BTreeMap<String, Vec<&Issued>> = BTreeMap::new();
    for slip in issued {
        let mut sections = slip.0.person.sections.clone();
        sections.sort();
        by_section.entry(sections.join(" + ")).or_default().push(slip);
    }
    let mut page = TOP.to_owned();
    for (section, mut slips) in by_section {
        slips.sort_by_cached_key(|(account, _)| words(&account.person.name));
        let section = escaped(&section);
        let heading = if section.is_empty() { "No section" } else { &section };
        let count = counted(slips.len(), "code");
        page += &format!("<section>\n<h1>{heading} <small>{count}</small></h1>\n");
        for (account, code) in slips {
            let name = escaped(&account.person.name);
            let id = escaped(&account.person.student_id);
            page += &format!(
                "<article><h2 dir=\"auto\">{name}</h2><p><span>{id}</span> <span>{section}</span></p>\
                 <code>{code}</code><p>Enter it on the lab's page, or type /login and the code. \
                 Keep it to yourself.</p></article>\n"
            );
        }
        page += "</section>\n";
    }
    page
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
