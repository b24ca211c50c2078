"""Names in any script reach the compiled page, or LaTeX stops and says which letter it lacks."""

import shutil
import subprocess
from pathlib import Path

import pytest
from pypdf import PdfReader

import perceptron_viz as pv
from perceptron_viz.words.markup import in_latex
from tests.helpers import run


def compiled(features, classes):
    """The engine that the sheet names, and the text of its PDF or else of its errors."""
    points = [[3, 3], [4, 3], [1, 1]]
    data = pv.make_dataset(points, [1, 1, -1], feature_names=features, class_names=classes)
    pv.worksheet(run(data), "w.tex")
    engine = Path("w.tex").read_text("utf-8").splitlines()[0].split()[-1]
    if not shutil.which(engine):
        pytest.skip("install texlive-latex-recommended and texlive-xetex")
    done = subprocess.run([engine, "-interaction=nonstopmode", "w.tex"], capture_output=True)
    if done.returncode:
        return engine, done.stdout.decode(errors="replace")
    return engine, "".join(page.extract_text() for page in PdfReader("w.pdf").pages)


def test_a_greek_letter_is_math_and_a_greek_word_is_text():
    assert in_latex("Δw, θ₁, μήκος") == r"$\Delta$w, $\theta$$_1$, μήκος"


def test_greek_letters_need_only_pdflatex():
    engine, text = compiled(["β", "θ"], ["λ", "Σ"])
    assert engine == "pdflatex"
    assert set("βθλΣ") <= set(text)


def test_greek_and_cyrillic_words_are_printed():
    names = ["βάρος", "ширина", "нет", "да"]
    _, text = compiled(names[:2], names[2:])
    assert [name for name in names if name not in text] == []


@pytest.mark.filterwarnings("ignore:No installed font")
def test_a_letter_that_the_font_lacks_is_an_error():
    assert "! Missing character" in compiled(["x", "y"], ["ᚠ", "ᚢ"])[1]
