"""The game as a PettingZoo environment, for reinforcement learning. It needs that extra."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from multimind.extras import need
from multimind.game import (
    PASS,
    Act,
    Action,
    Game,
    IllegalMove,
    InputError,
    NightMove,
    Phase,
    Role,
    Statement,
    possible_acts,
)

pettingzoo = need("pettingzoo", "pettingzoo", "The environment")
spaces = need("gymnasium.spaces", "pettingzoo", "The environment")


__all__ = ["WerewolfEnv"]


class WerewolfEnv(pettingzoo.AECEnv):  # type: ignore[name-defined]
    """Action `i` is `moves[i]`: a night move, an act, or a vote for a seat.

    Action 0 passes the night or ends a statement, which also ends after `depth` acts. A player
    observes, as zeros and ones, its seat, the phase, its night, the turns taken, and who has said
    which act of whom. The reward is 1 for a win, 0 for a draw and -1 for a loss.
    """

    metadata = {"name": "multimind_werewolf_v0", "render_modes": [], "is_parallelizable": False}
    render_mode = None

    def __init__(
        self,
        players: int = 5,
        *,
        deck: Sequence[str] | None = None,
        rules: str = "paper",
        rounds: int = 3,
        depth: int = 3,
        render_mode: None = None,
    ) -> None:
        super().__init__()
        if render_mode is not None:
            raise InputError(f"there is no render mode {render_mode!r}: use Replay on a record")
        self._settings: dict[str, Any] = {"deck": deck, "rules": rules, "rounds": rounds}
        self.depth, self._rng, seats = depth, np.random.default_rng(), range(players)
        self.possible_agents = [f"player_{seat}" for seat in seats]
        self.moves: list[Any] = [PASS]
        for size in (1, 2):
            self.moves += [NightMove(seats=some) for some in combinations(seats, size)]
            self.moves += [NightMove(centre=some) for some in combinations(range(3), size)]
        self.moves += [*(Act(action, seat) for action in Action for seat in seats), *seats]
        self.reset()
        shapes = {name: len(part) for name, part in self.observe("player_0").items()}
        self.action_spaces = {name: spaces.Discrete(len(self.moves)) for name in self.agents}
        self.observation_spaces = {
            name: spaces.Dict({k: spaces.Box(0, 1, (size,), np.int8) for k, size in shapes.items()})
            for name in self.agents
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> None:
        self._rng = self._rng if seed is None else np.random.default_rng(seed)
        self.agents, self._acts = list(self.possible_agents), list[Act]()
        self.game = Game(len(self.agents), seed=int(self._rng.integers(2**62)), **self._settings)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict] = {name: {} for name in self.agents}
        self.agent_selection = self.agents[self.game.turn]

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        view = self.game.view(seat := self.possible_agents.index(agent))
        n, moving = len(view.players), view.phase is not Phase.OVER and self.game.turn == seat
        said = np.zeros((n, len(Action), n))
        for statement in (*view.statements, Statement(seat, tuple(self._acts) * moving)):
            for action, target in statement.acts or ():
                said[statement.speaker, list(Action).index(action), target] = 1
        night, seen = view.night, (*view.night.seen, None, None)[:2]
        parts = [np.arange(n) == seat, [view.phase is phase for phase in Phase]]
        parts += [[card is role for role in Role] for card in (night.role, *seen)]
        parts += [[other in (night.seats or ()) for other in range(n)], said.ravel()]
        parts += [np.arange(view.rounds * n) < len(view.statements)]
        parts += [np.arange(self.depth) < len(self._acts) * moving]
        fresh = [act for act in possible_acts(seat, n) if act not in self._acts]
        choices: dict[Phase, Any] = {Phase.NIGHT: view.options, Phase.DAY: [PASS, *fresh]}
        legal = choices.get(view.phase, view.others) if moving else ()
        mask = np.array([move in legal for move in self.moves], np.int8)
        return {"observation": np.concatenate(parts).astype(np.int8), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[agent := self.agent_selection]:
            return self._was_dead_step(action)
        if action not in np.flatnonzero(self.observe(agent)["action_mask"]).tolist():
            raise IllegalMove(f"{agent} cannot take action {action} now: see its action_mask")
        game, move = self.game, self.moves[int(action or 0)]
        if game.phase is Phase.NIGHT:
            game.act(game.turn, move)
        elif game.phase is Phase.VOTE:
            game.vote(game.turn, move)
        else:
            if action:
                self._acts.append(move)
            if not action or len(self._acts) >= self.depth:
                game.say(Statement(game.turn, tuple(self._acts)))
                self._acts = []
        if game.phase is not Phase.OVER:
            self.agent_selection = self.possible_agents[game.turn]
            return None
        outcome = game.outcome()
        for seat, name in enumerate(self.agents):
            self.rewards[name] = 0 if outcome.draw else 1 if outcome.won(seat) else -1
            self.terminations[name] = True
        return self._accumulate_rewards()


env = WerewolfEnv  # the name that PettingZoo's own modules give their maker
