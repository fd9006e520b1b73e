"""How the shipped models beyond the self-play reasoner are trained. The chapters run these."""

from multimind.fitting.agent import train_agent
from multimind.fitting.casual import Patterns
from multimind.fitting.cloned import fit_habits
from multimind.fitting.forecasters import fine_tune
from multimind.fitting.foresight import plan_examples, train_foresight
from multimind.fitting.lifelike import fit_lifelike
from multimind.fitting.minds import fit_minds
from multimind.fitting.pooled import fit_pooled
from multimind.fitting.tagger import distil_meanings, train_tagger
from multimind.fitting.talk_model import fit_talk_model

__all__ = [
    "Patterns",
    "distil_meanings",
    "fine_tune",
    "fit_habits",
    "fit_lifelike",
    "fit_minds",
    "fit_pooled",
    "fit_talk_model",
    "plan_examples",
    "train_agent",
    "train_foresight",
    "train_tagger",
]
