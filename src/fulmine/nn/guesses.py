"""How large a float network's inputs will be, where neither its file nor the user says."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from fulmine.nn import floats, samples
from fulmine.nn.graph import Array, Network
from fulmine.nn.photos import takes_photos
from fulmine.nn.plan import Plan
from fulmine.nn.program import Program
from fulmine.nn.quantise import Calibration, output_error, quantise
from fulmine_base.errors import InputError

# Halfway between 1 and 255, as a ratio.
_HALFWAY = 16
# Training leaves the first filter's results with a spread near this. Twelve published networks for
# inputs of about 1 have 0.19 to 2.5, and YuNet and MLPerf Tiny's ResNet-8, fed 0 to 1, under 0.004.
_USUAL_SPREAD = 0.5
# Room is worth an error that stays short of 5%, or a tenth more than there is anyway.
_AFFORDABLE_ERROR, _AFFORDABLE_GROWTH = 0.045, 1.1
# Of one layer, in each kind of extreme.
_EXTREME_VALUES = 2_000_000


@np.errstate(all="ignore")  # What is not finite is refused later, by name.
def expects_bytes(network: Network, inputs: Sequence[Array]) -> bool:
    """Whether photos of 0 to 1 would all look black to the first filter, and 0 to 255 would not.

    Weights that are merely small are no evidence: the biases must drown the photo, or the network
    must start by scaling it down. Arrays among `inputs` must be large too.
    """
    first = network.nodes[0]
    peaks = [abs(x).max() for x in inputs if x.dtype != np.uint8]
    if not takes_photos(first.shape) or max(peaks, default=255) < _HALFWAY:
        return False
    made, shrinks = {first: np.array(samples.stock_photos(first.shape)[::4], "f") / 255}, False
    for node in network.nodes[1:]:
        assert node.source
        values = floats.scaled(node, floats.sums(node, made[node.source]))
        if node.weights is not None:
            spread = np.sqrt(values.var((0, 2, 3)).mean())
            drowns = np.sqrt(np.mean(values.mean((0, 2, 3)) ** 2)) > _HALFWAY * spread
            return bool(0 < spread < _USUAL_SPREAD / _HALFWAY and (drowns or shrinks))
        shrinks |= abs(node.gain).max() < 1 / _HALFWAY
        residual = made[node.residual] if node.residual else None
        made[node] = floats.pooled(node, floats.bent(node, floats.combined(node, values, residual)))
    return False


def _ranges(pixels: Array) -> Iterator[tuple[str, float, Array]]:
    """Ever larger kinds of input: each one's name, a step for its samples, and its extremes."""
    random, photos = np.random.default_rng(0), pixels.astype(float)
    tails = random.standard_t(3, photos.shape).clip(-32, 32)
    tails.flat[0] = 32
    noise = random.uniform(0, 255, photos.shape)
    yield "standardised values up to ±32", 0.001, np.concatenate([(photos - 128) / 50, tails])
    signed = np.concatenate([photos, noise]) - 128
    yield "values of −128 to 127", 0.01, signed
    yield "values of −128 to 255", 0.01, np.concatenate([signed, photos, noise])


def with_most_room(
    network: Network, plan: Plan, calibration: Calibration, say: Callable[[str], None]
) -> tuple[Program, list[float]]:
    """As `quantise` on photos of 0 to 1, with the spare bits spent on room for larger inputs."""
    best, room = quantise(network, plan, calibration), "values up to ±3"
    least = output_error(*best)
    limit = max(_AFFORDABLE_ERROR, _AFFORDABLE_GROWTH * least)
    count = max(_EXTREME_VALUES // max(math.prod(node.shape) for node in network.nodes), 1)
    for name, step, extremes in _ranges(np.stack(calibration.inputs[:count])):
        wider = replace(calibration, sample_step=step, extremes=extremes.astype(np.float32))
        try:
            candidate = quantise(network, plan, wider)
        except InputError:  # A value has overflowed, or a curve's table has become too coarse.
            break
        if output_error(*candidate) > limit:
            break
        best, room = candidate, name
    say(f"Photos will span 0 to 1, and arrays have room for {room}.")
    if (error := output_error(*best)) > _AFFORDABLE_GROWTH * least:
        say(f"That room raises the error from {least:.1%} to {error:.1%}. --std 1 gives it up.")
    return best
