"""What a student's process can see of this computer. Bubblewrap enforces it."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from multimind.errors import InputError
from multimind.paths import COPY_MARK, HOME, SOURCES

PYTHON = os.path.abspath(sys.executable)  # with no `..`, which a sandbox could not follow
FOLDER = "/home/student"
FOLDER_BYTES = 128 * 2**20  # for each folder that can be written to. They are kept in memory
SYSTEM = """/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts
/usr/share/zoneinfo /etc/alternatives /etc/fonts /etc/ld.so.cache /nix/store""".split()
ISOLATION = """--unshare-all --unshare-user --disable-userns --cap-drop ALL --uid 1000 --gid 1000
--hostname sandbox --die-with-parent --new-session --proc /proc --dev /dev""".split()
CURES = {
    "Unknown option": "Install bubblewrap 0.8 or later",
    "RTM_NEWADDR|uid map": "On Ubuntu 24.04, run "
    "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`",
    "new namespace": "If this is a container, grade outside it, or see docs/grading.md",
}


def sandbox_command(private: Sequence[Path] = (), *, risk_my_files: bool = False) -> list[str]:
    """What goes before a command to confine it. `private` paths stay hidden wherever they are.

    On a computer with no sandbox this raises InputError, or with `risk_my_files` it is empty.
    """
    cause = "the sandbox needs Linux. On Windows, use WSL 2; on a Mac, a Linux machine"
    if sys.platform == "linux":
        cause = "install bubblewrap 0.8 or later, with apt, dnf or conda"
        # AppArmor may allow the system's copy, and block conda's, which comes first.
        programs = [shutil.which("bwrap", path=folder) for folder in os.get_exec_path() if folder]
        for program in filter(None, programs):
            command = [program, *ISOLATION, *_mounts(private), "--chdir", FOLDER, "--"]
            trial = subprocess.run([*command, PYTHON, "-ISc", ""], capture_output=True, env={})
            if trial.returncode == 0:
                return command
            said = trial.stderr.decode(errors="replace").strip()[-300:]
            cure = next((cure for sign, cure in CURES.items() if re.search(sign, said)), "")
            cause = f"bubblewrap did not start ({said}). {cure or 'See docs/grading.md'}"
    if risk_my_files:
        return []
    raise InputError(
        f"there is no sandbox here for students' code: {cause}. With --risk-my-files "
        "(risk_my_files=True in Python) it runs without one, and can then read and change all "
        "that you can, the hidden tests and the marks included"
    )


def libraries() -> list[str]:
    """The folders of installed packages that this Python imports from."""
    return [
        os.path.abspath(each)
        for each in sys.path
        if Path(each).name in ("site-packages", "dist-packages")
    ]


def _mounts(private: Sequence[Path]) -> list[str]:
    """An empty computer, with Python, the package and its models put in for reading."""
    options = []
    for folder in ("/tmp", "/dev/shm", FOLDER):
        options += ["--size", str(FOLDER_BYTES), "--tmpfs", folder]
    shown = _programs()
    for path in shown:
        options += ["--ro-bind", str(path), str(path)]
    for link in _links(Path(PYTHON)):
        if not any(link.is_relative_to(path) for path in shown):
            options += ["--symlink", str(link.resolve()), str(link)]

    # A wheel keeps the solutions inside the package, and another Python's wheel may be in view.
    books = [Path(folder, "multimind/_book") for folder in libraries()]
    for path in shown:
        books += path.glob("python*/*-packages/multimind/_book")
    covered: list[Path] = []
    for path in sorted(set(_places([*books, HOME / "assignments", *private], shown))):
        if not any(path.is_relative_to(folder) for folder in covered):
            covered.append(path)
            options += (
                ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
            )
    for path in (HOME / "data/models", HOME / "data/results", HOME / COPY_MARK):
        options += ["--ro-bind-try", str(path), str(path)]
    for path in (*filter(Path.is_dir, covered), Path("/proc"), Path("/dev"), Path("/")):
        options += ["--remount-ro", str(path)]
    return options


def _programs() -> list[Path]:
    """The system's libraries, Python's, and our package. None of them lies inside another."""
    paths = {*map(Path, SYSTEM), *map(Path, libraries()), *SOURCES}
    for prefix in (sys.prefix, sys.base_prefix):
        for root in (Path(os.path.abspath(prefix)), Path(prefix).resolve()):
            paths |= {root / part for part in ("bin", "lib", "lib64", "pyvenv.cfg")}
    return sorted(path for path in paths if path.exists() and paths.isdisjoint(path.parents))


def _links(path: Path) -> Iterator[Path]:
    """Each symbolic link on the way to a file."""
    while path.is_symlink():
        yield path
        path = Path(os.path.normpath(path.parent / path.readlink()))


def _places(paths: Sequence[Path], shown: Sequence[Path]) -> Iterator[Path]:
    """Everywhere that these paths would appear. With `/lib` a link to `/usr/lib`, that is twice."""
    for path in (each.resolve() for each in paths if each.exists()):
        for folder in shown:
            if path.is_relative_to(folder.resolve()):
                yield folder / path.relative_to(folder.resolve())
