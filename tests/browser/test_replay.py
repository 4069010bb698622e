"""The page of replays that `solve --out games.html` writes."""

from collections.abc import Callable
from pathlib import Path

import drawings
import pytest
from games import SHOWN_NAMES, boards, denied, moved, read_games, write_awkward_problems
from playwright.sync_api import Locator, Page, expect

Rooklab = Callable[..., str]
Visit = Callable[..., Page]


@pytest.fixture
def page(rooklab: Rooklab, visit: Visit) -> Page:
    """The benchmark's games, with a clock that moves only when the test says so."""
    rooklab("solve", "--out", "games.html")
    page = visit("games.html")
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    return page


def shown(replay: Locator) -> int:
    """The number of half-moves on the board, by the move list."""
    marks = [move.get_attribute("aria-current") for move in replay.locator(".moves button").all()]
    assert marks.count("step") == 1
    return marks.index("step")


def last(replay: Locator) -> int:
    return replay.locator(".moves button").count() - 1


def test_each_step_shows_what_python_chess_sees(
    page: Page, rooklab: Rooklab, tmp_path: Path
) -> None:
    rooklab("solve", "--out", "games.pgn")
    games = read_games(tmp_path / "games.pgn")
    replays = page.locator(".replay").all()
    assert len(replays) == len(games) == 13
    for replay, game in list(zip(replays, games, strict=True))[::4]:
        diagram = replay.locator("svg")
        replay.scroll_into_view_if_needed()
        for board in boards(game):
            assert drawings.pieces(diagram) == board.board_fen()
            assert drawings.marked(diagram, "moved") == moved(board)
            assert drawings.marked(diagram, "denied") == denied(board)
            assert bool(drawings.marked(diagram, "check")) == board.is_check()
            replay.press("ArrowRight")


def test_buttons_move_their_own_game_only(page: Page) -> None:
    replay, other = page.locator(".replay").all()[:2]
    end = last(replay)
    steps = [("Back", 0), ("Next", 1), ("End", end), ("Next", end), ("Back", end - 1), ("Start", 0)]
    for control, expected in steps:
        replay.get_by_title(control).click()
        assert shown(replay) == expected
    replay.locator(".moves button").nth(3).click()
    assert (shown(replay), shown(other)) == (3, 0)


def test_keys_move_the_game_that_was_clicked(page: Page) -> None:
    replay = page.locator(".replay").nth(1)
    replay.locator("svg").click()
    end = last(replay)
    for key, expected in [("End", end), ("ArrowLeft", end - 1), ("Home", 0), ("ArrowRight", 1)]:
        page.keyboard.press(key)
        assert shown(replay) == expected


def test_play_pauses_stops_at_the_mate_and_starts_again(page: Page) -> None:
    replay = page.locator(".replay").first
    replay.press("Space")
    page.clock.run_for(700)
    replay.get_by_title("Pause").click()
    page.clock.run_for(5000)
    assert shown(replay) == 2

    replay.get_by_title("Play").press("Space")
    page.clock.run_for(60_000)
    assert shown(replay) == last(replay)
    replay.get_by_title("Play").click()
    assert shown(replay) == 0


def test_space_plays_after_a_button_was_clicked(page: Page) -> None:
    replay = page.locator(".replay").first
    replay.get_by_title("Next").click()
    page.keyboard.press("Space")
    page.clock.run_for(60_000)
    assert shown(replay) == last(replay)


def test_an_unsolved_problem_has_a_board_and_no_controls(rooklab: Rooklab, visit: Visit) -> None:
    rooklab("solve", "--problem", "TR05", "--budget", "5", "--out", "games.html")
    page = visit("games.html")
    page.locator(".replay svg").click()
    page.keyboard.press("Space")
    expect(page.locator("figcaption")).to_contain_text("unsolved")
    expect(page.get_by_role("button")).to_have_count(0)
    assert drawings.pieces(page.locator(".replay svg")) == "8/7R/4K1k1/8/8/8/8/8"


def test_the_page_names_the_defender(rooklab: Rooklab, visit: Visit) -> None:
    rooklab("solve", "--problem", "TR01", "--defender", "perfect", "--out", "games.html")
    expect(visit("games.html").locator(".totals")).to_contain_text("against the perfect defender")


def test_names_stay_text(rooklab: Rooklab, visit: Visit, tmp_path: Path) -> None:
    write_awkward_problems(tmp_path / "problems.txt")
    rooklab("solve", "problems.txt", "--out", "games.html")
    assert visit("games.html").locator("figcaption b").all_text_contents() == SHOWN_NAMES


def test_the_largest_board_and_a_long_name_fit_a_phone(rooklab: Rooklab, visit: Visit) -> None:
    fen = "k25/25R/2K23" + "/26" * 23 + f' w - - id "{"W" * 200}";'
    rooklab("solve", "--fen", fen, "--out", "games.html")
    page = visit("games.html", width=320)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.locator(".replay").evaluate("game => game.scrollWidth <= game.clientWidth")


@pytest.mark.parametrize("command", ["solve", "report"])
def test_the_largest_boards_fill_a_desktop_and_fit_a_phone(
    rooklab: Rooklab, visit: Visit, tmp_path: Path, command: str
) -> None:
    fens = [f"k25/25R/{file}K{25 - file}" + "/26" * 23 + " w\n" for file in (2, 3, 4)]
    (tmp_path / "problems.txt").write_text("".join(fens))
    if command == "solve":
        rooklab("solve", "problems.txt", "--out", "games.html")
    else:
        rooklab("train", "problems.txt", "--test-random", "0", "--epochs", "1", "--run", "run")
        rooklab("report", "run", "--out", "games.html")

    replays = visit("games.html").locator(".replay").all()
    assert len(replays) == {"solve": 3, "report": 6}[command]
    for replay in replays:
        board = replay.locator("svg > rect").bounding_box()
        assert board and board["width"] / 26 >= 26
        replay.evaluate("game => game.scrollIntoView()")
        expect(replay.locator("svg")).to_be_in_viewport(ratio=1)
        expect(replay.locator(".controls")).to_be_in_viewport(ratio=1)

    phone = visit("games.html", width=340)
    assert phone.evaluate("document.documentElement.scrollWidth") == 340
    board = phone.locator(".replay > svg").first.bounding_box()
    assert board and board["width"] > 260


def test_the_last_of_two_thousand_games_steps(
    rooklab: Rooklab, visit: Visit, tmp_path: Path
) -> None:
    (tmp_path / "problems.txt").write_text(rooklab("problems", "--count", "2000"))
    rooklab("solve", "problems.txt", "--summary", "--out", "games.html")
    assert (tmp_path / "games.html").stat().st_size < 2000 * 5000
    replay = visit("games.html").locator(".replay[tabindex]").last
    replay.press("ArrowRight")
    assert shown(replay) == 1
