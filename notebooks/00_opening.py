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
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) is an agent for that game. In this book
# you build it, in code that runs on a laptop, and then find out whether it works.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
seed = 0
game_number = 140  # the game that is replayed

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import numpy as np

from multimind.arena import Table
from multimind.display import (
    Interval,
    Replay,
    diagram,
    figure,
    overturned,
    panel,
    plot_intervals,
    prose,
    use_style,
)
from multimind.game import recorded_view
from multimind.players import BayesPlayer
from multimind.results import findings

use_style()

# %% [markdown]
# ## The game in five lines
#
# 1. Each of five players is dealt a secret card. Up to two are Werewolves, and the rest are the
#    village.
# 2. At night, some players may look at a card, or swap two.
# 3. By day everyone talks, and anyone may lie.
# 4. Then all vote at once, and whoever has most votes dies.
# 5. The village wins if a Werewolf dies. Otherwise the Werewolves win.
#
# The *Seer* looks at cards in the night, the *Robber* takes another's, the *Troublemaker* swaps two,
# the *Insomniac* checks its own card at dawn, and a *Villager* sleeps. You play for the card that
# you end with, which you may never have seen.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "table",
    "Ann is a Werewolf, and claims to be the Seer. Cy knows better, but can Cy make the others believe it?",
)

# %% [markdown]
# ## The agent in one picture
#
# The agent has a [theory of mind](./glossary.md#theory-of-mind): it keeps track of who suspects
# whom. Before it speaks, it tries hundreds of statements on that picture of the table, and says
# the one that it expects to work best.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("stages", "The four stages of MultiMind. Chapters 6 to 10 build them.")

# %% [markdown]
# ## Watch it play
#
# In this **simulated** game, Ann is our version of the agent. We chose a game that is easy to
# follow, and that it wins. Press *Next*, and watch the table's suspicion move.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Play the game, and write its commentary
game = Table(["multimind-win"] + ["bayes"] * 4, seed, rounds=2, suspicion=True).play(game_number)
minds = [BayesPlayer(np.random.default_rng(0)) for _ in game.players]
dawn = [mind.suspicion(recorded_view(game, seat, 0)) for seat, mind in enumerate(minds)]
beliefs = np.array([dawn, *game.suspicion])
held = 100 * (beliefs.sum(1) - beliefs.diagonal(axis1=1, axis2=2)) / 4  # by the other four

STORY = [
    "Ann is the only Werewolf, and no card has moved. Each row is what one player believes.",
    "Ann lies: she claims to be the Insomniac, who sees its own card at dawn. She hopes that nobody holds it.",
    "Bo really is a Villager, and says so.",
    "So is Cy, who doubts Dee for no good reason.",
    "Dee, the Seer, tells the truth, and suspects Eli, who has not spoken yet.",
    "Eli is the real Insomniac. The deck has only one, so Ann or Eli is lying.",
    "Ann sticks to her story. She accuses Eli, and backs both Villagers.",
    "Bo has to choose between the two, and picks the wrong one.",
    "Cy joins in against Eli.",
    "Dee repeats her charge.",
    "Eli accuses Ann again, but it is too late. The other four vote for Eli.",
]
is_our_story = game.id == "0-140" and game.votes == (4, 4, 4, 4, 0)
notes = [
    f"{line if is_our_story else ''} The others' suspicion of {game.players[0]} is {now[0]:.0f}%,"
    f" and of {game.players[4]} {now[4]:.0f}%."
    for line, now in zip(STORY, held, strict=True)
]
Replay(game, beliefs, "How much each row's player truly suspects each column's.", commentary=notes)

# %% [markdown]
# ## What we found
#
# The paper reports that its agent wins more than its rivals do. We tested why, over many thousands
# of games. A number in brackets is a 95% [interval](./glossary.md#interval), and
# [points](./glossary.md#points) are percentage points of win rate.


# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
def found(chapter, comparison, measure="won"):
    return Interval(*findings(chapter).loc[(comparison, measure), ["mean", "low", "high"]])


STRANGERS = "over the families, at 5 seats"
GAINS = {
    "A plan made with\nthe paper's model": found(
        "significance", "the paper's recipe less no plan, among bayes"
    ),
    "With Foresight,\nour own model": found("significance", "Foresight less no plan, among bayes"),
    "With a perfect model": found("foresight", "the oracle less no plan, among bayes"),
    "With Foresight, among\nlisteners it never met": found(
        "significance", "Foresight less no plan, among cloned"
    ),
    "A script,\namong strangers": found("beyond", f"script less bayes, {STRANGERS}"),
    "Our agent,\namong strangers": found("beyond", f"multimind-win less bayes, {STRANGERS}"),
}
recipe, foresight, oracle, abroad, script, ours = GAINS.values()
no_tree = found("ablations", "Foresight with random search less Foresight, among bayes")
hard, doubter, doubter_elsewhere = (
    found("ablations", f"{speaker} less no plan: village, {deal}, against bayes")
    for speaker, deal in [
        ("the paper's recipe", "hard deal"),
        ("the doubter", "hard deal"),
        ("the doubter", "new deals"),
    ]
)
gpt4, people, over_keywords = (
    found("calibration", f"fine-tuned Transformer over {rival}", "nats")
    for rival in ("chance, on GPT-4", "chance, on YouTube", "keywords, on GPT-4")
)
over_script = found("beyond", f"multimind-win less script, {STRANGERS}")
swayed = findings("persuasion").filter(regex=r"(recipe|Foresight|taught) less plain", axis=0)
claims = {
    "no plan clearly sways an LLM our way": not ((swayed.holm < 0.05) & (swayed["mean"] < 0)).any(),
    "some plans clearly backfire": ((swayed.holm < 0.05) & (swayed["mean"] > 0)).any(),
    "the paper's model wins no more": recipe.low < 0 < recipe.high,
    "Foresight gains": foresight.low > 0,
    "it gains nothing clear among cloned": abroad.low < 0 < abroad.high,
    "random search is within a point of MCTS": no_tree.low > -1 and no_tree.high < 1,
    "the hard deal flatters the doubter": doubter.low > max(doubter_elsewhere.high, hard.high),
    "GPT-4 is easier to forecast than people": gpt4.low > people.high,
    "the model is not clearly better than keywords": over_keywords.low < 0,
    "the agent is not clearly ahead of the script": over_script.low < 0 < over_script.high,
}
if not overturned(claims):
    prose(f"""
1. **A plan is only as good as its model of the listeners.** We compare a player who plans its
   words with a *plain speaker*, the same player with no plan. With a model that is trained as in the
   paper, a plan moves the win rate by {recipe:.1f} points. A perfect model gains {oracle:.1f}.
   [Foresight](./12_foresight.ipynb), our own model, learns what each statement *does*, and gains
   {foresight:.1f}. But among a kind of listener that it never met, it gains nothing clear.
   The tree search adds next to nothing: trying as many statements [at random](./13_ablations.ipynb)
   changes Foresight's wins by {no_tree:+.1f} points.
2. **The plans do not sway small language models.** We let two real [LLMs](./glossary.md#llm), of 2.5
   and 3 billion weights, [hear each plan](./16_persuasion.ipynb). None made either of them clearly less
   suspicious of the speaker than the plain statement did, and some made one of them more so.
3. **The one deal that the paper tests can mislead.** There, a whole village that plans with the
   paper's model gains {hard:.1f} points. A village that simply accuses whoever it believes least gains
   {doubter:.1f}, and only {doubter_elsewhere:.1f} when the cards are [dealt afresh](./13_ablations.ipynb).
4. **The paper's model can read LLM players, and hardly reads people.** Given the talk of a real
   game, less its last fifth, it [forecasts GPT-4's votes](./14_calibration.ipynb) far better than it does people's.
   It is not clearly better than counting who named and accused whom.
5. **Among strangers, a good script is hard to beat.** The *script* is a player of a few fixed rules,
   with no model of what others believe. Among four kinds of opponent, it leads a plain speaker by
   {script:.1f} points, with so wide an interval because the kinds differ. [Our best agent](./17_beyond.ipynb) has practised in a million games, though never against
   those kinds, and is not clearly ahead of the script: the difference is {over_script:.1f}.
""")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
plot_intervals(GAINS, panel(3.4), "wins gained (points)")
figure(
    "findings",
    "What each idea adds to the win rate in simulated games, with 95% intervals. A bar that crosses the line could be no gain at all.",
)

# %% [markdown]
# Our opponents are programs, and our two LLMs are small. The paper's players are far larger LLMs,
# which may be easier to sway. So these findings test the paper's method, and not its own games.
# [The scorecard](./00_scorecard.ipynb) has every claim, with its verdict.
#
# ## Ways in
#
# - **Play.** [Take a seat against the agent](./play.md), in your browser, with nothing to install.
# - **Read.** Start with [chapter 1](./01_theory.ipynb). Chapters 1 to 5 are about minds, 6 to 10 build
#   the agent, and 11 to 16 ask whether it works. Chapters 17 and 18 go further. You need
#   Python and a first course in probability.
# - **Rerun.** Every chapter is a notebook with parameters. [Install the book](./install.md), and
#   change any of them.
# - **Teach.** [The teaching guide](./teaching.md) has a course of four weeks, with eight lectures,
#   quizzes, and assignments that mark themselves.
