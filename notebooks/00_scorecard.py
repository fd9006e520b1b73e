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
# Each row tests a claim of the paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)), or a
# question that it leaves open, and links to the chapter that explains it. Numbers in brackets are
# 95% [intervals](./glossary.md#interval). One standard judges the paper's agent and ours:
#
# - A difference is **clear** if it survives [the correction for many tests](./11_significance.ipynb)
#   within its family. [The plan](./plan.md) fixed those families. The intervals are not corrected,
#   so one that just misses zero may still not be clear.
# - A claim **holds** if every number in its row clearly goes its way, and **holds in part** if only some
#   do. It **does not hold** if the only clear numbers go the other way, and is **mixed** if they go
#   both ways.
# - **Undecided** is not "no effect". The interval says how large an effect is still possible.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
alpha = 0.05  # a corrected p-value below this counts as clear

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import pandas as pd

from multimind.display import Interval, prose, show
from multimind.results import findings

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Look up each chapter's tests, and judge a claim by them
PAGES = {
    "training": "08_training",
    "significance": "11_significance",
    "foresight": "12_foresight",
    "ablations": "13_ablations",
    "calibration": "14_calibration",
    "minds": "15_minds",
    "persuasion": "16_persuasion",
    "beyond": "17_beyond",
}
tests = {chapter: findings(chapter) for chapter in PAGES}
UNITS = {"won": "", "votes_received": "Votes a game: ", "nats": "Nats saved: "}
UNITS |= {"suspicion": "Points of suspicion: "}
IN_POINTS = ("won", "suspicion")


def judged(gains, holm):
    clear = gains[holm < alpha]
    if (clear > 0).any() and (clear < 0).any():
        return "mixed"
    if (clear > 0).any():
        return "holds" if len(clear) == len(gains) else "holds in part"
    return "does not hold" if len(clear) else "undecided"


def verdict_and_numbers(chapter, name, parts=None, measure="won", sign=1, falls=False):
    """Each key of `parts` completes the test's `name`, and its value labels it."""
    parts = parts or {"": ""}
    rows = tests[chapter].loc[[(name.format(part), measure) for part in parts]]
    found = [Interval(*row) for row in rows[["mean", "low", "high"]].to_numpy()]
    digits = 1 if measure in IN_POINTS else 2
    texts = [(each if sign > 0 else -each).text(digits) for each in found]
    numbers = "; ".join(f"{a} {b}".strip() for a, b in zip(texts, parts.values(), strict=True))
    gains = rows["mean"] * (-1 if falls else sign)
    return f"**{judged(gains, rows.holm)}** | {UNITS[measure]}{numbers}"


def link(words, chapter):
    return f"[{words}](./{PAGES[chapter]}.ipynb)"


def match(agent, control, setting, opponents, chapter, name):
    result = verdict_and_numbers(chapter, name)
    return f"| {link(agent, chapter)} | {control} | {setting} | {opponents} | {result} |"


def claim(words, chapter, *test, **direction):
    """With `falls`, the claim is that the measure goes down."""
    return f"| {link(words, chapter)} | {verdict_and_numbers(chapter, *test, **direction)} |"


HEAD = "| Claim | Verdict | What we found |\n|---|---|---|"
SEATS = {5: "at five seats", 7: "at seven"}

# %% [markdown]
# ## Who wins more?
#
# These games are **simulated**. The first two agents are the same plain speaker, `bayes`, plus a
# plan that MCTS finds. They differ only in the belief model that the search asks.
#
# | Name | Is |
# |---|---|
# | The paper's recipe | The paper's Transformer, trained by self-play as the paper does |
# | Foresight | Our model, which learns what each statement does to its listeners |
# | `multimind-win` | Our agent for strangers. It learns what to say, and plans its vote |
# | No plan | The same plain speaker, adding nothing |
# | `script` | A few fixed rules, with no model of what the others believe |
#
# The belief models learned from `bayes` players, and never met `cloned`, whose habits were fitted to
# GPT-4's games. The *four families* are other kinds of player that none of our agents has met. The
# *hard deal* is the one deal on which the paper compares whole teams. Each row asks whether the agent
# wins more than its control, and the difference is in [points](./glossary.md#points) of win rate.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
rows = []
for agent in ("the paper's recipe", "Foresight"):
    title = agent[0].upper() + agent[1:]
    for among in ("bayes", "cloned"):
        name = f"{agent} less no plan, among {among}"
        rows.append(match(title, "No plan", "One seat", f"`{among}`", "significance", name))
    for setting, words in {
        "village, hard deal": "The village, in the hard deal",
        "Werewolf, hard deal": "The Werewolf, in the hard deal",
        "village, new deals": "The village, in new deals",
    }.items():
        name = f"{agent} less no plan: {setting}, against bayes"
        rows.append(match(title, "No plan", words, "`bayes`", "ablations", name))
for seats, words in {5: "One seat", 7: "One seat of seven"}.items():
    name = f"multimind-win less script, over the families, at {seats} seats"
    rows.append(match("`multimind-win`", "`script`", words, "The four families", "beyond", name))
name, fitted = "multimind-win less script, among bayes with fitted listeners", "who know its lies"
rows.append(match("`multimind-win`", "`script`", "One seat", f"`bayes`, {fitted}", "beyond", name))
head = "| Agent | Control | Plays | Against | Wins more? | Points |\n|---|---|---|---|---|---|"
prose("\n".join([head, *rows]))

# %% [markdown]
# The paper reports 49.8% of wins against 42.3%, among LLMs. We cannot hold our numbers against that
# gap, because our listeners are harder to sway than that: the first row below is what a planner
# gains when it is allowed to read their very minds.
#
# ## Why?
#
# These games are **simulated** too, and all are among `bayes` unless the row says otherwise.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
planners = {"the paper's recipe": "for the paper's recipe", "Foresight": "for Foresight"}
tables = {4: "at four seats", 5: "at five", 6: "at six", 7: "at seven"}
searches = {name: f"over {name}" for name in ("random", "depth-first", "breadth-first", "greedy")}
changed = "Foresight with {} less Foresight, among bayes"
senses = "faces and tones, planning with the onlooker: the planner less {}, among bayes with a tell"
prose(f"""
{HEAD}
{claim("A perfect belief model wins more than no plan", "foresight", "the oracle less no plan, among bayes")}
{claim("Foresight wins more than the paper's recipe, over three trainings", "foresight", "Foresight's three seeds less the paper's recipe, among bayes")}
{claim("Foresight wins more than no plan at any table", "foresight", "multimind less no plan, at {} seats, among bayes", tables)}
{claim("A plan draws fewer votes than no plan", "significance", "{} less no plan, among bayes", planners, "votes_received", falls=True)}
{claim("A plan draws fewer votes than a random plan, among `cloned`", "significance", "{} less a random plan, among cloned", planners, "votes_received", falls=True)}
{claim("With Foresight, MCTS wins more than simpler searches", "ablations", changed.format("{} search"), searches, sign=-1)}
{claim("More iterations win more", "ablations", changed.format("a budget of {}"), {50: "for 500 over 50", 5: "over 5"}, sign=-1)}
{claim("Three acts win more than one", "ablations", changed.format("one act"), sign=-1)}
{claim("Planning faces and tones wins more, with a tell that we built in", "ablations", senses, {"plain bayes": "over plain `bayes`", "a fixed smile": "over `bayes` with a fixed smile"})}
{claim("Private labels win more than free ones", "training", "the paper's Transformer with {} labels less private ones, among bayes", {"stated": "over stated ones", "vote": "over votes"}, sign=-1)}
{claim("25 million parameters win more than our small model", "training", "the paper's size less the small model, among bayes")}
{claim("Among the four families, `multimind-win` gains by forecasting the votes", "beyond", "multimind-win less its vote with a flat forecast, over the families, at {} seats", SEATS)}
""")

# %% [markdown]
# ## Does it sway LLMs?
#
# Here the talk is **simulated**, and the listeners are two small **LLMs**: SmolLM3, with 3 billion
# weights, and Granite 3.3, with 2.5 billion. They cannot speak for larger ones. Each number is a change
# in the listener's suspicion of the speaker, after one statement. The *taught* model is the paper's
# Transformer, trained further on SmolLM3's own suspicions.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
names = tests["persuasion"].index.get_level_values("comparison")
llms = {name.split(", for ")[1] for name in names if name.startswith("recipe less")}
llms = {model: f"for {model}" for model in sorted(llms)}


def swayed(words, name, falls=True):
    return claim(words, "persuasion", name + ", for {}", llms, "suspicion", falls=falls)


prose(f"""
{HEAD}
{swayed("A plan by the paper's recipe lowers an LLM's suspicion", "recipe less plain")}
{swayed("Foresight's plan lowers it", "Foresight less plain")}
{swayed("The taught model's plan lowers it", "taught less plain")}
{swayed("The taught model's plan does better than a random one", "taught less random")}
{swayed("The best of ten plans lowers it, when the names are put in another order", "the best of ten less plain, reordered")}
{swayed("It still does when the question is reworded", "the best of ten less plain, reworded")}
{swayed("A happy face and tone lower it", "happy less neutral")}
{swayed("An angry face and tone raise it", "anger less neutral", falls=False)}
""")

# %% [markdown]
# ## Does it read real players?
#
# These games were played by **LLMs** or by **people**. A [nat](./glossary.md#nat) is the unit in
# which a forecast is scored, and more nats saved is better. The Transformer hears the first 80% of
# each game's talk.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
corpora = {"GPT-4": "for GPT-4", "YouTube": "for people on YouTube", "Ego4D": "in Ego4D"}
mafia = {"MafiaScope": "for LLMs' Mafia", "LLMafia": "for people's Mafia"}
prose(f"""
{HEAD}
{claim("The paper's Transformer, fine-tuned, forecasts real votes better than chance", "calibration", "fine-tuned Transformer over chance, on {}", corpora, "nats")}
{claim("It forecasts them better than counting keywords", "calibration", "fine-tuned Transformer over keywords, on {}", corpora, "nats")}
{claim("Our pooled forecaster beats the keywords on a corpus that it never saw", "calibration", "pooled over keywords, on {}, corpus left out", corpora | mafia, "nats")}
{claim("The paper's recipe learns real LLMs' private suspicions better than chance", "minds", "paper's recipe over chance, on top suspects", None, "nats")}
{claim("It learns them better than counting keywords", "minds", "paper's recipe over keywords, on top suspects", None, "nats")}
""")

# %% [markdown]
# ## Every test
#
# The rows above are a choice. These tables have every test of every family, whichever way it went.
# The measures `won` and `suspicion` are in points.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the tables
for chapter, found in tests.items():
    planned = found.dropna(subset="holm").reset_index()
    gaps = zip(planned.measure, planned[["mean", "low", "high"]].to_numpy(), strict=True)
    table = pd.DataFrame(
        {
            "comparison": planned.comparison,
            "measure": planned.measure.str.replace("_", " "),
            "difference": [Interval(*row).text(1 if m in IN_POINTS else 2) for m, row in gaps],
            "p, corrected by Holm's method": planned.holm.map("{:.2g}".format),
        }
    )
    show(table, caption=f"The {len(table)} tests of the chapter {chapter}.", folded=True)

# %% [markdown]
# ## What we could not test
#
# We ran no large LLM and had no participants. So a verdict on simulated games is about the paper's
# *method*, for our speaker and against our opponents. For the paper's own games, see
# [its numbers, with intervals](./11_significance.ipynb).
#
# The book has a kit for its claims about [LLM players](./20_replication.ipynb), and one for
# [games against people](./21_people.ipynb). Its claim about faces and tones is about what LLM
# agents show, and a simulated face tells only [what we build into it](./13_ablations.ipynb).
#
# Every table of results in the book has links to itself as CSV and as LaTeX.
# [tables.zip](./tables.zip) has them all.
