"""Read the `.bn` file: a model as a slide writes it."""

import re
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product

from lecturenets.errors import Error, TooLarge, at, listed, located, shortened, suggestion
from lecturenets.formats.bn_statements import (
    Arrows,
    Declaration,
    Entry,
    NoisyOrLine,
    Statement,
    Vocabulary,
    mention_in,
    statements,
)
from lecturenets.formats.bn_tables import Draft, Joint, fill_from_marginal
from lecturenets.limits import MAX_FILE_BYTES
from lecturenets.model import About, Definition, Model, NoisyOr, build, rows
from lecturenets.model.network import true_state
from lecturenets.notation.arithmetic import evaluate, shares
from lecturenets.notation.names import folded
from lecturenets.notation.text import QUOTED, unquote
from lecturenets.notation.tree import Mention, Name, Phrase
from lecturenets.notation.vectors import read_vector

_WORD = rf"{QUOTED}|[^\s,;:|=\"]+"
_ROW_LABEL = re.compile(rf"[\s,;|]*(?:({_WORD})\s*=\s*(?![\d.]+\s*$))?({_WORD})")
# Only a printed float has this many digits, and it stands for the number that it came from.
_FLOAT_DIGITS = range(15, 18)


def parse_bn(text: str, source: str = "") -> Model:
    """The model in `text`. Errors name `source` and the line."""
    if len(text) > MAX_FILE_BYTES:
        raise TooLarge(f"The model has {len(text):,} characters; the limit is {MAX_FILE_BYTES:,}.")
    found = statements(text, source)
    if not found:
        raise at(source, Error("There is no model here. Write statements such as P(rain) = 0.2."))
    file = _File(Vocabulary(found))
    for statement in found:
        file.read(statement)
    return build(file.definitions(), About(joint=file.joint is not None))


class _File:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.states = vocabulary, vocabulary.states
        self.defined: dict[str, str] = {}  # the variables in order, each with its first place
        self.arrows: dict[str, dict[str, str]] = {}  # child, parent, place
        self.drafts: dict[str, dict[frozenset[str], Draft]] = {}
        self.noisy_ors: dict[str, Definition] = {}
        self.joint: Joint | None = None

    def read(self, statement: Statement) -> None:
        self.place = statement.place
        try:
            if isinstance(statement, Declaration):
                self._define(statement.name)
            elif isinstance(statement, Arrows):
                self._read_arrows(statement)
            elif isinstance(statement, NoisyOrLine):
                self._read_noisy_or(statement)
            elif len(statement.left) > 1:
                self._read_joint_cell(statement)
            else:
                self._read_entry(statement)
        except Error as error:
            raise at(self.place, error) from None

    def _define(self, name: Name) -> str:
        variable = self.vocabulary.variable(name)
        self.defined.setdefault(variable, self.place)
        return variable

    def _read_arrows(self, arrows: Arrows) -> None:
        stages = [[self._define(name) for name in stage] for stage in arrows.stages]
        for parents, children in pairwise(stages):
            for parent, child in product(parents, children):
                self.arrows.setdefault(child, {})[parent] = self.place

    def _read_noisy_or(self, line: NoisyOrLine) -> None:
        variable = self._define(line.name)
        if variable in self.noisy_ors:
            raise Error(f"{variable} is defined twice.")
        numbers = [_one_number(text) for _, text in line.causes]
        # A leak is the chance of the effect with no cause present, in both spellings.
        leak = _one_number(line.leak) if line.leak else Fraction(0)
        table = NoisyOr(tuple(1 - number if line.inhibited else number for number in numbers), leak)
        causes = [self.vocabulary.variable(cause) for cause, _ in line.causes]
        self.noisy_ors[variable] = Definition(variable, self.states[variable], causes, table, self.place)

    def _read_joint_cell(self, entry: Entry) -> None:
        if entry.given or entry.numbers is None:
            raise Error("Put one variable before the bar, or give a joint table with a line for each cell.")
        values = self._one_state_each([self.vocabulary.value(item) for item in entry.left])
        for variable in values:
            self.defined.setdefault(variable, self.place)
        self.joint = self.joint or Joint(tuple(values), self.place, self.states)
        self.joint.add(values, _one_number(entry.numbers))

    def _one_state_each(self, values: list[tuple[str, int | None]]) -> dict[str, int]:
        """As on a slide, a capitalised Boolean beside one number is true."""
        states: dict[str, int] = {}
        for variable, state in values:
            state = true_state(self.states[variable]) if state is None else state
            if state is None:
                raise Error(f"{variable} needs a state here, such as {variable}={self.states[variable][0]}.")
            if variable in states:
                raise Error(f"{variable} appears twice.")
            states[variable] = state
        return states

    def _read_entry(self, entry: Entry) -> None:
        variable, state = self.vocabulary.value(entry.left[0])
        self.defined.setdefault(variable, self.place)
        values = [self.vocabulary.value(item) for item in entry.given]
        parents = tuple(parent for parent, _ in values)
        drafts = self.drafts.setdefault(variable, {})
        draft = drafts.setdefault(frozenset(parents), Draft(variable, parents, self.place, self.states))
        # A bare lower-case name may still be followed by its whole row.
        bare = _is_name(entry.left[0], variable)
        lines = [(self.place, values, entry.numbers)] if entry.numbers else []
        if entry.numbers is None and not entry.rows:
            raise Error(f"The table of {variable} has no rows under it.")
        fixed = {p: s for item, (p, s) in zip(entry.given, values, strict=True) if not _is_name(item, p)}
        for self.place, text in entry.rows:
            lines.append((self.place, *self._split_row(text, parents, fixed)))
        for self.place, row_values, numbers in lines:
            condition = self._one_state_each(row_values)
            cells = self._cells(variable, state, bare, numbers)
            draft.add(tuple(condition[parent] for parent in draft.parents), cells, self.place)

    def _split_row(
        self, text: str, parents: tuple[str, ...], fixed: dict[str, int | None]
    ) -> tuple[list[tuple[str, int | None]], str]:
        values, position = list(fixed.items()), 0
        open_parents = [parent for parent in parents if parent not in fixed]
        for parent in open_parents:
            label = _ROW_LABEL.match(text, position)
            if label is None or label.end() == len(text):
                raise Error(
                    f'The row "{shortened(text)}" needs a state for {listed(open_parents)}, then numbers.'
                )
            if label[1]:
                named = [p for p in open_parents if folded(p) == folded(_word(label[1]).text)]
                if not named:
                    raise Error(f"{label[1]} is not one of this table's parents, {listed(open_parents)}.")
                parent = parent if parent in named else named[0]
            values.append((parent, self._row_state(parent, _word(label[2]))))
            position = label.end()
        return values, text[position:].lstrip(" ,;:|=").replace("|", " ").strip()

    def _row_state(self, parent: str, word: Name) -> int:
        """In a row, `b` and `~b` are values too."""
        stem = word.text.lstrip("~¬!")
        states = self.states[parent]
        true = true_state(states)
        if true is not None and not word.quoted and word.text not in states:
            is_truth_word = stem == word.text and folded(stem) in ("t", "f", "true", "false", "yes", "no")
            if stem and not is_truth_word and folded(parent).startswith(folded(stem)):
                return 1 - true if (len(word.text) - len(stem)) % 2 else true
        return self.vocabulary.state(parent, word)

    def _cells(self, variable: str, state: int | None, bare: bool, text: str) -> dict[int, Fraction]:
        states = self.states[variable]
        whole = state is None or bare
        numbers, labels = _numbers(text, len(states) if state is None else 1, len(states) if whole else 1)
        if labels and whole:
            cells = {
                self._row_state(variable, _word(label)): p for label, p in zip(labels, numbers, strict=True)
            }
            if len(cells) < len(numbers):
                raise Error(f"A state of {variable} is labelled twice.")
            return cells
        if state is not None and len(numbers) == 1 and not labels:
            return {state: numbers[0]}
        if not whole or len(numbers) > len(states):
            raise Error(
                f"There are {len(numbers)} numbers here, but {variable} needs {len(states) if whole else 1}."
            )
        if len(numbers) == 1 and true_state(states) == 1:
            raise Error(f"One number could be {variable}={states[0]} or {variable}={states[1]}. Give both.")
        return dict(enumerate(numbers))

    def definitions(self) -> list[Definition]:
        if self.joint is not None:
            return self._joint_definitions(self.joint)
        has_numbers = bool(self.drafts or self.noisy_ors)
        definitions = []
        for variable, place in self.defined.items():
            arrows = self.arrows.get(variable, {})
            definition = self._numbered(variable) if has_numbers else None
            if has_numbers and definition is None:
                raise at(place, Error(f"{variable} has no probabilities. Add P({variable}) or its table."))
            definition = definition or Definition(
                variable, self.states[variable], list(arrows), None, next(reversed(arrows.values()), place)
            )
            for parent in arrows.keys() - set(definition.parents):
                raise at(arrows[parent], Error(f"{parent} -> {variable}, but its table has no {parent}."))
            for cause in definition.parents:
                if cause not in self.defined:
                    raise at(definition.place, self._undefined(str(cause)))
            definitions.append(definition)
        return definitions

    def _undefined(self, parent: str) -> Error:
        hint = suggestion(parent, self.defined) or f" Add P({parent}) or its table. Names here are whole."
        return Error(f"{parent} has no probabilities.{hint}")

    def _numbered(self, variable: str) -> Definition | None:
        drafts = list(self.drafts.get(variable, {}).values())
        if variable in self.noisy_ors:
            if drafts:
                raise at(drafts[0].place, Error(f"{variable} has both a noisy-OR and a table."))
            return self.noisy_ors[variable]
        if len(drafts) > 1:
            drafts = [self._with_marginal(drafts)]
        if not drafts:
            return None
        draft = drafts[0]
        for parent in draft.parents:
            if parent not in self.defined:
                raise at(draft.place, self._undefined(parent))
        return Definition(variable, self.states[variable], draft.parents, draft.table(), draft.place)

    def _with_marginal(self, drafts: list[Draft]) -> Draft:
        marginal, child = sorted(drafts[:2], key=lambda draft: len(draft.parents))
        two_nodes = len(self.defined) == len(drafts) == 2 and (len(marginal.parents), len(child.parents)) == (
            0,
            1,
        )
        prior = self.drafts.get(child.parents[0], {}).get(frozenset()) if two_nodes else None
        if prior is None:
            first, second = (listed(draft.parents) or "nothing" for draft in drafts[:2])
            message = (
                f"{child.variable} is conditioned on {second} here, but on {first} at {drafts[0].place}."
            )
            raise at(drafts[1].place, Error(message))
        with located(marginal.place):
            fill_from_marginal(child, marginal, prior)
        return child

    def _joint_definitions(self, joint: Joint) -> list[Definition]:
        others = {*self.drafts, *self.noisy_ors, *self.arrows, *(self.defined.keys() - set(joint.variables))}
        with located(joint.place):
            if others:
                raise Error(
                    f"A joint table is the whole model, but there is more about {listed(sorted(others))}."
                )
            return joint.definitions()


def _is_name(item: Phrase, variable: str) -> bool:
    """Whether an item is just the variable's name, in either case."""
    plain = isinstance(item, Mention) and item.state is None and not item.affirmed
    return plain and folded(mention_in(item).name.text) == folded(variable)


def _word(text: str) -> Name:
    return Name(unquote(text), True) if re.fullmatch(QUOTED, text) else Name(text)


def _one_number(text: str) -> Fraction:
    numbers, labels = _numbers(text, 1, 1)
    if len(numbers) != 1 or labels:
        raise Error(f'One number is needed here, not "{shortened(text)}".')
    return numbers[0]


@lru_cache(maxsize=4096)
def _numbers(text: str, expected: int, most: int) -> tuple[tuple[Fraction, ...], tuple[str, ...]]:
    vector = read_vector(text, lambda length: expected - 1 <= length <= expected, spaced=most > 1)
    quantities = [evaluate(entry) for entry in vector.entries]
    numbers = tuple(quantity.value for quantity in (shares(quantities) if vector.alpha else quantities))
    if any(not 0 <= number <= 1 for number in numbers):
        raise Error(f'"{shortened(text)}" has a number outside 0 to 1.')
    written = [quantity.digits for quantity in quantities if quantity.digits is not None]
    printed = any(len(digits.as_tuple().digits) in _FLOAT_DIGITS for digits in written)
    if printed and len(written) == len(numbers) and all(n == 0 or float(n) > 0 for n in numbers):
        numbers = rows.recovered(tuple(map(float, numbers)))
    return numbers, vector.labels
