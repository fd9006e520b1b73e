"""Real models, on our synthetic clip in many forms and on a photo from the corpus."""

import io
import shutil
import wave

import numpy as np
import pytest
from PIL import Image

from multimind.corpora import data_folder
from multimind.game import InputError
from multimind.paths import HOME
from multimind.senses import Senses, load_sound
from multimind.senses.hub import pretrained

pytestmark = pytest.mark.slow
CLIP, NAMES = HOME / "data/clip.flac", ["Ann", "Robert", "Clara"]


@pytest.fixture(scope="module")
def av():
    return pytest.importorskip("av")


@pytest.fixture(scope="module")
def senses(av):
    return Senses(face_model="shipped")


@pytest.fixture(scope="module")
def portraits():
    if not (files := sorted((data_folder() / "emotion/london-faces").glob("*.jpg"))):
        pytest.skip("needs the emotion corpus")
    return [Image.open(file) for file in files[:2]]


def wav(samples, rate=16000):
    with wave.open(file := io.BytesIO(), "wb") as out:
        out.setparams((1, 2, rate, 0, "NONE", ""))
        out.writeframes((32767 * np.asarray(samples)).astype("<i2").tobytes())
    return file.getvalue()


def jpeg(picture, **options):
    picture.save(file := io.BytesIO(), "JPEG", **options)
    return file.getvalue()


def encoded(av, container, codec, rate, layout, picture=None):
    with av.open(file := io.BytesIO(), "w", container) as out, av.open(CLIP) as source:
        sound = out.add_stream(codec, rate, layout=layout)
        if picture:
            video = out.add_stream("mpeg4", 2, width=480, height=480, bit_rate=10**6)
            for frame in [*(av.VideoFrame.from_image(picture) for _ in range(10)), None]:
                out.mux(video.encode(frame))
        for frame in [*source.decode(audio=0), None]:
            out.mux(sound.encode(frame))
    return file.getvalue()


def test_the_command_goes_from_sound_to_acts(av, run):
    status, (row,), _ = run(
        "perceive", CLIP, "--speaker", "Ann", "--players", ",".join(NAMES), "--json"
    )
    acts = {(act["action"], act["target"]) for act in row["acts"]}
    assert status == 0 and row["face"] is None
    assert acts == {("point_as_seer", "Ann"), ("point_as_werewolf", "Robert"), ("support", "Clara")}
    assert sum(row["tone_probabilities"].values()) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    "form",
    [
        ("wav", "pcm_s16le", 8000, "mono"),
        ("wav", "pcm_s24le", 48000, "stereo"),
        ("mp3", "mp3", 44100, "stereo"),
        ("ipod", "aac", 22050, "mono"),
        ("webm", "libopus", 48000, "stereo"),
    ],
)
def test_every_form_is_the_same_sound(av, form):
    from scipy.signal import correlate

    ours, theirs = load_sound(CLIP), load_sound(encoded(av, *form))
    assert correlate(ours, theirs).max() > 0.9 * np.linalg.norm(ours) * np.linalg.norm(theirs)


def test_silence_and_noise_give_no_words_and_no_tone(senses):
    hiss, time = np.random.default_rng(0).normal(0, 0.1, 48000), np.arange(48000) / 16000
    for sound in (0 * hiss, hiss, hiss * (time % 1 < 0.4), 0.3 * np.sin(2800 * time)):
        assert senses.perceive(wav(sound), NAMES) == (None, None, None, ("no speech was heard",))


def test_faces_upright_sideways_filmed_missing_and_several(av, senses, portraits):
    labels = [senses.perceive(jpeg(each)).face.label for each in portraits]
    assert set(labels) == {"neutral", "happy"}
    (tag := Image.Exif())[0x0112] = 6
    for portrait, label in zip(portraits, labels, strict=True):
        assert senses.perceive(jpeg(portrait.rotate(90, expand=True), exif=tag)).face.label == label
    filmed = senses.perceive(encoded(av, "mp4", "aac", 44100, "stereo", portraits[1]), NAMES)
    assert filmed.face.label == labels[1] and "werewolf" in filmed.text.lower()
    pair = Image.fromarray(np.hstack(portraits))
    for picture, note in [(pair, "several faces"), (Image.new("RGB", (300, 200)), "no face")]:
        percept = senses.perceive(jpeg(picture))
        assert percept.face is None and note in percept.notes[0]


def test_damage_and_excess_are_named(senses):
    Image.new("1", (8000, 7000)).save(huge := io.BytesIO(), "PNG")
    cut = jpeg(Image.effect_noise((300, 300), 50))[:2000]
    cases = {
        b"": "damaged",
        b"RIFF" * 99: "damaged",
        cut: "damaged",
        huge.getvalue(): "50 megapixels",
    }
    for data, cause in (cases | {wav(np.zeros(8000 * 660), 8000): "10 minutes"}).items():
        with pytest.raises(InputError, match=cause):
            senses.perceive(data)


def test_anyones_classifiers_can_be_named(av, portraits, tmp_path):
    import transformers as hf

    size = {
        "hidden_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "intermediate_size": 8,
    }
    size["id2label"] = {0: "ang", 1: "Happiness", 2: "contempt"}
    voice = hf.Wav2Vec2Config(**size, conv_dim=[8] * 7)
    parts = {"tone": (hf.Wav2Vec2ForSequenceClassification(voice), hf.Wav2Vec2FeatureExtractor())}
    parts["face"] = hf.ViTForImageClassification(hf.ViTConfig(**size)), hf.ViTImageProcessorPil()
    for name, pair in parts.items():
        for part in pair:
            part.save_pretrained(tmp_path / name)
    senses = Senses(tone_model=str(tmp_path / "tone"), face_model=str(tmp_path / "face"))
    for feeling in (senses.perceive(CLIP).tone, senses.perceive(jpeg(portraits[0])).face):
        assert set(feeling.chances) == {"anger", "happy", "other"}


def test_a_speech_model_without_its_tokenizer_is_refused(av, tmp_path):
    from huggingface_hub import hf_hub_download

    for name in ("config.json", "preprocessor_config.json"):
        shutil.copy(hf_hub_download("openai/whisper-base", name), tmp_path)
    with pytest.raises(InputError, match="tokenizer is missing"):
        pretrained("AutoProcessor", str(tmp_path))
