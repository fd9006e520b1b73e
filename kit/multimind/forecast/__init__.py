"""Our forecaster of real players' votes and suspicions, and the baseline that it has to beat."""

from multimind.forecast.events import Talk
from multimind.forecast.keywords import fit_keywords, keyword_counts
from multimind.forecast.labels import scored_votes, top_suspects
from multimind.forecast.pooled import Pooled

__all__ = [
    "Pooled",
    "Talk",
    "fit_keywords",
    "keyword_counts",
    "scored_votes",
    "top_suspects",
]
