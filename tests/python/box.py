"""The built-in heuristic `box`, written anew in NumPy."""

import numpy as np


def box(positions, size):
    king, rook, black = (positions[:, at : at + 2] - 1 for at in (0, 2, 4))
    last = size - 1
    towards_last = (king < black) | (king == black) & (2 * black > last)
    rook, edge = (np.where(towards_last, last - line, line) for line in (rook, black))
    room = np.where(rook > edge, rook, last) - 1
    apart = abs(king - black)
    opposition = abs(apart - 2)
    costs = 24 * edge + 3 * room + 13 * np.maximum(opposition, apart[:, ::-1]) + 5 * opposition
    return 1 + np.float32(0.05) * costs.min(axis=1).astype(np.float32)
