//! A session as the database keeps it, apart from its lines.

use jiff::Timestamp;
use rusqlite::Row;

use super::{parse, time, unreadable};
use crate::game::digest::Digest;
use crate::game::setup::Setup;
use crate::model::{GuestId, Owner, RaceId, SessionId};
use crate::session::Standing;

/// The exercise that a session is an attempt at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub lab: String,
    pub exercise: String,
}

#[derive(Clone)]
pub struct NewSession {
    pub owner: Owner,
    pub setup: Setup,
    pub digest: Digest,
    pub started: Timestamp,
    pub attempt: Option<Attempt>,
    pub race: Option<RaceId>,
    pub standing: Standing,
}

/// A stored session, without its lines.
#[derive(Clone, Debug)]
pub struct SessionRow {
    pub id: SessionId,
    pub owner: Owner,
    /// The owner's handle.
    pub player: String,
    /// The owner's real name, if they are on the class list.
    pub name: String,
    pub setup: Setup,
    pub digest: Digest,
    pub started: Timestamp,
    pub touched: Timestamp,
    pub attempt: Option<Attempt>,
    pub race: Option<RaceId>,
    pub standing: Standing,
}

impl SessionRow {
    /// [`Self::read`] takes these by position, since finding them by name took most of its time.
    pub(super) const SELECT: &str = "
        SELECT s.id, player, guest, handle, name,
               game, seed, options, rules, digest,
               started_ms, touched_ms, lab, exercise, race,
               outcome, turns, risks, ranked, share
        FROM sessions s LEFT JOIN players ON players.id = player";

    pub(super) fn read(row: &Row) -> rusqlite::Result<Self> {
        let guest = row.get::<_, Option<GuestId>>(2)?.unwrap_or(GuestId(0));
        let text = |column: usize| row.get::<_, Option<String>>(column);
        Ok(Self {
            id: row.get(0)?,
            owner: row.get::<_, Option<_>>(1)?.map_or(Owner::Guest(guest), Owner::Player),
            player: text(3)?.unwrap_or_else(|| guest.handle()),
            name: text(4)?.unwrap_or_default(),
            setup: Setup {
                game: parse(row.get(5)?)?,
                seed: row.get::<_, i64>(6)?.cast_unsigned(),
                options: serde_json::from_str(&row.get::<_, String>(7)?).map_err(unreadable)?,
                rules: row.get(8)?,
            },
            digest: Digest(row.get(9)?),
            started: time(row.get(10)?)?,
            touched: time(row.get(11)?)?,
            attempt: text(12)?.zip(text(13)?).map(|(lab, exercise)| Attempt { lab, exercise }),
            race: row.get(14)?,
            standing: Standing {
                outcome: text(15)?.map(parse).transpose()?,
                turns: row.get(16)?,
                needless_risks: row.get(17)?,
                ranked: row.get(18)?,
                share: row.get(19)?,
            },
        })
    }
}
