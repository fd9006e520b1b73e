"""The reasoner: from public talk to who suspects whom."""

from multimind.reasoner.cache import AttentionCache
from multimind.reasoner.checkpoint import checkpoint_path, load_model, save_model
from multimind.reasoner.insider import Insider
from multimind.reasoner.labels import accusation_counts, label_rows
from multimind.reasoner.model import PRESETS, Config, Reasoner, choose_device, preset
from multimind.reasoner.packed import packed
from multimind.reasoner.tally import FEATURES, fit_logit, logit_forecast, pair_features
from multimind.reasoner.tokens import tokenize
from multimind.reasoner.training import train, validation_loss
from multimind.reasoner.votes import Forecaster, first_part, transformer_forecast

__all__ = [
    "AttentionCache",
    "Config",
    "FEATURES",
    "Forecaster",
    "Insider",
    "PRESETS",
    "Reasoner",
    "accusation_counts",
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
