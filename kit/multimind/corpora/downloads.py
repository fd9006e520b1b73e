"""Files from GitHub and the Hugging Face Hub, at one revision, checked against the host's list."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from multimind.terminal import warn

from multimind.formats import replacing

GITHUB = "https://raw.githubusercontent.com"
TIMEOUT = 30  # seconds
RETRIES, BACKOFF = 5, 0.5  # of a busy or silent host, after waits that double from this
TRIES = 3  # of a file that arrives cut short or changed


class File(NamedTuple):
    path: str  # in our folder
    url: str
    checksum: str | None  # git's own SHA-1 of a file, or else a SHA-256


Files = Iterator[File]


class Host:
    """A publisher or a mirror, and the folder that its files go to."""

    def __init__(self, address: str, folder: Path) -> None:
        from requests import Session
        from requests.adapters import HTTPAdapter, Retry

        self.address, self.last, self.folder, self.session = address, address, folder, Session()
        busy = (429, 500, 502, 503, 504)
        retry = Retry(RETRIES, connect=1, backoff_factor=BACKOFF, status_forcelist=busy)
        for scheme in ("https://", "http://"):
            self.session.mount(scheme, HTTPAdapter(max_retries=retry.new(raise_on_status=False)))

    def get(self, url: str, *, optional: bool = False) -> Any:
        """The response. An `optional` page that is not there gives None."""
        self.last = url
        response = self.session.get(url, timeout=TIMEOUT)
        if optional and response.status_code == 404:
            return None
        if not response.ok:
            raise OSError(f"the host said {response.status_code} {response.reason}")
        return response

    def download(self, file: File) -> None:
        from requests.exceptions import ChunkedEncodingError

        if not (path := self.folder / file.path).resolve().is_relative_to(self.folder.resolve()):
            raise ValueError(f"it lists a file outside the corpus, {file.path}")
        if path.exists():
            return
        for tries_left in reversed(range(TRIES)):
            try:
                _check(data := self.get(file.url).content, file)
                break
            except (ChunkedEncodingError, ValueError):
                if not tries_left:
                    raise
        with replacing(path) as partial:
            partial.write_bytes(data)


def github_files(
    repository: str, revision: str, wanted: str, known: Sequence[str] = ()
) -> Callable[[Host], Files]:
    """The files whose paths match. The pattern's group is the part of a path that we keep.

    `known` are their paths, for a mirror that has the files and no list of them.
    """

    def files(host: Host) -> Files:
        api = "https://api.github.com" if host.address == GITHUB else host.address
        url = f"{api}/repos/{repository}/git/trees/{revision}?recursive=1"
        if reply := host.get(url, optional=bool(known)):
            listing = _parsed(reply.content)
        else:
            warn(f"warning: {host.address} lists no checksums, so its files cannot be checked")
            listing = {"tree": [{"path": path} for path in known]}
        if listing.get("truncated"):
            raise ValueError("its list of files is cut short")
        for entry in listing["tree"]:
            if found := re.fullmatch(wanted, entry["path"]):
                url = f"{host.address}/{repository}/{revision}/{quote(entry['path'])}"
                yield File(found[1], url, entry.get("sha"))

    return files


def hub_files(name: str, tops: Sequence[str], wanted: str) -> Callable[[Host], Files]:
    """The JSON files of those folders under `tops` whose paths match, all from one commit."""

    def files(host: Host) -> Files:
        api, pin = f"{host.address}/api/datasets/{name}", host.folder / ".revision"
        if not pin.exists() and (reply := host.get(f"{api}/revision/main", optional=True)):
            with replacing(pin) as partial:
                partial.write_text(_parsed(reply.content)["sha"], "utf-8")
        revision = quote(pin.read_text("utf-8"), safe="") if pin.exists() else "main"

        def listing(folder: str) -> Iterator[dict[str, Any]]:
            url = f"{api}/tree/{revision}/{quote(folder)}"
            while url.startswith(f"{host.address}/"):
                yield from _parsed((reply := host.get(url)).content)
                url = reply.links.get("next", {}).get("url", "")

        folders = [entry["path"] for top in tops for entry in listing(top)]
        for entry in (e for path in folders if re.search(wanted, path) for e in listing(path)):
            if entry["path"].endswith(".json"):
                url = f"{host.address}/datasets/{name}/resolve/{revision}/{quote(entry['path'])}"
                yield File(entry["path"], url, (entry.get("lfs") or entry).get("oid"))

    return files


def _parsed(data: bytes) -> Any:
    """A network that wants a login sends a web page in place of every file."""
    try:
        return json.loads(data)
    except ValueError:
        raise ValueError("what came is not JSON") from None


def _check(data: bytes, file: File) -> None:
    if file.path.endswith(".json"):
        _parsed(data)
    elif data.lstrip().startswith(b"<"):
        raise ValueError("what came is a web page")
    blob = hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False)
    if file.checksum not in (None, blob.hexdigest(), hashlib.sha256(data).hexdigest()):
        raise ValueError("what came does not have the checksum that the host lists")
