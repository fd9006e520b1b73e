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
#   [the correction for many tests](./11_significance.ipynb), and **holds in part** if only some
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
HEAD = "| Claim | Verdict | Ours | The paper |\n|---|---|---|---|"
UNITS = {
    "votes_received": "Votes a game: ",
    "nats": "Nats saved: ",
    "suspicion": "Points of suspicion: ",
}


def judged(rows, measure, reported):
    """The claim is that each row is a gain. Fewer votes and less suspicion are gains."""
    clear = (rows["mean"] * (1 if measure in ("won", "nats") else -1))[rows.Holm < alpha]
    if (clear > 0).any() and (clear < 0).any():
        return "mixed"
    if (clear > 0).any():
        return "holds" if len(clear) == len(rows) else "holds in part"
    if len(clear):
        return "does not hold"
    return "less than the paper's" if reported and (rows.high < reported).all() else "undecided"


def claim(words, page, name, parts=None, measure="won", paper="Not tested", reported=None):
    """A row of the table. Each key of `parts` completes the test's `name`, and its value labels it."""
    parts = parts or {"": ""}
    rows = tests.loc[[(name.format(part), measure) for part in parts]]
    digits = 2 if measure in ("votes_received", "nats") else 1
    found = [Interval(*row).text(digits) for row in rows[["mean", "low", "high"]].to_numpy()]
    ours = "; ".join(f"{a} {b}".strip() for a, b in zip(found, parts.values(), strict=True))
    verdict = judged(rows, measure, reported)
    return (
        f"| [{words}](./{page}.ipynb) | **{verdict}** | {UNITS.get(measure, '')}{ours} | {paper} |"
    )


TABLES = {table: f"among `{table}`" for table in ("bayes", "cloned")}
TEAMS = {"village": "as the village", "werewolf": "as the Werewolf"}
SEATS = {5: "at five seats", 7: "at seven"}

# %% [markdown]
# ## Does planning pay?
#
# These games are **simulated**. The agent is a plain speaker, `bayes`, plus a plan, and is
# compared with the same speaker unplanned. It plays among `bayes`, whom its model learned from,
# and among `cloned`, whom it did not. Single seats have 2,000 to 5,000 games an
# [arm](./glossary.md#arm), and teams 1,000.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
prose(f"""
{HEAD}
{claim("A plan wins more, with the paper's model", "11_significance", "paper-recipe less bayes, among {}", TABLES, paper="49.8% against 42.3%, with LLMs", reported=7.5)}
{claim("A plan wins more with our Foresight, a model of what statements do", "12_foresight", "Foresight less no plan, among {}", TABLES | {"population": "among four other families"})}
{claim("It does so at any table, among `bayes`", "12_foresight", "plan less no plan, {} seats", {4: "at four seats", 5: "at five", 6: "at six", 7: "at seven"})}
{claim("It then draws fewer votes", "11_significance", "multimind less bayes, among {}", TABLES, "votes_received", "1.05 against 1.20, as the Werewolf")}
{claim("It beats a random plan", "11_significance", "multimind less random-plan, among {}", TABLES)}
{claim("A planning team wins more, in the hard setting", "13_ablations", "MCTS plan less no plan, as the {}", TEAMS, paper="Figure 4")}
{claim("It beats a script with no model", "13_ablations", "MCTS plan less the script, in {}", {"the hard deal": "in the hard setting", "100 deals": "over 100 other deals"})}
{claim("A planning village wins more over 100 other deals", "13_ablations", "{} less no plan, in 100 deals", {"MCTS plan": "with the paper's Transformer", "Foresight": "with Foresight"})}
{claim("A plan truly lowers suspicion, beside a random one", "10_actor", "{} less a random plan", {"the paper's recipe": "with the paper's model", "counterfactual": "with our first"}, "suspicion")}
""")

# %% [markdown]
# ## Which parts matter?
#
# These games are **simulated** too. There are 1,000 to 5,000 an arm, and 300 for the largest model.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
searches = {name: f"over {name}" for name in ("random", "depth-first", "breadth-first")}
prose(f"""
{HEAD}
{claim("A perfect part would win more than our first", "12_foresight", "{} less ours", {"oracle": "for the belief model", "perfect search": "for the search"})}
{claim("MCTS beats simpler searches, for whole teams", "13_ablations", "MCTS plan less {}, 500", searches, paper="66% against 57%, 44% and 61%", reported=[9, 22, 5])}
{claim("It does once the model foresees", "13_ablations", "the agent less {} search", searches | {"greedy": "over greedy"}, reported=[9, 22, 5, 5], paper="The same")}
{claim("More iterations win more", "13_ablations", "the agent less budget {}", {50: "for 500 over 50", 5: "over 5"}, paper="66% with 500, and 51% with 200", reported=15)}
{claim("Three acts are better than one", "13_ablations", "the agent less depth 1", paper="Assumed")}
{claim("Faces and tones win more, with a tell that we built in", "13_ablations", "reads and chooses less only {}", {"reads": "for choosing its own", "chooses": "for reading the others'"}, paper="64% against 63%, with labels that LLMs chose")}
{claim("Private labels win more than votes do", "08_training", "private, after less vote")}
{claim("25 million parameters win more than our small model", "08_training", "paper less small", paper="Assumed")}
""")

# %% [markdown]
# ## Does it read real players?
#
# These games were played by **LLMs** or by **people**. A [nat](./glossary.md#nat) is the unit in
# which a forecast is scored, and more nats saved is better.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
corpora = {"GPT-4": "for GPT-4", "YouTube": "for people on YouTube", "Ego4D": "in Ego4D"}
prose(f"""
{HEAD}
{claim("Its recipe learns real LLMs' private suspicions", "15_minds", "paper's recipe over chance, on top suspects", None, "nats", "A validation loss")}
{claim("Better than counting keywords, from a few dozen games", "15_minds", "paper's recipe over keywords, on top suspects", None, "nats")}
{claim("Its beliefs forecast real votes better than chance", "14_calibration", "over chance, on {}", corpora, "nats")}
{claim("And better than counting keywords", "14_calibration", "over keywords, on {}", corpora, "nats")}
{claim("Our forecaster beats the keywords on Mafia's votes", "14_calibration", "pooled over keywords, on {}'s votes", {"MafiaScope": "for LLMs", "LLMafia": "for people"}, "nats")}
""")

# %% [markdown]
# ## Can we do better?
#
# This agent is ours, and its games are **simulated**. A mean over families takes each family as one
# observation, so its interval is wide.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
families = {family: f"among `{family}`" for family in FAMILIES}
prose(f"""
{HEAD}
{claim("Our agent beats our best script, among families that it has not met", "16_beyond", "ours less script, {} seats", SEATS)}
{claim("It does so in each family, at five seats", "16_beyond", "ours less script, 5 seats, among {}", families)}
{claim("And at seven", "16_beyond", "ours less script, 7 seats, among {}", families)}
{claim("It beats `bayes` there", "16_beyond", "ours less bayes, {} seats", SEATS)}
{claim("Its forecast of the votes wins more than a flat one", "16_beyond", "ours less no forecast, {} seats", SEATS)}
{claim("It still wins more when the listeners know its lies", "16_beyond", "ours less {}, among fitted listeners", {"bayes": "over `bayes`", "script": "over the script"})}
""")

# %% [markdown]
# ## What we could not test
#
# We ran no large LLM and had no participants. So a verdict on simulated games is about the paper's
# *method*, for our speaker and against our opponents. For the paper's own games, see
# [its numbers, with intervals](./11_significance.ipynb).
#
# The book has a kit for its claims about [LLM players](./19_replication.ipynb), and one for
# [games against people](./20_people.ipynb). Its claim about faces and tones is about what LLM
# agents show, and a simulated face tells only [what we build into it](./13_ablations.ipynb).
#
# Every table of results in the book has links to itself as CSV and as LaTeX.
# [tables.zip](./tables.zip) has them all.
