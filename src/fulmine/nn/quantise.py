"""Choosing a planned network's integers, by running samples in floats and integers at once.

A quantised file says how large each tensor can be, and its weights are integers already. Both are
kept, so the samples then matter only to how sums are scaled, and may be made up.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fulmine.nn import curves, floats, reference, rounding, weights
from fulmine.nn.graph import Array, Network, Node, Result
from fulmine.nn.integers import HUGE, INT16, TINY, scales_for
from fulmine.nn.plan import Plan
from fulmine.nn.program import (
    BLOCK,
    MAX_RESIDUAL_SHIFT,
    PROBABILITY_ONE,
    Layer,
    Output,
    Program,
    Softmax,
    Tensor,
)
from fulmine.nn.reference import Parameters, to_counts
from fulmine_base.errors import InputError

# How far later inputs may exceed the calibration's before they saturate. Sums get less, since
# every pass rounds them, and a whole number of fractional bits adds up to a factor of two.
_HEADROOM = 4.0
_SUMS_HEADROOM = 2.5
# Sigmoid, tanh and their kin have straightened by here.
_CURVED_PART = 16.0
_PATCHES = 1024


@dataclass(frozen=True)
class Calibration:
    inputs: Sequence[Array]
    """Each is C×H×W: pixels as uint8, or samples as any other type."""
    mean: Array
    deviation: Array
    sample_step: float | None
    pixel_range: tuple[float, float] = (0, 1)
    """The values of black and white."""
    is_typical: bool = True


@dataclass(frozen=True)
class _Maps:
    exact: Array
    counts: Array
    step: float
    ceiling: float  # that no value can pass, or infinity
    fineness: Array  # each channel's own step is smaller by so many bits

    @property
    def steps(self) -> Array:
        return np.asarray(self.step / 2.0**self.fineness)

    @property
    def error(self) -> float:
        """The root mean square of the difference, relative to that of the exact maps."""
        exact = self.exact / np.float32(self.step)
        found = self.counts * np.float32(0.5) ** self.fineness[:, None, None].astype(np.float32)
        return float(np.linalg.norm(found - exact)) / max(float(np.linalg.norm(exact)), 1)


def _check_range(subject: str, *arrays: Array) -> None:
    if not all(np.abs(values).max() < HUGE for values in arrays):
        raise InputError(f"{subject} gives values that are not finite, or are over {HUGE:g}")


def _peak(values: Array | Sequence[float]) -> float:
    return float(np.abs(values).max())


def _step(values: Array, ceiling: float, is_tight: bool) -> float:
    """A tight ceiling is one that real values come near, whatever the samples do."""
    room = ceiling if is_tight and ceiling < math.inf else (_peak(values) or 1) * _HEADROOM
    return max(min(room, ceiling), TINY) / INT16[1]


def _sample_step(values: Array) -> float:
    """As the ADC plays a file: whole numbers as they are, and others times a power of ten."""
    if np.array_equal(values, to_counts(values, 1)):
        return 1
    return 10.0 ** -math.floor(math.log10(INT16[1] / max(_peak(values), TINY)))


def _input(node: Node, calibration: Calibration) -> tuple[_Maps, bytes, float]:
    """The first tensor, the scales that make it, and the value of one count of a sample."""
    mean, deviation = calibration.mean, calibration.deviation
    black, white = calibration.pixel_range
    unit = (white - black) / 255
    values = np.stack([x * unit + black if x.dtype == np.uint8 else x for x in calibration.inputs])
    sample_step = float(np.float32(calibration.sample_step or _sample_step(values)))
    exact = ((values - mean[:, None, None]) / deviation[:, None, None]).astype(np.float32)
    _check_range("the input, with its mean and deviation,", exact)
    ceiling = _peak(node.bounds)
    step = _step(exact, ceiling, is_tight=True)
    scales = b"".join(
        scales_for(gain / deviation / step, (zero - mean) / deviation / step).tobytes()
        for gain, zero in ((unit, black), (sample_step, 0))
    )
    given = (to_counts(x, sample_step) for x in calibration.inputs)
    counts = np.stack([reference.first_tensor(scales, x) for x in given])
    return (
        _Maps(exact.clip(*node.bounds), counts, step, ceiling, np.zeros(len(mean), int)),
        scales,
        sample_step,
    )


def _fineness(network: Network, node: Node, layer: Layer, scaled: Array, step: float) -> Array:
    """For each channel, by how many bits its counts can be finer than `step`.

    MobileNets' channels differ in size a hundredfold before a depthwise filter, which can undo
    that at no cost. A channel's size is taken before any ReLU, and gets twice the headroom.
    """
    channels = node.shape[0]
    readers = [other for other in network.nodes if node in (other.source, other.residual)]
    depthwise = all(
        other.groups == channels > 1 and other.residual is not node for other in readers
    )
    unbounded = {layer.low, layer.high} <= {0, *INT16, -INT16[1]}
    if not (depthwise and unbounded) or node.residual or node in network.kept:
        return np.zeros(channels, int)
    room = 2 * _HEADROOM * np.abs(scaled).max(axis=(0, 2, 3)).astype(float)
    bits = np.floor(np.log2(step * INT16[1] / np.maximum(room, TINY)))
    return np.asarray(bits.clip(0, curves.MAX_FINENESS), int)


def _sum_peaks(node: Node, exact_sums: Array, source: _Maps, residual: _Maps | None) -> Array:
    """For each output of a quantised file's filter, how large its sums can be expected to get.

    Its range bounds them, but far too loosely for a channel that is nearly dead.
    """
    assert node.weights is not None
    seen = np.abs(exact_sums).max(axis=(0, 2, 3))
    result = _peak(node.bounds) + (residual.ceiling if residual else 0)
    allowed = (result + abs(node.bias)) / np.maximum(abs(node.gain), TINY)
    norms = np.linalg.norm(node.weights.reshape(len(seen), -1), axis=1)
    likely = np.maximum(norms * source.step * INT16[1] / 2, 2 * seen)
    return np.asarray(np.maximum(seen, np.minimum(allowed, likely)))


def _ceilings(node: Node, source: _Maps, residual: _Maps | None) -> tuple[float, float, float]:
    """What the node's values cannot pass once they are scaled, clipped, and bent."""
    scaled = math.inf
    if node.weights is None and source.ceiling < math.inf:
        scaled = _peak(abs(node.gain) * source.ceiling + abs(node.bias))
    combined = scaled
    if residual:
        combined = scaled * residual.ceiling if node.multiplies else scaled + residual.ceiling
        if node.weights is None and node.residual_channel >= source.counts.shape[1]:
            combined = max(scaled, residual.ceiling)  # a concatenation
    combined = math.inf if math.isnan(combined) else combined
    ends = np.clip([-combined, combined], *node.bounds)
    clipped = _peak(ends)
    if node.slopes is not None:
        return scaled, clipped, clipped * max(_peak(node.slopes), 1)
    if node.curve is None:
        return scaled, clipped, clipped
    grid = np.concatenate([np.linspace(-_CURVED_PART, _CURVED_PART, 513), [-HUGE, HUGE]])
    bent = _peak(node.curve(grid.clip(*ends)))
    return scaled, clipped, bent if bent < math.sqrt(HUGE) else math.inf


def _output_step(step: float, ceiling: float, results: Sequence[Result], several: bool) -> float:
    """Several outputs have steps that are a probability's times a power of two."""
    for result in results:
        if result.softmax == Softmax.LOG:
            spread = 2 * min(ceiling, step * INT16[1]) + math.log(result.classes)
            step = max(step, spread / INT16[1])
    if results and several:
        return 2.0 ** math.ceil(math.log2(step * PROBABILITY_ONE) - 1e-9) / PROBABILITY_ONE
    return step


def _curves(node: Node, layer: Layer, before: float, after: float) -> tuple[Layer, Array]:
    """For values whose counts have these steps."""
    if node.slopes is not None:
        return layer, scales_for(node.slopes, np.zeros(1))
    if (curve := node.curve) is None:
        return layer, np.zeros(0)
    table, shift = curves.table_for(lambda x: curve(x * before) / after, layer.low, layer.high)
    return replace(layer, curve_shift=shift), table


def _layer(
    network: Network,
    node: Node,
    layer: Layer,
    output: Tensor,
    made: dict[Node, _Maps],
    is_typical: bool,
) -> tuple[Layer, Parameters, _Maps]:
    """The layer with its integers, and its result."""
    assert node.source
    source, residual = made[node.source], made[node.residual] if node.residual else None
    exact_sums = floats.sums(node, source.exact)
    exact_scaled = floats.scaled(node, exact_sums)
    exact_clipped = floats.combined(node, exact_scaled, residual.exact if residual else None)
    exact = floats.bent(node, exact_clipped)
    _check_range(f"the layer {node.name!r}", exact_sums, node.gain, node.bias, exact_clipped, exact)

    # The steps of its values once they are scaled, clipped and bent.
    *ceilings, ceiling = _ceilings(node, source, residual)
    is_tight = not is_typical or node.limits is not None
    step = _step(exact, ceiling, is_tight or (node.curve is not None and ceiling <= _CURVED_PART))
    clipped_step = _step(exact_clipped, ceilings[1], is_tight)
    if residual and node.multiplies:
        least = _step(exact_scaled, ceilings[0], is_tight) * residual.step
        clipped_step = max(clipped_step, least)
    step = step if node.curve else max(step, clipped_step)
    results = [result for result in network.outputs if result.node is node]
    step = _output_step(step, ceiling, results, len(network.outputs) > 1)
    scaled_step = clipped_step = clipped_step if node.curve else step
    if residual and node.multiplies:
        shift = min(math.floor(math.log2(clipped_step / least)), MAX_RESIDUAL_SHIFT)
        scaled_step = clipped_step / residual.step / 2**shift
        layer = replace(layer, residual_shift=shift)
    elif residual:
        (ratio,) = scales_for(np.array([residual.step / clipped_step]), np.zeros(1))
        multiplier, shift = int(ratio["multiplier"]), int(ratio["shift"])
        layer = replace(layer, residual_multiplier=multiplier, residual_shift=shift)
    low, high = (round(np.clip(end / clipped_step, *INT16)) for end in node.bounds)
    layer, bends = _curves(node, replace(layer, low=low, high=high), clipped_step, step)

    taps, sum_steps = np.zeros(0, np.int16), np.full(output.channels, source.step)
    if node.weights is not None:
        patches = None
        if is_typical:
            patches = floats.some_patches(node, source.counts, _PATCHES).astype(np.float32)
        rounded, weight_steps = rounding.rounded(node.weights, layer.bits, patches)
        taps = weights.spread(layer, rounded)
        firsts = source.steps[:: node.weights.shape[1]]  # all in a group have the same
        sum_steps = np.repeat(firsts, output.channels // node.groups) * weight_steps
        peaks = np.abs(exact_sums).max(axis=(0, 2, 3))
        peaks = peaks if is_typical else _sum_peaks(node, exact_sums, source, residual)
        needed = math.ceil(math.log2(max((peaks / sum_steps).max() * _SUMS_HEADROOM / INT16[1], 1)))
        layer = replace(layer, qf=max(layer.qf, needed))  # an engine may have a least
        sum_steps *= 2.0**layer.qf
    operand = taps if node.moves is None else node.moves
    summed = reference.sums(layer, output.channels, operand, source.counts)

    bias = node.bias
    if node.weights is not None and is_typical:
        # Rounded weights shift each channel's mean, and the bias can take that back.
        exact_mean, mean = (x.mean((0, 2, 3), np.float64) for x in (exact_sums, summed))
        bias = bias + node.gain * (exact_mean - mean * sum_steps)
    fineness = np.zeros(output.channels, int)
    if is_typical:
        sizes = np.maximum(abs(exact_scaled), abs(exact) * (clipped_step / step))
        fineness = _fineness(network, node, layer, sizes, clipped_step)
    scaled_steps = scaled_step / 2.0**fineness
    scales = scales_for(node.gain * sum_steps / scaled_steps, bias / scaled_steps)
    scales = curves.with_fineness(scales, fineness) if node.curve else scales
    parameters = Parameters(operand, scales, bends)
    added = residual.counts if residual else None
    counts = reference.finished(layer, output, parameters, summed, added)
    return layer, parameters, _Maps(floats.pooled(node, exact), counts, step, ceiling, fineness)


def _output(network: Network, result: Result, step: float) -> Output:
    return Output(
        network.nodes.index(result.node),
        *result.strides,
        result.softmax,
        result.classes,
        result.class_stride,
        exponent_rate=min(max(round(step * math.log2(math.e) * 2**24), 1), 2**32 - 1),
        step=float(np.float32(1 / PROBABILITY_ONE if result.softmax == Softmax.PLAIN else step)),
    )


@np.errstate(all="ignore")  # What is out of range is refused by name.
def quantise(network: Network, plan: Plan, calibration: Calibration) -> tuple[Program, list[float]]:
    """The program, and each layer's error on the samples, which includes that of those before."""
    first, input_scales, sample_step = _input(network.nodes[0], calibration)
    made = {network.nodes[0]: first}
    layers, errors, packed, steps, moves = [], [], [bytes(BLOCK)], {}, []
    for number, (node, estimate) in enumerate(zip(network.nodes[1:], plan.estimates, strict=True)):
        output, source = estimate.output, plan.tensors[estimate.layer.source]
        layer, parameters, maps = _layer(
            network, node, estimate.layer, output, made, calibration.is_typical
        )
        if node.moves is not None:
            layer = replace(layer, moves_offset=sum(map(len, moves)))
            moves.append(node.moves.astype("<u2"))
        layers.append(layer)
        errors.append(maps.error)
        steps[node] = maps.step
        units = weights.pack(layer, source, output, parameters.taps, parameters.scales)
        packed.append(curves.inserted(layer, source, output, units, parameters.curves))
        later = network.nodes[number + 2 :]
        needed = {read for other in later for read in (other.source, other.residual)}
        made = {key: kept for key, kept in (made | {node: maps}).items() if key in needed}
    program = Program(
        tensors=plan.tensors,
        layers=layers,
        input_scales=input_scales,
        weights=b"".join(packed),
        outputs=[_output(network, result, steps[result.node]) for result in network.outputs],
        interface=network.interface,
        sample_step=sample_step,
        moves=b"".join(table.tobytes() for table in moves),
    )
    return program, errors
