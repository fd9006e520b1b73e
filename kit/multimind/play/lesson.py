"""After a game: what everyone's words did, and what the planners thought of."""

from typing import Any

import numpy as np

from multimind.game import GameRecord, recorded_view
from multimind.play.heard import accused_in, story_of
from multimind.play.sitting import Sitting
from multimind.play.theory import theory, why_it_voted
from multimind.play.words import KINDS
from multimind.players import Agent, kind_name, make_player
from multimind.players.asking import suspicion_if
from multimind.players.offers import AsksLLM, offers
from multimind.players.population import GutPlayer, LifelikePlayer, PartisanPlayer, SleuthPlayer
from multimind.reasoner.layers import softmax

# These keep no probabilities, only a score against each player.
SCORES: dict[type, Any] = {
    GutPlayer: GutPlayer.impressions,
    SleuthPlayer: SleuthPlayer.case,
    PartisanPlayer: lambda player, view: -player.liking(view),
    LifelikePlayer: LifelikePlayer.scores,
}
MOST_ADVISED = 10  # of the person's statements, since each takes a search


def lesson(sitting: Sitting) -> dict[str, Any]:
    record, me = sitting.record(), sitting.seat
    talk, players = record.statements, sitting.players
    mine = [number for number, said in enumerate(talk) if said.speaker == me][:MOST_ADVISED]
    beliefs = [_beliefs(sitting, record, heard) for heard in range(len(talk) + 1)]
    return {
        "kinds": [
            {"name": kind_name(kind), "about": _about(sitting, seat, beliefs[-1][seat])}
            | {"measure": _measure(sitting, seat)}
            for seat, kind in enumerate(sitting.kinds)
        ],
        "statements": [
            {"speaker": said.speaker, "text": said.text, "accused": accused_in(said)}
            | {"instead": _instead(record, number) if number in mine else None}
            | {"theory": _theory(sitting, record, number)}
            for number, said in enumerate(talk)
        ],
        "beliefs": beliefs,
        "votes": [
            "" if seat in sitting.retired else why_it_voted(players[seat], record, seat, me, row)
            for seat, row in enumerate(beliefs[-1])
        ],
    }


def _about(sitting: Sitting, seat: int, row: Any) -> str:
    if retired := sitting.retired.get(seat):
        about = f"{retired.reason}, and what it considered was not kept"
        successor = f". Today's {retired.successor} played on, and made any plans shown below"
        return about + successor * (seat in sitting.succeeded)
    about = KINDS.get(kind_name(sitting.kinds[seat]).split(":")[0], "a player of your own")
    if offers(sitting.players[seat], AsksLLM):
        return "an LLM. It has no row below, since asking for its beliefs would cost more calls"
    return about if row else f"{about}. It has no row below, since it keeps no beliefs"


def _measure(sitting: Sitting, seat: int) -> str:
    player = None if seat in sitting.retired else sitting.players[seat]
    return (
        "vote"
        if hasattr(player, "vote_chances")
        else "leaning"
        if type(player) in SCORES
        else "suspicion"
    )


def _beliefs(sitting: Sitting, record: GameRecord, heard: int) -> list[Any]:
    """Each agent's row of the belief matrix after so many statements, if it has one."""
    rows: list[Any] = [None] * len(record.players)
    for seat in sitting.view.others:
        player, view = sitting.players[seat], recorded_view(record, seat, heard)
        if seat in sitting.retired:  # its successor cannot answer for it
            rows[seat] = record.suspicion[heard - 1][seat] if heard and record.suspicion else None
        elif hasattr(player, "vote_chances"):  # it has no beliefs, only habits of voting
            rows[seat] = player.vote_chances(view).tolist()
        elif type(player) in SCORES:
            scores = SCORES[type(player)](player, view)
            rows[seat] = softmax(np.where(np.arange(len(rows)) == seat, -np.inf, scores)).tolist()
        elif heard and record.suspicion:
            rows[seat] = record.suspicion[heard - 1][seat]
        elif hasattr(player, "listener"):  # a record begins after the first statement
            rows[seat] = np.asarray(suspicion_if(player, view)).tolist()
    return rows


def _theory(sitting: Sitting, record: GameRecord, number: int) -> dict[str, Any] | None:
    said, others = record.statements[number], sitting.considered.get(number, [])
    agent, view = sitting.players[said.speaker], recorded_view(record, said.speaker, number)
    if not isinstance(agent, Agent) or (said.speaker in sitting.retired and not others):
        return None
    return theory(agent, view, said, [option for option, _ in others])


def _instead(record: GameRecord, number: int) -> dict[str, Any]:
    """What our agent would have said with the person's night, and its chances for both."""
    said = record.statements[number]
    view = recorded_view(record, said.speaker, number)
    planner = make_player("multimind-win", np.random.default_rng(0))
    assert isinstance(planner, Agent)
    planner.story = story_of(view.seat, view.statements)
    planned = planner.speak(view)
    talks = [[*view.statements, each] for each in (planned, said)]
    ours, yours = planner.reward(view)(planner.belief_model(view).beliefs(talks, len(view.players)))
    return {"text": planned.text, "chance": float(ours), "your_chance": float(yours)}
