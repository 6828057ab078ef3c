use crate::support::*;

/// A sample's typed lines, and all that it prints.
fn sample(name: &str) -> (Vec<String>, String) {
    let text = std::fs::read_to_string(repository_file(&format!("tests/data/samples/{name}.txt")))
        .unwrap();
    let typed =
        text.lines().filter_map(|line| line.strip_prefix("<< ")).map(String::from).collect();
    let printed: Vec<_> = text.lines().filter(|line| !line.starts_with("<< ")).collect();
    (typed, printed.join("\n"))
}

const SAMPLES: [(&str, &str); 4] = [
    ("navigate", "quit"),
    ("walk-origin", "origin"),
    ("walk-boundary", "boundary"),
    ("wumpus", "pit"),
];

#[test]
fn the_handouts_runs_come_out_word_for_word() {
    let place = Place::new();
    let server = place.serve(&[]);
    for ((name, outcome), id) in SAMPLES.into_iter().zip(1..) {
        let (typed, printed) = sample(name);
        let output = server.client().pipe(typed.join("\r\n"));
        let (first_line, rest) = output.split_once("\r\n").unwrap();
        let (between, last_line) = rest.split_once(&format!("\nSession {id} ended: ")).unwrap();
        assert!(first_line.starts_with(&format!("Session {id}: {}", words(&typed[0])[0])));
        assert_eq!(words(between), words(&printed), "{name}");
        assert!(last_line.starts_with(outcome) && last_line.ends_with("\r\nlobby> "));
    }
}

#[test]
fn local_play_prints_the_handouts_output_and_nothing_else() {
    let place = Place::new();
    for (name, _) in SAMPLES {
        let (typed, printed) = sample(name);
        let args = [&["play"], &words(&typed[0])[..]].concat();
        let script = typed[1..].join("\r\n");
        let as_powershell_saves_it: Vec<u8> =
            format!("\u{feff}{script}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for input in [script.into_bytes(), as_powershell_saves_it] {
            let output = place.feed(&args, input);
            let stdout = String::from_utf8(output.stdout).unwrap();
            assert!(output.status.success() && output.stderr.is_empty() && !stdout.contains('\r'));
            assert_eq!(words(&stdout), words(&printed), "{name}");
            let map = printed.lines().filter(|line| line.contains(['/', '|']));
            assert!(map.into_iter().all(|row| stdout.lines().any(|line| line == row)));
        }
    }
    assert!(!place.path("wumpd-data").exists());
}

#[test]
fn local_play_ends_quietly_with_its_input_and_names_mistakes() {
    let place = Place::new();
    assert!(place.run(&["play", "wumpus"]).ends_with("directions): "));
    assert_eq!(place.run(&["play", "walk", "seed=3"]), place.run(&["play", "WALK", "seed=3"]));
    assert_has(place.fail(&["play", "wumpas"]), "Did you mean 'wumpus'?");
    assert_has(place.fail(&["play", "walk", "seed=x"]), "'x' is not a seed");
    let mistyped = place.feed(&["play", "walk", "step"], "/histroy\n").stdout;
    assert_has(String::from_utf8(mistyped).unwrap(), "are /help, /history and /quit");
}

#[test]
fn two_hundred_players_each_see_only_their_own_game() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut players: Vec<_> =
        (0..200).map(|n| (server.client(), n % 100 + 1, n / 100 + 1)).collect();
    for (client, square, queries) in &mut players {
        client.send(format!("navigate\n{square} 0\n{}", "55 n s\n".repeat(*queries)));
    }
    for (client, square, queries) in players {
        let output = client.pipe("map\n");
        assert_eq!(output.matches("That move is").count(), queries);
        assert_eq!(output.matches("Session").count(), 1);
        let grid = output.rsplit("exit.").nth(1).unwrap();
        assert_eq!(words(grid).iter().position(|cell| cell.starts_with("##")), Some(square - 1));
    }
}

#[test]
fn a_seed_that_the_server_picked_stays_secret_until_the_end() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut bot = server.bot();
    let opening = bot.ok("wumpus fair=yes");
    let seed = place.seed_of(&opening).to_string();
    let seen =
        ["/sessions", "/who", "/help", "/replay 1", "d"].map(|line| bot.ask(line).to_string());
    assert!(!(opening.to_string() + &seen.concat()).contains(&seed));
    assert_has(bot.text("x"), &format!("seed={seed}"));
}

#[test]
fn help_in_a_game_lists_its_commands_and_leaves_a_question_standing() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut bot = server.bot();
    bot.all(&[CAVE, "m"]);
    let help = bot.text("/HELP");
    assert!(help.contains("/quit") && help.contains("s 2 5 6") && help.ends_with("move to: "));
    assert_eq!(bot.ok("12")["state"]["room"], 12);
}

#[test]
fn the_templates_undo_quiz_draws_the_list_after_a_wrong_answer() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let mut ada = server.bot_with_code(&place.enrol(&["Ada Quill"]));
    let start = ada.ok("/start undo")["state"]["question"]["start"].clone();
    ada.refused("21 1 1", "bad_argument");
    assert_has(ada.text("1 0 0"), &format!("starts as\n  head -> [1: room {start}] -> null"));
}

#[test]
fn an_explained_replay_names_the_clue_and_draws_the_list() {
    let place = Place::new();
    place.serve(&[]).bot().all(&[CAVE, "m 20", "m 16"]);
    let explained = place.run(&["replay", "1", "--explain"]);
    assert_has(&explained, "The draft in room 20 meant a pit in 16 or 19");
    assert_has(&explained, "head -> [2: room 20, Wumpus 14, bats 4 7, pits 18 16, arrow held]");
    assert!(!place.run(&["replay", "1"]).contains("head ->"));
}
