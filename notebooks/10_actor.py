# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 10. The actor: from a plan to a statement
#
# [The search](./09_mcts.ipynb) gives a plan: a few acts, a face and a tone. Nobody at a table talks
# like that, and nothing ties a plan to what its speaker said before. In the paper
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) an [actor](./glossary.md#actor), a large
# language model or [LLM](./glossary.md#llm), writes one coherent statement from the plan. What does
# it take to turn a plan into talk that holds together?
#
# We first build an actor that needs no LLM, and try it in **simulated** games. Its method is to
# *constrain* the search: to rule out what makes no sense, before the model is asked. Then we meet
# the paper's LLM players, and check whether an LLM says what it was told to. This page calls no
# server, and all its results are ours.

# %% tags=["parameters", "in-page"]
seed = 0
n_games = 300  # for each actor
n_players = 5
rules = "paper"
deck = []
opponents = "bayes"
checkpoint = "auto"  # the paper's Transformer, from self-play
budget = 500
workers = 2
game_number = 0  # the LLMs' game that is replayed
# Change one of these, and the LLMs play anew at OPENAI_BASE_URL.
small_model = "SmolLM2-1.7B-Instruct-q4_0"  # multimind serve --bits 4
llm_games = 5
llm_seed = 0
max_calls = 2000  # a hard cap, for all runs in the build's folder
redo_llm = False
# These need the GPT-4 logs and the llm extra.
policy_updates = 2000
policy_alpha = 4.0
policy_seed = 0
redo_policy = False

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from multimind.actor import voice
from multimind.arena import (
    Table,
    arm_results,
    arm_table,
    compare,
    estimate,
    fallback_warning,
    play_games,
    seat_rows,
    table_size,
)
from multimind.corpora import DEVELOPMENT_FOLD, part_folder, study_games
from multimind.display import (
    Replay,
    change,
    describe,
    effects_table,
    figure,
    overturned,
    panel,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import NAMES, Act, Action, Game, GameRecord, Statement, from_json, to_json
from multimind.llm import Client, Rehearsal
from multimind.paths import out_folder, product
from multimind.perceiver import perceive
from multimind.players import player
from multimind.players.llm import tactics
from multimind.players.rules_of_talk import coherent_additions
from multimind.predict import follow
from multimind.reasoner.checkpoint import self_play_model
from multimind.results import announce, report_findings, results

use_style()

# %% [markdown]
# ## From acts to words
#
# The easy half of the job is [the perceiver's](./06_perceiver.ipynb) in reverse. A reader has to
# cope with every way of saying a thing, but a writer needs only one. So each action has a few
# *templates*, sentences with a gap, such as "I don't trust …". The module's `voice` picks one at
# random for each [act](./glossary.md#act), and fills it in. Here Ann claims the Seer and opposes
# Bo, three times over.

# %% tags=["in-page"]
ANN, BO, CY = 0, 1, 2
draft = (Act(Action.POINT_AS_SEER, ANN), Act(Action.OPPOSE, BO))
rng = np.random.default_rng(seed)
for _ in range(3):
    print(voice(Statement(ANN, draft), NAMES, rng).text)

# %% [markdown]
# The words vary, and the acts stay the same. Simulated listeners read only the record behind the
# words, so the wording is for our benefit. The hard half of the job is deciding *which* acts to
# say.
#
# ## Reciting the plan
#
# The simplest actor is **literal**: it says the planned acts and nothing else. Let us seat one, and
# print all that it says in a game. `player` makes a kind of player with some options. Like the
# paper's agent, this one has no rule that ties one turn to the next, which is what
# `consistent=False` means.

# %% tags=["in-page"]
size = table_size(n_players, deck)
model = self_play_model(size) if checkpoint == "auto" else checkpoint
agent = player("multimind", checkpoint=model, budget=budget, consistent=False)
table = {"seed": seed + 9300, "n_players": n_players, "rules": rules, "deck": deck}


def print_its_talk(kind):
    for said in arm_table(kind, opponents, **table).play(0).statements:
        if said.speaker == 0:
            print("-", said.text or "(nothing)")


print_its_talk(player(agent, actor="literal"))

# %% [markdown]
# Check whether it keeps to one story, and whether you would believe it. Nothing in its
# [reward](./glossary.md#reward) asks for that. We might hope that the belief model would warn it
# off, but a model learns what *goes with* low suspicion, which need not be what *causes* it.
#
# Here is a made-up case. Suppose that listeners ignore claims altogether, and see through everyone
# by other means. An innocent player ends up suspected at 0.1, and a Werewolf at 0.5, whatever
# either says. But the innocent are likelier to say "I am the Seer". We watch twenty players.
#
# | | Innocent | Werewolves | Mean suspicion |
# |---|---|---|---|
# | Made the claim | 9 | 1 | (9 × 0.1 + 1 × 0.5) / 10 = 0.14 |
# | Did not | 5 | 5 | (5 × 0.1 + 5 × 0.5) / 10 = 0.30 |
#
# A model that hears only the talk cannot see the cards, so the best that it can learn is the last
# column. The next cell finds that column, and then compares like with like.

# %%
watched = pd.DataFrame(
    9 * [("claim", "innocent", 0.1)]
    + 1 * [("claim", "Werewolf", 0.5)]
    + 5 * [("no claim", "innocent", 0.1)]
    + 5 * [("no claim", "Werewolf", 0.5)],
    columns=["said", "card", "suspicion"],
)
for keys in (["said"], ["card", "said"]):
    show(watched.groupby(keys, as_index=False).suspicion.mean(), digits=2)

# %% [markdown]
# By the first table, the claim lowers suspicion from 0.30 to 0.14. By the second, it does nothing
# for anyone, as we arranged. The card drives both the words and the suspicion, and such a hidden
# common cause is called a *confounder*. The model has credited the words with the innocence that
# came with them. As a forecast about ordinary players, that is correct. As advice it is worthless:
# a Werewolf who takes it expects 0.14, and gets 0.5.
#
# Our simulated listeners do heed claims, but the same trap is open. A search makes it worse, since
# it tries hundreds of statements and keeps the one about which the model is most hopeful.
#
# ## A speaker with a plan
#
# In the authors' code the agent is a competent player that knows its card and its night, and the
# plan is only advice. Ours is the plain speaker `bayes`, plus a plan. First it drafts what `bayes`
# would say: its story of the night, and its opinions. The search then covers only what it could
# coherently add:
#
# 1. nothing about itself, so that the plan never claims a second card;
# 2. no card in more hands than the deck allows, and no two roles for one player;
# 3. no trusting and accusing the same player;
# 4. no believing or doubting a story that has not been told.
#
# Take Ann's draft from above, in which she claims the Seer and opposes Bo. So far only Bo has
# spoken, and he has claimed the Robber. Which of these could the plan add?
#
# | Act | Allowed? |
# |---|---|
# | Ann claims the Robber | No, by rule 1 |
# | Cy is the Seer | No, by rule 2: the deck has one Seer, and Ann has claimed it |
# | Ann supports Bo | No, by rule 3 |
# | Ann opposes Cy | No, by rule 4 |
# | Bo is a Werewolf | Yes |
# | Cy is a Villager | Yes |
#
# In code, each rule is one test. This short version has just what our case needs.


# %% tags=["in-page"]
def is_allowed(act, draft, have_told, deck):
    action, target = act
    if target == ANN:
        return False  # rule 1
    holders = [each for each in draft if each.action == action]
    if action.role and len(holders) >= deck.count(action.role):
        return False  # rule 2
    if action == Action.SUPPORT and Act(Action.OPPOSE, target) in draft:
        return False  # rule 3
    takes_a_side = action in (Action.SUPPORT, Action.OPPOSE)
    return target in have_told or not takes_a_side  # rule 4


# %% [markdown]
# We try it on the six acts, beside the module's `coherent_additions`, which has the rules in full.
# That takes Ann's [view](./glossary.md#view) of the game, so we make one in which Bo has spoken.

# %% tags=["in-page"]
bos_claim = Statement(BO, (Act(Action.POINT_AS_ROBBER, BO),))
view = replace(Game(5, shuffle=False).view(ANN), statements=(bos_claim,))
allowed, limits = coherent_additions(view, Statement(ANN, draft), story=None)
for act in [
    Act(Action.POINT_AS_ROBBER, ANN),
    Act(Action.POINT_AS_SEER, CY),
    Act(Action.SUPPORT, BO),
    Act(Action.OPPOSE, CY),
    Act(Action.POINT_AS_WEREWOLF, BO),
    Act(Action.POINT_AS_VILLAGER, CY),
]:
    ours = is_allowed(act, draft, have_told={BO}, deck=view.deck)
    assert ours == (act in allowed)
    print(f"{describe(act, ANN, NAMES):16}", "yes" if ours else "no")
print(f"In all, {len(allowed)} acts are left to choose from.")

# %% [markdown]
# Both agree with our table. The search now has fewer acts than the 38 that it began with, and
# `limits` tells it which of them may not be said together. We apply the rules *before* the search,
# and not to its result, so that none of the budget is spent on statements that would be thrown
# away.
#
# The paper does not say how closely its actor obeys the plan, so we make that an option.
#
# | Actor | Its story of the night | Its own opinions | The plan |
# |---|---|---|---|
# | `literal` | Dropped | Dropped | Any acts |
# | `obedient` | Told | Dropped | Acts that fit |
# | `advised`, the default | Told | Told | Acts that fit |
#
# Here are the last two, in the same game as before.

# %% tags=["in-page"]
for actor in ("obedient", "advised"):
    print(f"{actor}:")
    print_its_talk(player(agent, actor=actor))

# %% [markdown]
# Each now has a story of its own. Our four rules ignore the opinions of earlier turns, so either
# may still change its mind about another player from turn to turn. The option `consistent=True`,
# which is the module's default, adds rules against that.
#
# ## Does the story hold?
#
# One game proves nothing. So each actor now takes one seat in many games, on the same deals. So
# does the same speaker with no plan, as a control. Each of these four sets of games is called an
# [arm](./glossary.md#arm), and `arm_results` gives a table for each, with a row for each game. We
# count the games in which the speaker claims more than one card.

# %%
speakers = {"no plan": player(agent, search="none")}
for actor in ("literal", "obedient", "advised"):
    speakers[actor] = player(agent, actor=actor)
arms = arm_results(speakers, opponents, n_games, workers=workers, **table)

changes = {}
for name, rows in arms.items():
    changes[name] = percent_interval(rows.cards_claimed > 1)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
plot_intervals(changes, ax := panel(2.0), "games with more than one card claimed, %", line=None)
ax.set(xlim=(0, 100))
figure(
    "actors",
    f"How often each speaker changes its card, in {n_games:,} games among {opponents} at {size} seats, with 95% intervals.",
)

# %% [markdown]
# The speaker with no plan can change its card too, for a good reason: a Werewolf who learns that it
# was swapped comes clean. So that is the level to compare with, and not zero.
#
# Does it matter to the game? We compare each actor with that speaker on three measures: its wins,
# the votes that it receives, and its [true suspicion](./glossary.md#true-suspicion). The last is
# what the other players really believe of it when the talk ends, which we can read from their
# minds. `compare` makes a [paired](./glossary.md#paired) comparison, deal by deal.

# %%
effects = {name: compare(rows, arms["no plan"]) for name, rows in arms.items()}
show(
    effects_table(effects, "no plan"),
    caption="The speaker with no plan, and each actor's difference from it.",
)

# %% [markdown]
# A good actor has more wins, and fewer votes and less suspicion. An interval that spans zero shows
# no clear difference, which is not to show that there is none. The last column gives, for each
# measure, the smallest true difference that so many games would usually find. These intervals are
# not corrected for being many, so they only describe. [The next chapter](./11_significance.ipynb)
# makes proper tests.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
recited, advised = change(effects["literal"]), change(effects["advised"])
claims = {
    "reciting the plan loses games": recited.high < 0,
    "the advised actor has no clear gain or loss": advised.low < 0 < advised.high,
}
if not overturned(claims):
    prose(f"""
    Reciting the plan changes the speaker's wins by {recited:+.0f} points, although every statement
    was chosen to lower suspicion. The advised actor avoids that loss, but its change of
    {advised:+.0f} points is no clear gain.
    """)

# %% [markdown]
# An actor keeps a statement coherent, but it cannot make the model right. Whether a plan does what
# its model promises is the question of [the chapter on foresight](./12_foresight.ipynb).
#
# ## The paper's five players
#
# In the paper every player is an LLM. That is a very large [Transformer](./07_transformer.ipynb),
# whose tokens are pieces of words, and which has been trained to predict the next one. A program
# sends it a text, called a *prompt*, and gets back a reply. One such exchange is a *call*, and is
# usually paid for by the token. The LLM remembers nothing between calls, so every prompt has to
# hold the rules, the player's card and the talk so far.
#
# The paper compares its agent with four [baselines](./glossary.md#baseline), which come from
# [Jin et al. (2024)](./references.md#jin-et-al-2024), by way of the authors' code. Two of them pick
# a *tactic* before they speak. There are six: to give evidence, to accuse or to defend, each either
# honestly or deceptively.
#
# | Kind | On its turn to speak |
# |---|---|
# | `react` | One call: think, then speak |
# | `belief` | As `react`, after a call in which it writes down what it believes of everyone's card |
# | `llm-instructed` | As `belief`, and the LLM picks a tactic |
# | `rl-instructed` | As `belief`, and a trained network picks the tactic |
# | `multimind-llm` | The LLM reads the talk as acts, the [planner](./09_mcts.ipynb) chooses acts, and the LLM takes them as advice. In all else it is `belief` |
#
# So the paper's agent is built as ours is: a competent speaker, plus advice. The prompts are ours,
# and not the authors'. To see one, we *rehearse* a game: a stand-in answers every question with
# filler, and keeps what it was asked. We print the first prompt that asks for a speech. The LLMs'
# games on this page stay at the paper's table of five.

# %%
with Rehearsal() as rehearsal:
    kinds = ["bayes", "bayes", "react", "bayes", "bayes"]
    Table(kinds, seed).play(0, rehearsal)

for system, turn in rehearsal.asked:  # each prompt has two messages
    if '"speech"' in turn["content"]:
        print(turn["content"])
        message = pd.DataFrame({"system message": [system["content"]]})
        show(message, caption="The rules, which come first.", folded=True)
        break

# %% [markdown]
# A prompt is made from one seat's view, so it cannot hold another's card or thoughts. It asks for a
# reply in JSON, a format that a program can take apart. What the others said is quoted as JSON too,
# so that a line of theirs cannot be laid out to look like one of our instructions. All the prompts
# are in one file, and a seat takes your changes with the option `:prompts=FILE`.
#
# An LLM does not always do as it is asked. A reply that is unreadable or illegal is asked for
# again, up to three tries in all. After that the seat plays a **fallback**, a random legal move or
# silence, which is marked in the record and counted. Without that count, we might report the wins
# of a random player as those of an LLM. If most of a model's moves are fallbacks, or if its server
# keeps failing, the run stops.
#
# ### A policy for tactics
#
# A *policy* is a rule for choosing. That of `rl-instructed` has no labels to learn from, since
# nobody knows the right tactic. It has only the logs of **GPT-4**'s games, with the tactics that
# were used and how things ended. Learning from outcomes like that is called *reinforcement
# learning*.
#
# A network learns a value $Q(s, a)$: the reward to expect after using tactic $a$ in the state $s$.
# The policy picks the tactic with the highest value. The state is the talk and the player's own
# belief, each turned into a vector by all-MiniLM-L6-v2, a small Transformer that others trained.
# The reward comes at the end: +1, 0 or −1 for the result, less the player's share of the votes. So
# if a player wins, with one of five votes against it, the value of its last tactic is trained
# towards 1 − 1/5 = 0.8. That of an earlier tactic is trained towards the best value at the player's
# next turn, times 0.99. In this way the outcome seeps back through the game. The method is called
# *Q-learning*.
#
# There is a danger, much like the one that our search ran into. The network never plays while it
# learns, so if it overrates a tactic that the logs never try, nothing corrects it. And the policy
# picks the highest value. *Conservative* Q-learning guards against that. To the usual loss, which
# is how far $Q$ is from what it is trained towards, it adds this penalty, times a weight $\alpha$,
# where $a$ is the logged tactic and $a'$ runs over them all:
#
# $$ \ln \sum_{a'} e^{Q(s, a')} - Q(s, a) . $$
#
# Suppose that three tactics have the values 1, 0 and 2, and that the first was logged. The penalty
# is ln(e¹ + e⁰ + e²) − 1 = 2.41 − 1 = 1.41. If the network lowers the third value to 0, it is only
# 1.55 − 1 = 0.55. SciPy's `logsumexp` computes the first term.

# %%
for values in ([1, 0, 2], [1, 0, 0]):
    print(values, f"has a penalty of {logsumexp(values) - values[0]:.2f}")

# %% [markdown]
# So a tactic cannot keep a high value unless the logs support it. You have met this penalty before:
# it is the cross-entropy of a [softmax](./glossary.md#softmax) of the values, with the logged
# tactic as the label. A large $\alpha$ therefore teaches the policy to imitate. The function below
# trains it on four folds of the logs, and notes its choices in the fifth. Its rows are
# [recorded](./glossary.md#recorded).


# %%
def learn_tactics(updates, alpha, seed, quick):
    """Train on four folds of deals, and give the policy's choices in the fifth."""
    found = [(f, g, step) for f, g in study_games("gpt4") for step in tactics.steps(g)]
    held = [(game, step) for fold, game, step in found if fold == DEVELOPMENT_FOLD]
    encode = tactics.encoder()
    if quick:  # a check of the shipped policy on a few of them
        policy, held = tactics.load_policy(), held[:30]
    else:
        logged = [step for fold, _, step in found if fold != DEVELOPMENT_FOLD]
        states = encode([step.texts for step in logged])
        policy = tactics.train_policy(states, logged, alpha=alpha, updates=updates, seed=seed)
        tactics.save_policy(policy, product("data/models/tactics.safetensors"))
    q = tactics.values(policy, encode([step.texts for _, step in held]))
    return pd.DataFrame(
        {"game": game.id, "deal": game.group, "value": row.max()}
        | {"logged": tactics.TACTICS[step.tactic], "chosen": tactics.TACTICS[row.argmax()]}
        for (game, step), row in zip(held, q, strict=True)
    )


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Run it, or load its rows
choices = results(
    "llm-tactics",
    learn_tactics,
    {"updates": policy_updates, "alpha": policy_alpha, "seed": policy_seed, "quick": False},
    makes=["tactics.safetensors"],
    corpora=[part_folder("gpt4")],
    size=policy_updates,
    keep=True,
    redo=redo_policy,
)
same = percent_interval(choices.logged == choices.chosen, choices.deal)
prose(f"""
On deals that it never saw, the policy picks GPT-4's own tactic in {same:.0f} per cent of turns. Always
picking the commonest would get {100 * choices.logged.value_counts(normalize=True).max():.0f}. A heavy
penalty pulls a policy towards imitation, and we have not tested whether this one plays better.
""")

# %% [markdown]
# ## Do an LLM's words carry the plan?
#
# Templates say every planned act, and nothing more. An LLM writes better sentences, but gives no
# such promise. In the authors' code the plan reaches the actor only as a hint, and nothing checks
# the result. If the words do not carry the plan, then it is hard to credit the search with the
# agent's wins.
#
# We can check. These few recorded games seat all five kinds on a **small open LLM**, which runs on
# a laptop. In them `multimind-llm` has the literal actor, which is told to say its whole plan. The
# cell loads the games, and replays one.

# %%
PLAYED = ["react", "belief", "llm-instructed", "rl-instructed"]
PLAYED += [player("multimind-llm", actor="literal", consistent=False)]


def play_llm(model, games, seed):
    table = Table(PLAYED, seed)
    announce(f"These games will take {estimate(table, games)}.")
    with Client(model, cache=out_folder() / "llm/chapter.sqlite", max_calls=max_calls) as llm:
        played = play_games(table, games, workers=workers, llm=llm)
        return pd.DataFrame({"record": map(to_json, played)})


settings = {"model": small_model, "games": llm_games, "seed": llm_seed}
played = results("llm-games", play_llm, settings, size=llm_games, keep=True, redo=redo_llm)
games = list(map(from_json, played.record))
if caution := fallback_warning(seat_rows(games)):
    print(caution)
Replay(*follow(games[game_number]))

# %% [markdown]
# A few games rank nobody, and a small model can lose track of its own card. But they let us make a
# round trip: from a plan to words, and from the words back to acts. Suppose that the plan was
# *claims Seer* and *opposes Bo*, and that the LLM wrote "I'm the Seer, so listen to me". A reader
# finds one of the two planned acts, or 50%. That is [the perceiver's](./06_perceiver.ipynb)
# *recall*, with the plan as the label.
#
# A miss may be the actor's fault or the reader's. So we use two readers: the LLM itself, whose
# reading is stored in each statement's `acts`, and our perceiver, which is given the bare words.


# %%
def read_back(game):
    """For each planned act, whether each reader finds it in the words."""
    words = [Statement(s.speaker, None, text=s.text) for s in game.statements]
    bare = GameRecord(game.id, game.source, game.players, tuple(words))
    heard = perceive(bare).statements
    rows = []
    for said, offline in zip(game.statements, heard, strict=True):
        for act in said.planned or ():
            rows.append((game.id, act in said.acts, act in offline.acts))
    return rows


READERS = ["the LLM", "our perceiver"]
found = [row for game in games for row in read_back(game)]
acts = pd.DataFrame(found, columns=["game", *READERS])
carried = {name: percent_interval(acts[name], acts.game) for name in READERS}
show(
    pd.DataFrame({"read by": READERS, "% found": carried.values()}),
    digits=0,
    caption=f"How many of {len(acts)} planned acts are found in the words.",
)

# %% [markdown]
# The intervals are wide, since they count each game as one piece of evidence. If one reader finds
# an act that the other misses, the fault may well have been in the reading. None of this tells us
# how the paper's far larger LLM behaves. [The appendix on replication](./20_replication.ipynb) runs
# the whole paper on an LLM of your choice, and works out the bill first.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
report_findings(
    "actor",
    pd.DataFrame(
        {"comparison": f"the paper's recipe with {name}", "measure": "per cent with two cards"}
        | changes[arm]._asdict()
        | {"games": n_games}
        for arm, name in zip(
            speakers,
            ["no plan", "a literal actor", "an obedient actor", "an advised actor"],
            strict=True,
        )
    ),
)
prose(f"""
With the model `{model}`, among `{opponents}` at {size} seats, the literal actor claims more than one card
in {changes["literal"]:.0f} per cent of games. The advised actor does so in {changes["advised"]:.0f}, and
the speaker with no plan in {changes["no plan"]:.0f}.
""")
claims = {
    "the literal actor changes its card more than the advised one": changes["literal"].low
    > changes["advised"].high
}
if not overturned(claims):
    prose("""
    So a plan alone is not a statement. It takes a speaker who has a story of its own, and adds only
    what fits that story.
    """)
prose(f"""
When the LLM `{small_model}` was the actor, our perceiver found {carried["our perceiver"]:.0f} per cent
of the plan in its words, and the LLM itself found {carried["the LLM"]:.0f}.
""")

# %% [markdown]
# The agent is now complete: it perceives, reasons, plans and acts. These are the lessons of its
# last stage.
#
# - A model that learns by watching may credit words with the effect of whatever came with them. A
#   search will seek out such mistakes.
# - Constrain a search to what makes sense, and do so before it spends its budget.
# - Judge a plan against the same speaker with no plan, on the same deals.
# - When an LLM is one stage of a program, count its failures, and read its output back to see
#   whether it did what was asked.
#
# ## Further reading
#
# - [FAIR (2022)](./references.md#fair-2022) describe Cicero, which also puts a planner behind a
#   language model, and filters out messages that do not fit the plan.
# - [Jin et al. (2024)](./references.md#jin-et-al-2024) introduce the tactics, and the policy that
#   picks them.
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (second edition, 2018), teach
#   Q-learning. Its conservative form is from Kumar, Zhou, Tucker and Levine, "Conservative
#   Q-Learning for Offline Reinforcement Learning" (2020).
# - Pearl and Mackenzie, *The Book of Why* (2018), is a gentle account of confounders, and of how
#   seeing differs from doing.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Our twenty players chose their own words. Suppose instead that each tossed a coin, and claimed the
# Seer on heads. What would a model then learn of the claim, on average? Which players of
# [chapter 8](./08_training.ipynb) are like these?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The 14 innocent players and 6 Werewolves would fall evenly into the two groups. Each group would
# have a mean of (7 × 0.1 + 3 × 0.5) / 10 = 0.22, so the model would rightly learn that the claim
# does nothing. The coin cuts the tie between the card and the words, which is why experiments are
# randomised. The noisy players of self-play toss such coins. But their statements are mixed with
# many chosen ones, so they weaken the confounding and do not remove it.

# %% [markdown]
# ### Exercise 2: Predict
#
# A day has three rounds, and a seat is asked for its vote and for any night move just as for a
# speech. About how many calls does one `react` seat make in a game, and one `belief` seat?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# `react` makes three speeches, a vote and sometimes a night move, so between four and five.
# `belief` writes a note before those, which doubles it.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for kind in ("react", "belief"):
    print(kind, estimate(Table([kind] + ["random"] * 4), 100).calls / 100)

# %% [markdown]
# ### Exercise 3: Write it
#
# Our short `is_allowed` left out half of rule 2: no two roles for one player. Write a function that
# finds a breach of it. Each act has a `target`, and its `action.role` is the role that it points
# at, or `None` if it supports or opposes.


# %% tags=["attempt", "remove-output"]
def gives_two_roles(acts):
    """Whether these acts point at one player as two different roles. `act.action.role` may be None."""
    return ...


check(gives_two_roles)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Keep the distinct acts that name a role. If they have fewer targets than there are acts, some
# player was given two roles.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
def gives_two_roles(acts):
    """Whether these acts point at one player as two different roles. `act.action.role` may be None."""
    pointing = {act for act in acts if act.action.role}
    return len({act.target for act in pointing}) < len(pointing)


check(gives_two_roles)

# %% [markdown]
# ### Exercise 4: Investigate
#
# Every prompt repeats the talk so far. If the day is twice as long, is the bill twice as large?
# Find out with `estimate(Table(["react"] * 5, rounds=n), 1)`, which gives the calls and tokens of
# one game.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It is more than that. The calls grow with the rounds, and so does each prompt. So in the long run
# the tokens grow with the square of the length.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
days = {n: estimate(Table(["react"] * 5, rounds=n), 1) for n in (3, 6, 12)}
show(pd.DataFrame(days.values(), days).rename_axis("rounds").reset_index())

# %% [markdown]
# ### Exercise 5: Investigate
#
# The literal actor differs from the obedient one in two ways: it tells no story of its night, and
# its plan is free of the four rules. Can the rows in `arms` tell you which of the two matters? If
# not, design an experiment that can.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# They cannot, since the two changes always come together. It is tempting to compare the games in
# which the literal actor happened to keep to one card with those in which it did not. But that is
# watching again: the games differ in other ways too, such as how much the speaker was accused.
# Build the two missing actors, one with the story and no rules, and one with the rules and no
# story. Play all four on the same deals, and compare the pairs that differ in one thing. Such an
# experiment is called an [ablation](./glossary.md#ablation).
