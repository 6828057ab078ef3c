//! The roster and its new codes, as CSV and as a page of slips to print and cut up.

use std::collections::BTreeMap;

use super::Issued;
use crate::lab::names::words;
use crate::lab::sheet::to_csv;
use crate::store::{Account, Person};
use crate::text::counted;

/// Whether a CSV ends in the columns that `--details` asks for. Without them, each keeps the
/// columns that scripts and mail merges rely on.
#[derive(Clone, Copy)]
pub struct Details(pub bool);

impl Details {
    pub fn titles(self) -> &'static [&'static str] {
        if self.0 { &["login", "section"] } else { &[] }
    }

    pub fn cells(self, person: &Person) -> Vec<String> {
        if self.0 { vec![person.login.clone(), person.sections.join("; ")] } else { Vec::new() }
    }
}

fn csv<'a>(
    fifth_title: &str,
    rows: impl Iterator<Item = (&'a Account, String)>,
    details: Details,
) -> String {
    let header = [&["id", "name", "email", "handle", fifth_title], details.titles()].concat();
    let header: Vec<_> = header.into_iter().map(String::from).collect();
    let rows = rows.map(|(account, fifth)| {
        let Person { name, student_id, email, .. } = account.person.clone();
        [
            vec![student_id, name, email, account.handle.clone(), fifth],
            details.cells(&account.person),
        ]
        .concat()
    });
    to_csv(std::iter::once(header).chain(rows))
}

pub fn codes_csv(issued: &[Issued], details: Details) -> String {
    csv("code", issued.iter().map(|(account, code)| (account, code.to_string())), details)
}

pub fn list_csv(roster: &[Account], details: Details) -> String {
    csv("role", roster.iter().map(|account| (account, account.role.to_string())), details)
}

/// Each section starts a sheet. A student who is in several sections gets one slip. `address` is
/// that of the server's page, and ends in a slash.
pub fn slips_html(issued: &[Issued], address: &str) -> String {
    let address = escaped(address);
    let mut by_section: BTreeMap<String, Vec<&Issued>> = BTreeMap::new();
    for slip in issued {
        let mut sections = slip.0.person.sections.clone();
        sections.sort();
        by_section.entry(sections.join(" + ")).or_default().push(slip);
    }
    let mut page = include_str!("slips.html").to_owned();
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
                 <code>{code}</code><p>Log in with this code at <b>{address}</b></p>\
                 <p>Keep it to yourself. For help, read {address}guide</p></article>\n"
            );
        }
        page += "</section>\n";
    }
    page
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
