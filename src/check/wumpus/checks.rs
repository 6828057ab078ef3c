//! The checks of `wumpus`, as the report words them.

use crate::check::rubric::{Check, Item, Part};

/// The handout supplies all but undo, so undo is most of the mark.
pub const PARTS: &[Part] = &[
    Part {
        name: "basics",
        weight: 7,
        is_optional: false,
        items: &[
            Item(&PROMPT, 1, &[]),
            Item(&EXIT, 1, &[]),
            Item(&SET, 1, &[]),
            Item(&DEAL, 1, &[]),
            Item(&MOVE_NUMBERS, 1, &[]),
            Item(&LONG_GAME, 1, &[]),
            Item(&GENERATED, 1, &[]),
        ],
    },
    Part {
        name: "cave",
        weight: 6,
        is_optional: false,
        items: &[
            Item(&TUNNELS, 1, &[]),
            Item(&SENSES, 1, &[]),
            Item(&SENSES_AGAIN, 1, &[]),
            Item(&REFUSED, 1, &[]),
            Item(&PITS, 1, &[]),
            Item(&EATEN, 1, &[]),
        ],
    },
    Part {
        name: "slip",
        weight: 3,
        is_optional: false,
        items: &[
            Item(&SLIP, 1, &[]),
            Item(&WUMPUS_MOVES, 1, &["arrow"]),
            Item(&WUMPUS_SENSES, 1, &[]),
        ],
    },
    Part {
        name: "arrow",
        weight: 6,
        is_optional: false,
        items: &[
            Item(&HIT, 1, &[]),
            Item(&PATH, 1, &[]),
            Item(&OWN_ARROW, 1, &[]),
            Item(&MISS, 1, &[]),
            Item(&SHOT_NUMBER, 1, &[]),
            Item(&NO_ARROW, 1, &[]),
            Item(&PICK_UP, 1, &[]),
            Item(&ARROW_FALLS, 1, &[]),
            Item(&RICOCHET, 1, &[]),
            Item(&SET_ARROW, 1, &[]),
        ],
    },
    Part {
        name: "bats",
        weight: 6,
        is_optional: false,
        items: &[
            Item(&FLIGHT, 1, &[]),
            Item(&FLIGHT_NUMBER, 1, &[]),
            Item(&BATS_MOVE, 1, &[]),
            Item(&LANDING, 2, &[]),
            Item(&FLIGHT_SENSES, 1, &[]),
        ],
    },
    Part {
        name: "undo",
        weight: 70,
        is_optional: false,
        items: &[
            Item(&UNDO_MOVE, 5, &[]),
            Item(&UNDO_SEVERAL, 10, &[]),
            Item(&UNDO_NUMBER, 6, &[]),
            Item(&UNDO_AT_START, 6, &[]),
            Item(&UNDO_SENSES, 3, &[]),
            Item(&UNDO_NO_TURN, 5, &[]),
            Item(&UNDO_SHOT, 5, &["arrow"]),
            Item(&UNDO_FLIGHT, 3, &["bats"]),
            Item(&UNDO_WUMPUS, 6, &["slip"]),
            Item(&UNDO_ARROW, 5, &["arrow"]),
            Item(&UNDO_BATS, 3, &["bats"]),
            Item(&UNDO_SET, 3, &[]),
            Item(&UNDO_LONG_GAME, 4, &[]),
            Item(&MEMORY, 6, &[]),
        ],
    },
    Part { name: "message", weight: 2, is_optional: false, items: &[Item(&MESSAGE, 1, &["undo"])] },
    Part {
        name: "list",
        weight: 25,
        is_optional: true,
        items: &[Item(&NODES, 4, &["undo"]), Item(&FREES, 1, &["undo"])],
    },
    Part { name: "c", weight: 5, is_optional: true, items: &[Item(&LOOK, 1, &[])] },
];

pub const NEVER_CHECKED: &[&str] = &[
    "Cases that the handout leaves open, such as the Wumpus walking in on you, two hazards in one \
     room, aiming at your own room, or an unknown command.",
    "What the program says when you die or win. Only that it ends is checked.",
    "The map, the directions, spacing, letter case and the wording of other messages.",
    "Memory in a program that is not built from C or C++ source, beyond whether it crashes.",
    "The style of the code, its comments and who wrote it.",
];

pub const PROMPT: Check = Check {
    name: "the prompt",
    rule: "The game begins with `You are in room N.` and `1. Enter your move`.",
    cause: "One of the two lines is worded differently, the program stops before it prints them, \
            or it plays another game than the one named.",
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
pub const DEAL: Check = Check {
    name: "the deal",
    rule: "At the start, the player and the hazards are in different rooms.",
    cause: "srand is called before each draw, or one random room is used for every piece.",
};
pub const SENSES: Check = Check {
    name: "senses",
    rule: "You smell a stench, feel a draft and hear rustling exactly when the Wumpus, a pit and \
           bats are in an adjacent room.",
    cause: "An `else if` hides a second sense, or one pit, one colony or one of the three tunnels \
            is never tested.",
};
pub const SENSES_AGAIN: Check = Check {
    name: "senses after every command",
    rule: "Whenever the room is named, so are the senses: after c, a refused move and picking \
           up the arrow too.",
    cause: "The senses are printed by the code for a move, or in an `else`, and not with the \
            room.",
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
    rule: "After a shot that misses, the game goes on.",
    cause: "One of the numbers is left unread, and is taken for a command.",
};
pub const SHOT_NUMBER: Check = Check {
    name: "a shot is one turn",
    rule: "The move number goes up by one after a shot.",
    cause: "The counter goes up only after m, or once for each room of the shot.",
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
pub const SET_ARROW: Check = Check {
    name: "r sets the arrow",
    rule: "r decides whether you hold the arrow, whatever happened before it.",
    cause: "r stores the arrow's room, but leaves a separate has-arrow flag as it was.",
};
pub const FLIGHT: Check = Check {
    name: "bats fly you away",
    rule: "If you walk in on either colony of bats, they drop you in another room.",
    cause: "There are no bats, one colony is never tested, or the new room is stored in a copy.",
};
pub const FLIGHT_NUMBER: Check = Check {
    name: "a flight is one turn",
    rule: "A move and the flight that follows add one to the move number.",
    cause: "The flight adds one more, or returns before the counter goes up.",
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
    rule: "u goes back as far as the start, and no further. With no turn to undo, it changes \
           nothing.",
    cause: "The first node is removed, or the second is kept. Test whether head->next is null \
            before you pop.",
};
pub const UNDO_MOVE: Check = Check {
    name: "undo a move",
    rule: "u takes back the last turn, so you are in the room that you were in before it.",
    cause: "There is no u yet (if none was set, add --skip undo). Or it restores from the node \
            that it removes, not from the one that follows.",
};
pub const UNDO_SEVERAL: Check = Check {
    name: "undo several turns",
    rule: "Each u in a row takes back one more turn.",
    cause: "Only the last turn is kept, and not a list of them, or the head is not moved on.",
};
pub const UNDO_NUMBER: Check = Check {
    name: "undo restores the move number",
    rule: "After u, the move number is what it was before the turn.",
    cause: "The number is not stored in the node or not copied back, or it goes up after u too.",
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
pub const MEMORY: Check = Check {
    name: "no node is used after it is freed",
    rule: "A node that u has freed is never read, written or freed again.",
    cause: "The node is deleted before its `next` or its data is copied, or a pointer to it is \
            kept. Move the head first, and delete last.",
};
pub const MESSAGE: Check = Check {
    name: "the message for undo at the start",
    rule: "With no turn to undo, u prints `Sorry, you can't undo past the beginning of the \
           game.`",
    cause: "The message is missing or worded differently. Copy it from the handout.",
};
pub const NODES: Check = Check {
    name: "each turn allocates a node",
    rule: "The history is a linked list, so each turn allocates one more block on the heap. \
           This can be seen only in C or C++ source.",
    cause: "The history is kept in an array or a vector.",
};
pub const FREES: Check = Check {
    name: "undo frees its node",
    rule: "u frees the node that it takes off the list.",
    cause: "There is no delete or free after the head has moved on.",
};
pub const LOOK: Check = Check {
    name: "c shows the board",
    rule: "c prints the room of each piece, under its name.",
    cause: "c is missing, or prints one variable in place of another.",
};
pub const GENERATED: Check = Check {
    name: "generated games",
    rule: "The rules hold in any order and combination.",
    cause: "Each rule works alone, so look for a variable that one command leaves wrong for the \
            next.",
};
