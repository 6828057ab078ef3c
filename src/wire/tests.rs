use proptest::prelude::*;

use super::*;
use crate::fuzzing::{self, decode as decode_pieces};
use crate::testing::seeded;

/// Lines as themselves, and everything else in angle brackets.
fn decode(bytes: &[u8]) -> Vec<String> {
    let describe = |input| match input {
        Input::Line(line) => line,
        Input::Unreadable(refusal) => format!("<{:?}>", refusal.code),
        Input::Negotiation(bytes) => format!("<{bytes:02x?}>"),
        Input::Interrupt(bytes) => format!("<interrupt {bytes:02x?}>"),
        Input::AreYouThere => "<there?>".to_owned(),
        Input::Noise => unreachable!(),
        Input::End => "<end>".to_owned(),
        Input::Foreign(_) => "<foreign>".to_owned(),
    };
    decode_pieces([bytes]).into_iter().filter(|it| *it != Input::Noise).map(describe).collect()
}

#[test]
fn telnet_commands_come_out_before_lines_and_utf8_are_read() {
    assert_eq!(decode(b"\xc3\xff\xf1\xa9\r\xff\xf1\n"), ["é", "<end>"]);
}

#[test]
fn requests_are_declined_and_refusals_are_not_answered() {
    assert_eq!(
        decode(b"\xff\xfd\x01\xff\xfb\x1f\xff\xfc\x01\xff\xfe\x03"),
        ["<[ff, fc, 01]>", "<[ff, fe, 1f]>", "<end>"]
    );
}

#[test]
fn suppress_go_ahead_is_agreed_to_once_and_can_be_taken_back() {
    assert_eq!(
        decode(b"\xff\xfd\x03\xff\xfd\x03\xff\xfb\x03\xff\xfe\x03\xff\xfe\x03"),
        ["<[ff, fb, 03]>", "<[ff, fd, 03]>", "<[ff, fc, 03]>", "<end>"]
    );
}

#[test]
fn are_you_there_leaves_the_line_alone() {
    assert_eq!(decode(b"a\xff\xf6b\n"), ["<there?>", "ab", "<end>"]);
}

#[test]
fn utf16_is_named_and_a_telnet_refusal_is_not_taken_for_it() {
    for script in [b"\xff\xfew\0a\0\n\0", b"\xfe\xff\0w\0a\0\n"] {
        assert_eq!(decode_pieces([&script[..]]), [Input::Foreign(NOT_UTF16)]);
    }
    assert_eq!(decode(b"\xff\xfe\x01a\n"), ["a", "<end>"]);
}

#[test]
fn every_ctrl_c_erases_the_line_and_is_answered() {
    let interrupt = "<interrupt [ff, fc, 06]>";
    assert_eq!(
        decode(b"ab\xff\xf4\xff\xfd\x06\xff\xf4\xff\xfd\x06c\n"),
        [interrupt, interrupt, "c", "<end>"]
    );
}

#[test]
fn a_subnegotiation_is_skipped_up_to_its_limit() {
    assert_eq!(decode(b"a\xff\xfa\x1f\xff\xff\xf0\n\xff\xf0b\n"), ["ab", "<end>"]);
    let of_length = |length| decode(&[b"\xff\xfa", &vec![1; length][..], b"\xff\xf0a\n"].concat());
    assert_eq!(of_length(4096), ["a", "<end>"]);
    assert_eq!(of_length(4097), ["<foreign>"]);
}

#[test]
fn each_kind_of_line_end_counts_once() {
    assert_eq!(
        decode(b"a\rb\nc\r\nd\r\0e\r\0\n\nf\0g\n"),
        ["a", "b", "c", "d", "e", "", "fg", "<end>"]
    );
}

#[test]
fn a_long_line_is_refused_once_and_the_next_is_read() {
    let of_length = |length| decode(&[&vec![b'a'; length][..], b"\r\nb\n"].concat());
    assert_eq!(of_length(1024), [&"a".repeat(1024), "b", "<end>"]);
    assert_eq!(of_length(1025), ["<LineTooLong>", "b", "<end>"]);
    assert_eq!(of_length(9999), ["<LineTooLong>", "b", "<end>"]);
}

#[test]
fn endless_input_keeps_counting_against_the_rate() {
    for byte in [b'a', 0] {
        let inputs = decode_pieces([&[byte; 100_000][..]]);
        assert_eq!(inputs.iter().filter(|input| **input == Input::Noise).count(), 48);
    }
}

#[test]
fn editing_keys_erase_characters_and_lines() {
    assert_eq!(decode("\x08aé\x08😀\x7fb\n".as_bytes()), ["ab", "<end>"]);
    assert_eq!(decode(b"ab\xb5\x08\xff\xf7\n"), ["a", "<end>"]);
    assert_eq!(decode(b"a\xff\xf8b\na\x03c\n"), ["b", "c", "<end>"]);
}

#[test]
fn escape_sequences_are_dropped_whole() {
    assert_eq!(decode(b"a\x1b[Ab\x1bOAc\x1b[1;5Dd\x1b(Be\n"), ["abcde", "<end>"]);
    assert_eq!(decode(b"a\x1b]0;title\x07b\x1bPx\x1b\\c\x1b]\nd\n"), ["abc", "d", "<end>"]);
}

#[test]
fn controls_and_overrides_never_pass() {
    assert_eq!(decode("a\x07\u{9b}\u{202e}\u{2066}b\tc\n".as_bytes()), ["ab c", "<end>"]);
}

#[test]
fn a_byte_order_mark_is_dropped_and_other_encodings_are_refused() {
    assert_eq!(
        decode(b"\xef\xbb\xbfa\ncaf\xe9\n\xff\nb\n"),
        ["a", "<NotUtf8>", "<NotUtf8>", "b", "<end>"]
    );
}

#[test]
fn browsers_and_tls_clients_run_nothing() {
    assert_eq!(decode(b"POST / HTTP/1.1\r\n\r\nwumpus\n"), ["<foreign>"]);
    for padding in 1010..1030 {
        let request = format!("POST /{} HTTP/1.1\r\n\r\nwumpus\n", "a".repeat(padding));
        assert_eq!(decode(request.as_bytes()), ["<foreign>"]);
    }
    assert_eq!(decode(b"\x16\x03\x01\x02\x00\nwumpus\n"), ["<foreign>"]);
    assert_eq!(decode(b"a\nGET / HTTP/1.1\n"), ["a", "GET / HTTP/1.1", "<end>"]);
}

#[test]
fn the_end_of_input_follows_an_unfinished_line() {
    assert_eq!(decode(b"a\nb"), ["a", "b", "<end>"]);
    assert_eq!(decode(b"a\xff\xecb\n"), ["a", "<end>"]);
    assert_eq!(decode(b"a\x04\n\x04b\n"), ["a", "<end>"]);
}

/// Bytes that mean something to the decoder, far more often than chance would give them.
fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
    let special =
        proptest::sample::select(&b"\xff\xff\xfa\xf0\xfd\x06\r\n\0\x1b[]\x08\xc3\xa9a"[..]);
    proptest::collection::vec(prop_oneof![4 => special, 1 => any::<u8>()], 0..300)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_bytes_give_the_same_lines_wherever_they_split(bytes in awkward_bytes(), at: usize) {
        let (start, end) = bytes.split_at(at % (bytes.len() + 1));
        prop_assert_eq!(decode_pieces([start, end]), decode_pieces([&bytes[..]]));
        fuzzing::telnet(&bytes);
    }
}
