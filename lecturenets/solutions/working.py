"""What each method is given, and what it hands back."""

from dataclasses import dataclass
from fractions import Fraction

from lecturenets.inference.answers import Answer
from lecturenets.inference.engines import Panel
from lecturenets.limits import Limits
from lecturenets.model import Model
from lecturenets.notation.questions import Cell
from lecturenets.solutions.blocks import Block
from lecturenets.solutions.symbols import Symbols

MOST_ROWS = 32


@dataclass(frozen=True, slots=True)
class Task:
    model: Model
    limits: Limits
    order: tuple[int, ...] | None = None

    @property
    def symbols(self) -> Symbols:
        return self.model.derived(Symbols)

    @property
    def panel(self) -> Panel:
        return Panel(self.model, limits=self.limits)


@dataclass(frozen=True, slots=True)
class Working:
    """The steps to a table of probabilities. There is no table if the work was too large to do exactly."""

    blocks: list[Block]
    table: dict[Cell, Fraction] | None


@dataclass(frozen=True, slots=True)
class Worked:
    """The steps to the answer to a whole question."""

    blocks: list[Block]
    answer: Answer | None
