"""python-chess replays the PGN that `solve --out` writes."""

import csv
from collections.abc import Callable
from pathlib import Path

import pytest
from games import SHOWN_NAMES, read_games, write_awkward_problems


@pytest.mark.parametrize("defender", ["scripted", "perfect"])
def test_every_game_ends_in_checkmate(
    rooklab: Callable[..., str], tmp_path: Path, defender: str
) -> None:
    (tmp_path / "problems.txt").write_text(rooklab("problems", "--count", "200"))
    rooklab("solve", "problems.txt", "--defender", defender, "--out", "a.pgn", "--csv", "a.csv")
    text = (tmp_path / "a.pgn").read_text()
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    games = read_games(tmp_path / "a.pgn")

    assert [game.headers["Event"] for game in games] == [row["problem"] for row in rows]
    mates = [(game, row) for game, row in zip(games, rows, strict=True) if row["outcome"] == "mate"]
    assert len(mates) > 50
    unwrapped = " ".join(text.split())
    for game, row in mates:
        assert game.board().is_valid()
        assert game.end().board().is_checkmate()
        assert game.end().board().fullmove_number == int(row["moves"])
        assert (game.headers["Result"], game.headers["SetUp"]) == ("1-0", "1")
        # The reader forgives a wrong + or #, so compare with its own notation.
        moves = game.board().variation_san(game.mainline_moves())
        assert f'{game.headers["FEN"]}"] {moves} {{' in unwrapped
    assert max(map(len, text.splitlines())) < 80


def test_an_unsolved_problem_is_an_unfinished_game(
    rooklab: Callable[..., str], tmp_path: Path
) -> None:
    rooklab("solve", "--problem", "TR05", "--budget", "5", "--out", "a.pgn")
    [game] = read_games(tmp_path / "a.pgn")
    assert game.headers["Result"] == "*"
    assert not list(game.mainline_moves())
    assert game.comments[0].startswith("unsolved")


def test_a_name_stays_inside_its_tag(rooklab: Callable[..., str], tmp_path: Path) -> None:
    write_awkward_problems(tmp_path / "problems.txt")
    rooklab("solve", "problems.txt", "--out", "a.pgn")
    games = read_games(tmp_path / "a.pgn")
    assert [game.headers["Event"] for game in games] == SHOWN_NAMES
    assert all(game.end().board().is_checkmate() for game in games)
