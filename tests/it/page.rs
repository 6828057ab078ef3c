//! What the server does for the page. `tests/browser` runs the page itself.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

/// The status, and the body.
fn get(server: &Server, path: &str, code: &str) -> (u16, String) {
    let mut client = Client::connect(server.web_port);
    client.send(format!(
        "GET {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {code}\r\n\
         Connection: close\r\n\r\n"
    ));
    let response = client.rest();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (words(head)[1].parse().unwrap(), body.to_owned())
}

fn read(server: &Server, path: &str, code: &str) -> Value {
    serde_json::from_str(&get(server, path, code).1).unwrap()
}

fn files_in(folder: &Path) -> Vec<String> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|it| if it.is_dir() { files_in(&it) } else { vec![it.display().to_string()] })
        .collect()
}

/// The JSON in an exported page.
fn session_in(page: &str) -> Value {
    let (_, rest) = page.split_once("id=\"session\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn every_file_is_served_and_every_link_is_relative() {
    let place = Place::new();
    let server = place.serve(&[]);
    let folder = repository_file("src/web/assets");
    for file in files_in(Path::new(&folder)).iter().filter(|it| !it.ends_with(".d.ts")) {
        assert_eq!(get(&server, &file[folder.len()..], "").0, 200, "{file}");
    }
    for (path, script) in [
        ("/", "./app.js"),
        ("/timetable", "./app.js"),
        ("/board/", "./../app.js"),
        ("/replay/17", "./../app.js"),
        ("/replay/17/?line=3", "./../../app.js"),
        ("/handin/lab-1/prog6", "./../../app.js"),
        ("/submission/3", "./../app.js"),
        ("/projector", "./projector.js"),
    ] {
        let (_, page) = get(&server, path, "");
        assert_has(&page, &format!("src=\"{script}\""));
        assert!(!page.contains("=\"/"), "{path}");
    }
    let (status, page) = get(&server, "/replay/17/and/more", "");
    assert_eq!(status, 404);
    assert_has(page, "href=\"./../../../\"");
}

#[test]
fn the_qr_code_is_of_the_address_given_up_to_a_limit() {
    let place = Place::new();
    let server = place.serve(&[]);
    let draw = |url: &str| get(&server, &format!("/qr.svg?url={url}"), "");
    let expected = qrcode::QrCode::new("https://lab.example.edu/w/").unwrap();
    let expected = expected.render::<qrcode::render::svg::Color>().build();
    assert_eq!(draw("https%3A%2F%2Flab.example.edu%2Fw%2F"), (200, expected));
    assert_has(draw(&"a".repeat(201)).1, "at most 200 bytes");
}

#[test]
fn an_exported_game_of_100_lines_is_under_200_kb() {
    let place = Place::new();
    let server = place.serve(&[]);
    let mut bot = server.bot();
    // Every line changes the state, and each Wumpus line sets a new board or takes a guess.
    let boards = (1..=50).map(|turn| (turn % 5 + 1, turn % 7 + 10, turn % 3 + 17));
    let hunt = boards.flat_map(|(room, wumpus, pit)| {
        [format!("r {room} {wumpus} 7 9 {pit} 20 -1"), format!("m {}", room % 5 + 1)]
    });
    let grid = (1..100).map(|square| format!("block {square}"));
    let stroll = ["left", "up", "down"].into_iter().chain(["up", "down"].repeat(48));
    let games: [(_, Vec<_>); 3] = [
        (CAVE, hunt.collect()),
        ("navigate", ["0".to_owned()].into_iter().chain(grid).collect()),
        ("walk step", stroll.chain(["run"]).map(str::to_owned).collect()),
    ];
    for ((start, lines), id) in games.iter().zip(1..) {
        bot.all(&["/lobby", start]);
        bot.all(lines);
        let page = place.run(&["export", &id.to_string(), "--format", "html"]);
        assert_eq!(session_in(&page)["frames"].as_array().unwrap().len(), 101);
        assert!(page.len() < 200_000, "{start}: {} bytes", page.len());
    }
}

#[test]
fn a_huge_session_is_refused() {
    let place = Place::new();
    let server = place.serve(&["--max-rate", "0"]);
    let script = format!("walk step\n{}x\n", "\tu\n".repeat(2_000));
    server.client().pipe(script);
    assert_has(place.fail(&["export", "1", "--format", "html"]), "holds at most 2000");
    let staff = place.enrol(&["Staff", "--staff"]);
    assert_eq!(read(&server, "/api/replay/1", &staff)["may_download"], false);
}

#[test]
fn a_download_holds_only_what_its_reader_may_see() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let [ada, wei] = ["Ada Quill", "Wei Tan"].map(|name| place.enrol(&[name]));
    let staff = place.enrol(&["Staff", "--staff"]);
    let mut student = server.bot_with_code(&ada);
    student.ok("/start wumpus");
    student.ask("</script><script>");
    let download = |code| get(&server, "/api/replay/1/html", code);
    let has_pits = |page: &str| session_in(page).to_string().contains("\"pits\"");

    assert_has(download(&ada).1, "wrong_state");
    assert_eq!(download(&wei).0, 404);
    let (_, for_staff) = download(&staff);
    assert!(has_pits(&for_staff) && !for_staff.contains("Quill"));
    assert_has(session_in(&for_staff).to_string(), "</script><script>");
    assert_has(&for_staff, &student.handle);
    server.bot_with_code(&staff).ok("/close wumpus");
    assert!(!has_pits(&download(&ada).1));
}

#[test]
fn the_lobby_is_offered_only_what_the_lab_allows() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let code = place.enrol(&["Ada Quill"]);
    let mut ada = server.bot_with_code(&code);
    ada.all(&["/start walk", "/lobby"]);
    let offers = read(&server, "/api/offers", &code);
    assert_eq!(offers["games"], json!(["navigate", "wumpus"]));
    assert_eq!(offers["naming"], false);
    assert_eq!(offers["catalog"][1]["game"], "walk");
    ada.refused("walk", "disabled");
    ada.refused("/name ada", "disabled");
}

#[test]
fn a_search_takes_what_the_list_shows() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let [ada, staff] = [place.enrol(&["Ada Quill"]), place.enrol(&["Staff", "--staff"])];
    let mut student = server.bot_with_code(&ada);
    student.all(&["walk", "/race", "/go"]);
    student.all(&["/leave", "/start walk", "/start undo"]);
    let lab = read(&server, "/api/lab", &ada)["lab"].as_str().unwrap().to_owned();
    let search = |what: &str| read(&server, &format!("/api/sessions?what={what}"), &staff);
    for (what, expected) in [
        ("+", vec![4, 3, 2, 1]),
        ("Walk", vec![3, 1]),
        ("undo", vec![4]),
        ("race", vec![2]),
        (&lab, vec![4, 3]),
        (&format!("{lab}/walk"), vec![3]),
        (&format!("{lab}/walk,+attempt+1"), vec![3]),
        ("GRIDS,+walks", vec![4, 3]),
        ("another-lab/walk", vec![]),
    ] {
        let found = search(what);
        let ids = found["sessions"].as_array().unwrap().iter().map(|it| it["session"].clone());
        assert_eq!(ids.collect::<Value>(), json!(expected), "{what}");
    }
    assert_eq!(search("no+such+thing")["code"], "not_found");
}

#[test]
fn only_staff_read_the_class_list() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let [ada, staff] = [place.enrol(&["Ada Quill"]), place.enrol(&["Staff", "--staff"])];
    assert_eq!(get(&server, "/api/students", &ada).0, 403);
    let list = read(&server, "/api/students", &staff);
    assert_eq!(list["students"].as_array().unwrap().len(), 1);
    assert_eq!(list["students"][0]["name"], "Ada Quill");
}
