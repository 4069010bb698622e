"""rooklab's six variation operators, compiled so that they cost pymoo next to nothing."""

import numpy as np
from numba import njit

from scorer import KINDS, SIZE, TEAMS, Genes

OPERATORS = 6
CROSSOVER, RECOMBINE, PLACE, DELETE, RECOLOUR, MOVE = range(OPERATORS)


@njit()
def seed_variation(seed: int) -> None:
    np.random.seed(seed)


@njit()
def _cut(child: Genes, parent: Genes, mate: Genes, recombines: bool) -> None:
    cut, stride = np.random.randint(1, SIZE), SIZE if np.random.randint(2) else 1
    for square in range(len(child)):
        line = square // stride % SIZE
        if not recombines:
            child[square] = parent[square + ((line + cut) % SIZE - line) * stride]
        elif line >= cut:
            child[square] = mate[square]


@njit()
def _change_piece(child: Genes, square: int, operator: int) -> None:
    empty = np.flatnonzero(child == 0)
    if operator == DELETE:
        child[square] = 0
    elif operator == RECOLOUR:
        shift = KINDS * np.random.randint(1, TEAMS)
        child[square] = 1 + (child[square] - 1 + shift) % (TEAMS * KINDS)
    elif len(empty):
        child[np.random.choice(empty)], child[square] = child[square], 0


@njit()
def children(parents: Genes) -> Genes:
    """A child for each board of `parents[0]`, whose mate is the same of `parents[1]`."""
    boards: Genes = parents[0].copy()
    for at in range(len(boards)):
        child, operator = boards[at], np.random.randint(OPERATORS)
        if operator in (CROSSOVER, RECOMBINE):
            _cut(child, parents[0, at], parents[1, at], operator == RECOMBINE)
        elif operator == PLACE:
            child[np.random.randint(len(child))] = np.random.randint(1, TEAMS * KINDS + 1)
        elif child.any():
            _change_piece(child, np.random.choice(np.flatnonzero(child)), operator)
    return boards
