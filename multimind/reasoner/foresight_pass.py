"""Foresight's forward pass. It is written once, and runs on torch's layers and on NumPy's."""

from typing import Any

from multimind.reasoner.seat_table import ROLES

HEADS = 4
# What a seat may say of another player: three ways to accuse them, and support.
WEREWOLF, OPPOSE, BOTH, SUPPORT = STANCES = range(4)
OWN_VOTE = len(STANCES)  # one more score, for a vote against that player, which only training uses
STORY_SCORES = ROLES * (1 + ROLES)  # for each role, of naming a seat and of seeing each card there


class ForesightPass:
    """A subclass has the layers, and `relu`, `softmax`, `split` and `eye` for its arrays."""

    def read_tables(self: Any, tables: Any) -> tuple[Any, Any]:
        """Tables [batch, n, n, FEATURES] to seats [batch, n, width], and pairs of them."""
        said, heard = self.split(self.read(tables), 2)
        pairs = self.relu(said + heard.swapaxes(1, 2))
        seats = pairs.diagonal(0, 1, 2).mT + pairs.mean(2)
        for block in self.blocks:
            seats = self.attend(block, seats, pairs)
        return self.norm(seats), pairs

    def attend(self: Any, block: Any, x: Any, pairs: Any) -> Any:
        """Each seat attends to every seat, and to what the two have said of each other."""
        queries, keys, values = self.split(block.qkv(block.norm1(x)), 3)
        relation, by_head = block.relation(pairs), (*pairs.shape[:3], HEADS, -1)
        products = (queries[:, :, None] * (keys[:, None] + relation)).reshape(by_head)
        attention = self.softmax(products.sum(-1)[..., None] * products.shape[-1] ** -0.5, 2)
        heard = attention * self.relu(values[:, None] + relation).reshape(by_head)
        x = x + block.mix(heard.sum(2).reshape(x.shape))
        return x + block.down(self.relu(block.up(block.norm2(x))))

    def suspicion_head(self: Any, seats: Any, pairs: Any, speakers: Any) -> tuple[Any, Any]:
        """B's scores [batch, n, n], and what each act adds [batch, target, action, n, n]."""
        observer, suspect, speaker, target, listener = self.split(self.of_seats(seats), 5)
        between, on_target, on_listener, among = self.split(self.of_pairs(pairs), 4)
        scores = self.score(self.relu(observer[:, :, None] + suspect[:, None] + between))[..., 0]

        # For each target and listener, an act moves two scores: the target's and the speaker's.
        own = range(len(seats)), speakers
        targets = speaker[own][:, None] + target + on_target[own]
        triples = targets[:, :, None] + (listener + on_listener[own])[:, None] + among
        moves = self.split(self.effect(self.relu(self.hidden(self.relu(triples)))), 2)
        of_target, of_speaker = (move.mT[..., None] for move in moves)
        one_seat = self.eye(seats.shape[1])
        effects = of_target * one_seat[:, None, None]
        return scores, effects + of_speaker * one_seat[speakers, None, None, None]

    def vote_head(self: Any, seats: Any, pairs: Any) -> tuple[Any, Any]:
        """Scores for the votes [batch, voter, target, 4], and for who is a Werewolf [batch, n].

        The last axis is how the cards lie: 2 if the voter ends a Werewolf, plus 1 if the target
        does. A Werewolf's score is added to the log odds that the seat's own listener gives.
        """
        voter, target = self.split(self.of_voters(seats), 2)
        hidden = self.relu(voter[:, :, None] + target[:, None] + self.of_ballots(pairs))
        return self.vote(hidden), self.card(seats)[..., 0]

    def speech_head(self: Any, seats: Any, pairs: Any, speaker: int) -> tuple[Any, Any]:
        """Scores for stances [batch, target, STANCES], and for stories [batch, n, STORY_SCORES]."""
        own, target = self.split(self.of_speakers(seats), 2)
        hidden = self.relu(own[:, speaker, None] + target + self.of_stances(pairs[:, speaker]))
        return self.stance(hidden), self.story(hidden)


def layer_shapes(width: int) -> dict[str, tuple[int, int]]:
    """The inputs and outputs of each layer of the heads for the votes and for speech."""
    return {
        "of_voters": (width, 2 * width),
        "of_ballots": (width, width),
        "vote": (width, 4),
        "card": (width, 1),
        "of_speakers": (width, 2 * width),
        "of_stances": (width, width),
        "stance": (width, OWN_VOTE + 1),
        "story": (width, STORY_SCORES),
    }
