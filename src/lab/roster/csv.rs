//! The roster and its codes as CSV.

use super::accounts::Issued;
use crate::lab::sheet::to_csv;
use crate::store::{Account, Person};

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
