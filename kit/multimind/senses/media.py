"""Recordings and photos as arrays. A file's contents decide what it is, and not its name."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from multimind.extras import need
from multimind.game import InputError

MEDIA_SUFFIXES = tuple(
    ".wav .flac .mp3 .m4a .ogg .opus .webm .mp4 .mov .jpg .jpeg .png .heic".split()
)
RATE = 16_000
MAX_SECONDS = 600
MAX_PIXELS = 50_000_000
LONGEST_SIDE = 960  # pictures are scaled down to this
FRAMES = 5  # of a video, evenly spaced
# No playlist is among these, so a file cannot make the decoder open another file or an address.
CONTAINERS = "wav,flac,mp3,ogg,mov,mp4,m4a,matroska,webm,aac"

Media = str | Path | bytes


def load_sound(source: Media) -> np.ndarray | None:
    """Mono samples at 16 kHz, or None for a photo or a video with no sound track."""
    if _photo_size(source):
        return None
    with _container(source) as (av, container):
        if not container.streams.audio:
            return None
        parts, length = [], 0
        resampler = av.AudioResampler("fltp", rate=RATE)
        for frame in _flushed(container.decode(audio=0)):
            for part in resampler.resample(frame):
                parts.append(part.to_ndarray())
                _check_length((length := length + part.samples) / RATE)
    if not parts:
        raise InputError("the recording is empty, or cut short")
    channels = np.nan_to_num(np.hstack(parts), posinf=0, neginf=0)
    mixed, loudest = channels.mean(0), channels[channels.std(1).argmax()]
    return mixed if mixed.std() >= 0.25 * loudest.std() else loudest  # two channels can cancel


def load_pictures(source: Media) -> list[Image.Image]:
    """A photo, or a few frames of a video, the right way up. Sound alone gives none."""
    if size := _photo_size(source):
        _check_size(*size)
        try:
            with _open(source) as file, Image.open(file) as photo:
                photo.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
                return [_small(ImageOps.exif_transpose(photo))]
        except (OSError, ValueError, SyntaxError) as error:
            raise InputError(f"the photo is damaged ({error})") from None
    with _container(source) as (av, container):
        cover = av.stream.Disposition.attached_pic
        if not (streams := [s for s in container.streams.video if not s.disposition & cover]):
            return []
        _check_size(streams[0].width, streams[0].height)
        streams[0].thread_type, kept, step = "AUTO", [], 1
        # A browser's recording states no length, so we keep ever fewer frames as they come.
        for number, frame in enumerate(container.decode(streams[0])):
            _check_length(frame.time or 0)
            if number % step == 0:
                kept.append(frame)
            if len(kept) == 4 * FRAMES:
                kept, step = kept[::2], 2 * step
        places = dict.fromkeys(int((k + 0.5) * len(kept) / FRAMES) for k in range(FRAMES))
        frames = [kept[place] for place in places if kept]
        return [_small(frame.to_image().rotate(frame.rotation, expand=True)) for frame in frames]


def _open(source: Media) -> BinaryIO:
    return io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb")  # noqa: SIM115


def _photo_size(source: Media) -> tuple[int, int] | None:
    with _open(source) as file, warnings.catch_warnings(action="ignore"):
        if file.read(12)[4:] in (b"ftypheic", b"ftypheix", b"ftypmif1"):
            raise InputError("a HEIC photo: export it as JPEG")
        try:
            return Image.open(file, formats=["JPEG", "PNG", "WEBP"]).size
        except Image.DecompressionBombError:
            raise InputError(
                f"the photo is past the limit of {MAX_PIXELS // 10**6} megapixels"
            ) from None
        except UnidentifiedImageError:
            return None
        except (OSError, ValueError) as error:
            raise InputError(f"the photo is damaged ({error})") from None


@contextmanager
def _container(source: Media) -> Iterator[tuple[Any, Any]]:
    av = need("av", "senses", "Reading a recording")
    options = {"format_whitelist": CONTAINERS}
    with _open(source) as file:
        try:
            with av.open(
                file, "r", container_options=options, metadata_errors="ignore"
            ) as container:
                _check_length((container.duration or 0) / av.time_base)
                yield av, container
        except InputError:
            raise
        except (av.FFmpegError, ValueError, OSError):
            raise InputError(
                "not a recording or a photo that can be read: it is damaged, or is not WAV, FLAC, "
                "MP3, M4A, Ogg, WebM, MP4, JPEG or PNG"
            ) from None


def _flushed(frames: Iterator[Any]) -> Iterator[Any]:
    yield from frames
    yield None


def _check_length(seconds: float) -> None:
    if seconds > MAX_SECONDS + 0.5:  # an encoder pads a little
        raise InputError(f"the recording is past the limit of {MAX_SECONDS // 60} minutes")


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            f"{width} by {height} is past the limit of {MAX_PIXELS // 10**6} megapixels"
        )


def _small(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16 bits, which `convert` would clip to white
        picture = Image.fromarray((np.asarray(picture) // 256).astype(np.uint8))
    picture = picture.convert("RGB")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return picture
