"""Multiply factors and sum or maximise variables out. The same code serves floats and Python numbers."""

from collections.abc import Callable, Collection
from functools import reduce
from math import prod
from typing import Any

import numpy as np
from numpy import einsum

from lecturenets.inference.elimination.planning import Plan

Array = Any  # a NumPy array, or a bare number when no variable is left
Factor = tuple[Array, list[int]]

# Up to here one call of einsum is quickest. Above it, factors are taken in pairs, as matrices.
EINSUM_CELLS = 1_500
# einsum's loops are longer, and so quicker, when the same cells have fewer axes.
_EINSUM_CELLS_BY_AXES = [max(EINSUM_CELLS, 220_000 // max(axes, 3) ** 2) for axes in range(65)]
_EINSUM_OPERANDS = 24
_EINSUM_LABELS = 52
# Below this many cells for each matrix product, BLAS spends its time on being called.
_MATMUL_CELLS = 48


def run(
    plan: Plan,
    inputs: list[Array],
    *,
    keeping: bool = False,
    maximised: Collection[int] = (),
    dropping: Callable[[int, Array], None] | None = None,
) -> list[Array]:
    """Every factor of the plan by number. Unless `keeping`, large ones go to `dropping` after use."""
    arrays, scopes = inputs[:], plan.scopes
    # Most plans number so few variables that einsum can take their numbers as its labels.
    direct = len(plan.variables) <= _EINSUM_LABELS
    for step in plan.steps:
        operands = step.operands
        small = step.cells <= EINSUM_CELLS or step.cells <= _EINSUM_CELLS_BY_AXES[len(step.scope) + 1]
        if small and len(operands) <= _EINSUM_OPERANDS and not maximised:
            label = None if direct else (step.scope + step.eliminated).index
            arguments = []
            for operand in operands:
                arguments.append(arrays[operand])
                arguments.append([*map(label, scopes[operand])] if label else scopes[operand])
            arrays.append(einsum(*arguments, [*range(len(step.scope))] if label else step.scope))
            continue
        factors = [(arrays[operand], scopes[operand]) for operand in operands]
        if maximised and step.eliminated[0] in maximised:
            arrays.append(contract(factors, step.eliminated + step.scope, step.cells).max(axis=0))
        else:
            arrays.append(contract(factors, step.scope, step.cells))
        if step.cells > EINSUM_CELLS and not keeping:
            for operand in operands:
                if dropping:
                    dropping(operand, arrays[operand])
                arrays[operand] = None
    return arrays


def contract(factors: list[Factor], scope: list[int], cells: int) -> Array:
    """The product of `factors`, which has `cells` cells, summed down to `scope`."""
    if len(factors) > (_EINSUM_OPERANDS if cells <= EINSUM_CELLS else 6):
        factors = _multiplied_in_groups(factors)
    if cells <= EINSUM_CELLS and len(factors) <= _EINSUM_OPERANDS:
        return _einsum(factors, scope)
    factors = [(_as_array(array), axes) for array, axes in factors]
    needed = set(scope)
    if all(needed.issuperset(axes) for _, axes in factors):
        return _product(factors, scope)
    while len(factors) > 2:
        factors = _one_fewer(factors, needed)
    array, axes = _pair(factors[0], factors[1], needed) if len(factors) == 2 else _summed(factors[0], needed)
    return array.transpose([*map(axes.index, scope)]) if scope else array[()]


def _as_array(array: Array) -> Array:
    return (
        array
        if isinstance(array, np.ndarray)
        else np.asarray(array, float if isinstance(array, float) else object)
    )


def _einsum(factors: Collection[Factor], scope: list[int]) -> Array:
    arguments: list[Any] = []
    labels: dict[int, int] = {}
    for array, axes in factors:
        arguments += array, [labels.setdefault(variable, len(labels)) for variable in axes]
    return einsum(*arguments, [labels[variable] for variable in scope])


def _multiplied_in_groups(factors: list[Factor]) -> list[Factor]:
    """Multiply the factors that have the same scope, such as a thousand readings of one cause."""
    groups: dict[tuple[int, ...], list[Array]] = {}
    for array, axes in factors:
        groups.setdefault(tuple(axes), []).append(_as_array(array))
    return [(reduce(np.multiply, arrays), list(axes)) for axes, arrays in groups.items()]


def _product(factors: list[Factor], scope: list[int]) -> Array:
    """The whole product, laid out in the order of `scope`, with the small factors multiplied first."""
    result = None
    for array, axes in sorted(factors, key=_size):
        aligned = array.transpose([axes.index(variable) for variable in scope if variable in axes])
        aligned = aligned[(*[slice(None) if variable in axes else None for variable in scope], ...)]
        result = aligned if result is None else _as_array(np.multiply(result, aligned, order="C"))
    return result if scope or result is None else result[()]


def _size(factor: Factor) -> int:
    size: int = factor[0].size
    return size


def _one_fewer(factors: list[Factor], needed: set[int]) -> list[Factor]:
    """Multiply the smallest factor into the one with which it makes the smallest product."""
    smallest, *others = sorted(factors, key=_size)
    lengths = list(zip(smallest[1], smallest[0].shape, strict=True))
    products = [array.size * prod([n for v, n in lengths if v not in axes]) for array, axes in others]
    partner = others.pop(products.index(min(products)))
    return [*others, _pair(smallest, partner, needed.union(*[axes for _, axes in others]))]


def _pair(first: Factor, second: Factor, needed: set[int]) -> Factor:
    """The product of two factors, summed over what is not `needed`, with its axes in any order."""
    if first[0].size > second[0].size:
        first, second = second, first
    first, second = _summed(first, needed.union(second[1])), _summed(second, needed.union(first[1]))
    (small, small_axes), (large, large_axes) = first, second
    length = dict(zip(small_axes + large_axes, small.shape + large.shape, strict=True))
    if prod(length.values()) <= _EINSUM_CELLS_BY_AXES[len(length)]:
        axes = [variable for variable in length if variable in needed]
        return _as_array(_einsum((first, second), axes)), axes
    shared: list[int] = []
    summed: list[int] = []
    own: list[int] = []
    for variable in _in_memory_order(second):
        (own if variable not in small_axes else shared if variable in needed else summed).append(variable)
    new = [variable for variable in small_axes if variable not in large_axes]
    size = length.__getitem__
    b, s, o, n = prod(map(size, shared)), prod(map(size, summed)), prod(map(size, own)), prod(map(size, new))
    if s * o * n >= _MATMUL_CELLS:
        left, right = (
            _arranged(first, shared + new + summed, b, n, s),
            _arranged(second, shared + summed + own, b, s, o),
        )
        result, axes = left @ right if summed else left * right, shared + new + own
    else:
        left, right = (
            _arranged(first, summed + new + shared, s, n, b),
            _arranged(second, summed + own + shared, s, o, b),
        )
        result, axes = einsum("snb,sob->nob", left, right, order="C"), new + own + shared
    return result.reshape([*map(size, axes)]), axes


def _summed(factor: Factor, needed: set[int]) -> Factor:
    array, axes = factor
    if needed.issuperset(axes):
        return factor
    if array.size <= EINSUM_CELLS:
        kept = [variable for variable in axes if variable in needed]
        return _as_array(_einsum([factor], kept)), kept
    size = dict(zip(axes, array.shape, strict=True)).__getitem__
    axes = _in_memory_order(factor)
    array = _arranged(factor, axes, -1)
    # A run of neighbouring axes is summed by a product with ones, which moves no memory.
    while not needed.issuperset(axes):
        start = end = next(index for index, variable in enumerate(axes) if variable not in needed)
        while end < len(axes) and axes[end] not in needed:
            end += 1
        within, after = prod(map(size, axes[start:end])), prod(map(size, axes[end:]))
        if after == 1:
            array = array.reshape(-1, within) @ np.ones(within, array.dtype)
        elif within * after >= _MATMUL_CELLS:
            array = np.ones(within, array.dtype) @ array.reshape(-1, within, after)
        else:
            array = array.reshape(-1, within * after) @ np.tile(np.eye(after, dtype=array.dtype), (within, 1))
        axes = axes[:start] + axes[end:]
    return array.reshape([*map(size, axes)]), axes


def _in_memory_order(factor: Factor) -> list[int]:
    return [variable for _, variable in sorted(zip(factor[0].strides, factor[1], strict=True), reverse=True)]


def _arranged(factor: Factor, order: list[int], *shape: int) -> Array:
    array, axes = factor
    return array.transpose([*map(axes.index, order)]).reshape(shape)
