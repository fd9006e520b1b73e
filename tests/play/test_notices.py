"""What the page says in Chromium when one opponent takes another's place."""

import shutil
from threading import Thread

import pytest
from playwright.sync_api import expect

from multimind.play.host import Host
from multimind.play.server import RoomServer

pytestmark = pytest.mark.slow


@pytest.fixture
def address(tmp_path):
    with RoomServer(Host(tmp_path), 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server.address
        server.shutdown()


def test_the_page_says_who_stands_in_and_who_plays_on(visit, address, samples, tmp_path):
    shutil.copy(samples / "format-3" / "retired" / "unfinished.game", tmp_path)
    me = visit(address)
    me.press("Resume")
    me.sees("hybrid has been retired. Today's generated plays on in its place.")
    for heard in (12, 15):
        me.type("You say", "I'm a villager.")
        me.press("Say")
        expect(me.page.locator(".talk > li")).to_have_count(heard, timeout=90e3)
    me.choose_first("Cast my vote")
    me.sees("Today's generated played on, and made any plans shown below")
    me.press("Play again", "7 seats")
    expect(me.page.get_by_label("Opponent 6")).to_have_value("gut")
    me.page.get_by_label("Opponent 1").select_option("generated")
    me.page.get_by_label("Your card").select_option("tanner")
    me.press("Deal")
    me.sees("generated cannot play the Tanner: seat a kind that can")
    me.page.get_by_label("Opponent 1").select_option("script")
    me.press("Deal")
    me.sees("cloned cannot play the Tanner, so bayes takes its place.")
    me.sees("gut cannot play the Tanner, so bayes takes its place.")
