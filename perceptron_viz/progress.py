"""A bar on the terminal, for work that takes more than a moment."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def counting(
    items: Iterable[Item], unit: str, is_wanted: bool, total: int | None = None
) -> Iterable[Item]:
    if not (is_wanted and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, total=total, unit=f" {unit}s", leave=False)
