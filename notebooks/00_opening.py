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
# One of these five **simulated** players is the agent. Press *Next*, and watch the paper's model guess
# who suspects whom. Can you find the Werewolves before you show the true roles?

# %% tags=["parameters", "hide-input"]
seed = 0
game_number = 4

# %% tags=["hide-input"]
from multimind.arena import Table, recorded
from multimind.display import Interval, Replay
from multimind.predict import follow

game = Table(["multimind", "bayes", "bayes", "bayes", "bayes"], seed).play(game_number)
Replay(*follow(game))

# %% [markdown]
# ## What we found
#
# Each row is a claim of the paper, or a question that it leaves open. Our numbers are computed from the
# results recorded with the book, with 95% intervals in brackets. We ran no large LLM and had no participants. So a
# verdict on **simulated** games is about the paper's *method*, for our speaker and against our opponents, and not about
# the paper's own games. For those, see [its own numbers, with intervals](./11_reanalysis.ipynb).


# %% tags=["remove-cell"]
tests = recorded("tests").set_index(["comparison", "measure"])


def ours(comparison, measure="won"):
    row = tests.loc[comparison, measure]
    return Interval(row["mean"], row.low, row.high).text(
        2 if measure in ("votes_received", "nats") else 1
    )


def judged(*comparisons, measure="won"):
    """The claim is that each of these is a gain. Fewer votes and less suspicion are gains."""
    rows = tests.loc[[(name, measure) for name in comparisons]]
    gains = rows["mean"] * (1 if measure in ("won", "nats") else -1)
    clear = gains[rows.Holm < 0.05]
    if (clear > 0).any():
        return "holds" if (clear > 0).sum() == len(rows) else "holds in part"
    return "does not hold" if len(clear) else "undecided"


def among(kind, other):
    return [f"{kind} less {other}, among {table}" for table in ("bayes", "cloned")]


plan, recipe = among("multimind", "bayes"), among("paper-recipe", "bayes")
at_random, untrained = among("multimind", "random-plan"), among("multimind", "untrained")
winner, insider = among("multimind-win", "bayes"), among("insider", "bayes")
strangers = [f"among strangers, {seats} seats" for seats in (5, 7)]
teams = [f"MCTS plan less no plan, as the {team}" for team in ("village", "werewolf")]
rivals = [name.replace("no plan", "random plan") for name in teams]
searches = [f"MCTS, 500 less {s}, 500" for s in ("random", "depth-first", "breadth-first")]
more = "MCTS, 500 less MCTS, 200"
faces = [f"tell-{strength}: both less none" for strength in (0, 20)]
labels = "labels: private, after less vote"
larger = "size: paper less small"
minds = [f"paper's recipe over {rival}, on top suspects" for rival in ("chance", "keywords")]
mafia = [f"pooled over keywords, on {part}'s votes" for part in ("MafiaScope", "LLMafia")]
depths = [f"depth: depth 3 less depth {depth}" for depth in (1, 5)]
one_plan = [f"{model} less a random plan" for model in ("the paper's recipe", "counterfactual")]
chance, keywords = (
    [f"over {rival}, on {part}" for part in ("GPT-4", "YouTube", "Ego4D")]
    for rival in ("chance", "keywords")
)

# %% [markdown]
# The agent is a plain speaker, `bayes`, plus a plan, and is compared with the same speaker unplanned. It plays among `bayes`, whom its
# model learned from, and among `cloned`, whom it did not. Differences are in points of win rate, unless they say otherwise.
#
# | Claim | The paper | Ours | Verdict |
# |---|---|---|---|
# | [A plan wins more, with the paper's model](./07_tournament.ipynb) | 49.8% against 42.3%, with LLMs | {eval}`ours(recipe[0])` among `bayes`; {eval}`ours(recipe[1])` among `cloned` | **{eval}`judged(*recipe)`** |
# | [A plan wins more, with our model](./07_tournament.ipynb) | | {eval}`ours(plan[0])` among `bayes`; {eval}`ours(plan[1])` among `cloned` | **{eval}`judged(*plan)`** |
# | [It then draws fewer votes](./07_tournament.ipynb) | 1.05 against 1.20, as the Werewolf | Votes a game: {eval}`ours(plan[0], "votes_received")` among `bayes`; {eval}`ours(plan[1], "votes_received")` among `cloned` | **{eval}`judged(*plan, measure="votes_received")`** |
# | [It beats a random plan](./07_tournament.ipynb) | Not tested | {eval}`ours(at_random[0])` among `bayes`; {eval}`ours(at_random[1])` among `cloned` | **{eval}`judged(*at_random)`** |
# | [It beats an untrained model's plan](./07_tournament.ipynb) | Not tested | {eval}`ours(untrained[0])` among `bayes`; {eval}`ours(untrained[1])` among `cloned` | **{eval}`judged(*untrained)`** |
# | [A planning team wins more, in the hard setting](./07_teams.ipynb) | Figure 4 | {eval}`ours(teams[0])` as the village; {eval}`ours(teams[1])` as the Werewolf | **{eval}`judged(*teams)`** |
# | [It beats a team with random plans](./07_teams.ipynb) | Not tested | {eval}`ours(rivals[0])` as the village; {eval}`ours(rivals[1])` as the Werewolf | **{eval}`judged(*rivals)`** |
# | [MCTS beats simpler searches, for whole teams](./07_teams.ipynb) | 66% against 57%, 44% and 61% | {eval}`ours(searches[0])` over random; {eval}`ours(searches[1])` over depth-first; {eval}`ours(searches[2])` over breadth-first | **{eval}`judged(*searches)`** |
# | [More iterations win more, likewise](./07_teams.ipynb) | 66% with 500, and 51% with 200 | {eval}`ours(more)` for 500 over 200 | **{eval}`judged(more)`** |
# | [A plan truly lowers suspicion](./04_actor.ipynb) | Not tested | Points of suspicion, beside a random plan: {eval}`ours(one_plan[0], "suspicion")` with the paper's model; {eval}`ours(one_plan[1], "suspicion")` with ours | **{eval}`judged(*one_plan, measure="suspicion")`** |
# | [Three acts is the right length](./09_ablations.ipynb) | Assumed | {eval}`ours(depths[0])` over one; {eval}`ours(depths[1])` over five | **{eval}`judged(*depths)`** |
# | [Faces and tones win more, even if they betray nothing](./10_retraining.ipynb) | 64% against 63%, with labels that LLMs chose | {eval}`ours(faces[0])` | **{eval}`judged(faces[0])`** |
# | [They do with a tell that we built in](./10_retraining.ipynb) | | {eval}`ours(faces[1])` | **{eval}`judged(faces[1])`** |
# | [Private labels win more than votes do](./10_retraining.ipynb) | Not tested | {eval}`ours(labels)` | **{eval}`judged(labels)`** |
# | [25 million parameters win more than our small model](./03_training.ipynb) | Assumed | {eval}`ours(larger)` | **{eval}`judged(larger)`** |
# | [Its recipe learns real LLMs' private suspicions](./08_minds.ipynb) | A validation loss | Nats an answer, over chance: {eval}`ours(minds[0], "nats")` | **{eval}`judged(minds[0], measure="nats")`** |
# | [Better than counting keywords, from a few dozen games](./08_minds.ipynb) | Not tested | {eval}`ours(minds[1], "nats")` | **{eval}`judged(minds[1], measure="nats")`** |
# | [Its beliefs forecast real votes better than chance](./08_calibration.ipynb) | Not tested | Nats a vote: {eval}`ours(chance[0], "nats")` for GPT-4; {eval}`ours(chance[1], "nats")` for people on YouTube; {eval}`ours(chance[2], "nats")` in Ego4D | **{eval}`judged(*chance, measure="nats")`** |
# | [And better than counting keywords](./08_calibration.ipynb) | Not tested | {eval}`ours(keywords[0], "nats")`; {eval}`ours(keywords[1], "nats")`; {eval}`ours(keywords[2], "nats")` | **{eval}`judged(*keywords, measure="nats")`** |
# | [**Our** forecaster beats the keywords on Mafia's votes](./08_forecasts.ipynb) | | Nats a vote: {eval}`ours(mafia[0], "nats")` for LLMs; {eval}`ours(mafia[1], "nats")` for people | **{eval}`judged(*mafia, measure="nats")`** |
# | [**Our** agent, taught by `bayes` alone, beats `bayes`](./12_beyond.ipynb) | | {eval}`ours(insider[0])` among `bayes`; {eval}`ours(insider[1])` among `cloned` | **{eval}`judged(*insider)`** |
# | [Taught by a population, it beats `bayes` among kinds that it has met](./07_tournament.ipynb) | | {eval}`ours(winner[0])` among `bayes`; {eval}`ours(winner[1])` among `cloned` | **{eval}`judged(*winner)`** |
# | [And among four families that it has not](./12_beyond.ipynb) | | {eval}`ours(strangers[0])` at five seats; {eval}`ours(strangers[1])` at seven | **{eval}`judged(*strangers)`** |
#
# A claim *holds* if every number in its row is a gain that survives [the correction for many tests](./11_significance.ipynb), and *holds in
# part* if only some are. It *does not hold* if the only clear numbers go the other way. *Undecided* is not "no effect": the intervals say how
# large an effect is still possible. Single seats have 5,000 games an arm, teams and ablations about 1,000, and the largest model 300.
#
# We could not test the paper's claims about [LLM baselines and an LLM reasoner](./14_replication.ipynb), or about
# [games against people](./13_people.ipynb): the book has a kit for each. Its claim about faces and tones is about what LLM agents show, and a
# simulated face tells only [what we build into it](./10_retraining.ipynb).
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
