"""After a game: what the person's words did, and what the planners thought of."""

from typing import Any

import numpy as np

from multimind.game import GameRecord, Statement, View, recorded_view
from multimind.play.sitting import Sitting
from multimind.play.words import KINDS
from multimind.players import kind_name
from multimind.players.asking import suspicion_if
from multimind.players.winning import WinPlayer

MOST_ADVISED = 10  # of the person's statements, since each takes a search


def lesson(sitting: Sitting) -> dict[str, Any]:
    record, me = sitting.record(), sitting.seat
    kinds = [kind_name(kind) for kind in sitting.kinds]
    mine = [number for number, said in enumerate(record.statements) if said.speaker == me]
    turns = [
        {"text": record.statements[number].text, "minds": _minds(sitting, record, number)}
        | {"instead": _instead(record, number) if turn < MOST_ADVISED else None}
        for turn, number in enumerate(mine)
    ]
    return {
        "kinds": [{"name": kind, "about": KINDS.get(kind.split(":")[0], "")} for kind in kinds],
        "turns": turns,
        "plans": [_plan(sitting, record, number) for number in sitting.considered],
    }


def _minds(sitting: Sitting, record: GameRecord, number: int) -> list[dict[str, Any]]:
    """Each other player's row of the belief matrix, before and after one statement."""
    minds = []
    for seat in sitting.view.others:
        player, rows = sitting.players[seat], []
        for heard in (number, number + 1):
            view = recorded_view(record, seat, heard)
            if hasattr(player, "vote_chances"):  # it has no beliefs, only habits of voting
                rows.append(player.vote_chances(view).tolist())
            elif heard and record.suspicion:
                rows.append(record.suspicion[heard - 1][seat])
            elif hasattr(player, "listener"):  # a record begins after the first statement
                rows.append(np.asarray(suspicion_if(player, view)).tolist())
            else:
                rows.append(None)
        measure = "vote" if hasattr(player, "vote_chances") else "suspicion"
        minds.append({"seat": seat, "measure": measure, "before": rows[0], "after": rows[1]})
    return minds


def _instead(record: GameRecord, number: int) -> dict[str, Any]:
    """What our agent would have said with the person's night, and its chances for both."""
    said = record.statements[number]
    view = recorded_view(record, said.speaker, number)
    planner = WinPlayer(np.random.default_rng(0))
    told = [s.report for s in view.statements if s.speaker == view.seat and s.report]
    planner.story = told[-1] if told else None
    planned = planner.speak(view)
    ours, yours = _win_chances(planner, view, [planned, said])
    return {"text": planned.text, "chance": ours, "your_chance": yours}


def _win_chances(planner: WinPlayer, view: View, statements: list[Statement]) -> list[float]:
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
