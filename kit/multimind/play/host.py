"""What the page talks to, whether it is on the site, on a local server or in a notebook.

A request and its reply are JSON objects. `docs/architecture.md` lists them.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from multimind.game import ABSTAIN, IllegalMove, InputError, Phase, Statement, to_json
from multimind.llm import Client, LLMError
from multimind.play import guide, lobby
from multimind.play.lesson import lesson
from multimind.play.phrases import composed, meaning
from multimind.play.screen import screen, step
from multimind.play.sitting import SUFFIX, Setup, Sitting, StaleGame, games_of, unfinished
from multimind.play.study import Study, read_code

MOST_OPEN = 8  # games kept in memory. Any other is resumed from its file
Message = dict[str, Any]
# From a game, a recording or photo, and the file's name, to what was heard and seen in it.
Perceiver = Callable[[Sitting, bytes, str], Message]


class Host:
    """Keeps the games of one folder. `setup` has the form's first values, as for `Setup`."""

    def __init__(
        self,
        folder: str | Path,
        *,
        study: Study | None = None,
        llm: Client | None = None,
        perceiver: Perceiver | None = None,
        **setup: Any,
    ) -> None:
        self.folder, self.llm, self.perceiver, self.setup = Path(folder), llm, perceiver, setup
        lobby.form(setup)  # a wrong option is refused here, and not on a blank page
        self.study = study and study.claim(folder)
        self.sitting: Sitting | None = None  # the last that was asked for
        self._open: dict[str, Sitting] = {}

    def answer(self, request: str, upload: bytes = b"") -> str:
        return json.dumps(self.reply(json.loads(request), upload))

    def reply(self, request: Message, upload: bytes = b"") -> Message:
        """The answer to a request. A mistake comes back as an `error`, and changes nothing."""
        self._forget_deleted()
        try:
            return self._carry_out(request, upload)
        except StaleGame as error:
            self._open.pop(request["game"], None)
            shown = self.reply({"ask": "open", "game": request["game"]})
            return shown | {"error": f"{error}, so your move was not made. It now stands here"}
        except InputError as error:
            return {"error": str(error)}
        except (LLMError, OSError) as error:  # perhaps in an agent's turn, so go back to the file
            self._open.pop(request.get("game", ""), None)
            if self.llm:
                self.llm.resume()
            return {"error": str(error), "retry": True}

    def keep(self, sitting: Sitting) -> Sitting:
        self._open.pop(sitting.name, None)
        self._open[sitting.name] = self.sitting = sitting
        if len(self._open) > MOST_OPEN:
            del self._open[next(iter(self._open))]
        return sitting

    def _forget_deleted(self) -> None:
        self._open = {name: each for name, each in self._open.items() if not each.is_deleted}
        if self.sitting and self.sitting.is_deleted:
            self.sitting = None

    def _carry_out(self, request: Message, upload: bytes) -> Message:
        if request["ask"] == "lobby":
            return {"lobby": self._lobby()}
        if request["ask"] == "deal":
            return self._deal(request)
        sitting = self._find(request["game"])
        match request["ask"]:
            case "open":
                return self._show(sitting)
            case "move":
                self._move(sitting, request)
                return self._show(sitting)
            case "understand":
                parts = meaning(composed(sitting, request), sitting.view.players)
                return {"meaning": parts, "unsure": sitting.hear(request.get("text", "")).unsure}
            case "perceive" if self.perceiver:
                return {"percept": self.perceiver(sitting, upload, request["name"])}
            case "lesson" if sitting.view.phase is Phase.OVER and not sitting.setup.participant:
                return {"lesson": lesson(sitting), "record": to_json(sitting.record()) + "\n"}
        raise InputError(f"there is no {request['ask']!r} to be had here")

    def _lobby(self) -> Message:
        if self.study:
            note = (self.folder / "consent.md").read_text("utf-8-sig", "replace")
            return {"consent": note.split("\n\n")}
        return {"form": lobby.form(self.setup), "saved": lobby.saved_games(self.folder)}

    def _deal(self, request: Message) -> Message:
        filled, notices = request.get("form", {}), list[str]()
        if self.study:
            if filled.get("agrees") is not True:
                raise InputError("the game starts only if you agree to take part")
            code = self._checked_code(filled)
            if begun := unfinished(self.folder, code):  # a bad card is not dealt anew
                return self._show(self._find(begun[0].stem))
            setup = self.study.setup(code)
        elif (self.folder / "study.json").exists():
            raise InputError(f"{self.folder} holds a study: play other games in another folder")
        elif request.get("guided"):
            setup = guide.first_game(filled.get("name", ""))
        else:
            setup = lobby.setup_from(filled, Setup(**self.setup))
        table = setup
        if not (self.study or filled.get("deck")):  # any unusual card in the deck is the lobby's
            table, notices = lobby.with_stand_ins(setup)
        sitting = self.keep(Sitting(table, self.folder, self.llm))
        if not (self.study or setup.guided):  # the next form starts from these, with a new deal
            kept = ("name", "opponents", "deck", "rules", "rounds", "emotions")
            self.setup |= {name: getattr(setup, name) for name in kept}
            self.setup |= {} if filled.get("deck") else {"deck": None}  # or it was made to fit
            self.setup.pop("seed", None)
        return self._show(sitting, *notices)

    def _checked_code(self, filled: Message) -> str:
        """A slip in a code must neither open another's game nor make up a participant."""
        code = read_code(filled.get("code", ""))
        if read_code(filled.get("again", code) or "-") != code:
            raise InputError("the two codes differ: type your code in both boxes")
        is_used, is_returning = bool(games_of(self.folder, code)), filled.get("returning") is True
        if is_used and not is_returning:
            raise InputError(
                "that code has played here already. Check it, and if it is yours, tick that you "
                "have played before"
            )
        if is_returning and not is_used:
            raise InputError(
                "that code has not played on this computer. Check it, and if this is your first "
                "game here, take the tick off"
            )
        return code

    def _find(self, name: str) -> Sitting:
        if (sitting := self._open.get(name)) and not sitting.is_stale:
            return self.keep(sitting)
        files = {path.stem: path for path in self.folder.glob(f"*{SUFFIX}")}
        if not (path := sitting.path if sitting else files.get(name)):
            raise InputError("that game is no longer among the saved ones")
        return self.keep(Sitting.resume(path, self.llm))

    def _show(self, sitting: Sitting, *notices: str) -> Message:
        shown = screen(sitting)
        shown["notices"] += notices
        return {"game": shown | {"perceives": self.perceiver is not None}}

    def _move(self, sitting: Sitting, request: Message) -> None:
        view = sitting.view
        if request["step"] != step(view) or view.phase is Phase.OVER:
            raise StaleGame("this game has gone on in another window")
        offered = {Phase.NIGHT: range(len(view.options)), Phase.VOTE: [*view.others, ABSTAIN]}
        if view.phase is Phase.DAY:
            said = _spoken(sitting, request)
        elif request.get("choice") not in offered[view.phase]:
            raise IllegalMove("choose one of the options first")
        if rating := request.get("suspicion"):  # to suspect nobody is to suspect all alike
            sitting.suspect(rating if any(rating) else [1] * len(rating))
        if view.phase is Phase.NIGHT:
            sitting.act(view.options[request["choice"]])
        elif view.phase is Phase.DAY:
            sitting.say(said)
        else:
            sitting.vote(request["choice"])


def _spoken(sitting: Sitting, request: Mapping[str, Any]) -> Statement:
    if request.get("silent"):
        return Statement(sitting.seat)
    said = composed(sitting, request)
    if not said.text:
        raise IllegalMove("there is nothing to say yet: type or tap something, or stay silent")
    return said
