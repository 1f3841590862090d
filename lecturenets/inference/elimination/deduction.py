"""What the zeros in the tables say about evidence: the values that it forces, and that it is possible."""

from functools import lru_cache

from lecturenets.inference.elimination.network import Evidence, Network
from lecturenets.model import Floats, Table


def with_deductions(network: Network, evidence: Evidence) -> Evidence | None:
    """`evidence` and what it forces. Observing that too changes nothing, and can split the network.

    None if some table rules it out. Otherwise every table with only known variables is above zero.
    """
    known = dict(evidence)
    tables, scopes, families = network.tables, network.scopes, network.families
    waiting = {variable for variable, state in known.items() if not tables[variable].always_possible[state]}
    while waiting:
        table = waiting.pop()
        scope = scopes[table]
        forced = _forced(tables[table], *map(known.get, scope))
        if forced is None:
            return None
        for axis, state in forced:
            known[scope[axis]] = state
            waiting.update(filter(known.__contains__, families[scope[axis]]))
            waiting.discard(table)
    return known


@lru_cache(maxsize=1 << 12)
def _forced(table: Table, *states: int | None) -> list[tuple[int, int]] | None:
    """The unobserved axes on which only one state has an entry above zero; None if no entry is."""
    entries, axes = _open_part(table, states)
    if not entries.any():
        return None
    supports = [set(found.tolist()) for found in entries.nonzero()] if axes else []
    return [(axis, min(support)) for axis, support in zip(axes, supports, strict=True) if len(support) == 1]


def has_witness(network: Network, evidence: Evidence, doubtful: list[int]) -> bool:
    """Whether a quick search finds ancestors' states that give the `doubtful` observations a chance.

    Each variable that could be impossible takes the parents that make it likeliest. False proves nothing.
    """
    tables, scopes = network.tables, network.scopes
    world, waiting = dict(evidence), doubtful[::-1]
    while waiting:
        table = waiting.pop()
        scope = scopes[table]
        choice = _likeliest(tables[table], tuple(map(world.get, scope)))
        if choice is None:
            return False
        for axis, state in choice:
            world[scope[axis]] = state
            if not tables[scope[axis]].always_possible[state]:
                waiting.append(scope[axis])
    return True


@lru_cache(maxsize=1 << 12)
def _likeliest(table: Table, states: tuple[int | None, ...]) -> list[tuple[int, int]] | None:
    """The states of the unobserved axes at the largest entry; None if that is zero."""
    entries, axes = _open_part(table, states)
    position = int(entries.argmax())
    if not entries.item(position):
        return None
    choice = []
    for axis, size in zip(axes[::-1], entries.shape[::-1], strict=True):
        position, state = divmod(position, size)
        choice.append((axis, state))
    return choice


def _open_part(table: Table, states: tuple[int | None, ...]) -> tuple[Floats, list[int]]:
    index = [slice(None) if state is None else state for state in states]
    return table.floats[(*index, ...)], [axis for axis, state in enumerate(states) if state is None]
