"""The program `rooklab` as a child of this process."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import IO, Any, cast

from ._solver import Channel, Closed, Error

SECONDS_TO_SAVE = 20


class Program:
    """A command that is running. What it tells the user goes to `sys.stderr`."""

    def __init__(self, words: list[str], *, talks: bool, is_quiet: bool = False) -> None:
        self._process = subprocess.Popen(
            [_path(), *words],
            stdin=subprocess.PIPE if talks else subprocess.DEVNULL,
            stdout=subprocess.PIPE if talks else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env={**os.environ, "NO_COLOR": "1"},
            # One that talks ends with its input. A Ctrl-C in the debugger must not reach it.
            start_new_session=talks,
        )
        # One that does not talk would never notice that this process has been killed.
        self._watchdog = None if talks or sys.platform == "win32" else _watchdog(self._process.pid)
        streams = self._process.stdout, self._process.stdin, self._process.stderr
        reader, writer, messages = cast("tuple[IO[bytes], IO[bytes], IO[bytes]]", streams)
        self.channel = Channel(reader, writer)
        self._is_quiet = is_quiet
        self._error: list[str] = []
        self._listener = threading.Thread(target=self._listen, args=[messages], daemon=True)
        self._listener.start()

    def wait(self) -> Error | None:
        """Waits for its end, and returns its error if it has failed."""
        status = self._process.wait()
        self._listener.join()
        text = "".join(self._error)
        if status == 0:
            sys.stderr.write(text)  # That was a solver's message.
            return None
        # Advice on the command line follows the cause, whose further lines are indented.
        cause = re.split("\n\n(?:Usage|For more)", text.removeprefix("error: "))[0]
        return Error(cause.replace("\n       ", "\n").strip() or f"rooklab ended with {status}")

    def stop(self) -> None:
        """Ends it, after it has saved its run."""
        process = self._process
        try:
            if self._watchdog:
                self._watchdog.communicate(b"\n")
            # On Windows this would give it no time to save. There the end of its input stops it.
            if sys.platform != "win32":
                process.terminate()
            for pipe in filter(None, [process.stdin, process.stdout]):
                with suppress(OSError):
                    pipe.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS_TO_SAVE)
        finally:
            process.kill()
            process.wait()
            self._listener.join()

    def _listen(self, messages: IO[bytes]) -> None:
        last = ""
        with messages:
            for line in (line.decode(errors="replace") for line in messages):
                if self._error or line.startswith("error: "):
                    self._error.append(line)
                # That command is of no use in Python, where the same call continues.
                elif line.strip() and not line.startswith("To continue: ") and not self._is_quiet:
                    # The same progress is told again and again, even at a breakpoint.
                    if line != last:
                        sys.stderr.write(line)
                    last = line


def _watchdog(pid: int) -> subprocess.Popen[bytes]:
    """A shell that ends the process `pid` if its input closes before it has been sent a line."""
    script = f"read line || kill {pid}"
    return subprocess.Popen(["/bin/sh", "-c", script], stdin=subprocess.PIPE)


def run(
    words: list[str], answer: Callable[[Channel], None] | None, *, is_quiet: bool = False
) -> None:
    """Runs a command to its end. With `--solver -`, `answer` is the solver."""
    program = Program(words, talks=answer is not None, is_quiet=is_quiet)
    try:
        with suppress(Closed):
            if answer:
                answer(program.channel)
        if error := program.wait():
            raise error
    finally:
        program.stop()


def flags(keywords: dict[str, Any]) -> Iterator[str]:
    """`epoch_cost=5` is `--epoch-cost=5`. A list repeats its flag, and None leaves it out."""
    for keyword, given in keywords.items():
        flag = "--" + keyword.rstrip("_").replace("_", "-")
        if keyword == "params":
            for name, value in (given or {}).items():
                yield f"--param={name}={json.dumps(value, default=_plain)}"
        elif given is True:
            yield flag
        elif given is not None and given is not False:
            for value in given if isinstance(given, (list, tuple)) else [given]:
                yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"


def _plain(value: Any) -> object:
    if not hasattr(value, "tolist"):
        raise TypeError(f"a parameter must be a number, text or other JSON, not {value!r}")
    return value.tolist()


@cache
def _path() -> str:
    """The program that came with this package, even if its environment is not activated."""
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("rooklab") or []:
            if file.name in ("rooklab", "rooklab.exe") and Path(file.locate()).is_file():
                return str(file.locate())
    found = shutil.which("rooklab")
    if not found:
        raise Error("the program rooklab is not on the PATH; install this package again")
    return found
