"""The page on which a person plays, in ipywidgets."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as w

from multimind.game import ABSTAIN, InputError, Phase
from multimind.llm import Client, LLMError
from multimind.play import words
from multimind.play.composer import WIDE, Composer
from multimind.play.sitting import Setup, Sitting, unfinished
from multimind.play.study import Study


class Room(w.VBox):
    """Show it in a notebook to play. Games are kept in `folder`, and can be resumed from there.

    `setup` has the first values of the form, as for `Setup`. With a `study`, there is no form:
    participants read its consent note, give their code, and never learn who is who.
    """

    def __init__(
        self,
        folder: str | Path = "runs/play",
        *,
        study: Study | None = None,
        keep_recordings: bool = False,
        llm: Client | None = None,
        **setup: Any,
    ) -> None:
        if study and keep_recordings:
            raise InputError("a study keeps no recordings: its consent note promises that")
        self.folder, self.keep, self.llm, self.setup = Path(folder), keep_recordings, llm, setup
        self.study = study and study.claim(folder)
        self.sitting: Sitting | None = None
        self.body, self.problem, self._page = w.VBox(), w.HTML(), 0
        super().__init__([w.HTML(words.STYLE), self.body, self.problem])
        self.add_class("multimind")
        self.lobby()

    def lobby(self) -> None:
        self._page += 1
        self._show(
            "<h1>One Night Ultimate Werewolf</h1>",
            *(self._consent(self.study) if self.study else self._form()),
        )

    def sit(self, sitting: Sitting) -> None:
        """Show what this game needs from the person now."""
        self.sitting, view = sitting, sitting.view
        self._page += 1
        top = [words.briefing(view), words.talk(view)]
        if view.phase is Phase.NIGHT:
            moves = [
                (words.move_words(move, view), partial(sitting.act, move)) for move in view.options
            ]
            self._show(*top, "<h3>Night: choose your move</h3>", self._choices(moves))
        elif view.phase is Phase.DAY:
            composer, private = (
                Composer(sitting, self._button, self._guard, self.keep),
                self._private(sitting),
            )
            say = [("Say it", lambda: sitting.say(composer.statement()))]
            turn = len(view.statements) // len(view.players) + 1
            title = f"<h3>Round {turn} of {view.rounds}: your turn</h3>"
            self._show(*top, title, composer, *private, self._choices(say, "primary"))
        elif view.phase is Phase.VOTE:
            votes = [
                (f"Vote for {view.players[seat]}", partial(sitting.vote, seat))
                for seat in view.others
            ]
            votes.append(("Abstain", partial(sitting.vote, ABSTAIN)))
            self._show(*top, "<h3>The vote</h3>", *self._private(sitting), self._choices(votes))
        else:
            self._show(words.ending(sitting), self._button("Play again", self.lobby))

    def _form(self) -> list[w.Widget]:
        first = Setup(**self.setup)
        name = w.Text(first.name, description="Your name", placeholder="optional", layout=WIDE)
        opponents = w.Text(", ".join(first.opponents), description="Opponents", layout=WIDE)
        deck = w.Text(", ".join(first.deck or ()), description="Deck", layout=WIDE)
        deck.placeholder = "optional: three more cards than players"
        rules = w.Dropdown(options=["paper", "official"], value=first.rules, description="Rules")
        rounds = w.BoundedIntText(first.rounds, min=0, max=1000, description="Rounds")

        def start() -> None:
            chosen = {"name": name.value, "rules": rules.value, "rounds": rounds.value}
            chosen |= {"opponents": _items(opponents.value), "deck": _items(deck.value) or None}
            self.sit(Sitting(replace(first, **chosen), self.folder, self.llm))
            self.setup = {key: v for key, v in self.setup.items() if key != "seed"} | chosen

        kinds = "multimind-win, multimind, bayes, cloned, silent, random"
        hint = f"<p><small>Two to nine of: {kinds}.</small></p>"
        saved = [
            self._button(f"Resume {path.stem}", partial(self._resume, path))
            for path in unfinished(self.folder)[:5]
        ]
        return [
            name,
            opponents,
            w.HTML(hint),
            deck,
            rules,
            rounds,
            w.HBox([self._button("Deal", start, "primary"), *saved]),
        ]

    def _consent(self, study: Study) -> list[w.Widget]:
        note = (self.folder / "consent.md").read_text("utf-8-sig", "replace")
        code = w.Text(
            self.sitting.setup.participant if self.sitting else "", description="Your code"
        )
        agrees = w.Checkbox(
            bool(self.sitting),
            description="I have read this, and agree to take part",
            indent=False,
            layout=WIDE,
        )

        def start() -> None:
            if not agrees.value:
                raise InputError("the game starts only if you agree to take part")
            setup = study.setup(code.value)
            if begun := unfinished(
                self.folder, setup.participant
            ):  # a bad card cannot be thrown in
                return self._resume(begun[0])
            return self.sit(Sitting(setup, self.folder, self.llm))

        paragraphs = "".join(f"<p>{escape(part)}</p>" for part in note.split("\n\n"))
        return [w.HTML(paragraphs), code, agrees, self._button("Deal", start, "primary")]

    def _private(self, sitting: Sitting) -> list[w.Widget]:
        """Sliders for the person's own suspicion, which they are free to leave alone."""
        view = sitting.view
        if not view.statements:
            return []
        sliders = [
            w.IntSlider(0, max=10, description=name, continuous_update=False)
            for name in view.players
        ]
        noted = w.HTML(
            "<p><small>How likely is each to be a Werewolf? No player is told.</small></p>"
        )

        def note() -> None:
            sitting.suspect([slider.value for slider in sliders])
            noted.value = "<p>Noted.</p>"

        box = w.VBox([*sliders, self._button("Note it", note), noted])
        opened = 0 if self.study else None
        return [
            w.Accordion([box], titles=["Optional: your private suspicion"], selected_index=opened)
        ]

    def _resume(self, path: Path) -> None:
        self.sit(Sitting.resume(path, self.llm))

    def _choices(self, moves: Sequence[tuple[str, Callable[[], None]]], style: str = "") -> w.HBox:
        def play(move: Callable[[], None]) -> None:
            move()
            if self.sitting:
                self.sit(self.sitting)

        return w.HBox([self._button(label, partial(play, move), style) for label, move in moves])

    def _button(self, label: str, action: Callable[[], object], style: str = "") -> w.Button:
        button = w.Button(description=label, button_style=style, layout=WIDE)
        button.on_click(self._guard(action))
        return button

    def _guard(self, action: Callable[[], object]) -> Callable[..., None]:
        page = self._page

        def guarded(*event: object) -> None:
            if (
                page == self._page
            ):  # the second click of a double click comes from a page that is gone
                try:
                    self.problem.value = ""
                    action()
                except (InputError, LLMError, OSError) as error:
                    self.problem.value = (
                        f'<p role="alert"><b>That did not work:</b> {escape(str(error))}</p>'
                    )

        return guarded

    def _show(self, *parts: str | w.Widget) -> None:
        self.body.children = [w.HTML(part) if isinstance(part, str) else part for part in parts]


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.replace(";", ",").split(",") if item.strip()]
