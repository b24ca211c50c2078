"""Reading a film as a viewer does: by its tick labels and its colours."""

import numpy as np

from perceptron_viz.draw.marks import Text, ungrouped


def marks_of(animation, index):
    return [mark for _, marks in animation.film.layers(index) for mark in ungrouped(marks)]


def named(marks, name, kind=None):
    """The marks of that name: those of one `kind`, or else all but their labels."""
    chosen = [mark for mark in marks if mark.name == name]
    return [m for m in chosen if (isinstance(m, kind) if kind else not isinstance(m, Text))]


def value(text):
    scale = {"k": 1e3, "M": 1e6}.get(text[-1], 1)
    return scale * float(text.replace("−", "-").replace(",", "").rstrip("kM"))


class Ruler:
    """Data to page and back, from nothing but the numbers written along a picture's edges."""

    def __init__(self, marks, box):
        ticks = [m for m in named(marks, "axis", Text) if m.text[-1] in "0123456789k"]
        ticks = [m for m in ticks if m.text[0] in "−0123456789" and box.holds([m.x, m.y])]
        across = [(value(m.text), m.x) for m in ticks if m.align == "center"]
        up = [(value(m.text), m.y) for m in ticks if m.align != "center"]
        down_by = np.polyfit(*np.transpose(up), 1) if len(up) > 1 else None
        across_by = np.polyfit(*np.transpose(across), 1) if len(across) > 1 else None
        if across_by is None:  # one tick, on axes that share a scale
            across_by = -down_by[0], across[0][1] + down_by[0] * across[0][0]
        self.zoom, self.origin = np.transpose([across_by, down_by])

    def to_page(self, points):
        return np.asarray(points, dtype=float) * self.zoom + self.origin

    def to_data(self, points):
        return (np.asarray(points) - self.origin) / self.zoom


def main_ruler(animation, index):
    box, marks = animation.film.layers(index)[0]
    return Ruler(list(ungrouped(marks)), box)


def colours_at(pixels, points):
    columns, rows = np.floor(points).astype(int).T
    return ["#" + bytes(colour).hex() for colour in pixels[rows, columns]]


def indices(animation, phase):
    return [i for i, frame in enumerate(animation.storyboard.frames) if frame.phase == phase]


def lines_of(ax, name):
    return [line.get_xydata() for line in ax.lines if line.get_gid() == name]
