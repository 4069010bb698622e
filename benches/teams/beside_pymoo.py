"""rooklab's NSGA-II beside pymoo's on 8x8, with the same operators, population and evaluations."""

from statistics import mean, median, stdev

import numpy as np

import nsga2
from nsga2 import Outcome
from runs import Point, Run, best_within, command_line, print_header, print_row
from scorer import SIZE, TEAMS, genes_of, score

POPULATION = 100
REFERENCE_ATTACKS = 3 * SIZE * (TEAMS - 1)


def checked_front(run: Run) -> list[Point]:
    """The run's front, once the scorer that pymoo uses agrees with every point of it."""
    scores = score(np.array([genes_of(row["board"]) for row in run.rows("front.csv")]))
    if not np.array_equal(scores, run.front()):
        raise SystemExit("the two scorers disagree")
    return run.front()


def rooklab(program: str, flags: str, seed: int, evaluations: int) -> Outcome:
    """Its points are those found within the evaluations, though it finishes its generation."""
    with Run(program, f"--size {SIZE} {flags}", seed) as run:
        run.advance(f"--evaluations {evaluations}")
        checked_front(run)
        rows = [
            row for row in run.rows("improvements.csv") if int(row["evaluations"]) <= evaluations
        ]
        points = [(int(row["attacks"]), float(row["weakest"])) for row in rows]
        return Outcome(points, run.generations()[-1].evaluations, run.cpu_seconds)


def report(name: str, outcomes: list[Outcome]) -> None:
    fronts = [outcome.front for outcome in outcomes]
    areas = [sum(best_within(front, a) for a in range(REFERENCE_ATTACKS)) for front in fronts]
    error = stdev(areas) / len(areas) ** 0.5
    peace = median(best_within(front, 0) for front in fronts)
    rate = median(outcome.evaluations / outcome.cpu_seconds for outcome in outcomes)
    print_row(name, f"{mean(areas):,.0f} ± {error:.0f}", f"{peace:g}", f"{rate:,.0f}")


def main() -> None:
    parser = command_line(__doc__, seeds=20)
    parser.add_argument("--evaluations", type=int, default=50_000)
    arguments = parser.parse_args()
    program, seeds, budget = arguments.program, range(arguments.seeds), arguments.evaluations
    print_header("", "hypervolume", "at 0 attacks", "evaluations a CPU second")
    for name, distinct in ("pymoo", False), ("pymoo, without duplicates", True):
        report(name, [nsga2.evolve(seed, POPULATION, budget, distinct=distinct) for seed in seeds])
    for flags in f"--algorithm nsga2 --population {POPULATION}", "--algorithm anneal":
        report(f"`{flags}`", [rooklab(program, flags, seed, budget) for seed in seeds])


if __name__ == "__main__":
    main()
