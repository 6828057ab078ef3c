//! A graded lab is not a playground.

use super::fixture::{Client, Fixture};
use super::timetable::assert_has;
use crate::lab::test_lab_file;
use crate::model::Role;
use crate::world::Limits;

#[tokio::test]
async fn no_way_leads_to_free_play_while_an_attempt_at_the_game_is_open() {
    let mut fixture = Fixture::new(Limits::default()).await;
    let code = fixture.enrol("Ada", Role::Student);
    let [mut ada, mut other_tab] = [fixture.with_code(code).await, fixture.with_code(code).await];
    fixture.pass_minutes(60);
    for line in ["navigate", "x", "navigate"] {
        other_tab.ok(line).await;
    }
    ada.ok("/start navigate").await;
    assert_has(&other_tab.hear("free_play_stopped").await["text"], "/start navigate");
    ada.ok("/lobby").await;
    for line in ["navigate", "/resume 2", "/replay 1"] {
        ada.refused(line, "disabled").await;
    }
    ada.ok("walk").await;

    let mut guest = fixture.guest().await;
    guest.ok("navigate").await;
    guest.ok(&format!("/login {code}")).await;
    guest.refused("11 0", "closed").await;

    fixture.restart(|_| {}).await;
    let mut ada = fixture.with_code(code).await;
    ada.refused("navigate", "disabled").await;
    for line in ["/start navigate", "1", "x", "navigate", "/start navigate", "/lobby"] {
        ada.ok(line).await;
    }
    fixture.pass_minutes(50);
    ada.ok("navigate").await;
}

#[tokio::test]
async fn only_the_classs_race_is_open_to_a_student_in_mid_hunt() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    let mut host = fixture.guest().await;
    host.ok("/race").await;
    ada.ok("/join").await;
    ada.ok("/start wumpus").await;
    host.ok("/go").await;
    assert_eq!(ada.hear("race_left").await["state"]["exercise"], "wumpus");
    ada.refused("/race", "disabled").await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    staff.ok("/race").await;
    ada.refused("/join", "disabled").await;
    for line in ["/leave", "/race class"] {
        staff.ok(line).await;
    }
    ada.ok("/join").await;
    staff.ok("/go").await;
    ada.hear("race_started").await;
    assert_eq!(ada.ok("p").await["state"]["race"], 3);
}

#[tokio::test]
async fn the_template_forbids_what_a_file_of_the_first_format_allows() {
    let old = include_str!("../../../tests/data/format-1/lab.toml");
    for (text, is_allowed) in [(old, true), (&test_lab_file(), false)] {
        let fixture = Fixture::with_labs(&[("lab", text)]).await;
        let mut ada = fixture.member("Ada", Role::Student).await;
        ada.ok("/start walk").await;
        for line in ["/name Prof_Hale", "/walk"] {
            assert_eq!(ada.ask(line).await["ok"], is_allowed, "{line}");
        }
    }
}

#[tokio::test]
async fn staff_are_shown_by_name_wherever_a_student_meets_them() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut staff = fixture.member("Petra Vance", Role::Staff).await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    let handle = staff.ok("wumpus").await["state"]["player"].as_str().unwrap().to_owned();
    staff.ok("x").await;
    staff.ok("/race").await;
    for line in
        [format!("/tell {handle} hi"), format!("/watch {handle}"), "/join".into(), "/top".into()]
    {
        assert_has(ada.text(&line).await, "Petra Vance (staff)");
    }
    for (line, news) in [
        ("/announce Hello", "announcement"),
        ("/watch ada", "watcher_joined"),
        ("/lobby", "watcher_left"),
    ] {
        staff.ok(line).await;
        assert_has(&ada.hear(news).await["text"], "Petra Vance (staff)");
    }
}

async fn assert_fits(client: &mut Client, first_command: &str) {
    let help = client.text("/help").await;
    assert!(help.trim_start().starts_with(first_command), "{help}");
    assert!(help.lines().count() <= 24, "{help}");
    // A quiz's own prompt may wrap.
    assert!(help.lines().take_while(|it| it.starts_with("  /")).all(|it| it.len() <= 80), "{help}");
}

#[tokio::test]
async fn a_labs_help_is_short_and_offers_nothing_that_is_off() {
    let fixture =
        Fixture::with_labs(&[("lab", &test_lab_file().replace("= true", "= false"))]).await;
    let mut guest = fixture.guest().await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    let mut staff = fixture.member("Staff", Role::Staff).await;
    assert_fits(&mut guest, "/login").await;
    assert_fits(&mut staff, "/board").await;
    assert!(!guest.text("/help all").await.contains("wumpus"));
    for line in ["/start navigate", "/start walk", "/start undo", "/start wumpus", "/lobby"] {
        ada.ok(line).await;
        assert_fits(&mut ada, "/login").await;
    }
    for client in [&mut guest, &mut ada] {
        let help = client.text("/help all").await;
        assert!(!help.contains("Type a game's name"), "{help}");
        for usage in help.lines().filter_map(|line| line.strip_prefix("  /")) {
            let name = usage.split(' ').next().unwrap();
            let argument =
                if usage.contains(" NAME") || usage.contains(" TEXT") { "ada" } else { "" };
            if !["quit", "logout"].contains(&name) {
                let code = client.ask(&format!("/{name} {argument}")).await["code"].to_string();
                assert!(
                    !["\"disabled\"", "\"login_required\"", "\"forbidden\""].contains(&&*code),
                    "{name}"
                );
            }
        }
    }
}

#[tokio::test]
async fn an_attempt_that_has_been_pruned_bars_free_play_no_longer() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    ada.ok("/start walk").await;
    ada.ok("/lobby").await;
    ada.refused("walk", "disabled").await;
    fixture.folder.open().unwrap().remove_sessions(&[crate::model::SessionId(1)]).unwrap();
    fixture.until(|world| world.classroom.under_way().next().is_none()).await;
    ada.ok("walk").await;
}
