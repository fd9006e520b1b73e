# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Scorecard: every claim, with its verdict
#
# Each row is a claim of the paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)), or a
# question that it leaves open. It links to the chapter that tests it. Numbers in brackets are 95%
# [intervals](./glossary.md#interval), and differences are in [points](./glossary.md#points) of win
# rate unless the row says otherwise.
#
# - A claim **holds** if every number in its row is a gain that survives
#   [the correction for many tests](./26_significance.ipynb), and **holds in part** if only some
#   do.
# - It is **mixed** if there is a clear gain and a clear loss, and **does not hold** if the only
#   clear numbers go the other way.
# - It is **less than the paper's** if no number is clear, but every interval ends below the gain
#   that the paper reports.
# - **Undecided** is not "no effect". The interval says how large an effect is still possible.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
alpha = 0.05  # a corrected p-value below this counts as clear

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports

from multimind.arena import recorded
from multimind.display import Interval, prose
from multimind.players.population import FAMILIES

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Look up the recorded tests, and judge each claim
tests = recorded("tests").set_index(["comparison", "measure"])


def ours(comparison, measure="won"):
    row = tests.loc[comparison, measure]
    return Interval(row["mean"], row.low, row.high).text(
        2 if measure in ("votes_received", "nats") else 1
    )


def judged(*comparisons, measure="won", paper=None):
    """The claim is that each of these is a gain. Fewer votes and less suspicion are gains."""
    rows = tests.loc[[(name, measure) for name in comparisons]]
    gains = rows["mean"] * (1 if measure in ("won", "nats") else -1)
    clear = gains[rows.Holm < alpha]
    if (clear > 0).any() and (clear < 0).any():
        return "mixed"
    if paper and not len(clear) and (rows.high < paper).all():
        return "less than the paper's"
    if (clear > 0).any():
        return "holds" if (clear > 0).sum() == len(rows) else "holds in part"
    return "does not hold" if len(clear) else "undecided"


def among(kind, other):
    return [f"{kind} less {other}, among {table}" for table in ("bayes", "cloned")]


plan, recipe = among("multimind", "bayes"), among("paper-recipe", "bayes")
at_random, untrained = among("multimind", "random-plan"), among("multimind", "untrained")
winner, insider = among("multimind-win", "bayes"), among("insider", "bayes")
strangers = [f"among strangers, {seats} seats" for seats in (5, 7)]
families = [f"among {family}, {seats} seats" for family in FAMILIES for seats in (5, 7)]
teams = [f"MCTS plan less no plan, as the {team}" for team in ("village", "werewolf")]
foresight = [
    f"Foresight less no plan, among {table}" for table in ("bayes", "cloned", "population")
]
perfect = [f"{part} less ours" for part in ("oracle", "perfect search")]
elsewhere = [f"{name} less no plan, in 100 deals" for name in ("MCTS plan", "Foresight")]
script = [f"MCTS plan less the script, in {where}" for where in ("the hard deal", "100 deals")]
simpler = [f"Foresight less itself with {search}" for search in ("greedy", "budget 5")]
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
# ## Does planning pay?
#
# These games are **simulated**. The agent is a plain speaker, `bayes`, plus a plan, and is
# compared with the same speaker unplanned. It plays among `bayes`, whom its model learned from,
# and among `cloned`, whom it did not. Single seats have 5,000 games an [arm](./glossary.md#arm),
# and teams about 1,000.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# The table
prose(f"""
| Claim | Verdict | Ours | The paper |
|---|---|---|---|
| [A plan wins more, with the paper's model](./12_tournament.ipynb) | **{judged(*recipe, paper=49.8 - 42.3)}** | {ours(recipe[0])} among `bayes`; {ours(recipe[1])} among `cloned` | 49.8% against 42.3%, with LLMs |
| [A plan wins more, with our first model](./12_tournament.ipynb) | **{judged(*plan)}** | {ours(plan[0])} among `bayes`; {ours(plan[1])} among `cloned` |  |
| [It then draws fewer votes](./12_tournament.ipynb) | **{judged(*plan, measure="votes_received")}** | Votes a game: {ours(plan[0], "votes_received")} among `bayes`; {ours(plan[1], "votes_received")} among `cloned` | 1.05 against 1.20, as the Werewolf |
| [It beats a random plan](./12_tournament.ipynb) | **{judged(*at_random)}** | {ours(at_random[0])} among `bayes`; {ours(at_random[1])} among `cloned` | Not tested |
| [It beats an untrained model's plan](./12_tournament.ipynb) | **{judged(*untrained)}** | {ours(untrained[0])} among `bayes`; {ours(untrained[1])} among `cloned` | Not tested |
| [A planning team wins more, in the hard setting](./13_teams.ipynb) | **{judged(*teams)}** | {ours(teams[0])} as the village; {ours(teams[1])} as the Werewolf | Figure 4 |
| [It beats a team with random plans](./13_teams.ipynb) | **{judged(*rivals)}** | {ours(rivals[0])} as the village; {ours(rivals[1])} as the Werewolf | Not tested |
| [It beats a script with no model](./13_teams.ipynb) | **{judged(*script)}** | As the village, {ours(script[0])} in the hard setting; {ours(script[1])} over 100 other deals | Not tested |
| [A planning village wins more over 100 other deals](./13_teams.ipynb) | **{judged(elsewhere[0])}** | {ours(elsewhere[0])} | Not tested |
| [A plan truly lowers suspicion](./09_actor.ipynb) | **{judged(*one_plan, measure="suspicion")}** | Points of suspicion, beside a random plan: {ours(one_plan[0], "suspicion")} with the paper's model; {ours(one_plan[1], "suspicion")} with ours | Not tested |
""")

# %% [markdown]
# ## Which parts matter?
#
# These games are **simulated** too. There are 1,000 to 5,000 an arm, and 300 for the largest model.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# The table
prose(f"""
| Claim | Verdict | Ours | The paper |
|---|---|---|---|
| [MCTS beats simpler searches, for whole teams](./13_teams.ipynb) | **{judged(*searches, paper=[66 - 57, 66 - 44, 66 - 61])}** | {ours(searches[0])} over random; {ours(searches[1])} over depth-first; {ours(searches[2])} over breadth-first | 66% against 57%, 44% and 61% |
| [More iterations win more, likewise](./13_teams.ipynb) | **{judged(more, paper=66 - 51)}** | {ours(more)} for 500 over 200 | 66% with 500, and 51% with 200 |
| [A perfect belief model would win more than our first](./10_ceiling.ipynb) | **{judged(perfect[0])}** | {ours(perfect[0])} | Not tested |
| [So would a perfect search](./10_ceiling.ipynb) | **{judged(perfect[1])}** | {ours(perfect[1])} | Not tested |
| [MCTS matters once the model foresees](./11_foresight.ipynb) | **{judged(*simpler)}** | {ours(simpler[0])} over a greedy search; {ours(simpler[1])} over 5 iterations | Not tested |
| [Three acts is the right length](./14_ablations.ipynb) | **{judged(*depths)}** | {ours(depths[0])} over one; {ours(depths[1])} over five | Assumed |
| [Faces and tones win more, even if they betray nothing](./24_retraining.ipynb) | **{judged(faces[0])}** | {ours(faces[0])} | 64% against 63%, with labels that LLMs chose |
| [They do with a tell that we built in](./24_retraining.ipynb) | **{judged(faces[1])}** | {ours(faces[1])} |  |
| [Private labels win more than votes do](./24_retraining.ipynb) | **{judged(labels)}** | {ours(labels)} | Not tested |
| [25 million parameters win more than our small model](./06_training.ipynb) | **{judged(larger)}** | {ours(larger)} | Assumed |
""")

# %% [markdown]
# ## Does it read real players?
#
# These games were played by **LLMs** or by **people**. A [nat](./glossary.md#nat) is the unit in
# which a forecast is scored, and more nats saved is better.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# The table
prose(f"""
| Claim | Verdict | Ours | The paper |
|---|---|---|---|
| [Its recipe learns real LLMs' private suspicions](./17_minds.ipynb) | **{judged(minds[0], measure="nats")}** | Nats an answer, over chance: {ours(minds[0], "nats")} | A validation loss |
| [Better than counting keywords, from a few dozen games](./17_minds.ipynb) | **{judged(minds[1], measure="nats")}** | {ours(minds[1], "nats")} | Not tested |
| [Its beliefs forecast real votes better than chance](./15_calibration.ipynb) | **{judged(*chance, measure="nats")}** | Nats a vote: {ours(chance[0], "nats")} for GPT-4; {ours(chance[1], "nats")} for people on YouTube; {ours(chance[2], "nats")} in Ego4D | Not tested |
| [And better than counting keywords](./15_calibration.ipynb) | **{judged(*keywords, measure="nats")}** | {ours(keywords[0], "nats")}; {ours(keywords[1], "nats")}; {ours(keywords[2], "nats")} | Not tested |
| [**Our** forecaster beats the keywords on Mafia's votes](./16_forecasts.ipynb) | **{judged(*mafia, measure="nats")}** | Nats a vote: {ours(mafia[0], "nats")} for LLMs; {ours(mafia[1], "nats")} for people |  |
""")

# %% [markdown]
# ## Can we do better?
#
# These agents are ours, and their games are **simulated**.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# The table
prose(f"""
| Claim | Verdict | Ours | The paper |
|---|---|---|---|
| [A plan wins more with **our** Foresight, a model of what statements do](./11_foresight.ipynb) | **{judged(*foresight)}** | {ours(foresight[0])} among `bayes`; {ours(foresight[1])} among `cloned`; {ours(foresight[2])} among four other families |  |
| [So does a village of such planners, over 100 deals](./13_teams.ipynb) | **{judged(elsewhere[1])}** | {ours(elsewhere[1])} |  |
| [**Our** agent, taught by `bayes` alone, beats `bayes`](./20_beyond.ipynb) | **{judged(*insider)}** | {ours(insider[0])} among `bayes`; {ours(insider[1])} among `cloned` |  |
| [Taught by a population, it beats `bayes` among kinds that it has met](./12_tournament.ipynb) | **{judged(*winner)}** | {ours(winner[0])} among `bayes`; {ours(winner[1])} among `cloned` |  |
| [**Our** agent beats `bayes` among four families that it has not met](./20_beyond.ipynb) | **{judged(*strangers, *families)}** | On average, {ours(strangers[0])} at five seats; {ours(strangers[1])} at seven. Among `partisan` at seven, {ours("among partisan, 7 seats")} |  |
""")

# %% [markdown]
# ## What we could not test
#
# We ran no large LLM and had no participants. So a verdict on simulated games is about the paper's
# *method*, for our speaker and against our opponents. For the paper's own games, see
# [its numbers, with intervals](./25_reanalysis.ipynb).
#
# The book has a kit for its claims about [LLM players](./29_replication.ipynb), and one for
# [games against people](./28_people.ipynb). Its claim about faces and tones is about what LLM
# agents show, and a simulated face tells only [what we build into it](./24_retraining.ipynb).
#
# Every table of results in the book has links to itself as CSV and as LaTeX.
# [tables.zip](./tables.zip) has them all.
