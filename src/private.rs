//! Files and folders that only their owner can read, since they hold names and secret seeds.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::Path;

pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Opens a file to add to it, making it if need be.
pub fn append_to(path: &Path) -> io::Result<File> {
    options().create(true).append(true).open(path)
}

/// Makes a file, and fails if it exists.
pub fn create_new(path: &Path) -> io::Result<File> {
    options().create_new(true).write(true).open(path)
}

fn options() -> OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
