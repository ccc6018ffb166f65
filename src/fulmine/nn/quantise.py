"""Choosing a planned network's integers, by running samples in floats and integers at once.

A quantised file says how large each tensor can be, and its weights are integers already. Both are
kept, so the samples then matter only to how sums are scaled, and may be made up.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fulmine.nn import curves, exact, floats, reference, rounding, weights
from fulmine.nn.graph import Array, Grid, Network, Node, Result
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
# Beyond a calibration's `extremes`.
_MARGIN = 1.3
_MOST_TABLE_ERROR = 0.05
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
    extremes: Array | None = None
    """A batch of the network's own inputs that must not saturate it, but count for nothing else."""


@dataclass(frozen=True)
class _Maps:
    real: Array
    counts: Array
    step: float
    ceiling: float  # that no value can pass, or infinity
    fineness: Array  # each channel's own step is smaller by so many bits
    extremes: Array | None  # the real maps that the calibration's give

    @property
    def may_saturate(self) -> bool:
        return self.ceiling > 1.01 * self.step * INT16[1]

    @property
    def steps(self) -> Array:
        return np.asarray(self.step / 2.0**self.fineness)

    @property
    def error(self) -> float:
        """The root mean square of the difference, relative to that of the real maps."""
        real = self.real / np.float32(self.step)
        found = self.counts * np.float32(0.5) ** self.fineness[:, None, None].astype(np.float32)
        return float(np.linalg.norm(found - real)) / max(float(np.linalg.norm(real)), 1)


def _check_range(subject: str, *arrays: Array) -> None:
    if not all(np.abs(values).max() < HUGE for values in arrays):
        raise InputError(f"{subject} gives values that are not finite, or are over {HUGE:g}")


def _peak(values: Array | Sequence[float]) -> float:
    return float(np.abs(values).max())


def _with_extremes(values: Array, extremes: Array | None, headroom: float = _HEADROOM) -> Array:
    """Values for which the headroom also holds the extremes."""
    return values if extremes is None else np.concatenate([values, extremes * (_MARGIN / headroom)])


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
    real = ((values - mean[:, None, None]) / deviation[:, None, None]).astype(np.float32)
    _check_range("the input, with its mean and deviation,", real)
    ceiling = _peak(node.bounds)
    sizes = _with_extremes(real, calibration.extremes)
    step = node.grid.step if node.grid else _step(sizes, ceiling, is_tight=True)
    scales = b"".join(
        scales_for(gain / deviation / step, (zero - mean) / deviation / step).tobytes()
        for gain, zero in ((unit, black), (sample_step, 0))
    )
    given = (to_counts(x, sample_step) for x in calibration.inputs)
    counts = np.stack([reference.first_tensor(scales, x) for x in given])
    fineness = np.zeros(len(mean), int)
    maps = _Maps(real.clip(*node.bounds), counts, step, ceiling, fineness, calibration.extremes)
    return maps, scales, sample_step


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


def _sum_peaks(node: Node, seen: Array, source: _Maps, residual: _Maps | None) -> Array:
    """For each output of a quantised file's filter, how large its sums can be expected to get.

    Its range bounds them, but far too loosely for a channel that is nearly dead.
    """
    assert node.weights is not None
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


def _curves(
    node: Node, layer: Layer, before: float, after: float, typical: Array
) -> tuple[Layer, Array]:
    """For values like `typical`, whose counts have these steps."""
    if node.slopes is not None:
        return layer, scales_for(node.slopes, np.zeros(1))
    if (curve := node.curve) is None:
        return layer, np.zeros(0)
    table, shift = curves.table_for(lambda x: curve(x * before) / after, layer.low, layer.high)
    some = np.round(typical.ravel()[:: 1 + typical.size // 10_000] / before).clip(*INT16)
    error = curves.error_of(table, shift, some, curve(some * before) / after)
    if error > _MOST_TABLE_ERROR:
        raise InputError(
            f"the function in the layer {node.name!r} is too steep for a table of straight pieces,"
            f" which would be {error:.0%} off on values that differ so much in size"
        )
    return replace(layer, curve_shift=shift), table


@dataclass(frozen=True)
class _Stages:
    """A node's real values after each thing that it does, up to any pooling."""

    sums: Array
    scaled: Array
    clipped: Array
    bent: Array

    def with_extremes(self, extremes: "_Stages") -> "_Stages":
        return _Stages(
            _with_extremes(self.sums, extremes.sums, _SUMS_HEADROOM),
            _with_extremes(self.scaled, extremes.scaled),
            _with_extremes(self.clipped, extremes.clipped),
            _with_extremes(self.bent, extremes.bent),
        )


@dataclass(frozen=True)
class _Steps:
    """The value of one count after each of those, and what the last cannot pass."""

    scaled: float
    clipped: float
    bent: float
    ceiling: float


def _stages(node: Node, source: Array, residual: Array | None) -> _Stages:
    sums = floats.sums(node, source)
    scaled = floats.scaled(node, sums)
    clipped = floats.combined(node, scaled, residual)
    bent = floats.bent(node, clipped)
    _check_range(f"the layer {node.name!r}", sums, node.gain, node.bias, clipped, bent)
    return _Stages(sums, scaled, clipped, bent)


def _steps(
    network: Network,
    node: Node,
    real: _Stages,
    operands: tuple[_Maps, _Maps | None],
    is_typical: bool,
) -> _Steps:
    *ceilings, ceiling = _ceilings(node, *operands)
    if node.grid:
        return _Steps(node.grid.step, node.grid.step, node.grid.step, ceiling)
    is_tight = not is_typical or node.limits is not None
    bent = _step(
        real.bent, ceiling, is_tight or (node.curve is not None and ceiling <= _CURVED_PART)
    )
    clipped, factor = (
        _step(real.clipped, ceilings[1], is_tight),
        operands[1] if node.multiplies else None,
    )
    if factor:
        least = _step(real.scaled, ceilings[0], is_tight) * factor.step
        clipped = max(clipped, least)
    results = [result for result in network.outputs if result.node is node]
    bent = bent if node.curve else max(bent, clipped)
    bent = _output_step(bent, ceiling, results, len(network.outputs) > 1)
    scaled = clipped = clipped if node.curve else bent
    if factor:  # A product is only shifted.
        scaled /= factor.step * 2 ** min(math.floor(math.log2(clipped / least)), MAX_RESIDUAL_SHIFT)
    return _Steps(scaled, clipped, bent, ceiling)


def _combining(
    node: Node, layer: Layer, steps: _Steps, source: _Maps, residual: _Maps | None
) -> Layer:
    """With its bounds, and the factors by which it adds or multiplies."""
    assert node.source
    low, high = (round(np.clip(end / steps.clipped, *INT16)) for end in node.bounds)
    layer = replace(layer, low=low, high=high)
    if layer.exactness:
        sums = node.sums_grid or node.source.grid or Grid(source.step, *INT16)
        added = (
            (node.residual.grid or Grid(residual.step, *INT16))
            if node.residual and residual
            else None
        )
        return exact.with_sum(layer, sums, added, steps.clipped)
    if not residual:
        return layer
    if node.multiplies:
        shift = round(math.log2(steps.clipped / steps.scaled / residual.step))
        return replace(layer, residual_shift=shift)
    (ratio,) = scales_for(np.array([residual.step / steps.clipped]), np.zeros(1))
    return replace(
        layer, residual_multiplier=int(ratio["multiplier"]), residual_shift=int(ratio["shift"])
    )


def _filter(
    node: Node, layer: Layer, real: _Stages, operands: tuple[_Maps, _Maps | None], is_typical: bool
) -> tuple[Layer, Array, Array]:
    """The layer with its fractional bits, its taps, and the step of each output's sums."""
    assert node.weights is not None
    source, patches = operands[0], None
    if is_typical:
        patches = floats.some_patches(node, source.counts, _PATCHES).astype(np.float32)
    firsts = source.steps[:: node.weights.shape[1]]  # all in a group have the same
    inputs = np.repeat(firsts, len(node.weights) // node.groups)
    rounded, weight_steps = rounding.rounded(node.weights, layer.bits, patches)
    if not layer.exactness:
        peaks = np.abs(real.sums).max(axis=(0, 2, 3))
        peaks = peaks if is_typical else _sum_peaks(node, peaks, *operands)
        excess = (peaks / inputs / weight_steps).max() * _SUMS_HEADROOM / INT16[1]
        needed = math.ceil(math.log2(max(excess, 1)))
        if source.extremes is not None and layer.bits > 4 and needed > layer.qf:
            # Extremes leave typical sums few counts, so the weights give up the part of a bit.
            needed -= 1
            coarser = weight_steps * excess / 2.0**needed
            rounded, weight_steps = rounding.rounded(node.weights, layer.bits, patches, coarser)
        layer = replace(layer, qf=max(layer.qf, needed))  # an engine may have a least
        weight_steps = weight_steps * 2.0**layer.qf
    steps = inputs * weight_steps
    return layer, weights.spread(layer, rounded), steps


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
    source, residual = operands = made[node.source], made[node.residual] if node.residual else None
    real = largest = _stages(node, source.real, residual.real if residual else None)
    extremes = None
    if source.extremes is not None:
        stages = _stages(node, source.extremes, residual.extremes if residual else None)
        largest, extremes = real.with_extremes(stages), floats.pooled(node, stages.bent)
    steps = _steps(network, node, largest, operands, is_typical)
    layer = _combining(node, layer, steps, *operands)
    layer, bends = _curves(node, layer, steps.clipped, steps.bent, real.clipped)

    taps = np.zeros(0, np.int16) if node.moves is None else node.moves
    sum_steps, bias = np.full(output.channels, source.step), node.bias
    if node.weights is not None:
        layer, taps, sum_steps = _filter(node, layer, largest, operands, is_typical)
    summed = reference.sums(layer, output.channels, taps, source.counts)

    fineness = np.zeros(output.channels, int)
    if node.sums_grid and layer.exactness:
        scales = exact.scales_for(
            node.gain * sum_steps / node.sums_grid.step, bias / node.sums_grid.step
        )
    else:
        if node.weights is not None and is_typical:
            # Rounded weights shift each channel's mean, and the bias can take that back.
            real_mean, mean = (x.mean((0, 2, 3), np.float64) for x in (real.sums, summed))
            bias = bias + node.gain * (real_mean - mean * sum_steps)
        if is_typical and not node.grid:
            sizes = np.maximum(
                abs(largest.scaled), abs(largest.bent) * (steps.clipped / steps.bent)
            )
            fineness = _fineness(network, node, layer, sizes, steps.clipped)
        own = steps.scaled / 2.0**fineness
        scales = scales_for(node.gain * sum_steps / own, bias / own)
        scales = curves.with_fineness(scales, fineness) if node.curve else scales
    parameters = Parameters(taps, scales, bends)
    counts = reference.finished(
        layer, output, parameters, summed, residual.counts if residual else None
    )
    maps = _Maps(
        floats.pooled(node, real.bent), counts, steps.bent, steps.ceiling, fineness, extremes
    )
    return layer, parameters, maps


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
    layers, errors, packed, steps = [], [], [bytes(BLOCK)], {}
    moves: list[Array] = []
    may_saturate = bytearray()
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
        may_saturate.append(maps.may_saturate and not node.grid)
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
        may_saturate=bytes(may_saturate),
    )
    return program, errors


def output_error(program: Program, errors: Sequence[float]) -> float:
    """The largest of the outputs' errors, from what `quantise` gives."""
    return max(errors[output.tensor - 1] for output in program.outputs)
