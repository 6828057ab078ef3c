use proptest::prelude::*;

use super::*;
use crate::lab::class_list::{ClassList, Hints};
use crate::lab::gradebook::{self, Request};
use crate::lab::roster::{Import, ImportOptions};
use crate::model::PlayerId;
use crate::store::{Db, Folder, Person};
use crate::testing::seeded;

fn parse(text: &str) -> ClassList {
    ClassList::parse(text.as_bytes(), &Hints::default()).unwrap()
}

fn import(db: &Db, text: &str, by: Option<MatchBy>) {
    let options = ImportOptions { match_by: by, email_domain: None };
    let plan = Import::plan(&parse(text).students, &db.roster().unwrap(), &options).unwrap();
    plan.apply(db).unwrap();
}

fn stored(text: &str) -> (Db, tempfile::TempDir) {
    let scratch = tempfile::tempdir().unwrap();
    let db = Folder::at(scratch.path()).create().unwrap();
    import(&db, text, None);
    (db, scratch)
}

/// For each student of the file, their account's number, or 0 for none.
fn matched(db: &Db, text: &str, by: Option<MatchBy>) -> Result<Vec<i64>, String> {
    let list = parse(text);
    let roster = db.roster().unwrap();
    let matches = match_students(&list.students, &roster, by)?;
    Ok(matches.accounts.iter().map(|it| it.map_or(0, |account| account.id.0)).collect())
}

const SERIAL: &str = "id,name\n1,Ada Quill\n2,Jörg Weiß\n3,Lena Weiß\n";
const REGISTRAR: &str =
    "id,name,email\n70001,Ada Quill,a@x\n70002,Robert Weiß,r@x\n70003,Lena Weiß,l@x\n";

#[test]
fn a_key_counts_if_the_name_or_another_key_bears_it_out() {
    for (roster, file, expected) in [
        (SERIAL, "id,name\n1,Ada M. Quill\n2,JORG WEISS\n", vec![1, 2]),
        (SERIAL, "id,name\n1,Ada Quil\n2,J. Weiß\n", vec![1, 2]),
        (SERIAL, "name\nAda M. Quill\nAda Quill\n", vec![0, 1]),
        (REGISTRAR, "id,name\n70002,Rob Weiß\n", vec![2]),
        (SERIAL, "name\nLena Weiß\nWei Tan\n", vec![3, 0]),
        (SERIAL, "id,name\n1,Ada Quill\n9,Lena Weiß\n", vec![1, 0]),
        (REGISTRAR, "id,name\n70001,Ada Brown\n", vec![1]),
        (
            REGISTRAR,
            "id;name\n70,001;Ada Quill\n70 002;Robert Weiß\n#REF!;Lena Weiß\n",
            vec![1, 2, 3],
        ),
        (REGISTRAR, "id,name\n70001,Ada Quill\n70002,Bob Weiß\n", vec![1, 2]),
        (REGISTRAR, "id,name,email\n70001,Noa Brown,a@x\n", vec![1]),
        (REGISTRAR, "id,name,email\n8,Ada Quill,a@x\n9,Lena Weiß,l@x\n", vec![1, 3]),
        (REGISTRAR, "OrgDefinedId,End-of-Line Indicator\n#70003,#\n", vec![3]),
        (SERIAL, "ID,SIS User ID,name\n1,70001,Ada Quill\n2,70009,Wei Tan\n", vec![1, 0]),
        ("ID,SID,name\n1,71,Wei Tan\n2,72,Wei Tan\n", "ID,SID,name\n1,72,Wei Tan\n", vec![2]),
    ] {
        assert_eq!(matched(&stored(roster).0, file, None), Ok(expected), "{file}");
    }
}

#[test]
fn what_is_in_doubt_is_refused_until_the_instructor_says_what_to_trust() {
    use MatchBy::{Email, Id, Name};
    let swapped = "id,name\n1,Ada Quill\n2,Lena Weiß\n3,Jörg Weiß\n";
    let names_sorted_alone = "id,name,email\n70001,Lena Weiß,a@x\n70003,Ada Quill,l@x\n";
    let twins = "id,name\n1,Maria Ruiz\n2,Mario Ruiz\n";
    let with_initials = "id,name\n70001,Ada M. Quill\n70002,Wei Tan\n";
    let by_login = "id,name\naquill,Ada Quill\nwtan,Wei Tan\n";
    for (roster, file, by, expected) in [
        (twins, "id,name\n1,Mario J. Ruiz\n2,Maria L. Ruiz\n", Name, vec![2, 1]),
        ("id,name\n1,Daniel Lee\n", "id,name\n1,Daniela Lee\n", Id, vec![1]),
        (with_initials, by_login, Name, vec![1, 2]),
        (with_initials, by_login, Id, vec![0, 0]),
        ("Ada Quill\nWei Tan\n", with_initials, Name, vec![1, 2]),
        ("Ada Quill\nWei Tan\n", with_initials, Id, vec![0, 2]),
        (SERIAL, swapped, Name, vec![1, 3, 2]),
        (SERIAL, swapped, Id, vec![1, 2, 3]),
        (SERIAL, "id,name\n1,Ada Brown\n2,Jörg Weiß\n", Name, vec![0, 2]),
        (SERIAL, "id,name\n11,Ada Quill\n12,Jörg Weiß\n", Name, vec![1, 2]),
        (SERIAL, "id,name\n11,Ada Quill\n12,Jörg Weiß\n", Id, vec![0, 0]),
        (REGISTRAR, "id,name\n70001,Wei Tan\n70003,Lena Weiß\n", Id, vec![1, 3]),
        (REGISTRAR, "id,name\n70002,Jörg Weiß\n", Id, vec![2]),
        (REGISTRAR, "id,name,email\n70009,Wei Quill,a@x\n", Id, vec![0]),
        (REGISTRAR, "id,name,email\n70001,Lena Weiß,l@x\n", Email, vec![3]),
        (REGISTRAR, names_sorted_alone, Name, vec![3, 1]),
    ] {
        let (db, _scratch) = stored(roster);
        assert!(matched(&db, file, None).unwrap_err().contains("--match"), "{file}");
        assert_eq!(matched(&db, file, Some(by)), Ok(expected), "{file}");
    }
}

#[test]
fn namesakes_cannot_be_told_apart_by_name() {
    let (db, _scratch) = stored("id,name\n1,Wei Tan\n");
    import(&db, "id,name\n2,Wei Tan\n", None);
    assert!(matched(&db, "name\nWei Tan\n", None).unwrap_err().contains("matches both"));
    assert!(matched(&db, "id,name\n1,Wei Tan\n", Some(MatchBy::Name)).is_err());
}

#[test]
fn an_import_that_renumbers_takes_each_id_from_its_old_holder() {
    let (db, _scratch) = stored(SERIAL);
    let renumbered = "id,name\n1,Lena Weiß\n2,Ada Quill\n";
    import(&db, renumbered, Some(MatchBy::Name));
    let ids: Vec<_> = db.roster().unwrap().into_iter().map(|it| it.person.student_id).collect();
    assert_eq!(ids, ["2", "", "3"]);
    assert_eq!(matched(&db, renumbered, None), Ok(vec![3, 1]));
}

#[test]
fn the_keys_that_format_1_stored_still_match() {
    let (db, _scratch) = stored(SERIAL);
    let store = |player, name: &str, id: &str, keys: &[&str]| {
        let keys = keys.iter().map(ToString::to_string).collect();
        let person = Person { name: name.into(), student_id: id.into(), keys, ..Person::default() };
        db.describe(PlayerId(player), &person).unwrap();
    };
    store(1, "Ada Quill", "#00417", &["#00417", "#aquill"]);
    store(2, "Wei Tan", "70002", &["70002", "canvas:502"]);
    store(3, "Lena Weiß <l@x>", "", &["lena weiß <l@x>"]);
    assert_eq!(matched(&db, "Lena Weiß <l@x>\n", Some(MatchBy::Email)), Ok(vec![3]));
    for file in [
        "OrgDefinedId,Name\n#00417,Ada Quill\n#70002,Wei Tan\n",
        "Student ID,Name\naquill,Ada Quill\n502,Wei Tan\n",
    ] {
        assert_eq!(matched(&db, file, None), Ok(vec![1, 2]), "{file}");
    }
}

/// Sixteen people, each of whom shares a first name with three and a last name with three.
fn name(person: usize) -> String {
    let first = ["Ada", "Wei", "Omar", "Lena"][person % 4];
    format!("{first} {}", ["Quill", "Tan", "Haddad", "Weiß"][person / 4])
}

fn some_people() -> impl Strategy<Value = Vec<usize>> {
    proptest::sample::subsequence(Vec::from_iter(0..16), 1..=16).prop_shuffle()
}

/// The export is any other list, or else the class with a newcomer in one student's place, which
/// is the hardest change to notice.
fn class_and_export() -> impl Strategy<Value = (Vec<usize>, Vec<usize>)> {
    let with_newcomer =
        (some_people(), any::<prop::sample::Index>()).prop_map(|(mut class, place)| {
            let newcomer = if class.len() > 1 { class.pop() } else { None };
            let mut exported = class.clone();
            let place = place.index(class.len());
            exported[place] = newcomer.unwrap_or(class[place]);
            (class, exported)
        });
    prop_oneof![(some_people(), some_people()), with_newcomer]
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Numbering {
    ByPlace,
    Registrar,
    OtherSystem,
}

fn any_numbering() -> impl Strategy<Value = Numbering> {
    proptest::sample::select(
        &[Numbering::ByPlace, Numbering::Registrar, Numbering::OtherSystem][..],
    )
}

fn list_of(people: &[usize], numbering: Numbering, has_email: bool) -> String {
    let mut text = "id,name,email\n".to_owned();
    for (place, person) in people.iter().enumerate() {
        let id = match numbering {
            Numbering::ByPlace => place + 1,
            Numbering::Registrar => 70_000 + person,
            Numbering::OtherSystem => 90_000 + person,
        };
        let email = if has_email { format!("p{person}@x") } else { String::new() };
        text += &format!("{id},{},{email}\n", name(*person));
    }
    text
}

proptest! {
    #![proptest_config(seeded(500))]

    /// A person's grade is their number.
    #[test]
    fn every_grade_reaches_its_own_student_or_the_run_is_refused(
        (class, exported) in class_and_export(),
        numberings in [any_numbering(), any_numbering()],
        have_email in any::<[bool; 2]>(),
        by in proptest::option::of(Just(MatchBy::Name)),
    ) {
        let listed = parse(&list_of(&class, numberings[0], have_email[0])).students;
        let account = |(student, person): (Listed, &usize)| {
            Account::for_test(PlayerId(*person as i64), student.person)
        };
        let roster: Vec<_> = listed.into_iter().zip(&class).map(account).collect();
        let export = parse(&list_of(&exported, numberings[1], have_email[1]));
        let request = Request { title: "Lab".into(), match_by: by, ..Request::default() };
        match gradebook::fill(&export, &request, &roster, |id| Some(id.0 as f64)) {
            Ok(filled) => {
                let text = String::from_utf8(filled.bytes).unwrap();
                for (row, person) in text.lines().skip(1).zip(&exported) {
                    let grade = row.rsplit(',').next().unwrap();
                    if grade.is_empty() && class.contains(person) {
                        // A lone pair with one name and two ids may be namesakes, and is named.
                        let is_named = |line: &String| {
                            line.starts_with("Taken as two people") && line.contains(&name(*person))
                        };
                        prop_assert!(filled.report.iter().any(is_named), "{row}");
                    } else if !grade.is_empty() {
                        prop_assert_eq!(grade, person.to_string());
                    }
                }
            }
            Err(why) => {
                let is_plain = by.is_some() || numberings == [Numbering::Registrar; 2];
                let overlaps = exported.iter().any(|person| class.contains(person));
                prop_assert!(!(is_plain && overlaps), "{why}");
            }
        }
    }
}
