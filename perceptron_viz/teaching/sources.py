"""A handout as LaTeX or Markdown. Its pictures are files beside it."""

import re
from collections.abc import Iterator, Mapping, Sequence

from perceptron_viz.teaching.document import Block, Heading, Picture, Table
from perceptron_viz.words.markup import in_latex, in_markdown, latex_table, markdown_table
from perceptron_viz.words.text import display_width

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=18mm]{geometry}
\usepackage{array,graphicx,iftex,longtable}
\ifPDFTeX \usepackage[T1]{fontenc}\usepackage{lmodern}\else \usepackage{fontspec}\fi
\setlength{\parindent}{0pt}\setlength{\parskip}{5pt}\setlength{\tabcolsep}{2pt}
\renewcommand{\arraystretch}{1.45}
\tracinglostchars=3 % a letter that the font lacks is an error, not a blank
"""
_OTHER_ALPHABETS = r"""% A font with Greek and Cyrillic. For another script, name yours here.
\IfFontExistsTF{cmunrm.otf}{\setmainfont{cmunrm.otf}[BoldFont=cmunbx.otf]}{%
\IfFontExistsTF{Times New Roman}{\setmainfont{Times New Roman}}{\setmainfont{DejaVu Serif}}}
"""


def as_latex(blocks: Sequence[Block], files: Mapping[str, str]) -> str:
    """`files` has the file of each picture, by its name."""
    body = "".join(_latex(blocks, files))
    has_chinese = display_width(body) > len(body)
    engine = "xelatex" if re.search(r"[^\0-\u017f]", body) else "pdflatex"
    chinese = "\\usepackage[scheme=plain]{ctex}\n" if has_chinese else ""
    letters = filter(str.isalpha, set(body))
    has_others = any(letter > "\u017f" and display_width(letter) == 1 for letter in letters)
    font = _OTHER_ALPHABETS if has_others else ""
    start = f"% !TEX program = {engine}\n{_PREAMBLE}{chinese}{font}"
    return f"{start}\\begin{{document}}\n{body}\\end{{document}}\n"


def _latex(blocks: Sequence[Block], files: Mapping[str, str]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading():
                yield f"\\clearpage\n\\section*{{{in_latex(block.text)}}}\n"
            case Picture():
                picture = f"\\includegraphics[width=0.62\\linewidth]{{{files[block.name]}}}"
                yield f"\\centerline{{{picture}}}\n"
            case Table():
                yield from latex_table(block.heading, block.rows, block.widths)
            case _:
                yield in_latex(block) + "\n"
        yield "\n"


def as_markdown(blocks: Sequence[Block], files: Mapping[str, str]) -> str:
    return "\n".join(_markdown(block, files) for block in blocks)


def _markdown(block: Block, files: Mapping[str, str]) -> str:
    match block:
        case Heading():
            return f"# {in_markdown(block.text)}\n"
        case Picture():
            return f"![{in_markdown(block.alt_text)}]({files[block.name]})\n"
        case Table():
            return "".join(markdown_table(block.heading, block.rows))
    return in_markdown(block) + "\n"
