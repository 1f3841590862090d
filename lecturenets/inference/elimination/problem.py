"""The tables that one question needs, with the plan to eliminate them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import prod

import numpy as np

from lecturenets.inference.elimination import kernels, numbers
from lecturenets.inference.elimination.kernels import Array
from lecturenets.inference.elimination.network import Evidence, Network
from lecturenets.inference.elimination.numbers import DECIMALS, FLOATS, INTEGERS, SAFE_CELL, Numbers
from lecturenets.inference.elimination.planning import MERGED_CELLS, Plan, plan
from lecturenets.limits import Limits


@dataclass(slots=True)
class Problem:
    network: Network
    tables: list[int]
    evidence: Evidence
    plan: Plan

    def run(
        self, kind: Numbers, limits: Limits, *, keeping: bool = False, maximised: Collection[int] = ()
    ) -> list[Array]:
        self.plan.check(limits, kind.cell_bytes, keeping=keeping)
        inputs = kind.inputs(self.network, self.tables, self.evidence)
        if kind is not DECIMALS:
            return kernels.run(self.plan, inputs, keeping=keeping, maximised=maximised)
        with numbers.wide_decimals():
            return kernels.run(self.plan, inputs, keeping=keeping, maximised=maximised)

    def solve(
        self, limits: Limits, exact_budget: float = 0, maximised: Collection[int] = ()
    ) -> tuple[list[Array], Numbers]:
        """The factors of a run that is exact if that is cheap, and in any case has not underflowed."""
        # A traceback needs every factor.
        run = partial(self.run, limits=limits, keeping=bool(maximised), maximised=maximised)
        if exact_budget and numbers.exact_is_cheap(self.network, self.tables, self.plan, exact_budget):
            return run(INTEGERS), INTEGERS
        arrays = run(FLOATS)
        large_enough = all(arrays[result].min() >= SAFE_CELL for result in self.plan.results)
        if large_enough or self.stays_in_range(maximised):
            return arrays, FLOATS
        return run(DECIMALS), DECIMALS

    def stays_in_range(self, maximised: Collection[int] = ()) -> bool:
        """Whether no product in a run in floats can underflow, so that its zeros are true zeros."""
        smallest = {number: self.network.tables[table].smallest for number, table in enumerate(self.tables)}
        if prod(smallest.values()) >= SAFE_CELL:
            return True

        def note(number: int, array: Array) -> None:
            if number not in smallest:
                smallest[number] = float(np.min(array, where=array > 0, initial=1))

        inputs = FLOATS.inputs(self.network, self.tables, self.evidence)
        arrays = kernels.run(self.plan, inputs, maximised=maximised, dropping=note)
        for step in self.plan.steps:
            for operand in step.operands:
                note(operand, arrays[operand])
            if prod([smallest[operand] for operand in step.operands]) < SAFE_CELL:
                return False
        return True

    def scale(self, kind: Numbers) -> int:
        """What the results of a run must be divided by."""
        return (
            prod(self.network.tables[table].denominator for table in self.tables) if kind is INTEGERS else 1
        )

    def fractions(self, arrays: list[Array], kind: Numbers) -> list[Fraction]:
        """The result of a run: the table over the kept variables, flat, or the product of the constants."""
        results, scale = self.plan.results, self.scale(kind)
        if results and self.plan.scopes[results[0]]:
            cells = np.ravel(arrays[results[0]]).tolist()
            return (
                [Fraction(cell, scale) for cell in cells] if kind is INTEGERS else list(map(Fraction, cells))
            )
        return [numbers.product_of((arrays[result] for result in results), kind) / scale]


def planned(
    network: Network,
    tables: list[int],
    evidence: Evidence,
    hidden: list[int],
    kept: list[int],
    *,
    last: Sequence[int] = (),
    merged: int = MERGED_CELLS,
    runs: float = 1,
) -> Problem:
    """Eliminate `hidden` and then `last` from `tables`. See `planning.plan`."""
    scopes = [*map(network.scopes.__getitem__, tables)]
    return Problem(network, tables, evidence, plan(scopes, network.sizes, hidden, kept, last, merged, runs))
