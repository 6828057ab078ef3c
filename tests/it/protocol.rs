//! Runs the examples of the docs against a real server.
//!
//! An example is a block fenced as `text CONNECTION`. Blocks run in order, and those of one name
//! share a connection. A line that starts with `<< ` is typed and the others are expected, with
//! `…` for anything and with white space free.

use std::collections::HashMap;

use crate::support::*;

/// The codes that stand in the docs for those of the day.
const CLAIMED_CODE: &str = "7GQ4-M2XD-91KP";
const STUDENT_CODE: &str = "4TB8-W3NC-6HZ5";
const STAFF_CODE: &str = "9RD2-K7VE-3XM8";

fn matches(received: &[u8], expected: &str) -> bool {
    let squeezed = |text: &str| words(text).concat();
    let (received, expected) = (squeezed(&String::from_utf8_lossy(received)), squeezed(expected));
    let mut parts = expected.split('…');
    let after_first = received.strip_prefix(parts.next().unwrap());
    let Some(last) = parts.next_back() else { return after_first == Some("") };
    let rest = after_first
        .and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)));
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// Returns how many lines were typed.
fn run_examples(document: &str, server: &Server, mut codes: HashMap<&str, String>) -> usize {
    let text = std::fs::read_to_string(repository_file(document)).unwrap();
    let mut connections = HashMap::new();
    let mut typed = 0;
    for block in text.split("```text ").skip(1) {
        let (name, block) = block.split("```").next().unwrap().split_once('\n').unwrap();
        let shows_greeting = block.starts_with("Welcome to wumpd");
        let connect =
            || if shows_greeting { Client::connect(server.port) } else { server.client() };
        let client = connections.entry(name).or_insert_with(connect);
        for (index, exchange) in format!("\n{block}").split("\n<<").enumerate() {
            let (line, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
            if index > 0 {
                let line = codes
                    .iter()
                    .fold(line.to_owned(), |line, (shown, real)| line.replace(shown, real));
                client.send(format!("{}\r\n", line.trim()));
                typed += 1;
            }
            if expected.trim().is_empty() {
                continue;
            }
            let pattern = expected.replace(CLAIMED_CODE, "…");
            let received = client.read_to(|bytes| matches(bytes, &pattern).then_some(bytes.len()));
            let received = received.unwrap_or_else(|got| {
                panic!("after {line:?}, expected\n{expected}\nand got\n{got}")
            });
            if let Some((_, rest)) =
                String::from_utf8(received).unwrap().split_once("Your code is ")
            {
                codes.insert(CLAIMED_CODE, rest[..CLAIMED_CODE.len()].to_owned());
            }
        }
    }
    typed
}

#[test]
fn the_examples_of_the_protocol_are_what_the_server_says() {
    let place = Place::new();
    let codes = [
        (STUDENT_CODE, place.enrol(&["Wei Tan"])),
        (STAFF_CODE, place.enrol(&["Staff", "--staff"])),
    ];
    assert!(run_examples("protocol.md", &place.serve_lab(&[]), codes.into()) > 60);
}

#[test]
fn the_transcript_in_the_readme_is_what_the_server_says() {
    let place = Place::new();
    assert!(run_examples("README.md", &place.serve(&[]), HashMap::new()) > 2);
}
