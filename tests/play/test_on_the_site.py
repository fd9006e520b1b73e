"""`play.html` in Chromium and Firefox, under a sub-path, with our Python running in the browser."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from playwright.sync_api import expect

from multimind.book import build
from multimind.book.runtime import write_runtime
from multimind.book.serving import site_server
from multimind.game import Phase, from_json
from multimind.play import Setup, Sitting
from multimind.play.words import KINDS

pytestmark = pytest.mark.slow
TYPED = '<img src=x onerror="console.error(1)"> <b>Well</b>.'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = build(["theory"], out=tmp_path_factory.mktemp("book")).parent
    if not (site / "play/worker.js").exists():
        pytest.skip("needs Python for the browser: run `multimind runtime`")
    return site


@pytest.fixture(scope="module")
def address(site):
    with site_server(site.parent) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"{server.address}html/play.html"
        server.shutdown()


@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
@pytest.mark.parametrize(
    "width, theme, keyboard", [(1300, "light", True), (320, "dark", False)], ids=["keys", "phone"]
)
def test_the_guided_game(visit, address, width, theme, keyboard):
    me = visit(address, width, theme, keyboard)
    me.checks("launch")
    me.press("Load the game")
    me.sees("A game of your own")
    me.checks("lobby")
    me.press("Guided first game")
    me.sees("You were dealt the Seer")
    me.checks("night")
    expect(me.page.get_by_role("radio").first).to_be_in_viewport()
    me.press("Rules")
    me.sees("in the order in which they wake")
    me.checks("rules")
    me.press("Close")
    me.choose_first("Make this move")
    me.press("Say it")
    expect(me.page.get_by_role("alert")).to_contain_text("nothing to say")
    expect(me.page.get_by_role("alert")).to_be_in_viewport()
    me.press("Tell them what I saw")
    me.understood("claims Seer: looked at Ann and saw a Werewolf")
    me.checks("day")
    me.press("Say it")
    me.sees("Round 2 of 2")
    assert me.page.evaluate("scrollY") > 200
    expect(me.page.locator(".talk .new").first).to_be_in_viewport()
    me.sees("said they looked at Ann and saw a Werewolf")
    me.press("Ann…", "is a Werewolf")
    me.type("You say", f" {TYPED}")
    me.understood("Ann is Werewolf")
    me.checks("day-2")
    me.press("Say it")
    me.sees("Choose your vote")
    me.checks("vote")
    me.choose_first("Cast my vote")
    me.sees("you needed a Werewolf to die, and Ann (Werewolf) died")
    me.sees("In your place the planner would have said")
    me.checks("reveal")
    me.press("Replay the night", *["Who woke next"] * 3)
    expect(me.page.locator(".caption")).to_have_text("Dee, the Troublemaker, swapped Bo and Eli.")
    me.checks("replay")
    expect(me.page.locator(".lesson details[open] summary").last).to_contain_text(TYPED)
    expect(me.page.locator("#room img, summary b:not(.name)")).to_have_count(0)
    me.page.get_by_text("What the words did", exact=True).evaluate("h => h.scrollIntoView()")
    me.sees("Ann's suspicion of you")
    me.checks("lesson")
    me.sees("It expected you to vote for")
    turn = me.page.locator(".lesson section").filter(has=me.page.locator("summary .meant")).last
    turn.locator("summary").first.click()
    expect(turn.get_by_role("row").nth(1)).to_contain_text("you later voted for Ann")
    turn.get_by_text(", said").click()
    expect(turn.get_by_text(re.compile("^Your (chance|suspicion)")).first).to_be_visible()
    expect(turn.get_by_text(re.compile(r"^expected [+−]\d")).first).to_be_visible()
    me.checks("theory")


def test_a_reload_loses_nothing_and_a_stale_tab_is_refused(visit, address):
    me = visit(f"{address}?seed=6", 390)
    me.press("Load the game", "Deal")
    me.choose_first("Make this move")
    me.type("You say", "I'm a Villager. Bo is lying.")
    me.understood("claims Villager", "opposes Bo")
    me.press("Remove: opposes Bo")
    me.type("You say", " Really.")
    me.page.reload()
    me.understood("claims Villager")
    expect(me.page.get_by_label("You say")).to_have_value("I'm a Villager. Bo is lying. Really.")

    other = visit(address, beside=me)
    other.press("Load the game", "Resume: As the Seer, 5 players, round 1 of 3")
    for turn in (1, 2, 3):
        me.sees(f"Round {turn} of 3")
        me.press("Stay silent" if turn > 1 else "Say it")
    me.choose_first("Cast my vote")
    me.sees("Play again")
    result = me.page.locator(".verdict").inner_text()
    other.press("Stay silent")
    other.sees("has gone on in another window")
    me.page.reload()
    for tab in (me, other):
        expect(tab.page.locator(".verdict")).to_have_text(result, use_inner_text=True, timeout=90e3)


def test_a_newcomer_sets_a_table_asks_and_shares_the_deal(visit, address):
    me = visit(f"{address}?seed=11", 320)
    me.press("Load the game", "7 seats")
    me.page.get_by_label("Opponent 6").select_option("sleuth")
    me.page.get_by_label("Your card").select_option("villager")
    me.press("Deal")
    me.type("You say", "gustavo is the wolf")
    me.sees("Who is “gustavo”?")
    me.checks("who")
    name = me.page.locator(".understood + div button").first.inner_text()
    me.press(f"{name}$")
    me.understood(f"{name} is Werewolf")
    me.page.close()

    me = visit(address, 320, beside=me)
    me.press("Load the game", "Resume: As a Villager, 7 players")
    me.understood(f"{name} is Werewolf")
    me.press(f"{name}…", "ask for their card")
    me.sees(f"asks {name} for their story")
    expect(me.page.get_by_label("You say")).to_have_value(re.compile(rf"is the wolf\. {name},"))
    me.press(f"Remove: asks {name}")
    me.understood(f"{name} is Werewolf")
    me.press(f"{name}…", "ask for their card")
    me.understood(f"{name} is Werewolf", f"asks {name} for their story")
    me.press("Say it")
    me.sees("To answer")
    me.checks("answer")
    for turn in (2, 3):
        me.sees(f"Round {turn} of 3")
        me.press("Stay silent")
    me.choose_first("Cast my vote")
    cards = me.page.locator(".verdict ol").inner_text()
    me.checks("seven")
    me.page.get_by_role("link", name="This link").click()
    me.press("Load the game")
    expect(me.page.get_by_label("Opponent 6")).to_have_value("sleuth", timeout=90e3)
    me.press("Deal")
    for turn in (1, 2, 3):
        me.sees(f"Round {turn} of 3")
        me.press("Stay silent")
    me.choose_first("Cast my vote")
    expect(me.page.locator(".verdict ol")).to_have_text(cards, use_inner_text=True)


def test_the_browser_and_python_play_the_same_games(visit, address):
    me, sizes = visit(address), {}
    me.page.context.on("response", lambda r: sizes.update({r.url: r.headers["content-length"]}))
    me.page.wait_for_load_state()
    assert not any("pyodide" in url for url in sizes)
    me.press("Load the game")
    # Ten seats have so many near ties that rounding steers MCTS, but not a greedy search.
    nine = [kind + ":search=greedy" * (kind == "multimind") for kind in list(KINDS)[:9]]
    for seed, opponents in [(1, Setup.opponents), (2, nine)]:
        sitting = Sitting(Setup(opponents, seed=seed))
        me.page.get_by_text("More choices").click()
        me.page.get_by_label("Seed").fill(str(seed))
        me.page.get_by_label("Opponents, typed").fill(",".join(opponents))
        me.press("Deal")
        if sitting.view.phase is Phase.NIGHT:
            sitting.act(sitting.view.options[0])
            me.choose_first("Make this move")
        name = sitting.view.players[sitting.view.others[0]]
        lines = [f"i robbed {name} and got a villager", f"{name} is lying", f"vote {name}!"]
        for turn, text in enumerate(lines, 1):
            sitting.say(text)
            me.sees(f"Round {turn} of 3")
            me.type("You say", text)
            me.press("Say it")
        sitting.vote(sitting.view.others[0])
        me.choose_first("Cast my vote")
        with me.page.expect_download() as download:
            me.page.get_by_role("link", name="Download this game").click()
        theirs, ours = from_json(Path(download.value.path()).read_bytes()), sitting.record()
        assert replace(theirs, id=ours.id, suspicion=ours.suspicion) == ours
        rows = [
            [x for B in game.suspicion for row in B for x in row or ()] for game in (theirs, ours)
        ]
        np.testing.assert_allclose(*rows, atol=2e-3)
        me.page.evaluate("scrollTo(0, 0)")
        me.checks(f"table-of-{len(opponents) + 1}")
        me.press("Play again")
    assert any(url.endswith(".wasm") for url in sizes) and sum(map(int, sizes.values())) < 25e6


def test_the_page_says_what_it_lacks(visit, site, address, monkeypatch, tmp_path):
    visit((site / "play.html").as_uri()).sees("multimind book --serve")
    monkeypatch.setenv("MULTIMIND_RUNTIME", str(tmp_path))
    assert not write_runtime(shutil.copytree(site, site.with_name("bare")))
    visit(address.replace("/html/", "/bare/")).sees("multimind runtime")
