"""Python for the browser: fetching it once, and packing it with the module for `play.html`."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from multimind.errors import InputError
from multimind.formats import replacing
from multimind.paths import MODELS, SOURCES, digest
from multimind.play import front

PYODIDE = "pyodide-314.0.7.tgz"  # 314.0.8 lacks its guard against a crash on iOS
NUMPY = "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl"
# Each comes through the user's own npm or pip, and so from whatever mirror those are set to.
COMMANDS = {
    PYODIDE: ["npm", "pack", "--silent", "--ignore-scripts", "pyodide@314.0.7"],
    NUMPY: [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "numpy==2.6.0"]
    + ["--only-binary=:all:", "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"],
}
SHA256 = {
    PYODIDE: "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0",
    NUMPY: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
PYODIDE_FILES = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm python_stdlib.zip pyodide-lock.json"
# What the page's opponents load, with their default options.
PLAYED_WITH = {"cloned", "lifelike", "generated", "tagger", "win", "foresight-tables"}
PLAYED_WITH |= {"foresight", "tables", "counterfactual", "selfplay"}  # in games that were saved


def runtime_folder() -> Path:
    return Path(os.environ.get("MULTIMIND_RUNTIME") or Path(sys.prefix, "share", "multimind"))


def fetch_runtime() -> Path:
    """Download whichever of the two pinned files is missing, and check it against its hash."""
    for name, (program, *arguments) in COMMANDS.items():
        if _is_sound(runtime_folder() / name):
            continue
        if not (found := shutil.which(program)):
            raise InputError(f"fetching {name} needs {program}: install Node.js, which brings it")
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(
                [found, *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True
            )
            if not (file := Path(folder, name)).exists():
                cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
                raise InputError(f"{name} could not be fetched: {cause or 'is there a network?'}")
            if not _is_sound(file):
                raise InputError(f"the {name} that arrived is not the pinned one")
            with replacing(runtime_folder() / name) as partial:
                shutil.copyfile(file, partial)
    return runtime_folder()


def write_game(site: Path) -> bool:
    """Write `site/play`. Returns whether the runtime was there to put in it."""
    shutil.rmtree(folder := site / "play", ignore_errors=True)
    folder.mkdir()
    runtime: dict[str, object] | None = None
    if all(_is_sound(runtime_folder() / name) for name in SHA256):
        pyodide = _unpack_pyodide(folder / PYODIDE.removesuffix(".tgz"))
        archives = [_pack_numpy(folder), _pack_module(folder)]
        shutil.copyfile(front.PAGE / "worker.js", folder / "worker.js")
        size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        runtime = {"pyodide": pyodide.name, "archives": [each.name for each in archives]}
        runtime |= {"bytes": size, "version": digest(folder / "worker.js")}
    script = f"{{\nconst RUNTIME = {json.dumps(runtime)};\n{front.script('site')}}}\n"
    (folder / "room.js").write_text('"use strict";\n' + script, "utf-8")
    return runtime is not None


def _is_sound(file: Path) -> bool:
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == SHA256[file.name]


def _unpack_pyodide(folder: Path) -> Path:
    folder.mkdir()
    with tarfile.open(runtime_folder() / PYODIDE) as archive:
        for name in PYODIDE_FILES.split():
            file = archive.extractfile(f"package/{name}")
            assert file
            (folder / name).write_bytes(file.read())
    return folder


def _pack_numpy(folder: Path) -> Path:
    """The wheel, less its own tests and type stubs."""
    path = folder / f"numpy-{NUMPY.split('-')[1]}.zip"
    with zipfile.ZipFile(runtime_folder() / NUMPY) as wheel, _archive(path) as archive:
        for name in wheel.namelist():
            if "/tests/" not in name and not name.endswith((".pyi", ".h", ".a")):
                archive.writestr(name, wheel.read(name))
    return path


def _pack_module(folder: Path) -> Path:
    """Its name has its hash, so that no browser keeps an old one."""
    with _archive(path := folder / "multimind.zip") as archive:
        for package in SOURCES:
            for file in sorted([*package.rglob("*.py"), *package.rglob("*.toml")]):
                if "_book" not in (name := file.relative_to(package.parent)).parts:
                    archive.write(file, name)
        for file in sorted(MODELS.iterdir()):
            if file.stem in PLAYED_WITH:
                archive.write(file, f"data/models/{file.name}")
    return path.rename(folder / f"multimind-{digest(path)}.zip")


def _archive(path: Path) -> zipfile.ZipFile:
    return zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False)
