"""Runs of `rooklab teams evolve`, as the benchmarks make and read them."""

import argparse
import csv
import resource
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Self

Point = tuple[int, float]
"""An attack count and the weakest team's value."""


@dataclass(frozen=True)
class Generation:
    """A row of generations.csv."""

    number: int
    evaluations: int
    hypervolume: float


class Run:
    """A run in a temporary folder, which goes at the end of a `with` block."""

    def __init__(self, program: str, flags: str, seed: int) -> None:
        self.cpu_seconds = 0.0
        """All that the program has used, starting and saving included."""
        self._scratch = TemporaryDirectory()
        self.folder = Path(self._scratch.name) / "run"
        self._command = [program, "teams", "evolve", *flags.split()]
        self._command += ["--seed", str(seed), "--run", str(self.folder)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    def advance(self, goal: str) -> None:
        """Start or resume the run, with a goal such as `--more 10`."""
        before = _children_cpu_seconds()
        done = subprocess.run([*self._command, *goal.split()], capture_output=True, check=False)
        self.cpu_seconds += _children_cpu_seconds() - before
        if done.returncode != 0:
            raise SystemExit(done.stderr.decode())

    def rows(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def front(self) -> list[Point]:
        return [(int(row["attacks"]), float(row["weakest"])) for row in self.rows("front.csv")]

    def generations(self) -> list[Generation]:
        return [
            Generation(
                int(row["generation"]),
                int(row["evaluations"]),
                float(row["hypervolume"]),
            )
            for row in self.rows("generations.csv")
        ]


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def best_within(front: list[Point], attacks: int) -> float:
    """The strongest weakest team among the points with at most so many attacks."""
    return max((weakest for count, weakest in front if count <= attacks), default=0.0)


def covers(front: list[Point], other: list[Point]) -> bool:
    """Whether every point of `other` is equalled or beaten by one of `front`."""
    return all(any(a <= b and v >= w for a, v in front) for b, w in other)


def command_line(description: str | None, seeds: int) -> argparse.ArgumentParser:
    """The flags that all benchmarks have."""

    def program(name: str) -> str:
        if found := shutil.which(name):
            return found
        raise argparse.ArgumentTypeError(f"no program {name}; run cargo build --release")

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--program", type=program, default="target/release/rooklab")
    parser.add_argument("--seeds", type=int, default=seeds, help="use seeds 0 to SEEDS - 1")
    return parser


def spread(values: Sequence[float]) -> str:
    """The median, with the least and the greatest if they differ."""
    least, middle, most = (f"{x:.10g}" for x in (min(values), median(values), max(values)))
    return middle if least == most else f"{middle} ({least} to {most})"


def print_header(*columns: str) -> None:
    """Begin a Markdown table."""
    print_row(*columns)
    print("|" + "---|" * len(columns))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
