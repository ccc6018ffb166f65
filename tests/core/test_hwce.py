"""`fulmine.core.hwce` against the arithmetic of docs/reference/hwce.md, written again in NumPy."""

import itertools

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from fulmine.core import hwce


def reference(x, w, y_in, qf):
    limits = np.iinfo(x.dtype)
    windows = sliding_window_view(x.astype(np.int64), w.shape[2:], axis=(1, 2))
    y = y_in.astype(np.int64)
    for sums in np.einsum("chwij,ncij->cnhw", windows, w.astype(np.int64)):
        y = np.clip(y + ((sums + 2**qf // 2) >> qf), limits.min, limits.max)
    return y


def draw(rng, shape, bits, dtype=np.int16):
    """Values of `bits` bits: uniform ones, small ones, or the two extremes."""
    low = 0 if dtype is np.uint16 else -(2 ** (bits - 1))
    high = low + 2**bits - 1
    uniform = rng.integers(low, high, shape, endpoint=True)
    styles = [uniform, uniform >> rng.integers(bits), rng.choice([low, high], shape)]
    return styles[rng.integers(3)].astype(dtype)


def ones(*shape):
    return np.ones(shape, np.int16)


@pytest.mark.parametrize("weight_bits", [16, 8, 4])
@pytest.mark.parametrize("size", [3, 5])
@pytest.mark.parametrize("pixel", [np.int16, np.uint16])
def test_every_mode_equals_numpy(weight_bits, size, pixel):
    rng = np.random.default_rng([weight_bits, size])
    for qf, flip, accumulate in itertools.product(range(64), [False, True], [False, True]):
        inputs, outputs, height, width = rng.integers(1, [4, 7, 4, 80])
        x = draw(rng, (inputs, height + size - 1, width + size - 1), 16, pixel)
        w = draw(rng, (outputs, inputs, size, size), weight_bits)
        y_in = draw(rng, (outputs, height, width), 16, pixel) * accumulate
        mode = {"unsigned": pixel is np.uint16, "flip": flip}
        y = hwce(x, w, y_in if accumulate else None, qf, weight_bits, **mode)
        assert y.dtype == pixel
        assert np.array_equal(y, reference(x, w[..., ::-1, ::-1] if flip else w, y_in, qf))


@pytest.mark.parametrize("width", [1, 8, 16, 32])
@pytest.mark.parametrize(("pixel", "weight"), [(-32768, -32768), (32767, -32768), (65535, 32767)])
def test_full_scale_sums_are_exact(width, pixel, weight):
    unsigned = pixel > 32767
    x = np.full((1, 5, width + 4), pixel, np.uint16 if unsigned else np.int16)
    for qf in range(21, 64):
        y = hwce(x, ones(1, 1, 5, 5) * weight, qf=qf, unsigned=unsigned)
        assert (y == (25 * pixel * weight + 2 ** (qf - 1)) // 2**qf).all()


@pytest.mark.parametrize(("total", "expected"), [(7, 0), (8, 1), (-8, 0), (-9, -1), (24, 2)])
def test_halves_round_up(total, expected):
    x = 0 * ones(1, 3, 3)
    x[0, 1, 1] = total
    assert hwce(x, ones(1, 1, 3, 3), qf=4).item() == expected


def test_the_result_saturates_after_each_input_map():
    x = np.concatenate([10_000 * ones(1, 3, 3), -1_000 * ones(1, 3, 3)])
    assert hwce(x, ones(1, 2, 3, 3)).item() == 32_767 - 9_000


def test_maps_far_beyond_the_chips_memory():
    rng = np.random.default_rng(0)
    x, w = draw(rng, (1, 4, 70_000), 16), draw(rng, (3, 1, 3, 3), 8)
    for maps in (x, x.transpose(0, 2, 1)):
        y = hwce(maps, w, qf=9, weight_bits=8)
        assert np.array_equal(y, reference(maps, w, np.zeros_like(y), 9))


def misaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "layout",
    [
        np.copy,
        np.asfortranarray,
        misaligned,
        lambda a: a.astype(">i2"),
        lambda a: a.repeat(2, 0)[::2],
    ],
)
def test_any_memory_layout_is_taken_and_left_alone(layout):
    rng = np.random.default_rng(1)
    arrays = [draw(rng, shape, 8) for shape in [(2, 6, 40), (3, 2, 3, 3), (3, 4, 38)]]
    given = [layout(array) for array in arrays]
    assert np.array_equal(hwce(*given, qf=np.int8(3)), reference(*arrays, 3))
    assert all(map(np.array_equal, given, arrays))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": np.ones((2, 6, 6))}, "x must be a NumPy array of int16, not float64"),
        ({"x": [[[1]]]}, "x must be a NumPy array of int16, not list"),
        ({"x": ones(6, 6)}, "x must be C×H×W"),
        ({"x": ones(0, 6, 6)}, "not empty"),
        ({"x": ones(2, 6, 2)}, "smaller than the 3×3 filter"),
        ({"x": ones(3, 6, 6)}, "w is for 2 input maps, but x has 3"),
        ({"unsigned": True}, "x must be a NumPy array of uint16"),
        ({"w": ones(1, 2, 3, 3).astype(np.int32)}, "w must be a NumPy array of int16"),
        ({"w": ones(1, 2, 4, 4)}, "3×3 or 5×5 filters, not 4×4"),
        ({"w": ones(1, 2, 3, 5)}, "3×3 or 5×5 filters, not 3×5"),
        ({"w": 128 * ones(1, 2, 3, 3), "weight_bits": 8}, "w must lie in -128..127"),
        ({"w": -9 * ones(1, 2, 3, 3), "weight_bits": 4}, "w must lie in -8..7"),
        ({"weight_bits": 2}, "weight_bits must be 16, 8 or 4"),
        ({"y_in": ones(1, 6, 6)}, r"y_in must have the result's shape \(1, 4, 4\)"),
        ({"qf": -1}, "qf must be from 0 to 63"),
        ({"qf": 64}, "qf must be from 0 to 63"),
        ({"qf": 1.5}, "qf must be from 0 to 63"),
    ],
)
def test_bad_arguments_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        hwce(**{"x": ones(2, 6, 6), "w": ones(1, 2, 3, 3), **change})
