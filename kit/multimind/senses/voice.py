"""From sound to words and a tone."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn import functional as F

from multimind.game import Role
from multimind.senses.hub import Rater, pretrained, rater
from multimind.senses.media import RATE

__all__ = ["WHISPER", "voice_features"]

WHISPER = "openai/whisper-base"
STEP = RATE // 50  # loudness is measured over 20 ms
STRETCH = 30 * RATE  # all that Whisper hears at once
QUIETEST = 3e-4  # -70 dB of full scale
LEAST_RANGE = 3.0  # speech rises and falls by at least this factor, and hum or hiss does not
NO_SPEECH = 0.5  # Whisper's own chance that nobody speaks, past which we believe it


def stretches(sound: np.ndarray) -> Iterator[np.ndarray]:
    """The sound in parts that Whisper can take, cut at quiet moments. Steady ones are left out."""
    while len(sound):
        end = len(sound)
        if end > STRETCH:
            start = STRETCH * 2 // 3
            end = start + STEP * int(_loudness(sound[start:STRETCH]).argmin())
        part, sound = sound[:end] - sound[:end].mean(), sound[end:]
        if len(levels := np.sort(_loudness(part))) >= 10:
            loud = levels[-8]  # a click is shorter than this
            if loud > max(QUIETEST, LEAST_RANGE * levels[len(levels) // 20]):
                yield part * (0.9 / np.abs(part).max())


def trimmed(sound: np.ndarray) -> np.ndarray:
    """The sound without the silence at either end."""
    levels = _loudness(sound)
    loud = np.flatnonzero(levels >= 0.03 * levels.max())
    return sound[STEP * max(loud[0] - 2, 0) : STEP * (loud[-1] + 3)]


@torch.inference_mode()
def transcribe(stretch: np.ndarray, players: Sequence[str] = (), model: str = WHISPER) -> str:
    """The English words, or nothing if nobody speaks. Whisper is primed with the game's words."""
    processor = pretrained("AutoProcessor", model)
    whisper = pretrained("WhisperForConditionalGeneration", model)
    heard = whisper.get_encoder()(_spectrum(stretch, model))
    settings = whisper.generation_config
    # Asked with no prompt, as a prompt talks Whisper into hearing its own words in a noise.
    start = torch.tensor([[settings.decoder_start_token_id]])
    first = whisper(encoder_outputs=heard, decoder_input_ids=start).logits[0, 0].softmax(-1)
    if first[settings.no_timestamps_token_id - 1] > NO_SPEECH:
        return ""
    roles = ", ".join(role.title() for role in Role)
    names = f" The players are {', '.join(players)}."[:200] if players else ""
    prompt = f"One Night Ultimate Werewolf. The cards are {roles}. Who robbed or swapped?{names}"
    english = {"language": "en", "task": "transcribe"} if settings.is_multilingual else {}
    tokens = whisper.generate(
        encoder_outputs=heard,
        prompt_ids=processor.get_prompt_ids(prompt.replace("<|", ""), return_tensors="pt"),
        max_new_tokens=min(16 + 8 * len(stretch) // RATE, 224),
        **english,
    )
    text = processor.decode(tokens[0], skip_special_tokens=True).strip()
    return text if any(letter.isalnum() for letter in text) else ""


@torch.inference_mode()
def voice_features(sounds: Sequence[np.ndarray], encoder: str = WHISPER) -> np.ndarray:
    """[sound, feature]: the mean over time of each of the encoder's layers.

    Whisper pads every clip to 30 s. We run its layers on the speech alone, at a tenth of the cost.
    """
    whisper, rows = pretrained("WhisperForConditionalGeneration", encoder).get_encoder(), []
    for sound in sounds:
        sound = trimmed(sound)[:STRETCH]
        spectrum = _spectrum(sound * (0.05 / sound.std()), encoder)[..., : len(sound) // 160]
        x = F.gelu(whisper.conv2(F.gelu(whisper.conv1(spectrum)))).mT
        x, means = x + whisper.embed_positions.weight[: x.shape[1]], []
        for layer in whisper.layers:
            x = layer(x, None)
            means.append(F.layer_norm(x[0], x.shape[-1:]).mean(0))
        rows.append(torch.cat(means).numpy())
    return np.array(rows)


def tone_rater(name: str = "shipped") -> Rater:
    return rater(name, "tone", voice_features, _classifier)


def _classifier(name: str) -> tuple[Any, Any]:
    from scipy.signal import resample_poly

    model = pretrained("AutoModelForAudioClassification", name)
    extractor = pretrained("AutoFeatureExtractor", name)
    prepare = partial(extractor, sampling_rate=extractor.sampling_rate, return_tensors="pt")
    return model, lambda sound: prepare(resample_poly(sound, extractor.sampling_rate, RATE))


def _spectrum(sound: np.ndarray, model: str) -> torch.Tensor:
    extractor = pretrained("AutoFeatureExtractor", model)
    return extractor(sound, sampling_rate=RATE, return_tensors="pt").input_features


def _loudness(sound: np.ndarray) -> np.ndarray:
    return np.sqrt((sound[: len(sound) // STEP * STEP].reshape(-1, STEP) ** 2).mean(1))
