//! Turns bytes into text and back. The libraries decide which encoding that takes.

use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How a file was saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Saved {
    pub encoding: &'static Encoding,
    pub has_byte_order_mark: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "line {line} holds a NUL byte, so this is binary, UTF-32, or UTF-16 without a byte-order \
         mark; save it as text, in UTF-8"
    )]
    Binary { line: usize },
    #[error("line {line} is not valid {encoding}; save the file as UTF-8")]
    Malformed { line: usize, encoding: &'static str },
    #[error(
        "line {line} is not UTF-8, though other text is; retype it, and save the file as UTF-8"
    )]
    Mixed { line: usize },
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

/// A stream as UTF-8, whatever its byte-order mark says. This waits for the first bytes.
pub fn reader<'a>(bytes: impl Read + 'a) -> impl BufRead + 'a {
    let mut bytes = BufReader::new(bytes);
    // The transcoder would wait for three bytes, and a first line may be a letter and a line end.
    let text: Box<dyn Read> = match bytes.fill_buf() {
        Ok([]) => Box::new(io::empty()),
        Ok(start) if Encoding::for_bom(start).is_none() => Box::new(bytes),
        Ok(_) | Err(_) => Box::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes)),
    };
    BufReader::new(text)
}

/// Goes by the byte-order mark, or else the `named` encoding, or else the detector's guess.
pub fn decode(bytes: &[u8], named: Option<&'static Encoding>) -> Result<(String, Saved), Error> {
    let (text, encoding, is_malformed) = named.unwrap_or_else(|| guess(bytes)).decode(bytes);
    let line_with = |sign| text.lines().position(|line| line.contains(sign)).map(|index| index + 1);
    if let Some(line) = line_with('\0') {
        return Err(Error::Binary { line });
    }
    if is_malformed && let Some(line) = line_with('\u{fffd}') {
        return Err(Error::Malformed { line, encoding: encoding.name() });
    }
    let has_byte_order_mark = Encoding::for_bom(bytes).is_some();
    if named.is_none() && !has_byte_order_mark {
        refuse_mixture(bytes, encoding)?;
    }
    Ok((text.into_owned(), Saved { encoding, has_byte_order_mark }))
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few names are little to go by: without this hint of a Western site, `Irène` is `Irčne`.
    detector.guess(Some(b"edu"), Utf8Detection::Allow)
}

/// One stray byte makes the detector rule out UTF-8, and its guess would garble every good name.
fn refuse_mixture(bytes: &[u8], guessed: &'static Encoding) -> Result<(), Error> {
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let mut good_words = 0;
    let mut lines_of_bad_words = Vec::new();
    for (number, line) in (1..).zip(bytes.split(|byte| *byte == line_end)) {
        for word in line.split(|byte| b" \t,;".contains(byte)).filter(|word| !word.is_ascii()) {
            match str::from_utf8(word) {
                Ok(_) => good_words += 1,
                Err(_) => lines_of_bad_words.push(number),
            }
        }
    }
    // In a Chinese or Japanese encoding, a short name is now and then valid UTF-8 by chance.
    let is_chance = !guessed.is_single_byte() && good_words < lines_of_bad_words.len();
    match lines_of_bad_words.first() {
        Some(&line) if good_words > 0 && !is_chance => Err(Error::Mixed { line }),
        Some(_) | None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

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
        assert_eq!(decode(b"A\0d\0a\0", None), Err(Error::Binary { line: 1 }));
        assert_eq!(decode(b"A\0d\0a\0", Some(UTF_16LE)).unwrap().0, "Ada");
        let error = decode(b"N\xc3\xba\xc3\xb1ez\nZo\xeb\n", Some(UTF_8)).unwrap_err();
        assert_eq!(error, Error::Malformed { line: 2, encoding: "UTF-8" });
    }

    #[test]
    fn a_guess_that_would_garble_good_names_is_refused() {
        for (good, bad) in [("José Núñez", &b"Zo\xeb Wei\xdf"[..]), ("林小雨", b"\xe5\x91,")]
        {
            for line_end in ["\n", "\r"] {
                let bytes = [format!("Name{line_end}{good}{line_end}").as_bytes(), bad].concat();
                assert_eq!(decode(&bytes, None), Err(Error::Mixed { line: 3 }));
                assert!(decode(&bytes, Some(WINDOWS_1252)).is_ok());
            }
        }
        assert_eq!(decode(b"Jos\xc3\xa9 Ru\xffz", None), Err(Error::Mixed { line: 1 }));
        let (by_chance, ..) = GBK.encode("姓名\n林小雨\n陈思远\n谢伟\n");
        assert!(str::from_utf8(&GBK.encode("谢伟").0).is_ok());
        assert_eq!(decode(&by_chance, None).unwrap().1.encoding, GBK);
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
