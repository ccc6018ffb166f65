"""How long a layer runs, and what energy it takes.

The engines' figures are those of core/src/constants.h. The harts' are fitted to firmware/lib/nn,
layer by layer, and tests compare the sums with the ledgers of emulated runs.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from fulmine.nn.buffers import DOT_PIXELS, HARTS, Operands, channels_read, rows_read
from fulmine.nn.program import (
    DOT_LANES,
    STAGE_BYTES,
    Axis,
    Combining,
    Curve,
    Engine,
    Layer,
    Memory,
    Mode,
    Output,
    Pooling,
    Tensor,
    parts,
)

_HERTZ = {Mode.CRY_CNN_SW: 85e6, Mode.KEC_CNN_SW: 104e6, Mode.SW: 120e6}
_SLOW_HERTZ = _HERTZ[Mode.CRY_CNN_SW]

# The chip's times, in cycles of the mode CRY_CNN_SW.
_SWITCHES = 2 * 100e-6 * _SLOW_HERTZ
_SPI_BYTE = _SLOW_HERTZ / 20e6
_XTS_BYTE = 6 / 16
_DMA_BYTE = 1 / 8
_HWCE_LINE = 64
_HWCE_PIXEL_AT_4_BITS = 1.65

# The chip's energies, in picojoules.
_SLOW_CYCLE_PJ = 1.051e9 / _SLOW_HERTZ  # leakage, the FLLs and the idle memories
_CLUSTER_PJ, _HWCE_PJ = 4, 107
_CRYPT_BYTE_PJ = 300 * _XTS_BYTE + 40 * _DMA_BYTE
_FLASH_BYTE_PJ, _FRAM_BYTE_PJ = 2700, 2160

# Fitted from here on. The control code does not fit the instruction cache, so each of the first
# four fetches it anew.
_LAYER, _STEP, _BATCH, _GROUP = 7000, 6000, 3500, 800
_DSP_STEP, _BRING, _STORE = 6000, 500, 500
_GATHER_PIXEL, _GATHER_ROW, _GATHER_PLANE = 4, 50, 270
_RESHAPE_PIXEL = 300
_MOVE_PIXEL, _MOVE_ROW, _MOVE_ENTRY = 70, 150, 60
_EXPAND_ZERO, _EXPAND_TAP = 0.9, 12
_CORE_TAP, _CORE_PASS = 25, 22
_DOT_WORD, _DOT_BLOCK = 32, 60
_PATCH, _PATCH_VALUE, _PATCH_ROW, _PATCH_RUN = 120, 6, 30, 25
_DEPTHWISE_PIXEL, _DEPTHWISE_INPUT, _DEPTHWISE_ROW, _DEPTHWISE_MAP = 24, 4, 40, 150
_SCALE_PIXEL, _RESIDUAL_PIXEL, _SCALE_RUN, _SCALE_MAP = 9, 6, 80, 200
_COMBINE_PIXEL, _SLOPE_PIXEL, _TABLE_PIXEL = 10, 10, 22
_POOL_TAP, _POOL_PIXEL = 6, 56
_INPUT_VALUE, _INPUT_ROW, _INPUT_CHANNEL, _INPUT_BLOCK, _INPUT_STRIP = 33, 40, 100, 2000, 5000
_OUTPUT_VALUE, _OUTPUT_ROW, _OUTPUT = 25, 30, 5000
_SOFTMAX_VALUE = 200
# What a hart's cycle takes: less where it is often stalled.
_DSP_PJ, _LOOP_PJ, _INPUT_PJ, _CONTROL_PJ = 20, 18, 14, 12


@dataclass(frozen=True)
class Cost:
    seconds: float
    cycles: float
    energy_uj: float

    def __add__(self, other: Self) -> "Cost":
        return Cost(
            self.seconds + other.seconds,
            self.cycles + other.cycles,
            self.energy_uj + other.energy_uj,
        )


@dataclass(frozen=True)
class Schedule:
    """How a layer is best run, and at what cost."""

    cost: Cost
    mode: Mode
    gather_harts: int


def _cost(slow_cycles: float, picojoules: float, gained_cycles: float = 0) -> Cost:
    cycles = slow_cycles + gained_cycles
    picojoules += slow_cycles * _SLOW_CYCLE_PJ + cycles * _CLUSTER_PJ
    return Cost(slow_cycles / _SLOW_HERTZ, cycles, picojoules / 1e6)


def _in_fram(tensor: Tensor | None) -> bool:
    return tensor is not None and tensor.memory == Memory.FRAM


def strip_lines(tensor: Tensor) -> int:
    """The lines of an input that are taken to be fed in one call: whole bricks, up to a stage."""
    lines = STAGE_BYTES // (2 * tensor.channels * tensor.width * tensor.brick_rows)
    return min(max(lines, 1) * tensor.brick_rows, tensor.height)


def of_input(tensor: Tensor) -> Cost:
    """A write to FRAM hides behind the next block of channels, if the strip has one."""
    strips = parts(tensor.height, strip_lines(tensor))
    blocks = parts(tensor.channels, tensor.brick_channels)
    lines, channels = tensor.height / strips, tensor.channels / blocks
    row = tensor.width * _INPUT_VALUE + _INPUT_ROW
    if lines >= HARTS:
        longest = channels * (_shared(lines, row) + _INPUT_CHANNEL)
    else:
        longest = _shared(channels, lines * row + _INPUT_CHANNEL)
    scaling = channels * (lines * row + _INPUT_CHANNEL * (HARTS if lines >= HARTS else 1))
    control = strips * (blocks * _INPUT_BLOCK + _INPUT_STRIP)
    written = tensor.size / strips / blocks * _in_fram(tensor)
    block = longest + tensor.size / strips / blocks * (_XTS_BYTE + _DMA_BYTE)
    writing = written * _SPI_BYTE
    return _cost(
        control + strips * (block + (blocks - 1) * max(block, writing) + writing),
        control * _CONTROL_PJ
        + strips * blocks * (scaling * _INPUT_PJ + written * _FRAM_BYTE_PJ)
        + tensor.size * _CRYPT_BYTE_PJ,
    )


def of_output(tensor: Tensor, output: Output) -> Cost:
    """To read it, and to take its softmax."""
    row = tensor.width * (_OUTPUT_VALUE + bool(output.softmax) * _SOFTMAX_VALUE) + _OUTPUT_ROW
    work = tensor.channels * tensor.height * row + _OUTPUT
    fram = tensor.size * _in_fram(tensor)
    return _cost(
        work + tensor.size * (_XTS_BYTE + _DMA_BYTE) + fram * _SPI_BYTE,
        work * _CONTROL_PJ + tensor.size * _CRYPT_BYTE_PJ + fram * _FRAM_BYTE_PJ,
    )


@lru_cache(maxsize=1024)
def _kept_rows(rows: Axis, height: int, tile_rows: int) -> tuple[range, ...]:
    """Of each band of tiles, the rows that are pooled into its own."""
    bands = []
    for first in range(0, height, tile_rows):
        start = first * rows.pool_stride - rows.pool_pad
        stop = start + (min(tile_rows, height - first) - 1) * rows.pool_stride + rows.pool_size
        bands.append(range(max(start, 0), min(stop, rows.length)))
    return tuple(bands)


def _bytes_moved(tensor: Tensor, channels: float, alignment: int, spans: list[range]) -> float:
    """What so many channels of a span of rows take in whole bricks, on average."""
    if tensor.memory == Memory.L1:
        return 0
    across, down = tensor.brick_channels, tensor.brick_rows
    blocks = (channels + across - math.gcd(alignment, across)) / across
    bands = sum(
        max(0, parts(min(rows.stop, tensor.height), down) - max(rows.start, 0) // down)
        for rows in spans
    )
    return min(blocks, parts(tensor.channels, across)) * bands / len(spans) * tensor.brick_bytes


@dataclass(frozen=True)
class _Step:
    """The size of a layer's average step."""

    outputs: float
    groups: float
    inputs: float  # of one group
    rows: float  # of the output
    kept: float
    height: float  # of the sums
    width: int


def _shared(items: float, each: float) -> float:
    """The time for the harts to do whole items, counting that some may have none left."""
    return math.ceil(items / HARTS) * each


def _on_hwce(layer: Layer, step: _Step) -> tuple[float, float]:
    """HWCE's cycles, and those that hart 0 needs to start it."""
    size, taps = layer.filter_size, layer.rows.taps * layer.columns.taps
    outputs = step.outputs / step.groups
    strips = parts(step.width, _HWCE_LINE - size + 1)
    cycles = strips * (parts(size**2, 2) + 4)
    total = cycles + (step.height + size - 1) * (step.width + strips * (size - 1))
    if min(layer.lanes, outputs) > 2:
        total += step.height * step.width * (_HWCE_PIXEL_AT_4_BITS - 1)
    passes = math.ceil(outputs / layer.lanes) * step.groups * step.inputs * layer.planes
    expanding = passes * (_EXPAND_ZERO * size**2 + _EXPAND_TAP * taps) if taps < size**2 else 0
    return passes * total, step.groups * _GROUP + expanding


def _on_harts(layer: Layer, source: Tensor, step: _Step) -> tuple[float, float]:
    """The cycles of a filter on the harts: of all together, and of the one that has most."""
    rows, columns = layer.rows, layer.columns
    taps, area = rows.taps * columns.taps, step.height * step.width
    if layer.engine == Engine.DOT:
        pairs = step.groups * math.ceil(area / DOT_PIXELS)
        blocks = pairs * math.ceil(step.outputs / step.groups / DOT_LANES)
        block = math.ceil(step.inputs * taps / DOT_LANES) * _DOT_WORD + _DOT_BLOCK
        runs = taps * math.ceil(step.inputs / source.brick_channels) if step.inputs > 1 else 0
        patch = step.inputs * taps * _PATCH_VALUE + runs * _PATCH_RUN + rows.taps * _PATCH_ROW
        patches = (patch + _PATCH) * min(area, DOT_PIXELS)
        # Harts that share a pair of pixels each take its patches.
        taken = min(pairs + HARTS - math.gcd(round(pairs), HARTS), blocks)
        return blocks * block + taken * patches, _shared(blocks, block) + _shared(taken, patches)
    if layer.engine == Engine.DEPTHWISE:
        lines = min((step.height - 1) * rows.step + rows.taps, source.height)
        copying = lines * (source.width * _DEPTHWISE_INPUT + _DEPTHWISE_ROW)
        each = area * _DEPTHWISE_PIXEL + copying + _DEPTHWISE_MAP
    else:
        each = step.inputs * layer.planes * area * (_CORE_PASS + (taps > 1) * taps * _CORE_TAP)
    return step.outputs * each, _shared(step.outputs, each)


def _gathering(layer: Layer, step: _Step) -> tuple[float, float]:
    """The number of planes, and a hart's cycles for each."""
    if layer.on_dsp:
        return 0, 0
    if layer.engine == Engine.RESHAPE:
        return step.outputs, step.height * step.width * _RESHAPE_PIXEL
    if layer.engine == Engine.MOVE:
        return step.outputs, step.height * (step.width * _MOVE_PIXEL + _MOVE_ROW)
    planes = step.groups * step.inputs * layer.planes if layer.filters else step.outputs
    row = (step.width + layer.columns.taps - 1) * _GATHER_PIXEL + _GATHER_ROW
    return planes, (step.height + layer.rows.taps - 1) * row + _GATHER_PLANE


def _finishing(layer: Layer, operands: Operands, step: _Step) -> float:
    """A hart's cycles for one map of a tile."""
    rows, columns, residual = layer.rows, layer.columns, operands.residual
    pools = layer.pooling != Pooling.NONE
    # Rows are scaled in runs, which end where a brick does.
    run = step.kept if pools else operands.output.brick_rows
    pixel = _SCALE_PIXEL + {Curve.SLOPES: _SLOPE_PIXEL, Curve.TABLE: _TABLE_PIXEL}.get(
        Curve(layer.curve), 0
    )
    if residual:
        one_each = residual.height * residual.width < rows.length * columns.length
        combines = one_each or layer.combining == Combining.MULTIPLY
        share = residual.channels / operands.output.channels
        pixel += share * (_RESIDUAL_PIXEL + combines * _COMBINE_PIXEL)
        run = run if one_each else min(run, residual.brick_rows)
    if rows.skip * columns.skip > 1:
        run = 1
    cycles = step.kept * columns.length * pixel + max(step.kept / run, 1) * _SCALE_RUN + _SCALE_MAP
    if pools:
        window = rows.pool_size * columns.pool_size * _POOL_TAP + _POOL_PIXEL
        cycles += step.rows * operands.output.width * window
    return cycles


def of_layer(layer: Layer, operands: Operands) -> Schedule:
    """For a layer that has its tile and its buffers. It follows firmware/lib/nn/layer.c."""
    source, residual, output = operands.source, operands.residual, operands.output
    rows = layer.rows
    bands = _kept_rows(rows, output.height, layer.tile_rows)
    across, chunks = parts(output.channels, layer.tile_outputs), layer.chunks(source)
    tiles = len(bands) * across
    steps, outputs = tiles * chunks, output.channels / across
    kept = sum(map(len, bands)) / len(bands)
    step = _Step(
        outputs=outputs,
        groups=max(1, outputs * layer.groups / output.channels),
        inputs=source.channels / layer.groups / chunks,
        rows=output.height / len(bands),
        kept=kept,
        height=(kept - 1) * rows.skip + 1,
        width=layer.columns.sums(layer.columns.length),
    )

    # What the average step brings. A band's tiles may share maps, and all bands their weights.
    tops = [rows.first + band.start * rows.skip * rows.step for band in bands]
    read = [
        range(t, t + rows_read(layer, source, len(b))) for t, b in zip(tops, bands, strict=True)
    ]
    if layer.engine == Engine.MOVE:
        read = [range(min(layer.chunk_rows, source.height))]
    channels, alignment = channels_read(layer, operands)
    brings = 1 / across if layer.filters and chunks == layer.groups == 1 else 1
    brings *= source.memory != Memory.L1
    raw = brings * _bytes_moved(
        source, step.groups * step.inputs if layer.filters else channels, alignment, read
    )
    weights = layer.chunk_bytes + layer.scales_bytes / chunks
    staged = len(bands) > 1 and weights * across * chunks <= STAGE_BYTES
    fetched = weights / len(bands) if staged else weights
    transfer = (raw * _in_fram(source) + weights * (not staged)) * _SPI_BYTE

    # The end of a tile. Its last write to FRAM hides in the next step.
    batches = math.ceil(outputs / layer.batch)
    stored = output.size / tiles / batches * (output.memory != Memory.L1)
    added = 0.0
    if residual:
        together = math.gcd(layer.batch, layer.tile_outputs, layer.residual_channel)
        spans = [range(1)] if residual.height == 1 else list(bands)
        added = _bytes_moved(residual, outputs / batches, together, spans)
        # One of fewer channels is read only by the batches that it belongs to.
        added *= min(1, max(residual.channels, outputs / batches) / output.channels)
    finishing = _finishing(layer, operands, step)
    ending_control = _BATCH + _STORE * (bool(stored) + bool(added))
    batch = ending_control + _shared(outputs / batches, finishing)
    batch += (stored + added) * (_XTS_BYTE + _DMA_BYTE)
    written = stored * _in_fram(output) * _SPI_BYTE
    if _in_fram(residual):
        ending = batches * (batch + added * _SPI_BYTE) + (batches - 1) * written
    else:
        ending = batch + (batches - 1) * max(batch, written)

    # HWCE hides the gathering. A faster mode must repay its two switches.
    planes, plane = _gathering(layer, step)
    hwce = starting = filtering = 0.0
    harts, busy = HARTS, _shared(planes, plane)
    if layer.engine == Engine.HWCE:
        hwce, starting = _on_hwce(layer, step)
        if planes * plane < 0.7 * max(hwce, transfer):
            harts, busy = 1, planes * plane
        first = busy
        busy = max(hwce, busy) + starting
    else:
        first = 0
        if layer.filters:
            filtering, longest = _on_harts(layer, source, step)
            busy += longest

    def hidden(work: float) -> float:
        return (max(work, transfer + written) + (chunks - 1) * max(work, transfer)) / chunks

    mode = Mode.KEC_CNN_SW if layer.engine == Engine.HWCE else Mode.SW
    gain = _HERTZ[mode] / _SLOW_HERTZ
    working = hidden(busy / gain) + _SWITCHES
    if hidden(busy) <= working:
        mode, gain, working = Mode.CRY_CNN_SW, 1, hidden(busy)

    # Nothing hides the first step's transfers and gathering. The last step has none beside it.
    filling = first + written + (transfer + staged * fetched * steps * _SPI_BYTE)
    filling -= max(0, hidden(busy / gain) - max(busy / gain, written))
    control = (_DSP_STEP if layer.on_dsp else _STEP) + brings * _BRING
    if layer.engine == Engine.MOVE:
        control += (outputs + step.rows + step.width) * _MOVE_ENTRY
    serial = control + (raw + weights) * (_XTS_BYTE + _DMA_BYTE * layer.on_dsp)
    total = _LAYER + filling + steps * (serial + working) + tiles * ending

    fram = steps * raw * _in_fram(source)
    fram += tiles * batches * (stored * _in_fram(output) + added * _in_fram(residual))
    picojoules = (
        _CONTROL_PJ * (_LAYER + steps * (control + starting) + tiles * batches * ending_control)
        + _LOOP_PJ * (steps * planes * plane + tiles * outputs * finishing)
        + steps * (filtering * (_DSP_PJ if layer.on_dsp else _LOOP_PJ) + hwce * _HWCE_PJ)
        + _CRYPT_BYTE_PJ * (steps * (raw + weights) + tiles * batches * (stored + added))
        + _FLASH_BYTE_PJ * steps * fetched
        + _FRAM_BYTE_PJ * fram
    )
    return Schedule(_cost(total, picojoules, steps * working * (gain - 1)), mode, harts)
