"""How a copy of a program's text is edited. `slips.py` has the edits that are tried."""

import ast
import difflib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from perceptron_viz.debug.program import Definition, Program
from perceptron_viz.debug.tracing import Line

type Sizes = Mapping[str, int]  # for a variable's name: how many numbers it was seen to hold
type Change = tuple[ast.expr | ast.stmt, str]  # a part of the program, and the text to put there
_MORE_TIME = 30


@dataclass(frozen=True)
class Edit:
    definition: Definition
    text: str  # the definition's, afterwards
    numbers: tuple[int, ...]  # of the lines that it points to

    @property
    def lines(self) -> list[Line]:
        return [Line(self.definition.file, number) for number in self.numbers]

    def applied_to(self, program: Program) -> Program:
        return program.edited(self.definition, self.text)

    def differences(self) -> Iterator[tuple[int, str, str]]:
        """Each line that goes or comes: its number, - or +, and its text."""
        old, new = self.definition.text.split("\n"), self.text.split("\n")
        for tag, a, b, c, d in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
            if tag != "equal":
                yield from ((place + 1, "-", old[place]) for place in range(a, b))
                yield from ((place + 1, "+", new[place]) for place in range(c, d))


def _replaced(text: str, *changes: Change) -> str:
    lines = text.encode().split(b"\n")  # a node's columns count bytes
    for node, new in sorted(changes, key=lambda pair: (-pair[0].lineno, -pair[0].col_offset)):
        first, last = node.lineno - 1, (node.end_lineno or 0) - 1
        whole = lines[first][: node.col_offset] + new.encode() + lines[last][node.end_col_offset :]
        lines[first : last + 1] = [whole, *[b""] * (last - first)]  # no line changes its number
    return b"\n".join(lines).decode()


def number_in(node: ast.AST) -> float | None:
    value = node.value if isinstance(node, ast.Constant) else None
    if isinstance(value, int | float) and not isinstance(value, bool) and value < 1e15:
        return value
    return None


# Edits that ask the program a question


def with_more_time(program: Program) -> list[Program]:
    """The program with one whole number raised, the largest first. One may be its budget."""
    found = []
    for definition in program.definitions:
        for node, value in _possible_budgets(definition.tree):
            text = _replaced(definition.text, (node, repr(value * _MORE_TIME)))
            found.append((value, program.edited(definition, text)))
    return [each for _, each in sorted(found, key=lambda pair: -pair[0])]


def _possible_budgets(tree: ast.AST) -> Iterator[tuple[ast.Constant, float]]:
    subscripts = (each for each in ast.walk(tree) if isinstance(each, ast.Subscript))
    indices = {node for each in subscripts for node in ast.walk(each.slice)}
    for parent in ast.walk(tree):
        is_setting = isinstance(parent, ast.arguments | ast.keyword | ast.Assign | ast.AnnAssign)
        for node in ast.iter_child_nodes(parent):
            if not isinstance(node, ast.Constant) or node in indices:
                continue
            value = number_in(node)
            if value and value.is_integer() and (value > 1 or (is_setting and type(value) is int)):
                yield node, value


def with_a_start_of(program: Program, start: float) -> Iterator[Program]:
    """The program with that value in place of one that it assigns: a 0, or the result of a call."""
    for definition, node in program.nodes():
        if not isinstance(node, ast.Assign | ast.AnnAssign) or not node.value:
            continue
        is_several = isinstance(node.value, ast.Tuple | ast.Dict)
        for value in ast.iter_child_nodes(node.value) if is_several else [node.value]:
            if isinstance(value, ast.Call | ast.Constant) and _may_be_a_start(value):
                yield program.edited(definition, _replaced(definition.text, (value, repr(start))))


def _may_be_a_start(value: ast.expr) -> bool:
    return isinstance(value, ast.Call) or number_in(value) == 0


# The parts of a function that can be edited


@dataclass(frozen=True)
class Function:
    definition: Definition
    node: ast.FunctionDef
    sizes: Sizes

    @cached_property
    def statements(self) -> list[ast.stmt]:
        found = [each for each in ast.walk(self.node) if isinstance(each, ast.stmt)][1:]
        return [each for each in found if not _only_talks(each)]

    @cached_property
    def blocks(self) -> list[tuple[ast.AST, list[ast.stmt]]]:
        """Each indented block, with the statement that it belongs to."""
        found = []
        for owner in ast.walk(self.node):
            for block in getattr(owner, "body", None), getattr(owner, "orelse", None):
                if isinstance(block, list) and block:
                    found.append((owner, block))
        return found

    @cached_property
    def variables(self) -> list[str]:
        """Its own, and the attributes that its class gives to `self`."""
        found = [each.arg for each in self.node.args.args]
        for node in ast.walk(self.node):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                found.append(node.id)
        for node in ast.walk(self.definition.tree):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                found.append(ast.unparse(node))
        return [name for name in dict.fromkeys(found) if name not in ("self", "_")]

    @cached_property
    def numbers(self) -> list[str]:
        """The variables that hold one number."""
        return [name for name in self.variables if self.size_of(name) == 1]

    @cached_property
    def vectors(self) -> list[str]:
        return [name for name in self.variables if (self.size_of(name) or 0) > 1]

    def size_of(self, variable: str) -> int | None:
        return self.sizes.get(variable.rpartition(".")[2])

    def edit(self, *changes: Change) -> Edit:
        numbers = dict.fromkeys(node.lineno for node, _ in changes)
        return Edit(self.definition, _replaced(self.definition.text, *changes), tuple(numbers))

    def each_expression(
        self, others: Callable[[ast.expr, ast.AST], Iterator[str]]
    ) -> Iterator[Edit]:
        """`others` gives the texts to try in the place of an expression, which has that parent."""
        for statement in self.statements:
            for node, parent in _expressions_in(statement):
                for text in others(node, parent):
                    fitted = f"({text})" if _needs_brackets(text, node, parent) else text
                    yield self.edit((node, fitted))


def _expressions_in(statement: ast.stmt) -> Iterator[tuple[ast.expr, ast.AST]]:
    """Each with its parent, the outer ones first."""
    parents: list[ast.AST] = [statement]
    for parent in parents:
        for node in ast.iter_child_nodes(parent):
            if not isinstance(node, ast.stmt | ast.JoinedStr):
                parents.append(node)
                if isinstance(node, ast.expr):
                    yield node, parent


def _only_talks(statement: ast.stmt) -> bool:
    """A print, or a docstring."""
    text = ast.unparse(statement) if isinstance(statement, ast.Expr) else ""
    return text.startswith(("print(", "'", '"'))


def _looseness(node: ast.AST) -> int:
    """How loosely an expression holds together: a sum more so than a product."""
    if isinstance(node, ast.BinOp):
        return 2 if isinstance(node.op, ast.Add | ast.Sub) else 1
    is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return 3 if is_negation or isinstance(node, ast.Compare | ast.BoolOp | ast.IfExp) else 0


def _needs_brackets(text: str, old: ast.expr, parent: ast.AST) -> bool:
    if isinstance(parent, ast.Attribute | ast.Subscript | ast.UnaryOp):
        around = 0 if getattr(parent, "slice", None) is not old else 4
    else:
        around = _looseness(parent) or 4
    try:
        own = _looseness(ast.parse(text, mode="eval").body)
    except SyntaxError:  # such as a slice
        return False
    is_first = getattr(parent, "left", None) is old
    had_brackets = _looseness(old) > around
    return (own > around or (0 < own == around and not is_first)) and not had_brackets
