"""A quick trial of an agent, before hours are spent on it."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _code, _program
from ._agent import Agent, Env, Host, defines
from ._game import Booleans, Integers, decode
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
    def __init__(self, channel: Channel) -> None:
        super().__init__(channel.reader, channel.writer)
        self.sent: list[Message] = []

    def send(self, message: Message) -> None:
        # The saved bytes may differ in ways that do not matter, such as by a date.
        if message["type"] in ("step", "try", "done"):
            self.sent.append(message)
        super().send(message)


class _Trial(Host):
    def __init__(self, kind: type[Agent], *, reloads: bool) -> None:
        super().__init__(kind)
        self.reloads, self.epoch = reloads, 0
        self.learner: Agent | None = None
        self.probes: list[tuple[Integers, Booleans]] = []

    def moves(self, flags: dict[str, Any]) -> list[object]:
        """All that the agent does in a run, and then in positions that it has learnt from."""
        with tempfile.TemporaryDirectory() as folder, _code.running(self.kind):
            flags = {**flags, "run": folder, "epochs": EPOCHS, "random": PROBLEMS, "solver": "-"}
            _program.run(["train", *_program.flags(flags)], self.record, is_quiet=True)
            assert self.agent is not None
            probes = self.probes if defines(self.kind, "act") else []
            return [self.recorder.sent, [np.ravel(self.agent.act(*it)).tolist() for it in probes]]

    def record(self, channel: Channel) -> None:
        self.recorder = _Recorder(channel)
        self.answer(self.recorder)

    def load(self, params: dict[str, Any]) -> Agent:
        # Playing may change an instance, so the learner plays only when it has no more to learn.
        if self.learner is not None and self.epoch == EPOCHS:
            return self.learner
        return super().load(params)

    def learn(self, agent: Agent, env: Env) -> bytes:
        if not self.reloads:
            agent = self.learner = agent if self.learner is None else self.learner
        state, self.epoch = super().learn(agent, env), env.epoch
        steps = [decode(it["positions"]) for it in self.recorder.sent if it["type"] == "step"]
        visited = np.concatenate([env.problems.ravel(), *steps]).reshape(-1, 6)
        sample = visited[:: len(visited) // PROBES + 1]
        self.probes = list(zip(sample[:, None], env.legal(sample)[:, None]))
        return state
