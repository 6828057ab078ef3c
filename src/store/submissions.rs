//! Programs that were handed in, with their files and reports. Those that are waiting are the
//! queue, so it outlasts any crash.

use jiff::Timestamp;
use rusqlite::{Row, params};
use sha2::{Digest, Sha256};

use super::db::{Db, parse, time, unreadable};
use super::error::{Error, Result};
use crate::check::{Conclusion, ListEvidence, Report, Status, Submission};
use crate::exercise::{Attempt, SubmissionStatus};
use crate::model::{PlayerId, SubmissionId};

/// A submission that is about to be stored.
pub struct NewSubmission {
    pub player: PlayerId,
    pub attempt: Attempt,
    pub arrived: Timestamp,
    /// Whether it comes from a platform's download. The import checks those, and no server does.
    pub is_imported: bool,
    files: Vec<u8>,
    digest: [u8; 32],
}

/// A stored submission, without its files and its report.
#[derive(Clone, Debug)]
pub struct SubmissionRow {
    pub id: SubmissionId,
    pub player: PlayerId,
    pub handle: String,
    pub name: String,
    pub attempt: Attempt,
    pub arrived: Timestamp,
    pub is_imported: bool,
    pub status: SubmissionStatus,
    /// Of the exercise's points, from 0 to 1.
    pub share: Option<f64>,
    /// Whether it spends no attempt. That stays so, whatever a later check finds.
    pub is_free: bool,
    /// Whether the check looked for a linked list, and saw none.
    pub lacks_list: bool,
    /// The names of the checks that failed.
    pub failed: Vec<String>,
    /// The size of its files.
    pub bytes: u32,
    /// How the names of its files began in a platform's download, and so how a report's must.
    pub platform_prefix: Option<String>,
    digest: [u8; 32],
}

impl NewSubmission {
    pub fn new(player: PlayerId, attempt: Attempt, arrived: Timestamp, files: &Submission) -> Self {
        let files: Vec<_> = files.files().collect();
        let files = postcard::to_stdvec(&files).expect("lists of text and bytes always encode");
        let digest = Sha256::digest(&files).into();
        Self { player, attempt, arrived, is_imported: false, files, digest }
    }

    pub fn bytes(&self) -> usize {
        self.files.len()
    }

    pub fn has_same_files_as(&self, other: &SubmissionRow) -> bool {
        self.digest == other.digest
    }
}

impl SubmissionRow {
    const SELECT: &str = "
        SELECT s.id AS id, player, handle, name, lab, exercise, game, arrived_ms, imported, digest,
               status, share, free, lacks_list, failed, prefix, length(files) AS bytes
        FROM submissions s JOIN players ON players.id = player";

    fn read(row: &Row) -> rusqlite::Result<Self> {
        let game = parse(row.get("game")?)?;
        Ok(Self {
            id: SubmissionId(row.get("id")?),
            player: row.get("player")?,
            handle: row.get("handle")?,
            name: row.get("name")?,
            attempt: Attempt { lab: row.get("lab")?, exercise: row.get("exercise")?, game },
            arrived: time(row.get("arrived_ms")?)?,
            is_imported: row.get("imported")?,
            status: parse(row.get("status")?)?,
            share: row.get("share")?,
            is_free: row.get("free")?,
            lacks_list: row.get("lacks_list")?,
            failed: serde_json::from_str(&row.get::<_, String>("failed")?).map_err(unreadable)?,
            bytes: row.get("bytes")?,
            platform_prefix: row.get("prefix")?,
            digest: row.get("digest")?,
        })
    }
}

impl Db {
    /// Puts it at the end of the queue.
    pub fn add_submission(&self, new: &NewSubmission) -> Result<SubmissionId> {
        let NewSubmission { player, attempt, arrived, is_imported, files, digest } = new;
        let Attempt { lab, exercise, game } = attempt;
        let sql = "INSERT INTO submissions (player, lab, exercise, game, arrived_ms, imported, digest, files)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id";
        let (game, arrived) = (<&str>::from(game), arrived.as_millisecond());
        let values = params![player, lab, exercise, game, arrived, is_imported, digest, files];
        self.value(sql, values).map(SubmissionId)
    }

    pub fn delete_submission(&self, id: SubmissionId) -> Result<()> {
        self.execute("DELETE FROM submissions WHERE id = ?", [id.0]).map(drop)
    }

    pub fn set_platform_prefix(&self, id: SubmissionId, prefix: &str) -> Result<()> {
        let sql = "UPDATE submissions SET prefix = ? WHERE id = ?";
        self.execute(sql, params![prefix, id.0]).map(drop)
    }

    /// Learns what `work` would give, and undoes all that it changed.
    pub fn rehearse<T, E: From<Error>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.transaction(|| {
            self.execute("SAVEPOINT rehearsal", [])?;
            let value = work()?;
            self.execute("ROLLBACK TO rehearsal", [])?;
            Ok(value)
        })
    }

    /// Of every lab, oldest first.
    pub fn submission_ids(&self) -> Result<Vec<SubmissionId>> {
        self.rows("SELECT id FROM submissions ORDER BY id", [], |row| row.get(0).map(SubmissionId))
    }

    /// What is wrong with a stored submission, if all of it can be read but does not agree.
    pub fn submission_fault(&self, id: SubmissionId) -> Result<Option<&'static str>> {
        self.snapshot(|| {
            let Some(row) = self.submission(id)? else { return Ok(None) };
            let (files, report) = (self.submitted_files(id)?, self.submission_report(id)?);
            let files = postcard::to_stdvec(&files).unwrap_or_default();
            // JSON may give a number back with its last digit changed.
            let digits = |share: Option<f64>| share.map(|it| format!("{it:.9}"));
            let is_waiting = row.status == SubmissionStatus::Waiting;
            Ok(match report {
                _ if Sha256::digest(&files)[..] != row.digest => {
                    Some("its files are not those that were handed in")
                }
                None if !is_waiting || row.share.is_some() => Some("its report is missing"),
                Some(report) if digits(report.share()) != digits(row.share) => {
                    Some("its mark is not the one in its report")
                }
                None | Some(_) => None,
            })
        })
    }

    pub fn submission(&self, id: SubmissionId) -> Result<Option<SubmissionRow>> {
        let sql = format!("{} WHERE s.id = ?", SubmissionRow::SELECT);
        Ok(self.rows(&sql, [id.0], SubmissionRow::read)?.pop())
    }

    /// All of one player's, oldest first.
    pub fn submissions_of(&self, player: PlayerId) -> Result<Vec<SubmissionRow>> {
        let sql = format!("{} WHERE player = ? ORDER BY s.id", SubmissionRow::SELECT);
        self.rows(&sql, [player], SubmissionRow::read)
    }

    /// All in the lab with these ids, oldest first.
    pub fn submissions_in(&self, labs: &[String]) -> Result<Vec<SubmissionRow>> {
        let among = "lab IN (SELECT value FROM json_each(?))";
        let sql = format!("{} WHERE {among} ORDER BY s.id", SubmissionRow::SELECT);
        self.rows(&sql, [serde_json::json!(labs).to_string()], SubmissionRow::read)
    }

    /// Those that wait for a server, in the order of their turns.
    pub fn queue(&self) -> Result<Vec<SubmissionId>> {
        let sql =
            "SELECT id FROM submissions WHERE status = 'waiting' AND NOT imported ORDER BY id";
        self.rows(sql, [], |row| row.get(0).map(SubmissionId))
    }

    /// Each path with its content.
    pub fn submitted_files(&self, id: SubmissionId) -> Result<Vec<(String, Vec<u8>)>> {
        let files = self.rows("SELECT files FROM submissions WHERE id = ?", [id.0], |row| {
            postcard::from_bytes(&row.get::<_, Vec<u8>>(0)?).map_err(unreadable)
        });
        Ok(files?.pop().unwrap_or_default())
    }

    pub fn submission_report(&self, id: SubmissionId) -> Result<Option<Report>> {
        let sql = "SELECT report FROM submissions WHERE id = ? AND report NOT NULL";
        let read = |row: &Row| serde_json::from_str(&row.get::<_, String>(0)?).map_err(unreadable);
        Ok(self.rows(sql, [id.0], read)?.pop())
    }

    /// Stores the result of a check, if the submission's status is still `expected`. So of two
    /// that check it at once, the second changes nothing. Returns whether it did.
    pub fn set_report(
        &self,
        id: SubmissionId,
        expected: SubmissionStatus,
        report: &Report,
    ) -> Result<bool> {
        let (status, is_free) = match report.conclusion {
            Conclusion::Marked => (SubmissionStatus::Marked, false),
            Conclusion::NeedsAPerson => (SubmissionStatus::NeedsAPerson, false),
            Conclusion::DidNotBuild => (SubmissionStatus::DidNotBuild, true),
            Conclusion::OurFault => (SubmissionStatus::OurFault, true),
        };
        let failed = report.checks.iter().filter(|check| check.status == Status::Failed);
        let failed: serde_json::Value = failed.map(|check| check.name.as_str()).collect();
        let sql = "UPDATE submissions SET status = ?, share = ?, free = free OR ?, lacks_list = ?,
                                          failed = ?, report = ?
                   WHERE id = ? AND status = ?";
        let values = params![
            <&str>::from(status),
            report.share(),
            is_free,
            report.list == Some(ListEvidence::NotSeen),
            failed.to_string(),
            serde_json::to_string(report).map_err(unreadable)?,
            id.0,
            <&str>::from(expected),
        ];
        Ok(self.execute(sql, values)? == 1)
    }

    /// Puts back in the queue what a fault of ours kept from being checked: one submission or,
    /// with `None`, all that came through a server.
    pub fn queue_again(&self, id: Option<SubmissionId>) -> Result<()> {
        let sql = "UPDATE submissions SET status = 'waiting', report = NULL
                   WHERE status = 'our_fault' AND iif(?1 IS NULL, NOT imported, id = ?1)";
        self.execute(sql, [id.map(|id| id.0)]).map(drop)
    }
}
