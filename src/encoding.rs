//! Turns bytes into text and back. The libraries decide which encoding that takes.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// How a file was saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Saved {
    pub encoding: &'static Encoding,
    pub has_byte_order_mark: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("it is not valid {0}; save the file as UTF-8")]
    Malformed(&'static str),
    #[error("the text cannot be written in the file's own encoding, {0}; save the file as UTF-8")]
    Unwritable(&'static str),
}

impl Saved {
    pub fn encode(self, text: &str) -> Result<Vec<u8>, Error> {
        let text = if self.has_byte_order_mark { &format!("\u{feff}{text}") } else { text };
        // encoding_rs reads UTF-16, but does not write it.
        if self.encoding == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.encoding == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        match self.encoding.encode(text) {
            (bytes, _, false) => Ok(bytes.into_owned()),
            _ => Err(Error::Unwritable(self.encoding.name())),
        }
    }
}

/// A stream as UTF-8. It is read as UTF-8 too, unless a byte-order mark says otherwise.
pub fn reader<'a>(bytes: impl Read + 'a) -> impl BufRead + 'a {
    let decoder = Some(UTF_8.new_decoder());
    BufReader::new(Decoded { bytes: BufReader::new(bytes), decoder, text: VecDeque::new() })
}

/// The library's decoder as a reader. The ready-made one in `encoding_rs_io` waits for three
/// bytes, and so would not answer a player whose first line is one letter.
struct Decoded<R> {
    bytes: BufReader<R>,
    /// `None` once the stream has ended.
    decoder: Option<Decoder>,
    text: VecDeque<u8>,
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let (bytes, mut text) = (self.bytes.fill_buf()?, [0; 4096]);
            let is_last = bytes.is_empty();
            let (_, read, written, _) = decoder.decode_to_utf8(bytes, &mut text, is_last);
            self.bytes.consume(read);
            self.text.extend(&text[..written]);
            self.decoder.take_if(|_| is_last);
        }
        self.text.read(buffer)
    }
}

/// Goes by the byte-order mark, or else the `named` encoding, or else the detector's guess.
pub fn decode(bytes: &[u8], named: Option<&'static Encoding>) -> Result<(String, Saved), Error> {
    let has_byte_order_mark = Encoding::for_bom(bytes).is_some();
    match named.unwrap_or_else(|| guess(bytes)).decode(bytes) {
        (text, encoding, false) => Ok((text.into_owned(), Saved { encoding, has_byte_order_mark })),
        (_, encoding, true) => Err(Error::Malformed(encoding.name())),
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few names are little to go by: without this hint of a Western site, `Irène` is `Irčne`.
    detector.guess(Some(b"edu"), Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn each_usual_encoding_is_recognised_and_written_back() {
        for (encoding, has_byte_order_mark, text) in [
            (UTF_8, false, "Zoë,Núñez\n"),
            (UTF_8, true, "Zoë,Núñez\n"),
            (UTF_16LE, true, "Zoë,Núñez\n"),
            (UTF_16BE, true, "Zoë,Núñez\n"),
            (WINDOWS_1252, false, "José Núñez\nZoë van Dael\n"),
            (WINDOWS_1252, false, "Irène Roy\n"),
            (WINDOWS_1251, false, "Имя\nАнна Смирнова\n"),
            (GBK, false, "学号,姓名\n1,林小雨\n"),
            (SHIFT_JIS, false, "氏名\n山田さくら\n"),
        ] {
            let saved = Saved { encoding, has_byte_order_mark };
            assert_eq!(decode(&saved.encode(text).unwrap(), None), Ok((text.to_owned(), saved)));
        }
    }

    #[test]
    fn a_named_encoding_beats_the_guess_and_must_fit() {
        assert_eq!(decode(b"A\0d\0a\0", Some(UTF_16LE)).unwrap().0, "Ada");
        let error = decode(b"N\xc3\xba\xc3\xb1ez\nZo\xeb\n", Some(UTF_8)).unwrap_err();
        assert_eq!(error, Error::Malformed("UTF-8"));
    }

    #[test]
    fn a_stream_is_read_whole_wherever_it_is_split() {
        for encoding in [UTF_8, UTF_16LE, UTF_16BE] {
            let bytes = Saved { encoding, has_byte_order_mark: true }.encode("Zoë 林\n").unwrap();
            for (start, rest) in (0..bytes.len()).map(|at| bytes.split_at(at)) {
                assert_eq!(io::read_to_string(reader(start.chain(rest))).unwrap(), "Zoë 林\n");
            }
        }
    }

    #[test]
    fn a_line_of_one_letter_is_read_without_asking_for_more() {
        struct NotYetTyped;
        impl Read for NotYetTyped {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::ErrorKind::WouldBlock.into())
            }
        }
        assert_eq!(reader(b"d\n".chain(NotYetTyped)).fill_buf().unwrap(), b"d\n");
    }
}
