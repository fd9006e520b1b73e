"""The solver on the chapter's page, against known answers and against OpenSpiel."""

from itertools import groupby
from types import SimpleNamespace

import numpy as np
import pytest

from multimind.book import chapters


@pytest.fixture(scope="module")
def page():
    cells = [cell for cell in chapters()["equilibrium"].read().cells if cell.cell_type == "code"]
    found = {}
    for cell in cells:
        if "results(" not in cell.source and "remove-input" not in cell.metadata.get("tags", ()):
            exec(cell.source, found)
        if "def lying(" in cell.source:
            break
    return SimpleNamespace(**found)


@pytest.mark.parametrize(
    "name, utilities, gap",
    [
        ("it robs, and they vote for each other", [0, 0, 1], 0),
        ("it robs, and they vote for it", [0, 0, -1], 1),
        ("everything at random", [-1 / 12] * 3, 1 / 3),
        ("CFR+", [1, 1, -1], 0),
    ],
)
def test_known_answers(page, name, utilities, gap):
    strategy = page.STRATEGIES[name]
    assert page.small.utilities(strategy) == pytest.approx(utilities, abs=1e-3)
    assert page.nash_conv(page.small, strategy) == pytest.approx(gap, abs=1e-3)


@pytest.mark.parametrize("alpha, beta", [(0.25, 0.375), (0.3, 0.4), (0.4, 0.2), (0.5, 0.1)])
def test_the_family_of_equilibria(page, alpha, beta):
    gamma, delta = 1 - alpha - beta, 1 / (4 * alpha**2) - 1 / (2 * alpha) - 1
    first = (alpha**2 + beta**2 - gamma**2) / (2 * alpha**2)
    strategy = page.by_hand(alpha, beta, (1 - 2 * alpha) / (2 * alpha), first)
    assert page.nash_conv(page.small, strategy) == pytest.approx(0, abs=1e-9)
    expected = [delta * (1 - 2 * gamma), delta * (1 - 2 * beta), -delta]
    assert page.small.utilities(strategy) == pytest.approx(expected)


SWAPS = ["werewolf", "werewolf", "troublemaker", "villager", "villager", "villager"]


@pytest.mark.parametrize("iterations", [1, 50])
def test_ignored_talk_gives_nobody_more_to_gain_than_no_talk(page, iterations):
    free, silent = (
        page.Tree(page.game_with_lies(SWAPS, 0.03, may_say))
        for may_say in (page.anything, page.nothing)
    )
    babbling, votes = page.babbling(free, SWAPS, iterations), page.cfr(silent, iterations)
    assert np.bincount(free.sets, babbling) == pytest.approx(1)
    assert free.utilities(babbling) == pytest.approx(silent.utilities(votes))
    assert page.nash_conv(free, babbling) == pytest.approx(page.nash_conv(silent, votes))
    assert set(page.lying(free, babbling).values()) == {0}


def test_a_werewolf_who_picks_one_of_three_statements_at_random_lies_a_third_of_the_time(page):
    tree = page.Tree(page.game_with_lies(page.PLAIN, 0.03, page.honest_if_innocent))
    rates = page.lying(tree, tree.shares(np.ones(len(tree.moves))))
    assert rates == pytest.approx({"woke alone": 100 / 3, "woke with a partner": 100 / 3})


def as_efg(tree):
    """Gambit's text for the game. An information set is named by its number."""
    depth, endings = len(tree.paths), range(len(tree.chance))

    def lines(group, turn):
        if turn == depth:
            yield f't "" {group[0] + 1} "" {{ {" ".join(map(str, tree.pay[:, group[0]]))} }}'
            return
        branches = {move: list(rest) for move, rest in groupby(group, tree.paths[turn].__getitem__)}
        seat, number = tree.movers[turn], tree.sets[next(iter(branches))]
        place = numbers[seat].setdefault(number, len(numbers[seat]) + 1)
        yield f'p "" {seat + 1} {place} "{number}" {{ {" ".join(map(quoted, branches))} }} 0'
        for branch in branches.values():
            yield from lines(branch, turn + 1)

    numbers, quoted = [{}, {}, {}], '"{}"'.format
    starts = np.flatnonzero((tree.paths == first_of_set(tree)[tree.paths]).all(0))
    nights = np.split(endings, starts[1:])
    chances = tree.chance[starts] / tree.chance[starts].sum()
    head = " ".join(f'"{k}" {chance:.17f}' for k, chance in enumerate(chances))
    body = [line for night in nights for line in lines(night.tolist(), 0)]
    text = "\n".join(['EFG 2 R "" { "a" "b" "c" } ""', f'c "" 1 "" {{ {head} }} 0', *body])
    return text, tree.chance[starts].sum()


def first_of_set(tree):
    return np.unique(tree.sets, return_index=True)[1][tree.sets]


def by_openspiel(tree, strategies):
    import pyspiel

    text, share = as_efg(tree)  # the share of nights that are no draw
    game = pyspiel.load_efg_game(text)
    legal, waiting = {}, [game.new_initial_state()]
    while waiting:
        state = waiting.pop()
        if state.is_player_node():
            moves = [(a, int(state.action_to_string(a))) for a in state.legal_actions()]
            legal[state.information_state_string()] = moves
        waiting += [state.child(action) for action in state.legal_actions()]
    for strategy in strategies:
        table = {key: [(a, strategy[move]) for a, move in moves] for key, moves in legal.items()}
        yield share * pyspiel.nash_conv(game, pyspiel.TabularPolicy(table))


@pytest.mark.slow
@pytest.mark.parametrize("deck", [None, SWAPS])
def test_openspiel_gives_the_same_nash_conv(page, deck):
    tree = (
        page.Tree(page.game_with_lies(deck, 0.01, page.honest_if_innocent)) if deck else page.small
    )
    rng = np.random.default_rng(0)
    strategies = [tree.shares(rng.random(len(tree.moves))), *(page.cfr(tree, n) for n in (5, 3000))]
    ours = [page.nash_conv(tree, strategy) for strategy in strategies]
    assert ours == pytest.approx(list(by_openspiel(tree, strategies)), abs=1e-6)
    assert ours[0] > 0.05 > 0.01 > ours[-1]
