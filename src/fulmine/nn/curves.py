"""Activation functions in integers. firmware/lib/nn/curve.c is the twin.

A layer's curve follows the scales of each of its tiles, so it is encrypted like them.
"""

from collections.abc import Callable
from itertools import cycle

import numpy as np

from fulmine.nn.graph import Array
from fulmine.nn.integers import INT16, scaled
from fulmine.nn.program import SCALE, SEGMENTS, TABLE, Curve, Layer, Tensor, parts

MAX_SHIFT = 8
MAX_FINENESS = 7
"""A channel's counts may be finer than its layer's by so many bits."""
_FINENESS_AT = 8  # in a SCALE's `shift`
_KNOT_BITS = 12  # below a count
_LARGEST_KNOT = (1 << 30) - 1


def table_for(function: Callable[[Array], Array], low: int, high: int) -> tuple[Array, int]:
    """The table and the shift that come closest to a function of counts from `low` to `high`."""
    counts = np.concatenate([np.arange(low, high, 7), np.arange(-256, 256), [high]]).clip(low, high)
    wanted = function(counts.astype(float)).clip(*INT16)

    def candidate(shift: int) -> tuple[Array, int]:
        edge = SEGMENTS // 2 << shift
        knots = function(np.linspace(-edge, edge, SEGMENTS + 1)) * (1 << _KNOT_BITS)
        return np.round(knots).clip(-_LARGEST_KNOT, _LARGEST_KNOT).astype("<i4"), shift

    def error(option: tuple[Array, int]) -> float:
        found = _interpolated(*option, counts) / (1 << _KNOT_BITS)
        return float(abs(found.clip(*INT16) - wanted).max())

    table, shift = min(map(candidate, range(MAX_SHIFT + 1)), key=error)
    # The outer segments run on. At their own slope they would take a sigmoid below zero.
    for outer, inner, side, end in (0, 1, -1, low), (-1, -2, 1, high):
        if (beyond := side * end / (1 << shift) - (SEGMENTS // 2 - 1)) > 1:
            rise = function(np.array([float(end)]))[0] * (1 << _KNOT_BITS) - table[inner]
            knot = table[inner] + np.trunc(rise / beyond)
            table[outer] = np.clip(knot, -_LARGEST_KNOT, _LARGEST_KNOT)
    return table, shift


def error_of(table: Array, shift: int, counts: Array, wanted: Array) -> float:
    """The root mean square of the table's error, relative to that wanted, or to 100 counts."""
    found = (_interpolated(table, shift, counts) / (1 << _KNOT_BITS)).clip(*INT16)
    squares = (np.mean(x**2) for x in (found - wanted.clip(*INT16), wanted))
    return float(np.sqrt(next(squares) / max(next(squares), 100**2)))


def with_fineness(scales: Array, fineness: Array) -> Array:
    """The scales of a layer with a table, which must know each channel's counts."""
    marked = scales.copy()
    marked["shift"] += (fineness << _FINENESS_AT).astype(np.uint16)
    return marked


def _interpolated(table: Array, shift: Array | int, values: Array) -> Array:
    knots, values = table.astype(np.int64), values.astype(np.int64)
    segment = (values >> shift).clip(-SEGMENTS // 2, SEGMENTS // 2 - 1)
    left, right = knots[segment + SEGMENTS // 2], knots[segment + SEGMENTS // 2 + 1]
    return np.asarray(left + ((right - left) * (values - (segment << shift)) >> shift))


def bent(layer: Layer, scales: Array, curves: Array, values: Array) -> Array:
    """`curves` has a SCALE for each channel's negative values, or a TABLE for each tile."""
    if layer.curve == Curve.SLOPES:
        return np.where(values < 0, scaled(values, curves).clip(*INT16), values)
    if layer.curve != Curve.TABLE:
        return values
    fineness = (scales["shift"].astype(np.int64) >> _FINENESS_AT & MAX_FINENESS)[:, None, None]
    fineness *= not layer.exactness
    starts = range(0, len(scales), layer.tile_outputs)
    tiles = [slice(start, start + layer.tile_outputs) for start in starts]
    found = [
        _interpolated(table, layer.curve_shift + fineness[tile], values[:, tile])
        for tile, table in zip(tiles, cycle(np.atleast_2d(curves)))
    ]
    extra = _KNOT_BITS - fineness
    return np.asarray(
        ((np.concatenate(found, 1) + (1 << extra >> 1)) >> extra).clip(*INT16), np.int32
    )


def _in_weights(layer: Layer, source: Tensor, output: Tensor, weights: bytearray) -> Array:
    """A view of a layer's weights, with a row for the curve of each tile."""
    tiles = np.frombuffer(weights, np.uint8).reshape(parts(output.channels, layer.tile_outputs), -1)
    start = layer.chunks(source) * layer.chunk_bytes + layer.tile_outputs * SCALE.itemsize
    return tiles[:, start : start + layer.curve_bytes]


def inserted(layer: Layer, source: Tensor, output: Tensor, packed: bytes, curves: Array) -> bytes:
    """A layer's weights and scales, with its curves."""
    weights = bytearray(packed)
    places = _in_weights(layer, source, output, weights)
    places[:] = np.resize(np.frombuffer(curves.tobytes(), np.uint8), places.shape)
    return bytes(weights)


def extracted(layer: Layer, source: Tensor, output: Tensor, weights: bytes) -> Array:
    """From a program's weights."""
    start = layer.weights_offset
    own = bytearray(weights[start : start + layer.flash_bytes(source, output)])
    data = _in_weights(layer, source, output, own).tobytes()
    if layer.curve == Curve.TABLE:
        return np.frombuffer(data, TABLE)
    return np.frombuffer(data, SCALE)[: output.channels]
