"""A search that keeps a table of mates between epochs.

Try it with: rooklab train --solver "python3 learner.py"

The table is `problem.state`. For each position on the way to a mate it holds the length of that
mate and its first move.
"""

from __future__ import annotations

import heapq
import math
import random

import rooklab
from greedy import estimate


def solve(problem: rooklab.Problem) -> rooklab.Node | None:
    if not problem.learn:
        return search(problem, weight=1.0, shorter_than=math.inf)
    # Chance comes from the seed and the epoch alone, so that a resumed run repeats it.
    weight = random.Random(f"{problem.seed} {problem.epoch} {problem.name}").uniform(0.8, 1.2)
    mate = search(problem, weight, shorter_than=known_mate(problem, problem.start))
    node = mate
    while mate and node and node.parent:
        length = mate.depth - node.parent.depth
        if length < known_mate(problem, node.parent):
            problem.state[key(node.parent)] = [length, node.move]
        node = node.parent
    return mate


def search(problem: rooklab.Problem, weight: float, shorter_than: float) -> rooklab.Node | None:
    """Weighted A*, which ends at a mate or at a position whose mate is in the table."""
    frontier, seen = [(0.0, problem.start)], {problem.start.position}
    while frontier:
        _, node = heapq.heappop(frontier)
        if node.depth + known_mate(problem, node) < shorter_than:
            return recall(problem, node)
        if node.depth + 1 >= shorter_than:
            continue
        for child in problem.try_moves(node):
            if child.is_mate:
                return child
            if child.position and child.position not in seen:
                seen.add(child.position)
                guess = weight * estimate(child.position, problem.size)
                to_go = min(guess, known_mate(problem, child))
                heapq.heappush(frontier, (child.depth + to_go, child))
    return None


def recall(problem: rooklab.Problem, node: rooklab.Node) -> rooklab.Node:
    while not node.is_mate:
        [node] = problem.try_moves(node, [problem.state[key(node)][1]])
    return node


def known_mate(problem: rooklab.Problem, node: rooklab.Node) -> float:
    length: float = problem.state.get(key(node), [math.inf])[0]
    return length


def key(node: rooklab.Node) -> str:
    """The keys of a JSON object are text."""
    return " ".join(f"{x},{y}" for x, y in node.position or [])


if __name__ == "__main__":
    rooklab.serve(solve)
