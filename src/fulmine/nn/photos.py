"""A photo as a network's input: what samples/aerial makes of the camera's frame, to the bit."""

import numpy as np
from PIL import Image

from fulmine.nn.graph import Array, Shape
from fulmine_base.photo import FRAME, Fit, to_frame

_MODES = {1: "L", 3: "RGB"}


def takes_photos(shape: Shape) -> bool:
    return shape[0] in _MODES and min(shape[1:]) > 1


def is_likely_a_picture(shape: Shape) -> bool:
    """One channel that is not square is mostly a spectrogram, or a window of several signals."""
    return takes_photos(shape) and (shape[0] == 3 or shape[1] == shape[2])


def from_photo(photo: Image.Image, shape: Shape, fit: Fit | None = None) -> Array:
    """Pixels as C×H×W. Each is the mean of those of the frame that it covers."""
    channels, height, width = shape
    frame = to_frame(photo, fit).convert(_MODES[channels])
    larger = frame.resize((max(width, FRAME), max(height, FRAME)), Image.Resampling.BICUBIC)
    sums = np.stack([np.asarray(band, np.int64) for band in larger.split()])
    rows, columns = (np.arange(size + 1) * max(size, FRAME) // size for size in (height, width))
    sums = np.add.reduceat(np.add.reduceat(sums, rows[:-1], 1), columns[:-1], 2)
    areas = np.outer(np.diff(rows), np.diff(columns))
    return np.asarray((sums + areas // 2) // areas, np.uint8)
