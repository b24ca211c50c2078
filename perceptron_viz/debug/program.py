"""A user's function or class, with the source of all that it uses, so that it can be edited."""

import ast
import copy
import dis
import inspect
import linecache
import random
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from perceptron_viz.debug.tracing import Line, is_users, source_lines

TRAINING_METHODS = ("fit", "train")
SETTINGS = "<settings>"  # the file of a global number, which has no source of its own


@dataclass(frozen=True, eq=False)
class Definition:
    """A def, a class or a global number. Its text is padded, so its lines keep their numbers."""

    file: str
    text: str
    name: str
    home: dict[str, Any]  # the globals that it sees
    original: Any

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.text)

    @cached_property
    def code(self) -> CodeType:
        return compile(self.text, self.file, "exec", dont_inherit=True)

    def holds(self, line: Line) -> bool:
        return line.file == self.file and self.tree.body[0].lineno <= line.number <= self._last

    @cached_property
    def _last(self) -> int:
        return self.tree.body[-1].end_lineno or 0


@dataclass(frozen=True, eq=False)
class Program:
    trainer: Any
    predict: Any = None  # a function of that name beside the trainer, if there is one
    definitions: tuple[Definition, ...] = ()  # those that are used come before their users
    used: Mapping[str, Any] = field(default_factory=dict)  # the other globals that they name

    @classmethod
    def of(cls, trainer: Any) -> "Program":
        """Without its source, it can still be run and followed."""
        beside = getattr(inspect.unwrap(trainer), "__globals__", {}).get("predict")
        predict = beside if isinstance(beside, FunctionType) else None
        found: dict[int, Definition] = {}
        used: dict[str, Any] = {}
        try:
            for root in filter(None, [trainer, predict]):
                _gather(root, found, used, set())
            program = cls(trainer, predict, tuple(found.values()), used)
            program.rebuilt()
        except Exception:  # such as a default value that names a variable which is gone
            return cls(trainer, predict)
        return program if id(trainer) in found else cls(trainer, predict)

    @property
    def name(self) -> str:
        return str(getattr(self.trainer, "__name__", type(self.trainer).__name__))

    def edited(self, definition: Definition, text: str) -> "Program":
        new = replace(definition, text=text)
        definitions = tuple(new if each is definition else each for each in self.definitions)
        return replace(self, definitions=definitions)

    def rebuilt(self) -> tuple[Any, Any]:
        """The trainer and `predict`, made afresh from the text. The user's own are not touched."""
        homes: dict[int, dict[str, Any]] = {}
        made: dict[int, Any] = {}
        for definition in self.definitions:
            if id(definition.home) not in homes:
                home = homes[id(definition.home)] = dict(definition.home)
                home |= {name: _own_copy(home[name]) for name in self.used.keys() & home.keys()}
            home = homes[id(definition.home)]
            home |= {
                name: made[id(home[name])]
                for name in _globals(definition.code)
                if id(home.get(name)) in made
            }
            exec(definition.code, home)
            if definition.file != SETTINGS:
                made[id(definition.original)] = home[definition.name]
        return made.get(id(self.trainer), self.trainer), made.get(id(self.predict), self.predict)

    def has_source_of(self, line: Line) -> bool:
        return any(definition.holds(line) for definition in self.definitions)

    def nodes(self) -> Iterator[tuple[Definition, ast.AST]]:
        for definition in self.definitions:
            yield from ((definition, node) for node in ast.walk(definition.tree))

    @cached_property
    def constants(self) -> set[float]:
        values = (node.value for _, node in self.nodes() if isinstance(node, ast.Constant))
        return {value for value in values if type(value) in (int, float)}  # type: ignore[misc]

    @property
    def uses_arrays(self) -> bool:
        """With no source to tell, it is taken to."""
        homes = [
            getattr(each, "__module__", None) or getattr(each, "__name__", "")
            for each in self.used.values()
        ]
        return not self.definitions or any(
            str(home).startswith(("numpy", "pandas")) for home in homes
        )


def source_of(line: Line) -> str:
    return linecache.getline(line.file, line.number).rstrip()


def global_names(code: CodeType) -> Iterator[str]:
    """Those that the code reads, also within its functions."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
    for inner in code.co_consts:
        yield from global_names(inner) if isinstance(inner, CodeType) else ()


def _globals(code: CodeType) -> tuple[str, ...]:
    """As `global_names`, and a few more, but far sooner."""
    inner = (_globals(each) for each in code.co_consts if isinstance(each, CodeType))
    return sum(inner, code.co_names)


def _own_copy(value: Any) -> Any:
    """A trainer may keep its weights in a global, and each run must find them as they were."""
    may_change = list, dict, np.ndarray, np.random.Generator, np.random.RandomState, random.Random
    return copy.deepcopy(value) if isinstance(value, may_change) else value


def _gather(value: Any, found: dict[int, Definition], used: dict[str, Any], seen: set[int]) -> bool:
    """Add its definition after those of what it names. Return whether it has one."""
    if id(value) in seen:
        return True
    if not (definition := _definition_of(value)):
        return False
    seen.add(id(value))
    for name in dict.fromkeys(global_names(definition.code)):
        inner = definition.home.get(name)
        if type(inner) in (int, float) and abs(inner) < 1e300:  # type: ignore[arg-type]
            setting = Definition(SETTINGS, f"{name} = {inner!r}", name, definition.home, inner)
            found.setdefault(hash((id(definition.home), name)), setting)
        elif name in definition.home and not _gather(inner, found, used, seen):
            used[name] = inner
    found[id(value)] = definition
    return True


def _definition_of(value: Any) -> Definition | None:
    if isinstance(value, ModuleType) or not callable(value):
        return None
    members = vars(value).values() if isinstance(value, type) else [value]
    for member in (inspect.unwrap(getattr(each, "__func__", each)) for each in members):
        if not isinstance(member, FunctionType) or not is_users(
            file := member.__code__.co_filename
        ):
            continue
        name = value.__name__ if isinstance(value, type) else member.__code__.co_name
        source = "".join(source_lines(file))
        if _is_source_of(source, members) and (
            text := _text_of(source, name, member.__code__.co_firstlineno)
        ):
            functions = (each for each in members if isinstance(each, FunctionType))
            enclosed = {name: value for each in functions for name, value in _enclosed(each)}
            home = member.__globals__ | enclosed if enclosed else member.__globals__
            return Definition(file, text, "_" if name == "<lambda>" else name, home, value)
    return None


def _is_source_of(source: str, members: Iterable[Any]) -> bool:
    """A file may have been edited since it was imported. Its text is then another program."""

    def gist(code: CodeType) -> tuple[object, ...]:
        # Calls are left out: they compile differently in a whole file and in a notebook's cell.
        steps = [
            each for each in dis.get_instructions(code) if not isinstance(each.argval, CodeType)
        ]
        telling = [each.argval for each in steps if re.search("_OP|CONST|INT|FAST", each.opname)]
        return code.co_firstlineno, code.co_names, telling

    codes = [compile(source, "", "exec", dont_inherit=True)]
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    known, own = (
        list(map(gist, codes)),
        [inspect.unwrap(each) for each in members if isinstance(each, FunctionType)],
    )
    return all(
        gist(each.__code__) in known
        for each in own
        if each.__code__.co_filename[0] != "<" and is_users(each.__code__.co_filename)
    )


def _enclosed(function: FunctionType) -> Iterator[tuple[str, Any]]:
    function = inspect.unwrap(function)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if name != "__class__":
            yield name, cell.cell_contents


def _text_of(source: str, name: str, line: int) -> str | None:
    """The def, class or lambda of that name which has that line."""
    nodes = list(ast.walk(ast.parse(source)))
    if name == "<lambda>":
        lambdas = [node for node in nodes if isinstance(node, ast.Lambda) and node.lineno == line]
        text = ast.get_source_segment(source, lambdas[0]) if len(lambdas) == 1 else None
        return text and "\n" * (line - 1) + f"_ = ({text})"
    for node in reversed(nodes):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
            first = min(each.lineno for each in [node, *node.decorator_list])
            if first <= line <= (node.end_lineno or 0):
                above = "\n" * (first - 2) + "if True:\n" if node.col_offset else "\n" * (first - 1)
                return above + "\n".join(source.split("\n")[first - 1 : node.end_lineno]) + "\n"
    return None
