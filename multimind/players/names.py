"""Players' names in full, which is how they are stored, so that a default can change."""

from contextlib import suppress
from typing import Any

import numpy as np

from multimind.errors import InputError
from multimind.paths import MODELS
from multimind.players.kinds import (
    KINDS,
    Kind,
    defaults,
    join_name,
    read_option,
    recipe,
    split_name,
)
from multimind.players.offers import UsesModel, offers


def full_name(kind: Kind, n_players: int = 5) -> str:
    """A kind's name with all of its options, and with the checkpoint that `auto` stands for."""
    found = recipe(kind)
    head, options = _spelled_out(found.name, defaults(found.build))
    if options.get("checkpoint") == "auto":
        player = found(np.random.default_rng(0))
        path = player.model_file(n_players) if offers(player, UsesModel) else None
        if path and path.parent == MODELS:
            options["checkpoint"] = path.stem
    return join_name(head, options)


def short_name(kind: Kind, n_players: int = 5) -> str:
    """The one spelling of a kind that has only the options that differ from its defaults."""
    head, options = split_name(full_name(kind, n_players))
    usual = split_name(full_name(head, n_players))[1] if head in KINDS else {}
    return join_name(head, {key: word for key, word in options.items() if usual.get(key) != word})


def is_same_player(stored: str, kind: Kind, n_players: int) -> bool:
    """Whether a stored name is of this kind. An option that it lacks has its default."""
    found = recipe(kind)
    (head, theirs), (our_head, given), (_, resolved) = (
        _spelled_out(name, defaults(found.build))
        for name in (stored, found.name, full_name(kind, n_players))
    )
    if head != our_head or theirs.keys() != given.keys():
        return False
    return all(word in (given[name], resolved[name]) for name, word in theirs.items())


def _spelled_out(name: str, known: dict[str, Any]) -> tuple[str, dict[str, str]]:
    """The head of a name, and each option that can be written as a word, in one spelling."""
    head, written = split_name(name)
    options = {key: value for key, value in known.items() if _can_be_written(value)}
    for key, word in written.items():
        options[key] = word
        with suppress(InputError):  # an object's name stays as it is
            options[key] = read_option(word, known.get(key))
    words = {key: str(v).lower() if isinstance(v, bool) else str(v) for key, v in options.items()}
    return head.lower() if head.lower() in KINDS else head, words


def _can_be_written(value: Any) -> bool:
    if type(value) is str:
        return not split_name(f"kind:option={value}")[1].keys() - {"option"}
    return type(value) in (bool, int, float)
