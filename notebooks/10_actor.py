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
# The search gives a plan: a few acts, a face and a tone. Nobody at a table talks like that, and a plan
# knows nothing of what its speaker said before. In the paper
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) an [actor](./glossary.md#actor), a large
# language model or [LLM](./glossary.md#llm), writes one coherent statement from the plan. What does it
# take to turn a plan into talk that holds together? We first build an actor that needs no LLM, and try it
# in **simulated** games. Then we meet the paper's LLM players. This page calls no server.

# %% tags=["parameters"]
seed = 0
n_games = 300  # for each actor
n_players = 5
rules = "paper"
deck = []
opponents = "bayes"
checkpoint = "auto"  # the paper's Transformer, from self-play
budget = 500
workers = 2
game_number = 0  # the LLMs' game that is replayed
# Change one of these, and the LLMs play anew at OPENAI_BASE_URL.
small_model = "SmolLM2-1.7B-Instruct-q4_0"  # multimind serve --bits 4
llm_games = 5
llm_seed = 0
max_calls = 2000  # a hard cap, for all runs in the build's folder
redo_llm = False
# These need the GPT-4 logs and the llm extra.
policy_updates = 2000
policy_alpha = 4.0
policy_seed = 0
redo_policy = False

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import pandas as pd

from multimind.arena import (
    Table,
    arm_results,
    arm_table,
    compare,
    estimate,
    fallback_warning,
    play_games,
    seat_rows,
    table_size,
)
from multimind.corpora import DEVELOPMENT_FOLD, part_folder, study_games
from multimind.display import (
    Replay,
    effects_table,
    figure,
    overturned,
    panel,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import GameRecord, Statement, from_json, to_json
from multimind.llm import Client, Rehearsal
from multimind.paths import out_folder, product
from multimind.perceiver import perceive
from multimind.players import player
from multimind.players.llm import tactics
from multimind.predict import follow
from multimind.reasoner.checkpoint import self_play_model
from multimind.results import announce, report_findings, results

use_style()

# %% [markdown]
# ## Reciting the plan
#
# The simplest actor is **literal**: it says the planned acts and nothing else. Here is all that one
# such agent says in a game. Like the paper's agent, it has no rule that ties one turn to the next, which
# is what `consistent=False` means.

# %%
size = table_size(n_players, deck)
model = self_play_model(size) if checkpoint == "auto" else checkpoint
agent = player("multimind", checkpoint=model, budget=budget, consistent=False)
table = {"seed": seed + 9300, "n_players": n_players, "rules": rules, "deck": deck}


def print_its_talk(kind):
    for said in arm_table(kind, opponents, **table).play(0).statements:
        if said.speaker == 0:
            print("-", said.text or "(nothing)")


print_its_talk(player(agent, actor="literal"))

# %% [markdown]
# Check whether it keeps to one story. Nothing in its reward asks it to. In ordinary games, a player who
# says "I am the Seer" usually is the Seer, and suspicion of that player falls. A model of those games can
# credit the *words* with the honesty that came with them. Then the search says them whenever it likes,
# whatever it said before.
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
# its opinions for the plan. Here they are in the same game.

# %%
for actor in ("obedient", "advised"):
    print(f"{actor}:")
    print_its_talk(player(agent, actor=actor))

# %% [markdown]
# ## Does the story hold?
#
# One game proves nothing. So each actor now takes one seat in many games, on the same deals. So does
# the same speaker with no plan, as a control. We count the games in which it claims more than one card,
# which a listener will hold against it.

# %%
speakers = {"no plan": player(agent, search="none")}
speakers |= {actor: player(agent, actor=actor) for actor in ("literal", "obedient", "advised")}
arms = arm_results(speakers, opponents, n_games, workers=workers, **table)
changes = {name: percent_interval(rows.cards_claimed > 1) for name, rows in arms.items()}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
plot_intervals(changes, ax := panel(2.0), "games with more than one card claimed, %", line=None)
ax.set(xlim=(0, 100))
figure(
    "actors",
    f"How often each speaker changes its card, in {n_games:,} games among {opponents} at {size} seats, with 95% intervals.",
)

# %% [markdown]
# The speaker with no plan can change its card too, for a good reason: a Werewolf who learns that it was
# swapped comes clean. So that is the level to compare with. Next, here is how each actor fares beside that
# speaker. The intervals are [paired](./glossary.md#paired), and only describe.

# %%
effects = {name: compare(rows, arms["no plan"]) for name, rows in arms.items()}
show(
    effects_table(effects, "no plan"),
    caption="The first row is the speaker's own level. The others are differences from it.",
)

# %% [markdown]
# An actor keeps a statement coherent, but it cannot make the model right. Whether a plan does what its
# model promises is the question of [the chapter on foresight](./12_foresight.ipynb).
#
# ## The paper's five players
#
# In the paper every player is an LLM, which is told the rules, its card and the talk so far. The four
# [baselines](./glossary.md#baseline) come from
# [Jin et al. (2024)](./references.md#jin-et-al-2024), by way of the authors' code. Each adds a
# step.
#
# | Kind | On its turn to speak |
# |---|---|
# | `react` | One call: think, then speak |
# | `belief` | First writes down what it believes of everyone's card |
# | `llm-instructed` | As `belief`, and the LLM picks one of six tactics |
# | `rl-instructed` | As `belief`, and a trained policy picks the tactic |
# | `multimind-llm` | The LLM reads the talk as acts, the [planner](./09_mcts.ipynb) chooses acts, and the LLM takes them as advice. In all else it is `belief` |
#
# So the paper's agent is built as ours is: a competent speaker, plus advice. The prompts are ours, and not
# the authors'. To see one, we *rehearse* a game: a stand-in answers every question with filler, and keeps
# what it was asked. The LLMs' games on this page stay at the paper's table of five.

# %%
with Rehearsal() as rehearsal:
    Table(["bayes", "bayes", "react", "bayes", "bayes"], seed).play(0, rehearsal)
system, turn = next(asked for asked in rehearsal.asked if '"speech"' in asked[1]["content"])
print(turn["content"])
show(
    pd.DataFrame({"system message": [system["content"]]}),
    caption="The rules, which come first.",
    folded=True,
)

# %% [markdown]
# A prompt is made from one seat's [view](./glossary.md#view), so it cannot hold another's card or
# thoughts. What the others said is quoted as JSON, in which no line can pose as ours. All the
# prompts are in one file, and a seat takes your changes with the option `:prompts=FILE`.
#
# A reply that is unreadable or illegal is asked for again, up to three tries in all. After that
# the seat plays a **fallback**, a random legal move or silence, which is marked in the record and
# counted. If most of a model's moves are fallbacks, the run stops. A lasting error from the server
# is never a fallback: it stops the run too.
#
# ### A policy for tactics
#
# `rl-instructed` picks its tactic by reinforcement learning, from the logs of **GPT-4**'s games.
# It learns a value $Q(s, a)$ for each tactic $a$ in each state $s$. The state is the talk and its
# own belief, each embedded by all-MiniLM-L6-v2. The reward comes at the end: +1, 0 or −1 for the
# result, less its share of the votes.
#
# It never plays while it learns, so it could overrate a tactic that the logs never try.
# *Conservative* Q-learning guards against that. To the usual error in $Q$ it adds this penalty,
# times a weight $\alpha$:
#
# $$ \ln \sum_{a'} e^{Q(s, a')} - Q(s, a) $$
#
# It is near zero only if the logged tactic $a$ has by far the highest value. So a tactic must earn a
# high value from the logs. Here is the training, whose rows are [recorded](./glossary.md#recorded).


# %%
def learn_tactics(updates, alpha, seed, quick):
    """Train on four folds of deals, and give the policy's choices in the fifth."""
    found = [(f, g, step) for f, g in study_games("gpt4") for step in tactics.steps(g)]
    held = [(game, step) for fold, game, step in found if fold == DEVELOPMENT_FOLD]
    encode = tactics.encoder()
    if quick:  # a check of the shipped policy on a few of them
        policy, held = tactics.load_policy(), held[:30]
    else:
        logged = [step for fold, _, step in found if fold != DEVELOPMENT_FOLD]
        states = encode([step.texts for step in logged])
        policy = tactics.train_policy(states, logged, alpha=alpha, updates=updates, seed=seed)
        tactics.save_policy(policy, product("data/models/tactics.safetensors"))
    q = tactics.values(policy, encode([step.texts for _, step in held]))
    return pd.DataFrame(
        {"game": game.id, "deal": game.group, "value": row.max()}
        | {"logged": tactics.TACTICS[step.tactic], "chosen": tactics.TACTICS[row.argmax()]}
        for (game, step), row in zip(held, q, strict=True)
    )


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Run it, or load its rows
choices = results(
    "llm-tactics",
    learn_tactics,
    {"updates": policy_updates, "alpha": policy_alpha, "seed": policy_seed, "quick": False},
    makes=["tactics.safetensors"],
    corpora=[part_folder("gpt4")],
    size=policy_updates,
    keep=True,
    redo=redo_policy,
)
same = percent_interval(choices.logged == choices.chosen, choices.deal)
prose(f"""
On deals that it never saw, the policy picks GPT-4's own tactic in {same:.0f} per cent of turns. Always
picking the commonest would get {100 * choices.logged.value_counts(normalize=True).max():.0f}. A heavy
penalty pulls a policy towards imitation, and we have not tested whether this one plays better.
""")

# %% [markdown]
# ## Do an LLM's words carry the plan?
#
# In the authors' code the plan reaches the actor only as a hint, and nothing checks the result. We can
# check. These few recorded games seat all five kinds on a **small open LLM**, which runs on a laptop. In
# them `multimind-llm` has the literal actor, which is told to say its whole plan.

# %%
PLAYED = ["react", "belief", "llm-instructed", "rl-instructed"]
PLAYED += [player("multimind-llm", actor="literal", consistent=False)]


def play_llm(model, games, seed):
    table = Table(PLAYED, seed)
    announce(f"These games will take {estimate(table, games)}.")
    with Client(model, cache=out_folder() / "llm/chapter.sqlite", max_calls=max_calls) as llm:
        played = play_games(table, games, workers=workers, llm=llm)
        return pd.DataFrame({"record": map(to_json, played)})


settings = {"model": small_model, "games": llm_games, "seed": llm_seed}
played = results("llm-games", play_llm, settings, size=llm_games, keep=True, redo=redo_llm)
games = list(map(from_json, played.record))
if caution := fallback_warning(seat_rows(games)):
    print(caution)
Replay(*follow(games[game_number]))

# %% [markdown]
# A few games rank nobody, and a small model can lose track of its own card. But they let us read each of
# `multimind-llm`'s statements back, and look for the planned acts in it. A miss may be the actor's fault
# or the reader's. So we use two readers: the LLM itself, and [our perceiver](./06_perceiver.ipynb).


# %%
def read_back(game):
    words = tuple(Statement(said.speaker, None, text=said.text) for said in game.statements)
    heard = perceive(GameRecord(game.id, game.source, game.players, words))
    for said, offline in zip(game.statements, heard.statements, strict=True):
        for act in said.planned or ():
            yield game.id, act in said.acts, act in offline.acts


READERS = ["the LLM", "our perceiver"]
acts = pd.DataFrame([row for game in games for row in read_back(game)], columns=["game", *READERS])
carried = {reader: percent_interval(acts[reader], acts.game) for reader in READERS}
show(
    pd.DataFrame({"read by": READERS, "% found": carried.values()}),
    digits=0,
    caption=f"How many of {len(acts)} planned acts can be found in the actor's words.",
)

# %% [markdown]
# If one reader finds an act that the other misses, the words carried it, and the fault was in the reading.
# [The appendix on replication](./19_replication.ipynb) runs the whole paper on an LLM of your choice, and
# works out the bill first.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
report_findings(
    "actor",
    pd.DataFrame(
        {"comparison": f"the paper's recipe with {name}", "measure": "per cent with two cards"}
        | changes[arm]._asdict()
        | {"games": n_games}
        for arm, name in zip(
            speakers,
            ["no plan", "a literal actor", "an obedient actor", "an advised actor"],
            strict=True,
        )
    ),
)
prose(f"""
With the model `{model}`, among `{opponents}` at {size} seats, the literal actor claims more than one card
in {changes["literal"]:.0f} per cent of games. The advised actor does so in {changes["advised"]:.0f}, and
the speaker with no plan in {changes["no plan"]:.0f}.
""")
claims = {
    "the literal actor changes its card more than the advised one": changes["literal"].low
    > changes["advised"].high
}
if not overturned(claims):
    prose("""
    So a plan alone is not a statement. It takes a speaker who has a story of its own, and adds only
    what fits that story.
    """)
prose(f"""
When the LLM `{small_model}` was the actor, our perceiver found {carried["our perceiver"]:.0f} per cent
of the plan in its words, and the LLM itself found {carried["the LLM"]:.0f}.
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
# ### Exercise 3: Predict
#
# A day has three rounds. About how many calls does one `react` seat make in a game, and one
# `belief` seat?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# `react` makes three speeches, a vote and sometimes a night move, so between four and five.
# `belief` writes a note before those, which doubles it.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for kind in ("react", "belief"):
    print(kind, estimate(Table([kind] + ["random"] * 4), 100).calls / 100)

# %% [markdown]
# ### Exercise 4: Investigate
#
# Every prompt repeats the talk so far. If the day is twice as long, is the bill twice as large?
# Rehearse it.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It is more than that. The calls grow with the rounds, and so does each prompt. So in the long run
# the tokens grow with the square of the length.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
days = {n: estimate(Table(["react"] * 5, rounds=n), 1) for n in (3, 6, 12)}
show(pd.DataFrame(days.values(), days).rename_axis("rounds").reset_index())
