"""Heuristics in NumPy."""

import os
import shutil
import sys
from pathlib import Path

import box as box_module
import numpy as np
import pytest
from box import box
from support import command, flags, logs, python, rows, untimed

import rooklab

TRAINING = {"size": 5, "random": 10, "test_random": 10, "epochs": 2, "epoch_cost": 2000}
POSITIONS = rooklab.Game(5).starts(100)
NOTEBOOK = """
import rooklab
SCALE = 1
def kings(positions, size):
    return 1 + SCALE * abs(positions[:, :2] - positions[:, 4:]).max(axis=1)
"""


def kings(text=NOTEBOOK):
    names = {"__name__": "__main__"}
    exec(text, names)
    return names["kings"]


@pytest.mark.parametrize("strategy", ["breadth-first", "greedy", "astar", "beam"])
def test_a_port_of_box_searches_and_trains_as_the_built_in_one(strategy):
    for run, heuristic in ("ours", "box"), ("port", box):
        rooklab.train(strategy=strategy, heuristic=heuristic, run=run, **TRAINING)
        rooklab.solve(strategy=strategy, heuristic=heuristic, budget=1000, trace=f"{run}.csv")
    assert logs("port") == logs("ours") and rows("port.csv") == rows("ours.csv")


def test_it_is_called_in_batches_of_legal_positions():
    batches = []

    def estimate(positions, size):
        batches.append(positions)
        return box(positions, size)

    results = rooklab.solve(heuristic=estimate)
    assert len(batches) < sum(row["generated"] for row in results) / 5
    assert rooklab.Game().legal(np.concatenate(batches)).any(axis=1).all()


def test_the_true_distances_lead_straight_to_the_shortest_mates():
    game = rooklab.Game()
    results = rooklab.solve(heuristic=lambda positions, _: game.shortest(positions))
    assert sum(row["moves"] for row in results) == 52
    assert all(row["generated"] <= 22 * row["moves"] for row in results)


def test_training_corrects_it_and_the_correction_goes_with_its_name():
    shutil.copy(box_module.__file__, "mine.py")
    run = rooklab.train(heuristic=box, learner="model", **TRAINING)
    truth, corrected = rooklab.Game(5).shortest(POSITIONS), rooklab.load(run, heuristic=box)
    assert abs(corrected.estimate(POSITIONS) - truth).mean() < abs(box(POSITIONS, 5) - truth).mean()

    line = f"solve {run.path}/inputs/test.txt --experience {run.path} --csv named.csv"
    assert "warning" not in command(f"{line} --heuristic mine.py:box").stderr
    assert rows("named.csv") == logs(run.path)[1][-10:]
    named = rooklab.load(run, heuristic="mine.py:box")
    assert (named.estimate(POSITIONS) == corrected.estimate(POSITIONS)).all()
    command(f"train {flags(TRAINING)} --learner model --heuristic mine.py:box --run named")
    assert logs("named") == logs(run.path)


@pytest.mark.parametrize(
    ("share", "fault", "error"),
    [
        (0.02, lambda estimates: 1 / 0, ZeroDivisionError),
        (0.3, lambda estimates: estimates[1:], ValueError),
        (0.6, lambda estimates: [None] * len(estimates), TypeError),
        (0.99, lambda estimates: sys.exit(), SystemExit),
    ],
)
def test_after_a_fault_the_same_call_ends_as_an_undisturbed_run(fault, error, share, monkeypatch):
    calls = []

    def estimate(positions, size):
        calls.append(None)
        is_faulty = str(len(calls)) == os.getenv("FAULTY_CALL")
        return fault(box(positions, size)) if is_faulty else box(positions, size)

    whole = rooklab.train(heuristic=estimate, run="whole", **TRAINING)
    monkeypatch.setenv("FAULTY_CALL", str(int(len(calls) * (1 + share))))
    with pytest.raises(error):
        rooklab.train(heuristic=estimate, run="parts", **TRAINING)
    parts = rooklab.train(heuristic=estimate, run="parts", **TRAINING)
    assert logs("parts") == logs("whole")
    learnt = [rooklab.load(it, heuristic=estimate) for it in (whole, parts)]
    np.testing.assert_equal(*(it.estimate(POSITIONS) for it in learnt))


def test_a_fault_in_solve_writes_no_file():
    with pytest.raises(ZeroDivisionError):
        rooklab.solve(heuristic=lambda *_: 1 / 0, csv="rows.csv", out="games.pgn")
    assert not Path("rows.csv").exists() and not Path("games.pgn").exists()


def constant(value):
    return lambda positions, _: np.full(len(positions), value)


def test_nan_and_what_is_below_one_count_as_one():
    one, *others = (
        untimed(rooklab.solve(heuristic=constant(it), budget=1000))
        for it in (1, np.nan, -np.inf, 0)
    )
    assert others == [one] * 3


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e30])
def test_wild_estimates_do_not_spoil_the_correction_of_the_others(value):
    def estimate(positions, size):
        return np.where(positions[:, 2] == 1, value, box(positions, size))

    run = rooklab.train(heuristic=estimate, **TRAINING)
    agent, others = rooklab.load(run, heuristic=estimate), POSITIONS[POSITIONS[:, 2] != 1]
    assert abs(agent.estimate(others) - rooklab.Game(5).shortest(others)).mean() < 2


def test_unchanged_code_resumes_in_any_process_and_edited_code_is_refused():
    rooklab.train(heuristic=kings(), run="whole", **TRAINING)
    rooklab.train(heuristic=kings(), run="parts", **{**TRAINING, "epochs": 1})
    with pytest.raises(rooklab.Error, match="kings"):
        rooklab.train(heuristic=kings(NOTEBOOK.replace("= 1", "= 2")), run="parts", **TRAINING)
    python(f"{NOTEBOOK}rooklab.train(heuristic=kings, run='parts', **{TRAINING})")
    assert logs("parts") == logs("whole")


def test_one_that_failed_before_any_result_can_be_mended():
    with pytest.raises(NameError):
        rooklab.train(heuristic=kings(NOTEBOOK.replace("+ SCALE", "+ SCAEL")), **TRAINING)
    assert rooklab.train(heuristic=kings(), **TRAINING).epochs[-1]["epoch"] == 2


def test_a_stored_agent_can_be_a_heuristic():
    agent = rooklab.load(rooklab.train(learner="model", **TRAINING))
    ours = rooklab.solve(POSITIONS[:10], experience="runs/endgame")
    port = rooklab.solve(POSITIONS[:10], size=5, heuristic=agent.estimate)
    assert [it["generated"] for it in port] == [it["generated"] for it in ours]
