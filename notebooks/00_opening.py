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

from multimind.arena import Table
from multimind.arena.results import read_results
from multimind.display import Replay, interval, mean_interval
from multimind.paths import RESULTS
from multimind.predict import follow

game = Table(["multimind", "bayes", "bayes", "bayes", "bayes"], seed).play(game_number)
Replay(*follow(game))

# %% [markdown]
# ## What we found
#
# These are our numbers, not the paper's. They are computed from the results recorded with the book,
# and each has its 95% interval in brackets.


# %% tags=["remove-cell"]
def recorded(name):
    return read_results(RESULTS / name)[0]


def answer(found, yes="Yes", no="No"):
    return yes if found.low > 0 else no if found.high < 0 else "Not clearly"


fresh = recorded("training-test")
learned = mean_interval(fresh["count"] - fresh.reasoner)

searches = recorded("planner-searches").query("budget == 500").merge(recorded("planner-optimum"))
gain = 100 * (searches.found - searches.average) / (searches.reward - searches.average)
reach = {name: interval(each, digits=0) for name, each in gain.groupby(searches.search)}


def over_bayes(kind, opponent):
    mine, theirs = (
        recorded(f"arm-{each}-{opponent}").set_index("game") for each in (kind, "bayes")
    )
    return mean_interval(100 * (mine.won - theirs.won).dropna())


def saved(source, part, percent, method, baseline):
    """The nats a vote by which a method beats a baseline."""
    rows = recorded(f"votes-{source}").query("voted == 1 and part == @part and percent == @percent")
    p = np.log(rows.pivot(index=["group", "game", "voter"], columns="method", values="p"))
    return mean_interval(p[method] - p[baseline], p.index.get_level_values("group"))


paper, ours = (over_bayes(kind, "cloned") for kind in ("multimind", "multimind-win"))
paper_home, ours_home = (over_bayes(kind, "bayes") for kind in ("multimind", "multimind-win"))
gpt4, people = ("llm", "GPT-4", 100), ("people", "YouTube", 80)
tuned = [saved(*games, "fine-tuned", "keywords") for games in (gpt4, people)]
best = [saved(*games, "+ tally", "keywords") for games in (gpt4, people)]

# %% [markdown]
# | Question | Answer | Games |
# |---|---|---|
# | [Can a small model read beliefs from talk?](./03_training.ipynb) | **{eval}`answer(learned)`.** Its gain over counting accusations is {eval}`learned.text()` nats | Simulated |
# | [How good is the paper's search?](./04_planner.ipynb) | It finds {eval}`reach["authors"]` per cent of the possible gain. Random statements find {eval}`reach["random"]`, and our search {eval}`reach["climb"]` | Simulated |
# | [Does the paper's planner beat a scripted speaker?](./07_tournament.ipynb) | **{eval}`answer(paper)`.** Against unseen opponents, the difference in wins is {eval}`paper.text(1)` points. Against the Bayesians that its model learned from, it is {eval}`paper_home.text(1)` | Simulated |
# | [Does planning for the team's win?](./07_tournament.ipynb) | **{eval}`answer(ours)`.** The two differences are {eval}`ours.text(1)` and {eval}`ours_home.text(1)` | Simulated |
# | [Does the paper's model forecast votes better than keywords do?](./08_calibration.ipynb) | **{eval}`answer(tuned[0])`** for GPT-4, where it saves {eval}`tuned[0].text()` nats a vote. **{eval}`answer(tuned[1])`** for people: {eval}`tuned[1].text()` | GPT-4, people |
# | [Does our extension of it?](./08_calibration.ipynb) | **{eval}`answer(best[0])`** for GPT-4: {eval}`best[0].text()`. **{eval}`answer(best[1])`** for people: {eval}`best[1].text()` | GPT-4, people |
#
# The paper's five [LLM players](./05_llm.ipynb) are here too, but we ran them only on a tiny model,
# which ranks nobody. [One command](./14_replication.ipynb) reruns the paper on yours. Our agent reads
# no faces or voices. What we say of the paper comes from a review of it and from its authors' public
# code, not from its text.
#
# ## Three ways in
#
# **Read.** Start with [the game](./01_game.ipynb). Each chapter opens with a question and closes with
# the answer, and you can fold the code away.
#
# **Rerun.** Every chapter has parameters. This trains your own model and seats it in the tournament:
#
# ```bash
# multimind book training -p n_games 3000 -p labels vote
# multimind book tournament -p checkpoint _build/models/trained.safetensors -p arm_games 300
# ```
#
# A grey dot on a page marks results that were recorded because they take long or need a corpus. A
# green one marks those computed in the run. Change a parameter, and the experiments that read it run.
#
# **Teach.** Each page can be downloaded as a notebook, and `make lab` opens them all in JupyterLab.
# Have a class play a game, type it up as lines of `Name: what they said`, and see what the model
# makes of it:
#
# ```bash
# multimind predict class.txt
# multimind replay class.txt --html class.html
# ```
