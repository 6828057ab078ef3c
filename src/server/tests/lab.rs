use super::fixture::Fixture;
use crate::model::Role;
use crate::world::Limits;

#[tokio::test]
async fn an_attempt_keeps_its_score_at_closing_time_and_an_extension_resumes_it() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    let mut idle = fixture.member("Wei", Role::Student).await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    assert_eq!(ada.ask("/start navigate").await["code"], "closed");

    fixture.pass_minutes(60);
    idle.ok("/start navigate").await;
    ada.ok("/start navigate").await;
    fixture.pass_minutes(49);
    for _ in 0..5 {
        ada.ok("illegal").await;
    }
    let score = ada.ok("/lab").await["events"][0]["total"].clone();
    assert!(score.as_f64() > Some(0.0));

    // The line comes before any timer has noticed.
    fixture.pass_minutes(1);
    assert_eq!(ada.ask("illegal").await["code"], "closed");
    assert_eq!(idle.hear("exercise_closed").await["state"]["mode"], "lobby");
    assert_eq!(ada.ask("/resume 2").await["code"], "closed");
    assert_eq!(ada.ok("/lab").await["events"][0]["total"], score);

    fixture.pass_minutes(30);
    staff.ok("/extend ada 10").await;
    assert_eq!(idle.ask("/start navigate").await["code"], "closed");
    fixture.pass_minutes(9);
    assert_eq!(ada.ok("/start navigate").await["state"]["move"], 6);
    fixture.pass_minutes(1);
    ada.hear("exercise_closed").await;
}

#[tokio::test]
async fn a_student_is_warned_once_at_five_minutes_and_once_at_one() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    fixture.pass_minutes(60);
    assert_eq!(ada.ok("/start navigate").await["state"]["seconds_left"], 3000);
    for _ in 0..49 {
        fixture.pass_minutes(1);
        fixture.tick();
    }
    assert_eq!(ada.hear("time_left").await["seconds"], 300);
    assert_eq!(ada.hear("time_left").await["text"], "The exercise navigate closes in 1 minute.\n");
}

#[tokio::test]
async fn two_staff_who_extend_at_once_both_count() {
    for whom in ["navigate", "ada"] {
        let fixture = Fixture::new(Limits::default()).await;
        let mut ada = fixture.member("Ada", Role::Student).await;
        let mut staff =
            [fixture.member("One", Role::Staff).await, fixture.member("Two", Role::Staff).await];
        fixture.pass_minutes(60);
        for member in &staff {
            for _ in 0..5 {
                member.send(&format!("/extend {whom} 2")).await;
            }
        }
        for member in &mut staff {
            for _ in 0..5 {
                assert_eq!(member.hear("reply").await["ok"], true);
            }
        }
        assert_eq!(
            ada.ok("/start navigate").await["state"]["seconds_left"],
            (50 + 20) * 60,
            "{whom}"
        );
    }
}
