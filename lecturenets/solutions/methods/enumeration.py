"""Enumeration: the sum over the hidden variables, moved inward and evaluated as a tree."""

from collections.abc import Iterator
from functools import partial
from math import prod

from lecturenets.errors import TooLarge
from lecturenets.inference.enumeration import Sum
from lecturenets.limits import amount
from lecturenets.notation.questions import Probability, Side
from lecturenets.solutions.blocks import Block, Heading, Line, Outline, cut, equation, inline, say
from lecturenets.solutions.expression_tree import Node, recorded
from lecturenets.solutions.formulas import Atom, Math, math, number, plus, separated, times
from lecturenets.solutions.goals import goal_of
from lecturenets.solutions.methods.normalising import bound_variables, roles, solved
from lecturenets.solutions.symbols import probability
from lecturenets.solutions.working import Task, Working


def by_enumeration(task: Task, question: Probability) -> Working:
    working = solved(task, goal_of(task.model, question), partial(enumerated, task))
    return Working([*roles(task, question), *working.blocks], working.table)


def enumerated(task: Task, joint: Side) -> Working:
    run = Sum(task.model, joint.variables, joint.event)
    blocks = _sums(task, run, joint)
    try:
        recording = recorded(run, joint, task.limits)
    except TooLarge:
        terms = amount(prod(task.model.sizes[variable] for variable in (*run.variables, *run.hidden)))
        return Working([*blocks, cut(f"the expression tree, which has {terms} terms")], None)
    entries = [entry for tree in recording.trees for entry in _branch(tree.children[0], 0, [tree.formula])]
    nodes = [node for tree in recording.trees for node in _nodes(tree)]
    blocks += [Heading("The expression tree" if run.hidden else "The numbers"), Outline(entries)]
    if any(node.kind == "cut" for node in nodes):
        blocks.append(cut("the subtrees marked …, of which only the values are shown"))
    if left_out := len(recording.table) - len(recording.trees):
        blocks.append(cut(f"the same for {left_out:,} more cells"))
    if run.hidden:
        cost = f"That took {run.terms:,} terms and {run.multiplications:,} multiplications."
        if any(node.repeated for node in nodes):
            cost += " Each repeated subtree was computed again; variable elimination computes it once."
        blocks.append(say(cost))
    return Working(blocks, recording.table)


def _sums(task: Task, run: Sum, joint: Side) -> list[Block]:
    symbols, bound = task.symbols, bound_variables(run.hidden, joint)
    left = probability(symbols.side(joint))
    factors: list[Atom] = []
    nested: list[Atom] = []
    for level in run.levels:
        tests = [math("[", *symbols.event(condition), "]") for condition in level.conditions]
        here = [*(symbols.entry(variable, run.observed, bound) for variable in level.factors), *tests]
        factors += here
        if level.variable is not None:
            here[0] = math(symbols.sigma([level.variable], bound), " ", here[0])
        nested += here
    product = separated(factors, " ")
    if not run.hidden:
        blocks: list[Block] = [
            Heading("The product"),
            say("There is nothing to sum over. Take one table entry for each variable:"),
            equation(left, product),
        ]
    else:
        sigmas = separated((symbols.sigma([variable], bound) for variable in run.hidden), " ", most=8)
        whole = probability([*symbols.side(joint), *symbols.terms(run.hidden, {}, bound)])
        blocks = [
            Heading("The sum"),
            say("Sum over every value of the hidden variables. Each term has one entry from each table:"),
            equation(left, math(sigmas, " ", whole), math(sigmas, " ", product)),
            say("Move each sum inward, past the factors that do not depend on it:"),
            equation(left, separated(nested, " ")),
        ]
    if any(level.conditions for level in run.levels):
        blocks.append(say("A condition in square brackets is 1 where it holds, and 0 elsewhere."))
    return blocks


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from _nodes(child)


def _branch(first: Node, depth: int, lead: list[Math]) -> Iterator[tuple[int, Line]]:
    """A line for the factors down to the next Σ, and under it that Σ with its own branches."""
    if first.kind == "excluded":
        yield depth, (inline(*lead, number(0)) if lead else first.formula, ": the event does not hold")
        return
    chain = [first]
    while chain[-1].kind == "factor" and chain[-1].children:
        chain += chain[-1].children
    last = chain[-1]
    numbers = [node.value if node.number is None else node.number for node in chain]
    labels = separated((math(n.formula, " …") if n.kind == "sum" else n.formula for n in chain), " ")
    if len(chain) == 1 and last.kind == "sum":
        steps: list[Atom] = [labels, number(first.value)]
    else:
        steps = [labels, times(numbers), number(first.value)]
    line: Line = (inline(*lead, *steps),)
    if again := [position for position, node in enumerate(chain) if node.repeated and node.kind == "factor"]:
        part = separated((node.formula for node in chain[again[0] :]), " ")
        line = (*line, "  (repeated: ", part, ")")
    yield depth, line
    if last.kind == "sum":
        terms = plus([number(child.value) for child in last.children])
        total = inline(math(last.formula, " …"), terms, number(last.value))
        yield depth + 1, (total, "  (repeated)" if last.repeated else "")
        for child in last.children:
            yield from _branch(child, depth + 2, [])
