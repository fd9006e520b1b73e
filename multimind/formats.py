"""What every stored file shares: a version, and a write that is whole or not at all."""

import json
import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from multimind.errors import InputError

CHECKPOINT_FORMAT = 1
_DTYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "I64": "<i8", "BOOL": "?"}


def check_format(
    what: object, found: object, newest: int, error: type[Exception] = InputError
) -> None:
    """Every version from 1 to `newest` can be read."""
    if found not in range(1, newest + 1):
        raise error(
            f"{what} has format {found!r}, and this release reads up to {newest}: upgrade multimind"
        )


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Gives a file to write, which takes the place of `path` only if no error is raised."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".part")
    try:
        yield partial
        os.replace(partial, path)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: str | Path, data: Any, **options: Any) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(data, **options) + "\n", "utf-8")


def read_json(path: Path, newest: int, what: str) -> dict[str, Any]:
    """A JSON object with a format that this release knows. `what` names it in an error."""
    try:
        data = json.loads(path.read_bytes())
        version = data["format"]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not {what}, or cut short") from None
    check_format(path, version, newest)
    return data


def write_arrays(path: str | Path, arrays: Mapping[str, np.ndarray], header: dict) -> None:
    """A checkpoint: safetensors, with our header as JSON in its metadata."""
    from safetensors.numpy import save

    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    metadata = {"multimind": json.dumps({"format": CHECKPOINT_FORMAT} | header)}
    with replacing(path) as partial:
        partial.write_bytes(save(contiguous, metadata))


def read_arrays(path: str | Path) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """A checkpoint's arrays and header. NumPy reads them: safetensors has no browser build."""
    data = Path(path).read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    try:
        entries = json.loads(data[8:start])
        header = json.loads(entries.pop("__metadata__")["multimind"])
        version, arrays = header["format"], {}
        for name, entry in entries.items():
            size, offset = math.prod(entry["shape"]), start + entry["data_offsets"][0]
            array = np.frombuffer(data, _DTYPES[entry["dtype"]], size, offset).copy()
            if entry["dtype"] == "BF16":  # the top half of a float32
                array = (array.astype("<u4") << 16).view("<f4")
            arrays[name] = array.reshape(entry["shape"])
    except (ValueError, KeyError, TypeError, AttributeError, IndexError, OverflowError):
        raise InputError(f"{path}: not a multimind checkpoint, or cut short") from None
    check_format(path, version, CHECKPOINT_FORMAT)
    if broken := [name for name, array in arrays.items() if not np.isfinite(array).all()]:
        raise InputError(f"{path}: its weights are broken: {broken[0]} has NaN or an infinity")
    return arrays, header
