"""How good the front is after few evaluations, for the default algorithm and for NSGA-II."""

from runs import Run, best_within, command_line, print_header, print_row, spread

BUDGETS = [2_000, 5_000, 20_000, 50_000, 200_000]


def search(program: str, flags: str, seed: int) -> list[tuple[float, float]]:
    """The weakest team at no attack and the hypervolume, at each budget."""
    results = []
    with Run(program, flags, seed) as run:
        for budget in BUDGETS:
            run.advance(f"--evaluations {budget}")
            results.append((best_within(run.front(), 0), run.generations()[-1].hypervolume))
    return results


def main() -> None:
    parser = command_line(__doc__, seeds=10)
    parser.add_argument("--size", type=int, default=8)
    arguments = parser.parse_args()
    print_header("algorithm", "evaluations", "at 0 attacks", "hypervolume")
    for algorithm in ["anneal", "nsga2"]:
        flags = f"--size {arguments.size} --algorithm {algorithm}"
        runs = [search(arguments.program, flags, seed) for seed in range(arguments.seeds)]
        for budget, results in zip(BUDGETS, zip(*runs, strict=True), strict=True):
            peace, volume = zip(*results, strict=True)
            print_row(algorithm, f"{budget:,}", spread(peace), spread(volume))


if __name__ == "__main__":
    main()
