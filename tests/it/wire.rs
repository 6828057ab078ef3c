//! The rules of the wire that need a socket. The decoder's own are tested beside it.

use crate::support::*;

fn raw(client: &mut Client, sent: &[u8], end: &[u8]) -> Vec<u8> {
    client.send(sent);
    client.try_until(end).unwrap()
}

#[test]
fn the_greeting_comes_unasked_in_plain_text_with_cr_lf() {
    let place = Place::new();
    let server = place.serve(&[]);
    let greeting = Client::connect(server.port).until("lobby> ");
    assert!(
        greeting.is_ascii()
            && ["navigate", "walk", "wumpus"].iter().all(|it| greeting.contains(it))
    );
    assert_eq!(greeting.matches('\n').count(), greeting.matches("\r\n").count());
}

#[test]
fn puttys_offers_are_declined_and_nothing_else_is_said() {
    let place = Place::new();
    let server = place.serve(&[]);
    let answers = raw(
        &mut server.client(),
        b"\xff\xfb\x1f\xff\xfd\x01\xff\xfc\x03\xff\xfe\x03\r\n",
        b"lobby> ",
    );
    assert_eq!(answers, b"\xff\xfe\x1f\xff\xfc\x01lobby> ");
}

#[test]
fn every_ctrl_c_gets_its_timing_mark_and_then_the_prompt() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut client = server.client();
    client.ask("walk step", "walk> ");
    for _ in 0..3 {
        assert_eq!(
            raw(&mut client, b"lef\xff\xf4\xff\xfd\x06", b"walk> "),
            b"\xff\xfc\x06\r\nTo leave, type /quit\r\nwalk> "
        );
    }
    assert_eq!(client.ask("up", "walk> "), "Up (0,1)\r\nwalk> ");
}

#[test]
fn a_reply_that_is_waiting_at_a_ctrl_c_follows_the_timing_mark() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut client = server.client();
    client.ask("walk step", "walk> ");
    let answer = raw(&mut client, b"up\r\n\xff\xf4\xff\xfd\x06", b"walk> ");
    assert_eq!(answer, b"\xff\xfc\x06Up (0,1)\r\nwalk> ");
}

#[test]
fn unreadable_lines_are_refused_once_each_and_play_goes_on() {
    let place = Place::new();
    let server = place.serve(&[]);
    let output =
        server.client().pipe([b"walk step\n", &[b'a'; 50_000][..], b"\ncaf\xe9\nup"].concat());
    assert_eq!(output.matches("longer than 1024").count(), 1);
    assert_eq!(output.matches("not UTF-8").count(), 1);
    assert!(output.ends_with("walk> Up (0,1)\r\nwalk> "));
}

#[test]
fn other_protocols_are_told_so_and_run_nothing() {
    let place = Place::new();
    let server = place.serve(&[]);
    for (opening, expected) in [
        (b"POST / HTTP/1.1\r\n\r\n".to_vec(), "not with a web browser"),
        (b"\x16\x03\x01\n".to_vec(), "not TLS"),
        ([b"\xff\xfa", &[1; 5000][..], b"\xff\xf0"].concat(), "subnegotiation"),
    ] {
        let mut client = server.client();
        client.send([&opening[..], b"wumpus\r\n"].concat());
        assert_has(client.rest(), expected);
    }
    assert_eq!(place.run(&["sessions"]), "");
}

#[test]
fn each_way_of_ending_the_input_runs_what_came_before() {
    let place = Place::new();
    let server = place.serve(&[]);
    for ending in [&b"up\xff\xec"[..], b"up\r\n\x04"] {
        let mut client = server.client();
        client.send([b"walk step\r\n", ending, b"down\r\n"].concat());
        assert!(client.rest().ends_with("Up (0,1)\r\nwalk> "));
    }
}

#[test]
fn the_goodbye_arrives_even_with_input_unread() {
    let place = Place::new();
    let server = place.serve(&[]);
    for _ in 0..10 {
        let mut client = server.client();
        client.send(format!("/quit\n{}", "wumpus\n".repeat(3000)));
        assert_eq!(client.rest(), "Goodbye.\r\n");
    }
}

#[test]
fn news_starts_its_own_line_and_the_prompt_follows() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut listener = server.client();
    listener.ask("walk step", "walk> ");
    server.client().ask("/say hi \x1b[6n\u{9b}\u{202e}there", "lobby> ");
    assert_eq!(listener.until("walk> "), "\r\nguest-2 says: hi there\r\nwalk> ");
}

#[test]
fn a_script_past_the_burst_is_slowed_and_loses_nothing() {
    let place = Place::new();
    let server = place.serve(&["--max-rate", "2000"]);
    let output = server.client().pipe(format!("{CAVE}\n{}", "m 12\nu\n".repeat(1500)));
    assert_eq!(output.matches("You are in room 12.").count(), 1500);
    assert_eq!(output.matches("directions): ").count(), 3001);
}

#[test]
fn telnets_synch_spoils_no_line_and_are_you_there_is_answered() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut client = server.client();
    // As GNU telnet sends it: IAC as urgent data, and then the Data Mark.
    socket2::SockRef::from(&client.stream).send_out_of_band(b"\xff").unwrap();
    client.send(b"\xf2");
    assert_has(client.ask("walk step", "> "), "Session 1: walk");
    assert_eq!(raw(&mut client, b"\xff\xf6", b"walk> "), b"\r\nwumpd is here.\r\nwalk> ");
}
