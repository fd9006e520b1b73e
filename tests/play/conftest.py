"""A person at the page, for the tests in a browser."""

import os
import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")
SLOW = 90_000


class Visitor:
    """Keeps every console error and outside request in `faults`."""

    def __init__(self, page, keyboard=False):
        self.page, self.keyboard, self.faults = page, keyboard, []
        page.set_default_timeout(SLOW)
        page.on("console", lambda m: m.type == "error" and self.faults.append(m.text))
        page.on("pageerror", lambda error: self.faults.append(error))
        ours = ("http://127.0.0.1", "data:", "blob:", "file:")
        page.context.on("request", lambda r: r.url.startswith(ours) or self.faults.append(r.url))

    def reach(self, control):
        """By Tab alone, backwards if it comes before the focus."""
        expect(control).to_be_visible(timeout=SLOW)
        is_before = control.evaluate("""control => control.getRootNode().activeElement
            ?.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_PRECEDING""")
        for _ in range(120):
            if control.evaluate("control => control.matches(':focus')"):
                return
            self.page.keyboard.press("Shift+Tab" if is_before else "Tab")
        pytest.fail(f"the keyboard does not reach {control}")

    def press(self, *names):
        for name in names:
            control = self.page.get_by_role("button", name=re.compile(f"^{name}")).first
            if self.keyboard:
                self.reach(control)
                self.page.keyboard.press("Enter")
            else:
                control.click()

    def type(self, label, text):
        control = self.page.get_by_label(label)
        if self.keyboard:
            self.reach(control)
        else:
            control.focus()
        self.page.keyboard.press("Control+End")
        self.page.keyboard.insert_text(text)

    def choose_first(self, then):
        radio = self.page.get_by_role("radio").first
        if self.keyboard:
            self.reach(radio)
            self.page.keyboard.press("Space")
        else:
            radio.check()
        self.press(then)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible(timeout=SLOW)

    def understood(self, *parts):
        chips = self.page.locator(".understood[aria-busy=false] button")
        expect(chips).to_have_text([f"{part} ×" for part in parts], timeout=SLOW)

    def checks(self, screen):
        """It fits and is accessible. With MULTIMIND_SHOTS, its picture goes in that folder."""
        page, width = self.page, self.page.viewport_size["width"]
        root = page.locator("html")  # whose own width leaves out Firefox's scroll bar
        assert root.evaluate("root => root.scrollWidth - root.clientWidth") == 0
        if folder := os.environ.get("MULTIMIND_SHOTS"):
            page.screenshot(path=Path(folder, f"{screen}-{width}.png"), animations="disabled")
        if not AXE.exists():
            pytest.skip("needs axe-core, which `make test-all` installs")
        page.evaluate(AXE.read_text("utf-8"))
        found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"][:200]) for each in serious] == []


@pytest.fixture
def visit(browser):
    """Opens an address in a new browser profile, or in another tab `beside` a visitor."""
    visitors = []

    def visit(address, width=1300, theme="light", keyboard=False, beside=None):
        options = {"viewport": {"width": width, "height": 800}, "color_scheme": theme}
        context = beside.page.context if beside else browser.new_context(**options)
        visitors.append(visitor := Visitor(context.new_page(), keyboard))
        visitor.page.goto(address)
        return visitor

    yield visit
    faults = [fault for visitor in visitors for fault in visitor.faults]
    for visitor in visitors:
        visitor.page.context.close()
    assert faults == []
