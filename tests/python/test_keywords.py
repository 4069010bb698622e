"""The values that a call takes, and what it says about wrong ones."""

import re
from pathlib import Path

import numpy as np
import pytest
from box import box
from omegaconf import OmegaConf
from support import SMALL, TR03, First

import rooklab
from value_iteration import ValueIteration

TRAINING = {**SMALL, "epochs": 0}


def given_to_an_agent(params):
    seen = []

    class Keeper(First):
        def __init__(self, value):
            seen.append(value)

    run = rooklab.train(Keeper, params=params, **TRAINING)
    rooklab.train(Keeper, params=params, **TRAINING)
    rooklab.load(run, Keeper)
    return seen[0], seen[-1]


@pytest.mark.parametrize(
    "value",
    [None, True, 1.0, 1e-300, -(2**63), 2**64 - 1, "", "1", "null", "a=b, é\n", [], {"a": [None]}],
)
def test_a_parameter_arrives_and_is_stored_as_it_was_given(value):
    assert [repr(it) for it in given_to_an_agent({"value": value})] == [repr(value)] * 2


@pytest.mark.parametrize(
    ("params", "arrives", "stored"),
    [
        ({"value": (1, (2.0,))}, (1, (2.0,)), [1, [2.0]]),
        ({"value": [np.float32(0.5), np.int8(1), np.True_]}, [0.5, 1, True], [0.5, 1, True]),
        ({"value": np.eye(1, dtype="f4")}, np.eye(1, dtype="f4"), [[1.0]]),
        (OmegaConf.create({"a": 2, "it": {"value": [{"b": "${a}"}]}}).it, [{"b": 2}], [{"b": 2}]),
    ],
)
def test_the_values_of_libraries_arrive_too(params, arrives, stored):
    assert repr(given_to_an_agent(params)) == repr((arrives, stored))


@pytest.mark.parametrize(
    ("params", "error", "cause"),
    [
        ({"share": [float("inf")]}, rooklab.Error, r"params\['share'\]\[0\] is inf"),
        ({"share": np.array([np.nan])}, rooklab.Error, "is nan"),
        ({"share": 2**64}, rooklab.Error, "cannot store"),
        ({"share": {1: 0.5}}, rooklab.Error, "the key 1"),
        ({"share": {1}}, TypeError, r"params\['share'\] must be"),
        ({"shar": 1}, rooklab.Error, "'shar'.*are: share"),
        (["share"], rooklab.Error, "params must be a dict"),
    ],
)
def test_a_parameter_that_would_change_is_refused_before_a_run_is_made(params, error, cause):
    with pytest.raises(error, match=cause):
        rooklab.train(ValueIteration, params=params)
    assert not Path("runs").exists()


def test_keywords_take_the_values_of_libraries():
    config = OmegaConf.create({"pieces": ["queen", "rook"], "weights": {"place": 2}})
    run = rooklab.evolve(size=np.int64(4), teams=2, evaluations=2e2, run=Path("a b"), **config)
    assert run.generations[-1]["evaluations"] == 200
    assert set(re.findall(r"\w(\w)", run.front[-1]["board"])) in ({"Q"}, {"R"}, {"Q", "R"})


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: rooklab.train(First, "absent.txt"), rooklab.Error, "^cannot read absent.txt"),
        (lambda: rooklab.train(epoch_cots=5), rooklab.Error, "(?s)`epoch_cots`.*`epoch_cost`$"),
        (lambda: rooklab.train(epochs="all"), rooklab.Error, "'all' for `epochs`"),
        (lambda: rooklab.train([TR03], random=3), rooklab.Error, "`random`.*`file`"),
        (lambda: rooklab.train(First, beam_width=2), rooklab.Error, "`beam_width`"),
        (lambda: rooklab.solve(csv="-"), rooklab.Error, "`csv`"),
        (lambda: rooklab.solve(First()), TypeError, "give the class First"),
        (lambda: rooklab.solve(solver=First), TypeError, "first argument"),
        (lambda: rooklab.solve(heuristic=First), TypeError, "is an agent"),
        (lambda: rooklab.train(box), TypeError, "as `heuristic`"),
        (lambda: rooklab.evolve(First), TypeError, "is an agent"),
    ],
)
def test_errors_speak_of_keywords(call, error, cause):
    with pytest.raises(error, match=cause) as raised:
        call()
    assert "--" not in str(raised.value) and not Path("runs").exists()


def test_warnings_and_advice_speak_of_keywords_too(capsys):
    rooklab.train(run="a", strategy="policy", beam_width=2, **TRAINING)
    said = capsys.readouterr().err
    assert "`beam_width`" in said and "Saved" in said and "--" not in said
    with pytest.raises(rooklab.Error, match=r"(?s)seed=0, not 3.*run='a-2'.*from_='a'"):
        rooklab.train(run="a", seed=3, **TRAINING)
