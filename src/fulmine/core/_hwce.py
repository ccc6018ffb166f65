"""HWCE, the convolution engine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fulmine.core._library import checked_int, library


def hwce(
    x: NDArray[Any],
    w: NDArray[np.int16],
    y_in: NDArray[Any] | None = None,
    qf: int = 0,
    weight_bits: int = 16,
    *,
    unsigned: bool = False,
    flip: bool = False,
) -> NDArray[Any]:
    """Filter the maps `x` (C×H×W) with `w` (N×C×K×K, K 3 or 5) into N×(H−K+1)×(W−K+1) new ones.

    The result starts as `y_in`, or as zero. Each input map in turn adds its exact sum of
    products, divided by 2**`qf` and rounded, and the result saturates after each map.

    All arrays are int16, and the weights must fit in `weight_bits` (16, 8 or 4). With `unsigned`,
    all but `w` are uint16. With `flip`, each filter is turned by 180 degrees.
    """
    qf = checked_int("qf", qf, range(64), "from 0 to 63")
    weight_bits = checked_int("weight_bits", weight_bits, (16, 8, 4), "16, 8 or 4")
    pixel = np.uint16 if unsigned else np.int16
    x = _checked_array("x", x, pixel, "C×H×W")
    w = _checked_array("w", w, np.int16, "N×C×K×K")
    shape = _output_shape(x.shape, w.shape)
    if y_in is None:
        y = np.zeros(shape, pixel)
    else:
        y = _checked_array("y_in", y_in, pixel, "N×H×W").copy()
        if y.shape != shape:
            raise ValueError(f"y_in must have the result's shape {shape}, not {y.shape}")

    inputs, height, width = x.shape
    outputs, _, size, _ = w.shape
    arrays = x.ctypes.data, w.ctypes.data, y.ctypes.data
    if not library.fulmine_golden_hwce(
        *arrays, inputs, outputs, height, width, size, weight_bits, qf, unsigned, flip
    ):
        limit = 1 << (weight_bits - 1)
        raise ValueError(
            f"w must lie in {-limit}..{limit - 1} for {weight_bits}-bit weights,"
            f" but spans {w.min()}..{w.max()}"
        )
    return y


def _checked_array(name: str, array: object, dtype: type[np.generic], axes: str) -> NDArray[Any]:
    """`array` laid out as C expects it: contiguous, aligned and in this machine's byte order."""
    if not isinstance(array, np.ndarray) or array.dtype.type is not dtype:
        found = array.dtype if isinstance(array, np.ndarray) else type(array).__name__
        raise ValueError(f"{name} must be a NumPy array of {dtype.__name__}, not {found}")
    if array.ndim != len(axes.split("×")) or array.size == 0:
        raise ValueError(f"{name} must be {axes} and not empty, but has the shape {array.shape}")
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.aligned else array.copy()


def _output_shape(x_shape: tuple[int, ...], w_shape: tuple[int, ...]) -> tuple[int, int, int]:
    inputs, height, width = x_shape
    outputs, filter_inputs, size, filter_width = w_shape
    if (size, filter_width) not in ((3, 3), (5, 5)):
        raise ValueError(f"w must hold 3×3 or 5×5 filters, not {size}×{filter_width}")
    if filter_inputs != inputs:
        raise ValueError(f"w is for {filter_inputs} input maps, but x has {inputs}")
    if min(height, width) < size:
        raise ValueError(f"x is {height}×{width}, smaller than the {size}×{size} filter")
    return outputs, height - size + 1, width - size + 1
