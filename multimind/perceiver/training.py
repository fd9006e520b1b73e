"""Learning who is meant, and which role is claimed, from labelled talk."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from multimind.game import Role
from multimind.perceiver.scorer import Terms, fit_scorer
from multimind.perceiver.targets import Targets

if TYPE_CHECKING:
    from multimind.perceiver.text import Reading

# For each statement of a game: the seats called a Werewolf, those called liars, the roles claimed.
Meanings = Mapping[str, Sequence[tuple[Sequence[int], Sequence[int], Sequence[str]]]]
FREEDOM = {"werewolf": 20.0, "deception": 20.0, "meant": 10.0, "claimed": 10.0}


def fit_targets(readings: Sequence["Reading"], meanings: Meanings) -> Targets:
    cases: dict[str, list[tuple[Terms, bool]]] = {name: [] for name in FREEDOM}
    for reading in readings:
        for line, (werewolves, liars, claims) in enumerate(meanings.get(reading.record.id, ())):
            cases["werewolf"].append((reading.terms[line], bool(werewolves)))
            cases["deception"].append((reading.terms[line], bool(liars)))
            if accused := {*werewolves, *liars}:
                players = reading.players_meant[line].items()
                cases["meant"] += [(terms, seat in accused) for seat, terms in players]
            roles = {role if role in list(Role) else "other" for role in claims}
            for role, terms in reading.roles_meant[line].items():
                cases["claimed"].append((terms, role in roles))
    weights = {}
    for name, found in cases.items():
        weights[name] = fit_scorer([t for t, _ in found], [yes for _, yes in found], FREEDOM[name])
    return Targets(**weights)
