"""A compiled scorer for 8x8 boards of five teams, which shares no code with rooklab's.

A board is 64 genes, row by row: 0 for an empty square, else 1 + 5 * team + kind.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Genes = NDArray[np.int64]

SIZE = 8
TEAM_LETTERS, KIND_LETTERS = "RGBPW", "PNBRQ"
TEAMS, KINDS = len(TEAM_LETTERS), len(KIND_LETTERS)
PAWN, KNIGHT, BISHOP, ROOK, QUEEN = range(KINDS)
VALUES = (1.0, 3.25, 3.25, 5.0, 10.0)
# Only the directions that lead to later squares, so that each pair is met once.
LINES = ((1, 0), (0, 1), (1, 1), (-1, 1))
LEAPS = ((2, 1), (-2, 1), (1, 2), (-1, 2))


def genes_of(line: str) -> list[int]:
    """Read a board as front.csv holds it."""
    return [
        0 if cell == "." else 1 + KINDS * TEAM_LETTERS.index(cell[0]) + KIND_LETTERS.index(cell[1])
        for cell in line.replace("/", " ").split()
    ]


@njit()
def _slides(kind: int, diagonal: bool, distance: int) -> bool:
    if diagonal:
        return kind in (QUEEN, BISHOP) or (kind == PAWN and distance == 1)
    return kind in (QUEEN, ROOK)


@njit()
def _attacks_with_later_pieces(board: Genes, x: int, y: int) -> int:
    team, kind = divmod(board[y, x] - 1, KINDS)
    attacks = 0
    for dx, dy in LINES:
        distance = 1
        while 0 <= x + distance * dx < SIZE and y + distance * dy < SIZE:
            gene = board[y + distance * dy, x + distance * dx]
            if gene != 0:
                other_team, other = divmod(gene - 1, KINDS)
                diagonal = dx * dy != 0
                hit = _slides(kind, diagonal, distance) or _slides(other, diagonal, distance)
                attacks += hit and other_team != team
                break
            distance += 1
    for dx, dy in LEAPS:
        if 0 <= x + dx < SIZE and y + dy < SIZE and board[y + dy, x + dx] != 0:
            other_team, other = divmod(board[y + dy, x + dx] - 1, KINDS)
            attacks += other_team != team and KNIGHT in (kind, other)
    return attacks


@njit()
def score(boards: Genes) -> NDArray[np.float64]:
    """The attack count and the weakest team's value of each board."""
    scores = np.zeros((len(boards), 2))
    for at in range(len(boards)):
        board = boards[at].reshape(SIZE, SIZE)
        values = np.zeros(TEAMS)
        for y in range(SIZE):
            for x in range(SIZE):
                if board[y, x] != 0:
                    team, kind = divmod(board[y, x] - 1, KINDS)
                    values[team] += VALUES[kind]
                    scores[at, 0] += _attacks_with_later_pieces(board, x, y)
        scores[at, 1] = values.min()
    return scores
