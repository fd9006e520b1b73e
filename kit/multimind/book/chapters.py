"""The chapters that `myst.yml` lists, their parameters, and the profiles that set those."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

import jupytext
import yaml
from nbformat import NotebookNode

from multimind.errors import InputError, one_of
from multimind.formats import replacing
from multimind.paths import HOME

# Chapters of earlier releases, and the ones that they are now part of.
MERGED = {
    "retraining": "training",
    "planner": "mcts",
    "llm": "actor",
    "reanalysis": "significance",
    "tournament": "significance",
    "ceiling": "foresight",
    "teams": "ablations",
    "forecasts": "calibration",
    "population": "beyond",
    "compare": "agent",
}


@dataclass(frozen=True)
class Chapter:
    """A notebook's source, with its title and its parameters' defaults."""

    source: Path  # notebooks/NN_name.py

    @property
    def name(self) -> str:
        return re.sub(r"^\d+_", "", self.source.stem)

    def read(self) -> NotebookNode:
        notebook = jupytext.reads(self.source.read_text("utf-8-sig"), "py:percent")
        if sum("parameters" in cell.metadata.get("tags", ()) for cell in notebook.cells) > 1:
            raise InputError(f"{self.source} has two cells tagged `parameters`: make them one")
        notebook.metadata.pop("jupytext", None)  # MyST warns about these keys
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook.metadata["kernelspec"] = kernel
        return notebook

    @cached_property
    def title(self) -> str:
        prose = "\n".join(cell.source for cell in self.read().cells if cell.cell_type == "markdown")
        return found[1] if (found := re.search(r"^# (.+)", prose, re.M)) else self.name

    @cached_property
    def defaults(self) -> dict[str, Any]:
        cell = tagged(self.read(), "parameters")
        try:
            return {k: ast.literal_eval(v) for k, v in _assignments(cell.source if cell else "")}
        except (ValueError, SyntaxError) as error:
            message = f"{self.source}: the parameters cell must hold plain values ({error})"
            raise InputError(message) from None

    @cached_property
    def refusals(self) -> dict[str, str]:
        """The reasons that it gives to `refuse_parameters`."""
        cells = [c.source for c in self.read().cells if c.cell_type == "code"]
        trees = [ast.parse(source) for source in cells if "refuse_parameters(" in source]
        calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
        return {
            str(given.arg): ast.literal_eval(given.value)
            for call in calls
            if ast.unparse(call.func) == "refuse_parameters"
            for given in call.keywords
        }

    def set_defaults(self, values: Mapping[str, Any]) -> "Chapter":
        """Write these values into its parameters cell. Returns the chapter as it then is."""
        text, cell = self.source.read_text("utf-8-sig"), tagged(self.read(), "parameters")
        if cell and values:
            with replacing(self.source) as file:
                changed = text.replace(cell.source, with_values(cell.source, values), 1)
                file.write_text(changed, "utf-8", newline="\n")
        return Chapter(self.source)

    def check_current(self) -> None:
        """Refuse to run the source if the notebook beside it has later edits."""
        twin = self.source.with_suffix(".ipynb")
        if twin.exists() and twin.stat().st_mtime > self.source.stat().st_mtime:
            ours, theirs = (
                [cell.source.strip() for cell in notebook.cells if cell.source.strip()]
                for notebook in (self.read(), jupytext.read(twin))
            )
            if ours != theirs:
                raise InputError(
                    f"{twin} has edits that {self.source.name} lacks, and the build reads that. "
                    f"Keep them with `jupytext --to py:percent {twin.name}`, or delete the notebook"
                )

    def place(self, text: str) -> str:
        """The file, and the line at which this text begins in it."""
        first = text.strip().partition("\n")[0]
        lines = self.source.read_text("utf-8-sig").splitlines()
        found = (f", line {n}" for n, line in enumerate(lines, 1) if first and first in line)
        return f"{self.source}{next(found, '')}"


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(path.read_bytes()) or {})
    except (yaml.YAMLError, ValueError, TypeError) as error:
        raise InputError(f"{path}: {error}") from None


def toc_files(toc: Sequence[Mapping[str, Any]]) -> list[Path]:
    files = []
    for entry in toc:
        if "file" in entry:
            files.append(Path(entry["file"]))
        files += toc_files(entry.get("children", []))
    return files


def chapters(home: Path = HOME) -> dict[str, Chapter]:
    """By name, in the order of the contents."""
    found = []
    for file in toc_files(read_yaml(home / "myst.yml")["project"]["toc"]):
        source = home / (file.with_suffix(".py") if file.suffix == ".ipynb" else file)
        if not source.is_file():
            raise InputError(f"{home / 'myst.yml'} lists {file}, but there is no {source}")
        if file.suffix == ".ipynb":
            found.append(Chapter(source))
    return {chapter.name: chapter for chapter in found}


def chapter_named(book: Mapping[str, Chapter], name: str) -> Chapter:
    if name not in book and MERGED.get(name) in book:
        raise InputError(f"the chapter {name} is now a part of {MERGED[name]}")
    return book[one_of(book, name, "chapter")]


def settings_for(
    chosen: Sequence[Chapter], given: Mapping[str, Any], profile: str, home: Path
) -> dict[str, dict[str, Any]]:
    """Each chapter's changes to its defaults: the profile's, and over those the user's."""
    path = home / "notebooks" / "profiles.yml"
    profiles: dict[str, Any] = {"default": {}} | (read_yaml(path) if path.exists() else {})
    one_of(profiles, profile, "profile")
    for name in given:
        _check_known(name, chosen, "")
    settings = {}
    for chapter in chosen:
        values = dict((profiles[profile] or {}).get(chapter.name) or {})
        for name in values:
            _check_known(name, [chapter], f"{path}: ")
        values |= {name: value for name, value in given.items() if name in chapter.defaults}
        typed = {k: convert(k, value, chapter.defaults[k]) for k, value in values.items()}
        settings[chapter.name] = {k: v for k, v in typed.items() if v != chapter.defaults[k]}
    return settings


def convert(name: str, value: Any, default: Any) -> Any:
    """A value, perhaps typed on a command line, as the type that its default has."""
    if isinstance(default, list):
        items = _literal(value)
        if not isinstance(items, list | tuple):
            items = [part.strip() for part in str(value).strip("[] ").split(",") if part.strip()]
        return [convert(name, item, default[0] if default else None) for item in items]
    if isinstance(default, str):
        return str(value)
    value = _literal(value)
    if type(value) is int and type(default) is float:
        return float(value)
    if type(value) is float and type(default) is int and value.is_integer():  # as in 1e4
        value = int(value)
    if default is not None and type(value) is not type(default):
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}
        raise InputError(f"{name} must be {wanted.get(type(default), default)}, not {value!r}")
    if name.endswith("seed") and type(value) is int and value < 0:
        raise InputError(f"{name} must be a whole number from 0 up, not {value}")
    return value


def tagged(notebook: NotebookNode, tag: str) -> NotebookNode | None:
    return next((cell for cell in notebook.cells if tag in cell.metadata.get("tags", ())), None)


def with_values(source: str, values: Mapping[str, Any]) -> str:
    """A parameters cell with these values in place of its own, and its comments kept."""
    data = source.encode()  # ast counts columns in bytes
    starts = [0, *(found.end() for found in re.finditer(b"\n", data))]
    for name, node in reversed(_assignments(source)):
        if name in values:
            start = starts[node.lineno - 1] + node.col_offset
            end = starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
            data = data[:start] + repr(values[name]).encode() + data[end:]
    return data.decode()


def _assignments(source: str) -> list[tuple[str, ast.expr]]:
    found = []
    for node in ast.parse(source).body:
        if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
            raise ValueError(f"its line {node.lineno} is not `name = value`")
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        found.append((ast.unparse(target), node.value))
    return found


def _literal(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    for parse in (ast.literal_eval, lambda text: json.loads(text.lower())):
        try:
            return parse(value)
        except (ValueError, SyntaxError):
            continue
    return value


def _check_known(name: str, among: Sequence[Chapter], place: str) -> None:
    known = sorted({each for chapter in among for each in chapter.defaults})
    if name not in known:
        for chapter in among:
            if reason := chapter.refusals.get(name):
                raise InputError(f"{place}{chapter.name} takes no {name}: {reason}")
        close = get_close_matches(name, known, 1)
        hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
        where = ", ".join(chapter.name for chapter in among)
        raise InputError(f"{place}unknown parameter {name!r} for {where}: {hint}")
