"""Finds the perceptron in a file. Only what it needs is run, so a demo below it is left alone."""

import ast
import dis
import inspect
import linecache
import sys
import tokenize
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from perceptron_viz.debug.examiner import Examiner
from perceptron_viz.debug.probes import PROBES, Form
from perceptron_viz.debug.program import TRAINING_METHODS, Program, global_names
from perceptron_viz.debug.tracing import Limits, Trace, traced
from perceptron_viz.debug.trials import training_method
from perceptron_viz.debug.weights import parts_of

_TO_LOAD = Limits(lines=300_000, writes=1, idle=300_000)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


class Module:
    """A user's file. Reading it may raise SyntaxError or UnicodeDecodeError."""

    def __init__(self, path: Path) -> None:
        with tokenize.open(path) as file:  # as Python itself reads source
            text = file.read()
        self.file = str(path)
        linecache.cache[self.file] = len(text), None, text.splitlines(keepends=True), self.file
        compile(text, self.file, "exec", dont_inherit=True)
        self._statements = list(_unguarded(ast.parse(text).body))
        self._codes = {
            each: compile(ast.Module([each], []), self.file, "exec", dont_inherit=True)
            for each in self._statements
        }
        self.definitions = {
            each.name: each for each in self._statements if isinstance(each, _DEFINITIONS)
        }
        self._module = sys.modules.setdefault("checked_program", ModuleType("checked_program"))
        self._module.__file__ = str(Path(path.name).absolute())  # so it writes beside that instead
        sys.path.append(str(path.parent))
        self._done: dict[ast.stmt, Trace] = {}

    def binds(self, name: str) -> bool:
        return any(name in self._bound_by(each) for each in self._statements)

    def load(self, name: str) -> Any:
        """The object of that name, or the trace of the statement that it needed and that failed."""
        needed = self._needed_for(name)
        for statement in (each for each in self._statements if each in needed):
            if statement not in self._done:
                code, home = self._codes[statement], vars(self._module)
                self._done[statement] = traced(lambda: exec(code, home), _TO_LOAD)  # noqa: B023
        failed = [
            self._done[each]
            for each in self._statements
            if each in needed and self._done[each].ending != "returned"
        ]
        if self.binds("predict") and name != "predict":
            self.load("predict")
        return failed[0] if failed else getattr(self._module, name)

    def _bound_by(self, statement: ast.stmt) -> set[str]:
        steps = dis.get_instructions(self._codes[statement])
        return {step.argval for step in steps if step.opname == "STORE_NAME"}

    def _reads(self, statement: ast.stmt) -> set[str]:
        return set(global_names(self._codes[statement]))

    def _needed_for(self, name: str) -> set[ast.stmt]:
        """The statements that make the name, and all that those read. A demo is never needed."""
        needed = {each for each in self._statements if _is_star_import(each)}
        names = [name]
        for wanted in names:
            makers = [each for each in self._statements if wanted in self._bound_by(each)]
            defined = [each for each in makers if isinstance(each, _DEFINITIONS)]
            for each in defined or makers:
                is_demo = wanted != name and name in self._reads(each) and not defined
                if each not in needed and not is_demo:
                    needed.add(each)
                    names += self._reads(each).difference(names)
        return needed

    # Choosing

    def by_likelihood(self) -> list[str]:
        """Its functions and classes that might train, those with the deepest loops first."""
        found = [name for name, node in self.definitions.items() if self._can_train(node)]
        used = {other for name in found for other in self._reads(self.definitions[name]) - {name}}
        return sorted(
            found, key=lambda name: (-self._depth(self.definitions[name], ()), name in used)
        )

    def depth_of(self, name: str) -> int:
        return self._depth(self.definitions[name], ())

    def are_linked(self, one: str, other: str) -> bool:
        """Whether one of them uses the other."""
        pairs = (one, other), (other, one)
        return any(self.definitions[used] in self._needed_for(user) for user, used in pairs)

    def _can_train(self, node: ast.FunctionDef | ast.ClassDef) -> bool:
        if isinstance(node, ast.ClassDef):
            methods = {getattr(each, "name", "") for each in node.body}
            return bool(methods.intersection(TRAINING_METHODS) or node.bases)
        return len(node.args.args) >= (1 if self._depth(node, ()) else 2)

    def _depth(self, node: ast.AST, within: tuple[str, ...]) -> int:
        """How deeply its loops are nested, counting those of the functions that it calls."""
        if isinstance(node, ast.Name) and node.id in self.definitions:
            if node.id in within:
                return 1  # it calls itself, which is a loop too
            return self._depth(self.definitions[node.id], (*within, node.id))
        inner = max((self._depth(each, within) for each in ast.iter_child_nodes(node)), default=0)
        return inner + isinstance(node, ast.For | ast.While)


def _unguarded(statements: Iterable[ast.stmt]) -> Iterable[ast.stmt]:
    """A setting may stand under the main guard, so its statements are taken one by one too."""
    for each in statements:
        is_guard = isinstance(each, ast.If) and "__name__" in ast.unparse(each.test)
        yield from each.body if isinstance(each, ast.If) and is_guard else [each]


def _is_star_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*"


def takes_rows_and_labels(trainer: Any) -> bool:
    """A function f(X, y), or a class with fit(X, y) that needs at most the number of features."""
    if not isinstance(trainer, type):
        return _can_be_called(trainer, "X", "y")
    method = training_method(trainer)
    if not (method and _can_be_called(getattr(trainer, method), "self", "X", "y")):
        return False
    if _can_be_called(trainer):
        return True
    made = traced(lambda: trainer(7), _TO_LOAD).result  # is its one argument the size of w?
    return any(len(part) in (7, 8) for part in parts_of(made, 8).values())


def _can_be_called(function: Any, *arguments: str) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except (TypeError, ValueError):
        return False
    return True


class Signs(NamedTuple):
    learns: bool = False  # some variable moves along the rows
    gives_weights: bool = False


def signs_of_learning(trainer: Any, negatives: Iterable[int]) -> Signs:
    program = Program.of(trainer)
    for negative in negatives:
        for shape in "arrays", "lists":
            trial = Examiner(program, Form(shape, negative)).tried(PROBES[0])
            if trial.steps and trial.updates and np.any(trial.steps.account.rows >= 0):
                return Signs(True, bool(trial.answers) or trial.trace.ending != "returned")
    return Signs()
