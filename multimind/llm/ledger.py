"""What a run has paid for: every reply, kept on disk, and the caps on what it may spend."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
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
# A cache may lack these tables, and a release that does not know them can still use the others.
LATER_TABLES = """
CREATE TABLE IF NOT EXISTS given_up (key TEXT PRIMARY KEY, names TEXT);
CREATE TABLE IF NOT EXISTS labels (key TEXT PRIMARY KEY, game TEXT);
"""


class LLMError(RuntimeError):
    """The run cannot go on: a bad key, say, or a cap reached. It never becomes a fallback."""


class Reply(NamedTuple):
    """One answer from a model, and what it cost.

    If its ending is "chances", its text is a JSON list of the chance of each option.
    """

    text: str
    ending: str  # "stop", "length" if it was cut off, "refusal", or "invalid" if the server said so
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    given_up: tuple[str, ...] = ()  # the settings that the server would not take


class Ledger:
    """A cache of replies in SQLite, with a count of what they cost.

    The caps hold for all that was ever spent through one file, so a restart resets nothing.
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
        self._condition, self._in_flight = threading.Condition(), 0
        self._game = ""
        if path:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        with self._guarded():
            self._db = sqlite3.connect(path or ":memory:", timeout=60, check_same_thread=False)
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if not self._db.execute("SELECT * FROM sqlite_master").fetchone():
                self._db.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {TABLES} COMMIT;")
            else:
                check_format(path, version, FORMAT, LLMError)
            self._db.executescript(LATER_TABLES)
            self._db.execute("PRAGMA synchronous = NORMAL")

    @property
    def spent(self) -> tuple[int, int]:
        """Requests sent, failed ones too, and tokens."""
        with self._guarded():
            return self._db.execute("SELECT calls, tokens FROM spent").fetchone()

    def find(self, key: str) -> Reply | None:
        """The cached reply, if there is one."""
        query = "SELECT * FROM replies LEFT JOIN given_up USING (key) WHERE key = ?"
        with self._guarded():
            row = self._db.execute(query, [key]).fetchone()
        if not row:
            return None
        _, *values, names = row
        return Reply(*values)._replace(given_up=tuple((names or "").split()))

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
                self._condition.wait()  # a request in flight may cost less than was booked

    def settle(self, refund: int, key: str = "", reply: Reply | None = None) -> None:
        """Give back the tokens that a booked request did not use, and cache its reply."""
        with self._guarded(), self._db:
            self._in_flight -= 1
            self._condition.notify_all()
            self._db.execute("UPDATE spent SET tokens = tokens - ?", [refund])
            if reply:
                *values, given_up = reply
                insert = "INSERT OR IGNORE INTO replies VALUES (?,?,?,?,?,?)"
                if self._db.execute(insert, [key, *values]).rowcount and given_up:
                    names = " ".join(given_up)
                    self._db.execute("REPLACE INTO given_up VALUES (?,?)", [key, names])
                if self._game:
                    self._db.execute("REPLACE INTO labels VALUES (?,?)", [key, self._game])

    @contextmanager
    def labelling(self, game: str) -> Iterator[None]:
        """Label the replies that arrive meanwhile with a game's id, so that `forget` finds them."""
        self._game = game
        try:
            yield
        finally:
            self._game = ""

    def forget(self, games: Iterable[str], *, unlabelled: bool = False) -> None:
        """Delete the replies of these games, and leave no byte of them in the cache's files."""
        with self._guarded():
            with self._db:
                self._db.executemany(
                    "DELETE FROM replies WHERE key IN (SELECT key FROM labels WHERE game = ?)",
                    [[game] for game in games],
                )
                if unlabelled:
                    self._db.execute(
                        "DELETE FROM replies WHERE key NOT IN (SELECT key FROM labels)"
                    )
                for table in ("labels", "given_up"):
                    self._db.execute(
                        f"DELETE FROM {table} WHERE key NOT IN (SELECT key FROM replies)"
                    )
            self._db.execute("VACUUM")  # deleted rows stay in free pages, and then in the log
            is_busy, *_ = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if is_busy:
            raise LLMError(f"{self.path} is open in another program: close that, and try again")

    def close(self) -> None:
        with self._guarded():
            self._db.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._condition:
            try:
                yield
            except sqlite3.Error as error:
                raise LLMError(f"{self.path}: the cache of replies failed ({error})") from None


def is_cache(path: Path) -> bool:
    """Whether an SQLite file is a cache of replies. If it is damaged, an LLMError says so."""
    try:
        with closing(sqlite3.connect(path)) as db:
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    except sqlite3.Error as error:
        raise LLMError(f"{path} cannot be searched ({error}): delete it, or move it") from None
    return {"replies", "spent"} <= tables
