//! Lists of sessions and of players, as tables.

use crate::model::{Identity, Role};
use crate::protocol::records::{LeaderRow, SessionSummary, WhoRow};
use crate::replay::outcome_name;
use crate::text::{brief_duration, table};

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
