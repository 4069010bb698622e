"""The code of a component in this process, so that its runs can tell when it has changed.

A notebook has no file, and a script's file also holds the call that trains. An agent or a function
is therefore read from memory, with the user's functions, classes and constants that it reaches.
"""

from __future__ import annotations

import dis
import hashlib
import inspect
import numbers
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import Enum
from functools import cached_property, lru_cache, partial, partialmethod
from importlib.machinery import PathFinder
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from ._solver import Error, is_own, own_file

# Well within Python's limit of recursion, which a long chain of objects would pass.
DEEPEST = 100

# What an agent changes as it runs, such as a cache or a list of losses, is not its code. This has
# the digest that such a variable first had, by its name and the digest that it was left with.
_first_digests: dict[tuple[str, int], int] = {}
# The digest of a module's file when it was first seen, by the id of the import that loaded it.
_loaded: dict[int, tuple[object, int]] = {}


class Code:
    """`digests` has each definition by its name, and `files` the modules that they come from."""

    def __init__(self, agent: object) -> None:
        self.digests: dict[str, int] = {}
        self.files: set[str] = set()
        self._imported: set[str] = set()
        self._names: dict[object, str] = {}
        # By their ids, with the values themselves, which keeps those ids from being used again.
        self._described: dict[int, tuple[object, str]] = {}
        self._depth = 0
        self._define("the agent", None, agent)

    def add_imports(self) -> None:
        """Adds the loaded modules that its functions and files import, and checks them all."""
        modules = {name: it for name, it in sys.modules.copy().items() if own_file(it)}
        modules.pop("__main__", None)
        modules.pop("__mp_main__", None)
        while used := [
            name
            for name, module in modules.items()
            if own_file(module) in self.files or name.rpartition(".")[2] in self._imported
        ]:
            for name in used:
                self.add_module(modules.pop(name))

    def add_module(self, module: ModuleType) -> None:
        file, spec = str(module.__file__), module.__spec__ or module
        digest = self._add_file(file)
        if _loaded.setdefault(id(spec), (spec, digest))[1] != digest:
            raise Error(
                f"{file} has changed since it was imported, so Python would run the old code\n"
                f"call importlib.reload on the module {module.__name__}, or restart Python"
            )

    def sources(self) -> list[int]:
        """The digests of its files, with those that it will import only when it is called."""
        self.add_imports()
        folders, searched = list(sys.path), set[tuple[str, str]]()
        while pairs := {(name, it) for name in self._imported for it in folders} - searched:
            searched |= pairs
            for name, folder in pairs:
                spec = PathFinder.find_spec(name, [folder]) if name else None
                if spec and (spec.origin is None or is_own(name, spec.origin)):
                    folders += spec.submodule_search_locations or []
                    if spec.origin:
                        self._add_file(spec.origin)
        return sorted({self._add_file(file) for file in list(self.files)})

    def _add_file(self, file: str) -> int:
        text = Path(file).read_bytes().replace(b"\r\n", b"\n")
        self.files.add(str(Path(file).absolute()))
        self._imported |= _imports_of_file(text)
        return _digest(text)

    def _define(self, name: str, place: object, value: object) -> None:
        """Gives the variable `name` of `place` a digest of its own."""
        if name := self._new_name(name, (name, id(place))):
            self.digests[name] = _digest(self._describe(value).encode())

    def _new_name(self, name: str, key: object) -> str:
        """A name that no other definition has, or "" if `key` has been given one before."""
        if key in self._names:
            return ""
        while name in self.digests:
            name += "'"
        self._names[key], self.digests[name] = name, 0
        return name

    def _describe(self, value: Any) -> str:
        """Text that is the same for the same value in any process."""
        if value is None or isinstance(value, (str, bytes, numbers.Number, range, PurePath)):
            return hex(value) if isinstance(value, int) else ascii(value)
        if id(value) not in self._described:
            self._described[id(value)] = value, "itself"
            self._depth += 1
            parts = self._parts(value) if self._depth < DEEPEST else []
            self._depth -= 1
            text = f"{type(value).__name__}({','.join(parts)})"
            self._described[id(value)] = value, hex(_digest(text.encode()))
        return self._described[id(value)][1]

    def _parts(self, value: Any) -> list[str]:
        if isinstance(value, (type, FunctionType)) and _is_users(value):
            self._define_code(value)
            return [value.__qualname__]
        if isinstance(value, ModuleType):
            self._note_file(value)
            return [value.__name__]
        if isinstance(value, (set, frozenset)):
            return sorted(map(self._describe, value))
        return [self._describe(part) for part in _contents(value)]

    def _note_file(self, module: ModuleType | None) -> None:
        if module and module.__name__ != "__main__" and (file := own_file(module)):
            self.files.add(file)

    def _define_code(self, value: type | FunctionType) -> None:
        kind = "class" if isinstance(value, type) else "def"
        name = self._new_name(f"{kind} {value.__qualname__}", value)
        if not name:
            return
        self._note_file(sys.modules.get(value.__module__))
        if isinstance(value, type):
            members = {
                key: member
                for key, member in vars(value).items()
                # Python keeps notes of its own in a class, such as its line.
                if not key.startswith("__") or callable(member) or hasattr(member, "__func__")
            }
            for key, member in members.items():
                self._define(f"{value.__qualname__}.{key}", value, member)
            text = self._describe([value.__bases__, sorted(members)])
        else:
            self._define_variables(value)
            text = self._describe(value.__code__)
        self.digests[name] = _digest(text.encode())

    def _define_variables(self, function: FunctionType) -> None:
        code = function.__code__
        self._imported |= _imports(code)
        if function.__defaults__ or function.__kwdefaults__:
            defaults = [function.__defaults__, function.__kwdefaults__]
            self._define(f"the defaults of {function.__qualname__}", function, defaults)
        for name, cell in zip(code.co_freevars, function.__closure__ or ()):
            with suppress(ValueError):  # It has no value yet.
                self._define(name, cell, cell.cell_contents)
        attributes = list(_operands(code, "LOAD_ATTR", "LOAD_METHOD"))
        # The list grows by the user's modules that are met, for the likes of `helper.RATE`.
        places = [(function.__globals__, list(_operands(code, "LOAD_GLOBAL", "LOAD_NAME")))]
        for place, names in places:
            for name in filter(place.__contains__, names):
                value = place[name]
                if not name.startswith("__"):
                    self._define(name, place, value)
                is_module = isinstance(value, ModuleType) and own_file(value)
                if is_module and all(vars(value) is not known for known, _ in places):
                    places.append((vars(value), attributes))


@contextmanager
def running(agent: object) -> Iterator[Code]:
    """The code of `agent`, which may run within this block."""
    code = Code(agent)
    first = {name: _first_digests.get((name, it), it) for name, it in code.digests.items()}
    before, code.digests = code.digests, first
    try:
        yield code
    finally:
        after = Code(agent)
        for name, digest in after.digests.items():
            if name in before and digest != before[name]:
                _first_digests[name, digest] = first[name]
        # This notes what it has imported meanwhile. An edit to that concerns only later calls.
        with suppress(Error, OSError):
            after.add_imports()


def _is_users(value: type | FunctionType) -> bool:
    if isinstance(value, FunctionType):
        name, file = value.__globals__.get("__name__"), value.__globals__.get("__file__")
        return name == "__main__" or file is None or is_own(name or "", file)
    module = sys.modules.get(value.__module__)
    return module is None or value.__module__ == "__main__" or own_file(module) is not None


def _contents(value: Any) -> Iterable[object]:
    """What a value is made of. Of most objects of a library, only the type counts."""
    if isinstance(value, CodeType):
        handlers = getattr(value, "co_exceptiontable", None)
        return value.co_code, value.co_consts, value.co_names, value.co_varnames, handlers
    if isinstance(value, (np.ndarray, np.generic)):
        data = value.tolist() if value.dtype.hasobject else _digest(value.tobytes())
        return str(value.dtype), value.shape, data
    if isinstance(value, (list, tuple, deque)):
        return [*value, type(value)]
    if isinstance(value, Mapping):
        return [*value.items(), type(value)]
    if isinstance(value, Enum):
        return value.name, value.value, type(value)
    if isinstance(value, (partial, partialmethod)):
        return value.func, value.args, value.keywords
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, (staticmethod, classmethod)):
        return [value.__func__]
    if isinstance(value, property):
        return value.fget, value.fset
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, (SimpleNamespace, Namespace)) or _is_users(type(value)):
        slots = [getattr(value, name, None) for name in getattr(type(value), "__slots__", ())]
        return type(value), getattr(value, "__dict__", None), slots
    if type(value).__module__.startswith("rooklab."):
        return [getattr(value, "_identity", None)]
    # A decorator of a library, such as `cache` or `njit`, holds a function of the user's.
    wrapped = inspect.getattr_static(value, "__wrapped__", None)
    return [getattr(value, "__name__", None), wrapped] if callable(value) else []


@lru_cache(maxsize=256)
def _imports_of_file(text: bytes) -> set[str]:
    try:
        return _imports(compile(text, "", "exec"))
    except (SyntaxError, ValueError):  # An extension module is no text.
        return set()


def _imports(code: CodeType) -> set[str]:
    """The parts of the names that `code` imports."""
    names = _operands(code, "IMPORT_NAME", "IMPORT_FROM")
    return {part for name in names for part in name.split(".")}


def _operands(code: CodeType, *operations: str) -> Iterator[str]:
    """The names that these operations take, in `code` and in the functions within it."""
    yield from (it.argval for it in dis.get_instructions(code) if it.opname in operations)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _operands(constant, *operations)


def _digest(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "big")
