"""How fast the solver protocol is from Python, beside the built-in NSGA-II in the same run.

cargo build --release && python3 benches/solvers.py

It needs the package rooklab.
"""

import csv
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import rooklab

BINARY = Path(__file__).parents[1] / "target" / "release" / "rooklab"
ROUNDS = 5
MOVES = 400_000
BOARDS = 100_000
BATCH = 100


def try_all(problem: rooklab.Problem) -> None:
    while problem.left:
        problem.try_moves(problem.start)


def try_singly(problem: rooklab.Problem) -> None:
    move = problem.moves(problem.start)[:1]
    while problem.left:
        problem.try_moves(problem.start, move)


def score_batches(teams: rooklab.Teams) -> None:
    boards = [random.choices(teams.cells, k=teams.size**2) for _ in range(BATCH)]
    while teams.left:
        teams.score(boards)


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def rate(arguments: list[str], log: str, column: str) -> float:
    """The last figure in a column of `log`, for each CPU second of rooklab and the solver."""
    with tempfile.TemporaryDirectory() as folder:
        started = cpu_seconds()
        subprocess.run([BINARY, *arguments], cwd=folder, check=True, capture_output=True)
        seconds = cpu_seconds() - started
        *_, last = csv.DictReader((Path(folder) / log).read_text().splitlines())
    return int(last[column]) / seconds


def main() -> None:
    def solver(task: str) -> list[str]:
        return ["--solver", shlex.join([sys.executable, str(Path(__file__).resolve()), task])]

    solve = ["solve", "--problem", "TR05", "--csv", "rows.csv", "--budget"]
    evolve = ["teams", "evolve", "--size", "8", "--run", "run", "--evaluations", str(BOARDS)]
    moves, boards = ("rows.csv", "generated"), ("run/generations.csv", "evaluations")
    for name, arguments, (log, column) in [
        ("moves, all at once", [*solve, str(MOVES), *solver("all")], moves),
        ("moves, one at a time", [*solve, str(MOVES // 10), *solver("singly")], moves),
        ("boards, built-in NSGA-II", [*evolve, "--algorithm", "nsga2"], boards),
        (f"boards, {BATCH} at a time", [*evolve, *solver("boards")], boards),
    ]:
        rates = [rate(arguments, log, column) for _ in range(ROUNDS)]
        median, least, most = statistics.median(rates), min(rates), max(rates)
        print(f"{name}: {median:,.0f} a CPU second ({least:,.0f} to {most:,.0f})")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["all"]:
            rooklab.serve(try_all)
        case ["singly"]:
            rooklab.serve(try_singly)
        case ["boards"]:
            rooklab.serve_teams(score_batches)
        case _:
            main()
