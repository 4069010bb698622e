"""How fast the solver protocol is from Python, beside the built-in NSGA-II in the same run.

cargo build --release && python3 benches/solvers.py

It needs NumPy.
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

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "python"))

import rooklab  # noqa: E402

BINARY = ROOT / "target" / "release" / "rooklab"
ROUNDS = 5
MOVES = 400_000
BOARDS = 100_000
BATCH = 100
STEPS = 3_000_000
STEPS_AT_ONCE = 4096


def try_all(problem: rooklab.Problem) -> None:
    while problem.left:
        problem.try_moves(problem.start)


def try_singly(problem: rooklab.Problem) -> None:
    move = problem.moves(problem.start)[:1]
    while problem.left:
        problem.try_moves(problem.start, move)


class Stepper(rooklab.Agent):
    def learn(self, env: rooklab.Env) -> None:
        positions = env.starts(STEPS_AT_ONCE)
        while True:
            env.step(positions, env.legal(positions).argmax(axis=1))

    def solve(self, problem: rooklab.Problem) -> None:
        return None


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
    train = ["train", "--run", "run", "--threads", "1", "--epochs", "1", "--epoch-cost", str(STEPS)]
    steps = ("run/epochs.csv", "learning_generated")
    moves, boards = ("rows.csv", "generated"), ("run/generations.csv", "evaluations")
    for name, arguments, (log, column) in [
        ("moves, all at once", [*solve, str(MOVES), *solver("all")], moves),
        ("moves, one at a time", [*solve, str(MOVES // 10), *solver("singly")], moves),
        (f"legal and step, {STEPS_AT_ONCE} at a time", [*train, *solver("steps")], steps),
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
        case ["steps"]:
            rooklab.serve(Stepper)
        case ["boards"]:
            rooklab.serve_teams(score_batches)
        case _:
            main()
