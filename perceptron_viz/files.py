"""Atomic writes: the target is either its old self or complete."""

import errno
import hashlib
import os
import secrets
import shutil
import tomllib
from collections.abc import Callable, Iterator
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


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of a pipe has gone. Windows calls that an invalid argument."""
    return error.errno in (errno.EPIPE, errno.EINVAL) and error.filename is None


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
            _move(scratch, target)
        finally:
            with suppress(OSError):
                scratch.unlink()


def write_bytes(path: PathLike, content: bytes) -> None:
    with replacing_file(path) as scratch:
        scratch.write_bytes(content)


@contextmanager
def replacing_folder(path: PathLike) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `path` if the block succeeds."""
    with _reporting(path) as target:
        if target.exists() and not target.is_dir():
            raise OSError("it is a file, not a folder")
        with _replacing_listed(target / MANIFEST) as scratch:
            yield scratch


@contextmanager
def writing_beside(path: PathLike, content: bytes) -> Iterator[Path]:
    """Yield a scratch folder. If the block succeeds, write `path` with those files beside it."""
    given = as_path(path)
    manifest = given.with_name(f".{given.name}{MANIFEST}")
    with (
        _reporting(path),
        _replacing_listed(manifest, then=lambda: write_bytes(path, content)) as scratch,
    ):
        yield scratch


@contextmanager
def _replacing_listed(manifest: Path, then: Callable[[], None] = lambda: None) -> Iterator[Path]:
    """Yield a scratch folder whose files move next to `manifest`: all of them, or none.

    The user did not name these files, so the manifest lists them, with their digests. Only listed
    files are ever replaced or removed, and only while they are as they were made.
    """
    folder = manifest.parent
    is_new, scratch = not folder.exists(), folder / f".partial-{secrets.token_hex(4)}"
    new, old = scratch / "new", scratch / "old"
    moves: list[tuple[Path, Path]] = []
    try:
        new.mkdir(parents=True)
        old.mkdir()
        yield new
        for name in _outdated(manifest, new):
            if _is_taken(folder / name):
                moves.append((folder / name, old / name))
                _move(*moves[-1])
        for file in sorted(new.iterdir()):
            moves.append((file, folder / file.name))
            _move(*moves[-1])
        then()
    except BaseException:
        for source, destination in reversed(moves):
            if not _is_taken(source):
                destination.replace(source)
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        if is_new and folder.exists() and not any(folder.iterdir()):
            folder.rmdir()


def _outdated(manifest: Path, new: Path) -> list[str]:
    """The names that give way to the files in `new`. This also puts the next manifest there."""
    folder, recorded = manifest.parent, _read_manifest(manifest)
    made = {file.name: _digest(file) for file in sorted(new.iterdir())}
    # Only the file system knows whether Frames.csv is in the way of frames.csv.
    in_the_way = [name for name in made if _is_taken(folder / name)]
    in_any_case = {name.casefold(): digest for name, digest in recorded.items()}
    if foreign := [name for name in in_the_way if name.casefold() not in in_any_case]:
        raise OSError(
            f"that would replace {listed(foreign, 3)}, which perceptron-viz did not make. "
            "Move yours away, or choose another name"
        )
    edited = [name for name in in_the_way if _digest(folder / name) != in_any_case[name.casefold()]]
    if lost := [name for name in edited if _digest(folder / name) != made[name]]:
        raise OSError(
            f"{listed(lost, 3)} changed after perceptron-viz made it. Move or delete your version"
        )
    # An edit that is carried over unchanged must still count as an edit next time.
    digests = made | {name: in_any_case[name.casefold()] or made[name] for name in edited}
    lines = [f"{name}\t{digest}\n" for name, digest in digests.items()]
    (new / manifest.name).write_bytes("".join(lines).encode())

    left_over = (recorded.keys() - made.keys()) & set(os.listdir(folder))
    unedited = [name for name in left_over if _digest(folder / name) == recorded[name]]
    return [*in_the_way, *unedited, manifest.name]


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "not a file"


def _read_manifest(manifest: Path) -> dict[str, str]:
    if not manifest.is_file():
        return {}
    lines = manifest.read_text("utf-8", errors="replace").splitlines()
    return {name: digest for name, _, digest in (line.partition("\t") for line in lines)}


def _move(source: Path, destination: Path) -> None:
    try:
        source.replace(destination)
    except PermissionError as error:  # Windows does not move or replace a file that is open
        advice = f"If {destination.name} is open in another program, close it"
        raise OSError(f"{error.strerror}. {advice}") from error
