"""The reasoner: from public talk to who suspects whom."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from multimind.reasoner.beliefs import BeliefModel, belief_model
from multimind.reasoner.cache import AttentionCache
from multimind.reasoner.checkpoint import checkpoint_path, load_model, save_model
from multimind.reasoner.config import PRESETS, Config, preset
from multimind.reasoner.labels import accusation_counts, label_rows
from multimind.reasoner.packed import packed
from multimind.reasoner.tally import FEATURES, fit_logit, logit_forecast, pair_features
from multimind.reasoner.tokens import tokenize
from multimind.reasoner.votes import Forecaster, first_part, transformer_forecast

if TYPE_CHECKING:
    from multimind.reasoner.insider import Insider
    from multimind.reasoner.model import Reasoner
    from multimind.reasoner.network import Network, choose_device
    from multimind.reasoner.tomnet import ToMnet
    from multimind.reasoner.training import train, validation_loss

# These are imported when they are first asked for, so that playing never waits for torch.
_WITH_TORCH = {
    "Insider": "insider",
    "Network": "network",
    "Reasoner": "model",
    "ToMnet": "tomnet",
    "choose_device": "network",
    "train": "training",
    "validation_loss": "training",
}


def __getattr__(name: str) -> Any:
    if name not in _WITH_TORCH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_WITH_TORCH[name]}"), name)


__all__ = [
    "AttentionCache",
    "BeliefModel",
    "Config",
    "FEATURES",
    "Forecaster",
    "Insider",
    "Network",
    "PRESETS",
    "Reasoner",
    "ToMnet",
    "accusation_counts",
    "belief_model",
    "checkpoint_path",
    "choose_device",
    "first_part",
    "fit_logit",
    "label_rows",
    "load_model",
    "logit_forecast",
    "packed",
    "pair_features",
    "preset",
    "save_model",
    "tokenize",
    "train",
    "transformer_forecast",
    "validation_loss",
]
