"""Answer keys as Chromium prints them."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Page
from pypdf import PageObject, PdfReader

Rooklab = Callable[..., str]
Visit = Callable[..., Page]

DARK_SQUARES = [0xA3, 0xB8, 0xC8]
POINTS_A_MILLIMETRE = 72 / 25.4


@pytest.fixture
def problems(rooklab: Rooklab, tmp_path: Path) -> str:
    """Thirteen ordinary problems, and long games on small boards and on large ones."""
    sets = [
        rooklab("problems", "--count", "13"),
        rooklab("problems", "--count", "2", "--size", "12", "--mate-in", "10..40"),
        rooklab("problems", "--count", "2", "--size", "14", "--mate-in", "10..40"),
    ]
    (tmp_path / "problems.txt").write_text("".join(sets))
    return "problems.txt"


def board_widths(sheet: PageObject) -> list[float]:
    """The width in millimetres of each board of which any part is on `sheet`."""
    widths: list[float] = []
    fill: list[int] = []

    def read(operator: bytes, operands: list[Any], matrix: list[float], _: object) -> None:
        if operator == b"rg":
            fill[:] = [round(255 * share) for share in operands]
        elif operator == b"re" and fill == DARK_SQUARES and operands[:2] == [0, 0]:
            widths.append(operands[2] * matrix[0] / POINTS_A_MILLIMETRE)

    sheet.extract_text(visitor_operand_before=read)
    return widths


def assert_prints_whole(page: Page, paper: str) -> list[PageObject]:
    sheets = list(PdfReader(BytesIO(page.pdf(format=paper))).pages)
    printed = [board_widths(sheet) for sheet in sheets]
    # A board that is cut is drawn on both of its sheets.
    assert sum(map(len, printed)) == page.locator(".game > svg, .replay > svg").count()
    assert all(widths and min(widths) > 30 for widths in printed)
    return sheets


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("key", ["key.svg", "key.html"])
def test_no_board_is_cut(
    rooklab: Rooklab, visit: Visit, problems: str, key: str, paper: str
) -> None:
    rooklab("solve", problems, "--optimal", "--out", key)
    assert len(assert_prints_whole(visit(key), paper)) > 3


@pytest.mark.parametrize("margin", ["0", "1in"])
def test_no_board_is_cut_with_other_margins(
    rooklab: Rooklab, visit: Visit, problems: str, margin: str
) -> None:
    rooklab("solve", problems, "--optimal", "--out", "key.svg")
    page = visit("key.svg")
    rule = f"@page {{ margin: {margin} }}"
    page.locator("style").evaluate("(style, rule) => style.append(rule)", rule)
    assert_prints_whole(page, "A4")


def test_each_sheet_of_a_long_game_names_it(rooklab: Rooklab, visit: Visit) -> None:
    fen = "K25/R25" + "/26" * 10 + "/13k12" + "/26" * 13 + ' w - - id "Marathon";'
    rooklab("solve", "--fen", fen, "--out", "game.svg")
    sheets = assert_prints_whole(visit("game.svg"), "Letter")
    assert len(sheets) > 2
    assert all("Marathon" in sheet.extract_text() for sheet in sheets)
