"""The plain speaker plus a plan."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from multimind.arena import Table, play_arm, play_until, promise, training_examples
from multimind.arena.examples import beginnings
from multimind.game import ACCUSATIONS, Act, Action, Emotion, Report, Role, Statement
from multimind.planner import SEARCHES, exhaustive
from multimind.players import make_player, player
from multimind.players.signs import claims
from multimind.reasoner import Reasoner, belief_model, load_model, preset, train


def faults(said):
    """What is wrong within one statement, by the rules as a reader would put them."""
    roles = Counter(target for action, target in set(said.acts) if action.role)
    accused = {target for action, target in said.acts if action in ACCUSATIONS}
    yield from (f"two roles for {seat}" for seat, count in roles.items() if count > 1)
    yield from (f"trusts {s}" for a, s in said.acts if a is Action.SUPPORT and s in accused)
    own = {action.role for action, target in said.acts if target == said.speaker}
    if own - {said.report and said.report.role}:
        yield "a card that is not its story's"


def turn(number, n=5):
    game, players, _ = Table(["bayes"] * n).deal(number)
    play_until(game, players, number % (3 * n))
    return game.view(game.turn), players[game.turn].story


def agent(seed=0, story=None, **options):
    made = make_player(player("multimind", **options), np.random.default_rng(seed))
    made.story = story
    return made


@given(
    st.integers(0, 10**4),
    st.sampled_from(list(SEARCHES)),
    st.sampled_from([3, 5, 6]),
    st.booleans(),
)
def test_no_search_considers_an_incoherent_statement(number, search, n, obeys):
    view, story = turn(number, n)
    options = {
        "search": search,
        "budget": 60,
        "depth": 4,
        "actor": "obedient" if obeys else "advised",
    }
    tree = agent(number, story, **options).think(view)
    opening, claimed = tree.problem.opening, claims(view)
    for node in tree.scores:
        said = tree.problem.statement(node)
        assert list(faults(said)) == [] and said.acts[: len(opening.acts)] == opening.acts
        for action, target in said.acts[len(opening.acts) :]:
            assert target != view.seat and (action.role or claimed[target])
            assert not action.role or Counter(a for a, _ in said.acts)[action] <= view.deck.count(
                action.role
            )


def test_it_keeps_to_the_story_that_it_told():
    view, _ = turn(7)
    seat, other = view.seat, view.others[0]
    story = Report(Role.SEER, (other,), (Role.WEREWOLF,))
    view = replace(view, night=story, statements=(Statement(other, report=Report(Role.ROBBER)),))
    allowed = set(agent(story=story, actor="obedient").problem(view).acts)
    assert {act for act in allowed if act.target == other} == {Act(Action.OPPOSE, other)}
    assert not any(act.action.role is Role.SEER or act.target == seat for act in allowed)


def test_with_an_empty_plan_it_plays_the_games_of_bayes():
    def adds_nothing(tree, rng):
        tree.score([tree.problem.stems[rng.integers(64)]])

    assert play_arm(player("multimind", search=adds_nothing, consistent=False), games=30).equals(
        play_arm("bayes", games=30)
    )


def test_it_changes_its_card_as_rarely_as_bayes_and_the_literal_actor_does_not():
    kinds = [
        "bayes",
        "multimind:budget=20",
        "multimind:budget=20:actor=literal:checkpoint=selfplay",
    ]
    plain, planned, literal = ((play_arm(k, games=50).cards_claimed > 1).mean() for k in kinds)
    assert planned <= plain + 0.05 and literal > plain + 0.2


@pytest.mark.parametrize("number", [0, 6, 13])
def test_the_model_scores_the_statement_as_it_will_be_heard(number):
    view, story = turn(number)
    planner = agent(number, story, budget=80)
    tree = planner.think(view)
    [heard] = planner.belief_model(view).beliefs([[*view.statements, planner.chosen(tree)]], 5)
    assert tree.belief(tree.best) == pytest.approx(heard, abs=1e-4)


def test_enumeration_keeps_to_the_limits():
    problem = agent(emotions="none", depth=2).problem(turn(8)[0])
    pairs = [(a, b) for a in range(len(problem.acts)) for b in range(len(problem.acts)) if a != b]
    fitting = [pair for pair in pairs if pair[1] not in problem.barred(pair[:1])]
    assert exhaustive(problem).statements == 1 + len(problem.acts) + len(fitting) < len(pairs)


def test_reading_faces_and_showing_them_are_separate():
    view, _ = turn(0)
    view = replace(
        view, night=Report(Role.WEREWOLF, ()), statements=(Statement(3, face=Emotion.FEAR),)
    )
    reading, blind = (agent(tell=0.9, reads=reads).suspicion(view)[3] for reads in (True, False))
    assert reading > blind == agent().suspicion(view)[3]
    faces = {
        shows: [agent(k, tell=0.9, shows=shows, budget=20).speak(view).face for k in range(12)]
        for shows in (True, False)
    }
    assert faces[False].count(Emotion.FEAR) >= 9 > faces[True].count(Emotion.FEAR)


def test_an_untrained_model_is_new_in_each_game_and_drawn_as_torch_draws():
    view, _ = turn(9)
    first, again, other = (
        agent(seed, checkpoint="untrained").belief_model(view).beliefs([view.statements], 5)
        for seed in (0, 0, 1)
    )
    assert (first == again).all() and not np.allclose(first, other, atol=0.01)
    config = load_model("counterfactual").config
    torch_spread = np.mean(
        [Reasoner(config, seed=k).beliefs([view.statements], 5).std() for k in range(5)]
    )
    assert first.std() == pytest.approx(torch_spread, rel=0.5)


def test_counterfactual_labels_are_what_listeners_would_believe(games):
    config, game = preset("tiny", extended=True, turns=True), games[0]
    [example] = training_examples(Table(game.kinds, 99), 1, config, counterfactual=True)
    labels = example.labels
    ends = Reasoner(config).tokenize(game.statements)[1]
    assert labels[ends - 1] == pytest.approx(np.array(game.suspicion), abs=1e-3)
    silent = Table(["silent", *game.kinds[1:]], 99, suspicion=True).play(0)
    assert labels[0] == pytest.approx(np.array(silent.suspicion[0]), abs=1e-3)
    story, acts = Report(Role.VILLAGER), (Act(Action.POINT_AS_VILLAGER, 0), Act(Action.OPPOSE, 1))
    parts = [(s.report, len(s.acts)) for s in beginnings(Statement(0, acts, report=story))]
    assert parts == [(None, 0), (story, 1)]
    model = Reasoner(config)
    history = train(
        model,
        [example] * 8,
        [example],
        changes=30,
        epochs=9,
        warmup=1,
        progress=False,
    )
    assert history[-1]["validation"] < history[0]["validation"]


def test_our_model_sees_silence_and_the_papers_does_not():
    talks = [[], [Statement(0)]]
    before, after = belief_model("counterfactual").beliefs(talks, 5)[:, 1:, 0].mean(1)
    assert after > before + 0.02
    assert np.ptp(load_model("selfplay").beliefs(talks, 5), axis=0).max() == 0


def test_our_model_keeps_more_of_its_promises_than_the_papers():
    def shortfall(kind):
        found = [promise(player(kind, budget=100), number, seed=5) for number in range(45)]
        return np.mean([each["plan_true"] - each["plan_predicted"] for each in found])

    assert shortfall("multimind") < 0.5 * shortfall("multimind:checkpoint=selfplay")
