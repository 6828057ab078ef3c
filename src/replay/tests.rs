//! Exports, and what viewers and reports are given.

use jiff::Timestamp;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::encoding::Saved;
use crate::game::Game;
use crate::game::dice::DiceKind;
use crate::game::options::{Caps, ExerciseParameters, Options};
use crate::game::rules::Secrets;
use crate::game::setup::Setup;
use crate::session::Entry;
use crate::session::tests::{any_play, exercise, seen, start};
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

const QUIZZES: [(Game, ExerciseParameters, &str); 3] = [
    (Game::Navigate, ExerciseParameters::Quiz { questions: 3 }, "1"),
    (Game::Walk, ExerciseParameters::Quiz { questions: 3 }, "5 5 origin"),
    (Game::Wumpus, ExerciseParameters::Undo { questions: 3 }, "1 50 50"),
];

fn data(frame: &Frame, secrets: Secrets) -> Value {
    serde_json::to_value(frame.data(secrets)).unwrap()
}

fn last_frame(session: Session, lines: &[&str]) -> Frame {
    frames(&record(session, lines).0).last().unwrap()
}

fn explanation(lines: &[&str]) -> String {
    last_frame(start("wumpus seed=1 dice=c"), lines).explanation().unwrap()
}

#[test]
fn a_risk_is_explained_by_its_clue_its_chance_and_the_better_move() {
    assert_eq!(
        explanation(&["m 20", "m", "16"]),
        "forced guess. The draft in room 20 meant a pit in 16 or 19: the chance for room 16 was \
         52%. Nothing was left to deduce, but room 12 was a better guess: the chance of a deadly \
         hazard there was 50%, against 52%."
    );
    assert_eq!(
        explanation(&["s 2 12 13"]),
        "forced guess. The stench in room 13 meant the Wumpus in 12, 14 or 20. The chance of \
         hitting him in 12 was 33%. The arrow's path led back to you in room 13: certain death \
         unless it hit him first. Nothing was left to deduce, but 's 1 20' was a better shot: its \
         chance of hitting was 33%, and of killing you 0%."
    );
    assert!(explanation(&["m 14"]).ends_with("and no other room was a safer guess."));
    assert!(explanation(&["s 1 20"]).ends_with("no shot from room 13 was plainly better."));
    assert!(explanation(&["m 12", "m 3", "m 2"]).contains("Bats can drop you in a pit"));
    let lines = ["m 12", "u", "m 20", "u"];
    assert_eq!(
        explanation(&[&lines[..], &["m 14"]].concat()),
        "needless risk. The stench in room 13 meant the Wumpus in 14: the chance for room 14 was \
         100%. Entering room 14 was certain death. Better: s 1 14. What you know leaves only room \
         14 for the Wumpus, so from room 13 the shot 's 1 14' cannot miss."
    );
    assert!(explanation(&[&lines[..], &["s 2 12 13"]].concat()).contains("13: certain death. "));
    let without_arrow = explanation(&["m 20", "u", "m 12", "s 1 3", "m 13", "m 20", "m 16"]);
    assert!(
        without_arrow.contains("The draft in room 20")
            && without_arrow.contains("arrow from room 3"),
        "{without_arrow}"
    );
}

#[test]
fn secrets_are_in_a_frame_only_if_they_are_shown() {
    let frame = last_frame(start("wumpus seed=1 dice=c"), &["m 12"]);
    let shown = data(&frame, Secrets::Shown);
    assert_eq!(shown["verdict"], "forced_guess");
    assert_eq!(shown["hidden"]["wumpus"], 14);
    assert_eq!(shown["hidden"]["possible"]["wumpus"], json!([14, 20]));
    assert_eq!(shown["history"]["nodes"][1]["board"]["pits"], json!([18, 16]));
    let text = frame.text(Secrets::Shown);
    assert!(text.contains("Wumpus  14 20\n") && text.contains("Pits    1-2 4-10\n"), "{text}");
    assert!(text.contains("[2: room 12, Wumpus 14, bats 4 7, pits 18 16, arrow held]"), "{text}");

    let withheld = data(&frame, Secrets::Withheld);
    assert!(["hidden", "verdict", "explanation"].iter().all(|field| withheld[field].is_null()));
    assert_eq!(
        withheld["history"]["nodes"],
        json!([
            {"view": "wumpus", "move": 2, "room": 12},
            {"view": "wumpus", "move": 1, "room": 13},
        ])
    );
    assert_eq!(
        frame.text(Secrets::Withheld),
        "--- line 1 of 1 ---\nhead -> [2: room 12] -> [1: room 13] -> null\nm 12\n\
         You are in room 12.\n\n2. Enter your move (or 'D' for directions):"
    );
}

#[test]
fn every_view_node_and_question_says_what_it_is() {
    for game in Game::all() {
        let frame = data(&last_frame(start(game.into()), &[]), Secrets::Shown);
        let name = game.to_string();
        assert_eq!(frame["view"]["view"], name);
        assert_eq!(frame["history"]["nodes"][0]["view"], name);
        assert!(frame["hidden"].is_null() || frame["hidden"]["view"] == name);
    }
    for ((game, parameters, wrong), topic) in QUIZZES.into_iter().zip(["navigate", "walk", "undo"])
    {
        let frame = data(&last_frame(exercise(game, 9, parameters), &[wrong]), Secrets::Shown);
        assert_eq!(frame["view"]["view"], "quiz");
        for part in ["question", "given", "right"] {
            assert_eq!(frame["answered"][part]["topic"], topic);
        }
    }
}

#[test]
fn a_quiz_frame_shows_the_question_that_its_line_answered() {
    for (game, parameters, wrong) in QUIZZES {
        let all: Vec<Frame> =
            frames(&record(exercise(game, 9, parameters), &[wrong; 3]).0).collect();
        assert!(!all[0].text(Secrets::Shown).contains("Right answer"));
        for (before, frame) in all.iter().zip(&all[1..]) {
            let answered = &data(frame, Secrets::Shown)["answered"];
            assert_eq!(answered["question"], seen(&before.session)["question"]);
            assert_ne!(answered["given"], answered["right"]);

            let drawing = frame.drawing(Secrets::Shown);
            assert!(drawing.contains(&format!("\nQuestion {}: ", frame.number)), "{drawing}");
            let right = drawing.split_once("Right answer: ").unwrap().1.trim_end();
            assert!(
                before.session.clone().play(right).to_string().starts_with("Right."),
                "{right}"
            );
            if game == Game::Walk {
                let Value::Object(right) = &answered["right"] else { panic!() };
                assert!(drawing.contains(&format!("robot, at ({},{})", right["x"], right["y"])));
            }
        }
    }
}

#[test]
fn the_open_question_is_nowhere_in_a_replay_without_secrets() {
    for (game, parameters, wrong) in QUIZZES {
        let (recording, _) =
            record(exercise(game, 9, parameters), &[wrong, "", "oops", "map", "help"]);
        let open = seen(&frames(&recording).last().unwrap().session)["question"].to_string();
        let all = |secrets| -> String {
            frames(&recording)
                .map(|frame| frame.text(secrets) + &data(&frame, secrets).to_string())
                .collect()
        };
        assert!(all(Secrets::Shown).contains(&open) && all(Secrets::Shown).contains("Question 2"));
        let withheld = all(Secrets::Withheld);
        assert!(!withheld.contains(&open) && !withheld.contains("Question 2"), "{withheld}");
        assert!(withheld.contains("Question 1: ") && withheld.contains("Answer given"));
    }
}

#[test]
fn a_whole_walk_and_a_run_are_stepped_through_under_their_own_line_numbers() {
    for (request, lines) in
        [("walk seed=1 dice=c", &[][..]), ("walk step seed=1 dice=c", &["step", "run"])]
    {
        let timeline = Timeline::new(record(start(request), lines).0);
        assert_eq!(timeline.last(), lines.len());
        let stops: Vec<Cursor> =
            std::iter::successors(Some(timeline.start()), |at| timeline.next(*at)).collect();
        let end = Cursor::whole(timeline.last());
        let back = std::iter::successors(Some(end), |at| timeline.previous(*at));
        assert!(back.eq(stops.iter().rev().copied()));

        let whole = timeline.frame_at(end);
        let turns = whole.session.standing().turns;
        let moves =
            stops.iter().map(|at| timeline.frame_at(*at).session.prompt().view.move_number());
        assert!(turns > 3 && moves.skip_while(|number| *number == 1).eq(2..=turns + 1));

        let steps = whole.data(Secrets::Shown).steps;
        assert_eq!(steps.iter().map(|step| &*step.output).collect::<String>(), whole.output);
        for step in steps {
            let view = serde_json::to_value(step.view).unwrap();
            assert!(step.output.contains(&format!("({},{})\n", view["x"], view["y"])));
            assert_eq!(view["move"], step.history.unwrap().length);
        }
    }
}

fn findings(recording: &Recording) -> Vec<(&'static str, bool)> {
    concepts(recording).iter().map(|finding| (finding.concept.key, finding.missed)).collect()
}

#[test]
fn a_quiz_tests_the_concepts_of_the_questions_that_were_answered() {
    let planted = [
        ["edge", "leaving_blocked", "wrap_around"],
        ["walk_boundary", "walk_goes_on", "walk_origin"],
        ["undo_after_r", "undo_at_start", "undo_refused_move"],
    ];
    for ((game, parameters, wrong), planted) in QUIZZES.into_iter().zip(planted) {
        let parameters =
            if game == Game::Walk { ExerciseParameters::Quiz { questions: 4 } } else { parameters };
        let attempt = |lines: &[String]| record(exercise(game, 9, parameters), lines).0;
        assert_eq!(findings(&attempt(&["x".into()])), []);

        let all_wrong = attempt(&vec![wrong.to_owned(); 4]);
        let right: Vec<String> = frames(&all_wrong)
            .filter_map(|frame| Some(frame.response.answered()?.right.to_string()))
            .collect();
        for (recording, missed) in [(all_wrong, true), (attempt(&right), false)] {
            let mut found = findings(&recording);
            found.retain(|finding| *finding != ("mirrored", false));
            assert_eq!(found, planted.map(|key| (key, missed)));
        }
    }
}

#[test]
fn only_the_mirror_image_of_the_right_answer_counts_as_mirrored() {
    let mut mirrored = 0;
    for seed in 0..40 {
        let session = exercise(Game::Navigate, seed, ExerciseParameters::Quiz { questions: 10 });
        let question = seen(&session)["question"].clone();
        let left = match question["orientation"].as_str().unwrap() {
            "north" => -1,
            "south" => 1,
            _ => continue,
        };
        let square = question["square"].as_i64().unwrap();
        let is_free =
            |square: i64| !question["blocked"].as_array().unwrap().contains(&square.into());
        if question["direction"] == "left" && square % 10 > 1 && is_free(square - left) {
            for (answer, missed) in [(square - left, true), (square, false)] {
                assert!(
                    findings(&record(session.clone(), &[answer]).0).contains(&("mirrored", missed))
                );
            }
            mirrored += 1;
        }
    }
    assert!(mirrored > 0);
}

#[test]
fn a_hunt_misses_the_kinds_of_needless_risk_that_it_took() {
    let exercise = Some(ExerciseParameters::Hunt(Caps::default()));
    let setup =
        Setup::new(Game::Wumpus, 1, Options { dice: DiceKind::C, exercise, ..Options::default() });
    let missed = |lines: &[&str]| {
        let found = findings(&record(Session::start(setup).0, lines).0);
        assert_eq!(found.len(), 4);
        found.into_iter().filter(|(_, missed)| *missed).map(|(key, _)| key).collect::<Vec<_>>()
    };
    assert!(missed(&["m 12"]).is_empty(), "a forced guess is no miss");
    assert_eq!(missed(&["m 12", "s 1 3"]), ["risk_shot"]);
    assert_eq!(missed(&["m 12", "m 3", "m 4"]), ["risk_bats"]);
    assert_eq!(missed(&["m 12", "u", "m 20", "m 16"]), ["risk_pit", "risk_wumpus"]);

    let twice = record(Session::start(setup).0, &["m 12", "oops", "s 1 3", "u", "s 1 11"]).0;
    let lines: Vec<_> = concepts(&twice).iter().map(|it| (it.concept.key, it.line)).collect();
    assert_eq!(lines[1..3], [("risk_pit", None), ("risk_shot", Some(3))]);
}
