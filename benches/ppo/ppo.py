"""sb3-contrib's MaskablePPO as an ordinary agent, which learns through `env.gym()`."""

from __future__ import annotations

import io
import sys
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.utils import ConstantSchedule
from stable_baselines3.common.vec_env import VecEnv

import rooklab
from rooklab.gym import EndgameVectorEnv

Integers = NDArray[np.int64]
Booleans = NDArray[np.bool_]
Floats = NDArray[np.float32]

GAMES_AT_ONCE = 128
STEPS_FOR_AN_UPDATE = 16
BATCH = 512

# The network is too small to gain from more, and a study runs its seeds side by side.
torch.set_num_threads(1)
torch.distributions.Distribution.set_default_validate_args(False)  # The checks only cost time.


class PPO(rooklab.Agent):
    def __init__(
        self,
        rate: float = 0.003,
        entropy: float = 0.15,
        decay: float = 0.6,
        gamma: float = 0.75,
        gae_lambda: float = 0.6,
        width: int = 256,
        passes: int = 4,
        max_moves: int = 20,
    ) -> None:
        """`rate` and `entropy` are the first epoch's, and shrink by `decay` for each later one."""
        self.rate, self.entropy, self.decay, self.max_moves = rate, entropy, decay, max_moves
        self.settings: dict[str, Any] = {
            "gamma": gamma,
            "gae_lambda": gae_lambda,
            "n_epochs": passes,
            "n_steps": STEPS_FOR_AN_UPDATE,
            "batch_size": BATCH,
            "policy_kwargs": {"net_arch": [width, width], "activation_fn": torch.nn.ReLU},
        }
        self.model: MaskablePPO | None = None

    def learn(self, env: rooklab.Env) -> None:
        games = Games(env.gym(GAMES_AT_ONCE, max_episode_steps=self.max_moves), env.size)
        seed = int(np.random.default_rng([env.seed, env.epoch]).integers(2**31))
        if self.model is None:
            self.model = MaskablePPO("MlpPolicy", games, seed=seed, device="cpu", **self.settings)
        self.model.set_env(games)
        self.model.set_random_seed(seed)
        share = self.decay ** (env.epoch - 1)
        self.model.lr_schedule = ConstantSchedule(self.rate * share)
        self.model.ent_coef = self.entropy * share
        # Not every step costs a position, so it is left to OutOfBudgetError to end the epoch.
        self.model.learn(sys.maxsize)

    def act(self, positions: Integers, legal: Booleans) -> Integers:
        if self.model is None:
            return np.asarray(legal.argmax(axis=1))
        inputs = features(positions, size=(legal.shape[1] - 8) // 2)
        actions, _ = self.model.predict(inputs, action_masks=legal, deterministic=True)
        return np.asarray(actions)

    def save(self) -> bytes:
        assert self.model
        file = io.BytesIO()
        self.model.save(file)
        return file.getvalue()

    def load(self, data: bytes) -> None:
        # Stable-Baselines3 unpickles parts of this, so give it only runs that you trust.
        self.model = MaskablePPO.load(io.BytesIO(data), device="cpu")


def features(positions: Integers, size: int) -> Floats:
    """Each coordinate, and each offset between two pieces, one-hot."""
    king, rook, black = positions[:, 0:2], positions[:, 2:4], positions[:, 4:6]
    offsets = np.hstack([king - black, rook - black, king - rook])
    lines = positions[:, :, None] == np.arange(1, size + 1)
    gaps = offsets[:, :, None] == np.arange(1 - size, size)
    return np.concatenate([lines, gaps], axis=2, dtype=np.float32).reshape(len(positions), -1)


class Games(VecEnv):  # type: ignore[misc, unused-ignore]
    """A Gymnasium vector as a `VecEnv`, in which a game that ends begins anew in the same step."""

    def __init__(self, vector: EndgameVectorEnv, size: int) -> None:
        self.vector, self.size = vector, size
        shape = features(np.ones((1, 6), np.int64), size).shape[1:]
        super().__init__(vector.num_envs, Box(0, 1, shape), vector.single_action_space)

    def reset(self) -> Floats:
        positions, _ = self.vector.reset()  # rooklab has seeded it.
        return features(positions, self.size)

    def step_async(self, actions: Integers) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[Floats, NDArray[np.float64], Booleans, list[dict[str, Any]]]:
        positions, rewards, have_ended, are_cut, _ = self.vector.step(self.actions)
        are_over = have_ended | are_cut
        last = features(positions, self.size)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for game in np.flatnonzero(are_over):
            # PPO credits a game that was only cut short with the value of its last position.
            infos[game]["terminal_observation"] = last[game]
            infos[game]["TimeLimit.truncated"] = not have_ended[game]
        positions, _ = self.vector.reset(options={"reset_mask": are_over})
        # Only a mate is rewarded. With -1 for a loss, PPO is slower to find its first mates.
        return features(positions, self.size), rewards.clip(min=0), are_over, infos

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        """MaskablePPO calls only `action_masks`, which has a row for each game."""
        return getattr(self.vector, method_name)(*args, **kwargs)

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.vector, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.vector, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self.vector.close()
