"""Activation functions in integers. firmware/lib/nn/curve.c is the twin.

A layer's curve follows the scales of each of its tiles, so it is encrypted like them.
"""

from collections.abc import Callable

import numpy as np

from fulmine.nn.graph import Array
from fulmine.nn.integers import INT16, scaled, scales_for
from fulmine.nn.program import SCALE, SEGMENTS, TABLE, Curve, Layer, Tensor, parts

MAX_SHIFT = 8


def table_for(function: Callable[[Array], Array], low: int, high: int) -> tuple[Array, int]:
    """The table and the shift that come closest to a function of counts from `low` to `high`."""
    counts = np.unique(np.concatenate([np.arange(low, high, 7), np.arange(-256, 256), [high]]))
    counts = counts[(low <= counts) & (counts <= high)].astype(np.int32)
    wanted = function(counts.astype(float)).clip(*INT16)

    def candidate(shift: int) -> tuple[Array, int]:
        edge = SEGMENTS // 2 << shift
        table = np.zeros(1, TABLE)
        knots = function(np.linspace(-edge, edge, SEGMENTS + 1))
        table["knots"] = np.round(knots).clip(*INT16)
        near = np.array([-edge, edge], float)
        far = np.array([min(low, -edge - 1), max(high, edge + 1)], float)
        slopes = (function(far) - function(near)) / (far - near)
        table["beyond"] = scales_for(slopes, function(near) - slopes * near)
        return table, shift

    def error(option: tuple[Array, int]) -> float:
        return float(abs(_looked_up(*option, counts) - wanted).max())

    return min(map(candidate, range(MAX_SHIFT + 1)), key=error)


def _looked_up(table: Array, shift: int, values: Array) -> Array:
    knots, beyond = table["knots"][0].astype(np.int32), table["beyond"][0]
    at = values + (SEGMENTS // 2 << shift)
    segment = (at >> shift).clip(0, SEGMENTS - 1)
    rise = (knots[segment + 1] - knots[segment]) * (at & ((1 << shift) - 1))
    inside = knots[segment] + ((rise + (1 << shift >> 1)) >> shift)
    below, above = (scaled(values, beyond[side : side + 1]).reshape(at.shape) for side in (0, 1))
    result = np.where(at < 0, below, np.where(at >> shift < SEGMENTS, inside, above))
    return result.clip(*INT16)


def bent(layer: Layer, curves: Array, values: Array) -> Array:
    """`curves` has a SCALE for each channel's negative values, or a TABLE for each tile."""
    if layer.curve == Curve.SLOPES:
        return np.where(values < 0, scaled(values, curves).clip(*INT16), values)
    if layer.curve == Curve.TABLE:
        tiles = np.split(values, range(layer.tile_outputs, values.shape[1], layer.tile_outputs), 1)
        tables = np.broadcast_to(curves, len(tiles))[:, None]
        pairs = zip(tables, tiles, strict=True)
        return np.concatenate([_looked_up(t, layer.curve_shift, tile) for t, tile in pairs], 1)
    return values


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
