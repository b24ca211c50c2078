"""The points as a CSV file that is read back as the same problem."""

import csv
import io

from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.signs import label_order
from perceptron_viz.words.text import spreadsheet_text


def as_csv(data: Dataset) -> bytes:
    """The classes keep their names, unless those would sort the other way or run as formulas."""
    labels = data.class_names
    is_in_order = label_order(labels[0]) < label_order(labels[1])
    if not is_in_order or any(spreadsheet_text(label) != label for label in labels):
        labels = "-1", "1"
    writer = csv.writer(text := io.StringIO())
    writer.writerow([*map(spreadsheet_text, data.feature_names), "class"])
    for x, y in zip(data.raw.tolist(), data.y.tolist(), strict=True):
        writer.writerow([*x, labels[y > 0]])
    # With a byte-order mark, spreadsheets read names in any script.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
