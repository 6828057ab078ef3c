//! A replay as one HTML file, which holds the page's own viewer and needs no server.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::Path;
use axum::response::Html;
use axum::routing::get;
use serde_json::{Value, json};

use super::api::Asker;
use super::assets;
use super::site::Site;
use crate::game::rules::Secrets;
use crate::model::{Refusal, RefusalCode, SessionId};
use crate::replay::{frames, outcome_name};
use crate::server::queries::replays::Replay;
use crate::session::Recording;

/// The file holds every frame, at up to about a kilobyte each.
const MOST_LINES: usize = 2_000;

const STYLES: [&str; 3] = ["style/base.css", "style/split.css", "style/drawings.css"];
/// A page on disk cannot import, so these become one module. Each follows those that it imports,
/// each import is one line, and no two define the same name.
const SCRIPTS: [&str; 10] = [
    "draw/dom.js",
    "draw/parts.js",
    "draw/cave.js",
    "draw/grids.js",
    "draw/list.js",
    "draw/picture.js",
    "replay/viewer.js",
    "replay/transcript.js",
    "replay/screen.js",
    "replay/exported.js",
];

pub fn routes() -> Router<Arc<Site>> {
    Router::new().route("/api/replay/{session}/html", get(download))
}

async fn download(
    Asker { server, me }: Asker,
    Path(session): Path<SessionId>,
) -> Result<Html<String>, Refusal> {
    let replay = Replay::open(&server, &me, Some(session)).await?;
    let timeline = replay.timeline(&server, &me).await?;
    // It is slow work, so it waits in the same queue as loading a session does.
    let page =
        server.load_for(&me, move |_| Ok(replay_page(timeline.recording(), replay.secrets())));
    page.await?.map(Html)
}

/// The whole file. It names the player by handle only.
pub fn replay_page(recording: &Recording, secrets: Secrets) -> Result<String, Refusal> {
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
    let session = json!({
        "title": format!("Session {id}: {}, by {player}", setup.game),
        "started": recording.started,
        "outcome": outcome_name(recording.outcome),
        "frames": frames,
        "values": table.values,
    });
    // Only a `<` can end a script element. In JSON it is always within a string, where it has an
    // escape.
    let session = session.to_string().replace('<', "\\u003c");
    Ok(joined(&["replay/exported.html"])
        .replace("/*STYLE*/", &joined(&STYLES))
        .replace("/*SCRIPT*/", &joined(&SCRIPTS))
        .replace("/*SESSION*/", &session))
}

/// These files one after another, without their imports and indentation.
fn joined(names: &[&str]) -> String {
    let lines = names.iter().filter_map(|name| assets::file(name)).flat_map(str::lines);
    lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line.trim(), "\n"]).collect()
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
