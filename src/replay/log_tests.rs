//! Logs of every form, whole, damaged and among other output.

use std::io::{Read, Seek};

use proptest::prelude::*;
use tracing_subscriber::fmt;

use super::import::{Imported, LISTING_WINDOW};
use crate::model::SessionId;
use crate::replay::tests::play;
use crate::replay::{SessionLog, frames, import, rebuild};
use crate::session::tests::any_play;
use crate::session::{Action, Recording};
use crate::testing::seeded;
use crate::text::printable;

#[derive(Clone, Copy, Debug)]
enum Form {
    Text,
    Coloured,
    Json,
    /// As `RUST_LOG=debug` writes it.
    TextWithSpans,
    JsonWithSpans,
}

const FORMS: [Form; 5] =
    [Form::Text, Form::Coloured, Form::Json, Form::TextWithSpans, Form::JsonWithSpans];

/// Whole events of both forms, and pieces that would end or add a field.
const AWKWARD: &[&str] = &[
    concat!(
        r#"2030-01-01T09:00:00.000Z INFO session ended session=7 "#,
        r#"player="ada" game="walk" entries=0 outcome="won""#
    ),
    r#"2030-01-01T09:00:00.000Z INFO session ended session=7 entries=0 player="#,
    concat!(
        r#"{"timestamp":"2030-01-01T09:00:00Z","message":"session ended","#,
        r#""session":7,"entries":0,"outcome":"won"}"#
    ),
    "2030-01-01T09:00:00.000Z INFO session ended session=7 entries=0 options={",
    r#"{"type":"line","seq":1,"ms":0,"input":"x","digest":"00000000"}"#,
    r#"" seq=9 input="x"#,
    " digest=00000000",
    r"\u{1b}[0m",
    r"\",
    "\"",
    "'",
    "{",
    "e\u{301}\u{200b}\u{feff}",
    "  ",
];

fn awkward_line() -> impl Strategy<Value = String> {
    let piece = prop_oneof![proptest::sample::select(AWKWARD).prop_map(String::from), ".{0,5}"];
    proptest::collection::vec(piece, 1..4).prop_map(|pieces| printable(&pieces.concat()))
}

/// What a server logs of a session.
fn logged(recording: &Recording, form: Form) -> String {
    let write = || {
        let _spans = matches!(form, Form::TextWithSpans | Form::JsonWithSpans).then(|| {
            let note = "}: session ended \"";
            let connection = tracing::info_span!("connection", peer = %"[::1]:80", note).entered();
            (connection, tracing::info_span!("session").entered())
        });
        let game = recording.setup.game;
        let log = SessionLog { session: recording.id, player: &recording.player, game };
        log.started(&recording.setup, recording.start_digest);
        for (entry, seq) in recording.entries.iter().zip(1..) {
            // A reader ignores this outcome, but a forged ending could borrow it.
            log.entry(seq, entry, "won");
        }
        if let Some(outcome) = recording.outcome {
            log.ended(recording.entries.len() as u32, outcome);
        }
    };
    let mut file = tempfile::tempfile().unwrap();
    let log = fmt().with_writer(file.try_clone().unwrap()).with_target(false);
    match form {
        Form::Text | Form::TextWithSpans => {
            tracing::subscriber::with_default(log.with_ansi(false).finish(), write)
        }
        Form::Coloured => tracing::subscriber::with_default(log.with_ansi(true).finish(), write),
        Form::Json | Form::JsonWithSpans => {
            tracing::subscriber::with_default(log.json().flatten_event(true).finish(), write);
        }
    }
    let mut text = String::new();
    file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
    text
}

fn read(text: &str) -> Imported {
    import::read(text.as_bytes(), None).unwrap()
}

fn actions(recording: &Recording) -> Vec<&Action> {
    recording.entries.iter().map(|entry| &entry.action).collect()
}

fn short_game() -> Recording {
    play("wumpus seed=1 dice=c", &["m 12", "é\"", "u", "s 1 14"]).0
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn either_log_replays_as_the_live_play_did(
        (request, lines) in any_play(),
        awkward in proptest::collection::vec(awkward_line(), 1..8),
    ) {
        let (recording, outputs) = play(&request, &[awkward, lines].concat());
        for form in FORMS {
            let Imported { recordings, faults } = read(&logged(&recording, form));
            prop_assert_eq!((recordings.len(), faults), (1, vec![]), "{:?}", form);
            prop_assert_eq!(actions(&recordings[0]), actions(&recording));
            prop_assert!(rebuild(&recordings[0]).is_ok());
            let replayed = frames(&recordings[0]).skip(1).map(|frame| frame.output);
            prop_assert!(replayed.eq(outputs.clone()));
        }
    }
}

#[test]
fn typed_text_is_no_event_even_when_its_line_has_lost_its_start() {
    let (recording, _) = play("wumpus seed=1", AWKWARD);
    for form in FORMS {
        let log = logged(&recording, form);
        let (start, lines) = log.split_once('\n').unwrap();
        for line in lines.lines() {
            for (cut, _) in line.char_indices().skip(line.find("INFO").unwrap()) {
                let imported = read(&format!("{start}\n{}\n", &line[cut..]));
                let found = &imported.recordings[0];
                assert!(found.entries.is_empty() && found.outcome.is_none(), "{}", &line[cut..]);
            }
        }
    }
}

#[test]
fn a_log_that_is_cut_anywhere_in_a_line_says_so() {
    let recording = short_game();
    for form in [Form::Text, Form::Json] {
        let log = logged(&recording, form);
        let lines: Vec<_> = log.lines().collect();
        for (index, line) in lines.iter().enumerate().skip(1) {
            // Less than a date and a `T` could be anyone's output.
            for (cut, _) in line.char_indices().skip(11) {
                let imported = read(&format!("{}\n{}", lines[..index].join("\n"), &line[..cut]));
                let expected = format!("line {}: it is cut off", index + 1);
                let is_reported = imported.faults.iter().any(|it| it.starts_with(&expected));
                assert!(is_reported, "{}: {:?}", &line[..cut], imported.faults);
                assert_eq!(rebuild(&imported.recordings[0]).unwrap().lines() as usize, index - 1);
            }
        }
    }
}

#[test]
fn prefixes_and_other_output_make_no_difference() {
    let other_output = [
        "wumpd is listening on 127.0.0.1:2323. To play:",
        "-- Boot 5f2a --",
        r#"pulled image="wumpd" digest=sha256:5f2a"#,
        "{",
        "fn main() { println!(\"line\"); }",
        "}",
        r#"{"type":"reply","ok":true}"#,
        r#"{"level": broken}"#,
        "2030-01-01T09:00:00Z",
        "2030-01-01T09:00:00.000Z  INFO line 5 of another program",
        &"long ".repeat(20_000),
    ]
    .join("\n");
    let dressings: [&dyn Fn(&str) -> String; 9] = [
        &|line| format!("Sep 14 10:00:00 host wumpd[812]: {line}"),
        &|line| format!("2030-09-14T10:00:00.123456+02:00 host wumpd[812]: {line}"),
        &|line| format!("2030-09-14T10:00:00.123456789Z {line}"),
        &|line| format!("\x1b[36mwumpd-1  | \x1b[0m{line}\x1b[K\r"),
        &|line| format!("\0\0^C{line}"),
        &|line| serde_json::json!({"_PID": "812", "MESSAGE": line}).to_string(),
        &|line| serde_json::json!({"MESSAGE": line.as_bytes()}).to_string(),
        &|line| serde_json::json!({"log": format!("{line}\r\n"), "stream": "stderr"}).to_string(),
        &|line| format!("{other_output}\n{line}"),
    ];
    for form in FORMS {
        let log = logged(&short_game(), form);
        let clean = read(&log).recordings;
        assert_eq!(clean[0].entries.len(), 4);
        for dress in dressings {
            let dressed = read(&log.lines().map(|line| dress(line) + "\n").collect::<String>());
            assert_eq!(
                (&dressed.recordings, dressed.faults),
                (&clean, vec![]),
                "{:.99}",
                dress("")
            );
        }
    }
}

#[test]
fn faults_of_other_sessions_do_not_hide_the_one_that_is_wanted() {
    let log = logged(&short_game(), Form::Text);
    let line = log.lines().nth(1).unwrap();
    let headless: String =
        (100..300).map(|id| line.replace("session=7", &format!("session={id}")) + "\n").collect();
    let unknown = log.replace("session=7", "session=8").replace("rules=", "rules=9");
    let file = headless + &unknown + &log;

    let all = read(&file);
    assert_eq!(all.recordings.len(), 1);
    assert_eq!(all.faults[100], "and 101 more faults like these");
    let one = import::read(file.as_bytes(), Some(SessionId(7))).unwrap();
    assert_eq!((one.recordings, one.faults), (all.recordings, vec![]));
}

#[test]
fn a_listing_holds_only_so_many_sessions_and_says_what_it_could_not_follow() {
    let log = logged(&short_game(), Form::Text);
    let (start, rest) = log.split_once('\n').unwrap();
    let numbered = |id| start.replace("session=7", &format!("session={id}")) + "\n";
    let file = (7..8 + LISTING_WINDOW).map(numbered).collect::<String>() + rest;
    let mut rows = Vec::new();
    let imported = import::read_or_list(file.as_bytes(), |row| {
        rows.push((row.id.0, row.may_go_on));
        Ok(())
    });
    assert_eq!(imported.unwrap().faults, [""; 0]);
    assert_eq!((rows.len(), &rows[..2]), (LISTING_WINDOW + 1, &[(7, true), (8, false)][..]));
}

#[test]
fn a_line_without_an_end_is_refused() {
    let error = import::read(std::io::repeat(b'x'), None).unwrap_err();
    assert!(error.to_string().contains("too long"));
}
