"""The worked solution to a question."""

from collections.abc import Sequence

from lecturenets.inference.answering import answer
from lecturenets.limits import DEFAULT_LIMITS, Limits
from lecturenets.model import Model
from lecturenets.notation.questions import Probability, Question
from lecturenets.solutions.blocks import Block, Heading, Result, say
from lecturenets.solutions.document import Solution
from lecturenets.solutions.methods.enumeration import by_enumeration
from lecturenets.solutions.working import Task


def explain(
    model: Model,
    question: Question,
    method: str | None = None,
    order: Sequence[int] | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Solution:
    task = Task(model, limits)
    found = answer(task.panel, question)
    blocks: list[Block] = by_enumeration(task, question).blocks if isinstance(question, Probability) else []
    blocks += [Heading("Answer"), Result(found.lines()), *map(say, found.notes)]
    return Solution(found.question, tuple(blocks), found.value, found.fraction)
