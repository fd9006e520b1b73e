# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 16. Vote forecasts: learning from five corpora at once
#
# [The last chapter](./15_calibration.ipynb) fitted a forecaster to one corpus at a time, and
# tested it on more of the same players. A model of minds should also work on minds that it has not
# met. Here we add two corpora of another game, Mafia, and learn one forecaster from all five. Is
# it better at home? And what is left of it on a corpus that it has never seen? Every game that we
# score is **real**: played by people, or by LLMs.

# %% tags=["parameters"]
seed = 0  # for the last exercise's intervals
players = ["Ann", "Bo", "Cy", "Dee"]
talk = [
    "Ann: Cy has been very quiet.",
    "Cy: I'm just a bystander. Ann is pushing too hard.",
    "Bo: I agree with Ann, Cy is mafia.",
    "Dee: Let's vote for Cy.",
]
# The recorded experiments. They need the corpora.
corpus_folds = [0, 1, 2, 3, 4]
left_out = ["gpt4", "youtube", "ego4d", "mafiascope", "llmafia"]

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from multimind.corpora import corpus_folder, part_folder, read_meanings, study_games
from multimind.display import (
    belief_map,
    bootstrap_interval,
    figure,
    interval,
    mean_interval,
    overturned,
    panel,
    percent_interval,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import fit_pooled
from multimind.forecast import Pooled, Talk, fit_keywords, scored_votes, top_suspects
from multimind.forecast.counts import pair_features
from multimind.forecast.logit import fit_logit, logit_forecast
from multimind.game import Act, Action, GameRecord, Report, Role, Source, Statement
from multimind.paths import product
from multimind.perceiver import Reading, fit_classifier
from multimind.players.planning import one_thread
from multimind.predict import predict
from multimind.results import results

use_style()

# %% [markdown]
# ## Five corpora
#
# In Mafia, the table talks and votes one player out each day, and the Mafia kills another each
# night. We treat each day as a game of its living players. A forecast may use that day's talk and
# the talk of earlier days, but no vote and no role.
#
# | Corpus | Players | Game | Kept together in a fold |
# |---|---|---|---|
# | GPT-4 ([Jin et al., 2024](./references.md#jin-et-al-2024)) | GPT-4 | One Night | A deal |
# | YouTube ([Lai et al., 2023](./references.md#lai-et-al-2023)) | A group of friends, on film | One Night | A video |
# | Ego4D ([Lai et al., 2023](./references.md#lai-et-al-2023)) | Other people, on film | One Night | A video |
# | MafiaScope ([Karpov, 2026](./references.md#karpov-2026)) | DeepSeek or gpt-4o-mini | Mafia | A game |
# | LLMafia ([Eckhaus et al., 2025](./references.md#eckhaus-et-al-2025)) | People in typed chat, and one LLM whose votes we leave out | Mafia | A game |
#
# ## The pooled forecaster
#
# This model is **ours**, and is not a Transformer. It is what `multimind predict` uses. Here it is
# on a few lines of our own.

# %%
lines = [line.split(": ", 1) for line in talk]
said = tuple(Statement(players.index(name), None, text=text) for name, text in lines)
day = GameRecord("example", Source.PEOPLE, tuple(players), said, earlier=())
print(*talk, sep="\n")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
belief_map(predict(day), players, ax := panel(3.2, 3.6))
ax.set(xlabel="votes for", ylabel="voter")
figure(
    "pooled-example",
    "The chance that each row's player votes for each column's, after these lines.",
)

# %% [markdown]
# It works in three steps.
#
# 1. **Events.** Each statement does something to each other player: it names them, opposes them,
#    urges a vote on them, and so on. Most events come from [the perceiver](./04_perceiver.ipynb).
#    The rest come from a learned *lexicon*, which scores the words around a name by how often a
#    speaker who used them went on to vote for that player.
# 2. **Features.** For a voter $i$ and a target $j$, we add up each kind of event from $i$ to $j$,
#    from $j$ to $i$, and from everyone else to $j$. Old events fade. Call the list of these sums
#    $x_{ij}$.
# 3. **A [conditional logit](./glossary.md#conditional-logit)** turns them into the chance that $i$
#    votes for $j$:
#
# $$ P_{ij} \propto \exp\big( (w + d_s) \cdot x_{ij} \big) $$
#
# All corpora share the weights $w$. Each kind of game $s$, such as people playing Mafia, adds its
# own $d_s$, which a penalty holds near zero. So a small corpus borrows from the large ones, and a
# kind with no games at all still has $w$. This is called **partial pooling**.
#
# There are three lists of features, each holding the one before. Every kind of game picks its list
# by [cross-validation](./glossary.md#cross-validation) *within* the training folds, so the choice
# cannot flatter the score.

# %% [markdown]
# ## New games of a known corpus
#
# For each fold, we fit everything to the other four: the perceiver, the lexicon, the choice of
# features and the weights. The [baseline](./glossary.md#baseline) is the last chapter's count of
# keywords, with "mafia" added, fitted to the same folds of the corpus at hand. For YouTube and
# Ego4D we again use the first 80% of the talk.

# %%
PARTS = {"gpt4": "GPT-4", "youtube": "YouTube", "ego4d": "Ego4D"}
PARTS |= {"mafiascope": "MafiaScope", "llmafia": "LLMafia"}
FILMED = ["youtube", "ego4d"]


@cache
def games_of(part):
    return [(fold, game, Talk(game)) for fold, game in study_games(part)]


@cache
def labelled_talk():
    games = [
        (p, f, Reading(game)) for p in FILMED for f, game, _ in games_of(p) if game.annotations
    ]
    return games, read_meanings([reading.record for _, _, reading in games])


def fit_to(parts, folds):
    """The whole forecaster, from its perceiver up, on these folds of these corpora."""
    readings, meanings = labelled_talk()
    classifier = fit_classifier([r for p, f, r in readings if p in parts and f in folds], meanings)
    games = [each for part in parts for each in games_of(part) if each[0] in folds]
    with one_thread():
        return fit_pooled(games, classifier)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# What is asked in each game, and the rows of its answers
def questions(part, game):
    """What is forecast in a game, as (task, statements heard, each player's choice)."""
    share = 0.8 if part in FILMED else 1
    if game.statements and scored_votes(game):
        yield "votes", round(share * len(game.statements)), scored_votes(game)
    for heard, suspects in enumerate(top_suspects(game), 1):
        yield "top suspects", heard, suspects


def keywords_for(task, parts, folds):
    return fit_keywords(
        (game.statements[:heard], game.players, choices)
        for part in parts
        for fold, game, _ in games_of(part)
        for asked, heard, choices in questions(part, game)
        if fold in folds and asked == task
    )


def scored(part, games, pooled, keywords=None):
    """One row for each choice, with the chance that each forecaster gave it."""
    for fold, game, heard_talk in games:
        # For people, the belief after each statement is the vote that they would cast then.
        beliefs = pooled.beliefs(heard_talk) if part in FILMED or game.suspicion else None
        for task, heard, choices in questions(part, game):
            at_the_end = task == "votes" and part not in FILMED
            ours = pooled.votes(heard_talk) if at_the_end else beliefs[heard]
            theirs = keywords(task)(game.statements[:heard], game.players) if keywords else ours
            about = {"part": PARTS[part], "task": task, "fold": fold, "group": game.group}
            about |= {"game": game.id, "heard": heard}
            setting = heard_talk.setting + ("" if task == "votes" else " suspects")
            for player, target in choices:
                yield about | {
                    "player": player,
                    "features": pooled.chosen[setting],
                    "chance": 1 / (len(game.players) - 1),
                    "keywords": theirs[player, target],
                    "pooled": ours[player, target],
                    "favourite": float(ours[player].argmax() == target),
                }


# %%
def cross_validate(folds):
    """The rows marked `shipped` are no test. A later build replays them, as a check on the rest."""
    rows, file = [], "pooled"
    for fold in folds:
        others = set(range(5)) - {fold}
        pooled = fit_to(PARTS, others)
        for part in PARTS:
            like = FILMED if part in FILMED else [part]
            keywords = cache(
                lambda task, like=like, others=others: keywords_for(task, like, others)
            )
            held_out = [each for each in games_of(part) if each[0] == fold]
            rows += [row | {"model": "fold"} for row in scored(part, held_out, pooled, keywords)]
    if folds:
        fit_to(PARTS, range(5)).save(file := product("data/models/pooled.safetensors"))
    for part in PARTS:
        few = [(fold, game, Talk(game)) for fold, game in study_games(part)[:4]]
        rows += [row | {"model": "shipped"} for row in scored(part, few, Pooled.load(file))]
    return pd.DataFrame(rows)


# %%
CORPORA = [*map(part_folder, PARTS), corpus_folder("among-us-targets")]
rows = results(
    "forecasts-folds",
    cross_validate,
    {"folds": corpus_folds},
    models=["perceiver"],
    makes=["pooled.safetensors"],
    corpora=CORPORA,
    sample={"folds": []},
)


# %%
def lead(case, over="keywords"):
    """The nats a choice that the pooled forecaster saves. Above zero is better."""
    return mean_interval(case[over] - case.pooled, case.group)


# %%
def by_case(rows):
    """Each corpus's votes, and MafiaScope's top suspects, as log losses."""
    losses = rows.assign(**{m: -np.log(rows[m]) for m in ("chance", "keywords", "pooled")})
    names = losses.part.where(losses.task == "votes", losses.part + ", top suspects")
    return dict(list(losses.groupby(names, sort=False)))


def summary(cases):
    return pd.DataFrame(
        {"games": name, "choices": len(case), **case[["chance", "keywords"]].mean()}
        | {"pooled": interval(case.pooled, case.group), "saves on keywords": lead(case).text()}
        | {"favourite is right, %": percent_interval(case.favourite, case.group).text(0)}
        for name, case in cases.items()
    )


home = by_case(rows[rows.model == "fold"])
show(
    summary(home),
    digits=2,
    caption="Log losses in nats, where lower is better. Intervals are clustered by deal, video or game.",
)


# %% [markdown]
# The *top suspects* are what MafiaScope's players said in private, and
# [the next chapter](./17_minds.ipynb) is about those. We designed the events, the lists and the
# penalties while looking at folds 0 and 1.
#
# ## What limits the forecast of people?
#
# Is it our hearing, or is the vote not in the talk? As in [the ceiling](./10_ceiling.ipynb), we hand
# a forecaster better and better inputs. This one is a plain conditional logit on counts, so that its
# inputs can be swapped. First the annotators' accusations and claims, with their model-labelled
# targets, take the place of the perceiver's. Then it gets what no listener could know.


# %%
def as_labelled(said, meant):
    acts = [Act(Action.POINT_AS_WEREWOLF, seat) for seat in meant.werewolves]
    acts += [Act(Action.OPPOSE, seat) for seat in meant.liars]
    claims = [Report(Role(card)) for card in meant.claims if card in list(Role)]
    return replace(said, acts=tuple(acts), report=claims[0] if claims else None, urges=())


def secrets(game):
    """[voter, target, feature]: who held which Werewolf cards, and how the *others* voted."""
    n, cast = len(game.players), np.zeros((len(game.players),) * 2)
    cast[tuple(zip(*scored_votes(game), strict=True))] = 1
    wolves = [
        np.array([c is Role.WEREWOLF for c in cards or [None] * n])
        for cards in (game.dealt, game.final)
    ]
    cards = [np.outer(voter, wolf) for wolf in wolves for voter in (np.ones(n), wolves[0])]
    return np.dstack(cards), (cast.sum(0) - cast)[..., None]


# %%
def inputs(reading, classifier, meanings):
    game, n = reading.record, len(reading.record.players)
    heard = reading.perceived(classifier).statements
    labelled, cut = list(map(as_labelled, heard, meanings[game.id])), round(0.8 * len(heard))
    ours, theirs = pair_features(heard[:cut], n), pair_features(labelled[:cut], n)
    whole, (cards, votes) = pair_features(heard, n), secrets(game)
    return {
        "our perceiver": ours,
        "the labels instead": theirs,
        "both": np.dstack([ours, theirs]),
        "ours, and the cards": np.dstack([ours, cards]),
        "ours, to the end of the talk": whole,
        "ours, and the others' votes": np.dstack([ours, 3 * votes]),
    }


# %%
def ceilings(folds):
    readings, meanings = labelled_talk()
    usable = [(f, r) for _, f, r in readings if r.record.id in meanings and scored_votes(r.record)]
    for fold in folds:
        classifier = fit_classifier([r for _, f, r in readings if f != fold], meanings)
        games = [(f, r.record, inputs(r, classifier, meanings)) for f, r in usable]
        for name in games[0][2]:
            weights = fit_logit([(x[name], scored_votes(g)) for f, g, x in games if f != fold], 0.1)
            for _, game, x in (each for each in games if each[0] == fold):
                chances, guess = logit_forecast(x[name], weights), 1 / (len(game.players) - 1)
                for vote in scored_votes(game):
                    yield name, game.group, game.id, vote[0], np.log(chances[vote] / guess)


# %%
def ceiling_rows(folds):
    return pd.DataFrame(ceilings(folds), columns=["hears", "group", "game", "voter", "saved"])


options = {"corpora": [*CORPORA[1:3], CORPORA[-1]], "sample": {"folds": corpus_folds[:1]}}
limits = results(
    "forecasts-ceilings", ceiling_rows, {"folds": corpus_folds}, models=["perceiver"], **options
)
saves = limits.pivot(index=["group", "game", "voter"], columns="hears", values="saved")
videos = saves.index.get_level_values("group")
adds = {
    name: mean_interval(saves[name] - saves["our perceiver"], videos)
    for name in limits.hears.unique()
}
table = [(name, mean_interval(saves[name], videos), gain) for name, gain in adds.items()]
columns = ["it hears", "saves on chance", "beyond our perceiver"]
show(
    pd.DataFrame(table, columns=columns),
    caption=f"Nats a vote, over {len(saves)} votes by people on film.",
)

# %% [markdown]
# ## A corpus that it has never seen
#
# Folds of one corpus share their players and their habits. So now we leave out a whole corpus, fit
# the forecaster and the keywords to the other four, and score them on all of the fifth. Only the
# weights are new to it: we had seen two folds of every corpus when we designed the model.


# %%
def leave_out(parts):
    rows = []
    for part in parts:
        others = [other for other in PARTS if other != part]
        keywords = keywords_for("votes", others, range(5))
        rows += scored(part, games_of(part), fit_to(others, range(5)), lambda task, k=keywords: k)
    return pd.DataFrame(rows)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Run it, and draw the figure
models = ["perceiver", "pooled"]  # these rows are stale once the recipe gives another model
away = results("forecasts-left-out", leave_out, {"parts": left_out}, models=models, corpora=CORPORA)
away, ax = by_case(away), panel(3.2)
names = [name for name in PARTS.values() if name in away]
for shift, label, cases, marker in [(-0.12, "seen", home, "o"), (0.12, "never seen", away, "s")]:
    mean, low, high = np.array([lead(cases[name], "chance") for name in names]).T
    places = np.arange(len(names)) + shift
    ax.errorbar(mean, places, xerr=[mean - low, high - mean], fmt=marker, label=f"corpus {label}")
ax.axvline(0, color="grey", lw=0.8)
ax.set_yticks(range(len(names)), names)
ax.set(xlabel="nats a vote saved on chance", ylim=(len(names) - 0.5, -0.5))
ax.legend(loc="lower center", bbox_to_anchor=(0.45, 1), ncols=2, columnspacing=0.6)
figure(
    "strangers",
    "How far the forecaster beats chance, with 95% intervals. Leaving a corpus out costs a lot for LLMs, and little for people.",
)
show(summary(away), digits=2, caption="The corpora left out, in numbers.", folded=True)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
overturned(
    {
        "it beats the keywords on every corpus": all(lead(c).mean > 0 for c in home.values()),
        "the labels add less than the end of the talk": adds["both"].mean
        < adds["ours, to the end of the talk"].mean,
        "it beats chance on corpora left out": all(
            lead(c, "chance").mean > 0 for c in away.values()
        ),
    }
)


together = adds["ours, and the others' votes"]


def saved(cases, name, over="keywords"):
    return lead(cases[name], over).text() if name in cases else "not run"


prose(f"""
At home it is better than the keywords, and clearly so for LLMs. It saves {saved(home, "GPT-4")}
[nats](./glossary.md#nat) a vote for GPT-4, and {saved(home, "MafiaScope")} in MafiaScope. For
people the gain is small, and could be nothing: {saved(home, "YouTube")} on YouTube and
{saved(home, "LLMafia")} in LLMafia. Ego4D has too few votes to show that it beats even chance.

For people, the limit is not mainly our hearing. The labels, added to our perceiver, change the saving by
{adds["both"]:.3f}, and knowing the cards by {adds["ours, and the cards"]:.3f}. The last fifth of the
talk is worth {adds["ours, to the end of the talk"]:.3f}, and the others' votes
{together:.3f}. People's votes are settled late, and together. On folds 0 and
1 we also tried boosted trees, a small neural network, following claimed cards through the swaps, and
features of who is allied with whom. None gained more than about 0.01.

Away from home it still beats chance, by {saved(away, "LLMafia", "chance")} in LLMafia. On GPT-4
its favourite is right about as often as before, but it no longer knows how *sure* it may be, and
the simple keywords travel better. Expect these weaker figures on games of your own.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# In the conditional logit, what happens as the penalty on $d_s$ grows without limit? And if the
# penalty on $w$ does instead?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With every $d_s$ held at zero, all kinds of game share one model, which is complete pooling. With
# $w$ held at zero, each learns alone, and a new kind of game gets no forecast better than chance.

# %% [markdown]
# ### Exercise 2: Write it
#
# Write the fading sum that the features are made of.


# %% tags=["attempt", "remove-output"]
def faded_sum(events, fade):
    """The sum of a list of amounts, oldest first. Each later one multiplies those before by `fade`."""
    return ...


check(faded_sum)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Keep a running total. Fade it *before* adding each new amount, so that the latest event counts in
# full.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def faded_sum(events, fade):
    """The sum of a list of amounts, oldest first. Each later one multiplies those before by `fade`."""
    total = 0
    for amount in events:
        total = fade * total + amount
    return total


check(faded_sum)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Are the later days of Mafia easier to forecast than the first? Take care: they also have fewer
# players.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Fewer players lower every loss, so compare the share of chance's loss that is saved. By that
# measure the LLMs are much easier to forecast on later days. For people the two intervals overlap.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Fewer players lower every loss, so compare the share of chance's loss that is saved.
def share_saved(losses):
    chance, pooled = losses.mean(0)
    return 100 * (1 - pooled / chance)


for name in ("MafiaScope", "LLMafia"):
    for is_first, each in home[name].groupby(home[name].game.str.endswith("/day1")):
        losses = each[["chance", "pooled"]]
        share = bootstrap_interval(share_saved, losses, each.group, draws=200, seed=seed)
        print(f"{name}, {'the first day' if is_first else 'later days'}: {share.text(0)} per cent")
