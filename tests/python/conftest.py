"""Each test runs in a new copy of the examples, with the package in python/ and the debug build."""

import os
import sys
from pathlib import Path

import pytest
from support import ROOT, command


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    for folder in Path(sys.executable).parent, ROOT / "target" / "debug":
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    monkeypatch.chdir(tmp_path)
    command("examples")
    monkeypatch.chdir("experiments")


@pytest.fixture
def without_package(monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
