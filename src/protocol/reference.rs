//! Generates the page's types and the reference in `protocol.md` from the Rust types, and fails
//! when either is out of date. `WUMPD_UPDATE=1 cargo test reference` rewrites them.

use std::any::TypeId;

use strum::IntoEnumIterator;
use ts_rs::{Config, TS, TypeVisitor};

use super::event::Event;
use super::lab_records::ProjectorPage;
use super::state::{Activity, BaseState};
use super::table::COMMANDS;
use crate::model::RefusalCode;

const START: &str = "<!-- Generated from the Rust types by src/protocol/reference.rs -->\n```ts\n";
/// These three borrow what they hold, so they cannot derive their declarations.
const ENVELOPES: &str = "\
/** The answer to a line. `code` is there only when `ok` is false. */
type Reply = { type: \"reply\", ok: boolean, code?: Code, text: string, events: Array<AnyEvent>, state: State };
/** A message that comes unasked. */
type News = ServerEvent & { text: string, state: State };
/** It has the fields of an `Activity` when `mode` is `game`. */
type State = BaseState & (Activity | { session?: undefined });
";

#[derive(Default)]
struct Declarations {
    seen: Vec<TypeId>,
    /// Each type's name and declaration.
    found: Vec<(String, String)>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Built-in types have no path, and no declaration.
        if T::output_path().is_none() || self.seen.contains(&TypeId::of::<T>()) {
            return;
        }
        self.seen.push(TypeId::of::<T>());
        let config = Config::new().with_large_int("number");
        let docs = T::docs().map(|docs| on_one_line(&docs) + "\n").unwrap_or_default();
        self.found.push((T::ident(&config), docs + &laid_out(&on_one_line(&T::decl(&config)))));
        T::visit_dependencies(self);
    }
}

fn on_one_line(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().filter(|word| *word != "*").collect();
    words.join(" ").replace(", }", " }").replace("\"type\":", "type:")
}

/// Gives each event of a union a line, and each field of a long record too.
fn laid_out(declaration: &str) -> String {
    let is_union = declaration.matches("type: \"").count() > 1;
    if declaration.len() <= 100 {
        return format!("{declaration}\n");
    }
    if is_union {
        return declaration.replace(" | { type:", "\n  | { type:").replacen("= {", "=\n  | {", 1)
            + "\n";
    }
    declaration.replace(" /**", "\n  /**") + "\n"
}

fn declarations() -> String {
    let mut all = Declarations::default();
    all.visit::<BaseState>();
    all.visit::<Activity>();
    all.visit::<RefusalCode>();
    all.visit::<Event>();
    all.visit::<ProjectorPage>();
    all.visit::<super::submissions::HandIn>();
    all.visit::<crate::check::Failure>();
    all.visit::<super::records::Offers>();
    // The order in which types are visited differs from one build to the next.
    all.found.sort();
    let names: Vec<_> = all.found.iter().map(|(name, _)| name).collect();
    assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "two types share a name: {names:?}");
    all.found.into_iter().fold(ENVELOPES.to_owned(), |text, (_, declaration)| text + &declaration)
}

fn keep_current(path: &str, make: impl FnOnce(&str) -> String) {
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    let found = std::fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    let expected = make(&found);
    if std::env::var_os("WUMPD_UPDATE").is_some() {
        std::fs::write(&path, expected).unwrap();
    } else {
        assert!(found == expected, "{path} is stale: run WUMPD_UPDATE=1 cargo test reference");
    }
}

#[test]
fn the_pages_types_are_those_of_the_server() {
    keep_current("src/web/assets/protocol.d.ts", |_| {
        format!(
            "// Generated from the Rust types by src/protocol/reference.rs\n\n{}",
            declarations()
        )
    });
}

#[test]
fn the_field_reference_is_that_of_the_server() {
    keep_current("protocol.md", |document| {
        let (before, rest) = document.split_once(START).unwrap();
        let (_, after) = rest.split_once("```\n").unwrap();
        format!("{before}{START}{}```\n{after}", declarations())
    });
}

#[test]
fn the_protocol_explains_every_command_and_code() {
    let document = include_str!("../../protocol.md").split(START).next().unwrap();
    let commands = COMMANDS.iter().map(|command| format!("`{}", command.usage()));
    let codes =
        RefusalCode::iter().map(|code| serde_json::to_string(&code).unwrap().replace('"', "`"));
    for name in commands.chain(codes) {
        assert!(document.replace("\\|", "|").contains(&name), "{name}");
    }
}
