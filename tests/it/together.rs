use serde_json::json;

use crate::support::*;

#[test]
fn who_shows_games_and_moves_and_cuts_a_long_list_short() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (mut ada, _) = server.named_bot("ada");
    let _crowd: Vec<_> = (0..60).map(|_| server.client()).collect();
    let who = ada.all(&[CAVE, "m 12", "/who"]);
    assert_has(who["text"].as_str().unwrap(), "and 21 more");
    let players = event(&who, "who")["players"].as_array().unwrap();
    assert!(
        players.iter().any(|it| it["player"] == "ada" && it["game"] == "wumpus" && it["move"] == 2)
    );
    assert_eq!(ada.heard(), "");
}

#[test]
fn chat_reaches_whom_it_should_and_is_kept_nowhere() {
    let place = Place::new();
    let server = place.serve(&[]);
    let [mut ada, mut bob, mut quiet] = [(); 3].map(|()| server.bot());
    quiet.ok("/quiet");
    ada.all(&[CAVE, "/say Hello, all", "/tell GUEST-2 psst"]);
    assert_eq!(
        [bob.hear("chat")["message"].clone(), bob.hear("chat")["message"].clone()],
        ["Hello, all", "psst"]
    );
    ada.refused("/tell guest-3 psst", "forbidden");
    ada.refused("/tell nobody psst", "not_found");
    assert_eq!(quiet.heard(), "");
    assert!((0..100).any(|_| ada.ask("/say spam")["code"] == "rate_limited"));
    drop((ada, bob, quiet));
    server.stop();
    let kept = place.read("server.log") + &place.read("wumpd-data/wumpd.db");
    assert_has(&kept, "session started");
    assert!(["Hello", "psst", "spam"].iter().all(|word| !kept.contains(word)));
}

#[test]
fn escape_sequences_in_chat_names_and_moves_reach_nobody() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (mut eve, mut victim) = (server.bot(), server.client());
    victim.ask("/watch guest-1", "lobby> ");
    let poison = "\x1b[6n\x1b]0;x\x07\u{9b}\u{202e}\x07";
    eve.all(&[
        format!("/name e{poison}ve"),
        format!("/say a{poison}b"),
        CAVE.into(),
        format!("m{poison} 12"),
    ]);
    let seen = victim.pipe("/who\n");
    assert!(seen.contains("eve says: a") && seen.contains("room 12"));
    server.stop();
    let everything = seen + &place.read("server.log") + &place.run(&["replay", "1"]);
    assert!(everything.chars().all(|it| it.is_ascii_graphic() || " \r\n".contains(it)));
}

#[test]
fn a_watcher_sees_the_state_then_moves_and_never_commands() {
    let place = Place::new();
    let server = place.serve(&[]);
    let ((mut ada, _), (mut bob, _)) = (server.named_bot("ada"), server.named_bot("bob"));
    ada.all(&[CAVE, "m 12"]);
    assert_has(bob.text("/watch ada"), "You are in room 12.");
    assert_eq!(ada.hear("watcher_joined")["player"], "bob");

    ada.all(&["/sessions", "m 3"]);
    let seen = bob.hear("watched");
    assert_eq!((&seen["input"], &seen["view"]["room"]), (&"m 3".into(), &3.into()));
    ada.ok("/private");
    bob.hear("watch_ended");
    bob.refused("/watch ada", "forbidden");

    ada.ok("/private off");
    bob.all(&["/watch ada", "/lobby"]);
    ada.ok("u");
    assert_eq!(bob.heard(), "");
}

#[test]
fn a_stalled_watcher_holds_nobody_up_and_catches_up() {
    let place = Place::new();
    let server = place.serve(&["--max-rate", "0"]);
    let (mut ada, mut stalled) = (server.bot(), server.bot());
    stalled.ok("/watch guest-1");
    // Far more output than every buffer on the way to the watcher holds.
    ada.client.send(format!("{CAVE}\n{}m 12\n", "d\n".repeat(6000)));
    assert_eq!((0..6002).map(|_| ada.reply().unwrap()).last().unwrap()["state"]["room"], 12);

    stalled.hear("fell_behind");
    stalled.heard();
    ada.ok("m 3");
    assert_eq!(stalled.hear("watched")["view"]["room"], 3);
}

#[test]
fn top_ranks_clean_wins_first_and_counts_undone_risks() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut solver = server.bot();
    for (name, wins, takes_a_risk) in [("rash", 2, true), ("careful", 1, false)] {
        let (mut bot, _) = server.named_bot(name);
        for _ in 0..wins {
            let opening = bot.start_calm("wumpus fair=yes");
            if takes_a_risk {
                bot.take_a_needless_risk(&opening);
            }
            let ended = bot.all(&solver.solve(place.seed_of(&opening)));
            assert_eq!(event(&ended, "session_ended")["needless_risks"], u32::from(takes_a_risk));
        }
        bot.all(&[CAVE, "s 1 14"]);
    }
    server.kill();
    let top = place.serve(&[]).bot().ok("/top");
    let leaders = event(&top, "top")["leaders"].as_array().unwrap().iter();
    let leaders: Vec<_> =
        leaders.map(|it| json!([it["player"], it["clean_wins"], it["wins"]])).collect();
    assert_eq!(leaders, [json!(["careful", 1, 1]), json!(["rash", 0, 2])]);
}

#[test]
fn in_json_every_line_gets_one_reply_with_nothing_hidden() {
    let place = Place::new();
    let server = place.serve(&[]);
    let lines = [
        &b"/json\n\n/json\nnavigate\n5\n/lobby\n\xe9\n"[..],
        &[b'a'; 2000],
        b"\nwumpus\nm\n\nx\n/quit\n",
    ];
    let output = server.client().pipe(lines.concat());
    let replies: Vec<serde_json::Value> = output
        .strip_prefix("\r\n")
        .unwrap()
        .lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect();
    assert!(replies.len() == 13 && replies.iter().all(|reply| reply["type"] == "reply"));
    let fields: Vec<_> = replies[8]["state"].as_object().unwrap().keys().cloned().collect();
    assert_eq!(
        fields.join(" "),
        "player role connection mode prompt stamp name private hand seconds_left racing session game history view move room exits senses has_arrow arrow visited"
    );
}

#[test]
#[ignore = "needs Python"]
fn the_example_bot_plays_against_the_server() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (bot, port) = (repository_file("examples/bot.py"), server.port.to_string());
    let output = place.command("python3").args([&bot, "127.0.0.1", &port, "60"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(place.run(&["sessions", "--json", "--outcome", "won"]).lines().count() > 25);
}
