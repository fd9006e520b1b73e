"""Before a game: the form, the saved games, and a new table from what was filled in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from multimind.game import InputError, Role, default_deck, member
from multimind.game.roles import OFFICIAL_ONLY
from multimind.play.sitting import PERSON, SUFFIX, Setup, deal, read_saved, saved_setup
from multimind.play.words import KINDS, a_card
from multimind.players import make_player
from multimind.players.asking import PLAYS_ANY_CARD, refused_cards

# Whom the form seats, in turn, as the table grows.
USUAL = (*Setup.opponents, "cloned", "gut", "sleuth", "partisan", "multimind-win")


def form(setup: Mapping[str, Any]) -> dict[str, Any]:
    """The form's first values. A seed that was not given stays secret."""
    first = Setup(**setup)
    return {
        "name": first.name,
        "card": "",
        "opponents": ", ".join(first.opponents),
        "deck": ", ".join(first.deck or ()),
        "rules": first.rules,
        "rounds": first.rounds,
        "emotions": first.emotions,
        "seed": str(setup.get("seed", "")),
        "kinds": KINDS,
        "usual": USUAL,
        "cards": {role: role in OFFICIAL_ONLY for role in Role},  # whether it needs those rules
    }


def setup_from(filled: Mapping[str, Any], first: Setup) -> Setup:
    """With a `card`, the seed moves on to the first deal that gives the person that card."""
    seed = str(filled.get("seed", "")).strip()
    setup = replace(
        first,
        name=filled.get("name", ""),
        opponents=_items(filled.get("opponents", ", ".join(first.opponents))),
        deck=_items(filled.get("deck", "")) or None,
        rules=filled.get("rules", first.rules),
        rounds=_whole(filled.get("rounds", first.rounds), "rounds"),
        emotions=bool(filled.get("emotions", first.emotions)),
        seed=_whole(seed, "the seed") if seed else Setup().seed,
    )
    if not filled.get("card"):
        return setup
    wanted = member(Role, filled["card"])
    if not setup.deck and wanted not in (usual := default_deck(len(setup.opponents) + 1)):
        rules = "official" if wanted in OFFICIAL_ONLY else setup.rules
        setup = replace(setup, deck=_deck_with(wanted, usual), rules=rules)
    if wanted not in deal(setup)[0].deck:
        raise InputError(f"this table's deck has no {wanted.title()}: add one, or take another")
    while _card(setup) is not wanted:
        setup = replace(setup, seed=setup.seed + 1)
    return setup


def with_stand_ins(setup: Setup) -> tuple[Setup, list[str]]:
    """A stand-in for each usual opponent that cannot play the deck, and notices that say so."""
    deck, opponents, notices = deal(setup)[0].deck, list(setup.opponents), []
    for place, (kind, usual) in enumerate(zip(setup.opponents, USUAL, strict=False)):
        if kind not in (usual, *Setup.opponents):
            continue
        if refused := refused_cards(make_player(kind, np.random.default_rng(0)), deck):
            opponents[place], card = PLAYS_ANY_CARD, a_card(refused[0])
            notices.append(f"{kind} cannot play {card}, so {PLAYS_ANY_CARD} takes its place.")
    return replace(setup, opponents=opponents), list(dict.fromkeys(notices))


def _deck_with(card: Role, deck: Sequence[Role]) -> list[str]:
    """It takes the place of a Villager, or else of the last card to wake. Masons come in pairs."""
    new = [card] * (2 if card is Role.MASON else 1)
    kept = sorted(deck, key=lambda each: (each is Role.VILLAGER, list(Role).index(each)))
    return [each.value for each in (*kept[: -len(new)], *new)]


def saved_games(folder: Path) -> list[dict[str, Any]]:
    """All the games that are no study's: the unfinished ones first, and then the latest."""
    paths = sorted(folder.glob(f"*{SUFFIX}"), key=lambda p: p.stat().st_mtime_ns, reverse=True)
    games: list[dict[str, Any]] = []
    for path in sorted(paths, key=lambda path: path.with_suffix(".jsonl").exists()):
        if about := _about(path):
            over, when = path.with_suffix(".jsonl").exists(), path.stat().st_mtime
            games.append({"id": path.stem, "about": about, "over": over, "when": when})
    return games


def _about(path: Path) -> str | None:
    try:
        saved = read_saved(path)
        setup = saved_setup(saved)
        n, heard = len(setup.opponents) + 1, sum("say" in move for move in saved["moves"])
        stage = f"round {heard // n + 1} of {setup.rounds}" if heard else "just begun"
        if heard == n * setup.rounds:
            stage = "finished" if path.with_suffix(".jsonl").exists() else "at the vote"
        return None if setup.participant else f"As {a_card(_card(setup))}, {n} players, {stage}"
    except (InputError, KeyError, TypeError, AttributeError):
        return f"{path.name}, which cannot be read"  # opening it says why


def _card(setup: Setup) -> Role:
    game, kinds, _ = deal(setup)
    return game.view(kinds.index(PERSON)).card


def _items(text: str) -> list[str]:
    return [item.strip() for item in re.split("[,;]", text) if item.strip()]


def _whole(typed: object, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,30}", text := str(typed).strip()):
        raise InputError(f"{what} must be a whole number from 0 up, not {text!r}")
    return int(text)
