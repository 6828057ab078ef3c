use super::fixture::Fixture;
use crate::model::SessionId;
use crate::replay::rebuild;
use crate::server::listener;
use crate::world::Limits;

#[tokio::test]
async fn of_two_guests_the_one_idle_longer_makes_room() {
    let fixture = Fixture::new(Limits { connections: Some(2), ..Limits::default() }).await;
    let [mut older, mut idler] = [fixture.guest().await, fixture.guest().await];
    fixture.pass_minutes(1);
    older.ok("").await;
    idler.ok("/ping").await;
    let _newcomer = fixture.guest().await;
    assert_eq!(idler.hear("goodbye").await["reason"], "evicted");
}

#[tokio::test]
async fn a_panic_in_one_task_harms_nobody_else() {
    let fixture = Fixture::new(Limits::default()).await;
    let [mut doomed, mut other] = [fixture.guest().await, fixture.guest().await];
    doomed.ok("wumpus").await;
    other.ok("/watch guest-1").await;
    doomed.send("panic").await;
    other.hear("watch_ended").await;
    assert_eq!(other.ask("/who").await["events"][0]["total"], 1);
    assert_eq!(fixture.server.world.with(|world, _| world.holder_of(SessionId(1))), None);
}

#[tokio::test(start_paused = true)]
async fn a_reader_that_stalls_is_dropped() {
    let fixture = Fixture::new(Limits::default()).await;
    let stalled = fixture.guest().await;
    while stalled.lines.send("/help".to_owned()).await.is_ok() {}
    assert_eq!(fixture.server.world.with(|world, _| world.identities().count()), 0);
}

#[tokio::test]
async fn a_guest_comes_back_to_their_game_and_the_dead_connection_goes() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut old = fixture.guest().await;
    let key = old.ok("/key").await["events"][0]["code"].clone();
    old.ok("/race").await;
    let state = old.ok("/go").await["state"].clone();

    let mut new = fixture.guest().await;
    new.ok(&format!("/login {} after {}", key.as_str().unwrap(), state["connection"])).await;
    assert_eq!(old.hear("goodbye").await["reason"], "replaced");
    let resumed = new.ok("/resume").await["state"].clone();
    for field in ["player", "session", "room", "racing"] {
        assert_eq!(resumed[field], state[field], "{field}");
    }
}

#[tokio::test]
async fn a_racer_who_quits_is_promised_no_resume() {
    let fixture = Fixture::new(Limits::default()).await;
    let mut racer = fixture.guest().await;
    for line in ["/name ada", "/race", "/go"] {
        racer.ok(line).await;
    }
    assert_eq!(racer.text("/quit").await.trim(), "Goodbye.");
}

#[tokio::test]
async fn a_racer_who_leaves_is_not_said_to_have_finished() {
    let fixture = Fixture::new(Limits::default()).await;
    let [mut leaver, mut hunter] = [fixture.guest().await, fixture.guest().await];
    leaver.ok("/race").await;
    hunter.ok("/join").await;
    leaver.ok("/go").await;
    leaver.ok("/leave").await;
    let news = hunter.hear("race_finish").await;
    assert!(news["text"].as_str().unwrap().contains("guest-1 has left the race"), "{news}");
}

#[tokio::test]
async fn a_race_ends_at_its_time_limit_or_if_nobody_starts_it() {
    let fixture = Fixture::new(Limits::default()).await;
    let [mut racer, mut dawdler] = [fixture.guest().await, fixture.guest().await];
    dawdler.ok("/race").await;
    racer.ok("/race 2").await;
    racer.ok("/go").await;
    fixture.pass_minutes(1);
    racer.ok("p").await;
    fixture.pass_minutes(1);
    fixture.tick();
    assert_eq!(racer.hear("session_stopped").await["events"][1]["outcome"], "limit");
    assert_eq!(racer.hear("race_over").await["standings"][0]["outcome"], "limit");
    let (_, recording) = fixture.folder.open().unwrap().recording(SessionId(1)).unwrap().unwrap();
    assert_eq!(rebuild(&recording).unwrap().outcome(), Some(crate::game::Outcome::Limit));
    fixture.pass_minutes(28);
    // This one is left to the server's own timer.
    dawdler.hear("race_cancelled").await;
}

#[tokio::test]
async fn accepted_sockets_have_keepalive_on_and_nagle_off() {
    let fixture = Fixture::new(Limits::default()).await;
    let listener = listener::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let _client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let (stream, _) = listener::accept(&listener, &fixture.server).await.unwrap();
    assert!(stream.nodelay().unwrap() && socket2::SockRef::from(&stream).keepalive().unwrap());
}
