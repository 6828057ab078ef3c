//! What a slip of staff or a student must never bring about.

use serde_json::{Value, json};

use super::fixture::{Client, Fixture};
use super::timetable::{assert_has, lab, morning_and_afternoon};
use crate::lab::Lab;
use crate::lab::grades::Grades;
use crate::model::{Role, SessionId};
use crate::server::listener::Peer;
use crate::world::Limits;

async fn windows(staff: &mut Client) -> Value {
    staff.event("/timetable every section").await["labs"][0]["windows"].clone()
}

#[tokio::test]
async fn a_command_that_would_reach_several_sections_changes_nothing_and_shows_what_to_type() {
    let fixture = Fixture::with_labs(&[("one", &morning_and_afternoon())]).await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    fixture.enrol_in("Ada", &["Lab A"], 1.0);
    for line in [
        "/open",
        "/extend all 10",
        "/extend 10",
        "/extend walk off",
        "/close walk",
        "/open walk 2h",
        "/timetable reset",
        "/timetable reset extensions",
        "/race class",
    ] {
        let before = windows(&mut staff).await;
        let advice = staff.refused(line, "needs_section").await;
        assert_eq!(windows(&mut staff).await, before, "{line}");
        let lines: Vec<_> = advice.lines().filter_map(|it| it.strip_prefix("  ")).collect();
        assert!(lines.len() == 3 && lines[2].ends_with("every section"), "{advice}");
        staff.ok(lines[0]).await;
        assert_eq!(windows(&mut staff).await[1], before[1], "{}", lines[0]);
    }
    staff.ok("/extend ada 10").await;
}

#[tokio::test]
async fn staff_with_one_section_need_not_name_it_and_hear_its_hands_even_when_quiet() {
    let fixture = Fixture::with_labs(&[("one", &morning_and_afternoon())]).await;
    let mut morning =
        fixture.with_code(fixture.enrol_as(Role::Staff, "Omar", &["Lab A"], 1.0)).await;
    let mut ada = fixture.with_code(fixture.enrol_in("Ada", &["Lab A"], 1.0)).await;
    let mut wei = fixture.with_code(fixture.enrol_in("Wei", &["Lab B"], 1.0)).await;
    morning.ok("/quiet").await;
    wei.ok("/hand nobody of mine is here").await;
    assert_eq!(morning.hear("hand").await["name"], "Wei");

    let mut afternoon =
        fixture.with_code(fixture.enrol_as(Role::Staff, "Petra", &["Lab B"], 1.0)).await;
    wei.ok("/hand again").await;
    ada.ok("/hand").await;
    assert_eq!(morning.hear("hand").await["name"], "Ada");
    assert_eq!(afternoon.hear("hand").await["name"], "Wei");
    let present = |board: Value| board["students"].as_array().unwrap().len();
    assert_eq!(present(morning.event("/board").await), 1);
    assert_eq!(present(morning.event("/board every section").await), 2);

    fixture.pass_until("14T10:00");
    morning.ok("/close").await;
    afternoon.ok("/race class").await;
    morning.refused("/go", "not_found").await;
    morning.refused("/race stop", "not_found").await;
    afternoon.ok("/race stop").await;
    wei.hear("race_cancelled").await;
    fixture.pass_until("14T14:00");
    wei.ok("/start walk").await;
}

#[tokio::test]
async fn opening_a_section_whose_time_has_passed_asks_for_an_end() {
    let fixture = Fixture::with_labs(&[("one", &morning_and_afternoon())]).await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    let mut ada = fixture.with_code(fixture.enrol_in("Ada", &["Lab A"], 1.0)).await;
    fixture.pass_until("14T12:00");
    for line in ["/open section a", "/open walk every section"] {
        assert_has(staff.refused(line, "needs_end").await, " 30 section Lab A");
    }
    ada.refused("/start walk", "closed").await;
    staff.ok("/open 30 section a").await;
    assert_eq!(ada.ok("/start walk").await["state"]["seconds_left"], 1800);
}

#[tokio::test]
async fn what_staff_closed_stays_closed_when_the_clock_steps_back() {
    let mut fixture = Fixture::with_labs(&[("one", &lab("one", ""))]).await;
    let [staff, ada] =
        [("Staff", Role::Staff), ("Ada", Role::Student)].map(|it| fixture.enrol(it.0, it.1));
    fixture.with_code(staff).await.ok("/close").await;
    fixture.set_clock_back(5);
    fixture.with_code(ada).await.refused("/start walk", "closed").await;
    fixture.restart(|_| {}).await;
    fixture.with_code(ada).await.refused("/start walk", "closed").await;
    fixture.with_code(staff).await.ok("/open").await;
    assert_eq!(
        fixture.with_code(ada).await.ok("/start walk").await["state"]["seconds_left"],
        Value::Null
    );
}

#[tokio::test]
async fn an_attempt_past_the_cap_counts_nowhere() {
    let fixture = Fixture::with_labs(&[("one", &(lab("one", "") + "attempts = 2"))]).await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    ada.answer_walks("walk", 1, 3).await;
    ada.answer_walks("walk", 4, 0).await;
    fixture.write_lab("one", &lab("one", ""));
    while staff.hear("labs_edited").await["changes"] == json!([]) {}

    let row = ada.event("/lab").await["exercises"][0].clone();
    assert_eq!([&row["score"], &row["attempts_used"]], [&json!(1.0), &json!(1)]);
    assert_eq!(staff.event("/board").await["students"][0]["score"], 1.0);
    assert_eq!(staff.event("/report").await["total"]["highest"], 1.0);
    let grades = || {
        let lab = Lab::parse(lab("one", "").as_bytes()).unwrap();
        let grades = Grades::work_out(&fixture.folder.read().unwrap(), &lab).unwrap();
        (grades.total(grades.students[0].id), grades.not_counted.len())
    };
    assert_eq!(grades(), (Some(1.0), 1));
    staff.ok("/retry ada walk").await;
    assert_eq!(grades(), (Some(4.0), 0));
}

#[tokio::test]
async fn a_renamed_exercise_is_held_back_until_the_file_says_what_became_of_it() {
    let renamed = |top| lab("one", top).replace("name = 'walk'", "name = 'robot'");
    let fixture = Fixture::with_labs(&[("one", &lab("one", ""))]).await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    staff.ok("/close").await;
    let mut edit = async |text: String| {
        fixture.write_lab("one", &text);
        loop {
            let text = staff.hear("labs_edited").await["text"].to_string();
            if text.contains("in force") {
                return text;
            }
        }
    };
    let advice = edit(renamed("")).await;
    assert!(advice.contains("was = [") && advice.contains("removed = ["), "{advice}");
    ada.refused("/start robot", "not_found").await;
    assert_has(edit(renamed("") + "was = ['walk']").await, "is in force");
    ada.refused("/start robot", "closed").await;
    assert_has(edit(lab("one", "removed = ['robot']")).await, "is in force");
    ada.ok("/start walk").await;
}

#[tokio::test]
async fn a_staff_code_is_not_taken_where_it_can_be_overheard() {
    let far = Peer { address: ([192, 0, 2, 7], 1).into(), is_private: false };
    let fixture = Fixture::new(Limits::default()).await;
    let staff = fixture.enrol("Petra", Role::Staff);
    let mut client = fixture.guest_from(far).await;
    for line in [format!("/login {staff}"), staff.to_string()] {
        assert_has(client.refused(&line, "forbidden").await, "--plain-staff");
    }
    client.ok(&format!("/login {}", fixture.enrol("Ada", Role::Student))).await;
    fixture.guest_from(far.over_tls()).await.ok(&format!("/login {staff}")).await;

    let lax = Fixture::new(Limits { plain_staff: true, ..Limits::default() }).await;
    lax.guest_from(far).await.ok(&format!("/login {}", lax.enrol("Petra", Role::Staff))).await;
}

#[tokio::test]
async fn a_code_with_a_slip_is_never_stored_and_a_right_one_alone_logs_in() {
    let fixture = Fixture::new(Limits::default()).await;
    let code = fixture.enrol("Ada", Role::Student).to_string();
    let mut client = fixture.guest().await;
    client.ok("wumpus").await;
    let bare = code.replace('-', "");
    for line in [&code[1..], &bare[..11], &format!("U{}", &bare[1..]), &format!("m {bare}7"), &code]
    {
        client.refused(line, "holds_secret").await;
    }
    let stored = fixture.folder.read().unwrap().recording(SessionId(1)).unwrap().unwrap().1;
    assert!(stored.entries.is_empty());
    client.ok("/lobby").await;
    client.refused(&code[1..], "holds_secret").await;
    assert_eq!(client.ok(&code.to_lowercase()).await["state"]["name"], "Ada");
}

#[tokio::test]
async fn nobody_can_take_a_name_that_reads_as_another_member_of_staff() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut staff = fixture.member("Petra Vance", Role::Staff).await;
    fixture.guest().await.refused("/name petra.vance", "name_taken").await;
    staff.ok("/name petra.vance").await;
}

#[tokio::test]
async fn a_lab_that_forbids_free_play_lets_no_guest_look_up_the_answers() {
    for file in [lab("one", "free_play = false"), crate::lab::new_lab_file(7)] {
        let fixture = Fixture::with_labs(&[("one", &file)]).await;
        fixture.guest().await.refused("walk step", "login_required").await;
    }
}

#[tokio::test]
async fn giving_up_before_the_first_move_asks_first() {
    let fixture = Fixture::with_labs(&[("one", &(lab("one", "") + "attempts = 2"))]).await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    ada.ok("/start walk").await;
    for line in ["help", "x", "help", "X"] {
        ada.send(line).await;
    }
    for code in [Value::Null, json!("confirm"), Value::Null, json!("confirm")] {
        assert_eq!(ada.hear("reply").await["code"], code);
    }
    assert_eq!(ada.ok("x").await["state"]["mode"], "lobby");
    ada.answer_walks("walk", 1, 0).await;
    assert_eq!(ada.ok("x").await["state"]["mode"], "lobby");
}

#[tokio::test]
async fn an_answer_that_comes_after_the_closing_is_told_so() {
    let fixture = Fixture::with_labs(&[("one", &lab("one", ""))]).await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    ada.ok("/start walk").await;
    fixture.member("Staff", Role::Staff).await.ok("/close").await;
    ada.hear("exercise_closed").await;
    for line in ["1 2 walking", "0 0 origin"] {
        assert_has(ada.refused(line, "closed").await, "The exercise walk is closed");
    }
    ada.ok("/lab").await;
    ada.refused("1", "unknown_command").await;
}

#[tokio::test]
async fn staff_are_told_while_the_server_cannot_save() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    let mut guest = fixture.guest().await;
    guest.ok("wumpus").await;
    let database = rusqlite::Connection::open(fixture.folder.path().join("wumpd.db")).unwrap();
    let fail = "CREATE TRIGGER full BEFORE INSERT ON journal BEGIN SELECT raise(FAIL, 'full'); END";
    database.execute(fail, []).unwrap();
    guest.refused("p", "store_failed").await;
    assert_has(&staff.hear("info").await["text"], "cannot save");
    assert_has(staff.text("/board").await, "cannot save");
    database.execute("DROP TRIGGER full", []).unwrap();
    guest.ok("p").await;
    assert_has(&staff.hear("info").await["text"], "in order again");
}
