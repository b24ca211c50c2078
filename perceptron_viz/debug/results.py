"""What `check` found, as plain values and finished sentences."""

from dataclasses import asdict, dataclass, replace
from html import escape
from typing import Any, NamedTuple

from perceptron_viz.words.messages import Phrase, message
from perceptron_viz.words.text import printable


class Paragraph(NamedTuple):
    text: str
    is_code: bool = False  # then its lines and spaces are kept


@dataclass(frozen=True)
class Check:
    """docs/your-own-perceptron.md explains the outcomes and lists the causes."""

    outcome: str  # "holds", "variant", "faulty" or "unclear"
    name: str  # of the function or the class
    cause: str | None  # the variant, the kind of fault, or why it is unclear
    headline: str
    evidence: tuple[Paragraph, ...] = ()
    lines: tuple[int, ...] = ()  # the likeliest first
    edit: str = ""  # with which every probe passes, if one was found

    @classmethod
    def unclear(cls, name: str, doubt: str, *code: str, **values: Phrase | int) -> "Check":
        """There is no verdict, for the reason that the catalogue has under `doubt`."""
        why = Paragraph(str(message(f"check.doubt.{doubt}", name=name, **values)))
        evidence = why, *(Paragraph(each, is_code=True) for each in code)
        return cls("unclear", name, doubt, str(message("check.unclear", name=name)), evidence)

    @property
    def ok(self) -> bool | None:
        return {"holds": True, "variant": True, "faulty": False}.get(self.outcome)

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and numbers, ready for JSON."""
        evidence = [each._asdict() for each in self.evidence]
        return asdict(self) | {"lines": list(self.lines), "evidence": evidence}

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> "Check":
        evidence = tuple(Paragraph(**each) for each in plain["evidence"])
        return replace(cls(**plain), lines=tuple(plain["lines"]), evidence=evidence)

    def __str__(self) -> str:
        lines = [self.headline]
        for text, is_code in self.evidence:
            lines += [f"    {line}" for line in text.split("\n")] if is_code else [text]
        return "\n".join(map(printable, lines))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{escape(self.headline)}</strong></p>"]
        for text, is_code in self.evidence:
            parts.append(f"<pre>{escape(text)}</pre>" if is_code else f"<p>{escape(text)}</p>")
        return "\n".join(parts)
