"""The immutable Model, its tables, and the one builder that validates them."""

from lecturenets.model.builder import Definition, build
from lecturenets.model.network import BOOLEAN, About, Model, Variable
from lecturenets.model.tables import Floats, NoisyOr, Row, Table

__all__ = [
    "BOOLEAN",
    "About",
    "Definition",
    "Floats",
    "Model",
    "NoisyOr",
    "Row",
    "Table",
    "Variable",
    "build",
]
