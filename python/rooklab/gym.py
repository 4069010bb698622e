"""The endgame as a Gymnasium environment.

In an agent's `learn`, `env.gym()` gives one whose steps rooklab counts. The game by itself is

    gymnasium.make("rooklab.gym:rooklab/Endgame-v0", size=8, defender="scripted")
"""

from __future__ import annotations

import weakref
from typing import Any

import numpy as np

from . import _program
from ._game import CONTINUES, HELD_OUT, MATE, Booleans, Game, Integers, moved
from ._solver import Closed, Error

try:
    import gymnasium
except ImportError as missing:
    raise ImportError("rooklab.gym needs Gymnasium: pip install gymnasium") from missing

Info = dict[str, Any]

OUTCOMES = ["continues", "mate", "stalemate", "rook-lost", "held-out"]
MOVES_FOR_EACH_ROW = 10


class EndgameEnv(gymnasium.Env[Integers, np.int64]):
    """An observation is one position of `rooklab.Env`, and the actions are the same as there.

    The reward is 1 for a mate, -1 for a stalemate or a lost rook, and otherwise 0. An illegal
    action loses too: it ends the game with -1, and costs nothing. A game is truncated after
    `10 * size` moves, or by a step from the start of a test problem. `info` has the "outcome" by
    name, and the "action_mask".

    `reset` draws a random start, unless it gets `options={"position": [...]}`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 2}  # noqa: RUF012

    def __init__(self, game: Game, render_mode: str | None = "ansi") -> None:
        self._game, self.render_mode = game, render_mode
        # Coordinates count from 1, but not every library can take a space that does.
        self.observation_space = gymnasium.spaces.MultiDiscrete([game.size + 1] * 6)
        self.action_space = gymnasium.spaces.Discrete(8 + 2 * game.size)
        self._position = np.zeros(6, np.int64)
        self._legal: Booleans | None = None  # While a game is under way.
        self._moves = 0

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Integers, Info]:
        super().reset(seed=seed)
        given = (options or {}).get("position")
        start = self._game._starts(1, self.np_random) if given is None else np.array([given])
        self._legal = self._game.legal(start)[0]
        self._position, self._moves = start[0].astype(np.int64), 0
        return self._position.copy(), self._info("continues")

    def step(self, action: np.int64 | int) -> tuple[Integers, float, bool, bool, Info]:
        if not self.action_space.contains(action):
            raise ValueError(f"{action!r} is not an action of {self.action_space}")
        if self._legal is None:
            raise gymnasium.error.ResetNeeded("no game is under way; call reset first")
        if not self._legal[action]:
            return self._position.copy(), -1.0, True, False, self._info("illegal")
        [after], [outcome] = self._game.step([self._position], [int(action)])
        self._moves += 1
        if outcome in (CONTINUES, HELD_OUT):
            self._position, self._legal = after, self._game.legal([after])[0]
            is_cut = outcome == HELD_OUT or self._moves >= MOVES_FOR_EACH_ROW * self._game.size
            return after.copy(), 0.0, False, bool(is_cut), self._info(OUTCOMES[outcome])
        final = np.array(moved(after, int(action), self._game.size), np.int64)
        self._position, self._legal = final, None
        reward = 1.0 if outcome == MATE else -1.0
        return final.copy(), reward, True, False, self._info(OUTCOMES[outcome])

    def action_masks(self) -> Booleans:
        """Which actions are legal now, as sb3-contrib's MaskablePPO asks for them."""
        if self._legal is None:
            return np.zeros(8 + 2 * self._game.size, np.bool_)
        return self._legal.copy()

    def render(self) -> str | None:
        """The board as in a problem file."""
        if self.render_mode is None:
            return None
        pieces = dict(zip(map(tuple, self._position.reshape(3, 2).tolist()), ["WK", "WR", "BK"]))
        lines = range(1, self._game.size + 1)
        return "".join(" ".join(pieces.get((x, y), "--") for x in lines) + "\n" for y in lines)

    def _info(self, outcome: str) -> Info:
        # `Discrete.sample` takes a mask of this type.
        return {"outcome": outcome, "action_mask": self.action_masks().astype(np.int8)}


class StandaloneEnv(EndgameEnv):
    """The game outside any run, with no limit on its steps. It has a rooklab process of its own."""

    def __init__(
        self,
        size: int = 8,
        defender: str = "scripted",
        origin: str = "top-left",
        render_mode: str | None = "ansi",
    ) -> None:
        flags = _program.flags({"size": size, "defender": defender, "origin": origin})
        program = _program.Program(["env", *flags], talks=True)
        self._stop = weakref.finalize(self, program.stop)
        try:
            super().__init__(Game(program.channel, program.channel.receive()), render_mode)
        except Closed:
            raise program.wait() or Error("rooklab has ended") from None

    def close(self) -> None:
        self._stop()


gymnasium.register("rooklab/Endgame-v0", "rooklab.gym:StandaloneEnv")
