use super::fixture::Fixture;
use crate::model::Role;
use crate::protocol::table::{COMMANDS, Permission};
use crate::world::Limits;

/// Written out here, so that opening one up in the table fails a test.
const FOR_STAFF: [&str; 19] = [
    "board",
    "report",
    "sessions all",
    "sessions of",
    "timetable",
    "open",
    "close",
    "extend",
    "timetable reset",
    "timetable reset extensions",
    "lower",
    "retry",
    "newcode",
    "announce",
    "mute",
    "unmute",
    "kick",
    "race class",
    "race stop",
];

#[tokio::test]
async fn every_staff_command_is_refused_to_everyone_else() {
    let in_table = COMMANDS.iter().filter(|command| command.permission == Permission::Staff);
    assert_eq!(in_table.map(|command| command.name).collect::<Vec<_>>(), FOR_STAFF);

    let fixture = Fixture::new(Limits::default()).await;
    let mut named = fixture.guest().await;
    named.ok("/name eve").await;
    let mut others = [fixture.guest().await, named, fixture.member("Ada", Role::Student).await];
    let mut staff = fixture.member("Staff", Role::Staff).await;
    for name in FOR_STAFF {
        for client in &mut others {
            for line in [format!("/{name}"), format!("{} ada 5", name.to_uppercase())] {
                assert_eq!(client.ask(&line).await["code"], "forbidden", "{line}");
            }
            assert!(
                !client.ask("/help all").await["text"].to_string().contains(&format!("/{name} "))
            );
        }
        assert_ne!(staff.ask(&format!("/{name}")).await["code"], "forbidden");
    }
}

#[tokio::test]
async fn staff_reach_the_person_that_they_mean_or_nobody() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut quill = fixture.member("Ada Quill", Role::Student).await;
    let mut brown = fixture.member("Ada Brown", Role::Student).await;
    let mut staff = fixture.member("Petra Vance", Role::Staff).await;
    let mut impostor = fixture.guest().await;
    impostor.ok("/name Ada.Quill").await;

    assert_eq!(staff.ask("/mute Ada.Quill").await["code"], "not_found");
    staff.ok("/mute @Ada.Quill").await;
    assert_eq!(impostor.ask("/say hi").await["code"], "forbidden");
    quill.ok("/say hi").await;

    assert_eq!(staff.ask("/tell Ada try d").await["code"], "not_found");
    staff.ok("/tell Ada Brown try d").await;
    brown.hear("chat").await;
    assert_eq!(brown.hear("chat").await["text"], "Petra Vance (staff) tells you: try d\n");
}

#[tokio::test]
async fn a_click_acts_only_in_the_state_that_it_was_made_in() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut ada = fixture.member("Ada", Role::Student).await;
    for line in ["walk", "/start walk", "0 0 origin", "/lobby"] {
        let stamp = ada.ok("/ping").await["state"]["stamp"].clone();
        let click = format!("/at {} {line}", stamp.as_str().unwrap());
        ada.ok("/ping").await;
        let after_first = ada.ok(&click).await["state"].clone();
        let second = ada.ask(&click).await;
        assert_eq!((&second["code"], &second["state"]), (&"stale".into(), &after_first), "{line}");
    }
    assert_eq!(ada.ok("/start walk").await["state"]["move"], 2);
}

#[tokio::test]
async fn a_click_made_before_a_race_began_is_no_move_in_it() {
    let fixture = Fixture::new(Limits::default()).await;
    let [mut host, mut racer] = [fixture.guest().await, fixture.guest().await];
    host.ok("/race").await;
    racer.ok("/join").await;
    let stamp = racer.ok("walk step").await["state"]["stamp"].clone();
    host.ok("/go").await;
    racer.hear("race_started").await;
    assert_eq!(racer.ask(&format!("/at {} x", stamp.as_str().unwrap())).await["code"], "stale");
}

#[tokio::test(start_paused = true)]
async fn a_wrong_code_takes_a_second() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut guesser = fixture.guest().await;
    let start = tokio::time::Instant::now();
    assert_eq!(guesser.ask("/login nonsense").await["code"], "login_failed");
    assert!(start.elapsed().as_secs() >= 1);
}
