"""The catalogue. `NAME(...)` returns a fresh pgmpy network, and `NAME.model(...)` the Model behind it."""

from lecturenets.models.entry import CATALOGUE

# isort: off
# The catalogue is listed in the order in which these are imported.
from lecturenets.models.lectures import (
    burglary,
    cavity,
    coins,
    cold,
    dentist,
    dentist_joint,
    fever,
    holiday,
    naive_bayes,
    two_node,
    wumpus,
)
from lecturenets.models.classics import (
    asia,
    fire_alarm,
    fuel_gauge,
    meningitis,
    monty_hall,
    sprinkler,
    student,
    umbrella,
)
from lecturenets.models.generated import chain, grid, noisy_or, polytree, random_network

# isort: on

__all__ = [
    "CATALOGUE",
    "asia",
    "burglary",
    "cavity",
    "chain",
    "coins",
    "cold",
    "dentist",
    "dentist_joint",
    "fever",
    "fire_alarm",
    "fuel_gauge",
    "grid",
    "holiday",
    "meningitis",
    "monty_hall",
    "naive_bayes",
    "noisy_or",
    "polytree",
    "random_network",
    "sprinkler",
    "student",
    "two_node",
    "umbrella",
    "wumpus",
]
