use crate::console::{Console, has};

pub fn play(console: &mut Console) {
    if has("banner") {
        console
            .print("The robot goes up, down, left or right (-5, 5) to the boundary or origin.\n");
        console.print("Start (0,0)\n");
    }
    if has("prints-the-sample") {
        return console
            .print("Left (-1,0)\nDown (-1,-1)\nRight (0,-1)\nUp (0,0)\nBack to the origin!\n");
    }
    let mut x: i32 = 0;
    let mut y: i32 = 0;
    let first_draw = console.draw(4);
    for steps in 1.. {
        let draw = match () {
            () if has("seeds-in-loop") => first_draw,
            () if has("never-left") => console.draw(3),
            () if has("often-up") => console.draw(5) % 4,
            () => console.draw(4),
        };
        let (name, dx, dy) =
            [("Up", 0, 1), ("Down", 0, -1), ("Right", 1, 0), ("Left", -1, 0)][draw as usize];
        x += dx;
        y += if has("y-upside-down") { -dy } else { dy };
        console.print(&if has("padded") {
            format!("{:<8}({x}, {y})  \n", name.to_uppercase())
        } else {
            format!("{name} ({x},{y})\n")
        });
        console.pause();
        if has("enter-each-turn") {
            console.ask("Press Enter for the next step.");
        }
        let wall = 5 + i32::from(has("wall-at-6")) - i32::from(has("wall-at-4"));
        let is_home = if has("origin-or") { x == 0 || y == 0 } else { x == 0 && y == 0 };
        let is_home = is_home && !has("no-origin");
        let is_out = x == wall || y.abs() == wall || (x == -wall && !has("no-west-wall"));
        if is_home || is_out {
            let says_home = is_home != has("endings-swapped");
            console.print(if says_home { "Back to the origin" } else { "Hit the boundary" });
            console.print(if has("padded") { "" } else { "!\n" });
            if is_home && has("both-endings") {
                console.print("Hit the boundary!\n");
            }
            if !is_home && has("remarks") {
                console.print("It never got back to the origin.\n");
            }
            return;
        }
        if steps == 20 && has("twenty-steps") {
            return;
        }
    }
}
