"""Times, sizes and counts, as tables and axes show them."""

_TIME = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))
_MEMORY = ((2.0**30, "GiB"), (2.0**20, "MiB"), (2.0**10, "KiB"), (1.0, "B"))


def _scaled(value: float, units: tuple[tuple[float, str], ...]) -> str:
    scale, unit = next((pair for pair in units if value >= 0.9995 * pair[0]), units[-1])
    return f"{float(f'{value / scale:.3g}'):g} {unit}"


def time_text(seconds: float) -> str:
    return _scaled(seconds, _TIME)


def memory_text(count: float) -> str:
    return _scaled(count, _MEMORY)


def count_text(count: float) -> str:
    if count > 1e308:
        return "> 1e308"
    return f"{count:,.0f}" if count < 1e7 else f"{count:.1e}".replace("e+0", "e").replace("+", "")
