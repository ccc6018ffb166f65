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
    Exactness,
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
_SPI_QUEUE = 2
_XTS_BYTE = 6 / 16
_DMA_BYTE = 1 / 8
_HWCE_LINE = 64
_HWCE_PIXEL_AT_4_BITS = 1.65

# The chip's energies, in picojoules.
_SLOW_CYCLE_PJ = 1.051e9 / _SLOW_HERTZ  # leakage, the FLLs and the idle memories
_CLUSTER_PJ, _HWCE_PJ = 4, 107
_CRYPT_BYTE_PJ = 300 * _XTS_BYTE + 40 * _DMA_BYTE
_FLASH_BYTE_PJ, _FRAM_BYTE_PJ = 2700, 2160

# The harts' cycles, fitted by least squares to the layers of some forty networks. The control code
# does not fit the instruction cache, so every step and batch fetches it anew.
_LAYER, _STEP, _BATCH, _GROUP = 10000, 2400, 1800, 730
_DSP_STEP, _HEAD_START, _BRING, _STORE = 2400, 2100, 4500, 2200
_GATHER_PIXEL, _GATHER_ROW, _GATHER_PLANE = 5.4, 46, 92
_RESHAPE_PIXEL = 300
_MOVE_LOOK, _MOVE_PIXEL, _MOVE_ROW, _MOVE_ENTRY = 48, 24, 40, 21
_TURN_LOOK, _TURN_PIXEL = 20, 45
_EXPAND_ZERO, _EXPAND_TAP = 2.2, 6
_CORE_TAP, _CORE_PASS = 30, 22
_DOT_WORD, _DOT_BLOCK = 30, 110
_DOT_BYTES_WORD, _EXACT_BLOCK, _EXACT_PIXEL, _CLIP_PIXEL, _ADD_PIXEL = 19, 90, 6, 7, 21
_CARRIED_BLOCK = 140
_PATCH, _PATCH_VALUE, _PATCH_ROW, _PATCH_RUN = 150, 7.5, 61, 41
_DEPTHWISE_PIXEL, _DEPTHWISE_INPUT, _DEPTHWISE_ROW, _DEPTHWISE_MAP = 26, 2.9, 24, 130
_SCALE_PIXEL, _RESIDUAL_PIXEL, _SCALE_RUN, _SCALE_MAP = 9.4, 7.5, 96, 160
_COMBINE_PIXEL, _SLOPE_PIXEL, _TABLE_PIXEL = 3.3, 4.8, 22
_POOL_TAP, _POOL_ROW, _POOL_PIXEL, _MEAN_PIXEL = 6.3, 4.3, 26, 30
_INPUT_VALUE, _INPUT_ROW, _INPUT_CHANNEL, _INPUT_BLOCK, _INPUT_STRIP = 30, 37, 140, 4800, 3400
_OUTPUT_VALUE, _OUTPUT_ROW, _OUTPUT_CHANNEL, _OUTPUT = 38, 82, 61, 8000
_SOFTMAX_VALUE, _SOFTMAX = 630, 4200
_COLD_CACHE = 1500
# What a hart's cycle takes: less where it is often stalled.
_DSP_PJ, _LOOP_PJ, _INPUT_PJ, _CONTROL_PJ = 21.4, 21, 17.1, 14.6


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
    control = strips * (blocks * _INPUT_BLOCK + _INPUT_STRIP) + _COLD_CACHE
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
    """To read it; and to take its softmax, and rank its classes."""
    row = tensor.width * (_OUTPUT_VALUE + bool(output.softmax) * _SOFTMAX_VALUE) + _OUTPUT_ROW
    work = (
        tensor.channels * (tensor.height * row + _OUTPUT_CHANNEL)
        + _OUTPUT
        + bool(output.softmax) * _SOFTMAX
    )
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


def _queued(tensor: Tensor, channels: float, rows: float) -> float:
    """The share of a transfer that is left when hart 0 has found room for its last job.

    Each block of channels is one, unless the transfer has all the rows.
    """
    jobs = channels / tensor.brick_channels if rows < tensor.height else 1
    return min(1, _SPI_QUEUE / jobs) if _in_fram(tensor) else 1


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
        word = _DOT_BYTES_WORD if layer.exactness == Exactness.OF_BYTES else _DOT_WORD
        block: float = math.ceil(step.inputs * taps / DOT_LANES) * word + _DOT_BLOCK
        if layer.carries(source):
            block += _CARRIED_BLOCK / layer.chunks(source)
        elif layer.exactness:
            block += _EXACT_BLOCK
        runs = taps * math.ceil(step.inputs / source.brick_channels) if step.inputs > 1 else 0
        patch = step.inputs * taps * _PATCH_VALUE + runs * _PATCH_RUN + rows.taps * _PATCH_ROW
        patches = (patch + _PATCH) * min(area, DOT_PIXELS)
        # Harts that share a pair of pixels each take its patches.
        taken = min(pairs + HARTS - math.gcd(round(pairs), HARTS), blocks)
        return blocks * block + taken * patches, _shared(blocks, block) + _shared(taken, patches)
    if layer.engine == Engine.DEPTHWISE:
        lines = min((step.height - 1) * rows.step + rows.taps, source.height)
        copying = lines * (source.width * _DEPTHWISE_INPUT + _DEPTHWISE_ROW)
        each = (
            area * (_DEPTHWISE_PIXEL + _EXACT_PIXEL * bool(layer.exactness))
            + copying
            + _DEPTHWISE_MAP
        )
    else:
        each = step.inputs * layer.planes * area * (_CORE_PASS + (taps > 1) * taps * _CORE_TAP)
    return step.outputs * each, _shared(step.outputs, each)


def _gathering(layer: Layer, operands: Operands, step: _Step) -> tuple[float, float]:
    """The number of planes, or of a move's rows, and a hart's cycles for each."""
    if layer.on_dsp:
        return 0, 0
    if layer.engine == Engine.RESHAPE:
        return step.outputs, step.height * step.width * _RESHAPE_PIXEL
    if layer.engine == Engine.MOVE:
        held = 1 / layer.chunks(operands.source)
        pixel = _MOVE_LOOK + held * _MOVE_PIXEL
        pixel += operands.turned * (_TURN_LOOK + held * _TURN_PIXEL)
        return step.outputs * step.height, step.width * pixel + _MOVE_ROW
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
    if layer.exactness:
        pixel += (_ADD_PIXEL - _RESIDUAL_PIXEL if residual else _CLIP_PIXEL) - _SCALE_PIXEL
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
        window = rows.pool_size * (columns.pool_size * _POOL_TAP + _POOL_ROW) + _POOL_PIXEL
        window += _MEAN_PIXEL * (layer.pooling != Pooling.MAX)
        cycles += step.rows * operands.output.width * window
    return cycles


@dataclass(frozen=True)
class _Fetch:
    """What a layer's average step brings into L1, in bytes."""

    maps: float
    weights: float
    from_flash: float
    staged: bool
    """Whether all weights come at the start, and stay in L2 for the later bands."""
    brings: float
    """The share of the steps that bring maps."""
    queued: float


def _fetch(layer: Layer, operands: Operands, bands: tuple[range, ...], step: _Step) -> _Fetch:
    source, rows = operands.source, layer.rows
    across, chunks = parts(operands.output.channels, layer.tile_outputs), layer.chunks(source)
    read = []
    for band in bands:
        top = (layer.engine != Engine.MOVE) * (rows.first + band.start * rows.skip * rows.step)
        read.append(range(top, top + rows_read(layer, source, len(band))))
    channels, alignment = channels_read(layer, operands)
    mean_channels = step.groups * step.inputs if layer.filters else channels
    shared = layer.filters and chunks == layer.groups == 1
    brings = (source.memory != Memory.L1) / (across if shared else 1)
    weights = layer.chunk_bytes + layer.scales_bytes / chunks
    staged = len(bands) > 1 and weights * across * chunks <= STAGE_BYTES
    return _Fetch(
        maps=brings * _bytes_moved(source, mean_channels, alignment, read),
        weights=weights,
        from_flash=weights / len(bands) if staged else weights,
        staged=staged,
        brings=brings,
        queued=_queued(source, channels, len(read[0])),
    )


@dataclass(frozen=True)
class _Ending:
    """What follows a tile's last step."""

    cycles: float
    writing: float
    """The cycles of its last write to FRAM that are left over for the next step."""
    picojoules: float


def _ending(layer: Layer, operands: Operands, bands: tuple[range, ...], step: _Step) -> _Ending:
    residual, output = operands.residual, operands.output
    batches = math.ceil(step.outputs / layer.batch)
    maps = step.outputs / batches
    stored = output.size / len(bands) * maps / output.channels * (output.memory != Memory.L1)
    added = 0.0
    if residual:
        together = math.gcd(layer.batch, layer.tile_outputs, layer.residual_channel)
        spans = [range(1)] if residual.height == 1 else list(bands)
        # One of fewer channels is read only by the batches that it belongs to.
        share = min(1, max(residual.channels, maps) / output.channels)
        added = share * _bytes_moved(residual, maps, together, spans)
    finishing = _finishing(layer, operands, step)
    control = _BATCH + _STORE * (bool(stored) + bool(added))
    work = control + _shared(maps, finishing) + (stored + added) * (_XTS_BYTE + _DMA_BYTE)
    written, read = stored * _in_fram(output), added * _in_fram(residual)
    left = written * _SPI_BYTE * _queued(output, maps, step.rows)
    # A write hides behind the next batch's work, unless that must first read FRAM.
    waiting = left if read else max(0, left - work)
    picojoules = control * _CONTROL_PJ + maps * finishing * _LOOP_PJ
    picojoules += (stored + added) * _CRYPT_BYTE_PJ + (written + read) * _FRAM_BYTE_PJ
    return _Ending(
        batches * (work + (written + read) * _SPI_BYTE - left) + (batches - 1) * waiting,
        left,
        batches * picojoules,
    )


def of_layer(layer: Layer, operands: Operands) -> Schedule:
    """For a layer that has its tile and its buffers. It follows firmware/lib/nn/layer.c."""
    source, output, on_hwce = operands.source, operands.output, layer.engine == Engine.HWCE
    bands = _kept_rows(layer.rows, output.height, layer.tile_rows)
    across, chunks = parts(output.channels, layer.tile_outputs), layer.chunks(source)
    tiles, kept = len(bands) * across, sum(map(len, bands)) / len(bands)
    steps = tiles * chunks
    step = _Step(
        outputs=output.channels / across,
        groups=max(1, layer.groups / across),
        inputs=source.channels / layer.groups / chunks,
        rows=output.height / len(bands),
        kept=kept,
        height=(kept - 1) * layer.rows.skip + 1,
        width=layer.columns.sums(layer.columns.length),
    )
    fetch, ending = _fetch(layer, operands, bands, step), _ending(layer, operands, bands, step)
    from_fram = fetch.maps * _in_fram(source)
    crypted = fetch.maps + fetch.weights
    ahead = fetch.weights * (not fetch.staged) * _SPI_BYTE + ending.writing / chunks
    transfer = (from_fram + fetch.weights * (not fetch.staged)) * _SPI_BYTE
    # Weights, and the last tile's write, are on the bus before the step's work begins.
    bus = from_fram * _SPI_BYTE + max(0, ahead - crypted * _XTS_BYTE - _HEAD_START)
    # Hart 0 stalls on a full queue, and then also until what is ahead of it has passed.
    reading = from_fram * _SPI_BYTE
    held_up = reading * (1 - fetch.queued) + (fetch.queued < 1) * fetch.brings * (bus - reading)

    planes, plane = _gathering(layer, operands, step)
    hwce, starting = _on_hwce(layer, step) if on_hwce else (0, 0)
    filtering, longest = _on_harts(layer, source, step) if layer.filters and not on_hwce else (0, 0)
    # One hart is enough for gathering that hides behind HWCE or the transfers.
    alone = on_hwce and held_up + planes * plane < 0.7 * max(hwce, transfer)
    gathering = planes * plane if alone else _shared(planes, plane)

    def busy(gain: float) -> float:
        return starting / gain + max(hwce / gain, held_up + (gathering + longest) / gain)

    # A faster mode must repay its two switches.
    mode = Mode.KEC_CNN_SW if on_hwce else Mode.SW
    gain = _HERTZ[mode] / _SLOW_HERTZ
    if max(busy(1), bus) <= max(busy(gain), bus) + _SWITCHES:
        mode, gain = Mode.CRY_CNN_SW, 1
    working = max(busy(gain), bus) + _SWITCHES * (gain > 1)

    control = (_DSP_STEP if layer.on_dsp else _STEP) + fetch.brings * _BRING
    if layer.engine == Engine.MOVE:
        control += (step.outputs + step.rows + step.width) * _MOVE_ENTRY
    serial = control + crypted * (_XTS_BYTE + _DMA_BYTE * (not on_hwce))
    # Nothing hides the first step's transfers and gathering. The last step has none beside it.
    filling = transfer + fetch.staged * fetch.from_flash * steps * _SPI_BYTE + on_hwce * gathering
    filling += ending.writing - max(0, bus - busy(gain)) - held_up * (not on_hwce)
    total = _LAYER + filling + steps * (serial + working) + tiles * ending.cycles

    picojoules = (
        (control + starting) * _CONTROL_PJ
        + planes * plane * _LOOP_PJ
        + filtering * (_DSP_PJ if layer.on_dsp else _LOOP_PJ)
        + hwce * _HWCE_PJ
        + crypted * _CRYPT_BYTE_PJ
        + fetch.from_flash * _FLASH_BYTE_PJ
        + from_fram * _FRAM_BYTE_PJ
    )
    picojoules = _LAYER * _CONTROL_PJ + steps * picojoules + tiles * ending.picojoules
    cost = _cost(total, picojoules, steps * working * (gain - 1))
    return Schedule(cost, mode, 1 if alone else HARTS)
