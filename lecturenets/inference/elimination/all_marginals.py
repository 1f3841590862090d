"""Every posterior at once: the elimination runs upward, and the same steps then run back down."""

from functools import lru_cache
from itertools import accumulate

import numpy as np

from lecturenets.inference.elimination.deduction import with_deductions
from lecturenets.inference.elimination.kernels import Array, contract
from lecturenets.inference.elimination.network import Evidence, network_of
from lecturenets.inference.elimination.numbers import DECIMALS, FLOATS, SAFE_CELL, wide_decimals
from lecturenets.inference.elimination.planning import plan
from lecturenets.inference.elimination.problem import Problem
from lecturenets.inference.elimination.sums import SAFE_TOTAL
from lecturenets.inference.results import impossible
from lecturenets.limits import DEFAULT_LIMITS, Limits
from lecturenets.model import Model
from lecturenets.notation.events import observing

Marginals = dict[int, list[float]]

_MERGED_CELLS = 256


def marginals(model: Model, evidence: Evidence, limits: Limits = DEFAULT_LIMITS) -> Marginals:
    """P(variable | evidence) for every unobserved variable."""
    network = model.derived(network_of)
    known = with_deductions(network, evidence)
    everything = range(len(network.sizes))
    hidden, tables = network.parts(everything, known, set(everything))
    scopes = [network.scopes[table] for table in tables]
    problem = Problem(
        network, tables, known, plan(scopes, network.sizes, hidden[::-1], [], merged=_MERGED_CELLS, runs=4)
    )
    found = _both_passes(problem, limits)
    if found is None:
        raise impossible(model, observing(evidence))
    for variable in known.keys() - evidence.keys():
        found[variable] = [float(state == known[variable]) for state in range(network.sizes[variable])]
    return found


def _both_passes(problem: Problem, limits: Limits) -> Marginals | None:
    arrays = problem.run(FLOATS, limits, keeping=True)
    least = min([float(arrays[result]) for result in problem.plan.results], default=1)
    if least >= SAFE_CELL:
        found = _downward(problem, arrays)
        if least >= SAFE_TOTAL or least * min(map(min, found.values()), default=1) >= SAFE_CELL:
            return found
        if problem.cannot_underflow:
            return found
    arrays = problem.run(DECIMALS, limits, keeping=True)
    if not all(arrays[result] for result in problem.plan.results):
        return None
    with wide_decimals():
        return _downward(problem, arrays)


def _downward(problem: Problem, arrays: list[Array]) -> Marginals:
    plan = problem.plan
    scopes, sizes, variables = plan.scopes, plan.sizes, plan.variables
    inputs = len(scopes) - len(plan.steps)
    beliefs: dict[int, Array] = {}
    found: Marginals = {}
    for result in range(len(scopes) - 1, inputs - 1, -1):
        step, sent = plan.steps[result - inputs], arrays[result]
        factors = [(arrays[operand], scopes[operand]) for operand in step.operands]
        # Where the message is zero the belief is too, and stays so.
        factors.append((beliefs.pop(result) / (sent + (sent == 0)) if step.scope else 1 / sent, step.scope))
        axes = step.eliminated + step.scope
        belief = [(contract(factors, axes, step.cells), axes)]
        for operand in step.operands:
            if operand >= inputs:
                beliefs[operand] = contract(belief, scopes[operand], step.cells)
        own = np.asarray(contract(belief, step.eliminated, step.cells), float)
        if len(step.eliminated) == 1:
            found[variables[step.eliminated[0]]] = own.tolist()
            continue
        matrix, ends = _marginaliser(own.shape)
        flat = own.ravel().dot(matrix).tolist()
        for variable, end in zip(step.eliminated, ends, strict=True):
            found[variables[variable]] = flat[end - sizes[variable] : end]
    return found


@lru_cache(maxsize=1024)
def _marginaliser(shape: tuple[int, ...]) -> tuple[Array, list[int]]:
    """The matrix that turns a flat joint table into all its marginals, and where each of them ends."""
    states = np.indices(shape).reshape(len(shape), -1)
    return np.hstack([np.eye(size)[axis] for size, axis in zip(shape, states, strict=True)]), list(
        accumulate(shape)
    )
