"""Our recipe for a reasoner that can be planned against.

The paper's model sees each statement once, with the honesty that came with it, so it cannot tell
what an act does from what it is a sign of. Here the listeners are also asked what they would have
believed had the speaker said nothing, or stopped after any act.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from multimind.arena import Table
from multimind.game import GameRecord, Statement, recorded_view
from multimind.players.mind import Mind
from multimind.players.stories import story_acts
from multimind.reasoner import Config
from multimind.reasoner.batches import Example
from multimind.reasoner.tokens import tokens_for

GAMES_A_TASK = 100


def beginnings(said: Statement) -> Iterator[Statement]:
    """Silence, then the story alone, and then each further act, up to the whole statement."""
    yield Statement(said.speaker, (), said.face, said.tone)
    acts = said.acts or ()
    shortest = min(len(story_acts(said.report, said.speaker)), len(acts)) if said.report else 1
    for length in range(shortest, len(acts) + 1):
        yield replace(said, acts=acts[:length])


def counterfactual_example(game: GameRecord, config: Config) -> Example:
    """A game's tokens, labelled at each beginning of each statement by five Bayesian listeners."""
    n, talk = len(game.players), game.statements
    views = [recorded_view(game, seat, 0) for seat in range(n)]
    listeners = [Mind(np.random.default_rng(0)).listener(view) for view in views]
    tokens, ends = tokens_for(config, talk)
    labels = np.zeros((len(tokens), n, n), np.float32)
    for heard, (said, start) in enumerate(zip(talk, [0, *ends], strict=False)):
        for part in beginnings(said):
            after = [copy(each).catch_up([*talk[:heard], part]) for each in listeners]
            if length := len(tokens_for(config, [part])[0]):
                labels[start + length - 1] = [each.suspicion() for each in after]
        listeners = after
    return Example(tokens[: config.window], labels[: config.window])


def counterfactual_examples(
    table: Table, games: int, config: Config, workers: int = 1
) -> list[Example]:
    """Play these games, and make each an example for `train`."""
    tasks = [range(games)[k : k + GAMES_A_TASK] for k in range(0, games, GAMES_A_TASK)]
    done = Parallel(workers)(delayed(_examples)(table, task, config) for task in tasks)
    return [example for examples in done for example in examples]


def _examples(table: Table, numbers: range, config: Config) -> list[Example]:
    return [counterfactual_example(table.play(number), config) for number in numbers]
