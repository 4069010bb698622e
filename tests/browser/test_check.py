"""python-chess and `check` agree on which move of a game is the first that chess forbids."""

import csv
import random
from collections.abc import Callable
from pathlib import Path

import chess
from games import read_games

Verdict = tuple[str, int]


def scripted_reply(board: chess.Board) -> chess.Move:
    def cost(move: chess.Move) -> int:
        x, y = chess.square_file(move.to_square) + 1, 8 - chess.square_rank(move.to_square)
        return 50 * abs(x - 5) + 30 * abs(y - 5) + x + y

    return min(board.legal_moves, key=cost)


def judge(start: chess.Board, moves: list[chess.Move]) -> Verdict:
    """The verdict, and the number of the white move at which it falls."""
    board = start.copy()
    for move in moves:
        number = board.fullmove_number
        if not board.is_legal(move):
            return "illegal-move", number
        if board.turn == chess.BLACK and move != scripted_reply(board):
            return "wrong-reply", number
        board.push(move)
        if board.is_stalemate():
            return "stalemate", number
        if any(board.generate_legal_captures()):
            return "rook-lost", number
    return "mate" if board.is_checkmate() else "unfinished", board.fullmove_number


def damage(start: chess.Board, moves: list[chess.Move], rng: random.Random) -> list[chess.Move]:
    """The game up to some move, which stalemates if it can and else may go anywhere."""
    kept = moves[: rng.randrange(len(moves))]
    board = start.copy()
    for move in kept:
        board.push(move)
    for move in board.legal_moves:
        if judge(board, [move])[0] == "stalemate":
            return [*kept, move]
    square = rng.choice(list(chess.SquareSet(board.occupied_co[board.turn])))
    if board.piece_type_at(square) == chess.ROOK:
        near = chess.BB_RANK_ATTACKS[square][0] | chess.BB_FILE_ATTACKS[square][0]
    else:
        near = chess.BB_KING_ATTACKS[square]
    targets = chess.SquareSet((near if rng.random() < 0.9 else chess.BB_ALL) & ~board.kings)
    rook = board.pieces(chess.ROOK, chess.WHITE) if board.turn == chess.WHITE else 0
    return [*kept, chess.Move(square, rng.choice(list(targets - rook)))]


def as_pgn(name: str, start: chess.Board, moves: list[chess.Move]) -> str:
    return f'[Event "{name}"]\n[FEN "{start.fen()}"]\n\n{" ".join(map(str, moves))} *\n\n'


def as_diagrams(name: str, start: chess.Board, moves: list[chess.Move]) -> str:
    board = chess.BaseBoard(start.board_fen())
    text = f"{name}\n{board}\n\n"
    for move in moves:
        board.set_piece_at(move.to_square, board.remove_piece_at(move.from_square))
        text += f"{board}\n\n"
    return text


def test_every_verdict_agrees(rooklab: Callable[..., str], tmp_path: Path) -> None:
    (tmp_path / "problems.txt").write_text(rooklab("problems", "--count", "2000"))
    rooklab("solve", "problems.txt", "--optimal", "--summary", "--out", "key.pgn")
    rng = random.Random(0)
    games = []
    for game in read_games(tmp_path / "key.pgn"):
        start, moves = game.board(), list(game.mainline_moves())
        assert judge(start, moves) == ("mate", (len(moves) + 1) // 2)
        games.append((game.headers["Event"], start, damage(start, moves, rng)))
    expected = [judge(start, moves) for _, start, moves in games]
    assert len({verdict for verdict, _ in expected}) == 6

    for write in (as_pgn, as_diagrams):
        (tmp_path / "games.txt").write_text("".join(write(*game) for game in games))
        marks = rooklab("check", "games.txt", "--problems", "problems.txt", "--csv", "-")
        for row, verdict in zip(csv.DictReader(marks.splitlines()), expected, strict=True):
            is_implied = write is as_diagrams and "is not drawn" in row["detail"]
            found = "unfinished" if is_implied else row["verdict"]
            assert (found, int(row["fault_at"] or row["moves"])) == verdict, row
