use crate::console::{Console, has};
use crate::misbehave;

pub fn play(console: &mut Console) {
    if has("banner") {
        console.print("This program tells you whether a move is legal or not legal.\n");
    }
    console.print("Enter the positions that it is invalid to travel to. Enter 0 when done: ");
    let mut blocked = Vec::new();
    while let square @ 1.. = read(console) {
        blocked.push(square + i32::from(has("blocks-off-by-one")));
    }
    if has("keeps-last-block") {
        blocked.drain(..blocked.len().saturating_sub(1));
    }
    loop {
        console.print(if has("own-prompt") {
            "Next? "
        } else {
            "Enter current position (1-100), orientation (N=0,W=1,S=2,E=3), and desired direction \
             (Straight=0,Left=1,Back=2,Right=3).\nOr enter 0 to exit.\n"
        });
        if has("remarks") {
            console.print("I will tell you if the move is legal.\n");
        }
        let square = read(console);
        if square == 0 && has("answers-the-0") {
            return console.print("That move is not legal.\n");
        }
        if square == 0 && !has("reads-three-first") {
            if has("remarks") {
                console.print("Thanks for using the legal move checker\n");
            }
            return;
        }
        let orientation = read(console);
        let direction = read(console);
        if square == 0 {
            return;
        }
        if square > 90 && orientation == 2 {
            misbehave::if_asked("going-south", console);
        }
        if has("no-else") && square > 90 && (orientation + direction) % 4 == 2 {
            console.print("That move is legal.\n");
        }
        console.print_or_complain(
            "answers-to-stderr",
            match (is_legal(square, orientation, direction, &blocked), has("own-words")) {
                (true, false) => "That move is legal.\n",
                (false, false) => "That move is not legal.\n",
                (true, true) => "VALID MOVE",
                (false, true) => "Sorry, that isn't a valid move\n",
            },
        );
        if has("no-loop") || (has("sure") && !console.agrees("Check another move (y/n)? ")) {
            return;
        }
    }
}

fn read(console: &mut Console) -> i32 {
    let number = console.number();
    if has("one-number-a-line") {
        console.skip_line();
    }
    number
}

fn is_legal(from: i32, orientation: i32, direction: i32, blocked: &[i32]) -> bool {
    let heading = match direction {
        1 | 3 if has("swaps-left-and-right") => (orientation + direction + 2) % 4,
        2 if has("no-back") => orientation,
        _ => (orientation + direction) % 4,
    };
    let steps = if has("clockwise") { [-10, 1, 10, -1] } else { [-10, -1, 10, 1] };
    let to = from + steps[heading as usize];
    let tested = if has("edges-by-facing") { orientation } else { heading };
    let is_off = (to < i32::from(!has("square-0")) && !has("no-north"))
        || (to > 100 - i32::from(has("no-square-100")) && !has("no-south"))
        || (tested == 1 && from % 10 == 1 && !has("wraps-west") && !(from == 1 && has("square-0")))
        || (tested == 3 && from % 10 == 0 && !has("wraps-east"));
    let is_stuck = has("stuck-when-blocked") && blocked.contains(&from);
    (is_off || is_stuck || blocked.contains(&to)) == has("answers-swapped")
}
