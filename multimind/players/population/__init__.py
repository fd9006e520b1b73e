"""Four families of opponent, each of which believes, talks and votes in its own way."""

from multimind.players.population.gut import GutPlayer
from multimind.players.population.lifelike import LifelikePlayer
from multimind.players.population.partisan import PartisanPlayer
from multimind.players.population.sleuth import SleuthPlayer
from multimind.players.population.stranger import Stranger, Traits

FAMILIES = ("gut", "sleuth", "partisan", "lifelike")

__all__ = [
    "FAMILIES",
    "GutPlayer",
    "LifelikePlayer",
    "PartisanPlayer",
    "SleuthPlayer",
    "Stranger",
    "Traits",
]
