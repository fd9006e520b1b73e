"""The listener as a part: from a name, a path or an object to a posterior that can be trusted."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from multimind.game import InputError, Role, Statement, default_deck, member
from multimind.own import describe_error, load_name, names_own_part
from multimind.players.listener.posterior import Listener
from multimind.players.listener.talk_model import (
    TALK_MODELS,
    TalkModel,
    shipped_talk_models,
    talk_model_file,
)
from multimind.players.listener.worlds import Worlds, all_worlds

# The rates of a plain `Listener`, or what makes one of your own from (worlds, deck, seat, tell).
ListenerPart = TalkModel | Callable[..., Listener]


def listener_part(source: Any) -> ListenerPart:
    """What `listener=` stands for: one of our names, a JSON file, `FILE:NAME`, or the object."""
    if names_own_part(source):
        source = load_name(*source.rsplit(":", 1))
    elif isinstance(source, str | Path):
        if str(source).lower() in TALK_MODELS:
            return TALK_MODELS[str(source).lower()]
        if not talk_model_file(source).is_file():
            names = ", ".join([*TALK_MODELS, *shipped_talk_models()])
            raise InputError(
                f"no listener {str(source)!r}: give one of {names}, the path of "
                "a talk model, or FILE:NAME"
            )
        return TalkModel.load(source)
    if not isinstance(source, TalkModel) and not callable(source):
        raise InputError(
            f"a listener is a TalkModel or a subclass of Listener, not an object of "
            f"{type(source).__name__}"
        )
    return source


def onlooker(
    talk: Sequence[Statement] = (),
    n_players: int = 5,
    *,
    deck: Sequence[str] | None = None,
    listener: Any = "bayes",
    tell: float = 0.0,
) -> Listener:
    """A listener who has heard this talk, and saw nothing of the night."""
    cards = tuple(member(Role, card) for card in deck or default_deck(n_players))
    part = listener_part(listener)
    return listen(part, new_listener(part, all_worlds(cards, n_players), cards, None, tell), talk)


def new_listener(
    part: ListenerPart,
    worlds: Worlds,
    deck: Sequence[Role],
    seat: int | None = None,
    tell: float = 0.0,
) -> Listener:
    """A listener who has heard nothing yet."""
    if isinstance(part, TalkModel):
        return Listener(worlds, deck, seat, tell, part)
    try:
        return part(worlds, deck, seat, tell)
    except Exception as error:
        cause = f"cannot be made from (worlds, deck, seat, tell): {describe_error(error)}"
        raise InputError(f"the listener {_name(part)} {cause}") from error


def listen(part: ListenerPart, listener: Listener, talk: Sequence[Statement]) -> Listener:
    """Have the listener catch up with the talk. A mistake in one of your own is named."""
    if isinstance(part, TalkModel):
        return listener.catch_up(talk)
    try:
        listener.catch_up(talk)
        _check_posterior(listener)
    except Exception as error:
        cause = error if isinstance(error, InputError) else describe_error(error)
        raise InputError(f"the listener {_name(part)} went wrong: {cause}") from error
    return listener


def _check_posterior(listener: Listener) -> None:
    seats = len(listener.worlds.dealt)
    answers = {
        "weights": (listener.weights, len(listener.worlds)),
        "werewolves()": (listener.werewolves(), seats),
        "suspicion()": (listener.suspicion(), seats),
    }
    for name, (chances, size) in answers.items():
        if not isinstance(chances, np.ndarray) or chances.shape != (size,):
            raise InputError(f"its {name} must be a NumPy array of {size} probabilities")
        if not 0 <= chances.min() <= chances.max() < 1.001:
            span = f"{chances.min():.3g} to {chances.max():.3g}"
            raise InputError(f"its {name} must be probabilities, and run from {span}")
        if name != "werewolves()" and abs(chances.sum() - 1) > 0.001:
            raise InputError(f"its {name} must sum to 1, and not {chances.sum():.3g}")
    for seat in range(seats):
        if (credence := listener.credence(seat)) is not None and not 0 <= credence < 1.001:
            raise InputError(f"its credence() must be a probability, and is {credence:.3g}")


def _name(part: Any) -> str:
    return getattr(getattr(part, "func", part), "__name__", type(part).__name__)
