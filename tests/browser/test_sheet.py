"""The sheet of diagrams that `solve --out games.svg` writes."""

from collections.abc import Callable
from pathlib import Path

import drawings
from games import SHOWN_NAMES, boards, denied, read_games, write_awkward_problems
from playwright.sync_api import Page

Rooklab = Callable[..., str]
Visit = Callable[..., Page]


def test_the_diagrams_show_what_python_chess_sees(
    rooklab: Rooklab, visit: Visit, tmp_path: Path
) -> None:
    rooklab("solve", "--out", "games.svg")
    rooklab("solve", "--out", "games.pgn")
    drawn = visit("games.svg").locator(".game").all()
    assert len(drawn) == 13
    for row, game in zip(drawn, read_games(tmp_path / "games.pgn"), strict=True):
        *turns, mate = row.locator("svg").all()
        moves = [move.uci() for move in game.mainline_moves()]
        assert [arrow for turn in turns for arrow in drawings.arrows(turn)] == moves
        white_to_move = [board.board_fen() for board in boards(game)[::2]]
        assert [drawings.pieces(turn) for turn in turns] == white_to_move
        assert drawings.pieces(mate) == game.end().board().board_fen()
        assert drawings.marked(mate, "denied") == denied(game.end().board())


def test_games_of_mixed_sizes_stay_apart_and_on_the_sheet(
    rooklab: Rooklab, visit: Visit, tmp_path: Path
) -> None:
    sets = [rooklab("problems", "--count", "2", "--size", size) for size in ("5", "26", "8")]
    (tmp_path / "problems.txt").write_text("".join(sets))
    rooklab("solve", "problems.txt", "--out", "games.svg")
    sheet, *games = visit("games.svg").evaluate(
        """[...document.querySelectorAll(":root, .game")]
            .map(part => part.getBoundingClientRect().toJSON())"""
    )
    edges = [edge for game in games for edge in (game["top"], game["bottom"])] + [sheet["bottom"]]
    assert len(games) == 6
    assert edges == sorted(edges)
    assert all(game["right"] < sheet["right"] for game in games)


def test_names_stay_text(rooklab: Rooklab, visit: Visit, tmp_path: Path) -> None:
    write_awkward_problems(tmp_path / "problems.txt")
    rooklab("solve", "problems.txt", "--out", "games.svg")
    assert visit("games.svg").locator(".game > :first-child").all_text_contents() == SHOWN_NAMES
