from multimind.game import View
from multimind.players import RandomPlayer


class Mine(RandomPlayer):
    def vote(self, view: View) -> int:
        return view.others[0]
