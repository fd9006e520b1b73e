"""Other people's games, as game records."""

from multimind.corpora.fetch import CORPORA, corpus_folder, data_folder, fetch
from multimind.corpora.files import Notes
from multimind.corpora.folds import DEVELOPMENT_FOLD, FOLDS, assign_folds, part_folder, study_games
from multimind.corpora.mafiascope import read_impressions
from multimind.corpora.reader import read_games
from multimind.corpora.targets import read_meanings

__all__ = [
    "CORPORA",
    "DEVELOPMENT_FOLD",
    "FOLDS",
    "Notes",
    "assign_folds",
    "corpus_folder",
    "data_folder",
    "fetch",
    "part_folder",
    "read_games",
    "read_impressions",
    "read_meanings",
    "study_games",
]
