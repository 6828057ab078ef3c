//! Sections, several labs, edits and exceptions, as staff meet them.

use serde_json::json;

use super::fixture::Fixture;
use crate::model::Role;
use crate::world::racing;

/// A lab of one walk quiz. `top` has its other keys and its sections.
pub fn lab(id: &str, top: &str) -> String {
    let exercise = "name = 'walk'\ngame = 'walk'\npoints = 4\nquestions = 4";
    format!("id = '{id}'\ntime_zone = 'UTC'\n{top}\n[[exercise]]\n{exercise}\n")
}

/// Its times are like `14 10:00`, in September.
pub fn section(name: &str, opens: &str, closes: &str) -> String {
    format!(
        "[[section]]\nname = '{name}'\nopens = '2030-09-{opens}'\ncloses = '2030-09-{closes}'\n"
    )
}

pub fn morning_and_afternoon() -> String {
    lab(
        "one",
        &(section("Lab A", "14 10:00", "14 10:50") + &section("Lab B", "14 14:00", "14 14:50")),
    )
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    assert!(text.to_string().contains(part), "no {part:?} in:\n{}", text.to_string());
}

#[tokio::test]
async fn each_section_is_due_in_its_own_time_and_commands_can_be_held_to_one() {
    let fixture = Fixture::with_labs(&[("one", &morning_and_afternoon())]).await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    let mut ada = fixture.with_code(fixture.enrol_in("Ada", &["Lecture", "lab a"], 1.0)).await;
    let mut wei = fixture.with_code(fixture.enrol_in("Wei", &["Lab B"], 1.0)).await;
    for (name, section) in [("Absent", "Lab A"), ("Later", "Lab B"), ("Later Too", "Lab B")] {
        fixture.enrol_in(name, &[section], 1.0);
    }
    let mut lost = fixture.guest().await;
    let welcome = lost.text(&format!("/login {}", fixture.enrol_in("Lost", &["Lab C"], 1.0))).await;
    assert_has(welcome, "only for sections that you are not in");
    while !staff.hear("labs_edited").await.to_string().contains("(in 'Lab C')") {}

    fixture.pass_until("14T10:00");
    ada.ok("/start walk").await;
    assert_has(wei.refused("/start walk", "closed").await, "opens at 2030-09-14 14:00");
    assert_has(lost.refused("/start walk", "closed").await, "sections that you are not in");
    assert_eq!(staff.event("/board").await["absent"], 1);
    let board = staff.event("/board section b").await;
    assert_eq!(board["students"].as_array().unwrap().len(), 1);
    assert_eq!([&board["students"][0]["name"], &board["section"]], ["Wei", "Lab B"]);
    staff.refused("/close section lecture", "not_found").await;

    assert_has(staff.text("/open section b").await, "section Lab B, the exercise walk is open");
    wei.ok("/start walk").await;
    staff.ok("/close walk section a").await;
    ada.hear("exercise_closed").await;
    wei.ok("0 0 origin").await;
    assert_has(
        staff.text("/extend all 5 every section").await,
        "This reopens walk, for section Lab A.\nlobby",
    );
    assert_eq!(ada.ok("/start walk").await["state"]["seconds_left"], 300);
    staff.ok("/timetable reset every section").await;
    assert_eq!(ada.ok("").await["state"]["seconds_left"], 3000);
    wei.hear("exercise_closed").await;
}

#[tokio::test]
async fn with_several_labs_staff_must_say_which_and_students_only_if_it_is_unclear() {
    let fixture =
        Fixture::with_labs(&[("1", &lab("one", "chat = false")), ("2", &lab("two", ""))]).await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    let mut ada = fixture.member("Ada Walk", Role::Student).await;
    assert_has(ada.refused("/start walk", "bad_argument").await, "one/walk or two/walk");
    ada.refused("/say hi", "disabled").await;
    ada.answer_walks("ONE/walk", 3, 1).await;
    for line in ["/close", "/close walk", "/extend all 5", "/extend Ada Walk 5"] {
        staff.refused(line, "bad_argument").await;
    }
    staff.ok("/close one").await;
    ada.ok("/say hi").await;
    assert_eq!(ada.ok("/start walk").await["state"]["lab"], "two");
    let overview = ada.event("/lab").await;
    assert_eq!(overview["exercises"][0]["start"], "two/walk");
    assert_eq!([&overview["total"], &overview["labs"][1]["total"]], [0.0, 3.0]);
    assert_has(ada.text("/lab").await, "one         3/4    closed since");

    assert_has(staff.text("/retry ada one/walk").await, "2 attempts in all at one/walk");
    assert_has(staff.text("/extend one Ada Walk 2d").await, "This reopens one/walk.");
    assert_eq!(ada.ok("/start one/walk").await["state"]["seconds_left"], 2 * 86_400);
    assert_has(staff.text("/timetable one").await, "a make-up, 1 attempt");
    staff.ok("/extend Ada Walk one off").await;
    ada.hear("exercise_closed").await;
    assert_has(staff.text("/timetable reset extensions one").await, "of Ada Walk");
    assert_eq!(staff.event("/timetable").await["labs"][0]["extensions"], json!([]));
}

#[tokio::test]
async fn a_student_who_is_early_for_a_lab_spends_no_attempt_at_the_homework() {
    let fixture =
        Fixture::with_labs(&[("1", &morning_and_afternoon()), ("2", &lab("homework", ""))]).await;
    let mut wei = fixture.with_code(fixture.enrol_in("Wei", &["Lab B"], 1.0)).await;
    fixture.pass_until("14T10:00");
    assert_has(wei.text("/start walk").await, "Exercise homework/walk, attempt 1");
    wei.ok("/lobby").await;
    fixture.pass_until("14T13:55");
    assert_has(wei.refused("/start walk", "bad_argument").await, "one/walk");
}

#[tokio::test]
async fn the_later_decision_wins_across_edits_and_restarts() {
    let text = morning_and_afternoon();
    let mut fixture = Fixture::with_labs(&[("one", &text)]).await;
    let code = fixture.enrol("Staff", Role::Staff);
    let closings = async |fixture: &Fixture| {
        let timetable = fixture.with_code(code).await.event("/timetable").await;
        let rows = timetable["labs"][0]["windows"].as_array().unwrap().clone();
        let closing = |row: &serde_json::Value| {
            let [time, from] = ["closes", "closes_from"].map(|it| row[it].as_str().unwrap());
            format!("{} {}", &time[11..16], from.split(' ').next().unwrap())
        };
        rows.iter().map(closing).collect::<Vec<_>>()
    };
    fixture.with_code(code).await.ok("/extend all 10 every section").await;
    fixture.restart(|_| {}).await;
    assert_eq!(closings(&fixture).await, ["11:00 /extend", "15:00 /extend"]);
    fixture.restart(|it| it.write_lab("one", &text.replace("10:50", "10:40"))).await;
    assert_eq!(closings(&fixture).await, ["10:40 file", "15:00 /extend"]);
    fixture.restart(|it| it.write_lab("one", &text)).await;
    assert_eq!(closings(&fixture).await, ["10:50 file", "15:00 /extend"]);

    let mut staff = fixture.with_code(code).await;
    staff.ok("/open section b").await;
    fixture.write_lab("one", &text.replace("14:50", "14:5o"));
    let news = staff.hear("labs_edited").await;
    assert_has(&news["text"], "one.toml: line 10");
    assert_eq!(news["changes"], json!([]));
    assert_has(staff.text("/board").await, "the last good file stays");
    assert_eq!(closings(&fixture).await, ["10:50 file", "15:00 /extend"]);
    fixture.write_lab("one", &text.replace("14:50", "14:55"));
    assert_has(&staff.hear("labs_edited").await["text"], "replace some that staff had set");
    assert_eq!(closings(&fixture).await, ["10:50 file", "14:55 file"]);
}

#[tokio::test]
async fn extra_time_shows_to_staff_and_to_nobody_else() {
    let fixture = Fixture::with_labs(&[("one", &morning_and_afternoon())]).await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    let mut ada = fixture.with_code(fixture.enrol_in("Ada", &["Lab A"], 1.5)).await;
    let mut peer = fixture.with_code(fixture.enrol_in("Wei", &["Lab A"], 1.0)).await;
    fixture.pass_until("14T10:00");
    let handle = ada.ok("/start walk").await["state"]["player"].as_str().unwrap().to_owned();
    let projector = async || {
        let scope = crate::protocol::Scope::parse("section a");
        crate::server::queries::class::projection(&fixture.server, &scope).await.unwrap()
    };
    assert_has(peer.text("/who").await, "exercise walk");
    assert_eq!(projector().await.exercises[0].working, 1);

    fixture.pass_until("14T10:20");
    let closed = staff.text("/close section a").await;
    assert_has(&closed, ") has more time: open until 2030-09-14 10:30");
    assert!(closed.contains("Ada") && !closed.contains("Wei"));
    ada.ok("0 0 origin").await;
    assert_has(staff.text("/timetable").await, "has 1.5 times as long");
    assert_has(staff.text("/who").await, "exercise walk");
    assert!(!peer.text("/who").await.contains("walk"));
    assert!(!peer.refused(&format!("/watch {handle}"), "forbidden").await.contains("exercise"));
    let counts = projector().await.exercises.remove(0);
    assert_eq!((counts.working, counts.status.as_str()), (0, "closed since 2030-09-14 10:20 UTC"));
}

#[tokio::test]
async fn a_new_code_replaces_a_students_old_one_and_nobody_elses() {
    let fixture = Fixture::with_labs(&[("one", &lab("one", ""))]).await;
    let mut staff = fixture.member("Petra", Role::Staff).await;
    let old = fixture.enrol("Ada", Role::Student);
    let mut thief = fixture.with_code(old).await;
    let new = staff.event("/newcode ada").await["code"].as_str().unwrap().to_owned();
    assert_eq!(thief.hear("goodbye").await["reason"], "revoked");
    let mut ada = fixture.guest().await;
    ada.refused(&format!("/login {old}"), "login_failed").await;
    assert_has(ada.text(&format!("/login {new}")).await, "Welcome, Ada");
    staff.refused("/newcode petra", "bad_argument").await;
}

#[tokio::test]
async fn two_sections_race_apart_and_the_projector_shows_no_chosen_name() {
    let fixture = Fixture::with_labs(&[("one", &morning_and_afternoon())]).await;
    let mut first = fixture.member("Petra Vance", Role::Staff).await;
    let mut second = fixture.member("Omar", Role::Staff).await;
    let mut ada = fixture.with_code(fixture.enrol_in("Ada", &["Lab A"], 1.0)).await;
    let mut rude = fixture.with_code(fixture.enrol_in("Rude", &["Lab A"], 1.0)).await;
    let mut wei = fixture.with_code(fixture.enrol_in("Wei", &["Lab B"], 1.0)).await;
    rude.ok("/name rude-word-69").await;
    first.ok("/race class 5 section a").await;
    second.refused("/race class every section", "wrong_state").await;
    wei.refused("/join", "forbidden").await;
    second.ok("/race class section b").await;
    assert_eq!(wei.hear("race_opened").await["section"], "Lab B");
    let handle = ada.ok("/join").await["state"]["player"].clone();
    rude.ok("/join").await;
    first.ok("/join 1").await;
    assert_eq!(wei.event("/join").await["race"], 2);
    first.ok("/go").await;
    first.ok("x").await;
    assert_has(&ada.hear("race_finish").await["text"], "Petra Vance (staff) has finished");

    let shown = |name| {
        fixture.server.world.with(|it, now| racing::featured_race(it, Some(name), now)).unwrap().0
    };
    let standings = shown("lab a").standings;
    assert_eq!([&standings[0].player, &standings[1].player], [handle.as_str().unwrap(), "racer 2"]);
    assert_eq!(standings.iter().filter(|placing| placing.outcome.is_some()).count(), 1);
    assert_has(second.text("/race stop section a").await, "ended race 1");
    assert!(shown("lab a").standings.iter().all(|placing| !placing.player.contains("rude")));
    assert_eq!(shown("lab b").race.0, 2);
    assert_has(first.text("/go").await, "Race 2 is on");
}

#[tokio::test]
async fn advice_on_resuming_fits_who_is_asking_and_what_they_left() {
    let fixture = Fixture::with_labs(&[("one", &lab("one", "")), ("two", &lab("two", ""))]).await;
    let code = fixture.enrol("Ada", Role::Student);
    let mut ada = fixture.with_code(code).await;
    assert!(!ada.refused("/resume", "not_found").await.contains("/login"));
    ada.ok("/start two/walk").await;
    assert_has(ada.text("/quit").await, "saved for /resume");

    let mut back = fixture.guest().await;
    assert_has(back.refused("/resume", "not_found").await, "/login first");
    assert_has(back.text(&format!("/login {code}")).await, "the latest, the exercise two/walk,");
}
