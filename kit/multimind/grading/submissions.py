"""From a class's files to one submission for each student."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from multimind.errors import InputError
from multimind.grading.downloads import files_in
from multimind.grading.notebooks import Cell, added_lines, declared_id, read_cells
from multimind.grading.platforms import Sender, is_paperwork, senders
from multimind.grading.roster import Roster, Student, id_key
from multimind.grading.written import written_answers

COPY_NUMBER = re.compile(r" ?\((\d{1,2})\)$|[-_ ](?:v|copy)(\d{1,2})$|-(\d)$", re.IGNORECASE)


@dataclass
class Submission:
    """A file, and then the one that counts for its student."""

    file: str  # within the download. Empty if nothing was handed in
    student: str = ""
    cells: list[Cell] = field(default_factory=list)
    declared: str = ""  # the ID in the notebook
    seed_id: str = ""  # the ID whose games its numbers must be of
    label: str = ""  # whose its name or its folder says it is
    sender: Sender | None = None
    listed: Student | None = None  # on the roster
    is_vouched: bool = False  # whether its account or its name agrees that it is `student`'s
    is_certain: bool = True  # whether a mark may be uploaded under `student`
    rank: tuple = ()  # of a student's files, the highest counts
    written: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # for the student and the teacher
    flags: list[str] = field(default_factory=list)  # for the teacher alone

    @property
    def name(self) -> str:
        return (self.listed and self.listed.name) or (self.sender.name if self.sender else "")


def read_submissions(
    downloads: Sequence[Path], assignment: str, blank: Sequence[Cell], roster: Roster
) -> list[Submission]:
    """One for each student, even if their file cannot be read or they have handed in none."""
    files = [
        file
        for number, path in enumerate(downloads)
        for file in _read(path, number, assignment, blank)
    ]
    if not any(file.cells or ".ipynb" in file.file.lower() for file in files):
        raise InputError(f"{downloads[0]} is not a folder with notebooks in it, or a zip of one")
    found = [_last_attempt(group) for group in _by_student(files, roster)]
    for submission in found:
        _identify(submission, roster)
    _settle_shared_ids(found)
    for submission in found:
        if submission.cells:
            submission.written, flags = written_answers(submission.cells, blank)
            submission.flags += flags
    present = {submission.listed for submission in found}
    for student in roster.students:
        if student not in present:
            found.append(
                Submission("", student.id, listed=student, notes=["Nothing was handed in."])
            )
    return sorted(found, key=lambda each: (id_key(each.student), each.file))


def _read(
    download: Path, number: int, assignment: str, blank: Sequence[Cell]
) -> Iterator[Submission]:
    with ExitStack() as closing:
        files = list(files_in(download, closing))
        sent = senders(files)
        own_folders = {
            file.path.parent for file in files if _stem(file.path)[0].lower() == assignment
        }
        for file in files:
            sender, is_ours = sent.get(file.path), False
            if is_paperwork(file.path) and not sender:
                continue
            name = str(
                file.path if number == 0 or download.is_file() else download.name / file.path
            )
            found = Submission(
                name, sender=sender, label=_label(file.path, own_folders, assignment)
            )
            try:
                found.cells = read_cells(file)
            except InputError as error:
                found.notes.append(
                    "No file was attached." if is_paperwork(file.path) else str(error)
                )
            found.declared, work = declared_id(found.cells), added_lines(found.cells, blank)
            if found.cells and not (is_ours := _is_this_assignment(found.cells, blank, assignment)):
                found.notes.append(f"This does not look like {assignment}.")
            found.rank = (
                (is_ours and bool(work), is_ours, bool(found.cells), not is_paperwork(file.path)),
                (number, sender.when if sender else float("inf")),
                (file.path.suffix.lower() != ".py", _stem(file.path)[1], file.modified, name),
            )
            yield found


def _stem(path: PurePosixPath) -> tuple[str, int]:
    """A file's name without its endings, and the number that a second download of it gets."""
    stem = re.sub(r"(\.ipynb)?(\.\w{1,5})?$", "", path.name, count=1, flags=re.IGNORECASE)
    if found := COPY_NUMBER.search(stem):
        number = int(next(filter(None, found.groups())))
        return (stem if found[3] else stem[: found.start()]), number  # an ID may end in `-1`
    return stem, 0


def _label(path: PurePosixPath, own_folders: set[PurePosixPath], assignment: str) -> str:
    """The name of the student's own zip or folder if there is one, and else the file's."""
    for folder in reversed(path.parents[:-1]):
        if folder.suffix.lower() == ".zip":
            return _stem(folder)[0]
        if folder in own_folders:
            return folder.name
    stem = _stem(path)[0]
    return path.name if stem.lower() == assignment else stem


def _is_this_assignment(cells: Sequence[Cell], blank: Sequence[Cell], assignment: str) -> bool:
    """Whether it has one of the assignment's checks, its title, or a function that it asks for."""
    text = "\n".join(cell.source for cell in cells)
    asked = "\n".join(cell.source for cell in blank if "attempt" in cell.tags)
    title = blank[0].source.partition("\n")[0]
    return any(
        mark in text
        for mark in (f'check("{assignment}"', title, *re.findall(r"^def \w+\(", asked, re.M))
    )


def _names_itself(file: Submission) -> bool:
    """Whether something besides the notebook has its ID: the account, or else the file's name."""
    outside = " ".join(file.sender.ids) if file.sender else file.file
    word = rf"(?<![^\W_])0*{re.escape(id_key(file.declared))}(?![^\W_])"
    return bool(file.declared and re.search(word, id_key(outside)))


def _by_student(files: Sequence[Submission], roster: Roster) -> Iterator[list[Submission]]:
    """Files are one student's attempts only if more than the ID inside them says so.

    Otherwise a notebook with a classmate's ID could take the place of the classmate's own.
    """

    def key_of(text: str) -> Hashable:
        return roster.find(text) or id_key(text)

    groups: dict[Hashable, list[Submission]] = defaultdict(list)
    accounts: dict[Hashable, set[Hashable]] = defaultdict(set)  # the groups that declare an ID
    labels: dict[str, set[Hashable]] = defaultdict(set)  # the groups that have a label
    for file in files:
        if sender := file.sender:
            key: Hashable = roster.find_sender(sender) or (sender.platform, sender.account)
            accounts[key_of(file.declared)].add(key)
            groups[key].append(file)
    for file in sorted((f for f in files if not f.sender), key=lambda f: not f.declared):
        label = id_key(file.label)
        if _names_itself(file):  # such as a late one by email, which joins the student's account
            key = key_of(file.declared)
            if len(accounts[key]) == 1 and not roster.students:
                (key,) = accounts[key]
        elif listed := roster.find(label):
            key = listed
        elif file.declared:
            key = (label, id_key(file.declared))
        else:
            key = next(iter(labels[label])) if len(labels[label]) == 1 else label
        labels[label].add(key)
        groups[key].append(file)
    return iter(groups.values())


def _last_attempt(files: Sequence[Submission]) -> Submission:
    chosen = max(files, key=lambda file: file.rank)
    chosen.sender = chosen.sender or next((file.sender for file in files if file.sender), None)
    others = [f for f in files if f is not chosen and not is_paperwork(PurePosixPath(f.file))]
    if later := [file for file in others if file.rank[1] > chosen.rank[1]]:
        cause = next(iter(later[0].notes), "It has no work in it.")
        chosen.flags.append(f"A later file, {later[0].file}, was passed over. {cause}")
    elif attempts := [file.file for file in others if file.rank[0][0]]:
        chosen.flags.append(f"This is the last attempt. Not marked: {', '.join(attempts[:5])}.")
    if chosen.sender and chosen.sender.is_late:
        chosen.flags.append("Canvas says that it was late.")
    return chosen


def _identify(found: Submission, roster: Roster) -> None:
    """The account that sent a notebook outweighs the ID that it gives, where both are known."""
    sender, claimed = found.sender, roster.find(found.declared)
    if sender:
        owner = roster.find_sender(sender)
    else:
        owner = None if _names_itself(found) else roster.find(found.label)
    found.listed, found.is_vouched = owner or claimed, bool(owner) or _names_itself(found)
    found.student = found.listed.id if found.listed else found.declared or _outer_name(found)
    found.seed_id = found.declared or found.student
    if found.cells and not found.declared:
        found.notes.append("The notebook does not set `student` to an ID.")
    elif owner and claimed and claimed != owner:
        found.flags.append(f"The notebook has the ID of {claimed.id}.")
        found.seed_id = found.student
    elif roster.students and found.declared and not claimed:
        found.flags.append(f"The notebook's ID, {found.declared}, is not on the roster.")
    if not found.listed and (roster.students or not (found.declared or sender and sender.ids)):
        found.is_certain = False


def _outer_name(found: Submission) -> str:
    if sender := found.sender:
        return (
            sender.ids[0] if sender.ids else f"{sender.name} ({sender.platform} {sender.account})"
        )
    return found.label


def _settle_shared_ids(submissions: Sequence[Submission]) -> None:
    """A shared ID stays with the one whose account or file name has it, if just one does."""
    counts = Counter(id_key(each.student) for each in submissions)
    groups = defaultdict(list)
    for each in submissions:
        if counts[id_key(each.student)] > 1:
            groups[id_key(each.student)].append(each)
    for group in groups.values():
        owners = [each for each in group if each.is_vouched]
        for each in group:
            others = ", ".join([other.file for other in group[:6] if other is not each][:5])
            each.flags.append(f"The ID {each.student} is also in {others}.")
            if len(owners) != 1:
                each.is_certain = False
            elif each is not owners[0]:
                each.student = each.seed_id = _outer_name(each)
                each.listed, each.is_certain = None, bool(each.sender and each.sender.ids)
