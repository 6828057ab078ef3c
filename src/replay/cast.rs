//! Writes a session for asciinema to play.

use std::io::{self, Write};

use serde_json::json;

use super::export::write_line;
use super::timeline::{LONGEST_PAUSE, frames};
use crate::session::Recording;

/// Asciicast, version 2.
pub fn write_cast(recording: &Recording, out: &mut impl Write) -> io::Result<()> {
    let title =
        format!("Session {}: {} by {}", recording.id, recording.setup.game, recording.player);
    let header = json!({
        "version": 2,
        "width": 80,
        "height": 24,
        "timestamp": recording.started.as_second(),
        "idle_time_limit": LONGEST_PAUSE.as_secs_f64(),
        "title": title,
    });
    write_line(out, &header)?;
    let mut latest_ms = 0;
    for frame in frames(recording) {
        // A server's clock can be set back, and a recording's cannot.
        latest_ms = frame.elapsed_ms.max(latest_ms);
        let text = frame.transcript(false).replace('\n', "\r\n");
        write_line(out, &json!([latest_ms as f64 / 1000.0, "o", text]))?;
    }
    Ok(())
}
