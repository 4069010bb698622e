"""Peaceable queens: the armies that a default run finds, beside the best known."""

from statistics import median

from runs import Run, best_within, command_line, print_header, print_row

QUEEN_VALUE = 10
GENERATIONS = 500
GENERATIONS_BETWEEN_LOOKS = 20

# Queens in each army, by the number of armies and the size. Two armies are OEIS A250000 and three
# A328283. Five on 18x18 and 20x20 are from A. O'Dwyer's "Discrete Peaceful Encampments, with
# tables", and on 25x25 from this project.
BEST_KNOWN = {
    2: {size: 7 * size**2 // 48 for size in range(2, 65)} | {5: 4, 9: 12},
    3: dict(enumerate([1, 2, 3, 4, 5, 7, 8, 10, 12, 14], start=5))
    | {size: 718 * size**2 // 10_000 for size in range(15, 31)},
    5: {18: 12, 20: 16, 25: 25},
}


def search(program: str, teams: int, size: int, seed: int) -> tuple[int, float]:
    """The queens in each army and the CPU seconds, at the best known or at the end of the run."""
    with Run(program, f"--size {size} --teams {teams} --pieces queen", seed) as run:
        for _ in range(GENERATIONS // GENERATIONS_BETWEEN_LOOKS):
            run.advance(f"--more {GENERATIONS_BETWEEN_LOOKS}")
            queens = int(best_within(run.front(), 0)) // QUEEN_VALUE
            if queens >= BEST_KNOWN[teams][size]:
                break
        return queens, run.cpu_seconds


def main() -> None:
    parser = command_line(__doc__, seeds=5)
    parser.add_argument("--sizes", type=int, nargs="+", default=range(2, 65))
    arguments = parser.parse_args()
    print_header("armies", "n", "best known", "found, by seed", "median (s)", "most (s)")
    for teams, table in BEST_KNOWN.items():
        for size in sorted(table.keys() & arguments.sizes):
            runs = [search(arguments.program, teams, size, s) for s in range(arguments.seeds)]
            found, seconds = zip(*runs, strict=True)
            times = f"{median(seconds):.1f}", f"{max(seconds):.1f}"
            print_row(teams, size, table[size], " ".join(map(str, found)), *times)


if __name__ == "__main__":
    main()
