"""`play/`, the site's folder for all that runs in a browser: the game, and the chapters' cells."""

import json
import shutil
import tarfile
import zipfile
from pathlib import Path

from multimind.book.packages import FROM_NPM, NUMPY, Package, is_fetched
from multimind.paths import MODELS, SOURCES, digest
from multimind.play import front

THEME = Path(__file__).parent / "theme"
SCRIPTS = [front.PAGE / "python.js", front.PAGE / "worker.js"]
SCRIPTS += [THEME / "cell-worker.js", THEME / "editor.js"]
# What the page's opponents load, with their default options.
PLAYED_WITH = {"cloned", "lifelike", "generated", "tagger", "win", "foresight-tables"}
PLAYED_WITH |= {"foresight", "tables", "counterfactual", "selfplay"}  # in games that were saved


def write_runtime(site: Path) -> bool:
    """Write `site/play`. Returns whether the pinned packages were there to put in it.

    Its `runtime.js` sets `RUNTIME`, which tells a page where they are, or is null.
    """
    shutil.rmtree(folder := site / "play", ignore_errors=True)
    folder.mkdir()
    runtime: dict[str, object] | None = None
    if is_fetched():
        modules = {package.name: _unpack(package, folder) for package in FROM_NPM}
        archives = [_pack_numpy(folder), _pack_module(folder)]
        python = [*archives, *(folder / modules["pyodide"]).parent.iterdir()]
        for script in SCRIPTS:
            shutil.copyfile(script, folder / script.name)
        runtime = {
            "modules": modules,
            "archives": [each.name for each in archives],
            "bytes": sum(file.stat().st_size for file in python),
            "version": "".join(digest(script)[:4] for script in SCRIPTS),
        }
    (folder / "runtime.js").write_text(f"const RUNTIME = {json.dumps(runtime)};\n", "utf-8")
    (folder / "room.js").write_text(f'"use strict";\n{{\n{front.script("site")}}}\n', "utf-8")
    return runtime is not None


def _unpack(package: Package, folder: Path) -> str:
    """Write its files to a folder named for its version. Returns the first one's address."""
    (place := folder / package.archive.removesuffix(".tgz")).mkdir()
    with tarfile.open(package.path) as archive:
        for name in package.files:
            file = archive.extractfile(f"package/{name}")
            assert file
            (place / Path(name).name).write_bytes(file.read())
    return f"{place.name}/{Path(package.files[0]).name}"


def _pack_numpy(folder: Path) -> Path:
    """The wheel, less its own tests and type stubs."""
    path = folder / f"numpy-{NUMPY.version}.zip"
    with zipfile.ZipFile(NUMPY.path) as wheel, _archive(path) as archive:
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
