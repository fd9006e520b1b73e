"""The game as a PettingZoo environment, for reinforcement learning. It needs that extra."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.arena.table import play_move
from multimind.errors import one_of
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
    Report,
    Role,
    Statement,
    View,
    possible_acts,
)
from multimind.game.statement import ACTION_CODES, check_seat
from multimind.players import Kind, make_player
from multimind.players.asking import connect
from multimind.players.stories import every_story

pettingzoo = need("pettingzoo", "pettingzoo", "The environment")
spaces = need("gymnasium.spaces", "pettingzoo", "The environment")

TRUTH = "the true story"  # the move that tells the speaker's own night
Observation = dict[str, np.ndarray]


class WerewolfEnv(pettingzoo.AECEnv):  # type: ignore[name-defined]
    """Action `i` is `moves[i]`: a night move, an act, a vote for a seat, or a story of the night.

    Action 0 passes the night or ends a statement, which also ends after `depth` acts. A story can
    only begin a statement. A player observes its seat, the phase, its night, and each statement
    in order, with its story and its acts. The reward is 1 for a win, 0 for a draw, -1 for a loss.

    `opponents` is a kind of player for every seat but the first, or maps seats to kinds. They
    move by themselves, and the other seats are the agents. `render_mode` is `ansi` or `human`.
    """

    metadata: dict[str, Any] = {
        "name": "multimind_werewolf_v1",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        players: int = 5,
        *,
        deck: Sequence[str] | None = None,
        rules: str = "paper",
        rounds: int = 3,
        depth: int = 3,
        opponents: Kind | Mapping[int, Kind] | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode is not None:
            one_of(self.metadata["render_modes"], render_mode, "render mode")
        self.render_mode = render_mode
        if not isinstance(opponents, Mapping):
            opponents = dict.fromkeys(range(1, players), opponents) if opponents else {}
        for seat in opponents:
            check_seat(seat, players)
        self._seats = {f"player_{seat}": seat for seat in range(players) if seat not in opponents}
        if not self._seats:
            raise InputError("the opponents fill every seat: leave one for the agent")
        self._settings: dict[str, Any] = {"deck": deck, "rules": rules, "rounds": rounds}
        self._size, self._kinds, self._rng = players, opponents, np.random.default_rng()
        self.possible_agents, self.depth = list(self._seats), depth
        self._draft = Statement(0)  # of the agent whose turn it is
        self.reset()
        self.moves = all_moves(self.game.view(0))
        size = len(self.observe(self.agents[0])["observation"])
        self.action_spaces = {name: spaces.Discrete(len(self.moves)) for name in self.agents}
        self.observation_spaces = {
            name: spaces.Dict(
                observation=spaces.Box(0, len(Action) * players, (size,), np.int8),
                action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
            )
            for name in self.agents
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> None:
        self._rng = self._rng if seed is None else np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self.game = Game(self._size, seed=int(self._rng.integers(2**62)), **self._settings)
        self._opponents = {s: make_player(k, *self._rng.spawn(1)) for s, k in self._kinds.items()}
        connect(self._opponents.values(), None)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict] = {name: {} for name in self.agents}
        self._pass_turn()

    def observe(self, agent: str) -> Observation:
        seat = self._seats[agent]
        is_moving = self.game.phase is not Phase.OVER and self.game.turn == seat
        return observation(self.game.view(seat), self._draft if is_moving else None)

    def step(self, action: int | None) -> None:
        if self.terminations[agent := self.agent_selection] or self.truncations[agent]:
            return self._was_dead_step(action)
        game, view = self.game, self.game.view(self._seats[agent])
        move = _legal_move(action, view, self._draft, agent)
        if game.phase is Phase.NIGHT:
            game.act(view.seat, move)
        elif game.phase is Phase.VOTE:
            game.vote(view.seat, move)
        else:
            self._draft = _extended(self._draft, move, view)
            if move != PASS and len(self._draft.acts or ()) < self.depth:
                return None
            game.say(self._draft)
        self._pass_turn()
        if self.render_mode == "human":
            self.render()
        return None

    def render(self) -> str | None:
        """The talk so far and, at the end, the cards and who won. The mode `human` prints it."""
        names, rng = self.game.players, np.random.default_rng(0)  # so that it changes no game
        lines = [
            f"{names[said.speaker]}: {said.text or voice(said, names, rng).text}"
            for said in self.game.view(0).statements
        ]
        if self.game.phase is Phase.OVER:
            outcome = self.game.outcome()
            cards = zip(names, outcome.final, strict=True)
            lines += [", ".join(f"{name} {card.title()}" for name, card in cards)]
            lines += [f"Winners: {' and '.join(outcome.winners) or 'nobody'}"]
        text = "\n".join([f"Phase: {self.game.phase}", *lines])
        return print(text, end="\n\n") if self.render_mode == "human" else text

    def close(self) -> None:
        """There is nothing to release."""

    def _pass_turn(self) -> None:
        """Play the opponents' moves, up to an agent's turn or the end."""
        game = self.game
        while game.phase is not Phase.OVER and game.turn in self._opponents:
            play_move(game, self._opponents[game.turn])
        if game.phase is not Phase.OVER:
            self.agent_selection, self._draft = f"player_{game.turn}", Statement(game.turn)
            return
        outcome = game.outcome()
        for name, seat in self._seats.items():
            self.rewards[name] = 0 if outcome.draw else 1 if outcome.won(seat) else -1
            self.terminations[name] = True
        self._accumulate_rewards()


env = WerewolfEnv  # the name that PettingZoo's own modules give their maker


class PolicyPlayer:
    """Seats a policy from `WerewolfEnv` at any table, as `player(PolicyPlayer, policy=f)`.

    `f(observation)` returns an action. The table needs the seats, deck and rounds that it learned.
    """

    def __init__(
        self, rng: np.random.Generator, *, policy: Callable[[Observation], int], depth: int = 3
    ) -> None:
        self.rng, self.policy, self.depth = rng, policy, depth

    def night(self, view: View) -> NightMove:
        return self._choose(view, Statement(view.seat))

    def speak(self, view: View) -> Statement:
        draft = Statement(view.seat)
        while len(draft.acts or ()) < self.depth and (move := self._choose(view, draft)) != PASS:
            draft = _extended(draft, move, view)
        return voice(draft, view.players, self.rng)

    def vote(self, view: View) -> int:
        return self._choose(replace(view, phase=Phase.VOTE), Statement(view.seat))

    def _choose(self, view: View, draft: Statement) -> Any:
        return _legal_move(self.policy(observation(view, draft)), view, draft, "the policy")


def all_moves(view: View) -> list[Any]:
    """What each action stands for at this table."""
    return list(_numbered_moves(_table_of(view)))


def observation(view: View, draft: Statement | None) -> Observation:
    """What a seat sees. If it is to move, `draft` is what it has put in its statement so far."""
    n = len(view.players)
    talk = np.zeros((view.rounds * n, len(_encoded(Statement(0), n))), np.int8)
    unfinished = [draft] if draft and view.phase is Phase.DAY else []
    for turn, said in enumerate([*view.statements, *unfinished]):
        talk[turn] = _encoded(said, n)
    parts = [np.arange(n) == view.seat, [view.phase is phase for phase in Phase]]
    parts += [_story(view.night, n), np.arange(len(talk)) < len(view.statements), talk.ravel()]
    mask = np.zeros(len(_numbered_moves(_table_of(view))), np.int8)
    mask[_legal_actions(view, draft) if draft else []] = 1
    return {"observation": np.concatenate(parts).astype(np.int8), "action_mask": mask}


def _encoded(said: Statement, n: int) -> np.ndarray:
    """Its story, and then for each action and target the act's place in it, counting from 1."""
    places = np.zeros((len(Action), n), np.int8)
    for place, (action, target) in enumerate(dict.fromkeys(said.acts or ()), 1):
        places[ACTION_CODES[action], target] = place
    return np.concatenate([_story(said.report, n), places.ravel()])


def _story(story: Report | None, n: int) -> list[bool]:
    role, seats, seen = story or (None, None, ())
    cards = [card is each for card in (role, *seen, None, None)[:3] for each in Role]
    return [*cards, seats is not None, *(seat in (seats or ()) for seat in range(n))]


def _legal_actions(view: View, draft: Statement) -> list[int]:
    moves: Sequence[Any] = view.options if view.phase is Phase.NIGHT else view.others
    if view.phase is Phase.DAY:
        acts = possible_acts(view.seat, len(view.players))
        moves = [PASS, *(act for act in acts if act not in (draft.acts or ()))]
        if not draft.acts and not draft.report:
            moves += [TRUTH, *map(Report, view.deck), *every_story(view)]
    numbers = _numbered_moves(_table_of(view))
    return [numbers[move] for move in moves]


def _legal_move(action: Any, view: View, draft: Statement, who: str) -> Any:
    if action not in _legal_actions(view, draft):
        raise IllegalMove(f"{who} cannot take action {action} now: see its action_mask")
    return all_moves(view)[int(action)]


def _extended(draft: Statement, move: Any, view: View) -> Statement:
    if isinstance(move, Act):
        return replace(draft, acts=(*(draft.acts or ()), move))
    return draft if move == PASS else replace(draft, report=view.night if move == TRUTH else move)


def _table_of(view: View) -> View:
    """The view with only what is the same for every seat and every moment."""
    return replace(
        view, seat=0, phase=Phase.DAY, night=Report(Role.VILLAGER), options=(), statements=()
    )


@cache
def _numbered_moves(table: View) -> dict[Any, int]:
    seats = range(len(table.players))
    moves: list[Any] = [PASS]
    for size in (1, 2):
        moves += [NightMove(seats=some) for some in combinations(seats, size)]
        moves += [NightMove(centre=some) for some in combinations(range(3), size)]
    moves += [*(Act(action, seat) for action in Action for seat in seats), *seats]
    moves += [TRUTH, *map(Report, table.deck)]
    moves += [story for seat in seats for story in every_story(replace(table, seat=seat))]
    return {move: number for number, move in enumerate(dict.fromkeys(moves))}
