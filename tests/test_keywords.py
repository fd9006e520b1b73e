import pytest

from multimind.forecast import keyword_counts
from multimind.game import Statement

SENTENCES = {
    "accuses": [
        "Bo is a Werewolf",
        "Bo is dishonest",
        "I distrust Bo",
        "I disagree with Bo",
        "I don't trust Bo",
        "I don’t really believe Bo",
        "Bo is not telling the truth",
    ],
    "clears": ["I trust Bo", "Bo is honest", "I agree with Bo", "Bo is trustworthy"],
    "neither": ["Bo is implying a swap", "Bo sounds familiar", "Bo has skill", "Goodbye, Bo"],
}


@pytest.mark.parametrize("sense, text", [(s, t) for s, texts in SENTENCES.items() for t in texts])
def test_a_sentence_is_counted_in_its_own_sense(sense, text):
    named, accused, cleared = keyword_counts([Statement(0, text=text)], ["Ann", "Bo"])[0, 1, :3] > 0
    assert (named, accused, cleared) == (True, sense == "accuses", sense == "clears")
