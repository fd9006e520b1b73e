import numpy as np
import pytest

from multimind.game import InputError
from multimind.senses import Feeling, Head, map_labels


def test_other_models_labels_become_ours_and_their_chances_add_up():
    labels = map_labels(["ANG", "calm", "Neutral", "boredom"])
    feeling = Feeling.pooled(np.array([[0.4, 0.3, 0.3, 0], [0.4, 0.2, 0.2, 0.2]]), labels, "m")
    assert feeling.chances == pytest.approx({"anger": 0.4, "neutral": 0.5, "other": 0.1})
    assert feeling.label == "neutral"
    with pytest.raises(InputError, match="none of its labels"):
        map_labels(["LABEL_0", "tabby cat"])


@pytest.mark.parametrize("names", [["neutral", "happy"], ["sad", "fear", "anger"]])
def test_a_head_learns_and_survives_the_disk(names, tmp_path):
    codes = np.arange(90) % len(names)
    features = 50 + 9 * np.eye(4)[codes] + np.random.default_rng(0).normal(size=(90, 4))
    Head.fit("any", features, [names[code] for code in codes], 1).save(tmp_path / "head")
    assert Head.load(tmp_path / "head").predict(features).tolist() == [
        names[code] for code in codes
    ]
