//! Named players, students and staff.

use rusqlite::{Row, params};

use super::{Db, Result, parse, unreadable};
use crate::model::{CodeHash, Identity, LoginCode, Owner, PlayerId, Role};

/// What the class list says of someone. Any of it may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Person {
    pub name: String,
    pub student_id: String,
    pub email: String,
    /// Every id, login and e-mail address seen for them, in the form used for matching.
    pub keys: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub id: PlayerId,
    pub handle: String,
    pub role: Role,
    pub code_hash: CodeHash,
    pub is_muted: bool,
    pub person: Person,
}

impl From<Account> for Identity {
    fn from(account: Account) -> Self {
        let Account { id, handle, role, code_hash, person, .. } = account;
        let owner = Owner::Player(id);
        Self { owner, handle, role, name: person.name, code_hash: Some(code_hash) }
    }
}

fn account(row: &Row) -> rusqlite::Result<Account> {
    Ok(Account {
        id: row.get("id")?,
        handle: row.get("handle")?,
        role: parse(row.get("role")?)?,
        code_hash: row.get("code_hash")?,
        is_muted: row.get("muted")?,
        person: Person {
            name: row.get("name")?,
            student_id: row.get("student_id")?,
            email: row.get("email")?,
            keys: serde_json::from_str(&row.get::<_, String>("keys")?).map_err(unreadable)?,
        },
    })
}

impl Db {
    pub fn account_with_code(&self, hash: &CodeHash) -> Result<Option<Account>> {
        Ok(self.rows("SELECT * FROM players WHERE code_hash = ?", [hash], account)?.pop())
    }

    pub fn knows_any_code(&self, codes: &[LoginCode]) -> Result<bool> {
        self.snapshot(|| {
            let mut found =
                codes.iter().filter_map(|it| self.account_with_code(&it.hash()).transpose());
            Ok(found.next().transpose()?.is_some())
        })
    }

    /// In any letter case.
    pub fn account_with_handle(&self, handle: &str) -> Result<Option<Account>> {
        Ok(self.rows("SELECT * FROM players WHERE handle = ?", [handle], account)?.pop())
    }

    /// Students and staff, in the order in which they were added.
    pub fn roster(&self) -> Result<Vec<Account>> {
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
        let Person { name, student_id, email, keys } = person;
        let keys = serde_json::to_string(keys).map_err(unreadable)?;
        let sql = "UPDATE players SET name = ?, student_id = ?, email = ?, keys = ? WHERE id = ?";
        self.execute(sql, params![name, student_id, email, keys, player]).map(drop)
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

    pub fn replace_code(&self, player: PlayerId, code: &LoginCode) -> Result<()> {
        self.execute(
            "UPDATE players SET code_hash = ? WHERE id = ?",
            params![code.hash(), player],
        )?;
        self.note_revocation()
    }

    pub(super) fn note_revocation(&self) -> Result<()> {
        self.execute("UPDATE revocations SET count = count + 1", []).map(drop)
    }

    /// Grows whenever a code stops working.
    pub fn revocations(&self) -> Result<i64> {
        self.value("SELECT count FROM revocations", [])
    }
}
