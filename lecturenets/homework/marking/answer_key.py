"""The answer key: every question with its worked solution."""

from lecturenets.errors import TooLarge
from lecturenets.homework.marking.assignment import Assignment, Task
from lecturenets.homework.marking.results import points_text
from lecturenets.solutions.blocks import say
from lecturenets.solutions.document import Solution, joined
from lecturenets.solutions.explaining import explain


def answer_key(assignment: Assignment) -> Solution:
    sections = [(_heading(task), _solution(task)) for task in assignment.tasks]
    return joined(f"{assignment.title}: answer key", sections)


def _heading(task: Task) -> str:
    return f"{task.name} ({points_text(task.points)} point{'s' * (task.points != 1)})"


def _solution(task: Task) -> Solution:
    key = task.key
    try:
        return explain(key.model, key.answer.asked, limits=key.panel.limits)
    except TooLarge as error:
        lines = [*key.answer.lines(), f"The working is left out. {error}"]
        return Solution(key.answer.question, tuple(map(say, lines)), key.answer.value)
