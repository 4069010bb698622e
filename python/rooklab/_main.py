"""The package's `rooklab` command."""

import signal
import sys
from pathlib import Path

from . import _components, _native, _solver
from ._agent import answerer

# The current folder may hold a rooklab.py, or a file with the name of any other module.
START = "import sys; sys.path[:] = filter(None, sys.path); from rooklab._main import main; main()"


def main() -> None:
    match sys.argv[1:]:
        case ["--serve", name]:
            with _solver.serving() as channel:
                answerer(_components.find("strategy", name, Path())[1])(channel)
        case words:
            # The commands that have something to save catch it themselves.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            sys.exit(_native.main(["rooklab", *words]))


_native.set_program([sys.executable or "python3", "-c", START])
