"""The states that can occur at all. Leaving the others out of a sum drops only terms that are zero."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from lecturenets.inference.elimination.kernels import Array

Supports = dict[int, Array]


def supports_of(factors: Sequence[Array], scopes: Sequence[Sequence[int]]) -> Supports:
    """The states left of each variable that loses some. If the whole product is zero, none is named."""
    waiting = {number for number, factor in enumerate(factors) if scopes[number] and not factor.all()}
    users = defaultdict(list)
    for number in waiting:
        for variable in scopes[number]:
            users[variable].append(number)
    supports: Supports = {}
    while waiting:
        number = waiting.pop()
        scope = scopes[number]
        possible = on_supports(factors[number], scope, supports) > 0
        if not possible.any():
            return {}
        for axis, variable in enumerate(scope):
            occurs = possible.any(axis=(*range(axis), *range(axis + 1, len(scope))))
            if not occurs.all():
                supports[variable] = supports.get(variable, np.arange(len(occurs)))[occurs]
                waiting.update(user for user in users[variable] if user != number)
    return supports


def on_supports(factor: Array, scope: Sequence[int], supports: Supports) -> Array:
    for axis, variable in enumerate(scope):
        if variable in supports:
            factor = factor.take(supports[variable], axis)
    return factor
