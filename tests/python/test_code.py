"""A run belongs to the Python that made it."""

import importlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import SMALL, command, rows

import rooklab

GIVES_UP = "def solve(problem): return None\n"
MATES = "def solve(p): return next((n for n in p.try_moves(p.start) if n.is_mate), None)\n"
STUDY = """
problem = "endgame"
seeds = {}
settings = {{ size = 4, epochs = 0, train = {{ count = 50 }}, solver = "{}" }}
"""
AT_THE_TOP = "import helper, numpy, rooklab\nrooklab.serve(helper.solve)"
IN_A_FUNCTION = """
import rooklab
def solve(problem):
    import helper
    return helper.solve(problem)
rooklab.serve(solve)
"""
NOTEBOOK = """
import functools
import numpy as np
import rooklab

SHIFT, ORDER, NAMES = 0, np.arange(3), {"a", "b", "c"}
epochs, losses = 1, []

@functools.cache
def offset(by=0):
    return SHIFT + by + int(ORDER[0]) + len(NAMES) - 3

def plot():
    return "unused"

class Base(rooklab.Agent):
    scale = 1

class Mine(Base):
    def learn(self, env):
        self.epochs = env.epoch
        losses.append(self.epochs)

    def act(self, positions, legal):
        return [np.flatnonzero(legal[0])[offset() * self.scale]]
"""


@pytest.fixture(autouse=True)
def no_stale_bytecode(monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)


def cells(text):
    names = {"__name__": "__main__"}
    exec(text, names)
    return names["Mine"]


@pytest.mark.parametrize(
    ("solver", "text", "has_package"),
    [
        ("python3 mine.py", AT_THE_TOP, True),
        ("python3 -m mine", AT_THE_TOP, False),
        ("python3 mine.py", IN_A_FUNCTION, False),
    ],
)
def test_a_study_follows_what_its_solver_imports(solver, text, has_package, request):
    if not has_package:
        request.getfixturevalue("without_package")
    Path("mine.py").write_text(text)

    def study(helper, seeds):
        Path("helper.py").write_text(helper)
        Path("a.toml").write_text(STUDY.format(seeds, solver))
        command("run a.toml")
        trained = [row for row in rows("runs/a/study.csv") if row["set"] == "train"]
        return {row["run"]: int(row["solved"]) for row in trained}

    old, new = study(GIVES_UP, 1), study(MATES, 2)
    assert not any(old.values()) and all(new.values()) and len(new) == 2
    assert study(GIVES_UP, 1) == old
    sources = Path("runs/a", *old, "run.toml").read_text().split("[sources]")[1]
    assert [line.split('"')[1] for line in sources.strip().splitlines()] == ["helper.py", "mine.py"]


def test_teams_is_refused_for_an_edited_import():
    Path("mine.py").write_text("import helper, rooklab\nrooklab.serve_teams(helper.search)")
    Path("helper.py").write_text("def search(teams): teams.score([teams.board])")
    evolve = "teams evolve --size 4 --solver 'python3 -m mine'"
    command(evolve)
    Path("helper.py").write_text("def search(teams): teams.score([teams.board] * 2)")
    assert "helper.py" in command(evolve, status=1).stderr


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("legal[0])[", "legal[0])[-1 - ", "Mine.act"),
        ("SHIFT + by", "SHIFT - by", "offset"),
        ("by=0", "by=1", "offset"),
        ("= 0, np", "= 1, np", "SHIFT"),
        ("arange(3)", "arange(1, 4)", "ORDER"),
        ("scale = 1", "scale = 0", "Base.scale"),
    ],
)
def test_an_edit_to_what_a_notebook_s_class_uses_is_refused(old, new, named):
    first = rooklab.train(cells(NOTEBOOK), run="run", epochs=0, **SMALL)
    edited = cells(NOTEBOOK.replace(old, new))
    with pytest.raises(rooklab.Error, match=named):
        rooklab.train(edited, run="run", epochs=0, **SMALL)
    assert rooklab.train(edited, run="heir", from_=first, epochs=0, **SMALL).epochs


def test_the_rest_of_a_notebook_and_what_the_agent_changes_do_not_count():
    mine = cells(NOTEBOOK)
    rerun = cells("\n\n" + NOTEBOOK.replace("unused", "other").replace("= 1, []", "= 5, []"))
    for epochs, agent in enumerate([mine, mine, mine, rerun], 1):
        assert rooklab.train(agent, epochs=epochs, **SMALL).epochs[-1]["epoch"] == epochs


def test_a_class_that_failed_before_any_result_can_be_mended():
    with pytest.raises(NameError):
        rooklab.train(cells(NOTEBOOK.replace("SHIFT + by", "SHFT + by")), **SMALL)
    assert rooklab.train(cells(NOTEBOOK), epochs=0, **SMALL).epochs


def test_a_script_resumes_for_more_epochs_in_a_moved_folder_but_not_for_an_edited_import():
    def train(folder, epochs):
        text = NOTEBOOK.replace("    return SHIFT", "    import helper\n    return SHIFT")
        call = f"import plots\nrooklab.train(Mine, epochs={epochs}, **{SMALL})"
        Path(folder, "mine.py").write_text(text + call)
        words = [sys.executable, "mine.py"]
        return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)

    Path("old").mkdir()
    for name, text in {"helper": "import deeper", "deeper": "", "plots": ""}.items():
        Path(f"old/{name}.py").write_text(text)
    assert train("old", 1).returncode == 0
    shutil.move("old", "new")
    Path("new/plots.py").write_text("COLOUR = 'red'")
    assert train("new", 2).returncode == 0
    assert rows("new/runs/endgame/epochs.csv")[-1]["epoch"] == "2"
    Path("new/deeper.py").write_text("RATE = 1")
    assert "deeper.py" in train("new", 2).stderr


def test_a_module_that_is_edited_but_not_reloaded_starts_no_run(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("edited_later.py").write_text(GIVES_UP)
    module = importlib.import_module("edited_later")
    flags = {"size": 4, "random": 50, "epochs": 0}
    assert rooklab.train(module.solve, run="old", **flags).epochs[0]["solved"] == 0
    Path("edited_later.py").write_text(MATES)
    with pytest.raises(rooklab.Error, match="reload"):
        rooklab.train(module.solve, run="new", **flags)
    importlib.reload(module)
    assert rooklab.train(module.solve, run="new", **flags).epochs[0]["solved"] > 0
