//! Recognises the columns of a class list by their titles.

use super::Hints;
use crate::lab::sheet::Row;
use crate::text::quoted;

// Titles in lower case, without spaces or punctuation. The most telling come first.
const WHOLE_NAME: &[&str] =
    &["fullname", "studentname", "name", "student", "displayname", "names", "students"];
const FIRST_NAME: &[&str] = &["firstname", "givenname", "forename", "givennames", "first"];
const LAST_NAME: &[&str] = &["lastname", "surname", "familyname", "last"];
#[rustfmt::skip]
const ID: &[&str] = &[
    "sisuserid", "studentid", "idnumber", "sid", "studentnumber", "studentno", "orgdefinedid",
    "matriculationnumber", "id", "userid",
];
const LOGIN: &[&str] = &["sisloginid", "username", "login", "loginid", "netid"];
const EMAIL: &[&str] = &["email", "emailaddress", "studentemail", "mail"];

/// Which columns say who a row is, counted from 0.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// Joined in this order.
    pub name: Vec<usize>,
    pub id: Option<usize>,
    pub login: Option<usize>,
    pub email: Option<usize>,
    /// Canvas's own `ID`, which may equal another student's number by chance.
    pub platform_id: Option<usize>,
    /// Empty if the file has no header.
    pub titles: Vec<String>,
}

pub fn squeezed(title: &str) -> String {
    title.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

impl Columns {
    /// How many cells of a row are titles that we know or were told. The header has the most.
    pub fn likeness(row: &Row, hints: &Hints) -> usize {
        let hinted: Vec<_> = hints.name_columns.iter().chain(&hints.id_column).collect();
        let weight = |title: String| {
            let known = [WHOLE_NAME, FIRST_NAME, LAST_NAME, ID, LOGIN, EMAIL];
            let is_hinted = !title.is_empty() && hinted.iter().any(|it| squeezed(it) == title);
            10 * usize::from(is_hinted) + usize::from(known.iter().any(|it| it.contains(&&*title)))
        };
        row.filled().map(squeezed).map(weight).sum()
    }

    pub fn from_header(header: &Row, hints: &Hints) -> Result<Self, String> {
        let titles: Vec<String> = header.cells.iter().map(|cell| cell.text.clone()).collect();
        let find = |wanted: &[&str]| find(&titles, wanted);
        let hinted = |title: &String| {
            let by_number = title.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            let by_title = find(&[&squeezed(title)]);
            match by_number.filter(|column| *column < titles.len()) {
                Some(column) if by_title == Ok(None) => Ok(column),
                _ => by_title?.ok_or_else(|| {
                    format!("it has no column {}. {}", quoted(title), choices(header))
                }),
            }
        };
        let name = match hints.name_columns.is_empty() {
            false => hints.name_columns.iter().map(hinted).collect::<Result<_, _>>()?,
            true => match (find(FIRST_NAME)?, find(LAST_NAME)?, find(WHOLE_NAME)?) {
                (Some(first), Some(last), _) => vec![first, last],
                // Beside one half of a name, a plain "Name" is the other half.
                (Some(first), None, Some(rest)) if squeezed(&titles[rest]) == "name" => {
                    vec![first, rest]
                }
                (None, Some(last), Some(rest)) if squeezed(&titles[rest]) == "name" => {
                    vec![rest, last]
                }
                (_, _, Some(only)) | (Some(only), _, _) | (_, Some(only), _) => vec![only],
                (None, None, None) => {
                    return Err(format!(
                        "no column is recognised as the name; choose it with --name-column. {}",
                        choices(header)
                    ));
                }
            },
        };
        let id = match &hints.id_column {
            Some(title) => Some(hinted(title)?),
            None => find(ID)?,
        };
        let is_canvas = find(&["section", "sisuserid", "sisloginid"]).is_ok_and(|it| it.is_some());
        let platform_id = find(&["id"]).ok().flatten().filter(|_| is_canvas);
        Ok(Self { name, id, login: find(LOGIN)?, email: find(EMAIL)?, platform_id, titles })
    }

    /// The columns whose values tell students apart.
    pub fn keys(&self) -> impl Iterator<Item = usize> {
        [self.id, self.login, self.email].into_iter().flatten()
    }

    pub fn is_identity(&self, column: usize) -> bool {
        self.name.contains(&column) || self.keys().chain(self.platform_id).any(|it| it == column)
    }

    /// Lists that were pasted together repeat their header.
    pub fn is_header(&self, row: &Row) -> bool {
        let is_title = |column: &usize| {
            self.titles
                .get(*column)
                .is_some_and(|title| squeezed(title) == squeezed(row.text(*column)))
        };
        self.name.iter().all(is_title)
            || (row.width() == 1 && WHOLE_NAME.contains(&squeezed(row.text(0)).as_str()))
    }

    /// Like `name from 'Student', id from 'SIS User ID'`.
    pub fn describe(&self) -> String {
        let title = |column: usize| {
            self.titles.get(column).map_or(format!("column {}", column + 1), |title| quoted(title))
        };
        let name: Vec<_> = self.name.iter().map(|column| title(*column)).collect();
        let mut parts = vec![format!("name from {}", name.join(" and "))];
        for (what, column) in [("id", self.id), ("login", self.login), ("e-mail", self.email)] {
            parts.extend(column.map(|column| format!("{what} from {}", title(column))));
        }
        if self.id.is_none() {
            parts.push("no id (name its column with --id-column)".to_owned());
        }
        parts.join(", ")
    }
}

/// The column with the first of the `wanted` titles that occurs.
fn find(titles: &[String], wanted: &[&str]) -> Result<Option<usize>, String> {
    for title in wanted {
        let mut columns = (0..titles.len()).filter(|column| squeezed(&titles[*column]) == *title);
        match (columns.next(), columns.next()) {
            (Some(first), Some(second)) => {
                return Err(format!(
                    "column {} and column {} are both called {}; rename one, or give the \
                     right one's number to --id-column or --name-column",
                    first + 1,
                    second + 1,
                    quoted(&titles[first])
                ));
            }
            (Some(only), None) => return Ok(Some(only)),
            _ => {}
        }
    }
    Ok(None)
}

pub fn choices(header: &Row) -> String {
    let titles: Vec<_> = header.filled().take(12).map(quoted).collect();
    format!("Row {} has {}", header.number, titles.join(", "))
}
