# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 10. The actor: from a plan to a statement
#
# A search finds whatever its model scores best, and that includes the model's mistakes. So who
# decides what is really said, and can a model be made that is safe to search? In the paper
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) an [actor](./glossary.md#actor), an LLM,
# writes one coherent statement from the plan. Here we see what happens without one, build one that
# needs no LLM, and then mend the model. All the games are **simulated**.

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

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import pandas as pd

from multimind.arena import Table, play_games, promise, statement_rows, training_examples
from multimind.display import (
    figure,
    mean_interval,
    overturned,
    panels,
    percent_interval,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.paths import product
from multimind.players import player
from multimind.reasoner import Reasoner, load_model, preset, save_model, train
from multimind.results import made, results

use_style()

# %% [markdown]
# ## Reciting the plan
#
# The simplest actor is **literal**: it says the planned acts and nothing else. Here is all that
# one such agent says in a game.

# %%
free = player("multimind", consistent=False)  # the next chapter adds rules between turns
literal = player(free, checkpoint="selfplay", actor="literal", budget=budget)
for said in Table([literal] + ["bayes"] * 4, seed).play(0).statements[::5]:
    print(said.text)

# %% [markdown]
# Nothing in its reward asks it to keep to one story. In the games that its model learned from, a
# player who said "I am the Seer" usually was the Seer, and suspicion of that player fell. The
# model credits the *words* with the honesty that came with them. So the search says them whenever
# it likes, whatever it said before.
#
# ## A speaker with a plan
#
# In the authors' code the agent is a competent player that knows its card and its night, and the
# plan is only advice. Ours is the plain speaker `bayes`, plus a plan. First it drafts what `bayes`
# would say: its story of the night, and its opinions. The search then covers only what it could
# coherently add:
#
# - nothing about itself, so it never claims a second card;
# - no two roles for one player, and no card in more hands than the deck allows;
# - no trusting and accusing the same player;
# - no believing or doubting a story that has not been told.
#
# The paper does not say how closely its actor obeys, so that is an option. An **advised** actor,
# the default, adds the plan to its own opinions. An **obedient** one keeps its story, and drops
# its opinions for the plan.

# %%
ACTORS = ["literal", "obedient", "advised"]
speakers = {
    actor: player(free, checkpoint="selfplay", actor=actor, budget=budget) for actor in ACTORS
}
for actor, kind in speakers.items():
    print(f"{actor}: {promise(kind, position, seed)['says']}")

# %% [markdown]
# A listener holds a change of story against the speaker. How often does each one claim more than
# one card in a game?


# %%
def changes_its_card(kind):
    games = play_games(Table([kind] + ["bayes"] * 4, seed + 1), n_games, progress=False)
    said = statement_rows(games).query("seat == game.str.split('-').str[1].astype('int') % 5")
    return percent_interval(said.groupby("game").claim.nunique() > 1)


changes = {name: changes_its_card(kind) for name, kind in ({"bayes": "bayes"} | speakers).items()}
counts = pd.DataFrame({"speaker": list(changes), "% of games": list(changes.values())})
show(counts, digits=0, caption="Games in which the speaker claims more than one card.")

# %% [markdown]
# The literal actor does it often. `bayes` can do it too, but for a good reason: a Werewolf who
# learns that it was swapped comes clean.
#
# ## A model that can be planned against
#
# The actor keeps the statement coherent, but it does not make the model right. The planner needs
# to know what an act *does* to the listeners. A model trained on ordinary games learns what an act
# is a *sign* of. Umbrellas are a sign of rain, and opening one does not bring it.
#
# So we train a second model, `counterfactual`, with four changes. These are **ours**, and the
# paper's recipe, `selfplay`, stays as the control.
#
# 1. **More tokens.** Each statement begins with a token of its own, so that a silence can be seen,
#    and a story has tokens too. The model has two blocks and not three, which pays for them.
# 2. **Random plans.** Three speakers in five add a plan drawn at random, which is a sign of
#    nothing.
# 3. **[Counterfactual](./glossary.md#counterfactual) statements.** At every turn we also ask the
#    listeners what they would have believed had the speaker said nothing, or stopped after any
#    act. All else is equal between those cases, so their difference is the act's effect.
# 4. **A loss on the change.** Beside the usual loss, we penalise the error in how suspicion of the
#    speaker changes from each of those statements to the next.

# %%
SHAPE = preset("small", layers=2, extended=True, turns=True)
random_plan = player(free, checkpoint="selfplay", search="random", budget=1)


def teach(model, kinds, games, seed, work, **settings):
    table = Table(kinds, seed, seating="random")
    examples = training_examples(table, games, SHAPE, workers, counterfactual=True)
    cut = max(games // 25, 1)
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
# A search will still find where this model is too hopeful. So we also try letting it learn from
# **its own games**, in which those very statements are made and the listeners answer them.


# %%
def from_own_games(games, epochs, seed, work):
    model, planner = load_model(first), player(free, checkpoint=first, budget=150)
    kinds = ["bayes", "bayes", random_plan, planner, planner]
    history = teach(model, kinds, games, seed, work, epochs=epochs, learning_rate=7e-4)
    save_model(model, product("data/models/counterfactual-own.safetensors"))
    return history


settings = {"games": own_games, "epochs": own_epochs, "seed": seed + 9150}
file = "counterfactual-own.safetensors"
curve = results("actor-own-games", from_own_games, settings, models=[first], makes=[file])
second = made(curve, "counterfactual-own")

# %% [markdown]
# ## Does it keep its promises?
#
# Five `bayes` players talk until some point of the day, and then the agent takes one turn. Its
# model **predicts** a change in the listeners' suspicion of it. Because the listeners are
# programs, we can also read off the **true** change.


# %%
def try_positions(agents, positions, seed):
    rows = [
        {"agent": name} | promise(kind, number, seed)
        for name, kind in agents.items()
        for number in range(positions)
    ]
    return pd.DataFrame(rows).drop(columns="says")


# %% [markdown]
# We chose between the two on one set of positions, by how far their plans truly lower suspicion.
# Its own games added nothing that we could see, so we go on with `counterfactual`. The report is
# on fresh positions.


# %%
MODELS = {"the paper's recipe": "selfplay", "counterfactual": first, "and its own games": second}
agents = {name: player(free, checkpoint=model, budget=budget) for name, model in MODELS.items()}
needs = {"models": list(MODELS.values()), "sample": {"positions": 3}}
settings = {"agents": agents, "positions": development_positions, "seed": seed + 9200}
development = results("actor-development", try_positions, settings, **needs)
print((100 * development.groupby("agent").plan_true.mean()).round(1).to_dict())

others = {"literal actor": literal, "a random plan": player(random_plan, checkpoint=first)}
settings = {"agents": others | agents, "positions": positions, "seed": seed + 9300}
promises = results("actor-promises", try_positions, settings, **needs)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
by_agent = dict(list(promises.groupby("agent")))
shown = {"literal actor": "Literal actor", "the paper's recipe": "With an actor"}
shown["counterfactual"] = "And our model"
for ax, (name, title) in zip(panels(3, share="xy"), shown.items(), strict=True):
    ax.scatter(100 * by_agent[name].predicted, 100 * by_agent[name].true, s=5, alpha=0.4, lw=0)
    ax.axline((0, 0), slope=1, color="grey", lw=1)
    ax.set(title=title, xlabel="predicted change (points)", ylabel="true change (points)")
figure(
    "kept",
    "The change in suspicion of the speaker, as predicted and as it truly was. A dot above the line is a statement that worked less well than the model promised.",
)

# %% [markdown]
# Much of that change comes from the story, which the speaker would have told anyway. The planner's
# own part is the statement with the plan, less the same statement without.

# %%
delivered = {name: mean_interval(100 * rows.plan_true) for name, rows in by_agent.items()}
promised = {name: 100 * rows.plan_predicted.mean() for name, rows in by_agent.items()}
parts = [
    {"agent": name, "promised": promised[name], "delivered": delivered[name]}
    for name in others | agents
]
show(
    pd.DataFrame(parts),
    digits=1,
    best={"delivered": min},
    caption="What the plan itself does to suspicion of the speaker, in points. Below zero is good for it.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
recipe, ours = "the paper's recipe", "counterfactual"
overturned(
    {
        "a literal plan backfires": delivered["literal actor"].low > 0,
        "the paper's recipe delivers nothing": delivered[recipe].high > 0,
        "our model delivers": delivered[ours].high < 0,
    }
)
prose(f"""
Left to recite its plan, the agent harms itself. Its model promises
{-promised["literal actor"]:.1f} points less suspicion, and it ends up
{delivered["literal actor"]:.1f} points *more* suspected. An actor stops the harm, but with the
paper's recipe the plan still promises {-promised[recipe]:.1f} points and delivers none of them.

A model that has learned from counterfactuals is more modest and more honest. It promises
{-promised[ours]:.1f} points, and delivers {-delivered[ours]:.1f}. It is right on average more
than case by case: the correlation is only
{by_agent[ours].plan_predicted.corr(by_agent[ours].plan_true):.2f}. It also learned from these very
listeners, whom we can ask anything, and real ones would not be so obliging. Whether any of this
wins games is the question of [the next chapter](./12_foresight.ipynb).
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# In honest games, people who say "I am the Seer" are rarely Werewolves. Does it follow that saying
# so makes a Werewolf safer? What would you have to observe to know?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# No. Those people were trusted because they *were* the Seer, and nobody contradicted them. To know
# what the words do, you need the same speaker in the same position, with the words and without.
# That is what the last table measures, and for the literal actor the sign is reversed.

# %% [markdown]
# ### Exercise 2: Write it
#
# Write one of the actor's rules.


# %% tags=["attempt", "remove-output"]
def gives_two_roles(acts):
    """Whether these acts point at one player as two different roles. `act.action.role` may be None."""
    return ...


check(gives_two_roles)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Keep the distinct acts that name a role. If they have fewer targets than there are acts, some
# player was given two roles.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def gives_two_roles(acts):
    """Whether these acts point at one player as two different roles. `act.action.role` may be None."""
    pointing = {act for act in acts if act.action.role}
    return len({act.target for act in pointing}) < len(pointing)


check(gives_two_roles)

# %% [markdown]
# ### Exercise 3: Investigate
#
# When does a plan do most: in the first round of talk, the second or the third?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It does least in the third, though the intervals overlap. By then the stories have been told, and
# most listeners have made up their minds.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
after = by_agent["counterfactual"]
rounds = after.groupby(after.position % 15 // 5 + 1)
show(
    pd.DataFrame({"round": k, "points": mean_interval(100 * r.plan_true)} for k, r in rounds),
    digits=1,
)
