//! The roster's side of a course: sections, extra time, and getting codes out.

use crate::support::*;

const CANVAS: &str = "Student,ID,SIS Login ID,Section\n\
                      \"Quill, Ada\",501,aquill,Lecture and Lab A\n\
                      \"Tan, Wei\",502,wtan,Lab B\n\
                      \"Tan, Wei\",502,wtan,Lecture\n";

/// Returns the report.
fn import(place: &Place, list: &str, flags: &str) -> String {
    place.write("list.csv", list);
    let output = place.feed(&words(&format!("roster import list.csv {flags}")), "");
    let report = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{report}");
    report
}

fn sections(place: &Place) -> Vec<String> {
    let list = place.run(&["roster", "list", "--details"]);
    list.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().replace('"', "")).collect()
}

fn changes(place: &Place) -> i64 {
    place.database().query_row("SELECT count FROM revocations", [], |row| row.get(0)).unwrap()
}

#[test]
fn sections_are_kept_and_shown_only_on_request() {
    let place = Place::new();
    assert_has(import(&place, CANVAS, ""), "Sections: 'Lab A' (1), 'Lab B' (1), 'Lecture' (2).");
    assert_eq!(sections(&place), ["Lecture; Lab A", "Lab B; Lecture"]);
    import(&place, "Name,Slot\nAda Quill,Mon\n", "");
    assert_eq!(sections(&place)[0], "Lecture; Lab A");
    assert_has(
        import(&place, "Name,Slot\nAda Quill,Mon\n", "--section-column slot"),
        "'Lab A' to 'Mon'",
    );

    place.write("lab.toml", place.example_lab());
    for (command, last_title) in [
        ("roster list", "role"),
        ("roster reset aquill", "code"),
        ("grades --lab lab.toml", "total"),
    ] {
        assert_has(place.run(&words(command)), &format!(",{last_title}\n"));
        let csv = place.run(&words(&format!("{command} --details")));
        assert_has(&csv, &format!(",{last_title},login,section\n"));
        assert_has(&csv, ",aquill,Mon\n");
    }
}

#[test]
fn a_move_lasts_until_the_list_says_something_new_and_is_reported_either_way() {
    let place = Place::new();
    import(&place, CANVAS, "");
    assert_has(place.run(&["roster", "set", "ada quill", "--section", "b"]), "is in 'Lab B'");
    assert_has(import(&place, CANVAS, ""), "stays in 'Lab B', as `roster set` decided");
    assert_eq!(sections(&place)[0], "Lab B");

    let changed = CANVAS.replace("Lecture and Lab A", "Lab C");
    assert_has(import(&place, &changed, ""), "from 'Lab B' to 'Lab C'. This undoes a `roster set`");
    assert_eq!(sections(&place)[0], "Lab C");
    assert!(!import(&place, &changed, "").contains("roster set"));
    assert_has(place.fail(&["roster", "set", "501", "--section", "Lab 3"]), "but not 'Lab 3'");
}

#[test]
fn extra_time_is_a_factor_that_outlasts_an_import() {
    let place = Place::new();
    import(&place, CANVAS, "");
    place.run(&words("roster set wtan --time 1,5"));
    import(&place, &CANVAS.replace("Tan,", "Tan-Roos,"), "");
    for factor in ["150", "0.5", "nan", "50%"] {
        assert!(!place.feed(&["roster", "set", "wtan", "--time", factor], "").status.success());
    }
    assert_has(place.run(&words("roster set wtan")), "with 1.5 times the usual time");
    assert_has(place.run(&words("roster set aquill")), "with the usual time");
}

#[test]
fn each_change_to_the_roster_tells_a_running_server() {
    let place = Place::new();
    place.enrol(&["Staff", "--staff"]);
    place.write("list.csv", CANVAS);
    for command in [
        "import list.csv",
        "add Omar",
        "set wtan --time 2",
        "set wtan --section C --new-section",
        "drop wtan",
    ] {
        let before = changes(&place);
        place.run(&words(&format!("roster {command}")));
        assert!(changes(&place) > before, "{command}");
    }
}

#[test]
fn addresses_are_made_from_logins_but_replace_none() {
    let place = Place::new();
    place.write("bare.csv", "Name,Section\nAda Quill,A\n");
    assert_has(place.fail(&words("roster import bare.csv --email-domain example.edu")), "logins");
    import(&place, "Name,Email\nWei Tan,wei@example.org\n", "");
    import(&place, CANVAS, "--email-domain @example.edu");
    let list = place.run(&["roster", "list"]);
    assert_has(&list, "Wei Tan,wei@example.org,");
    assert_has(&list, "Ada Quill,aquill@example.edu,");
}

#[test]
fn slips_hold_each_code_once_under_its_section_and_names_stay_text() {
    let place = Place::new();
    let list = "Name,Section\nWei Tan,B\n<b>Ada</b> & Co,<i>A\nOmar Haddad,B\n";
    import(&place, list, "--output codes.csv --slips slips.html");
    let page = place.read("slips.html");
    let order =
        ["<h1>&lt;i&gt;A", "&lt;b&gt;Ada&lt;/b&gt; &amp; Co", "<h1>B", "Omar Haddad", "Wei Tan"];
    assert!(order.map(|part| page.find(part).unwrap()).is_sorted());
    for row in place.read("codes.csv").lines().skip(1) {
        let cells: Vec<_> = row.split(',').collect();
        let slips: Vec<_> = page.lines().filter(|line| line.contains(cells[4])).collect();
        assert_eq!(slips.len(), 1);
        assert_has(slips[0], cells[1].rsplit(' ').next().unwrap());
    }
    assert_has(place.fail(&words("roster reset --all --slips slips.html")), "nothing was changed");
    assert_eq!(place.read("slips.html"), page);
}
