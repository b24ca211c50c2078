"""What a gallery entry is."""

from collections.abc import Callable
from dataclasses import dataclass, field
from textwrap import dedent
from typing import Any

from perceptron_viz.words.text import counted


@dataclass(frozen=True)
class Words:
    text: str
    alt: str
    table: list[list[str]] = field(default_factory=list)  # the first row is the heading


@dataclass(frozen=True)
class Entry:
    """`body` writes `files`, the main picture first. `describe` reads the variables it leaves."""

    name: str
    title: str
    files: tuple[str, ...]
    body: str
    describe: Callable[[Any], Words]

    @property
    def code(self) -> str:
        return "import perceptron_viz as pv\n" + dedent(self.body).removeprefix("\n").rstrip()


def outcome(found: Any) -> str:
    """How a diagnosed run ended, to follow "it"."""
    if found.verdict == "converged":
        return f"converges after {counted(found.updates, 'update')}"
    if found.verdict == "cycles":
        return f"loops for ever with period {found.cycle_period:,}"
    return f"still has {found.errors:,} wrong after {found.updates:,} updates"


def figure(value: float | None) -> str:
    return "none" if value is None else f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
