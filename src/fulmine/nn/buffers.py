"""What a tiled layer takes of L1. firmware/lib/nn/program.c checks every step against this."""

import math
from dataclasses import dataclass

from fulmine.nn.program import (
    DOT_LANES,
    STAGE_BYTES,
    Engine,
    Layer,
    Memory,
    Tensor,
    parts,
    whole_blocks,
)

HARTS = 4
DOT_PIXELS = 2
"""The engine DOT makes so many at a time."""


@dataclass(frozen=True)
class Operands:
    source: Tensor
    residual: Tensor | None
    output: Tensor
    turned: bool = False
    """Whether it is a move, each of whose rows comes from many."""


@dataclass(frozen=True)
class Buffers:
    """The fields of a layer that have these names."""

    batch: int
    raw_bytes: int
    sums_bytes: int
    slot_bytes: int
    chunk_bytes: int


def span_bytes(tensor: Tensor, channels: int, alignment: int, rows: int) -> int:
    """The most that a step must bring, if it starts at a multiple of `alignment` channels."""
    if tensor.memory == Memory.L1:
        return 0
    across = tensor.brick_channels
    blocks = parts(across - math.gcd(alignment, across) + channels, across)
    bands = parts(tensor.brick_rows - 1 + rows, tensor.brick_rows)
    blocks = min(blocks, parts(tensor.channels, across))
    return blocks * min(bands, parts(tensor.height, tensor.brick_rows)) * tensor.brick_bytes


def rows_read(layer: Layer, source: Tensor, kept: int) -> int:
    """Of the source, for so many rows of sums that are kept."""
    rows = layer.rows
    if layer.engine == Engine.RESHAPE:
        return source.height
    if layer.engine == Engine.MOVE:
        return layer.chunk_rows
    if layer.on_dsp:
        return (kept - 1) * rows.step + rows.taps
    return (rows.sums(kept) + rows.pieces * rows.taps - 2) * rows.step + rows.phases


def channels_read(layer: Layer, operands: Operands) -> tuple[int, int]:
    """Of the source, by one step; and a number that divides the first of them."""
    source, outputs = operands.source, layer.tile_outputs
    if layer.filters:
        groups = parts(outputs, operands.output.channels // layer.groups)
        inputs, in_group = groups * layer.tile_inputs, source.channels // layer.groups
        return inputs, math.gcd(inputs, in_group * groups * (layer.groups > 1))
    if layer.engine == Engine.RESHAPE:
        values = outputs * layer.rows.length * layer.columns.length
        return parts(values, source.height * source.width) + 1, 1
    if layer.engine == Engine.MOVE:
        return layer.tile_inputs, 1
    return outputs, math.gcd(outputs, layer.first_channel)


def _working_bytes(layer: Layer, groups: int, height: int, width: int) -> int:
    """What the filter takes of a slot, beside its weights, for sums of this size."""
    rows, columns, size = layer.rows, layer.columns, layer.filter_size
    taps = rows.taps * columns.taps
    if layer.engine == Engine.DOT:
        depth = parts(layer.tile_inputs * taps, DOT_LANES) * DOT_LANES
        return HARTS * min(height * width, DOT_PIXELS) * 2 * depth
    if layer.engine == Engine.DEPTHWISE:
        plane = ((height - 1) * rows.step + rows.taps) * ((width - 1) * columns.step + columns.taps)
        return HARTS * whole_blocks(2 * plane)
    maps = groups * layer.tile_inputs * layer.planes
    plane = (height + (size or rows.taps) - 1) * (width + (size or columns.taps) - 1)
    filters = parts(layer.tile_outputs // groups, layer.lanes) * maps
    return whole_blocks(2 * maps * plane) + (taps < size**2) * whole_blocks(2 * filters * size**2)


def buffers(layer: Layer, operands: Operands, room: int) -> tuple[Buffers, int]:
    """For a layer whose tile is chosen; and the bytes by which they are too large."""
    source, residual, output = operands.source, operands.residual, operands.output
    rows, outputs, scales = layer.rows, layer.tile_outputs, layer.scales_bytes
    kept = min((layer.tile_rows - 1) * rows.pool_stride + rows.pool_size, rows.length)
    height, width = rows.sums(kept), layer.columns.sums(layer.columns.length)
    raw = span_bytes(source, *channels_read(layer, operands), rows_read(layer, source, kept))
    sums = whole_blocks(2 * outputs * height * width)
    weights = working = 0
    if layer.filters:
        sums *= 3 if layer.carries(source) else 1
        groups = parts(outputs, output.channels // layer.groups)
        weights = whole_blocks(layer.weights_bytes(groups, outputs // groups, layer.tile_inputs))
        working = _working_bytes(layer, groups, height, width)

    # At a tile's end, batches of outputs reuse the slot of its last step.
    def batch_bytes(batch: int) -> tuple[int, int]:
        bricks = parts(batch, output.brick_channels) * parts(layer.tile_rows, output.brick_rows)
        alignment = math.gcd(batch, outputs, layer.residual_channel)
        added = span_bytes(residual, batch, alignment, kept) if residual else 0
        return (output.memory != Memory.L1) * bricks * output.brick_bytes, added

    spare = (room - raw - sums) // layer.slots - scales
    least = 1 if output.memory == Memory.L1 else output.brick_channels
    batch = outputs
    stored, added = batch_bytes(batch)
    while batch > least and (stored + added > spare or max(stored, added) > STAGE_BYTES):
        batch = parts(batch, 2 * least) * least
        stored, added = batch_bytes(batch)
    slot = max(working + weights, stored + added) + scales
    excess = max(0, raw + sums + layer.slots * slot - room) + sum(
        max(0, size - STAGE_BYTES) for size in (raw, weights + scales, stored, added)
    )
    return Buffers(batch, raw, sums, slot, weights), excess
