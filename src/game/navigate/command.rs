//! Reads the lines of `navigate`.

use super::grid::{Direction, Orientation, Query, Square};
use crate::game::missing::Missing;
use crate::game::words::{Words, number, unknown, wrong};
use crate::model::{Refusal, RefusalCode};
use crate::text::quoted;

pub enum Command {
    Nothing,
    Incomplete(Missing),
    /// Squares for the starting grid, and whether the closing 0 came.
    List(Vec<Square>, bool),
    Query(Query),
    MoveOn(Direction),
    Change {
        squares: Vec<Square>,
        blocked: bool,
    },
    Map,
    Why,
    Exit,
}

const NAMES: [&str; 8] = ["map", "why", "block", "unblock", "straight", "left", "back", "right"];
const QUERY: &str = "55 south left";

pub fn parse(mut words: Words, listing: bool) -> Result<Command, Refusal> {
    let whole_line = words.clone();
    let Some(first) = words.next() else { return Ok(Command::Nothing) };
    let command = match (first, number(first)) {
        ("map", _) => Command::Map,
        ("why", _) => Command::Why,
        ("block" | "unblock", _) => return change(words, first == "block"),
        (_, Some(_)) if listing => return list(whole_line),
        (_, Some(0)) => Command::Exit,
        (_, Some(_)) => return query(square(first)?, words),
        (_, None) if listing => {
            let advice = "List the blocked squares (1-100), and type 0 when you are done.";
            return Err(unknown(first, &NAMES[..4], advice));
        }
        (_, None) => Command::MoveOn(lone_direction(first)?),
    };
    words.finish(first)?;
    Ok(command)
}

fn ask(what: &'static str, question: &str) -> Command {
    Command::Incomplete(Missing::new(what, question))
}

fn list(mut words: Words) -> Result<Command, Refusal> {
    let mut squares = Vec::new();
    while let Some(word) = words.next() {
        if number(word) == Some(0) {
            words.finish("11 12 13 0")?;
            return Ok(Command::List(squares, true));
        }
        squares.push(square(word)?);
    }
    Ok(Command::List(squares, false))
}

fn change(words: Words, blocked: bool) -> Result<Command, Refusal> {
    let squares = words.map(square).collect::<Result<Vec<_>, _>>()?;
    if squares.is_empty() {
        return Ok(ask("squares", "Enter one or more squares (1-100): "));
    }
    Ok(Command::Change { squares, blocked })
}

fn query(square: Square, mut words: Words) -> Result<Command, Refusal> {
    let Some(word) = words.next() else {
        let question = "Enter the orientation (N=0,W=1,S=2,E=3) and the direction \
                        (Straight=0,Left=1,Back=2,Right=3): ";
        return Ok(ask("orientation", question));
    };
    let orientation = orientation(word).ok_or_else(|| {
        wrong(word, "an orientation: use north (0), west (1), south (2) or east (3)")
    })?;
    let Some(word) = words.next() else {
        return Ok(ask("direction", "Enter the direction (Straight=0,Left=1,Back=2,Right=3): "));
    };
    let direction = direction(word).ok_or_else(|| {
        wrong(word, "a direction: use straight (0), left (1), back (2) or right (3)")
    })?;
    words.finish(QUERY)?;
    Ok(Command::Query(Query { square, orientation, direction }))
}

fn lone_direction(word: &str) -> Result<Direction, Refusal> {
    direction(word).ok_or_else(|| match orientation(word) {
        Some(_) => RefusalCode::BadArgument.because(format!(
            "{} is an orientation, which follows a square: {QUERY}. \
             To move on from the marker, type straight, left, back or right.",
            quoted(word)
        )),
        None => unknown(word, &NAMES, &format!("Type a query like {QUERY}, or help.")),
    })
}

fn square(word: &str) -> Result<Square, Refusal> {
    number(word)
        .and_then(Square::new)
        .ok_or_else(|| wrong(word, "a square: they run from 1 to 100"))
}

fn orientation(word: &str) -> Option<Orientation> {
    one_of(word, ["north", "west", "south", "east"]).map(|index| Orientation::ALL[index])
}

fn direction(word: &str) -> Option<Direction> {
    one_of(word, ["straight", "left", "back", "right"]).map(|index| Direction::ALL[index])
}

/// Finds a name by itself, its initial or its number.
fn one_of(word: &str, names: [&str; 4]) -> Option<usize> {
    (0..4).find(|&index| {
        word == names[index] || word == &names[index][..1] || number(word) == Some(index as i64)
    })
}
