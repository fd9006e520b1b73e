"""A listener of your own: does a plan still help among players who doubt every accusation?

`python examples/sceptic.py` trains a belief model on their games, and seats the planner among them.
"""

import numpy as np

from multimind.arena import Table, compare, play_arm, training_examples
from multimind.game import ACCUSATIONS, Act
from multimind.players import Listener, Rate, TalkModel, player
from multimind.reasoner import Reasoner, preset, train

GAMES, EPOCHS, DEALS, WORKERS = 1000, 4, 500, 2


class Sceptic(Listener):
    """It expects even the innocent to lie, and gives an accusation half of its usual weight."""

    talk_model = TalkModel(lies=Rate(innocent=0.3, guilty=0.9))

    def act_likelihood(self, speaker: int, act: Act) -> np.ndarray:
        usual = super().act_likelihood(speaker, act)
        return usual**0.5 if act.action in ACCUSATIONS else usual


if __name__ == "__main__":
    sceptic = player("bayes", listener=Sceptic)
    # Two of the five add a random plan, so that the model meets what a planner will try.
    explorer = player("multimind", listener=Sceptic, search="random", budget=1)
    table = Table([sceptic, sceptic, sceptic, explorer, explorer], seed=1)

    model = Reasoner(preset("small", layers=2, extended=True, turns=True))
    examples = training_examples(table, GAMES, model.config, WORKERS, counterfactual=True)
    train(model, examples[GAMES // 10 :], examples[: GAMES // 10], epochs=EPOCHS, changes=30)

    # The control is the same speaker with no plan, on the same deals.
    planner = player("multimind", listener=Sceptic, reasoner=model, search="climb", budget=100)
    planned = play_arm(planner, sceptic, DEALS, seed=2, workers=WORKERS)
    control = play_arm(sceptic, sceptic, DEALS, seed=2, workers=WORKERS)
    print("The planner less its control, among sceptics:")
    print(compare(planned, control).round(3).to_string())
