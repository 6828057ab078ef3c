//! A replay as one HTML file, which holds the page's own viewer and needs no server.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::Path;
use axum::response::Html;
use axum::routing::get;
use serde_json::{Map, Value, json};

use super::api::Asker;
use super::assets::Assets;
use super::site::Site;
use crate::game::rules::Secrets;
use crate::model::{Refusal, RefusalCode, SessionId};
use crate::protocol::ServerEvent;
use crate::replay::{frames, rebuild};
use crate::server::queries::replays::ReplayPermit;
use crate::session::Recording;

/// The file holds every frame, at up to about a kilobyte each.
pub const MOST_LINES: usize = 2_000;

/// What an attempt was made for. A recording does not say.
#[derive(Default)]
pub struct Grading {
    pub lab: Option<String>,
    pub exercise: Option<String>,
    /// The points earned, and what the exercise is worth. Only the lab's file tells.
    pub points: Option<(f64, f64)>,
}

pub fn routes() -> Router<Arc<Site>> {
    Router::new().route("/api/replay/{session}/html", get(download))
}

async fn download(
    Asker { server, me }: Asker,
    Path(session): Path<SessionId>,
) -> Result<Html<String>, Refusal> {
    let replay = ReplayPermit::open(&server, &me, Some(session)).await?;
    let grading = match replay.introduce(&server, &me).await? {
        ServerEvent::ReplayOpened { summary, .. } => Grading {
            points: summary.score.zip(summary.points),
            lab: summary.lab,
            exercise: summary.exercise,
        },
        _ => Grading::default(),
    };
    let timeline = replay.timeline(&server, &me).await?;
    // It is slow work, so it waits in the same queue as loading a session does.
    let page = server.load_for(&me, move |_| {
        Ok(graded_replay_page(timeline.recording(), replay.secrets(), &grading))
    });
    page.await?.map(Html)
}

/// The whole file. It names the player by handle only.
pub fn graded_replay_page(
    recording: &Recording,
    secrets: Secrets,
    grading: &Grading,
) -> Result<String, Refusal> {
    let Recording { id, player, setup, entries, .. } = recording;
    if entries.len() > MOST_LINES {
        return Err(RefusalCode::BadArgument.because(format!(
            "Session {id} has {} lines, and an HTML replay holds at most {MOST_LINES}. \
             `wumpd export --format jsonl` takes any length.",
            entries.len()
        )));
    }
    let mut table = ValueTable::default();
    let frames: Vec<_> = frames(recording).map(|it| table.add(json!(it.data(secrets)))).collect();
    let (score, points) = grading.points.unzip();
    let session = json!({
        "summary": {
            "session": id,
            "game": setup.game,
            "task": setup.options.exercise,
            "player": player,
            "started": recording.started,
            "outcome": recording.outcome,
            "lab": grading.lab,
            "exercise": grading.exercise,
            "share": rebuild(recording).ok().and_then(|session| session.standing().share),
            "score": score,
            "points": points,
        },
        "frames": frames,
        "values": table.values,
    });
    let text = |name| Assets::text(name).unwrap_or_default();
    // The session goes in last, so that nothing a player typed is taken for one of these marks.
    Ok(text("draw/exported.html")
        .replace("/*STYLE*/", &["style/base.css", "style/stage.css"].map(text).concat())
        .replace("/*MODULES*/", &in_script(&modules()))
        .replace("/*SESSION*/", &in_script(&session)))
}

/// The source of each module of the viewer, by file name. They import only each other.
fn modules() -> Value {
    let module = |path: &str| {
        let name = path.strip_prefix("draw/").filter(|name| name.ends_with(".js"))?;
        Some((name.to_owned(), Assets::text(path)?.into()))
    };
    Assets::iter().filter_map(|path| module(&path)).collect::<Map<_, _>>().into()
}

/// Only a `<` can end a script element. In JSON it is always within a string, where it has an escape.
fn in_script(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// Holds each distinct JSON value once, since a frame is mostly the same as the one before it. An
/// array or object in it holds the indices of its parts.
#[derive(Default)]
struct ValueTable {
    values: Vec<Value>,
    indices: HashMap<String, usize>,
}

impl ValueTable {
    /// Returns the value's index.
    fn add(&mut self, value: Value) -> usize {
        let flat = match value {
            Value::Array(items) => items.into_iter().map(|item| self.add(item)).collect(),
            Value::Object(fields) => {
                fields.into_iter().map(|(name, field)| (name, self.add(field))).collect()
            }
            Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => value,
        };
        *self.indices.entry(flat.to_string()).or_insert_with(|| {
            self.values.push(flat);
            self.values.len() - 1
        })
    }
}
