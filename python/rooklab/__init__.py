"""Train an agent for the king and rook endgame, and measure it as rooklab's own are measured.

    import rooklab

    class First(rooklab.Agent):
        def act(self, positions, legal):
            return legal.argmax(axis=1)

    results = rooklab.solve(First)

`Agent` says what an agent may do, and `Env` is the game that it learns in. A heuristic for the
built-in searches is a function. So are the operators and searches for teams that `evolve` takes.
"""

from . import _main  # noqa: F401  It tells the extension how to start the program.
from ._agent import Agent, serve
from ._check import Check, check
from ._commands import Evolution, Run, compare, evolve, solve, train
from ._game import CONTINUES, HELD_OUT, MATE, ROOK_LOST, STALEMATE, Env, Game, score
from ._solver import (
    PROTOCOL,
    Error,
    Message,
    Node,
    OutOfBudgetError,
    Position,
    Problem,
    Score,
    Square,
    Teams,
    serve_teams,
)
from ._stored import Trained, load

__all__ = [
    "CONTINUES",
    "HELD_OUT",
    "MATE",
    "PROTOCOL",
    "ROOK_LOST",
    "STALEMATE",
    "Agent",
    "Check",
    "Env",
    "Error",
    "Evolution",
    "Game",
    "Message",
    "Node",
    "OutOfBudgetError",
    "Position",
    "Problem",
    "Run",
    "Score",
    "Square",
    "Teams",
    "Trained",
    "check",
    "compare",
    "evolve",
    "load",
    "score",
    "serve",
    "serve_teams",
    "solve",
    "train",
]
