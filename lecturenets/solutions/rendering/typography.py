"""What LaTeX and HTML set differently from plain text."""

import re

_SQUARE = re.compile(r"([A-Za-z])_(\d+)_(\d+)", re.ASCII)


def subscripted(name: str) -> tuple[str, str]:
    """`P_1_3` as its letter and `1,3`. Any other name has no subscript."""
    match = _SQUARE.fullmatch(name)
    return (match[1], f"{match[2]},{match[3]}") if match else (name, "")


def with_powers(number: str, raised: str) -> str:
    """`2^12` and `1.5e-12` with their exponents put into the replacement pattern `raised`."""
    return re.sub(r"\^(-?\d+)", raised, re.sub(r"e(?=-?\d)", " × 10^", number))
