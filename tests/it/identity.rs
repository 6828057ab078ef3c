use crate::support::*;

#[test]
fn a_name_keeps_its_sessions_with_their_dice_and_undo_across_a_kill() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut guest = server.bot();
    guest.all(&["walk step seed=1 dice=c", "step", "left", "left"]);
    let code = event(&guest.ok("/name Ada"), "named")["code"].as_str().unwrap().to_owned();
    server.kill();

    let server = place.serve(&[]);
    let mut ada = server.bot();
    let sloppy_code = code.to_lowercase().replace('-', " ").replace('0', "O");
    let welcome = ada.text(&format!("LOGIN {sloppy_code}"));
    assert!(welcome.contains("Welcome, Ada") && welcome.contains("/resume 1"));
    assert_eq!(ada.all(&["/resume", "u", "u", "u"])["state"]["x"], 0);
    ada.refused("u", "nothing_to_undo");
    // The second draw of this seed is Up.
    assert_has(ada.text(""), "Up (0,1)");
}

#[test]
fn names_are_checked_and_unique_in_any_case() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (mut ada, code) = server.named_bot("ada");
    let mut other = server.bot();
    for name in ["a", "two words", "zoë", "abcdefghijklmnopqrstu", "<b>"] {
        other.refused(&format!("/name {name}"), "bad_argument");
    }
    other.refused("/name ADA", "name_taken");
    other.refused("/name Guest-7", "name_taken");
    assert!(!ada.text("/name Ada.Q").contains(&code));
    other.ok("/name ada");
    assert_eq!(server.bot_with_code(&code).handle, "Ada.Q");
}

#[test]
fn a_code_reaches_no_log_no_store_and_no_other_player() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (mut ada, code) = server.named_bot("ada");
    let mut watcher = server.bot();
    watcher.ok("/watch ada");
    ada.ok(CAVE);
    let (bare, spaced) = (code.replace('-', "").to_lowercase(), code.replace('-', " "));
    for line in
        ["{}", "login {}", "/logn {}", "/say it is {}!", "/tell guest-2 {}", "/name {}", "m {}"]
    {
        for form in [&code, &bare, &spaced] {
            let reply = ada.ask(&line.replace("{}", form));
            assert_eq!(reply["code"], "holds_secret", "{line}");
            assert_has(reply["text"].as_str().unwrap(), "/login");
        }
    }
    ada.all(&[&format!("/login {code}"), "m 12"]);
    let seen = watcher.heard();
    assert_eq!(seen.matches("\"input\":\"").count(), 1);
    drop((ada, watcher));
    server.stop();
    let everything =
        (seen + &place.read("server.log") + &place.read("wumpd-data/wumpd.db")).to_lowercase();
    assert!(!everything.replace(['-', ' '], "").contains(&bare));
}

#[test]
fn a_wrong_code_holds_up_only_its_own_connection() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (_, code) = server.named_bot("ada");
    let mut guesser = server.bot();
    let start = std::time::Instant::now();
    guesser.client.send("/login 7GQ4-M2XD-91KP\n".repeat(1000));
    assert_eq!(server.bot_with_code(&code).handle, "ada");
    let reply = (0..3).map(|_| guesser.reply().unwrap()).last().unwrap();
    assert!(start.elapsed().as_secs() >= 3, "three guesses take three seconds");
    assert!(reply["code"] == "login_failed" && !reply.to_string().contains("7GQ4"));
}

#[test]
fn resuming_takes_the_session_from_the_older_connection() {
    let place = Place::new();
    let server = place.serve(&["--max-rate", "0"]);
    let (mut old, code) = server.named_bot("ada");
    old.ok(CAVE);
    // Both connections fire lines while they snatch the session back and forth.
    let script = "/resume 1\nm 12\nu\nm 20\nu\n".repeat(200);
    let other = server.bot_with_code(&code).client;
    std::thread::scope(|scope| {
        scope.spawn(|| other.pipe(script.as_str()));
        old.client.pipe(script.as_str());
    });
    place.run(&["verify"]);

    let (mut first, mut second) = (server.bot_with_code(&code), server.bot_with_code(&code));
    let holder = first.ok("/resume")["state"]["connection"].clone();
    second.refused("/resume 1 after 5", "in_use");
    second.ok(&format!("/resume 1 after {holder}"));
    assert_eq!(first.hear("session_taken")["state"]["mode"], "lobby");
}

#[test]
fn nobody_reads_or_resumes_another_players_session() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (mut ada, _) = server.named_bot("ada");
    ada.all(&["walk", CAVE, "/logout"]);
    server.bot().ok(CAVE);
    server.kill();

    // A new guest must not inherit an old one's number either.
    let server = place.serve(&[]);
    for mut stranger in [server.bot(), server.bot(), server.bot(), server.named_bot("eve").0] {
        for line in ["/replay 1", "/resume 2", "/replay 2", "/resume 3", "/resume", "/replay"] {
            stranger.refused(line, "not_found");
        }
        assert_has(stranger.text("/sessions"), "No sessions");
    }
}
