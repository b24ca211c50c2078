"""Small edits to a program's text, of the kinds that mend the usual slips. The likeliest first."""

import ast
import copy
import difflib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from perceptron_viz.debug.program import Definition, Program
from perceptron_viz.debug.tracing import Line

Sizes = Mapping[str, int]  # for a variable's name: how many numbers it was seen to hold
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


def _replaced(text: str, *changes: tuple[ast.expr | ast.stmt, str]) -> str:
    lines = text.encode().split(b"\n")  # a node's columns count bytes
    for node, new in sorted(changes, key=lambda pair: (-pair[0].lineno, -pair[0].col_offset)):
        first, last = node.lineno - 1, (node.end_lineno or 0) - 1
        whole = lines[first][: node.col_offset] + new.encode() + lines[last][node.end_col_offset :]
        lines[first : last + 1] = [whole, *[b""] * (last - first)]
    return b"\n".join(lines).decode()


def with_more_time(program: Program) -> list[Program]:
    """The program with one of its whole numbers raised, the largest first. One may be its budget."""
    found = []
    for definition in program.definitions:
        subscripts = (each for each in ast.walk(definition.tree) if isinstance(each, ast.Subscript))
        indices = {node for each in subscripts for node in ast.walk(each.slice)}
        for parent in ast.walk(definition.tree):
            is_setting = isinstance(
                parent, ast.arguments | ast.keyword | ast.Assign | ast.AnnAssign
            )
            for node in ast.iter_child_nodes(parent):
                value = _number(node) if node not in indices else None
                if (
                    value
                    and value == int(value)
                    and (value > 1 or (is_setting and type(value) is int))
                ):
                    assert isinstance(node, ast.Constant)
                    text = _replaced(definition.text, (node, repr(value * _MORE_TIME)))
                    found.append((value, program.edited(definition, text)))
    return [each for _, each in sorted(found, key=lambda pair: -pair[0])]


def with_a_start_of(program: Program, start: float) -> Iterator[Program]:
    """The program with that value in place of one that it assigns: a 0, or the result of a call."""
    for definition, node in program.nodes():
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            is_several = isinstance(node.value, ast.Tuple | ast.Dict)
            for value in ast.iter_child_nodes(node.value) if is_several else [node.value]:
                if isinstance(value, ast.expr) and (
                    _number(value) == 0 or isinstance(value, ast.Call)
                ):
                    yield program.edited(
                        definition, _replaced(definition.text, (value, repr(start)))
                    )


def _number(node: ast.AST) -> float | None:
    value = node.value if isinstance(node, ast.Constant) else None
    return (
        value
        if isinstance(value, int | float) and not isinstance(value, bool) and value < 1e15
        else None
    )


def edits_of(
    program: Program, suspects: Sequence[Line], sizes: Sizes, prime: Collection[Line] = ()
) -> Iterator[Edit]:
    """Each kind of edit in turn, and within a kind, those on the `suspects` first.

    All the edits of the `prime` suspects come before any others.
    """
    functions = [
        _Function(definition, node, sizes)
        for definition, node in program.nodes()
        if isinstance(node, ast.FunctionDef)
        and any(
            line.file == definition.file and node.lineno <= line.number <= (node.end_lineno or 0)
            for line in suspects
        )
    ]
    places = {line: place for place, line in reversed(list(enumerate(suspects)))}
    seen = {definition.text for definition in program.definitions}

    def in_order() -> Iterator[Edit]:
        for kind in _KINDS:
            found = [edit for function in functions for edit in kind(function)]
            yield from sorted(found, key=lambda each: places.get(each.lines[0], len(places)))

    for edit in (
        sorted(in_order(), key=lambda each: each.lines[0] not in prime) if prime else in_order()
    ):
        if edit.text not in seen:
            seen.add(edit.text)
            yield edit


@dataclass(frozen=True)
class _Function:
    definition: Definition
    node: ast.FunctionDef
    sizes: Sizes

    @cached_property
    def statements(self) -> list[ast.stmt]:
        found = [each for each in ast.walk(self.node) if isinstance(each, ast.stmt)][1:]
        return [each for each in found if not _only_talks(each)]

    @cached_property
    def blocks(self) -> list[tuple[ast.AST, list[ast.stmt]]]:
        parts = (
            (each, getattr(each, name, None))
            for each in ast.walk(self.node)
            for name in ("body", "orelse")
        )
        return [(owner, block) for owner, block in parts if isinstance(block, list) and block]

    @cached_property
    def variables(self) -> list[str]:
        """Its own, and the attributes that its class gives to `self`."""
        found = [each.arg for each in self.node.args.args]
        for node in ast.walk(self.node):
            found += (
                [node.id] if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) else []
            )
        for node in ast.walk(self.definition.tree):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                found.append(ast.unparse(node))
        return [name for name in dict.fromkeys(found) if name not in ("self", "_")]

    def size_of(self, variable: str) -> int | None:
        return self.sizes.get(variable.rpartition(".")[2])

    def edit(self, *changes: tuple[ast.expr | ast.stmt, str]) -> Edit:
        numbers = dict.fromkeys(node.lineno for node, _ in changes)
        return Edit(self.definition, _replaced(self.definition.text, *changes), tuple(numbers))

    def each_expression(
        self, others: Callable[[ast.expr, ast.AST], Iterator[str]]
    ) -> Iterator[Edit]:
        """`others` gives the texts to try in the place of an expression, which has that parent."""
        for statement in self.statements:
            parents: list[ast.AST] = [statement]
            for parent in parents:
                for node in ast.iter_child_nodes(parent):
                    if isinstance(node, ast.stmt | ast.JoinedStr):
                        continue
                    parents.append(node)
                    for text in others(node, parent) if isinstance(node, ast.expr) else ():
                        assert isinstance(node, ast.expr)
                        yield self.edit(
                            (node, f"({text})" if _needs_brackets(text, node, parent) else text)
                        )


def _only_talks(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and ast.unparse(statement).startswith(
        ("print(", "'", '"')
    )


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


def _with(node: ast.expr | ast.stmt, **fields: object) -> str:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return ast.unparse(changed)


def _is_variable(node: ast.AST, parent: ast.AST) -> bool:
    """A name or an attribute whose value is read, other than a function that is called."""
    is_read = isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
    return is_read and getattr(parent, "func", None) is not node


# One operator or constant

_COMPARISONS = [ast.LtE(), ast.Lt(), ast.GtE(), ast.Gt(), ast.Eq(), ast.NotEq()]
_OPERATORS: dict[type, list[ast.operator]] = {
    ast.Add: [ast.Sub(), ast.Mult()],
    ast.Sub: [ast.Add(), ast.Mult()],
    ast.Mult: [ast.Add(), ast.Sub(), ast.MatMult()],
    ast.Div: [ast.Mult()],
    ast.FloorDiv: [ast.Div()],
}
_TWINS = {
    "zeros": "ones",
    "any": "all",
    "asarray": "array",
    "int": "float",
    "min": "max",
    "argmin": "argmax",
    "empty": "zeros",
}
_TWINS = {twin: name for name, twin in _TWINS.items()} | _TWINS


def _other_operators(node: ast.expr, _parent: ast.AST) -> Iterator[str]:
    match node:
        case ast.Compare(ops=[_]):
            yield from (_with(node, ops=[each]) for each in _COMPARISONS)
        case ast.BinOp(op=op):
            yield from [_with(node, left=node.right, right=node.left)] * isinstance(op, ast.Sub)
            yield from (_with(node, op=each) for each in _OPERATORS.get(type(op), []))
            if isinstance(node.left, ast.BinOp):  # brackets around the right-hand part instead
                inner = ast.BinOp(node.left.right, op, node.right)
                yield _with(node.left, right=inner)
        case ast.Tuple(elts=[one, other]) | ast.List(elts=[one, other]) if isinstance(
            node.ctx, ast.Load
        ):
            yield _with(node, elts=[other, one])
        case ast.BoolOp(op=op):
            yield _with(node, op=ast.And() if isinstance(op, ast.Or) else ast.Or())
        case ast.UnaryOp(operand=operand):
            yield from [ast.unparse(operand), "0"]
        case ast.IfExp():
            yield _with(node, body=node.orelse, orelse=node.body)
        case ast.Constant(value=bool(value)):
            yield repr(not value)
        case ast.Name(id=name) if name in _TWINS:
            yield _TWINS[name]
        case ast.Attribute(attr=name) if name in _TWINS:
            yield _with(node, attr=_TWINS[name])
        case ast.Call(args=[test, one, other]):
            yield _with(node, args=[test, other, one])


def _operators(function: _Function) -> Iterator[Edit]:
    for each in function.statements:
        if isinstance(each, ast.AugAssign):
            for op in _OPERATORS.get(type(each.op), [])[:1]:
                yield function.edit((each, _with(each, op=op)))
            target, value = ast.unparse(each.target), ast.unparse(each.value)
            yield function.edit((each, f"{target} = {target} + {value}"))  # into a new array
            yield function.edit((each, f"{target} = {value}"))
            in_pairs = f"[old + step for old, step in zip({target}, {value})]"
            yield from [function.edit((each, f"{target} = {in_pairs}"))] * isinstance(
                each.value, ast.ListComp
            )
        elif isinstance(each, ast.Assign | ast.Expr) and not isinstance(each.value, ast.Tuple):
            target = (
                each.targets[0]
                if isinstance(each, ast.Assign)
                else getattr(each.value, "left", each.value)
            )
            yield function.edit(
                (
                    each,
                    f"{ast.unparse(target)} {'+=' if isinstance(each, ast.Assign) else '='} {ast.unparse(each.value)}",
                )
            )
    yield from function.each_expression(_other_operators)


def _constants(function: _Function) -> Iterator[Edit]:
    def others(node: ast.expr, _parent: ast.AST) -> Iterator[str]:
        if (value := _number(node)) is not None:
            neighbours = (value - 1, value + 1, float(value)) if isinstance(value, int) else ()
            yield from map(repr, (0, *neighbours, -value))

    return function.each_expression(others)


def _indices(function: _Function) -> Iterator[Edit]:
    """The next entry, or the one before, wherever a statement names the same one."""
    for each in function.statements:
        uses: dict[str, list[ast.expr]] = {}
        for node in ast.walk(each) if isinstance(each, ast.Assign | ast.AugAssign) else ():
            if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name | ast.BinOp):
                uses.setdefault(ast.unparse(node), []).append(node.slice)
        for nodes in uses.values():
            index = ast.unparse(nodes[0])
            for other in (
                f"{index} + 1",
                f"{index} - 1",
                ast.unparse(getattr(nodes[0], "left", nodes[0])),
            ):
                yield function.edit(*((node, other) for node in nodes))


# Whole statements: indented, moved or left out


def _moved(function: _Function, run: Sequence[ast.stmt], before: int, like: ast.stmt) -> Edit:
    """Those statements, put before the line with that number, and indented as `like` is."""
    lines, first, last = (
        function.definition.text.split("\n"),
        run[0].lineno,
        run[-1].end_lineno or 0,
    )
    indent = lines[like.lineno - 1][: like.col_offset]
    taken = [
        indent + line[run[0].col_offset :] if line.strip() else line
        for line in lines[first - 1 : last]
    ]
    rest = lines[: first - 1] + lines[last:]
    place = before - 1 - (len(taken) if before > last else 0)
    return Edit(function.definition, "\n".join(rest[:place] + taken + rest[place:]), (first,))


def _statements(function: _Function) -> Iterator[Edit]:
    for owner, block in function.blocks:
        if owner is not function.node and isinstance(owner, ast.stmt):
            after = (owner.end_lineno or 0) + 1
            for count in range(1, min(len(block), 5)):  # out of the block, behind it
                yield _moved(function, block[-count:], after, owner)
            for count in range(1, min(len(block), 3)):  # or ahead of it
                yield _moved(function, block[:count], owner.lineno, owner)
        for place, (one, other) in enumerate(pairwise(block), 1):
            if isinstance(one, ast.For | ast.While | ast.If):  # into the block above
                for count in range(1, min(len(block) - place, 4) + 1):
                    yield _moved(
                        function,
                        block[place : place + count],
                        other.lineno,
                        (one.orelse or one.body)[0],
                    )
            if isinstance(other, ast.For | ast.While):  # into the loop below
                for earlier in block[max(0, place - 3) : place]:
                    yield _moved(function, [earlier], other.body[0].lineno, other.body[0])
            yield _moved(function, [other], one.lineno, one)
    for each in function.statements:
        if isinstance(each, ast.For) and isinstance(each.target, ast.Name):  # a counter of its own
            inside = [node for part in each.body for node in ast.walk(part)]
            uses = [
                node for node in [each.target, *inside] if getattr(node, "id", "") == each.target.id
            ]
            edit = function.edit(*((node, f"{each.target.id}_inner") for node in uses))  # type: ignore[misc]
            yield Edit(edit.definition, edit.text, edit.numbers[:1])


def _deletions(function: _Function) -> Iterator[Edit]:
    """A break that is alone under its test goes with that test, which is the likelier slip."""
    alone = [block[0] for _, block in function.blocks if isinstance(block[0], ast.Break)]
    for each in function.statements:
        if not isinstance(each, ast.For | ast.While | ast.FunctionDef) and each not in alone:
            yield function.edit((each, "pass"))


def _results_kept(function: _Function) -> Iterator[Edit]:
    """A call whose result is thrown away."""
    for each in function.statements:
        if isinstance(each, ast.Expr) and isinstance(call := each.value, ast.Call):
            names = [
                ast.unparse(arg) for arg in call.args if ast.unparse(arg) in function.variables
            ]
            for start in "return", *(f"{name} =" for name in [*names, ", ".join(names[:2])]):
                yield function.edit((each, f"{start} {ast.unparse(call)}"))


def _other_jumps(function: _Function) -> Iterator[Edit]:
    for each in function.statements:
        if isinstance(each, ast.Break | ast.Continue):
            yield function.edit((each, "break" if isinstance(each, ast.Continue) else "continue"))


# A part too many, or a part too few


def _with_less_or_more(node: ast.expr, parent: ast.AST) -> Iterator[str]:
    text = ast.unparse(node)
    match node:
        case ast.BinOp():
            yield from map(ast.unparse, (node.left, node.right))
        case ast.BoolOp(values=parts):
            yield from map(ast.unparse, parts)
        case ast.Call(args=[first, *rest]):
            yield ast.unparse(first)
            yield from [_with(node, args=rest[:1]), _with(node, args=node.args[:-1])] * bool(rest)
            yield from [_with(node, keywords=[])] * bool(node.keywords)
        case ast.Call(func=ast.Attribute(value=inner)) | ast.Attribute(value=inner, attr="T"):
            yield ast.unparse(inner)
        case ast.Subscript(slice=ast.Slice(), ctx=ast.Load()):
            yield from (ast.unparse(node.value), f"{ast.unparse(node.value)}.copy()")
    if (
        isinstance(parent, ast.Assign | ast.Return)
        and parent.value is node
        and not isinstance(node, ast.Constant)
    ):
        whole = (
            text
            if isinstance(node, ast.Name | ast.Attribute | ast.Call | ast.Subscript)
            else f"({text})"
        )
        yield from (f"{whole}.{call}" for call in ("copy()", "ravel()", "astype(float)"))
    if (
        isinstance(parent, ast.AugAssign | ast.Compare | ast.Call)
        and getattr(node, "ctx", ast.Load()).__class__ is ast.Load
        and not isinstance(node, ast.Constant | ast.Starred)
        and getattr(parent, "func", None) is not node
    ):
        yield from (f"abs({text})", f"{text} - 1", f"{text} + 1")
    if isinstance(parent, ast.If | ast.While):
        yield f"not ({text})"


def _parts(function: _Function) -> Iterator[Edit]:
    return function.each_expression(_with_less_or_more)


def _signed_labels(function: _Function) -> Iterator[Edit]:
    """Labels of 0 and 1, turned into -1 and +1 wherever they are a factor."""
    factors: dict[str, list[ast.expr]] = {}
    for product in ast.walk(function.node):
        if isinstance(product, ast.BinOp) and isinstance(product.op, ast.Mult):
            for node in product.left, product.right:
                if isinstance(node, ast.Name | ast.Subscript):
                    factors.setdefault(ast.unparse(node), []).append(node)
    for each in function.statements:
        if isinstance(each, ast.AugAssign | ast.Assign):
            for node in each.value, getattr(each.value, "right", each.value):
                uses = factors.get(ast.unparse(node), [node])
                uses += [] if node in uses else [node]
    for text, nodes in factors.items():
        in_update_first = sorted(nodes, key=lambda node: node.lineno)
        yield function.edit(
            *((node, f"(2 * {text} - 1)") for node in in_update_first[1:] + in_update_first[:1])
        )


def _bias_updates(function: _Function) -> Iterator[Edit]:
    """After a step such as w += eta*y*x, the same step for a number, without the row."""
    for owner, block in function.blocks:
        for each in block:
            value = (
                each.value
                if isinstance(each, ast.AugAssign)
                else getattr(getattr(each, "value", None), "right", None)
            )
            if not isinstance(each, ast.AugAssign | ast.Assign) or not isinstance(value, ast.BinOp):
                continue
            last = owner if isinstance(owner, ast.For) and len(block) == 1 else each
            lines = function.definition.text.split("\n")
            indent, end = lines[last.lineno - 1][: last.col_offset], last.end_lineno or 0
            for name in (name for name in function.variables if function.size_of(name) == 1):
                for gain in value.left, value.right:
                    added = [*lines[:end], f"{indent}{name} += {ast.unparse(gain)}", *lines[end:]]
                    yield Edit(function.definition, "\n".join(added), (each.lineno,))


# Another variable


def _other_variables(function: _Function) -> Iterator[Edit]:
    def others(node: ast.expr, parent: ast.AST) -> Iterator[str]:
        is_target = isinstance(parent, ast.Assign | ast.AugAssign) and isinstance(
            node, ast.Name | ast.Attribute
        )
        is_index = isinstance(parent, ast.Subscript) and _number(node) is not None
        text = ast.unparse(node)
        is_known = (
            text in function.variables
            or text.startswith("self.")
            or (isinstance(node, ast.Name) and not isinstance(parent, ast.Attribute))
        )
        if ((_is_variable(node, parent) or is_target) and is_known) or is_index:
            size = 1 if is_index else function.size_of(text)
            yield from (
                name
                for name in function.variables
                if size is None
                or (function.size_of(name) in (size, None) and not is_index)
                or function.size_of(name) == size
            )

    return function.each_expression(others)


def _more_variables(function: _Function) -> Iterator[Edit]:
    """A factor or a term that was forgotten."""
    numbers = [name for name in function.variables if function.size_of(name) == 1]
    entries = {
        ast.unparse(node)
        for node in ast.walk(function.node)
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name | ast.Constant)
    }

    def others(node: ast.expr, parent: ast.AST) -> Iterator[str]:
        is_whole = getattr(parent, "value", None) is node and isinstance(
            parent, ast.Assign | ast.AugAssign | ast.Return
        )
        is_tested = isinstance(parent, ast.Compare) and parent.left is node
        is_inner = isinstance(node, ast.Call | ast.BinOp) and isinstance(
            parent, ast.BinOp | ast.Call
        )
        is_added = (
            isinstance(parent, ast.BinOp)
            and isinstance(parent.op, ast.Add)
            and parent.right is node
        )
        if (is_whole or is_tested or is_inner or is_added) and not isinstance(
            node, ast.Tuple | ast.List
        ):
            text = ast.unparse(node)
            factor = (
                f"({text})"
                if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
                else text
            )
            for name in (each for each in [*numbers, *sorted(entries)] if each not in text):
                yield from (f"{text} + {name}", f"{name} * {factor}")
                yield from [f"{text}, {name}"] * isinstance(parent, ast.Return)

    return function.each_expression(others)


_KINDS: list[Callable[[_Function], Iterator[Edit]]] = [
    _operators, _statements, _parts, _constants, _indices, _results_kept, _signed_labels, _bias_updates, _deletions, _other_jumps, _more_variables, _other_variables,
]  # fmt: skip
