"""From an ONNX model to a program, with a table of what each layer takes."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnx

from fulmine.nn import cost, exact, formats, guesses, rewrites, samples, soundness
from fulmine.nn.graph import Array, Network, Shape
from fulmine.nn.photos import is_likely_a_picture, takes_photos
from fulmine.nn.plan import Plan, plan
from fulmine.nn.program import MAX_NAME_BYTES, Interface, Layer, Memory, Program
from fulmine.nn.quantise import Calibration, output_error, quantise
from fulmine_base.errors import InputError

BITS = (16, 8, 4)

# Calibration holds a layer's maps for all samples at once, a few times over.
_CALIBRATION_VALUES = 20_000_000
_MOST_SAMPLES = 256
_WORRYING_ERROR = 0.25


@dataclass(frozen=True)
class LayerReport:
    name: str
    engine: str
    shape: Shape
    multiplications: int
    flash_bytes: int
    memory: Memory
    """Where its result lies."""
    result_bytes: int
    fram_bytes: int
    l1_bytes: int
    cycles: int
    seconds: float
    energy_uj: float
    error: float


@dataclass(frozen=True)
class Compiled:
    program: Program
    layers: Sequence[LayerReport]
    """The input first."""


def compile_network(
    model: onnx.ModelProto,
    bits: int = 8,
    calibration: Path | Sequence[Array] | None = None,
    *,
    mean: Sequence[float] | None = None,
    deviation: Sequence[float] | None = None,
    sample_step: float | None = None,
    names: Sequence[str] = (),
    exactly: bool = True,
    say: Callable[[str], None] = lambda note: None,
) -> Compiled:
    """Raises InputError for a network that the chip cannot run. `say` gets notes for the user."""
    if bits not in BITS:
        raise InputError(f"weights have 16, 8 or 4 bits, not {bits}")
    network = formats.read(model)
    shape, outputs = network.nodes[0].shape, math.prod(network.outputs[0].node.result)
    if names and len(names) != outputs:
        raise InputError(f"there are {len(names):,} labels for {outputs:,} outputs")
    means = _by_channel("mean", (0,) if mean is None else mean, shape)
    deviations = _by_channel("std", (1,) if deviation is None else deviation, shape)
    if deviations.min() <= 0:
        raise InputError("--std must be above 0")
    if sample_step is not None and not 1e-30 < sample_step < 1e30:
        raise InputError("--sample-step must be a number above 0")
    network, planned = _planned(network, bits, exactly)
    interface, pixel_range = network.interface, (0.0, 1.0)
    is_normalised = mean is not None or deviation is not None
    if is_normalised:
        # The user's values are then not the ones that the file's integers stand for.
        network = replace(network, interface=Interface(interface.shape, interface.channels_last))
    elif interface.step:
        pixel_range, sample_step = (interface.low, interface.high), sample_step or interface.step
        if is_likely_a_picture(shape):
            ends = f"{interface.low:.4g} for black and {interface.high:.4g} for white"
            say(f"Photos will span the file's range, {ends}. --mean and --std set another.")
    has_ranges = interface.step and (network.is_quantised or not takes_photos(shape))
    is_typical = calibration is not None or not has_ranges
    if is_typical:
        inputs = _calibration(network, calibration, say)
    else:
        real = _made_up(network, interface)
        inputs = list(real * deviations[:, None, None] + means[:, None, None])
    is_open = not (is_normalised or interface.step)  # Nothing says how large an input is.
    if is_open and guesses.expects_bytes(network, inputs):
        pixel_range, is_open = (0, 255), False
        say("Photos will span 0 to 255, as the first filter expects. --std 1 keeps 0 to 1.")
    settings = Calibration(inputs, means, deviations, sample_step, pixel_range, is_typical)
    if is_open and calibration is None and sample_step is None:
        program, errors = guesses.with_most_room(network, planned, settings, say)
    else:
        program, errors = quantise(network, planned, settings)
    short = [name.encode()[:MAX_NAME_BYTES].decode(errors="ignore") for name in names]
    program = replace(program, names=short)
    try:
        soundness.check_program(program, [repr(node.name) for node in network.nodes])
    except ValueError as cause:
        raise InputError(f"the network is beyond the chip's limits: {cause}") from None

    if bits == 4:
        say("Warning: 4-bit weights ruin a network that was not trained for them.")
    error = output_error(program, errors)
    if any(layer.exactness for layer in program.layers):
        say("Every layer rounds as the file does, so the table's error is the file's own.")
    elif error > _WORRYING_ERROR:
        say(f"Warning: the outputs differ from the float network's by {error:.0%}.")
    return Compiled(program, _reports(network, planned, program, errors))


def _planned(network: Network, bits: int, exactly: bool) -> tuple[Network, Plan]:
    if exactly and bits == 8 and (marked := exact.marked(rewrites.in_parts(network, False))):
        with suppress(InputError):  # Whole sums need more room.
            return marked, plan(marked, bits)
    network = rewrites.in_parts(network, may_add=True)
    return network, plan(network, bits)


def _reports(
    network: Network, planned: Plan, program: Program, errors: Sequence[float]
) -> list[LayerReport]:
    costs = [cost.of_input(program.tensors[0]), *(each.cost for each in planned.estimates)]
    for each in program.outputs:
        costs[each.tensor] += cost.of_output(program.tensors[each.tensor], each)
    rows = zip(
        network.nodes, (None, *program.layers), program.tensors, costs, (0, *errors), strict=True
    )
    return [
        LayerReport(
            name=node.name,
            engine=_engine_name(layer) if layer else "input",
            shape=output.shape,
            multiplications=node.multiplications,
            flash_bytes=layer.flash_bytes(program.tensors[layer.source], output) if layer else 0,
            memory=output.memory,
            result_bytes=output.size,
            fram_bytes=output.size if output.memory == Memory.FRAM else 0,
            l1_bytes=layer.l1_bytes if layer else 0,
            cycles=round(spent.cycles),
            seconds=spent.seconds,
            energy_uj=spent.energy_uj,
            error=error,
        )
        for node, layer, output, spent, error in rows
    ]


def _engine_name(layer: Layer) -> str:
    size = layer.filter_size
    return f"{layer.engine.name} {size}×{size}" if size else layer.engine.name.lower()


def _by_channel(option: str, values: Sequence[float], shape: Shape) -> Array:
    if len(values) not in (1, shape[0]) or not np.isfinite(values).all():
        raise InputError(f"--{option} takes one number, or one for each of {shape[0]} channels")
    return np.broadcast_to(np.array(values, float), shape[0])


def _most_samples(network: Network) -> int:
    largest = max(math.prod(node.shape) for node in network.nodes)
    return min(max(_CALIBRATION_VALUES // largest, 1), _MOST_SAMPLES)


def _made_up(network: Network, interface: Interface) -> Array:
    """Inputs within a quantised file's range: noise, rough and smooth, and any stock photos."""
    shape, random = network.nodes[0].shape, np.random.default_rng(0)
    noise = random.normal(size=(4, *shape))
    noise[2:] = noise[2:].cumsum(2).cumsum(3)
    noise /= abs(noise).max(axis=(1, 2, 3), keepdims=True)
    low, high = interface.low, interface.high
    centre = 0 if low < 0 < high else (low + high) / 2
    inputs = centre + noise * np.where(noise < 0, centre - low, high - centre)
    if takes_photos(shape):
        stock = low + np.stack(samples.stock_photos(shape)[::3]) / 255 * (high - low)
        inputs = np.stack([stock, inputs], 1).reshape(-1, *shape)
    return np.asarray(inputs[: _most_samples(network)])


def _calibration(
    network: Network, source: Path | Sequence[Array] | None, say: Callable[[str], None]
) -> list[Array]:
    shape, interface, most = network.nodes[0].shape, network.interface, _most_samples(network)
    if isinstance(source, Path):
        named = samples.read(source, shape, say, most, interface)
        inputs = _selection((item for _, item in named), most)
        say(f"Calibrating on {len(inputs)} of the inputs in {source}.")
        return inputs
    if source is not None:
        return [samples.as_maps(item, shape, interface) for item in _selection(source, most)]
    if not takes_photos(shape):
        raise InputError("this network takes no pictures, so it needs --calibrate with .npy files")
    say("Calibrating on three stock photos. Give --calibrate pictures like yours for less error.")
    return samples.stock_photos(shape)[:most]


def _selection(items: Iterable[Array], most: int) -> list[Array]:
    """A fair and repeatable sample, without holding more than `most` items."""
    chosen: list[Array] = []
    draw = random.Random(0)
    for number, item in enumerate(items):
        if number < most:
            chosen.append(item)
        elif (place := draw.randint(0, number)) < most:
            chosen[place] = item
    return chosen
