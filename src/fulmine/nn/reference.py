"""A compiled network on the host, in the integers of the chip: a node gives the same bits.

Of tiles it knows only where the DSP engines round. Maps come in batches, as N×C×H×W.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fulmine.core import hwce
from fulmine.nn import curves, exact, floats, moves, outputs, weights
from fulmine.nn.floats import placed, pool_windows, window
from fulmine.nn.graph import Array, Node, Pool, Shape
from fulmine.nn.integers import INT16, scaled
from fulmine.nn.program import (
    NO_TENSOR,
    SCALE,
    Axis,
    Combining,
    Engine,
    Exactness,
    Layer,
    Pooling,
    Program,
    Tensor,
)


@dataclass(frozen=True)
class Parameters:
    taps: Array  # or a move's table
    scales: Array
    curves: Array


Answer = tuple[list[int], list[int]]
"""What `fulmine_nn_classify` gives: the best classes, and every output."""


def to_counts(values: Array, sample_step: float) -> Array:
    """What a sensor would give: pixels as they are, and other values as int16 samples."""
    if values.dtype == np.uint8:
        return values
    return np.asarray(np.round(values / sample_step).clip(*INT16), np.int16)


def first_tensor(input_scales: bytes, inputs: Array) -> Array:
    """From pixels, which are uint8, or samples, which are int16."""
    pixels, samples = np.frombuffer(input_scales, SCALE).reshape(2, -1)
    values = scaled(inputs, pixels if inputs.dtype == np.uint8 else samples)
    return values.clip(*INT16).astype(np.int16)


def clipped_share(program: Program, counts: Array) -> float:
    """What clipping takes from an input of any size in counts, as a share of its RMS.

    A quantised file clips its input itself, so that is no loss.
    """
    if program.interface.step:
        return 0
    pixels, samples = np.frombuffer(program.input_scales, SCALE).reshape(2, -1, 1, 1)
    scales, counts = pixels if counts.dtype == np.uint8 else samples, counts.astype(float)
    gain, bias = (scales[name] * 0.5 ** scales["shift"] for name in ("multiplier", "bias"))
    whole, kept = counts * gain + bias, (counts.clip(*INT16) * gain + bias).clip(*INT16)
    return float(np.linalg.norm(whole - kept) / np.maximum(np.linalg.norm(whole), 1))


def _starts(axis: Axis) -> list[int]:
    pairs = product(range(axis.pieces), range(axis.phases))
    return [axis.first + piece * axis.taps * axis.step + phase for piece, phase in pairs]


def _on_hwce(layer: Layer, planes: Array, taps: Array) -> Array:
    size, (count, _, _, width) = layer.filter_size, planes.shape
    filters = np.zeros((*taps.shape[:2], size, size), np.int16)
    filters[..., : layer.rows.taps, : layer.columns.taps] = taps
    # Side by side, narrow maps fill the host's vectors. The sums that straddle two are dropped.
    sheet = np.concatenate([*planes, np.zeros_like(planes[0, ..., : size - 1])], axis=2)
    summed = hwce(sheet, filters, qf=layer.qf, weight_bits=layer.bits)
    return summed.reshape(len(taps), -1, count, width).transpose(2, 0, 1, 3)[..., : 1 - size]


def _on_cores(layer: Layer, planes: Array, taps: Array) -> Array:
    total = np.zeros(1, np.int64)
    for plane, filters in zip(planes.swapaxes(0, 1), taps.swapaxes(0, 1), strict=True):
        patches = sliding_window_view(plane.astype(np.int64), taps.shape[2:], (1, 2))
        whole = np.tensordot(patches, filters.astype(np.int64), ((3, 4), (1, 2)))
        total = (total + ((whole + (1 << layer.qf >> 1)) >> layer.qf)).clip(*INT16)
    return total.transpose(0, 3, 1, 2).astype(np.int16)


def _on_dsp(layer: Layer, shape: Shape, taps: Array, maps: Array) -> Array:
    """A chunk's sum is exact, as it is in doubles. It is rounded once, here or by `_combined`."""
    rows, columns = layer.rows, layer.columns
    first, stride = (0, rows.first, columns.first), (rows.step, columns.step)
    if layer.exactness:
        node = Node("", shape, None, taps.astype(float), layer.groups, first, stride)
        is_bytes = layer.exactness == Exactness.OF_BYTES and layer.engine == Engine.DOT
        return floats.sums(node, maps & 0xFF if is_bytes else maps).astype(np.int64)
    groups = maps.reshape(len(maps), layer.groups, -1, *maps.shape[2:])
    total = np.zeros(1, np.int64)
    for start in range(0, taps.shape[1], layer.tile_inputs):
        chunk = slice(start, start + layer.tile_inputs)
        node = Node("", shape, None, taps[:, chunk].astype(float), layer.groups, first, stride)
        whole = floats.sums(node, groups[:, :, chunk].reshape(len(maps), -1, *maps.shape[2:]))
        total = (total + ((whole.astype(np.int64) + (1 << layer.qf >> 1)) >> layer.qf)).clip(*INT16)
    return total.astype(np.int16)


def sums(layer: Layer, channels: int, taps: Array, maps: Array) -> Array:
    rows, columns = layer.rows, layer.columns
    shape, step = (channels, rows.length, columns.length), (rows.step, columns.step)
    if layer.engine == Engine.RESHAPE:
        return maps.reshape(-1, *shape)
    if layer.engine == Engine.MOVE:
        return moves.moved(maps, taps, shape)
    if layer.engine == Engine.COPY:
        return window(maps, (layer.first_channel, rows.first, columns.first), shape, step)
    if layer.on_dsp:
        return _on_dsp(layer, shape, taps, maps)
    height, width = (
        axis.sums(axis.length) + (layer.filter_size or axis.taps) - 1 for axis in (rows, columns)
    )
    spread = [
        window(maps, (0, row, column), (maps.shape[1], height, width), step)
        for row, column in product(_starts(rows), _starts(columns))
    ]
    planes = np.stack(spread, axis=2).reshape(len(maps), layer.groups, -1, height, width)
    engine = _on_hwce if layer.engine == Engine.HWCE else _on_cores
    groups = zip(planes.swapaxes(0, 1), np.split(taps, layer.groups), strict=True)
    summed = [engine(layer, *group)[..., :: rows.skip, :: columns.skip] for group in groups]
    return np.concatenate(summed, axis=1)


def _combined(layer: Layer, scales: Array, summed: Array, other: Array | None) -> Array:
    if layer.exactness:
        summed = exact.requantised(summed, scales) if layer.filters else summed
        return exact.summed(layer, summed, 0 if other is None else other)
    values = scaled(summed, scales)
    if other is None:
        return values
    half, shift = 1 << layer.residual_shift >> 1, layer.residual_shift
    if layer.combining == Combining.MULTIPLY:
        return np.asarray((values.clip(*INT16) * other + half) >> shift)
    return np.asarray(values + ((other * layer.residual_multiplier + half) >> shift))


def _saturated_share(stages: Sequence[Array]) -> float:
    """Of the values that reach an end of 16 bits on their way, and that no ReLU then drops."""
    at_ends = np.any([(values <= INT16[0]) | (values >= INT16[1]) for values in stages], axis=0)
    return float((at_ends & (stages[-1] != 0)).mean())


def finished(
    layer: Layer,
    output: Tensor,
    parameters: Parameters,
    summed: Array,
    residual: Array | None,
    saturated: list[float] | None = None,
) -> Array:
    """The share of values that saturate is appended to `saturated`."""
    if residual is not None:
        residual = placed(residual, layer.residual_channel, output.channels).astype(np.int32)
    clipped = _combined(layer, parameters.scales, summed, residual).clip(layer.low, layer.high)
    values = curves.bent(layer, parameters.scales, parameters.curves, clipped)
    if saturated is not None:
        saturated.append(_saturated_share([summed] * layer.filters + [clipped, values]))
    if layer.pooling != Pooling.NONE:
        rows, columns = layer.rows, layer.columns
        pool = Pool(
            layer.pooling,
            (rows.pool_size, columns.pool_size),
            (rows.pool_stride, columns.pool_stride),
            (rows.pool_pad, columns.pool_pad),
            (output.height, output.width),
        )
        totals, counts = pool_windows(values, pool)
        # LiteRT rounds halves away from zero, and its integers are mostly below that.
        values = (totals + (counts - bool(layer.exactness)) // 2) // counts
    return values.astype(np.int16)


def _parameters(program: Program, layer: Layer, output: Tensor) -> Parameters:
    source = program.tensors[layer.source]
    taps, scales = weights.unpack(layer, source, output, program.weights)
    if layer.engine == Engine.MOVE:
        taps = moves.table_of(layer, output.channels, program.moves)
    return Parameters(taps, scales, curves.extracted(layer, source, output, program.weights))


class Reference:
    def __init__(self, program: Program) -> None:
        if program.sealed:
            raise ValueError("the network is encrypted for one node")
        self.program = program
        self.parameters = [
            _parameters(program, layer, output)
            for layer, output in zip(program.layers, program.tensors[1:], strict=True)
        ]

    def tensors(self, inputs: Array, saturated: list[float] | None = None) -> Iterator[Array]:
        """Every tensor in turn, from a batch of uint8 pixels or int16 samples.

        For each layer that may saturate, `saturated` gets the share of its values that do.
        """
        program = self.program
        shaped = inputs.reshape(-1, *program.tensors[0].shape)
        made = [first_tensor(program.input_scales, shaped)]
        yield made[0]
        steps = zip(program.layers, program.tensors[1:], self.parameters, strict=True)
        for number, (layer, output, parameters) in enumerate(steps):
            summed = sums(layer, output.channels, parameters.taps, made[layer.source])
            residual = None if layer.residual == NO_TENSOR else made[layer.residual]
            shares = saturated if any(program.may_saturate[number : number + 1]) else None
            made.append(finished(layer, output, parameters, summed, residual, shares))
            yield made[-1]

    def scores(self, inputs: Array, saturated: list[float] | None = None) -> Array:
        """The outputs before any softmax, one after another, as one row for each input."""
        made = list(self.tensors(inputs, saturated))
        rows = [outputs.in_order(output, made[output.tensor]) for output in self.program.outputs]
        return np.concatenate(rows, axis=1)

    def outputs(self, scores: Array) -> Array:
        """What `fulmine_nn_run` gives: counts of each output's step."""
        return outputs.finished(self.program, scores)

    def answer(self, counts: Array, saturated: list[float] | None = None) -> Answer:
        """For one input."""
        scores = self.scores(counts, saturated)
        return outputs.ranking(self.program, scores[0]), self.outputs(scores)[0].tolist()
