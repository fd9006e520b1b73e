import numpy as np
import pandas as pd
import pytest
from scipy import stats

from multimind.display import (
    Interval,
    Replay,
    bootstrap_interval,
    figure,
    interval,
    mean_interval,
    panel,
    save_latex,
    show,
    text,
)
from multimind.game import InputError


def test_an_interval_is_students_and_widens_with_clusters():
    values = pd.Series(np.random.default_rng(0).normal(size=30))
    wanted = stats.t.interval(0.95, 29, values.mean(), stats.sem(values))
    assert mean_interval(values)[1:] == pytest.approx(wanted)
    assert mean_interval(values.repeat(5), np.arange(30).repeat(5))[1:] == pytest.approx(wanted)
    assert interval(pd.Series([-1.0])) == "−1.00 (too few)"


def test_text_in_a_table_stays_text(monkeypatch):
    monkeypatch.setattr(text, "display", (shown := []).append)
    show(pd.DataFrame({"said": ["<script>" + "x" * 200]}))
    assert "&lt;script&gt;" + "x" * 200 in shown[0].data


def test_a_replay_needs_a_belief_for_every_step(games):
    with pytest.raises(InputError, match=r"shape \(16, 5, 5\)"):
        Replay(games[0], np.array(games[0].suspicion))


def test_knobs_follow_their_controls():
    from multimind.display import knobs

    first, _, result = knobs(lambda a, b=3: f"{a}{b}", a=["x", "y"], b=(1, 5)).children
    first.value = "y"
    assert result.children[0].value == "y3"


def test_an_interval_takes_any_format_of_a_number():
    gain = Interval(0.31, -0.004, 1.26)
    assert f"{gain:+.1f}" == "+0.3 (+0.0 to +1.3)" and f"{gain:.0%}" == "31% (0% to 126%)"
    assert f"{-gain:.1f}" == (-gain).text(1) == "−0.3 (−1.3 to 0.0)"


def test_the_bootstrap_matches_the_normal_interval_and_copies_add_nothing():
    values = pd.DataFrame({"x": np.random.default_rng(0).normal(size=400)})
    found = bootstrap_interval(np.mean, values, values.index, draws=2000, seed=0)
    mean, error = values.x.mean(), values.x.sem()
    assert found == pytest.approx((mean, mean - 1.96 * error, mean + 1.96 * error), abs=0.01)
    copies = values.loc[values.index.repeat(3)]
    assert bootstrap_interval(np.mean, copies, copies.index, draws=2000, seed=0) == pytest.approx(
        found
    )


def test_a_table_goes_to_latex_and_a_figure_to_pdf_and_svg(tmp_path):
    table = pd.DataFrame({"arm": ["a_b & c"], "wins, %": [Interval(-1, -2, 0.5)]})
    save_latex(table, tmp_path / "table.tex", 1, caption="100%")
    latex = (tmp_path / "table.tex").read_text("ascii")
    assert r"a\_b \& c & $-$1.0 ($-$2.0 to 0.5)" in latex and latex.count(r"\%") == 2
    panel().plot([0, 1])
    figure("line", "A line.", formats=["pdf", "svg"])
    assert (tmp_path / "out/figures/line.pdf").read_bytes().startswith(b"%PDF")
    assert "<svg" in (tmp_path / "out/figures/line.svg").read_text("utf-8")
