"""A language is one catalogue file. en.toml is the model for all the others."""

import gettext
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike, read_toml
from perceptron_viz.words import checks

Entry = str | dict[str, str]  # a sentence, or one for each plural form

_compiled = cache(gettext.c2py)
_FOLDER = Path(__file__).parent
_SPELLINGS = {"zh-cn": "zh", "zh-hans": "zh", "en-gb": "en", "en-us": "en"}


@dataclass(frozen=True, eq=False, repr=False)
class Language:
    code: str
    fonts: tuple[str, ...]  # families that suit its script, the best first
    plural_forms: tuple[str, ...]
    plural_rule: str  # from a count n to the position of its form, as gettext writes it
    entries: Mapping[str, Entry]

    def __repr__(self) -> str:
        return f"<Language {self.code}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A shipped language is pickled as its name, and comes back as itself."""
        for code in shipped_codes():
            if self.code.startswith(code) and self is _shipped(code):
                return _shipped, (code,)
        return Language, tuple(vars(self).values())

    def sentence(self, key: str, count: int | None) -> str:
        entry = self.entries[key]
        if isinstance(entry, str):
            return entry
        return entry.get(
            self.plural_forms[_compiled(self.plural_rule)(int(count or 0))], entry["other"]
        )


LanguageLike = Language | PathLike | None
_SPOKEN: ContextVar[Language | None] = ContextVar("language", default=None)


def current_language() -> Language:
    return _SPOKEN.get() or _shipped("en")


@contextmanager
def speaking(lang: LanguageLike) -> Iterator[Language]:
    """Messages that are made in this block, on this thread, are in that language for good."""
    language = language_for(lang)
    token = _SPOKEN.set(language)
    try:
        yield language
    finally:
        _SPOKEN.reset(token)


def shipped_codes() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def language_for(lang: LanguageLike) -> Language:
    """By its code or from the user's own file. None is the language being spoken."""
    if lang is None or isinstance(lang, Language):
        return lang or current_language()
    if str(lang).lower().endswith(".toml"):
        return checked_language(read_toml(lang), str(lang))
    code = str(lang).strip().lower().replace("_", "-")
    code = _SPELLINGS.get(code, code)
    if code not in shipped_codes():
        raise PerceptronVizError(
            f"Unknown language {lang!r}. Choose from: {', '.join(shipped_codes())}, "
            "or give your own catalogue as FILE.toml."
        )
    return _shipped(code)


@cache
def _shipped(code: str) -> Language:
    """These are checked by the tests, not on every start."""
    table = read_toml(_FOLDER / f"{code}.toml")
    about = table.pop("language")
    return _language(about, _flattened(table), None)


def _language(about: dict[str, Any], entries: dict[str, Entry], base: Language | None) -> Language:
    inherited = base or Language("", (), ("other",), "0", {})
    return Language(
        about.get("code", inherited.code),
        tuple(about.get("fonts", inherited.fonts)),
        tuple(about.get("plural_forms", inherited.plural_forms)),
        about.get("plural_rule", inherited.plural_rule),
        {**inherited.entries, **entries},
    )


def _flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for name, entry in table.items():
        if isinstance(entry, dict) and not (entry and entry.keys() <= set(checks.PLURAL_FORMS)):
            entries |= _flattened(entry, f"{prefix}{name}.")
        else:
            entries[prefix + name] = entry
    return entries


def checked_language(table: dict[str, Any], source: str) -> Language:
    """Every sentence must be there, or in its `base`, and use only the values that it is given."""
    about, english = table.pop("language", {}), _shipped("en").entries
    try:
        checks.check_about(about, shipped_codes())
        base = _shipped(about["base"]) if "base" in about else None
        language = _language(about, own := _flattened(table), base)
        checks.check_plurals(language.plural_forms, _compiled(language.plural_rule))
        for key, entry in own.items():
            checks.check_entry(key, entry, language.plural_forms, english)
        checks.check_whole(language.entries, english)
    except ValueError as error:
        raise PerceptronVizError(f"Cannot use the catalogue {source}: {error}.") from None
    return language
