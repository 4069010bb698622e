"""`train`, `solve`, `teams evolve` and `compare` as functions."""

from __future__ import annotations

import csv
import os
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeGuard

from numpy.typing import ArrayLike

from . import _native
from ._agent import Agent, Solver, check_params
from ._call import Call
from ._game import as_positions, integers
from ._solver import Error, Teams

File = str | os.PathLike[str]
Row = dict[str, Any]

# A problem or a run may be called 0001.
TEXT_COLUMNS = {"problem", "strategy", "run", "baseline", "name"}


class Folder:
    """A run's folder. A row of its files is a dict by column, in which an empty cell is None."""

    def __init__(self, path: File) -> None:
        self.path = Path(path).parent if Path(path).is_file() else Path(path)

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"rooklab.{type(self).__name__}({str(self.path)!r})"


class Run(Folder):
    """A training, and its logs."""

    def __init__(self, path: File) -> None:
        super().__init__(path)
        self.epochs: list[Row] = _rows(self.path / "epochs.csv")  # One for each epoch and set.

    @cached_property
    def results(self) -> list[Row]:
        """A row for each epoch and problem."""
        return _rows(self.path / "results.csv")

    @cached_property
    def metrics(self) -> list[Row]:
        """A row for each epoch and figure that the agent has logged."""
        return _rows(self.path / "metrics.csv")


class Evolution(Folder):
    """A search for teams' boards, and its logs."""

    def __init__(self, path: File) -> None:
        super().__init__(path)
        self.front: list[Row] = _rows(self.path / "front.csv")  # One for each of the best boards.
        self.generations: list[Row] = _rows(self.path / "generations.csv")


def train(
    agent: Solver | File | ArrayLike | None = None,
    file: File | ArrayLike | None = None,
    **flags: Any,
) -> Run:
    """Trains `agent`, or without one a built-in agent, on the problems in `file`.

    The keywords are the flags of `rooklab train`, such as `run="runs/mine", epoch_cost=100_000`.
    `params` is a dict, and `--from` is `from_`. `heuristic` may be a function, and `file` and
    `test` may be arrays of positions. The same call again resumes a run that was stopped.
    """
    run = flags["run"] = Path(flags.get("run") or "runs/endgame").absolute()
    with tempfile.TemporaryDirectory() as folder, Call("train") as call:
        file = _add_agent(flags, agent, file)
        sources = flags.get("from_") or []
        earlier: list[File] = [run] if (run / "experience.bin").exists() else []
        earlier += [sources] if _is_file(sources) else sources
        size = flags.get("size")
        files = _problem_files(Path(folder, "train"), file, size, earlier)
        for test in _problem_files(Path(folder, "test"), flags.get("test"), size, earlier):
            flags["test"] = test
        call.add(flags)
        call.run(*files)
    return Run(run)


def solve(
    agent: Solver | File | ArrayLike | None = None,
    file: File | ArrayLike | None = None,
    **flags: Any,
) -> list[Row]:
    """Lets `agent`, or a built-in search, play the problems in `file`. Returns a row for each.

    The keywords are the flags of `rooklab solve`, such as `experience="runs/mine"`. `file` may be
    an array of positions, on the board of `size`, or else of the experience, or else on 8×8.
    """  # noqa: RUF002
    with tempfile.TemporaryDirectory() as folder, Call("solve") as call:
        file = _add_agent(flags, agent, file)
        size = None if file is None or _is_file(file) else flags.pop("size", None)
        earlier = [flags["experience"]] if flags.get("experience") else []
        rows = _csv_file(flags, folder)
        call.add({**flags, "summary": True, "csv": rows})
        call.run(*_problem_files(Path(folder, "problems"), file, size, earlier))
        return _rows(rows)


def evolve(
    search: Callable[[Teams], object] | File | ArrayLike | None = None,
    board: File | ArrayLike | None = None,
    **flags: Any,
) -> Evolution:
    """Lets `search`, or without one a built-in algorithm, look for teams' boards from `board`.

    The keywords are the flags of `rooklab teams evolve`, such as `size=8, evaluations=20_000`.
    `operators` may hold functions, and `weights` may be a dict.
    """
    run = flags["run"] = Path(flags.get("run") or "runs/teams").absolute()
    board = _add_player(flags, "solver", search, board)
    with tempfile.TemporaryDirectory() as folder, Call("teams", "evolve") as call:
        call.add(flags)
        call.run(*_board_files(Path(folder, "board"), board, flags.get("teams") or 5))
    return Evolution(run)


def compare(*results: File, **flags: Any) -> list[Row]:
    """Compares runs, studies or CSV files. Returns the rows of `rooklab compare --csv`.

    The keywords are that command's flags, such as `cost=1_000_000`.
    """
    with tempfile.TemporaryDirectory() as folder, Call("compare") as call:
        rows = _csv_file(flags, folder)
        call.add({**flags, "baseline": _label(flags.get("baseline")), "csv": rows})
        call.run(*map(_label, results))
        return _rows(rows)


def _label(result: Any) -> Any:
    """A row is called by its path. That of a run from `train` is absolute, unlike the one typed."""
    if isinstance(result, Folder) and result.path.is_relative_to(Path.cwd()):
        return result.path.relative_to(Path.cwd())
    return result


def _csv_file(flags: Row, folder: str) -> Path:
    if flags.get("csv") == "-":
        raise Error("`csv` must be a file; without it, the rows are just returned")
    return Path(flags.get("csv") or Path(folder, "rows.csv")).absolute()


def _is_file(value: object) -> TypeGuard[File]:
    return isinstance(value, (str, os.PathLike))


def _add_player(flags: Row, keyword: str, player: Any, inputs: Any) -> Any:
    """Gives `player` under `keyword`, and returns the `inputs`, which may stand in its place."""
    if player is None:
        return inputs
    if not (callable(player) or isinstance(player, Agent)):
        if inputs is not None:
            raise TypeError(f"expected a class or a function, not {player!r}; a name is {keyword}=")
        return player
    if flags.get(keyword) is not None:
        raise TypeError(f"give either {player!r} or {keyword}=, not both")
    flags[keyword] = player
    return inputs


def _add_agent(flags: Row, agent: Any, file: Any) -> Any:
    if callable(flags.get("solver")):
        raise TypeError("`solver` is a command line; give an agent as the first argument")
    # Before a folder is made for a run that cannot start. A stored run has parameters of its own.
    params = flags.get("params")
    if isinstance(agent, type) and issubclass(agent, Agent) and isinstance(params, Mapping):
        check_params(agent, dict(params), are_all=False)
    return _add_player(flags, "strategy", agent, file)


def _problem_files(path: Path, problems: Any, size: int | None, runs: list[File]) -> list[File]:
    """The file of `problems`, if there are any. An array goes to `path`."""
    if problems is None or _is_file(problems):
        return [] if problems is None else [problems]
    if size is None:
        size = _native.board_size(runs[0]) if runs else 8
    positions = as_positions(problems)
    if not len(positions):
        raise ValueError("the array of problems is empty")
    path.write_text(_native.problem_file(positions, size), encoding="utf-8")
    return [path]


def _board_files(path: Path, board: Any, teams: int) -> list[File]:
    """The file of `board`, if there is one. An array goes to `path`."""
    if board is None or _is_file(board):
        return [] if board is None else [board]
    cells = integers("a board's cells", board)
    if cells.ndim != 2 or cells.shape[0] != cells.shape[1]:
        raise ValueError(f"a board must have the shape (size, size), not {cells.shape}")
    path.write_text(_native.board_file(cells, teams), encoding="utf-8")
    return [path]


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
