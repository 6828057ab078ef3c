use crate::support::*;

fn sample(name: &str) -> String {
    repository_file(&format!("tests/data/class-lists/{name}"))
}

fn column(csv: &str, index: usize) -> Vec<String> {
    csv.lines().skip(1).map(|row| row.split(',').nth(index).unwrap().to_owned()).collect()
}

#[test]
fn importing_reports_on_stderr_and_again_adds_only_newcomers() {
    let place = Place::new();
    let output = place.feed(&["roster", "import", &sample("canvas.csv")], "");
    let (codes, report) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(codes.starts_with("id,name,email,handle,code\n00417,Ada Quill,,"));
    for part in ["wumpd-data", "'SIS User ID'", "row 3 ('Points Possible')", "'Student, Test'"] {
        assert_has(&report, part);
    }
    let server = place.serve(&[]);
    place.write("late.csv", "name;id\nAda Q. Quill;417\n=Late();9\n");
    assert_eq!(column(&place.run(&["roster", "import", "late.csv"]), 1), ["'=Late()"]);
    assert_has(server.bot().text(&format!("/login {}", column(&codes, 4)[0])), "Ada Q. Quill");
    assert_eq!(column(&place.run(&["roster", "list"]), 4), ["student"; 6]);
}

#[test]
fn a_list_with_a_mistake_imports_nothing() {
    let place = Place::new();
    place.run(&["roster", "import", &sample("moodle.csv")]);
    let before = place.run(&["roster", "list"]);
    place.write("mixed.csv", "name,id,email\nNew One,1,\nAda Quill,00417,jnunez@example.edu\n");
    assert_has(place.fail(&["roster", "import", "mixed.csv"]), "row 3 matches both");
    assert_has(place.fail(&["roster", "add", "Someone", "--id", "417"]), "on the list already");
    assert_eq!(place.run(&["roster", "list"]), before);
}

#[test]
fn reset_and_remove_take_effect_on_a_running_server() {
    let place = Place::new();
    let server = place.serve(&[]);
    let old_code = place.enrol(&["Ada Quill", "--id", "7"]);
    let mut ada = server.bot_with_code(&old_code);
    ada.all(&[CAVE, "m 12"]);
    ada.ask("a-line-to-erase");

    let new_code = column(&place.run(&["roster", "reset", "ada quill"]), 4).remove(0);
    assert_eq!(ada.hear("goodbye")["reason"], "revoked");
    server.bot().refused(&format!("/login {old_code}"), "login_failed");
    let mut ada = server.bot_with_code(&new_code);
    assert_eq!(ada.ok("/resume")["state"]["room"], 12);

    assert_has(place.run(&["roster", "remove", "7"]), "1 session");
    assert_eq!(ada.hear("goodbye")["reason"], "revoked");
    drop(ada);
    server.stop();
    let database = place.read("wumpd-data/wumpd.db");
    assert!(!database.contains("Quill") && !database.contains("a-line-to-erase"));
}
