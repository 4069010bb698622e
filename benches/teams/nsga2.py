"""pymoo's NSGA-II on the 8x8 game of five teams, with rooklab's operators and first population."""

import time
from dataclasses import dataclass

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.crossover import Crossover
from pymoo.core.problem import Problem
from pymoo.core.termination import NoTermination
from pymoo.operators.mutation.nom import NoMutation

from runs import Point
from scorer import KINDS, SIZE, TEAMS, Genes, score
from variation import children, seed_variation

SQUARES = SIZE * SIZE


@dataclass(frozen=True)
class Outcome:
    front: list[Point]
    evaluations: int
    cpu_seconds: float


class Teams(Problem):
    """It remembers the best value seen for each attack count, as rooklab's archive does."""

    def __init__(self) -> None:
        super().__init__(n_var=SQUARES, n_obj=2, xl=0, xu=TEAMS * KINDS, vtype=int)
        self.best = np.full(SQUARES * SQUARES, -1.0)
        self.best[0] = 0  # The empty board.

    def _evaluate(self, boards: Genes, out: dict[str, object], *_: object, **__: object) -> None:
        scores = score(np.ascontiguousarray(boards, dtype=np.int64))
        np.maximum.at(self.best, scores[:, 0].astype(int), scores[:, 1])
        out["F"] = scores * [1, -1]

    def front(self) -> list[Point]:
        rises = np.diff(np.maximum.accumulate(self.best), prepend=-1.0) > 0
        return [(int(attacks), float(self.best[attacks])) for attacks in np.flatnonzero(rises)]


class OneOperator(Crossover):
    """Makes one child of each pair of parents, by one of the six operators."""

    def __init__(self) -> None:
        super().__init__(n_parents=2, n_offsprings=1, prob=1.0)

    def _do(self, _problem: Problem, parents: Genes, *_: object, **__: object) -> Genes:
        return children(np.ascontiguousarray(parents, dtype=np.int64))[np.newaxis]


def evolve(seed: int, population: int, evaluations: int, *, distinct: bool) -> Outcome:
    """With `distinct`, a child that is already in the population is dropped unscored."""
    random, shape = np.random.default_rng(seed), (population, SQUARES)
    occupied = random.random(shape) < random.random((population, 1))
    start = random.integers(1, TEAMS * KINDS + 1, shape) * occupied
    score(children(np.array([start, start])))  # Compile both before the clock starts.
    seed_variation(seed)
    problem = Teams()
    algorithm = NSGA2(
        pop_size=population,
        sampling=start,
        crossover=OneOperator(),
        mutation=NoMutation(),
        eliminate_duplicates=distinct,
    )
    algorithm.setup(problem, termination=NoTermination(), seed=seed)
    started = time.process_time()
    while algorithm.evaluator.n_eval < evaluations:
        algorithm.next()
    return Outcome(problem.front(), algorithm.evaluator.n_eval, time.process_time() - started)
