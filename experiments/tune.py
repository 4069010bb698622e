"""Tune a parameter with Optuna. It needs the package rooklab, and: pip install optuna

Try it with: python3 tune.py

The held-out problems choose the parameter here, so they are a validation set. Measure the winner
on other problems before you report it.
"""

import optuna

import rooklab
from value_iteration import ValueIteration

TRIALS = 8


def mates(trial: optuna.Trial) -> float:
    share = trial.suggest_float("share", 0.1, 1.0)
    run = rooklab.train(
        ValueIteration,
        params={"share": share},
        run=f"runs/tune/{trial.number}",
        size=5,
        random=10,
        test_random=100,
        epochs=1,
        epoch_cost=15_000,
    )
    return float(run.epochs[-1]["solved"])


if __name__ == "__main__":
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(mates, n_trials=TRIALS)
    print(f"share = {study.best_params['share']:.2f} mates {study.best_value:.0f} of 100 problems")
