# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 14. Calibration: does the model predict real votes?
#
# The whole agent rests on its [belief matrix](./glossary.md#belief-matrix) tracking what the others
# think, and the paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) never checks it
# against what they do. We cannot look inside a real player, but we can see whom they vote for. So
# we turn the matrix into a forecast of the vote, and score it on **simulated** players, on **LLMs**
# and on **people**.
#
# A forecast of 60% is neither right nor wrong, whatever happens. This chapter teaches how to judge
# such forecasts all the same: by a score that rewards honesty, by whether 60% comes true 60% of the
# time, and on players whom the forecaster has never met. All the scores are ours.

# %% tags=["parameters"]
seed = 0
n_games = 100  # simulated, and played in this run
n_players = 5
rules = "paper"
deck = []
opponents = "bayes"
checkpoint = "auto"  # the paper's Transformer, from self-play
reasoner = ""  # FILE:NAME, for a belief model of your own
games_file = ""  # more games to forecast, such as an LLM's
workers = 2
# The recorded experiments, on real games. They need the corpora.
corpus_folds = [0, 1, 2, 3, 4]
corpus_epochs = 25
corpus_seed = 0
all_corpus_games = False  # True uses all of your copy, in new folds

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import math
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from joblib import Parallel, delayed
from statsmodels.stats.multitest import multipletests

from multimind.arena import arm_table, play_games
from multimind.corpora import (
    DEVELOPMENT_FOLD,
    FOLDS,
    corpus_folder,
    part_folder,
    read_games,
    read_meanings,
    study_games,
)
from multimind.display import (
    figure,
    mean_interval,
    overturned,
    panels,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import fine_tune, fit_pooled
from multimind.forecast import Pooled, Talk, fit_keywords, scored_votes, top_suspects
from multimind.forecast.counts import pair_features
from multimind.forecast.logit import fit_logit, logit_forecast
from multimind.game import Act, Action, InputError, Report, Role
from multimind.paths import product
from multimind.perceiver import Reading, fit_classifier, perceive
from multimind.players import player
from multimind.players.planning import one_thread
from multimind.reasoner import (
    Reasoner,
    belief_model,
    first_part,
    load_model,
    preset,
    save_model,
    transformer_forecast,
)
from multimind.reasoner.checkpoint import self_play_model
from multimind.results import announce_run, report_findings, results, seconds_a_game

use_style()

# %% [markdown]
# ## How to score a forecast
#
# Suppose that Ann's row of the belief matrix is [0.2, 0.4, 0.2, 0.1, 0.1]. We do not expect her to
# vote for herself, so we strike out the first entry, and divide the rest by their sum, 0.8. Our
# forecast is then 0.5 for Bo, 0.25 for Cy, and 0.125 each for Dee and Eli.
#
# She votes for Cy. As in [chapter 8](./08_training.ipynb), we charge the forecast its
# [log loss](./glossary.md#log-loss), which is $-\ln p$ for the probability $p$ that it gave to what
# happened. That is −ln 0.25 = 1.39 [nats](./glossary.md#nat). A vote for Bo would have cost 0.69,
# and one for Dee 2.08. An even guess among four always loses 1.39, and we call that forecaster
# **chance**.
#
# Why take a logarithm? It would be simpler to award $p$ itself. But suppose that our forecast is
# exactly right, so that Ann does vote for Bo half of the time. A boaster takes the same forecast,
# and moves nearly everything on to the favourite. Here is what each gets on average.
#
# | Forecast | Mean $p$ of the vote cast | Mean log loss |
# |---|---|---|
# | Honest: 0.5, 0.25, 0.125, 0.125 | 0.5² + 0.25² + 2 × 0.125² = 0.34 | 0.5 × 0.69 + 0.25 × 1.39 + 0.25 × 2.08 = 1.21 |
# | Boastful: 0.97, 0.01, 0.01, 0.01 | 0.5 × 0.97 + 0.5 × 0.01 = 0.49 | 0.5 × 0.03 + 0.5 × 4.61 = 2.32 |
#
# The simple score prefers the boaster, while by the log loss it does worse than knowing nothing. If
# the true chances are $q$, the mean log loss is
#
# $$ -\sum_j q_j \ln p_j , $$
#
# which is [chapter 7's](./07_transformer.ipynb) cross-entropy, and is lowest when $p = q$. A score
# that is best for the honest forecast is called [proper](./glossary.md#proper-score).

# %%
honest, boastful = np.array([[0.5, 0.25, 0.125, 0.125], [0.97, 0.01, 0.01, 0.01]])
for p in (honest, boastful):
    print(f"mean p {honest @ p:.2f}, mean log loss {honest @ -np.log(p):.2f}")

# %% [markdown]
# Those are the table's numbers. The honest forecast **saves** 1.386 − 1.213 = 0.17 nats on chance.
# To get a feel for a saving, exponentiate it: $e^{0.17}$ is about 1.2, so this forecaster typically
# gives the real vote 1.2 times the probability that chance does.
#
# In code, a *forecaster* is a function from the public talk and the players' names to a matrix of
# probabilities. No card, vote or private word is ever an input. The next function lets some
# forecasters hear a `share` of one game's talk, and writes down what they say.


# %%
def chance(talk, players):
    return (1 - np.eye(len(players))) / (len(players) - 1)


def forecast_rows(game, share, forecasters):
    """One row for each method, voter and possible target."""
    for method, forecaster in forecasters.items():
        chances = forecaster(first_part(game.public(), share), game.players)
        for voter, voted in game.cast_votes():
            card = game.final[voter] if game.final else None
            about = {"game": game.id, "group": game.group or game.id, "percent": round(100 * share)}
            about |= {"method": method, "voter": voter, "team": card.team if card else "unknown"}
            for target in set(range(len(game.players))) - {voter}:
                p = float(f"{chances[voter, target]:.3g}")
                yield about | {"target": target, "voted": int(target == voted), "p": p}


# %% [markdown]
# Some games are hard for every forecaster, so we always compare two on the *same* votes.
# `losses_of` lines their losses up, and `saves` takes the mean difference. Above zero is better.
# Votes in one game, deal or video are not independent, so every interval is
# [clustered](./glossary.md#clustered-interval) by that `group`.


# %%
def losses_of(rows):
    """A row for each vote, with a column for each method's log loss."""
    keys = ["part", "percent", "group", "game", "voter"]
    given = rows[rows.voted == 1].pivot(index=keys, columns="method", values="p")
    return (-np.log(given.clip(lower=1e-6))).reset_index()


def saves(losses, method, rival="chance"):
    return mean_interval(losses[rival] - losses[method], losses.group)


# %% [markdown]
# ## Simulated votes
#
# We begin where a model should do best. The agent takes one seat and plans with the model, and the
# same model then forecasts the other players' votes from the whole talk. `transformer_forecast`
# makes a forecast of any belief model, by striking out and rescaling as we did for Ann.

# %%
settings = {"seed": seed + 600, "n_players": n_players, "rules": rules, "deck": deck}
is_yours = bool(reasoner) or checkpoint != "auto"
size = arm_table("bayes", opponents, **settings).size
model = (reasoner or checkpoint) if is_yours else self_play_model(size)
table = arm_table(player("multimind", checkpoint=model), opponents, **settings)
announce_run(f"{n_games:,} games", n_games * seconds_a_game(table) / workers)

forecasters = {"chance": chance, "model": partial(transformer_forecast, belief_model(model))}
live = [
    {"part": f"simulated: {opponents}"} | row
    for number, game in enumerate(play_games(table, n_games, workers=workers, progress=False))
    for row in forecast_rows(game, 1, forecasters)
    if row["voter"] != number % size  # the agent's own seat
]
for game in map(perceive, read_games(games_file)) if games_file else ():
    live += [{"part": "from your file"} | row for row in forecast_rows(game, 1, forecasters)]
simulated = dict(list(losses_of(pd.DataFrame(live)).groupby("part")))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
show(
    pd.DataFrame(
        {"voters": name, "votes": len(each), "chance loses": each.chance.mean()}
        | {"the model loses": each.model.mean(), "it saves": saves(each, "model")}
        for name, each in simulated.items()
    ),
    digits=2,
    caption=f"Nats a vote, for the model {model}. The simulated table has {size} seats.",
)

# %% [markdown]
# The shipped models learned from `bayes`, so a good score among `bayes` says only that they
# learned. Set `opponents` to `cloned` to try players that they have not met. But the test that
# matters is on real players.
#
# ## Real votes
#
# We have five collections of real games, or *corpora*. The last two are of Mafia, a longer game of
# the same family, in which the table votes one player out each day. We treat each such day as a
# game of its living players.
#
# | Corpus | Players | Game | One cluster is |
# |---|---|---|---|
# | GPT-4 ([Jin et al., 2024](./references.md#jin-et-al-2024)) | GPT-4 | One Night | A deal |
# | YouTube ([Lai et al., 2023](./references.md#lai-et-al-2023)) | Friends, on film. One person plays in most of the games | One Night | A video |
# | Ego4D ([Lai et al., 2023](./references.md#lai-et-al-2023)) | Other people, on film. Their votes are few, and often unclear | One Night | A video |
# | MafiaScope ([Karpov, 2026](./references.md#karpov-2026)) | DeepSeek or gpt-4o-mini | Mafia | A game |
# | LLMafia ([Eckhaus et al., 2025](./references.md#eckhaus-et-al-2025)) | People in typed chat, and one LLM whose votes we leave out | Mafia | A game |
#
# A cluster's votes stay in one fold, and count as one piece of evidence. Real games have their own
# tables, so this chapter's seats, rules and opponents play no part from here on.
#
# ### The rivals
#
# Our [baseline](./glossary.md#baseline) counts **keywords**. It notes each sentence that names a
# player, and whether it also has a word such as "lying" or "trust". For a voter $i$ and a target
# $j$, that gives nine counts $x_{ij}$: named, accused and cleared, each from $i$ to $j$, from $j$
# to $i$, and from anyone to $j$. Later sentences count for more. A weighted sum scores each target,
# and a softmax turns the scores into chances:
#
# $$ P_{ij} = \frac{\exp(w \cdot x_{ij})}{\sum_{k \ne i} \exp(w \cdot x_{ik})} . $$
#
# If Bo scores 1 and the other three 0, he gets e / (e + 3) = 0.48. This model of a choice is called
# a [conditional logit](./glossary.md#conditional-logit), and chapter 8's count of accusations was
# one too. Its weights $w$ are fitted to real votes.
#
# Against it we set four Transformers, on the three corpora of One Night. Real games are too few to
# teach a network much, so two of them use [fine-tuning](./glossary.md#fine-tuning): they start from
# the weights that self-play gave, and go on training on the real games.
#
# | Name | What it is |
# |---|---|
# | self-play only | The paper's model, `tables`, which has seen no real game |
# | votes only | The same network, trained from scratch on the real votes |
# | fine-tuned | Self-play, and then the real votes. The paper fine-tunes on annotations instead |
# | + extended | **Ours:** the same, with tokens for night reports, mentions and calls for a vote |
#
# Every forecast is made by [cross-validation](./glossary.md#cross-validation), in five folds that
# were fixed before anything was fitted. All that is learned must be learned without the fold that
# is scored. That includes the perceiver's classifier, so people's talk is read anew for each fold.


# %%
def corpus_games(source, everything):
    """A function from a fold to every (fold, part, game), perceived without that fold."""
    if source == "llm":
        games = [(f, "GPT-4", perceive(g)) for f, g in study_games("gpt4", everything=everything)]
        return lambda fold: games
    parts = {"YouTube": "youtube", "Ego4D": "ego4d"}
    found = {name: study_games(part, everything=everything) for name, part in parts.items()}
    readings = [(f, name, Reading(game)) for name in parts for f, game in found[name]]
    meanings = read_meanings([reading.record for _, _, reading in readings])

    def games_for(fold):
        classifier = fit_classifier([reading for f, _, reading in readings if f != fold], meanings)
        return [(f, part, reading.perceived(classifier)) for f, part, reading in readings]

    return games_for


# %% [markdown]
# For one fold, we train the Transformers on the others, of which one decides when to stop. Then
# every forecaster hears a fifth of the talk, two fifths, and so on.

# %%
SHARES = [0.2, 0.4, 0.6, 0.8, 1.0]


def score_fold(games, fold, epochs, seed, quick):
    """`quick` leaves out the forecasters that need training."""
    games = [(f, part, game) for f, part, game in games if game.cast_votes() and game.statements]
    training = [(f, game) for f, _, game in games if f != fold]
    models = {"self-play only": load_model("tables")}
    if not quick:
        starts = {"votes only": Reasoner(preset("small", seats=10), seed=seed)}
        starts |= {"fine-tuned": load_model("tables"), "+ extended": load_model("tables-extended")}
        for name, start in starts.items():
            models[name] = fine_tune(start, training, (fold + 1) % FOLDS, epochs, seed)
    fitted = {name: partial(transformer_forecast, each) for name, each in models.items()}
    for share in SHARES:
        cases = ((first_part(g, share), g.players, g.cast_votes()) for _, g in training)
        methods = {"chance": chance, "keywords": fit_keywords(cases)} | fitted
        for _, part, game in (each for each in games if each[0] == fold):
            for row in forecast_rows(game, share, methods):
                yield {"part": part, "fold": fold} | row


# %% [markdown]
# The folds are independent, so we share them out among the workers. The fold `None` holds nothing
# out, and gives the model that the book ships as `people`.


# %%
def shared_out(function, items, *settings):
    """The rows of `function(some of the items, *settings)`, from each worker's share."""
    step = math.ceil(len(items) / workers)
    shares = [items[start : start + step] for start in range(0, len(items), step)]
    found = Parallel(len(shares))(delayed(function)(share, *settings) for share in shares)
    return pd.DataFrame(row for rows in found for row in rows)


def score_folds(folds, source, epochs, seed, everything, quick, file):
    games_for, rows = corpus_games(source, everything), []
    for fold in folds:
        games = games_for(fold)
        with one_thread():
            if fold is None:
                voted = [(f, game) for f, _, game in games if game.cast_votes()]
                tuned = fine_tune(load_model("tables"), voted, DEVELOPMENT_FOLD, epochs, seed)
                save_model(tuned, file)
            else:
                rows += score_fold(games, fold, epochs, seed, quick)
    return rows


def real_votes(source, folds, epochs, seed, everything, quick):
    if source == "people" and not quick:
        folds = [*folds, None]
    file = product("data/models/people.safetensors")
    return shared_out(score_folds, folds, source, epochs, seed, everything, quick, file)


# %% [markdown]
# This takes minutes and needs the corpora, so its rows are [recorded](./glossary.md#recorded).

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Run the experiment, or load its rows
settings = {"folds": corpus_folds, "epochs": corpus_epochs, "seed": corpus_seed}
settings |= {"everything": all_corpus_games, "quick": False}
SOURCES = {"llm": [part_folder("gpt4")], "people": [part_folder("youtube"), part_folder("ego4d")]}
rows = pd.concat(
    results(
        f"votes-{source}",
        real_votes,
        {"source": source} | settings,
        models=["tables", "tables-extended", "perceiver"],
        makes=["people.safetensors"] if source == "people" else [],
        corpora=folders,
        size=len(corpus_folds) * corpus_epochs,
        sample={"folds": corpus_folds[:1], "quick": True},
    )
    for source, folders in SOURCES.items()
).reset_index(drop=True)

# %% [markdown]
# People's talk often runs on into the vote itself. So the fair forecast is from the **first 80%**
# of it, and we cut GPT-4's talk at the same place.

# %%
METHODS = ["keywords", "self-play only", "votes only", "fine-tuned", "+ extended"]
losses = losses_of(rows)
early = dict(list(losses[losses.percent == 80].groupby("part")))
early = {part: early[part] for part in ("GPT-4", "YouTube", "Ego4D")}
show(
    pd.DataFrame(
        {"forecaster": method} | {part: saves(each, method) for part, each in early.items()}
        for method in METHODS
    ),
    digits=2,
    best=dict.fromkeys(early, max),
    caption="Nats a vote saved on chance, from the first 80% of the talk.",
)

# %% [markdown]
# Read down each column, in which the best is in bold. An interval that covers zero belongs to a
# forecaster that may know nothing about those players. Then read across a row, to see how much
# harder one corpus is than another.
#
# Beating chance is a low bar. The fair rival is the keywords, so here is each Transformer beside
# them, on the same votes.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, (part, each) in zip(panels(3, 2.2, "x"), early.items(), strict=True):
    leads = {method: saves(each, method, "keywords") for method in METHODS[1:]}
    plot_intervals(leads, ax, "nats saved on the keywords")
    ax.set(title=part)
figure("votes", "Right of the line is better than counting words. The bars are 95% intervals.")

# %% [markdown]
# A bar has to lie right of the line before a network can be said to earn its cost. If anything, the
# figure flatters the Transformers, since the perceiver's rules were written from fold 0, and the
# settings for fine-tuning were chosen on folds 0 and 1.
#
# ### Your own model
#
# If you set `checkpoint`, or `reasoner` to [any belief model](./18_agent.ipynb), it forecasts the same
# votes here. That needs the corpora, and leaves out tables that are too large for it. If it has
# learned from these games, its score means nothing.


# %%
def score_yours(folds, source, everything, name):
    games_for, rows = corpus_games(source, everything), []
    yours = {"yours": partial(transformer_forecast, belief_model(name))}
    for fold in folds:
        for _, part, game in (each for each in games_for(fold) if each[0] == fold):
            try:
                rows += [{"part": part} | row for row in forecast_rows(game, 0.8, yours)]
            except InputError as error:
                if "this model seats" not in str(error):
                    raise
    return rows


theirs, found = rows[rows.percent == 80], []
for source, folders in SOURCES.items() if is_yours else ():
    if all(folder.is_dir() for folder in folders):
        announce_run(f"your model's forecasts for {source}", 40 if source == "people" else 0)
        found.append(shared_out(score_yours, corpus_folds, source, all_corpus_games, model))
    else:
        print(f"To score your model on the votes of {source}, run `multimind data fetch`.")
both = losses_of(pd.concat([theirs, *found])).dropna()
yours = dict(list(both.groupby("part"))) if "yours" in both else {}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table, if there is one
if yours:
    show(
        pd.DataFrame(
            {"corpus": part, "votes": len(each), "your model loses": each.yours.mean()}
            | {
                f"it saves on {rival}": saves(each, "yours", rival)
                for rival in ["chance", *METHODS[:2]]
            }
            for part, each in yours.items()
        ),
        digits=2,
        caption=f"Nats a vote for {model}, from the first 80% of the talk.",
    )

# %% [markdown]
# ## Does 60% mean 60%?
#
# A loss tells us that one forecaster is worse than another, but not how. It may know less. Or it
# may know as much, and misjudge how sure to be, as the boaster did. That matters to a planner,
# which takes the numbers at face value.
#
# A forecaster is [calibrated](./glossary.md#calibrated) if the things that it calls 60% likely
# happen 60% of the time. To check, we gather its forecasts in *bins* of like value, and count how
# many in each came true. Here are 30 made-up forecasts, each that some player will vote for some
# other.
#
# | It said | Forecasts | Came true | Share |
# |---|---|---|---|
# | 0.1 | 20 | 4 | 0.2 |
# | 0.8 | 10 | 6 | 0.6 |
#
# This forecaster knows something, since its favourites do get more votes. But it is *too sure*: in
# both bins, the truth is nearer the middle than it said. It could lower its loss without learning
# anything new, just by saying 0.2 and 0.6. In the code, `np.digitize` gives the number of the bin
# in which each forecast falls.


# %%
def reliability(rows):
    """For each bin of ten forecasts or more: their mean, and the share that came true."""
    bins = rows.groupby(np.digitize(rows.p, [0.1, 0.2, 0.3, 0.45, 0.6, 0.8]))
    return [(b.p.mean(), *mean_interval(b.voted, b.group)) for _, b in bins if len(b) >= 10]


made_up = pd.DataFrame({"p": 20 * [0.1] + 10 * [0.8], "group": range(30)})
made_up["voted"] = 4 * [1] + 16 * [0] + 6 * [1] + 4 * [0]
print(np.round(reliability(made_up), 2))  # said, came true, low, high

# %% [markdown]
# The first two columns are our table's. The other two are an interval, which shows that 30
# forecasts are too few to convict anyone. Plotting the second column against the first gives a
# *reliability diagram*, and here is one for the real votes, from the first 80% of the talk.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, part in zip(panels(2, 2.6), ["GPT-4", "YouTube"], strict=True):
    for method, marker in [("self-play only", "s--"), ("fine-tuned", "o-")]:
        points = reliability(theirs[(theirs.part == part) & (theirs.method == method)])
        said, mean, low, high = np.reshape(points, (-1, 4)).T
        ax.errorbar(said, mean, [mean - low, high - mean], fmt=marker, ms=3, lw=1, label=method)
    ax.axline((0, 0), slope=1, color="grey", lw=0.8)
    ax.set(title=part, xlabel="forecast", ylabel="share that came true", xlim=(0, 1), ylim=(0, 1))
    ax.legend(loc="lower right")
figure(
    "reliability",
    "How often a vote was cast, against how likely it was said to be, with 95% intervals. On the diagonal a forecast is calibrated.",
)

# %% [markdown]
# A curve that is steeper than the diagonal belongs to a timid forecaster, whose favourites get the
# vote more often than it says. A flatter one is too sure. Being calibrated is not the same as being
# useful: chance is perfectly calibrated, and knows nothing.
#
# ## Is the vote in the talk at all?
#
# A forecast made just before the vote is of little use to a player who wants to change it. So when
# does the vote begin to show?

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, part in zip(panels(2, 3.0, "y"), ["GPT-4", "YouTube"], strict=True):
    steps = losses[losses.part == part].groupby("percent")
    for method, style in {"self-play only": "--", "fine-tuned": "-", "keywords": "-."}.items():
        mean, low, high = np.array([saves(each, method) for _, each in steps]).T
        (line,) = ax.plot(list(steps.groups), mean, style, label=method)
        ax.fill_between(list(steps.groups), low, high, color=line.get_color(), alpha=0.12, lw=0)
    ax.axhline(0, color="grey", lw=0.8)
    ax.set(title=part, xlabel="% of the talk heard", ylabel="nats saved on chance")
ax.legend(loc="upper left")
figure("time", "What each forecaster saves as the talk goes on, with 95% bands.")

# %% [markdown]
# A curve that rises early belongs to a table that makes up its mind aloud. One that stays near zero
# until the end would leave a planner little to work with.
#
# Where a forecast is poor, either our [perceiver](./06_perceiver.ipynb) mishears, or the vote is
# not yet in the talk. To tell which, we look for a ceiling, as in
# [chapter 12](./12_foresight.ipynb): we hand a forecaster better inputs, and see which of them
# helps. The filmed games have annotators' labels of who accuses and who claims, with
# **model-labelled** targets. Those can stand in for a perceiver that seldom errs.


# %%
def as_labelled(said, meant):
    acts = [Act(Action.POINT_AS_WEREWOLF, seat) for seat in meant.werewolves]
    acts += [Act(Action.OPPOSE, seat) for seat in meant.liars]
    claims = [Report(Role(card)) for card in meant.claims if card in list(Role)]
    return replace(said, acts=tuple(acts), report=claims[0] if claims else None, urges=())


def inputs(game, meanings):
    """Counts of who did what to whom [voter, target, feature], from four kinds of hearing."""
    heard, n = game.statements, len(game.players)
    labelled, cut = list(map(as_labelled, heard, meanings)), round(0.8 * len(heard))
    ours, labels = pair_features(heard[:cut], n), pair_features(labelled[:cut], n)
    return {
        "our perceiver": ours,
        "the labels instead": labels,
        "both": np.dstack([ours, labels]),
        "ours, to the end of the talk": pair_features(heard, n),
    }


# %% [markdown]
# The forecaster is a plain conditional logit, so that its inputs can be swapped.


# %%
def score_inputs(folds):
    games_for, rows = corpus_games("people", everything=False), []
    for fold in folds:
        games = [(f, game) for f, _, game in games_for(fold) if scored_votes(game)]
        meanings = read_meanings([game for _, game in games])
        games = [(f, g, inputs(g, meanings[g.id])) for f, g in games if g.id in meanings]
        for name in games[0][2]:
            weights = fit_logit([(x[name], scored_votes(g)) for f, g, x in games if f != fold], 0.1)
            for _, game, x in (each for each in games if each[0] == fold):
                chances = logit_forecast(x[name], weights)
                for voter, target in scored_votes(game):
                    saved = np.log(chances[voter, target] * (len(game.players) - 1))
                    about = {"hears": name, "group": game.group, "game": game.id}
                    rows.append(about | {"voter": voter, "saved": saved})
    return rows


def ceilings(folds):
    return shared_out(score_inputs, folds)


LABELLED = [*SOURCES["people"], corpus_folder("among-us-targets")]
options = {"models": ["perceiver"], "corpora": LABELLED, "size": len(corpus_folds)}
limits = results("forecasts-ceilings", ceilings, {"folds": corpus_folds}, **options)
hearing = -limits.pivot(index=["group", "game", "voter"], columns="hears", values="saved")
hearing = hearing.reset_index().assign(chance=0)  # each loss is counted from chance's

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
adds = {name: saves(hearing, name, "our perceiver") for name in limits.hears.unique()[1:]}
show(
    pd.DataFrame(
        {"it hears": name, "saves on chance": saves(hearing, name)}
        | {"saves on our perceiver": adds.get(name)}
        for name in limits.hears.unique()
    ),
    caption=f"Nats a vote, over {len(hearing)} votes by people on film.",
)

# %% [markdown]
# If mishearing were the limit, the labels would add much in the last column. If the vote shows only
# late, the end of the talk will add more.
#
# ## Players that it has never met
#
# So far each forecaster was fitted to one kind of game, and tested on more of the same. Your games
# will have other players, with other habits. That is called *distribution shift*, and
# cross-validation within a corpus cannot measure it. So we now fit one forecaster to several
# corpora at once, and test it on one that it has never seen. It is **ours**, it is what
# `multimind predict` uses, and it is not a Transformer.
#
# 1. **Events.** Each statement does something to each other player: it names them, opposes them,
#    urges a vote on them, and so on. Most events come from the perceiver. The rest come from a
#    learned *lexicon*, which scores the words around a name by how often a speaker who used them
#    went on to vote for that player.
# 2. **Features.** For a voter $i$ and a target $j$, we add up each kind of event from $i$ to $j$,
#    from $j$ to $i$, and from everyone else to $j$. Old events fade. These sums join the baseline's
#    nine counts in $x_{ij}$.
# 3. **A conditional logit** turns them into chances, by the same formula as before.
#
# One set of weights $w$ serves all the corpora, so we call the forecaster `pooled`. Two things help
# it to travel.
#
# The first is a [ridge penalty](./glossary.md#ridge-penalty), which adds $\lambda w^2 / 2$ to the
# mean loss for each weight. Suppose that a voter has two targets and has accused one, and that in
# all our games the accused got the vote. With one weight $w$, the forecast is $1 / (1 + e^{-w})$.
# The loss alone would push $w$ up for ever, towards a certainty that the next table may not share.
# With $\lambda = 0.2$, it stops near 1.
#
# | $w$ | Forecast | Log loss | Penalty | Total |
# |---|---|---|---|---|
# | 0 | 0.50 | 0.69 | 0 | 0.69 |
# | 1 | 0.73 | 0.31 | 0.10 | **0.41** |
# | 2 | 0.88 | 0.13 | 0.40 | 0.53 |
#
# The second concerns the lexicon, which always looks better on the talk that it learned from.
# Weights that were fitted there would trust it too much. So while $w$ is fitted, each corpus is
# read with a lexicon that has seen only the others, just as your games will be. This is called
# [cross-fitting](./glossary.md#cross-fitting). The next cell fits all of it, from its perceiver up.

# %%
PARTS = {"gpt4": "GPT-4", "youtube": "YouTube", "ego4d": "Ego4D"}
PARTS |= {"mafiascope": "MafiaScope", "llmafia": "LLMafia"}
FILMED = ["youtube", "ego4d"]


def read_corpora():
    return {part: [(f, game, Talk(game)) for f, game in study_games(part)] for part in PARTS}


def fit_to(corpora, parts, folds):
    filmed = [(p, f, game) for p in FILMED for f, game, _ in corpora[p] if game.annotations]
    readings = [Reading(game) for part, f, game in filmed if part in parts and f in folds]
    classifier = fit_classifier(readings, read_meanings([game for _, _, game in filmed]))
    games = [(part, game, talk) for part in parts for f, game, talk in corpora[part] if f in folds]
    with one_thread():
        return fit_pooled(games, classifier)


# %% [markdown]
# It forecasts the votes from the first 80% of filmed talk, and from *all* of typed talk. So its
# scores on GPT-4 cannot be set beside those above. MafiaScope also has each player's private top
# suspect, which [the next chapter](./15_minds.ipynb) is about. The keywords are fitted to the same
# questions.


# %%
def questions(part, game):
    """What is forecast in a game, as (task, statements heard, each player's choice)."""
    share = 0.8 if part in FILMED else 1
    if game.statements and scored_votes(game):
        yield "votes", round(share * len(game.statements)), scored_votes(game)
    for heard, suspects in enumerate(top_suspects(game), 1):
        yield "top suspects", heard, suspects


def keywords_for(corpora, parts, folds, task):
    return fit_keywords(
        (game.statements[:heard], game.players, choices)
        for part in parts
        for fold, game, _ in corpora[part]
        for asked, heard, choices in questions(part, game)
        if fold in folds and asked == task
    )


# %% [markdown]
# Each choice that a player made becomes a row, with the probability that each forecaster gave it.


# %%
def scored(part, games, pooled, keywords=None):
    for fold, game, talk in games:
        # For people, the belief after each statement is the vote that they would cast then.
        beliefs = pooled.beliefs(talk) if part in FILMED or game.suspicion else None
        for task, heard, choices in questions(part, game):
            at_the_end = task == "votes" and part not in FILMED
            ours = pooled.votes(talk) if at_the_end else beliefs[heard]
            counted = keywords(task)(game.statements[:heard], game.players) if keywords else ours
            about = {"part": PARTS[part], "task": task, "fold": fold, "group": game.group}
            about |= {"game": game.id, "heard": heard}
            for seat, target in choices:
                yield about | {
                    "player": seat,
                    "chance": 1 / (len(game.players) - 1),
                    "keywords": counted[seat, target],
                    "pooled": ours[seat, target],
                    "favourite": float(ours[seat].argmax() == target),
                }


# %% [markdown]
# Now the test that matters to a user. We leave out a whole corpus, fit the forecaster and the
# keywords to the other four, and score them on all of the fifth. It is cross-validation with a
# corpus for each fold. Only the weights are new to that corpus: the features and the penalty were
# chosen with two folds of every corpus in view.


# %%
def score_left_out(parts):
    corpora, rows = read_corpora(), []
    for part in parts:
        others = [other for other in PARTS if other != part]
        keywords = cache(partial(keywords_for, corpora, others, range(FOLDS)))
        games = [(f, replace(game, suspicion=None), talk) for f, game, talk in corpora[part]]
        rows += scored(part, games, fit_to(corpora, others, range(FOLDS)), keywords)
    return rows


def leave_out(parts):
    return shared_out(score_left_out, parts)


def by_corpus(rows):
    votes = rows[rows.task == "votes"]
    lost = {method: -np.log(votes[method]) for method in ("chance", "keywords", "pooled")}
    return dict(list(votes.assign(**lost).groupby("part", sort=False)))


CORPORA = [*map(part_folder, PARTS), corpus_folder("among-us-targets")]
options = {"models": ["perceiver", "pooled"], "corpora": CORPORA, "size": len(PARTS)}
away = by_corpus(results("forecasts-left-out", leave_out, {"parts": list(PARTS)}, **options))


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
def summary(cases):
    return pd.DataFrame(
        {"corpus": name, "votes": len(each), "pooled loses": each.pooled.mean()}
        | {f"it saves on {rival}": saves(each, "pooled", rival) for rival in ("chance", "keywords")}
        for name, each in cases.items()
    )


show(summary(away), digits=2, caption="Nats a vote, on a corpus that was left out.")

# %% [markdown]
# Read the last two columns together. The keywords are strangers here too, and can do worse than
# chance. Where they do, a lead over them means little.
#
# To see what being a stranger costs, we also cross-validate with all five corpora at hand. The
# keywords are then fitted to the corpus that they are scored on. The fold `None` again gives the
# model that we ship.


# %%
def score_at_home(folds, file):
    corpora, rows = read_corpora(), []
    for fold in folds:
        others = set(range(FOLDS)) - {fold}
        pooled = fit_to(corpora, PARTS, others)
        if fold is None:
            pooled.save(file)
            continue
        for part in PARTS:
            like = FILMED if part in FILMED else [part]
            keywords = cache(partial(keywords_for, corpora, like, others))
            held_out = [each for each in corpora[part] if each[0] == fold]
            rows += [row | {"model": "fold"} for row in scored(part, held_out, pooled, keywords)]
    return rows


def cross_validate(folds):
    """The rows marked `shipped` are no test. A later build replays them, as a check on the rest."""
    file = product("data/models/pooled.safetensors") if folds else "pooled"
    found = [shared_out(score_at_home, [*folds, None], file)] if folds else []
    for part in PARTS:
        few = [(fold, game, Talk(game)) for fold, game in study_games(part)[:4]]
        found.append(pd.DataFrame(scored(part, few, Pooled.load(file))).assign(model="shipped"))
    return pd.concat(found)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Run it, and draw the figure
folded = results(
    "forecasts-folds",
    cross_validate,
    {"folds": corpus_folds},
    models=["perceiver"],
    makes=["pooled.safetensors"],
    corpora=CORPORA,
    size=len(corpus_folds) + 1,
    sample={"folds": []},
)
home = by_corpus(folded[folded.model == "fold"])
CASES = {"corpus left out": away, "corpus seen": home}
for ax, (title, cases) in zip(panels(2, 2.4, "x"), CASES.items(), strict=True):
    leads = {name: saves(each, "pooled", "keywords") for name, each in cases.items()}
    plot_intervals(leads, ax, "nats saved on the keywords")
    ax.set(title=title.capitalize())
figure("strangers", "The pooled forecaster beside the keywords, with 95% intervals.")
show(summary(home), digits=2, caption="The corpora seen, in numbers.", folded=True)

# %% [markdown]
# Compare each corpus across the two panels. Both forecasters may gain from having seen a corpus, so
# the lead of one over the other can move either way.
#
# ## Which of these can we trust?
#
# We have made many comparisons, and a few would look clear by luck. So we put all those that we
# rely on into one family, the paper's model and ours alike, and correct them by
# [Holm's method](./glossary.md#holms-method). They were chosen after we had seen these corpora, so
# they count for less than a planned test.
#
# Each is [chapter 11's](./11_significance.ipynb) paired t test, but clustered. statsmodels offers
# that through `OLS`, which fits a weighted sum of inputs. If the only input is a column of ones,
# its one weight is the mean. Unfold the table to see which leads survive.


# %%
def tested(comparison, losses, method, rival):
    gains, groups = (losses[rival] - losses[method]).to_numpy(), pd.factorize(losses.group)[0]
    fit = sm.OLS(gains, np.ones(len(gains))).fit(
        cov_type="cluster", cov_kwds={"groups": groups}, use_t=True
    )
    found = saves(losses, method, rival)._asdict()
    return {"comparison": comparison, **found, "p": fit.pvalues[0], "games": losses.game.nunique()}


PAIRS = [("self-play only", "chance"), ("fine-tuned", "chance"), ("fine-tuned", "keywords")]
tests = [
    tested(f"{method} Transformer over {rival}, on {part}", each, method, rival)
    for method, rival in PAIRS
    for part, each in early.items()
] + [
    tested(f"pooled over {rival}, on {part}, {title}", each, "pooled", rival)
    for title, cases in CASES.items()
    for rival in ("chance", "keywords")
    for part, each in cases.items()
]
tests = pd.DataFrame(tests).assign(measure="nats")
tests["holm"] = multipletests(tests.p.fillna(1), method="holm")[1]
report_findings("calibration", tests)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
HEADS = {"mean": "nats saved", "low": "from", "high": "to", "holm": "p-value, after Holm"}
listed = tests.assign(holm=tests.holm.map("{:.2g}".format))
listed = listed[["comparison", *HEADS]].rename(columns=HEADS)
show(listed, caption=f"All {len(tests)} tests.", folded=True)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
whole = dict(list(losses[losses.percent == 100].groupby("part")))
unaided = {part: saves(each, "self-play only") for part, each in early.items()}
prose(f"""
Among `{opponents}` at {size} simulated seats, the model `{model}` saves
{saves(simulated[f"simulated: {opponents}"], "model"):.2f} nats a vote on chance.
""")
for part, each in yours.items():
    prose(f"On the real votes of {part}, it saves {saves(each, 'yours'):.2f}.")
prose(f"""
On real votes, the book's own self-play model, `tables`, saves {unaided["GPT-4"]:.2f} for GPT-4 and
{unaided["YouTube"]:.2f} for people on YouTube, from the first 80% of the talk. From all of it, the
savings are {saves(whole["GPT-4"], "self-play only"):.2f} and
{saves(whole["YouTube"], "self-play only"):.2f}. Fine-tuned, its lead over the keywords is
{saves(early["GPT-4"], "fine-tuned", "keywords"):.2f} and
{saves(early["YouTube"], "fine-tuned", "keywords"):.2f}.
""")
clear = set(tests.comparison[(tests.holm < 0.05) & (tests["mean"] > 0)])
claims = {
    "the self-play model beats chance on GPT-4": "self-play only Transformer over chance, on GPT-4"
    in clear,
    "it reads GPT-4 better than people": unaided["GPT-4"].low > unaided["YouTube"].high,
    "the fine-tuned model has no clear lead over the keywords": not any(
        f"fine-tuned Transformer over keywords, on {part}" in clear for part in early
    ),
    "the end of the talk adds more than the labels": adds["both"].high
    < adds["ours, to the end of the talk"].low,
}
if not overturned(claims):
    prose(f"""
    So `tables` does predict GPT-4's votes, and people's much less well, if at all. Even fine-tuned,
    it is not clearly better than counting words. For people, the limit is less our hearing than that the vote
    shows late: the labels add {adds["both"]:.2f} nats to our perceiver, and the last fifth of the talk adds
    {adds["ours, to the end of the talk"]:.2f}.
    """)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# And for the pooled forecaster
prose(f"""
On a corpus that it has never seen, our pooled forecaster saves {saves(away["GPT-4"], "pooled"):.2f}
nats on chance from all of GPT-4's talk, and {saves(away["YouTube"], "pooled"):.2f} from 80% of
YouTube's. Those are our best guide to how it will do on games of your own. Its leads over the
keywords there are {saves(away["GPT-4"], "pooled", "keywords"):.2f} and
{saves(away["YouTube"], "pooled", "keywords"):.2f}, but on YouTube the keywords themselves save
{saves(away["YouTube"], "keywords"):.2f} on chance.
""")
leads = {part: saves(each, "pooled", "keywords") for part, each in away.items()}
claims = {
    "on no corpus left out is it clearly worse than the keywords": all(
        lead.high > 0 for lead in leads.values()
    ),
    "it has no lead on Mafia that it has not seen": max(
        leads["MafiaScope"].low, leads["LLMafia"].low
    )
    < 0,
    "it beats the keywords on MafiaScope once it has seen that corpus": (
        "pooled over keywords, on MafiaScope, corpus seen" in clear
    ),
}
if not overturned(claims):
    prose(f"""
    On no corpus that was left out is it clearly worse than the keywords, but on the two of Mafia it
    is not clearly better. Being a stranger has a price: its lead on MafiaScope is
    {saves(home["MafiaScope"], "pooled", "keywords"):.2f} if it has learned from that corpus, and
    {leads["MafiaScope"]:.2f} if it has not.
    """)

# %% [markdown]
# These checks apply to any model that gives probabilities.
#
# - Score it by a proper score, such as the log loss, and report what it saves on a simple rival, on
#   the same cases.
# - A reliability diagram shows whether it is too sure or too timid. A calibrated forecaster may
#   still know nothing.
# - When it does badly, give it better inputs, to see whether the answer was there to be found.
# - Hold out whatever will be new in use. If that is a whole kind of player, hold out a whole
#   corpus.
#
# ## Further reading
#
# - Gneiting and Raftery, "Strictly Proper Scoring Rules, Prediction, and Estimation" (2007), survey
#   the scores that reward honesty.
# - Guo, Pleiss, Sun and Weinberger, "On Calibration of Modern Neural Networks" (2017), find large
#   networks too sure, and mend them with one number, as Exercise 4 does.
# - Train, *Discrete Choice Methods with Simulation* (second edition, 2009), teaches the conditional
#   logit and its relatives.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Work it out
#
# A forecaster's favourite gets the vote 40% of the time, and each of the other three targets 20%.
# One version says just that. Another gives the favourite 70%, and the others 10% each. Find their
# mean log losses. Does each beat chance?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The honest one loses 0.4 × 0.916 + 0.6 × 1.609 = 1.33, which beats chance's 1.39. The loud one
# loses 0.4 × 0.357 + 0.6 × 2.303 = 1.52, which does not. Both name the same favourite, so counting
# how often the favourite is right would not have told them apart.

# %% [markdown]
# ### Exercise 2: Write it
#
# Turn a belief matrix into a forecast of the vote. Nobody votes for themselves.


# %% tags=["attempt", "remove-output"]
def as_votes(belief):
    """From B [n, n] to the chance that each row's player votes for each column's."""
    return ...


check(as_votes)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Set the diagonal to zero, and divide each row by its own sum. Without `keepdims`, NumPy would
# divide the columns.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def as_votes(belief):
    """From B [n, n] to the chance that each row's player votes for each column's."""
    others = belief * (1 - np.eye(len(belief)))
    return others / others.sum(axis=1, keepdims=True)


check(as_votes)

# %% [markdown]
# ### Exercise 3: Predict
#
# What happens to the pooled forecaster as its ridge penalty grows without limit? And why might the
# best penalty for a new corpus be larger than the best for a new fold of a known one?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Every weight shrinks to zero, and the forecast becomes chance. A new fold has the same players'
# habits as the folds that were fitted, so a weight that captures such a habit pays off there. On
# a new corpus the same weight is only noise, and it is better to have kept it small.

# %% [markdown]
# ### Exercise 4: Investigate
#
# Is the self-play model too sure about people, too timid, or neither? Raise its probabilities to a
# power, scale each voter's to sum to one, and find the power with the lowest loss. Its forecasts
# are the rows of `theirs` whose `part` is `"YouTube"` and whose `method` is `"self-play only"`.
# Each has a `game`, a `voter`, a probability `p`, and a 1 under `voted` if it came true.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# A power over 1 sharpens a forecast, and one under 1 flattens it, until at 0 it is chance. So a
# best power under 1 means too sure, one over 1 too timid, and one near 1 that there is little to
# repair. The repair is called *temperature scaling*. To claim a gain from it, you would have to
# choose the power on some folds and score it on others. In the code, `transform("sum")` puts each
# voter's total on every one of its rows.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
each = theirs.query("part == 'YouTube' and method == 'self-play only'")
for exponent in (0, 0.5, 1, 1.5, 2):
    sharp = each.p**exponent
    sharp /= sharp.groupby([each.game, each.voter]).transform("sum")
    print(exponent, round(-np.log(sharp[each.voted == 1]).mean(), 3))

# %% [markdown]
# ### Exercise 5: Think it over
#
# A model forecasts people's votes well, and is calibrated. Does it follow that a planner can use it
# to *change* their votes? What further test would you want?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It does not. The model may rest on signs, such as that a player who accuses Bo will vote for Bo,
# and a planner cannot make another player accuse anyone. It was also scored on talk that people
# chose, where a planner will pick the odd statements on which it is most hopeful. The further test
# is that of [chapter 12](./12_foresight.ipynb): make statements at random, and see whether the
# forecast changes match the true ones.
