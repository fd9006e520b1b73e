import re
from dataclasses import replace
from itertools import count, islice

import ipywidgets
import pytest

from multimind.corpora import read_games
from multimind.game import Act, Action, Emotion, IllegalMove, InputError, Phase, Role
from multimind.play import Room, Setup, Sitting, Study, unfinished

SETUP = Setup(["bayes", "cloned", "multimind:budget=10", "random"], "Zoé", seed=5)


def move(sitting):
    view = sitting.view
    if view.phase is Phase.NIGHT:
        sitting.act(view.options[-1])
    elif view.phase is Phase.DAY:
        sitting.say(f"I'm a villager. {view.players[view.others[0]]} is lying.")
    else:
        sitting.suspect(range(len(view.players)))
        sitting.vote(view.others[0])


def finish(sitting):
    while sitting.view.phase is not Phase.OVER:
        move(sitting)
    return sitting.record()


def widgets(box):
    yield box
    for child in getattr(box, "children", ()):
        yield from widgets(child)


def find(room, label):
    return next(w for w in widgets(room) if getattr(w, "description", "").startswith(label))


def test_a_game_resumed_after_every_move_is_the_same_game(tmp_path):
    sitting = Sitting(SETUP, tmp_path)
    while sitting.view.phase is not Phase.OVER:
        move(sitting := Sitting.resume(*unfinished(tmp_path)))
    (saved,) = read_games(tmp_path)
    assert replace(saved, id="") == replace(finish(Sitting(SETUP)), id="") and not unfinished(
        tmp_path
    )
    assert saved.source == "people" and saved.suspicion[-1][sitting.seat] == (0, 0.1, 0.2, 0.3, 0.4)


def test_a_wrong_move_loses_nothing():
    sitting = Sitting(SETUP)
    before = sitting.view
    with pytest.raises(IllegalMove):
        sitting.vote(0)
    assert sitting.view == before


@pytest.mark.parametrize("seats", [3, 10])
def test_any_table_and_deck(seats):
    deck = [*Role, Role.WEREWOLF, Role.MASON] if seats == 10 else None
    setup = Setup(
        (["multimind-win", "bayes"] * 5)[: seats - 1], seed=1, rules="official", rounds=1, deck=deck
    )
    assert len(finish(Sitting(setup)).cast_votes()) == seats


def test_seats_are_drawn_and_emotions_are_for_all_or_none():
    assert {Sitting(Setup(["random"] * 2, seed=seed)).seat for seed in range(20)} == {0, 1, 2}
    quiet, shown = (finish(Sitting(replace(SETUP, emotions=on))).statements for on in (False, True))
    assert not any(s.face or s.tone for s in quiet) and any(s.face for s in shown)


def test_a_correction_is_what_the_table_hears(tmp_path):
    room = Room(tmp_path)
    room.sit(sitting := Sitting(replace(SETUP, opponents=["random"] * 4), tmp_path))
    if sitting.view.phase is Phase.NIGHT:
        find(room, "Do nothing").click()
    find(room, "You say").value = "I'm the Seer."
    find(room, "Check").click()
    find(room, "Remove: claims Seer").click()
    find(room, "My card").value = None
    find(room, "Add an act").value = act = Act(Action.OPPOSE, sitting.view.others[0])
    find(room, "Face").value = Emotion.FEAR
    (button := find(room, "Say it")).click()
    button.click()  # a double click says it once
    (said,) = (s for s in sitting.view.statements if s.speaker == sitting.seat)
    assert (said.text, said.acts, said.report, said.face) == ("I'm the Seer.", (act,), None, "fear")


def test_a_study_needs_consent_hides_the_kinds_and_is_not_mixed(tmp_path):
    room = Room(tmp_path, study=Study(["cloned", "silent"], rounds=1))
    find(room, "Your code").value = " p 7"
    find(room, "Deal").click()
    assert room.sitting is None and "agree" in room.problem.value
    find(room, "I have read").value = True
    find(room, "Deal").click()
    finish(room.sitting)
    room.sit(room.sitting)
    page = "".join(w.value for w in widgets(room) if isinstance(w, ipywidgets.HTML))
    assert "Voted out" in page and "cloned" not in page
    assert [game.group for game in read_games(tmp_path)] == ["P7"]
    with pytest.raises(InputError, match="another study"):
        Study(["cloned", "silent"], emotions=True, rounds=1).claim(tmp_path)


@pytest.mark.parametrize(
    "damage", [lambda text: text[:50], lambda text: text.replace('"setup"', '"x"')]
)
def test_a_damaged_game_is_named_and_kept(tmp_path, damage):
    path = Sitting(SETUP, tmp_path).path
    path.write_text(text := damage(path.read_text("utf-8")), "utf-8")
    with pytest.raises(InputError, match=path.name):
        Sitting.resume(path)
    assert path.read_text("utf-8") == text


def test_the_page_is_the_same_whatever_the_hidden_cards_are(tmp_path):
    """All the state that widgets send, in games that look the same from the person's seat."""

    def state(seed):
        sitting = Sitting(Setup(["silent"] * 4, seed=seed, rounds=1, emotions=False))
        if sitting.seat or sitting.view.card is not Role.VILLAGER:
            return None
        room, pages = Room(tmp_path), []
        while sitting.view.phase is not Phase.OVER:
            room.sit(sitting)
            pages.append(re.sub(r"IPY_MODEL_\w+", "", str([w.get_state() for w in widgets(room)])))
            move(sitting)
        return str(pages), sitting.record().final

    pages, cards = zip(*islice(filter(None, map(state, count())), 3), strict=True)
    assert len(set(pages)) == 1 and len(set(cards)) == 3
