"""Training examples from the games of any table, labelled by the players who sat there."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from tqdm.auto import tqdm

from multimind.arena.table import Table, play_until
from multimind.arena.workers import map_games
from multimind.game import InputError, Phase, Statement
from multimind.players.asking import suspicion_if
from multimind.players.offers import Suspects, offers
from multimind.players.stories import story_acts
from multimind.reasoner import PRESETS, Config
from multimind.reasoner.labels import Example, windows
from multimind.reasoner.tokens import tokens_for


def training_examples(
    table: Table,
    games: int,
    config: Config = PRESETS["small"],
    workers: int = 1,
    *,
    counterfactual: bool = False,
) -> list[Example]:
    """Play a table's games, and make them examples for `train`, in the tokens of this `config`.

    After each statement, every player who keeps beliefs is asked for its own row of the belief
    matrix. Other players' rows have no label. With `counterfactual`, they are also asked what they
    would believe had the speaker said nothing, or stopped after any act. That shows a model what
    an act does, and not only what it is a sign of.
    """
    if table.needs_llm:
        raise InputError("for LLM players, record games with suspicion=True and `train` on those")
    config.prior(table.size)  # a table that the model cannot seat is refused at once
    make = partial(game_examples, config=config, counterfactual=counterfactual)
    played = tqdm(map_games(make, table, games, workers), "playing", games, disable=games <= 50)
    if found := [example for examples in played for example in examples]:
        return found
    raise InputError("these games have no labels: seat a player who keeps beliefs, such as bayes")


def game_examples(table: Table, number: int, config: Config, counterfactual: bool) -> list[Example]:
    """One game's examples: one for each window of the model."""
    game, players, _ = table.deal(number)
    labelled, length = {}, 0
    play_until(game, players, 0)
    while game.phase is Phase.DAY:
        said = players[game.turn].speak(game.view(game.turn))
        views = [game.view(seat) for seat in range(table.size)]
        game.say(said)
        for start in beginnings(said) if counterfactual else ():
            if read := len(tokens_for(config, [start])[0]):
                rows = [suspicion_if(*pair, start) for pair in zip(players, views, strict=True)]
                labelled[length + read - 1] = rows
        if read := len(tokens_for(config, [said])[0]):
            length += read
            labelled[length - 1] = [
                player.suspicion(game.view(seat)) if offers(player, Suspects) else None
                for seat, player in enumerate(players)
            ]
    labels = np.zeros((length, table.size, table.size), np.float32)
    for place, rows in labelled.items():
        for seat, row in enumerate(rows):
            labels[place, seat] = 0 if row is None else row
    return list(windows(tokens_for(config, game.view(0).statements)[0], labels, config.window))


def beginnings(said: Statement) -> Iterator[Statement]:
    """Silence, then the story alone, and then each further act, short of the whole statement."""
    acts = said.acts or ()
    if acts or said.report:
        yield Statement(said.speaker, (), said.face, said.tone)
    shortest = len(story_acts(said.report, said.speaker)) if said.report else 1
    for length in range(shortest, len(acts)):
        yield replace(said, acts=acts[:length])
