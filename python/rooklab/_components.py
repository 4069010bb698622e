"""A user's heuristics and operators as the extension calls them, and the files that hold them."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from importlib import invalidate_caches
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._agent import Agent
from ._code import Code
from ._game import Integers, integers
from ._solver import Error, own_file

Heuristic = Callable[[Integers, int], ArrayLike]
Operator = Callable[[Integers, np.random.Generator], ArrayLike | None]

# What a function is to a user, and its arguments, by the keyword that gives it.
ROLES = {
    "strategy": ("a search", ["problem"]),
    "solver": ("a search for teams", ["teams"]),
    "heuristic": ("a heuristic", ["positions", "size"]),
    "operators": ("an operator", ["board", "random"]),
}

# The user's modules that the last file has brought in.
_brought_in: set[str] = set()


class Component(NamedTuple):
    key: str  # The keyword that gives it.
    name: str  # As a run stores it.
    function: object
    definitions: dict[str, int]  # The digests of its code in memory.
    sources: list[int]  # Those of its files.


def misfit(key: str, name: str, component: Any) -> str | None:
    """Why `component` cannot be what `key` gives, if that shows before a run is made for it."""
    role, arguments = ROLES[key]
    if isinstance(component, type) and issubclass(component, Agent):
        return None if key == "strategy" else f"{name} is an agent for the endgame, not {role}"
    try:
        inspect.signature(component, follow_wrapped=False).bind(*arguments)
    except ValueError:  # A function in C may have no signature.
        return None
    except TypeError:
        advice = "; if it is a heuristic, give it as `heuristic`" if key == "strategy" else ""
        return f"{role} is called with ({', '.join(arguments)}), which {name} cannot take{advice}"
    return None


def callback(key: str, name: str, function: Callable[..., Any], code: Code) -> Component:
    """The heuristic or the operator that is made of `code`."""
    if key == "operators":
        function = _checked_operator(function, name)
    return Component(key, name, function, code.digests, code.sources())


def imported(key: str, name: str, folder: str | Path) -> Component:
    """The heuristic or the operator that is called `FILE.py:NAME`."""
    module, function = find(key, name, Path(folder))
    code = Code(function)
    code.add_module(module)
    return callback(key, name, function, code)


def find(key: str, name: str, folder: Path) -> tuple[ModuleType, Any]:
    """The module and the object of `FILE.py:NAME`."""
    file, _, attribute = name.rpartition(":")
    if not (folder / file).is_file():
        raise Error(f"there is no file {folder / file}")
    module = _import((folder / file).absolute())
    if not callable(found := getattr(module, attribute, None)):
        own = [key for key, it in vars(module).items() if _is_defined_in(module, it)]
        raise Error(
            f"{file} has no class or function {attribute}; it has {', '.join(own) or 'none'}"
        )
    if cause := misfit(key, name, found):
        raise Error(cause)
    return module, found


def _is_defined_in(module: ModuleType, value: object) -> bool:
    return callable(value) and getattr(value, "__module__", None) == module.__name__


def _import(path: Path) -> ModuleType:
    """Runs a file as it is now. It finds the modules beside it, as a script would."""
    # They may have been edited since, and another folder may have others of the same names.
    while _brought_in:
        sys.modules.pop(_brought_in.pop(), None)
    sys.path[:] = [str(path.parent), *(it for it in sys.path if it != str(path.parent))]
    invalidate_caches()

    spec, earlier = spec_from_file_location(path.stem, path), set(sys.modules)
    assert spec, "the name ends with .py"
    module = module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)
    try:
        # Python's cache of compiled files would miss an edit within the same second.
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    finally:
        _brought_in.update(it for it in set(sys.modules) - earlier if own_file(sys.modules[it]))
    return module


def as_estimates(given: ArrayLike, count: int, name: str) -> NDArray[np.float64]:
    """What the heuristic `name` has given for `count` positions, as the extension takes it."""
    estimates = np.asarray(given)
    if estimates.shape not in ((count,), (count, 1)):
        raise ValueError(
            f"the heuristic {name} must return a number for each of its {count} positions, "
            f"not the shape {estimates.shape}"
        )
    if estimates.dtype.kind not in "biuf":  # NumPy would turn None into NaN.
        raise TypeError(f"the heuristic {name} must return numbers, not {estimates!r}")
    return estimates.astype(np.float64).ravel()


def _checked_operator(vary: Operator, name: str) -> Callable[[Integers, int], Integers | None]:
    random = np.random.Generator(np.random.PCG64(0))
    state = dict(random.bit_generator.state)

    def checked(board: Integers, seed: int) -> Integers | None:
        # A new generator for each child would take longer than most operators.
        state["state"]["state"], shape = seed, board.shape
        random.bit_generator.state = state
        child = vary(board, random)
        if child is None:
            return None
        child = integers(f"the cells that the operator {name} returns", child)
        if child.shape != shape:
            raise ValueError(
                f"the operator {name} must return the shape {shape}, not {child.shape}"
            )
        return child

    return checked
