//! Named players, students and staff, and their leaderboard.

use rusqlite::{Row, params};

use super::db::{Db, parse, unreadable};
use super::error::Result;
use crate::model::{CodeHash, Identity, LoginCode, Owner, PlayerId, Role};

/// What the class list says of someone. Any of it may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Person {
    pub name: String,
    pub student_id: String,
    pub login: String,
    pub email: String,
    /// Every id, login and e-mail address seen for them, in the form used for matching.
    pub keys: Vec<String>,
    /// Their names, as they were written. Compare them in any letter case.
    pub sections: Vec<String>,
}

/// A row of `players`: someone who has claimed a name, a student or a member of staff.
#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub id: PlayerId,
    pub handle: String,
    pub role: Role,
    pub code_hash: CodeHash,
    pub is_muted: bool,
    /// Has left the class. Their code does not work, and their sessions are kept.
    pub is_dropped: bool,
    /// Stretches each of their windows. It is 1 for the usual time, and only staff may learn it.
    pub time_factor: f64,
    /// The sections that the class list gave, if staff have moved them since.
    pub moved_from: Option<Vec<String>>,
    pub person: Person,
}

/// A row of the leaderboard.
#[derive(Clone, Debug, PartialEq)]
pub struct Leader {
    pub player: String,
    /// Wins without a needless risk.
    pub clean_wins: u32,
    pub wins: u32,
    pub played: u32,
    /// Over the wins.
    pub average_turns: Option<f64>,
}

#[cfg(any(test, fuzzing))]
impl Account {
    /// A student who is in no database.
    pub fn for_test(id: PlayerId, person: Person) -> Self {
        let handle = format!("student-{id}");
        Self {
            id,
            handle,
            role: Role::Student,
            code_hash: [0; 32],
            is_muted: false,
            is_dropped: false,
            time_factor: 1.0,
            moved_from: None,
            person,
        }
    }
}

impl From<Account> for Identity {
    fn from(account: Account) -> Self {
        let Account { id, handle, role, code_hash, time_factor, person, .. } = account;
        let owner = Owner::Player(id);
        Self {
            owner,
            handle,
            role,
            name: person.name,
            code_hash: Some(code_hash),
            sections: person.sections,
            time_factor,
        }
    }
}

fn from_json(list: String) -> rusqlite::Result<Vec<String>> {
    serde_json::from_str(&list).map_err(unreadable)
}

fn to_json(list: &[String]) -> String {
    serde_json::Value::from(list).to_string()
}

fn account(row: &Row) -> rusqlite::Result<Account> {
    Ok(Account {
        id: row.get("id")?,
        handle: row.get("handle")?,
        role: parse(row.get("role")?)?,
        code_hash: row.get("code_hash")?,
        is_muted: row.get("muted")?,
        is_dropped: row.get("dropped")?,
        time_factor: row.get("time_factor")?,
        moved_from: row.get::<_, Option<String>>("moved_from")?.map(from_json).transpose()?,
        person: Person {
            name: row.get("name")?,
            student_id: row.get("student_id")?,
            login: row.get("login")?,
            email: row.get("email")?,
            keys: from_json(row.get("keys")?)?,
            sections: from_json(row.get("sections")?)?,
        },
    })
}

impl Db {
    pub fn account_with_code(&self, hash: &CodeHash) -> Result<Option<Account>> {
        let sql = "SELECT * FROM players WHERE code_hash = ? AND NOT dropped";
        Ok(self.rows(sql, [hash], account)?.pop())
    }

    pub fn knows_any_code(&self, codes: &[LoginCode]) -> Result<bool> {
        // A dropped student's code is a secret still, since it works again if they come back.
        let sql = "SELECT count(*) FROM players WHERE code_hash = ?";
        for code in codes {
            if self.value(sql, [code.hash()])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// In any letter case.
    pub fn account_with_handle(&self, handle: &str) -> Result<Option<Account>> {
        Ok(self.rows("SELECT * FROM players WHERE handle = ?", [handle], account)?.pop())
    }

    /// Students and staff, in the order in which they were added.
    pub fn roster(&self) -> Result<Vec<Account>> {
        let sql = "SELECT * FROM players WHERE role != 'named' AND NOT dropped ORDER BY id";
        self.rows(sql, [], account)
    }

    pub fn roster_with_dropped(&self) -> Result<Vec<Account>> {
        self.rows("SELECT * FROM players WHERE role != 'named' ORDER BY id", [], account)
    }

    /// Returns `None` if the handle is taken.
    pub fn add_account(
        &self,
        handle: &str,
        role: Role,
        code: &LoginCode,
    ) -> Result<Option<Account>> {
        let sql = "INSERT INTO players (handle, role, code_hash) VALUES (?, ?, ?)
                   ON CONFLICT (handle) DO NOTHING RETURNING *";
        Ok(self.rows(sql, params![handle, <&str>::from(role), code.hash()], account)?.pop())
    }

    pub fn describe(&self, player: PlayerId, person: &Person) -> Result<()> {
        let Person { name, student_id, login, email, keys, sections } = person;
        let sql = "UPDATE players SET name = ?, student_id = ?, login = ?, email = ?, keys = ?,
                                      sections = ? WHERE id = ?";
        self.execute(
            sql,
            params![name, student_id, login, email, to_json(keys), to_json(sections), player],
        )?;
        self.note_roster_change()
    }

    pub fn set_moved_from(&self, player: PlayerId, sections: Option<&[String]>) -> Result<()> {
        let sql = "UPDATE players SET moved_from = ? WHERE id = ?";
        self.execute(sql, params![sections.map(to_json), player]).map(drop)
    }

    pub fn set_time_factor(&self, player: PlayerId, factor: f64) -> Result<()> {
        self.execute("UPDATE players SET time_factor = ? WHERE id = ?", params![factor, player])?;
        self.note_roster_change()
    }

    /// Returns `false` if the handle is taken.
    pub fn rename(&self, player: PlayerId, handle: &str) -> Result<bool> {
        let sql = "UPDATE OR IGNORE players SET handle = ? WHERE id = ?";
        Ok(self.execute(sql, params![handle, player])? == 1)
    }

    pub fn set_muted(&self, player: PlayerId, is_muted: bool) -> Result<()> {
        self.execute("UPDATE players SET muted = ? WHERE id = ?", params![is_muted, player])
            .map(drop)
    }

    pub fn set_dropped(&self, player: PlayerId, is_dropped: bool) -> Result<()> {
        self.execute("UPDATE players SET dropped = ? WHERE id = ?", params![is_dropped, player])?;
        self.note_roster_change()
    }

    pub fn replace_code(&self, player: PlayerId, code: &LoginCode) -> Result<()> {
        self.execute(
            "UPDATE players SET code_hash = ? WHERE id = ?",
            params![code.hash(), player],
        )?;
        self.note_roster_change()
    }

    pub(super) fn note_roster_change(&self) -> Result<()> {
        self.execute("UPDATE revocations SET count = count + 1", []).map(drop)
    }

    /// Grows whenever a code stops working or the roster changes, so that a server reads it again.
    pub fn roster_changes(&self) -> Result<i64> {
        self.value("SELECT count FROM revocations", [])
    }

    /// Every named player with a ranked result, best first. Dropped students are left out.
    pub fn leaders(&self) -> Result<Vec<Leader>> {
        let sql = "
            SELECT handle, clean_wins, wins, played,
                   1.0 * winning_turns / nullif(wins, 0) AS average_turns
            FROM totals JOIN players ON players.id = player WHERE NOT dropped
            ORDER BY clean_wins DESC, wins DESC, average_turns, handle";
        self.rows(sql, [], |row| {
            Ok(Leader {
                player: row.get("handle")?,
                clean_wins: row.get("clean_wins")?,
                wins: row.get("wins")?,
                played: row.get("played")?,
                average_turns: row.get("average_turns")?,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::game::Outcome;
    use crate::model::{GuestId, SessionId};
    use crate::session::Standing;
    use crate::store::tests::new_session;
    use crate::store::{Folder, NewSession};

    fn finish(db: &Db, owner: Owner, outcome: Outcome, turns: u32, risks: u32) -> SessionId {
        let id = db.add_session(&NewSession { owner, ..new_session() }).unwrap();
        let (outcome, ranked) = (Some(outcome), turns > 0);
        let standing = Standing { outcome, turns, needless_risks: risks, ranked, share: None };
        db.set_standing(id, &standing, Timestamp::UNIX_EPOCH).unwrap();
        id
    }

    fn board(db: &Db) -> Vec<String> {
        let row = |Leader { player, clean_wins, wins, played, average_turns }| {
            format!("{player} {clean_wins}/{wins}/{played} {average_turns:?}")
        };
        db.leaders().unwrap().into_iter().map(row).collect()
    }

    #[test]
    fn totals_follow_endings_new_names_and_removals() {
        let scratch = tempfile::tempdir().unwrap();
        let db = Folder::at(scratch.path()).create().unwrap();
        let [ada, bob] = ["ada", "bob"].map(|name| {
            db.add_account(name, Role::Named, &LoginCode::random()).unwrap().unwrap().id
        });
        let from_before = finish(&db, Owner::Player(ada), Outcome::Won, 4, 0);
        assert_eq!(board(&db), ["ada 1/1/1 Some(4.0)"]);

        finish(&db, Owner::Player(ada), Outcome::Won, 7, 2);
        let loss = finish(&db, Owner::Player(bob), Outcome::Pit, 3, 0);
        let unranked = finish(&db, Owner::Player(bob), Outcome::Won, 0, 0);
        finish(&db, Owner::Guest(GuestId(5)), Outcome::Won, 9, 0);
        let unfinished =
            db.add_session(&NewSession { owner: Owner::Guest(GuestId(5)), ..new_session() });
        assert_eq!(board(&db), ["ada 1/2/2 Some(5.5)", "bob 0/0/1 None"]);

        db.adopt(GuestId(5), bob).unwrap();
        assert_eq!(board(&db), ["ada 1/2/2 Some(5.5)", "bob 1/1/2 Some(9.0)"]);

        db.remove_sessions(&[from_before, loss, unranked, unfinished.unwrap()]).unwrap();
        assert_eq!(board(&db), ["bob 1/1/1 Some(9.0)", "ada 0/1/1 Some(7.0)"]);

        db.set_dropped(bob, true).unwrap();
        assert_eq!(board(&db), ["ada 0/1/1 Some(7.0)"]);

        db.erase_accounts(&[bob]).unwrap();
        assert_eq!(db.value::<String>("SELECT group_concat(player) FROM totals", []).unwrap(), "1");
    }
}
