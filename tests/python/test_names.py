"""FILE.py:NAME, in flags and in experiment files."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from support import SMALL, command, flags, in_background, logs, on_linux, rows, wait_until

import rooklab

FILE = "My Code/Try_2.py"
CODE = """
import os
from pathlib import Path
import rooklab
from beside import SCALE

Path(__file__).with_name(f"{os.getpid()}.pid").touch()

class My_Agent(rooklab.Agent):
    def act(self, positions, legal):
        return legal.argmax(axis=1)

def King_Distance(positions, size):
    return 1 + SCALE * abs(positions[:, :2] - positions[:, 4:]).max(axis=1)

def Put_One(board, random):
    board.flat[random.integers(board.size)] = random.integers(11)
    return board
"""
AGENT, HEURISTIC, OPERATOR = (f"{FILE}:{it}" for it in ("My_Agent", "King_Distance", "Put_One"))
ENDGAME = """
problem = "endgame"
seeds = {}
[settings]
size = 4
epochs = {}
train = {{ count = 3 }}
test = {{ count = 0 }}
"""


@pytest.fixture(autouse=True)
def code():
    Path(FILE).parent.mkdir()
    Path(FILE).write_text(CODE)
    Path(FILE).with_name("beside.py").write_text("SCALE = 1")


def importers():
    """The processes that have imported the file since this was last asked."""
    marks = list(Path(FILE).parent.glob("*.pid"))
    for mark in marks:
        mark.unlink()
    return {int(mark.stem) for mark in marks}


def study(text):
    """Runs it from another folder, and returns its runs by their cells and seeds."""
    Path("a.toml").write_text(text)
    subprocess.run(["rooklab", "run", "experiments/a.toml", "--jobs=2"], cwd="..", check=True)
    return {
        (it["cell"], it["seed"]): f"../runs/a/{it['run']}" for it in rows("../runs/a/study.csv")
    }


@pytest.mark.parametrize(("key", "name"), [("strategy", AGENT), ("heuristic", HEURISTIC)])
def test_a_stored_name_is_imported_only_when_it_is_given_again(key, name):
    command(f"train {flags(SMALL)} --epochs 1 --run run --{key} '{name}'")
    assert importers()
    for line in "inspect run", "compare run", "report run --out report.html":
        command(line)
    solve = "solve run/inputs/train.txt --experience run"
    for line in solve, "train --run run --more 1", "train --from run --run heir":
        assert name in command(line, status=1).stderr
    for call in lambda: rooklab.load("run"), lambda: rooklab.train(run="run", more=1):
        with pytest.raises(rooklab.Error, match=name):
            call()
    assert not importers()
    assert rooklab.train(run="run", more=1, **{key: name}).epochs[-1]["epoch"] == 2


def test_an_operator_is_named_in_flags_and_in_studies():
    given = f"--operators 'place,{OPERATOR}' --weights '{OPERATOR}=3'"
    command(f"teams evolve --size 4 --evaluations 500 {given} --run run")
    assert importers()
    command("inspect run")
    assert OPERATOR in command("teams evolve --run run --more 1", status=1).stderr
    assert not importers()
    [run] = study(
        f'problem = "teams"\nseeds = 1\n[settings]\nsize = 4\nevaluations = 500\n'
        f'operators = ["place", "{OPERATOR}"]\nweights = {{ "{OPERATOR}" = 3 }}'
    ).values()
    assert rows(f"{run}/generations.csv") == rows("run/generations.csv")


@pytest.mark.parametrize(("key", "name"), [("strategy", AGENT), ("heuristic", HEURISTIC)])
def test_a_study_has_stages_and_follows_its_files(key, name):
    text = ENDGAME.format(1, 1)
    text += f'[[cases]]\nname = "a"\n{key} = "{name}"\n[[cases]]\nname = "b"\nfrom = "a"\n'
    first = study(text)
    assert len(first) == 2 and study(text) == first
    assert rows(f"{first['b', '0']}/results.csv")[0] | {"epoch": "1"} in logs(first["a", "0"])[1]
    Path(FILE).with_name("beside.py").write_text("SCALE = 2")
    assert set(study(text).values()).isdisjoint(first.values())


def test_the_runs_of_a_study_have_interpreters_of_their_own_and_an_edit_starts_new_ones():
    text = ENDGAME.format(2, 1) + f'heuristic = "{HEURISTIC}"'
    first = study(text)
    assert len(importers()) == 1 + 2  # The study itself checks the name.
    command(f"train {flags(SMALL)} --epochs 1 --seed 1 --heuristic '{HEURISTIC}' --run run")
    assert logs("run") == logs(first["default", "1"])
    Path(FILE).write_text(CODE.replace("1 + SCALE", "2 + SCALE"))
    assert set(study(text).values()).isdisjoint(first.values())


@on_linux
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize(("key", "name"), [("strategy", AGENT), ("heuristic", HEURISTIC)])
def test_a_study_that_is_stopped_leaves_no_process(key, name, stop):
    Path("a.toml").write_text(ENDGAME.format(2, 10**6) + f'{key} = "{name}"')
    with in_background("run a.toml --jobs 2") as running:
        wait_until(lambda: len(list(Path("runs/a/runs").glob("*/epochs.csv"))) == 2)
        wait_until(lambda: all(map(rows, Path("runs/a/runs").glob("*/epochs.csv"))))
        os.kill(running.pid, stop)
    started = importers()
    assert running.returncode == {signal.SIGINT: 130}.get(stop, -stop) and len(started) >= 2
    wait_until(lambda: not any(Path(f"/proc/{pid}/cwd").exists() for pid in started))


@pytest.mark.parametrize("key", ["strategy", "heuristic"])
def test_a_wrong_name_is_answered_with_those_that_there_are(key):
    said = command(f"solve --{key} '{FILE}:Mine'", status=1).stderr
    assert "My_Agent, King_Distance, Put_One" in said and "Traceback" not in said


def test_a_name_of_the_wrong_kind_is_refused():
    assert "(problem)" in command(f"solve --strategy '{HEURISTIC}'", status=1).stderr
    assert "is an agent" in command(f"train --heuristic '{AGENT}'", status=1).stderr
    assert not Path("runs").exists()


def test_the_program_that_cargo_builds_says_what_to_install(cargo_program):
    Path("a.toml").write_text(ENDGAME.format(1, 1) + f'strategy = "{AGENT}"')
    for line in (
        f"solve --heuristic '{HEURISTIC}'",
        f"teams evolve --operators '{OPERATOR}'",
        "run a.toml",
    ):
        assert "pip install" in command(line, status=1).stderr
    assert not importers() and not Path("runs").exists()
