"""What this computer must have before the book is installed or built.

`python -m multimind.needs` checks it. So this file runs on old Pythons, with nothing installed.
"""

from __future__ import annotations

import platform
import re
import shutil
import subprocess
import sys

PYTHONS = ((3, 11), (3, 14))  # the oldest and the newest for which every pin has a wheel
SYSTEMS = "Linux on x86-64 or ARM64 with glibc 2.28, macOS 14 on Apple silicon, and Windows on x64"
OLDEST_NPM = (8, 6)
GET_NODE = "install Node.js 22, which brings npm, from nodejs.org or with conda, and try again"


def python_fault(version: tuple[int, ...]) -> str | None:
    if PYTHONS[0] <= version[:2] <= PYTHONS[1]:
        return None
    oldest, newest, ours = (".".join(map(str, each[:2])) for each in (*PYTHONS, version))
    return (
        f"the pinned packages serve Python {oldest} to {newest}, and this is {ours}. Install one "
        f"of those from python.org, and name it: make PYTHON=python{newest}"
    )


def system_fault(system: str, machine: str, version: tuple[int, ...]) -> str | None:
    """Why the pinned PyTorch cannot be installed, or None. `version` is macOS's or glibc's."""
    served = {
        "Linux": machine in ("x86_64", "aarch64") and version >= (2, 28),
        "Darwin": machine == "arm64" and version >= (14,),
        "Windows": machine == "AMD64",
    }
    if served.get(system):
        return None
    return (
        f"the pinned PyTorch serves {SYSTEMS}, or later, and this is {system} on {machine}. Use "
        "conda's build: conda env create -f environment.yml. Or read the book on its site"
    )


def node_fault() -> str | None:
    """What is wrong with Node.js or npm, or None. Without them Jupyter Book waits at a prompt."""
    node, npm = _version_of("node"), _version_of("npm")
    if node is None:
        return f"Jupyter Book needs Node.js, and there is none here: {GET_NODE}"
    if node < (18,) or node[0] in (19, 21):
        major = node[0] if node else "of an unknown version"
        return (
            f"Node.js {major} is too old for Jupyter Book, which takes 18, 20, or 22 up: {GET_NODE}"
        )
    if npm is None or npm < OLDEST_NPM:
        return f"Jupyter Book needs npm 8.6 or later. On Debian, `apt install npm`; or {GET_NODE}"
    return None


def _version_of(program: str) -> tuple[int, ...] | None:
    path = shutil.which(program)
    if not path:
        return None
    asked = subprocess.run([path, "--version"], capture_output=True, stdin=subprocess.DEVNULL)
    return _numbers(asked.stdout.decode(errors="replace"))


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version)[:3])


def main(arguments: list[str]) -> int:
    """Print each fault. `pins` checks only what installing needs, and `node` only building."""
    faults = []
    if "node" not in arguments:
        version = _numbers(platform.mac_ver()[0] or platform.libc_ver()[1])
        faults += [python_fault(tuple(sys.version_info[:2]))]
        faults += [system_fault(platform.system(), platform.machine(), version)]
    if "pins" not in arguments:
        faults += [node_fault()]
    for fault in filter(None, faults):
        print(f"error: {fault}", file=sys.stderr)
    return int(any(faults))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
