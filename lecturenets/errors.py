"""The errors that a user can cause."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class Error(ValueError):
    """Bad input. The message says what was read, why it fails and what to type."""


class ImpossibleEvidence(Error):
    """The evidence has probability zero, so nothing can be conditioned on it."""


class TooLarge(Error):
    """The work would pass a limit. The message says what would be needed."""


class Disagreement(Error):
    """Two methods gave different answers, so neither can be trusted."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place`, such as `hw3.bn:7`, in front of any error raised inside."""
    try:
        yield
    except Error as error:
        raise at(place, error) from None


def at(place: str, error: Error) -> Error:
    """The same error with `place` in front of its message."""
    return type(error)(f"{place}: {error}") if place else error


def listed(items: Iterable[object], conjunction: str = "and", most: int = 8) -> str:
    """`A, B and C`, cut short after `most` items."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def shortened(text: str, most: int = 60) -> str:
    """As much of a user's text as fits in a message."""
    return text if len(text) <= most else text[: most - 1] + "…"


def suggestion(typed: str, choices: Iterable[str]) -> str:
    """` Did you mean Alarm?` when some choice is near what was typed, and otherwise nothing."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    near = get_close_matches(typed.lower()[:100], by_lower_case, n=3, cutoff=0.7)
    return f" Did you mean {listed((by_lower_case[name] for name in near), 'or')}?" if near else ""
