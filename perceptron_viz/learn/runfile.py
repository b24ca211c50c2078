"""The run file: a NumPy .npz archive with no pickles. docs/run-files.md gives the format."""

import json
import zipfile
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from perceptron_viz import limits
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.inputs import as_points
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike, as_path, read_error, replacing_file
from perceptron_viz.learn.rule import Rule
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.stopping import STOP_REASONS
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.words.text import printable

if TYPE_CHECKING:
    from perceptron_viz.learn.history import History

FORMAT, VERSION = "perceptron-viz run", 1
_DATA_ARRAYS = ("raw", "y", "row_ids", "offset", "scale", "removed", "removed_ids")
_DATA_TEXTS = ("name", "row_word")
_DATA_LISTS = ("feature_names", "class_names", "scalings", "notes")
_LARGEST_UNPACKED = 8 * (2 * limits.CELLS + limits.UPDATES)


def save(history: "History", path: PathLike) -> None:
    checked_suffix("run", path)
    if zipfile.is_zipfile(target := as_path(path)) and not _has_header(target):
        raise PerceptronVizError(f"{path} holds other arrays, not a run; choose another name.")
    data = history.data
    header = {
        "format": FORMAT,
        "version": VERSION,
        "data": {key: getattr(data, key) for key in _DATA_TEXTS + _DATA_LISTS},
        "left_out": {
            "rows": dict(data.left_out),
            "columns": data.unused_columns,
            "incomplete": data.incomplete_rows,
        },
        "settings": asdict(history.settings),
        "epochs": history.epochs,
        "stop_reason": history.stop_reason,
    }
    arrays = {key: getattr(data, key) for key in _DATA_ARRAYS}
    arrays |= {"rows": history.rows, "update_epochs": history.update_epochs}
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), dtype=np.uint8)
    if history.logged is not None:
        arrays["logged"] = history.logged
    with replacing_file(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **arrays)


def _has_header(path: PathLike) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return "header.npy" in archive.namelist()
    return False


def load(path: PathLike) -> dict[str, Any]:
    """The fields of the stored History."""
    foreign = PerceptronVizError(f"{path} is not a perceptron-viz run file.")
    try:
        with as_path(path).open("rb") as file:
            if file.read(2) != b"PK":
                raise foreign
            file.seek(0)
            with np.load(file, allow_pickle=False) as archive:
                if "header" not in archive:
                    raise foreign
                if sum(entry.file_size for entry in archive.zip.infolist()) > _LARGEST_UNPACKED:
                    raise PerceptronVizError(f"{path} unpacks to more than any run can hold.")
                header = json.loads(archive["header"].tobytes())
                if header["format"] != FORMAT:
                    raise foreign
                if header["version"] > VERSION:
                    raise PerceptronVizError(
                        f"{path} has format version {header['version']}, which is newer than "
                        f"this release reads ({VERSION}). Upgrade perceptron-viz."
                    )
                return _fields(header, dict(archive))
    except PerceptronVizError:
        raise
    except OSError as error:
        raise read_error(path, error) from None
    except Exception:  # one changed bit can make the zip and array parsers raise almost anything
        raise PerceptronVizError(f"The run file {path} is truncated or damaged.") from None


def _fields(header: dict[str, Any], arrays: dict[str, Any]) -> dict[str, Any]:
    described: dict[str, Any] = {key: arrays[key] for key in _DATA_ARRAYS}
    described |= {key: printable(header["data"][key]) for key in _DATA_TEXTS}
    described |= {key: tuple(map(printable, header["data"][key])) for key in _DATA_LISTS}
    if left_out := header.get("left_out"):
        reasons = left_out["rows"].items()
        described["left_out"] = {printable(why): tuple(map(int, ids)) for why, ids in reasons}
        described["unused_columns"] = tuple(map(printable, left_out["columns"]))
        described["incomplete_rows"] = int(left_out["incomplete"])
    data, settings = Dataset(**described), Settings(**header["settings"])
    rows, logged = arrays["rows"], arrays.get("logged")
    consistent = (
        as_points(data.raw).shape == (len(data), data.features)
        and data.y.shape == data.row_ids.shape
        and set(np.unique(data.y).tolist()) == {-1, 1}
        and len(data.class_names) == 2
        and data.row_word in ("row", "line")
        and rows.shape == arrays["update_epochs"].shape == (len(rows),)
        and bool(np.all((rows >= 0) & (rows < len(data))))
        and header["stop_reason"] in STOP_REASONS
        and (logged is None or logged.shape == (len(rows) + 1, data.features + 1))
    )
    if not consistent:
        raise ValueError("the arrays disagree")
    return {
        "data": data,
        "settings": settings,
        "rule": Rule(data, settings, unit_steps=logged is None),
        "rows": rows,
        "update_epochs": arrays["update_epochs"],
        "epochs": int(header["epochs"]),
        "stop_reason": header["stop_reason"],
        "logged": logged,
    }
