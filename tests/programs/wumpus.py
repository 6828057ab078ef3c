"""Hunt the Wumpus with undo, as a student might write it.

It reads whole lines, wants a shot on one line, has no c, draws other numbers in every run, and
raises EOFError at the end of the input. With the argument `bug`, bats can drop you in a pit alive.
"""

import random
import sys
from dataclasses import dataclass, replace

TUNNELS = (
    "2 5 8, 1 3 10, 2 4 12, 3 5 14, 1 4 6, 5 7 15, 6 8 17, 1 7 9, 8 10 18, 2 9 11, 10 12 19, "
    "3 11 13, 12 14 20, 4 13 15, 6 14 16, 15 17 20, 7 16 18, 9 17 19, 11 18 20, 13 16 19"
)
CAVE = {room: [int(n) for n in row.split()] for room, row in enumerate(TUNNELS.split(","), 1)}


@dataclass
class Game:
    player: int
    wumpus: int
    bats1: int
    bats2: int
    pit1: int
    pit2: int
    arrow: int


def room_besides(*rejected: int) -> int:
    return random.choice([room for room in CAVE if room not in rejected])


def meet_hazards(game: Game) -> None:
    if game.player in (game.pit1, game.pit2):
        sys.exit("You fall into a pit.")
    if game.player == game.wumpus:
        if game.player % 2 == 0:
            sys.exit("The Wumpus eats you.")
        game.wumpus = min(CAVE[game.wumpus])


def move(game: Game, room: int) -> None:
    game.player = room
    meet_hazards(game)
    if room in (game.bats1, game.bats2):
        game.player = room_besides(room)
        print(f"Bats drop you in room {game.player}!")
        roost = room_besides(game.player, game.bats1, game.bats2)
        if room == game.bats1:
            game.bats1 = roost
        else:
            game.bats2 = roost
        if "bug" not in sys.argv:
            meet_hazards(game)
    if game.player == game.arrow:
        game.arrow = -1


def shoot(game: Game, aim: list[int]) -> None:
    if game.arrow != -1:
        print("You have no arrow.")
        return
    game.arrow = game.player
    for target in aim:
        game.arrow = target if target in CAVE[game.arrow] else min(CAVE[game.arrow])
        if game.arrow in (game.wumpus, game.player):
            sys.exit("You win!" if game.arrow == game.wumpus else "You shot yourself.")
    game.wumpus = min(CAVE[game.wumpus])


def describe(game: Game) -> None:
    near = set(CAVE[game.player])
    print(f"You are in room {game.player}.")
    if near & {game.bats1, game.bats2}:
        print("You hear rustling of bat wings.")
    if near & {game.pit1, game.pit2}:
        print("You feel a draft.")
    if game.wumpus in near:
        print("You smell a stench.")


def main() -> None:
    player, wumpus, bats1, bats2, pit1, pit2 = random.sample(list(CAVE), 6)
    history = [Game(player, wumpus, bats1, bats2, pit1, pit2, -1)]
    while True:
        game = replace(history[-1])
        describe(game)
        match input(f"{len(history)}. Enter your move (or 'D' for directions): ").lower().split():
            case ["x"]:
                return
            case ["m", room] if int(room) in CAVE[game.player]:
                move(game, int(room))
                history.append(game)
            case ["s", _, *rooms]:
                shoot(game, [int(room) for room in rooms])
                history.append(game)
            case ["r"]:
                numbers = input("Rooms for player, wumpus, two bats, two pits and arrow: ")
                history[-1] = Game(*(int(number) for number in numbers.split()))
            case ["u"] if len(history) > 1:
                history.pop()
            case ["u"]:
                print("Sorry, you can't undo past the beginning of the game.  Please retry.")
            case _:
                print("You cannot do that.")


if __name__ == "__main__":
    main()
