"""The table of results: its columns, its file and its text."""

from pathlib import Path
from typing import Any

from lecturenets.formats.files import write_text


def write_csv(frame: Any, path: Path) -> None:
    write_text(path, frame.to_csv(index=False, float_format=_number, lineterminator="\n"))


def _number(value: float) -> str:
    """Counts in full, as far as a float holds them, and measurements to six digits."""
    return f"{value:.0f}" if value.is_integer() and value < 2**53 else f"{value:.6g}"
