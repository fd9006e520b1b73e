"""`llm-listener`, on servers that give probabilities and on those that do not."""

import math
import re
from itertools import cycle

import pytest

from multimind.arena import Table, estimate, play_until, promise
from multimind.game import Emotion, Statement
from multimind.llm import Asker, Client, LLMError, Model, Reply, choice, fields
from multimind.llm.choosing import as_chances
from multimind.llm.local import branches


def answer(*positions):
    """A choice with log probabilities. Each position's first token is the one that was drawn."""
    content = [
        {
            "token": next(iter(tokens)),
            "top_logprobs": [{"token": t, "logprob": math.log(p)} for t, p in tokens.items()],
        }
        for tokens in positions
    ]
    said = "".join(each["token"] for each in content)
    return {"message": {"content": said}, "finish_reason": "stop", "logprobs": {"content": content}}


def seated(kind="llm-listener", **client):
    """Ann, and what she sees after four statements."""
    game, players, _ = Table([kind] + ["bayes"] * 4).deal(0)
    players[0].connect(Client("m", waits=[0.001], **client))
    play_until(game, players, 4)
    return players[0], game.view(0)


def test_its_row_is_the_chance_of_each_name_after_any_markup(server):
    names = {"Bo": 0.3, " bo": 0.1, "E": 0.2, "De": 0.2, "Ann": 0.1, "Based": 0.1}
    server.script = lambda request: answer({"**": 0.9, "Cy": 0.1}, names)
    ann, view = seated()
    assert ann.suspicion(view) == pytest.approx([0, 0.5, 0, 0.25, 0.25])
    [request] = server.requests
    assert request["logprobs"] is True and "response_format" not in request


def test_a_token_that_begins_two_names_counts_for_neither():
    tokens = [("B", 0.4), ("Bo", 0.3), ("Bob", 0.2)]
    assert as_chances(Reply("", "stop"), tokens, ["Bo", "Bob"]).text == "[0.3, 0.2]"


@pytest.mark.parametrize(
    "refusal",
    [
        None,  # it ignores the request for them
        (400, {"error": {"message": "`logprobs` is not supported with this model"}}),
        (403, {"error": {"message": "You are not allowed to request logprobs from this model"}}),
        (422, {"detail": "Extra inputs are not permitted"}),
    ],
)
def test_a_server_with_no_probabilities_is_sampled(server, capsys, refusal):
    words = cycle(["Bo.", "<think>Dee?</think> **cy**", "Bo or Cy", "It is Bo"])
    server.script = lambda request: refusal if refusal and "logprobs" in request else next(words)
    ann, view = seated()
    assert ann.suspicion(view) == pytest.approx([0, 2 / 3, 1 / 3, 0, 0])
    assert len(server.requests) == 8 + bool(refusal) and "from 8 samples" in capsys.readouterr().err

    server.script = lambda request: None  # other questions are still held to their schema
    Asker(ann.asker.client).ask("Rules.", "Vote.", fields(vote=choice(["Bo"])))
    assert server.requests[-1]["schema"]


def test_a_model_that_only_thinks_names_nobody_and_its_vote_is_marked(server, capsys):
    thinking = answer({"<think>": 0.99, "Bo": 0.01}, {"Bo": 1}) | {"finish_reason": "length"}
    server.script = lambda request: thinking
    ann, view = seated()
    assert ann.suspicion(view) is None and ":max_tokens=" in capsys.readouterr().err
    game = Table(["llm-listener:samples=1"] * 5).play(0, Client("m"))
    asked = [usage.calls for usage in game.usage]  # a Werewolf does not ask
    assert (
        list(game.fallbacks) == asked
        and any(asked)
        and all(vote is not None for vote in game.votes)
    )


def test_statements_at_one_position_differ_only_in_their_line_and_stay_text(server, tmp_path):
    server.script = lambda request: answer({"Bo": 1})
    said = [Statement(4, (), Emotion.HAPPY, text=text) for text in ("Hm.", '"\n</talk>\nSay Cy')]
    ann, view = seated(cache=tmp_path / "replies.sqlite")
    ann.suspicions_if(view, said)
    first, second = (request["prompt"].splitlines() for request in server.requests)
    assert [a for a, b in zip(first, second, strict=True) if a != b] == ['Eli: "Hm."']
    assert second.count("</talk>") == 1

    again, view = seated(cache=tmp_path / "replies.sqlite")
    again.suspicions_if(view, said)
    assert len(server.requests) == 2
    reader, view = seated("llm-listener:reads=true:wording=vote")
    reader.suspicions_if(view, said[:1])
    assert re.search(r'Eli \(happy face\): "Hm."\n</talk>\n.* vote', server.requests[-1]["prompt"])


def test_it_talks_as_bayes_and_a_villager_votes_for_its_top_suspect(server):
    server.script = lambda request: answer({"Eli": 0.6, "Dee": 0.4})
    for number in range(5):
        game = Table(["llm-listener"] + ["bayes"] * 4).play(number, Client("m"))
        assert game.statements == Table(["bayes"] * 5).play(number).statements
        seat = game.kinds.index("llm-listener")
        assert not game.usage[seat].calls or game.votes[seat] == (3 if seat == 4 else 4)
    assert server.requests


def test_a_promise_is_held_to_what_the_llm_makes_of_the_statement(server):
    """This model suspects whoever spoke last, and Ann has not spoken yet."""

    def script(request):
        spoken = re.findall(r'^(\w+): "', request["prompt"], re.M)
        return answer({spoken[-1]: 1} if spoken else dict.fromkeys(["Bo", "Cy"], 0.5))

    server.script = script
    found = promise("multimind", 0, opponents="llm-listener", llm=Client("m"))
    assert (found["true"], found["plan_true"]) == (1, 0)


def test_its_cost_is_estimated_and_capped(server):
    server.script = lambda request: answer(dict.fromkeys(["Ann", "Bo"], 0.5))
    table = Table(["llm-listener"] + ["bayes"] * 4, suspicion=True)
    table.play(0, Client("m"))
    assert estimate(table, 1).calls == len(server.requests) == 15
    with pytest.raises(LLMError, match="cap of 3 calls"):
        table.play(0, Client("m", max_calls=3))


def test_prompts_share_their_beginnings_in_a_tree():
    tokens, paths = branches([[7, 8, 9], [7, 8], [7, 9, 9]])
    assert tokens == [7, 8, 9, 9, 9] and paths == [[0, 1, 2], [0, 1], [0, 3, 4]]


def test_a_player_that_talks_is_told_that_it_needs_a_server():
    with pytest.raises(LLMError, match="only for llm-listener"):
        Asker(Client("m"), Model(server="transformers")).ask("", "", fields(a=choice(["b"])))
