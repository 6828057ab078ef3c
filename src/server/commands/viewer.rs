//! `/replay`: steps through a stored session over the connection.

use serde_json::{Value, json};

use super::sessions::{SESSION_ID, mine, newest, not_yours};
use super::{Answer, optional_number};
use crate::game::words::{Words, number, wrong};
use crate::model::Code;
use crate::replay::{Frame, Timeline, outcome_name};
use crate::server::message::{Message, Reply};
use crate::server::player::Player;
use crate::store::Filter;
use crate::text::counted;

pub const HELP: &str = "\
Press Enter for the next line. Type b to go back, a number or end to jump,
list for the transcript from here, and q to leave the replay.
";

const LINES_LISTED: usize = 50;

pub struct Viewer {
    timeline: Timeline,
    at: usize,
}

pub async fn open(player: &mut Player, id: &str) -> Answer {
    let is_staff = player.me().is_staff();
    let row = match optional_number(id, SESSION_ID)? {
        Some(id) => {
            let visible = if is_staff { Filter::default() } else { mine(player) };
            newest(player, 1, Filter { id: Some(id), ..visible })
                .await?
                .pop()
                .ok_or_else(|| not_yours(id))?
        }
        None => {
            let latest =
                newest(player, 1, Filter { is_finished: Some(true), ..mine(player) }).await?.pop();
            latest.ok_or_else(|| {
                Code::NotFound.because("You have no finished session to replay yet.")
            })?
        }
    };
    let id = row.id;
    if !is_staff && row.standing.outcome.is_none() {
        return Err(Code::WrongState.because(format!(
            "Session {id} is not finished, and a replay would give it away. To go on, type \
             /resume {id}"
        )));
    }
    if !is_staff && row.race.is_some_and(|race| player.server.races.unfinished(race).is_some()) {
        return Err(Code::Disabled.because("That race is still on. Replay it once it is over."));
    }
    let load = move |db: &crate::store::Db| Ok(db.recording(id)?.map(|(_, it)| Timeline::new(it)));
    let timeline = player.server.store.report(load).await?.ok_or_else(|| not_yours(id))?;

    let (game, lines, outcome) = (row.setup.game, timeline.last(), timeline.recording().outcome);
    let text = format!(
        "Replay of session {id}: {game} by {}, {}, {}.\n{HELP}",
        row.player,
        counted(lines, "line"),
        outcome_name(outcome)
    );
    let opened = Message::new("replay_opened", text)
        .with_fields_of(
            json!({ "session": id, "game": game, "player": row.player, "outcome": outcome }),
        )
        .with("name", is_staff.then_some(row.name))
        .with("lines", lines);
    let left = Reply::from(player.stop_watching());
    let viewer = player.viewer.insert(Box::new(Viewer { timeline, at: 0 }));
    Ok(left.then(opened).then(viewer.show()))
}

pub async fn step(player: &mut Player, line: &str) -> Answer {
    let Some(viewer) = &mut player.viewer else { return Ok(Reply::default()) };
    let line = line.to_lowercase();
    let mut words = Words::new(&line);
    let (word, last) = (words.next().unwrap_or("n"), viewer.timeline.last());
    let line_number = |word| {
        let number = number(word).and_then(|it| usize::try_from(it).ok()).filter(|it| *it <= last);
        number.ok_or_else(|| {
            wrong(word, &format!("a line from 0 to {last}, or one of n, b, list, end and q"))
        })
    };
    let target = match word {
        "list" => {
            let from = words.next().map_or(Ok(viewer.at), line_number)?;
            return words.finish("list 12").map(|()| viewer.list(from).into());
        }
        "help" | "h" | "?" => return Ok(Message::new("help", HELP).into()),
        "q" | "x" | "quit" => None,
        "n" | "next" if viewer.at == last => {
            return Err(Code::WrongState
                .because("That was the last line. Type b to go back, or q to leave."));
        }
        "n" | "next" => Some(viewer.at + 1),
        "b" | "back" => Some(viewer.at.saturating_sub(1)),
        "end" => Some(last),
        _ => Some(line_number(word)?),
    };
    words.finish(word)?;
    let Some(target) = target else {
        player.viewer = None;
        return Ok(Message::new("replay_closed", "").into());
    };
    viewer.at = target;
    Ok(viewer.show().into())
}

impl Viewer {
    fn show(&self) -> Message {
        let frame = self.timeline.frame(self.at);
        // Staff can open a session that is still being played, perhaps on the projector.
        let is_over = self.timeline.recording().outcome.is_some();
        let drawing = if is_over { frame.session.reveal() } else { String::new() };
        let (last, transcript) = (self.timeline.last(), frame.transcript(true));
        let text =
            format!("--- line {} of {last} ---\n{drawing}{}", self.at, transcript.trim_end());
        Message::new("frame", text)
            .with_fields_of(words_of(&frame))
            .with("events", &frame.step.events)
            .with("view", frame.session.prompt())
            .with("hidden", frame.session.hidden().filter(|_| is_over))
    }

    fn list(&self, from: usize) -> Message {
        let frames: Vec<_> = self.timeline.frames_from(from).take(LINES_LISTED).collect();
        let text: String = frames.iter().map(|frame| frame.transcript(true)).collect();
        Message::new("transcript", text)
            .with("frames", frames.iter().map(words_of).collect::<Vec<_>>())
    }
}

fn words_of(frame: &Frame) -> Value {
    json!({
        "line": frame.number,
        "ms": frame.elapsed_ms,
        "input": frame.input,
        "output": frame.output,
        "verdict": frame.step.verdict.as_ref().map(<&str>::from),
        "explanation": frame.explanation(),
    })
}
