"""Lists a corpus's files on GitHub or the Hugging Face Hub, and downloads them with pooch."""

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import quote

from multimind.formats import replacing
from multimind.terminal import warn

GITHUB, HUB = "https://raw.githubusercontent.com", "https://huggingface.co"
RETRIES = 5  # of a busy host or a damaged file, after waits of 1, 2, 3... seconds


class File(NamedTuple):
    path: str  # in the corpus's folder
    url: str
    checksum: str | None = None  # git's SHA-1 of the file, or else a SHA-256
    size: int = 0  # bytes, where the host says


def github_files(
    repository: str, revision: str, wanted: str, host: str, _: Path, known: Sequence[str] = ()
) -> list[File]:
    """The files whose paths match `wanted`. Its group is the part of a path that we keep.

    `known` are their paths, for a mirror that has the files and no list of them.
    """
    api = "https://api.github.com" if host == GITHUB else host
    tree = File("tree.json", f"{api}/repos/{repository}/git/trees/{revision}?recursive=1")
    try:
        with TemporaryDirectory() as scratch:
            listing = json.loads(download(tree, Path(scratch)).read_bytes())
    except FileNotFoundError:
        if not known:
            raise
        warn(f"warning: {host} lists no checksums, so its files cannot be checked")
        listing = {"tree": [{"path": path} for path in known]}
    if listing.get("truncated"):
        raise ValueError("its list of files is cut short")
    root = f"{host}/{repository}/{revision}/"
    return [
        File(found[1], root + quote(entry["path"]), entry.get("sha"), entry.get("size", 0))
        for entry in listing["tree"]
        if (found := re.fullmatch(wanted, entry["path"]))
    ]


def hub_files(name: str, wanted: str, host: str, folder: Path) -> list[File]:
    """The files whose paths match `wanted`, at the commit that `folder` was begun with."""
    from huggingface_hub import HfApi

    pin, hub = folder / ".revision", HfApi(host, token=False)  # a mirror gets nobody's token
    revision = pin.read_text("utf-8") if pin.exists() else "main"
    try:
        dataset = hub.dataset_info(name, revision=revision, files_metadata=True, timeout=60)
    except Exception as error:  # of whichever HTTP library the Hub's client uses
        raise OSError(f"it gave no list of files ({error})") from None
    with replacing(pin) as partial:
        partial.write_text(dataset.sha or revision, "utf-8")
    root = f"{host}/datasets/{name}/resolve/{dataset.sha or revision}/"
    return [
        File(path, root + quote(path), f.lfs.sha256 if f.lfs else f.blob_id, f.size or 0)
        for f in dataset.siblings or ()
        if re.fullmatch(wanted, path := f.rfilename)
    ]


def download(file: File, folder: Path) -> Path:
    """The file's path in `folder`. It is fetched unless it is there, and kept only if sound."""
    import pooch
    from requests import HTTPError

    def fetch_and_check(url: str, partial: str, _: object) -> None:
        Path(partial).unlink()  # pooch made it readable by its owner alone
        try:
            pooch.HTTPDownloader()(url, partial, None)
        except HTTPError as error:
            response: Any = error.response
            if (status := response.status_code) == 429 or status >= 500:
                raise  # pooch tries again after the errors of requests, and after a ValueError
            lasting = FileNotFoundError if status == 404 else OSError
            raise lasting(f"the host said {status} {response.reason}") from None
        _check(Path(partial).read_bytes(), file)

    if not (folder / file.path).resolve().is_relative_to(folder.resolve()):
        raise ValueError(f"it lists a file outside the corpus, {file.path}")
    pooch.get_logger().setLevel("WARNING")
    store = pooch.Pooch(folder, "", {file.path: None}, {file.path: file.url}, RETRIES)
    return Path(store.fetch(file.path, downloader=fetch_and_check))


def _check(data: bytes, file: File) -> None:
    """Raises ValueError for a damaged file. pooch cannot check git's kind of hash itself."""
    if data.lstrip().startswith(b"<"):
        raise ValueError("what came is a web page, not JSON or text: the network may want a login")
    if file.checksum is None:  # only JSON comes without one
        json.loads(data)
    blob = hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False)
    if file.checksum not in (None, blob.hexdigest(), hashlib.sha256(data).hexdigest()):
        raise ValueError("what came does not have the checksum that the host lists")
