"""Where the words and any list of panels go on a page of any shape."""

from dataclasses import dataclass, replace

from perceptron_viz.draw.box import Box

_MARGIN = 28
_STRIP, _WIDE = 2.5, 1.3  # the shapes from which a page is a strip, and is wider than tall
COUNTER_HEIGHT = 80


@dataclass(frozen=True)
class Page:
    size: tuple[int, int]
    scale: float  # pixels for each design unit

    @classmethod
    def of(cls, size: tuple[int, int], more_room: float = 1) -> "Page":
        """A 1280 x 720 page has a pixel for each unit. Other shapes keep about as much room."""
        width, height = size
        if width / height >= _STRIP:
            scale = min(width / 1500, height / 460)
        elif width / height >= _WIDE:
            scale = min(width / 1280, height / 720)
        else:
            scale = min(width / 860, height / 940)
        return cls(size, scale / more_room)

    @property
    def box(self) -> Box:
        return Box(0, 0, self.size[0] / self.scale, self.size[1] / self.scale)


@dataclass(frozen=True)
class Places:
    pictures: list[Box]  # one for each run
    words: Box
    companions: list[list[Box]]  # for each run
    counters: list[Box]
    is_band: bool = False


def film_places(
    page: Box, runs: int, companions: int, is_titled: bool, words_height: float = 400
) -> Places:
    """`words_height` is for a column that the words share with a single companion."""
    if runs > 1:
        return _race(*_above_a_band(page, 120 + 28 * is_titled), runs, companions)
    shape = page.width / page.height
    if companions > 1:
        rest, words = _above_a_band(page, 170)
        halves = rest.columns(1, 1) if shape >= _WIDE else rest.rows(1, 1)
        return Places(
            [halves[0]], words, [halves[1].shrunk(12).grid(companions, 20, 1.6)], [], True
        )
    if shape >= _STRIP:
        picture, words, side = page.columns(1.25, 1, 1, gap=_MARGIN)
        return Places([picture], words.inset(0, 20, 0, 12), [[side.inset(0, 20, _MARGIN, 16)]], [])
    if shape >= _WIDE:
        picture, column = page.columns(760, 492, gap=_MARGIN)
        column = column.inset(0, 22, _MARGIN - 4, 16)
        words = replace(column, height=words_height)
        side = column.inset(top=words_height + 22)
        side = replace(side, height=min(side.height, 400))
    else:
        picture, below = page.rows(page.height - 430, 430, gap=0)
        words, side = below.inset(_MARGIN, 18, _MARGIN, 14).columns(1, 1, gap=24)
    return Places([picture], words, [[side]], [])


def wordless_places(page: Box, runs: int, companions: int, is_titled: bool) -> Places:
    """With no captions, a thin band holds the title and a single run's count of updates."""
    height = 20 + 30 * is_titled + 36 * (runs == 1)
    rest, band = page.rows(page.height - height, height, gap=0)
    words = Box(_MARGIN, band.top + 8, band.width - 2 * _MARGIN, height - 10)
    return (
        _race(rest, words, runs, companions) if runs > 1 else Places([rest], words, [[]], [], True)
    )


def _above_a_band(page: Box, height: float) -> tuple[Box, Box]:
    height += 40 if page.width < 1100 else 0
    rest, band = page.rows(page.height - height, height, gap=0)
    return rest, band.inset(_MARGIN, 8, _MARGIN, 6)


def _race(rest: Box, words: Box, runs: int, companions: int) -> Places:
    pictures, counters, sides = [], [], []
    for cell in rest.grid(runs, gap=14, shape=1.0):
        counters.append(Box(cell.left + 20, cell.top + 2, cell.width - 30, COUNTER_HEIGHT - 4))
        picture = cell.inset(top=COUNTER_HEIGHT)
        below: list[Box] = []
        if companions:
            is_wide = picture.width > 1.6 * picture.height
            picture, side = picture.columns(1, 1) if is_wide else picture.rows(1.2, 1)
            below = side.inset(16, 0, 8, 0).grid(companions, shape=1.6)
        pictures.append(picture)
        sides.append(below)
    return Places(pictures, words, sides, counters, True)
