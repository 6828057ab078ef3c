//! `wumpd submissions recheck`

use anyhow::{Result, ensure};

use super::Which;
use super::checking::{check_all, note_troubles};
use crate::cli::support::console::print;
use crate::lab::marks::Marks;
use crate::lab::roster::describe;
use crate::model::Owner;
use crate::store::{Folder, SubmissionRow};
use crate::text::{counted, table};

pub fn run(which: &Which, folder: &Folder) -> Result<()> {
    let mut db = folder.open()?;
    let homework = which.load(&db)?;
    let rows = homework.submissions(&db)?;
    ensure!(!rows.is_empty(), "nothing has been handed in for {}", homework.exercise().name);
    let checked = check_all(&mut db, &homework, &which.sandbox(folder)?, &rows);

    // Even after an interruption, since a second run would no longer see these marks move.
    let now = homework.submissions(&db)?;
    let marks = [&rows, &now].map(|rows| homework.marks(rows));
    let mut moved = Vec::new();
    for student in db.roster()? {
        let owner = Owner::Player(student.id);
        let score = |marks: &Marks| {
            let is_settled = marks.unmarked(owner, homework.index).next().is_none();
            let score = marks.score(owner, homework.index).filter(|_| is_settled);
            score.map_or("no mark".to_owned(), |score| score.to_string())
        };
        let [before, after] = marks.each_ref().map(score);
        if before != after {
            moved.push(vec![describe(&student), before, after]);
        }
    }
    let has_changed = |row: &&SubmissionRow| {
        let place = rows.binary_search_by_key(&row.id.0, |it| it.id.0);
        place.is_ok_and(|place| rows[place].status != row.status)
    };
    note_troubles(&db, now.iter().filter(has_changed))?;
    let count = moved.len();
    if count > 0 {
        print(table(&["Student", "Before", "Now"], moved))?;
    }
    checked?;
    let (all, moved) = (counted(rows.len(), "submission"), counted(count, "student"));
    print(format!("Checked {all} again. The mark moved for {moved}.\n"))
}
