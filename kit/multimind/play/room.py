"""The table in a notebook."""

from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from multimind.llm import Client
from multimind.play.front import script
from multimind.play.host import Host
from multimind.play.sitting import Sitting
from multimind.play.study import Study
from multimind.play.uploads import Uploads
from multimind.senses import Senses


class Page(anywidget.AnyWidget):
    """Its state is only the name of the game on show. All else is asked of the host."""

    _esm = script("widget")
    game = traitlets.Unicode("").tag(sync=True)


class Room(ipywidgets.VBox):
    """Show it in a notebook to play. Games are kept in `folder`, and can be resumed from there.

    `setup` has the first values of the form, as for `Setup`. With a `study`, there is no form:
    participants read its consent note, give their code, and never learn who is who. `senses`
    chooses the models that read recordings and photos.
    """

    def __init__(
        self,
        folder: str | Path = "runs/play",
        *,
        study: Study | None = None,
        keep_recordings: bool = False,
        llm: Client | None = None,
        senses: Senses | None = None,
        **setup: Any,
    ) -> None:
        uploads = Uploads.under(study, senses, keep_recordings)
        self.host = Host(folder, study=study, llm=llm, perceiver=uploads, **setup)
        self.folder, self.study, self.page = self.host.folder, self.host.study, Page()
        self.page.on_msg(self._answer)
        super().__init__([self.page])

    @property
    def sitting(self) -> Sitting | None:
        """The game that was last on show."""
        return self.host.sitting

    def lobby(self) -> None:
        self._show("")

    def sit(self, sitting: Sitting) -> None:
        """Show what this game needs from the person now."""
        self._show(self.host.keep(sitting).name)

    def _show(self, game: str) -> None:
        self.page.game = game
        self.page.send({"show": game})

    def _answer(self, page: Page, message: dict[str, Any], buffers: list[memoryview]) -> None:
        reply = {"error": "a fault in the program: JupyterLab's log has its traceback"}
        try:
            reply = self.host.reply(message["request"], b"".join(buffers))
        finally:  # or the page would wait for ever
            page.send({"to": message["from"], "reply": reply})
