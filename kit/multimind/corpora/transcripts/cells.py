"""Labels rows by their further columns, and messages in JSON by their further fields."""

from collections.abc import Iterator
from itertools import pairwise

from multimind.corpora.transcripts.labels import has_word, judge, label_of, words_of
from multimind.corpora.transcripts.layouts import fits, occurs
from multimind.corpora.transcripts.turns import Label
from multimind.corpora.vocabulary import key


def column_labels(header: str, cells: list[str], speakers: list[str]) -> Iterator[Label | None]:
    """What one column says of who heard each row."""
    cells = ["" if fits("blank", cell) else cell for cell in cells]
    plain = _plain_cells(header, cells, speakers)
    labels = {cell: _label(header, cell) for cell in set(cells) - plain}
    for cell in plain:  # Even there, a word such as `whisper` raises a doubt.
        if len(words_of(cell)) < 3 and has_word("{unheard}|night", cell):
            labels[cell] = label_of(f"{header}={cell}")
    # A phase may be written only where it begins, as in merged cells.
    is_merged = has_word("phase", header) and not any(a == b != "" for a, b in pairwise(cells))
    above = None
    for cell in cells:
        if cell or not is_merged:
            yield (above := labels.get(cell))
        else:
            yield above and label_of(f"after {above.name}")


def _plain_cells(header: str, cells: list[str], speakers: list[str]) -> set[str]:
    """The values that divide nothing: times, counts, prose, and what is said of the speaker."""
    values, is_secret = set(cells) - {""}, has_word("{unheard}|night", header)
    is_divider = is_secret or has_word("divider", header)
    is_varied = len(values) > max(min(len(cells) / 2, 10), 2) and not is_divider
    is_prose = sum(len(cell.split()) for cell in values) > 4 * len(values)
    is_personal = len(set(zip(speakers, cells, strict=True))) == len(set(speakers)) and (
        has_word("trait", header) or len(values) == len(set(speakers))
    )
    is_detail = not is_divider and (is_personal or has_word("detail", header))
    if not values or is_detail or (is_prose and (is_varied or is_secret)):
        return set(cells)
    is_count = fits("counter", " ".join(words_of(header)) or header)
    is_measure = not is_divider and (is_varied or has_word("measure", header))
    is_measure &= not 1 < len(set(map(words_of, values))) <= len(values) / 2  # `day_7`, `den_8`
    return {
        cell
        for cell in set(cells)
        if fits("{time}|{date}|{when}", cell)
        or (is_count and fits(r"r?[\d.]*", cell) and (key(header), cell) != ("day", "0"))
        or (is_measure and (occurs(r"\d", cell) or not cell))
    }


def _label(header: str, cell: str) -> Label | None:
    name, title = f"{header}={cell}", " ".join(words_of(header))
    if fits("{yes}|{no}|", cell) and fits("{private_flag}|{public_flag}", title):
        is_private = fits("yes", cell) == fits("private_flag", title)
        return label_of(name, is_private=True) if is_private else None
    if not (label := judge(cell, is_note=fits("remarks", title))):
        return None
    is_private = label.is_private or fits("wolves", cell) or bool(cell and fits("audience", title))
    return label_of(name, is_private, may_be_title=True)
