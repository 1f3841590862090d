"""Probabilities short enough for a square of a grid or the end of a bar."""


def chance_text(chance: float) -> str:
    """`0.310`, with at least two significant digits. Nothing is rounded to `0` or `1`."""
    if chance in (0, 1):
        return f"{chance:.0f}"
    if chance < 0.000995:
        return f"{chance:.1e}".replace("e-0", "e-")
    if chance < 0.00995:
        return f"{chance:.4f}"
    return f"{chance:.3f}" if chance < 0.9995 else ">0.999"
