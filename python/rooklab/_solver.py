"""Write a solver for rooklab in Python. Keep this file next to your own; it needs nothing else.

For the endgame, give `serve` a function from a `Problem` to the `Node` of a mate, or to None:

    import rooklab

    def solve(problem: rooklab.Problem):
        return next((node for node in problem.try_moves(problem.start) if node.is_mate), None)

    rooklab.serve(solve)

For teams, give `serve_teams` a function that has boards scored by a `Teams`. Then run, for example,
`rooklab solve --solver "python3 mine.py"`. What your function prints goes to standard error.

This file is also a part of the package `rooklab`, which adds agents. Where that is installed,
`import rooklab` gives the whole package, even beside this file.
"""

from __future__ import annotations

import json
import math
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, SupportsFloat

PROTOCOL = 1
_PYTHONS_OWN = f"{Path(os.__file__).parent}{os.sep}", f"{Path(sys.base_prefix, 'DLLs')}{os.sep}"

Square = tuple[int, int]  # The column and the row, from 1 at the top left.
Message = dict[str, Any]


class Error(Exception):
    """The command cannot go on. The message says why."""


class OutOfBudgetError(Exception):
    """More was asked for than is left. Unless you catch it, it ends the problem or the epoch."""


class Closed(SystemExit):
    """rooklab has gone, which ends the solver quietly."""


class Writer(Protocol):
    def write(self, line: bytes, /) -> object: ...
    def flush(self) -> object: ...


class Channel:
    """The talk with rooklab, one JSON object a line. Several threads may ask at once."""

    def __init__(self, reader: Iterable[bytes], writer: Writer) -> None:
        self.reader, self.writer = reader, writer
        self._lock, self._process = threading.Lock(), os.getpid()

    def __iter__(self) -> Iterator[Message]:
        return map(json.loads, self.reader)

    def __getstate__(self) -> dict[str, object]:
        """A worker process may read a `Problem` or a `Teams`, but can ask nothing."""
        return {"_process": None}

    def __deepcopy__(self, _: object) -> Channel:
        return self

    def ask(self, request: Message) -> Message:
        if self._process != os.getpid():
            raise Error(
                "only the solver's own process can score boards and try moves; "
                "let a pool's workers return theirs, and score or try them as one batch"
            )
        with self._lock:
            self.send(request)
            return self.receive()

    def receive(self) -> Message:
        for message in self:
            return message
        raise Closed

    def send(self, message: Message) -> None:
        line = json.dumps(message, allow_nan=False, separators=(",", ":")).encode()
        try:
            self.writer.write(line + b"\n")
            self.writer.flush()
        except OSError:
            raise Closed from None


class Metrics:
    """The figures that a learner has logged in one epoch."""

    def __init__(self) -> None:
        self._sums: dict[str, tuple[float, int]] = {}

    def log(self, /, **values: SupportsFloat) -> None:
        """Notes figures of your own, as in `log(loss=0.3)`. `metrics.csv` gets each one's mean."""
        for name, value in values.items():
            try:
                number = value.__float__()  # Unlike `float`, this takes no text.
            except (AttributeError, TypeError):
                raise TypeError(f"log takes numbers, but {name} is {value!r}") from None
            total, count = self._sums.get(name, (0.0, 0))
            self._sums[name] = total + number, count + 1

    def means(self) -> dict[str, float | str]:
        """As JSON can hold them."""
        means = {name: total / count for name, (total, count) in self._sums.items()}
        return {name: mean if math.isfinite(mean) else str(mean) for name, mean in means.items()}


class Position(NamedTuple):
    """Where the pieces stand, with White to move. It can be the key of a set or a dict."""

    king: Square
    rook: Square
    black: Square


@dataclass(order=True, unsafe_hash=True)
class Node:
    """The start, or the result of one try. Nodes compare by age, so a heap can hold them."""

    id: int
    outcome: str = field(compare=False)  # continues, mate, stalemate, rook-lost or held-out
    position: Position | None = field(compare=False)  # None once the game is over.
    move: str = field(default="", compare=False)  # The move that led here, such as "h7c7".
    parent: Node | None = field(default=None, compare=False, repr=False)
    depth: int = field(default=0, compare=False)  # The white moves from the start.

    @property
    def is_mate(self) -> bool:
        return self.outcome == "mate"


class Problem:
    """One endgame to solve. Change `state` to learn: it is saved after each epoch of training."""

    def __init__(
        self, start: Message, problem: Message, channel: Channel, metrics: Metrics | None = None
    ) -> None:
        self.name: str = problem["name"]
        self.size: int = problem["size"]
        self.left: int = problem["budget"]  # The moves that may still be tried.
        self.learn: bool = problem["learn"]  # False while the solver is only measured.
        self.start = Node(problem["position"]["id"], "continues", _position(problem["position"]))
        self.defender: str = start["defender"]
        self.origin: str = start["origin"]
        self.seed: int = start["seed"]
        self.epoch: int = start["epoch"]
        self.params: dict[str, Any] = start.get("params", {})  # Those of `--param`.
        # It must be fit for `json.dumps`.
        self.state: dict[str, Any] = {} if start["state"] is None else start["state"]
        self.log = (metrics or Metrics()).log  # It counts only while the solver learns.
        self._channel = channel

    def moves(self, node: Node) -> list[str]:
        """White's legal moves. This costs nothing."""
        moves: list[str] = self._channel.ask({"type": "moves", "of": node.id})["moves"]
        return moves

    def try_moves(self, node: Node, moves: Iterable[str] | None = None) -> list[Node]:
        """Tries `moves`, or all, as far as the budget goes. Each costs one position."""
        if self.left == 0:
            raise OutOfBudgetError
        chosen = {} if moves is None else {"moves": list(moves)}
        reply = self._channel.ask({"type": "try", "of": node.id, **chosen})
        self.left = min(self.left, reply["left"])
        if self.left == 0 and not reply["results"]:
            raise OutOfBudgetError  # Its time is over.
        return [
            Node(each["id"], each["outcome"], _position(each), each["move"], node, node.depth + 1)
            for each in reply["results"]
        ]


class Score(NamedTuple):
    attacks: int  # To be made small.
    weakest: float  # The value of the weakest team, to be made large.


class Teams:
    """One search for boards. A board is a list of cells, row by row: "." or, say, "RQ"."""

    def __init__(self, start: Message, channel: Channel) -> None:
        letters = {"pawn": "P", "knight": "N", "bishop": "B", "rook": "R", "queen": "Q"}
        self.size: int = start["size"]
        self.seed: int = start["seed"]
        self.params: dict[str, Any] = start.get("params", {})  # Those of `--param`.
        self.left: int = start["evaluations"]  # The boards that may still be scored.
        self.board = _cells(start["board"])  # The one to start from.
        # The best boards that the run has already, as from `--from`, and their scores.
        self.front = [_cells(board) for board in start["front"]]
        self.scores = [Score(*score) for score in start["scores"]]
        teams, pieces = "RGBPW"[: start["teams"]], start["pieces"]
        self.cells = [".", *(team + letters[piece] for team in teams for piece in pieces)]
        self._channel = channel

    def score(self, boards: Iterable[list[str]]) -> list[Score]:
        """Scores `boards`, as far as the budget goes. rooklab keeps the front of them all."""
        if self.left == 0:
            raise OutOfBudgetError
        reply = self._channel.ask({"type": "score", "boards": list(map(self._line, boards))})
        self.left = min(self.left, reply["left"])
        return [Score(*score) for score in reply["scores"]]

    def _line(self, board: list[str]) -> str:
        size = self.size
        if len(board) != size**2:
            raise ValueError(f"a board is a list of {size**2} cells, but this has {len(board)}")
        return "/".join([" ".join(board[at : at + size]) for at in range(0, size**2, size)])


def serve(solve: Callable[[Problem], Node | None]) -> None:
    """Calls `solve` for each endgame problem. It returns the mate, or None to give up."""
    with serving() as channel:
        answer_problems(solve, channel)


def serve_teams(search: Callable[[Teams], object]) -> None:
    """Calls `search` once."""
    with serving() as channel:
        answer_teams(search, channel)


def answer_teams(search: Callable[[Teams], object], channel: Channel) -> None:
    teams = Teams(checked_start(channel.receive(), "teams"), channel)
    with suppress(OutOfBudgetError):
        search(teams)
    channel.send({"type": "done"})


def answer_problems(solve: Callable[[Problem], Node | None], channel: Channel) -> None:
    for message in channel:
        if message["type"] == "start":
            start, learnt, metrics = checked_start(message, "endgame"), 0, Metrics()
        elif message["type"] == "save":
            state = {} if start["state"] is None else start["state"]
            _check_state(state)
            channel.send({"type": "saved", "state": state, "metrics": metrics.means()})
        elif message["type"] == "problem":
            problem = Problem(start, message, channel, metrics)
            done = attempt(solve, problem)
            start["state"], learnt = problem.state, learnt + problem.learn
            # After 1, 2, 4, 8… problems: soon enough to help, and cheap however large the state.
            if problem.learn and learnt & (learnt - 1) == 0:
                _check_state(problem.state)
            channel.send(done)


def attempt(solve: Callable[[Problem], Node | None], problem: Problem) -> Message:
    mate = None
    with suppress(OutOfBudgetError):
        mate = solve(problem)
    return {"type": "done", "mate": None if mate is None else mate.id}


def checked_start(start: Message, puzzle: str) -> Message:
    if (start["puzzle"], start["protocol"]) != (puzzle, PROTOCOL):
        sys.exit(
            f"this solver is for {puzzle} in protocol {PROTOCOL}, "
            f"not for {start['puzzle']} in protocol {start['protocol']}"
        )
    return start


@contextmanager
def serving() -> Iterator[Channel]:
    if sys.stdin.isatty():
        sys.exit(f'rooklab runs this program: give it --solver "python3 {sys.argv[0]}"')
    channel = standard_channel()
    try:
        files = filter(None, map(own_file, sys.modules.copy().values()))
        with redirect_stdout(sys.stderr), reporting_sources(channel, files):
            yield channel
    except Error as error:
        channel.send({"type": "abort", "cause": str(error)})


@contextmanager
def reporting_sources(channel: Channel, files: Iterable[str]) -> Iterator[None]:
    """Tells rooklab that the solver is made of `files`, and what it imports in this block."""
    channel.send({"type": "sources", "files": sorted(files)})
    reporter = _ImportReporter(channel)
    sys.meta_path.insert(0, reporter)
    try:
        yield
    finally:
        sys.meta_path.remove(reporter)


class _ImportReporter:
    """Reports a module before it is run, since it might fail or never end."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec:
                if spec.origin and is_own(name, spec.origin):
                    file = str(Path(spec.origin).absolute())
                    self.channel.send({"type": "sources", "files": [file]})
                return spec
        return None


def own_file(module: object) -> str | None:
    """The file of a module, if it is the user's own."""
    if not issubclass(type(module), ModuleType):
        return None
    # A plain `getattr` would load a lazy module.
    variables = object.__getattribute__(module, "__dict__")
    name, file = variables.get("__name__"), variables.get("__file__")
    if isinstance(name, str) and isinstance(file, str) and is_own(name, file):
        return str(Path(file).absolute())
    return None


def is_own(module: str, file: str) -> bool:
    """Whether a module is the user's, and not of Python, an installed package or rooklab."""
    return not (
        module.partition(".")[0] == "rooklab"
        or "site-packages" in file
        or "dist-packages" in file
        or file.startswith(_PYTHONS_OWN)
        or not Path(file).is_file()
    )


@cache
def standard_channel() -> Channel:
    """Takes standard output for itself. What a library in C prints goes to standard error too."""
    writer = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    writer.write(b"\n")  # Something may have been printed without a line end.
    return Channel(sys.stdin.buffer, writer)


def _cells(board: str) -> list[str]:
    return board.replace("/", " ").split()


def _position(place: Message) -> Position | None:
    if "king" not in place:
        return None
    return Position(tuple(place["king"]), tuple(place["rook"]), tuple(place["black"]))


def _check_state(state: object) -> None:
    """Names the first value that JSON cannot hold, and warns of a key that it would change."""
    changed_keys = []

    def visit(value: object, path: str) -> None:
        if isinstance(value, dict):
            for key, item in value.items():
                if key is None or isinstance(key, (int, float)):
                    changed_keys.append(f"the key {key} of {path}")
                elif not isinstance(key, str):
                    raise Error(f"{path} has the key {key!r}, which JSON cannot hold; use str(key)")
                visit(item, f"{path}[{key!r}]")
        elif isinstance(value, (list, tuple)):
            for index, item in enumerate(value):
                visit(item, f"{path}[{index}]")
        elif isinstance(value, float) and not math.isfinite(value):
            raise Error(f"{path} is {value}, which JSON cannot hold; use None or a large number")
        elif value is not None and not isinstance(value, (str, int, float)):
            kind = f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")
            remedy = "call its .tolist()" if hasattr(value, "tolist") else "use lists and dicts"
            raise Error(f"{path} is a {kind}, which JSON cannot hold; {remedy}")

    visit(state, "problem.state")
    if changed_keys:
        warn_once(f"{changed_keys[0]} will come back as text, as JSON's keys do; use str(key)")


@cache
def warn_once(warning: str) -> None:
    print(f"warning: {warning}", file=sys.stderr)


def _defer_to_package() -> None:
    """Puts the installed package, if there is one, in the place of this file, which hides it."""
    for folder in sys.path:
        spec = PathFinder.find_spec("rooklab", [folder])
        if spec and spec.loader and spec.submodule_search_locations:
            package = sys.modules["rooklab"] = module_from_spec(spec)
            spec.loader.exec_module(package)
            return


if __name__ == "rooklab" and not TYPE_CHECKING:

    def __getattr__(name):
        advice = "agents need the package `rooklab`, which is not installed for " + sys.executable
        raise AttributeError(f"rooklab.py has no {name!r}; {advice}")

    _defer_to_package()
