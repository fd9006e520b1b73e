"""A released name that has nothing left to do."""

from typing import Any


def packed(model: Any) -> Any:
    """The model itself. `AttentionCache` lays out the weights that it needs."""
    return model
