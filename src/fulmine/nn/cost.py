"""What a tiled layer takes of L1, and how long it runs.

The engines' figures are those of core/src/constants.h. The cores' are fitted to the cycles of
firmware/lib/nn, layer by layer, and a test compares the sum with the ledger of an emulated run.
"""

import math
from dataclasses import dataclass, replace

from fulmine.nn.program import (
    L1_BYTES,
    STAGE_BYTES,
    Curve,
    Engine,
    Layer,
    Mode,
    Pooling,
    Tensor,
    parts,
    whole_blocks,
)

HERTZ = {Mode.CRY_CNN_SW: 85e6, Mode.KEC_CNN_SW: 104e6, Mode.SW: 120e6}
HARTS = 4

_SPI_BYTES_PER_S = 20e6
_CLUSTER_MW, _MEMORY_MW = 10, 45  # roughly

# All in cycles of the mode CRY_CNN_SW.
_SWITCHES = 2 * 100e-6 * HERTZ[Mode.CRY_CNN_SW]
_SPI_BYTE = HERTZ[Mode.CRY_CNN_SW] / _SPI_BYTES_PER_S
_XTS_BYTE = 6 / 16
_DMA_BYTE = 1 / 8
_HWCE_LINE = 64
_HWCE_PIXEL_AT_4_BITS = 1.65
# The control code does not fit the instruction cache, so each of these fetches it anew.
_LAYER, _STEP, _BATCH, _GROUP = 7000, 6000, 3500, 800
_GATHER_PIXEL, _GATHER_ROW, _GATHER_PLANE = 4, 50, 270
_RESHAPE_PIXEL = 360
_MOVE_PIXEL, _MOVE_ROW = 12, 150
_CURVE_PIXEL = {Curve.NONE: 0, Curve.SLOPES: 10, Curve.TABLE: 22}
_EXPAND_ZERO, _EXPAND_TAP = 0.9, 12
_CORE_TAP, _CORE_PASS = 25, 22
_SCALE_PIXEL, _RESIDUAL_PIXEL, _SCALE_ROW, _SCALE_MAP = 12, 6, 57, 270
_POOL_TAP, _POOL_PIXEL = 6, 56
_INPUT_VALUE, _INPUT_ROW, _INPUT_BATCH = 33, 40, 8000


@dataclass(frozen=True)
class Estimate:
    layer: Layer
    """With its buffers' sizes, its batch, its mode and its harts."""
    output: Tensor
    seconds: float
    cycles: float
    traffic: float
    """Bytes to and from the external memories."""
    excess: int
    """Bytes by which its buffers are too large."""

    @property
    def energy_delay(self) -> float:
        """What the planner minimises. Time alone would let it read maps again and again."""
        transfers_s = self.traffic / _SPI_BYTES_PER_S
        return self.seconds * (self.seconds * _CLUSTER_MW + transfers_s * _MEMORY_MW)


def input_cycles(tensor: Tensor) -> float:
    """The write to FRAM hides behind the next batch. Feeding in strips makes more batches."""
    batches = max(parts(tensor.channels, tensor.brick_channels), parts(tensor.size, STAGE_BYTES))
    scaling = tensor.channels * tensor.height * (tensor.width * _INPUT_VALUE + _INPUT_ROW)
    last_write = tensor.size / batches * _SPI_BYTE
    return scaling + batches * _INPUT_BATCH + tensor.size * (_XTS_BYTE + _DMA_BYTE) + last_write


def _span_bytes(tensor: Tensor, channels: int, alignment: int, rows: int) -> int:
    """The most bricks that a span can touch, if it starts at a multiple of `alignment` channels."""
    across = tensor.brick_channels
    blocks = parts(across - math.gcd(alignment, across) + channels, across)
    bands = parts(tensor.brick_rows - 1 + rows, tensor.brick_rows)
    blocks = min(blocks, parts(tensor.channels, across))
    return blocks * min(bands, parts(tensor.height, tensor.brick_rows)) * tensor.brick_bytes


def _pass_cycles(layer: Layer, lanes: int, rows: int, columns: int) -> float:
    margin = layer.filter_size - 1
    strips = parts(columns, _HWCE_LINE - margin)
    inputs, outputs = (rows + margin) * (columns + strips * margin), rows * columns
    stalls = outputs * (_HWCE_PIXEL_AT_4_BITS - 1) if lanes > 2 else 0
    return strips * (parts(layer.filter_size**2, 2) + 4) + inputs + stalls


def estimate(layer: Layer, source: Tensor, residual: Tensor | None, output: Tensor) -> Estimate:
    """For a layer whose tile is chosen. It follows the pipeline of firmware/lib/nn/layer.c."""
    rows, columns, outputs = layer.rows, layer.columns, layer.tile_outputs
    kept = min((layer.tile_rows - 1) * rows.pool_stride + rows.pool_size, rows.length)
    height, width = rows.sums(kept), columns.sums(columns.length)
    read_rows = (height + rows.pieces * rows.taps - 2) * rows.step + rows.phases
    taps = rows.taps * columns.taps

    # One step: a chunk of input maps goes through its filters into the tile's sums.
    weights = expanded = planes = 0
    engine = before = 0.0
    if layer.filters:
        groups = parts(outputs, output.channels // layer.groups)
        inputs = groups * layer.tile_inputs
        alignment = math.gcd(inputs, source.channels // layer.groups * (layer.groups > 1))
        maps = inputs * layer.planes
        passes = parts(outputs // groups, layer.lanes) * maps
        weights = whole_blocks(2 * passes * taps)
        window = (layer.filter_size or rows.taps, layer.filter_size or columns.taps)
        planes = whole_blocks(2 * maps * (height + window[0] - 1) * (width + window[1] - 1))
        if layer.engine == Engine.CORES:
            share = parts(outputs, HARTS) * layer.tile_inputs * layer.planes
            engine = share * height * width * (_CORE_PASS + (taps > 1) * taps * _CORE_TAP)
        else:
            engine = passes * _pass_cycles(
                layer, min(layer.lanes, outputs // groups), height, width
            )
            before = groups * _GROUP
            if taps < layer.filter_size**2:
                expanded = whole_blocks(2 * passes * layer.filter_size**2)
                before += passes * (_EXPAND_ZERO * layer.filter_size**2 + _EXPAND_TAP * taps)
    else:
        maps = inputs = outputs
        alignment = math.gcd(outputs, layer.first_channel)
    gather_row = (width + columns.taps) * _GATHER_PIXEL + _GATHER_ROW
    gather = maps * ((height + rows.taps - 1) * gather_row + _GATHER_PLANE)
    if layer.engine == Engine.RESHAPE:
        inputs = parts(outputs * height * width, source.height * source.width) + 1
        alignment, read_rows, gather = 1, source.height, maps * height * width * _RESHAPE_PIXEL
    if layer.engine == Engine.MOVE:
        inputs, alignment, read_rows = layer.tile_inputs, 1, layer.chunk_rows
        gather = maps * height * (width * _MOVE_PIXEL + _MOVE_ROW)
    raw = _span_bytes(source, inputs, alignment, read_rows)
    sums = whole_blocks(2 * outputs * height * width)

    # The tile's end: batches of outputs reuse the slot of its last step.
    def batch_bytes(batch: int) -> tuple[int, int]:
        bricks = parts(batch, output.brick_channels) * parts(layer.tile_rows, output.brick_rows)
        alignment = math.gcd(batch, outputs, layer.residual_channel)
        added = _span_bytes(residual, batch, alignment, kept) if residual else 0
        return bricks * output.brick_bytes, added

    room = (L1_BYTES - raw - sums) // 2 - layer.scales_bytes
    batch = outputs
    while batch > output.brick_channels and (
        sum(batch_bytes(batch)) > room or max(batch_bytes(batch)) > STAGE_BYTES
    ):
        batch = parts(batch, 2 * output.brick_channels) * output.brick_channels
    stored, added = batch_bytes(batch)
    slot = max(planes + expanded + weights, stored + added) + layer.scales_bytes
    excess = max(0, raw + sums + 2 * slot - L1_BYTES) + sum(
        max(0, size - STAGE_BYTES) for size in (raw, weights + layer.scales_bytes, stored, added)
    )

    pixel = _SCALE_PIXEL + _RESIDUAL_PIXEL * bool(residual) + _CURVE_PIXEL[Curve(layer.curve)]
    scaling = kept * (columns.length * pixel + _SCALE_ROW) + _SCALE_MAP
    if layer.pooling != Pooling.NONE:
        area = rows.pool_size * columns.pool_size
        scaling += layer.tile_rows * output.width * (area * _POOL_TAP + _POOL_PIXEL)
    each = _BATCH + parts(batch, HARTS) * scaling + (stored + added) * (_XTS_BYTE + _DMA_BYTE)
    written = stored * _SPI_BYTE
    ending = (
        outputs / batch * (each + added * _SPI_BYTE + written if residual else max(each, written))
    )

    # HWCE hides the transfers and the gathering. A faster mode must repay its two switches.
    transfer = (raw + weights) * _SPI_BYTE
    on_hwce = layer.engine == Engine.HWCE
    harts = 1 if on_hwce and gather < 0.7 * max(engine, transfer) else HARTS
    busy = max(engine, gather / harts) if on_hwce else engine + gather / harts
    mode = Mode.KEC_CNN_SW if on_hwce else Mode.SW
    gain = HERTZ[mode] / HERTZ[Mode.CRY_CNN_SW]
    serial = _STEP + (raw + weights) * _XTS_BYTE
    slow, fast = max(busy + before, transfer), max((busy + before) / gain, transfer) + _SWITCHES
    if slow <= fast:
        mode, gain = Mode.CRY_CNN_SW, 1
    step = min(slow, fast)

    # Whole tiles, but for the rows that the last one lacks.
    bands = (parts(output.height, layer.tile_rows) + output.height / layer.tile_rows) / 2
    tiles, chunks = bands * parts(output.channels, outputs), layer.chunks(source)
    # Nothing hides the first step's transfer and gathering, nor the last batch's write.
    fill = _LAYER + transfer + on_hwce * gather / harts + (not residual) * min(each, written)
    total = tiles * (chunks * (serial + step) + ending) + fill
    return Estimate(
        replace(
            layer,
            batch=batch,
            gather_harts=harts,
            mode=mode,
            raw_bytes=raw,
            sums_bytes=sums,
            slot_bytes=slot,
            chunk_bytes=weights,
        ),
        output,
        total / HERTZ[Mode.CRY_CNN_SW],
        total + tiles * chunks * step * (gain - 1),
        tiles * (chunks * (raw + weights) + outputs / batch * (stored + added)),
        excess,
    )
