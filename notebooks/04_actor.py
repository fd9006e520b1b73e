# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # From a plan to a statement
#
# A search finds whatever its model scores best, and that includes the model's mistakes. So who decides
# what is really said, and can a model be made that is safe to search? In the paper
# {cite:p}`zhang2025multimind` an **actor**, an LLM, writes one coherent statement from the plan and the state
# of the game. Here we see what happens without one, build one that needs no LLM, and then mend the model.
# All the games are **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 20  # for counting the changes of story, in this run
position = 22  # the turn that we follow
workers = 2
# The recorded experiments. Change one of these, and its experiments run now.
training_games = 12000
training_epochs = 14
own_games = 4000
own_epochs = 3
development_positions = 600
positions = 1200
budget = 500

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from multimind.arena import Table, play_games, promise, statement_rows
from multimind.display import (
    bootstrap_interval,
    keep_figure,
    mean_interval,
    percent_interval,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import counterfactual_examples
from multimind.paths import product
from multimind.players import player
from multimind.reasoner import Reasoner, load_model, preset, save_model, train
from multimind.results import made, results

use_style()

# %% [markdown]
# ## Reciting the plan
#
# The simplest actor is **literal**: it says the planned acts and nothing else. Here is all that one such
# agent says in a game.

# %%
literal = player("multimind", actor="literal", budget=budget)
for said in Table([literal] + ["bayes"] * 4, seed).play(0).statements[::5]:
    print(said.text)

# %% [markdown]
# Nothing in its reward asks it to make sense. In the games that its model learned from, a player who said
# "I am the Seer" usually was the Seer, and suspicion of that player fell. The model credits the *words* with
# the honesty that came with them, so the search says them whenever it likes, whatever it said before.
#
# ## A speaker with a plan
#
# In the authors' code the agent is a competent player that knows its card and its night, and the plan is only
# advice. Ours is the plain speaker `bayes`, plus a plan. First it drafts what `bayes` would say: its story of the
# night, and its opinions. The search then covers only what it could coherently add:
#
# - nothing about itself, so it never claims a second card;
# - no two roles for one player, and no card in more hands than the deck allows;
# - no trusting and accusing the same player;
# - no believing or doubting a story that has not been told.
#
# The model scores the whole statement as the table will hear it. The paper does not say how closely its actor obeys,
# so that is an option. An **advised** actor, the default, adds the plan to its own opinions. An **obedient** one
# keeps its story, and drops its opinions for the plan. Here are the three at one turn.

# %%
ACTORS = ["literal", "obedient", "advised"]
speakers = {actor: player("multimind", actor=actor, budget=budget) for actor in ACTORS}
words = {actor: promise(kind, position, seed)["says"] for actor, kind in speakers.items()}
show(pd.DataFrame({"actor": ACTORS, "says": list(words.values())}))

# %% [markdown]
# A listener holds a change of story against the speaker. How often does each one claim more than one card in a game?


# %%
def changes_its_card(kind):
    games = play_games(Table([kind] + ["bayes"] * 4, seed + 1), n_games, progress=False)
    said = statement_rows(games).query("seat == game.str.split('-').str[1].astype('int') % 5")
    return percent_interval(said.groupby("game").claim.nunique() > 1)


changes = {name: changes_its_card(kind) for name, kind in ({"bayes": "bayes"} | speakers).items()}
show(
    pd.DataFrame({"speaker": name, "% of games": found.text(0)} for name, found in changes.items())
)

# %% [markdown]
# `bayes` does it now and then for a good reason: a Werewolf who learns that it was swapped comes clean.
# [The tournament](./07_tournament.ipynb) has the same count over thousands of games.
#
# ## A model that can be planned against
#
# The actor keeps the statement coherent. It does not make the model right. The planner needs to know what an act
# *does* to the listeners, and a model trained on ordinary games learns what an act is a *sign* of. It also has no
# token for a story, or for silence. All that follows in this section is **ours**, and the paper's recipe, `selfplay`,
# stays as the control.
#
# 1. **More tokens.** Each statement begins with a token of its own, so a silence can be seen, and a story has tokens.
# 2. **Random plans.** Three speakers in five add a plan drawn at random, which is a sign of nothing.
# 3. **Counterfactual statements.** At every turn we also ask the listeners what they would have believed had the
#    speaker said nothing, or stopped after any act. These statements start from one position, so whatever else the
#    listeners know cancels out of the difference between them.
# 4. **A loss on the change.** Beside [the usual loss](./03_training.ipynb), we penalise the error in how suspicion of the speaker changes from
#    each of those statements to the next.
#
# It has two layers and not three, which pays for the extra tokens.

# %%
SHAPE = preset("small", layers=2, extended=True, turns=True)
random_plan = player("multimind", checkpoint="selfplay", search="random", budget=1)


def teach(model, kinds, games, seed, work, **settings):
    table = Table(kinds, seed, seating="random")
    examples, cut = counterfactual_examples(table, games, SHAPE, workers), max(games // 25, 1)
    settings |= {"changes": 30, "batch_size": 16, "seed": seed, "resume": work / "state"}
    return pd.DataFrame(train(model, examples[cut:], examples[:cut], **settings))


def from_random_plans(games, epochs, seed, work):
    model = Reasoner(SHAPE, seed=seed)
    kinds = ["bayes", "bayes", random_plan, random_plan, player(random_plan, actor="obedient")]
    history = teach(model, kinds, games, seed, work, epochs=epochs, learning_rate=4e-3)
    save_model(model, product("data/models/counterfactual.safetensors"))
    return history


# %%
settings = {"games": training_games, "epochs": training_epochs, "seed": seed + 9100}
curve = results("actor-training", from_random_plans, settings, makes=["counterfactual.safetensors"])
first = made(curve, "counterfactual")

# %% [markdown]
# A search will still find where this model is too hopeful. So we also try letting it learn from **its own games**,
# in which those very statements are made and the listeners answer them.


# %%
def from_own_games(games, epochs, seed, work):
    model, planner = load_model(first), player("multimind", checkpoint=first, budget=150)
    kinds = ["bayes", "bayes", random_plan, planner, planner]
    history = teach(model, kinds, games, seed, work, epochs=epochs, learning_rate=7e-4)
    save_model(model, product("data/models/counterfactual-own.safetensors"))
    return history


# %%
settings = {"games": own_games, "epochs": own_epochs, "seed": seed + 9150}
file = "counterfactual-own.safetensors"
curve = results("actor-own-games", from_own_games, settings, models=[first], makes=[file])
second = made(curve, "counterfactual-own")

# %% [markdown]
# ## Promises kept
#
# Five `bayes` players talk until some point of the day, and then the agent takes one turn. We set the change in the
# listeners' suspicion of it, as its model **predicted**, beside the **true** change in their posteriors. We also take the
# plan's own part: the statement with the plan, less the same statement without.


# %%
def try_positions(agents, positions, seed):
    rows = [
        {"agent": name} | promise(kind, number, seed)
        for name, kind in agents.items()
        for number in range(positions)
    ]
    return pd.DataFrame(rows).drop(columns="says")


def correlation(rows, *columns):
    def pearson(pairs):
        return np.corrcoef(pairs.T)[0, 1] if np.ptp(pairs, axis=0).all() else 0.0

    return bootstrap_interval(pearson, rows[list(columns)], rows.position, draws=200, seed=seed)


def summary(rows):
    return pd.DataFrame(
        {
            "agent": name,
            "predicted": 100 * each.predicted.mean(),
            "true": mean_interval(100 * each.true).text(1),
            "correlation": correlation(each, "predicted", "true").text(),
            "the plan, predicted": 100 * each.plan_predicted.mean(),
            "the plan, true": mean_interval(100 * each.plan_true).text(1),
            "the plan, correlation": correlation(each, "plan_predicted", "plan_true").text(),
        }
        for name, each in rows.groupby("agent", sort=False)
    )


# %% [markdown]
# We chose the default model on these development positions, by how far its plans truly lower suspicion. The changes are
# in points, and below zero is good for the speaker.

# %%
MODELS = {"the paper's recipe": "selfplay", "counterfactual": first, "and its own games": second}
agents = {name: player("multimind", checkpoint=m, budget=budget) for name, m in MODELS.items()}
needs = {"models": list(MODELS.values()), "sample": {"positions": 3}}
settings = {"agents": agents, "positions": development_positions, "seed": seed + 9200}
show(summary(results("actor-development", try_positions, settings, **needs)), digits=1)

# %% [markdown]
# Its own games added nothing that we could see, so the default is `counterfactual`. The report is on fresh positions,
# with the literal actor and a random plan beside the three models.

# %%
others = {"literal actor": literal, "a random plan": player(random_plan, checkpoint=first)}
settings = {"agents": others | agents, "positions": positions, "seed": seed + 9300}
promises = results("actor-promises", try_positions, settings, **needs)
show(summary(promises), digits=1)

# %%
# | label: fig-kept
# | caption: The change in the listeners' suspicion of the speaker, as predicted and as it truly was. Points above the line are statements that worked less well than the model promised.
by_agent = dict(list(promises.groupby("agent")))
shown = {"literal actor": "Literal actor", "the paper's recipe": "With an actor"}
shown["counterfactual"] = "And our model"
fig, axes = plt.subplots(1, 3, figsize=(9, 3.1), sharex=True, sharey=True)
for ax, (name, title) in zip(axes, shown.items(), strict=True):
    ax.scatter(100 * by_agent[name].predicted, 100 * by_agent[name].true, s=5, alpha=0.4, lw=0)
    ax.axline((0, 0), slope=1, color="grey", lw=1)
    ax.set(title=title, xlabel="predicted change (points)")
axes[0].set(ylabel="true change (points)")
keep_figure("kept")

# %% tags=["remove-cell"]
literally, before, after = (by_agent[name] for name in shown)


def tracks(rows):
    return correlation(rows, "predicted", "true").text()


def plan_adds(rows):
    truly = mean_interval(100 * rows.plan_true).text(1)
    return f"promises {100 * rows.plan_predicted.mean():z.1f} points and delivers {truly}".replace(
        "-", "−"
    )


# %% [markdown]
# ## The answer
#
# With the literal actor, the correlation between the predicted change in suspicion and the true one is
# {eval}`tracks(literally)`. With an actor and the paper's recipe it is {eval}`tracks(before)`, and with our model
# {eval}`tracks(after)`.
#
# Much of that is the story, which the speaker would have told anyway. The plan itself, by the paper's recipe,
# {eval}`plan_adds(before)`. By our model it {eval}`plan_adds(after)`, and there the correlation is
# {eval}`correlation(after, "plan_predicted", "plan_true").text()`. The best of hundreds of guesses is still a hopeful
# guess. Our model also learned from these very listeners, whom we can ask anything, and real ones would not be so
# obliging. Whether any of it wins games is the question of [the tournament](./07_tournament.ipynb).

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# In honest games, people who say "I am the Seer" are rarely Werewolves. Does it follow that saying so makes a Werewolf
# safer? What would you have to observe to know?
# :::

# %% tags=["solution", "hide-cell"]
# No. You need the same speaker in the same position, with the words and without. That is the plan's own part.
print("The literal actor's plan", plan_adds(literally))

# %% [markdown]
# :::{exercise} Write it
# Write one of the actor's rules.
# :::


# %% tags=["attempt", "remove-output"]
def gives_two_roles(acts):
    """Whether these acts point at one player as two different roles. `act.action.role` may be None."""
    return ...


check(gives_two_roles)


# %% tags=["solution", "hide-cell"]
def gives_two_roles(acts):
    """Whether these acts point at one player as two different roles. `act.action.role` may be None."""
    pointing = {act for act in acts if act.action.role}
    return len({act.target for act in pointing}) < len(pointing)


check(gives_two_roles)

# %% [markdown]
# :::{exercise} Investigate
# When does a plan do most: in the first round of talk, the second or the third?
# :::

# %% tags=["solution", "hide-cell"]
# An act moves a listener only as far as it already believes something of the player whom the act is about.
rounds = after.groupby(after.position % 15 // 5 + 1)
show(
    pd.DataFrame(
        {"round": k, "points": mean_interval(100 * r.plan_true).text(1)} for k, r in rounds
    )
)
