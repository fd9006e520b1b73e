"""After a game: what everyone's words did, and what the planners thought of."""

from typing import Any

import numpy as np

from multimind.game import GameRecord, Statement, View, recorded_view
from multimind.play.sitting import Sitting
from multimind.play.words import KINDS
from multimind.players import Agent, kind_name, make_player
from multimind.players.asking import suspicion_if
from multimind.reasoner import belief_model

MOST_ADVISED = 10  # of the person's statements, since each takes a search


def lesson(sitting: Sitting) -> dict[str, Any]:
    record, me = sitting.record(), sitting.seat
    kinds = [kind_name(kind) for kind in sitting.kinds]
    mine = [number for number, said in enumerate(record.statements) if said.speaker == me]
    beliefs = [_beliefs(sitting, record, heard) for heard in range(len(record.statements) + 1)]
    statements = [
        {"speaker": said.speaker, "text": said.text}
        | {"instead": _instead(record, number) if number in mine[:MOST_ADVISED] else None}
        for number, said in enumerate(record.statements)
    ]
    return {
        "kinds": [
            {"name": kind, "about": _about(sitting, seat)} for seat, kind in enumerate(kinds)
        ],
        "measures": [
            "vote" if hasattr(p, "vote_chances") and seat not in sitting.retired else "suspicion"
            for seat, p in enumerate(sitting.players)
        ],
        "statements": statements,
        "beliefs": beliefs,
        "foreseen": _foreseen(record),
        "plans": [_plan(sitting, record, number) for number in sitting.considered],
    }


def _about(sitting: Sitting, seat: int) -> str:
    if not (retired := sitting.retired.get(seat)):
        return KINDS.get(kind_name(sitting.kinds[seat]).split(":")[0], "")
    about = f"{retired.reason}, and what it considered was not kept"
    if seat in sitting.succeeded:
        about += f". Today's {retired.successor} played on, and made any plans shown below"
    return about


def _beliefs(sitting: Sitting, record: GameRecord, heard: int) -> list[Any]:
    """Each agent's row of the belief matrix after so many statements, if it has one."""
    rows: list[Any] = [None] * len(record.players)
    for seat in sitting.view.others:
        player, view = sitting.players[seat], recorded_view(record, seat, heard)
        if seat in sitting.retired:  # its successor cannot answer for it
            rows[seat] = record.suspicion[heard - 1][seat] if heard and record.suspicion else None
        elif hasattr(player, "vote_chances"):  # it has no beliefs, only habits of voting
            rows[seat] = player.vote_chances(view).tolist()
        elif heard and record.suspicion:
            rows[seat] = record.suspicion[heard - 1][seat]
        elif hasattr(player, "listener"):  # a record begins after the first statement
            rows[seat] = np.asarray(suspicion_if(player, view)).tolist()
    return rows


def _foreseen(record: GameRecord) -> list[Any]:
    """[statement, observer, suspect]: the change that `multimind`'s model expects from each."""
    n, talk = len(record.players), record.statements
    model = belief_model("foresight-tables")
    beliefs = model.beliefs([talk[:heard] for heard in range(len(talk) + 1)], n)
    return np.diff(beliefs, axis=0).astype(float).round(3).tolist()


def _instead(record: GameRecord, number: int) -> dict[str, Any]:
    """What our agent would have said with the person's night, and its chances for both."""
    said = record.statements[number]
    view = recorded_view(record, said.speaker, number)
    planner = make_player("multimind-win", np.random.default_rng(0))
    assert isinstance(planner, Agent)
    told = [s.report for s in view.statements if s.speaker == view.seat and s.report]
    planner.story = told[-1] if told else None
    planned = planner.speak(view)
    ours, yours = _win_chances(planner, view, [planned, said])
    return {"text": planned.text, "chance": ours, "your_chance": yours}


def _win_chances(planner: Agent, view: View, statements: list[Statement]) -> list[float]:
    talks = [[*view.statements, said] for said in statements]
    beliefs = planner.belief_model(view).beliefs(talks, len(view.players))
    return planner.reward(view)(beliefs).tolist()


def _plan(sitting: Sitting, record: GameRecord, number: int) -> dict[str, Any]:
    said, n = record.statements[number], len(record.players)
    objective = getattr(sitting.players[said.speaker], "objective", None)

    def score(reward: float) -> str:
        if objective == "win":
            return f"{reward:.1%}"
        return f"{-reward / (n - 1):.1%}" if objective == "suspicion" else f"{reward:z.3f}"

    measures = {
        "win": "its team's chance of winning, as it saw it",
        "suspicion": "how much it expected the others to suspect it",
    }
    options = [{"text": s.text, "score": score(r)} for s, r in sitting.considered[number]]
    about = {"seat": said.speaker, "round": number // n + 1, "text": said.text}
    return about | {"measure": measures.get(str(objective), "its reward"), "options": options}
