//! Arguments, input, output and dice, as a C or C++ program has them.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::{self, BufRead, BufWriter, Stdout, Write};
use std::sync::LazyLock;
use std::time::{SystemTime, UNIX_EPOCH};

static WORDS: LazyLock<HashSet<String>> = LazyLock::new(|| std::env::args().skip(1).collect());

pub fn has(word: &str) -> bool {
    WORDS.contains(word)
}

/// What follows `name=` in an argument.
pub fn value(name: &str) -> Option<&'static str> {
    WORDS.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
}

/// A seed that differs from run to run, as one from a fine clock does, but not from test to test.
pub fn count_this_run() -> u64 {
    let mut tally = File::options().create(true).append(true).open("runs").unwrap();
    tally.write_all(b"|").unwrap();
    tally.metadata().unwrap().len()
}

pub struct Console {
    /// Like C's, it holds output back until it is full.
    output: BufWriter<Stdout>,
    unread: VecDeque<char>,
    /// Like `cin`, it reads nothing more once a read has failed.
    has_failed: bool,
    dice: u64,
}

impl Console {
    pub fn new() -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap();
        let dice = match value("seed") {
            Some("seconds") => now.as_secs(),
            Some("each-run") => count_this_run(),
            Some(number) => number.parse().unwrap(),
            None => 1,
        };
        Self {
            output: BufWriter::new(io::stdout()),
            unread: VecDeque::new(),
            has_failed: false,
            dice,
        }
    }

    pub fn print(&mut self, text: &str) {
        self.output.write_all(text.as_bytes()).unwrap();
    }

    /// Prints to stderr if the program has this `habit`.
    pub fn print_or_complain(&mut self, habit: &str, text: &str) {
        if has(habit) {
            self.flush();
            eprint!("{text}");
        } else {
            self.print(text);
        }
    }

    /// Shows a question at once, and gives the next line.
    pub fn ask(&mut self, question: &str) -> String {
        self.print(question);
        self.flush();
        self.read_line();
        self.unread.drain(..).collect::<String>().trim().to_owned()
    }

    /// Asks until the answer is y or n.
    pub fn agrees(&mut self, question: &str) -> bool {
        loop {
            match self.ask(question).as_str() {
                "y" => return true,
                "n" => return false,
                _ => {}
            }
        }
    }

    /// What a program may ask before any game.
    pub fn greet(&mut self) {
        if has("asks-name") {
            let name = self.ask("Who goes there? Your name, please: ");
            self.print(&format!("Hello, {name}.\n"));
        }
        if has("asks-instructions") && self.agrees("Instructions (y/n)? ") {
            self.print("There are none.\n");
        }
        while has("menu") && self.ask("1. Help\n2. Start\n3. Quit\nYour choice: ") != "2" {}
        while has("password") && self.ask("Password: ") != "xyzzy" {}
    }

    pub fn pause(&mut self) {
        if has("sleeps") {
            self.flush();
            std::thread::sleep(std::time::Duration::from_millis(300));
        }
    }

    pub fn flush(&mut self) {
        self.output.flush().unwrap();
    }

    /// One of `0..sides`, from SplitMix64.
    pub fn draw(&mut self, sides: u64) -> i32 {
        self.dice = self.dice.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.dice ^ (self.dice >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % sides) as i32
    }

    pub fn letter(&mut self) -> Option<char> {
        self.skip_space();
        if self.has_failed { None } else { self.unread.pop_front() }
    }

    pub fn number(&mut self) -> i32 {
        self.skip_space();
        let length = self.unread.iter().take_while(|it| it.is_ascii_digit() || **it == '-').count();
        let number = self.unread.drain(..length).collect::<String>().parse();
        self.has_failed |= number.is_err();
        number.unwrap_or(0)
    }

    /// Throws away the rest of the line, as a program does that reads whole lines.
    pub fn skip_line(&mut self) {
        self.unread.clear();
    }

    /// Whether only white space is left on the line.
    pub fn is_line_over(&self) -> bool {
        self.unread.iter().all(|it| it.is_whitespace())
    }

    pub fn read_line(&mut self) {
        let mut line = String::new();
        // As C++ and Python do. A program that asks questions must show its prompts.
        if [
            "asks-name",
            "asks-instructions",
            "menu",
            "enter-each-turn",
            "sure",
            "play-again",
            "drops-lines",
        ]
        .into_iter()
        .any(has)
        {
            self.flush();
        }
        if has("drops-lines") {
            // Like Node's `readline/promises`, it keeps only the first of lines that come together.
            let mut stdin = io::stdin().lock();
            let waiting = stdin.fill_buf().unwrap().to_vec();
            stdin.consume(waiting.len());
            self.has_failed |= waiting.as_slice().read_line(&mut line).unwrap() == 0;
        } else {
            self.has_failed |= io::stdin().read_line(&mut line).unwrap() == 0;
        }
        self.unread = line.chars().collect();
    }

    fn skip_space(&mut self) {
        while !self.has_failed && self.is_line_over() {
            self.read_line();
        }
        while self.unread.pop_front_if(|it| it.is_whitespace()).is_some() {}
    }
}
