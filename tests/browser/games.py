"""What the tests share: python-chess as the judge of games, and names that invite trouble."""

from pathlib import Path

import chess
import chess.pgn

AWKWARD_NAMES = ['<b>"', "=1+1", "\x07bell", "</script><img src=x>", "a\\b & ]]> {c}"]
SHOWN_NAMES = [name.replace("\x07", "\\u{7}") for name in AWKWARD_NAMES]


def write_awkward_problems(path: Path) -> None:
    empty = "-- " * 8 + "\n"
    diagram = "BK" + " --" * 7 + "\n" + "-- " * 7 + "WR\n-- -- -- -- WK -- -- --\n" + empty * 5
    path.write_text("".join(f"{name}\n{diagram}\n" for name in AWKWARD_NAMES), encoding="utf-8")


def read_games(path: Path) -> list[chess.pgn.Game]:
    with path.open(encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert not [error for game in games for error in game.errors]
    return games


def boards(game: chess.pgn.Game) -> list[chess.Board]:
    """The start, and the board after each half-move."""
    return [game.board(), *(node.board() for node in game.mainline())]


def moved(board: chess.Board) -> set[str]:
    """The two squares of the last move, if there was one."""
    return {square for move in board.move_stack[-1:] for square in (move.uci()[:2], move.uci()[2:])}


def denied(board: chess.Board) -> set[str]:
    """The empty squares next to the black king that it may not go to."""
    black_to_move = board.copy()
    black_to_move.turn = chess.BLACK
    king = board.king(chess.BLACK)
    assert king is not None
    allowed = {move.to_square for move in black_to_move.legal_moves}
    empty = (square for square in board.attacks(king) if board.piece_at(square) is None)
    return {chess.square_name(square) for square in empty if square not in allowed}
