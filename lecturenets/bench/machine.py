"""The versions and hardware that a measurement was taken with."""

import platform
from datetime import date
from importlib.metadata import version
from pathlib import Path

import psutil

from lecturenets import __version__


def description(*packages: str) -> dict[str, str | int | float]:
    """Columns for a table of results, with the versions of NumPy, pgmpy and the other `packages`."""
    return {
        "date": date.today().isoformat(),
        "lecturenets": __version__,
        "python": platform.python_version(),
        **{package: version(package) for package in ("numpy", "pgmpy", *packages)},
        "system": f"{platform.system()} {platform.machine()}",
        "processor": _processor(),
        "cores": psutil.cpu_count() or 1,
        "memory_gib": round(psutil.virtual_memory().total / 2**30, 1),
    }


def _processor() -> str:
    # On Linux, `platform` knows only the architecture.
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())
