"""The reasoner: from public talk to who suspects whom."""

from multimind.reasoner.cache import AttentionCache
from multimind.reasoner.checkpoint import checkpoint_path, load_model, save_model
from multimind.reasoner.labels import accusation_counts, label_rows
from multimind.reasoner.model import PRESETS, Config, Reasoner, choose_device, preset
from multimind.reasoner.packed import packed
from multimind.reasoner.tokens import tokenize
from multimind.reasoner.training import train, validation_loss

__all__ = [
    "AttentionCache",
    "Config",
    "PRESETS",
    "Reasoner",
    "accusation_counts",
    "checkpoint_path",
    "choose_device",
    "label_rows",
    "load_model",
    "packed",
    "preset",
    "save_model",
    "tokenize",
    "train",
    "validation_loss",
]
