"""Whose each file is. The account that sent it outweighs the ID that a student typed in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from multimind.grading.attempts import Attempt, Content, highest, last_of, stem_of
from multimind.grading.notebooks import Cell
from multimind.grading.platforms import Sender
from multimind.grading.roster import Roster, Student, id_key
from multimind.grading.written import written_answers

NOTHING = Attempt("", "", "", [], (), problem="Nothing was handed in.")
UNMARKABLE = "{} cannot be marked. Type its total under `points`."


@dataclass
class Submission:
    """A student's files, and the one that counts."""

    attempts: list[Attempt]
    id: str = ""  # empty if nothing says whose they are
    is_vouched: bool = False  # whether more than the notebook says so
    student: str = ""  # the ID, or else something to call the row by
    doubts: list[str] = field(default_factory=list)  # these keep the mark from being uploaded
    flags: list[str] = field(default_factory=list)  # for the teacher alone
    notes: list[str] = field(default_factory=list)  # for the student and the teacher
    counted: Attempt = field(default_factory=lambda: NOTHING)
    listed: Student | None = None  # on the roster
    seed_id: str = ""  # the ID whose games its numbers must be of
    written: dict[str, str] = field(default_factory=dict)

    @property
    def sender(self) -> Sender | None:
        return next((each.sender for each in self.attempts if each.sender), None)

    @property
    def name(self) -> str:
        return (self.listed and self.listed.name) or (self.sender.name if self.sender else "")

    @property
    def file(self) -> str:
        return self.counted.name


def by_student(
    files: Sequence[Attempt], roster: Roster, assignment: str, blank: Sequence[Cell]
) -> list[Submission]:
    """One for each student, even if their file cannot be read or they have handed in none."""
    _believe_senders(files, roster, assignment)
    found = _joined([*_from_accounts(files, roster), *_from_elsewhere(files, roster)], roster)
    for each in found:
        _choose(each)
    _settle_shared_ids(found, roster)
    holders = {*roster.students, *(roster.key(each.id) for each in found if each.id)}
    for each in found:
        declared, label = each.counted.declared, each.counted.label
        if sender := each.sender:
            label = sender.login or f"{sender.name} ({sender.platform} {sender.account})".strip()
        each.student = each.id or (each.file if roster.key(label) in holders else label)
        each.listed, each.seed_id = roster.find(each.id), declared or each.student
        if each.counted.cells:
            each.written, flags = written_answers(each.counted.cells, blank)
            each.notes += [] if declared else ["The notebook does not set `student` to an ID."]
            each.flags += flags
        if declared and roster.key(declared) != roster.key(each.id):
            is_taken = roster.key(declared) in holders
            each.seed_id = each.student if is_taken else declared
            whose = "which is another student's" if is_taken else "and not this student's"
            each.flags.insert(0, f"The notebook has the ID {declared}, {whose}.")
        if roster.students and not each.listed:
            each.doubts.append("This student is not on the roster: type their ID under `student`.")
        elif not each.id and not each.sender:
            each.id = each.student
            each.doubts.append("Only its name says whose this is: see that `student` is their ID.")
    present = {each.listed for each in found}
    for student in (each for each in roster.students if each not in present):
        found.append(
            Submission([], student.id, True, student.id, listed=student, notes=[NOTHING.problem])
        )
    return sorted(found, key=lambda each: (id_key(each.student), each.file))


def _believe_senders(files: Sequence[Attempt], roster: Roster, assignment: str) -> None:
    """People too name files as Canvas does, such as `hw_1_2026_ann`.

    So a download is Canvas's only if one of its accounts is on the roster, or could well be real.
    """

    def is_real(sender: Sender) -> bool:
        is_odd = re.search(r"[\d_]", sender.name) or id_key(sender.account) == number
        return sender.platform == "Canvas" and bool(roster.find_account(sender) or not is_odd)

    number = re.sub(r"\D", "", assignment)
    canvas = {file.download for file in files if any(map(is_real, file.senders[:1]))}
    for file in files:
        believed = (s for s in file.senders if s.platform != "Canvas" or file.download in canvas)
        file.sender = next(believed, None)


def _from_accounts(files: Sequence[Attempt], roster: Roster) -> Iterator[Submission]:
    """The roster says whose an account is. Only if it has no accounts do a name and an ID count."""
    accounts: dict[Sender, list[Attempt]] = defaultdict(list)
    for file in files:
        if file.sender:
            accounts[file.sender._replace(when=0, is_late=False)].append(file)
    listed = {sender.platform for sender in accounts if roster.find_account(sender)}
    listed |= {"Canvas"} if "canvasid" in roster.columns else set()
    namesakes = Counter((sender.platform, sender.name) for sender in accounts)
    for sender, own in accounts.items():
        owner, named = roster.find_account(sender), roster.named(sender.name)
        is_only = len(named) == namesakes[sender.platform, sender.name] == 1
        if is_only and sender.platform not in listed:
            (owner,) = named
        given = next((file.given_to for file in own if file.given_to), "")
        if sure := given or (owner.id if owner else "" if roster.students else sender.student_id):
            yield Submission(own, sure, is_vouched=True)
        elif sender.platform in listed:
            yield Submission(own)
        else:
            yield _by_own_word(own, sender, roster)


def _by_own_word(files: list[Attempt], sender: Sender, roster: Roster) -> Submission:
    """An account's files go by the ID in them, which is doubted if anything speaks against it."""
    signed = [each for each in files if roster.find(each.declared)]
    signed = signed or [each for each in files if each.declared]
    declared = last_of(signed)[0].declared if signed else sender.login
    is_login = id_key(declared) in (id_key(sender.login), id_key(sender.login.partition("@")[0]))
    found, claimed = Submission(files, declared, is_login), roster.find(declared)
    if len({roster.key(each.declared) for each in signed}) > 1:
        ids = ", ".join(sorted({each.declared for each in signed})[:5])
        found.doubts.append(f"This account's notebooks have several IDs: {ids}.")
    if claimed and claimed.name and sender.name and claimed not in roster.named(sender.name):
        found.doubts.append(f"{sender.name} sent this, with the ID of {claimed.name}.")
    return found


def _from_elsewhere(files: Sequence[Attempt], roster: Roster) -> Iterator[Submission]:
    """With no account, a file's name or its folder can vouch for the ID in it."""
    labels: dict[str, list[Submission]] = defaultdict(list)
    for file in sorted((f for f in files if not f.sender), key=lambda f: not f.declared):
        names = [file.label, stem_of(file.path)[0], *PurePosixPath(file.path).parent.parts]
        named = {
            each for name in names for each in (roster.find(name), *roster.named(name)) if each
        }
        word = rf"(?<![^\W_])0*{re.escape(id_key(file.declared))}(?![^\W_])"
        is_in_name = bool(file.declared and re.search(word, id_key(file.path)))
        found, claimed = Submission([file], file.declared, is_in_name), roster.find(file.declared)
        if not (is_in_name or named):
            named = {
                each for word in re.findall(r"[^\W_]{3,}", file.path) if (each := roster.find(word))
            }
        if file.given_to:
            found.id, found.is_vouched = file.given_to, True
        elif claimed in named and len({each.name or each.id for each in named}) == 1:
            found.is_vouched = True
        elif named and not claimed and len(named) == 1:
            found.id, found.is_vouched = named.pop().id, True
        elif named:
            found.id, found.is_vouched = "", False
            others = ", ".join(sorted(each.id for each in named))
            found.doubts.append(f"Its name points to {others}, and its ID is {file.declared!r}.")
        alike = [each for each in labels[id_key(file.label)] if id_key(each.id) == id_key(found.id)]
        alike = alike if found.id or found.doubts else labels[id_key(file.label)]
        if len(alike) == 1 and alike[0].is_vouched >= found.is_vouched:
            alike[0].attempts.append(file)
        else:
            labels[id_key(file.label)].append(found)
    return (each for group in labels.values() for each in group)


def _joined(claims: Sequence[Submission], roster: Roster) -> list[Submission]:
    """Files are one student's only if more than the ID inside them says so.

    Otherwise a notebook with a classmate's ID could take the place of the classmate's own.
    """
    accounts = Counter(roster.key(each.id) for each in claims if each.sender)
    found: dict[Hashable, Submission] = {}
    for number, each in enumerate(claims):
        key = roster.key(each.id)
        may_join = each.is_vouched or each.sender and accounts[key] == 1 and not each.doubts
        first = found.setdefault(key if each.id and may_join else number, each)
        if first is not each:
            first.attempts, first.is_vouched = first.attempts + each.attempts, True
            first.doubts += each.doubts
        first.id = student.id if (student := roster.find(first.id)) else first.id
    return list(found.values())


def _choose(found: Submission) -> None:
    """Finds the attempt that counts, and says what became of the others."""
    files = highest(found.attempts, lambda each: not each.is_set_aside)
    chosen, *rivals = last_of(highest(files, lambda each: each.content))
    found.counted, found.notes = chosen, [chosen.problem] if chosen.problem else []
    latest = last_of(highest(files, lambda each: each.content > Content.RECEIPT))
    others = [f.name for f in found.attempts if f is not chosen and f.content == Content.WORK]
    if unordered := [each.name for each in rivals if each.cells != chosen.cells]:
        found.doubts.append(
            f"Nothing shows whether {chosen.name} is later than {', '.join(unordered[:5])}. "
            "To have another marked, type its name under `file`."
        )
    elif chosen not in latest:
        cause = latest[0].problem or "It has no work in it."
        found.flags.append(f"A later file, {latest[0].name}, was passed over. {cause}")
    elif others:
        found.flags.append(f"There are several attempts. Not marked: {', '.join(others[:5])}.")
    if chosen.content < Content.BLANK:
        found.doubts.append(UNMARKABLE.format(chosen.name))
    if chosen.is_gone:
        found.flags.append("This file has left its folder. The copy from an earlier run counts.")
    if chosen.sender and chosen.sender.is_late:
        found.flags.append("Canvas says that it was late.")


def _settle_shared_ids(submissions: Sequence[Submission], roster: Roster) -> None:
    """A shared ID stays with the one for whom something vouches. Otherwise all are in doubt."""
    groups = defaultdict(list)
    for each in submissions:
        groups[roster.key(each.id) if each.id else id(each)].append(each)
    for group in (group for group in groups.values() if len(group) > 1):
        has_owner = any(each.is_vouched for each in group)
        for each in group:
            others = [other for other in group if other is not each]
            said = f"The ID {each.id} is also in {', '.join(other.file for other in others[:5])}."
            # A file from no account may be the owner's own last attempt.
            is_safe = each.is_vouched and all(other.sender for other in others)
            (each.flags if is_safe else each.doubts).append(said)
            if has_owner and not each.is_vouched:
                each.id = each.sender.login if each.sender and not roster.students else ""
