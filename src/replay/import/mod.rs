//! Reads sessions from an exported file or from a server's log, text or JSON.
//!
//! Whatever is missing or unreadable is reported as a *fault*, which names its place in the file,
//! and what precedes it is still returned. A file is read once, from start to end.

mod assembly;
mod lines;
mod records;
#[cfg(test)]
mod tests;
mod text_log;

use std::io::{self, Read};

use jiff::Timestamp;

use self::assembly::{Assembly, Partial};
use self::lines::read_line;
use self::records::RecordReader;
use super::fact::Fact;
use crate::encoding;
use crate::game::{Game, Outcome};
use crate::model::SessionId;
use crate::session::Recording;
use crate::text::{counted, printable};

/// After so many, more would tell nothing new.
const MAX_FAULTS: usize = 100;
/// A listing follows so many sessions at a time, which takes about 5 MB.
const LISTING_WINDOW: usize = 20_000;

#[derive(Debug, Default)]
pub struct Imported {
    pub recordings: Vec<Recording>,
    pub faults: Vec<String>,
}

/// A session's row in the listing of a file.
#[derive(Debug)]
pub struct Summary {
    pub id: SessionId,
    pub started: Timestamp,
    pub player: String,
    pub game: Game,
    pub outcome: Option<Outcome>,
    pub lines: usize,
    /// It had not ended when so many others had started that the listing stopped following it.
    pub may_go_on: bool,
}

#[derive(Default)]
struct Faults {
    first: Vec<String>,
    more: usize,
}

/// Reads every session, or `only` one, into memory.
pub fn read(file: impl Read, only: Option<SessionId>) -> io::Result<Imported> {
    let mut recordings = Vec::new();
    let faults = each_recording(file, only, |recording| recordings.push(recording))?;
    Ok(Imported { recordings, faults })
}

/// Visits every session, or `only` one, as soon as it is whole. Returns the faults.
pub fn each_recording(
    file: impl Read,
    only: Option<SessionId>,
    mut visit: impl FnMut(Recording),
) -> io::Result<Vec<String>> {
    let mut assembly = Assembly::new();
    let mut hand_out = |partial: Partial, faults: &mut Faults| {
        faults.extend(partial.wrong_length());
        visit(partial.into_recording());
    };
    let mut faults = each_fact(file, |number, id, fact, faults| {
        if only.is_none_or(|only| only == id) {
            let is_end = matches!(fact, Fact::End { .. });
            faults.at_line(number, assembly.learn(id, fact));
            if is_end && let Some(partial) = assembly.close(id) {
                hand_out(partial, faults);
            }
        }
        Ok(())
    })?;
    while let Some(partial) = assembly.take_oldest(0) {
        hand_out(partial, &mut faults);
    }
    Ok(faults.into_list())
}

/// Returns the file's session if it has only one. If it has more, they go to `list`, by id.
pub fn read_or_list(
    file: impl Read,
    mut list: impl FnMut(Summary) -> io::Result<()>,
) -> io::Result<Imported> {
    let mut assembly = Assembly::new();
    let mut faults = each_fact(file, |number, id, fact, faults| {
        faults.at_line(number, assembly.learn(id, fact));
        assembly.keeps_entries &= assembly.started <= 1;
        let Some(oldest) = assembly.take_oldest(LISTING_WINDOW) else { return Ok(()) };
        assembly.keeps_entries = false;
        faults.extend(oldest.wrong_length());
        list(Summary { may_go_on: oldest.promised.is_none(), ..Summary::of(oldest) })
    })?;
    let mut recordings = Vec::new();
    while let Some(partial) = assembly.take_oldest(0) {
        faults.extend(partial.wrong_length());
        if assembly.keeps_entries {
            recordings.push(partial.into_recording());
        } else {
            list(Summary::of(partial))?;
        }
    }
    Ok(Imported { recordings, faults: faults.into_list() })
}

/// Calls `learn` with each fact and the number of its line.
fn each_fact(
    file: impl Read,
    mut learn: impl FnMut(usize, SessionId, Fact, &mut Faults) -> io::Result<()>,
) -> io::Result<Faults> {
    let mut text = encoding::reader(file);
    let mut records = RecordReader::default();
    let mut faults = Faults::default();
    let mut line = Vec::new();
    let mut number = 0;
    while read_line(&mut text, &mut line)? {
        number += 1;
        match records.fact(&String::from_utf8_lossy(&line)) {
            Ok(Some((id, fact))) => learn(number, id, fact, &mut faults)?,
            Ok(None) => {}
            Err(fault) => faults.at_line(number, Err(fault)),
        }
    }
    Ok(faults)
}

impl Summary {
    fn of(partial: Partial) -> Self {
        let Recording { id, started, player, setup, outcome, .. } = partial.recording;
        let lines = partial.length;
        Self { id, started, player, game: setup.game, outcome, lines, may_go_on: false }
    }
}

impl Faults {
    fn extend(&mut self, fault: Option<String>) {
        match fault {
            Some(fault) if self.first.len() < MAX_FAULTS => self.first.push(fault),
            Some(_) => self.more += 1,
            None => {}
        }
    }

    fn at_line(&mut self, number: usize, result: Result<(), String>) {
        self.extend(result.err().map(|fault| format!("line {number}: {}", printable(&fault))));
    }

    fn into_list(mut self) -> Vec<String> {
        if self.more > 0 {
            self.first.push(format!("and {} like these", counted(self.more, "more fault")));
        }
        self.first
    }
}
