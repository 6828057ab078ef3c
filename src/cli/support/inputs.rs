//! Reads the instructor's files: lab files and class lists.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::Encoding;

use crate::lab::Lab;
use crate::lab::class_list::{ClassList, Hints};

/// A gradebook of 2,000 students with 500 columns is half of this.
const MAX_FILE_BYTES: u64 = 10 << 20;

#[derive(clap::Args)]
pub struct ListArgs {
    /// The title or number of the column with students' ids, if it is not recognised
    #[arg(long, value_name = "TITLE")]
    id_column: Option<String>,
    /// The same for names; give it twice for a split name, first name first
    #[arg(long, value_name = "TITLE")]
    name_column: Vec<String>,
    /// The encoding of a file that is not Unicode, like windows-1250 [default: windows-1252]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("try windows-1250, macintosh or shift_jis")
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    let length = read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        length as u64 <= MAX_FILE_BYTES,
        "{} is larger than the limit of 10 MiB",
        path.display()
    );
    Ok(bytes)
}

pub fn lab(path: &Path) -> Result<Lab> {
    Lab::parse(&read(path)?).map_err(|mistake| anyhow!("{}: {mistake}", path.display()))
}

pub fn class_list(path: &Path, args: ListArgs) -> Result<ClassList> {
    let hints = Hints {
        id_column: args.id_column,
        name_columns: args.name_column,
        encoding: args.encoding,
    };
    ClassList::parse(&read(path)?, &hints)
        .map_err(|mistake| anyhow!("{}: {mistake}", path.display()))
}
