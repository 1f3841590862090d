"""A page measured in points, with the few marks that the pictures are made of."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from lecturenets.solutions.drawing.geometry import Box, Point, Size

# Blue and orange stay apart for colour-blind readers.
INK, GREY, FAINT, WHITE = "#1c2733", "#566573", "#e6eaee", "#ffffff"
BLUE, PALE_BLUE = "#2f6fb0", "#dceaf7"
ORANGE, PALE_ORANGE = "#c96a0a", "#fde3c0"

_MARGIN = 14.0
_DPI, _MOST_PIXELS, _LONGEST_SIDE = 200, 36e6, 30_000
_NOTEBOOK_DPI = 90
_HEAD_LENGTH, _HEAD_WIDTH = 9.0, 7.0
_BEND = 18.0
# For the scripts that matplotlib's own font lacks.
_WIDE_FONTS = ("Noto Sans CJK SC", "Microsoft YaHei", "Malgun Gothic", "Hiragino Sans", "Arial Unicode MS")


@dataclass(frozen=True)
class Font:
    size: float
    colour: str = INK
    bold: bool = False

    def width(self, text: str) -> float:
        return _width(_printable(text), self)


TITLE, NAME, BODY, NOTE = Font(14, bold=True), Font(12, bold=True), Font(10.5), Font(9.5, GREY)


@cache
def _properties(font: Font) -> FontProperties:
    installed = set(fontManager.get_font_names())
    family = ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in installed)]
    return FontProperties(
        family=family, style="normal", weight="bold" if font.bold else "normal", size=font.size
    )


@lru_cache(maxsize=4096)
def _width(text: str, font: Font) -> float:
    return text_to_path.get_text_width_height_descent(text, _properties(font), ismath=False)[0]


def _printable(text: str) -> str:
    """A line break would leave its box, and a control character would spoil an SVG file."""
    return "".join(character if character.isprintable() else " " for character in text)


class Picture(Figure):
    """A figure that a notebook shows even though pyplot does not know of it."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        data = io.BytesIO()
        self.savefig(data, format="png", dpi="figure")
        return data.getvalue(), {"width": round(self.get_figwidth() * _NOTEBOOK_DPI)}


class Canvas:
    """Room for a drawing of `size`, between a title and some notes. Later marks cover earlier ones."""

    def __init__(self, size: Size, title: str = "", notes: Sequence[str] = ()) -> None:
        head, foot = 30.0 * bool(title), 14.0 * len(notes) + 10 * bool(notes)
        width = max(size[0], TITLE.width(title), *map(NOTE.width, notes)) + 2 * _MARGIN
        height = head + size[1] + foot + 2 * _MARGIN
        dpi = min(
            _DPI, 72 * math.sqrt(_MOST_PIXELS / (width * height)), 72 * _LONGEST_SIDE / max(width, height)
        )
        self.figure = Picture((width / 72, height / 72), int(dpi), facecolor=WHITE)
        self.figure.set_layout_engine("none")
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        self.axes.set_xlim((size[0] - width) / 2, (size[0] + width) / 2)
        self.axes.set_ylim(size[1] + foot + _MARGIN, -head - _MARGIN)
        self.text((size[0] / 2, 8 - head), title, TITLE)
        for line, note in enumerate(notes):
            self.text((size[0] / 2, size[1] + 18 + 14 * line), note, NOTE)

    def _add(self, artist: Any) -> None:
        artist.set(zorder=1, clip_on=False)
        self.axes.add_artist(artist)

    def text(self, at: Point, text: str, font: Font = BODY, align: str = "center") -> None:
        """One line, whose middle is at the height of `at`. It is never read as mathematics."""
        if text:
            style: dict[str, Any] = {"fontproperties": _properties(font), "ha": align, "va": "baseline"}
            baseline = at[1] + 0.36 * font.size
            self._add(
                Text(
                    at[0],
                    baseline,
                    _printable(text),
                    color=font.colour,
                    parse_math=False,
                    usetex=False,
                    **style,
                )
            )

    def box(
        self, box: Box, fill: str = "none", edge: str = "none", radius: float = 0, line: float = 1.2
    ) -> None:
        corner, shape = (box.left, box.top), f"round,pad=0,rounding_size={radius}"
        self._add(FancyBboxPatch(corner, box.width, box.height, shape, fc=fill, ec=edge, lw=line))

    def line(self, points: Sequence[Point], colour: str = GREY, width: float = 1.3) -> None:
        """A line through `points`, with its bends rounded."""
        vertices, codes = [points[0]], [Path.MOVETO]
        for (before, bend), (_, after) in pairwise(pairwise(points)):
            vertices += [_toward(bend, before, _BEND), bend, _toward(bend, after, _BEND)]
            codes += [Path.LINETO, Path.CURVE3, Path.CURVE3]
        path = Path([*vertices, points[-1]], [*codes, Path.LINETO])
        self._add(PathPatch(path, fill=False, ec=colour, lw=width))

    def arrow(self, points: Sequence[Point]) -> None:
        tip = points[-1]
        # A last stretch too short for the head would turn it away from its shaft.
        shaft = [point for point in points[:-1] if math.dist(point, tip) >= 2 * _HEAD_LENGTH]
        x, y = _toward(tip, shaft[-1], _HEAD_LENGTH)
        dx, dy = (
            (end - start) * _HEAD_WIDTH / _HEAD_LENGTH / 2 for start, end in zip((x, y), tip, strict=True)
        )
        self.line([*shaft, (x, y)])
        self._add(Polygon([tip, (x - dy, y + dx), (x + dy, y - dx)], fc=GREY, ec=GREY, lw=0.5))


def _toward(start: Point, end: Point, distance: float) -> Point:
    """The point that far along the way, or halfway if that comes first."""
    share = min(0.5, distance / math.dist(start, end))
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
