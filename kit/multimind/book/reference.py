"""The API reference, from the docstrings. `python -m multimind.book.reference` writes the page."""

import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import Any

from multimind.paths import HOME

PAGE = HOME / "notebooks" / "api.md"
# Enough to play games, and to build, train and test an agent.
FIRST = {
    "game": "Role Action Act Report Statement View GameRecord",
    "players": "player BayesPlayer Agent Listener TalkModel",
    "arena": "Table play_games play_arm compare training_examples",
    "perceiver": "perceive",
    "reasoner": "preset Reasoner train belief_model",
    "planner": "decision_after plan Tree",
}
MORE = {
    "game": "Game Phase NightMove Emotion Question Topic InputError decide default_deck "
    "possible_acts recorded_view vote_forecast load_records save_records",
    "players": "Player Mind Draft Rate onlooker Onlooker all_worlds make_player full_name",
    "players.offers": "Suspects UsesModel",
    "arena": "self_play arm_results arm_table play_teams play_until compare_arms "
    "OracleTable standings seat_rows "
    "statement_rows belief_rows rate_interval promise true_suspicion estimate",
    "perceiver": "perceive_lines Reading fit_classifier",
    "senses": "Senses",
    "reasoner": "tokenize Config BeliefModel validation_loss save_model load_model Foresight "
    "transformer_forecast",
    "planner": "Decision Node Standpoint textbook_mcts exhaustive win_chances",
    "actor": "voice",
    "llm": "Client Model Asker",
    "players.llm.listener": "LLMListener",
    "fitting": "fit_talk_model fit_habits fine_tune fit_pooled fit_minds plan_examples "
    "train_foresight train_agent",
    "corpora": "read_games study_games corpus_folder",
    "forecast": "Talk Pooled fit_keywords",
    "predict": "predict follow",
    "scoring": "score_model",
    "results": "results recorded made announce_run seconds_a_game refuse_parameters "
    "report_findings findings",
    "display": "Interval mean_interval percent_interval bootstrap_interval change effects_table "
    "plot_intervals belief_map draw_tree Replay panel panels figure show save_latex prose "
    "overturned",
    "play": "Room Sitting Setup Study withdraw",
    "environment": "WerewolfEnv PolicyPlayer",
    "exercises": "check",
    "grading": "grade",
    "grading.contest": "contest",
    "book": "build run_grid",
    "paths": "out_folder product",
}
OPENING = """# API reference

```python
from multimind.arena import compare, play_arm
from multimind.players import player

planner = player("multimind", budget=100)
print(compare(play_arm(planner, games=200), play_arm("bayes", games=200)))
```

The first part has all that you need to play games, and to build, train and test an agent. A name
that is on this page, or that a chapter uses, changes only with an upgrade step in `CHANGELOG.md`.
Any other name is internal. `python -m multimind.book.reference` makes the page from the docstrings.
"""


def reference() -> str:
    parts = [OPENING]
    for title, lead, modules in [("Start here", "", FIRST), ("More", "More of ", MORE)]:
        parts.append(f"## {title}\n")
        for name, members in modules.items():
            module = importlib.import_module(f"multimind.{name}")
            parts.append(f"### {lead if name in FIRST else ''}`{module.__name__}`\n")
            for member in members.split():
                parts += _entry(member, getattr(module, member))
    return "\n".join(filter(None, parts))


def _entry(name: str, value: Any) -> Iterator[str]:
    yield from (f"```python\n{_outline(name, value)}\n```\n", _prose(value))
    for each, member in _members(value):
        if text := _prose(member):
            yield f"- `{each}`: {' '.join(text.split())}\n"


def _prose(value: Any) -> str:
    text = inspect.cleandoc(value.__doc__ or "")
    if inspect.isclass(value) and text.startswith((f"{value.__name__}(", "An enumeration")):
        return ""  # made up by dataclass or NamedTuple
    pieces = text.split("`")
    pieces[::2] = [re.sub(r"([*_<\[@$])", r"\\\1", piece) for piece in pieces[::2]]
    return "`".join(pieces) + "\n" if text else ""


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    if not inspect.isclass(value):
        return
    members: dict[str, Any] = {}
    for owner in value.__mro__:  # with those of a base that has no entry of its own
        if not owner.__module__.startswith("multimind") or (
            owner is not value and _is_listed(owner)
        ):
            break
        members |= {name: each for name, each in vars(owner).items() if name not in members}
    for name, member in members.items():
        is_special = isinstance(member, property | cached_property | classmethod)
        if not name.startswith("_") and (inspect.isfunction(member) or is_special):
            yield name, member


def _is_listed(value: type) -> bool:
    names = " ".join([*FIRST.values(), *MORE.values()]).split()
    return value.__module__.startswith("multimind") and value.__name__ in names


def _outline(name: str, value: Any) -> str:
    if not inspect.isclass(value):
        return name + _signature(value)
    if issubclass(value, Enum):
        members = textwrap.wrap(", ".join(value.__members__), 80)
        return "\n    ".join([f"class {name}:", *members])
    makes = not issubclass(value, Exception) and not getattr(value, "_is_protocol", False)
    lines = [f"class {name}{_signature(value) if makes else ''}"]
    if bases := [base.__name__ for base in value.__mro__[1:] if _is_listed(base)]:
        lines.append(f"    # and all of {bases[0]}")
    for each, member in _members(value):
        method = inspect.isfunction(member) or isinstance(member, classmethod)
        lines.append(f"    .{each}{_signature(getattr(value, each)) if method else ''}")
    return "\n".join(lines)


def _signature(value: Any) -> str:
    """Without the annotations, whose spelling changes with the versions of Python and NumPy."""
    found = [p for p in inspect.signature(value).parameters.values() if p.name != "self"]
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in found])
    text = re.sub(r"<(\w+\.\w+): [^>]*>", r"\1", str(bare))
    return re.sub(r"\w*Path\('[^']*'\)|<[^>]*>", "...", text)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
