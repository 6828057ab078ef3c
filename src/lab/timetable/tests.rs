use std::sync::Arc;

use jiff::Timestamp;

use super::{Access, Audience, Change, Timetable};
use crate::lab::{Exercise, Lab};
use crate::model::{Decision, GuestId, Identity, Owner, PlayerId, Role, Schedule, Window};

const ONE_ROOM: &str = "opens = '2030-09-14 10:00'\ncloses = '2030-09-14 10:50'\n";
const TWO_SECTIONS: &str = "
    [[section]]\nname = 'A'\nopens = '2030-09-14 10:00'\ncloses = '2030-09-14 10:50'
    [[section]]\nname = 'B'\nopens = '2030-09-14 14:00'\ncloses = '2030-09-14 14:50'";

fn at(time: &str) -> Timestamp {
    format!("2030-09-14T{time}Z").parse().unwrap()
}

/// `rest` follows the keys of the lab's one exercise.
fn lab(rest: &str) -> Arc<Lab> {
    let start = "id = 'a'\ntime_zone = 'UTC'\n[[exercise]]\nname = 'x'\ngame = 'walk'\npoints = 1";
    Arc::new(Lab::parse(format!("{start}\n{rest}").as_bytes()).unwrap())
}

fn student(sections: &[&str], time_factor: f64) -> Identity {
    Identity {
        owner: Owner::Player(PlayerId(1)),
        role: Role::Student,
        sections: sections.iter().map(ToString::to_string).collect(),
        time_factor,
        ..Identity::guest(GuestId(1))
    }
}

impl Timetable {
    fn from_file(rest: &str) -> Self {
        Self::new(lab(rest), Schedule::default())
    }

    fn edited(&self, rest: &str) -> Self {
        Self::new(lab(rest), self.schedule.clone())
    }

    fn only(&self) -> Exercise {
        self.lab.exercises[0].clone()
    }

    fn command(&mut self, time: &str, change: Change, section: Option<&str>) {
        self.change(&self.only(), section, change, at(time));
    }

    /// Like `until 10:50`.
    fn seen_by(&self, who: &Identity, time: &str) -> String {
        let clock = |time: Timestamp| time.strftime("%H:%M").to_string();
        match self.access(&self.only(), Audience::Student(who), at(time)) {
            Access::NoSection => "no section".to_owned(),
            Access::Closed { since } => format!("closed {}", clock(since)),
            Access::NotBefore(opens) => format!("from {}", clock(opens)),
            Access::Open { until: Some(closes) } => format!("until {}", clock(closes)),
            Access::Open { until: None } => "open".to_owned(),
        }
    }
}

#[test]
fn it_is_open_from_its_opening_up_to_its_closing() {
    let seen = |time| Timetable::from_file(ONE_ROOM).seen_by(&student(&["A"], 1.0), time);
    assert_eq!(
        ["09:59", "10:00", "10:49", "10:50"].map(seen),
        ["from 10:00", "until 10:50", "until 10:50", "closed 10:50"]
    );
}

#[test]
fn each_section_has_its_own_times_which_an_exercise_narrows() {
    let timetable = Timetable::from_file(&format!("closes = '2030-09-14 14:30'{TWO_SECTIONS}"));
    let seen = |sections: &[&str], time| timetable.seen_by(&student(sections, 1.0), time);
    assert_eq!(seen(&["lecture", "a"], "10:10"), "until 10:50");
    assert_eq!(seen(&["B"], "10:10"), "from 14:00");
    assert_eq!(seen(&["B"], "14:10"), "until 14:30");
    assert_eq!(seen(&["A", "B"], "11:00"), "from 14:00");
    assert_eq!(seen(&["C"], "10:10"), "no section");
}

#[test]
fn a_command_can_be_held_to_a_section_that_the_file_does_not_list() {
    let mut timetable = Timetable::from_file(ONE_ROOM);
    let [ours, other] = [student(&["Lecture", "A"], 1.0), student(&["Lecture", "B"], 1.0)];
    timetable.command("10:10", Change::Close, Some("A"));
    assert_eq!(
        [&ours, &other].map(|it| timetable.seen_by(it, "10:20")),
        ["closed 10:10", "until 10:50"]
    );
    timetable.command("10:20", Change::Extend { minutes: 5 }, None);
    assert_eq!(
        [&ours, &other].map(|it| timetable.seen_by(it, "10:20")),
        ["until 10:25", "until 10:55"]
    );
    timetable.command("10:20", Change::Reset, Some("a"));
    assert_eq!(
        [&ours, &other].map(|it| timetable.seen_by(it, "10:20")),
        ["until 10:50", "until 10:55"]
    );
    timetable.command("10:20", Change::Unextend, None);
    assert_eq!(timetable.schedule, Schedule::default());
}

#[test]
fn extensions_add_up_and_count_from_now_once_time_is_up() {
    let mut timetable = Timetable::from_file(ONE_ROOM);
    let ada = student(&[], 1.0);
    for (time, expected) in
        [("10:20", "10:55"), ("10:52", "11:00"), ("12:00", "12:05"), ("12:01", "12:10")]
    {
        timetable.extend(&timetable.only(), &ada, 5, at(time));
        assert_eq!(timetable.seen_by(&ada, time), format!("until {expected}"));
    }
    let other = Identity { owner: Owner::Player(PlayerId(2)), ..ada.clone() };
    assert_eq!(timetable.seen_by(&other, "10:51"), "closed 10:50");
    timetable.unextend(&timetable.only(), &ada);
    assert_eq!(timetable.seen_by(&ada, "12:01"), "closed 10:50");
}

#[test]
fn a_make_up_that_has_lapsed_does_not_come_back_with_a_reopening() {
    let mut timetable = Timetable::from_file(ONE_ROOM);
    let ada = student(&[], 1.0);
    timetable.extend(&timetable.only(), &ada, 120, at("11:00"));
    timetable.command("20:00", Change::Extend { minutes: 10 }, None);
    assert_eq!(timetable.seen_by(&ada, "20:00"), "until 20:10");
    timetable.command("20:05", Change::Unextend, None);
    assert_eq!(timetable.schedule.decisions, Schedule::default().decisions);
}

#[test]
fn a_student_in_no_section_can_be_given_a_make_up() {
    let mut timetable = Timetable::from_file(TWO_SECTIONS);
    let ada = student(&[], 1.0);
    timetable.extend(&timetable.only(), &ada, 30, at("09:00"));
    assert_eq!(timetable.seen_by(&ada, "09:00"), "until 09:30");
}

#[test]
fn reopening_keeps_a_closing_time_that_is_still_to_come() {
    for (time, expected) in [("10:30", "until 10:50"), ("11:00", "open")] {
        let mut timetable = Timetable::from_file(ONE_ROOM);
        timetable.command("10:20", Change::Close, None);
        timetable.command(time, Change::Open { minutes: None }, None);
        assert_eq!(timetable.seen_by(&student(&[], 1.0), time), expected);
    }
}

#[test]
fn extra_time_stretches_a_window_from_its_opening_however_that_was_set() {
    let ada = student(&[], 1.5);
    let mut timetable = Timetable::from_file(ONE_ROOM);
    assert_eq!(timetable.seen_by(&ada, "11:00"), "until 11:15");
    timetable.command("10:52", Change::Extend { minutes: 8 }, None);
    assert_eq!(timetable.seen_by(&ada, "11:00"), "until 11:30");
    timetable.command("20:00", Change::Extend { minutes: 10 }, None);
    assert_eq!(timetable.seen_by(&ada, "20:00"), "until 20:15");

    let mut by_hand = Timetable::from_file("");
    by_hand.command("08:00", Change::Close, None);
    by_hand.command("10:00", Change::Open { minutes: None }, None);
    by_hand.command("10:10", Change::Open { minutes: None }, None);
    by_hand.command("10:20", Change::Close, None);
    assert_eq!(by_hand.seen_by(&ada, "10:20"), "until 10:30");

    let homework = Arc::new(Lab { is_timed: false, ..Lab::clone(&lab(ONE_ROOM)) });
    assert_eq!(
        Timetable::new(homework, Schedule::default()).seen_by(&ada, "11:00"),
        "closed 10:50"
    );
}

#[test]
fn the_later_decision_wins_whether_command_or_edit() {
    let ada = student(&["A"], 1.0);
    let mut timetable = Timetable::from_file(ONE_ROOM);
    timetable.command("09:00", Change::Open { minutes: None }, None);
    timetable.command("09:10", Change::Extend { minutes: 5 }, None);
    let other_edit = timetable.edited(&format!("attempts = 3\n{ONE_ROOM}"));
    assert_eq!(other_edit.seen_by(&ada, "09:30"), "until 10:55");

    let new_closing = timetable.edited(&ONE_ROOM.replace("10:50", "11:30"));
    assert_eq!(new_closing.seen_by(&ada, "09:30"), "until 11:30");
    assert_eq!(new_closing.edited(ONE_ROOM).seen_by(&ada, "09:30"), "until 10:50");
    let new_opening = timetable.edited(&ONE_ROOM.replace("10:00", "10:05"));
    assert_eq!(new_opening.schedule, Schedule::default());
    assert_eq!(timetable.edited(TWO_SECTIONS).schedule, Schedule::default());
}

#[test]
fn a_window_of_the_first_format_holds_until_the_next_edit() {
    let window = Window { opens: None, closes: Some(at("12:00")) };
    let [opens_from, closes_from] = ["staff"; 2].map(String::from);
    let old = Decision { section: None, window, file: None, opens_from, closes_from };
    let decisions = [("x".to_owned(), vec![old])].into();
    let timetable = Timetable::new(lab(ONE_ROOM), Schedule { decisions, ..Schedule::default() });
    let ada = student(&[], 1.0);
    assert_eq!(timetable.seen_by(&ada, "09:00"), "until 12:00");
    assert_eq!(
        timetable.edited(&ONE_ROOM.replace("10:50", "11:00")).seen_by(&ada, "09:00"),
        "until 11:00"
    );
}
