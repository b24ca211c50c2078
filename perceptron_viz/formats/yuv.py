"""Frames as video's own colours: BT.709 at studio range, with a quarter of the colour samples."""

import numpy as np
from numpy.typing import NDArray

from perceptron_viz.arrays import Ints, Pixels

_LUMA = np.array([0.2126, 0.7152, 0.0722, 0])
_BLUENESS = (np.array([0, 0, 1, 0]) - _LUMA) / (1 - _LUMA[2])
_REDNESS = (np.array([1, 0, 0, 0]) - _LUMA) / (1 - _LUMA[0])
_SQUARES_AT_A_TIME = 4000  # they stay in the processor's cache


def _matrix() -> NDArray[np.float32]:
    """From the 16 bytes of a square of four pixels to their four lumas and two mean colours."""
    matrix = np.zeros((16, 8))
    matrix[:, :4] = np.kron(np.eye(4), 219 * _LUMA[:, None])
    matrix[:, 4], matrix[:, 5] = np.tile(28 * _BLUENESS, 4), np.tile(28 * _REDNESS, 4)
    # A pixel's alpha is always 255, so it can carry the offsets. Their halves round to nearest.
    matrix[3, :6] = [16.5] * 4 + [128.5] * 2
    return (matrix / 255).astype(np.float32)


class Converter:
    """It converts only the squares that changed, in a fraction of ffmpeg's time for the frame."""

    def __init__(self, size: tuple[int, int]) -> None:
        width, height = size
        self._across, count = width // 2, width * height // 4
        self._matrix = _matrix()
        self._shown = np.zeros(2 * count, dtype=np.uint64)  # pairs of pixels
        self.planes = np.zeros(6 * count, dtype=np.uint8)
        self._luma = self.planes[: 4 * count].view(np.uint16)  # two at a time
        self._colours = self.planes[4 * count :].reshape(2, count)

    def updated(self, frame: Pixels) -> NDArray[np.uint8]:
        """The planes, which the next call overwrites."""
        pairs = frame.reshape(-1).view(np.uint64)
        differs = (pairs != self._shown).reshape(-1, 2, self._across)
        changed = np.flatnonzero(differs[:, 0] | differs[:, 1])
        for first in range(0, len(changed), _SQUARES_AT_A_TIME):
            self._convert(changed[first : first + _SQUARES_AT_A_TIME], pairs)
        self._shown[:] = pairs
        return self.planes

    def _convert(self, squares: Ints, pairs: NDArray[np.uint64]) -> None:
        upper = squares + squares // self._across * self._across
        lower = upper + self._across
        pixels = np.empty((len(squares), 2), dtype=np.uint64)
        pixels[:, 0], pixels[:, 1] = pairs.take(upper), pairs.take(lower)
        samples = (pixels.view(np.uint8).astype(np.float32) @ self._matrix).astype(np.uint8)
        lumas = samples.view(np.uint16)
        self._luma[upper], self._luma[lower] = lumas[:, 0], lumas[:, 1]
        self._colours[0][squares], self._colours[1][squares] = samples[:, 4], samples[:, 5]
