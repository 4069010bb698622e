"""rooklab beside pymoo's NSGA-II on 8x8, for an equal time and for equal evaluations."""

import numpy as np

import nsga2
from runs import Point, Run, best_within, command_line, covers, print_header, print_row
from scorer import genes_of, score


def checked_front(run: Run) -> list[Point]:
    """The run's front, once the scorer that pymoo uses agrees with every point of it."""
    scores = score(np.array([genes_of(row["board"]) for row in run.rows("front.csv")]))
    if not np.array_equal(scores, run.front()):
        raise SystemExit("the two scorers disagree")
    return run.front()


def incremental_share(run: Run) -> float:
    """A walk scores its first board in full, and all the others incrementally."""
    rows = run.rows("operators.csv")
    walks = [row for row in rows if row["operator"] in ("anneal", "pacify")]
    incremental = sum(int(row["evaluations"]) - int(row["uses"]) for row in walks)
    return incremental / sum(int(row["evaluations"]) for row in rows)


def quality(front: list[Point]) -> list[str]:
    attacks, weakest = front[-1]
    return [
        f"{best_within(front, 0):g}",
        f"{best_within(front, 18):g}",
        f"({attacks}, {weakest:g})",
    ]


def verdict(front: list[Point], rival: list[Point]) -> str:
    return "yes" if covers(front, rival) and front != rival else "no"


def compare(program: str, seed: int, seconds: float) -> None:
    rival = nsga2.evolve(seed, seconds)
    rival_rate = rival.evaluations / rival.cpu_seconds
    counts = f"{rival.evaluations:,}", f"{rival_rate:,.0f}"
    print_row(seed, "pymoo", *counts, "0%", *quality(rival.front), "")

    with Run(program, "--size 8", seed) as run:
        run.advance(f"--time-limit {seconds}")
        generations, front = run.generations(), checked_front(run)
        rate = generations[-1].evaluations / run.cpu_seconds
        counts = f"{generations[-1].evaluations:,}", f"{rate:,.0f} ({rate / rival_rate:.0f} times)"
        share = f"{incremental_share(run):.1%}"
        print_row(seed, "rooklab", *counts, share, *quality(front), verdict(front, rival.front))

    last = max(
        (g for g in generations if g.evaluations <= rival.evaluations), key=lambda g: g.number
    )
    with Run(program, "--size 8", seed) as run:
        run.advance(f"--generations {last.number}")
        front = checked_front(run)
        name, share = "rooklab, no more evaluations", f"{incremental_share(run):.1%}"
        cells = f"{last.evaluations:,}", "", share, *quality(front), verdict(front, rival.front)
        print_row(seed, name, *cells)


def main() -> None:
    parser = command_line(__doc__, seeds=3)
    parser.add_argument("--seconds", type=float, default=10, help="for each program and seed")
    arguments = parser.parse_args()
    counts = "evaluations", "per CPU second", "incremental"
    print_header("seed", "", *counts, "at 0 attacks", "at up to 18", "strongest", "dominates")
    for seed in range(arguments.seeds):
        compare(arguments.program, seed, arguments.seconds)


if __name__ == "__main__":
    main()
