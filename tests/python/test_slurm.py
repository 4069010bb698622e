"""Against a real Slurm, which .ci/slurm starts."""

from pathlib import Path

import pytest
from support import command, rows

pytestmark = pytest.mark.slurm

HEURISTIC = """
def apart(positions, size):
    return abs(positions[:, :2] - positions[:, 4:]).max(axis=1)
"""
# A task has to make the run of the later stage itself.
STUDY = """
problem = "endgame"
settings = { size = 4, train = { count = 5 }, test = { count = 5 }, epochs = 2, epoch-cost = 500 }
cases = [
    { name = "agent", strategy = "value_iteration.py:ValueIteration" },
    { name = "heuristic", heuristic = "mine.py:apart" },
    { name = "later", from = "heuristic" },
]
"""


def test_a_study_of_an_agent_and_a_heuristic_equals_a_local_one(monkeypatch):
    Path("mine.py").write_text(HEURISTIC)
    Path("a.toml").write_text(STUDY)
    # The jobs start in another folder than the code's, and beside a file with the package's name.
    monkeypatch.chdir("..")
    Path("rooklab.py").write_text("raise ImportError")
    command("run experiments/a.toml --out local")
    command("run experiments/a.toml --out cluster --slurm -- --wait")

    results = rows("cluster/study.csv")
    assert results == rows("local/study.csv")
    assert {row["cell"] for row in results} == {"agent", "heuristic", "later"}
