import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from multimind.arena import Table
from multimind.game import InputError, from_json, load_records, save_records, to_json


@given(st.integers(3, 6), st.integers(0, 1000), st.text(max_size=30))
def test_a_record_survives_saving_and_loading(n, number, text):
    record = Table(["bayes"] + ["random"] * (n - 1), suspicion=True).play(number)
    first = replace(record.statements[0], text=text, acts=None, mentions=(1,), urges=(2,))
    record = replace(record, statements=(first, *record.statements[1:]))
    assert from_json(to_json(record)) == record
    assert len(to_json(record).splitlines()) == 1


def test_a_failed_save_leaves_the_old_file(games, tmp_path):
    save_records(games[:2], path := tmp_path / "games.jsonl")
    with pytest.raises(TypeError):
        save_records([games[3], None], path)
    assert list(load_records(path)) == games[:2]


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"format": 2}, "upgrade"),
        ({"votes": [0, 1]}, "votes has 2 entries"),
        ({"votes": [9] * 5}, "no seat 9"),
        ({"dealt": ["witch"] * 5}, "witch"),
        ({"statements": [{"speaker": 5}], "suspicion": None}, "statement 1"),
        ({"statements": [{"speaker": 0}] * 10_001, "suspicion": None}, "limit of 10,000"),
        ({"players": None}, "no players"),
    ],
)
def test_a_bad_record_is_named_by_line_and_cause(games, tmp_path, change, cause):
    good = to_json(games[0])
    (path := tmp_path / "games.jsonl").write_text(
        f"{good}\n{json.dumps(json.loads(good) | change)}"
    )
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        list(load_records(path))
