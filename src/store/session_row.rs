//! A session as the database keeps it, apart from its lines.

use std::str::FromStr;

use jiff::Timestamp;
use rusqlite::Row;
use rusqlite::types::FromSql;

use super::error::Unreadable;
use crate::game::Game;
use crate::game::digest::Digest;
use crate::game::setup::Setup;
use crate::model::{GuestId, Owner, RaceId, SessionId};
use crate::session::Standing;
use crate::text::{counted, quoted};

/// The exercise that a session is an attempt at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub lab: String,
    pub exercise: String,
    /// An edit of the lab file may give the exercise another, and the attempt then counts no more.
    pub game: Game,
}

/// A session that is about to be stored.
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
    /// When it last started, resumed or changed its result.
    pub touched: Timestamp,
    pub attempt: Option<Attempt>,
    pub race: Option<RaceId>,
    pub standing: Standing,
}

impl SessionRow {
    pub(super) const SELECT: &str = "
        SELECT s.id AS id, player, guest, handle, name, game, seed, options, rules, digest,
               started_ms, touched_ms, lab, exercise, race, outcome, turns, risks, ranked, share
        FROM sessions s LEFT JOIN players ON players.id = player";

    pub(super) fn read(id: SessionId, row: &Row) -> Result<Self, Unreadable> {
        let owner = owner(row).map_err(|cause| Unreadable { id, owner: None, cause })?;
        Self::read_rest(id, owner, row).map_err(|cause| Unreadable {
            id,
            owner: Some(owner),
            cause,
        })
    }

    fn read_rest(id: SessionId, owner: Owner, row: &Row) -> Result<Self, String> {
        let text = |name| column::<Option<String>>(row, name);
        let attempt = text("lab")?.zip(text("exercise")?);
        let setup = setup(row)?;
        Ok(Self {
            id,
            owner,
            player: match owner {
                Owner::Guest(guest) => guest.handle(),
                Owner::Player(_) => text("handle")?.ok_or("its player is not stored")?,
            },
            name: text("name")?.unwrap_or_default(),
            setup,
            digest: Digest(column(row, "digest")?),
            started: time(row, "started_ms")?,
            touched: time(row, "touched_ms")?,
            attempt: attempt.map(|(lab, exercise)| Attempt { lab, exercise, game: setup.game }),
            race: column(row, "race")?,
            standing: Standing {
                outcome: text("outcome")?.map(|word| known("outcome", &word)).transpose()?,
                turns: column(row, "turns")?,
                needless_risks: column(row, "risks")?,
                ranked: column(row, "ranked")?,
                share: column(row, "share")?,
            },
        })
    }

    /// Compares the stored result with the one that running the session again has given.
    pub fn check_result(&self, replayed: &Standing) -> Result<(), String> {
        let describe = |standing: &Standing| {
            let mut parts = vec![match standing.share {
                Some(share) => format!("a score of {}%", share * 100.0),
                None => "no score".to_owned(),
            }];
            // The rest is stored only when the session ends.
            if self.standing.outcome.is_some() {
                parts.push(counted(standing.needless_risks, "needless risk"));
                parts.push(counted(standing.turns, "turn"));
                parts.push(if standing.ranked { "a rank" } else { "no rank" }.to_owned());
            }
            parts
        };
        let mut pairs = describe(&self.standing).into_iter().zip(describe(replayed));
        match pairs.find(|(stored, replayed)| stored != replayed) {
            Some((stored, replayed)) => Err(format!(
                "session {} differs in its result: it is stored with {stored}, and replays with \
                 {replayed}",
                self.id
            )),
            None => Ok(()),
        }
    }
}

fn column<T: FromSql>(row: &Row, name: &str) -> Result<T, String> {
    row.get(name).map_err(|_| format!("its column '{name}' is damaged"))
}

fn known<T: FromStr>(what: &str, word: &str) -> Result<T, String> {
    word.parse()
        .map_err(|_| format!("its {what} {} is not one that this wumpd knows", quoted(word)))
}

fn time(row: &Row, name: &str) -> Result<Timestamp, String> {
    Timestamp::from_millisecond(column(row, name)?)
        .map_err(|_| format!("its column '{name}' is not a time"))
}

fn owner(row: &Row) -> Result<Owner, String> {
    match column(row, "player")? {
        Some(player) => Ok(Owner::Player(player)),
        None => Ok(Owner::Guest(column::<GuestId>(row, "guest")?)),
    }
}

fn setup(row: &Row) -> Result<Setup, String> {
    let setup = Setup {
        game: known("game", &column::<String>(row, "game")?)?,
        seed: column::<i64>(row, "seed")?.cast_unsigned(),
        options: serde_json::from_str(&column::<String>(row, "options")?)
            .map_err(|cause| format!("its options make no sense ({cause})"))?,
        rules: column(row, "rules")?,
    };
    setup.check()?;
    Ok(setup)
}
