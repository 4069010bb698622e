"""How good a default run's front is on each size of board."""

from itertools import pairwise
from statistics import median

from runs import Run, best_within, command_line, print_header, print_row, spread

SIZES = [8, 16, 32, 64]
# The hypervolumes of the best fronts known. They come from separate searches of this project's.
BEST_KNOWN = {8: 9_715.25, 16: 88_381.0, 64: 6_126_068.5}

Measures = tuple[float, float, float, int, int, float]


def measure(run: Run) -> Measures:
    front, last = run.front(), run.generations()[-1]
    gap = max(later - earlier for (earlier, _), (later, _) in pairwise(front))
    peace = best_within(front, 0)
    return last.hypervolume, peace, front[-1][1], gap, last.evaluations, run.cpu_seconds


def evolve(program: str, size: int, seed: int) -> Measures:
    with Run(program, f"--size {size}", seed) as run:
        run.advance("--generations 500")
        return measure(run)


def report(size: int, runs: list[Measures]) -> None:
    volume, peace, strongest, gap, evaluations, seconds = zip(*runs, strict=True)
    best = BEST_KNOWN.get(size)
    share = spread([round(100 * area / best, 2) for area in volume]) if best else ""
    cost = f"{median(evaluations) / 1e6:.0f}", f"{median(seconds):.1f}"
    print_row(size, share, spread(peace), spread(strongest), max(gap), *cost)


def main() -> None:
    arguments = command_line(__doc__, seeds=5).parse_args()
    program, seeds = arguments.program, range(arguments.seeds)
    front = "% of best known hypervolume", "at 0 attacks", "strongest", "widest gap"
    print_header("n", *front, "million evaluations", "CPU seconds")
    for size in SIZES:
        report(size, [evolve(program, size, seed) for seed in seeds])


if __name__ == "__main__":
    main()
