"""Bayesian networks as the lectures teach them: models, checked answers and worked solutions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lecturenets.errors import Disagreement, Error, ImpossibleEvidence, TooLarge

if TYPE_CHECKING:
    from lecturenets import models
    from lecturenets.api.benchmarks import benchmark
    from lecturenets.api.caves import wumpus
    from lecturenets.api.checking import check
    from lecturenets.api.drawing import draw, draw_tree
    from lecturenets.api.explaining import explain
    from lecturenets.api.fitting import fit
    from lecturenets.api.marking import mark
    from lecturenets.api.models import parse, save
    from lecturenets.api.questions import marginals, posterior, query
    from lecturenets.api.sampling import estimate, sample
    from lecturenets.homework.verdicts import Verdict
    from lecturenets.inference.answers import Answer
    from lecturenets.model import Model
    from lecturenets.models.sources import load
    from lecturenets.solutions.document import Solution

__version__ = "0.1.0"

# Each name is imported when it is first used, so that a command loads only what it needs.
_HOMES = {
    "api.benchmarks": ["benchmark"],
    "api.caves": ["wumpus"],
    "api.checking": ["check"],
    "api.drawing": ["draw", "draw_tree"],
    "api.explaining": ["explain"],
    "api.fitting": ["fit"],
    "api.marking": ["mark"],
    "api.models": ["parse", "save"],
    "api.questions": ["marginals", "posterior", "query"],
    "api.sampling": ["estimate", "sample"],
    "homework.verdicts": ["Verdict"],
    "inference.answers": ["Answer"],
    "model": ["Model"],
    "models.sources": ["load"],
    "solutions.document": ["Solution"],
}

__all__ = [
    "Answer",
    "Disagreement",
    "Error",
    "ImpossibleEvidence",
    "Model",
    "Solution",
    "TooLarge",
    "Verdict",
    "benchmark",
    "check",
    "draw",
    "draw_tree",
    "estimate",
    "explain",
    "fit",
    "load",
    "marginals",
    "mark",
    "models",
    "parse",
    "posterior",
    "query",
    "sample",
    "save",
    "wumpus",
]


def __getattr__(name: str) -> Any:
    if name == "models":
        return import_module("lecturenets.models")
    for home, names in _HOMES.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(f"lecturenets.{home}"), name))
    raise AttributeError(f"module 'lecturenets' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
