//! `wumpd sessions`

use anyhow::{Result, ensure};
use jiff::Timestamp;
use serde_json::json;
use strum::VariantNames;

use super::support::console::{note, print};
use super::support::dates;
use crate::game::{Game, Outcome};
use crate::lab::roster;
use crate::model::Owner;
use crate::replay::outcome_name;
use crate::store::{Db, Filter, Folder, SessionRow};
use crate::text::{counted, listed, table};

#[derive(clap::Args)]
pub struct Args {
    /// Only this player's: a handle, or a student's id or name
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    #[arg(long, value_parser = game, help = format!("Only {}", listed(Game::all(), "or")))]
    game: Option<Game>,
    /// Only those that ended so, or `unfinished`
    #[arg(long, value_parser = outcome)]
    outcome: Option<WantedOutcome>,
    /// Only those started from this date or time on
    #[arg(long, value_name = "DATE", value_parser = dates::moment)]
    since: Option<Timestamp>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy)]
struct WantedOutcome(Option<Outcome>);

fn game(text: &str) -> Result<Game, String> {
    text.parse().map_err(|_| format!("choose {}", listed(Game::VARIANTS, "or")))
}

fn outcome(text: &str) -> Result<WantedOutcome, String> {
    match text.parse() {
        Ok(outcome) => Ok(WantedOutcome(Some(outcome))),
        Err(_) if text.eq_ignore_ascii_case(outcome_name(None)) => Ok(WantedOutcome(None)),
        Err(_) => Err(format!("choose {} or unfinished", Outcome::VARIANTS.join(", "))),
    }
}

fn owner(db: &Db, name: &str) -> Result<Owner> {
    match name.to_lowercase().strip_prefix("guest-").and_then(|number| number.parse().ok()) {
        Some(number) => Ok(Owner::Guest(number)),
        None => Ok(Owner::Player(roster::find(db, name, true)?.id)),
    }
}

pub fn run(args: Args, folder: &Folder) -> Result<()> {
    let db = folder.read()?;
    let found = db.search(&Filter {
        owner: args.player.map(|name| owner(&db, &name)).transpose()?,
        game: args.game,
        outcome: args.outcome.and_then(|ending| ending.0),
        is_finished: args.outcome.map(|ending| ending.0.is_some()),
        since: args.since,
        ..Filter::default()
    })?;
    let lengths = db.lengths(found.rows.iter().map(|row| row.id))?;
    let rows = found.rows.iter().zip(lengths);
    if found.rows.is_empty() {
        note("No sessions.");
    } else if args.json {
        print(rows.map(json_line).collect::<String>())?;
    } else {
        let titles = ["ID", "Started", "Player", "Game", "Outcome", "Lines", "Exercise", "Name"];
        print(table(&titles, rows.map(cells)))?;
    }
    found.unreadable.iter().for_each(note);
    ensure!(found.unreadable.is_empty(), "left out {}", counted(found.unreadable.len(), "session"));
    Ok(())
}

fn cells((row, lines): (&SessionRow, u32)) -> Vec<String> {
    vec![
        row.id.to_string(),
        dates::local(row.started),
        row.player.clone(),
        row.setup.game.to_string(),
        outcome_name(row.standing.outcome).to_owned(),
        lines.to_string(),
        row.attempt.as_ref().map(|it| format!("{}/{}", it.lab, it.exercise)).unwrap_or_default(),
        row.name.clone(),
    ]
}

fn json_line((row, lines): (&SessionRow, u32)) -> String {
    let standing = row.standing.outcome.map(|_| row.standing);
    let object = json!({
        "id": row.id,
        "started": row.started,
        "player": row.player,
        "name": row.name,
        "game": row.setup.game,
        "outcome": row.standing.outcome,
        "lines": lines,
        "turns": standing.map(|it| it.turns),
        "needless_risks": standing.map(|it| it.needless_risks),
        "lab": row.attempt.as_ref().map(|it| &it.lab),
        "exercise": row.attempt.as_ref().map(|it| &it.exercise),
        "share": row.standing.share,
        "race": row.race,
    });
    format!("{object}\n")
}
