"""The same page in Chromium, from `multimind play` and in JupyterLab."""

import json
import os
import re
import subprocess
import sys
import time
import wave
from contextlib import contextmanager

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from multimind.corpora import read_games
from multimind.paths import HOME
from multimind.senses import load_sound

pytestmark = pytest.mark.slow
CLIP = HOME / "data/clip.flac"


@pytest.fixture(scope="module")
def browser_options(tmp_path_factory):
    """A microphone that plays our clip, and Chromium's test picture for a camera."""
    pytest.importorskip("av")
    with wave.open(str(path := tmp_path_factory.mktemp("sound") / "clip.wav"), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes((32_000 * load_sound(CLIP)).astype(np.int16).tobytes())
    fakes = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    return {"args": [*fakes, f"--use-file-for-fake-audio-capture={path}"]}


@contextmanager
def playing(folder, *options):
    command = [sys.executable, "-m", "multimind", "play", "--no-browser", "--out", folder, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.stdout.readline()
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def test_a_whole_game_with_voice_and_camera(visit, tmp_path):
    with playing(tmp_path, "--seed", "6", "--name", "<i>Me", "--face-model", "shipped") as address:
        me, replies = visit(address), []
        me.page.on("response", lambda r: r.request.method == "POST" and replies.append(r))
        me.press("Deal")
        me.choose_first("Make this move")
        me.type("You say", "Typed first.")
        with me.page.expect_file_chooser() as chooser:
            me.press("Upload")
        chooser.value.set_files(CLIP)
        said = me.page.get_by_label("You say")
        expect(said).to_have_value(re.compile(r"^Typed first\. .*werewolf", re.I), timeout=180e3)
        me.press("Camera")
        me.page.locator("video").evaluate("v => v.videoWidth || new Promise(r => v.onplaying = r)")
        me.checks("camera")
        me.press("Take the photo")
        me.sees("no face was found")
        me.press("Say it")
        me.sees("Round 2 of 3")
        me.press("Microphone")
        me.sees("Stop recording")
        me.page.wait_for_timeout(5000)
        me.press("● Stop recording")
        expect(said).to_have_value(re.compile(r"\w+ \w+"), timeout=90e3)
        me.press("Say it")
        me.sees("Round 3 of 3")
        me.press("Stay silent")
        me.sees("Choose your vote")
        before = "".join(reply.text() for reply in replies)
        me.choose_first("Cast my vote")
        me.sees("Why they voted as they did")
        after = "".join(reply.text() for reply in replies)
        for secret in ('"cards": [', "multimind-win", '"votes"', '"beliefs"'):
            assert secret in after and secret not in before.partition('"saved"')[2]
        expect(me.page.locator(".name i")).to_have_count(0)
        me.page.reload()
        me.sees("Why they voted as they did")
        assert me.faults == []
    me.sees("The server has stopped")
    me.faults.clear()  # the browser logs the refused connection
    assert {file.suffix for file in tmp_path.iterdir()} == {".game", ".jsonl"}


def test_unsent_words_and_sliders_outlast_a_restart(visit, tmp_path):
    with playing(tmp_path, "--players", "cloned,bayes", "--seed", "6") as address:
        me = visit(address)
        me.press("Deal")
        me.sees("You were dealt")
        if me.page.get_by_role("radio").count():
            me.choose_first("Make this move")
        me.press("Stay silent")
        me.sees("Round 2 of 3")
        me.type("You say", "Not sent yet.")
        me.page.locator("details:has(.slider) summary").click()
        me.page.get_by_role("slider").last.fill("1")
        me.page.goto("about:blank")
    with playing(tmp_path) as address:
        again = visit(address, beside=me)
        again.page.get_by_role("button", name="3 players").click()
        expect(again.page.get_by_label("You say")).to_have_value("Not sent yet.")
        expect(again.page.locator(".slider output").last).to_have_text("1")
        again.page.goto("about:blank")


def test_a_study_starts_each_participant_afresh_and_keeps_what_they_meant(visit, tmp_path):
    with playing(tmp_path, "--study", "--players", "cloned,bayes", "--rounds", "2") as address:
        me = visit(address, 390)
        me.type("Your code", "p7")
        me.press("Deal")
        me.sees("only if you agree")
        me.page.get_by_label("agree to take part").check()
        me.checks("consent")
        me.press("Deal")
        me.sees("two codes differ")
        me.type("The same code again", "P7")
        me.press("Deal")
        me.sees("You were dealt")
        if me.page.get_by_role("radio").count():
            me.choose_first("Make this move")
        me.sees("Microphone")
        expect(me.page.get_by_role("button", name=re.compile("Camera|photo"))).to_have_count(0)
        me.press("Stay silent")
        me.sees("Round 2 of 2")
        sliders = me.page.get_by_role("slider")
        sliders.last.fill("1")
        me.press("Stay silent")
        me.sees("Choose your vote")
        expect(me.page.locator(".slider output")).to_have_text(["5", "5", "1"])
        sliders.first.fill("4")
        me.checks("sliders")
        me.choose_first("Cast my vote")
        me.press("Finish")
        expect(me.page.get_by_label("Your code")).to_have_value("")
        expect(me.page.get_by_label("agree to take part")).not_to_be_checked()
        me.page.goto("about:blank")
    (game,) = read_games(tmp_path)
    rated = [row for matrix in game.suspicion if (row := matrix[game.kinds.index("person")])]
    assert game.group == "P7" and rated == [(0.4545, 0.4545, 0.0909), (0.4, 0.5, 0.1)]


@pytest.fixture
def lab(tmp_path):
    cell = nbformat.v4.new_code_cell("from multimind.play import Room\nRoom('games', rounds=1)")
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    nbformat.write(notebook, tmp_path / "a.ipynb")
    folders = ("RUNTIME", "CONFIG", "DATA")
    env = os.environ | {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in folders}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port=0"]
    command += ["--ip=127.0.0.1", "--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.DEVNULL) as server:
        try:
            while not list(tmp_path.glob("RUNTIME/jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.2)
            about = json.loads(next(tmp_path.glob("RUNTIME/jpserver-*.json")).read_text())
            yield f"{about['url']}lab/tree/a.ipynb?token={about['token']}"
        finally:
            server.terminate()


def test_a_room_in_jupyterlab(visit, lab, tmp_path):
    me = visit(lab)
    me.sees("| Idle")
    me.page.locator(".jp-Cell .cm-content").click()
    me.page.keyboard.press("Control+Enter")
    me.page.get_by_label("Your card").select_option("Werewolf")
    me.press("Deal")
    me.page.get_by_label("You say").press_sequentially("dd, I am a Villager")  # dd deletes a cell
    me.understood("claims Villager")
    if folder := os.environ.get("MULTIMIND_SHOTS"):
        me.page.screenshot(path=f"{folder}/lab.png")
    me.press("Say it")
    me.choose_first("Cast my vote")
    me.sees("In your place the planner would have said")
    me.faults[:] = [fault for fault in me.faults if str(fault).startswith("http")]  # not Lab's own
    me.page.goto("about:blank")
    (game,) = read_games(tmp_path / "games")
    assert game.statements[game.kinds.index("person")].text == "dd, I am a Villager"
