import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

from multimind.arena import (
    Table,
    belief_rows,
    play_arm,
    play_games,
    rate_interval,
    seat_rows,
    self_play,
    standings,
    statement_rows,
)
from multimind.display import percent_interval
from multimind.game import InputError, load_records

KINDS = ["bayes", "random", "silent", "cloned", "bayes"]


def play(table, games, **options):
    return list(play_games(table, games, progress=False, **options))


def test_workers_do_not_change_the_games():
    assert play(Table(KINDS), 25, workers=2) == play(Table(KINDS), 25)


def test_arms_share_their_deals_and_nights_and_seats_rotate():
    first, second = (play(Table([kind] + ["bayes"] * 4, 5), 10) for kind in ("random", "silent"))
    assert [(g.dealt, g.night) for g in first] == [(g.dealt, g.night) for g in second]
    assert [g.kinds.index("random") for g in first] == [0, 1, 2, 3, 4] * 2
    assert len({g.dealt for g in first}) > 5


def test_a_run_resumes_after_a_half_written_line(tmp_path):
    play(Table(KINDS), 12, out=tmp_path)
    path = tmp_path / "games.jsonl"
    path.write_bytes(path.read_bytes()[:-100])
    assert (
        play(Table(KINDS), 15, out=tmp_path) == play(Table(KINDS), 15) == list(load_records(path))
    )
    assert len(play(Table(KINDS), 3, out=tmp_path)) == 3
    assert len(list(load_records(path))) == 15


def test_another_runs_folder_is_refused_and_left_alone(tmp_path):
    games = play(Table(KINDS), 2, out=tmp_path)
    with pytest.raises(InputError, match=r"another run \(seed 0\)"):
        play(Table(KINDS, seed=1), 2, out=tmp_path)
    assert list(load_records(tmp_path / "games.jsonl")) == games


def test_standings_add_up():
    games = play(Table(KINDS), 20)
    table = standings(seat_rows(games)).set_index("player")
    assert table.seats.to_dict() == {"bayes": 40, "random": 20, "silent": 20, "cloned": 20}
    assert table.wins.sum() == sum(g.replay().won(seat) for g in games for seat in range(5))
    assert (table.seats * table.votes_received).sum() == pytest.approx(100)


def test_intervals_are_wilsons_and_copies_of_a_game_add_nothing():
    hits, games = pd.Series([1] * 211 + [0] * 213), pd.Series(np.arange(424))
    assert rate_interval(hits, games) == pytest.approx((0.450, 0.545), abs=1e-3)
    copies = (each.repeat(4).reset_index(drop=True) for each in (hits, games))
    assert rate_interval(*copies) == pytest.approx((0.450, 0.545), abs=1e-3)


def test_a_rate_and_its_interval_stay_between_zero_and_one():
    for trials in range(1, 40):
        for wins in {0, 1, trials // 2, trials}:
            _, low, high = percent_interval(np.arange(trials) < wins)
            assert 0 <= low <= high <= 100
            wilson = proportion_confint(wins, trials, method="wilson")
            assert wins not in (0, trials) or (low, high) == pytest.approx(np.multiply(100, wilson))


def test_games_as_tables():
    (game,) = games = play(Table(KINDS, suspicion=True), 1)
    seats, said, beliefs = seat_rows(games), statement_rows(games), belief_rows(games)
    assert (tuple(seats.dealt), tuple(seats.vote)) == (game.dealt, game.votes)
    assert said.text.tolist() == [each.text for each in game.statements]
    assert said.acts[6].split() == [f"{a}:{target}" for a, target in game.statements[6].acts]
    assert set(beliefs.observer) == {0, 2, 4}  # `random` and `cloned` keep no beliefs
    assert tuple(beliefs.query("turn == 3 and observer == 4").suspicion) == game.suspicion[2][4]


def test_arms_and_self_play_take_a_deck_and_a_size():
    deck = ["werewolf", "seer", "robber", "mason", "mason", "drunk", "villager"]
    rows = play_arm("bayes", games=12, deck=deck)
    assert set(rows.seat) == {0, 1, 2, 3} and set(rows.dealt) <= set(deck)
    assert set(play_arm("random", "random", 7, n_players=7).seat) == set(range(7))
    (game,) = self_play(1, deck=deck, progress=False)
    assert sorted(game.dealt + game.centre) == sorted(deck)
    with pytest.raises(InputError, match="6 players need 9 cards"):
        play_arm("bayes", deck=deck + ["villager"], n_players=6)


def test_the_scripted_players_play_the_games_of_the_first_release(samples):
    for game in load_records(samples / "format-1" / "scripted.jsonl"):
        seed, number = map(int, game.id.split("-"))
        assert number == 0 and Table(game.kinds, seed).play() == game


def test_the_planners_games_of_the_first_release_replay(samples):
    games = list(load_records(samples / "format-1" / "planned.jsonl"))
    assert {game.kinds[0] for game in games} == {"multimind", "multimind-win"}
    assert all(game.replay().winners == game.winners for game in games)


def test_standings_from_a_stream_are_those_from_rows():
    games = play(Table(KINDS, seating="random"), 20)
    pd.testing.assert_frame_equal(standings(iter(games)), standings(seat_rows(games)))


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_plays_the_same_games(tmp_path):
    pytest.importorskip("distributed")
    dask, file = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--scheduler-file", file, "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    env = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    started = [subprocess.Popen([*dask, "scheduler", "--port", "0", *local], env=env)]
    try:
        for _ in range(2):
            command = [*dask, "worker", "--nthreads", "1", "--no-nanny", *local]
            started.append(subprocess.Popen(command, env=env))
        from distributed import Client

        with Client(scheduler_file=str(file), set_as_default=False, timeout=120) as client:
            client.wait_for_workers(2, 120)
            found, address = [], client.scheduler.address
            for game in play_games(Table(KINDS), 300, scheduler=address, out=tmp_path / "run"):
                found.append(game)
                if len(found) == 50:
                    started[1].kill()
            assert len(client.nthreads()) == 1
    finally:
        for process in started:
            process.kill()
            process.wait()
    assert found == play(Table(KINDS), 300) == list(load_records(tmp_path / "run/games.jsonl"))


def test_self_play_seats_the_players_that_it_is_given():
    (game,) = self_play(1, players=["bayes:listener=deaf", "cloned", "bayes"], progress=False)
    assert game.kinds == ("bayes:listener=deaf", "cloned", "bayes") and len(game.suspicion) == 9
    with pytest.raises(InputError, match="give each its noise"):
        self_play(1, players=["bayes"] * 5, noise=0.3)
