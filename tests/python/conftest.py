"""Each test runs in a new copy of the examples, with the package in python/ and its command.

The package needs its extension beside it, which .ci/extension builds.
"""

import os
import sys
from pathlib import Path

import pytest
from support import ROOT, command


@pytest.fixture(scope="session")
def scripts(tmp_path_factory):
    """A folder with the command that pip would install."""
    script = tmp_path_factory.mktemp("scripts") / "rooklab"
    script.write_text(f"#!{sys.executable}\nfrom rooklab._main import main\nmain()\n")
    script.chmod(0o755)
    return script.parent


@pytest.fixture(autouse=True)
def examples(scripts, tmp_path, monkeypatch):
    for folder in Path(sys.executable).parent, scripts:
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    monkeypatch.chdir(tmp_path)
    command("examples")
    monkeypatch.chdir("experiments")


@pytest.fixture
def cargo_program(examples, monkeypatch):
    """Makes `rooklab` the program that Cargo built, which has no Python in it."""
    program = ROOT / "target" / "debug" / "rooklab"
    assert program.exists(), "run `cargo build` first"
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)


@pytest.fixture
def without_package(cargo_program, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
