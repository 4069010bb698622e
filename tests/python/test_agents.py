"""Agents, as a `--solver` and in the caller's process."""

import random
import time
from pathlib import Path

import numpy as np
import pytest
from support import SMALL, First, command, flags, in_an_epoch, logs, rows, script

import rooklab
from value_iteration import ValueIteration

# It changes as it plays, so any sharing of instances between measurements would show.
RESTLESS = """
import os, numpy as np, rooklab
from value_iteration import ValueIteration

class Restless(ValueIteration):
    moves = 0
    def act(self, positions, legal):
        self.moves += 1
        return legal.argmax(axis=1) if self.moves % 7 == 0 else super().act(positions, legal)

if __name__ == "__main__":
    print("started", os.getpid())
    rooklab.serve(Restless)
"""
TRAINING = {**SMALL, "test_random": 60, "epochs": 3, "epoch_cost": 3000, "seed": 4}
FLAGS = flags(TRAINING)


def restless():
    names = {"__name__": "mine"}
    exec(RESTLESS, names)
    return names["Restless"]


def test_the_logs_are_the_same_in_any_process_and_on_any_threads():
    run = rooklab.train(restless(), run="here", params={"share": np.float32(0.5)}, **TRAINING)
    assert run.epochs[-1]["solved"] > run.epochs[1]["solved"]
    for threads in 1, 3:
        given = f"{FLAGS} --param share=0.5 --threads {threads} --run {threads}"
        said = command(f"train {given} {script(RESTLESS)}").stderr
        assert logs(threads) == logs("here")
        assert 1 <= said.count("started") <= threads
    command(f"train {FLAGS} --param share=0.5 --strategy mine.py:Restless --run named")
    assert logs("named") == logs("here")

    command(f"solve 3/inputs/test.txt --experience here --csv again.csv {script(RESTLESS)}")
    again = rooklab.solve(restless(), "3/inputs/test.txt", experience="3")
    assert rows("again.csv") == logs("here")[1][-60:]
    assert [row["generated"] for row in again] == [row["generated"] for row in run.results[-60:]]


@pytest.mark.parametrize("method", ["learn", "act"])
def test_after_ctrl_c_the_same_call_ends_as_an_undisturbed_run(method):
    calls = []

    def interrupted(self, *arguments):
        result = getattr(restless_kind, method)(self, *arguments)
        calls.append(method)
        if len(calls) == {"learn": 2, "act": 450}[method]:
            raise KeyboardInterrupt
        return result

    restless_kind = restless()
    kind = type("Restless", (restless_kind,), {method: interrupted})
    with pytest.raises(KeyboardInterrupt):
        rooklab.train(kind, run="parts", **TRAINING)
    assert len(rows("parts/epochs.csv")) in range(1, 8)
    rooklab.train(kind, run="parts", **TRAINING)
    rooklab.train(restless_kind, run="whole", **TRAINING)
    assert logs("parts") == logs("whole")


def test_prints_and_tracebacks_reach_the_caller(capsys):
    def learn(env):
        print("epoch", env.epoch)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError) as raised:
        in_an_epoch(learn)
    assert raised.traceback[-1].name == "learn" and capsys.readouterr().out == "epoch 1\n"


def test_as_a_solver_an_unknown_parameter_or_a_failure_to_learn_ends_the_command():
    said = command("solve --solver 'python3 value_iteration.py' --param shar=1", status=1).stderr
    assert "its parameters are: share" in said and "Traceback" not in said
    solver = "--solver 'python3 value_iteration.py' --param share=high"
    assert "was asked to learn" in command(f"train {FLAGS} {solver}", status=1).stderr


def test_an_illegal_action_is_named():
    class Stuck(rooklab.Agent):
        def act(self, positions, legal):
            return [15]

    with pytest.raises(ValueError, match=r"act chose \[15\] for \[5, 3, 8, 2, 1, 1\]"):
        rooklab.solve(Stuck)


def test_functions_and_built_in_agents_run_in_the_same_way():
    Path("one.txt").write_text("1\n0001\nBK -- -- --\n-- -- -- --\n-- WK -- --\n-- -- -- WR\n")

    def search(problem):
        return next(node for node in problem.try_moves(problem.start) if node.is_mate)

    for [row] in rooklab.solve(search, "one.txt"), rooklab.solve("one.txt", strategy="greedy"):
        assert (row["problem"], row["outcome"], row["moves"]) == ("0001", "mate", 1)
    first = rooklab.train("one.txt", epochs=1, run="first")
    assert rooklab.train("one.txt", epochs=1, from_=first).epochs[0]["mean_moves"] == 1.0
    assert rooklab.solve(lambda _: None, "one.txt")[0]["moves"] is None


def test_learning_is_no_silence_and_a_slow_problem_is_a_timeout():
    class Slow(First):
        def learn(self, env):
            time.sleep(2.5)

        def act(self, positions, legal):
            time.sleep(0.6 * (positions[0].tolist() == [5, 3, 8, 2, 6, 1]))
            return super().act(positions, legal)

    run = rooklab.train(Slow, epochs=1, test_random=0, solver_timeout=2, solver_time_limit=0.5)
    late = [row["problem"] for row in run.results if row["outcome"] == "timeout"]
    assert late.count("TR03") == 2 and len(run.results) == 26


def test_a_state_of_any_bytes_comes_back_and_one_above_the_limit_is_refused():
    loaded = []

    class Keeper(First):
        def __init__(self, length):
            self.length = length

        def save(self):
            return bytes(range(256)) * (self.length // 256) + bytes(self.length % 256)

        def load(self, data):
            loaded.append(data == self.save())

    for more in 1, 1:
        rooklab.train(Keeper, params={"length": 100_001}, more=more, **SMALL)
    assert loaded == [True] * 3
    with pytest.raises(rooklab.Error, match=r"268,435,457 bytes.*256 MiB"):
        rooklab.train(Keeper, params={"length": 2**28 + 1}, run="large", **SMALL)
    said = command("solve --experience runs/endgame --solver 'python3 greedy.py'", status=1).stderr
    assert "the experience is an agent's" in said


def test_check_tells_a_sound_agent_from_an_unrepeatable_and_a_forgetful_one(capsys):
    class Unseeded(ValueIteration):
        def learn(self, env):
            env.seed = random.SystemRandom().getrandbits(60)
            super().learn(env)

    class ForgetsValues(ValueIteration):
        def load(self, data):
            super().load(data)
            self.values[:-3] = 0

    class ForgetsSchedule(ValueIteration):
        def learn(self, env):
            super().learn(env)
            self.share /= 2

    for kind, found, words in [
        (ValueIteration, (True, True), "is repeatable, and load restores"),
        (Unseeded, (False, None), "is not repeatable"),
        (ForgetsValues, (True, False), "load does not restore"),
        (ForgetsSchedule, (True, False), "load does not restore"),
    ]:
        result = rooklab.check(kind, size=4, epoch_cost=4000)
        assert (result.repeatable, result.restores) == found and bool(result) == all(found)
        assert words in capsys.readouterr().out


@pytest.mark.parametrize("num_envs", [None, 4])
@pytest.mark.parametrize("is_seeded", [True, False])
def test_check_sees_the_moves_that_are_played_through_gymnasium(num_envs, is_seeded):
    class Wanderer(First):
        def learn(self, env):
            game, chance = env.gym(num_envs), np.random.default_rng(1 if is_seeded else None)
            while True:
                mask = game.reset()[1]["action_mask"]
                game.step((chance.random(mask.shape) * mask).argmax(axis=-1))

    assert rooklab.check(Wanderer, size=4, epoch_cost=50).repeatable == is_seeded


LOGS = """
import numpy as np, rooklab

class Logs(rooklab.Agent):
    def __init__(self):
        self.epoch = 0
    def learn(self, env):
        self.epoch = env.epoch
        for loss in 1, np.float32(2), 6.0:
            env.log(loss=loss * env.epoch, self=1)
        env.log(**{"0001": float("nan") if env.epoch == 2 else -np.inf})
    def solve(self, problem):
        mates = [node for node in problem.try_moves(problem.start) if node.is_mate]
        return mates[0] if mates and self.epoch == 1 else None
    def save(self):
        return bytes([self.epoch])
    def load(self, data):
        [self.epoch] = data

def search(problem):
    problem.log(size=problem.size * problem.epoch)
"""


def test_an_agent_logs_its_means_and_its_best_epoch_can_be_loaded():
    Path("logs.py").write_text(LOGS)
    names = {"__name__": "logs"}
    exec(LOGS, names)
    terms = {**SMALL, "random": 50, "epochs": 2}
    run = rooklab.train(names["Logs"], run="here", **terms)
    logged = [(row["epoch"], row["name"], str(row["value"])) for row in run.metrics]
    assert logged == [
        *[(1, "0001", "-inf"), (1, "loss", "3.0"), (1, "self", "1.0")],
        *[(2, "0001", "nan"), (2, "loss", "6.0"), (2, "self", "1.0")],
    ]
    rooklab.train(strategy="logs.py:Logs", run="apart", **terms)
    assert rows("apart/metrics.csv") == rows("here/metrics.csv")
    assert [rooklab.load(path, names["Logs"]).epoch for path in (run, "here/best.bin")] == [2, 1]

    run = rooklab.train(names["search"], run="function", **terms)
    assert [row["value"] for row in run.metrics] == [4, 8]


@pytest.mark.parametrize("value", ["3", None, np.zeros(2)])
def test_only_numbers_are_logged(value):
    with pytest.raises(TypeError, match="loss is "):
        in_an_epoch(lambda env: env.log(loss=value))
