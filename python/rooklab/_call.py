"""A command as a function: keywords become its flags, and its messages speak of keywords."""

from __future__ import annotations

import copy
import ctypes
import json
import math
import os
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from . import _code, _components, _native
from ._agent import answerer
from ._solver import Channel, Closed, Error, Message, answer_teams, reporting_sources

Answer = Callable[[Channel], None]

# They are written while a user's code runs, which may change the current folder.
WRITTEN = {"run", "csv", "out", "trace"}
# A command in backticks is left alone. Then comes a flag as clap quotes it, and one with its value.
FLAG = re.compile(
    r"`[^`]*`|'--(?P<quoted>[a-z-]+)[^']*'|(?<![^\s(])--(?P<flag>[a-z][a-z-]*)"
    r"(?: (?P<value>'[^'\n]*'|[^\s,;]*[\d/:][^\s;]*?(?=[,;]?(?:\s|$))|\S+(?=, not|$)))?",
    re.MULTILINE,
)


class Call:
    """One command. Use it in a `with`, within which the user's code may run."""

    def __init__(self, *command: str) -> None:
        self.words = ["rooklab", *command]
        self.components: list[_components.Component] = []
        self.answer: Answer | None = None  # For an agent or a search in this process.
        self._params: dict[str, object] = {}
        self._files: set[str] = set()
        self._names: dict[int, str] = {}
        self._running = ExitStack()

    def __enter__(self) -> Call:
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def add(self, keywords: Mapping[str, Any]) -> None:
        """`epoch_cost=5` is `--epoch-cost=5`. A list repeats its flag, and None leaves it out."""
        for keyword, given in keywords.items():
            key = keyword.rstrip("_").replace("_", "-")
            if isinstance(given, (bool, np.bool_)):
                self.words += [f"--{key}"] * bool(given)
            elif given is not None:
                flag = "param" if key == "params" else key
                self.words += [f"--{flag}={value}" for value in self._values(key, given)]

    def name(self, key: str, component: object) -> str:
        """What a flag calls a `component`. If it is no name already, it is handed over."""
        if not callable(component) and (isinstance(component, str) or key != "strategy"):
            return str(component)
        if id(component) not in self._names:
            self._names[id(component)] = self._hand_over(key, component)
        return self._names[id(component)]

    def run(self, *arguments: str | os.PathLike[str], is_quiet: bool = False) -> None:
        words = [*self.words, "--", *(os.fspath(argument) for argument in arguments)]
        try:
            call = _native.Call(words, self.components, _Teller(is_quiet))
        except Error as error:
            raise Error(in_keywords(str(error))) from None
        try:
            while link := call.accept():
                self._serve(_GivenChannel(link, self._params))
        finally:
            _end(call)
        try:
            call.result()
        except Error as error:
            error.args = (in_keywords(str(error)),)
            raise

    def _serve(self, channel: Channel) -> None:
        assert self.answer, "only a solver that was handed over is started"
        with suppress(Closed), reporting_sources(channel, self._files):
            self.answer(channel)

    def _values(self, key: str, given: Any) -> list[object]:
        if key == "params":
            self._params = _storable(given, "params")
            if not isinstance(self._params, dict) or any("=" in name for name in self._params):
                raise Error(f"params must be a dict by the parameters' names, not {given!r}")
            to_json = partial(json.dumps, default=np.ndarray.tolist)
            return [f"{name}={to_json(value)}" for name, value in self._params.items()]
        if key == "weights" and isinstance(given, Mapping):
            return [",".join(f"{self.name('operators', it)}={given[it]}" for it in given)]
        is_list = isinstance(given, Collection) and not isinstance(given, (str, bytes))
        values = list(given) if is_list and not callable(given) else [given]
        if key in ("strategy", "solver", "heuristic", "operators"):
            values = [self.name(key, value) for value in values]
        if key in ("operators", "pieces"):
            return [",".join(map(str, values))]
        if key in WRITTEN:
            return [value if value == "-" else Path(value).absolute() for value in values]
        return [os.fspath(value) if isinstance(value, os.PathLike) else value for value in values]

    def _hand_over(self, key: str, component: Any) -> str:
        if key == "strategy":
            self.answer = answerer(component)
        elif key == "solver":
            self.answer = partial(answer_teams, component)
        inner = getattr(component, "func", component)  # A partial has no name of its own.
        name = getattr(inner, "__name__", type(inner).__name__)
        if cause := _components.misfit(key, name, component):
            raise TypeError(cause)
        code = self._running.enter_context(_code.running(component))
        name = re.sub(r"\W", "", name) if key == "operators" else f"python:{name}"
        if key in ("heuristic", "operators"):
            self.components.append(_components.callback(key, name, component, code))
            return name
        if "solve" not in self.words[:2]:
            code.add_imports()
        self._files = code.files
        self.components.append(_components.Component(key, name, None, code.digests, []))
        return name


def _end(call: _native.Call) -> None:
    """After an exception, such as Ctrl-C, this lets it save."""
    call.stop()
    try:
        while call.accept():
            pass
    except KeyboardInterrupt:
        # A user's function may be in an endless loop, and the result's traceback shows where.
        # Python gives Ctrl-C only to the main thread.
        for thread in set(call.threads()) & set(sys._current_frames()):
            exception = ctypes.py_object(KeyboardInterrupt)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), exception)
        while call.accept():
            pass
        call.result()
        raise


class _GivenChannel(Channel):
    """Puts the parameters of this call in place of their JSON, which has no tuples or arrays."""

    def __init__(self, link: _native.Link, params: dict[str, object]) -> None:
        super().__init__(link, link)
        self._params = params

    def __iter__(self) -> Iterator[Message]:
        for message in super().__iter__():
            if message["type"] == "start":
                message.setdefault("params", {}).update(copy.deepcopy(self._params))
            yield message


class _Teller:
    """Shows a command's messages, also in a notebook."""

    def __init__(self, is_quiet: bool) -> None:
        self._is_quiet, self._last = is_quiet, ""

    def __call__(self, message: str) -> None:
        # The same call continues a run, and the same progress is told again even at a breakpoint.
        if not (self._is_quiet or message.startswith("To continue: ") or message == self._last):
            print(in_keywords(message), file=sys.stderr, flush=True)
        self._last = message


def in_keywords(message: str) -> str:
    """A message of the command line, for a user of Python."""

    def keyword(match: re.Match[str]) -> str:
        flag, value = match["quoted"] or match["flag"], match["value"]
        if flag is None:
            return match[0]
        name = {"from": "from_", "param": "params"}.get(flag, flag.replace("-", "_"))
        if value is None or flag == "param":
            return f"`{name}`" + (f" {value}" if value else "")
        return f"{name}={value}" if re.fullmatch(r"[\d.]+|'.*'", value) else f"{name}={value!r}"

    message = re.split(r"\n\n(?:Usage|For more)|\n+ *tip: to pass", message)[0]
    message = re.sub(r"type: rooklab (?:teams )?(\w+) ", r"call rooklab.\1 with only ", message)
    message = re.sub(r"'\[(FILE|BOARD)\]'", lambda match: f"`{match[1].lower()}`", message)
    message = message.replace(f"{Path.cwd()}{os.sep}", "").replace("your command", "your call")
    return FLAG.sub(keyword, message.removeprefix("error: ")).strip()


def _storable(value: Any, path: str) -> Any:
    """A copy of a parameter in Python's own types. A run stores it as JSON, which must hold it."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, (int, float)):
        if not (-(2**63) <= value < 2**64 if isinstance(value, int) else math.isfinite(value)):
            raise Error(
                f"{path} is {value}, which a run cannot store; use None, or give it as text"
            )
        return value
    if isinstance(value, Mapping):
        for key in value:
            if not isinstance(key, str):
                raise Error(f"{path} has the key {key!r}, but a run can store only keys of text")
        return {key: _storable(value[key], f"{path}[{key!r}]") for key in value}
    if isinstance(value, np.ndarray):
        _storable(value.tolist(), path)
        return value.copy()
    if isinstance(value, Sequence) and not isinstance(value, (bytes, bytearray)):
        items = [_storable(item, f"{path}[{index}]") for index, item in enumerate(value)]
        return tuple(items) if isinstance(value, tuple) else items
    raise TypeError(f"{path} must be a number, text, a list or a dict, not {value!r}")
