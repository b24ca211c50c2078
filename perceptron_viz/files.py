"""Atomic writes: the target is either its old self or complete."""

import hashlib
import os
import secrets
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.words.text import listed

PathLike = str | os.PathLike[str]
MANIFEST = ".perceptron-viz-files"
_LARGEST_TOML = 2_000_000


def as_path(path: object) -> Path:
    """A path with ~ expanded. A name such as ~notes.csv, which is nobody's home, stays as it is."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path) or not str(path).strip():
        raise PerceptronVizError(f"Expected a file's path, not {path!r}.")
    return Path(os.path.expanduser(path))


def package_folder(name: str) -> Path | None:
    """Where a package is installed, if it is. This does not import it, which can be slow."""
    found = find_spec(name)
    return Path(found.origin).parent if found and found.origin else None


def read_error(path: PathLike, error: Exception) -> PerceptronVizError:
    return PerceptronVizError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.")


def read_toml(path: PathLike) -> dict[str, Any]:
    try:
        with as_path(path).open("rb") as file:
            content = file.read(_LARGEST_TOML + 1)
        if len(content) > _LARGEST_TOML:
            raise OSError(f"it is over {_LARGEST_TOML // 10**6} MB")
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise PerceptronVizError(f"Cannot read {path}: save it as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise read_error(path, error) from None


@contextmanager
def _reporting(path: PathLike) -> Iterator[Path]:
    """Yield the real target behind any link, and word any failure to write it."""
    try:
        target = Path(os.path.realpath(as_path(path)))
        if not target.parent.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
        yield target
    except OSError as error:
        raise PerceptronVizError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def replacing_file(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds."""
    with _reporting(path) as target:
        if target.exists() and not target.is_file():
            raise OSError("it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        scratch = target.with_name(f".partial-{secrets.token_hex(4)}{Path(path).suffix}")
        try:
            scratch.touch(exist_ok=False)
            yield scratch
            if target.exists():
                shutil.copymode(target, scratch)
            with scratch.open("rb+") as written:
                os.fsync(written)
            scratch.replace(target)
        finally:
            with suppress(OSError):
                scratch.unlink()


def write_bytes(path: PathLike, content: bytes) -> None:
    with replacing_file(path) as scratch:
        scratch.write_bytes(content)


@contextmanager
def replacing_folder(path: PathLike) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `path` if the block succeeds.

    A manifest lists the files made this way, with their digests. Only those are ever replaced or
    removed, and only while they are as they were made.
    """
    with _reporting(path) as target:
        if target.exists() and not target.is_dir():
            raise OSError("it is a file, not a folder")
        is_new = not target.exists()
        scratch = target / f".partial-{secrets.token_hex(4)}"
        try:
            (scratch / "new").mkdir(parents=True)
            yield scratch / "new"
            _swap_in(scratch, target)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            if is_new and target.exists() and not any(target.iterdir()):
                target.rmdir()


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "not a file"


def _read_manifest(folder: Path) -> dict[str, str]:
    if not (folder / MANIFEST).is_file():
        return {}
    lines = (folder / MANIFEST).read_text("utf-8", errors="replace").splitlines()
    return {name: digest for name, _, digest in (line.partition("\t") for line in lines)}


def _swap_in(scratch: Path, target: Path) -> None:
    new, old = scratch / "new", scratch / "old"
    made = {entry.name: _digest(entry) for entry in new.iterdir()}
    recorded, present = _read_manifest(target), {entry.name for entry in target.iterdir()}
    if foreign := sorted(made.keys() & present - recorded.keys()):
        raise OSError(f"it holds {listed(foreign, 3)}, which perceptron-viz did not make")
    now = {name: _digest(target / name) for name in present & recorded.keys()}
    edited = {name for name in now if now[name] != recorded[name]}
    if lost := sorted(name for name in edited & made.keys() if now[name] != made[name]):
        raise OSError(
            f"{listed(lost, 3)} changed after perceptron-viz made it. Move or delete your version"
        )
    # An edit that is carried over unchanged must still count as an edit next time.
    digests = made | {name: recorded[name] for name in edited & made.keys() if recorded[name]}
    lines = [f"{name}\t{digests[name]}\n" for name in sorted(made)]
    (new / MANIFEST).write_bytes("".join(lines).encode())

    old.mkdir()
    replaced = (now.keys() - edited) | (present & {MANIFEST, *made})
    moves = [(target / name, old / name) for name in replaced]
    moves += [(new / name, target / name) for name in (*made, MANIFEST)]
    started = 0
    try:
        for source, destination in moves:
            started += 1
            source.replace(destination)
    except BaseException:
        for source, destination in reversed(moves[:started]):
            if not source.exists():
                destination.replace(source)
        raise
