"""What a notebook needs to time or repeat a computation exactly."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def one_thread() -> Iterator[None]:
    """Compute on one thread: small batches gain nothing from more, which round differently."""
    from threadpoolctl import threadpool_limits

    torch = sys.modules.get("torch")  # it keeps a count of its own
    threads = torch.get_num_threads() if torch else 0
    try:
        with threadpool_limits(1):
            if torch:
                torch.set_num_threads(1)
            yield
    finally:
        if torch:
            torch.set_num_threads(threads)
