"""What a set of rows was made from, and on what."""

import hashlib
import os
import platform
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from multimind.paths import HOME, digest, model_folders
from multimind.version import __version__


def model_digests(names: Iterable[str]) -> dict[str, str | None]:
    """A hash for each model's name or path. None stands for a missing file."""
    named = {path.stem: path for each in model_folders()[::-1] for path in each.glob("*.*")}
    paths = {str(name): named.get(name, Path(name)) for name in names}
    return {name: digest(path) if path.is_file() else None for name, path in paths.items()}


def folder_digest(folder: Path, pattern: str = "*.json*") -> str:
    """A corpus of recordings has no JSON, and is known by its list of labels."""
    digests = sorted(map(digest, list(folder.rglob(pattern)) or folder.glob("labels.csv")))
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:16]


def commit() -> str:
    try:
        command = ["git", "rev-parse", "--short", "HEAD"]
        return (
            subprocess.check_output(command, cwd=HOME, stderr=subprocess.DEVNULL).decode().strip()
        )
    except (OSError, subprocess.CalledProcessError):
        return f"version {__version__}"


def hardware() -> str:
    import torch

    cpu, info = platform.processor() or platform.machine(), Path("/proc/cpuinfo")
    if info.exists() and (found := re.search(r"model name\s*: (.+)", info.read_text("utf-8"))):
        cpu = found[1]
    gpu = f", {torch.cuda.get_device_name()}" if torch.cuda.is_available() else ""
    return f"{os.cpu_count()} cores of {cpu}{gpu}"
