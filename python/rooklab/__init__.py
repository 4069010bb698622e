"""Train an agent for the king and rook endgame, and measure it as rooklab's own are measured.

    import rooklab

    class First(rooklab.Agent):
        def act(self, positions, legal):
            return legal.argmax(axis=1)

    results = rooklab.solve(First)

`Agent` says what an agent may do, and `Env` is the game that it learns in. The program `rooklab`
applies and counts every move; this package only talks to it.
"""

from ._agent import Agent, Env, serve
from ._check import Check, check
from ._commands import Run, solve, train
from ._game import CONTINUES, HELD_OUT, MATE, ROOK_LOST, STALEMATE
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
    "Message",
    "Node",
    "OutOfBudgetError",
    "Position",
    "Problem",
    "Run",
    "Score",
    "Square",
    "Teams",
    "check",
    "serve",
    "serve_teams",
    "solve",
    "train",
]
