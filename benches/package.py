"""How fast the Python package is on one core, beside baselines in the same run.

pip install ".[gym]" && python3 benches/package.py
"""

import heapq
import statistics
import time
from collections.abc import Callable
from functools import partial

import gymnasium
import numpy as np

import rooklab

GAME = "rooklab.gym:rooklab/Endgame-v0"
ROUNDS = 5
STEPS = 100_000
GAMES = 1024
ROWS = 4096
PROBLEMS = 100
WEIGHT = 1.5

# It does its work, and says how many steps or positions that was.
Work = Callable[[], int]


def cart_pole() -> int:
    game = gymnasium.make("CartPole-v1")
    game.reset(seed=0)
    for step in range(STEPS):
        _, _, has_ended, is_cut, _ = game.step(step % 2)
        if has_ended or is_cut:
            game.reset()
    return STEPS


def single_steps() -> int:
    game = gymnasium.make(GAME)
    _, info = game.reset(seed=0)
    for _ in range(STEPS):
        _, _, has_ended, is_cut, info = game.step(info["action_mask"].argmax())
        if has_ended or is_cut:
            _, info = game.reset()
    return STEPS


def vector_steps() -> int:
    games = gymnasium.make_vec(GAME, num_envs=GAMES)
    _, info = games.reset(seed=0)
    for _ in range(1000):
        *_, info = games.step(info["action_mask"].argmax(axis=1))
    return 1000 * GAMES


def batches() -> int:
    game = rooklab.Game()
    positions = game.starts(ROWS)
    for _ in range(500):
        game.step(positions, game.legal(positions).argmax(axis=1))
    return 500 * ROWS


def estimate(positions: np.ndarray, size: int) -> np.ndarray:
    """That of the student's guide."""
    king, black = positions[:, 0:2], positions[:, 4:6]
    to_the_edge = np.minimum(black - 1, size - black).min(axis=1)
    kings_apart = abs(king - black).max(axis=1)
    return np.asarray(1.0 + to_the_edge + 0.6 * kings_apart)


def astar(problem: rooklab.Problem) -> rooklab.Node | None:
    """Weighted A* without reopening, in which the newest of equals comes first."""
    frontier, seen = [(0.0, 0, problem.start)], {problem.start.position}
    while frontier:
        children = problem.try_moves(heapq.heappop(frontier)[2])
        for child in children:
            if child.is_mate:
                return child
        if new := [child for child in children if child.position and child.position not in seen]:
            positions = [child.position for child in new]
            seen.update(positions)
            estimates = estimate(np.array(positions).reshape(-1, 6), problem.size).tolist()
            for child, moves in zip(new, estimates):
                heapq.heappush(frontier, (child.depth + WEIGHT * moves, -child.id, child))
    return None


def search(size: int, **player: object) -> int:
    rows = rooklab.solve(None, rooklab.Game(size).starts(PROBLEMS), size=size, **player)
    return sum(row["generated"] for row in rows)


def rate(work: Work) -> float:
    started = time.process_time()
    return work() / (time.process_time() - started)


def measure(name: str, work: Work, baseline_name: str, baseline: Work) -> None:
    work()  # This works out the tablebase.
    rates, baselines = zip(*[(rate(work), rate(baseline)) for _ in range(ROUNDS)])
    ratios = [own / other for own, other in zip(rates, baselines)]
    print(
        f"{name}: {statistics.median(rates):,.0f} a CPU second, "
        f"{statistics.median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f}) "
        f"the {statistics.median(baselines):,.0f} of {baseline_name}"
    )


if __name__ == "__main__":
    measure("single steps with masks", single_steps, "CartPole-v1", cart_pole)
    measure(f"steps of {GAMES} games", vector_steps, "CartPole-v1", cart_pole)
    measure(f"legal and step, {ROWS} at a time", batches, "CartPole-v1", cart_pole)
    for size in 8, 16:
        ours = partial(search, size, heuristic=estimate)
        in_python = partial(search, size, strategy=astar)
        measure(f"A* with a heuristic, size {size}", ours, "A* over try_moves", in_python)
