use std::sync::Arc;

use tokio::sync::oneshot;

use super::fixture::Fixture;
use crate::model::{Role, SessionId};
use crate::world::{Limits, chat};

const CAVE: &str = "wumpus seed=1 dice=c";

#[tokio::test]
async fn a_line_queued_before_a_handover_is_kept_and_a_later_one_is_not_played() {
    let fixture = Fixture::new(Limits::default()).await;
    let code = fixture.enrol("Ada", Role::Student);
    let [mut old, mut new] = [fixture.with_code(code).await, fixture.with_code(code).await];
    let first_holder = old.ok(CAVE).await["state"]["connection"].as_i64();

    let blocked = fixture.block_commits().await;
    old.send("m 12").await;
    // The move needs no thread but this one, so it is queued before `/resume` has found the session.
    tokio::task::yield_now().await;
    new.send("/resume 1").await;
    fixture.until(|world| world.holder_of(SessionId(1)).map(|id| id.0) != first_holder).await;
    old.send("m 3").await;
    drop(blocked);

    assert_eq!(old.hear("reply").await["state"]["room"], 12);
    assert_eq!(old.hear("reply").await["ok"], false);
    let resumed = new.hear("reply").await;
    assert_eq!((&resumed["state"]["room"], &resumed["state"]["move"]), (&12.into(), &2.into()));
    assert_eq!(new.ok("m 11").await["state"]["move"], 3);
    let (_, recording) = fixture.folder.open().unwrap().recording(SessionId(1)).unwrap().unwrap();
    assert_eq!(crate::replay::rebuild(&recording).unwrap().lines(), 2);
}

#[tokio::test]
async fn a_resume_that_fails_late_leaves_the_player_in_their_game() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut guest = fixture.guest().await;
    for line in ["walk step", "/lobby", CAVE] {
        guest.ok(line).await;
    }
    let database = rusqlite::Connection::open(fixture.folder.path().join("wumpd.db")).unwrap();
    database.execute("UPDATE sessions SET digest = 0 WHERE id = 1", []).unwrap();
    let refused = guest.ask("/resume 1").await;
    assert_eq!((&refused["ok"], &refused["state"]["session"]), (&false.into(), &2.into()));
    assert_eq!(guest.ok("m 12").await["state"]["room"], 12);
}

#[tokio::test]
async fn a_line_for_a_removed_session_is_refused() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut guest = fixture.guest().await;
    guest.ok(CAVE).await;
    fixture.folder.open().unwrap().remove_sessions(&[SessionId(1)]).unwrap();
    let refused = guest.ask("m 12").await;
    assert_eq!(
        (&refused["code"], &refused["state"]["mode"]),
        (&"not_found".into(), &"lobby".into())
    );
}

#[tokio::test]
async fn a_slow_rebuild_holds_up_no_login_and_no_new_attempt() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut guest = fixture.guest().await;
    guest.ok(CAVE).await;
    guest.ok("/lobby").await;
    let (_release, released) = oneshot::channel::<()>();
    let server = Arc::clone(&fixture.server);
    tokio::spawn(async move { server.store.load(|_| Ok(released.blocking_recv())).await });
    guest.send("/resume 1").await;
    fixture.until(|world| world.holder_of(SessionId(1)).is_some()).await;

    fixture.member("Ada", Role::Student).await.ok("/start walk").await;
    // The resume is still waiting for that reader, and so has used no other.
    fixture.server.world.with(|world, now| {
        let (players, _) =
            chat::who(world, &crate::model::Identity::guest(crate::model::GuestId(1)), now);
        assert!(players.iter().all(|row| row.game != Some(crate::game::Game::Wumpus)));
    });
}
