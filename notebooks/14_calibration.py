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
# The whole agent rests on its [belief matrix](./glossary.md#belief-matrix) tracking what the
# others think, and the paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) never checks
# that it does. We cannot look inside a real player, but we can see whom they vote for. So we turn
# the matrix into a forecast of the vote, and score it on **simulated** players, on **GPT-4** and
# on **people**.

# %% tags=["parameters"]
seed = 0
n_games = 100  # of each simulated kind, played and forecast in this run
checkpoint = "selfplay"  # the model for those games. Any other is scored on real votes too
reasoner = ""  # FILE:NAME, for a belief model of your own in its place
games_file = ""  # more games to forecast with it, such as an LLM's
# The recorded experiments. They need the corpora.
corpus_folds = [0, 1, 2, 3, 4]
corpus_epochs = 25
corpus_seed = 0
stage_folds = [0, 1, 2, 3, 4]  # for the paper's second stage
stage_epochs = 35
all_corpus_games = False  # True uses all the games in your copy, in new folds

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from functools import partial

import numpy as np
import pandas as pd

from multimind.arena import Table, play_games, results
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
    interval,
    mean_interval,
    overturned,
    panels,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import annotated, fine_tune
from multimind.forecast import fit_keywords
from multimind.game import (
    InputError,
)
from multimind.paths import product
from multimind.perceiver import Reading, fit_classifier, perceive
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

use_style()


# %% [markdown]
# ## How to score a forecast
#
# Suppose that a forecaster gave the probability $p$ to the vote that was really cast. Its
# [log loss](./glossary.md#log-loss) is
#
# $$ -\ln p . $$
#
# That is our main score, in units called [nats](./glossary.md#nat). Lower is better. Guessing
# evenly among four players loses $\ln 4 = 1.39$, and being sure and wrong loses far more, so only
# honest probabilities do well.

# %%
for p in (0.9, 0.5, 0.25, 0.01):
    print(f"a vote that was given {p:.0%} loses {-np.log(p):.2f} nats")

# %% [markdown]
# The tables also give **top-1**: how often the favourite got the vote.
# Votes in one deal or one video are not independent, so all our intervals are
# [clustered](./glossary.md#clustered-interval) by those.


# %%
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


# %%
def by_vote(rows):
    """From one row for each possible target to one for each vote, with its scores."""
    keys = ["part", "fold", "group", "game", "percent", "method", "voter", "team"]
    favourite = rows.p == rows.groupby(keys).p.transform("max")
    log_loss = -np.log(rows.p.clip(lower=1e-6)) * rows.voted
    terms = rows[keys].assign(log_loss=log_loss, hit=favourite * rows.voted, tied=favourite)
    votes = terms.groupby(keys, sort=False).sum().reset_index()
    return votes.assign(top_1=votes.hit / votes.tied)


def scorecard(rows, by="method"):
    return pd.DataFrame(
        {by: name, "log loss": interval(each.log_loss, each.group)}
        | {"top-1 %": percent_interval(each.top_1, each.group).text(0)}
        for name, each in by_vote(rows).groupby(by, sort=False)
    )


# %% [markdown]
# We begin where the model should do best, on **simulated** players.

# %%
yours = reasoner or checkpoint
model = {"yours": partial(transformer_forecast, belief_model(yours))}
tables = {kind: Table([kind] * 5, seed + 600) for kind in ("bayes", "cloned")}
sources = {kind: play_games(table, n_games, progress=False) for kind, table in tables.items()}

if games_file:
    sources["from your file"] = map(perceive, read_games(games_file))
live = pd.DataFrame(
    {"part": kind, "fold": 0} | row
    for kind, played in sources.items()
    for game in played
    for row in forecast_rows(game, 1, model)
)
show(
    scorecard(live, by="part").rename(columns={"part": "players"}),
    caption="The model's forecasts of simulated votes.",
)

# %% [markdown]
# It reads `bayes`, whom it learned from, far better than `cloned`, whom it did not. But the test
# that matters is on real players.
#
# ## Six forecasters
#
# Each gives every voter a probability for each other player, from public talk alone. No card, vote
# or private word is ever an input.
#
# | Name | What it is |
# |---|---|
# | chance | Every other player alike |
# | keywords | The [baseline](./glossary.md#baseline) to beat: a [conditional logit](./glossary.md#conditional-logit) on nine counts of who named, accused or cleared whom, by a list of words. A kind word that is denied, as in "don't trust", accuses |
# | self-play only | The paper's model, which has seen no real game |
# | votes only | The same model, trained from scratch on the real votes |
# | fine-tuned | Self-play, and then [fine-tuning](./glossary.md#fine-tuning) on the real votes |
# | + extended | **Ours:** the same, with tokens for night reports, mentions and calls for a vote |
#
# Every forecast is made by [cross-validation](./glossary.md#cross-validation). The folds were
# fixed before anything was fitted, and keep the games of a deal or a video together. All that is
# learned, from the perceiver's classifier to the epoch at which to stop, is learned within the
# training folds.


# %%
def keywords_for(games, share):
    """The baseline is fitted anew for each share of the talk."""
    return fit_keywords(
        (first_part(game, share), game.players, game.cast_votes()) for game in games
    )


def fit_all(games, stop_on, epochs, seed, quick=False):
    """The forecasters that are fitted once. `quick` keeps to the one that needs no training."""
    models = {"self-play only": load_model("tables")}
    if not quick:
        starts = {"votes only": Reasoner(preset("small", seats=10), seed=seed)}
        starts |= {"fine-tuned": load_model("tables"), "+ extended": load_model("tables-extended")}
        models |= {name: fine_tune(m, games, stop_on, epochs, seed) for name, m in starts.items()}
    return {name: partial(transformer_forecast, model) for name, model in models.items()}


# %%
SHARES = [0.2, 0.4, 0.6, 0.8, 1.0]  # of the talk


def chance(talk, players):
    return (1 - np.eye(len(players))) / (len(players) - 1)


def cross_validate(games_for, folds, epochs, seed, quick):
    """`games_for(fold)` gives (fold, part, game) for all games, perceived without that fold."""
    rows = []
    for fold in folds:
        games = [each for each in games_for(fold) if each[2].cast_votes() and each[2].statements]
        training = [(f, game) for f, _, game in games if f != fold]
        with one_thread():
            fitted = fit_all(training, (fold + 1) % FOLDS, epochs, seed, quick)
            for share in SHARES:
                simple = {
                    "chance": chance,
                    "keywords": keywords_for([g for _, g in training], share),
                }
                for _, part, game in (each for each in games if each[0] == fold):
                    found = forecast_rows(game, share, simple | fitted)
                    rows += [{"part": part, "fold": fold} | row for row in found]
    return pd.DataFrame(rows)


# %% [markdown]
# ## GPT-4 and people
#
# The people are those of [Lai et al. (2023)](./references.md#lai-et-al-2023), filmed for YouTube
# and for Ego4D. We train on the two parts together and report them apart. One player sits in most
# of the YouTube games, so only Ego4D tests strangers, and its votes are few and often unclear.
# People's talk often runs on into the vote itself, so the fair forecast is from the **first 80%**
# of it.


# %%
def corpus_games(source, everything):
    """The perceiver's classifier learns from people's talk, so for them it is refitted by fold."""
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


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Run the experiment, and fit the model that we ship
def real_votes(source, folds, epochs, seed, everything, quick):
    """The out-of-fold rows. The shipped model `people` is fine-tuned in the same way, on all the folds."""
    games_for = corpus_games(source, everything)
    if source == "people" and not quick:
        games = [(f, game) for f, _, game in games_for(None) if game.cast_votes()]
        with one_thread():
            tuned = fine_tune(load_model("tables"), games, DEVELOPMENT_FOLD, epochs, seed)
        save_model(tuned, product("data/models/people.safetensors"))
    return cross_validate(games_for, folds, epochs, seed, quick)


settings = {"folds": corpus_folds, "epochs": corpus_epochs, "seed": corpus_seed}
settings |= {"everything": all_corpus_games, "quick": False}
corpora = {"llm": [part_folder("gpt4")], "people": [part_folder("youtube"), part_folder("ego4d")]}
options = {
    "models": ["tables", "tables-extended", "perceiver"],
    "sample": {"folds": corpus_folds[:1], "quick": True},
}
rows = pd.concat(
    results(
        f"votes-{source}",
        real_votes,
        {"source": source} | settings,
        makes=["people.safetensors"] if source == "people" else [],
        corpora=folders,
        **options,
    )
    for source, folders in corpora.items()
).reset_index(drop=True)

# %%
CASES = {"GPT-4": ("GPT-4", 100), "YouTube, whole talk": ("YouTube", 100)}
CASES |= {"YouTube, first 80%": ("YouTube", 80), "Ego4D, first 80%": ("Ego4D", 80)}
votes = by_vote(rows)


def case(table, name):
    part, percent = CASES[name]
    return table[(table.part == part) & (table.percent == percent)]


for name in CASES:
    folded = name not in ("GPT-4", "YouTube, first 80%")
    show(scorecard(case(rows, name)), best={"log loss": min}, caption=f"{name}.", folded=folded)

# %% [markdown]
# On GPT-4, every forecaster is well below chance's loss. On people, none is far below it. And
# `votes only` is the weakest in both, because a hundred games are too few to train a Transformer
# from scratch.
#
# ## Better than counting words?
#
# Those intervals overlap, because some games are hard for every forecaster. Comparing two on the
# same votes takes that out.


# %%
def difference(votes, method, baseline="keywords"):
    """The mean of one method's log loss less another's, vote by vote. Below zero is better."""
    losses = votes.pivot(index=["group", "game", "voter"], columns="method", values="log_loss")
    return mean_interval(losses[method] - losses[baseline], losses.index.get_level_values("group"))


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, name in zip(panels(4, 2.2, "x"), CASES, strict=True):
    gaps = {method: difference(case(votes, name), method) for method in votes.method.unique()[2:]}
    plot_intervals(gaps, ax, "loss over keywords (nats)")
    ax.set(title=name)
figure(
    "votes",
    "Log loss less that of the keywords on the same votes, with 95% intervals. Left of the line is better than counting words, and no Transformer clearly gets there.",
)

# %% [markdown]
# The extended tokens come out a little ahead of the keywords on GPT-4 and on YouTube, but each of
# those intervals includes zero. If anything, the figure flatters the Transformers: we wrote the
# perceiver's rules from fold 0, and chose the settings for fine-tuning on folds 0 and 1.
#
# ## Does 60% mean 60%?
#
# A planner takes the model's numbers at face value. A forecaster is
# [calibrated](./glossary.md#calibrated) if the things that it calls 60% likely happen 60% of the
# time. To check, we gather the forecasts in bins, and ask how often each bin came true.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, name in zip(panels(2, 2.6), ["GPT-4", "YouTube, first 80%"], strict=True):
    for method, marker in [("self-play only", "s--"), ("+ extended", "o-")]:
        each = case(rows, name).query("method == @method")
        bins = [b for _, b in each.groupby(np.digitize(each.p, [0.1, 0.2, 0.3, 0.45, 0.6, 0.8]))]
        points = [(b.p.mean(), *mean_interval(b.voted, b.group)) for b in bins if len(b) >= 10]
        said, mean, low, high = np.reshape(points, (-1, 4)).T
        ax.errorbar(said, mean, [mean - low, high - mean], fmt=marker, ms=3, lw=1, label=method)
    ax.axline((0, 0), slope=1, color="grey", lw=0.8)
    ax.set(title=name, xlabel="forecast", ylabel="share that came true", xlim=(0, 1), ylim=(0, 1))
    ax.legend(loc="lower right")
figure(
    "reliability",
    "How often a vote was cast, against how likely it was said to be, with 95% intervals. On the diagonal a forecast is calibrated. Bins with under ten forecasts are left out.",
)

# %% [markdown]
# On GPT-4 the self-play model is too timid: its favourites get the vote more often than it says. On
# people both lie near the diagonal. So the model's weakness there is not false confidence. It knows
# little, and says so.
#
# ## As the game goes on
#
# A forecast made just before the vote is of little use to a player who wants to change it.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, part in zip(panels(2, 3.2, "y"), ["GPT-4", "YouTube"], strict=True):
    styles = {"self-play only": "C0--", "+ extended": "C1-", "keywords": "C2-.", "chance": "k:"}
    for method, style in styles.items():
        steps = votes.query("part == @part and method == @method").groupby("percent")
        mean, low, high = 100 * np.array([mean_interval(v.top_1, v.group) for _, v in steps]).T
        (line,) = ax.plot(list(steps.groups), mean, style, label=method)
        ax.fill_between(list(steps.groups), low, high, color=line.get_color(), alpha=0.12, lw=0)
    ax.set(title=part, xlabel="% of the talk heard", ylabel="favourite is right, %")
ax.legend(loc="upper left")
figure(
    "time",
    "How often the favourite gets the vote, with 95% bands. People are hard to forecast until the talk is nearly over.",
)

# %% [markdown]
# ## The paper's second stage
#
# The authors could object that they do not fine-tune on votes. They make suspicions from this
# corpus's annotations, have GPT-4o fill the gaps, and train on those for 35 epochs. So we try that
# too. Our suspicions come from the annotators' accusations, with
# [model-labelled targets](./06_perceiver.ipynb): a player suspects those whom it last accused, and
# everyone alike until then.


# %%
def second_stage(folds, epochs, seed, quick):
    games_for, rows = corpus_games("people", everything=False), []
    meanings = read_meanings([game for _, _, game in games_for(folds[0])])
    for fold in folds:
        games = [
            (f, part, g)
            for f, part, g in games_for(fold)
            if g.id in meanings and g.cast_votes() and g.statements
        ]
        training = [(f, annotated(game, meanings[game.id])) for f, _, game in games if f != fold]
        models = {"self-play only": load_model("tables")}
        with one_thread():
            for name, labels in (
                {} if quick else {"on annotations": "private", "on votes": "vote"}.items()
            ):
                start = load_model("tables")
                models[name] = fine_tune(start, training, (fold + 1) % FOLDS, epochs, seed, labels)
            fitted = {name: partial(transformer_forecast, model) for name, model in models.items()}
            for _, part, game in (each for each in games if each[0] == fold):
                rows += [
                    row | {"part": part, "fold": fold} for row in forecast_rows(game, 0.8, fitted)
                ]
    return pd.DataFrame(rows)


# %%
settings = {"folds": stage_folds, "epochs": stage_epochs, "seed": 0, "quick": False}
options = {"models": ["tables", "perceiver"], "sample": {"folds": stage_folds[:1], "quick": True}}
options["corpora"] = [*corpora["people"], corpus_folder("among-us-targets")]
stage = results("votes-second-stage", second_stage, settings, **options)
show(scorecard(stage), caption="People's votes, from the first 80% of the talk.")

# %% [markdown]
# The two kinds of label come to the same, and neither forecasts people clearly better than the
# model that they start from. That may be our perceiver's fault. It finds only a third of those
# accusations, and the model cannot learn from what it does not hear. The paper's perceiver is an
# LLM.
#
# ## Your own model on these votes
#
# Set `checkpoint` to a model that you trained, or `reasoner` to
# [any belief model](./17_agent.ipynb), and it is scored here beside the keywords. That needs the
# corpora, and leaves out tables too large for it. If it has learned from these games, its score
# means nothing.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Score your model
def score_yours(source, share):
    games_for = corpus_games(source, all_corpus_games)
    for fold in corpus_folds:
        games = [each for each in games_for(fold) if each[2].cast_votes() and each[2].statements]
        keywords = keywords_for([game for f, _, game in games if f != fold], share)
        for _, part, game in (each for each in games if each[0] == fold):
            try:
                found = list(forecast_rows(game, share, model | {"keywords": keywords}))
            except InputError as error:
                if "this model seats" not in str(error):
                    raise
                continue
            yield from ({"part": part, "fold": fold} | row for row in found)


for source, share in [("llm", 1), ("people", 0.8)] if yours != "selfplay" else []:
    if not all(folder.is_dir() for folder in corpora[source]):
        print(f"To score it on the votes of {source}, run `multimind data fetch`.")
    elif len(scored := pd.DataFrame(score_yours(source, share))):
        for part, each in scored.groupby("part", sort=False):
            print(f"{part}, {each.game.nunique()} games, from {share:.0%} of the talk:")
            show(scorecard(each))

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
PEOPLE, STRANGERS = "YouTube, first 80%", "Ego4D, first 80%"


def saves(name, method, baseline="keywords"):
    return -difference(case(votes, name), method, baseline)


unaided = {name: saves(name, "self-play only", "chance") for name in ("GPT-4", PEOPLE)}
overturned(
    {
        "it reads GPT-4 better than people": unaided["GPT-4"].low > unaided[PEOPLE].high,
        "it is no better than the keywords": all(saves(n, "fine-tuned").low < 0 for n in unaided),
        "nor is it with extended tokens": all(saves(n, "+ extended").low < 0 for n in unaided),
        "it does not beat chance on strangers": saves(STRANGERS, "fine-tuned", "chance").low < 0,
    }
)
prose(f"""
For GPT-4, yes. A model that has met only our simulated players saves {unaided["GPT-4"]:.2f} nats a
vote on chance. For people it saves only {unaided[PEOPLE]:.2f}, and on the
strangers of Ego4D even the fine-tuned model does no better than chance.

But the fair rival is not chance. It is counting keywords, and the Transformer does not beat
that. Fine-tuned, it is level with them: its lead is {saves("GPT-4", "fine-tuned"):.2f} nats a vote
on GPT-4, and {saves(PEOPLE, "fine-tuned"):.2f} on YouTube. Our extended tokens do not change
that: with them its leads are {saves("GPT-4", "+ extended"):.2f} and {saves(PEOPLE, "+ extended"):.2f}.
[The next chapter](./14_calibration.ipynb) tries another kind of model.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# A forecaster's favourite is right half of the time, among four. It could give the favourite 50%
# or 97%. Which gets the better log loss, and does either beat chance?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The honest 50% beats chance. The loud 97% does worse than knowing nothing, because each of its
# misses costs $-\ln 0.01$. Both have the same top-1, which is why that is not our main score.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for sure in (0.25, 0.5, 0.97):
    print(sure, round(-(np.log(sure) + np.log((1 - sure) / 3)) / 2, 2))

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
# ### Exercise 3: Investigate
#
# Is the self-play model too sure about people, or too timid? Raise its probabilities to a power,
# renormalise, and find the best power.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# A best power under 1 would mean too sure, and one over 1 too timid. It is close to 1, so the
# model is neither. To claim a gain from another power, you would have to choose it on some folds
# and score it on others.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
each = case(rows, "YouTube, first 80%").query("method == 'self-play only'")
for exponent in (0, 0.5, 1, 1.5, 2):
    sharp = each.p**exponent
    sharp /= sharp.groupby([each.game, each.voter]).transform("sum")
    print(exponent, round(-np.log(sharp[each.voted == 1]).mean(), 3))
