"""Text and tables for a terminal, for Markdown and for LaTeX. Text stays text in each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from perceptron_viz.words.text import display_width

Row = Sequence[str]
_ROWS_AT_A_TIME = 500
_ROWS_ON_A_PAGE = 40
_GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "varepsilon", "ζ": "zeta",
    "η": "eta", "θ": "theta", "ι": "iota", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu",
    "ξ": "xi", "π": "pi", "ρ": "rho", "σ": "sigma", "τ": "tau", "υ": "upsilon", "φ": "varphi",
    "χ": "chi", "ψ": "psi", "ω": "omega", "Γ": "Gamma", "Δ": "Delta", "Θ": "Theta",
    "Λ": "Lambda", "Ξ": "Xi", "Π": "Pi", "Σ": "Sigma", "Φ": "Phi", "Ψ": "Psi", "Ω": "Omega",
}  # fmt: skip
_GREEK_WORD = re.compile(r"[\u0370-\u03ff]+")
_AS_MATH = {
    "<": "<", ">": ">", "|": "|", "−": "-", "·": r"\cdot", "×": r"\times", "≤": r"\leq",
    "≥": r"\geq", "±": r"\pm", "→": r"\to", "←": r"\gets", "⁽": "^(", "⁾": "^)",
    **{sign: f"^{digit}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{sign: f"_{digit}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}  # fmt: skip
_IN_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # after \\ they would be read as its options
    | {char: f"${math}$" for char, math in _AS_MATH.items()}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "\u00a0": "~",
        "…": r"\dots{}",
    }
)


def in_latex(text: str) -> str:
    with_minus_signs = re.sub(r"(?<![\w-])-(?=\d)", "−", text)
    escaped = re.sub(r"-(?=-)", "-{}", with_minus_signs.translate(_IN_LATEX))  # not a dash
    # A Greek letter on its own is a symbol, which every LaTeX has. A Greek word stays text.
    return _GREEK_WORD.sub(lambda w: f"$\\{_GREEK[w[0]]}$" if w[0] in _GREEK else w[0], escaped)


def in_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$#&~]", r"\\\g<0>", text)


def plain_table(heading: Row, rows: Iterable[Row]) -> Iterator[str]:
    """Right-aligned, with the heading again on every page, so that it can be streamed."""
    remaining = iter(rows)
    while page := list(islice(remaining, _ROWS_AT_A_TIME)):
        widths = [max(map(display_width, column)) for column in zip(heading, *page, strict=True)]
        for row in heading, *page:
            cells = zip(row, widths, strict=True)
            yield (
                "  ".join(" " * (room - display_width(cell)) + cell for cell, room in cells) + "\n"
            )


def markdown_table(heading: Row, rows: Iterable[Row]) -> Iterator[str]:
    for row in chain([heading, ["--:"] * len(heading)], rows):
        yield f"| {' | '.join(map(in_markdown, row))} |\n"


def latex_table(heading: Row, rows: Iterable[Row], widths: Sequence[float] = ()) -> Iterator[str]:
    """With `widths`, as shares of the line, it is ruled for writing in.

    That, or more rows than fit a page, needs the longtable and array packages.
    """

    def line(row: Row) -> str:
        return " & ".join(map(in_latex, row)) + (" \\\\ \\hline\n" if widths else " \\\\\n")

    remaining = iter(rows)
    first = list(islice(remaining, _ROWS_ON_A_PAGE + 1))
    kind = "longtable" if widths or len(first) > _ROWS_ON_A_PAGE else "tabular"
    ruled = "".join(
        rf">{{\centering\arraybackslash}}p{{\dimexpr {share:.3f}\linewidth-2\tabcolsep-1pt}}|"
        for share in widths
    )
    yield f"\\begin{{{kind}}}{{{'|' + ruled if widths else 'r' * len(heading)}}}\n\\hline\n"
    yield line(heading) + ("" if widths else "\\hline\n")
    yield "\\endhead\n" if kind == "longtable" else ""
    yield from map(line, chain(first, remaining))
    yield ("" if widths else "\\hline\n") + f"\\end{{{kind}}}\n"
