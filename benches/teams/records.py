"""How much CPU time evolution takes to reach the best known boards."""

import math
from dataclasses import dataclass
from statistics import median

from runs import Point, Run, command_line, covers, print_header, print_row

FREE_PLACEMENT = {4: 4.25, 5: 10, 6: 15.75, 7: 24.5, 10: 68.25, 12: 131.25, 16: 292}
GENERATIONS_BETWEEN_LOOKS = 20


@dataclass(frozen=True)
class Target:
    flags: str
    points: list[Point]
    seconds: float = 10


TARGETS = [
    Target("--operators crossover,delete", [(0, 3.25), (2, 5), (4, 6.5), (6, 9.75), (8, 10)]),
    *(Target(f"--size {size}", [(0, value)]) for size, value in FREE_PLACEMENT.items()),
    Target("--size 8", [(0, 33.5)]),
    Target("--size 8", [(18, 70)]),
    Target("--size 8", [(0, 34.5)], seconds=60),
    Target("--size 8", [(18, 76)], seconds=60),
]


def seconds_to_reach(target: Target, program: str, seed: int) -> float:
    """Infinite if the time runs out. A front never gets worse, so a run can end at its target."""
    with Run(program, target.flags, seed) as run:
        while True:
            run.advance(f"--more {GENERATIONS_BETWEEN_LOOKS}")
            if run.cpu_seconds > target.seconds:
                return math.inf
            if covers(run.front(), target.points):
                return run.cpu_seconds


def main() -> None:
    arguments = command_line(__doc__, seeds=10).parse_args()
    print_header("flags", "target", "limit (s)", "seeds that reach it", "median (s)", "most (s)")
    for target in TARGETS:
        times = [seconds_to_reach(target, arguments.program, s) for s in range(arguments.seeds)]
        print_row(
            f"`{target.flags}`",
            " ".join(f"({attacks}, {weakest:g})" for attacks, weakest in target.points),
            target.seconds,
            f"{sum(map(math.isfinite, times))} of {len(times)}",
            f"{median(times):.1f}",
            f"{max(times):.1f}",
        )


if __name__ == "__main__":
    main()
