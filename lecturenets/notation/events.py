"""Boolean events over a model's variables, which are named by position."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

World = Mapping[int, int] | Sequence[int]


@dataclass(frozen=True, slots=True)
class Is:
    variable: int
    state: int

    def holds(self, world: World) -> bool:
        return world[self.variable] == self.state


@dataclass(frozen=True, slots=True)
class Not:
    operand: Event

    def holds(self, world: World) -> bool:
        return not self.operand.holds(world)


@dataclass(frozen=True, slots=True)
class And:
    operands: tuple[Event, ...]

    def holds(self, world: World) -> bool:
        for operand in self.operands:  # noqa: SIM110 - a generator would double the depth of the stack
            if not operand.holds(world):
                return False
        return True


@dataclass(frozen=True, slots=True)
class Or:
    operands: tuple[Event, ...]

    def holds(self, world: World) -> bool:
        for operand in self.operands:  # noqa: SIM110 - a generator would double the depth of the stack
            if operand.holds(world):
                return True
        return False


Event = Is | Not | And | Or
CERTAIN = And(())


def conjuncts(event: Event) -> tuple[Event, ...]:
    return event.operands if isinstance(event, And) else (event,)


def all_of(events: Iterable[Event]) -> Event:
    parts = tuple([part for event in events for part in conjuncts(event)])
    return parts[0] if len(parts) == 1 else And(parts)


def observing(states: Mapping[int, int]) -> Event:
    """The event that each variable has its state."""
    return all_of(Is(variable, state) for variable, state in states.items())


def negated(event: Event, sizes: Sequence[int]) -> Event:
    if isinstance(event, Is) and sizes[event.variable] == 2:
        return Is(event.variable, 1 - event.state)
    return event.operand if isinstance(event, Not) else Not(event)


def variables_in(event: Event) -> list[int]:
    """The variables that `event` mentions, once each, in the order written."""
    found: dict[int, None] = {}
    waiting = [event]
    while waiting:
        part = waiting.pop()
        if isinstance(part, Is):
            found[part.variable] = None
        else:
            waiting += [part.operand] if isinstance(part, Not) else reversed(part.operands)
    return list(found)


def split(event: Event, free: Iterable[int] = ()) -> tuple[dict[int, int], list[Event]]:
    """The plain observations in `event`, and its other conjuncts.

    The others include a second value for an observed variable, and any value of a `free` one.
    """
    observed: dict[int, int] = {}
    rest: list[Event] = []
    free = set(free)
    for part in conjuncts(event):
        if isinstance(part, Is) and part.variable not in free:
            if observed.setdefault(part.variable, part.state) != part.state:
                rest.append(part)
        else:
            rest.append(part)
    return observed, rest
