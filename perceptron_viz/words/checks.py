"""What can be wrong with a catalogue. Each check raises a ValueError that names the key."""

import difflib
import gettext
import re
import string
from collections.abc import Callable, Mapping, Sequence
from typing import Any

PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")
_ABOUT = ("code", "base", "fonts", "plural_forms", "plural_rule")


def check_about(about: Any, bases: Sequence[str]) -> None:
    if not isinstance(about, dict) or not about.keys() & {"code", "base"}:
        raise ValueError('it needs a [language] table with a code, or a base such as base = "en"')
    for key, value in about.items():
        if key not in _ABOUT:
            raise ValueError(f"language.{key} is not a key. Choose from: {', '.join(_ABOUT)}")
        is_list = key in ("fonts", "plural_forms")
        texts = value if is_list and isinstance(value, list) else [value]
        if is_list != isinstance(value, list) or not all(isinstance(each, str) for each in texts):
            raise ValueError(f"language.{key} must be {'a list of texts' if is_list else 'text'}")
    if about.get("base", "en") not in bases:
        raise ValueError(f"language.base must be one of {', '.join(bases)}")
    if not re.fullmatch(r"[a-zA-Z]{2,3}(-[a-zA-Z]{4})?(-[a-zA-Z]{2})?", about.get("code", "en")):
        raise ValueError("language.code must be a language tag, such as de or pt-BR")
    try:
        gettext.c2py(about.get("plural_rule", "0"))
    except (ValueError, SyntaxError) as error:
        raise ValueError(f"language.plural_rule is not a rule such as n != 1 ({error})") from None


def check_plurals(forms: Sequence[str], rule: Callable[[int], int]) -> None:
    if not set(forms) <= set(PLURAL_FORMS):
        raise ValueError(f"language.plural_forms must be among {', '.join(PLURAL_FORMS)}")
    try:
        places = {rule(count) for count in (*range(1200), 10**6)}
    except ZeroDivisionError:
        raise ValueError("language.plural_rule divides by zero") from None
    if not places <= set(range(len(forms))):
        raise ValueError("language.plural_rule gives more forms than language.plural_forms has")


def check_entry(key: str, entry: Any, forms: Sequence[str], english: Mapping[str, Any]) -> None:
    if key not in english:
        near = difflib.get_close_matches(key, english, 1)
        raise ValueError(f"{key} is not a key" + (f"; the nearest is {near[0]}" if near else ""))
    known = {name for sentence in _forms(english[key]) for name, _ in _slots(key, sentence)}
    known |= {"count"} if isinstance(english[key], dict) else set()
    if isinstance(entry, dict):
        if "count" not in known:
            raise ValueError(f"{key} has no count, so it takes one sentence")
        if lacking := [form for form in (*forms, "other") if form not in entry]:
            raise ValueError(f"{key} lacks its plural form {lacking[0]}")
    for sentence in _forms(entry):
        if not isinstance(sentence, str):
            raise ValueError(f"{key} must be text")
        for name, how in _slots(key, sentence):
            if name not in known:
                values = ", ".join(sorted(known)) or "none"
                raise ValueError(f"{key} has no value {{{name}}}. Its values are: {values}")
            is_noun = f"count.{how}" in english and not key.startswith("count.")
            if not (is_noun or re.fullmatch(r"|first|[1-9]\d?", how)):
                raise ValueError(f"in {key}, {{{name}:{how}}} is not a way to write a value")


def check_whole(entries: Mapping[str, Any], english: Mapping[str, Any]) -> None:
    if missing := [key for key in english if key not in entries]:
        more = f", and {len(missing) - 1:,} more keys" if missing[1:] else ""
        raise ValueError(
            f'it lacks {missing[0]}{more}. To take the rest from English, put base = "en" '
            "under [language]"
        )


def _forms(entry: Any) -> list[Any]:
    return list(entry.values()) if isinstance(entry, dict) else [entry]


def _slots(key: str, sentence: str) -> list[tuple[str, str]]:
    """Each value's name, and how it is to be written."""
    try:
        parts = list(string.Formatter().parse(sentence))
    except ValueError:
        raise ValueError(f"{key} has a brace with no partner") from None
    return [
        (name + (f"!{conversion}" if conversion else ""), how or "")
        for _, name, how, conversion in parts
        if name is not None
    ]
