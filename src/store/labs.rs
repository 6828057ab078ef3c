//! What is stored of a lab: the changes that staff make, sums over its attempts, and raised hands.

use std::collections::HashMap;

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::db::{Db, time};
use super::error::Result;
use crate::exercise::Attempt;
use crate::model::{Decision, Extension, Hand, PlayerId, Schedule, SessionId, Window};

/// The students' attempts at one exercise on one day.
#[derive(Clone, Debug)]
pub struct AttemptCount {
    pub attempt: Attempt,
    pub count: u32,
    /// When the first and the last of them began.
    pub first: Timestamp,
    pub last: Timestamp,
}

/// The lab file under which a lab's id was last served.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServedAs {
    pub file: String,
    pub title: String,
}

fn window(row: &Row, opens: &str, closes: &str) -> rusqlite::Result<Window> {
    let side = |column| row.get::<_, Option<i64>>(column)?.map(time).transpose();
    Ok(Window { opens: side(opens)?, closes: side(closes)? })
}

/// `None` if its game is unknown. That must not stop a server, and `grades` reports it.
fn attempt(row: &Row) -> rusqlite::Result<Option<Attempt>> {
    let Ok(game) = row.get::<_, String>("game")?.parse() else { return Ok(None) };
    Ok(Some(Attempt { lab: row.get("lab")?, exercise: row.get("exercise")?, game }))
}

impl Db {
    pub fn schedule(&self, lab: &str) -> Result<Schedule> {
        let mut schedule = Schedule::default();
        self.rows("SELECT * FROM windows WHERE lab = ? ORDER BY rowid", [lab], |row| {
            let file = window(row, "file_opens_ms", "file_closes_ms")?;
            schedule.decisions.entry(row.get("exercise")?).or_default().push(Decision {
                section: row.get("section")?,
                window: window(row, "opens_ms", "closes_ms")?,
                file: row.get::<_, bool>("knows_file")?.then_some(file),
                opens_from: row.get("opens_from")?,
                closes_from: row.get("closes_from")?,
            });
            Ok(())
        })?;
        schedule.extensions.extend(self.rows(
            "SELECT * FROM extensions WHERE lab = ?",
            [lab],
            |row| {
                let extension = Extension {
                    minutes: row.get("minutes")?,
                    until: time(row.get("until_ms")?)?,
                    attempts: row.get("attempts")?,
                };
                Ok(((row.get("exercise")?, row.get("player")?), extension))
            },
        )?);
        Ok(schedule)
    }

    /// Replaces all that is stored for a lab. Call it in a transaction.
    pub fn set_schedule(&self, lab: &str, schedule: &Schedule) -> Result<()> {
        self.execute("DELETE FROM windows WHERE lab = ?", [lab])?;
        for (exercise, decisions) in &schedule.decisions {
            decisions.iter().try_for_each(|decision| self.add_decision(lab, exercise, decision))?;
        }
        self.execute("DELETE FROM extensions WHERE lab = ?", [lab])?;
        // A student may have been erased since the schedule was read.
        let sql = "INSERT INTO extensions SELECT ?, ?, id, ?, ?, ? FROM players WHERE id = ?";
        for ((exercise, player), Extension { minutes, until, attempts }) in &schedule.extensions {
            self.execute(
                sql,
                params![lab, exercise, minutes, until.as_millisecond(), attempts, player],
            )?;
        }
        Ok(())
    }

    fn add_decision(&self, lab: &str, exercise: &str, decision: &Decision) -> Result<()> {
        let Decision { section, window, file, opens_from, closes_from } = decision;
        let sides = |it: Window| [it.opens, it.closes].map(|it| it.map(Timestamp::as_millisecond));
        let [opens, closes] = sides(*window);
        let [file_opens, file_closes] = sides(file.unwrap_or_default());
        let sql = "INSERT INTO windows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        #[rustfmt::skip]
        let values = params![
            lab, exercise, section, opens, closes,
            file.is_some(), file_opens, file_closes, opens_from, closes_from,
        ];
        self.execute(sql, values).map(drop)
    }

    pub fn served_as(&self, id: &str) -> Result<Option<ServedAs>> {
        let read = |row: &Row| Ok(ServedAs { file: row.get("file")?, title: row.get("title")? });
        Ok(self.rows("SELECT file, title FROM served_labs WHERE id = ?", [id], read)?.pop())
    }

    /// The ids that were last served from a file of this name.
    pub fn ids_served_from(&self, file: &str) -> Result<Vec<String>> {
        self.rows("SELECT id FROM served_labs WHERE file = ?", [file], |row| row.get(0))
    }

    pub fn set_served_as(&self, id: &str, served: &ServedAs) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO served_labs VALUES (?, ?, ?)";
        self.execute(sql, [id, &served.file, &served.title]).map(drop)
    }

    /// Staff's own tries, and those of dropped students, are left out.
    pub fn attempt_counts(&self) -> Result<Vec<AttemptCount>> {
        let sql = "
            SELECT lab, exercise, game, count(*) AS count,
                   min(started_ms) AS first, max(started_ms) AS last
            FROM all_attempts JOIN players ON players.id = player
            WHERE role = 'student' AND NOT dropped
            GROUP BY lab, exercise, game, started_ms / 86400000";
        let counts = self.rows(sql, [], |row| {
            let Some(attempt) = attempt(row)? else { return Ok(None) };
            Ok(Some(AttemptCount {
                attempt,
                count: row.get("count")?,
                first: time(row.get("first")?)?,
                last: time(row.get("last")?)?,
            }))
        })?;
        Ok(counts.into_iter().flatten().collect())
    }

    pub fn unfinished_attempts(&self) -> Result<Vec<(PlayerId, SessionId, Attempt)>> {
        let sql = "
            SELECT player, id, lab, exercise, game FROM sessions
            WHERE lab NOT NULL AND exercise NOT NULL AND player NOT NULL AND outcome IS NULL";
        let attempts = self.rows(sql, [], |row| {
            let Some(attempt) = attempt(row)? else { return Ok(None) };
            Ok(Some((row.get("player")?, row.get("id")?, attempt)))
        })?;
        Ok(attempts.into_iter().flatten().collect())
    }

    /// Each lab's id, with its number of attempts.
    pub fn attempts_by_lab(&self) -> Result<Vec<(String, u32)>> {
        let sql = "SELECT lab, count(*) AS attempts FROM all_attempts GROUP BY lab";
        self.rows(sql, [], |row| Ok((row.get("lab")?, row.get("attempts")?)))
    }

    pub fn hands_raised_since(&self, earliest: Timestamp) -> Result<HashMap<PlayerId, Hand>> {
        let sql = "SELECT player, since_ms, question FROM hands WHERE since_ms >= ?";
        let rows = self.rows(sql, [earliest.as_millisecond()], |row| {
            let hand = Hand { since: time(row.get("since_ms")?)?, question: row.get("question")? };
            Ok((row.get("player")?, hand))
        });
        rows.map(HashMap::from_iter)
    }

    /// `None` lowers it.
    pub fn set_hand(&self, player: PlayerId, hand: Option<&Hand>) -> Result<()> {
        self.execute("DELETE FROM hands WHERE player = ?", [player])?;
        if let Some(Hand { since, question }) = hand {
            let sql = "INSERT INTO hands VALUES (?, ?, ?)";
            self.execute(sql, params![player, since.as_millisecond(), question])?;
        }
        Ok(())
    }
}
