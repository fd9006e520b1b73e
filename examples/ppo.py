"""Train a policy with MaskablePPO, and seat it in the arena. It needs the `rl` extra.

Run it as: python examples/ppo.py STEPS
"""

import sys

import gymnasium
from sb3_contrib import MaskablePPO

from multimind.arena import compare, play_arm
from multimind.environment import PolicyPlayer, WerewolfEnv
from multimind.players import player


class OneSeat(gymnasium.Env):
    """The learner takes a random seat in each game, among four of `gut`."""

    def __init__(self) -> None:
        seatings = ({other: "gut" for other in range(5) if other != seat} for seat in range(5))
        self.tables = [WerewolfEnv(opponents=opponents) for opponents in seatings]
        self.table = self.tables[0]
        self.observation_space = self.table.observation_space("player_0")["observation"]
        self.action_space = self.table.action_space("player_0")

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple:
        super().reset(seed=seed)
        self.table = self.tables[self.np_random.integers(5)]
        self.table.reset(seed=int(self.np_random.integers(2**31)))
        self.seen = self.table.last()[0]
        return self.seen["observation"], {}

    def step(self, action: int) -> tuple:
        self.table.step(action)
        self.seen, reward, over, _, _ = self.table.last()
        return self.seen["observation"], reward, over, False, {}

    def action_masks(self) -> list[bool]:
        return self.seen["action_mask"].astype(bool)


def policy(seen: dict) -> int:
    mask = seen["action_mask"].astype(bool)
    return int(model.predict(seen["observation"], action_masks=mask, deterministic=True)[0])


steps = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000
model = MaskablePPO("MlpPolicy", OneSeat(), n_steps=min(steps, 2048), gamma=1, seed=0, device="cpu")
model.learn(steps)
games = max(steps // 100, 10)
learned = play_arm(player(PolicyPlayer, policy=policy), "gut", games)
print(compare(learned, play_arm("random", "gut", games)).round(3))
