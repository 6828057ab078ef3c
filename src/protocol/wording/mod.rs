//! The words of every server event: whole lines, or nothing. This is the one `match` over them,
//! so a new event does not compile until it has its words.

mod labs;

mod lists;

pub use labs::span;

use std::fmt;

use super::event::ServerEvent;
use super::records::{GoodbyeReason, Lost};
use super::state::Activity;
use crate::model::{Identity, Role};
use crate::replay::outcome_name;
use crate::session::first_line;
use crate::text::counted;

pub const VIEWER_HELP: &str = "\
Press Enter for the next line. Type b to go back, a number or end to jump,
list for the transcript from here, and q to leave the replay.
";

impl fmt::Display for ServerEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = words(self);
        let needs_line_end = !words.is_empty() && !words.ends_with('\n');
        write!(f, "{words}{}", if needs_line_end { "\n" } else { "" })
    }
}

fn words(event: &ServerEvent) -> String {
    use ServerEvent::*;
    let shown = Identity::shown_as;
    match event {
        Info { text } | Help { text } | Goodbye { why: Some(text), .. } => text.clone(),
        Goodbye { reason, why: None } => goodbye(*reason).to_owned(),

        Named { player, code } => format!(
            "You are now {player}. Your code is {code}\n\
             Write it down: it is shown only once. Type /login and the code to come back."
        ),
        Renamed { player } => format!("You are now {player}. Your code stays the same."),
        GuestKey { code } => format!(
            "If this connection breaks, type /login {code} within a minute\n\
             to be the same guest. For a code that lasts, claim a /name."
        ),
        LoggedIn { player, role, in_full, about_labs } => {
            let as_seen = format!(" The class sees you as {player}.");
            let as_seen = if *role == Role::Student { as_seen.as_str() } else { "" };

            format!("Welcome, {in_full}.{as_seen}\n{about_labs}")
        }
        LoggedOut { guest } => format!("You are logged out, and are now {guest}."),
        NotRestored { what } => not_restored(*what).to_owned(),

        SessionStarted { session, setup, .. } | SessionResumed { session, setup, .. } => {
            first_line(*session, setup)
        }
        SessionSetAside { session, can_resume: false } => {
            format!("Your session {session} ends with its race.")
        }
        SessionSetAside { session, can_resume: true } => {
            format!("Your session {session} is set aside. To go on with it, type /resume {session}")
        }
        SessionEnded { last_line, .. } => last_line.clone(),
        SessionTaken { session } => format!(
            "Another connection of yours has resumed session {session}, so it is no longer here."
        ),
        FreePlayStopped { session, why } => format!("Your session {session} is set aside. {why}"),
        SessionStopped { reply, .. } | RaceStarted { reply } => reply.text.clone(),
        Resumable { session, count, game, exercise } => format!(
            "You have {}. To go on with the latest, {}, type /resume {session}",
            counted(count, "unfinished session"),
            exercise.as_ref().map_or(game.to_string(), |name| format!("the exercise {name}"))
        ),
        Sessions { sessions, more, command } => lists::sessions(sessions, *more, command),
        History(history) => history.to_string(),
        Top { leaders } => lists::leaders(leaders),

        ReplayOpened { session, game, player, outcome, lines, .. } => format!(
            "Replay of session {session}: {game} by {player}, {}, {}.\n{}",
            counted(lines, "line"),
            outcome_name(*outcome),
            VIEWER_HELP
        ),
        Frame { words, .. } | Transcript { words, .. } => words.clone(),
        ReplayClosed => String::new(),

        Who { players, total } => lists::who(players, *total),
        Said { to: None, message } => format!("You say: {message}"),
        Said { to: Some(player), message } => format!("You tell {player}: {message}"),
        Chat { from, message, private, staff } => {
            let speaker = shown(from, staff);
            format!("{speaker} {}: {message}", if *private { "tells you" } else { "says" })
        }
        Announcement { message, staff, .. } => {
            format!("Announcement from {staff} (staff): {message}")
        }
        Quiet { on: true } => {
            "You are quiet, and hear no chat. Type /quiet again to undo that.".into()
        }
        Quiet { on: false } => "You hear chat again.".into(),
        Muted { on } => format!("Staff have {} you.", if *on { "muted" } else { "unmuted" }),
        Missed { count } => format!("You fell behind, and missed {}.", counted(count, "message")),

        Private { on: true } => {
            "You are private: only staff can watch you. Type /private again to undo that.".into()
        }
        Private { on: false } => "Others can watch you again.".into(),
        Watching { player, staff, view } => {
            let player = &shown(player, staff);
            format!("You are watching {player}. Type /lobby to stop.\n{}", place(player, view))
        }
        Watched { player, input: Some(line), reply, .. } => {
            format!("{player} types: {line}\n{}", reply.text)
        }
        Watched { input: None, reply, .. } => reply.text.clone(),
        FellBehind { player, view } => {
            format!("You fell behind, so some moves are skipped.\n{}", place(player, view))
        }
        WatchEnded { player, by_choice: true } => format!("You stop watching {player}."),
        WatchEnded { player, by_choice: false } => {
            format!(
                "You are no longer watching {player}, who has left or is now playing in private."
            )
        }
        WatcherJoined { player, staff: staff @ Some(_) } => {
            format!("{} is watching you.", shown(player, staff))
        }
        WatcherJoined { player, staff: None } => {
            format!("{player} is watching you. Type /private to forbid it.")
        }
        WatcherLeft { player, staff } => {
            format!("{} has stopped watching you.", shown(player, staff))
        }

        RaceOpened { race, minutes, for_class, section, yours } => {
            lists::opened(*race, *minutes, *for_class, section.as_deref(), *yours)
        }
        RaceJoined { race, racers, host, yours: true, .. } => format!(
            "You have joined race {race}, making {racers}. Wait for {} to start it.",
            host.as_deref().unwrap_or("staff")
        ),
        RaceJoined { race, player, staff, racers, yours: false, .. } => {
            format!("Race {race}: {} has joined, making {racers}.", shown(player, staff))
        }
        RaceRejoined { race } => format!("You still have your place in race {race}."),
        RaceLeft { race, why: None } => format!("You have left race {race}."),
        RaceLeft { race, why: Some(why) } => format!("Race {race} goes on without you. {why}"),
        RaceHost { race, player, staff } => format!(
            "Race {race}: the host has left. {} is the host now, and starts it with /go.",
            shown(player, staff)
        ),
        RaceProgress { race, placing, hunting } | RaceFinish { race, placing, hunting } => {
            format!("Race {race}: {}. {hunting} still hunting.", lists::progress(placing))
        }
        RaceDropout { race, player, staff, hunting } => {
            format!(
                "Race {race}: {} has dropped out. {hunting} still hunting.",
                shown(player, staff)
            )
        }
        RaceOver { standings, setup } => lists::result(standings, setup),
        RaceCancelled { race } => format!("Race {race}: it is called off."),

        Lab(overview) => labs::overview(overview),
        Attempt { exercise, attempt, attempts, points, instructions, .. } => format!(
            "Exercise {exercise}, attempt {attempt} of {attempts}, for {}.\n{instructions}",
            counted(points, "point")
        ),
        Scored { score, points } => {
            format!("This attempt earns {score} of {points} points. Type /lab for all your scores.")
        }
        HandIn { directions, .. } => directions.clone(),
        SubmissionChecked { submission } => {
            format!("{submission} To read the report, type /submission {}", submission.submission)
        }
        Submission(detail) => detail.to_string(),
        TimeLeft { exercise, seconds } => {
            format!(
                "The exercise {exercise} closes in {}.",
                counted(seconds.div_ceil(60), "minute")
            )
        }
        ExerciseClosed { why, .. } => format!("{why} Your attempt keeps its score so far."),
        Timetable { statuses, extended_by_minutes } => {
            labs::timetable(statuses, *extended_by_minutes)
        }
        Hand { player, name, message } => {
            format!("{name} ({player}) has raised a hand. {message}").trim_end().to_owned()
        }
        HandLowered => "Staff have lowered your hand.".into(),
        ClassBoard(board) => labs::board(board),
        FullTimetable(timetable) => timetable.to_string(),
        Report(report) => report.to_string(),
        AttemptGranted { exercise } => {
            format!("Staff have given you another attempt at {exercise}.")
        }
        CodeIssued { player, name, code } => format!(
            "The new code of {name} ({player}) is {code}\n\
             It is shown only once. The old one no longer works."
        ),
        LabsEdited { changes, warnings } => {
            let changes: String = changes.iter().map(|change| format!("{change}\n")).collect();
            changes + &labs::warnings(warnings)
        }
    }
}

/// The sentence by which everyone learns when an exercise is open. `status` is like `open until…`.
pub fn exercise_is(exercise: &str, status: &str) -> String {
    format!("The exercise {exercise} is {status}.")
}

fn goodbye(reason: GoodbyeReason) -> &'static str {
    match reason {
        GoodbyeReason::Quit | GoodbyeReason::Foreign | GoodbyeReason::Full => "Goodbye.",
        GoodbyeReason::Shutdown => "The server is shutting down. Goodbye.",
        GoodbyeReason::Idle => "Closing this connection, as it has been idle too long. Goodbye.",
        GoodbyeReason::Evicted => {
            "The connection limit is reached. This one was idle longest, so it makes room for a \
             newcomer. Goodbye."
        }
        GoodbyeReason::Kicked => "Staff have closed this connection. Goodbye.",
        GoodbyeReason::Revoked => "Your code no longer works. Ask staff for a new one. Goodbye.",
        GoodbyeReason::Replaced => "A newer connection of yours has replaced this one. Goodbye.",
    }
}

fn not_restored(what: Lost) -> &'static str {
    match what {
        Lost::Race => "You were away for over a minute, so your race went on without you.",
        Lost::Watch => "The watch that you had on could not be restored.",
        Lost::Private => "You were away for over a minute, so you are no longer /private.",
    }
}

/// Where a watched player stands, in the game's own words.
fn place(player: &str, view: &Option<Box<Activity>>) -> String {
    let Some(activity) = view else { return format!("{player} is in the lobby.") };
    let drawing = activity.prompt.view.drawing().map(|event| event.to_string());
    format!(
        "{player} is in session {}, {}:\n{}{}",
        activity.session,
        activity.describe(),
        drawing.unwrap_or_default(),
        activity.prompt
    )
}
