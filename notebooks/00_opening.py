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

from multimind.arena import Table, recorded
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
diagram("stages", "The four stages of MultiMind. The first part of the book builds each one.")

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
    "Ann lies: she claims to be the Insomniac, and hopes that this card is in the centre.",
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
tests = recorded("tests").set_index(["comparison", "measure"])


def found(comparison, measure="won"):
    return Interval(*tests.loc[(comparison, measure), ["mean", "low", "high"]])


GAINS = {
    "A plan made with\nthe paper's model": found("paper-recipe less bayes, among bayes"),
    "With our model,\nwhich foresees": found("Foresight less no plan, among bayes"),
    "With a perfect model": found("oracle less no plan"),
    "With our model,\namong strangers": found("Foresight less no plan, among population"),
    "A good script,\namong strangers": found("script less bayes, 5 seats"),
    "Our plan to win,\namong strangers": found("ours less bayes, 5 seats"),
}
recipe, foresight, oracle, abroad, plain, ours = GAINS.values()
team = found("MCTS plan less no plan, as the village")
script = found("the script less no plan, in the hard deal")
other_deals = found("MCTS plan less no plan, in 100 deals")
over_script = found("ours less script, 5 seats")
seen_through = found("ours less script, among fitted listeners")
gpt4, people = (found(f"over chance, on {part}", "nats") for part in ("GPT-4", "YouTube"))
overturned(
    {
        "the paper's model wins no more": recipe.low < 0 < recipe.high,
        "a model that foresees gains": foresight.low > 0,
        "it gains nothing clear among strangers": abroad.low < 0 < abroad.high,
        "a village gains in the one deal alone": team.low > 0 > other_deals.low,
        "a script gains more there": script.mean > team.mean,
        "MCTS is no better than a greedy search": found("the agent less greedy search").low < 0,
        "people are not clearly forecast": tests.Holm["over chance, on YouTube", "nats"] > 0.05,
        "GPT-4 is easier to forecast than people": gpt4.low > people.high,
        "the agent is a little ahead of the script": over_script.low < 0 < over_script.mean,
        "fitted listeners favour the agent": seen_through.low > 0,
    }
)
prose(f"""
1. **A plan is only as good as its model of the listeners.** With a model trained as in the paper, a
   plan moves the win rate by {recipe:.1f} points. [A perfect model](./12_foresight.ipynb) gains
   {oracle:.1f}. [Ours](./12_foresight.ipynb) learns what each statement *does*, and gains
   {foresight:.1f}. Among kinds of listener that it never met, it gains nothing clear.
2. **The one deal that the paper tests is misleading.** A village of planners gains {team:.1f}
   points there. But a script with no model, chosen to suit it, gains {script:.1f}, and over 100 other deals the planners
   gain {other_deals:.1f}. See [whole teams](./13_ablations.ipynb).
3. **The tree adds nothing that we can measure.** A [random](./13_ablations.ipynb) or a
   [greedy](./13_ablations.ipynb) search does about as well.
4. **The model can read LLM players, and hardly reads people.** Fine-tuned on GPT-4's votes and
   hearing all the talk, it forecasts them far better than chance. Fine-tuned on people's, and
   hearing the first 80% of their talk, it is not clearly better than chance. On both it does no
   better than [counting keywords](./14_calibration.ipynb).
5. **Among strangers, a good script is hard to beat.**
   [Our best agent](./16_beyond.ipynb) plays for its team's win, and practises against a new kind of
   opponent in every game. Among kinds that it has never met, it gains {ours:.1f} points over a plain
   speaker. But a *script* of a few fixed rules, with no model of anyone, gains {plain:.1f}. So the
   agent leads it by only {over_script:.1f}. It does clearly better than the script among Bayesian
   listeners, even once they have learned each one's lies.
""")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
plot_intervals(GAINS, panel(3.4), "wins gained (points)")
figure(
    "findings",
    "What each idea adds to the win rate in simulated games, with 95% intervals. A bar that crosses the line could be no gain at all.",
)

# %% [markdown]
# Our opponents are programs, where the paper's are large language models
# ([LLMs](./glossary.md#llm)), and those may be easier to sway. So these findings test the paper's
# method, and not its own games. [The scorecard](./00_scorecard.ipynb) has every claim, with its
# verdict.
#
# ## Ways in
#
# - **Play.** [Take a seat against the agent](./play.md), in your browser, with nothing to install.
# - **Read.** Start with [chapter 1](./01_theory.ipynb). Chapters 3 to 9 build the agent, 10 to 14 ask
#   whether it works, and 15 to 17 try it on real players. Chapters 18 to 21 go further. You need
#   Python and a first course in probability.
# - **Rerun.** Every chapter is a notebook with parameters. [Install the book](./install.md), and
#   change any of them.
# - **Teach.** [The teaching guide](./teaching.md) has a lecture with slides, a four-week unit, and
#   assignments that mark themselves.
