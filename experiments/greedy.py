"""Greedy best-first search. Try it with: rooklab solve --solver "python3 greedy.py" """

from __future__ import annotations

import heapq

import rooklab


def estimate(position: rooklab.Position, size: int) -> int:
    """Drive the black king to an edge, and bring the white king near."""
    (king_x, king_y), (x, y) = position.king, position.black
    to_edge = min(x - 1, y - 1, size - x, size - y)
    return 2 * to_edge + abs(king_x - x) + abs(king_y - y)


def solve(problem: rooklab.Problem) -> rooklab.Node | None:
    frontier, seen = [(0, problem.start)], {problem.start.position}
    while frontier:
        _, node = heapq.heappop(frontier)
        for child in problem.try_moves(node):
            if child.is_mate:
                return child
            if child.position and child.position not in seen:
                seen.add(child.position)
                heapq.heappush(frontier, (estimate(child.position, problem.size), child))
    return None


if __name__ == "__main__":
    rooklab.serve(solve)
