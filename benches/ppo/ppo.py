"""sb3-contrib's MaskablePPO as an ordinary agent, which learns through `env.gym()`."""

from __future__ import annotations

import io

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import rooklab

GAMES_AT_ONCE = 50
MOVES_FOR_AN_UPDATE = 2000


class PPO(rooklab.Agent):
    def __init__(self, rate: float = 0.001, entropy: float = 0.01) -> None:
        self.rate, self.entropy = rate, entropy
        self.model: MaskablePPO | None = None

    def learn(self, env: rooklab.Env) -> None:
        games = DummyVecEnv([env.gym] * GAMES_AT_ONCE)
        if self.model is None:
            self.model = MaskablePPO(
                "MlpPolicy",
                games,
                learning_rate=self.rate,
                n_steps=MOVES_FOR_AN_UPDATE // GAMES_AT_ONCE,
                batch_size=250,
                n_epochs=4,
                gamma=0.9,
                ent_coef=self.entropy,
                policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
                seed=env.seed,
            )
        self.model.set_env(games)
        # It seeds its games with this number and the next ones.
        self.model.set_random_seed(
            int(np.random.default_rng([env.seed, env.epoch]).integers(2**31))
        )
        self.model.learn(env.left)

    def act(self, positions: np.ndarray, legal: np.ndarray) -> np.ndarray:
        if self.model is None:
            return np.asarray(legal.argmax(axis=1))
        return np.asarray(self.model.predict(positions, action_masks=legal, deterministic=True)[0])

    def save(self) -> bytes:
        assert self.model
        file = io.BytesIO()
        self.model.save(file)
        return file.getvalue()

    def load(self, data: bytes) -> None:
        # Stable-Baselines3 unpickles parts of this, so give it only runs that you trust.
        self.model = MaskablePPO.load(io.BytesIO(data))


if __name__ == "__main__":
    torch.set_num_threads(1)
    rooklab.serve(PPO)
