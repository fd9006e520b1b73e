"""The reasoner: from public talk to who suspects whom."""

from typing import TYPE_CHECKING

from multimind.extras import lazy_names
from multimind.reasoner.beliefs import BeliefModel, belief_model
from multimind.reasoner.cache import AttentionCache
from multimind.reasoner.checkpoint import checkpoint_path, load_model, save_model
from multimind.reasoner.config import PRESETS, Config, preset
from multimind.reasoner.labels import accusation_counts, label_rows
from multimind.reasoner.tokens import tokenize
from multimind.reasoner.votes import first_part, transformer_forecast

if TYPE_CHECKING:
    from multimind.reasoner.foresight import Foresight
    from multimind.reasoner.model import Reasoner
    from multimind.reasoner.training import train, validation_loss

# Playing never waits for torch.
__getattr__ = lazy_names(
    __name__,
    {
        "reasoner.foresight": "Foresight",
        "reasoner.model": "Reasoner",
        "reasoner.training": "train validation_loss",
    },
)

__all__ = [
    "AttentionCache",
    "BeliefModel",
    "Config",
    "Foresight",
    "PRESETS",
    "Reasoner",
    "accusation_counts",
    "belief_model",
    "checkpoint_path",
    "first_part",
    "label_rows",
    "load_model",
    "preset",
    "save_model",
    "tokenize",
    "train",
    "transformer_forecast",
    "validation_loss",
]
