from dataclasses import replace

import numpy as np
import pytest
from scipy.special import xlogy

from multimind.forecast.logit import fit_logit, logit_forecast
from multimind.game import Act, Action, GameRecord, InputError, Source, Statement
from multimind.reasoner import (
    Reasoner,
    label_rows,
    load_model,
    optimising,
    preset,
    train,
    validation_loss,
)

QUIET = {"progress": False, "warmup": 1, "batch_size": 8, "device": "cpu"}


def test_labels():
    talk = (Statement(0, (Act(Action.OPPOSE, 1), Act(Action.SUPPORT, 2))), Statement(1))
    record = GameRecord("x", Source.PEOPLE, tuple("ABC"), talk, votes=(2, None, 2))
    assert label_rows(record, "stated")[0, 0].tolist() == [0, 1, 0]
    assert label_rows(record, "stated", "before")[0, 0] == pytest.approx([1 / 3] * 3)
    assert label_rows(record, "vote")[0, 0].tolist() == [0, 0, 1]
    assert np.isnan(label_rows(record, "vote")[:, 1:]).all()
    assert np.isnan(label_rows(record, "private")).all()


def test_the_shipped_model_beats_a_uniform_guess(games):
    truth = np.concatenate([label_rows(game) for game in games])
    uniform = xlogy(truth, 5 * truth).sum(-1).mean()
    assert validation_loss(load_model(), games) < uniform - 0.08


def test_training_learns_stops_early_and_keeps_the_best_epoch(games):
    model = Reasoner(preset("tiny"))
    before = validation_loss(model, games[50:])
    history = train(
        model, games[:8], games[50:], epochs=200, patience=2, learning_rate=0.03, **QUIET
    )
    best = min(epoch["validation"] for epoch in history)
    assert len(history) < 200 and best < before
    assert validation_loss(model, games[50:]) == pytest.approx(best)


def test_a_stopped_run_resumes_to_the_same_model(games, tmp_path, monkeypatch):
    def fit(data=games[:20], **options):
        model = Reasoner(preset("tiny", dropout=0.1))
        train(model, data, games[50:], epochs=3, **QUIET, **options)
        return model.head.weight.detach().numpy()

    keep = optimising.save_state

    def keep_and_stop(*arguments, **options):
        keep(*arguments, **options)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(optimising, "save_state", keep_and_stop)
        fit(resume=tmp_path / "state")
    assert fit(resume=tmp_path / "state") == pytest.approx(fit(), abs=1e-6)
    with pytest.raises(InputError, match="other games"):
        fit(games[:19], resume=tmp_path / "state")


def test_fine_tuning_takes_any_table_and_any_length():
    """Everyone votes for whom they opposed, in talk far longer than the window."""

    def game(n, seed):
        targets = (np.arange(n) + np.random.default_rng(seed).integers(1, n, size=n)) % n
        talk = [Statement(s, (Act(Action.OPPOSE, t),)) for s, t in enumerate(targets.tolist())]
        names = tuple("ABCDEFGHIJ"[:n])
        return GameRecord("x", Source.PEOPLE, names, tuple(talk * 8), votes=tuple(targets))

    games = [game(n, seed) for seed in range(3) for n in range(3, 11)]
    model = Reasoner(preset("tiny", seats=10, window=32))
    history = train(model, games[8:], games[:8], labels="vote", epochs=4, **QUIET)
    assert history[-1]["validation"] < history[0]["validation"]
    assert model.beliefs(games[7].statements, 10)[-1].trace() == 0
    with pytest.raises(InputError, match="no statement with acts and vote labels"):
        train(model, [replace(games[0], votes=None)], games, labels="vote", **QUIET)


def test_the_conditional_logit_recovers_known_weights():
    rng, weights, games = np.random.default_rng(0), np.array([1.5, -0.5]), []
    for n in rng.integers(3, 7, size=600):
        x = rng.normal(size=(n, n, 2))
        games.append(
            (x, [(v, rng.choice(n, p=p)) for v, p in enumerate(logit_forecast(x, weights))])
        )
    assert fit_logit(games) == pytest.approx(weights, abs=0.12)
