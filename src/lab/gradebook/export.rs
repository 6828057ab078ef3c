//! What a gradebook export says about its columns: which is meant, its maximum, its decimal mark.

use super::platform::{
    BRIGHTSPACE_LAST_COLUMN, DecimalMark, Holds, MOODLE_MAXIMUM, Platform, Title, comparable,
    is_blank, number,
};
use crate::lab::class_list::{ClassList, Listed, Reason, Skipped};
use crate::lab::names::{squeezed, words};
use crate::lab::sheet::{self, Row};
use crate::lab::vocabulary as terms;
use crate::text::{listed, shortened};

/// In every language, Moodle ends each row with the time of the export, in seconds since 1970.
fn ends_with_one_time(header: &Row, rows: &[Row]) -> bool {
    let last = header.width().saturating_sub(1);
    let below: Vec<_> = rows.iter().filter(|row| row.number > header.number).collect();
    let is_time = |text: &str| text.len() == 10 && text.parse::<u32>().is_ok();
    let [first, _, ..] = below[..] else { return false };
    is_time(first.text(last)) && below.iter().all(|row| row.text(last) == first.text(last))
}

/// A class list seen as a gradebook. Columns are counted from 0.
pub struct Export<'a> {
    pub list: &'a ClassList,
    pub header: &'a Row,
    /// Every filled row of the file, in order.
    pub rows: Vec<Row>,
    pub platform: Platform,
    /// Whether it puts quotes round cells that need none.
    pub quotes_all: bool,
    /// The line of Canvas's `Points Possible`, or its like.
    pub maximum_row: Option<usize>,
    /// A sheet made by hand often has its maxima over the titles.
    maximum_row_above: Option<usize>,
    titles: Vec<Title>,
}

impl<'a> Export<'a> {
    pub fn new(list: &'a ClassList) -> Result<Self, String> {
        let header =
            list.layout.header.as_ref().ok_or("it has no header row; add one, like: name,id")?;
        let rows: Vec<_> = sheet::rows(&list.text, list.layout.separator).collect();
        let platform = match Platform::of(header, list.layout.columns.id == Some(0)) {
            Platform::Plain if ends_with_one_time(header, &rows) => Platform::Moodle,
            known => known,
        };
        let titles = header.cells.iter().map(|cell| Title::read_in(&cell.text, platform)).collect();
        let quotes_all = header.cells.iter().all(|it| list.text[it.span.clone()].starts_with('"'));
        let labelled = list.skipped.iter().find(|it| it.reason == Reason::Maximum);
        let on_top = below_titles(list).find(|it| terms::MAXIMUM_OR_BEST.has(&it.label));
        let maximum_row = labelled.or(on_top).map(|it| it.row);
        let mut above = list.skipped.iter().filter(|it| it.reason == Reason::AboveTheList);
        let maximum_row_above = above.find(|it| terms::MAXIMUM_ROW.has(&it.label)).map(|it| it.row);
        Ok(Self {
            list,
            header,
            rows,
            platform,
            quotes_all,
            maximum_row,
            maximum_row_above,
            titles,
        })
    }

    fn is_identity(&self, column: usize) -> bool {
        self.list.layout.columns.is_identity(column)
    }

    fn row(&self, number: usize) -> Option<&Row> {
        self.rows.get(self.rows.binary_search_by_key(&number, |row| row.number).ok()?)
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.row(row).map_or("", |row| row.text(column))
    }

    fn students_cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.list.students.iter().map(move |student| self.cell(student.row(), column))
    }

    fn columns_where(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.titles.len()).filter(|column| test(*column)).collect()
    }

    /// The title in quotes, long enough to be told from others and typed again.
    pub fn label(&self, column: usize) -> String {
        format!("'{}'", shortened(self.header.text(column), 120))
    }

    pub fn holds(&self, column: usize) -> Holds {
        self.titles[column].holds
    }

    /// The column with this title, apart from the platform's decoration.
    pub fn find_column(&self, title: &str) -> Result<Option<usize>, String> {
        let wanted = comparable(title);
        let whole = self.columns_where(|it| comparable(self.header.text(it)) == wanted);
        let named = |holds| {
            self.columns_where(|it| self.titles[it].name == wanted && self.holds(it) == holds)
        };
        let choices = [whole, named(Holds::Points), named(Holds::Percentages)];
        let Some(found) = choices.into_iter().find(|it| !it.is_empty()) else { return Ok(None) };
        let [column] = found[..] else {
            let columns = found.iter().map(|it| format!("column {} ({})", it + 1, self.label(*it)));
            return Err(format!(
                "'{title}' could be {}; give the whole title, or rename one",
                listed(columns, "or")
            ));
        };
        let fault = if self.is_identity(column) {
            "says who the students are"
        } else if self.holds(column) == Holds::Text || self.is_own_column(column) {
            "is not for points"
        } else {
            return Ok(Some(column));
        };
        Err(format!("the column {} {fault}; choose another", self.label(column)))
    }

    /// The columns that someone who typed this title may have meant.
    pub fn near_misses(&self, title: &str) -> Vec<usize> {
        let wanted = tokens(&Title::read(title).name);
        self.columns_where(|column| {
            let found = tokens(&self.titles[column].name);
            !self.is_identity(column) && is_near(&wanted, &found)
        })
    }

    /// The only column that Moodle reads back from a worksheet.
    pub fn worksheet_grade(&self) -> Option<usize> {
        self.columns_where(|it| terms::WORKSHEET_MAXIMUM.has(self.header.text(it + 1))).pop()
    }

    /// Whether the platform works this column out, or keeps it for itself.
    fn is_own_column(&self, column: usize) -> bool {
        let title = self.header.text(column);
        let is_canvas_total =
            ["currentscore", "currentpoints", "finalscore"].contains(&&*squeezed(title));
        self.maximum_row.is_some_and(|row| self.cell(row, column).starts_with('('))
            || (self.platform == Platform::Canvas && is_canvas_total)
            || self.is_last_column(column)
            || terms::WORKSHEET_MAXIMUM.has(title)
    }

    /// Brightspace ends each line with one column, and Moodle with the time of the export, by which
    /// it notices grades that have changed since.
    fn is_last_column(&self, column: usize) -> bool {
        let title = self.header.text(column);
        squeezed(title) == BRIGHTSPACE_LAST_COLUMN || terms::MOODLE_LAST_COLUMN.has(title)
    }

    pub fn place_for_new_column(&self) -> usize {
        self.columns_where(|it| self.is_last_column(it)).pop().unwrap_or(self.titles.len())
    }

    /// For each column, whether the platform needs it to take an upload. A platform stores
    /// whatever else it is sent, and so would undo the marking done since the export.
    pub fn needed_columns(&self) -> Vec<bool> {
        let section = self.columns_where(|it| squeezed(self.header.text(it)) == "section");
        let is_needed = |column| match (self.platform, section.first()) {
            (Platform::Canvas, Some(&section)) => column <= section,
            // These are the participant's number, and times such as `Last modified (grade)`.
            (Platform::MoodleWorksheet, _) if column == 0 => true,
            (Platform::MoodleWorksheet, _) if self.header.text(column).ends_with(')') => true,
            _ => self.list.layout.columns.is_name_or_key(column) || self.is_last_column(column),
        };
        (0..self.titles.len()).map(is_needed).collect()
    }

    /// Wherever the file says it, and as it is written there.
    fn written_maximum(&self, column: usize) -> Option<&str> {
        let in_own_row = self.maximum_row.map(|row| self.cell(row, column));
        let above_header = self.maximum_row_above.map(|row| self.cell(row, column));
        // Moodle's worksheet and Gradescope repeat it beside each grade.
        let next_title = self.header.text(column + 1);
        let is_beside = terms::WORKSHEET_MAXIMUM.has(next_title)
            || terms::MAXIMUM_BESIDE.iter().any(|end| squeezed(next_title).ends_with(end));
        let beside = if is_beside { self.students_cells(column + 1).next() } else { None };
        let is_canvas = self.platform == Platform::Canvas;
        let in_title = if is_canvas { None } else { self.titles[column].maximum.as_deref() };
        [in_own_row, above_header, beside, in_title]
            .into_iter()
            .flatten()
            .find(|text| number(text).is_some())
    }

    /// Whether a column of Moodle's export is one that an import has yet to make.
    fn is_new_to_moodle(&self, column: usize) -> bool {
        self.platform == Platform::Moodle && self.titles[column].platform == Platform::Plain
    }

    pub fn maximum(&self, column: usize) -> Option<f64> {
        let is_percentage = |cell: &str| cell.ends_with('%') && number(cell).is_some();
        if self.students_cells(column).any(is_percentage) {
            return Some(100.0);
        }
        match self.holds(column) {
            Holds::Percentages => Some(100.0),
            Holds::Points | Holds::Text if self.is_new_to_moodle(column) => Some(MOODLE_MAXIMUM),
            Holds::Points | Holds::Text => number(self.written_maximum(column)?),
        }
    }

    /// This includes a maximum whose row has no label that we know.
    pub fn highest_grade(&self, column: usize) -> Option<f64> {
        let on_top = below_titles(self.list).map(|it| self.cell(it.row, column));
        self.students_cells(column).chain(on_top).filter_map(number).reduce(f64::max)
    }

    /// The mark of the column to fill, or else of the other grades. Without any, it is a point.
    pub fn decimal_mark(&self, target: Option<usize>) -> DecimalMark {
        // Moodle reads no comma in a new column, whatever its language.
        if self.platform == Platform::Moodle && target.is_none_or(|it| self.is_new_to_moodle(it)) {
            return DecimalMark::Point;
        }
        let mark_in = |columns: Vec<usize>| {
            let cells = columns
                .into_iter()
                .flat_map(|it| self.students_cells(it).chain(self.written_maximum(it)));
            let marks: Vec<_> = cells.filter_map(DecimalMark::of).collect();
            [DecimalMark::Point, DecimalMark::Comma].into_iter().find(|mark| marks.contains(mark))
        };
        mark_in(Vec::from_iter(target))
            .or_else(|| mark_in(self.columns_where(|it| self.is_grade_column(it))))
            .unwrap_or(DecimalMark::Point)
    }

    /// A list of groups, `1,2`, looks like a grade, so the title or the maximum must say it is one.
    fn is_grade_column(&self, column: usize) -> bool {
        let Title { name, holds, platform, .. } = &self.titles[column];
        if self.is_identity(column) || *holds == Holds::Text {
            return false;
        }
        if *platform != Platform::Plain || self.written_maximum(column).is_some() {
            return true;
        }
        // A spreadsheet separates with semicolons because its numbers have commas.
        let is_comma_country =
            self.platform == Platform::Plain && self.list.layout.separator == b';';
        let has_grade_word = tokens(name).iter().any(|word| terms::GRADE.has(word));
        let is_numbers = self.students_cells(column).all(|it| is_blank(it) || number(it).is_some());
        !terms::SECTION.has_a_word_of(name) && (has_grade_word || (is_comma_country && is_numbers))
    }
}

/// The rows between the header and the first student, which describe the columns.
fn below_titles(list: &ClassList) -> impl Iterator<Item = &Skipped> {
    let between = list.layout.first_row..list.students.first().map_or(0, Listed::row);
    list.skipped.iter().filter(move |it| between.contains(&it.row))
}

/// Words and numbers apart, so that `Lab01` and `lab #1` are the same.
fn tokens(title: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    for word in words(title) {
        let letters: Vec<char> = word.chars().collect();
        for run in letters.chunk_by(|a, b| a.is_numeric() == b.is_numeric()) {
            let run = String::from_iter(run);
            tokens.push(run.parse::<u64>().map_or(run, |number| number.to_string()));
        }
    }
    tokens
}

/// One title holds the other, or is a slip for it. `Lab 2` and `Lab 10` are not near `Lab 1`.
fn is_near(wanted: &[String], found: &[String]) -> bool {
    if wanted.is_empty() || found.is_empty() {
        return false;
    }
    let is_alike = |(one, other): (&String, &String)| {
        let is_word = |it: &String| it.len() >= 3 && !it.starts_with(char::is_numeric);
        let is_short_for = one.starts_with(other) || other.starts_with(one);
        let are_words = is_word(one) && is_word(other);
        one == other || (are_words && (is_short_for || strsim::osa_distance(one, other) <= 1))
    };
    let holds_wanted =
        found.windows(wanted.len()).any(|part| part.iter().zip(wanted).all(is_alike));
    let is_within = found.len() > 1 && wanted.windows(found.len()).any(|part| part == found);
    holds_wanted || is_within || wanted.concat() == found.concat()
}
