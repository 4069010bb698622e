"""Value iteration in NumPy. It needs the package rooklab, and a small board.

Try it with: rooklab train --size 5 --random 50 --strategy value_iteration.py:ValueIteration

The agent pays for moves that it has not seen, and notes where they lead. Then it works out for free
how good each position is. A value is 1 for a mate, and a tenth less for each move before it.
"""

from __future__ import annotations

import io

import numpy as np

import rooklab

DISCOUNT = 0.9
# In place of a position's number. They index the three values that follow those of the positions.
MATED, DRAWN, UNKNOWN = -1, -2, -3


class ValueIteration(rooklab.Agent):
    def __init__(self, share: float = 1.0) -> None:
        self.share = share  # Of a position's unknown moves, to be tried at each visit.
        self.after = np.zeros((0, 0), np.int32)  # Where each action leads from each position.
        self.values = np.zeros(0, np.float32)

    def learn(self, env: rooklab.Env) -> None:
        size, random = env.size, np.random.default_rng([env.seed, env.epoch])
        if not self.after.size:
            self.after = np.full((size**6, 8 + 2 * size), UNKNOWN, np.int32)
            self.values = np.append(np.zeros(size**6), [0, 0, 1]).astype(np.float32)

        starts = random.permutation(np.unique(env.starts(env.left), axis=0))
        wanted = env.legal(starts) & (self.after[number(starts, size)] == UNKNOWN)
        wanted &= random.random(wanted.shape) < self.share
        rows, actions = np.argwhere(wanted)[: env.left].T
        after, outcomes = env.step(starts[rows], actions)
        ends = np.where(outcomes == rooklab.MATE, MATED, DRAWN)
        results = np.where(outcomes == rooklab.CONTINUES, number(after, size), ends)
        self.after[number(starts[rows], size), actions] = results

        while True:
            values = DISCOUNT * self.values[self.after].max(axis=1)
            if np.array_equal(values, self.values[:UNKNOWN]):
                break
            self.values[:UNKNOWN] = values

    def act(self, positions: np.ndarray, legal: np.ndarray) -> np.ndarray:
        if not self.after.size:
            return np.asarray(legal.argmax(axis=1))
        size = (legal.shape[1] - 8) // 2
        own = number(positions, size)
        # A test start is never in the table. There it plays as with the white king elsewhere.
        similar = own[:, None] % size**4 + np.arange(size**2) * size**4
        worth = self.values[self.after[own]] + self.values[self.after[similar]].mean(axis=1) / 1000
        return np.asarray(np.where(legal, worth, -1).argmax(axis=1))

    def save(self) -> bytes:
        file = io.BytesIO()
        np.savez_compressed(file, after=self.after, values=self.values)
        return file.getvalue()

    def load(self, data: bytes) -> None:
        arrays = np.load(io.BytesIO(data))
        self.after, self.values = arrays["after"], arrays["values"]


def number(positions: np.ndarray, size: int) -> np.ndarray:
    return np.asarray(np.ravel_multi_index(tuple(positions.T - 1), [size] * 6))


if __name__ == "__main__":
    rooklab.serve(ValueIteration)
