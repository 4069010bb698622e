"""A quick trial of an agent, before hours are spent on it."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from . import _native
from ._agent import Agent, Host, defines
from ._call import Call
from ._game import Booleans, Env, Integers
from ._solver import Channel, Message

EPOCHS = 2
# They are played by one instance, since they are fewer than 50.
PROBLEMS = 20
BUDGET = 500
PROBES = 1000


@dataclass(frozen=True)
class Check:
    """What `check` has found. It is true if all is well."""

    repeatable: bool
    restores: bool | None  # Unknown, unless the agent is repeatable.

    def __bool__(self) -> bool:
        return bool(self.restores)


def check(
    agent: type[Agent],
    params: dict[str, Any] | None = None,
    *,
    size: int = 8,
    epoch_cost: int = 10_000,
) -> Check:
    """Says whether `agent` is repeatable, and whether `load` restores all that `save` should.

    It is trained for two short epochs: twice as usual, and once without ever being saved and
    loaded. It must make the same moves each time.
    """
    if not (isinstance(agent, type) and issubclass(agent, Agent)):
        raise TypeError(f"check needs a subclass of rooklab.Agent, not {agent!r}")
    flags = {"params": params, "size": size, "epoch_cost": epoch_cost, "budget": BUDGET}
    usual, name = _Trial(agent, reloads=True).moves(flags), agent.__name__
    if usual != _Trial(agent, reloads=True).moves(flags):
        print(
            f"{name} is not repeatable: two runs with one seed made different moves.\n"
            "In learn, use np.random.default_rng([env.seed, env.epoch]); elsewhere, a fixed seed."
        )
        return Check(repeatable=False, restores=None)
    if usual != _Trial(agent, reloads=False).moves(flags):
        print(
            f"{name} is repeatable, but load does not restore all of it: an instance that was\n"
            "saved and loaded made other moves than one that was kept. Save all that learn changes."
        )
        return Check(repeatable=True, restores=False)
    print(f"{name} is repeatable, and load restores all that changes its moves.")
    return Check(repeatable=True, restores=True)


class _Recorder(Channel):
    """Notes the moves that an agent tries on problems."""

    def __init__(self, channel: Channel, noted: list[object]) -> None:
        super().__init__(channel.reader, channel.writer)
        self.channel, self.noted = channel, noted

    def __iter__(self) -> Iterator[Message]:
        return iter(self.channel)

    def send(self, message: Message) -> None:
        # The saved bytes may differ in ways that do not matter, such as by a date.
        if message["type"] in ("try", "done"):
            self.noted.append(message)
        super().send(message)


class _RecordedRules:
    """Notes the moves that an agent plays as it learns: each position, followed by its action."""

    def __init__(self, rules: _native.Game) -> None:
        self.rules, self.moves = rules, [np.zeros((0, 7), np.int64)]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.rules, name)

    def step(self, positions: Integers, actions: Integers) -> object:
        result = self.rules.step(positions, actions)
        self.moves.append(np.column_stack([positions, actions]))
        return result

    def play(self, position: bytes, action: int) -> object:
        result = self.rules.play(position, action)
        self.moves.append(np.array([[*position, int(action)]]))
        return result

    def play_all(self, positions: Integers, actions: Integers, over: Booleans, seed: int) -> object:
        result = self.rules.play_all(positions, actions, over, seed)
        self.moves.append(np.column_stack([positions, actions])[~over])
        return result


class _Trial(Host):
    def __init__(self, kind: type[Agent], *, reloads: bool) -> None:
        super().__init__(kind)
        self.reloads, self.epoch = reloads, 0
        self.learner: Agent | None = None
        self.noted: list[object] = []
        self.probes: list[tuple[Integers, Booleans]] = []

    def moves(self, flags: dict[str, Any]) -> list[object]:
        """All that the agent does in a run, and then in positions that it has learnt from."""
        with tempfile.TemporaryDirectory() as folder, Call("train") as call:
            call.add({**flags, "run": folder, "epochs": EPOCHS, "random": PROBLEMS})
            call.add({"strategy": self.kind})
            call.answer = lambda channel: self.answer(_Recorder(channel, self.noted))
            call.run(is_quiet=True)
            assert self.agent is not None
            probes = self.probes if defines(self.kind, "act") else []
            return [self.noted, [np.ravel(self.agent.act(*it)).tolist() for it in probes]]

    def load(self, params: dict[str, Any]) -> Agent:
        # Playing may change an instance, so the learner plays only when it has no more to learn.
        if self.learner is not None and self.epoch == EPOCHS:
            return self.learner
        return super().load(params)

    def learn(self, agent: Agent, env: Env) -> bytes:
        if not self.reloads:
            agent = self.learner = agent if self.learner is None else self.learner
        recorded = _RecordedRules(env._rules)
        env._rules = cast("_native.Game", recorded)
        state, self.epoch = super().learn(agent, env), env.epoch
        moves = np.concatenate(recorded.moves)
        self.noted.append(moves.tobytes())
        visited = np.concatenate([env.problems, moves[:, :6]])
        sample = visited[:: len(visited) // PROBES + 1]
        self.probes = list(zip(sample[:, None], env.legal(sample)[:, None]))
        return state
