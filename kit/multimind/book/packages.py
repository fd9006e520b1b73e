"""The pinned packages that a reader's browser runs, and fetching them once."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from multimind.errors import InputError
from multimind.formats import replacing


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    archive: str  # the name under which it is downloaded
    sha256: str
    files: Sequence[str] = ()  # those of an npm package that the site takes

    @property
    def path(self) -> Path:
        return runtime_folder() / self.archive

    def is_in(self, folder: Path) -> bool:
        file = folder / self.archive
        return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == self.sha256


def _npm_package(spec: str, sha256: str, files: list[str]) -> Package:
    name, version = spec.rsplit("@", 1)
    archive = f"{name.removeprefix('@').replace('/', '-')}-{version}.tgz"
    return Package(name, version, archive, sha256, files)


_PINS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
FROM_NPM = [_npm_package(spec, **pin) for spec, pin in _PINS.items()]
NUMPY = Package(
    "numpy",
    "2.6.0",
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
)
# Each comes through the user's own npm or pip, and so from whatever mirror those are set to.
NPM = ["npm", "pack", "--silent", "--ignore-scripts"]
PIP = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
PIP += ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]


def runtime_folder() -> Path:
    return Path(os.environ.get("MULTIMIND_RUNTIME") or Path(sys.prefix, "share", "multimind"))


def is_fetched() -> bool:
    return all(package.is_in(runtime_folder()) for package in (*FROM_NPM, NUMPY))


def fetch_runtime() -> Path:
    """Download whichever pinned packages are missing, and check each against its hash."""
    for command, sign, packages in ((NPM, "@", FROM_NPM), (PIP, "==", [NUMPY])):
        if missing := [each for each in packages if not each.is_in(runtime_folder())]:
            _fetch([*command, *(each.name + sign + each.version for each in missing)], missing)
    return runtime_folder()


def _fetch(command: list[str], packages: list[Package]) -> None:
    if not (program := shutil.which(command[0])):
        raise InputError(f"fetching the runtime needs {command[0]}: install Node.js, which has it")
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [program, *command[1:]], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True
        )
        for package in packages:
            if not (file := Path(folder, package.archive)).exists():
                cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
                cause = cause or "is there a network?"
                raise InputError(f"{package.archive} could not be fetched: {cause}")
            if not package.is_in(file.parent):
                raise InputError(f"the {package.archive} that arrived is not the pinned one")
            with replacing(package.path) as partial:
                shutil.copyfile(file, partial)
