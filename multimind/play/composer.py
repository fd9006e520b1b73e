"""The person's turn to speak: type or upload, see how it was understood, correct it, and say it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as w

from multimind.display import describe
from multimind.game import Emotion, InputError, Report, Role, Statement, possible_acts
from multimind.play.sitting import Sitting
from multimind.play.words import meaning
from multimind.senses import MEDIA_SUFFIXES, Senses

MAX_UPLOAD = 200 * 2**20
WIDE = {"width": "auto"}

# Makes a button, which shows any error of its action on the page.
Button = Callable[..., w.Button]


class Composer(w.VBox):
    def __init__(
        self, sitting: Sitting, button: Button, guard: Callable, keep_recordings: bool = False
    ) -> None:
        self.sitting, self.keep, view = sitting, keep_recordings, sitting.view
        self.draft: Statement | None = None
        self._source: str | None = None  # the text that the draft was read from
        self.text = w.Textarea(description="You say", rows=3, layout=WIDE)
        self.text.placeholder = "Such as: I'm the Seer. I looked at Bo and saw a Werewolf."
        self.upload = w.FileUpload(description="Recording or photo", layout=WIDE)
        self.upload.accept = ",".join(MEDIA_SUFFIXES)
        self.upload.observe(guard(self._perceive), "value")
        self.heard, self.summary = w.HTML(), w.HTML()

        def menu(name: str, options: Any) -> w.Dropdown:
            return w.Dropdown(description=name, options=[("none", None), *options], layout=WIDE)

        emotions = [(emotion.value, emotion) for emotion in Emotion]
        self.face, self.tone = menu("Face", emotions), menu("Tone", emotions)
        acts = [
            (describe(a, view.seat, view.players), a)
            for a in possible_acts(view.seat, len(view.players))
        ]
        cards = [(card.title(), card) for card in Role]
        names = [(name, seat) for seat, name in enumerate(view.players)]
        self.add, self.acts = menu("Add an act", acts), w.HBox()
        self.role = menu("My card", cards)
        self.seats = [menu(name, [*names, ("the centre", -1)]) for name in ("Chose", "and")]
        self.seen = [menu(name, cards) for name in ("Saw", "and saw")]
        self._story_menus, self._button = [self.role, *self.seats, *self.seen], button
        self.add.observe(guard(self._add_act), "value")
        for each in self._story_menus:
            each.observe(guard(self._change_story), "value")
        self.editor = w.VBox([self.summary, self.acts, self.add, w.HBox(self._story_menus)])
        self.editor.layout.display = "none"
        channel = [w.HBox([self.face, self.tone])] if sitting.setup.emotions else []
        tools = w.HBox([button("Check how it is understood", self.check), self.upload])
        super().__init__([self.text, tools, self.heard, self.editor, *channel])

    def check(self) -> Statement:
        self.draft, self._source = None, None  # so that setting the menus corrects nothing
        draft = self.sitting.understand(self.text.value)
        story = draft.report or Report(Role.VILLAGER)
        seats = (-1,) if story.seats == () and story.seen else story.seats or ()
        values = [
            draft.report and story.role,
            *(*seats, None, None)[:2],
            *(*story.seen, None, None)[:2],
        ]
        for each, value in zip(self._story_menus, values, strict=True):
            each.value = value
        self._source, self.editor.layout.display = self.text.value, None
        return self._show(draft)

    def statement(self) -> Statement:
        """As corrected, unless the words have changed since."""
        draft = self.draft if self.draft and self._source == self.text.value else self.check()
        return replace(draft, face=self.face.value, tone=self.tone.value)

    def _show(self, draft: Statement) -> Statement:
        players, acts = self.sitting.view.players, draft.acts or ()
        self.draft = draft
        self.summary.value = (
            f"<p>Understood as: <b>{escape(meaning(draft, players))}</b>. Correct it here.</p>"
        )
        self.acts.children = [
            self._button(
                f"Remove: {describe(act, draft.speaker, players)}",
                lambda act=act: self._show(
                    replace(self.draft or draft, acts=tuple(a for a in acts if a != act))
                ),
            )
            for act in acts
        ]
        return draft

    def _add_act(self) -> None:
        if self.draft and (act := self.add.value):
            self._show(
                replace(self.draft, acts=tuple(dict.fromkeys([*(self.draft.acts or ()), act])))
            )
            self.add.value = None

    def _change_story(self) -> None:
        if self.draft:
            chosen = {each.value for each in self.seats} - {None}
            seats = tuple(sorted(chosen - {-1})) if chosen else None
            seen = tuple(each.value for each in self.seen if each.value)
            story = self.role.value and Report(self.role.value, seats, seen)
            self._show(replace(self.draft, report=story))

    def _perceive(self) -> None:
        if not self.upload.value:
            return
        file, sitting = self.upload.value[0], self.sitting
        data, self.upload.value = bytes(file.content), ()
        try:
            if len(data) > MAX_UPLOAD:
                raise InputError(f"it is past the limit of {MAX_UPLOAD // 2**20} MB")
            self.heard.value = "<p>Reading it. The first time, the models are downloaded.</p>"
            percept = _senses().perceive(data, sitting.view.players)
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from None
        finally:
            self.heard.value = ""
        if self.keep and sitting.path:
            suffix = Path(file.name).suffix.lower()
            name = f"{sitting.id}-{len(sitting.view.statements) + 1}"
            if suffix in MEDIA_SUFFIXES:
                name += suffix
            (sitting.path.parent / name).write_bytes(data)
        notes = list(percept.notes)
        for menu, feeling in ((self.face, percept.face), (self.tone, percept.tone)):
            if feeling and sitting.setup.emotions:
                menu.value = feeling.label
                chance = feeling.chances[feeling.label]
                notes.append(f"{menu.description.lower()} {feeling.label} ({chance:.0%})")
        self.heard.value = f"<p>{escape('; '.join(notes))}</p>"
        if percept.text:
            self.text.value = percept.text
            self.check()


@cache
def _senses() -> Senses:
    return Senses()
