"""The gallery's README and its offline page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files

_INTRODUCTION = "Each picture is made by the code under it, and every number comes from that run."
_SETTING_UP = "To run the code, or to rebuild this gallery, install the package in a clone:"
_COMMANDS = 'pip install -e ".[all]"\npython scripts/build_gallery.py'
_TERMS = {
    "w and b": "the weights and the bias. A point x scores w·x + b, and the sign is its class",
    "update": "one correction: a wrong point is added to w or subtracted from it, and b moves by 1",
    "epoch": "one pass over all the rows",
    "errors": "the rows that the current weights get wrong",
    "centred": "with the average point subtracted from every point",
    "hull": "the smallest convex shape around a class's points",
    "R": "the length of the longest point, with a 1 appended for b",
    "margin": "the smallest score, on the right side, under the best (w, b) of length 1",
    "bound": "(R / margin)², the most updates that a run from zero weights can take",
    "pocket": "the weights with the fewest errors so far, kept aside",
}


@dataclass(frozen=True)
class Exhibit:
    name: str
    title: str
    files: Sequence[str]
    code: str
    text: str
    alt: str
    table: list[list[str]]

    @property
    def links(self) -> list[tuple[str, str]]:
        return [
            (f"Step through it: {file}" if file.endswith(".html") else f"Also: {file}", file)
            for file in self.files[1:]
        ]


def as_markdown(exhibits: Sequence[Exhibit]) -> str:
    contents = [f"- [{each.title}](#{_anchor(each.title)})" for each in exhibits]
    terms = [f"| {term} | {meaning} |" for term, meaning in _TERMS.items()]
    blocks = [
        "# Gallery",
        "\n".join(contents),
        f"{_INTRODUCTION} Download an inspector page to use it. {_SETTING_UP}",
        f"```bash\n{_COMMANDS}\n```",
        "\n".join(["| Term | Meaning |", "| --- | --- |", *terms]),
    ]
    for exhibit in exhibits:
        blocks += [f"## {exhibit.title}", f"![{exhibit.alt}]({exhibit.files[0]})", exhibit.text]
        if exhibit.table:
            heading, *rows = exhibit.table
            lines = [heading, ["---"] * len(heading), *rows]
            blocks.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
        blocks += [f"[{text}]({file})" for text, file in exhibit.links]
        blocks.append(f"```python\n{exhibit.code}\n```")
    return "\n\n".join(blocks) + "\n"


def _anchor(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def as_html(exhibits: Sequence[Exhibit]) -> str:
    contents = " ".join(f'<a href="#{each.name}">{escape(each.title)}</a>' for each in exhibits)
    articles = "".join(map(_article, exhibits))
    terms = "".join(f"<dt>{term}</dt><dd>{escape(text)}</dd>" for term, text in _TERMS.items())
    body = (
        f"<nav>{contents}</nav>\n<p>{_INTRODUCTION} {_SETTING_UP}</p>\n"
        f"<pre>{escape(_COMMANDS)}</pre>\n<dl>{terms}</dl>\n<main>\n{articles}</main>"
    )
    return (
        (files("perceptron_viz.gallery") / "frame.html")
        .read_text("utf-8")
        .replace("{{body}}", body)
    )


def _article(exhibit: Exhibit) -> str:
    rows = "".join(
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for row, tag in zip(exhibit.table, ["th", *["td"] * len(exhibit.table)], strict=False)
    )
    picture = exhibit.files[0]
    parts = [
        f'<article id="{exhibit.name}">',
        f"<h2>{escape(exhibit.title)}</h2>",
        f'<a href="{picture}"><img src="{picture}" alt="{escape(exhibit.alt)}"></a>',
        f"<p>{escape(exhibit.text)}</p>",
        rows and f'<div class="scroll"><table>{rows}</table></div>',
        *(f'<p><a href="{file}">{escape(text)}</a></p>' for text, file in exhibit.links),
        f"<details><summary>Code</summary><pre>{escape(exhibit.code)}</pre></details>",
        "</article>\n",
    ]
    return "\n".join(filter(None, parts))
