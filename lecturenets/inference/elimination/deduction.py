"""Values that the evidence forces through zeros in the tables, such as no pit beside a calm square."""

from functools import lru_cache

from lecturenets.inference.elimination.network import Evidence, Network
from lecturenets.model import Table


def with_deductions(network: Network, evidence: Evidence) -> Evidence:
    """`evidence` and what it forces. Observing that too changes nothing, and can split the network."""
    known = dict(evidence)
    tables, scopes, families = network.tables, network.scopes, network.families
    waiting = [variable for variable, state in known.items() if not tables[variable].always_possible[state]]
    while waiting:
        table = waiting.pop()
        scope = scopes[table]
        for axis, state in _forced(tables[table], tuple(map(known.get, scope))):
            known[scope[axis]] = state
            waiting += [other for other in families[scope[axis]] if other in known and other != table]
    return known


@lru_cache(maxsize=1 << 12)
def _forced(table: Table, states: tuple[int | None, ...]) -> list[tuple[int, int]]:
    """The unobserved axes on which only one state has an entry above zero, with that state."""
    axes = [axis for axis, state in enumerate(states) if state is None]
    if not axes:
        return []
    support = table.floats[tuple(slice(None) if state is None else state for state in states)].nonzero()
    pairs = zip(axes, support, strict=True)
    return [(axis, int(found[0])) for axis, found in pairs if found.size and found.min() == found.max()]
