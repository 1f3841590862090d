"""Multiply factors and sum or maximise variables out. The same code serves floats and Python numbers."""

from collections.abc import Collection, Sequence
from math import prod
from typing import Any

import numpy as np

from lecturenets.inference.elimination.planning import Plan

Array = Any  # a NumPy array, or a bare number when no variable is left
Factor = tuple[Array, list[int]]

# Up to here one call of einsum is quickest. Above it, factors are taken in pairs, as matrices.
_EINSUM_CELLS = 1_500
_EINSUM_OPERANDS = 24
_EINSUM_LABELS = 52
# Below this many cells for each matrix product, BLAS spends its time on being called.
_MATMUL_CELLS = 48


def run(
    plan: Plan, inputs: list[Array], *, keeping: bool = False, maximised: Collection[int] = ()
) -> list[Array]:
    """Every factor of the plan by number. Unless `keeping`, those that have been used are dropped."""
    arrays, scopes = inputs[:], plan.scopes
    for step in plan.steps:
        factors = [(arrays[operand], scopes[operand]) for operand in step.operands]
        if maximised and step.eliminated[0] in maximised:
            arrays.append(contract(factors, step.eliminated + step.scope, step.cells).max(axis=0))
        else:
            arrays.append(contract(factors, step.scope, step.cells))
        if step.cells > _EINSUM_CELLS and not keeping:
            for operand in step.operands:
                arrays[operand] = None
    return arrays


def contract(factors: list[Factor], scope: list[int], cells: int) -> Array:
    """The product of `factors`, which has `cells` cells, summed down to `scope`."""
    while len(factors) > (_EINSUM_OPERANDS if cells <= _EINSUM_CELLS else 6):
        fewer = _multiplied_in_groups(factors)
        if len(fewer) == len(factors):
            break
        factors = fewer
    if cells <= _EINSUM_CELLS and len(factors) <= _EINSUM_OPERANDS:
        return _einsum(factors, scope)
    while len(factors) > 2:
        factors = _one_fewer(factors, scope)
    array, axes = (
        _pair(factors[0], factors[1], set(scope)) if len(factors) == 2 else _summed(factors[0], set(scope))
    )
    return array.transpose([axes.index(variable) for variable in scope]) if scope else array[()]


def _einsum(factors: Sequence[Factor], scope: list[int]) -> Array:
    arguments: list[Any] = []
    labels: dict[int, int] = {}
    for array, axes in factors:
        arguments += array, [labels.setdefault(variable, len(labels)) for variable in axes]
    return np.einsum(*arguments, [labels[variable] for variable in scope])


def _multiplied_in_groups(factors: list[Factor]) -> list[Factor]:
    """Multiply the factors that have the same scope, such as a thousand readings of one cause."""
    groups: dict[tuple[int, ...], list[Array]] = {}
    for array, axes in factors:
        groups.setdefault(tuple(axes), []).append(array)
    return [
        (np.multiply.reduce(np.array(arrays)) if len(arrays) > 1 else arrays[0], list(axes))
        for axes, arrays in groups.items()
    ]


def _one_fewer(factors: list[Factor], scope: list[int]) -> list[Factor]:
    """Multiply the smallest factor into the one with which it makes the smallest product."""
    smallest, *others = sorted(factors, key=lambda factor: np.size(factor[0]))
    lengths = list(zip(smallest[1], np.shape(smallest[0]), strict=True))
    products = [np.size(array) * prod([n for v, n in lengths if v not in axes]) for array, axes in others]
    partner = others.pop(products.index(min(products)))
    needed = set(scope).union(*[axes for _, axes in others])
    return [*others, _pair(smallest, partner, needed)]


def _pair(first: Factor, second: Factor, needed: set[int]) -> Factor:
    """The product of two factors, summed over what is not `needed`, with its axes in any order."""
    if np.size(first[0]) > np.size(second[0]):
        first, second = second, first
    first, second = _summed(first, needed.union(second[1])), _summed(second, needed.union(first[1]))
    (small, small_axes), (large, large_axes) = first, second
    length = dict(zip(small_axes + large_axes, small.shape + large.shape, strict=True))
    if prod(length.values()) <= _EINSUM_CELLS:
        axes = [variable for variable in length if variable in needed]
        return np.asarray(_einsum((first, second), axes), large.dtype), axes
    ordered = _in_memory_order(second)
    shared = [variable for variable in ordered if variable in small_axes and variable in needed]
    summed = [variable for variable in ordered if variable not in needed]
    own = [variable for variable in ordered if variable not in small_axes]
    new = [variable for variable in small_axes if variable not in large_axes]
    if prod([length[variable] for variable in summed + own + new]) >= _MATMUL_CELLS:
        left, right = (
            _grouped(first, length, shared, new, summed),
            _grouped(second, length, shared, summed, own),
        )
        result, axes = left @ right if summed else left * right, shared + new + own
    else:
        left, right = (
            _grouped(first, length, summed, new, shared),
            _grouped(second, length, summed, own, shared),
        )
        result, axes = np.einsum("snb,sob->nob", left, right, order="C"), new + own + shared
    return result.reshape([length[variable] for variable in axes]), axes


def _summed(factor: Factor, needed: set[int]) -> Factor:
    array, axes = factor
    if not isinstance(array, np.ndarray):
        array = np.asarray(array, float if isinstance(array, float) else object)
    if needed.issuperset(axes):
        return array, axes
    if array.size <= _EINSUM_CELLS:
        kept = [variable for variable in axes if variable in needed]
        return np.asarray(_einsum([factor], kept), array.dtype), kept
    length = dict(zip(axes, array.shape, strict=True))
    axes = _in_memory_order(factor)
    array = _grouped(factor, length, axes)
    # A run of neighbouring axes is summed by a product with ones, which moves no memory.
    while not needed.issuperset(axes):
        start = end = next(index for index, variable in enumerate(axes) if variable not in needed)
        while end < len(axes) and axes[end] not in needed:
            end += 1
        before, within, after = (
            prod([length[v] for v in part]) for part in (axes[:start], axes[start:end], axes[end:])
        )
        ones = np.ones(within, array.dtype)
        if after == 1:
            array = array.reshape(before, within) @ ones
        elif within * after >= _MATMUL_CELLS:
            array = ones @ array.reshape(before, within, after)
        else:
            array = array.reshape(before, within * after) @ np.tile(
                np.eye(after, dtype=array.dtype), (within, 1)
            )
        axes = axes[:start] + axes[end:]
    return array.reshape([length[variable] for variable in axes]), axes


def _in_memory_order(factor: Factor) -> list[int]:
    return [variable for _, variable in sorted(zip(factor[0].strides, factor[1], strict=True), reverse=True)]


def _grouped(factor: Factor, length: dict[int, int], *groups: list[int]) -> Array:
    """The factor with one axis for each group of variables."""
    array, axes = factor
    arranged = array.transpose([axes.index(variable) for group in groups for variable in group])
    return arranged.reshape([prod([length[variable] for variable in group]) for group in groups])
