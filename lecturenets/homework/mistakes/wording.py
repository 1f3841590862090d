"""Events and numbers as a diagnosis writes them."""

from collections.abc import Sequence
from fractions import Fraction

from lecturenets.errors import Error
from lecturenets.inference.results import FLOAT_ERROR, near
from lecturenets.model import Model
from lecturenets.notation.events import And, Event, Is, Not, conjuncts
from lecturenets.notation.numbers import decimal_text, rounded
from lecturenets.notation.reading import read_event
from lecturenets.notation.writing import event_text

_MOST_PARTS = 8


def _initials(model: Model) -> list[str]:
    """A letter for each variable, as on the slides, if every one reads back as that variable being true."""
    letters = [name[0].lower() for name in model.names]
    try:
        for position, (letter, variable) in enumerate(zip(letters, model.variables, strict=True)):
            if variable.true is None or read_event(model, letter) != Is(position, variable.true):
                return []
    except Error:
        return []
    return letters


def phrase(model: Model, events: Sequence[Event]) -> str:
    """`j, ~m` where initials will do, and otherwise full names."""
    parts = [part for event in events for part in conjuncts(event)]
    letters = model.derived(_initials)
    words = [
        _short(model, letters, part) if letters else event_text(model, part) for part in parts[:_MOST_PARTS]
    ]
    return ", ".join(words + ["…"] * (len(parts) > _MOST_PARTS))


def _short(model: Model, letters: list[str], event: Event, enclosed: bool = False) -> str:
    if isinstance(event, Is):
        return "~" * (event.state != model.variables[event.variable].true) + letters[event.variable]
    if isinstance(event, Not):
        return f"~({_short(model, letters, event.operand)})"
    text = (" and " if isinstance(event, And) else " or ").join(
        [_short(model, letters, operand, True) for operand in event.operands]
    )
    return f"({text})" if enclosed else text


def short(number: Fraction) -> str:
    """Six digits at most, since the number was computed in floats. Nearly 1 is not written as 1."""
    digits = Fraction(rounded(number, 6))
    return decimal_text(number if digits == 1 and not near(digits, number, FLOAT_ERROR) else digits)


def equals(number: Fraction) -> str:
    """`= 0.002` or `≈ 0.0020841`."""
    return f"{'=' if near(Fraction(rounded(number, 6)), number, FLOAT_ERROR) else '≈'} {short(number)}"
