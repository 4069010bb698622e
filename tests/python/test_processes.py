"""Ctrl-C, threads and forks, around calls that work in the background."""

import _thread
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from box import box
from support import (
    SMALL,
    command,
    every_position,
    flags,
    in_an_epoch,
    in_background,
    logs,
    on_linux,
    rows,
    untimed,
    wait_until,
)

import rooklab
from value_iteration import ValueIteration

TRAINING = {**SMALL, "epoch_cost": 1000}
LEARNERS = {
    "built-in": {},
    "heuristic": {"heuristic": box},
    "agent": {"strategy": ValueIteration},
}
STOPS = [lambda: os.kill(os.getpid(), signal.SIGINT), _thread.interrupt_main]


@contextmanager
def interrupted(is_time, stop=STOPS[0]):
    """Presses Ctrl-C from another thread, which can do so only if the block releases the GIL."""

    def press():
        try:
            wait_until(is_time)
        finally:
            stop()

    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    presser = threading.Thread(target=press)
    with pytest.raises(KeyboardInterrupt):
        presser.start()
        yield
    presser.join()


def has_rows(path):
    return lambda: Path(path).exists() and len(rows(path)) > 2


@pytest.mark.parametrize("stop", STOPS, ids=["terminal", "notebook"])
@pytest.mark.parametrize("learner", LEARNERS)
def test_ctrl_c_saves_a_training_which_ends_as_an_undisturbed_one(learner, stop):
    keywords = {**TRAINING, **LEARNERS[learner]}
    with interrupted(has_rows("parts/epochs.csv"), stop):
        rooklab.train(run="parts", epochs=10**9, **keywords)
    done = int(rows("parts/epochs.csv")[-1]["epoch"])
    assert rooklab.train(run="parts", more=1, **keywords).epochs[-1]["epoch"] == done + 1
    rooklab.train(run="whole", epochs=done + 1, **keywords)
    assert logs("parts") == logs("whole")


def test_ctrl_c_ends_a_learn_that_would_go_on_for_ever():
    has_begun = threading.Event()

    def learn(env):
        has_begun.set()
        while True:
            env.legal(env.starts(100))

    with interrupted(has_begun.is_set):
        in_an_epoch(learn)
    assert [row["epoch"] for row in rows("runs/endgame/epochs.csv")] == ["0"]


@pytest.mark.parametrize("call", [rooklab.train, rooklab.evolve])
def test_a_second_ctrl_c_ends_a_function_that_is_in_an_endless_loop(call):
    is_stuck = threading.Event()

    def endless(*_):
        is_stuck.set()
        while True:
            pass

    def press_twice():
        _thread.interrupt_main()
        time.sleep(1)  # Presses that come together count as one.
        _thread.interrupt_main()

    keywords = {"heuristic": endless} if call is rooklab.train else {"operators": [endless]}
    with interrupted(is_stuck.is_set, press_twice):
        call(**keywords)
    assert not any(it.f_code is endless.__code__ for it in sys._current_frames().values())


@pytest.mark.parametrize("operator", ["move", lambda board, random: random.permutation(board)])
def test_ctrl_c_saves_an_evolution_which_ends_as_an_undisturbed_one(operator):
    keywords = {"size": 4, "algorithm": "nsga2", "population": 10, "operators": ["place", operator]}
    with interrupted(has_rows("parts/generations.csv")):
        rooklab.evolve(run="parts", generations=10**9, **keywords)
    parts = rooklab.evolve(run="parts", more=1, **keywords)
    whole = rooklab.evolve(run="whole", generations=parts.generations[-1]["generation"], **keywords)
    assert (parts.front, untimed(parts.generations)) == (whole.front, untimed(whole.generations))


def test_a_game_goes_on_after_ctrl_c_in_its_tablebase():
    game, positions, has_begun = rooklab.Game(10), every_position(10), threading.Event()
    with interrupted(has_begun.is_set):
        has_begun.set()
        while True:
            game.shortest(positions[:1])
    known = [0, 3168, 17408, 18494, 53648, 87408, 123995, 142739, 151199, 118461, 25127, 433]
    assert np.bincount(game.shortest(positions)).tolist() == known


def test_gymnasium_goes_on_after_ctrl_c_in_a_step():
    game = gymnasium.make("rooklab.gym:rooklab/Endgame-v0")
    start, _ = game.reset(seed=7)
    for _ in range(10):
        has_begun = threading.Event()
        with interrupted(has_begun.is_set):
            while True:
                game.step(game.reset()[1]["action_mask"].argmax())
                has_begun.set()
        position, info = game.reset(seed=7)
        assert (position == start).all()
        assert (info["action_mask"] == rooklab.Game().legal([start])).all()


@pytest.mark.parametrize(
    ("stop", "status", "given"),
    [
        (signal.SIGINT, 130, "--heuristic box.py:box"),
        (signal.SIGTERM, 143, "--strategy value_iteration.py:ValueIteration"),
    ],
)
def test_the_command_saves_on_a_signal(stop, status, given):
    Path("box.py").write_text(Path(__file__).with_name("box.py").read_text())
    line = f"train {flags(TRAINING)} {given}"
    with in_background(f"{line} --run parts --epochs 1000000") as running:
        wait_until(has_rows("parts/epochs.csv"))
        os.killpg(running.pid, stop)
    assert running.returncode == status
    epochs = int(rows("parts/epochs.csv")[-1]["epoch"]) + 1
    for run in "parts", "whole":
        command(f"{line} --run {run} --epochs {epochs}")
    assert logs("parts") == logs("whole")


def train(learner, run):
    return untimed(rooklab.train(run=run, epochs=2, **TRAINING, **LEARNERS[learner]).results)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("pool", [ThreadPoolExecutor, multiprocessing.get_context("fork").Pool])
def test_calls_in_threads_and_in_forks_give_what_they_give_alone(pool):
    alone = [train(learner, f"alone/{learner}") for learner in LEARNERS]
    with pool(6) as workers:
        assert list(workers.map(train_apart, [*LEARNERS] * 2)) == alone * 2


def train_apart(learner):
    return train(learner, tempfile.mkdtemp(dir="."))


def test_a_fault_in_one_thread_leaves_the_others_alone():
    has_begun, has_failed = threading.Event(), threading.Event()

    def patient(positions, size):
        has_begun.set()
        has_failed.wait()
        return box(positions, size)

    with ThreadPoolExecutor() as pool:
        other = pool.submit(rooklab.solve, heuristic=patient)
        has_begun.wait()
        with pytest.raises(ZeroDivisionError):
            rooklab.solve(heuristic=lambda *_: 1 / 0)
        has_failed.set()
    assert untimed(other.result()) == untimed(rooklab.solve())


def test_an_agent_and_a_heuristic_may_make_calls_of_their_own():
    def learn(env):
        assert len(rooklab.solve(ValueIteration, env.problems, size=env.size)) == 3

    def estimate(positions, size):
        return [it["moves"] for it in rooklab.solve(positions, size=size, strategy="breadth-first")]

    in_an_epoch(learn)
    [row] = rooklab.solve(rooklab.Game(4).starts(1), size=4, heuristic=estimate)
    assert row["moves"] == row["optimal_moves"]


@on_linux
def test_workers_that_an_agent_leaves_behind_do_not_hold_its_run():
    pools = []
    try:
        for epochs in 1, 2:
            in_an_epoch(
                lambda _: pools.append(multiprocessing.get_context("fork").Pool(1)), epochs=epochs
            )
    finally:
        for pool in pools:
            pool.terminate()
