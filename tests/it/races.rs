use serde_json::Value;

use crate::support::*;

fn outcomes(place: &Place) -> Vec<Value> {
    let sessions = place.run(&["sessions", "--json"]);
    let sessions = sessions.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    sessions.filter(|it| !it["race"].is_null()).map(|it| it["outcome"].clone()).collect()
}

#[test]
fn fifty_race_in_one_cave_and_some_drop_out() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut racers: Vec<_> = (0..50).map(|_| server.bot()).collect();
    racers[0].ok("/race");
    racers[1..].iter_mut().for_each(|racer| drop(racer.ok("/join")));
    racers[1].refused("/go", "forbidden");
    let mut openings = vec![racers[0].ok("/go")];
    openings.extend(racers[1..].iter_mut().map(|racer| racer.hear("race_started")));
    let seed = place.seed_of(&openings[0]);
    assert!(
        openings
            .iter()
            .all(|it| place.seed_of(it) == seed && !it.to_string().contains(&seed.to_string()))
    );

    let mut outsider = server.bot();
    outsider.refused("/join", "closed");
    outsider.refused("/watch guest-3", "disabled");
    ["c", "r", "hint"].iter().for_each(|aid| racers[2].refused(aid, "disabled"));
    let lines = outsider.solve(seed);

    // The host and nine more hang up, and ten give up.
    racers.drain(..10);
    racers.drain(..10).for_each(|mut racer| drop(racer.ok("/leave")));
    let last = racers.len() - 1;
    for (index, racer) in racers.iter_mut().enumerate() {
        let finish = racer.all(&lines);
        assert!(!finish.to_string().contains(&seed.to_string()));
        if index < last {
            racer.refused("/replay", "disabled");
        }
    }
    assert!((0..11).any(|_| racers[last].hear("race_finish")["player"] == "guest-21"));
    for racer in &mut racers {
        let over = racer.hear("race_over");
        let standings = over["standings"].as_array().unwrap();
        assert_eq!(
            (standings.len(), &over["seed"], &standings[0]["player"]),
            (50, &seed.into(), &"guest-21".into())
        );
        assert!(
            standings
                .iter()
                .enumerate()
                .all(|(rank, it)| it["outcome"] == if rank < 30 { "won" } else { "stopped" })
        );
    }
    racers[0].ok("/replay");
    drop((racers, outsider));
    server.stop();
    assert_eq!(outcomes(&place).iter().filter(|it| **it == "stopped").count(), 20);
    place.run(&["verify"]);
}

#[test]
fn a_host_who_leaves_hands_over_and_a_racer_can_come_back() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (mut host, mut heir, (mut ada, code)) =
        (server.bot(), server.bot(), server.named_bot("ada"));
    host.ok("/race 5");
    heir.ok("/join guest-1");
    ada.ok("/join 1");
    server.bot_with_code(&code).refused("/join", "wrong_state");
    drop(host);
    assert_eq!(heir.hear("race_host")["player"], "guest-2");
    let opening = heir.ok("/go");
    ada.hear("race_started");
    ada.ok("/quit");
    heir.hear("race_dropout");

    let mut ada = server.bot_with_code(&code);
    ada.ok("/resume");
    heir.ok("x");
    ada.all(&server.bot().solve(place.seed_of(&opening)));
    assert_eq!(heir.hear("race_over")["standings"][0]["player"], "ada");
    assert_has(ada.text("/top"), "Nobody is ranked");
}

#[test]
fn a_watcher_is_shut_out_when_the_race_starts() {
    let place = Place::new();
    let server = place.serve(&[]);
    let (mut racer, mut watcher) = (server.bot(), server.bot());
    watcher.ok("/watch guest-1");
    racer.all(&["/race", "/go", "p"]);
    let heard = watcher.heard();
    assert!(heard.contains("watch_ended") && !heard.contains("room"));
}

#[test]
fn a_restart_stops_the_race() {
    for stop in [Server::kill, Server::stop] {
        let place = Place::new();
        let server = place.serve(&[]);
        let (mut ada, code) = server.named_bot("ada");
        ada.all(&["/race", "/go", "p"]);
        std::thread::spawn(move || ada.client.try_until(b"Goodbye"));
        stop(server);
        let server = place.serve(&[]);
        assert_eq!(outcomes(&place), ["stopped"]);
        assert_has(place.run(&["replay", "1"]), "Session 1 ended: stopped");
        assert_has(server.bot_with_code(&code).text("/race"), "Race 2");
    }
}

#[test]
fn a_class_race_is_closed_to_guests_and_run_by_staff() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    let mut ada = server.bot_with_code(&place.enrol(&["Ada Quill"]));
    staff.ok("/race class 5");
    staff.refused("/go", "wrong_state");
    ada.hear("race_opened");
    server.named_bot("eve").0.refused("/join", "login_required");
    ada.ok("/join");
    ada.refused("/go", "forbidden");
    staff.ok("/go");
    ada.hear("race_started");
    staff.all(&["/watch Ada Quill", "/replay 1", "/race stop"]);
    assert_has(ada.hear("session_stopped")["text"].as_str().unwrap(), "ended: stopped");
    ada.hear("race_over");
}
