"""The picture that `inspect --fen` draws."""

from collections.abc import Callable

import pytest
from playwright.sync_api import Page

Rooklab = Callable[..., str]
Visit = Callable[..., Page]


def draw(rooklab: Rooklab, visit: Visit, size: int) -> Page:
    """White's king is in the top left corner, and the rook in the bottom right."""
    fen = f"K{size - 1}/{size}/2k{size - 3}" + f"/{size}" * (size - 4) + f"/{size - 1}R w"
    rooklab("train", "--size", str(size), "--random", "1", "--budget", "9", "--epochs", "0")
    rooklab("inspect", "runs/endgame", "--fen", fen, "--out", "moves.svg")
    return visit("moves.svg")


@pytest.mark.parametrize(("size", "maps"), [(8, 2), (17, 1)])
def test_only_illegal_squares_look_illegal(
    rooklab: Rooklab, visit: Visit, size: int, maps: int
) -> None:
    page = draw(rooklab, visit, size)
    illegal = page.locator("rect:has(+ text)").evaluate_all(
        """swatches => swatches.find(it => it.nextSibling.textContent.includes("legal"))
            .getAttribute("fill")"""
    )
    drawn = page.locator(f"svg svg:has(> rect[fill='{illegal}'])").all()
    # The king takes up a corner of four squares, and the rook a rank and a file.
    assert [each.locator(".heat").count() for each in drawn] == [(size - 1) ** 2 - 4] * maps


@pytest.mark.parametrize("size", [5, 8, 26])
def test_words_stay_apart_and_on_the_paper(rooklab: Rooklab, visit: Visit, size: int) -> None:
    paper, *texts = draw(rooklab, visit, size).evaluate(
        """[...document.querySelectorAll(":root, text:not(svg svg text)")]
            .map(part => part.getBoundingClientRect().toJSON())"""
    )
    assert len(texts) > 70
    for index, own in enumerate(texts):
        assert own["right"] < paper["right"] and own["bottom"] < paper["bottom"]
        for other in texts[:index]:
            beside = own["left"] >= other["right"] or other["left"] >= own["right"]
            assert beside or own["top"] >= other["bottom"] or other["top"] >= own["bottom"]
