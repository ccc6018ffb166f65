"""Choosing a planned network's integers, by running samples in floats and integers at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fulmine.nn import graph, reference, weights
from fulmine.nn.graph import Array, Network, Node
from fulmine.nn.plan import Plan
from fulmine.nn.program import BLOCK, PROBABILITY_ONE, SCALE, Layer, Program, Tensor
from fulmine.nn.reference import INT16, to_counts
from fulmine_base.errors import InputError

# How far later inputs may exceed the calibration's before they saturate. Sums get less, since
# every pass rounds them, and a whole number of fractional bits adds up to a factor of two.
_HEADROOM = 4.0
_SUMS_HEADROOM = 2.5
# A product and a bias of these sizes stay well within 32 bits.
_MULTIPLIER_LIMIT, _BIAS_LIMIT = 1 << 14, 1 << 28
_MAX_SHIFT = 28
# Between these, a count's value and its inverse are ordinary 32-bit floats.
_TINY, _HUGE = 1e-30, 1e30


@dataclass(frozen=True)
class Calibration:
    inputs: Sequence[Array]
    """Each is C×H×W: pixels as uint8, or samples as any other type."""
    mean: Array
    deviation: Array
    sample_step: float | None


@dataclass(frozen=True)
class _Maps:
    exact: Array
    counts: Array
    step: float

    @property
    def error(self) -> float:
        """The root mean square of the difference, relative to that of the exact maps."""
        exact = self.exact / np.float32(self.step)
        return float(np.linalg.norm(self.counts - exact)) / max(float(np.linalg.norm(exact)), 1)


def _check_range(subject: str, *arrays: Array) -> None:
    if not all(np.abs(values).max() < _HUGE for values in arrays):
        raise InputError(f"{subject} gives values that are not finite, or are over {_HUGE:g}")


def _step(values: Array) -> float:
    return max(float(np.abs(values).max() or 1), _TINY) * _HEADROOM / INT16[1]


def _scales(gain: Array, bias: Array) -> Array:
    """Integers for round(value * gain + bias), with as many fractional bits as fit."""
    gain, bias = np.broadcast_arrays(gain, bias)
    room = np.minimum(
        _MULTIPLIER_LIMIT / np.maximum(abs(gain), _TINY), _BIAS_LIMIT / np.maximum(abs(bias), _TINY)
    )
    shift = np.floor(np.log2(room)).clip(0, _MAX_SHIFT).astype(np.int64)
    scales = np.zeros(len(gain), SCALE)
    scales["shift"] = shift
    scales["multiplier"] = np.round(gain * 2.0**shift).clip(-_MULTIPLIER_LIMIT, _MULTIPLIER_LIMIT)
    scales["bias"] = np.round(bias * 2.0**shift).clip(-_BIAS_LIMIT, _BIAS_LIMIT) + (1 << shift >> 1)
    return scales


def _sample_step(values: Array) -> float:
    """As the ADC plays a file: whole numbers as they are, and others times a power of ten."""
    if np.array_equal(values, to_counts(values, 1)):
        return 1
    return 10.0 ** -math.floor(math.log10(INT16[1] / max(float(np.abs(values).max()), _TINY)))


def _input(calibration: Calibration) -> tuple[_Maps, bytes, float]:
    """The first tensor, the scales that make it, and the value of one count of a sample."""
    mean, deviation = calibration.mean, calibration.deviation
    values = np.stack([x / 255 if x.dtype == np.uint8 else x for x in calibration.inputs])
    sample_step = float(np.float32(calibration.sample_step or _sample_step(values)))
    exact = ((values - mean[:, None, None]) / deviation[:, None, None]).astype(np.float32)
    _check_range("the input, with its mean and deviation,", exact)
    step = _step(exact)
    scales = b"".join(
        _scales(unit / deviation / step, -mean / deviation / step).tobytes()
        for unit in (1 / 255, sample_step)
    )
    given = (to_counts(x, sample_step) for x in calibration.inputs)
    counts = np.stack([reference.first_tensor(scales, x) for x in given])
    return _Maps(exact, counts, step), scales, sample_step


def _layer(
    node: Node, layer: Layer, output: Tensor, source: _Maps, residual: _Maps | None
) -> tuple[Layer, Array, Array, _Maps]:
    """The layer with its integers, its taps and scales, and its result."""
    exact_sums = graph.sums(node, source.exact)
    exact = graph.activations(node, exact_sums, residual.exact if residual else None)
    _check_range(f"the layer {node.name!r}", exact_sums, node.gain, node.bias, exact)
    step = _step(exact)

    taps, sum_steps = np.zeros(0, np.int16), np.full(output.channels, source.step)
    if node.weights is not None:
        largest = np.abs(node.weights).max(axis=(1, 2, 3)).astype(np.float64)
        weight_steps = np.maximum(largest, _TINY) / ((1 << (layer.bits - 1)) - 1)
        rounded = np.round(node.weights / weight_steps[:, None, None, None])
        taps = weights.spread(layer, rounded.astype(np.int16))
        sum_steps *= weight_steps
        peak = (np.abs(exact_sums).max(axis=(0, 2, 3)) / sum_steps).max()
        needed = math.ceil(math.log2(max(peak * _SUMS_HEADROOM / INT16[1], 1)))
        layer = replace(layer, qf=max(layer.qf, needed))  # an engine may have a least
        sum_steps *= 2.0**layer.qf
    summed = reference.sums(layer, output.channels, taps, source.counts)

    bias = node.bias
    if node.weights is not None:
        # Rounded weights shift each channel's mean, and the bias can take that back.
        exact_mean, mean = (x.mean((0, 2, 3), np.float64) for x in (exact_sums, summed))
        bias = bias + node.gain * (exact_mean - mean * sum_steps)
    scales = _scales(node.gain * sum_steps / step, bias / step)
    low, high = (round(np.clip(end / step, *INT16)) for end in (node.low, node.high))
    layer = replace(layer, low=low, high=high)
    if residual:
        (ratio,) = _scales(np.array([residual.step / step]), np.zeros(1))
        multiplier, shift = int(ratio["multiplier"]), int(ratio["shift"])
        layer = replace(layer, residual_multiplier=multiplier, residual_shift=shift)
    added = residual.counts if residual else None
    counts = reference.finished(layer, output, scales, summed, added)
    return layer, taps, scales, _Maps(graph.pooled(node, exact), counts, step)


@np.errstate(all="ignore")  # What is out of range is refused by name.
def quantise(network: Network, plan: Plan, calibration: Calibration) -> tuple[Program, list[float]]:
    """The program, and each layer's error on the samples, which includes that of those before."""
    first, input_scales, sample_step = _input(calibration)
    alive = {network.nodes[0]: first}
    layers, errors, packed = [], [], [bytes(BLOCK)]
    for number, (node, estimate) in enumerate(zip(network.nodes[1:], plan.estimates, strict=True)):
        assert node.source
        residual = alive[node.residual] if node.residual else None
        output = estimate.output
        layer, taps, scales, maps = _layer(
            node, estimate.layer, output, alive[node.source], residual
        )
        layers.append(layer)
        errors.append(maps.error)
        packed.append(weights.pack(layer, plan.tensors[layer.source], output, taps, scales))
        later = network.nodes[number + 2 :]
        needed = {read for other in later for read in (other.source, other.residual)}
        alive = {key: kept for key, kept in (alive | {node: maps}).items() if key in needed}
    program = Program(
        tensors=plan.tensors,
        layers=layers,
        input_scales=input_scales,
        weights=b"".join(packed),
        softmax=network.softmax,
        exponent_rate=min(round(maps.step * math.log2(math.e) * 2**24), 2**32 - 1),
        output_step=float(np.float32(1 / PROBABILITY_ONE if network.softmax else maps.step)),
        sample_step=sample_step,
    )
    return program, errors
