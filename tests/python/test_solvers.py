"""Solvers that are functions, with the rooklab.py that `rooklab examples` writes."""

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import ROOT, blocks, command, logs, rows, script

pytestmark = pytest.mark.usefixtures("without_package")

LEARNER = "--solver 'python3 learner.py'"
SMALL = "--size 4 --random 8 --test-random 0"


@pytest.mark.skipif(sys.platform == "win32", reason="the page's commands are for sh")
def test_the_manual_leads_from_an_empty_file_to_a_comparison():
    Path("mine.py").write_text(blocks("solvers.md", "python")[0])
    subprocess.run(["sh", "-e", "-c", "".join(blocks("solvers.md", "sh"))], cwd="..", check=True)
    mates = [row for row in rows("mine.csv") if row["outcome"] == "mate"]
    assert len(mates) >= 3 and all(row["moves"] == row["optimal_moves"] for row in mates)


def test_the_file_is_the_package_s_own():
    assert Path("rooklab.py").read_text() == (ROOT / "python/rooklab/_solver.py").read_text()


def test_the_example_in_the_docstring_mates_in_one():
    example = re.search(r"(    import rooklab.*?)\nFor", Path("rooklab.py").read_text(), re.DOTALL)
    solver = script(re.sub("(?m)^    ", "", example[1]))
    assert "mate in 1" in command(f"solve {solver} --fen 'k3/4/1K2/3R w'").stdout


def test_the_greedy_search_mates_and_the_referee_agrees():
    command("solve --solver 'python3 greedy.py' --out games.pgn")
    command("check games.pgn --csv verdicts.csv")
    assert [row["verdict"] for row in rows("verdicts.csv")] == ["mate"] * 13


def test_the_released_file_and_the_present_one_give_the_same_logs():
    command(f"train {SMALL} --epochs 2 {LEARNER} --run present")
    shutil.copy(ROOT / "tests/fixtures/v2/rooklab.py", ".")
    command(f"train {SMALL} --epochs 2 {LEARNER} --run released")
    assert logs("present") == logs("released")
    assert rows("present/epochs.csv")[-1]["solved"] == "8"


def test_printing_at_any_time_does_no_harm_and_an_exception_costs_only_its_problem():
    solver = script(
        "import os\n"
        "print('somelib 2.6: welcome', flush=True)\n"
        "os.write(1, b'loading')\n"
        "import greedy, rooklab\n"
        "def solve(problem):\n"
        "    print({'moves': problem.moves(problem.start)})\n"
        "    os.write(1, b'from C\\n')\n"
        "    assert problem.name != 'TR02', 'too hard'\n"
        "    return greedy.solve(problem)\n"
        "rooklab.serve(solve)\n"
    )
    done = command(f"solve {solver}")
    assert "AssertionError: too hard" in done.stdout and "12 of 13 mated" in done.stdout
    assert all(words in done.stderr for words in ["2.6: welcome", "loading", "from C", "'h7c7'"])


def test_killed_and_resumed_the_learner_ends_as_an_undisturbed_run():
    Path("train.txt").write_text(command("problems --count 15 --mate-in ..4").stdout)
    train = f"train train.txt --test-random 0 --seed 5 {LEARNER}"
    command(f"{train} --epochs 5 --run whole")
    curve = rows("whole/epochs.csv")
    assert float(curve[-1]["mean_generated"]) < float(curve[0]["mean_generated"]) / 10

    # The first part is saved for certain, and the kill comes wherever it may in the second.
    command(f"{train} --epochs 1 --run parts")
    words = ["rooklab", "train", "--epochs=5", "--run=parts", "--solver=python3 learner.py"]
    with subprocess.Popen(words) as running:
        while running.poll() is None and len(Path("parts/epochs.csv").read_text().split()) < 4:
            time.sleep(0.005)
        running.kill()
    assert running.returncode != 0
    command(f"{train} --epochs 5 --run parts")
    assert logs("whole") == logs("parts")


def keeping(value):
    """A solver that says which problem it has, and keeps `value` in its state."""
    return script(
        "import numpy as np, rooklab\n"
        "def solve(problem):\n"
        "    print('learning' if problem.learn else 'measured')\n"
        f"    problem.state['table'] = {value}\n"
        "rooklab.serve(solve)\n"
    )


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("[0, np.int64(1)]", "problem.state['table'][1] is a numpy.int64"),
        ("{'a': np.zeros(2)}", "problem.state['table']['a'] is a numpy.ndarray"),
        ("{(1, 2): 0}", "problem.state['table'] has the key (1, 2)"),
        ("float('inf')", "problem.state['table'] is inf"),
    ],
)
def test_what_json_cannot_hold_is_named_at_the_first_problem(value, cause):
    said = command(f"train {SMALL} {keeping(value)}", status=1).stderr
    assert cause in said and said.split("error:")[0].count("learning") == 1


def test_a_key_that_json_turns_into_text_gets_one_warning():
    said = command(f"train {SMALL} --epochs 1 {keeping('{8: np.float64(1)}')}").stderr
    assert said.count("the key 8 of problem.state['table'] will come back as text") == 1


def test_the_order_of_a_set_follows_the_seed_unless_the_user_fixes_it(monkeypatch):
    solver = script("import rooklab\nrooklab.serve(lambda _: print('hash', hash('rook')))")

    def hashes(seed):
        said = command(f"train {SMALL} --epochs 1 --seed {seed} --run {seed} {solver}").stderr
        return set(re.findall("hash (.*)", said))

    assert len(hashes(1) | hashes(2)) == 2
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    assert len(hashes(3) | hashes(4)) == 1


def test_without_the_package_an_agent_is_told_what_it_lacks():
    said = command("solve --solver 'python3 value_iteration.py'", status=1).stderr
    assert "agents need the package `rooklab`" in said


def test_threads_may_score_boards_at_once():
    solver = script(
        "import copy, rooklab\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "def search(teams):\n"
        "    def score(pawns):\n"
        "        board = ['RQ'] + ['GP'] * pawns + ['.'] * (15 - pawns)\n"
        "        assert teams.score([board])[0].weakest == pawns\n"
        "    with ThreadPoolExecutor(copy.deepcopy(teams).params['threads']) as pool:\n"
        "        list(pool.map(score, list(range(10)) * 200))\n"
        "rooklab.serve_teams(search)\n"
    )
    flags = "--size 4 --teams 2 --evaluations 2000 --param threads=8 --run run"
    assert "the solver" not in command(f"teams evolve {flags} {solver}").stderr
    assert rows("run/generations.csv")[-1]["evaluations"] == "2000"


def test_a_board_of_the_wrong_length_is_refused():
    solver = script("import rooklab\nrooklab.serve_teams(lambda it: it.score([it.board + ['RQ']]))")
    said = command(f"teams evolve --size 4 {solver}", status=1).stderr
    assert "a board is a list of 16 cells, but this has 17" in said
