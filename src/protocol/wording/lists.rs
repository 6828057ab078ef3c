//! Lists of sessions, players and racers, and the longer news of a race.

use crate::game::setup::Setup;
use crate::game::{Outcome, race_again};
use crate::model::{Identity, RaceId, Role};
use crate::protocol::records::{LeaderRow, Placing, RaceTable, SessionSummary, WhoRow};
use crate::replay::outcome_name;
use crate::text::{brief_duration, counted, table};

/// `command` is the one that lists older ones.
pub fn sessions(sessions: &[SessionSummary], has_more: bool, command: &str) -> String {
    let Some(oldest) = sessions.last() else { return "No sessions.".into() };
    let rows = sessions.iter().map(|row| {
        let kind = match (&row.exercise, row.race) {
            (Some(exercise), _) => format!(" (exercise {exercise})"),
            (None, Some(race)) => format!(" (race {race})"),
            (None, None) => String::new(),
        };
        vec![
            row.session.to_string(),
            format!("{}{kind}", row.game),
            outcome_name(row.outcome).to_owned(),
            format!("{} ago", brief_duration(row.age_seconds)),
            format!("{} {}", row.player, row.name.as_deref().unwrap_or_default()),
        ]
    });
    let mut text = table(&["Session", "Game", "Outcome", "Started", "Player"], rows);
    if has_more {
        text += &format!("For older ones, type {command} {}", oldest.session);
    }
    text
}

pub fn leaders(leaders: &[LeaderRow]) -> String {
    if leaders.is_empty() {
        return "Nobody is ranked yet. Claim a /name and finish a wumpus without seed=, c, r or hint."
            .into();
    }
    let rows = leaders.iter().map(|leader| {
        vec![
            format!("{}.", leader.rank),
            Identity::shown_as(&leader.player, &leader.staff),
            leader.clean_wins.to_string(),
            leader.wins.to_string(),
            leader.average_turns.map_or("-".to_owned(), |turns| format!("{turns:.1}")),
            leader.played.to_string(),
        ]
    });
    table(&["#", "Player", "Clean wins", "Wins", "Average turns", "Played"], rows)
        + "A clean win takes no needless risk. Undone turns and risks count."
}

pub fn who(players: &[WhoRow], total: usize) -> String {
    let rows = players.iter().map(|row| {
        vec![
            row.player.clone() + if row.role == Role::Staff { " (staff)" } else { "" },
            row.doing.clone(),
            row.r#move.map(|number| number.to_string()).unwrap_or_default(),
            brief_duration(row.idle_seconds),
            row.name.clone().unwrap_or_default(),
        ]
    });
    let name_title = if players.iter().any(|row| row.name.is_some()) { "Name" } else { "" };
    let mut text = table(&["Player", "Game", "Move", "Idle", name_title], rows);
    if total > players.len() {
        text += &format!("... and {} more, {total} in all.", total - players.len());
    }
    text
}

pub fn opened(
    race: RaceId,
    minutes: u32,
    is_for_class: bool,
    section: Option<&str>,
    is_yours: bool,
) -> String {
    let invited = section.map_or("the whole class".to_owned(), |name| format!("section {name}"));
    match (is_for_class, is_yours) {
        (true, true) => {
            format!("Race {race} is open, and {invited} is invited to /join. Type /go to start it.")
        }
        (true, false) => format!("Race {race} is open to {invited}. Type /join to take part."),
        (false, _) => format!(
            "Race {race} is open, with a limit of {}. Others type /join {race}. Type /go to start it.",
            counted(minutes, "minute")
        ),
    }
}

pub fn progress(Placing { player, staff, outcome, turns, .. }: &Placing) -> String {
    let player = Identity::shown_as(player, staff);
    match outcome {
        Some(Outcome::Stopped) => format!("{player} has left the race"),
        Some(outcome) => format!("{player} has finished ({outcome}, {})", counted(turns, "turn")),
        None => format!("{player} is the first to take turn {turns}"),
    }
}

pub fn result(RaceTable { race, standings, .. }: &RaceTable, setup: &Setup) -> String {
    let rows = standings.iter().zip(1..).map(|(placing, number)| {
        let has_won = placing.outcome == Some(Outcome::Won);
        vec![
            if has_won { format!("{number}.") } else { "-".to_owned() },
            Identity::shown_as(&placing.player, &placing.staff),
            outcome_name(placing.outcome).to_owned(),
            placing.needless_risks.map(|risks| risks.to_string()).unwrap_or_default(),
            placing.turns.to_string(),
            placing.ms.map(|ms| format!("{:.1}s", ms as f64 / 1000.0)).unwrap_or_default(),
        ]
    });
    let table = table(&["#", "Player", "Outcome", "Risks", "Turns", "Time"], rows);
    format!("Race {race} is over. Standings:\n{table}{}", race_again(setup))
}
