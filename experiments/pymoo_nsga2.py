"""pymoo's NSGA-II for teams. It needs pymoo: pip install pymoo

Try it with: rooklab teams evolve --size 8 --evaluations 20000 --solver "python3 pymoo_nsga2.py"

A board is a row of genes, each the index of a cell in `teams.cells`.
"""

import sys

import rooklab

try:
    import numpy as np
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.core.mutation import Mutation
    from pymoo.core.problem import Problem
    from pymoo.core.termination import NoTermination
    from pymoo.operators.crossover.pntx import TwoPointCrossover
except ImportError as missing:
    sys.exit(f"{missing}; this solver needs pymoo: pip install pymoo")

POPULATION = 100
EMPTY_SHARE = 0.3
RESETS_PER_CHILD = 2


class Boards(Problem):
    def __init__(self, teams: rooklab.Teams) -> None:
        super().__init__(n_var=teams.size**2, n_obj=2, xl=0, xu=len(teams.cells) - 1, vtype=int)
        self.teams = teams
        self.random = np.random.default_rng(teams.seed)

    def draw(self, count: int) -> np.ndarray:
        shape = (count, self.n_var)
        pieces = self.random.integers(1, len(self.teams.cells), shape)
        return np.where(self.random.random(shape) < EMPTY_SHARE, 0, pieces)

    def _evaluate(
        self, genes: np.ndarray, out: dict[str, object], *_: object, **__: object
    ) -> None:
        scores = self.teams.score(np.array(self.teams.cells)[genes].tolist())
        if len(scores) < len(genes):
            raise rooklab.OutOfBudgetError
        out["F"] = np.array([(attacks, -weakest) for attacks, weakest in scores])


class RandomResetting(Mutation):
    def _do(self, boards: Boards, genes: np.ndarray, *_: object, **__: object) -> np.ndarray:
        is_reset = boards.random.random(genes.shape) < RESETS_PER_CHILD / boards.n_var
        return np.where(is_reset, boards.draw(len(genes)), genes)


def search(teams: rooklab.Teams) -> None:
    boards = Boards(teams)
    algorithm = NSGA2(
        pop_size=POPULATION,
        sampling=boards.draw(POPULATION),
        crossover=TwoPointCrossover(),
        mutation=RandomResetting(),
        eliminate_duplicates=False,
    )
    algorithm.setup(boards, termination=NoTermination(), seed=teams.seed)
    while teams.left:
        algorithm.next()


if __name__ == "__main__":
    rooklab.serve_teams(search)
