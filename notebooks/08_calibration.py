# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does the model predict real votes?
#
# The whole agent rests on $B$ tracking what the others think, and the paper
# {cite:p}`zhang2025multimind` never checks that it does. We cannot look inside a real player, but
# we can see whom they vote for. So we turn $B$ into a forecast of the vote and score it, on
# **simulated** players, on **GPT-4** and on **people**. One plain measure is the Spearman
# correlation, for which we take under 0.3 to be weak. We give that, and better scores beside it.

# %% tags=["parameters"]
seed = 0
n_games = 100  # of each simulated kind, played and forecast in this run
checkpoint = "selfplay"  # the model for those games. Any other is scored on real votes too
reasoner = ""  # FILE:NAME, for a belief model of your own in its place
games_file = ""  # more games to forecast with it, such as an LLM's
# The recorded experiments. Change one of these, and its experiment runs now.
simulated_games = 100
simulated_folds = [0, 1, 2, 3, 4]
simulated_epochs = 25
# These need the corpora.
story_game = "episode_021"
corpus_folds = [0, 1, 2, 3, 4]
corpus_epochs = 25
corpus_seed = 0
stage_folds = [0, 1, 2, 3, 4]  # for the paper's second stage
stage_epochs = 35
all_corpus_games = False  # True uses all the games in your copy, in new folds

# %% tags=["hide-input"]
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import xlogy
from scipy.stats import spearmanr

from multimind.arena import Table, play_games, results
from multimind.corpora import (
    DEVELOPMENT_FOLD,
    FOLDS,
    corpus_folder,
    named_werewolves,
    part_folder,
    read_games,
    read_meanings,
    study_games,
)
from multimind.display import (
    COLOURS,
    Replay,
    bootstrap_interval,
    interval,
    keep_figure,
    mean_interval,
    percent_interval,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import annotated, fine_tune, fit_tally
from multimind.forecast import fit_keywords
from multimind.game import (
    ACCUSATIONS,
    NAMES,
    Act,
    Action,
    GameRecord,
    InputError,
    Role,
    Source,
    Statement,
    vote_forecast,
)
from multimind.paths import product
from multimind.perceiver import Reading, fit_classifier, perceive
from multimind.players.planning import one_thread
from multimind.reasoner import (
    Forecaster,
    Reasoner,
    belief_model,
    first_part,
    load_model,
    preset,
    save_model,
    transformer_forecast,
)

use_style()


# %% tags=["hide-input"]
def keywords_for(games, share):
    """The baseline is fitted anew for each share of the talk."""
    return fit_keywords(
        (first_part(game, share), game.players, game.cast_votes()) for game in games
    )


def chance(talk, players):
    return (1 - np.eye(len(players))) / (len(players) - 1)


# %% tags=["hide-input"]
def fit_all(games, stop_on, epochs, seed, quick=False):
    """The forecasters that are fitted once. `quick` keeps to the one that needs no training."""
    models = {"self-play only": load_model("tables")}
    if not quick:
        starts = {"votes only": Reasoner(preset("small", seats=10), seed=seed)}
        starts |= {"fine-tuned": load_model("tables"), "+ extended": load_model("tables-extended")}
        models |= {name: fine_tune(m, games, stop_on, epochs, seed) for name, m in starts.items()}
    fitted = {name: partial(transformer_forecast, model) for name, model in models.items()}
    if not quick:
        fitted["+ tally"] = Forecaster(models["+ extended"], fit_tally(games))
    return fitted, models


# %% tags=["hide-input"]
SHARES = [0.2, 0.4, 0.6, 0.8, 1.0]
METHODS = [
    "chance",
    "keywords",
    "self-play only",
    "votes only",
    "fine-tuned",
    "+ extended",
    "+ tally",
]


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


def cross_validate(games_for, folds, epochs, seed, quick):
    """`games_for(fold)` gives (fold, part, game) for all games, perceived without that fold."""
    rows = []
    for fold in folds:
        games = [each for each in games_for(fold) if each[2].cast_votes() and each[2].statements]
        training = [(f, game) for f, _, game in games if f != fold]
        with one_thread():
            fitted, _ = fit_all(training, (fold + 1) % FOLDS, epochs, seed, quick)
            for share in SHARES:
                simple = {
                    "chance": chance,
                    "keywords": keywords_for([g for _, g in training], share),
                }
                for _, part, game in (each for each in games if each[0] == fold):
                    found = forecast_rows(game, share, simple | fitted)
                    rows += [{"part": part, "fold": fold} | row for row in found]
    return pd.DataFrame(rows)


def simulated_votes(kind, games, folds, epochs, seed, quick):
    played = play_games(Table([kind] * 5, seed + 500), games, progress=False)
    games = [(number % FOLDS, kind, game) for number, game in enumerate(played)]
    return cross_validate(lambda fold: games, folds, epochs, seed, quick)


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


def real_votes(source, folds, epochs, seed, everything, quick):
    """The out-of-fold rows. The shipped models are then fitted in the same way to all the folds."""
    games_for = corpus_games(source, everything)
    if not quick:
        games = [(f, game) for f, _, game in games_for(None) if game.cast_votes()]
        with one_thread():
            fitted, models = fit_all(games, DEVELOPMENT_FOLD, epochs, seed)
        fitted["+ tally"].save(product(f"data/models/votes-{source}.safetensors"))
        if source == "people":
            save_model(models["fine-tuned"], product("data/models/people.safetensors"))
    return cross_validate(games_for, folds, epochs, seed, quick)


def follow_story(game, epochs, seed):
    """One game's triplets, and the forecast of `+ tally` after each statement, fitted without it."""
    games = corpus_games("llm", everything=False)(None)
    found = {record.id: (fold, record) for fold, _, record in games}
    if game not in found:
        raise ValueError(f"story_game must be one of {', '.join(found)}")
    fold, story = found[game]
    with one_thread():
        training = [(f, record) for f, _, record in games if f != fold]
        forecast = fit_all(training, (fold + 1) % FOLDS, epochs, seed)[0]["+ tally"]
    rows = []
    for heard, statement in enumerate([Statement(0), *story.statements]):
        acts = " ".join(f"{action}:{target}" for action, target in statement.acts) or "none"
        for seat, chances in enumerate(forecast(story.statements[:heard], story.players)):
            row = {"heard": heard, "speaker": statement.speaker, "acts": acts, "seat": seat}
            row |= {
                "dealt": story.dealt[seat],
                "final": story.final[seat],
                "vote": story.votes[seat],
            }
            rows.append(row | {f"p{target}": round(p, 3) for target, p in enumerate(chances)})
    return pd.DataFrame(rows)


# %% [markdown]
# ## One real game
#
# This is one of the **GPT-4** games of {cite:t}`jin2024learning`. We may not reprint its talk, so you
# see it as the model does, as triplets, and under our own names. Step through it, and ask yourself
# whom you would expect each player to vote for.

# %%
settings = {"game": story_game, "epochs": corpus_epochs, "seed": corpus_seed}
STARTS, GPT4 = ["tables", "tables-extended"], [part_folder("gpt4")]
story = results("votes-story", follow_story, settings, models=[*STARTS, "perceiver"], corpora=GPT4)


# %% tags=["hide-input"]
def statement_of(row):
    pairs = [act.split(":") for act in row.acts.split() if act != "none"]
    acts = tuple(Act(Action(action), int(target)) for action, target in pairs)
    return Statement(row.speaker, acts, text="" if acts else "(no act)")


end = story[story.heard == story.heard.max()]
talk = tuple(map(statement_of, story[(story.seat == 0) & (story.heard > 0)].itertuples()))
cards = {column: tuple(map(Role, end[column])) for column in ("dealt", "final")}
game = GameRecord(story_game, Source.LLM, NAMES[:5], talk, votes=tuple(end.vote.tolist()), **cards)
forecasts = story.filter(regex=r"p\d").to_numpy().reshape(-1, 5, 5)
called = sum(forecasts[-1, voter].argmax() == target for voter, target in game.cast_votes())
Replay(game, forecasts, "The forecast that each row's player votes for each column's.")

# %% [markdown]
# At the end, the forecast's favourite is right for {eval}`called` of the
# {eval}`len(game.cast_votes())` votes. One game shows how it works, and nothing more.

# %% [markdown]
# ## Seven forecasters
#
# Each gives every voter a probability for each other player, from public talk alone. No card, vote
# or private word is ever an input.
#
# | Name | What it is |
# |---|---|
# | chance | Every other player alike |
# | keywords | A conditional logit on nine counts: who named, accused or cleared whom, by a list of words. This is the baseline to beat |
# | self-play only | The paper's model after its first stage. Its diagonal is dropped, and it has seen no vote |
# | votes only | The same model, trained from scratch on the votes of the games at hand |
# | fine-tuned | Self-play and then those votes. The paper's second stage has other labels, which we try further down |
# | + extended | **Our extension:** the same, with tokens for night reports, mentions and calls for a vote |
# | + tally | **Our extension:** a geometric mean of the last one (30%) and a conditional logit on counts of the perceiver's findings (70%) |
#
# The folds were fixed before anything was fitted, and keep the games of a deal or a video together.
# All that is learned, from the perceiver's classifier to the epoch at which to stop, is learned
# within the four training folds. Every forecast on this page is for a game outside them. The code is folded at
# the top of the page.
#
# ## How to score a forecast
#
# If a voter's target got the probability $p$, the **log loss** is $-\ln(p)$. It is our main score:
# lower is better, and only honest probabilities do well on it. The **Brier** score is the squared
# error, summed over the possible targets. **Top-1** is how often the favourite got the vote, with
# ties shared. **Spearman** ranks all pairs of voter and target by $p$ and by whether that vote was
# cast. It cannot pass 0.75 at a table of five, and mixing table sizes lifts even chance above zero.
#
# Votes in one deal or one video are not independent, so all intervals are clustered by those.


# %%
def by_vote(rows):
    """From one row for each possible target to one for each vote, with its scores."""
    keys = ["part", "fold", "group", "game", "percent", "method", "voter", "team"]
    favourite = rows.p == rows.groupby(keys).p.transform("max")
    terms = rows[keys].assign(
        log_loss=-np.log(rows.p.clip(lower=1e-6)) * rows.voted,
        brier=(rows.p - rows.voted) ** 2,
        hit=favourite * rows.voted,
        tied=favourite,
    )
    votes = terms.groupby(keys, sort=False).sum().reset_index()
    return votes.assign(top_1=votes.hit / votes.tied)


def spearman(rows, draws=200):
    """With a 95% interval, from resampling whole deals or videos."""

    def rho(pairs):
        return spearmanr(pairs)[0] if np.ptp(pairs[:, 0]) else 0.0

    return bootstrap_interval(rho, rows[["p", "voted"]], rows.group, draws=draws, seed=seed)


def scorecard(rows, by="method"):
    votes = by_vote(rows).groupby(by, sort=False)
    return pd.DataFrame(
        {
            by: name,
            "log loss": interval(each.log_loss, each.group),
            "Brier": interval(each.brier, each.group),
            "top-1 %": percent_interval(each.top_1, each.group).text(0),
            "Spearman": spearman(rows[rows[by] == name]).text(),
        }
        for name, each in votes
    )


# %% [markdown]
# ## Simulated players
#
# We begin where the model should do best. In this run, five `bayes` players and then five `cloned`
# players play {eval}`n_games` **simulated** games, and the self-play model forecasts their votes.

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
show(scorecard(live, by="part").rename(columns={"part": "players"}))

# %% [markdown]
# Chance has a log loss of $\ln(4)$, which is {eval}`f"{np.log(4):.2f}"`. Now all seven forecasters, given
# about as many games to learn from as we have of GPT-4.

# %%
settings = {"games": simulated_games, "folds": simulated_folds, "epochs": simulated_epochs}
settings |= {"seed": seed, "quick": False}
few = {"folds": simulated_folds[:1], "quick": True}
simulated = [
    results(f"votes-{kind}", simulated_votes, {"kind": kind} | settings, models=used, sample=few)
    for kind, used in {"bayes": STARTS, "cloned": [*STARTS, "cloned"]}.items()
]

# %% [markdown]
# **Among `bayes` players**, who accuse in the last round whom they mean to vote for:

# %% tags=["hide-input"]
show(scorecard(simulated[0].query("percent == 100")))

# %% [markdown]
# **Among `cloned` players:**

# %% tags=["hide-input"]
show(scorecard(simulated[1].query("percent == 100")))

# %% [markdown]
# ## GPT-4 and people
#
# The people are those of {cite:t}`lai2023werewolf`, filmed for YouTube and for Ego4D. We train on the
# two parts together and report them apart: one player sits in most of the YouTube games, so only
# Ego4D tests strangers, and its votes are few and often unclear. People's talk often runs on into
# the vote itself, so the forecast from the **first 80%** of it is the fair one.

# %%
settings = {"folds": corpus_folds, "epochs": corpus_epochs, "seed": corpus_seed}
settings |= {"everything": all_corpus_games, "quick": False}
corpora = {"llm": GPT4, "people": [part_folder("youtube"), part_folder("ego4d")]}
SHIPS = {"llm": ["votes-llm"], "people": ["votes-people", "people"]}
real = [
    results(
        f"votes-{source}",
        real_votes,
        {"source": source} | settings,
        models=[*STARTS, "perceiver"],
        makes=[f"{name}.safetensors" for name in SHIPS[source]],
        corpora=folders,
        sample={"folds": corpus_folds[:1], "quick": True},
    )
    for source, folders in corpora.items()
]

# %% tags=["remove-cell"]
rows = pd.concat([*simulated, *real], ignore_index=True)
votes = by_vote(rows)
CASES = {
    "GPT-4": ("GPT-4", 100),
    "YouTube, whole talk": ("YouTube", 100),
    "YouTube, first 80%": ("YouTube", 80),
    "Ego4D, first 80%": ("Ego4D", 80),
}


def case(table, name):
    part, percent = CASES.get(name, (name, 100))
    return table[(table.part == part) & (table.percent == percent)]


counted = votes.query("method == 'chance' and percent == 100").part.value_counts()

# %% [markdown]
# **GPT-4**, {eval}`counted["GPT-4"]` votes:

# %% tags=["hide-input"]
show(scorecard(case(rows, "GPT-4")))

# %% [markdown]
# **People on YouTube**, {eval}`counted["YouTube"]` votes, from the whole talk:

# %% tags=["hide-input"]
show(scorecard(case(rows, "YouTube, whole talk")))

# %% [markdown]
# **People on YouTube**, from the first 80%:

# %% tags=["hide-input"]
show(scorecard(case(rows, "YouTube, first 80%")))

# %% [markdown]
# **People in Ego4D**, {eval}`counted["Ego4D"]` votes, from the first 80%:

# %% tags=["hide-input"]
show(scorecard(case(rows, "Ego4D, first 80%")))

# %% [markdown]
# ## The paper's second stage
#
# The paper does not fine-tune on votes. It makes suspicions from this corpus's annotations, has GPT-4o fill the gaps, and trains on those for 35
# epochs. Ours come from the annotators' accusations, with [model-labelled targets](./02_perceiver.ipynb): a player suspects those whom
# it last accused, and everyone alike until then. Both arms start from the self-play model, and have the same games, steps and early stopping.
# We score each on the votes, and on the suspicions too, by the divergence from them that the paper trains on.


# %% tags=["hide-input"]
def second_stage(folds, epochs, seed, quick):
    games_for, rows = corpus_games("people", everything=False), []
    meanings = read_meanings([game for _, _, game in games_for(folds[0])])
    for fold in folds:
        games = [
            (f, part, annotated(g, meanings[g.id]))
            for f, part, g in games_for(fold)
            if g.id in meanings
        ]
        games = [
            (f, part, game) for f, part, game in games if game.cast_votes() and game.statements
        ]
        training = [(f, game) for f, _, game in games if f != fold]
        models = {"self-play only": load_model("tables")}
        with one_thread():
            for name, labels in () if quick else STAGES.items():
                start = load_model("tables")
                models[name] = fine_tune(start, training, (fold + 1) % FOLDS, epochs, seed, labels)
            fitted = {name: partial(transformer_forecast, model) for name, model in models.items()}
            for _, part, game in (each for each in games if each[0] == fold):
                gaps = {name: divergence(model, game) for name, model in models.items()}
                for row in forecast_rows(game, 0.8, fitted):
                    rows.append(row | {"part": part, "fold": fold, "gap": gaps[row["method"]]})
    return pd.DataFrame(rows)


def divergence(model, game):
    """The mean KL divergence from a game's suspicions, with the diagonal dropped from both."""
    said = vote_forecast(model.beliefs(game.statements, len(game.players))[1:])
    true = vote_forecast(np.array(game.suspicion))
    return (xlogy(true, true) - xlogy(true, said)).sum(-1).mean()


STAGES = {"on annotations": "private", "on votes": "vote"}

# %%
stage = results(
    "votes-second-stage",
    second_stage,
    {"folds": stage_folds, "epochs": stage_epochs, "seed": 0, "quick": False},
    models=["tables", "perceiver"],
    corpora=[*corpora["people"], corpus_folder("among-us-targets")],
    sample={"folds": stage_folds[:1], "quick": True},
)

# %% tags=["hide-input"]
stage_votes, stage_games = by_vote(stage), stage.drop_duplicates(["game", "method"])
show(
    pd.DataFrame(
        {"games": part, "model": method, "log loss on votes": interval(each.log_loss, each.group)}
        | {"divergence from the suspicions": interval(games.gap, games.group)}
        for (part, method), each in stage_votes.groupby(["part", "method"], sort=False)
        for games in [stage_games[(stage_games.part == part) & (stage_games.method == method)]]
    )
)

# %% [markdown]
# The two kinds of label come to the same. Neither forecasts people's votes clearly better than the model that they start from, and the annotations bring
# it only a little nearer to the very suspicions that it trains on. That may be our perceiver's fault: it finds a third of those accusations, and the
# model cannot learn from what it does not hear. The paper's perceiver is an LLM.
#
# ## Your own model on these votes
#
# Set `checkpoint` to a model that you trained, or `reasoner` to [any belief model](./15_agent.ipynb),
# and it is scored here beside the keywords, on the same votes. That needs the corpora, and leaves out
# tables too large for it. If it has learned from these games, its score means nothing.


# %% tags=["hide-input"]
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
# ## Better than counting words?
#
# Those intervals overlap, because some games are hard for every forecaster. Comparing two on the
# same votes takes that out.


# %%
def difference(votes, method, baseline="keywords"):
    """The mean of one method's log loss less another's, vote by vote. Below zero is better."""
    losses = votes.pivot(index=["group", "game", "voter"], columns="method", values="log_loss")
    return mean_interval(losses[method] - losses[baseline], losses.index.get_level_values("group"))


# %%
# | label: fig-votes
# | caption: Log loss less that of the keyword baseline on the same votes, with 95% intervals. Left of the line is better than counting words.
fig, axes = plt.subplots(1, 4, figsize=(9, 2.8), sharey=True, sharex=True)
for ax, name in zip(axes, CASES, strict=True):
    mean, low, high = np.array([difference(case(votes, name), m) for m in METHODS[2:]]).T
    colour = COLOURS.get(name, COLOURS["people"])
    ax.errorbar(mean, METHODS[2:], xerr=[mean - low, high - mean], fmt="o", color=colour)
    ax.axvline(0, color="grey", lw=0.8)
    ax.set(title=name, xlabel="nats a vote", ylim=(4.5, -0.5))
keep_figure("votes")

# %% [markdown]
# The table gives the figure's last row in numbers, and what the extended tokens add to the paper's.
# One caution: we wrote the perceiver's rules from fold {eval}`DEVELOPMENT_FOLD`, set the fine-tuning
# and the 30% on folds 0 and 1, and tried the tally's list of features on all five. The last column
# leaves out the first two folds. Only new games can clear the last doubt.

# %% tags=["hide-input"]
later = votes[votes.fold > 1] if (votes.fold > 1).any() else votes
show(
    pd.DataFrame(
        {
            "games": name,
            "extended less fine-tuned": difference(
                case(votes, name), "+ extended", "fine-tuned"
            ).text(),
            "+ tally less keywords": difference(case(votes, name), "+ tally").text(3),
            "the same, folds 2 to 4": difference(case(later, name), "+ tally").text(3),
        }
        for name in CASES
    )
)

# %% [markdown]
# ## Does 60% mean 60%?
#
# A planner takes the model's numbers at face value, so they should mean what they say.
# [](#fig-reliability) gathers the forecasts in bins, and asks how often each bin came true.

# %%
# | label: fig-reliability
# | caption: How often a vote was cast against how likely it was said to be, with 95% intervals. On the diagonal a forecast is calibrated; below it, too sure. Bins with fewer than ten forecasts are left out.
shown = ["bayes", "cloned", "GPT-4", "YouTube, first 80%"]
fig, axes = plt.subplots(1, 4, figsize=(9, 2.8), sharey=True)
for ax, name in zip(axes, shown, strict=True):
    for method, marker in [("self-play only", "s--"), ("+ tally", "o-")]:
        each = case(rows, name).query("method == @method")
        bins = [b for _, b in each.groupby(np.digitize(each.p, [0.1, 0.2, 0.3, 0.45, 0.6, 0.8]))]
        points = [(b.p.mean(), *mean_interval(b.voted, b.group)) for b in bins if len(b) >= 10]
        said, mean, low, high = np.reshape(points, (-1, 4)).T
        ax.errorbar(said, mean, [mean - low, high - mean], fmt=marker, ms=3, lw=1, label=method)
    ax.axline((0, 0), slope=1, color="grey", lw=0.8)
    ax.set(title=name, xlabel="forecast", xlim=(0, 1), ylim=(0, 1))
axes[0].set(ylabel="share that came true")
axes[-1].legend(loc="lower right", fontsize="small")
keep_figure("reliability")

# %% [markdown]
# ## As the game goes on
#
# A forecast made just before the vote is of little use to a player who wants to change it.

# %%
# | label: fig-time
# | caption: How often the favourite gets the vote, by how much of the talk has been heard, with 95% bands. People are hard to forecast until the talk is nearly over.
fig, axes = plt.subplots(1, 4, figsize=(9, 2.8), sharey=True)
for ax, part in zip(axes, ["bayes", "cloned", "GPT-4", "YouTube"], strict=True):
    styles = {"self-play only": "C0--", "+ tally": "C1-", "keywords": "C2-.", "chance": "k:"}
    for method, style in styles.items():
        steps = votes.query("part == @part and method == @method").groupby("percent")
        mean, low, high = np.array([mean_interval(v.top_1, v.group) for _, v in steps]).T
        (line,) = ax.plot(list(steps.groups), mean, style, label=method)
        ax.fill_between(list(steps.groups), low, high, color=line.get_color(), alpha=0.12, lw=0)
    ax.set(title=part, xlabel="% of the talk heard")
axes[0].set(ylabel="top-1")
axes[-1].legend(loc="upper left", fontsize="small")

# %% [markdown]
# ## Werewolves and villagers
#
# A villager votes for whom it suspects, and a Werewolf need not. Here are the log losses apart, by
# the team of the voter's last card. The cards only sort the votes here, after the forecasts are made.

# %% tags=["hide-input"]
show(
    pd.DataFrame(
        {"games": name, "voters": team, "votes": (each.method == "chance").sum()}
        | {
            method: interval(
                each.log_loss[each.method == method], each.group[each.method == method]
            )
            for method in ("keywords", "self-play only", "+ tally")
        }
        for name in shown
        for team, each in case(votes, name).groupby("team")
        if team in ("village", "werewolf")
    )
)

# %% [markdown]
# ## Thinking, saying and doing
#
# Votes are only a stand-in for beliefs. The **GPT-4** logs let us check how good a one, because
# before each move a player writes down in private what it believes, ending in a short list of
# roles. We read whom that list names as a possible Werewolf, by simple rules, and set it beside whom
# the player last accused in public and whom it voted for.


# %%
def minds(everything):
    rows = []
    for _, _, game in corpus_games("llm", everything)(None):
        for voter, target in game.cast_votes():
            said = [
                (heard, {t for action, t in s.acts if action in ACCUSATIONS} - {voter})
                for heard, s in enumerate(game.statements)
                if s.speaker == voter
            ]
            when, accused = next((each for each in reversed(said) if each[1]), (None, set()))
            thought = {t.heard: t for t in game.thoughts if t.seat == voter}
            then, last = (
                (named_werewolves(thought[k], game.players) or set()) - {voter}
                if k in thought
                else set()
                for k in (when, len(game.statements))
            )
            pairs = {
                "votes for one it suspects in private": ({target}, last),
                "votes for one it last accused": ({target}, accused),
                "accuses one it suspects in private": (accused, then),
            }
            about = {"game": game.id, "group": game.group, "voter": voter}
            about["dealt"] = "Werewolf" if game.dealt[voter] is Role.WEREWOLF else "other"
            for name, (acted, pool) in pairs.items():
                if acted and pool:
                    agrees = len(acted & pool) / len(acted)
                    rows.append(about | {"player": name, "agrees": agrees, "chance": len(pool) / 4})
    return pd.DataFrame(rows)


# %%
settings = {"everything": all_corpus_games}
agreement = results("votes-minds", minds, settings, models=["perceiver"], corpora=GPT4, sample={})

# %% tags=["hide-input"]
show(
    pd.DataFrame(
        {"a player": name, "dealt": dealt, "cases": len(each)}
        | {"% of cases": percent_interval(each.agrees, each.group).text(0)}
        | {"% by chance": 100 * each.chance.mean()}
        for (name, dealt), each in agreement.groupby(["player", "dealt"])
    ),
    digits=0,
)

# %% tags=["remove-cell"]
follows = agreement.query("player == 'votes for one it suspects in private' and dealt == 'other'")


def rho(name, method):
    return spearman(case(rows, name).query("method == @method")).text()


def against(name, method, baseline="keywords"):
    return difference(case(votes, name), method, baseline).text()


# %% [markdown]
# A case counts only where the player named or accused someone.
#
# ## The answer
#
# Trained on self-play alone, the model's Spearman correlation with GPT-4's votes is
# {eval}`rho("GPT-4", "self-play only")`. With people's votes, from the first 80% of their talk, it is
# {eval}`rho("YouTube, first 80%", "self-play only")`. Fine-tuned on votes, the two are
# {eval}`rho("GPT-4", "fine-tuned")` and {eval}`rho("YouTube, first 80%", "fine-tuned")`.
#
# The fair rival is not chance but counting keywords. In nats a vote, where below zero is better, the fine-tuned model is at
# {eval}`against("GPT-4", "fine-tuned")` beside it on GPT-4, {eval}`against("YouTube, first 80%", "fine-tuned")` on YouTube and
# {eval}`against("Ego4D, first 80%", "fine-tuned")` on Ego4D. On Ego4D, the only strangers on this page, it is at
# {eval}`against("Ego4D, first 80%", "fine-tuned", "chance")` beside chance. Our extended forecaster is at
# {eval}`against("GPT-4", "+ tally")`, {eval}`against("YouTube, first 80%", "+ tally")` and {eval}`against("Ego4D, first 80%", "+ tally")`
# beside the keywords. [The next chapter](./08_forecasts.ipynb) tries for more.
#
# As for what a vote says of a mind: a GPT-4 player that was not dealt a Werewolf votes for
# someone it privately suspects in {eval}`percent_interval(follows.agrees, follows.group).text(0)` per
# cent of cases.

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# A forecaster's favourite is right half of the time, among four. It could give the favourite 50% or
# 97%. Which gets the better log loss, and does either beat chance?
# :::

# %% tags=["solution", "hide-cell"]
# Both have the same top-1. The loud one does worse than knowing nothing.
for sure in (0.25, 0.5, 0.97):
    print(sure, round(-(np.log(sure) + np.log((1 - sure) / 3)) / 2, 2))

# %% [markdown]
# :::{exercise} Write it
# Turn a belief matrix into a forecast of the vote. Nobody votes for themselves.
# :::


# %% tags=["attempt", "remove-output"]
def as_votes(belief):
    """From B [n, n] to the chance that each row's player votes for each column's."""
    return ...


check(as_votes)


# %% tags=["solution", "hide-cell"]
def as_votes(belief):
    """From B [n, n] to the chance that each row's player votes for each column's."""
    others = belief * (1 - np.eye(len(belief)))
    return others / others.sum(axis=1, keepdims=True)


check(as_votes)

# %% [markdown]
# :::{exercise} Investigate
# Is the self-play model too sure about people, or too timid? Raise its probabilities to a power,
# renormalise, and find the best power.
# :::

# %% tags=["solution", "hide-cell"]
# A best power under 1 means too sure. To claim the gain, choose the power on some folds and score it on others.
each = case(rows, "YouTube, first 80%").query("method == 'self-play only'")
for exponent in (0, 0.5, 1, 1.5, 2):
    sharp = each.p**exponent
    sharp /= sharp.groupby([each.game, each.voter]).transform("sum")
    print(exponent, round(-np.log(sharp[each.voted == 1]).mean(), 3))
