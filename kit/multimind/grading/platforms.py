"""How each course platform names the files of a download, and the sheet of marks it imports."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

import pandas as pd
import yaml

from multimind.errors import InputError
from multimind.grading.downloads import File

METADATA = "submission_metadata.yml"
# How the name of an upload, or of its folder, begins. The student's own name for it follows.
DOWNLOADS = {
    "Canvas, anonymous": r"(?P<late>LATE_)?anon_(?:LATE_)?(?P<account>[^\W_]+)_"
    r"(?:(?P<when>\d+)_|link\b|text\b)",
    "Canvas": r"(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<account>\d+)_"
    r"(?:(?P<when>\d+)_|link\.html|text\.html)",
    "Moodle": r"(?P<name>.*?)_(?P<account>\d+)_assignsubmission_",
    "Blackboard": r"(?P<account>.+?_(?P<login>[^_]+))_attempt_(?P<when>\d{4}(?:-\d\d){5})",
    "Brightspace": r"(?P<account>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<when>(?:(?! - ).)*\d{4}.*?)(?= - |$)",
    "Gradescope": r"(?P<account>submission_(?P<when>\d+))$",
}
PAPERWORK = re.compile(rf"{METADATA}|index\.html|.*_attempt_[\d-]{{19}}\.txt")
RECEIPT = re.compile(r"Name: (?P<name>.*) \((?P<login>[^()]+)\)")


class Import(NamedTuple):
    """A sheet of marks. The platform's own export, which is the roster, has the same columns."""

    columns: tuple[str, ...]  # that say whose row it is
    id_column: str  # takes a student's ID, if the roster is from somewhere else
    heading: str  # the pattern of an assignment's column, with its `name` and perhaps its `most`
    new_heading: str = "{name}"
    prefix: str = ""  # of each ID
    last_column: str = ""  # has the prefix alone
    most_row: str = ""  # the row of each assignment's maximum
    optional: tuple[str, ...] = ()  # columns that are better left out than given with a gap


IMPORTS = {
    "canvas.csv": Import(
        ("Student", "ID", "SIS User ID", "SIS Login ID", "Section"),
        "SIS User ID",
        r"(?P<name>.+?) ?\(\d+\)",
        most_row="Points Possible",
    ),
    "moodle.csv": Import(
        ("ID number", "Email address"),
        "ID number",
        r"(?P<name>.+) \(Real\)",
        optional=("ID number",),
    ),
    "brightspace.csv": Import(
        ("OrgDefinedId", "Username"),
        "OrgDefinedId",
        r"(?P<name>.+?).?Points.?Grade(?:.*Max.?Points\D*(?P<most>[\d.,]+).*)?",
        "{name} Points Grade <Numeric MaxPoints:{most:g}>",
        prefix="#",
        last_column="End-of-Line Indicator",
        optional=("OrgDefinedId", "Username"),
    ),
}


class Sender(NamedTuple):
    """An account on a platform. Unlike the ID in a notebook, a student cannot choose it."""

    platform: str
    account: str
    name: str = ""
    login: str = ""  # or an email address
    student_id: str = ""
    when: int = 0  # orders the account's attempts. It is 0 if the platform does not say
    is_late: bool = False


def senders(files: Sequence[File]) -> dict[PurePosixPath, list[Sender]]:
    """For each file, the accounts that its path may name, with the likeliest first."""
    found = {file.path: _named_in(file.path) for file in files}
    details: dict[str, dict] = {}  # by account
    for file in files:
        named = found[file.path]
        is_students = ".zip/" in str(file.path).lower() or any(
            e.platform != "Canvas" for e in named
        )
        if file.path.name == METADATA and not is_students:
            details |= _submitters(file)
        elif PAPERWORK.fullmatch(file.path.name):
            for account in (each.account for each in named if each.login):
                details[account] = _receipt(file) or details.get(account, {})
    return {
        path: [each._replace(**details.get(each.account, {})) for each in named]
        for path, named in found.items()
    }


def _named_in(path: PurePosixPath) -> list[Sender]:
    """The platform's part of a path comes before the student's, who could imitate it."""
    found = []
    for depth, part in enumerate(path.parts):
        for platform, pattern in DOWNLOADS.items():
            if match := re.match(pattern, part[:500]):
                said = match.groupdict("")
                who = said["account"], said.get("name", ""), said.get("login", "")
                when, is_late = _moment(said.get("when", "")), bool(said.get("late"))
                is_unusual = platform == "Canvas" and "." not in part  # Canvas makes no folders
                order = is_unusual, depth, match.end("account")
                found.append((order, Sender(platform, *who, when=when, is_late=is_late)))
    return [sender for _, sender in sorted(found, key=lambda each: each[0])]


def _moment(text: str) -> int:
    """A number that grows with time, from a serial number or a date. It is 0 if that is unclear."""
    if re.fullmatch(r"\d+|\d{4}(-\d\d)+", text):
        return int(text.replace("-", ""))
    parts = re.fullmatch(r"(.+)\s(\d{1,2})\D?(\d\d)\s?([AP]M)?", text.upper().replace(".", ""))
    if not parts or not re.search(r"^\d{4}-|[A-Z]{3}", parts[1]):  # 9-10-2026 may be in September
        return 0
    try:
        return int(pd.Timestamp(parts.expand(r"\1 \2:\3 \4")).timestamp())
    except ValueError:  # such as a month in another language
        return 0


def _receipt(file: File) -> dict[str, str]:
    try:
        found = RECEIPT.search(file.read()[:300].decode(errors="replace"))
    except InputError:  # the file's name still has the login
        return {}
    return found.groupdict() if found else {}


def _submitters(file: File) -> dict[str, dict[str, str]]:
    """For each of Gradescope's folders, its first submitter. Every value is read as text."""
    fields = {":name": "name", ":email": "login", ":sid": "student_id"}
    try:
        entries = yaml.load(file.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        found = {}
        for folder, entry in entries.items():
            for who in (entry.get(":submitters") or [])[:1]:
                found[folder] = {ours: str(who.get(key, "")) for key, ours in fields.items()}
                found[folder]["account"] = who.get(":email") or who.get(":sid") or folder
        return found
    except (yaml.YAMLError, AttributeError, LookupError, TypeError) as error:
        raise InputError(f"{file.path} is not as Gradescope writes it: {error}") from None
