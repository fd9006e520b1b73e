"""The corpora: their terms, where they are kept, and fetching them from their publishers."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path
from tqdm.auto import tqdm

from multimind.corpora.downloads import GITHUB, HUB, File, download, github_files, hub_files
from multimind.errors import InputError, one_of
from multimind.terminal import warn


class Corpus(NamedTuple):
    terms: str
    host: str
    files: Callable[[str, Path], list[File]]  # given a host, and the folder that they go to


CORPORA = {
    "onuw-gpt4": Corpus(
        "120 games between GPT-4 players, by Jin et al. (NeurIPS 2024, arXiv 2405.19946), from "
        "github.com/KylJin/Werewolf. No licence is stated: study them, and do not pass them on.",
        GITHUB,
        partial(
            github_files,
            "KylJin/Werewolf",
            "4daf873",
            r"dataset_process/gpt4_dataset/(episode_\d+\.json)",
            known=[f"dataset_process/gpt4_dataset/episode_{n:03}.json" for n in range(1, 121)],
        ),
    ),
    "werewolf-among-us": Corpus(
        "Games between people, labelled by the annotators of Lai et al. (Findings of ACL 2023), "
        "from the data set bolinlai/Werewolf-Among-Us. It is reported to be under Apache-2.0: "
        "check its page. It holds real people's words and first names.",
        HUB,
        # Only the talk and the votes: the data set also holds many gigabytes of video.
        partial(
            hub_files,
            "bolinlai/Werewolf-Among-Us",
            r"(?:Youtube|Ego4D)/(?:split|vote_outcome[^/]*)/.+\.json",
        ),
    ),
    "among-us-targets": Corpus(
        "Who is accused in Werewolf Among Us, and which role is claimed, as a language model "
        "labelled it. From github.com/abriotto/masters_thesis_sdg. No licence is stated: study "
        "the labels, and do not pass them on.",
        GITHUB,
        partial(
            github_files,
            "abriotto/masters_thesis_sdg",
            "d7938e3",
            r"data/processed/lai2023/[^/]*_transcripts/((?:acc|ic)_targets/.+\.json)",
        ),
    ),
    "mafiascope": Corpus(
        "Games of Mafia between LLMs, with their private beliefs, by Karpov (arXiv 2607.10645), "
        "from github.com/karpovilia/mafiascope. MIT licence. It is large: 363 MB.",
        GITHUB,
        partial(
            github_files,
            "karpovilia/mafiascope",
            "2177db7",
            r"(logs/[^/]+/(?:game|introspection)\.jsonl)",
        ),
    ),
    "llmafia": Corpus(
        "Games of Mafia between people in typed chat, by Eckhaus, Berger and Stanovsky (arXiv "
        "2506.05309), from github.com/niveck/LLMafia. MIT licence. It holds real people's words.",
        GITHUB,
        partial(
            github_files,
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
    address = (mirror or CORPORA[name].host).rstrip("/")
    if not address.startswith(("https://", "http://")):
        raise InputError(f"a mirror's address starts with https:// or http://, unlike {address!r}")
    # Until it is whole, a new corpus has another name, so that no chapter takes it for one.
    target = folder if folder.is_dir() else folder.with_name(f"{name}.part")
    url = address
    try:
        if not (files := CORPORA[name].files(address, target)):
            raise ValueError("it lists no files")
        if progress and (size := sum(file.size for file in files)):
            warn(f"{name} is {size / 1e6:,.1f} MB, in {len(files):,} files")
        for file in tqdm(files, name, unit="file", disable=not progress):
            url = file.url
            download(file, target)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{url}: {error}. Run the same command to go on from here") from None
    return target.replace(folder)
