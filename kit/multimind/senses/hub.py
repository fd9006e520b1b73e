"""Pretrained models, by their name on Hugging Face or by their folder."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from multimind.extras import need
from multimind.game import Emotion, InputError
from multimind.paths import MODELS
from multimind.senses.feelings import Feeling, Head, map_labels

FEWEST_TOKENS = 256

# Rates the parts of one recording: stretches of its sound, or the faces in its frames.
Rater = Callable[[Sequence[Any]], Feeling]


@lru_cache(maxsize=8)
def pretrained(kind: str, name: str) -> Any:
    """A model or processor, of the transformers class `kind`. No pickle or model's code is run."""
    transformers = need("transformers", "senses", "Perceiving voices and faces")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options: dict[str, Any] = {"trust_remote_code": False}
    if "Model" in kind or "Generation" in kind:
        options |= {"use_safetensors": True, "dtype": "float32"}
    for offline in (True, False):  # once a model is here, the network is left alone
        try:
            made = getattr(transformers, kind).from_pretrained(
                name, local_files_only=offline, **options
            )
            # If only the weights are here, transformers makes an empty tokenizer and says nothing.
            if kind == "AutoProcessor" and len(made.tokenizer) < FEWEST_TOKENS:
                raise OSError("its tokenizer is missing")
            return made
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
    raise InputError(f"the model {name} cannot be loaded: {cause}")


def rater(
    name: str,
    shipped: str,
    features: Callable[[Sequence[Any], str], np.ndarray],
    classifier: Callable[[str], tuple[Any, Callable[[Any], Any]]],
) -> Rater:
    """A function that labels emotions: a `Head`, shipped or from a file, or else a classifier."""
    if name == "shipped" or Path(name).suffix == ".safetensors":
        head = Head.load(MODELS / f"{shipped}.safetensors" if name == "shipped" else name)
        return lambda parts: Feeling.pooled(
            head.chances(features(parts, head.encoder)), head.labels, name
        )
    import torch

    model, prepare = classifier(name)
    try:
        labels: list[Emotion] = map_labels([v for _, v in sorted(model.config.id2label.items())])
    except InputError as error:
        raise InputError(f"the model {name} is of no use here: {error}") from None

    @torch.inference_mode()
    def rate(parts: Sequence[Any]) -> Feeling:
        logits = torch.cat([model(**prepare(part)).logits for part in parts])
        return Feeling.pooled(logits.softmax(-1).numpy(), labels, name)

    return rate
