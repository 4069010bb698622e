"""Positions and actions as arrays, and the requests that rooklab answers while an agent learns."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._solver import Channel, Message, OutOfBudgetError

Integers = NDArray[np.int64]
Booleans = NDArray[np.bool_]

CONTINUES, MATE, STALEMATE, ROOK_LOST, HELD_OUT = range(5)
KING_STEPS = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]


class Game:
    """The rules, as rooklab applies and counts them."""

    def __init__(self, channel: Channel, learn: Message) -> None:
        self.size: int = learn["size"]
        self.left: int = learn["left"]  # The positions that may still be generated.
        self._channel = channel

    def __deepcopy__(self, _: object) -> Game:
        """A copy of a Gymnasium environment pays from the same allowance."""
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Env serves one epoch in one process, and cannot be pickled")

    def legal(self, positions: ArrayLike) -> Booleans:
        """Which of the `8 + 2 * size` actions are legal in each position. This costs nothing."""
        reply = self._ask({"type": "legal", "positions": encode(self._positions(positions))})
        return decode(reply["legal"]).astype(np.bool_).reshape(-1, 8 + 2 * self.size)

    def step(self, positions: ArrayLike, actions: ArrayLike) -> tuple[Integers, Integers]:
        """Plays an action in each position, and Black's reply. Each row costs one position.

        Returns the positions after that, and the outcomes. Where the outcome is not `CONTINUES`,
        the position is the one that was given. `HELD_OUT` says that it is the start of a test
        problem, so the move was neither played nor counted.

        Raises `OutOfBudgetError` if the batch costs more than `left`, and `ValueError` if a
        position or an action is illegal. Then nothing is played or counted.
        """
        positions = self._positions(positions)
        actions = _integers("actions", actions, range(8 + 2 * self.size))
        if actions.shape != (len(positions),):
            raise ValueError(
                f"actions must have the shape {(len(positions),)}, not {actions.shape}"
            )
        request = {"type": "step", "positions": encode(positions), "actions": encode(actions)}
        reply = self._ask(request)
        self.left = min(self.left, reply["left"])
        return decode(reply["after"]).reshape(-1, 6), decode(reply["outcomes"])

    def _starts(self, count: int, random: np.random.Generator) -> Integers:
        if count < 0:
            raise ValueError(f"count must be 0 or more, not {count}")
        request = {"type": "starts", "count": int(count), "seed": int(random.integers(2**53))}
        return decode(self._ask(request)["positions"]).reshape(-1, 6)

    def _positions(self, positions: ArrayLike) -> Integers:
        positions = _integers("coordinates", positions, range(1, self.size + 1))
        if positions.shape[1:] != (6,) and positions.shape != (0,):
            raise ValueError(f"positions must have the shape (count, 6), not {positions.shape}")
        return positions

    def _ask(self, request: Message) -> Message:
        reply = self._channel.ask(request)
        if reply["type"] == "out-of-budget":
            raise OutOfBudgetError(f"the batch costs {reply['cost']}, and {self.left} are left")
        if reply["type"] == "refused":
            raise ValueError(reply["cause"])
        return reply


def moved(position: Sequence[int], action: int, size: int) -> list[int]:
    """Where the pieces stand when White has played `action`, and Black has not yet replied."""
    after = list(position)
    if action < 8:
        after[0] += KING_STEPS[action][0]
        after[1] += KING_STEPS[action][1]
    elif action < 8 + size:
        after[2] = action - 7
    else:
        after[3] = action - 7 - size
    return after


def encode(array: Integers) -> str:
    return base64.b64encode(array.astype(np.uint8).tobytes()).decode()


def decode(text: str) -> Integers:
    # Users' arithmetic on bytes would overflow without a word.
    return np.frombuffer(base64.b64decode(text), np.uint8).astype(np.int64)


def _integers(name: str, values: ArrayLike, allowed: range) -> Integers:
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    wrong = array[(array < allowed[0]) | (array > allowed[-1])]
    if wrong.size:
        raise ValueError(
            f"{name} must be from {allowed[0]} to {allowed[-1]}, but one is {wrong[0]}"
        )
    return array
