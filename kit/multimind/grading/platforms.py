"""Who uploaded a file, and when, as Canvas, Moodle, Blackboard and Gradescope record it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import yaml

from multimind.errors import InputError
from multimind.grading.downloads import File

MOODLE = re.compile(r"(?P<name>.*?)_(?P<account>\d+)_assignsubmission_")
BLACKBOARD = re.compile(
    r"(?P<account>.+?_(?P<login>[^_]+))_attempt_(?P<when>\d{4}(-\d\d){5})(?P<rest>.*)"
)
CANVAS = re.compile(
    r"(?!assignment|homework|hw|lab|week)(?P<name>[^\d_]*)_(?P<late>LATE_|late_)?"
    r"(?P<account>\d+)_(?P<when>\d+)_."
)
GRADESCOPE = re.compile(r"submission_(?P<when>\d+)")
RECEIPT = re.compile(r"Name: (?P<name>.*) \((?P<login>[^()]+)\)")
METADATA = "submission_metadata.yml"


@dataclass(frozen=True)
class Sender:
    """An account on a platform. Unlike the ID in a notebook, a student cannot choose it."""

    platform: str
    account: str
    name: str = ""
    ids: tuple[str, ...] = ()  # a student number, a login or an email address
    when: int = 0  # orders the account's attempts
    is_late: bool = False


def senders(files: Sequence[File]) -> dict[PurePosixPath, Sender]:
    """The sender of each file that has a platform's name."""
    submitters: dict[str, dict[str, str]] = {}
    receipts: dict[str, re.Match] = {}
    for file in files:
        try:
            if file.path.name == METADATA and not any(map(_is_upload, file.path.parts)):
                submitters |= _submitters(file)
            elif is_paperwork(file.path) and (found := BLACKBOARD.match(file.path.name)):
                text = file.read()[:300].decode(errors="replace")
                if receipt := RECEIPT.search(text):
                    receipts[found["account"]] = receipt
        except InputError:
            if file.path.name == METADATA and ".zip/" not in str(file.path).lower():
                raise  # any other may be a student's, which must not stop the rest
    result, accounts = {}, defaultdict(set)
    for file in files:  # the outermost name is the platform's, and the others are the student's
        if part := next(filter(_is_upload, file.path.parts), None):
            result[file.path] = sender = _sender(part, submitters, receipts)
            accounts[sender.name].add(sender.account)
    for path, sender in result.items():  # a name that two accounts share says nothing of either
        if sender.platform == "Moodle" and len(accounts[sender.name]) > 1:
            result[path] = replace(sender, name=f"{sender.name} {sender.account}")
    return result


def is_paperwork(path: PurePosixPath) -> bool:
    """Whether the platform wrote this file itself."""
    receipt = BLACKBOARD.match(path.name)
    return path.name == METADATA or bool(receipt and receipt["rest"] == ".txt")


def _is_upload(part: str) -> bool:
    by_start = (MOODLE, BLACKBOARD, CANVAS)
    return len(part) < 500 and bool(
        GRADESCOPE.fullmatch(part) or any(p.match(part) for p in by_start)
    )


def _sender(
    part: str, submitters: dict[str, dict[str, str]], receipts: dict[str, re.Match]
) -> Sender:
    """Whichever platform's mark ends first counts, since the student's own file name follows it."""
    if found := GRADESCOPE.fullmatch(part):
        who = submitters.get(part, {})
        ids = tuple(filter(None, (who.get(":sid"), who.get(":email"))))
        return Sender(
            "Gradescope", ids[-1] if ids else part, who.get(":name", ""), ids, int(found["when"])
        )
    marks = [found for pattern in (MOODLE, BLACKBOARD, CANVAS) if (found := pattern.match(part))]
    found = min(marks, key=lambda each: each.end("account"))
    if found.re is MOODLE:
        return Sender("Moodle", found["account"], found["name"])
    when = int(found["when"].replace("-", ""))
    if found.re is CANVAS:
        return Sender("Canvas", found["account"], found["name"], (), when, bool(found["late"]))
    receipt = receipts.get(found["account"])
    name, login = (receipt["name"], receipt["login"]) if receipt else ("", found["login"])
    return Sender("Blackboard", found["account"], name, (login,), when)


def _submitters(file: File) -> dict[str, dict[str, str]]:
    """For each of Gradescope's folders, its first submitter. Every value is read as text."""
    try:
        entries = yaml.load(file.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: {
                key: value
                for key, value in entry[":submitters"][0].items()
                if isinstance(value, str)
            }
            for folder, entry in entries.items()
            if entry.get(":submitters")
        }
    except (yaml.YAMLError, AttributeError, LookupError, TypeError) as error:
        raise InputError(f"{file.path} is not as Gradescope writes it: {error}") from None
