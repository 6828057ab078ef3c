//! Reads the instructor's class lists and gradebooks.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::Encoding;

use super::console::note;
use crate::lab::class_list::{ClassList, Hints};
use crate::lab::matching::MatchBy;

/// A gradebook of 2,000 students with 500 columns is half of this.
const MAX_FILE_BYTES: u64 = 10 << 20;

#[derive(clap::Args, Default, PartialEq)]
pub struct ListArgs {
    /// The title or number of the column with students' ids, if it is not recognised
    #[arg(long, value_name = "TITLE")]
    id_column: Option<String>,
    /// The same for names; give it twice for a split name, first name first
    #[arg(long, value_name = "TITLE")]
    name_column: Vec<String>,
    /// The same for e-mail addresses
    #[arg(long, value_name = "TITLE")]
    email_column: Option<String>,
    /// The same for sections
    #[arg(long, value_name = "TITLE")]
    section_column: Option<String>,
    /// The row that holds the titles, counted from 1, or 0 if there is none
    #[arg(long, value_name = "N")]
    header_row: Option<usize>,
    /// Take only the rows with this role or status, or in this table, like table1; may be repeated
    #[arg(long, value_name = "VALUE")]
    only: Vec<String>,
    /// What decides who is who, where the file and the roster disagree
    #[arg(long = "match", value_name = "BY", ignore_case = true)]
    pub match_by: Option<MatchBy>,
    /// The file's encoding, like windows-1250, if it is guessed wrongly
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("try windows-1250, macintosh or shift_jis")
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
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

impl ListArgs {
    pub fn hints(&self) -> Hints {
        Hints {
            id_column: self.id_column.clone(),
            name_columns: self.name_column.clone(),
            email_column: self.email_column.clone(),
            section_column: self.section_column.clone(),
            header_row: self.header_row,
            encoding: self.encoding,
            only: self.only.clone(),
            takes_any_role: false,
        }
    }
}

/// Also says how the file was read, which explains a refusal that may follow.
pub fn class_list(path: &Path, hints: &Hints) -> Result<ClassList> {
    let list = ClassList::parse(&read(path)?, hints)
        .map_err(|mistake| anyhow!("{}: {mistake}", path.display()))?;
    note(format!("Read {} as {}.", path.display(), list.reading()));
    list.report().iter().for_each(note);
    Ok(list)
}
