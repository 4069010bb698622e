"""Reads a chess diagram back from what the browser has drawn, in chess notation."""

import chess
from playwright.sync_api import Locator

PIECES = {"#rooklab-white-king": "K", "#rooklab-rook": "R", "#rooklab-black-king": "k"}

Point = tuple[float, float]


def square_at(point: Point) -> str:
    x, y = point
    return "abcdefgh"[int(x // 10)] + str(8 - int(y // 10))


def pieces(diagram: Locator) -> str:
    """The first field of a FEN, from where the pieces are on the screen."""
    found: list[tuple[str, Point]] = diagram.evaluate(
        """svg => [...svg.querySelectorAll("use")].map(piece => {
            const board = svg.querySelector("rect").getBoundingClientRect();
            const { x, y, width, height } = piece.getBoundingClientRect();
            const centre = [x + width / 2 - board.x, y + height / 2 - board.y];
            return [piece.getAttribute("href"), centre.map(length => length * 80 / board.width)];
        })"""
    )
    board = chess.Board(None)
    for shape, point in found:
        piece = chess.Piece.from_symbol(PIECES[shape])
        board.set_piece_at(chess.parse_square(square_at(point)), piece)
    return board.board_fen()


def arrows(diagram: Locator) -> list[str]:
    """Each arrow as its two squares, such as `h7h8`."""
    ends: list[tuple[Point, Point]] = diagram.evaluate(
        """svg => [...svg.querySelectorAll(".arrow")]
            .map(path => [0, path.getTotalLength()].map(length => {
                const { x, y } = path.getPointAtLength(length);
                return [x, y];
            }))"""
    )
    return [square_at(tail) + square_at(head) for tail, head in ends]


def marked(diagram: Locator, layer: str) -> set[str]:
    """The squares whose centres the layer `moved`, `check` or `denied` covers."""
    centres = [(x, y) for x in range(5, 80, 10) for y in range(5, 80, 10)]
    covered: list[Point] = diagram.locator(f".{layer}").evaluate(
        """(path, centres) => centres.filter(([x, y]) =>
            path.isPointInStroke({ x, y }) || path.isPointInFill({ x, y }))""",
        [list(centre) for centre in centres],
    )
    return {square_at(point) for point in covered}
