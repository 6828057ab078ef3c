//! The longer news of a race.

use crate::game::setup::Setup;
use crate::game::{Outcome, race_again};
use crate::model::{Identity, RaceId};
use crate::protocol::records::{Placing, RaceTable};
use crate::replay::outcome_name;
use crate::text::{counted, table};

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
