"""pymoo's NSGA-II on the 8x8 game of five teams."""

import time
from dataclasses import dataclass

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.mutation import Mutation
from pymoo.core.problem import Problem
from pymoo.core.termination import NoTermination
from pymoo.operators.crossover.pntx import TwoPointCrossover

from runs import Point
from scorer import KINDS, SIZE, TEAMS, Genes, score

POPULATION = 100
SQUARES = SIZE * SIZE
EMPTY_SHARE = 0.3
RESETS_PER_CHILD = 2


@dataclass(frozen=True)
class Outcome:
    front: list[Point]
    evaluations: int
    cpu_seconds: float


def random_genes(random: np.random.Generator, shape: tuple[int, ...]) -> Genes:
    return random.integers(1, TEAMS * KINDS + 1, shape) * (random.random(shape) >= EMPTY_SHARE)


class Teams(Problem):
    """It remembers the best value seen for each attack count, so NSGA-II loses no find."""

    def __init__(self) -> None:
        super().__init__(n_var=SQUARES, n_obj=2, xl=0, xu=TEAMS * KINDS, vtype=int)
        self.best = np.full(SQUARES * SQUARES, -1.0)

    def _evaluate(self, boards: Genes, out: dict[str, object], *_: object, **__: object) -> None:
        scores = score(np.ascontiguousarray(boards, dtype=np.int64))
        np.maximum.at(self.best, scores[:, 0].astype(int), scores[:, 1])
        out["F"] = scores * [1, -1]

    def front(self) -> list[Point]:
        rises = np.diff(np.maximum.accumulate(self.best), prepend=-1.0) > 0
        return [(int(attacks), float(self.best[attacks])) for attacks in np.flatnonzero(rises)]


class Reset(Mutation):
    """Draws each square anew with a small chance."""

    def __init__(self, random: np.random.Generator) -> None:
        super().__init__()
        self.random = random

    def _do(self, _problem: Problem, boards: Genes, *_: object, **__: object) -> Genes:
        fresh = random_genes(self.random, boards.shape)
        return np.where(
            self.random.random(boards.shape) < RESETS_PER_CHILD / SQUARES, fresh, boards
        )


def evolve(seed: int, cpu_seconds: float) -> Outcome:
    random = np.random.default_rng(seed)
    start = random_genes(random, (POPULATION, SQUARES))
    score(start)  # Compile it before the clock starts.
    problem = Teams()
    algorithm = NSGA2(
        pop_size=POPULATION,
        sampling=start,
        crossover=TwoPointCrossover(),
        mutation=Reset(random),
        eliminate_duplicates=False,
    )
    algorithm.setup(problem, termination=NoTermination(), seed=seed)
    started = time.process_time()
    while (spent := time.process_time() - started) < cpu_seconds:
        algorithm.next()
    return Outcome(problem.front(), algorithm.evaluator.n_eval, spent)
