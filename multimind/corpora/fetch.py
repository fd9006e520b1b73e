"""Downloading the corpora from their publishers. A stopped download goes on where it was."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from platformdirs import user_cache_path
from tqdm.auto import tqdm

from multimind.errors import InputError, one_of

TIMEOUT = 30  # seconds
TRIES = 3
GITHUB = "https://raw.githubusercontent.com"

Files = Iterator[tuple[str, str]]  # each (path, URL)


class Corpus(NamedTuple):
    terms: str
    host: str
    files: Callable[[str], Files]  # from the host


def _gpt4_files(host: str) -> Files:
    for number in range(1, 121):
        name = f"episode_{number:03}.json"
        yield name, f"{host}/KylJin/Werewolf/4daf873/dataset_process/gpt4_dataset/{name}"


def _among_us_files(host: str) -> Files:
    """Only the talk and the votes: the data set also holds many gigabytes of video."""
    dataset = "datasets/bolinlai/Werewolf-Among-Us"

    def listing(folder: str) -> Iterator[str]:
        url: str | None = f"{host}/api/{dataset}/tree/main/{quote(folder)}"
        while url and url.startswith(f"{host}/"):
            with urlopen(url, timeout=TIMEOUT) as reply:
                yield from (entry["path"] for entry in json.load(reply))
                more = re.search(r'<([^>]+)>;\s*rel="next"', reply.headers.get("Link", ""))
            url = more[1] if more else None

    for folder in (*listing("Youtube"), *listing("Ego4D")):
        if re.search(r"/(?:split|vote_outcome[^/]*)$", folder):
            for path in listing(folder):
                if path.endswith(".json"):
                    yield path, f"{host}/{dataset}/resolve/main/{quote(path)}"


def _github_files(repository: str, revision: str, wanted: str) -> Callable[[str], Files]:
    """The files whose paths match. The pattern's group is the part of a path that we keep."""

    def files(host: str) -> Files:
        api = "https://api.github.com" if host == GITHUB else host
        url = f"{api}/repos/{repository}/git/trees/{revision}?recursive=1"
        with urlopen(url, timeout=TIMEOUT) as reply:
            listing = json.load(reply)
        if listing.get("truncated"):
            raise ValueError("its list of files is cut short")
        for entry in listing["tree"]:
            if found := re.fullmatch(wanted, entry["path"]):
                yield found[1], f"{host}/{repository}/{revision}/{quote(entry['path'])}"

    return files


CORPORA = {
    "onuw-gpt4": Corpus(
        "120 games between GPT-4 players, by Jin et al. (NeurIPS 2024, arXiv 2405.19946), from "
        "github.com/KylJin/Werewolf. No licence is stated: study them, and do not pass them on.",
        GITHUB,
        _gpt4_files,
    ),
    "werewolf-among-us": Corpus(
        "Games between people, labelled by the annotators of Lai et al. (Findings of ACL 2023), "
        "from the data set bolinlai/Werewolf-Among-Us. It is reported to be under Apache-2.0: "
        "check its page. It holds real people's words and first names.",
        "https://huggingface.co",
        _among_us_files,
    ),
    "among-us-targets": Corpus(
        "Who is accused in Werewolf Among Us, and which role is claimed, as a language model "
        "labelled it. From github.com/abriotto/masters_thesis_sdg. No licence is stated: study "
        "the labels, and do not pass them on.",
        GITHUB,
        _github_files(
            "abriotto/masters_thesis_sdg",
            "d7938e3",
            r"data/processed/lai2023/[^/]*_transcripts/((?:acc|ic)_targets/.+\.json)",
        ),
    ),
    "mafiascope": Corpus(
        "Games of Mafia between LLMs, with their private beliefs, by Karpov (arXiv 2607.10645), "
        "from github.com/karpovilia/mafiascope. MIT licence.",
        GITHUB,
        _github_files(
            "karpovilia/mafiascope", "2177db7", r"(logs/[^/]+/(?:game|introspection)\.jsonl)"
        ),
    ),
    "llmafia": Corpus(
        "Games of Mafia between people in typed chat, by Eckhaus, Berger and Stanovsky (arXiv "
        "2506.05309), from github.com/niveck/LLMafia. MIT licence. It holds real people's words.",
        GITHUB,
        _github_files(
            "niveck/LLMafia",
            "4cdb767",
            r"(games/[^/]+/(?:config\.json|public_(?:daytime|manager)_chat\.txt))",
        ),
    ),
}


def data_folder() -> Path:
    """Where the corpora are kept: MULTIMIND_DATA, or else the user's cache folder."""
    return Path(os.environ.get("MULTIMIND_DATA") or user_cache_path("multimind")).expanduser()


def corpus_folder(name: str) -> Path:
    """Where a corpus is, or will be."""
    one_of(CORPORA, name, "corpus")
    return data_folder() / name


def fetch(name: str, *, mirror: str | None = None, progress: bool = True) -> Path:
    """Download the files that are not there yet. `mirror` stands in for the publisher's host."""
    folder = corpus_folder(name)
    host = (mirror or CORPORA[name].host).rstrip("/")
    if not host.startswith(("https://", "http://")):
        raise InputError(f"a mirror's address starts with https:// or http://, unlike {host!r}")
    # Until it is whole, a new corpus has another name, so that no chapter takes it for one.
    target = folder if folder.is_dir() else folder.with_name(f"{name}.part")
    url = host
    try:
        files = list(CORPORA[name].files(host))
        if not files:
            raise ValueError("it lists no files")
        for path, url in tqdm(files, name, unit="file", disable=not progress):
            if not (target / path).resolve().is_relative_to(target.resolve()):
                raise ValueError(f"it lists a file outside the corpus, {path}")
            _download(url, target / path)
    except (OSError, HTTPException, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{url}: {getattr(error, 'reason', error)}. Run the same command to go on from here"
        ) from None
    return target.replace(folder)


def _download(url: str, path: Path) -> None:
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".part")
    for tries_left in reversed(range(TRIES)):
        have = partial.stat().st_size if partial.exists() else 0
        try:
            request = Request(url, headers={"Range": f"bytes={have}-"} if have else {})
            with urlopen(request, timeout=TIMEOUT) as reply:
                with partial.open("ab" if reply.status == 206 else "wb") as file:
                    shutil.copyfileobj(reply, file)
                if reply.length:
                    raise ConnectionError("the connection broke off")
            break
        except (OSError, HTTPException) as error:
            code = error.code if isinstance(error, HTTPError) else 500
            if code == 416:  # what we hold is as long as the file, or longer
                partial.unlink()
            if not tries_left or (code < 500 and code != 416):
                raise
    try:
        _check_contents(partial.read_bytes(), path.suffix)
    except ValueError:
        partial.unlink()
        raise
    partial.replace(path)


def _check_contents(data: bytes, suffix: str) -> None:
    """A network that wants a login sends a web page in place of every file."""
    if suffix == ".json":
        try:
            json.loads(data)
        except ValueError:
            raise ValueError("what came is not JSON") from None
    elif data.lstrip().startswith(b"<"):
        raise ValueError("what came is a web page")
