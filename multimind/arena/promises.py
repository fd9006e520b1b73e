"""What a belief model promises for a statement, beside what its listeners really make of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.arena.arms import seated
from multimind.arena.table import Table, play_until, table_size
from multimind.game import Game, InputError, Statement
from multimind.llm import Client
from multimind.players import Agent, Kind, Player, make_player
from multimind.players.asking import connect, suspicion_if


def true_suspicion(game: Game, speaker: int, *said: Statement, players: Sequence[Player]) -> float:
    """The others' mean suspicion of the speaker, if they heard these next.

    `players` are those who sit at this game. Only those who keep beliefs are counted.
    """
    rows = [suspicion_if(players[s], game.view(s), *said) for s in game.view(speaker).others]
    if not (held := [row[speaker] for row in rows if row is not None]):
        raise InputError("none of the other players keeps beliefs, so none has a true suspicion")
    return float(np.mean(held))


def promise(
    kind: Kind,
    number: int,
    seed: int = 0,
    opponents: Kind | Sequence[Kind] = "bayes",
    *,
    n_players: int = 5,
    rules: str = "paper",
    deck: Sequence[str] | None = None,
    llm: Client | None = None,
) -> dict[str, Any]:
    """An agent's forecast for one statement, beside the truth.

    It takes over one turn of game `number`, in which `opponents` hold every seat. Each turn comes
    up in turn. `predicted` and `true` are the change in the listeners' suspicion of it.
    `plan_predicted` and `plan_true` are the part of that which the plan adds to what it would have
    said anyway. `llm` serves opponents that need one, such as `llm-listener`.
    """
    others = seated(kind, opponents, table_size(n_players, deck))[1:]
    table = Table([others[0], *others], seed, rules, deck=deck or None)
    game, players, _ = table.deal(number)
    connect(players, llm)
    play_until(game, players, number % (table.rounds * table.size))
    view, agent = game.view(game.turn), make_player(kind, np.random.default_rng([seed, number]))
    if not isinstance(agent, Agent):
        raise InputError("`kind` must be a planning agent, such as multimind")
    agent.story = getattr(players[view.seat], "story", None)
    tree = agent.think(view)
    unplanned = tree.best._replace(acts=())
    beliefs = tree.problem.belief, tree.belief(unplanned), tree.belief(tree.best)
    predicted = [float(belief[view.others, view.seat].mean()) for belief in beliefs]
    talks: list[list[Statement]] = [[], [tree.problem.statement(unplanned)], [tree.statement]]
    true = [true_suspicion(game, view.seat, *said, players=players) for said in talks]
    return {
        "position": number,
        "predicted": predicted[2] - predicted[0],
        "true": true[2] - true[0],
        "plan_predicted": predicted[2] - predicted[1],
        "plan_true": true[2] - true[1],
        "says": voice(tree.statement, view.players, np.random.default_rng(number)).text,
    }
