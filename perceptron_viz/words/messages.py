"""A message is a key and its values. `say` finds the key's sentence in the catalogue."""

import string
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from numbers import Integral, Real
from typing import Any

from perceptron_viz.words.text import number, signed


@dataclass(frozen=True)
class Message:
    key: str
    values: tuple[tuple[str, Any], ...] = ()

    def __str__(self) -> str:
        return say(self)


def message(key: str, /, **values: Any) -> Message:
    return Message(key, tuple(values.items()))


def joined(*parts: Message | None) -> Message:
    """Sentences, one after another."""
    first, *rest = [part for part in parts if part]
    return message("then", first=first, second=joined(*rest)) if rest else first


def say(said: Message | str, *, typeset: bool = False) -> str:
    """Users' own text is a plain string, and stays as it is. `typeset` gives real minus signs."""
    if isinstance(said, str):
        return said
    values = dict(said.values)
    sentence = catalogue()[said.key]
    if isinstance(sentence, dict):
        sentence = sentence["one" if values["count"] == 1 else "other"]
    return _Wording(typeset).vformat(sentence, (), values)


@cache
def catalogue() -> dict[str, Any]:
    """Each key's sentence, or its two sentences for a `count` of one and of any other number."""
    entries: dict[str, Any] = {}

    def collect(prefix: str, table: dict[str, Any]) -> None:
        for name, entry in table.items():
            if isinstance(entry, dict) and entry.keys() != {"one", "other"}:
                collect(f"{prefix}{name}.", entry)
            else:
                entries[prefix + name] = entry

    collect("", tomllib.loads((files("perceptron_viz.words") / "en.toml").read_text("utf-8")))
    return entries


class _Wording(string.Formatter):
    """Fills in {value} and {value:how}. The top of en.toml lists the forms."""

    def __init__(self, typeset: bool) -> None:
        self._typeset = typeset

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, tuple):
            return self._listed(value, int(format_spec or 8))
        if isinstance(value, Integral) and format_spec.isalpha():
            return say(message(f"count.{format_spec}", count=value))
        if isinstance(value, Integral):
            return f"{int(value):,}"
        if isinstance(value, Real):
            return (signed if self._typeset else number)(value, int(format_spec or 6))
        text = say(value, typeset=self._typeset)
        is_ours = isinstance(value, Message)
        return text[:1].upper() + text[1:] if format_spec == "first" and is_ours else text

    def _listed(self, entries: tuple[Any, ...], most: int) -> str:
        *texts, last = [self.format_field(entry, "") for entry in entries[: most + 1]]
        if len(entries) > most:
            last = say(message("list.more", count=len(entries) - most))
        before = say(message("list.comma")).join(texts)
        return say(message("list.and", before=before, last=last)) if texts else last
