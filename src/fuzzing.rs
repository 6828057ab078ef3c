//! What the fuzz targets in `fuzz/` call: each of our parsers, with what must hold for any input.

use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use crate::game::Game;
use crate::game::options::{Caps, ExerciseParameters, Options};
use crate::game::setup::Setup;
use crate::lab::class_list::{ClassList, Hints};
use crate::lab::{Lab, gradebook};
use crate::model::LoginCode;
use crate::protocol::table;
use crate::replay::{Timeline, import, rebuild};
use crate::session::Session;
use crate::store::Account;
use crate::text::is_printable;
use crate::wire::{Input, LineDecoder};

pub fn decode<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<Input> {
    let (mut decoder, mut buffer, mut inputs) = (LineDecoder::default(), BytesMut::new(), vec![]);
    for piece in pieces {
        buffer.extend_from_slice(piece);
        inputs.extend(std::iter::from_fn(|| decoder.decode(&mut buffer).unwrap()));
    }
    inputs.extend(std::iter::from_fn(|| decoder.decode_eof(&mut buffer).unwrap()));
    inputs
}

/// Any bytes give the same clean lines wherever they are split.
pub fn telnet(bytes: &[u8]) {
    let whole = decode([bytes]);
    assert_eq!(decode(bytes.chunks(1 + bytes.len() % 7)), whole);
    for input in whole {
        if let Input::Line(line) = input {
            assert!(line.chars().all(is_printable));
        }
    }
}

/// In every game, a refused line leaves the board and the turns as they were. Any line can be
/// read as a server command.
pub fn commands(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let quiz = Some(ExerciseParameters::Quiz { questions: 5 });
    let hunt = Some(ExerciseParameters::Hunt(Caps {
        max_turns: Some(20),
        max_undos: Some(2),
        risk_cost_percent: 100,
    }));
    for (game, exercises) in [
        (Game::Navigate, quiz),
        (Game::Walk, quiz),
        (Game::Wumpus, hunt),
        (Game::Wumpus, Some(ExerciseParameters::Undo { questions: 5 })),
    ] {
        let _ = Setup::parse(game, text.lines().next().unwrap_or_default(), 0);
        for exercise in [None, exercises] {
            let options = Options { step: true, exercise, ..Options::default() };
            let (mut session, _) =
                Session::start(Setup::new(game, bytes.len() as u64 / 64, options));
            for line in text.lines() {
                let before = (session.prompt().view, session.standing());
                let step = session.play(line);
                assert!(!session.output(&step).contains('\x1b'));
                assert!(
                    step.refusal.is_none() || (session.prompt().view, session.standing()) == before
                );
            }
        }
    }
    LoginCode::leak_in(&text);
    for line in text.lines() {
        let line = table::split_stamp(line).map_or(line, |(_, rest)| rest);
        if let Some((command, arguments)) = table::find(line) {
            let _ = command.parse(arguments);
        }
    }
}

/// Whatever is read from an export or a log can be checked and shown.
pub fn session_file(bytes: &[u8]) {
    for recording in import::read(bytes, None).unwrap_or_default().recordings {
        let _ = rebuild(&recording);
        let timeline = Timeline::new(recording);
        assert!(timeline.frames_from(0).all(|frame| !frame.transcript(true).contains('\x1b')));
    }
}

/// A list that is accepted has clean names, and takes a column of grades.
pub fn class_list(bytes: &[u8]) {
    let Ok(list) = ClassList::parse(bytes, &Hints::default()) else { return };
    let account = |(listed, id): (&crate::lab::class_list::Listed, _)| {
        assert!(!listed.person.name.is_empty() && listed.person.name.chars().all(is_printable));
        Account::for_test(id, listed.person.clone())
    };
    let students: Vec<_> =
        list.students.iter().zip((1..).map(crate::model::PlayerId)).map(account).collect();
    let request =
        gradebook::Request { title: "Lab 1".into(), lab_points: 10.0, ..Default::default() };
    let _ = gradebook::fill(&list, &request, &students, |_| Some(1.5));
}

/// A lab file that is accepted has an id and an exercise.
pub fn lab_file(bytes: &[u8]) {
    if let Ok(lab) = Lab::parse(bytes) {
        assert!(!lab.id.is_empty() && !lab.exercises.is_empty());
    }
}

/// Whatever a student's program prints can be read and judged.
pub fn program_output(bytes: &[u8]) {
    crate::check::any_output::read(bytes);
}

#[test]
fn every_kept_input_passes() {
    let targets = [
        ("telnet", telnet as fn(&[u8])),
        ("commands", commands),
        ("session_file", session_file),
        ("class_list", class_list),
        ("lab_file", lab_file),
        ("program_output", program_output),
    ];
    for (name, target) in targets {
        let folder = format!("{}/tests/data/fuzz/{name}", env!("CARGO_MANIFEST_DIR"));
        for file in std::fs::read_dir(folder).unwrap() {
            target(&std::fs::read(file.unwrap().path()).unwrap());
        }
    }
}
