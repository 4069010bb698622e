"""The Python solvers and the manual's page on solvers, through the real binary."""

import csv
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LEARNER = ["--solver", "python3 learner.py"]


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(ROOT / "target" / "debug"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    rooklab("examples")
    monkeypatch.chdir("experiments")


def rooklab(*arguments):
    done = subprocess.run(["rooklab", *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "the solver" not in done.stderr, done.stderr
    return done.stdout


def rows(path):
    with Path(path).open() as file:
        return [
            {column: cell for column, cell in row.items() if not column.startswith("time_")}
            for row in csv.DictReader(file)
        ]


def test_the_manual_leads_from_an_empty_file_to_a_report():
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/solvers.md").read_text(), re.DOTALL)
    Path("mine.py").write_text(dict(blocks)["python"])
    Path("mine.toml").write_text(dict(blocks)["toml"])
    script = "".join(block for language, block in blocks if language == "sh")
    subprocess.run(["sh", "-e", "-c", script], cwd="..", check=True)
    mates = [row for row in rows("mine.csv") if row["outcome"] == "mate"]
    assert len(mates) >= 3 and all(row["moves"] == row["optimal_moves"] for row in mates)
    assert "mine" in Path("mine.html").read_text()


def test_the_greedy_search_mates_and_the_referee_agrees():
    rooklab("solve", "--solver", "python3 greedy.py", "--out", "games.pgn")
    rooklab("check", "games.pgn", "--csv", "verdicts.csv")
    assert [row["verdict"] for row in rows("verdicts.csv")] == ["mate"] * 13


def test_printing_and_an_exception_cost_only_their_problem():
    Path("chatty.py").write_text(
        "import greedy, rooklab\n"
        "def solve(problem):\n"
        "    print('thinking about', problem.moves(problem.start))\n"
        "    assert problem.name != 'TR02', 'too hard'\n"
        "    return greedy.solve(problem)\n"
        "rooklab.serve(solve)\n"
    )
    games = subprocess.check_output(
        ["rooklab", "solve", "--solver", "python3 chatty.py"], text=True
    )
    assert "AssertionError: too hard" in games and "12 of 13 mated" in games


def test_killed_and_resumed_the_learner_ends_as_an_undisturbed_run():
    Path("train.txt").write_text(rooklab("problems", "--count", "15", "--mate-in", "..4"))
    train = ["train", "train.txt", "--epochs", "5", "--seed", "5", *LEARNER, "--run"]
    rooklab(*train, "whole")
    curve = rows("whole/epochs.csv")
    assert float(curve[-1]["mean_generated"]) < float(curve[0]["mean_generated"]) / 10

    # The first part is saved for certain, and the kill comes wherever it may in the second.
    rooklab("train", "train.txt", "--epochs", "1", "--seed", "5", *LEARNER, "--run", "parts")
    with subprocess.Popen(["rooklab", *train, "parts"]) as running:
        while running.poll() is None and len(Path("parts/epochs.csv").read_text().split()) < 4:
            time.sleep(0.005)
        running.kill()
    assert running.returncode != 0
    rooklab(*train, "parts")
    for log in ["results.csv", "epochs.csv"]:
        assert rows(f"whole/{log}") == rows(f"parts/{log}")


@pytest.mark.parametrize(("study", "cell"), [("solvers", "learner.py"), ("teams-solvers", "pymoo")])
def test_the_example_studies_run(study, cell):
    assert cell in rooklab("run", f"{study}.toml")
    assert cell in Path(f"runs/{study}/report.html").read_text()
