"""How the shipped models beyond the self-play reasoner are trained. The chapters run these."""

from functools import partial

from multimind.arena import training_examples
from multimind.fitting.casual import Patterns
from multimind.fitting.cloned import fit_habits
from multimind.fitting.forecasters import annotated, fine_tune, fit_tally
from multimind.fitting.insider import Explorer, train_insider
from multimind.fitting.lifelike import fit_lifelike
from multimind.fitting.pooled import fit_pooled
from multimind.fitting.population import POPULATION, Prober, gather, hybrid_lineups, lineups
from multimind.fitting.seat_examples import insider_lessons
from multimind.fitting.tagger import distil_meanings, train_tagger
from multimind.fitting.talk_model import fit_talk_model
from multimind.fitting.tomnet import train_tomnet

counterfactual_examples = partial(training_examples, counterfactual=True)

__all__ = [
    "Explorer",
    "POPULATION",
    "Patterns",
    "Prober",
    "annotated",
    "counterfactual_examples",
    "distil_meanings",
    "fine_tune",
    "fit_habits",
    "fit_lifelike",
    "fit_pooled",
    "fit_talk_model",
    "fit_tally",
    "gather",
    "hybrid_lineups",
    "insider_lessons",
    "lineups",
    "train_insider",
    "train_tagger",
    "train_tomnet",
]
