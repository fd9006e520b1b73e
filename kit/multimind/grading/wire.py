"""Values on their way from a student's process: JSON, which can hold no code."""

import json
import sys
from collections.abc import Callable, Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

MOST_KEYS = 20_000  # of a dict or a set: keys that are chosen to collide make a large one slow
DTYPES = ("bool", "uint8", "int32", "int64", "float16", "float32", "float64")


def encode(value: Any, handle_of: Callable[[Any], int]) -> Any:
    """Plain data as JSON values. Any other object stays where it is, and gets a handle."""

    def each(items: Any) -> list[Any]:
        return [encode(item, handle_of) for item in items]

    torch, pandas = sys.modules.get("torch"), sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.Series):
        value = value.to_numpy()
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | str):
        return value
    if value is ...:
        return {"blank": None}
    if isinstance(value, Real | Decimal):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, list | range):
        return each(value)
    if isinstance(value, tuple):
        return {"tuple": each(value)}
    if isinstance(value, set | frozenset):
        return {"set": each(value)}
    if isinstance(value, Mapping):
        return {"dict": [each(pair) for pair in value.items()]}
    if isinstance(value, np.ndarray):
        if value.dtype.name in DTYPES:
            return {"array": [value.tolist(), value.dtype.name]}
        return encode(value.tolist(), handle_of)
    if torch and isinstance(value, torch.Tensor):
        dtype = str(value.dtype).removeprefix("torch.")
        return {"tensor": [value.tolist(), dtype, value.requires_grad]}
    return {"handle": handle_of(value)}


def decode(line: bytes, stand_in: Callable[[int], Any]) -> Any:
    """The value that a line of JSON holds. A line that was made up can raise any error."""

    def value_of(tagged: dict[str, Any]) -> Any:
        match list(tagged.items()):
            case [("blank", None)]:
                return ...
            case [("tuple", list(items))]:
                return tuple(items)
            case [("set", list(items))] if len(items) <= MOST_KEYS:
                return frozenset(items)
            case [("dict", list(pairs))] if len(pairs) <= MOST_KEYS:
                return dict(pairs)
            case [("array", [numbers, dtype])] if dtype in DTYPES:
                return _array(numbers, dtype)
            case [("tensor", [numbers, dtype, bool(gradients)])] if dtype in DTYPES:
                import torch

                return torch.tensor(_array(numbers, dtype), requires_grad=gradients)
            case [("handle", int(handle))]:
                return stand_in(handle)
        raise ValueError("not a value that can be sent")

    return json.loads(line, object_hook=value_of)


def _array(numbers: Any, dtype: str) -> np.ndarray:
    """An empty array has one axis, since one of the shape [0, 1] is `allclose` to anything."""
    array = np.array(numbers, dtype)
    return array if array.size else array.reshape(0)
