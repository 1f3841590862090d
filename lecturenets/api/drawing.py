"""Pictures of networks and of expression trees."""

from collections.abc import Mapping
from typing import Any

from lecturenets.limits import MAX_BYTES, MAX_TERMS, limits_of
from lecturenets.models.sources import Source, load
from lecturenets.notation.names import evidence_named
from lecturenets.notation.reading import read_observations
from lecturenets.solutions.drawing.canvas import Picture
from lecturenets.solutions.drawing.network import draw_network


def draw(
    model: Source,
    given: Mapping[Any, Any] | str | None = None,
    *,
    show: str | None = None,
    max_bytes: int = MAX_BYTES,
) -> Picture:
    """The network as a matplotlib figure. `given` is `{name: state}`, or text such as `"j, m"`.

    `show` is `tables`, `bars` (each variable's posterior) or `graph` (names alone). Left out, it is bars if
    anything is given, and otherwise tables for up to 20 variables.
    """
    loaded = load(model)
    if isinstance(given, str):
        evidence = read_observations(loaded, given)
    else:
        evidence = None if given is None else evidence_named(loaded, given)
    return draw_network(loaded, evidence, show, limits_of(MAX_TERMS, max_bytes))
