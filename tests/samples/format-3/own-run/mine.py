import numpy as np

from multimind.players import Agent


class Mine(Agent):
    def vote(self, view):
        return view.others[0]


def even(talks, n):
    return np.full((len(talks), n, n), 1 / n)
