"""The rules of both puzzles, on arrays."""

from __future__ import annotations

import base64
from typing import TYPE_CHECKING, NoReturn, SupportsFloat, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._solver import Message, Metrics

if TYPE_CHECKING:
    from .gym import EndgameEnv, EndgameVectorEnv

Integers = NDArray[np.int64]
Booleans = NDArray[np.bool_]

CONTINUES, MATE, STALEMATE, ROOK_LOST, HELD_OUT = range(5)
MOVES_FOR_EACH_ROW = 10


class Rules:
    """What a `Game` and an `Env` share.

    Positions are integers of shape `(count, 6)`: x and y of the white king, the rook and the black
    king, from 1 at the top left. Actions 0 to 7 move the king in reading order (up left, up, up
    right, left, …). `7 + x` takes the rook to column x, and `7 + size + y` to row y.
    """

    size: int
    _rules: _native.Game

    def legal(self, positions: ArrayLike) -> Booleans:
        """Which of the `8 + 2 * size` actions are legal in each position. This costs nothing."""
        return self._rules.legal(as_positions(positions))

    def step(self, positions: ArrayLike, actions: ArrayLike) -> tuple[Integers, Integers]:
        """Plays an action in each position, and Black's reply.

        Returns the positions after that, and the outcomes. Where the outcome is not `CONTINUES`,
        the position is the one that was given. Raises `ValueError` if a position or an action is
        illegal.

        In an `Env` each row costs one position, and a batch that costs more than `left` raises
        `OutOfBudgetError`. A batch that is refused costs nothing. `HELD_OUT` says that a position
        is the start of a test problem, so the move was neither played nor counted.
        """
        positions = as_positions(positions)
        return self._rules.step(positions, as_actions(actions, len(positions)))


class Game(Rules):
    """The endgame outside any run, where nothing is counted."""

    def __init__(self, size: int = 8, defender: str = "scripted", origin: str = "top-left") -> None:
        self._rules = _native.Game(size, defender, origin)
        self.size, self.defender, self.origin = self._identity = int(size), defender, origin

    def __reduce__(self) -> tuple[type[Game], tuple[int, str, str]]:
        return type(self), self._identity

    def __repr__(self) -> str:
        return f"rooklab.Game({self.size}, {self.defender!r}, {self.origin!r})"

    def starts(self, count: int, seed: int = 0) -> Integers:
        """Random legal positions, which are the same for the same `seed`."""
        return self._rules.starts(_natural("count", count), _natural("seed", seed))

    def shortest(self, positions: ArrayLike) -> Integers:
        """The white moves of the shortest mate from each position, or -1 if there is none.

        The first call works out the whole game, which above 16×16 takes up to 1 GB.
        """  # noqa: RUF002
        return self._rules.shortest(as_positions(positions))


class Env(Rules):
    """The endgame for one epoch of learning, in which every move is counted."""

    def __init__(self, start: Message, learn: Message) -> None:
        epoch = learn["left"], base64.b64decode(learn["held_out"])
        self._rules = _native.Game(learn["size"], start["defender"], start["origin"], epoch)
        self.size = learn["size"]
        self.seed: int = learn["seed"]  # The run's, the same in every epoch.
        self.epoch: int = learn["epoch"]  # From 1.
        # Those to train on. Users' arithmetic on bytes would overflow without a word.
        self.problems = as_positions(
            np.frombuffer(base64.b64decode(learn["problems"]), np.uint8).reshape(-1, 6)
        )
        self._metrics = Metrics()
        # An agent is likely to seed a generator of its own like this, and needs other numbers.
        self._random = np.random.default_rng(
            np.random.SeedSequence([self.seed, self.epoch]).spawn(1)[0]
        )

    def __deepcopy__(self, _: object) -> Env:
        """A copy of a Gymnasium environment pays from the same allowance."""
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "an Env serves one epoch in one process, and cannot be pickled; "
            "for many games at once, use env.gym(num_envs=...)"
        )

    @property
    def left(self) -> int:
        """The positions that this epoch may still generate."""
        return self._rules.left

    def starts(self, count: int) -> Integers:
        """Random legal positions, never the start of a test problem. This costs nothing."""
        return self._rules.starts(_natural("count", count), draw_seed(self._random))

    def log(self, /, **values: SupportsFloat) -> None:
        """Notes figures of your own, as in `log(loss=0.3)`. `metrics.csv` gets each one's mean."""
        self._metrics.log(**values)

    @overload
    def gym(self, *, max_episode_steps: int | None = None) -> EndgameEnv: ...
    @overload
    def gym(self, num_envs: int, *, max_episode_steps: int | None = None) -> EndgameVectorEnv: ...
    def gym(
        self, num_envs: int | None = None, *, max_episode_steps: int | None = None
    ) -> EndgameEnv | EndgameVectorEnv:
        """The same game at the same cost, as a `gymnasium.Env` or a vector of `num_envs` games.

        A game is truncated after `max_episode_steps`, which is `10 * size` unless it is given.
        """
        from .gym import EndgameEnv, EndgameVectorEnv

        limit = MOVES_FOR_EACH_ROW * self.size if max_episode_steps is None else max_episode_steps
        game: EndgameEnv | EndgameVectorEnv
        if num_envs is None:
            game = EndgameEnv(rules=self, max_episode_steps=limit)
        else:
            game = EndgameVectorEnv(num_envs, rules=self, max_episode_steps=limit)
        game.np_random = np.random.default_rng(draw_seed(self._random))
        return game


def score(boards: ArrayLike, teams: int = 5) -> tuple[Integers, NDArray[np.float64]]:
    """The attack count of each of teams' boards, and the value of its weakest team.

    `boards` has the shape `(count, size, size)`. A cell is 0 if it is empty, and otherwise
    `1 + 5 * team + kind`. Both count from 0; the kinds are pawn, knight, bishop, rook and queen.
    """
    boards = integers("boards", boards)
    if boards.ndim != 3 or boards.shape[1] != boards.shape[2]:
        raise ValueError(f"boards must have the shape (count, size, size), not {boards.shape}")
    return _native.score(boards, _natural("teams", teams))


def draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(2**53))


def as_positions(positions: ArrayLike) -> Integers:
    array = integers("coordinates", positions)
    if array.shape[1:] != (6,) and array.shape != (0,):
        raise ValueError(f"positions must have the shape (count, 6), not {array.shape}")
    return array.reshape(-1, 6)


def as_actions(actions: ArrayLike, count: int) -> Integers:
    array = integers("actions", actions)
    if array.shape != (count,):
        raise ValueError(f"actions must have the shape {(count,)}, not {array.shape}")
    return array


def integers(name: str, values: ArrayLike) -> Integers:
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    return np.asarray(array, np.int64, order="C")


def _natural(name: str, number: int) -> int:
    if not 0 <= number < 2**64:
        raise ValueError(f"{name} must be from 0 to 2**64 - 1, not {number}")
    return number
