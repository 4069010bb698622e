"""What each family of operators is worth: the same effort with that family left out."""

from runs import Run, best_within, command_line, print_header, print_row, spread

FAMILIES = [
    ["crossover", "delete"],
    ["recombine"],
    ["place", "move", "recolour"],
    ["anneal"],
    ["pacify"],
]
OPERATORS = [operator for family in FAMILIES for operator in family]
LEFT_OUT = [[], *FAMILIES, ["anneal", "pacify"]]
SIZE = 16


def measure(program: str, flags: str, seed: int) -> tuple[float, float, float]:
    with Run(program, flags, seed) as run:
        run.advance("--generations 100")
        front = run.front()
        return run.generations()[-1].hypervolume, best_within(front, 0), best_within(front, 18)


def main() -> None:
    arguments = command_line(__doc__, seeds=5).parse_args()
    print_header("left out", "hypervolume", "weakest at 0 attacks", "at up to 18")
    for left_out in LEFT_OUT:
        kept = ",".join(operator for operator in OPERATORS if operator not in left_out)
        flags = f"--size {SIZE} --operators {kept}"
        results = [measure(arguments.program, flags, s) for s in range(arguments.seeds)]
        print_row(", ".join(left_out) or "nothing", *map(spread, zip(*results, strict=True)))


if __name__ == "__main__":
    main()
