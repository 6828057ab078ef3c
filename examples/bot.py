"""A Wumpus player to start from. Run: python3 bot.py [HOST [PORT [GAMES]]]

It visits only rooms beside one where it sensed nothing, and shoots once the stenches leave one
room for the Wumpus. When it runs out of such rooms, it guesses. You can do better: two drafts can
show where a pit is, and an arrow flies through up to three rooms. protocol.md has the rest.
"""

from __future__ import annotations

import json
import socket
import sys
from collections import deque
from typing import Any

Reply = dict[str, Any]


class Server:
    def __init__(self, host: str, port: int) -> None:
        connection = socket.create_connection((host, port), timeout=30)
        self.stream = connection.makefile("rw", encoding="utf-8")
        self.send("/json")

    def send(self, line: str) -> Reply:
        """Types one line. The greeting and unasked messages are passed over."""
        print(line, file=self.stream, flush=True)
        for received in self.stream:
            reply: Reply = json.loads(received) if received.startswith("{") else {}
            if reply.get("type") == "reply":
                if not reply["ok"]:
                    sys.exit(f"The server refused {line!r}: {reply['text']}")
                return reply
        sys.exit("The server hung up.")


def step_towards(goals: set[int], start: int, tunnels: dict[int, list[int]]) -> int:
    """The first room on a shortest way, through visited rooms, to one of the goals."""
    queue = deque((room, room) for room in tunnels[start])
    seen = {start}
    while queue:
        first, room = queue.popleft()
        if room in goals:
            return first
        if room not in seen:
            seen.add(room)
            queue.extend((first, onward) for onward in tunnels.get(room, []))
    return tunnels[start][0]


def hunt(server: Server) -> str:
    """Plays one game, and returns its outcome."""
    tunnels: dict[int, list[int]] = {}
    safe: set[int] = set()
    lairs = set(range(1, 21))  # Where the Wumpus could be.
    reply = server.send("wumpus fair=yes")
    while reply["state"]["mode"] == "game":
        state = reply["state"]
        room, exits, senses = state["room"], state["exits"], state["senses"]
        tunnels[room] = exits
        lairs = lairs & set(exits) if senses["stench"] else lairs - {room, *exits}
        if not any(senses.values()):
            safe.update(exits)
        unexplored = safe - tunnels.keys()

        if not state["has_arrow"] or not lairs or state["move"] > 100:
            command = "x"
        elif senses["stench"] and (len(lairs) == 1 or not unexplored):
            command = f"s 1 {min(lairs)}"
        elif len(lairs) == 1 and any(lairs & set(known) for known in tunnels.values()):
            beside = {visited for visited, known in tunnels.items() if lairs & set(known)}
            command = f"m {step_towards(beside, room, tunnels)}"
        else:
            goals = unexplored or set(range(1, 21)) - tunnels.keys()
            command = f"m {step_towards(goals, room, tunnels)}"
        reply = server.send(command)
    return next(str(it["outcome"]) for it in reply["events"] if it["type"] == "session_ended")


def main(host: str = "localhost", port: str = "2323", games: str = "10") -> None:
    server = Server(host, int(port))
    outcomes = [hunt(server) for _ in range(int(games))]
    print(*outcomes)
    print(f"Won {outcomes.count('won')} of {games}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
