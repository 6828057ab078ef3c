//! What is done about a disk that fills up.

use std::fs;
use std::path::Path;

use fs4::FileExt;

use super::folder::Folder;
use crate::private;

/// Holds the WAL at its longest, and far more graded work than a class does in a term.
const LOW_BYTES: u64 = 256 << 20;
/// Enough for one step of `prune`.
const RESERVE_BYTES: u64 = 4 << 20;
const RESERVE_SUFFIX: &str = ".reserve";

/// Whether the disk that holds `path` has only the room left that is kept for graded work. One
/// that cannot say is taken to have room.
pub fn is_disk_low(path: &Path) -> bool {
    fs4::statvfs(path).is_ok_and(|disk| is_low(disk.available_space(), disk.total_space()))
}

/// A small disk keeps a tenth, or nobody could ever play on it.
fn is_low(available_bytes: u64, total_bytes: u64) -> bool {
    available_bytes < LOW_BYTES.min(total_bytes / 10)
}

impl Folder {
    /// Keeps a little room in an empty file, since even deleting needs some. A server works as
    /// well without it, so an error is not reported.
    pub(super) fn keep_reserve(&self) {
        let path = self.beside_database(RESERVE_SUFFIX);
        if private::create_new(&path).is_ok_and(|file| file.allocate(RESERVE_BYTES).is_err()) {
            // An empty one would keep the next try from making it.
            let _ = fs::remove_file(path);
        }
    }

    /// Frees that room if the disk is low. Call it before opening the database to remove sessions.
    pub fn use_reserve(&self) {
        if is_disk_low(self.path()) {
            let _ = fs::remove_file(self.beside_database(RESERVE_SUFFIX));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_is_low_under_256_mib_or_a_tenth_of_a_small_one() {
        for (available_mib, total_mib, expected) in
            [(255, 100_000, true), (256, 100_000, false), (9, 100, true), (11, 100, false)]
        {
            assert_eq!(is_low(available_mib << 20, total_mib << 20), expected);
        }
    }
}
