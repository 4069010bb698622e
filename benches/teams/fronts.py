"""How good a default run's front is on each size of board, and what a start from 16x16 adds."""

from itertools import pairwise
from statistics import median

from runs import Run, best_within, command_line, print_header, print_row, spread

SIZES = [8, 16, 24, 32, 64]
# The hypervolumes of the best fronts known. They come from separate searches of this project's.
BEST_KNOWN = {8: 9_715.25, 16: 88_381.0, 64: 6_126_068.5}
CONTROL = "--operators anneal,pacify"
SMALL, LARGE = 16, 64

Measures = tuple[float, float, float, int, int, float]


def measure(run: Run) -> Measures:
    front, last = run.front(), run.generations()[-1]
    gap = max(later - earlier for (earlier, _), (later, _) in pairwise(front))
    peace = best_within(front, 0)
    return last.hypervolume, peace, front[-1][1], gap, last.evaluations, run.cpu_seconds


def evolve(program: str, flags: str, seed: int, goal: str = "--generations 500") -> Measures:
    with Run(program, flags, seed) as run:
        run.advance(goal)
        return measure(run)


def transfer(program: str, seed: int) -> tuple[Measures, Measures]:
    """A large run from a small one, and a fresh one with the evaluations of both."""
    with Run(program, f"--size {SMALL}", seed) as small:
        small.advance("--generations 500")
        with Run(program, f"--size {LARGE} --from {small.folder}", seed) as heir:
            heir.advance("--generations 500")
            inherited = measure(heir)
            both = sum(run.generations()[-1].evaluations for run in (small, heir))
    return inherited, evolve(program, f"--size {LARGE}", seed, f"--evaluations {both}")


def report(size: int, name: str, runs: list[Measures]) -> None:
    volume, peace, strongest, gap, evaluations, seconds = zip(*runs, strict=True)
    best = BEST_KNOWN.get(size)
    share = spread([round(100 * area / best, 2) for area in volume]) if best else ""
    cost = f"{median(evaluations) / 1e6:.0f}", f"{median(seconds):.1f}"
    print_row(size, name, share, spread(peace), spread(strongest), max(gap), *cost)


def main() -> None:
    arguments = command_line(__doc__, seeds=5).parse_args()
    program, seeds = arguments.program, range(arguments.seeds)
    front = "% of best known hypervolume", "at 0 attacks", "strongest", "widest gap"
    print_header("n", "run", *front, "million evaluations", "seconds")
    for size in SIZES:
        report(size, "default", [evolve(program, f"--size {size}", seed) for seed in seeds])
    for size in BEST_KNOWN:
        runs = [evolve(program, f"--size {size} {CONTROL}", seed) for seed in seeds]
        report(size, f"`{CONTROL}`", runs)
    heirs, rivals = zip(*(transfer(program, seed) for seed in seeds), strict=True)
    report(LARGE, f"`--from` a default run on {SMALL}", list(heirs))
    report(LARGE, "fresh, with the evaluations of both", list(rivals))


if __name__ == "__main__":
    main()
