"""A message is a key and its values. `say` finds the key's sentence in its language."""

import string
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from perceptron_viz.words.language import Language, current_language
from perceptron_viz.words.text import number, signed


@dataclass(frozen=True)
class Message:
    key: str
    values: tuple[tuple[str, Any], ...] = ()
    language: Language = field(default_factory=current_language)

    def __str__(self) -> str:
        return say(self)


Phrase = Message | str  # users' own text is a plain string, and stays as it is


def message(key: str, /, **values: Any) -> Message:
    return Message(key, tuple(values.items()))


def claim(is_true: object, key: str, /, **values: Any) -> Message | None:
    """A sentence about a run, beside the test of when it is true. If that fails, there is none."""
    return message(key, **values) if is_true else None


def joined(*parts: Message | None) -> Message:
    """Sentences, one after another."""
    first, *rest = [part for part in parts if part]
    if not rest:
        return first
    return Message("then", (("first", first), ("second", joined(*rest))), first.language)


def translated(section: str, text: str) -> Phrase:
    """One of our own names that is kept as English text, if the catalogue has it."""
    key = f"{section}.{text}"
    return message(key) if key in current_language().entries else text


def say(said: Phrase, *, typeset: bool = False) -> str:
    """`typeset` gives real minus signs."""
    if isinstance(said, str):
        return said
    values = dict(said.values)
    sentence = said.language.sentence(said.key, values.get("count"))
    return _Wording(said.language, typeset).vformat(sentence, (), values)


class _Wording(string.Formatter):
    """Fills in {value} and {value:how}. The top of en.toml lists the forms."""

    def __init__(self, language: Language, typeset: bool) -> None:
        self._language, self._typeset = language, typeset

    def format_field(self, value: Any, format_spec: str) -> str:
        digits = int(format_spec) if format_spec.isdigit() else None
        if isinstance(value, tuple):
            return self._listed(value, digits or 8)
        if isinstance(value, Integral) and f"count.{format_spec}" in self._language.entries:
            return self._say(f"count.{format_spec}", count=value)
        if isinstance(value, Integral):
            return f"{int(value):,}"
        if isinstance(value, Real):
            return (signed if self._typeset else number)(value, digits or 6)
        text = say(value, typeset=self._typeset)
        is_ours = isinstance(value, Message)
        return text[:1].upper() + text[1:] if format_spec == "first" and is_ours else text

    def _say(self, key: str, **values: Any) -> str:
        return say(Message(key, tuple(values.items()), self._language))

    def _listed(self, entries: tuple[Any, ...], most: int) -> str:
        *texts, last = [self.format_field(entry, "") for entry in entries[: most + 1]]
        if len(entries) > most:
            last = self._say("list.more", count=len(entries) - most)
        before = self._say("list.comma").join(texts)
        return self._say("list.and", before=before, last=last) if texts else last
