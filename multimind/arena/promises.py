"""What a belief model promises for a statement, beside what its listeners really make of it."""

from dataclasses import replace
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.arena.table import Table, play_until
from multimind.game import Game, InputError, Statement
from multimind.players import Agent, Kind, Mind, make_player


def true_suspicion(game: Game, speaker: int, *said: Statement) -> float:
    """The Bayesian listeners' mean suspicion of the speaker, if they heard these next."""
    views = [game.view(seat) for seat in game.view(speaker).others]
    heard = [replace(view, statements=(*view.statements, *said)) for view in views]
    return float(np.mean([Mind(np.random.default_rng(0)).suspicion(v)[speaker] for v in heard]))


def promise(kind: Kind, number: int, seed: int = 0) -> dict[str, Any]:
    """An agent takes over one turn of a game between `bayes` players. Each turn comes up in turn.

    `predicted` and `true` are the change in the listeners' suspicion of it. `plan_predicted` and
    `plan_true` are the part of that which the plan adds to what it would have said anyway.
    """
    game, players, _ = Table(["bayes"] * 5, seed).deal(number)
    play_until(game, players, number % 15)
    view, agent = game.view(game.turn), make_player(kind, np.random.default_rng([seed, number]))
    if not isinstance(agent, Agent):
        raise InputError("only a player that plans makes a promise")
    agent.story = getattr(players[view.seat], "story", None)
    tree = agent.think(view)
    unplanned = tree.best._replace(acts=())
    beliefs = tree.problem.belief, tree.belief(unplanned), tree.belief(tree.best)
    predicted = [float(belief[view.others, view.seat].mean()) for belief in beliefs]
    talks: list[list[Statement]] = [[], [tree.problem.statement(unplanned)], [tree.statement]]
    true = [true_suspicion(game, view.seat, *said) for said in talks]
    return {
        "position": number,
        "predicted": predicted[2] - predicted[0],
        "true": true[2] - true[0],
        "plan_predicted": predicted[2] - predicted[1],
        "plan_true": true[2] - true[1],
        "says": voice(tree.statement, view.players, np.random.default_rng(number)).text,
    }
