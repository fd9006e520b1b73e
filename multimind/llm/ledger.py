"""What a run has paid for: every reply, kept on disk, and the caps on what it may spend."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from multimind.formats import check_format

FORMAT = 1
TABLES = f"""
CREATE TABLE replies (key TEXT PRIMARY KEY, text TEXT, ending TEXT,
                      prompt_tokens INTEGER, completion_tokens INTEGER, seconds REAL);
CREATE TABLE spent (calls INTEGER, tokens INTEGER);
INSERT INTO spent VALUES (0, 0);
PRAGMA user_version = {FORMAT};
"""


class LLMError(RuntimeError):
    """The run cannot go on: a bad key, say, or a cap reached. It never becomes a fallback."""


class Reply(NamedTuple):
    """One answer from a model, and what it cost."""

    text: str
    ending: str  # "stop", "length" if it was cut off, or "refusal"
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0


class Ledger:
    """The caps hold for all that was ever spent through one file, so a restart resets nothing.

    A request is charged before it is sent, at the most that it could cost, and is put right
    when it returns. One that never returns stays charged.
    """

    def __init__(
        self,
        path: str | Path | None = None,
        max_calls: int | None = None,
        max_tokens: int | None = None,
    ) -> None:
        self.path, self.max_calls, self.max_tokens = path, max_calls, max_tokens
        self._turn, self._in_flight = threading.Condition(), 0
        if path:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        with self._guarded():
            self._db = sqlite3.connect(path or ":memory:", timeout=60, check_same_thread=False)
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if not self._db.execute("SELECT * FROM sqlite_master").fetchone():
                self._db.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {TABLES} COMMIT;")
            else:
                check_format(path, version, FORMAT, LLMError)
            self._db.execute("PRAGMA synchronous = NORMAL")

    @property
    def spent(self) -> tuple[int, int]:
        """Requests sent, failed ones too, and tokens."""
        with self._guarded():
            return self._db.execute("SELECT calls, tokens FROM spent").fetchone()

    def find(self, key: str) -> Reply | None:
        with self._guarded():
            row = self._db.execute("SELECT * FROM replies WHERE key = ?", [key]).fetchone()
        return row and Reply(*row[1:])

    def charge(self, tokens: int) -> None:
        """Book one request of at most this many tokens, or refuse it."""
        booking = """UPDATE spent SET calls = calls + 1, tokens = tokens + ?1
                     WHERE (?2 IS NULL OR calls < ?2) AND (?3 IS NULL OR tokens + ?1 <= ?3)"""
        with self._guarded():
            while True:
                with self._db:
                    booked = self._db.execute(booking, [tokens, self.max_calls, self.max_tokens])
                if booked.rowcount:
                    self._in_flight += 1
                    return
                out_of_calls = self.max_calls is not None and self.spent[0] >= self.max_calls
                if out_of_calls or not self._in_flight:
                    cap = f"{self.max_calls} calls" if out_of_calls else f"{self.max_tokens} tokens"
                    raise LLMError(f"the cap of {cap} is reached: raise it, and the run goes on")
                self._turn.wait()  # a request in flight may cost less than was booked

    def settle(self, refund: int, key: str = "", reply: Reply | None = None) -> None:
        with self._guarded(), self._db:
            self._in_flight -= 1
            self._turn.notify_all()
            self._db.execute("UPDATE spent SET tokens = tokens - ?", [refund])
            if reply:
                self._db.execute(
                    "INSERT OR IGNORE INTO replies VALUES (?,?,?,?,?,?)", [key, *reply]
                )

    def close(self) -> None:
        with self._guarded():
            self._db.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._turn:
            try:
                yield
            except sqlite3.Error as error:
                raise LLMError(f"{self.path}: the cache of replies failed ({error})") from None
