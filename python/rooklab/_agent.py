"""Agents, and their side of the protocol."""

from __future__ import annotations

import base64
import copy
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _solver
from ._game import Booleans, Env, Integers
from ._solver import Channel, Error, Node, OutOfBudgetError, Problem, Square

LARGEST_STATE_MIB = 256
KING_STEPS = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]


class Agent:
    """Something that plays the endgame. Define `act` or `solve`, and the other three to learn.

    `__init__` gets the run's parameters as keywords. rooklab makes a new instance for each epoch
    and each measurement, so an agent remembers only what `save` returns.
    """

    def learn(self, env: Env) -> None:
        """Learns for one epoch, which an `OutOfBudgetError` ends too."""

    def act(self, positions: Integers, legal: Booleans) -> ArrayLike:
        """An action for each position. `legal` is what `Env.legal` gives for them."""
        raise NotImplementedError(f"{type(self).__name__} must define act or solve")

    def solve(self, problem: Problem) -> Node | None:
        """Returns a mate, or None. This follows `act` until the game ends or repeats itself."""
        node, seen = problem.start, set()
        while node.position and node.position not in seen:
            seen.add(node.position)
            position = [line for square in node.position for line in square]
            names = _move_names(node.position.king, node.position.rook, problem.size)
            moves = problem.moves(node)
            legal = np.array([[name in moves for name in names]])
            chosen = np.ravel(self.act(np.array([position], np.int64), legal.copy()))
            allowed = np.flatnonzero(legal).tolist()
            if chosen.size != 1 or chosen[0] not in allowed:
                raise ValueError(f"act chose {chosen} for {position}, not one of {allowed}")
            [node] = problem.try_moves(node, [names[int(chosen[0])]])
        return node if node.is_mate else None

    def save(self) -> bytes:
        """All that the agent has learnt, in at most 256 MiB."""
        return b""

    def load(self, data: bytes) -> None:
        """Takes on what `save` returned. It is not called before the first epoch."""


Solver = type[Agent] | Callable[[Problem], Node | None]


def serve(solver: Solver) -> None:
    """Makes this program a `--solver`, for a subclass of `Agent` or a function like its `solve`."""
    answer = answerer(solver)
    with _solver.serving() as channel:
        answer(channel)


def answerer(solver: Solver) -> Callable[[Channel], None]:
    """What answers rooklab's messages for `solver`."""
    if isinstance(solver, type):
        if issubclass(solver, Agent):
            return Host(solver).answer
        raise TypeError(f"{solver.__name__} must be a subclass of rooklab.Agent")
    if isinstance(solver, Agent):
        raise TypeError(f"give the class {type(solver).__name__}, and its arguments as parameters")
    if not callable(solver):
        raise TypeError(f"an agent is a subclass of rooklab.Agent or a function, not {solver!r}")
    return lambda channel: _solver.answer_problems(solver, channel)


class Host:
    """Makes instances of an agent, and lets them learn and play as rooklab asks."""

    def __init__(self, kind: type[Agent]) -> None:
        self.kind = kind
        self.agent: Agent | None = None
        self.state: bytes | None = None

    def answer(self, channel: Channel) -> None:
        for message in channel:
            if message["type"] == "start":
                start = _solver.checked_start(message, "endgame")
                channel.send({"type": "agent", "name": self.kind.__name__})
            elif message["type"] == "load":
                if "state" in message:
                    self.state = base64.b64decode(message.pop("state"))
                start["epoch"] = message["epoch"]
                self.agent = self.load(start.get("params", {}))
                channel.send({"type": "loaded"})
            elif self.agent is None:
                continue  # rooklab sent this before it knew that it has an agent.
            elif message["type"] == "learn":
                env = Env(start, message)
                self.state = self.learn(self.agent, env)
                state = base64.b64encode(self.state).decode()
                figures = {"spent": env._rules.close(), "metrics": env._metrics.means()}
                channel.send({"type": "learnt", "state": state, **figures})
            elif message["type"] == "problem":
                channel.send(_solver.attempt(self.agent.solve, Problem(start, message, channel)))

    def load(self, params: dict[str, Any]) -> Agent:
        return restore(self.kind, params, self.state)

    def learn(self, agent: Agent, env: Env) -> bytes:
        name = self.kind.__name__
        with suppress(OutOfBudgetError):
            agent.learn(env)
        if defines(self.kind, "learn") and not (
            defines(self.kind, "save") and defines(self.kind, "load")
        ):
            _solver.warn_once(f"{name} forgets all that it learns, unless it defines save and load")
        state: object = agent.save()
        if not isinstance(state, (bytes, bytearray, memoryview)):
            raise Error(f"{name}.save must return bytes, not {type(state).__name__}")
        state = bytes(state)
        if len(state) > LARGEST_STATE_MIB << 20:
            raise Error(
                f"{name}.save returned {len(state):,} bytes, and a state may have "
                f"{LARGEST_STATE_MIB} MiB; save less, or compress it"
            )
        return state


Own = TypeVar("Own", bound=Agent)


def restore(kind: type[Own], params: dict[str, Any], state: bytes | None) -> Own:
    check_params(kind, params)
    agent = kind(**copy.deepcopy(params))
    if state is not None:
        agent.load(state)
    return agent


def defines(kind: type[Agent], method: str) -> bool:
    return getattr(kind, method) is not getattr(Agent, method)


def check_params(kind: type[Agent], params: dict[str, Any], *, are_all: bool = True) -> None:
    signature = inspect.signature(kind)
    try:
        (signature.bind if are_all else signature.bind_partial)(**params)
    except TypeError as error:
        known = ", ".join(signature.parameters) or "none"
        raise Error(f"{kind.__name__}: {error}; its parameters are: {known}") from None


@lru_cache(maxsize=4096)
def _move_names(king: Square, rook: Square, size: int) -> list[str]:
    """The move of each action, such as "h7c7", whether or not it is legal."""

    def name(start: Square, end: Square) -> str:
        return "".join(f"{chr(ord('a') + x - 1)}{size + 1 - y}" for x, y in (start, end))

    lines = range(1, size + 1)
    return [
        *(name(king, (king[0] + dx, king[1] + dy)) for dx, dy in KING_STEPS),
        *(name(rook, (x, rook[1])) for x in lines),
        *(name(rook, (rook[0], y)) for y in lines),
    ]
