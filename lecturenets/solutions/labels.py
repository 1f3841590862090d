"""Probabilities short enough for a square of a grid or the end of a bar."""


def chance_text(chance: float, places: int = 3) -> str:
    """`0.310`. Only what is impossible or certain reads as `0` or `1`."""
    if chance in (0, 1):
        return f"{chance:.0f}"
    least = 10.0**-places
    if chance < least:
        return f"{chance:.1e}".replace("e-0", "e-")
    if chance > 1 - least:
        return f">{1 - least:.{places}f}"
    # A small chance keeps two significant digits.
    return f"{chance:.{places + (chance < 10 * least)}f}"
