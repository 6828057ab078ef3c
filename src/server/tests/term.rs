//! Three weeks of a course, from the first section to the grades.

use super::fixture::Fixture;
use super::timetable::{assert_has, lab, section};
use crate::lab::Lab;
use crate::lab::grades::Grades;
use crate::lab::roster::{self, Details};
use crate::model::{LoginCode, Role};

/// Two sections meet on each of three days, and each has one student.
const STUDENTS: [&str; 6] = ["Ada", "Bea", "Cem", "Dev", "Eva", "Fay"];
/// The first day of each week. The term begins on the 14th.
const WEEKS: [usize; 3] = [14, 21, 28];

/// The day and the hour at which a section meets.
fn meeting(week: usize, section: usize) -> (usize, usize) {
    (WEEKS[week] + section / 2, [10, 14][section % 2])
}

fn weekly_lab(week: usize) -> String {
    let sections = (0..6).map(|index| {
        let (day, hour) = meeting(week, index);
        section(&format!("S{index}"), &format!("{day} {hour}:00"), &format!("{day} {hour}:50"))
    });
    lab(&format!("week-{}", week + 1), &sections.collect::<String>())
}

/// It overlaps the first two weeks' labs, and its exercise has the same name as theirs.
fn homework() -> String {
    lab("home", "timed = false") + "opens = '2030-09-15 00:00'\ncloses = '2030-09-22 00:00'"
}

struct Term {
    fixture: Fixture,
    codes: Vec<LoginCode>,
    staff: LoginCode,
}

impl Term {
    fn go_to_meeting(&self, week: usize, section: usize) {
        let (day, hour) = meeting(week, section);
        self.fixture.pass_until(&format!("{day}T{hour}:00"));
    }

    /// A section's student earns `score` in its meeting, from which the next section is kept out.
    async fn hold_meeting(&self, week: usize, section: usize, score: usize) {
        self.go_to_meeting(week, section);
        let exercise = format!("week-{}/walk", week + 1);
        let mut student = self.fixture.with_code(self.codes[section]).await;
        student.answer_walks(&exercise, score, 4 - score).await;
        let outsider = if section == 0 { 5 } else { 0 };
        let mut outsider = self.fixture.with_code(self.codes[outsider]).await;
        outsider.refused(&format!("/start {exercise}"), "closed").await;
    }

    /// Like `Ada 4, Bea -`.
    fn grades(&self, text: &str) -> String {
        let lab = Lab::parse(text.as_bytes()).unwrap();
        let grades = Grades::work_out(&self.fixture.folder.read().unwrap(), &lab).unwrap();
        assert_eq!(grades.not_counted, [""; 0]);
        let csv = grades.to_csv(&lab, Details(false));
        let rows = csv.lines().skip(1).map(|row| {
            let cells: Vec<_> = row.split(',').collect();
            format!("{} {}", cells[1], if cells[3].is_empty() { "-" } else { cells[3] })
        });
        rows.collect::<Vec<_>>().join(", ")
    }

    /// Bea has extra time, Cem is ill, and the homework opens.
    async fn first_week(&self) {
        self.hold_meeting(0, 0, 4).await;
        self.go_to_meeting(0, 1);
        let mut bea = self.fixture.with_code(self.codes[1]).await;
        bea.answer_walks("walk", 2, 0).await;
        self.fixture.pass_until("14T15:14");
        bea.answer_walks("walk", 1, 0).await;
        self.fixture.pass_minutes(1);
        bea.refused("0 0 origin", "closed").await;
        for (section, score) in [(3, 2), (4, 1), (5, 4)] {
            self.hold_meeting(0, section, score).await;
        }
        self.fixture.pass_until("18T12:00");
        self.fixture.with_code(self.codes[0]).await.answer_walks("walk", 3, 1).await;
        bea.answer_walks("walk", 1, 0).await;
        let mut staff = self.fixture.with_code(self.staff).await;
        assert_has(staff.text("/extend cem week-1 5d").await, "This reopens week-1/walk");
    }

    /// The file has a typo, which is mended in mid-lab. Then the server dies, and Dev leaves.
    async fn second_week(&mut self, mended: &str) {
        let mut staff = self.fixture.with_code(self.staff).await;
        self.fixture.write_lab("2", &weekly_lab(1).replace("name = 'walk'", "name = 'wlak'"));
        assert_has(&staff.hear("labs_edited").await["text"], "week-2 is now served");
        self.go_to_meeting(1, 0);
        let mut ada = self.fixture.with_code(self.codes[0]).await;
        ada.answer_walks("wlak", 1, 0).await;
        staff.ok("/extend ada wlak 10").await;
        self.fixture.write_lab("2", mended);
        assert_has(&staff.hear("labs_edited").await["text"], "The edit of week-2 is in force");
        self.fixture.pass_until("21T10:55");
        ada.answer_walks("week-2/walk", 1, 0).await;

        self.fixture.restart(|_| {}).await;
        let mut ada = self.fixture.with_code(self.codes[0]).await;
        ada.answer_walks("week-2/walk", 1, 1).await;
        ada.refused("/start week-2/walk", "no_attempts_left").await;
        self.hold_meeting(1, 1, 2).await;

        // Homework is not timed, so Bea's ends with everyone's.
        self.fixture.pass_until("22T00:00");
        self.fixture.with_code(self.codes[1]).await.refused("/start home/walk", "closed").await;
        self.hold_meeting(1, 2, 1).await;
        self.fixture.with_code(self.staff).await.ok("/close week-2 section s2").await;
        self.fixture.with_code(self.codes[2]).await.answer_walks("walk", 4, 0).await;
        for (section, score) in [(3, 4), (4, 0), (5, 3)] {
            self.hold_meeting(1, section, score).await;
        }
        let db = self.fixture.folder.open().unwrap();
        db.set_dropped(roster::find(&db, "Dev", false).unwrap().id, true).unwrap();
    }

    /// Eva is given a second attempt, and Fay stays away.
    async fn third_week(&self) {
        for (section, score) in [(0, 2), (1, 4), (2, 3), (4, 1)] {
            self.hold_meeting(2, section, score).await;
        }
        let mut staff = self.fixture.with_code(self.staff).await;
        staff.ok("/retry eva week-3/walk").await;
        self.fixture.with_code(self.codes[4]).await.answer_walks("walk", 3, 1).await;
        self.go_to_meeting(2, 5);
        let report = staff.event("/report").await;
        assert_eq!([&report["lab"], &report["not_started"][0]["name"]], ["week-3", "Fay"]);
        assert_eq!(report["total"]["median"], 3.0);
        let concepts = report["concepts"].as_array().unwrap();
        assert!(concepts.iter().all(|it| it["session"].is_null() == (it["missed"] == 0)));
        // Eva's better second attempt hides nothing of her first.
        let eva = staff.event("/report week-3 section s4").await;
        assert_eq!(eva["concepts"][0]["percent_missed"], 100.0);
        assert_eq!(eva["total"]["highest"], 3.0);
    }
}

#[tokio::test]
async fn three_weeks_of_a_term_end_in_the_right_grades() {
    let labs = [("1", &*weekly_lab(0)), ("3", &weekly_lab(2)), ("home", &homework())];
    let fixture = Fixture::with_labs(&labs).await;
    let enrol = |(index, name): (usize, &&str)| {
        let time_factor = if *name == "Bea" { 1.5 } else { 1.0 };
        fixture.enrol_in(name, &["Lecture", &format!("S{index}")], time_factor)
    };
    let codes = STUDENTS.iter().enumerate().map(enrol).collect();
    let mut term = Term { codes, staff: fixture.enrol("Staff", Role::Staff), fixture };
    let mended = weekly_lab(1) + "was = ['wlak']";
    term.first_week().await;
    term.second_week(&mended).await;
    term.third_week().await;

    assert_eq!(term.grades(&weekly_lab(0)), "Ada 4, Bea 3, Cem 4, Eva 1, Fay 4");
    assert_eq!(term.grades(&mended), "Ada 3, Bea 2, Cem 1, Eva 0, Fay 3");
    assert_eq!(term.grades(&weekly_lab(2)), "Ada 2, Bea 4, Cem 3, Eva 3, Fay -");
    assert_eq!(term.grades(&homework()), "Ada 3, Bea 1, Cem -, Eva -, Fay -");
    let overview = term.fixture.with_code(term.codes[0]).await.event("/lab").await;
    let totals = overview["labs"].as_array().unwrap().iter().map(|lab| &lab["total"]);
    assert_eq!(Vec::from_iter(totals), [2.0, 3.0, 3.0, 4.0]);
}
