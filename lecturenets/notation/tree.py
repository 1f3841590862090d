"""What the grammar reads, before any name is looked up in a model."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    quoted: bool = False
    column: int = 0

    @property
    def lower_case(self) -> bool:
        return self.text[:1].islower()


@dataclass(frozen=True, slots=True)
class Mention:
    """`b`, `+b` or `B=true`."""

    name: Name
    state: Name | None = None
    affirmed: bool = False


@dataclass(frozen=True, slots=True)
class Connective:
    kind: Literal["not", "and", "or", "comma"]
    operands: tuple[Phrase, ...]


Phrase = Mention | Connective
Items = tuple[Phrase, ...]


@dataclass(frozen=True, slots=True)
class Call:
    """`P(left | given)`, or a function whose `sides` were separated by semicolons."""

    function: str
    sides: tuple[Items, ...]
    given: Items = ()


@dataclass(frozen=True, slots=True)
class Number:
    """A number with the digits that were written: `28.40%` is `Decimal("0.2840")`."""

    digits: Decimal
    whole: bool  # an integer, which carries no rounding
    scientific: bool = False  # written with `× 10^n`


@dataclass(frozen=True, slots=True)
class Operation:
    """A sum or a product, or one operand to a power. Each operand has its sign or its exponent."""

    kind: Literal["sum", "product"]
    operands: tuple[tuple[int, Expression], ...]


Expression = Number | Operation | Call
