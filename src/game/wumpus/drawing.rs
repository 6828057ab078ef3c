//! The cave as a replay draws it: the map, with a key beside it.

use super::board::Board;
use super::cave::Rooms;
use super::wording::{Hidden, MAP, arrow_place};
use crate::text::listed;

/// The width of a list of rooms in the key, which leaves a terminal room for the transcript.
const LIST_COLUMNS: usize = 12;

/// With where each piece is.
pub fn draw_board(board: &Board) -> String {
    beside_map(&pieces(board))
}

/// With where each piece is, and where the player could have thought it was.
pub fn draw(hidden: &Hidden) -> String {
    let Hidden { board, possible } = hidden;
    let mut key = pieces(board);
    key.extend([String::new(), "Could be in:".to_owned()]);
    for (hazard, rooms) in
        [("Wumpus", possible.wumpus), ("Bats", possible.bats), ("Pits", possible.pits)]
    {
        key.push(format!("{hazard:7}"));
        for run in runs(rooms) {
            match key.last_mut() {
                Some(line) if line.len() + run.len() < 8 + LIST_COLUMNS => {
                    *line += &format!(" {run}")
                }
                Some(_) | None => key.push(format!("{:8}{run}", "")),
            }
        }
    }
    beside_map(&key)
}

fn pieces(board: &Board) -> Vec<String> {
    vec![
        format!("Player  {}", board.player),
        format!("Wumpus  {}", board.wumpus),
        format!("Bats    {}", listed(board.bats, "and")),
        format!("Pits    {}", listed(board.pits, "and")),
        format!("Arrow   {}", arrow_place(board.arrow)),
    ]
}

fn beside_map(key: &[String]) -> String {
    let map: Vec<&str> = MAP.lines().collect();
    let row = |index: usize| {
        let left = map.get(index).copied().unwrap_or_default();
        let right = key.get(index).map_or("", String::as_str);
        format!("{left:29}{right}").trim_end().to_owned() + "\n"
    };
    (0..map.len().max(key.len())).map(row).collect()
}

/// Like `1-4`, `9`, `12-13`.
fn runs(rooms: Rooms) -> Vec<String> {
    let numbers: Vec<u8> = rooms.iter().map(|room| room.number()).collect();
    let run = |run: &[u8]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => listed(run, ""),
    };
    numbers.chunk_by(|number, next| number + 1 == *next).map(run).collect()
}
