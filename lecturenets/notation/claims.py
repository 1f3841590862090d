"""Claims and answer sheets: where the question ends and the answer begins."""

import re
from dataclasses import dataclass

from lecturenets.errors import Error
from lecturenets.notation.syntax import check_size
from lecturenets.notation.text import clean, numbered_lines, split_outside
from lecturenets.notation.vectors import without_tex

EQUALS = r"[≈≃≅]|~=|(?<!!)==?"
_INFIX = re.compile(r"[⊥⟂⫫]|_\|\|?_|\\perp|\\bot|\\indep")
# `2b)`, `(a)`, `q1:`, `3.`, `Question 4:`, or a bare `1.2` before a question.
_LABEL = re.compile(
    r"\s*(?:[-*•]\s+)?(?:"
    r"(?P<bare>[Qq]?\d[\w.]{0,8})(?<!\.)\s+(?=[A-Za-z]\w*\()"
    r"|[(\[](?P<enclosed>[\w.]{1,12})[)\]](?=\s+[^\s=*×/+⊥_-])"
    r"|(?P<open>(?:[A-Za-z]+ (?=\d))?\w[\w.-]{0,30}?(?: ?\(\w{1,4}(?=\))|\(\w{1,4}\)(?=[.:]))?)"
    r"(?:\)[.:]?|:|\.(?!\d))(?!\s*(?:[=≈]|\w+\)))"
    r")\s*"
)
# The part in `1. (a)` or `1) a)`.
_PART = re.compile(r"\s*(\d{1,3})[.)] +\(?([a-z]{1,3})\) +")


@dataclass(frozen=True, slots=True)
class SheetLine:
    number: int
    label: str  # empty when the line has none
    text: str


def split_claim(claim: str) -> tuple[str, str]:
    """The question and the answer of `QUESTION = ANSWER`. The answer is empty if there is none."""
    if not isinstance(claim, str):
        raise Error(f'A claim is text, such as "P(b | j, m) = 0.284", not {type(claim).__name__}.')
    text = without_tex(clean(claim))
    parts = split_outside(text, EQUALS)
    # `B ⊥ E | A=true = yes` has no brackets to keep its own equals signs inside.
    count = max(len(parts) - 1, 1) if _INFIX.search(parts[0]) else 1
    question = "=".join(parts[:count])
    check_size(question)
    return question, "=".join(parts[count:])


def sheet_lines(text: str) -> list[SheetLine]:
    """The lines of an answer sheet, without comments and with their labels apart."""
    lines = []
    for number, line in numbered_lines(text):
        match = _LABEL.match(line)
        label = match and (match["bare"] or match["enclosed"] or match["open"])
        if part := _PART.match(line):
            lines.append(SheetLine(number, part[1] + part[2], line[part.end() :]))
        # In `P(b)` and `blanket(A)` the brackets belong to the question.
        elif match and label and ("(" not in label or any(map(str.isdigit, label.partition("(")[0]))):
            label += ")" * (label.count("(") - label.count(")"))
            lines.append(SheetLine(number, label, line[match.end() :]))
        else:
            lines.append(SheetLine(number, "", re.sub(r"^\s*(?:[*•]\s+|-\s+(?=\D))?", "", line)))
    return lines
