from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from multimind.game import Act, Action, Emotion, InputError, Statement, possible_acts
from multimind.reasoner import (
    AttentionCache,
    Config,
    Reasoner,
    load_model,
    preset,
    save_model,
    tokenize,
)

EMOTIONS = [*Emotion, None]


def random_talk(rng, n, length):
    talk = []
    for speaker in rng.integers(n, size=length).tolist():
        acts = possible_acts(speaker, n)
        chosen = tuple(acts[i] for i in rng.integers(len(acts), size=rng.integers(4)))
        talk.append(Statement(speaker, chosen, *(EMOTIONS[i] for i in rng.integers(9, size=2))))
    return talk


def test_the_paper_preset_has_the_paper_size():
    with torch.device("meta"):
        assert Reasoner(preset("paper")).n_parameters == 25_381_913


@given(st.integers(0, 10**6), st.integers(3, 10), st.integers(0, 30))
def test_a_belief_never_depends_on_later_talk(seed, n, cut):
    model = Reasoner(Config(width=16, layers=2, seats=10, window=16))
    talk = random_talk(np.random.default_rng(seed), n, 30)
    whole = model.beliefs(talk, n)
    assert model.beliefs(talk[:cut], n) == pytest.approx(whole[: cut + 1], abs=1e-5)
    assert whole.sum(-1) == pytest.approx(1, abs=1e-5)


def test_a_statement_with_no_acts_leaves_the_belief_and_missing_is_not_neutral():
    model, said = load_model(), Statement(0, (Act(Action.OPPOSE, 1),))
    _, first, second = model.beliefs([said, Statement(1)], 5)
    assert (first == second).all()
    assert (model.beliefs([replace(said, face=Emotion.NEUTRAL)], 5)[1] != first).any()


@given(st.integers(0, 10**6), st.integers(3, 10), st.integers(0, 8), st.sampled_from([16, 128]))
def test_cached_and_batched_scores_equal_a_plain_pass(seed, n, length, width):
    rng = np.random.default_rng(seed)
    model = Reasoner(Config(width=width, layers=2, seats=10), seed=seed)
    talk = random_talk(rng, n, length)
    cache = AttentionCache(model, n).hear(talk[: length // 2]).hear(talk)
    assert cache.belief == pytest.approx(model.beliefs(talk, n)[-1], abs=1e-5)
    tree = [(cache.root, [])]
    for _ in range(4):
        growing = [node for node in tree if len(node[1]) < 3]
        parents = [growing[i] for i in rng.integers(len(growing), size=4)]
        new = [Statement(0, (Act(Action.OPPOSE, int(rng.integers(n))),)) for _ in parents]
        states, beliefs = cache.extend([state for state, _ in parents], tokenize(new)[0])
        for (_, path), step, state, belief in zip(parents, new, states, beliefs, strict=True):
            assert belief == pytest.approx(model.beliefs([*talk, *path, step], n)[-1], abs=1e-5)
            tree.append((state, [*path, step]))


def test_the_cache_follows_a_history_longer_than_the_window():
    model = Reasoner(Config(width=16, window=16))
    talk, cache = random_talk(np.random.default_rng(0), 5, 40), AttentionCache(model, 5, depth=1)
    said = Statement(0, (Act(Action.SUPPORT, 1),))
    for heard in range(len(talk)):
        _, (belief,) = cache.hear(talk[:heard]).extend([cache.root], tokenize([said])[0])
        assert belief == pytest.approx(model.beliefs([*talk[:heard], said], 5)[-1], abs=1e-5)


def test_checkpoints_round_trip_and_refuse_other_files(tmp_path, games):
    model, path = Reasoner(preset("tiny", seats=7), seed=3), tmp_path / "model.safetensors"
    save_model(model, path)
    talk = games[0].statements
    assert (load_model(path).beliefs(talk, 5) == model.beliefs(talk, 5)).all()
    path.write_bytes(path.read_bytes()[:-10])
    torch.save(model.state_dict(), tmp_path / "pickled.pt")
    for name, cause in [(path, "cut short"), (tmp_path / "pickled.pt", "not a multimind")]:
        with pytest.raises(InputError, match=cause):
            load_model(name)
    with pytest.raises(InputError, match="seats 5 players, not 6"):
        load_model().beliefs([], 6)
