"""Runs someone's code with Python's tracing, and notes each new value of its numeric variables."""

import builtins
import contextlib
import dis
import io
import linecache
import math
import random
import sys
import sysconfig
import time
import warnings
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from numbers import Real
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

Numbers = tuple[float, ...]

_LIBRARIES = (
    *{sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")},
    str(Path(__file__).parent.parent),
    "<frozen",
)
SECOND_CLASS = "[1]"  # the part that has the +1 class's weights, where each class has its own
_DEEPEST = 3  # self.layer.weights


class Line(NamedTuple):
    file: str
    number: int


class Variable(NamedTuple):
    owner: str  # its function; its class and a dot; or "" for a global
    name: str
    part: str = ""  # such as "['w']", or "[-1]" for the newest entry of a list


class Write(NamedTuple):
    variable: Variable
    numbers: Numbers
    line: Line | None  # None: it already had that value when a function first came to it
    time: int  # in lines run


@dataclass(frozen=True)
class Limits:
    lines: int  # that may be run
    writes: int  # to any one of the variables that are watched
    idle: int  # lines in a row that write none of them
    size: int = 12  # a variable with more numbers is not noted


@dataclass
class Trace:
    writes: list[Write] = field(default_factory=list)
    ending: str = "returned"  # or "raised"; or, if it was cut off, "idle", "endless" or "limit"
    result: Any = None
    error: BaseException | None = None
    lines: dict[Line, None] = field(default_factory=dict)  # that were run, in order of first use
    returnable: set[Variable] = field(default_factory=set)  # those that a return statement names
    length: int = 0  # in lines
    has_printed: bool = False
    asked_for_input: bool = False

    def could_be_answer(self, variable: Variable) -> bool:
        """Whether it outlives the training: an attribute, a global, or one that is returned."""
        is_local = variable.owner and not variable.owner.endswith(".")
        return not is_local or variable._replace(part="") in self.returnable

    @property
    def error_line(self) -> Line | None:
        """The innermost line of the user's own code that the error came through."""
        found, step = None, self.error and self.error.__traceback__
        while step:
            if is_users(file := step.tb_frame.f_code.co_filename):
                found = Line(file, step.tb_lineno)
            step = step.tb_next
        return found


def source_lines(file: str) -> list[str]:
    linecache.checkcache(file)
    return linecache.getlines(file)


@cache
def is_users(file: str) -> bool:
    return not file.startswith(_LIBRARIES) and "site-packages" not in file and file[-4:] != ".pyx"


# Reading values


def numbers_in(value: Any, most: int, depth: int = 0) -> Numbers | None:
    """A number, or the numbers in an array, a list or a dict, if it holds nothing else."""
    if type(value) in (float, int):
        return (float(value) if abs(value) < 1e300 else math.inf,)
    if hasattr(value, "tolist") and not isinstance(value, type):  # NumPy, pandas or PyTorch
        if math.prod(getattr(value, "shape", ())) > most:
            return None
        if type(value) is np.ndarray and value.dtype.kind == "f":
            return tuple(value.ravel().tolist())
        return numbers_in(value.tolist(), most)
    if isinstance(value, dict | list | tuple) and len(value) <= most and depth < _DEEPEST:
        found: list[float] = []
        for entry in value.values() if isinstance(value, dict) else value:
            if (
                len(found) >= most
                or (inner := numbers_in(entry, most - len(found), depth + 1)) is None
            ):
                return None
            found += inner
        return tuple(found)
    return (float(value),) if isinstance(value, Real) and not isinstance(value, bool) else None


def variables_in(
    value: Any, variable: Variable, most: int, names: Collection[str] | None = None, depth: int = 0
) -> Iterator[tuple[Variable, Numbers]]:
    """The value itself, and its parts. Of an object's attributes, only `names`, if given."""
    if (numbers := numbers_in(value, most)) is not None:
        yield variable, numbers
    has_two_rows = (
        isinstance(value, list | np.ndarray)
        and len(getattr(value, "shape", [1, 1])) == 2
        and len(value) == 2
    )
    if has_two_rows and (second := numbers_in(value[1], most)) and len(second) > 1:
        yield variable._replace(part=SECOND_CLASS), second
    if names is None and isinstance(value, np.ndarray) and value.ndim == 2 and len(value) > 2:
        yield from variables_in(value[-1], variable._replace(part="[-1]"), most)  # a history
    if depth == _DEEPEST or hasattr(value, "shape") or isinstance(value, Real):
        return
    parts: dict[str, Any] = {}
    if isinstance(value, list) and value and not isinstance(value[-1], Real):
        parts = {"[-1]": value[-1]}
    elif isinstance(value, dict | tuple) and len(value) <= most:
        keys = value if isinstance(value, dict) else range(len(value))
        parts = {f"[{key!r}]": value[key] for key in keys}
    elif not callable(value) or _is_users_object(value):
        for name, inner in _attributes(value):
            if names is None or name in names:
                owner = Variable(type(value).__name__ + ".", name)
                yield from variables_in(inner, owner, most, names, depth + 1)
    for part, inner in parts.items():
        yield from variables_in(
            inner, variable._replace(part=variable.part + part), most, names, depth + 1
        )


def _is_users_object(value: Any) -> bool:
    methods = vars(type(value)).values()
    return any(is_users(each.__code__.co_filename) for each in methods if hasattr(each, "__code__"))


def _attributes(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, type(sys)) or not hasattr(value, "__dict__"):
        slots = getattr(type(value), "__slots__", ())
        return [(name, getattr(value, name, None)) for name in slots]
    shared = {name: each for name, each in vars(type(value)).items() if not name.startswith("__")}
    return list((shared | vars(value)).items())


# Following a run


class _Mentions(NamedTuple):
    variables: tuple[Variable, ...]
    attributes: frozenset[str]
    writes: bool
    returns: bool


@lru_cache(maxsize=512)
def _lines_of(code: CodeType, _file: str) -> dict[int, _Mentions]:
    """A line may change what it mentions if it stores something, or is a call such as w.append."""
    variables: dict[int, dict[Variable, None]] = {}
    attributes: dict[int, set[str]] = {}
    writing, returning = set(), set()
    previous = ""
    for step in dis.get_instructions(code):
        line = (step.positions and step.positions.lineno) or 0
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if step.opname.startswith(("STORE_", "POP_TOP")):
            writing.add(line)
        if step.opname == "RETURN_VALUE" and previous != "LOAD_CONST":
            returning.add(line)
        previous = step.opname
        if step.opname.endswith(("_ATTR", "_METHOD")):
            attributes.setdefault(line, set()).add(step.argval)
        elif "_FAST" in step.opname:
            variables.setdefault(line, {}).update(
                {Variable(code.co_name, name): None for name in names}
            )
        elif step.opname.endswith(("_GLOBAL", "_DEREF", "_NAME")):
            owner = "(closure)" if step.opname.endswith("_DEREF") else ""
            variables.setdefault(line, {})[Variable(owner, step.argval)] = None
    return {
        line: _Mentions(
            tuple(named), frozenset(attributes.get(line, ())), line in writing, line in returning
        )
        for line, named in variables.items()
    }


class _CutOff(BaseException):
    """Not an Exception, so that the user's own `except Exception` lets it through."""


class _Tracer:
    def __init__(self, limits: Limits, watched: Collection[Variable] | None) -> None:
        self.trace, self._limits, self._watched = Trace(), limits, watched
        self._names = None if watched is None else {variable.name for variable in watched}
        self._latest: dict[Variable, Numbers] = {}
        self._counts: dict[Variable, int] = {}
        self._plans: dict[CodeType, dict[int, _Mentions]] = {}
        self._newest: dict[CodeType, int] = {}  # each function's latest call
        self._deadline = min(limits.lines, limits.idle)

    def _plan_for(self, code: CodeType) -> dict[int, _Mentions]:
        if code not in self._plans:
            # A comprehension or a lambda has only variables of its own.
            plan = {} if code.co_name[0] == "<" else _lines_of(code, code.co_filename)
            self.trace.returnable.update(
                *(said.variables for said in plan.values() if said.returns)
            )
            self._plans[code] = {
                line: said
                for line, said in plan.items()
                if said.writes
                and (
                    self._names is None
                    or self._names & {*said.attributes, *(each.name for each in said.variables)}
                )
            }
        return self._plans[code]

    def on_call(self, frame: FrameType, _event: str, _arg: Any) -> Any:
        file = frame.f_code.co_filename
        if not is_users(file):
            return None
        plan, trace, running = self._plan_for(frame.f_code), self.trace, 0

        self._newest[frame.f_code], begun = id(frame), set[int]()

        def on_line(frame: FrameType, event: str, _arg: Any) -> Any:
            nonlocal running
            # That line has just finished. In a recursion, the outer calls hold outdated values.
            if running in plan and self._newest[frame.f_code] == id(frame):
                self._note(frame, plan[running], Line(file, running))
            running = frame.f_lineno if event == "line" else 0
            if running and running not in begun:
                begun.add(running)
                trace.lines[Line(file, running)] = None
                if running in plan:  # what has changed by now is not this line's doing
                    self._note(frame, plan[running], None)
            trace.length += 1
            if trace.length > self._deadline:
                self._cut_off("limit" if trace.length > self._limits.lines else "idle")
            return on_line

        return on_line

    def _note(self, frame: FrameType, said: _Mentions, line: Line | None) -> None:
        own, names = frame.f_locals, self._names
        for root in said.variables:
            if names is not None and root.name not in names and not names & said.attributes:
                continue
            value = own[root.name] if root.name in own else frame.f_globals.get(root.name)
            for variable, numbers in variables_in(value, root, self._limits.size, said.attributes):
                is_watched = self._watched is None or variable in self._watched
                if is_watched and self._latest.get(variable) != numbers:
                    self._keep(Write(variable, numbers, line, self.trace.length))

    def _keep(self, write: Write) -> None:
        self._latest[write.variable] = write.numbers
        self.trace.writes.append(write)
        self._deadline = min(self._limits.lines, self.trace.length + self._limits.idle)
        self._counts[write.variable] = count = self._counts.get(write.variable, 0) + 1
        if count > self._limits.writes:
            self._cut_off("limit")

    def _cut_off(self, why: str) -> None:
        self.trace.ending = why
        raise _CutOff


def traced(
    call: Callable[[], Any], limits: Limits, watched: Collection[Variable] | None = ()
) -> Trace:
    """Follow the `watched` variables, or all of them if that is None."""
    tracer, earlier = _Tracer(limits, watched), sys.gettrace()
    trace = tracer.trace
    with _quiet_and_repeatable(trace):
        sys.settrace(tracer.on_call)
        try:
            trace.result = call()
        except _CutOff:
            pass
        except (Exception, SystemExit) as error:
            trace.ending, trace.error = "raised", error
        finally:
            sys.settrace(earlier)
    return trace


class _Sink(io.TextIOBase):
    def __init__(self, trace: Trace) -> None:
        self._trace = trace

    def write(self, text: str) -> int:
        self._trace.has_printed = True
        return len(text)


@contextlib.contextmanager
def _quiet_and_repeatable(trace: Trace) -> Iterator[None]:
    """No output, waiting or keyboard, and the same random numbers. All is put back afterwards."""

    def no_keyboard(_prompt: object = "") -> str:
        trace.asked_for_input = True
        return ""

    stand_ins = [
        (sys, "stdout", _Sink(trace)),
        (sys, "stderr", _Sink(Trace())),
        (builtins, "input", no_keyboard),
        (time, "sleep", lambda _seconds: None),
        # Where a generator that is given no seed gets one.
        (np.random.bit_generator, "randbits", random.Random(0).getrandbits),
    ]
    with contextlib.ExitStack() as restore, warnings.catch_warnings(action="ignore"):
        for home, name, stand_in in stand_ins:
            restore.callback(setattr, home, name, getattr(home, name))
            setattr(home, name, stand_in)
        restore.callback(random.setstate, random.getstate())
        restore.callback(np.random.set_state, np.random.get_state())
        random.seed(0)
        np.random.seed(0)
        yield
