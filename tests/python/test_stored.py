"""Nothing is locked in: stored agents, comparisons, and problems as arrays."""

from pathlib import Path

import numpy as np
import pytest
from box import box
from support import SMALL, TR03, First, command, logs, rows, untimed

import rooklab
from value_iteration import ValueIteration

GAME = rooklab.Game(4)
POSITIONS = np.unique(GAME.starts(40), axis=0)
TRAINING = {**SMALL, "epochs": 1, "epoch_cost": 3000}


def moves_to_mate(agent, positions):
    """What following `act` takes from each position, or 0 if it does not mate."""
    moves, going = np.zeros(len(positions), int), np.arange(len(positions))
    for move in range(1, 40):
        positions, outcomes = GAME.step(positions, agent.act(positions, GAME.legal(positions)))
        moves[going[outcomes == rooklab.MATE]] = move
        going, positions = (it[outcomes == rooklab.CONTINUES] for it in (going, positions))
    return moves


def test_an_untrained_search_estimates_as_its_heuristic_on_any_board():
    agent = rooklab.load(rooklab.train(**SMALL, epochs=0))
    larger = rooklab.Game(12).starts(3000)
    np.testing.assert_allclose(agent.estimate(POSITIONS), box(POSITIONS, 4), rtol=1e-6)
    np.testing.assert_allclose(agent.estimate(larger, size=12), box(larger, 12), rtol=1e-6)


def test_breadth_first_search_acts_by_the_shortest_mates():
    agent = rooklab.load(rooklab.train(strategy="breadth-first", **SMALL, epochs=0))
    np.testing.assert_equal(moves_to_mate(agent, POSITIONS), GAME.shortest(POSITIONS))


@pytest.mark.parametrize("strategy", ["astar", "policy"])
def test_an_agent_acts_within_what_is_allowed_and_changes_nothing(strategy):
    run = rooklab.train(strategy=strategy, **TRAINING)
    stored, agent = (run.path / "experience.bin").read_bytes(), rooklab.load(run)
    legal, every = GAME.legal(POSITIONS), np.arange(len(POSITIONS))
    first = agent.act(POSITIONS, legal)
    assert legal[every, first].all() and (moves_to_mate(agent, POSITIONS) > 0).mean() > 0.5
    assert (agent.act(POSITIONS, legal) == first).all()
    legal[every, first] = False
    assert legal[every, agent.act(POSITIONS, legal)].all()
    assert (run.path / "experience.bin").read_bytes() == stored


def test_a_class_comes_back_with_its_parameters_and_plays_as_in_its_run():
    run = rooklab.train(ValueIteration, params={"share": 0.75}, **TRAINING)
    agent = rooklab.load(run, ValueIteration)
    measured = rooklab.solve(ValueIteration, POSITIONS, experience=run)
    assert agent.share == 0.75 and any(row["moves"] for row in measured)
    assert moves_to_mate(agent, POSITIONS).tolist() == [row["moves"] or 0 for row in measured]


def test_load_says_what_it_needs():
    rooklab.train(First, run="class", **TRAINING)
    ours = rooklab.load(rooklab.train(run="ours", **TRAINING))
    rooklab.train(heuristic=box, run="box", **TRAINING)
    for call, error, cause in [
        (lambda: rooklab.load("absent"), rooklab.Error, "no run"),
        (lambda: rooklab.load("class"), rooklab.Error, "First"),
        (lambda: rooklab.load("ours", First), rooklab.Error, "leave out the class"),
        (lambda: rooklab.load("box"), rooklab.Error, "heuristic="),
        (lambda: rooklab.load("box", heuristic="box"), rooklab.Error, "another heuristic"),
        (lambda: rooklab.load("box", box), TypeError, "heuristic="),
        (lambda: rooklab.load("class", First, heuristic=box), TypeError, "heuristic"),
        (lambda: ours.estimate([TR03]), ValueError, "from 1 to 4"),
        (lambda: ours.act(POSITIONS[:1], [[True] * 2]), ValueError, r"\(1, 16\)"),
        (lambda: ours.act(POSITIONS[:1], [[False] * 16]), ValueError, "none of its moves"),
    ]:
        with pytest.raises(error, match=cause):
            call()


def test_arrays_are_problems_as_their_files_are():
    [row] = rooklab.solve([TR03], strategy="breadth-first")
    assert (row["position"], row["moves"]) == ("Ke6 Rh7 kf8", 2)

    train, test = POSITIONS[:5], POSITIONS[5:]
    rooklab.train(train, test=test, size=4, epochs=1, run="arrays")
    run = rooklab.train(train, test=test, epochs=2, run="arrays")
    command("train arrays/inputs/train.txt --test arrays/inputs/test.txt --epochs 2 --run files")
    assert logs("arrays") == logs("files")
    again = rooklab.solve(None, test, experience=run)
    assert untimed(again) == untimed(run.results[-len(test) :])
    assert [row["optimal_moves"] for row in again] == GAME.shortest(test).tolist()
    with pytest.raises(rooklab.Error, match="other problems"):
        rooklab.train(train[1:], test=test, run="arrays")


def test_compare_gives_the_rows_of_the_command():
    runs = [rooklab.train(it, run=name, **TRAINING) for name, it in [("01", None), ("02", First)]]
    compared = rooklab.compare(*runs, baseline="02")
    command("compare 01 02 --baseline 02 --csv rows.csv")
    assert [it["measure"] for it in compared] == [it["measure"] for it in rows("rows.csv")]
    mated = {row["run"]: row["value"] for row in compared if row["measure"] == "mated"}
    assert mated == {run.path.name: pytest.approx(run.epochs[-1]["solved"] / 3) for run in runs}
    assert rooklab.compare(*runs, baseline=runs[1], csv="kept.csv") == compared
    assert Path("kept.csv").read_text() == Path("rows.csv").read_text()
