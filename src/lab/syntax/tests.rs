use super::test_lab_file;
use crate::encoding::Saved;
use crate::game::Game;
use crate::lab::Lab;

#[test]
fn the_template_works_however_it_was_saved() {
    let lab = Lab::parse(test_lab_file().as_bytes()).unwrap();
    let games: Vec<_> = lab.exercises.iter().map(|exercise| exercise.game).collect();
    assert_eq!(games, [Game::Navigate, Game::Walk, Game::Wumpus, Game::Wumpus]);
    for encoding in [encoding_rs::UTF_8, encoding_rs::UTF_16LE, encoding_rs::UTF_16BE] {
        for line_end in ["\r\n", "\r", " \n\n"] {
            let saved = Saved { encoding, has_byte_order_mark: true };
            let bytes = saved.encode(&test_lab_file().replace('\n', line_end)).unwrap();
            assert_eq!(Lab::parse(&bytes).as_ref(), Ok(&lab));
        }
    }
}

#[test]
fn a_missing_key_is_named_at_its_table() {
    let error = Lab::parse(b"id = 'a'\n\n[[exercise]]\nname = 'b'\ngame = 'walk'\n").unwrap_err();
    assert!(error.starts_with("line 3: missing field `points`"), "{error}");
}

#[test]
fn times_are_read_in_the_named_zone() {
    for closes in ["\"2030-09-14 10:50\"", "2030-09-14 10:50:00", "2030-09-14T15:50:00Z"] {
        let text = test_lab_file()
            .replace("\"UTC\"", "\"america/chicago\"")
            .replace("# closes = \"2030-09-14 10:50\"", &format!("closes = {closes}"));
        let window = Lab::parse(text.as_bytes()).unwrap().exercises[0].window;
        assert_eq!(window.closes.unwrap().to_string(), "2030-09-14T15:50:00Z");
    }
}

#[test]
fn each_mistake_is_named_with_its_line() {
    for (from, to, expected) in [
        ("chat =", "chta =", "unknown field `chta`"),
        ("\"UTC\"", "\"Mars\"", "no time zone"),
        ("\"lab-1\"", "“lab-1”", "straight quotes"),
        ("points = 1", "points = nan", "points must be"),
        ("points = 1", "points = \"1\"", "invalid type"),
        ("points = 1", "ponits = 1", "Did you mean 'points'?"),
        ("kind = \"undo\"", "kind = \"quiz\"", "kind must be hunt, undo or program"),
        ("questions = 5", "max_undos = 5", "does not apply"),
        ("questions = 6 ", "questions = 2", "from 3 to 50"),
        ("questions = 6 ", "max_turns = 20", "does not apply"),
        ("max_turns = 60", "max_turns = 3", "from 10 to"),
        ("name = \"walk\"", "name = \"Navigate\"", "has this name already"),
        ("game = \"walk\"", "game = \"chess\"", "game must be"),
        ("# closes = \"2030-09-14 10:50\"", "closes = 2030-09-14", "a date and a time"),
    ] {
        let line = test_lab_file().lines().position(|line| line.contains(from)).unwrap() + 1;
        let error = Lab::parse(test_lab_file().replace(from, to).as_bytes()).unwrap_err();
        assert!(error.starts_with(&format!("line {line}:")) && error.contains(expected), "{error}");
    }
}

/// The closing time of a lab with this zone, or else the mistake.
fn closing(zone: &str, closes: &str) -> String {
    let zone = if zone.is_empty() { String::new() } else { format!("time_zone = '{zone}'") };
    let exercise = format!("name = 'a'\ngame = 'walk'\npoints = 1\ncloses = {closes}");
    match Lab::parse(format!("id = 'a'\n{zone}\n[[exercise]]\n{exercise}").as_bytes()) {
        Ok(lab) => lab.exercises[0].window.closes.unwrap().to_string(),
        Err(mistake) => mistake,
    }
}

#[test]
fn a_time_means_what_its_writer_meant_or_is_refused() {
    let chicago = "America/Chicago";
    for (zone, closes, expected) in [
        (chicago, "'2030-09-14 9:50'", "2030-09-14T14:50:00Z"),
        (chicago, "' 2030-09-14  9:50 '", "2030-09-14T14:50:00Z"),
        (chicago, "'2030-09-14T9:50'", "2030-09-14T14:50:00Z"),
        (chicago, "'2030-09-14 10:00-10:50'", "not a range"),
        (chicago, "'2030-09-14 9:00-10:00'", "not a range"),
        (chicago, "'2030-09-14 9:00 - 9:50'", "not a range"),
        (chicago, "'2030-09-14 10:00\u{2013}10:50'", "not a range"),
        (chicago, "'2030-09-14 13:00-14:00'", "not a range"),
        (chicago, "'2030-09-14 12:30-01:45'", "not a range"),
        (chicago, "'2030-09-14 12:00-01:00'", "not a range"),
        (chicago, "'2030-09-14T10:00-10:50'", "not a range"),
        (chicago, "2030-09-14 09:00-10:00", "not a range"),
        (chicago, "'2030-09-14 03:00-05:00'", "2030-09-14T08:00:00Z"),
        ("", "'2030-09-14 10:00-05:00'", "2030-09-14T15:00:00Z"),
        ("", "'2030-09-14T09:00:00-10:00'", "2030-09-14T19:00:00Z"),
        ("", "'2030-09-14 10:00+05:30'", "2030-09-14T04:30:00Z"),
        (chicago, "'2030-09-14 10:00[Europe/Berlin]'", "2030-09-14T08:00:00Z"),
        ("", "'2030-09-14 10:00 [Europe/Berlin]'", "2030-09-14T08:00:00Z"),
        (chicago, "'2030-09-14 10:00-05:00[Europe/Berlin]'", "disagree"),
        (chicago, "'2030-09-14 10:00[Mars/Olympus]'", "no time zone"),
        (chicago, "'2030-11-03 01:30'", "the clocks change"),
        (chicago, "'2030-09-14 9:50 pm'", "24-hour clock"),
        ("", "'2030-09-14 10:00'", "needs a zone"),
    ] {
        let found = closing(zone, closes);
        assert!(found.contains(expected), "{closes}: {found}");
    }
}

#[test]
fn sections_and_former_names_must_be_clear() {
    let section = |name: &str| format!("[[section]]\nname = {name}\n");
    let lab =
        Lab::parse((test_lab_file().to_owned() + &section("3") + &section("' Lab  A'")).as_bytes());
    assert_eq!(Vec::from_iter(lab.unwrap().section_names()), ["3", "Lab A"]);
    for (addition, expected) in [
        (section("'a'") + &section("'A'"), "another section has this name"),
        (section("''"), "needs a name"),
        (section("'a'") + "close = 1", "unknown field `close`"),
        (section("'a'") + "opens = 2030-01-02T10:00Z\ncloses = 2030-01-01T10:00Z", "after opens"),
        ("was = ['walk']".to_owned(), "'walk' would name two exercises"),
        ("was = [1]".to_owned(), "each name must be"),
    ] {
        let error = Lab::parse((test_lab_file().to_owned() + &addition).as_bytes()).unwrap_err();
        assert!(error.starts_with("line ") && error.contains(expected), "{error}");
    }
}

#[test]
fn a_file_of_the_first_format_gains_no_restriction() {
    let old = Lab::parse(include_bytes!("../../../tests/data/format-1/lab.toml")).unwrap();
    assert!(old.allows_renaming && old.allows_free_play);
    let new = Lab::parse(test_lab_file().as_bytes()).unwrap();
    assert!(!new.allows_renaming && !new.allows_free_play);
}
