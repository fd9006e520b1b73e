"""A table at which a planner may read the other players' minds, to find how much that is worth."""

from multimind.arena.table import Table
from multimind.game import Game, InputError
from multimind.players import Mind, Player
from multimind.players.agent.bayesian_models import Oracle


class OracleTable(Table):
    """A `Table` that seats planners with `reasoner=oracle`. It is for experiments only.

    The oracle asks every player's own listener, and so uses what they saw at night. No other table
    shows a player anything but its view.
    """

    def deal(self, number: int) -> tuple[Game, list[Player], tuple[str, ...]]:
        game, players, kinds = super().deal(number)
        minds = [player for player in players if isinstance(player, Mind)]
        if len(minds) < len(players):
            raise InputError("an oracle reads posteriors, so every player has to keep one")
        for mind in minds:
            if getattr(mind, "checkpoint", None) == "oracle":
                mind.checkpoint = Oracle(game, minds)  # type: ignore[attr-defined]
        return game, players, kinds
