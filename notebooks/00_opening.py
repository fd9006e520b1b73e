# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # An agent that minds other minds
#
# In One Night Ultimate Werewolf you win by what the others come to believe. **MultiMind**
# {cite:p}`zhang2025multimind` is an agent for that game. It turns talk into simple acts, predicts who
# suspects whom with a Transformer, and searches for the statement that will leave it least suspected.
#
# This book builds that agent from the rules up, in code that runs on a laptop. Then it tests the
# agent, with intervals, on simulated games, on games between GPT-4 players and on games between
# people.
#
# ## Watch it play
#
# One of these five **simulated** players is the agent. Press *Next*, and watch its model's guess at
# who suspects whom. Can you find the Werewolves before you show the true roles?

# %% tags=["parameters", "hide-input"]
seed = 0
game_number = 4

# %% tags=["hide-input"]
import numpy as np

from multimind.arena import Table, compare, recorded
from multimind.display import Replay, change, mean_interval, verdict
from multimind.predict import follow

game = Table(["multimind", "bayes", "bayes", "bayes", "bayes"], seed).play(game_number)
Replay(*follow(game))

# %% [markdown]
# ## What we found
#
# Each row is a claim of the paper, or a question that it leaves open. Our numbers are computed from the
# results recorded with the book, with 95% intervals in brackets, and the verdicts follow from those
# intervals. We ran no large LLM and had no participants. So a verdict on **simulated** games is about the
# paper's *method*, against our opponents, and not about the paper's own games.


# %% tags=["remove-cell"]
UNTESTED = "not testable without an LLM or people"


def judged(*found):
    """A claim that something is above zero holds if every interval is, and fails if any is below."""
    words = {verdict(each, "holds", "does not hold", "undecided") for each in found}
    return (
        "does not hold"
        if "does not hold" in words
        else "undecided"
        if "undecided" in words
        else "holds"
    )


def arm(name, which=None):
    rows = recorded(name)
    return rows[rows.arm == which] if which else rows


def gain(first, second):
    return change(compare(first, second))


def saved(source, part, percent, method):
    """The nats a vote by which a forecaster beats chance."""
    rows = recorded(f"votes-{source}").query("voted == 1 and part == @part and percent == @percent")
    p = np.log(rows.pivot(index=["group", "game", "voter"], columns="method", values="p"))
    return mean_interval(p[method] - p["chance"], p.index.get_level_values("group"))


def over(kind, other, table):
    return gain(arm(f"arm-{kind}-{table}"), arm(f"arm-{other}-{table}"))


mcts, three = arm("ablation-search", "mcts, 500"), arm("ablation-depth", "depth 3")
moved = 100 * arm("ablation-positions").pivot(index="position", columns="statement", values="true")
sizes = [arm(f"size-{size}") for size in ("paper", "small")]
found = {
    "paper": [over("multimind", "bayes", table) for table in ("bayes", "cloned")],
    "at home": [over("multimind-win", other, "bayes") for other in ("bayes", "multimind")],
    "away": [over("multimind-win", other, "cloned") for other in ("bayes", "multimind")],
    "search": [
        gain(mcts, arm("ablation-search", f"{s}, 500"))
        for s in ("random", "depth-first", "breadth-first")
    ],
    "statement": [mean_interval(moved.random - moved.planned)],
    "model": [gain(three, arm("ablation-controls", "untrained reasoner"))],
    "depth": [gain(three, arm("ablation-depth", f"depth {d}")) for d in (1, 5)],
    "size": [gain(*sizes)],
    "labels": [
        gain(arm("retrained-labels", "private, after"), arm("retrained-labels", other))
        for other in ("stated, after", "vote")
    ],
    "tuning": [gain(arm("retrained-people", "and people"), arm("retrained-people", "self-play"))],
    "no tell": [gain(arm("retrained-tell-0", "both"), arm("retrained-tell-0", "none"))],
    "tell": [gain(arm("retrained-tell-20", "both"), arm("retrained-tell-20", "none"))],
    "team": [
        gain(arm("beyond-ladder", "the team's win"), arm("beyond-ladder", "the paper's reward"))
    ],
    "adapting": [gain(arm("beyond-strangers", "adapting"), arm("beyond-strangers", "fixed"))],
    "votes": [
        saved(*games, "fine-tuned") for games in (("llm", "GPT-4", 100), ("people", "YouTube", 80))
    ],
}


def ours(claim, place=0, digits=1):
    return found[claim][place].text(digits)


def verdict_on(claim):
    return judged(*found[claim])


def games_in(name, which=None):
    return f"{len(arm(name, which)):,}"


main, small = games_in("arm-bayes-cloned"), games_in("ablation-search", "mcts, 500")

# %% [markdown]
# Differences are in points of win rate, unless they say otherwise.
#
# | Claim | The paper | Ours | Our data | Verdict |
# |---|---|---|---|---|
# | [Its planner wins more than a plain speaker](./07_tournament.ipynb) | 49.8% against 42.3%, with LLMs | {eval}`ours("paper")` among `bayes`; {eval}`ours("paper", 1)` among held-out clones | Simulated, {eval}`main` games an arm | **{eval}`verdict_on("paper")`** |
# | [It beats four LLM baselines, on a second LLM too](./14_replication.ipynb) | The same; the gain holds | We ran only a 1.7B model, which ranks nobody | | **{eval}`UNTESTED`** |
# | [The small reasoner is as good as an LLM](./14_replication.ipynb) | Table 2 | | | **{eval}`UNTESTED`** |
# | [It draws the fewest votes from people](./13_people.ipynb) | 0.19 a game, from 8 people | We give a kit for the study | | **{eval}`UNTESTED`** |
# | [MCTS wins more than simpler searches](./09_ablations.ipynb) | Such as 66% against 61%, in 50 games | {eval}`ours("search")` over random; {eval}`ours("search", 1)` over depth-first; {eval}`ours("search", 2)` over breadth-first | Simulated, {eval}`small` | **{eval}`verdict_on("search")`** |
# | [Faces and tones help, even if they tell nothing](./10_retraining.ipynb) | Fewer wins without them | {eval}`ours("no tell")` | Simulated, {eval}`games_in("retrained-tell-0", "both")` | **{eval}`verdict_on("no tell")`** |
# | [They help when they do tell](./10_retraining.ipynb) | Not tested | {eval}`ours("tell")`, with a tell that we built in | Simulated, {eval}`games_in("retrained-tell-20", "both")` | **{eval}`verdict_on("tell")`** |
# | [Its beliefs forecast real votes](./08_calibration.ipynb) | Not tested | Nats a vote better than chance: {eval}`ours("votes", 0, 2)` for GPT-4; {eval}`ours("votes", 1, 2)` for people | GPT-4's and people's games | **{eval}`verdict_on("votes")`** |
# | [A planned statement truly lowers suspicion](./09_ablations.ipynb) | Not tested | It is lower than after a random one by {eval}`ours("statement")` points | Simulated, {eval}`f"{len(moved):,}"` positions | **{eval}`verdict_on("statement")`** |
# | [A trained model wins more than an untrained one](./09_ablations.ipynb) | Not tested | {eval}`ours("model")` | Simulated, {eval}`games_in("ablation-depth", "depth 3")` | **{eval}`verdict_on("model")`** |
# | [Three acts is the right length](./09_ablations.ipynb) | Assumed | {eval}`ours("depth")` over one; {eval}`ours("depth", 1)` over five | The same | **{eval}`verdict_on("depth")`** |
# | [It takes 25 million parameters](./03_training.ipynb) | Assumed | {eval}`ours("size")` over our small model | Simulated, {eval}`games_in("size-paper")` | **{eval}`verdict_on("size")`** |
# | [Private beliefs are the best labels](./10_retraining.ipynb) | Not tested | {eval}`ours("labels")` over stated ones; {eval}`ours("labels", 1)` over votes | Simulated, {eval}`games_in("retrained-labels", "vote")` | **{eval}`verdict_on("labels")`** |
# | [Fine-tuning on people wins games](./10_retraining.ipynb) | Assumed | {eval}`ours("tuning")`, against `bayes` | Simulated, {eval}`games_in("retrained-people", "self-play")` | **{eval}`verdict_on("tuning")`** |
# | [Machine-made labels are as good as people's](./05_llm.ipynb) | Assumed, of GPT-4o | We measured only a 1.7B model | | **{eval}`UNTESTED`** |
# | [Planning for the team beats dodging suspicion](./12_beyond.ipynb) | Not tested | {eval}`ours("team")` | Simulated, {eval}`games_in("beyond-ladder", "bayes")` | **{eval}`verdict_on("team")`** |
# | [Adapting to the table helps](./12_beyond.ipynb) | Not tested | {eval}`ours("adapting")` | Simulated, {eval}`games_in("beyond-strangers", "fixed")` | **{eval}`verdict_on("adapting")`** |
# | [**Our** agent beats both, against the opponents that it learned from](./12_beyond.ipynb) | | {eval}`ours("at home")` over `bayes`; {eval}`ours("at home", 1)` over the paper's agent | Simulated, {eval}`main` | **{eval}`verdict_on("at home")`** |
# | [And against held-out ones](./07_tournament.ipynb) | | {eval}`ours("away")` over `bayes`; {eval}`ours("away", 1)` over the paper's agent | The same | **{eval}`verdict_on("away")`** |
#
# A claim *holds* if all of its intervals are above zero, and *does not hold* if one is below. *Undecided* is
# not "no effect": each chapter says how large an effect it could have found. With this many rows, one may look
# clear by luck, and [the chapter on significance](./11_significance.ipynb) corrects for that. What we say of
# the paper comes from a review of it and from its authors' public code, not from its text.
#
# ## Three ways in
#
# **Read.** Start with [theory of mind itself](./00_theory.ipynb). Each chapter opens with a question and closes with
# the answer, and you can fold the code away.
#
# **Rerun.** Every chapter has parameters. This trains your own model and seats it in the tournament:
#
# ```bash
# multimind book training -p n_games 3000 -p labels vote
# multimind book tournament -p checkpoint _build/models/trained.safetensors -p arm_games 300 -p mixed_games 50
# ```
#
# A grey dot on a page marks results that were recorded because they take long or need a corpus. A
# green one marks those computed in the run. Change a parameter, and the experiments that read it run.
#
# **Teach.** The [teaching guide](./teaching.md) has a lecture, a four-week unit and its assignments. Every
# chapter ends in exercises, and can be downloaded without their solutions. Or [take a seat](./13_people.ipynb)
# yourself, with `multimind play`.
