"""Points and boxes, measured in printer's points with y growing downward."""

from __future__ import annotations

from dataclasses import dataclass

Point = tuple[float, float]
Size = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: Point, size: Size) -> Box:
        return cls(centre[0] - size[0] / 2, centre[1] - size[1] / 2, *size)

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    def moved(self, x: float, y: float) -> Box:
        return Box(self.left + x, self.top + y, self.width, self.height)

    def transposed(self) -> Box:
        return Box(self.top, self.left, self.height, self.width)

    def is_near(self, start: Point, end: Point, margin: float) -> bool:
        """Whether the straight line from `start` to `end` enters this box or the margin round it."""
        enters, leaves = 0.0, 1.0
        for first, last, low, high in zip(
            start, end, (self.left, self.top), (self.right, self.bottom), strict=True
        ):
            if max(first, last) < low - margin or min(first, last) > high + margin:
                return False
            if first != last:
                times = [(side - first) / (last - first) for side in (low - margin, high + margin)]
                enters, leaves = max(enters, min(times)), min(leaves, max(times))
        return enters <= leaves
