//! Reads the lines of `wumpus`.

use super::board::{ARROW_RANGE, Board};
use super::cave::Room;
use super::risk::Gamble;
use crate::game::missing::Missing;
use crate::game::rules::switched_off;
use crate::game::words::{Words, number, unknown, wrong};
use crate::model::{Refusal, RefusalCode};
use crate::text::{counted, listed};

/// A command that is possible on the current board.
pub enum Command {
    Nothing,
    Incomplete(Missing),
    Gamble(Gamble),
    ShootWithoutArrow,
    SetBoard(Board),
    ShowBoard,
    Hint,
    Map,
    Directions,
}

pub fn parse(mut words: Words, board: &Board, is_contest: bool) -> Result<Command, Refusal> {
    let Some(first) = words.next() else { return Ok(Command::Nothing) };
    let command = match first {
        "c" | "r" | "hint" if is_contest => return Err(switched_off(first)),
        "m" | "move" => return walk(words, board.player),
        "s" | "shoot" if board.arrow.is_some() => return Ok(Command::ShootWithoutArrow),
        "s" | "shoot" => return shot(words),
        "r" => return new_board(words),
        "c" => Command::ShowBoard,
        "hint" => Command::Hint,
        "p" | "map" => Command::Map,
        "d" | "directions" => Command::Directions,
        _ => {
            let exit = number(first).and_then(Room::new).unwrap_or(board.player.exits()[0]);
            let advice =
                format!("To move, type m {exit}. To shoot, type s 1 {exit}. For the rest, type d.");
            return Err(unknown(first, &["move", "shoot", "map", "hint", "directions"], &advice));
        }
    };
    words.finish(first)?;
    Ok(command)
}

fn room(word: &str) -> Result<Room, Refusal> {
    number(word).and_then(Room::new).ok_or_else(|| wrong(word, "a room: they run from 1 to 20"))
}

fn walk(mut words: Words, from: Room) -> Result<Command, Refusal> {
    let Some(word) = words.next() else {
        return Ok(Command::Incomplete(Missing::new("room", "Enter the room to move to: ")));
    };
    let exits = || format!("From room {from} you can move to {}.", listed(from.exits(), "or"));
    let to = room(word).map_err(|wrong| wrong.code.because(format!("{wrong} {}", exits())))?;
    words.finish(format_args!("m {to}"))?;
    if !from.neighbours().contains(to) {
        let problem = if to == from { "is where you are" } else { "is not adjacent" };
        return Err(RefusalCode::NotAdjacent.because(format!("Room {to} {problem}. {}", exits())));
    }
    Ok(Command::Gamble(Gamble::Move(to)))
}

fn shot(mut words: Words) -> Result<Command, Refusal> {
    let Some(word) = words.next() else {
        let question = "Enter the number of rooms (1..3) to shoot through, followed by the rooms: ";
        return Ok(Command::Incomplete(Missing::new("shot_length", question)));
    };
    let count = number(word).and_then(|count| usize::try_from(count).ok());
    let Some(count @ 1..=ARROW_RANGE) = count else {
        let example = room(word).map_or("s 2 5 6".to_owned(), |room| format!("s 1 {room}"));
        let expected = format!(
            "a number of rooms from 1 to {ARROW_RANGE}.\nGive that number first, \
             then the rooms, like: {example}"
        );
        return Err(wrong(word, &expected));
    };
    let aim = words.by_ref().take(count).map(room).collect::<Result<Vec<_>, _>>()?;
    if aim.len() < count {
        let more = count - aim.len();
        let question = format!("Enter {} for the arrow: ", counted(more, "more room"));
        return Ok(Command::Incomplete(Missing::new("shot_rooms", question).with_count(more)));
    }
    if words.peek().is_some() {
        return Err(RefusalCode::ExtraWords.because(format!(
            "You asked to shoot through {} and listed more, so nothing was done.\n\
             The first number counts the rooms, like: s 2 5 6",
            counted(count, "room")
        )));
    }
    Ok(Command::Gamble(Gamble::Shot(aim)))
}

fn rest_of_board(count: usize) -> Missing {
    let question = if count == 7 {
        "(Remember arrow value of -1 means it is with the person.)\n\
         Enter the 7 room locations (1..20) for player, wumpus, bats1, bats2, pit1, pit2, \
         and arrow: "
            .to_owned()
    } else {
        format!("Enter {}: ", counted(count, "more room location"))
    };
    Missing::new("board", question).with_count(count)
}

fn new_board(mut words: Words) -> Result<Command, Refusal> {
    let rooms = words.by_ref().take(6).map(room).collect::<Result<Vec<_>, _>>()?;
    let (&[player, wumpus, bats1, bats2, pit1, pit2], Some(word)) = (&rooms[..], words.next())
    else {
        return Ok(Command::Incomplete(rest_of_board(7 - rooms.len())));
    };
    let arrow = match number(word) {
        Some(-1) => None,
        _ => {
            Some(room(word).map_err(|_| wrong(word, "a place for the arrow: use 1 to 20, or -1"))?)
        }
    };
    words.finish("r 1 2 4 12 6 10 -1")?;
    if [wumpus, pit1, pit2].contains(&player) {
        return Err(RefusalCode::BadArgument.because(format!(
            "The player cannot start in room {player} with a pit or the Wumpus. \
             Choose another room for one of them."
        )));
    }
    let arrow = arrow.filter(|room| *room != player);
    Ok(Command::SetBoard(Board { player, wumpus, bats: [bats1, bats2], pits: [pit1, pit2], arrow }))
}
