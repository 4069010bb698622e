"""The agent of a stored run."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _components, _native
from ._agent import Agent, Own, restore
from ._call import Call, in_keywords
from ._components import Heuristic
from ._game import Integers, as_positions
from ._solver import Error

# Of the boards that there are.
ACTIONS = {8 + 2 * size for size in range(4, 27)}


class Trained:
    """A built-in agent with all that its run has learnt. Nothing that it does here is counted."""

    def __init__(self, run: str | os.PathLike[str], heuristic: Heuristic | str | None) -> None:
        with Call() as call:
            name = None if heuristic is None else call.name("heuristic", heuristic)
        if isinstance(heuristic, str) and ".py:" in heuristic:
            call.components.append(_components.imported("heuristic", heuristic, Path()))
        try:
            self._agent = _native.Trained(run, name, next(iter(call.components), None))
        except Error as error:
            raise Error(in_keywords(str(error))) from None
        self.size: int = self._agent.size  # The side of the board that it was trained on.
        # It may be a part of another run's code, as its heuristic.
        self._identity = self._agent.identity

    def estimate(self, positions: ArrayLike, size: int | None = None) -> NDArray[np.float32]:
        """The white moves to mate that it expects from each position, on its board or another."""
        return self._agent.estimate(as_positions(positions), self.size if size is None else size)

    def act(self, positions: ArrayLike, legal: ArrayLike) -> Integers:
        """Its action in each position, among those that `legal` allows.

        The policy goes by its network. A search plays the first move of the mate that it finds.
        """
        positions, legal = as_positions(positions), np.asarray(legal, np.bool_)
        if legal.ndim != 2 or len(legal) != len(positions) or legal.shape[1] not in ACTIONS:
            shape = len(positions), 8 + 2 * self.size
            raise ValueError(f"legal must have a shape such as {shape}, not {legal.shape}")
        return self._agent.act(positions, legal, (legal.shape[1] - 8) // 2)


@overload
def load(run: str | os.PathLike[str], *, heuristic: Heuristic | str | None = None) -> Trained: ...
@overload
def load(run: str | os.PathLike[str], agent: type[Own]) -> Own: ...
def load(
    run: str | os.PathLike[str],
    agent: type[Own] | None = None,
    *,
    heuristic: Heuristic | str | None = None,
) -> Trained | Own:
    """The agent of a run, which may be in progress.

    A run holds none of your code. For an `Agent` of your own give its class, and you get an
    instance with the run's parameters and state. Give a `heuristic` of your own again too.
    """
    if agent is None:
        return Trained(run, heuristic)
    if not (isinstance(agent, type) and issubclass(agent, Agent)):
        raise TypeError(f"load needs a subclass of rooklab.Agent or heuristic=, not {agent!r}")
    if heuristic is not None:
        raise TypeError("an Agent of your own has no heuristic; leave that out")
    params, state = _native.saved_agent(run)
    return restore(agent, json.loads(params), state)
