"""The command that says what the agent would say next."""

from argparse import Namespace
from dataclasses import replace

import numpy as np

from multimind.commands.reading import each_game, statement_row
from multimind.game import (
    GameRecord,
    InputError,
    Phase,
    Report,
    Role,
    Rules,
    View,
    default_deck,
    member,
    recorded_view,
)
from multimind.terminal import say, say_json, say_table

OPTIONS = "checkpoint actor search budget depth objective emotions device".split()


def plan(args: Namespace) -> int:
    from multimind.actor import voice
    from multimind.perceiver import perceive
    from multimind.players import Agent

    options = {name: getattr(args, name) for name in OPTIONS}
    Agent(np.random.default_rng(), **options).model_file(5)  # a wrong option, said once

    def handle(record: GameRecord) -> None:
        view, rng = _seat_in(perceive(record), args), np.random.default_rng(args.seed)
        agent = Agent(rng, **options)
        told = [said.report for said in view.statements if said.speaker == view.seat]
        agent.story = next(filter(None, reversed(told)), None)
        tree = agent.think(view)
        said, others = voice(agent.chosen(tree), view.players, rng), view.others
        before, after = (
            {view.players[seat]: float(belief[seat, view.seat]) for seat in others}
            for belief in (tree.problem.belief, tree.belief(tree.best))
        )
        if args.json:
            row = {"game": record.id} | statement_row(said, view.players)
            row |= {"reward": tree.reward, "reward_if_silent": tree.silence}
            return say_json(row | {"suspicion_before": before, "suspicion_after": after})
        name = view.players[view.seat]
        say(f'{record.id}: {name} would say "{said.text}"')
        say(f"face: {said.face or 'none'}; tone: {said.tone or 'none'}")
        say(f"reward ({args.objective}): {tree.reward:.3f}, or {tree.silence:.3f} if silent")
        rows = ((other, before[other], after[other]) for other in before)
        say_table([f"suspicion of {name}", "before", "after"], rows)
        return say("")

    return each_game(args, handle)


def _seat_in(record: GameRecord, args: Namespace) -> View:
    """The speaker's view. Its night is filled in only if the objective or the actor reads it."""
    names = [name.casefold() for name in record.players]
    if args.speaker.strip().casefold() not in names:
        raise InputError(
            f"{args.speaker!r} is not one of the players ({', '.join(record.players)}). "
            "--silent adds one who has not spoken"
        )
    if (args.after or 0) > len(record.statements):
        raise InputError(f"--after {args.after} is past its {len(record.statements)} statements")
    seat, deck = names.index(args.speaker.strip().casefold()), default_deck(len(names))
    talk, night = record.statements[: args.after], Report(Role.VILLAGER)
    rules = record.rules or Rules.PAPER
    view = View(seat, record.players, deck, rules, 3, Phase.DAY, night, (), talk)
    if args.objective != "win" and args.actor == "literal":
        return view
    if not args.card:
        try:
            return recorded_view(record, seat, args.after)
        except InputError:
            raise InputError(
                "the file lacks the speaker's night: give its card with --card"
            ) from None
    if (card := member(Role, args.card)) not in deck:
        raise InputError(f"the deck for {len(names)} has no {card}: it is {', '.join(deck)}")
    return replace(view, night=Report(card))
