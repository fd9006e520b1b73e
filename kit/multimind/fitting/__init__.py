"""How the shipped models beyond the self-play reasoner are trained. The chapters run these."""

from multimind.fitting.cloned import fit_habits
from multimind.fitting.counterfactual import counterfactual_examples
from multimind.fitting.encounters import POPULATION, Prober, gather, hybrid_lineups, lineups
from multimind.fitting.forecasters import annotated, fine_tune, fit_tally
from multimind.fitting.insider import Explorer, Lessons, insider_lessons, train_insider
from multimind.fitting.lifelike import fit_lifelike
from multimind.fitting.pooled import fit_pooled
from multimind.fitting.tomnet import train_tomnet

__all__ = [
    "Explorer",
    "Lessons",
    "POPULATION",
    "Prober",
    "annotated",
    "counterfactual_examples",
    "fine_tune",
    "fit_habits",
    "fit_lifelike",
    "fit_pooled",
    "fit_tally",
    "gather",
    "hybrid_lineups",
    "insider_lessons",
    "lineups",
    "train_insider",
    "train_tomnet",
]
