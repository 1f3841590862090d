"""The key to one question: its answer, computed once, and the judging of any number of answers against it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any

from lecturenets.errors import Error, ImpossibleEvidence, TooLarge, listed, shortened
from lecturenets.homework import identities
from lecturenets.homework.grading import Grade, Graded, Rules, grade_number, worst
from lecturenets.homework.mistakes import assignments, structural
from lecturenets.homework.mistakes.matching import Diagnosis
from lecturenets.homework.verdicts import Verdict
from lecturenets.inference import elimination
from lecturenets.inference.answering import answer
from lecturenets.inference.answers import (
    Answer,
    AssignmentAnswer,
    CountAnswer,
    NamesAnswer,
    NumberAnswer,
    TruthAnswer,
)
from lecturenets.inference.engines import Panel
from lecturenets.inference.results import Cells, near
from lecturenets.notation import answers
from lecturenets.notation.answers import Numbers
from lecturenets.notation.arithmetic import Quantity, terms_in
from lecturenets.notation.events import observing, split
from lecturenets.notation.numbers import decimal_text
from lecturenets.notation.questions import Argmax, Blanket, Cell, Probability, Question, Separation, Side
from lecturenets.notation.reading import Reader
from lecturenets.notation.syntax import check_size
from lecturenets.notation.text import clean
from lecturenets.notation.vectors import Vector, without_tex
from lecturenets.notation.writing import question_text, variables_text

_MOST_CELLS_SHOWN = 8


class Unreadable(Error):
    """The answer, not the question, is at fault."""


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise Unreadable(error) from None


@dataclass(frozen=True, slots=True)
class Judgement:
    grade: Grade
    lines: list[str]
    mistakes: list[str] = field(default_factory=list)


class Key:
    def __init__(
        self, panel: Panel, question: Question, rules: Rules | None = None, *, formulas: bool = True
    ) -> None:
        """Without `formulas`, an answer in P(…) terms is wrong: the question asks for a number."""
        self.panel, self.model, self.rules, self.formulas = panel, panel.model, rules or Rules(), formulas
        self.answer = answer(panel, question)
        self._tables: dict[Probability, NumberAnswer] = {}
        self._priors: dict[Probability, Cells] = {}
        self._diagnoses: dict[NumberAnswer, Diagnosis] = {}
        self._chances: dict[Cell, Cells] = {}
        self._line = cache(NumberAnswer.line)

    def judge(self, text: str, claim: str | None = None) -> Verdict:
        """The verdict on the written answer `text`. Nothing in `text` makes this raise but a disagreement."""
        try:
            with reading():
                check_size(text)
                written = without_tex(clean(text)).strip()
                if not written:
                    raise Error("There is no answer. Write QUESTION = ANSWER.")
            judgement = _JUDGES[type(self.answer)](self, self.answer, written)
            lines = judgement.lines
        except Unreadable as error:
            judgement = Judgement("unreadable", [])
            lines = [f"The answer to {self.answer.question} cannot be read. {error}"]
        return Verdict(
            text if claim is None else claim,
            judgement.grade,
            "\n".join(lines),
            judgement.mistakes,
            list(self.panel.agreeing),
            dict(self.panel.skipped),
        )

    def _plain(self, right: bool, written: str, *more: str, notes: bool = True) -> Judgement:
        first, *others = self.answer.lines()
        first = first if right else f"{first}, not {shortened(written)}"
        return Judgement("correct" if right else "wrong", [first, *others, *more, *self.answer.notes * notes])

    def _truth(self, key: TruthAnswer, text: str) -> Judgement:
        with reading():
            written = answers.read_truth(text)
        if written == key.truth:
            return self._plain(True, text)
        # The note on an open path would repeat it, without the reasons.
        return self._plain(
            False, text, *self._paths, notes=key.truth or not isinstance(key.asked, Separation)
        )

    @cached_property
    def _paths(self) -> list[str]:
        assert isinstance(self.answer, TruthAnswer)
        return structural.path_lines(self.answer)

    def _count(self, key: CountAnswer, text: str) -> Judgement:
        with reading():
            text = answers.chain_parts(text)[-1]
            written = answers.read_count(text)
        right = written == key.count
        return self._plain(right, text, *([] if right else structural.count_lines(self.model, written)))

    def _names(self, key: NamesAnswer, text: str) -> Judgement:
        with reading():
            written = answers.read_names(self.model, text)
        if written == set(key.members):
            return self._plain(True, text)
        assert isinstance(key.asked, Blanket)
        reasons = structural.blanket_lines(self.model, key.asked.variable, key.members, written)
        return self._plain(False, f"{{{variables_text(self.model, sorted(written))}}}", *reasons)

    def _assignment(self, key: AssignmentAnswer, text: str) -> Judgement:
        question, best = key.asked, key.best
        with reading():
            written = answers.read_assignment(self.model, question, text)
            # Repeating the evidence is harmless.
            evidence = split(question.given)[0]
            if extra := [
                v for v in written.keys() - set(question.variables) if evidence.get(v) != written[v]
            ]:
                raise Error(
                    f"It gives {listed(self.model.names[v] for v in extra)} a value that is not asked for."
                )
        states = tuple(written[variable] for variable in question.variables)
        if states in best.assignments:
            return self._plain(True, text)
        if states not in self._chances:
            asked = Probability(Side((), observing(written)), Side((), question.given))
            self._chances[states] = elimination.probabilities(self.model, asked, self.panel.limits)
        cells = self._chances[states]
        tied = best.more and near(cells.values[()], best.probability, cells.error + best.error)
        chance = f"The assignment written has probability {decimal_text(cells.values[()])}."
        if not tied and self._own_best and all(written[v] in own for v, own in self._own_best.items()):
            judgement = self._plain(False, text, chance, assignments.SENTENCE)
            return replace(judgement, mistakes=["marginal_argmax"])
        return self._plain(tied, text, chance)

    @cached_property
    def _own_best(self) -> dict[int, set[int]]:
        assert isinstance(self.answer.asked, Argmax)
        return assignments.own_best_states(self.model, self.answer.asked, self.panel.limits)

    def _number(self, key: NumberAnswer, text: str) -> Judgement:
        with reading():
            # A full stop may end the sentence.
            parts = answers.chain_parts(text[:-1] if text.endswith(".") and not text.endswith("..") else text)
        judgement = self._part(key, parts[-1])
        if not self.formulas and judgement.grade == "correct":
            return judgement
        for position, part in enumerate(parts[:-1], start=1):
            try:
                grade = self._part(key, part, step=True).grade
            except (Unreadable, TooLarge):
                continue
            if grade == "wrong" or grade == judgement.grade == "close":
                line = f'The working is first off at part {position}, "{shortened(part)}".'
                return replace(judgement, lines=[*judgement.lines, line])
        if len(parts) > 1 and judgement.grade != "correct":
            return replace(
                judgement,
                lines=[*judgement.lines, "No earlier part was found to be off: check the last step."],
            )
        return judgement

    def _part(self, key: NumberAnswer, text: str, *, step: bool = False) -> Judgement:
        question = key.asked if isinstance(key.asked, Probability) else Probability(Side())
        with reading():
            vector = answers.vector_for(self.model, question, text)
        if any(True for entry in vector.entries for _ in terms_in(entry)):
            if isinstance(key.asked, Probability) and (self.formulas or step):
                return self._identity(question, vector, text)
            return Judgement(
                "wrong", [*key.lines(_MOST_CELLS_SHOWN), "A number was asked for, not a formula in P(…)."]
            )
        with reading():
            numbers = answers.read_numbers(self.model, question, vector)
        table = key if numbers.question == question else self._table(numbers.question)
        return self._numbers(table, numbers, text, diagnose=not step)

    def _numbers(self, key: NumberAnswer, numbers: Numbers, text: str, *, diagnose: bool) -> Judgement:
        truth = key.cells
        graded: dict[Cell, Graded] = {
            cell: grade_number(
                written,
                truth.values[cell],
                self.rules,
                error=truth.error,
                prior=partial(self._prior, key, cell),
            )
            for cell, written in numbers.cells.items()
            if cell in truth.values
        }
        if not graded:
            raise Unreadable("Its condition is impossible, so it has no value.")
        overall = worst(graded.values())
        faulty = [cell for cell, result in graded.items() if result.grade != "correct"]
        single = len(numbers.cells) == 1

        def as_written(cell: Cell) -> str:
            return _written_text(numbers.cells[cell], text * single)

        lines = [
            self._line(key, cell) + (f", not {as_written(cell)}" if faulty else "")
            for cell in (faulty or list(graded))[:_MOST_CELLS_SHOWN]
        ]
        if (more := len(faulty or graded) - _MOST_CELLS_SHOWN) > 0:
            lines.append(f"… and {more:,} more cells.")
        findings = self._diagnosis(key).of(numbers.cells, faulty, as_written) if faulty and diagnose else []
        mistakes = list(dict.fromkeys(mistake for finding in findings for mistake in finding.mistakes))
        if overall.reason and "truncated" not in mistakes:
            lines.append(overall.reason)
        return Judgement(overall.grade, [*lines, *(f.sentence for f in findings), *key.notes], mistakes)

    def _diagnosis(self, key: NumberAnswer) -> Diagnosis:
        if key not in self._diagnoses:
            self._diagnoses[key] = Diagnosis(key, self.panel.limits)
        return self._diagnoses[key]

    def _identity(self, question: Probability, vector: Vector, text: str) -> Judgement:
        with reading():
            if len(vector.entries) > 1:
                raise Error("Write one formula, with whole variables in place of a list.")
            identity = identities.read_identity(
                Reader(self.model, text), question, vector.entries[0], vector.alpha
            )
        try:
            fault = identities.counterexample(self.panel, identity)
        except ImpossibleEvidence as error:
            fault = str(error)
        stated = f"{question_text(self.model, question)} = {shortened(text, 200)}"
        read_as = f"The terms were read as {listed(identities.terms_text(self.panel, identity))}."
        if fault:
            return Judgement("wrong", [f"{stated} does not hold.", fault, read_as])
        return Judgement("correct", [f"{stated} holds for every value.", read_as])

    def _table(self, question: Probability) -> NumberAnswer:
        if question not in self._tables:
            table = answer(self.panel, question)
            assert isinstance(table, NumberAnswer)
            self._tables[question] = table
        return self._tables[question]

    def _prior(self, key: NumberAnswer, cell: Cell) -> Fraction | None:
        question = key.asked
        if not isinstance(question, Probability) or not question.given:
            return None
        if question not in self._priors:
            try:
                self._priors[question] = elimination.probabilities(
                    self.model, Probability(question.target), self.panel.limits
                )
            except TooLarge:
                return None
        return self._priors[question].values[cell[: len(question.target.variables)]]


def _written_text(written: Quantity, text: str) -> str:
    """A number as it was typed, if it stands alone; arithmetic with its value."""
    if written.digits is not None:
        return shortened(text or f"{written.digits:g}")
    return f"{shortened(text)} ({decimal_text(written.value)})" if text else decimal_text(written.value)


_JUDGES: dict[type[Answer], Callable[[Key, Any, str], Judgement]] = {
    TruthAnswer: Key._truth,
    CountAnswer: Key._count,
    NamesAnswer: Key._names,
    AssignmentAnswer: Key._assignment,
    NumberAnswer: Key._number,
}
