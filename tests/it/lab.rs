use serde_json::Value;

use crate::support::*;

/// The answer to the question in a reply's state, worked out as a student would.
fn answer(reply: &Value) -> String {
    let question = &reply["state"]["question"];
    if let Some(steps) = question["steps"].as_array() {
        let count = |name: &str| steps.iter().filter(|step| *step == name).count() as i64;
        let (x, y) = (count("right") - count("left"), count("up") - count("down"));
        return match x.abs().max(y.abs()) {
            0 => "0 0 origin".to_owned(),
            5 => format!("{x} {y} boundary"),
            _ => format!("({x}, {y}) walking"),
        };
    }
    let index =
        |field: &str, names: [&str; 4]| names.iter().position(|it| question[field] == *it).unwrap();
    let turns = index("orientation", ["north", "west", "south", "east"])
        + index("direction", ["straight", "left", "back", "right"]);
    let (down, right) = [(-1, 0), (0, -1), (1, 0), (0, 1)][turns % 4];
    let square = question["square"].as_i64().unwrap() - 1;
    let (row, column) = (square / 10 + down, square % 10 + right);
    let target = row * 10 + column + 1;
    let is_free = !question["blocked"].as_array().unwrap().contains(&target.into());
    let is_legal = (0..10).contains(&row) && (0..10).contains(&column) && is_free;
    if is_legal { target.to_string() } else { "illegal".to_owned() }
}

/// Starts or resumes a quiz, and answers this many questions rightly.
fn answer_quiz(student: &mut Bot, exercise: &str, questions: usize) {
    let mut reply = student.ok(&format!("/start {exercise}"));
    for _ in 0..questions {
        reply = student.ok(&answer(&reply));
        assert_eq!(event(&reply, "marked")["credit"], 1.0);
    }
}

/// Student n answers n % 7 navigate questions, and the others as their number says.
#[test]
fn two_hundred_students_get_the_right_grades_despite_a_kill() {
    let place = Place::new();
    let list: String = (0..203).map(|n| format!("Student {n},{}\n", 1000 + n)).collect();
    place.write("list.csv", format!("name,id\n{list}"));
    let codes = place.run(&["roster", "import", "list.csv"]);
    let codes: Vec<_> =
        codes.lines().skip(1).take(200).map(|row| row.rsplit(',').next().unwrap()).collect();
    let everyone = |server: &Server, work: &(dyn Fn(usize, &mut Bot) + Sync)| {
        std::thread::scope(|scope| {
            for (n, code) in codes.iter().enumerate() {
                scope.spawn(move || work(n, &mut server.bot_with_code(code)));
            }
        });
    };

    let server = place.serve_lab(&[]);
    everyone(&server, &|n, student| {
        answer_quiz(student, "navigate", n % 7);
        student.refused("/strat walk", "unknown_command");
        answer_quiz(student, "walk", 2);
    });
    server.kill();
    let server = place.serve_lab(&[]);
    everyone(&server, &|n, student| {
        answer_quiz(student, "walk", 4 * (n % 2));
        if n % 5 > 0 {
            let opening = student.ok("/start wumpus");
            student.all(&server.bot().solve(place.seed_of(&opening)));
        }
    });

    let grades = place.run(&["grades", "--lab", "lab.toml"]);
    let mut rows = grades.lines();
    assert_eq!(rows.next(), Some("id,name,navigate,walk,wumpus,undo,total"));
    for (n, row) in (0..203).zip(rows.by_ref()) {
        let (navigate, walk, wumpus) =
            (f64::from(n % 7) / 2.0, f64::from(1 + 2 * (n % 2)), if n % 5 > 0 { "3" } else { "" });
        let total = navigate + walk + wumpus.parse().unwrap_or(0.0);
        let scores = if n < 200 {
            format!("{navigate},{walk},{wumpus},,{total}")
        } else {
            ",,,,".to_owned()
        };
        assert_eq!(row, format!("{},Student {n},{scores}", 1000 + n));
    }
    assert_eq!(grades.lines().count(), 204);
    let seeds = "SELECT count(*) = count(DISTINCT seed) FROM sessions WHERE lab NOT NULL";
    assert!(place.database().query_row(seeds, [], |row| row.get::<_, bool>(0)).unwrap());
}

#[test]
fn the_best_attempt_counts_and_giving_up_uses_one() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let code = place.enrol(&["Ada Quill", "--id", "417"]);
    let mut ada = server.bot_with_code(&code);
    answer_quiz(&mut ada, "walk", 3);
    let mut seen = ada.ok("x").to_string();
    let seed = place.seed_of(&ada.ok("/start WALK")).to_string();
    // A second connection joins the attempt under way, and gets no new one.
    let mut again = server.bot_with_code(&code);
    assert_eq!(again.ok("/start walk")["state"]["session"], 2);
    again.refused("x", "confirm");
    seen += &["x", "/replay", "list", "end", "q", "/sessions"]
        .map(|line| again.ok(line).to_string())
        .concat();
    assert!(!seen.contains(&seed) && !seen.contains("seed"));
    again.refused("/start walk", "no_attempts_left");
    assert_has(again.text("/lab"), "1.5/3");
}

#[test]
fn editing_the_lab_changes_no_attempt_and_a_new_id_inherits_nothing() {
    let place = Place::new();
    let code = place.enrol(&["Ada Quill"]);
    answer_quiz(&mut place.serve_lab(&[]).bot_with_code(&code), "walk", 2);

    let server = place.serve_lab(&[("questions = 6", "questions = 30")]);
    assert_eq!(server.bot_with_code(&code).ok("/start walk")["state"]["questions"], 6);
    assert_has(place.run(&["grades", "--lab", "lab.toml"]), "Ada Quill,,1,,,1");
    server.kill();
    place.write("lab.toml", place.read("lab.toml").replace("name = \"walk\"", "name = \"robot\""));
    assert_has(place.fail(&["grades", "--lab", "lab.toml"]), "add was = [\"walk\"]");

    let server = place.serve_lab(&[("lab-1\"", "lab-2\"\nremoved = \"lab-1\"")]);
    server.bot_with_code(&code).refused("/resume 1", "closed");
    assert_has(place.run(&["grades", "--lab", "lab.toml"]), "Ada Quill,,,,,\n");
}

#[test]
fn peers_see_handles_only_and_never_an_exercise() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let [mut ada, mut wei] =
        ["Ada Quill", "Wei Tan"].map(|name| server.bot_with_code(&place.enrol(&[name])));
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    wei.ok(&format!("/watch {}", ada.handle));
    ada.all(&["/say hello", "/private off", "/start navigate", "/private"]);
    wei.refused("/watch Ada Quill", "not_found");
    let seen = wei.heard() + &wei.ok("/who").to_string();
    assert!(seen.contains("watch_ended") && !seen.contains("Quill") && !seen.contains("Question"));

    assert_has(staff.text("/who"), "Ada Quill");
    assert_has(staff.text("/watch quill"), "Question 1 of 6");
}

#[test]
fn the_cave_of_an_unfinished_attempt_is_shown_to_staff_and_not_to_its_student() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let mut ada = server.bot_with_code(&place.enrol(&["Ada Quill"]));
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    let room = ada.ok("/start wumpus")["state"]["room"].clone();
    ada.refused("/replay 1", "wrong_state");
    assert_eq!(event(&staff.ok("/replay 1"), "frame")["hidden"]["player"], room);

    staff.ok("/close");
    let replay = ada.ok("/replay 1");
    assert_eq!(event(&replay, "frame")["view"]["room"], room);
    assert_eq!(event(&replay, "frame")["hidden"], Value::Null);
    assert!(!replay.to_string().contains("Pits"));

    // Free play and races may be on the projector.
    ada.all(&["q", "wumpus"]);
    assert_eq!(event(&staff.ok("/replay 2"), "frame")["hidden"], Value::Null);
}

#[test]
fn a_lab_can_shut_out_guests_chat_and_watching() {
    let place = Place::new();
    let server = place.serve_lab(&[("= true", "= false")]);
    for line in ["wumpus", "/name eve", "/who", "/say hi", "/race", "/lab"] {
        server.bot().refused(line, "login_required");
    }
    let mut ada = server.bot_with_code(&place.enrol(&["Ada Quill"]));
    ada.refused("/say hi", "disabled");
    ada.refused("/watch guest-1", "disabled");
    ada.ok("wumpus");
}

#[test]
fn the_board_puts_hands_and_the_stuck_first_and_hands_outlast_a_kill() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let codes = ["Ada", "Bea", "Cem"].map(|name| place.enrol(&[name]));
    let [_calm, mut stuck, mut asking] = codes.each_ref().map(|code| server.bot_with_code(code));
    place.enrol(&["Absent"]);
    let staff_code = place.enrol(&["Staff", "--staff"]);
    let mut staff = server.bot_with_code(&staff_code);
    (0..5).for_each(|_| drop(stuck.ask("help me please")));
    asking.ok("/hand Which way is up?");
    assert_eq!(staff.hear("hand")["message"], "Which way is up?");
    let order = |staff: &mut Bot| -> String {
        let board = event(&staff.ok("/board"), "class_board").clone();
        assert_eq!(board["absent"], 1);
        board["students"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["name"].as_str().unwrap())
            .collect()
    };
    assert_eq!(order(&mut staff), "CemBeaAda");
    server.kill();
    let server = place.serve_lab(&[]);
    let [_calm, mut stuck, mut asking] = codes.map(|code| server.bot_with_code(&code));
    let mut staff = server.bot_with_code(&staff_code);
    (0..5).for_each(|_| drop(stuck.ask("help me please")));
    assert_eq!(order(&mut staff), "CemBeaAda");
    staff.ok("/lower cem");
    assert_eq!(asking.hear("hand_lowered")["state"]["hand"], Value::Null);
    assert_eq!(order(&mut staff), "BeaAdaCem");
}

#[test]
fn staff_actions_are_logged_and_outlast_a_restart() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let [ada, wei] = ["Ada Quill", "Wei Tan"].map(|name| place.enrol(&[name]));
    let mut student = server.bot_with_code(&ada);
    student.ok("/quiet");
    let lines = [
        "/announce Five minutes",
        "/mute ada",
        "/close",
        "/open walk",
        "/extend Wei Tan 30",
        "/kick ada",
    ];
    server.bot_with_code(&place.enrol(&["Staff", "--staff"])).all(&lines);
    assert_eq!(student.hear("announcement")["message"], "Five minutes");
    assert_eq!(student.hear("goodbye")["reason"], "kicked");
    drop(student);
    server.stop();
    assert_eq!(place.read("server.log").matches("staff action").count(), lines.len());

    let server = place.serve_lab(&[]);
    let mut student = server.bot_with_code(&ada);
    student.refused("/say hi", "forbidden");
    student.refused("/start wumpus", "closed");
    student.ok("/start walk");
    server.bot_with_code(&wei).ok("/start wumpus");
}

#[test]
fn a_mistake_in_the_lab_file_stops_the_server_and_names_its_line() {
    let place = Place::new();
    place.write("lab.toml", "id = \"one\"\ntitel = \"Lab\"\n");
    assert_has(
        place.fail(&["--port", "0", "--lab", "lab.toml"]),
        "lab.toml: line 2: unknown field `titel`",
    );
}
