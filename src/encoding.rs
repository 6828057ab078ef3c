//! Reads text in whichever encoding an editor, a shell or a spreadsheet saved it, and writes it
//! back the same way.

use std::io::{BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How a file was saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Saved {
    pub encoding: &'static Encoding,
    pub has_byte_order_mark: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("it is UTF-32 text; save it as UTF-8")]
    Utf32,
    #[error("line {line} holds a NUL byte, so this is not plain text; save it as text, in UTF-8")]
    Binary { line: usize },
    #[error("line {line} is not valid {encoding}; save the file as UTF-8")]
    Malformed { line: usize, encoding: &'static str },
    #[error("the text cannot be written in the file's own encoding, {0}; save the file as UTF-8")]
    Unwritable(&'static str),
}

impl Saved {
    /// Goes by the byte-order mark, or else by UTF-16's zero bytes, and else says UTF-8.
    pub fn guess(start: &[u8]) -> Result<Self, Error> {
        let encoding = match start {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err(Error::Utf32),
            [_, 0, _, 0, ..] => UTF_16LE,
            [0, _, 0, _, ..] => UTF_16BE,
            _ => UTF_8,
        };
        let marked = Encoding::for_bom(start).map(|(encoding, _)| encoding);
        Ok(Self { encoding: marked.unwrap_or(encoding), has_byte_order_mark: marked.is_some() })
    }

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

/// A stream as UTF-8, though its byte-order mark say UTF-16.
pub fn reader(bytes: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes))
}

/// Text that is not Unicode is taken to be in the `named` encoding, or else in Windows-1252.
pub fn decode(bytes: &[u8], named: Option<&'static Encoding>) -> Result<(String, Saved), Error> {
    let mut saved = Saved::guess(bytes)?;
    if !saved.has_byte_order_mark {
        let is_legacy = saved.encoding == UTF_8 && !has_utf8_letters(bytes) && !bytes.is_ascii();
        saved.encoding = named.unwrap_or(if is_legacy { WINDOWS_1252 } else { saved.encoding });
    }
    let (text, is_malformed) = saved.encoding.decode_with_bom_removal(bytes);
    let line_with = |sign| text.lines().position(|line| line.contains(sign)).map(|index| index + 1);
    if let Some(line) = line_with('\0') {
        return Err(Error::Binary { line });
    }
    if let Some(line) = line_with('\u{fffd}').filter(|_| is_malformed) {
        return Err(Error::Malformed { line, encoding: saved.encoding.name() });
    }
    Ok((text.into_owned(), saved))
}

/// Whether most of what lies beyond ASCII is valid UTF-8. A stray byte is then damage, and no
/// reason to misread every other name in the file.
fn has_utf8_letters(bytes: &[u8]) -> bool {
    let (valid, invalid) = bytes.utf8_chunks().fold((0, 0), |(valid, invalid), chunk| {
        let letters = chunk.valid().chars().filter(|it| !it.is_ascii()).count();
        (valid + letters, invalid + chunk.invalid().len())
    });
    valid > 0 && valid >= invalid
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_encoding_is_recognised_and_written_back() {
        for encoding in [UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252] {
            for has_byte_order_mark in [false, encoding != WINDOWS_1252] {
                let saved = Saved { encoding, has_byte_order_mark };
                let bytes = saved.encode("Zoë,Núñez\n").unwrap();
                assert_eq!(decode(&bytes, None), Ok(("Zoë,Núñez\n".to_owned(), saved)));
            }
        }
    }

    #[test]
    fn a_file_of_mixed_encodings_is_refused_by_line() {
        let error = decode(b"N\xc3\xba\xc3\xb1ez\nZo\xeb\n", None).unwrap_err();
        assert_eq!(error, Error::Malformed { line: 2, encoding: "UTF-8" });
    }
}
