use jiff::Timestamp;
use proptest::prelude::*;

use super::*;
use crate::encoding::Saved;
use crate::session::Entry;
use crate::session::tests::{any_play, start};
use crate::testing::seeded;

/// Plays live, and returns the recording with each line's output.
pub fn play(request: &str, lines: &[impl ToString]) -> (Recording, Vec<String>) {
    record(start(request), lines)
}

pub fn record(mut session: Session, lines: &[impl ToString]) -> (Recording, Vec<String>) {
    let (setup, start_digest) = (*session.setup(), session.digest());
    let (mut entries, mut outputs) = (Vec::new(), Vec::new());
    for line in lines {
        if session.outcome().is_none() {
            let action = Action::Line(line.to_string());
            let step = session.perform(&action);
            outputs
                .push(session.output(&step) + &session.last_line(SessionId(7)).unwrap_or_default());
            entries.push(Entry { elapsed_ms: 5, action, digest: session.digest() });
        }
    }
    let (player, started, outcome) = ("ada".into(), Timestamp::UNIX_EPOCH, session.outcome());
    (
        Recording { id: SessionId(7), player, setup, started, start_digest, entries, outcome },
        outputs,
    )
}

fn exported(recording: &Recording) -> String {
    let mut bytes = Vec::new();
    write_json_lines(recording, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn short_game() -> String {
    exported(&play("wumpus seed=1 dice=c", &["m 12", "é", "u", "s 1 14"]).0)
}

fn read(text: impl AsRef<[u8]>) -> import::Imported {
    import::read(text.as_ref(), None).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_exported_session_replays_as_it_was_played((request, lines) in any_play()) {
        let (recording, outputs) = play(&request, &[&lines[..], &lines, &lines].concat());
        let imported = read(exported(&recording));
        prop_assert_eq!((&imported.recordings[0], imported.faults.len()), (&recording, 0));
        prop_assert!(rebuild(&recording).is_ok());
        prop_assert!(frames(&recording).skip(1).map(|frame| frame.output).eq(outputs.clone()));
        let timeline = Timeline::new(recording);
        for (index, output) in outputs.iter().enumerate().rev() {
            prop_assert_eq!(&timeline.frame(index + 1).output, output);
        }
    }
}

#[test]
fn an_edited_input_seed_or_outcome_is_caught_at_its_place() {
    for (from, to, expected) in [
        ("m 12", "m 20", "at line 1: 'm 20'"),
        ("\"u\"", "\"p\"", "at line 3: 'p'"),
        ("\"seed\":1", "\"seed\":0", "its start"),
        ("\"won\"", "\"pit\"", "recorded as pit, and replays as won"),
    ] {
        let mismatch = rebuild(&read(short_game().replace(from, to)).recordings[0]).err().unwrap();
        assert!(mismatch.to_string().contains(expected), "{mismatch}");
    }
}

#[test]
fn line_ends_encodings_and_blank_lines_make_no_difference() {
    let clean = read(short_game()).recordings;
    for encoding in [encoding_rs::UTF_8, encoding_rs::UTF_16LE, encoding_rs::UTF_16BE] {
        for (has_byte_order_mark, line_end) in [(true, "\r\n\r\n"), (true, "\r"), (true, " \n")] {
            let text = short_game().replace('\n', line_end);
            let imported = read(Saved { encoding, has_byte_order_mark }.encode(&text).unwrap());
            assert_eq!((&imported.recordings, imported.faults.len()), (&clean, 0));
        }
    }
}

#[test]
fn what_precedes_a_gap_or_a_cut_still_replays() {
    let text = short_game();
    let lines: Vec<&str> = text.lines().collect();
    for (damaged, expected) in [
        ([&lines[..3], &lines[4..]].concat().join("\n"), "its line 3 is missing"),
        (lines[..3].join("\n") + "\n{\n  \"type\": \"line\",\n", "keep one record a line"),
        (lines[..3].join("\n"), "should have 4 lines, and has 2"),
        (lines[..3].join("\n") + "\n" + &lines[3][..20], "line 4: it is cut off"),
    ] {
        let imported = read(damaged);
        assert!(imported.faults[0].contains(expected), "{:?}", imported.faults);
        assert_eq!(rebuild(&imported.recordings[0]).unwrap().lines(), 2);
    }
}

#[test]
fn a_newer_format_is_named_and_escapes_in_a_file_are_removed() {
    let newer = read(short_game().replace("\"format\":1", "\"format\":2"));
    assert!(newer.recordings.is_empty() && newer.faults[0].contains("export format 2"));

    let hostile = read(short_game().replace('é', "\\u001b[6n")).recordings;
    assert!(frames(&hostile[0]).all(|frame| !frame.transcript(true).contains('\x1b')));
}
