"""Write a solver for rooklab in Python. Keep this file next to your own; it needs nothing else.

For the endgame, give `serve` a function from a `Problem` to the `Node` of a mate:

    def solve(problem: rooklab.Problem) -> rooklab.Node | None:
        return next((node for node in problem.try_moves(problem.start) if node.is_mate), None)

    rooklab.serve(solve)

For teams, give `serve_teams` a function that has boards scored by a `Teams`. Then run, for example,
`rooklab solve --solver "python3 mine.py"`. What your function prints goes to standard error.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

PROTOCOL = 1

Square = tuple[int, int]  # The column and the row, from 1 at the top left.
Message = dict[str, Any]

_output = sys.stdout


class OutOfBudgetError(Exception):
    """More was asked for after the budget was spent. Unless you catch it, the solver gives up."""


class Position(NamedTuple):
    """Where the pieces stand, with White to move. It can be the key of a set or a dict."""

    king: Square
    rook: Square
    black: Square


@dataclass(order=True, unsafe_hash=True)
class Node:
    """The start, or the result of one try. Nodes compare by age, so a heap can hold them."""

    id: int
    outcome: str = field(compare=False)  # continues, mate, stalemate or rook-lost
    position: Position | None = field(compare=False)  # None once the game is over.
    move: str = field(default="", compare=False)  # The move that led here, such as "h7c7".
    parent: Node | None = field(default=None, compare=False, repr=False)
    depth: int = field(default=0, compare=False)  # The white moves from the start.

    @property
    def is_mate(self) -> bool:
        return self.outcome == "mate"


class Problem:
    """One endgame to solve. Change `state` to learn: it is saved after each epoch of training."""

    def __init__(self, start: Message, problem: Message) -> None:
        self.name: str = problem["name"]
        self.size: int = problem["size"]
        self.left: int = problem["budget"]  # The moves that may still be tried.
        self.learn: bool = problem["learn"]  # False while the solver is only measured.
        self.start = Node(problem["position"]["id"], "continues", _position(problem["position"]))
        self.defender: str = start["defender"]
        self.origin: str = start["origin"]
        self.seed: int = start["seed"]
        self.epoch: int = start["epoch"]
        self.state: dict[str, Any] = start["state"]  # Must be fit for `json.dumps`.

    def moves(self, node: Node) -> list[str]:
        """White's legal moves. This costs nothing."""
        moves: list[str] = _ask({"type": "moves", "of": node.id})["moves"]
        return moves

    def try_moves(self, node: Node, moves: Iterable[str] | None = None) -> list[Node]:
        """Tries `moves`, or all, as far as the budget goes. Each costs one position."""
        if self.left == 0:
            raise OutOfBudgetError
        chosen = {} if moves is None else {"moves": list(moves)}
        reply = _ask({"type": "try", "of": node.id, **chosen})
        self.left = reply["left"]
        return [
            Node(each["id"], each["outcome"], _position(each), each["move"], node, node.depth + 1)
            for each in reply["results"]
        ]


class Score(NamedTuple):
    attacks: int  # To be made small.
    weakest: float  # The value of the weakest team, to be made large.


class Teams:
    """One search for boards. A board is a list of cells, row by row: "." or, say, "RQ"."""

    def __init__(self, start: Message) -> None:
        letters = {"pawn": "P", "knight": "N", "bishop": "B", "rook": "R", "queen": "Q"}
        self.size: int = start["size"]
        self.seed: int = start["seed"]
        self.left: int = start["evaluations"]  # The boards that may still be scored.
        self.board: list[str] = start["board"].replace("/", " ").split()  # The one to start from.
        teams, pieces = "RGBPW"[: start["teams"]], start["pieces"]
        self.cells = [".", *(team + letters[piece] for team in teams for piece in pieces)]

    def score(self, boards: Iterable[list[str]]) -> list[Score]:
        """Scores `boards`, as far as the budget goes. rooklab keeps the front of them all."""
        if self.left == 0:
            raise OutOfBudgetError
        rows = [slice(row * self.size, (row + 1) * self.size) for row in range(self.size)]
        lines = ["/".join([" ".join(board[row]) for row in rows]) for board in boards]
        reply = _ask({"type": "score", "boards": lines})
        self.left = reply["left"]
        return [Score(*score) for score in reply["scores"]]


def serve(solve: Callable[[Problem], Node | None]) -> None:
    """Calls `solve` for each endgame problem. It returns the mate, or None to give up."""
    start = _start("endgame")
    if start["state"] is None:
        start["state"] = {}
    with redirect_stdout(sys.stderr):
        while line := sys.stdin.buffer.readline():
            message = json.loads(line)
            if message["type"] == "save":
                _send({"type": "saved", "state": start["state"]})
            elif message["type"] == "problem":
                problem, mate = Problem(start, message), None
                with suppress(OutOfBudgetError):
                    mate = solve(problem)
                start["state"] = problem.state
                _send({"type": "done", "mate": None if mate is None else mate.id})


def serve_teams(search: Callable[[Teams], object]) -> None:
    """Calls `search` once."""
    teams = Teams(_start("teams"))
    with redirect_stdout(sys.stderr), suppress(OutOfBudgetError):
        search(teams)
    _send({"type": "done"})


def _start(puzzle: str) -> Message:
    if sys.stdin.isatty():
        sys.exit(f'rooklab runs this program: give it --solver "python3 {sys.argv[0]}"')
    start = _receive()
    if (start["puzzle"], start["protocol"]) != (puzzle, PROTOCOL):
        sys.exit(
            f"this solver is for {puzzle} in protocol {PROTOCOL}, "
            f"not for {start['puzzle']} in protocol {start['protocol']}"
        )
    return start


def _position(place: Message) -> Position | None:
    if "king" not in place:
        return None
    return Position(tuple(place["king"]), tuple(place["rook"]), tuple(place["black"]))


def _ask(request: Message) -> Message:
    _send(request)
    return _receive()


def _send(message: Message) -> None:
    _output.write(json.dumps(message, allow_nan=False, separators=(",", ":")) + "\n")
    _output.flush()


def _receive() -> Message:
    line = sys.stdin.buffer.readline()
    if not line:
        sys.exit()  # rooklab has gone.
    message: Message = json.loads(line)
    return message
