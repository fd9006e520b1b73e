"""What a gradebook was made from: the files, the roster, and each row as a run wrote it."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from multimind.formats import read_json, write_json
from multimind.grading.attempts import Attempt
from multimind.grading.notebooks import Cell
from multimind.grading.platforms import Sender

NAME, FORMAT = "made-from.json", 1
Row = dict[str, Any]


@dataclass
class Record:
    downloads: list[str] = field(default_factory=list)  # from the earliest
    attempts: list[Attempt] = field(default_factory=list)
    roster: list[Any] = field(default_factory=list)
    # By its key, every row that was ever written: as the run worked it out, and as it was shown.
    rows: dict[str, tuple[Row, Row]] = field(default_factory=dict)
    latest: list[str] = field(default_factory=list)  # the keys of the last run's rows
    returned: dict[str, str] = field(default_factory=dict)  # a hash of each other file it wrote

    @classmethod
    def read(cls, folder: Path) -> "Record":
        if not (folder / NAME).exists():
            return cls()
        stored = read_json(folder / NAME, FORMAT, "a gradebook's record")["record"]
        for each in stored["attempts"]:
            each["sender"], each["senders"] = None, [Sender(*who) for who in each["senders"]]
            each["cells"] = [Cell(code, text, tuple(tags)) for code, text, tags in each["cells"]]
        return cls(**stored | {"attempts": [Attempt(**each) for each in stored["attempts"]]})

    def write(self, folder: Path) -> None:
        write_json(folder / NAME, {"format": FORMAT, "record": asdict(self)})

    def add(self, made: Row, shown: Row) -> Row:
        """Returns the row with its key, which no spreadsheet takes for a number."""
        key = "k" + hashlib.sha256(json.dumps([made, shown]).encode()).hexdigest()[:10]
        self.rows[key] = (made, shown := shown | {"key": key})
        return shown
