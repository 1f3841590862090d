"""The tables that one question needs, with the plan to eliminate them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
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
        self,
        limits: Limits,
        exact_budget: float = 0,
        run: Callable[["Problem", Numbers, Limits], list[Array]] = run,
    ) -> tuple[list[Array], Numbers]:
        """The factors of a run that is exact if that is cheap, and in any case has not underflowed."""
        if exact_budget and numbers.exact_is_cheap(self.network, self.tables, self.plan, exact_budget):
            return run(self, INTEGERS, limits), INTEGERS
        arrays = run(self, FLOATS, limits)
        if all(arrays[result].min() >= SAFE_CELL for result in self.plan.results) or self.cannot_underflow:
            return arrays, FLOATS
        return run(self, DECIMALS, limits), DECIMALS

    @property
    def cannot_underflow(self) -> bool:
        return numbers.cannot_underflow(self.network, self.tables)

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
