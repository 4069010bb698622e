"""Fixtures that run the real binary and open what it writes in the system's Chromium."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, ConsoleMessage, Page, Request, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("ROOKLAB", ROOT / "target/debug/rooklab")).resolve()


@pytest.fixture
def rooklab(tmp_path: Path) -> Callable[..., str]:
    """Runs `rooklab` with the given arguments in `tmp_path`, and returns its standard output."""
    if not BINARY.is_file():
        pytest.fail(f"{BINARY} does not exist; run `cargo build`, or set ROOKLAB")

    def run(*arguments: str) -> str:
        done = subprocess.run(
            [BINARY, *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8", check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.fail("chromium is not on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )
        yield launched
        launched.close()


@pytest.fixture
def visit(browser: Browser, tmp_path: Path) -> Iterator[Callable[..., Page]]:
    """Opens a file of `tmp_path` in a window of some width.

    The test fails if the page logs an error or a warning, throws, or asks for any other address.
    """
    context = browser.new_context(offline=True, reduced_motion="reduce")
    faults: list[str] = []

    def open_file(name: str, width: int = 1280) -> Page:
        address = (tmp_path / name).as_uri()

        def on_console(message: ConsoleMessage) -> None:
            if message.type in ("error", "warning"):
                faults.append(f"console: {message.text}")

        def on_request(request: Request) -> None:
            if request.url != address:
                faults.append(f"request: {request.url}")

        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("console", on_console)
        page.on("request", on_request)
        page.on("pageerror", lambda error: faults.append(f"script: {error}"))
        page.goto(address)
        return page

    yield open_file
    context.close()
    assert not faults
