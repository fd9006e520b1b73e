from dataclasses import replace
from functools import partial
from itertools import permutations, product

import numpy as np
import pytest

from multimind.arena import Table, play_until
from multimind.game import (
    Act,
    Action,
    Emotion,
    InputError,
    Report,
    Role,
    Rules,
    Statement,
    decide,
    vote_forecast,
)
from multimind.planner import (
    OBJECTIVES,
    SEARCHES,
    Decision,
    Node,
    Standpoint,
    Tree,
    decision_after,
    exhaustive,
    plan,
    textbook_mcts,
    win_chances,
)
from multimind.players import Agent
from multimind.reasoner import belief_model, load_model

ACTIONS, FACES = list(Action), list(Emotion)


def toy(value, depth=2, **options):
    """Three players. A state is each (action, target, face) so far. Its value lies in B[0, 0]."""

    def hear(statements):
        codes = [
            [(ACTIONS.index(a), to, FACES.index(s.face)) for a, to in s.acts] for s in statements
        ]
        return np.array([np.full((3, 3), value(tuple(c)) if c else 0) for c in codes], float)

    options = {"faces": [0], "tones": [0], "depth": depth, "belief": np.zeros((3, 3))} | options
    return Decision(speaker=0, hear=hear, reward=lambda b: b[:, 0, 0], **options)


def decision(checkpoint, talk, seat, n=5, **choices):
    reward = partial(OBJECTIVES["suspicion"], me=Standpoint(seat))
    model = belief_model(checkpoint)
    return decision_after(model, talk, n, opening=Statement(seat), reward=reward, **choices)


def search(problem, name, budget=500):
    return plan(problem, np.random.default_rng(0), search=name, budget=budget)


@pytest.mark.parametrize("name", ["mcts", "authors", "climb", "beam", "greedy"])
def test_the_known_best_move_is_found(name):
    def value(state):
        return 3 * (state[0] == (7, 2, 1)) + (state[1:] == ((6, 1, 1),)) + state[0][2]

    tree = search(toy(lambda s: value(s) + 3 * (s[0] == (7, 2, 0)), faces=[0, 1]), name)
    assert tree.statement.acts == ((Action.OPPOSE, 2), (Action.SUPPORT, 1))
    assert (tree.statement.face, tree.reward) == ("anger", 5)


@pytest.mark.parametrize("name", ["mcts", "climb"])
def test_silence_is_chosen_when_every_act_does_harm(name):
    assert search(toy(lambda state: -len(state)), name).statement.acts == ()


@pytest.mark.parametrize(
    "name, budget", list(product(sorted(SEARCHES.keys() - {"none"}), [1, 2, 7, 120]))
)
def test_every_search_keeps_to_its_budget(name, budget):
    tree = search(toy(len, depth=3, faces=range(8), tones=range(8)), name, budget)
    assert 0.9 * budget - 2 <= len(tree.trace) <= budget
    assert tree.reward == max(reward for _, reward in tree.trace)
    assert all(len(set(node.acts)) == len(node.acts) <= 3 for node in tree.scores)


def test_no_search_adds_nothing():
    tree = search(toy(len, faces=range(8)), "none")
    assert tree.trace == [(Node(0, 0), 0)] and tree.statement.acts == ()


@pytest.mark.parametrize("seed", range(5))
def test_rounding_does_not_break_the_climbs_ties(seed):
    def climbed(noise):
        rng = np.random.default_rng(seed)

        def value(state):  # any act about seat 2 is as good as any other
            return (1 + sum(target == 2 for _, target, _ in state)) * rng.normal(1, noise)

        tree = search(replace(toy(value, depth=3), ordered=False), "climb", 100)
        return list(tree.scores), tree.statement, [said for said, _ in tree.shortlist()]

    assert climbed(2e-7) == climbed(0)


def test_a_small_reward_can_still_be_the_best():
    problem = toy(lambda state: 1e-9 * (1 + (state[0] == (7, 2, 0))), depth=1)
    tree = search(replace(problem, ordered=False), "climb")
    assert tree.statement.acts == ((Action.OPPOSE, 2),)


def test_enumeration_agrees_with_scoring_every_statement(games):
    problem = decision("selfplay", games[0].statements[:6], 1, depth=2, faces=[2], tones=[2])
    best, tree = exhaustive(problem), search(problem, "breadth-first", 38 * 38)
    rewards = [*tree.scores.values(), tree.silence]
    assert best.statements == len(rewards) == 1 + 38 * 38
    assert (best.reward, best.average) == pytest.approx((max(rewards), np.mean(rewards)), abs=1e-5)


def test_the_authors_tree_stays_two_levels_deep(games):
    tree = search(decision("selfplay", games[0].statements[:7], 2), "authors")
    assert len(tree.expanded) == 500 and max(len(node.acts) for node in tree.expanded) == 1


@pytest.mark.parametrize("name", ["mcts", "climb"])
@pytest.mark.parametrize("n, statements", [(5, 0), (5, 200), (10, 15)])
def test_speaking_first_a_long_history_and_ten_seats(games, name, n, statements):
    model, talk = load_model("tables"), [s for game in games for s in game.statements][:statements]
    tree = search(decision("tables", talk, n - 1, n), name, 200)
    after = model.beliefs([*talk, tree.statement], n)[-1]
    assert tree.reward == pytest.approx(-after[:-1, -1].sum(), abs=1e-4)
    assert tree.reward > tree.silence


@pytest.mark.parametrize("seed, depth, budget", [(0, 3, 300), (1, 1, 200), (2, 2, 900)])
def test_batched_mcts_with_a_batch_of_one_is_the_textbooks(seed, depth, budget):
    problem = toy(lambda state: hash(state) % 997 / 997, depth, faces=[0, 1])
    plain, fast = Tree(problem, budget), Tree(problem, budget)
    rngs = [np.random.default_rng(seed) for _ in range(2)]
    textbook_mcts(plain, rngs[0])
    SEARCHES["mcts"](fast, rngs[1], batch=1)
    assert plain.trace == fast.trace and rngs[0].random() == rngs[1].random()


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("checkpoint", ["selfplay", "tables-extended"])
def test_the_fast_path_scores_as_the_plain_scorer_does(games, name, checkpoint):
    story = Report(Role.ROBBER, (3,), (Role.SEER,))
    told = Statement(1, (Act(Action.POINT_AS_ROBBER, 1),), report=story)
    choices = {"opening": told if "extended" in checkpoint else Statement(1)}
    choices["reward"] = lambda beliefs: -beliefs[:, :, 1].sum(1)
    fast, plain = (
        decision_after(model, games[1].statements[:6], 5, **choices)
        for model in (belief_model(checkpoint), load_model(checkpoint))
    )
    assert fast.cache and not plain.cache
    tree = search(fast, name, 150)
    nodes, rewards = zip(*tree.trace, strict=True)
    assert Tree(plain).score(nodes) == pytest.approx(rewards, abs=1e-4)


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("budget", [10, 200])
def test_a_search_that_stops_early_says_what_the_whole_search_would(name, budget):
    for seed in range(4):
        game, players, _ = Table(["bayes"] * 5).deal(seed)
        play_until(game, players, 4 * seed)
        problem = Agent(np.random.default_rng(seed)).problem(game.view(game.turn))
        whole, plain = Tree(problem, budget), Tree(replace(problem, cache=None))
        SEARCHES[name](whole, np.random.default_rng(seed))
        tree = plan(problem, np.random.default_rng(seed), search=name, budget=budget)
        assert tree.statement == whole.statement
        assert list(tree.scores) == list(whole.scores) and tree.left == whole.left
        assert tree.best == whole.best and tree.expanded == whole.expanded
        nodes = list(tree.scores)[:5]
        assert plain.score(nodes) == pytest.approx([tree.scores[n] for n in nodes], abs=1e-5)


def test_with_nothing_to_choose_the_model_is_asked_only_for_the_reward():
    asked = []
    problem = toy(
        lambda state: asked.append(state) or 3, opening=Statement(0, (Act(ACTIONS[0], 1),))
    )
    tree = search(problem, "none")
    assert tree.statement.acts == problem.opening.acts and not asked
    assert tree.reward == 3 and len(asked) == 1


def test_what_cannot_be_planned_is_a_clear_error():
    with pytest.raises(InputError, match="budget"):
        search(toy(len), "mcts", 0)
    with pytest.raises(InputError, match="depth"):
        toy(len, depth=0)
    with pytest.raises(InputError, match="NaN"):
        search(toy(lambda state: np.nan), "mcts")
    with pytest.raises(InputError, match="unknown search"):
        search(toy(len), "astar")


def test_a_student_can_bring_a_search():
    tree = search(toy(len), lambda tree, rng: tree.score([Node(0, 0, (3, 4))]))
    assert tree.reward == 2


def test_objectives_on_a_known_matrix():
    belief = np.array([[[0.5, 0.25, 0.25], [0.2, 0.6, 0.2], [0.3, 0.1, 0.6]]])
    assert OBJECTIVES["suspicion"](belief, Standpoint(0)) == pytest.approx(-0.5)
    assert OBJECTIVES["votes"](belief, Standpoint(0)) == pytest.approx(-(0.5 + 0.75))


@pytest.mark.parametrize("rules", Rules)
def test_the_chance_of_winning_agrees_with_the_engine(rules):
    rng = np.random.default_rng(0)
    belief, chances = rng.dirichlet(np.ones(4), (1, 4)), rng.dirichlet(np.ones(4))
    wolves = np.array([[0, 1, 0, 0], [1, 0, 0, 1], [0, 0, 0, 0], [0, 0, 1, 1]])
    forecast, wins = vote_forecast(belief[0]), np.zeros(4)
    for votes in product(*([t for t in range(4) if t != voter] for voter in range(4))):
        likely = forecast[range(1, 4), votes[1:]].prod()
        for case, chance in zip(wolves, chances, strict=True):
            cards = [Role.WEREWOLF if wolf else Role.VILLAGER for wolf in case]
            wins[votes[0]] += likely * chance * decide(cards, votes, rules).won(0)
    me = Standpoint(0, wolves, wolves[:, 0], chances, rules)
    assert OBJECTIVES["win"](belief, me) == pytest.approx(wins.max(), abs=1e-5)


@pytest.mark.parametrize(
    "cards", sorted(set(permutations(["werewolf", "tanner", "minion", "villager"], 3)))
)
def test_each_card_plays_for_its_own_win(cards):
    cards = [*map(Role, cards), Role.SEER]
    wolves, tanner = (
        np.array([[c is role for c in cards]]) for role in (Role.WEREWOLF, Role.TANNER)
    )
    on_team = np.array([cards[0] in (Role.WEREWOLF, Role.MINION)])
    me = Standpoint(0, wolves, on_team, np.ones(1), Rules.OFFICIAL, tanner)
    for votes in product(*([t for t in range(4) if t != voter] for voter in range(1, 4))):
        wanted = [decide(cards, [own, *votes], Rules.OFFICIAL).won(0) * 1.0 for own in (1, 2, 3)]
        assert win_chances(np.eye(4)[None, [1, *votes]], me)[0] == pytest.approx(wanted, abs=1e-5)
    assert (OBJECTIVES["votes"](np.ones((1, 4, 4)), me) > 0) == (cards[0] is Role.TANNER)


def test_the_sampled_chance_of_winning_is_near_the_exact_one():
    belief = np.random.default_rng(0).dirichlet(np.ones(7) / 2, (1, 7))
    belief[0, 4:] = np.eye(7)[[1, 2, 3]]  # so that only three votes have to be listed
    forecast, cards = vote_forecast(belief[0]), [Role.SEER, Role.WEREWOLF, *[Role.VILLAGER] * 5]
    wins = np.zeros(7)
    for votes in product(range(7), repeat=4):
        won = decide(cards, [*votes, 1, 2, 3], Rules.PAPER).won(0)
        wins[votes[0]] += forecast[range(1, 4), votes[1:]].prod() * won
    me = Standpoint(0, np.eye(7)[[1]], np.zeros(1), np.ones(1))
    assert (
        win_chances(belief, me, 4000)[0] == pytest.approx(wins[1:], abs=0.03) and np.ptp(wins) > 0.2
    )


@pytest.mark.parametrize("acts", [(), (Act(Action.POINT_AS_SEER, 1), Act(Action.OPPOSE, 2))])
def test_statements_that_share_a_beginning_are_not_confused(games, acts):
    choices = {"opening": Statement(1, acts), "reward": lambda beliefs: beliefs[:, 0, 1]}
    problem = decision_after(belief_model("selfplay"), games[1].statements[:6], 5, **choices)
    fast, plain = Tree(problem), Tree(replace(problem, cache=None))
    last = len(problem.acts) - 1
    for added in [(0, last, 3), (0,), (), (last,), (0, last)]:  # some were read on the way
        nodes = [Node(face, tone, added) for face, tone in product([-1, 0, 7], repeat=2)]
        assert fast.score(nodes) == pytest.approx(plain.score(nodes), abs=1e-5)
