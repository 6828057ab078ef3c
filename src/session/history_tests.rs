//! The drawn list, and the quiz about it.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::tests::{any_play, exercise, say, seen, start};
use crate::game::Game;
use crate::game::options::ExerciseParameters;
use crate::model::SessionId;
use crate::session::{Session, first_line};
use crate::testing::seeded;

/// What the list's head must be, going by what the player is shown.
fn expected_head(session: &Session) -> Value {
    let Value::Object(mut view) = seen(session) else { panic!() };
    view.retain(|field, _| {
        ["view", "move", "room", "x", "y", "marker", "blocked"].contains(&field.as_str())
    });
    view.into()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_list_equals_a_plain_vector_after_any_commands((request, lines) in any_play()) {
        let mut session = start(&request);
        let mut model = vec![expected_head(&session)];
        for line in &lines {
            let before = session.tally;
            session.play(line);
            if session.tally.undos > before.undos {
                model.pop();
            } else {
                if session.tally.turns == before.turns {
                    model.pop();
                }
                model.push(expected_head(&session));
            }
            let nodes: Vec<_> = model.iter().rev().take(12).collect();
            let list = serde_json::to_value(session.history().unwrap()).unwrap();
            prop_assert_eq!(list, json!({ "nodes": nodes, "length": model.len() }));
        }
    }

    #[test]
    fn the_map_has_the_senses_of_the_text_after_any_undos(
        seed in any::<u32>(),
        turns in proptest::collection::vec((0..5, 0..3_usize), 0..30),
    ) {
        let mut session = start(&format!("wumpus seed={seed}"));
        for (choice, exit) in turns.into_iter().chain([(4, 0); 10]) {
            let exit = &seen(&session)["exits"][exit];
            let line = match choice {
                0..3 => format!("m {exit}"),
                3 => format!("s 1 {exit}"),
                _ => "u".to_owned(),
            };
            let mut next = session.clone();
            next.play(&line);
            if next.outcome().is_none() {
                session = next;
            }
            prop_assert!(senses_agree(&session));
        }
    }
}

fn senses_agree(session: &Session) -> bool {
    let view = seen(session);
    let text = session.prompt().view.to_string();
    let visits = view["visited"].as_array().into_iter().flatten();
    visits.filter(|visit| visit["room"] == view["room"]).all(|visit| {
        let signs = [("stench", "stench"), ("draft", "draft"), ("bats", "rustling")];
        signs.iter().all(|(field, word)| visit[field] == text.contains(word))
    })
}

#[test]
fn a_stench_comes_back_to_the_map_when_a_miss_is_undone() {
    let mut session = start("wumpus seed=1 dice=c");
    assert!(say(&mut session, &["m 12", "s 1 3", "m 13", "u", "u", "u"]).contains("stench"));
    assert!(senses_agree(&session));
}

#[test]
fn the_list_is_drawn_newest_first_and_a_long_one_is_shortened() {
    let drawn = |session: &Session| session.history().unwrap().to_string();
    let mut session = start("wumpus seed=1 dice=c");
    say(&mut session, &["r 1 20 4 12 6 16 -1", "m 8", "m 9"]);
    assert_eq!(drawn(&session), "head -> [3: room 9] -> [2: room 8] -> [1: room 1] -> null");
    say(&mut session, &["m 8", "m 9"].repeat(10));
    assert!(drawn(&session).ends_with("[12: room 8] -> ... 11 more nodes ... -> null"));

    let mut session = start("navigate");
    say(&mut session, &["7 0", "55 south left"]);
    assert_eq!(
        drawn(&session),
        "head -> [2: 56 east, 1 square blocked] -> [1: 1 square blocked] -> null"
    );
    let mut session = start("walk step");
    say(&mut session, &["up"]);
    assert_eq!(drawn(&session), "head -> [2: (0,1)] -> [1: (0,0)] -> null");
}

#[test]
fn every_undo_quiz_sets_its_three_traps_and_agrees_with_the_real_game() {
    for seed in 0..150 {
        let mut quiz = exercise(Game::Wumpus, seed, ExerciseParameters::Undo { questions: 3 });
        let mut traps = Vec::new();
        while quiz.outcome().is_none() {
            let question = seen(&quiz)["question"].clone();
            let commands: Vec<String> =
                serde_json::from_value(question["commands"].clone()).unwrap();
            // No command may meet a hazard, so these stand in a room that none names.
            let named = format!("{} {} ", question["start"], commands.join(" "));
            let far =
                (1..=20).find(|room| !format!(" {named}").contains(&format!(" {room} "))).unwrap();
            let mut game = start("wumpus");
            game.play(&format!("r {} {far} {far} {far} {far} {far} -1", question["start"]));
            let mut lists = Vec::new();
            for command in &commands {
                traps.extend(
                    game.play(command).refusal.map(|refusal| format!("{:?}", refusal.code)),
                );
                lists.push(game.history().unwrap().to_string());
            }
            if let Some(set) = commands.iter().position(|command| command.starts_with('r')) {
                assert!(commands[set..].contains(&"u".to_owned()));
                traps.push("Set".to_owned());
            }

            let lesson = say(&mut quiz.clone(), &["1 0 0"]);
            let drawn = lesson.lines().filter_map(|line| line.strip_prefix("  head")).skip(1);
            assert!(drawn.map(|rest| format!("head{rest}")).eq(lists), "{lesson}");
            let view = seen(&game);
            let half = say(&mut quiz.clone(), &[&format!("{} {} 9", view["room"], view["move"])]);
            assert!(half.starts_with("Half right"), "{half}");
            let answer =
                format!("{} {} {}", view["room"], view["move"], game.history().unwrap().length);
            assert!(say(&mut quiz, &[&answer]).starts_with("Right."), "{question}");
        }
        traps.sort();
        assert_eq!(traps, ["NotAdjacent", "NothingToUndo", "Set"]);
        assert_eq!(quiz.standing().share, Some(1.0));
    }
}

#[test]
fn a_half_answered_question_can_be_printed_whole() {
    let mut quiz = exercise(Game::Wumpus, 1, ExerciseParameters::Undo { questions: 3 });
    assert!(quiz.history().is_err());
    assert_eq!(quiz.prompt().recap(), "");
    let question = quiz.prompt().to_string().replace("answer> ", "");
    say(&mut quiz, &["Room 8", "2"]);
    let prompt = quiz.prompt();
    assert_eq!(
        format!("{}{prompt}", prompt.recap()),
        format!("{question}So far you have typed: room 8 2\nEnter the length of the list: ")
    );
    assert_eq!(seen(&quiz)["awaiting"], json!({ "what": "length", "typed": "room 8 2" }));
}

#[test]
fn labels_may_stand_in_an_answer_but_not_in_another_order() {
    let quiz = exercise(Game::Wumpus, 1, ExerciseParameters::Undo { questions: 3 });
    let answered = |line| quiz.clone().play(line).answered().map(|it| it.given.to_string());
    for line in ["Room 8, at move 2, with 3 nodes.", "room=8 move=2 length=3", "room: 8 move2 3"] {
        assert_eq!(answered(line).as_deref(), Some("room 8, move 2, length 3"), "{line}");
    }
    for line in ["move 2 room 8 length 3", "room 8 length 3 move 2", "8, 3 nodes, move 2"] {
        assert!(say(&mut quiz.clone(), &[line]).contains("is out of place"), "{line}");
        assert_eq!(answered(line), None);
    }
}

#[test]
fn the_undo_quiz_does_not_offer_the_games_directions() {
    let quiz = exercise(Game::Wumpus, 1, ExerciseParameters::Undo { questions: 3 });
    let first_line = |session: &Session| first_line(SessionId(1), session.setup());
    assert!(!first_line(&quiz).contains("type d"));
    assert!(first_line(&start("wumpus")).contains("type d"));
}

#[test]
fn history_without_its_slash_is_pointed_to_the_command() {
    assert!(say(&mut start("wumpus"), &["History"]).contains("Did you mean '/history'?"));
}
