"""Catalogues, and Chinese in everything that a student sees."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import perceptron_viz as pv
from perceptron_viz.draw.fonts import wrapped
from perceptron_viz.draw.marks import Text
from perceptron_viz.files import read_toml
from perceptron_viz.words.language import checked_language, shipped_codes
from tests.helpers import ROOT, english_in, needs_chinese, run
from tests.looking import marks_of
from tests.test_text_fits import check_film

BELT = pv.datasets.belt()
FILMS = {
    **{name: (name, {}, {}) for name in pv.datasets.BY_NAME},
    "pocket": ("noisy", {"pocket": True}, {"panels": "boundary,errors,epochs"}),
    "no bias": ("textbook", {"bias": False}, {}),
    "average": ("textbook", {"averaged": True, "update_margin": 1, "eta": 0.5}, {}),
    "projection": ("iris", {}, {"view": "pca", "panels": "boundary,envelope"}),
}


@pytest.mark.parametrize("code", shipped_codes())
def test_each_catalogue_is_whole_and_uses_only_known_values(code):
    table = read_toml(ROOT / f"perceptron_viz/words/{code}.toml")
    assert "base" not in table["language"]
    assert checked_language(table, code).code.startswith(code)


def texts_of(animation):
    shown = {*range(0, len(animation), 9), *animation.storyboard.resting_indices}
    marks = [mark for index in shown for mark in marks_of(animation, index)]
    return " ".join({mark.text for mark in marks if isinstance(mark, Text)})


@needs_chinese
@pytest.mark.parametrize("name", FILMS)
def test_a_chinese_film_has_no_english_word_and_its_text_fits(name):
    dataset, settings, options = FILMS[name]
    history = run(pv.datasets.load(dataset), max_updates=30_000, **settings)
    for size in "slide", "square":
        animation = pv.animate(history, lang="zh", size=size, **options)
        check_film(animation, every=23, smallest=0 if options else 22, may_shorten=bool(options))
    assert english_in(texts_of(animation) + animation.alt_text + animation.title) == []


@needs_chinese
def test_chinese_races_lifts_and_plots(belt, centred):
    lifted = run(pv.datasets.circles().centred().lifted("quadratic"))
    races = [belt, centred], [centred, run(BELT.centred(), order="restart")]
    films = [pv.animate(runs, lang="zh") for runs in races]
    for animation in *films, pv.animate(lifted, lang="zh", story="lift"):
        check_film(animation, every=23)
        assert english_in(texts_of(animation)) == []
    assert "原始数据：29,870" in films[0].storyboard.frames[-1].caption.text
    for name in (each for each in dir(pv) if each.startswith("plot_")):
        plot = getattr(pv, name)(belt, lang="zh")
        texts = [text.get_text() for text in plot.figure.findobj(lambda a: hasattr(a, "get_text"))]
        assert english_in(" ".join(texts) + plot.alt_text) == [], name


@pytest.mark.parametrize("name", pv.datasets.BY_NAME)
def test_a_diagnosis_keeps_its_language(name):
    history = run(pv.datasets.load(name), max_epochs=20)
    chinese, english = pv.diagnose(history, lang="zh"), pv.diagnose(history)
    assert english_in(" ".join(map(str, [chinese, *chinese.advice]))) == []
    assert chinese.verdict == english.verdict and english.headline.isascii()


def test_an_audit_and_a_trace_in_chinese(cli, belt):
    log = pv.import_run(BELT, w=belt["w"][:30], b=0 * belt["b"][:30])
    assert "漏了偏置的更新" in pv.audit(log, lang="zh").message
    assert english_in(cli("trace --dataset belt --lang zh")[1].rpartition("The first")[0]) == []


def test_only_our_own_names_are_translated(belt):
    mine = pv.make_dataset(BELT.X, BELT.y, name="belt", class_names=["reject", "ship"])
    assert "ship" in pv.diagnose(run(mine, max_epochs=2), lang="zh").summary
    belt.save("belt.npz")
    assert "合格品" in pv.diagnose(pv.History.load("belt.npz"), lang="zh").summary


@needs_chinese
def test_chinese_wraps_by_its_own_rules_and_can_be_bold(xor):
    text = "离原点这么远，b 必须达到 3,772，而（它）每次只变 ±1，还大多相互抵消。“合格品”在这边。"
    for room in range(150, 420, 9):
        lines = wrapped(text, 29, room)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert not any(line[0] in "，。）”" or line[-1] in "（“" for line in lines)
        assert all(any(whole in line for line in lines) for whole in ("3,772", "“合格品”"))

    def ink(**words):
        frame = pv.animate(xor, lang="zh", title="", **words).frame(0)
        return np.count_nonzero(frame[:, 780:, 0] < 128)

    bold = ink(captions={"others": ""}, headlines={"opening": "感知机"}) / 42**2
    assert bold > 1.3 * ink(captions={"others": "", "opening": "感知机"}) / 29**2


@needs_chinese
def test_the_inspector_in_chinese(visit, belt):
    pv.inspector(belt, lang="zh").save("page.html")
    page = visit("page.html", "#update=1234")
    page.wait_for_selector("body[data-ready]")
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    page.click("#ranking button")
    assert page.inner_text("#step").startswith("第 1,234 次更新")
    labels = page.eval_on_selector_all("[aria-label]", "(all) => all.map((each) => each.ariaLabel)")
    assert english_in(page.inner_text("body") + " ".join(labels)) == ["Esc"]


RUSSIAN = """
[language]
code = "ru"
base = "en"
plural_forms = ["one", "few", "many"]
plural_rule = "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2"
[count.update]
one = "{count} шаг"
few = "{count} шага"
many = "{count} шагов"
other = "{count} шага"
"""


def test_findings_can_be_pickled_in_any_language(centred):
    Path("ru.toml").write_text(RUSSIAN, "utf-8")
    log = pv.import_run(centred.data, w=centred["w"], b=centred["b"])
    for lang in "en", "zh", "ru.toml":
        found = pv.audit(log, lang=lang)
        again = pickle.loads(pickle.dumps(found))
        assert again.message == found.message and (again == found or lang == "ru.toml")


def test_a_catalogue_of_ones_own_with_plurals(cli):
    Path("ru.toml").write_text(RUSSIAN, "utf-8-sig", newline="\r\n")
    for updates, said in (21, "21 шаг "), (3, "3 шага "), (11, "11 шагов "):
        assert said in cli(f"diagnose --dataset belt --max-updates {updates} --lang ru.toml")[1]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[language]\ncode = "de"', "lacks then"),
        ('film.rule = "Regel"', "[language]"),
        ('language.base = "xx"', "language.base"),
        ('BASE film.rool = "Regel"', "film.rool is not a key; the nearest is film.rule"),
        ('BASE film.update = "Schritt {n}"', "film.update has no value {n}"),
        ('BASE film.update = "{step.__class__}"', "film.update has no value"),
        ('BASE film.update = "Schritt {step"', "film.update has a brace"),
        ('BASE film.update = "{step:>999999}"', "in film.update"),
        ("BASE film.update = 3", "film.update must be text"),
        ('BASE count.row = { one = "a" }', "count.row lacks its plural form other"),
        ('BASE film.rule = { one = "a", other = "b" }', "film.rule has no count"),
        ('BASE language.plural_rule = "exit()"', "language.plural_rule"),
        ('BASE language.plural_rule = "n"', "language.plural_rule"),
        ("BASE film.rule = Regel", "line 2"),
    ],
)
def test_a_bad_catalogue_gets_one_message(cli, text, named):
    Path("mine.toml").write_text(text.replace("BASE ", 'language.base = "en"\n'))
    status, _, said = cli("animate --dataset xor --lang mine.toml")
    assert (status, said.count("\n")) == (1, 1) and named in said and "mine.toml" in said
