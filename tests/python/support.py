"""What the tests share."""

import csv
import re
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import rooklab

ROOT = Path(__file__).parents[2]
# Its tablebase takes no time.
SMALL = {"size": 4, "random": 3, "test_random": 0}
TR03 = [5, 3, 8, 2, 6, 1]

on_linux = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="it looks in /proc")


def command(line, status=0):
    """Runs rooklab, which must end with `status`."""
    words = ["rooklab", *shlex.split(line)]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, done.stderr
    return done


@contextmanager
def in_background(line):
    """Starts rooklab in a group of its own. The block must make it end."""
    running = subprocess.Popen(["rooklab", *shlex.split(line)], start_new_session=True)
    try:
        yield running
        running.wait(timeout=120)
    finally:
        running.kill()


def script(text):
    """Saves a solver, and returns the flag for it."""
    Path("mine.py").write_text(text)
    return "--solver 'python3 mine.py'"


def rows(path):
    with Path(path).open() as file:
        return [
            {column: cell for column, cell in row.items() if not column.startswith("time_")}
            for row in csv.DictReader(file)
        ]


def logs(run):
    return rows(f"{run}/epochs.csv"), rows(f"{run}/results.csv")


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


class First(rooklab.Agent):
    def act(self, positions, legal):
        return legal.argmax(axis=1)


def in_an_epoch(learn, **flags):
    """Calls `learn` with the `Env` of a run's only epoch, and returns the run."""
    called = []

    class Learner(First):
        def learn(self, env):
            called.append(True)
            learn(env)

    run = rooklab.train(Learner, **{**SMALL, "epochs": 1, **flags})
    assert called == [True]
    return run


def every_position(size):
    """All the legal positions, by the rules of chess."""
    grid = np.indices([size] * 6).reshape(6, -1).T + 1
    king, rook, black = grid[:, :2], grid[:, 2:4], grid[:, 4:]
    in_line = (rook == black).any(axis=1)
    shields = (np.minimum(rook, black) <= king) & (king <= np.maximum(rook, black))
    is_check = in_line & ~shields.all(axis=1)
    return grid[(abs(king - black).max(axis=1) > 1) & (king != rook).any(axis=1) & ~is_check]


def untimed(results):
    return [{key: row[key] for key in row if not key.startswith("time_")} for row in results]


def flags(keywords):
    return " ".join(f"--{key.replace('_', '-')} {value}" for key, value in keywords.items())


def python(code):
    """Runs `code` in a new process, and returns what it has printed."""
    return subprocess.check_output([sys.executable, "-c", code], encoding="utf-8", timeout=300)


def wait_until(is_so):
    for _ in range(12_000):
        if is_so():
            return
        time.sleep(0.01)
    pytest.fail("it has not happened")
