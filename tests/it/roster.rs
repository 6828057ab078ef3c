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
    assert_has(
        place.fail(&["roster", "import", "mixed.csv"]),
        "row 3, Ada Quill (id 00417), matches both",
    );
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

    assert_has(place.run(&["roster", "remove", "--yes", "7"]), "1 session");
    assert_eq!(ada.hear("goodbye")["reason"], "revoked");
    let stored = stored_bytes(&place);
    assert!(!stored.contains("Quill") && !stored.contains("a-line-to-erase"));
}

#[test]
fn removal_from_a_large_database_waits_for_the_server_to_stop() {
    let place = Place::new();
    place.enrol(&["Ada Quill"]);
    let server = place.serve(&[]);
    // SQLite ignores what lies past its last page.
    let database = std::fs::File::options().write(true).open(place.path("wumpd-data/wumpd.db"));
    let database = database.unwrap();
    database.set_len(101 << 20).unwrap();
    assert_has(place.fail(&["roster", "remove", "--yes", "Ada Quill"]), "Stop the server first");
    server.stop();
    database.set_len(101 << 20).unwrap();
    assert_has(place.run(&["roster", "remove", "--yes", "Ada Quill"]), "Removed Ada Quill");
}

#[test]
fn a_return_a_namesake_and_a_new_address_are_pointed_out() {
    let place = Place::new();
    let report = |args: &str| String::from_utf8(place.feed(&words(args), "").stderr).unwrap();
    place.enrol(&["Ada Quill", "--id", "1"]);
    place.run(&["roster", "drop", "1"]);
    assert_has(report("roster add Ada Quill"), "Back, with their old work: Ada Quill (id 1");
    assert_has(report("roster add Ada Quill --id 2"), "Taken as two people: Ada Quill (id 2");
    place.write("list.csv", "id,name,email\n1,Ada Quill,a@x\n");
    assert!(!report("roster import list.csv").contains("Address changed"));
    place.write("list.csv", "id,name,email\n1,Ada Quill,b@x\n");
    assert_has(report("roster import list.csv"), "had a@x, and now has b@x");
}

fn stored_bytes(place: &Place) -> String {
    place.read("wumpd-data/wumpd.db") + &place.read("wumpd-data/wumpd.db-wal")
}

#[test]
fn removal_leaves_no_trace_of_earlier_names_either() {
    let place = Place::new();
    let _server = place.serve(&[]);
    place.enrol(&["Petra Vance", "--staff"]);
    for surname in ["Born", "Married-And-Longer", "Last"] {
        let row = |n| format!("Zq{n}x {surname},{},zq{n}x@example.edu\n", 70_000 + n);
        place
            .write("list.csv", format!("name,id,email\n{}", (0..300).map(row).collect::<String>()));
        place.run(&["roster", "import", "list.csv"]);
    }
    for n in (0..300).step_by(37) {
        place.run(&["roster", "remove", "--yes", &format!("zq{n}x last")]);
        assert!(!stored_bytes(&place).to_lowercase().contains(&format!("zq{n}x")), "{n}");
    }
    place.run(&["roster", "drop", "70001"]);
    assert_has(place.run(&["roster", "remove", "--yes", "--all"]), "291 students");
    assert!(!stored_bytes(&place).contains("example.edu"));
    assert_eq!(column(&place.run(&["roster", "list"]), 1), ["Petra Vance"]);
}

#[test]
fn a_dropped_student_is_shut_out_until_an_import_or_add_brings_them_back() {
    let place = Place::new();
    let server = place.serve(&[]);
    let import = ["roster", "import", &sample("cases/registrar.csv")];
    let code = column(&place.run(&import), 4).remove(0);
    let mut ada = server.bot_with_code(&code);
    ada.all(&[CAVE, "m 12"]);

    place.run(&["roster", "drop", "ada", "quill"]);
    assert_eq!(ada.hear("goodbye")["reason"], "revoked");
    server.bot().refused(&format!("/login {code}"), "login_failed");
    assert_eq!(column(&place.run(&["roster", "list"]), 1), ["Wei Tan", "Omar Haddad"]);
    assert_has(place.fail(&["roster", "reset", "7001001"]), "dropped");
    assert_has(place.fail(&["roster", "add", "Lena Krämer", "--id", "7001001"]), "Ada Quill");

    assert_eq!(place.run(&import).lines().count(), 1);
    assert_eq!(server.bot_with_code(&code).ok("/resume")["state"]["room"], 12);
    place.run(&["roster", "drop", "7001001"]);
    let mut ada = server.bot_with_code(&place.enrol(&["Ada Quill"]));
    assert_eq!(ada.ok("/resume")["state"]["room"], 12);
}

#[test]
fn codes_reach_their_file_or_are_not_made() {
    let place = Place::new();
    let [first, second] =
        ["registrar.csv", "week2-one-dropped.csv"].map(|it| sample(&format!("cases/{it}")));
    assert_eq!(place.run(&["roster", "import", &first, "--dry-run", "--output", "codes.csv"]), "");
    assert!(!place.path("wumpd-data").exists() && !place.path("codes.csv").exists());
    assert_has(
        place.fail(&["roster", "import", &first, "--output", "no/codes.csv"]),
        "cannot write",
    );

    assert_eq!(place.run(&["roster", "import", &first, "--output", "codes.csv"]), "");
    let codes = place.read("codes.csv");
    assert_eq!(column(&codes, 1), ["Ada Quill", "Wei Tan", "Omar Haddad"]);
    place.run(&["roster", "import", &first, "--output", "codes.csv"]);
    assert_has(place.fail(&["roster", "import", &second, "--output", "codes.csv"]), "another name");
    place.run(&["roster", "import", &second, "--dry-run"]);
    assert_eq!(place.read("codes.csv"), codes);
    assert_eq!(place.run(&["roster", "list"]).lines().count(), 4);
}

#[test]
fn nobody_is_erased_unasked_where_there_is_no_terminal() {
    let place = Place::new();
    place.enrol(&["Ada Quill"]);
    for who in ["--all", "Ada Quill"] {
        for typed in ["", "y\n"] {
            let output = place.feed(&["roster", "remove", who], typed);
            assert_eq!(output.status.code(), Some(1));
            assert_has(String::from_utf8(output.stderr).unwrap(), "add --yes");
        }
    }
    assert_eq!(column(&place.run(&["roster", "list"]), 1), ["Ada Quill"]);
}

const TWO_SECTIONS: &str = "Name,ID,Section\nAda Quill,1,CS 101 Lab A\nWei Tan,2,Tutorial A\n";

fn sections(place: &Place) -> Vec<String> {
    column(&place.run(&words("roster list --details")), 6)
}

#[test]
fn staff_and_students_are_tied_to_sections_that_an_import_leaves_alone() {
    let place = Place::new();
    place.write("list.csv", TWO_SECTIONS);
    place.run(&words("roster import list.csv"));
    place.enrol(&["Petra Vance", "--staff", "--id", "9", "--section", "lab a"]);
    place.enrol(&["Omar Haddad", "--section", "tutorial a", "--section", "Lab A"]);
    place.write("list.csv", format!("{TWO_SECTIONS}Petra Vance,9,Tutorial A\n"));
    place.run(&words("roster import list.csv"));
    assert_eq!(sections(&place)[2..4], ["CS 101 Lab A", "\"Tutorial A; CS 101 Lab A\""]);

    let petra = format!("@{}", column(&place.run(&["roster", "list"]), 3)[2]);
    let moved = place.run(&["roster", "set", &petra, "--section", "Tutorial A"]);
    assert_has(moved, "staff) is in 'Tutorial A'.");
    assert_has(place.fail(&["roster", "set", &petra, "--time", "2"]), "not a student");
    assert_has(place.run(&["roster", "set", &petra, "--section", ""]), "in no section");
}

#[test]
fn a_section_that_may_be_a_slip_changes_nothing() {
    let place = Place::new();
    place.write("list.csv", TWO_SECTIONS);
    place.run(&words("roster import list.csv"));
    for command in ["add Omar", "add Petra --staff", "set 1"] {
        let with = |flags| place.fail(&words(&format!("roster {command} --section {flags}")));
        assert_has(with("B"), "add --new-section");
        assert_has(with("A --new-section"), "'CS 101 Lab A' or 'Tutorial A'");
    }
    assert_eq!(sections(&place), ["CS 101 Lab A", "Tutorial A"]);
    place.run(&words("roster set 1 --section B --new-section"));
    place.enrol(&words("Omar --section b"));
    assert_eq!(sections(&place), ["B", "Tutorial A", "B"]);
}

#[test]
fn slips_carry_the_address_of_the_page_and_of_the_guide() {
    let place = Place::new();
    place.enrol(&["Ada", "--slips", "usual.html"]);
    assert_has(place.read("usual.html"), ":8023/guide");
    place.enrol(&["Bea", "--slips", "own.html", "--address", "https://example.edu/wumpd"]);
    assert_has(place.read("own.html"), "at <b>https://example.edu/wumpd/</b>");
    assert_has(place.read("own.html"), "https://example.edu/wumpd/guide");
    let partial = place.feed(&words("roster add Cem --slips c.html --address example.edu"), "");
    assert_has(String::from_utf8_lossy(&partial.stderr), "give the whole address");
    assert!(!place.run(&["roster", "list"]).contains("Cem"));
}
