"""`rooklab train` and `rooklab solve` as functions, with the agent in this process."""

from __future__ import annotations

import csv
import os
import shlex
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Union

from . import _code, _program
from ._agent import Agent, Solver, answerer, check_params
from ._solver import Channel, reporting_sources

File = Union[str, "os.PathLike[str]"]
Row = dict[str, Any]

# A problem may be called 0001.
TEXT_COLUMNS = {"problem", "strategy"}


class Run:
    """A run folder, and its logs. A row is a dict by column, in which an empty cell is None."""

    def __init__(self, path: File) -> None:
        self.path = Path(path)
        self.epochs: list[Row] = _rows(self.path / "epochs.csv")  # One for each epoch and set.

    @cached_property
    def results(self) -> list[Row]:
        """A row for each epoch and problem."""
        return _rows(self.path / "results.csv")

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"rooklab.Run({str(self.path)!r})"


def train(agent: Solver | File | None = None, file: File | None = None, **flags: Any) -> Run:
    """Trains `agent`, or without one a built-in agent, on the problems in `file`.

    The keywords are the flags of `rooklab train`, such as `run="runs/mine", epoch_cost=100_000`.
    `params` is a dict, and `--from` is `from_`. The same call again resumes a run that was stopped.
    """
    folder = Path(flags.get("run") or "runs/endgame").absolute()
    _call("train", agent, file, flags)
    return Run(folder)


def solve(agent: Solver | File | None = None, file: File | None = None, **flags: Any) -> list[Row]:
    """Lets `agent`, or a built-in search, play the problems in `file`. Returns a row for each.

    The keywords are the flags of `rooklab solve`, such as `experience="runs/mine"`.
    """
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(flags.get("csv") or Path(folder, "results.csv")).absolute()
        _call("solve", agent, file, {**flags, "summary": True, "csv": rows})
        return _rows(rows)


def _call(command: str, agent: Solver | File | None, file: File | None, flags: Row) -> None:
    if isinstance(agent, (str, os.PathLike)):
        if file is not None:
            raise TypeError(f"an agent is a class, not {agent!r}; a built-in one is strategy=NAME")
        agent, file = None, agent
    words = [command, *_program.flags(flags)]
    if agent is not None:
        words.append(f"--solver=- {shlex.quote(getattr(agent, '__name__', 'solver'))}")
    # Before a folder is made for a run that cannot start. A stored run has parameters of its own.
    if isinstance(agent, type) and issubclass(agent, Agent) and flags.get("params"):
        check_params(agent, flags["params"], are_all=False)
    files = [] if file is None else ["--", os.fspath(file)]
    if agent is None:
        _program.run(words + files, None)
        return
    answer = answerer(agent)
    with _code.running(agent) as code:
        if command == "train":
            code.add_imports()
            words += [f"--definition={name}={digest}" for name, digest in code.digests.items()]

        def report_and_answer(channel: Channel) -> None:
            with reporting_sources(channel, code.files):
                answer(channel)

        _program.run(words + files, report_and_answer)


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [
            {name: cell if name in TEXT_COLUMNS else _value(cell) for name, cell in row.items()}
            for row in csv.DictReader(file)
        ]


def _value(cell: str) -> int | float | str | None:
    for number in (int, float):
        with suppress(ValueError):
            return number(cell)
    return cell or None
