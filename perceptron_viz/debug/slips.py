"""The edits that mend the usual slips, the likeliest first. None knows any variable's name."""

import ast
import copy
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise

from perceptron_viz.debug.edits import Edit, Function, Sizes, number_in
from perceptron_viz.debug.program import Program
from perceptron_viz.debug.tracing import Line


def edits_of(
    program: Program, suspects: Sequence[Line], sizes: Sizes, prime: Collection[Line] = ()
) -> Iterator[Edit]:
    """Each kind of edit in turn, and within a kind, those on the `suspects` first.

    All the edits of the `prime` suspects come before any others.
    """
    functions = []
    for definition, node in program.nodes():
        if isinstance(node, ast.FunctionDef):
            numbers = range(node.lineno, _last_line(node) + 1)
            if any(file == definition.file and number in numbers for file, number in suspects):
                functions.append(Function(definition, node, sizes))
    places = {line: place for place, line in enumerate(dict.fromkeys(suspects))}

    def in_order() -> Iterator[Edit]:
        for kind in _KINDS:
            found = [edit for function in functions for edit in kind(function)]
            yield from sorted(found, key=lambda each: places.get(each.lines[0], len(places)))

    edits = sorted(in_order(), key=lambda each: each.lines[0] not in prime) if prime else in_order()
    seen = {definition.text for definition in program.definitions}
    for edit in edits:
        if edit.text not in seen:
            seen.add(edit.text)
            yield edit


def _with(node: ast.expr | ast.stmt, **fields: object) -> str:
    """The text of a node, with some of its fields changed."""
    changed = copy.copy(node)
    vars(changed).update(fields)
    return ast.unparse(changed)


def _last_line(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno


def _is_read(node: ast.expr, parent: ast.AST) -> bool:
    """Its value is used: it is neither assigned to nor called."""
    is_assigned = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    return not is_assigned and getattr(parent, "func", None) is not node


# One operator, constant or index

_COMPARISONS = [ast.LtE(), ast.Lt(), ast.GtE(), ast.Gt(), ast.Eq(), ast.NotEq()]
_OPERATORS: dict[type, list[ast.operator]] = {
    ast.Add: [ast.Sub(), ast.Mult()],
    ast.Sub: [ast.Add(), ast.Mult()],
    ast.Mult: [ast.Add(), ast.Sub(), ast.MatMult()],
    ast.Div: [ast.Mult()],
    ast.FloorDiv: [ast.Div()],
}
# Functions that are easily taken for each other.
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
        case ast.BinOp(left, op, right):
            if isinstance(op, ast.Sub):
                yield _with(node, left=right, right=left)
            yield from (_with(node, op=each) for each in _OPERATORS.get(type(op), []))
            if isinstance(left, ast.BinOp):  # brackets around the right-hand part instead
                yield _with(left, right=ast.BinOp(left.right, op, right))
        case ast.Tuple([one, other], ast.Load()) | ast.List([one, other], ast.Load()):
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
        case ast.Call(args=[test, one, other]):  # as in np.where
            yield _with(node, args=[test, other, one])


def _other_assignments(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.AugAssign(target, op, value):
            yield from (_with(statement, op=each) for each in _OPERATORS.get(type(op), [])[:1])
            name, step = ast.unparse(target), ast.unparse(value)
            yield f"{name} = {name} + {step}"  # into a new array
            yield f"{name} = {step}"
            if isinstance(value, ast.ListComp):  # += makes a list longer
                yield f"{name} = [old + step for old, step in zip({name}, {step})]"
        case ast.Assign(value=ast.Tuple()) | ast.Expr(value=ast.Tuple()):
            pass
        case ast.Assign(targets, value):
            yield f"{ast.unparse(targets[0])} += {ast.unparse(value)}"
        case ast.Expr(value):  # such as w + x, alone on its line
            yield f"{ast.unparse(getattr(value, 'left', value))} = {ast.unparse(value)}"


def _operators(function: Function) -> Iterator[Edit]:
    for each in function.statements:
        yield from (function.edit((each, text)) for text in _other_assignments(each))
    yield from function.each_expression(_other_operators)


def _constants(function: Function) -> Iterator[Edit]:
    def others(node: ast.expr, parent: ast.AST) -> Iterator[str]:
        if (value := number_in(node)) is None:
            return
        neighbours = (value - 1, value + 1, float(value)) if isinstance(value, int) else ()
        yield from map(repr, (0, *neighbours, -value))
        if isinstance(parent, ast.Call) and value in (2, 3):  # a size that fits only some tables
            yield from (f"len({name})" for name in function.vectors)

    return function.each_expression(others)


def _indices(function: Function) -> Iterator[Edit]:
    """The next entry, or the one before, wherever a statement names the same one."""
    for each in function.statements:
        if not isinstance(each, ast.Assign | ast.AugAssign):
            continue
        uses = defaultdict[str, list[ast.expr]](list)
        for node in ast.walk(each):
            if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name | ast.BinOp):
                uses[ast.unparse(node)].append(node.slice)
        for nodes in uses.values():
            index = ast.unparse(nodes[0])
            without_offset = ast.unparse(getattr(nodes[0], "left", nodes[0]))
            for other in f"{index} + 1", f"{index} - 1", without_offset:
                yield function.edit(*((node, other) for node in nodes))


# Whole statements: indented, moved or left out


def _moved(function: Function, run: Sequence[ast.stmt], before: int, like: ast.stmt) -> Edit:
    """Those statements, put before the line with that number, and indented as `like` is."""
    lines = function.definition.text.split("\n")
    first, last = run[0].lineno, _last_line(run[-1])
    indent = lines[like.lineno - 1][: like.col_offset]
    taken = [
        indent + line[run[0].col_offset :] if line.strip() else line
        for line in lines[first - 1 : last]
    ]
    rest = lines[: first - 1] + lines[last:]
    place = before - 1 - (len(taken) if before > last else 0)
    return Edit(function.definition, "\n".join(rest[:place] + taken + rest[place:]), (first,))


def _statements(function: Function) -> Iterator[Edit]:
    for owner, block in function.blocks:
        if owner is not function.node and isinstance(owner, ast.stmt):
            for count in range(1, min(len(block), 5)):  # out of the block, behind it
                yield _moved(function, block[-count:], _last_line(owner) + 1, owner)
            for count in range(1, min(len(block), 3)):  # or ahead of it
                yield _moved(function, block[:count], owner.lineno, owner)
        for place, (one, other) in enumerate(pairwise(block), 1):
            if isinstance(one, ast.For | ast.While | ast.If):  # into the block above
                inside = (one.orelse or one.body)[0]
                for count in range(1, min(len(block) - place, 4) + 1):
                    yield _moved(function, block[place : place + count], other.lineno, inside)
            if isinstance(other, ast.For | ast.While):  # into the loop below
                for earlier in block[max(0, place - 3) : place]:
                    yield _moved(function, [earlier], other.body[0].lineno, other.body[0])
            yield _moved(function, [other], one.lineno, one)
    yield from _own_counters(function)


def _own_counters(function: Function) -> Iterator[Edit]:
    """A loop whose counter overwrites another variable gets a name of its own."""
    for each in function.statements:
        if isinstance(each, ast.For) and isinstance(each.target, ast.Name):
            name = each.target.id
            inside = [node for part in [each.target, *each.body] for node in ast.walk(part)]
            uses = [node for node in inside if isinstance(node, ast.Name) and node.id == name]
            edit = function.edit(*((node, f"{name}_inner") for node in uses))
            yield Edit(edit.definition, edit.text, edit.numbers[:1])


def _deletions(function: Function) -> Iterator[Edit]:
    """A break that is alone under its test goes with that test, which is the likelier slip."""
    alone = [block[0] for _, block in function.blocks if isinstance(block[0], ast.Break)]
    for each in function.statements:
        if not isinstance(each, ast.For | ast.While | ast.FunctionDef) and each not in alone:
            yield function.edit((each, "pass"))


def _results_kept(function: Function) -> Iterator[Edit]:
    """A call whose result is thrown away."""
    for each in function.statements:
        if isinstance(each, ast.Expr) and isinstance(call := each.value, ast.Call):
            names = [name for name in map(ast.unparse, call.args) if name in function.variables]
            for start in "return", *(f"{name} =" for name in [*names, ", ".join(names[:2])]):
                yield function.edit((each, f"{start} {ast.unparse(call)}"))


def _other_jumps(function: Function) -> Iterator[Edit]:
    for each in function.statements:
        if isinstance(each, ast.Break | ast.Continue):
            yield function.edit((each, "break" if isinstance(each, ast.Continue) else "continue"))


# A part too many, or a part too few


def _with_less(node: ast.expr) -> Iterator[str]:
    match node:
        case ast.BinOp():
            yield from map(ast.unparse, (node.left, node.right))
        case ast.BoolOp(values=parts):
            yield from map(ast.unparse, parts)
        case ast.Call(args=[first, *rest]):
            yield ast.unparse(first)
            if rest:
                yield from (_with(node, args=rest[:1]), _with(node, args=node.args[:-1]))
            if node.keywords:
                yield _with(node, keywords=[])
        case ast.Call(func=ast.Attribute(value=inner)) | ast.Attribute(value=inner, attr="T"):
            yield ast.unparse(inner)
        case ast.Subscript(slice=ast.Slice(), ctx=ast.Load()):
            yield from (ast.unparse(node.value), f"{ast.unparse(node.value)}.copy()")


def _with_more(node: ast.expr, parent: ast.AST) -> Iterator[str]:
    text = ast.unparse(node)
    if isinstance(parent, ast.If | ast.While):
        yield f"not ({text})"
    if isinstance(node, ast.Constant | ast.Starred):
        return
    if isinstance(parent, ast.Assign | ast.Return) and parent.value is node:
        is_tight = isinstance(node, ast.Name | ast.Attribute | ast.Call | ast.Subscript)
        whole = text if is_tight else f"({text})"
        yield from (f"{whole}.{call}" for call in ("copy()", "ravel()", "astype(float)"))
    if isinstance(parent, ast.AugAssign | ast.Compare | ast.Call) and _is_read(node, parent):
        yield from (f"abs({text})", f"{text} - 1", f"{text} + 1")


def _parts(function: Function) -> Iterator[Edit]:
    def others(node: ast.expr, parent: ast.AST) -> Iterator[str]:
        yield from _with_less(node)
        yield from _with_more(node, parent)

    return function.each_expression(others)


def _signed_labels(function: Function) -> Iterator[Edit]:
    """Labels of 0 and 1, turned into -1 and +1 wherever they are a factor."""
    factors = defaultdict[str, list[ast.expr]](list)
    for product in ast.walk(function.node):
        if isinstance(product, ast.BinOp) and isinstance(product.op, ast.Mult):
            for node in product.left, product.right:
                if isinstance(node, ast.Name | ast.Subscript):
                    factors[ast.unparse(node)].append(node)
    # With no rate, the bias takes the bare label: b += y.
    for each in function.statements:
        if isinstance(each, ast.AugAssign | ast.Assign):
            for node in each.value, getattr(each.value, "right", each.value):
                uses = factors.get(ast.unparse(node))
                if uses and node not in uses:
                    uses.append(node)
    for text, nodes in factors.items():
        # The first use is the test for a mistake. The update's line is the one to name first.
        test, *updates = sorted(nodes, key=lambda node: node.lineno)
        yield function.edit(*((node, f"(2 * {text} - 1)") for node in [*updates, test]))


def _step_in(statement: ast.stmt) -> ast.BinOp | None:
    """What is added, in `w += a * x` or in `w = w + a * x`."""
    match statement:
        case ast.AugAssign(value=ast.BinOp() as step):
            return step
        case ast.Assign(value=ast.BinOp(right=ast.BinOp() as step)):
            return step
    return None


def _bias_updates(function: Function) -> Iterator[Edit]:
    """After a step such as w += eta*y*x, the same step for a number, without the row."""
    lines = function.definition.text.split("\n")
    for owner, block in function.blocks:
        for each in block:
            if not (step := _step_in(each)):
                continue
            last = owner if isinstance(owner, ast.For) and len(block) == 1 else each
            indent, end = lines[last.lineno - 1][: last.col_offset], _last_line(last)
            for name in function.numbers:
                for gain in step.left, step.right:
                    added = [*lines[:end], f"{indent}{name} += {ast.unparse(gain)}", *lines[end:]]
                    yield Edit(function.definition, "\n".join(added), (each.lineno,))


# Another variable


def _other_variables(function: Function) -> Iterator[Edit]:
    def others(node: ast.expr, parent: ast.AST) -> Iterator[str]:
        if isinstance(parent, ast.Subscript) and number_in(node) is not None:  # a fixed index
            yield from function.numbers
        if not isinstance(node, ast.Name | ast.Attribute):
            return
        text = ast.unparse(node)
        is_bare_name = isinstance(node, ast.Name) and not isinstance(parent, ast.Attribute)
        is_variable = text in function.variables or text.startswith("self.") or is_bare_name
        is_assigned = isinstance(parent, ast.Assign | ast.AugAssign)
        if is_variable and (is_assigned or _is_read(node, parent)):
            size = function.size_of(text)
            for name in function.variables:
                if size is None or function.size_of(name) in (size, None):
                    yield name

    return function.each_expression(others)


def _may_lack_a_part(node: ast.expr, parent: ast.AST) -> bool:
    if isinstance(node, ast.Tuple | ast.List):
        return False
    match parent:
        case ast.Assign() | ast.AugAssign() | ast.Return():
            return parent.value is node
        case ast.Compare():
            return parent.left is node
        case ast.BinOp(op=ast.Add()) if parent.right is node:
            return True
    return isinstance(node, ast.Call | ast.BinOp) and isinstance(parent, ast.BinOp | ast.Call)


def _more_variables(function: Function) -> Iterator[Edit]:
    """A factor or a term that was forgotten."""
    entries = {
        ast.unparse(node)
        for node in ast.walk(function.node)
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name | ast.Constant)
    }

    def others(node: ast.expr, parent: ast.AST) -> Iterator[str]:
        if not _may_lack_a_part(node, parent):
            return
        text = ast.unparse(node)
        is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
        present = {ast.unparse(each) for each in ast.walk(node) if isinstance(each, ast.expr)}
        rows = function.vectors if isinstance(parent, ast.AugAssign) else []
        for name in [*function.numbers, *sorted(entries), *rows]:
            if name in present:
                continue
            yield f"{text} + {name}"
            yield f"{name} * ({text})" if is_sum else f"{name} * {text}"
            if isinstance(parent, ast.Return):
                yield f"{text}, {name}"

    return function.each_expression(others)


_KINDS: list[Callable[[Function], Iterator[Edit]]] = [
    _operators,
    _statements,
    _parts,
    _constants,
    _indices,
    _results_kept,
    _signed_labels,
    _bias_updates,
    _deletions,
    _other_jumps,
    _more_variables,
    _other_variables,
]
