//! Follows each page of the manual in an empty folder, block by block, as its reader would.
//!
//! | A block fenced as | Is |
//! |---|---|
//! | `sh` | Run by the shell, a line at a time. A server is started on free ports of this machine |
//! | `sh elsewhere` | Not run, as it needs root or another machine, but wumpd must know its flags |
//! | `console` | A command after `$ `, and what it must print |
//! | `toml FILE` | Saved under that name |
//! | `text CONNECTION` | Typed to the server where a line starts with `<< `, and expected elsewhere |
//!
//! In what is expected, `…` stands for anything, and white space is free.

use std::collections::HashMap;
use std::path::Path;

use crate::support::*;

/// The codes that stand in the docs for those of the day.
const CLAIMED_CODE: &str = "7GQ4-M2XD-91KP";
const STUDENT_CODE: &str = "4TB8-W3NC-6HZ5";
const STAFF_CODE: &str = "9RD2-K7VE-3XM8";

const EXPORT: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (88101)\n\
                      Points Possible,,,,,10.00\n\
                      \"Quill, Ada\",501,7001001,aquill,Lab A,\n\
                      \"Tan, Wei\",502,7001002,wtan,Lab B,\n";

struct Reader {
    server: Option<Server>,
    place: Place,
    codes: HashMap<&'static str, String>,
    /// How many commands have been run and lines typed.
    steps: usize,
}

impl Reader {
    /// They have nothing but their platform's export.
    fn new() -> Self {
        let place = Place::new();
        place.write("export.csv", EXPORT);
        Self { server: None, place, codes: HashMap::new(), steps: 0 }
    }

    /// They come to the example lab, which lists `sections` and has a student and a TA.
    fn in_a_lab(sections: &str, staff: &str) -> Self {
        let mut reader = Self::new();
        let place = &reader.place;
        reader.codes = HashMap::from([
            (STUDENT_CODE, place.enrol(&["Wei Tan", "--section", "Lab A", "--new-section"])),
            (STAFF_CODE, place.enrol(&[staff, "--staff"])),
        ]);
        place.write("lab.toml", place.example_lab() + sections);
        reader.server = Some(place.serve(&["--lab", "lab.toml"]));
        reader
    }

    /// Their class has played one session, which is in `lab.log` too.
    #[cfg(unix)]
    fn after_a_lab() -> Self {
        let reader = Self::new();
        let code = reader.place.enrol(&["Ada Quill"]);
        let server = Server::start(reader.place.command(WUMPD).args(["--log-file", "lab.log"]));
        server.bot_with_code(&code).all(&[CAVE, "m 12", "u", "s 1 14"]);
        server.stop();
        reader
    }

    /// Returns how many steps the page had.
    fn follow(mut self, page: &str) -> usize {
        let mut connections = HashMap::new();
        for (kind, block) in blocks(&read(page)) {
            match words(kind)[..] {
                ["sh"] => block.lines().for_each(|line| drop(self.run(line))),
                ["console"] => self.run_and_compare(block),
                ["toml", file] => self.place.write(file, block),
                ["text", name] => {
                    let server = self.server.as_ref().expect("a server is running");
                    let connect = || match block.starts_with("Welcome to wumpd") {
                        true => Client::connect(server.port),
                        false => server.client(),
                    };
                    let client = connections.entry(name.to_owned()).or_insert_with(connect);
                    self.converse(client, block);
                }
                _ => {}
            }
        }
        self.steps
    }

    fn run(&mut self, line: &str) -> String {
        self.steps += 1;
        if let Some(flags) = line.strip_prefix("wumpd serve") {
            self.server = None;
            let flags = flags.replace("0.0.0.0", "127.0.0.1");
            self.server = Some(Server::start(self.place.command(WUMPD).args(words(&flags))));
            return String::new();
        }
        let script = format!("PATH=\"$0:$PATH\"; set -e; {line}");
        let mut shell = self.place.command("sh");
        let output = shell.args(["-c", &script]).arg(Path::new(WUMPD).parent().unwrap()).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn run_and_compare(&mut self, block: &str) {
        let (command, expected) = block.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        let printed = self.run(command);
        assert!(matches(printed.as_bytes(), expected), "{command} printed\n{printed}");
    }

    fn converse(&mut self, client: &mut Client, block: &str) {
        for (index, exchange) in format!("\n{block}").split("\n<<").enumerate() {
            let (line, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
            if index > 0 {
                let codes = self.codes.iter();
                let line = codes.fold(line.to_owned(), |it, (shown, real)| it.replace(shown, real));
                client.send(format!("{}\r\n", line.trim()));
                self.steps += 1;
            }
            if expected.trim().is_empty() {
                continue;
            }
            let pattern = expected.replace(CLAIMED_CODE, "…");
            let received = client.read_to(|bytes| matches(bytes, &pattern).then_some(bytes.len()));
            let received = received.unwrap_or_else(|got| {
                panic!("after {line:?}, expected\n{expected}\nand got\n{got}")
            });
            let received = String::from_utf8(received).unwrap();
            if let Some((_, rest)) = received.split_once("Your code is ") {
                self.codes.insert(CLAIMED_CODE, rest[..CLAIMED_CODE.len()].to_owned());
            }
        }
    }
}

fn read(page: &str) -> String {
    std::fs::read_to_string(repository_file(page)).unwrap()
}

/// What follows each block's opening fence on its line, and its text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn matches(received: &[u8], expected: &str) -> bool {
    let squeezed = |text: &str| words(text).concat();
    let (received, expected) = (squeezed(&String::from_utf8_lossy(received)), squeezed(expected));
    let mut parts = expected.split('…');
    let after_first = received.strip_prefix(parts.next().unwrap());
    let Some(last) = parts.next_back() else { return after_first == Some("") };
    let rest = after_first
        .and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)));
    rest.is_some_and(|rest| rest.ends_with(last))
}

fn pages() -> Vec<String> {
    let docs = std::fs::read_dir(repository_file("docs")).unwrap();
    let docs = docs.map(|it| format!("docs/{}", it.unwrap().file_name().display()));
    let others = ["README.md", "CHANGELOG.md", "protocol.md"].map(String::from);
    docs.filter(|name| name.ends_with(".md")).chain(others).collect()
}

#[test]
fn a_clients_author_can_follow_the_protocol() {
    assert!(Reader::in_a_lab("", "Staff").follow("protocol.md") > 60);
}

#[test]
fn a_student_can_follow_the_guide() {
    assert!(Reader::in_a_lab("", "Staff").follow("docs/student.md") > 1);
}

#[test]
fn a_ta_can_follow_their_page_and_type_each_command_in_it() {
    let sections = "[[section]]\nname = 'Lab A'\ncloses = '2099-01-01 9:00'\n\
                    [[section]]\nname = 'Lab B'\n";
    assert!(Reader::in_a_lab(sections, "Omar Ali").follow("docs/ta.md") > 3);

    let reader = Reader::in_a_lab(sections, "Omar Ali");
    let server = reader.server.as_ref().unwrap();
    let mut staff = server.bot_with_code(&reader.codes[STAFF_CODE]);
    let page = read("docs/ta.md").replace("NAME", "wei").replace("EXERCISE", "walk");
    let rows = page.lines().filter(|line| line.starts_with('|') && !line.contains("week-2"));
    let commands = rows.flat_map(|row| row.split('`').skip(1).step_by(2));
    let for_staff = |it: &&str| it.starts_with('/') && !["/login", "/resume"].contains(it);
    for command in commands.filter(for_staff) {
        // Some end the student's connection.
        let mut student = server.bot();
        if student.ask(&format!("/login {}", reader.codes[STUDENT_CODE]))["ok"] == true {
            student.ask("/hand");
        }
        let reply = staff.ask(&command.replace("NUMBER", "1"));
        // There may be nothing to show or take back, but the line must have been understood.
        let has_nothing_to_do = reply["code"] == "not_found" || reply["code"] == "wrong_state";
        assert!(reply["ok"] == true || has_nothing_to_do, "{command}: {reply}");
    }
}

#[cfg(unix)]
#[test]
fn an_instructor_can_follow_their_pages() {
    for page in ["README.md", "docs/first-lab.md", "docs/term.md", "docs/gradebooks.md"] {
        let reader = Reader::new();
        if page.contains("gradebooks") {
            reader.place.write("lab.toml", reader.place.example_lab());
        }
        assert!(reader.follow(page) > 1, "{page}");
    }
    for page in ["docs/server.md", "docs/backups.md", "docs/replays.md", "docs/games.md"] {
        assert!(Reader::after_a_lab().follow(page) > 0, "{page}");
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs bubblewrap and g++"]
fn an_instructor_can_follow_the_pages_on_programs() {
    let program = include_bytes!("../programs/wumpus.cpp");
    for page in ["docs/homework.md", "docs/checking.md"] {
        let reader = Reader::new();
        reader.place.write("main.cpp", program);
        reader.place.write("prog6.zip", zipped(&[("prog6/main.cpp", program)]));
        reader.place.write("submissions.zip", zipped(&[("quillada_501_9_main.cpp", program)]));
        assert!(reader.follow(page) > 2, "{page}");
    }
}

#[test]
fn wumpd_knows_the_flags_of_the_commands_that_cannot_be_run_here() {
    let mut tried = 0;
    for page in pages().iter().map(|it| read(it)) {
        let unrun = blocks(&page).filter(|(kind, _)| ["sh elsewhere", "ini"].contains(kind));
        for line in unrun.flat_map(|(_, block)| block.lines()) {
            let starts = ["wumpd ", "sudo wumpd ", "ExecStart=/usr/local/bin/wumpd "];
            if let Some(args) = starts.iter().find_map(|start| line.strip_prefix(start)) {
                let args = args.replace("\"Your Name\"", "Name");
                let flags = args.split(" -- ").next().unwrap();
                Place::new().run(&[&words(flags)[..], &["--help"]].concat());
                tried += 1;
            }
        }
    }
    assert!(tried > 2);
}

#[test]
fn every_link_leads_somewhere_and_only_a_contributors_lead_to_the_source() {
    let anchor = |heading: &str| -> String {
        let letters = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        letters.matches(|it: char| it.is_alphanumeric() || it == '-').collect()
    };
    for page in pages() {
        let text = read(&page);
        for link in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let here = Path::new(&repository_file(&page)).to_owned();
            let target = if file.is_empty() { here } else { here.with_file_name(file) };
            assert!(target.exists() || link.starts_with("https://"), "{page}: {link}");
            if !heading.is_empty() && !link.starts_with("https://") {
                let linked = std::fs::read_to_string(target).unwrap();
                let mut headings = linked.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|it| anchor(it) == heading), "{page}: {link}");
            }
            let is_for_contributors = ["tour", "architecture"].iter().any(|it| page.contains(it));
            assert!(is_for_contributors || !link.contains("src/"), "{page}: {link}");
        }
    }
}

#[test]
fn the_server_shows_the_guide_with_its_own_addresses() {
    let place = Place::new();
    let server = place.serve_lab(&[]);
    let address = format!("http://127.0.0.1:{}/", server.web_port);
    assert_has(Client::connect(server.port).until("lobby> "), &format!("{address}guide"));
    let mut browser = Client::connect(server.web_port);
    browser.send("GET /guide HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    let guide = browser.rest();
    assert_has(&guide, "<h2>Hand in a program</h2>");
    assert_has(&guide, &format!("<a href=\"{address}\">"));
    assert_has(&guide, &format!("telnet 127.0.0.1 {}", server.port));
    assert!(!guide.contains("example.edu") && !guide.contains(".md"));
}
