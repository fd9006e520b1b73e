"""One Night Ultimate Werewolf: its rules, its talk and its record."""

from multimind.game.engine import NAMES, Game, Phase, View, recorded_view
from multimind.game.errors import IllegalMove, InputError, member
from multimind.game.forecast import vote_forecast
from multimind.game.night import PASS, NightMove
from multimind.game.outcome import ABSTAIN, Outcome, decide
from multimind.game.record import MOVES, GameRecord, Lapse, Matrix, Source, Thought, Usage
from multimind.game.roles import MAX_PLAYERS, PAPER_DECK, Role, Rules, Team, default_deck
from multimind.game.settings import SETTINGS
from multimind.game.statement import (
    ACCUSATIONS,
    MAX_CHARACTERS,
    MAX_STATEMENTS,
    POINT_AS,
    Act,
    Action,
    Emotion,
    Question,
    Report,
    Statement,
    Topic,
    possible_acts,
)
from multimind.game.storage import from_dict, from_json, load_records, save_records, to_json

__all__ = [
    "ABSTAIN",
    "ACCUSATIONS",
    "Act",
    "Action",
    "Emotion",
    "Game",
    "GameRecord",
    "IllegalMove",
    "InputError",
    "Lapse",
    "MAX_CHARACTERS",
    "MAX_PLAYERS",
    "MAX_STATEMENTS",
    "MOVES",
    "Matrix",
    "NAMES",
    "NightMove",
    "Outcome",
    "PAPER_DECK",
    "PASS",
    "POINT_AS",
    "Phase",
    "Question",
    "Report",
    "Role",
    "Rules",
    "SETTINGS",
    "Source",
    "Statement",
    "Team",
    "Thought",
    "Topic",
    "Usage",
    "View",
    "decide",
    "default_deck",
    "from_dict",
    "from_json",
    "load_records",
    "member",
    "possible_acts",
    "recorded_view",
    "save_records",
    "to_json",
    "vote_forecast",
]
