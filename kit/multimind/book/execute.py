"""Running one chapter with papermill, and tidying it for the page."""

import ast
import logging
import re
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from threading import Event
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import Engine, papermill_engines
from tqdm import tqdm

from multimind.book.chapters import Chapter, tagged, with_values
from multimind.game import InputError
from multimind.results.notes import duration

WIDGET = "application/vnd.jupyter.widget-view+json"
PASSING = ("announcement", "starting")  # notes for whoever runs the build
PULSE = 60  # seconds between the lines that show that a chapter is still running


class ProseError(Exception):
    """An {eval} in the prose failed. Its arguments are the expression and the cause."""


class Client(PapermillNotebookClient):
    """Also works out each {eval} of the prose, at its place in the chapter."""

    stopping = Event()  # set to end the chapters that other threads are running
    chapter = ""
    is_dry = False  # once something is put off, the cells that need its rows may fail
    doing, since, pulses = "", 0.0, 0

    async def _async_check_alive(self) -> None:
        if self.stopping.is_set():
            raise DeadKernelError("stopped")
        if (spent := time.monotonic() - self.since) > PULSE * (self.pulses + 1):
            self.pulses += 1
            tqdm.write(f"{self.chapter}: {duration(spent)} so far. {self.doing}", file=sys.stderr)
        await super()._async_check_alive()

    def create_kernel_manager(self) -> Any:
        manager = super().create_kernel_manager()
        # With no folders to look in, "python3" is this very Python, and not some other install's.
        manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
        return manager

    def process_message(self, *arguments: Any) -> NotebookNode | None:
        """What a chapter announces, such as a cost, cannot wait until it is through."""
        output = super().process_message(*arguments)
        kind = output.get("metadata", {}).get("multimind") if output else None
        self.is_dry |= kind == "planned"
        if output and kind in PASSING:
            self.doing, self.since, self.pulses = output.data["text/plain"], time.monotonic(), 0
            tqdm.write(f"{self.chapter}: {self.doing}", file=sys.stderr)
        return output

    def execute_cell(self, cell: NotebookNode, index: int) -> NotebookNode:
        if self.stopping.is_set():
            raise DeadKernelError("stopped")
        self.doing, self.since, self.pulses = f"Running cell {index + 1}.", time.monotonic(), 0
        try:
            self._evaluate_prose(cell)
            return super().execute_cell(cell, index)
        except (CellExecutionError, ProseError):
            if not self.is_dry:
                raise
            cell.metadata["failed"] = [each.get("ename") for each in cell.get("outputs", ())][-1:]
            if cell.cell_type == "code":
                cell.outputs = [each for each in cell.outputs if each.output_type != "error"]
            return cell

    def _evaluate_prose(self, cell: NotebookNode) -> None:
        prose = cell.source if cell.cell_type == "markdown" else ""
        for expression in re.findall(r"\{eval\}`([^`]+)`", prose):
            asked = self.kc.execute("", silent=True, user_expressions={"it": f"str({expression})"})
            result = self.wait_for_reply(asked)["content"]["user_expressions"]["it"]
            if result["status"] != "ok":
                raise ProseError(expression, f"{result['ename']}: {result['evalue']}")
            result["data"] = {"text/plain": ast.literal_eval(result["data"]["text/plain"])}
            known = cell.metadata.setdefault("user_expressions", [])
            known.append({"expression": expression, "result": result})


class BookEngine(Engine):
    @classmethod
    def execute_managed_notebook(cls, nb_man: Any, kernel_name: str, **options: Any) -> Any:
        client = Client(nb_man, kernel_name=kernel_name, timeout=None, startup_timeout=180)
        client.extra_arguments = ["--log-level=CRITICAL", "--HistoryManager.hist_file=:memory:"]
        client.chapter, client.is_dry = options["chapter"], "MULTIMIND_DRY" in options["env"]
        try:
            return client.execute(env=options["env"])
        except RuntimeError as error:
            if "Kernel died before replying" not in str(error):
                raise
            # Jupyter chooses free ports before the kernel binds them, and one may be taken by then.
            return client.execute(env=options["env"])


papermill_engines.register("multimind", BookEngine)


def run_chapter(
    chapter: Chapter,
    settings: Mapping[str, Any],
    path: Path,
    env: Mapping[str, str],
    notebook: NotebookNode | None = None,
) -> NotebookNode:
    """The chapter as it ran. If a cell fails, `path` keeps the notebook as far as it got."""
    notebook = notebook or chapter.read()
    # Set in place, the values are shown once, and are not at the mercy of papermill's translation.
    if cell := tagged(notebook, "parameters"):
        cell.source = with_values(cell.source, settings)
    nbformat.write(notebook, path)
    logging.getLogger("papermill").setLevel(logging.ERROR)
    bar = {"desc": f"{chapter.name:12}", "disable": None, "leave": False}
    try:
        notebook = papermill.execute_notebook(
            path,
            path,
            engine_name="multimind",
            env=dict(env),
            chapter=chapter.name,
            progress_bar=bar,
        )
    except papermill.PapermillExecutionError as error:
        place = chapter.place(error.source)
        cause = (
            error.evalue
            if error.ename in ("InputError", "LLMError")
            else f"{error.ename}: {error.evalue}"
        )
        raise InputError(f"{place}: the cell failed: {cause}\nThe traceback is in {path}") from None
    except ProseError as error:
        expression, cause = error.args
        place = chapter.place(f"{{eval}}`{expression}`")
        raise InputError(f"{place}: {{eval}}`{expression}` failed: {cause}") from None
    except DeadKernelError:
        raise InputError(f"{chapter.source}: the kernel died, perhaps for lack of memory") from None
    for cell in notebook.cells:  # papermill takes `sys.exit()` for success
        if any(output.get("ename") == "SystemExit" for output in cell.get("outputs", ())):
            raise InputError(
                f"{chapter.place(cell.source)}: the cell ended the chapter, by exiting"
            )
    return _tidy(notebook, chapter)


def provenance(notebook: NotebookNode) -> list[tuple[str, str]]:
    """The kind and the text of each note that `results` left."""
    return [
        (output.metadata.multimind, output.data["text/plain"])
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if output.get("metadata", {}).get("multimind") not in (None, *PASSING)
    ]


def put_off(notebook: NotebookNode) -> dict[str, float | None]:
    """What a chapter would have computed, had it not been told to plan, each with its seconds."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    notes = [output.get("metadata", {}) for output in outputs]
    found = {each["what"]: each["seconds"] for each in notes if each.get("multimind") == "planned"}
    if any(cell.metadata.get("failed", ["PutOff"]) != ["PutOff"] for cell in notebook.cells):
        found["perhaps more, which rests on the above"] = None
    return found


def _tidy(notebook: NotebookNode, chapter: Chapter) -> NotebookNode:
    """Take out progress bars and paths, and pass warnings on to whoever runs the build."""
    for key in ("papermill", "widgets"):
        notebook.metadata.pop(key, None)
    for cell in notebook.cells:
        for key in ("papermill", "execution", "lines_to_next_cell"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            for output in cell.outputs:
                if output.get("name") == "stderr" and "\r" not in output.text:
                    print(f"{chapter.name}: {output.text.strip()}", file=sys.stderr)
            cell.outputs = [
                output
                for output in cell.outputs
                if output.get("name") != "stderr"
                and WIDGET not in output.get("data", ())
                and output.get("metadata", {}).get("multimind") != "starting"
            ]
    return notebook
