"""Sort the lines of a `.bn` file into statements, and find the variables and states that they name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from lecturenets.errors import Error, at, listed, shortened
from lecturenets.limits import check_variables
from lecturenets.model import BOOLEAN
from lecturenets.model.network import true_state
from lecturenets.notation.claims import split_claim
from lecturenets.notation.names import folded, state_index
from lecturenets.notation.syntax import parse_items, parse_question
from lecturenets.notation.text import QUOTED, numbered_lines, split_outside, unquote
from lecturenets.notation.tree import Call, Connective, Items, Mention, Name, Phrase

ARROW = r"-+>|→|⟶"
_PROBABILITY = re.compile(r"\$*\s*(?:\\[a-z]+\{Pr?\}|\\?[Pp](?:r|rob)?)\s*(?:\\left\s*)?[(\[](?!\d+,\d+\])")
_NOISY_OR = re.compile(rf"((?:{QUOTED}|[^=])+)=\s*noisy[-_ ]?or(_inhibited)?\s*\((.*)\)", re.IGNORECASE)
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


@dataclass(frozen=True, slots=True)
class Declaration:
    place: str
    name: Name
    states: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Arrows:
    place: str
    stages: tuple[tuple[Name, ...], ...]  # `A, B -> C` has two stages


@dataclass(frozen=True, slots=True)
class Entry:
    """`P(…) = numbers`, or `P(…):` with the rows under it."""

    place: str
    left: Items
    given: Items
    numbers: str | None
    rows: list[tuple[str, str]] = field(default_factory=list)  # place and text


@dataclass(frozen=True, slots=True)
class NoisyOrLine:
    place: str
    name: Name
    causes: tuple[tuple[Name, str], ...]
    leak: str | None
    inhibited: bool


Statement = Declaration | Arrows | Entry | NoisyOrLine


def statements(text: str, source: str) -> list[Statement]:
    found: list[Statement] = []
    table, table_indent = None, 0
    for number, line in numbered_lines(text):
        place, stripped = f"{source}:{number}" if source else f"line {number}", line.lstrip()
        indent = len(line) - len(stripped)
        try:
            statement = _statement(place, stripped, table is not None, indent > table_indent)
        except Error as error:
            raise at(place, error) from None
        if statement is None:
            assert table is not None
            table.rows.append((place, stripped))
        else:
            found.append(statement)
            table = statement if isinstance(statement, Entry) and statement.numbers is None else None
            table_indent = indent
    return found


def _statement(place: str, line: str, in_table: bool, indented: bool) -> Statement | None:
    """None for a row of the table above."""
    if _PROBABILITY.match(line):
        return _entry(place, line)
    if "(" in line and (noisy_or := _NOISY_OR.fullmatch(line)):
        return _noisy_or(place, noisy_or)
    if re.search(ARROW, line) and len(stages := split_outside(line, ARROW)) > 1:
        return Arrows(place, tuple(tuple(map(_name, split_outside(stage, ","))) for stage in stages))
    if in_table and (indented or ":" not in line):
        return None
    name, *states = split_outside(line, ":")
    if len(states) == 1:
        return Declaration(place, _name(name), _states(states[0]))
    if states or re.search(r"[=(]|\d\.\d|\w\s+\w", re.sub(QUOTED, "", line)):
        raise Error(
            f'"{shortened(line)}" is not a statement. Write one such as P(rain) = 0.2, '
            "Weather: sun, rain, or A -> B."
        )
    return Arrows(place, (tuple(map(_name, split_outside(line, ","))),))


def _entry(place: str, line: str) -> Entry:
    header = line.endswith((":", ")"))
    question, numbers = split_claim(line.removesuffix(":"))
    if not (numbers or header):
        parse_question(question)
        raise Error(f"{shortened(question)} has no number.")
    call: Call = parse_question(question)
    return Entry(
        place, tuple(_listed_items(call.sides[0])), tuple(_listed_items(call.given)), numbers or None
    )


def _listed_items(items: Items) -> Iterator[Phrase]:
    for item in items:
        if isinstance(item, Connective) and item.kind in ("and", "comma"):
            yield from _listed_items(item.operands)
        elif isinstance(item, Mention) or (item.kind == "not" and isinstance(item.operands[0], Mention)):
            yield item
        else:
            raise Error("A model gives probabilities of plain values, joined by commas only.")


def _noisy_or(place: str, match: re.Match[str]) -> NoisyOrLine:
    causes, leaks = [], []
    # A comma between digits is a decimal comma, since a name follows each real separator.
    for piece in split_outside(match[3], r";|,(?!\d+\s*(?:[,;%]|$))") if match[3].strip() else ():
        parts = split_outside(piece, "[:=]")
        if len(parts) != 2:
            raise Error(f'"{shortened(piece)}" is not a cause with its number, such as Flu: 0.8.')
        if parts[0].lower() == "leak":
            leaks.append(parts[1])
        else:
            causes.append((_name(parts[0]), parts[1]))
    if len(leaks) > 1:
        raise Error("The leak is given twice.")
    return NoisyOrLine(place, _name(match[1].strip()), tuple(causes), next(iter(leaks), None), bool(match[2]))


def _name(text: str) -> Name:
    if _PLAIN_NAME.fullmatch(text):
        return Name(text)
    if not text:
        raise Error("A name is missing.")
    match parse_items(text):
        case (Mention(name, None, False),):
            return name
    raise Error(f'"{shortened(text)}" is not a name. Put it in quotes.')


def _states(text: str) -> tuple[str, ...]:
    if text[:1] + text[-1:] in ("{}", "<>", "⟨⟩", "[]"):
        text = text[1:-1]
    states = []
    for word in split_outside(text, "[,;]"):
        quoted = re.fullmatch(QUOTED, word)
        if not quoted and not re.fullmatch(r"""[^\s"<>()[\]{}]+""", word):
            raise Error(f'"{shortened(word)}" is not one state. Separate states with commas, or quote it.')
        states.append(unquote(word) if quoted else word)
    return tuple(states)


def mention_in(phrase: Phrase) -> Mention:
    inner = phrase if isinstance(phrase, Mention) else phrase.operands[0]
    assert isinstance(inner, Mention), "an entry holds only values and their negations"
    return inner


class Vocabulary:
    """The variables of a file and their states. Names are whole, and case counts only in quotes."""

    def __init__(self, found: list[Statement]) -> None:
        names = [(statement.place, *pair) for statement in found for pair in _names_in(statement)]
        self._quoted: dict[str, set[str]] = defaultdict(set)
        for _, name, _ in names:
            if name.quoted:
                self._quoted[folded(name.text)].add(name.text)
        declared = [statement for statement in found if isinstance(statement, Declaration)]
        # `+x` and `-x` are the state x and its negation.
        self._owners: dict[str, list[Declaration]] = defaultdict(list)
        for declaration in declared:
            for state in declaration.states:
                self._owners[state.removeprefix("+")].append(declaration)
        self._shown: dict[str, str] = {}
        for _, name, bare in sorted(names, key=lambda item: item[1].lower_case):
            if not (bare and name.text in self._owners):
                first = name.text[:1].upper()
                shown = (first if folded(first) == folded(name.text[:1]) else name.text[:1]) + name.text[1:]
                self._shown.setdefault(folded(name.text), shown)
        check_variables(len(self._shown))
        self.states: dict[str, tuple[str, ...]] = defaultdict(lambda: BOOLEAN)
        for declaration in declared:
            if (variable := self.variable(declaration.name)) in self.states:
                raise at(declaration.place, Error(f"The states of {variable} are declared twice."))
            self.states[variable] = declaration.states

    def variable(self, name: Name) -> str:
        key = folded(name.text)
        quoted = self._quoted.get(key, ())
        if name.quoted or name.text in quoted:
            return name.text
        if len(quoted) > 1:
            raise Error(f'"{name.text}" could be {listed(sorted(quoted), "or")}. Quote the one you mean.')
        return next(iter(quoted), None) or self._shown[key]

    def value(self, phrase: Phrase) -> tuple[str, int | None]:
        """The variable that `phrase` names, and its state; None for the whole variable."""
        mention = mention_in(phrase)
        name, negated = mention.name, phrase is not mention
        state: int | None = None
        if folded(name.text) not in self._shown:
            variable, state = self._bare_state(name.text)
        else:
            variable = self.variable(name)
            states = self.states[variable]
            if mention.state is not None:
                state = self.state(variable, mention.state)
            elif negated or mention.affirmed or name.lower_case:
                state = true_state(states)
        if negated or mention.affirmed:
            if state is None or (negated and len(self.states[variable]) != 2):
                raise Error(f"{variable} is not Boolean. Name its state, as in {variable}=….")
            state = 1 - state if negated else state
        return variable, state

    def state(self, variable: str, name: Name) -> int:
        try:
            return state_index(variable, self.states[variable], name)
        except Error as error:
            undeclared = self.states[variable] is BOOLEAN
            advice = f' To give it others, add a line "{variable}: {name.text}, …".' if undeclared else ""
            raise Error(f"{error}{advice}") from None

    def _bare_state(self, text: str) -> tuple[str, int]:
        owners = [self.variable(declaration.name) for declaration in self._owners[text]]
        if len(owners) > 1:
            raise Error(f'"{text}" is a state of {listed(owners)}. Write {owners[0]}={text}.')
        states = self.states[owners[0]]
        return owners[0], states.index(text if text in states else f"+{text}")


def _names_in(statement: Statement) -> Iterator[tuple[Name, bool]]:
    """Each name, and whether it stands bare, where it may be a state."""
    if isinstance(statement, Entry):
        for mention in map(mention_in, statement.left + statement.given):
            yield mention.name, mention.state is None and statement.numbers is not None
    elif isinstance(statement, Arrows):
        yield from ((name, False) for stage in statement.stages for name in stage)
    else:
        yield statement.name, False
        if isinstance(statement, NoisyOrLine):
            yield from ((cause, False) for cause, _ in statement.causes)
