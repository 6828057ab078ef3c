//! Handing in a program, from the upload to the grades.

use serde_json::{Value, json};

use crate::support::*;

const LAB: &str = "id = 'week-6'\n[[exercise]]\nname = 'prog6'\ngame = 'wumpus'\nkind = 'program'\n\
                   points = 50\nattempts = 2\n";
const UPLOAD: &str = "/api/submissions/week-6/prog6";
const GRADES: [&str; 3] = ["grades", "--lab", "lab.toml"];
const RIGHT: &str = include_str!("../programs/wumpus.cpp");

fn request(server: &Server, start: &str, code: &str, headers: &str, body: &str) -> Value {
    let mut client = Client::connect(server.web_port);
    client.send(format!(
        "{start} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\
         Authorization: Bearer {code}\r\n{headers}\r\n{body}"
    ));
    let answer = client.rest();
    serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).expect(&answer)
}

fn get(server: &Server, path: &str, code: &str) -> Value {
    request(server, &format!("GET {path}"), code, "", "")
}

/// `disposition` has the field's name and the file's.
fn post(server: &Server, code: &str, disposition: &str, content: &str) -> Value {
    let body = format!(
        "--B\r\nContent-Disposition: form-data; {disposition}\r\n\r\n{content}\r\n--B--\r\n"
    );
    let headers = format!(
        "Content-Type: multipart/form-data; boundary=B\r\nContent-Length: {}\r\n",
        body.len()
    );
    request(server, &format!("POST {UPLOAD}"), code, &headers, &body)
}

fn upload(server: &Server, code: &str, source: &str) -> Value {
    post(server, code, "name=\"file\"; filename=\"main.cpp\"", source)
}

/// A connection that waits for a check. Those run at the lowest priority, beside the other tests.
fn patient_student(server: &Server, code: &str) -> Bot {
    let student = server.bot_with_code(code);
    student.client.stream.set_read_timeout(Some(10 * PATIENCE)).unwrap();
    student
}

/// Hands in a program, and waits for the news of its result.
fn checked(server: &Server, code: &str, source: &str) -> Value {
    let mut student = patient_student(server, code);
    assert_eq!(upload(server, code, source)["is_repeat"], false);
    student.hear("submission_checked")["submission"].clone()
}

/// A server that cannot find bubblewrap, whether or not this machine has it.
fn serve_without_sandbox(place: &Place) -> Server {
    place.write("lab.toml", LAB);
    let mut command = place.command(WUMPD);
    Server::start(command.env("PATH", "").args(["--log-file", "server.log", "--lab", "lab.toml"]))
}

#[test]
fn without_a_sandbox_files_are_kept_and_nothing_is_run_or_spent() {
    let place = Place::new();
    let ada = place.enrol(&["Ada"]);
    let server = serve_without_sandbox(&place);
    assert_has(&server.banner, "programs are stored, but cannot be checked");
    let check =
        place.command(WUMPD).env("PATH", "").args(["lab", "check", "lab.toml"]).output().unwrap();
    assert!(!check.status.success());
    assert_has(String::from_utf8(check.stderr).unwrap(), "bubblewrap");

    for number in 0..3 {
        let result = checked(&server, &ada, &format!("// {number}\n{RIGHT}"));
        assert_eq!([&result["status"], &result["score"]], [&json!("our_fault"), &Value::Null]);
    }
    assert_eq!(get(&server, UPLOAD, &ada)["attempts_used"], 0);
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    assert_has(staff.text("/board"), "LOOK: the server could not check it");
    assert_has(place.fail(&GRADES), "submissions recheck --lab lab.toml --exercise prog6");
    assert_has(place.run(&[&GRADES[..], &["--skip-unmarked"]].concat()), "Ada,,\n");
}

#[test]
fn only_its_student_and_staff_can_read_a_submission_and_erasing_takes_it_along() {
    let place = Place::new();
    let [ada, bea] = ["Ada", "Bea"].map(|name| place.enrol(&[name]));
    let staff = place.enrol(&["Staff", "--staff"]);
    let server = serve_without_sandbox(&place);
    checked(&server, &ada, "int secret_of_ada;");
    let (_guest, named) = server.named_bot("nosy");
    for (code, may_read) in [(&ada, true), (&staff, true), (&bea, false), (&named, false)] {
        let seen = [
            get(&server, "/api/submission/1", code),
            get(&server, &format!("{UPLOAD}?of=Ada"), code),
        ];
        assert_eq!(seen[0]["files"][0]["text"] == "int secret_of_ada;", may_read, "{}", seen[0]);
        assert_eq!(seen[1]["submissions"][0]["submission"] == 1, may_read, "{}", seen[1]);
        assert_eq!(server.bot_with_code(code).ask("/submission 1")["ok"], may_read);
    }
    server.stop();
    place.run(&["roster", "remove", "Ada", "--yes"]);
    assert!(!place.read("wumpd-data/wumpd.db").contains("secret_of_ada"));
}

#[test]
fn an_upload_is_judged_by_the_timetable_and_a_bad_one_stores_nothing() {
    let place = Place::new();
    let ada = place.enrol(&["Ada"]);
    let server = serve_without_sandbox(&place);
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    let directions = server.bot_with_code(&ada).text("/start prog6");
    assert_has(&directions, &format!(":{}/handin/week-6/prog6", server.web_port));
    assert_has(&directions, &format!(":{}{UPLOAD}", server.web_port));

    for (disposition, cause) in [
        ("name=\"file\"", "the @ matters"),
        ("name=\"source\"; filename=\"main.cpp\"", "named file"),
        ("name=\"file\"; filename=\"../main.cpp\"", "leads out of its folder"),
        ("name=\"file\"; filename=\"work.zip\"", "cannot be opened"),
    ] {
        assert_has(post(&server, &ada, disposition, RIGHT)["text"].as_str().unwrap(), cause);
    }
    let huge = "Content-Type: multipart/form-data; boundary=B\r\nContent-Length: 200000000\r\n";
    assert_has(request(&server, &format!("POST {UPLOAD}"), &ada, huge, "").to_string(), "100 MB");
    staff.ok("/close prog6");
    assert_eq!(upload(&server, &ada, RIGHT)["code"], "closed");
    assert_eq!(get(&server, UPLOAD, &ada)["submissions"], json!([]));
    staff.ok("/extend Ada prog6 1d");
    assert_eq!(upload(&server, &ada, RIGHT)["submission"]["submission"], 1);

    place.write("lab.toml", LAB.replace("prog6", "prog7").replace("attempts = 2", ""));
    assert_has(place.fail(&["grades", "--lab", "lab.toml"]), "add was = [\"prog6\"]");
}

#[test]
#[ignore = "needs bubblewrap and g++"]
fn the_best_submission_counts_and_the_queue_outlasts_a_kill() {
    let place = Place::new();
    place.write("lab.toml", LAB);
    let [ada, bea] = ["Ada", "Bea"].map(|name| place.enrol(&[name]));
    let buggy = format!("#define BUG\n{RIGHT}");
    let server = place.serve(&["--lab", "lab.toml"]);
    let broken = checked(&server, &bea, "int main() { oops }");
    assert_eq!([&broken["status"], &broken["score"]], [&json!("did_not_build"), &json!(0.0)]);
    assert_has(server.bot_with_code(&bea).text("/submission"), "oops");

    assert_eq!(upload(&server, &ada, &buggy)["submission"]["status"], "waiting");
    assert_eq!(upload(&server, &ada, RIGHT)["code"], "in_use");
    server.kill();
    assert_has(place.fail(&GRADES), "Ada: submission 2 at prog6 is waiting");

    let server = place.serve(&["--lab", "lab.toml"]);
    let mut student = patient_student(&server, &ada);
    if get(&server, "/api/submission/2", &ada)["report"].is_null() {
        student.hear("submission_checked");
    }
    let first = get(&server, "/api/submission/2", &ada);
    let first = first["summary"]["score"].as_f64().unwrap_or_else(|| panic!("{}", first["report"]));
    assert!(0.0 < first && first < 50.0, "{first}");
    assert_eq!(upload(&server, &ada, &buggy)["is_repeat"], true);
    assert_eq!(checked(&server, &ada, RIGHT)["score"], 50.0);
    let third = format!("{buggy}\n// again");
    assert_eq!(upload(&server, &ada, &third)["code"], "no_attempts_left");
    let mut staff = server.bot_with_code(&place.enrol(&["Staff", "--staff"]));
    staff.ok("/retry Ada prog6");
    assert_eq!(checked(&server, &ada, &third)["is_best"], false);

    assert_has(place.run(&GRADES), "Ada,50,50\n,Bea,0,0\n");
    let board = event(&staff.ok("/board"), "class_board")["programs"].clone();
    assert_eq!([&board[0]["score"], &board[0]["submission"]], [&json!(50.0), &json!(3)]);
    let report: Value =
        serde_json::from_str(&place.run(&["report", "--lab", "lab.toml", "--json"])).unwrap();
    let bug = &report["bugs"][0];
    assert_eq!([&bug["students"], &bug["tested"], &bug["submission"]], [1, 1, 2]);
    assert_has(staff.text("/submission 2"), &format!("FAILED: {}", bug["check"].as_str().unwrap()));
}

/// Each of these would stop by itself, long after it should have been stopped.
#[test]
#[ignore = "needs bubblewrap and g++"]
fn a_program_that_never_has_enough_is_stopped_and_told_why() {
    let place = Place::new();
    place.write(
        "lab.toml",
        LAB.replace("'wumpus'", "'walk'").replace("attempts = 2", "attempts = 9"),
    );
    let ada = place.enrol(&["Ada"]);
    let server = place.serve(&["--lab", "lab.toml"]);
    let mut neighbour = server.bot();
    neighbour.ok(CAVE);
    for (body, cause) in [
        ("for (int i = 0; i < 3000; i++) memset(malloc(1 << 20), 1, 1 << 20); sleep(9);", "memory"),
        ("for (int i = 0; i < 1000; i++) if (fork() == 0) break; sleep(9);", "processes"),
        (
            "FILE *f = fopen(\"big\", \"w\"); for (int i = 0; i < 100000; i++) fprintf(f, \"%9999d\", i); sleep(9);",
            "file",
        ),
        ("for (int i = 0; i < 9999999; i++) puts(\"\\033[2Jagain\");", "without end"),
        ("*(volatile int *)0 = 1;", "egmentation fault"),
    ] {
        let includes =
            ["stdio", "stdlib", "string", "unistd"].map(|it| format!("#include <{it}.h>\n"));
        let result =
            checked(&server, &ada, &format!("{}int main() {{ {body} }}", includes.concat()));
        let report = server.bot_with_code(&ada).text("/submission");
        assert_eq!(result["score"], 0.0, "{report}");
        assert_has(&report, cause);
        assert!(!report.contains('\x1b'));
        neighbour.ok("p");
    }
    assert!(!place.path("big").exists());
}

#[test]
#[ignore = "needs bubblewrap and g++"]
fn neither_a_program_nor_its_compiler_can_reach_anything_of_ours() {
    let place = Place::new();
    place.write("lab.toml", LAB.replace("'wumpus'", "'walk'"));
    place.write("secret.h", "the answers");
    let ada = place.enrol(&["Ada"]);
    let server = place.serve(&["--lab", "lab.toml"]);
    // Even what every user of the machine may read is out of reach.
    let opened = place.command("chmod").args(["-R", "a+rX", "."]).status().unwrap();
    assert!(opened.success());

    let peeking = format!("#include {:?}\nint main() {{}}", place.path("secret.h"));
    assert_eq!(checked(&server, &ada, &peeking)["status"], "did_not_build");
    assert!(!server.bot_with_code(&ada).text("/submission").contains("the answers"));

    // It is a right walk only if each of these fails.
    let readable = [
        place.path("wumpd-data/wumpd.db"),
        place.path("lab.toml"),
        WUMPD.into(),
        "/etc/passwd".into(),
    ];
    let reads = readable.map(|path| format!("fopen({path:?}, \"r\") || ")).concat();
    let guard = format!(
        "struct sockaddr_in to = {{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}};
         if ({reads} getuid() == 0 || fopen(\"/usr/file\", \"w\") || getenv(\"CARGO\")
             || connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) == 0
             || system(\"wumpd --version >/dev/null 2>&1\") == 0) return 1;",
        server.port
    );
    let walk = include_str!("../programs/walk.c").replace("srand(", &format!("{guard}\nsrand("));
    let source = format!("#include <arpa/inet.h>\n#include <unistd.h>\n{walk}");
    let result = checked(&server, &ada, &source);
    assert_eq!(result["score"], 50.0, "{}", server.bot_with_code(&ada).text("/submission"));
}

#[test]
#[ignore = "needs bubblewrap, Python and Java"]
fn python_and_java_get_their_marks_in_the_sandbox() {
    let place = Place::new();
    place.write("lab.toml", LAB);
    let ada = place.enrol(&["Ada"]);
    let server = place.serve(&["--lab", "lab.toml"]);
    let mut student = patient_student(&server, &ada);
    for name in ["wumpus.py", "Wumpus.java"] {
        let source =
            std::fs::read_to_string(repository_file(&format!("tests/programs/{name}"))).unwrap();
        post(&server, &ada, &format!("name=\"file\"; filename=\"{name}\""), &source);
        let result = student.hear("submission_checked");
        assert_eq!(result["submission"]["score"], 50.0, "{}", student.text("/submission"));
    }
}
