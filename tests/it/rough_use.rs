use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::*;

/// Where the system tells: Linux does.
fn peak_megabytes(server: &Server) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.child.id())).ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM"))?;
    Some(words(line)[1].parse::<u64>().ok()? / 1024)
}

fn play_a_little(bot: &mut Bot) {
    assert_eq!(bot.all(&["m 12", "u"])["state"]["room"], 13);
}

#[test]
fn a_player_is_served_in_bounded_memory_among_every_kind_of_nuisance() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut good = server.bot();
    good.ok(CAVE);
    let before = peak_megabytes(&server);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    // Without the two bytes that politely end the input.
    let random =
        (0..65_536).map(|_| rng.random::<u8>()).filter(|byte| ![0x04, 0xff].contains(byte));
    let floods =
        [vec![b'a'; 65_536], random.collect(), b"help\n".repeat(9999), b"/say spam\n".repeat(9999)];
    let _silent: Vec<_> = (0..20).map(|_| Client::connect(server.port)).collect();

    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let flooders: Vec<_> = (floods.iter().cycle().take(16))
            .map(|flood| {
                // None of them reads. Each sends until the server has stopped taking any more.
                let mut stream = Client::connect(server.port).stream;
                stream.set_write_timeout(Some(Duration::from_millis(200))).unwrap();
                scope.spawn(move || ((0..2000).all(|_| stream.write_all(flood).is_ok()), stream))
            })
            .collect();
        let storm = scope.spawn(|| (0..1000).for_each(|_| drop(server.client())));
        let player = scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                play_a_little(&mut good);
            }
        });
        let floods: Vec<_> = flooders.into_iter().map(|it| it.join()).collect();
        let stormed = storm.join();
        is_done.store(true, Ordering::Relaxed);
        assert!(stormed.is_ok() && player.join().is_ok());
        for (flood, index) in floods.iter().zip(0..) {
            let (was_all_taken, _) = flood.as_ref().unwrap();
            assert!(!was_all_taken, "flood {index} was never held back");
        }
    });
    assert_has(server.bot().text("walk"), "ended");
    if let Some((before, after)) = before.zip(peak_megabytes(&server)) {
        assert!(after - before < 64, "{before} MB grew to {after} MB");
    }
}

#[test]
fn at_a_limit_the_longest_idle_guest_makes_room() {
    for flag in ["--max-connections", "--max-per-address"] {
        let place = Place::new();
        let server = place.serve(&[flag, "3"]);
        let code = place.enrol(&["Ada Quill"]);
        let mut student = server.bot_with_code(&code);
        let (mut busy, mut idle) = (server.bot(), server.bot());
        // A wrong code takes a second, which sets these two clearly apart.
        busy.ask("/login wrong");
        busy.ok(&format!("/login {code}"));
        let _newcomer = server.bot_with_code(&code);
        assert_eq!(idle.hear("goodbye")["reason"], "evicted");
        assert_has(Client::connect(server.port).rest(), "limit is 3");
        student.ok("/who");
    }
}

#[test]
fn one_code_cannot_fill_the_server() {
    let place = Place::new();
    let server = place.serve(&["--max-connections", "20"]);
    let code = place.enrol(&["Greedy"]);
    let _hoard: Vec<_> = (0..40).map(|_| server.bot_with_code(&code)).collect();
    assert_eq!(event(&server.bot().ok("/who"), "who")["total"], 17);
}

#[test]
fn using_up_the_descriptors_locks_no_student_out() {
    for limits in [&[][..], &["--max-connections", "0"]] {
        let place = Place::new();
        place.write("lab.toml", place.example_lab());
        let code = place.enrol(&["Ada Quill"]);
        let mut command = place.command("sh");
        command.args([
            "-c",
            "ulimit -n 64; exec \"$0\" \"$@\"",
            WUMPD,
            "--lab",
            "lab.toml",
            "--log-file",
            "log",
        ]);
        let server = Server::start(command.args(limits));
        let mut playing = server.bot_with_code(&code);
        playing.ok(CAVE);
        let ports = [server.port, server.web_port];
        let _hoard: Vec<_> = (0..200).map(|n| Client::connect(ports[n % 2])).collect();
        play_a_little(&mut playing);
        server.bot_with_code(&code).ok("/start walk");
    }
}

#[test]
fn a_runaway_loop_is_refused_while_students_and_guests_go_on() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let refusals = |server: &Server| {
        server.client().pipe("walk\n".repeat(1000)).matches("Too many new sessions").count()
    };
    assert!(refusals(&server) > 0);
    assert_has(server.client().pipe("/name runaway\n".repeat(100)), "Too many new names");
    server.bot_with_code(&place.enrol(&["Ada Quill"])).ok("/start walk");
    server.bot().ok("walk");
    server.kill();
    assert_eq!(refusals(&place.serve(&["--max-rate", "0"])), 0);
}

#[test]
fn an_idle_connection_is_closed_and_its_session_resumes() {
    let place = Place::new();
    let server = place.serve(&["--idle-timeout", "2"]);
    let (mut ada, code) = server.named_bot("ada");
    ada.all(&[CAVE, "m 12"]);
    assert_eq!(ada.hear("goodbye")["reason"], "idle");
    assert_eq!(server.bot_with_code(&code).ok("/resume")["state"]["room"], 12);
}
