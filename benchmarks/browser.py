"""Times the book's game in Chromium: `python benchmarks/browser.py`, after `multimind book`."""

import shutil
import time
from threading import Thread

from playwright.sync_api import Browser, sync_playwright

from multimind.book.serving import site_server
from multimind.paths import out_folder

TABLES = {5: "multimind-win,multimind,bayes,cloned", 10: "multimind-win,multimind,bayes," * 3}


def visit(browser: Browser, address: str, opponents: str) -> tuple[float, float, list[float]]:
    """With an empty cache: seconds until it is ready, megabytes, and seconds for each wait."""
    context, sizes, waits = browser.new_context(), [], []
    context.on("response", lambda reply: sizes.append(int(reply.headers["content-length"])))
    page = context.new_page()
    page.goto(address)

    def timed(button: str, until: str) -> float:
        start = time.perf_counter()
        page.get_by_role("button", name=button).click()
        page.wait_for_function(f"room.shadowRoot?.textContent.includes('{until}')")
        return time.perf_counter() - start

    ready = timed("Load the game", "Guided first game")
    page.get_by_label("Your card").select_option("Werewolf")
    page.get_by_text("More choices").click()
    page.get_by_label("Opponents, typed").fill(opponents)
    waits.append(timed("Deal", "Round 1 of 3"))
    for until in ("Round 2 of 3", "Round 3 of 3", "Choose your vote"):
        page.get_by_label("You say").fill("I am a Villager.")
        waits.append(timed("Say it", until))
    context.close()
    return ready, sum(sizes) / 1e6, waits


with site_server(out_folder() / "html") as server, sync_playwright() as playwright:
    Thread(target=server.serve_forever, daemon=True).start()
    chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for seats, opponents in TABLES.items():
        runs = [visit(chromium, f"{server.address}play.html?seed={s}", opponents) for s in range(3)]
        ready, size, waits = zip(*runs, strict=True)
        print(f"{seats} seats: ready in {min(ready):.1f} to {max(ready):.1f} s, {max(size):.1f} MB")
        print(f"  the longest wait for all the agents to speak: {max(map(max, waits)):.1f} s")
    server.shutdown()
