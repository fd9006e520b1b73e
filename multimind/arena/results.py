"""The released place of `multimind.results`."""

from multimind.results import announce, read_results, recorded, results, write_results

__all__ = ["announce", "read_results", "recorded", "results", "write_results"]
