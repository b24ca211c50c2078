"""A range of updates, as users give it."""

from perceptron_viz.errors import PerceptronVizError

Span = str | tuple[int, int] | None


def parse_span(updates: str | tuple[int, int]) -> tuple[int, int | None]:
    """The ends of "FIRST:LAST", "FIRST:", ":LAST", "N" or a pair. None stands for the end."""
    try:
        if isinstance(updates, str):
            start, colon, end = (part.strip() for part in updates.replace(",", "").partition(":"))
            first = int(start or 1)
            last = int(end) if end else None if colon else int(start)
        else:
            first, last = map(int, updates)
    except (TypeError, ValueError, OverflowError):
        first, last = 0, None
    if first < 1 or (last is not None and last < first):
        raise PerceptronVizError(
            f"updates must be FIRST:LAST, counting from 1, with FIRST at most LAST, "
            f"not {updates!r}."
        )
    return first, last
