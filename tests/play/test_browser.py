"""`multimind play` in Chromium, against a live kernel."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from multimind.corpora import read_games
from multimind.paths import HOME

pytestmark = pytest.mark.slow
TYPED = '<img src=x onerror="console.error(1)"> I am the <b>Seer</b>.'
SLOW = 90_000


@pytest.fixture
def address(tmp_path):
    command = [sys.executable, "-m", "multimind", "play", "--no-browser", "--out", tmp_path]
    command += [
        "--players",
        "multimind,multimind-win,cloned,bayes",
        "--seed",
        "6",
        "--name",
        "<i>Me",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        server.stdout.readline()
        yield server.stdout.readline().strip()
        server.terminate()


def test_a_whole_game(browser, address, tmp_path):
    pytest.importorskip("av")
    page, sent, faults = browser.new_page(), [], []
    page.set_default_timeout(SLOW)
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda data: sent.append(str(data)))
    )
    page.on(
        "request",
        lambda r: r.url.startswith(("http://127.0.0.1", "data:", "blob:")) or faults.append(r.url),
    )
    page.on("console", lambda message: message.text == "1" and faults.append("the typed HTML ran"))
    assert page.request.get(address.split("?")[0], max_redirects=0).status != 200  # with no token
    page.goto(address)
    page.get_by_role("button", name="Deal").click()
    page.get_by_role("button", name=re.compile("^(Look at|Rob|Swap) ")).first.click()
    for turn in (1, 2, 3):
        expect(page.get_by_text(f"Round {turn} of 3")).to_be_visible(timeout=SLOW)
        if turn == 3:
            with page.expect_file_chooser() as chooser:
                page.get_by_role("button", name="Recording or photo").click()
            chooser.value.set_files(HOME / "data/clip.flac")
        else:
            page.get_by_label("You say").fill(TYPED)
            page.get_by_role("button", name="Check how").click()
        expect(page.get_by_text("Understood as")).to_be_visible(timeout=SLOW)
        page.get_by_role("button", name="Say it").click()
        if turn == 1:  # the page is lost, and the game is not
            expect(page.get_by_text("Round 2 of 3")).to_be_visible(timeout=SLOW)
            page.reload()
            page.get_by_role("button", name="Resume").click()
    vote = page.get_by_role("button", name="Vote for").first
    expect(vote).to_be_visible(timeout=SLOW)
    expect(page.locator("li", has_text=TYPED)).to_have_count(2)
    expect(page.locator(".multimind :is(img, li i)")).to_have_count(0)
    before = "".join(sent)
    vote.click()
    expect(page.get_by_text("What they thought of you")).to_be_visible(timeout=SLOW)
    expect(page.get_by_text("What the planners considered saying")).to_be_visible()
    page.frame_locator("iframe").get_by_role("button", name="Next").click()

    (game,) = read_games(tmp_path)
    after, secrets = (
        "".join(sent)[len(before) :],
        ["dealt&", "final&", "considered saying", "Voted out"],
    )
    assert all(secret.replace("&", "&amp;") in after for secret in secrets)
    assert not any(secret.replace("&", "&amp;") in before for secret in secrets)
    assert "werewolf" in game.statements[10 + game.kinds.index("person")].text.lower()
    assert {file.suffix for file in tmp_path.iterdir()} == {".game", ".jsonl"} and faults == []
