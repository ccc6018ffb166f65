"""The tables by which a layer rearranges a tensor. firmware/lib/nn/move.c is the twin.

A table has an entry for each channel of the result, then for each row, then for each column.
A value's three entries add up to the channel, row and column from which it comes.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fulmine.nn.graph import Array, Shape
from fulmine.nn.program import Layer, Tensor, parts

ENTRY = np.dtype(("<u2", 3))


def _axes(table: Array, shape: Shape) -> list[Array]:
    return np.split(table.astype(np.intp), np.cumsum(shape[:2]))


def table_of(layer: Layer, channels: int, moves: bytes) -> Array:
    """From a program's tables. Raises ValueError if they are too short."""
    count = channels + layer.rows.length + layer.columns.length
    return np.frombuffer(moves, ENTRY, count, layer.moves_offset * ENTRY.itemsize)


def stays_within(table: Array, shape: Shape, source: Shape) -> bool:
    return bool((sum(axis.max(0) for axis in _axes(table, shape)) < np.array(source)).all())


def moved(maps: Array, table: Array, shape: Shape) -> Array:
    """A batch of maps, rearranged."""
    strides = (maps.shape[2] * maps.shape[3], maps.shape[3], 1)
    channels, rows, columns = (axis @ strides for axis in _axes(table, shape))
    places = channels[:, None, None] + rows[:, None] + columns
    return np.asarray(np.take(maps.reshape(len(maps), -1), places, 1))


def reach(table: Array, shape: Shape, layer: Layer) -> tuple[int, int]:
    """The most channels and rows of the source over which one of the layer's tiles is spread."""
    spread = np.ones(3, np.intp)
    sizes = (layer.tile_outputs, layer.tile_rows, shape[2])
    for axis, size in zip(_axes(table, shape), sizes, strict=True):
        starts = np.arange(0, len(axis), size)
        spread += (np.maximum.reduceat(axis, starts) - np.minimum.reduceat(axis, starts)).max(0)
    return int(spread[0]), int(spread[1])


def chunkings(table: Array, shape: Shape, layer: Layer, source: Tensor) -> Iterator[Layer]:
    """A tiled layer, with ever larger chunks of its source."""
    channels, rows = reach(table, shape, layer)
    layer = replace(layer, reach_channels=channels, reach_rows=rows)
    few = min(source.brick_channels, channels)
    for size in _growing(source.brick_rows, rows):
        yield replace(layer, tile_inputs=few, chunk_rows=size)
    for size in _growing(few, channels)[1:]:
        yield replace(layer, tile_inputs=size, chunk_rows=rows)


def _growing(least: int, most: int) -> list[int]:
    doublings = (parts(most, least) - 1).bit_length()
    return [min(least << power, most) for power in range(doublings + 1)]
