"""The key to one question: its answer, computed once, and the judging of any number of answers against it."""

from collections.abc import Callable
from functools import partial

from lecturenets.errors import Error
from lecturenets.homework.discrete_judges import AssignmentJudge, TruthJudge, judge_count, judge_names
from lecturenets.homework.grading import Rules
from lecturenets.homework.judgements import Judgement, Unreadable, reading
from lecturenets.homework.number_judge import NumberJudge
from lecturenets.homework.verdicts import Verdict
from lecturenets.inference.answering import answer
from lecturenets.inference.answers import (
    AssignmentAnswer,
    CountAnswer,
    NamesAnswer,
    NumberAnswer,
    TruthAnswer,
)
from lecturenets.inference.engines import Panel
from lecturenets.notation.questions import Question
from lecturenets.notation.syntax import check_size
from lecturenets.notation.text import clean
from lecturenets.notation.vectors import without_tex


class Key:
    def __init__(
        self, panel: Panel, question: Question, rules: Rules | None = None, *, formulas: bool = True
    ) -> None:
        """Without `formulas`, an answer in P(…) terms is wrong: the question asks for a number."""
        self.panel, self.model, self.rules = panel, panel.model, rules or Rules()
        self.answer = answer(panel, question)
        self._judge = self._judge_for_answer(formulas)

    def _judge_for_answer(self, formulas: bool) -> Callable[[str], Judgement]:
        match self.answer:
            case TruthAnswer():
                return TruthJudge(self.answer)
            case CountAnswer():
                return partial(judge_count, self.model, self.answer)
            case NamesAnswer():
                return partial(judge_names, self.model, self.answer)
            case AssignmentAnswer():
                return AssignmentJudge(self.panel, self.answer)
        assert isinstance(self.answer, NumberAnswer)
        return NumberJudge(self.panel, self.answer, self.rules, formulas)

    def judge(self, text: str, claim: str | None = None) -> Verdict:
        """The verdict on the written answer `text`. Nothing in `text` makes this raise but a disagreement."""
        try:
            with reading():
                check_size(text)
                written = without_tex(clean(text)).strip()
                if not written:
                    raise Error("There is no answer. Write QUESTION = ANSWER.")
            judgement = self._judge(written)
        except Unreadable as error:
            judgement = Judgement(
                "unreadable", [f"The answer to {self.answer.question} cannot be read. {error}"]
            )
        return Verdict(
            text if claim is None else claim,
            judgement.grade,
            "\n".join(judgement.lines),
            judgement.mistakes,
            list(self.panel.agreeing),
            dict(self.panel.skipped),
        )
