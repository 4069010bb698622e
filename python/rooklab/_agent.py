"""Agents, the environment that they learn in, and their side of the protocol."""

from __future__ import annotations

import base64
import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Optional, Union

import numpy as np
from numpy.typing import ArrayLike

from . import _solver
from ._game import Booleans, Game, Integers, decode, moved
from ._solver import Channel, Error, Message, Node, OutOfBudgetError, Problem

if TYPE_CHECKING:
    from .gym import EndgameEnv

LARGEST_STATE_MIB = 256


class Env(Game):
    """The game for one epoch of learning.

    Positions are integers of shape `(count, 6)`: x and y of the white king, the rook and the black
    king, from 1 at the top left. Actions 0 to 7 move the king in reading order (up left, up, up
    right, left, …). `7 + x` takes the rook to column x, and `7 + size + y` to row y.
    """

    def __init__(self, channel: Channel, learn: Message) -> None:
        super().__init__(channel, learn)
        self.seed: int = learn["seed"]  # The run's, the same in every epoch.
        self.epoch: int = learn["epoch"]  # From 1.
        self.problems: Integers = decode(learn["problems"]).reshape(-1, 6)  # Those to train on.
        # An agent is likely to seed a generator of its own like this, and needs other numbers.
        self._random = np.random.default_rng(
            np.random.SeedSequence([self.seed, self.epoch]).spawn(1)[0]
        )

    def starts(self, count: int) -> Integers:
        """Random legal positions, never the start of a test problem. This costs nothing."""
        return self._starts(count, self._random)

    def gym(self) -> EndgameEnv:
        """The same game, at the same cost, as a `gymnasium.Env`."""
        from .gym import EndgameEnv

        game = EndgameEnv(self)
        game.np_random = np.random.default_rng(self._random.integers(2**53))
        return game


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
            names, moves = _move_names(position, problem.size), problem.moves(node)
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


Solver = Union[type[Agent], Callable[[Problem], Optional[Node]]]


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
                self.state = self.learn(self.agent, Env(channel, message))
                channel.send({"type": "learnt", "state": base64.b64encode(self.state).decode()})
            elif message["type"] == "problem":
                channel.send(_solver.attempt(self.agent.solve, Problem(start, message, channel)))

    def load(self, params: dict[str, Any]) -> Agent:
        check_params(self.kind, params)
        agent = self.kind(**params)
        if self.state is not None:
            agent.load(self.state)
        return agent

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


def defines(kind: type[Agent], method: str) -> bool:
    return getattr(kind, method) is not getattr(Agent, method)


def check_params(kind: type[Agent], params: dict[str, Any], *, are_all: bool = True) -> None:
    signature = inspect.signature(kind)
    try:
        (signature.bind if are_all else signature.bind_partial)(**params)
    except TypeError as error:
        known = ", ".join(signature.parameters) or "none"
        raise Error(f"{kind.__name__}: {error}; its parameters are: {known}") from None


def _move_names(position: list[int], size: int) -> list[str]:
    """The move of each action, such as "h7c7", whether or not it is legal."""

    def square(pieces: list[int], action: int) -> str:
        x, y = pieces[:2] if action < 8 else pieces[2:4]
        return f"{chr(ord('a') + x - 1)}{size + 1 - y}"

    actions = range(8 + 2 * size)
    return [square(position, it) + square(moved(position, it, size), it) for it in actions]
