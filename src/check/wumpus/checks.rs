//! The checks of `wumpus`, as the report words them.

use crate::check::checklist::Check;

/// Simplest first.
pub const CHECKS: &[&Check] = &[
    &PROMPT,
    &EXIT,
    &SET,
    &SENSES,
    &TUNNELS,
    &MOVE_NUMBERS,
    &REFUSED,
    &PITS,
    &EATEN,
    &SLIP,
    &HIT,
    &PATH,
    &OWN_ARROW,
    &MISS,
    &WUMPUS_MOVES,
    &WUMPUS_SENSES,
    &NO_ARROW,
    &PICK_UP,
    &ARROW_FALLS,
    &RICOCHET,
    &FLIGHT,
    &BATS_MOVE,
    &LANDING,
    &FLIGHT_SENSES,
    &UNDO_AT_START,
    &UNDO_MOVE,
    &UNDO_SENSES,
    &UNDO_NO_TURN,
    &UNDO_SHOT,
    &UNDO_FLIGHT,
    &UNDO_WUMPUS,
    &UNDO_ARROW,
    &UNDO_BATS,
    &UNDO_SET,
    &LONG_GAME,
    &UNDO_LONG_GAME,
    &GENERATED,
];

/// Those that `--skip undo` leaves out.
pub fn undo_checks() -> Vec<&'static Check> {
    CHECKS.iter().copied().filter(|check| check.name.contains("undo")).collect()
}

pub const PROMPT: Check = Check {
    name: "the prompt",
    rule: "The game begins with `You are in room N.` and `1. Enter your move`.",
    cause: "One of the two lines is worded differently, the program stops or asks for something \
            else before it prints them, or it plays another game than the one named.",
};
pub const EXIT: Check = Check {
    name: "x exits",
    rule: "x ends the program.",
    cause: "The main loop has no case for x, or a break leaves only the switch. A crash here often \
            comes from freeing a node twice.",
};
pub const SET: Check = Check {
    name: "r sets the board",
    rule: "r reads a room for each piece, puts the pieces there, and asks for the next move.",
    cause: "r is missing, reads too few or too many numbers, or stores one in the wrong variable \
            or in a copy.",
};
pub const SENSES: Check = Check {
    name: "senses",
    rule: "You smell a stench, feel a draft and hear rustling exactly when the Wumpus, a pit and \
           bats are in an adjacent room.",
    cause: "An `else if` hides a second sense, or one pit, one colony or one of the three tunnels \
            is never tested.",
};
pub const TUNNELS: Check = Check {
    name: "all 60 tunnels",
    rule: "m takes you through any tunnel on the map.",
    cause: "A typo in your table of rooms. Compare this room's row with the map.",
};
pub const MOVE_NUMBERS: Check = Check {
    name: "move numbers",
    rule: "The move number starts at 1 and goes up by one with each turn. r, c and p are not \
           turns.",
    cause: "The counter goes up at the top or bottom of the loop, whatever the command was.",
};
pub const REFUSED: Check = Check {
    name: "refused moves",
    rule: "A move to a room that is not adjacent is refused, and is not a turn.",
    cause: "The player moves, or the counter goes up, before the room is tested. Or your table of \
            rooms has a tunnel too many.",
};
pub const PITS: Check = Check {
    name: "pits",
    rule: "Walking into either pit ends the game.",
    cause: "Only one pit is tested, or the loop goes on after the message.",
};
pub const EATEN: Check = Check {
    name: "the Wumpus eats you",
    rule: "Walking in on the Wumpus in an even room ends the game.",
    cause: "Odd and even are swapped, as when rooms are counted from 0, or the loop goes on after \
            the message.",
};
pub const SLIP: Check = Check {
    name: "the Wumpus slips away",
    rule: "If you walk in on the Wumpus in an odd room, he moves to that room's lowest-numbered \
           neighbour and you live.",
    cause: "He is moved in a copy, or to another neighbour. If you take the first room of a row, \
            the row must be sorted.",
};
pub const HIT: Check = Check {
    name: "shots that hit",
    rule: "s takes a count from 1 to 3 and that many rooms. An arrow that reaches the Wumpus ends \
           the game.",
    cause: "s is missing or reads the wrong number of rooms, the arrow is not held, or the loop \
            goes on after the win.",
};
pub const PATH: Check = Check {
    name: "the arrow hits in every room",
    rule: "The arrow kills the Wumpus in any room that it flies through.",
    cause: "The test for the Wumpus stands after the loop over the rooms, so only the last room \
            counts.",
};
pub const OWN_ARROW: Check = Check {
    name: "your own arrow",
    rule: "An arrow that flies into your own room ends the game.",
    cause: "The arrow's room is not compared with the player's after each step.",
};
pub const MISS: Check = Check {
    name: "shots that miss",
    rule: "A shot that misses is one turn, and the game goes on.",
    cause: "The counter does not go up after a shot, or one of the numbers is left unread and is \
            taken for a command.",
};
pub const WUMPUS_MOVES: Check = Check {
    name: "the Wumpus moves after a miss",
    rule: "After a miss, the Wumpus moves to his lowest-numbered neighbour.",
    cause: "He is not moved, is moved in a copy, or is moved once for each room of the shot.",
};
pub const WUMPUS_SENSES: Check = Check {
    name: "senses after the Wumpus moves",
    rule: "The senses tell where things are now.",
    cause: "The senses are worked out before the Wumpus moves, or only when the player does.",
};
pub const NO_ARROW: Check = Check {
    name: "no shot without the arrow",
    rule: "You cannot shoot while the arrow lies on the floor.",
    cause: "s does not ask whether the arrow is held, or a shot does not take it away.",
};
pub const PICK_UP: Check = Check {
    name: "picking up the arrow",
    rule: "Walking into the arrow's room picks it up.",
    cause: "After a move, the player's room is not compared with the arrow's, or only a copy is \
            changed.",
};
pub const ARROW_FALLS: Check = Check {
    name: "where the arrow falls",
    rule: "After a miss, the arrow lies in the last room that it flew through.",
    cause: "The arrow's room is not stored after the shot, or is stored one step early.",
};
pub const RICOCHET: Check = Check {
    name: "ricochets",
    rule: "An arrow aimed where no tunnel leads flies to the lowest-numbered neighbour of the room \
           that it is in, and flies on.",
    cause: "The loop stops at a ricochet, or the neighbour is taken from the player's room or the \
            listed room, not the arrow's.",
};
pub const FLIGHT: Check = Check {
    name: "bats fly you away",
    rule: "Walking in on either colony of bats is one turn, and they drop you in another room.",
    cause: "There are no bats, one colony is never tested, or the new room is stored in a copy.",
};
pub const BATS_MOVE: Check = Check {
    name: "the bats move",
    rule: "After a flight, the colony that flew moves to a new room, though not to the other \
           colony's. The other stays.",
    cause: "The wrong colony is moved, or none, or the new room is not drawn again when the other \
            colony is in it.",
};
pub const LANDING: Check = Check {
    name: "bats drop you on a hazard",
    rule: "A room that bats drop you in is entered like any other: a pit kills you, and the Wumpus \
           eats you or slips away.",
    cause: "The tests for pits and the Wumpus come before the bats, and are not made again after \
            the flight.",
};
pub const FLIGHT_SENSES: Check = Check {
    name: "senses after a flight",
    rule: "After a flight, the senses are those of the room where you land.",
    cause: "The senses are worked out before the flight.",
};
pub const UNDO_AT_START: Check = Check {
    name: "undo at the start",
    rule: "With no turn to undo, u changes nothing.",
    cause: "The first node is removed. Test whether head->next is null before you pop.",
};
pub const UNDO_MOVE: Check = Check {
    name: "undo a move",
    rule: "u takes back the last turn: the room and the move number are as they were before it.",
    cause: "There is no u yet (if none was set, add --skip undo). Or it restores from the node \
            that it removes, not from the one that follows.",
};
pub const UNDO_SENSES: Check = Check {
    name: "senses after undo",
    rule: "After u, the senses are those of the room that you are back in.",
    cause: "The senses are worked out only after a move.",
};
pub const UNDO_NO_TURN: Check = Check {
    name: "undo after a refused move",
    rule: "A refused move, c and p are not turns, so they add no node to the list.",
    cause: "A node is pushed for every command, or before the move is tested.",
};
pub const UNDO_SHOT: Check = Check {
    name: "undo a shot",
    rule: "A shot is a turn, so it adds one node, and u takes back the shot alone.",
    cause: "A node is pushed only for m.",
};
pub const UNDO_FLIGHT: Check = Check {
    name: "undo a flight",
    rule: "A move and the flight that follows are one turn, so one u takes back both.",
    cause: "The flight pushes a second node, or none is pushed.",
};
pub const UNDO_WUMPUS: Check = Check {
    name: "undo restores the Wumpus",
    rule: "u puts the Wumpus back where he was before the turn.",
    cause: "His room is not stored in the node, is not copied back, or is stored at the wrong \
            moment.",
};
pub const UNDO_ARROW: Check = Check {
    name: "undo restores the arrow",
    rule: "u puts the arrow back: in your hand if you held it, and on the floor if it lay there.",
    cause: "The arrow's room, or a separate has-arrow flag, is not stored in the node or not \
            copied back.",
};
pub const UNDO_BATS: Check = Check {
    name: "undo restores the bats",
    rule: "u puts both colonies back where they were before the turn.",
    cause: "One colony is not stored in the node or not copied back.",
};
pub const UNDO_SET: Check = Check {
    name: "r replaces the current node for undo",
    rule: "r overwrites the node at the head of the list. It adds none.",
    cause: "r changes your variables but not the head node, or it pushes a new node.",
};
pub const LONG_GAME: Check = Check {
    name: "a long game",
    rule: "There is no limit on the number of moves.",
    cause: "A loop or an array of fixed size runs out.",
};
pub const UNDO_LONG_GAME: Check = Check {
    name: "undo a long game",
    rule: "u goes back a turn at a time, however many there were, as far as the start.",
    cause: "The history has a fixed size, or popping a node loses those behind it.",
};
pub const GENERATED: Check = Check {
    name: "generated games",
    rule: "The rules hold in any order and combination.",
    cause: "Each rule works alone, so look for a variable that one command leaves wrong for the \
            next.",
};
