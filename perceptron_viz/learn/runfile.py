"""The run file: a NumPy .npz archive with no pickles. docs/run-files.md gives the format."""

import json
import zipfile
from contextlib import suppress
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from perceptron_viz import limits
from perceptron_viz.arrays import Floats, Ints
from perceptron_viz.data.dataset import Dataset
from perceptron_viz.data.held_out import HeldOut
from perceptron_viz.data.lifts import LIFTS, Lift, added_features
from perceptron_viz.data.points import as_points
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.files import PathLike, as_path, read_error, replacing_file
from perceptron_viz.learn.record import Code, Record
from perceptron_viz.learn.settings import Settings
from perceptron_viz.learn.stopping import STOP_REASONS
from perceptron_viz.suffixes import checked_suffix
from perceptron_viz.words.text import printable

FORMAT, VERSION = "perceptron-viz run", 2
_DATA_ARRAYS = ("raw", "y", "row_ids", "offset", "scale", "removed", "removed_ids")
_DATA_TEXTS = ("name", "row_word")
_DATA_LISTS = ("feature_names", "class_names", "scalings", "notes")
_LARGEST_UNPACKED = 8 * (3 * limits.CELLS + 2 * limits.UPDATES)


class Stored(NamedTuple):
    data: Dataset
    settings: Settings
    rows: Ints
    logged: Floats | None
    rest: dict[str, Any]  # of a Record's arguments


def save(history: Record, path: PathLike) -> None:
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
    header["names"] = {"builtin": data.is_builtin, "points": data.point_names}
    arrays = {key: getattr(data, key) for key in _DATA_ARRAYS}
    arrays |= {"rows": history.rows, "update_epochs": history.update_epochs}
    if history.is_imported:
        arrays["logged"] = history.states_between(0, len(history))
    if history.reading and history.entries is not None:
        header["reading"], arrays["entries"] = history.reading, history.entries
    if history.code:
        header["code"] = asdict(history.code)
    if history.visits is not None:
        arrays["visits"] = history.visits
    if data.lift:
        header["lift"] = {"name": data.lift.name, "scalings": data.lift.scalings}
        arrays |= {"lift_offset": data.lift.offset, "lift_scale": data.lift.scale}
    if data.test:
        arrays |= {"test_raw": data.test.raw, "test_y": data.test.y, "test_ids": data.test.row_ids}
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), dtype=np.uint8)
    with replacing_file(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **arrays)


def _has_header(path: PathLike) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return "header.npy" in archive.namelist()
    return False


def load(path: PathLike) -> Stored:
    """Version 1 is version 2 without the parts that are optional."""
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
                return _stored(header, dict(archive))
    except PerceptronVizError:
        raise
    except OSError as error:
        raise read_error(path, error) from None
    except Exception:  # one changed bit can make the zip and array parsers raise almost anything
        raise PerceptronVizError(f"The run file {path} is truncated or damaged.") from None


def _stored(header: dict[str, Any], arrays: dict[str, Any]) -> Stored:
    data, settings = _dataset(header, arrays), Settings(**header["settings"])
    rows, logged = arrays["rows"], arrays.get("logged")
    visits = arrays["visits"] if settings.averaged else None
    _require(
        rows.shape == arrays["update_epochs"].shape == (len(rows),),
        np.all((rows >= (0 if logged is None else -1)) & (rows < len(data))),
        len(settings.start(data.features)) == data.features + 1,
        header["stop_reason"] in STOP_REASONS,
        logged is None or logged.shape == (len(rows) + 1, data.features + 1),
        visits is None or (visits.shape == (len(rows) + 1,) and np.all(np.diff(visits) >= 0)),
    )
    rest = {
        "update_epochs": arrays["update_epochs"],
        "epochs": int(header["epochs"]),
        "stop_reason": header["stop_reason"],
        "visits": visits,
    }
    if logged is not None and "reading" in header:
        _require(arrays["entries"].shape == rows.shape)
        rest |= {"reading": dict(header["reading"]), "entries": arrays["entries"]}
    if logged is not None and "code" in header:
        rest["code"] = Code(**header["code"])
        _require(len(rest["code"].lines) == len(rows))
    return Stored(data, settings, rows, logged, rest)


def _dataset(header: dict[str, Any], arrays: dict[str, Any]) -> Dataset:
    described: dict[str, Any] = {key: arrays[key] for key in _DATA_ARRAYS}
    described |= {key: printable(header["data"][key]) for key in _DATA_TEXTS}
    described |= {key: tuple(map(printable, header["data"][key])) for key in _DATA_LISTS}
    if left_out := header.get("left_out"):
        reasons = left_out["rows"].items()
        described["left_out"] = {printable(why): tuple(map(int, ids)) for why, ids in reasons}
        described["unused_columns"] = tuple(map(printable, left_out["columns"]))
        described["incomplete_rows"] = int(left_out["incomplete"])
    if names := header.get("names"):
        described["is_builtin"] = bool(names["builtin"])
        described["point_names"] = tuple(map(printable, names["points"]))
    if lift := header.get("lift"):
        scalings = tuple(map(printable, lift["scalings"]))
        described["lift"] = Lift(
            lift["name"], arrays["lift_offset"], arrays["lift_scale"], scalings
        )
    if "test_raw" in arrays:
        described["test"] = HeldOut(arrays["test_raw"], arrays["test_y"], arrays["test_ids"])
    data = Dataset(**described)
    plain = data.unlifted.features
    _require(
        as_points(data.raw).shape == (len(data), data.features),
        data.y.shape == data.row_ids.shape,
        set(np.unique(data.y).tolist()) <= {-1, 1},
        len(data.class_names) == 2,
        len(data.point_names) in (0, len(data)),
        data.row_word in ("row", "line"),
    )
    if data.lift:
        _require(
            data.lift.name in LIFTS, plain + added_features(data.lift.name, plain) == data.features
        )
    if data.test is not None:
        _require(
            as_points(data.test.raw).shape == (len(data.test), plain),
            np.all(np.abs(data.test.y) == 1),
        )
    return data


def _require(*conditions: object) -> None:
    if not all(conditions):
        raise ValueError("the arrays disagree")
