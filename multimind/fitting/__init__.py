"""How the shipped models beyond the self-play reasoner are trained. The chapters run these."""

from multimind.fitting.cloned import fit_habits
from multimind.fitting.counterfactual import counterfactual_examples
from multimind.fitting.forecasters import annotated, fine_tune, fit_tally
from multimind.fitting.insider import Explorer, Lessons, insider_lessons, train_insider
from multimind.fitting.lifelike import fit_lifelike
from multimind.fitting.pooled import fit_pooled

__all__ = [
    "Explorer",
    "Lessons",
    "annotated",
    "counterfactual_examples",
    "fine_tune",
    "fit_habits",
    "fit_lifelike",
    "fit_pooled",
    "fit_tally",
    "insider_lessons",
    "train_insider",
]
