//! The roster and its codes as CSV.

use super::accounts::Issued;
use crate::lab::sheet::to_csv;
use crate::store::{Account, Person};

fn csv<'a>(last_title: &str, rows: impl Iterator<Item = (&'a Account, String)>) -> String {
    let header = ["id", "name", "email", "handle", last_title].map(String::from);
    let rows = rows.map(|(account, last)| {
        let Person { name, student_id, email, .. } = account.person.clone();
        [student_id, name, email, account.handle.clone(), last]
    });
    to_csv(std::iter::once(header).chain(rows))
}

pub fn codes_csv(issued: &[Issued]) -> String {
    csv("code", issued.iter().map(|(account, code)| (account, code.to_string())))
}

pub fn list_csv(roster: &[Account]) -> String {
    csv("role", roster.iter().map(|account| (account, account.role.to_string())))
}
