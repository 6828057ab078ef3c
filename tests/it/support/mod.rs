mod client;
mod process;

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

pub use client::{Bot, Client, event};
pub use process::{Place, Server, WUMPD};

/// How long a test waits for something that should happen, before it fails.
pub const PATIENCE: std::time::Duration = std::time::Duration::from_secs(60);

/// The handout's cave: the player in 13, the Wumpus in 14, bats in 4 and 7, pits in 16 and 18.
pub const CAVE: &str = "wumpus seed=1 dice=c";

pub fn repository_file(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "expected {part:?} in:\n{}", text.as_ref());
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
