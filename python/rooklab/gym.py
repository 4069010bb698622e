"""The endgame as a Gymnasium environment, alone or as a vector of many games.

In an agent's `learn`, `env.gym()` gives one whose steps rooklab counts. The game by itself is

    gymnasium.make("rooklab.gym:rooklab/Endgame-v0", size=8, defender="scripted")
    gymnasium.make_vec("rooklab.gym:rooklab/Endgame-v0", num_envs=1024, size=8)

An observation is one position of `rooklab.Game`, and the actions are the same as there. The reward
is 1 for a mate, -1 for a stalemate or a lost rook, and otherwise 0. An illegal action loses too: it
ends the game with -1, and costs nothing. A game is truncated after `max_episode_steps`, and on
arriving at the start of a test problem. `info` has the "outcome" by name, and the "action_mask".
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._game import HELD_OUT, Booleans, Game, Integers, Rules, as_actions, as_positions, draw_seed

try:
    import gymnasium
    from gymnasium.vector import AutoresetMode
    from gymnasium.vector.utils import batch_space
except ImportError as missing:
    advice = "rooklab.gym needs Gymnasium 1.1 or later: pip install --upgrade gymnasium"
    raise ImportError(advice) from missing

Info = dict[str, Any]

# By the number of an outcome.
OUTCOMES = ["continues", "mate", "stalemate", "rook-lost", "held-out", "illegal"]
REWARDS = [0.0, 1.0, -1.0, -1.0, 0.0, -1.0]
ILLEGAL = OUTCOMES.index("illegal")

_OUTCOMES, _REWARDS = np.array(OUTCOMES), np.array(REWARDS)
_NO_GAME = "no game is under way; call reset first"


class EndgameEnv(gymnasium.Env[Integers, np.int64]):
    """`reset` draws a random start, unless it gets `options={"position": [...]}`."""

    metadata = {"render_modes": ["ansi"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        size: int = 8,
        defender: str = "scripted",
        origin: str = "top-left",
        render_mode: str | None = None,
        *,
        rules: Rules | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        """`gymnasium.make` keeps to its limit with a wrapper, and gives none here."""
        self._game = rules or Game(size, defender, origin)
        self.render_mode, self.max_episode_steps = render_mode, _checked(max_episode_steps)
        self.observation_space, self.action_space = _spaces(self._game.size)
        self._position, self._moves, self._is_over = b"", 0, True

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Integers, Info]:
        super().reset(seed=seed)
        given = (options or {}).get("position")
        start = None if given is None else as_positions([given])[0].tolist()
        position, observation, mask, _ = self._game._rules.begin(start, draw_seed(self.np_random))
        self._position, self._moves, self._is_over = position, 0, False
        return observation, {"outcome": "continues", "action_mask": mask}

    def step(self, action: np.int64 | int) -> tuple[Integers, float, bool, bool, Info]:
        if self._is_over:
            raise gymnasium.error.ResetNeeded(_NO_GAME)
        position, observation, mask, outcome = self._game._rules.play(self._position, action)
        moves = self._moves + 1
        # After an illegal action the position stands, so a checker may go on with random ones.
        self._position, self._moves, self._is_over = position, moves, 0 < outcome < ILLEGAL
        reward, info = REWARDS[outcome], {"outcome": OUTCOMES[outcome], "action_mask": mask}
        is_cut = outcome == HELD_OUT or moves == self.max_episode_steps
        return observation, reward, reward != 0, is_cut, info

    def action_masks(self) -> Booleans:
        """Which actions are legal now, as sb3-contrib's MaskablePPO asks for them."""
        return self._game._rules.mask(None if self._is_over else self._position)

    def render(self) -> str:
        """The board as in a problem file."""
        return _diagram(self._position, self._game.size)


class EndgameVectorEnv(gymnasium.vector.VectorEnv[Integers, Integers, NDArray[Any]]):
    """Games that advance together. One that has ended begins anew at the next step, which ignores
    its action and costs nothing. `options={"reset_mask": ...}` begins just some games at once.
    """

    metadata = {**EndgameEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        size: int = 8,
        defender: str = "scripted",
        origin: str = "top-left",
        render_mode: str | None = None,
        *,
        rules: Rules | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        if num_envs < 1:
            raise ValueError(f"num_envs must be 1 or more, not {num_envs}")
        self._game, self.num_envs = rules or Game(size, defender, origin), num_envs
        self.render_mode, self.max_episode_steps = render_mode, _checked(max_episode_steps)
        self.single_observation_space, self.single_action_space = _spaces(self._game.size)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._positions = np.zeros((num_envs, 6), np.int64)
        self._masks = np.zeros((num_envs, 8 + 2 * self._game.size), np.int8)
        self._moves, self._are_over = np.zeros(num_envs, np.int64), np.ones(num_envs, np.bool_)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Integers, Info]:
        super().reset(seed=seed)
        if unknown := set(options or ()) - {"reset_mask"}:
            raise ValueError(f"a vector's only option is 'reset_mask', not {unknown.pop()!r}")
        chosen = np.array((options or {}).get("reset_mask", [True] * self.num_envs))
        if chosen.dtype != np.bool_ or chosen.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} booleans")
        starts = self._game._rules.starts(int(chosen.sum()), draw_seed(self.np_random))
        self._positions[chosen], self._masks[chosen] = starts, self._game.legal(starts)
        self._moves[chosen], self._are_over[chosen] = 0, False
        return self._positions.copy(), self._info(np.zeros(self.num_envs, np.int64), chosen)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Integers, NDArray[np.float64], Booleans, Booleans, Info]:
        if not self._positions[0, 0]:
            raise gymnasium.error.ResetNeeded(_NO_GAME)
        actions, seed = as_actions(actions, self.num_envs), draw_seed(self.np_random)
        positions, masks, outcomes = self._game._rules.play_all(
            self._positions, actions, self._are_over, seed
        )
        rewards, moves = _REWARDS[outcomes], np.where(self._are_over, 0, self._moves + 1)
        have_ended, are_cut = rewards != 0, outcomes == HELD_OUT
        if self.max_episode_steps:
            are_cut |= moves == self.max_episode_steps
        self._positions, self._masks = positions, masks
        self._moves, self._are_over = moves, have_ended | are_cut
        info = self._info(outcomes, np.ones(self.num_envs, np.bool_))
        return positions.copy(), rewards, have_ended, are_cut, info

    def action_masks(self) -> Booleans:
        """Which actions are legal now in each game."""
        return self._masks.astype(np.bool_)

    def render(self) -> tuple[str, ...]:
        return tuple(_diagram(position, self._game.size) for position in self._positions.tolist())

    def _info(self, outcomes: Integers, given: Booleans) -> Info:
        """Gymnasium has a mask beside each entry, of the games that it is given for."""
        entries = {"outcome": _OUTCOMES[outcomes], "action_mask": self._masks.copy()}
        return {**entries, "_outcome": given, "_action_mask": given.copy()}


def _spaces(size: int) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
    # Coordinates count from 1, but not every library can take a space that does.
    return gymnasium.spaces.MultiDiscrete([size + 1] * 6), gymnasium.spaces.Discrete(8 + 2 * size)


def _checked(limit: int | None) -> int | None:
    """To Gymnasium, -1 is no limit."""
    if limit is not None and limit < 1 and limit != -1:
        raise ValueError(f"max_episode_steps must be 1 or more, or -1 for no limit, not {limit}")
    return limit


def _diagram(position: Iterable[int], size: int) -> str:
    numbers = list(position)
    pieces = dict(zip(zip(numbers[::2], numbers[1::2]), ["WK", "WR", "BK"]))
    lines = range(1, size + 1)
    return "".join(" ".join(pieces.get((x, y), "--") for x in lines) + "\n" for y in lines)


gymnasium.register(
    "rooklab/Endgame-v0",
    entry_point="rooklab.gym:EndgameEnv",
    vector_entry_point="rooklab.gym:EndgameVectorEnv",
    max_episode_steps=80,
)
