"""Running an 8-bit file in its own integers, so that every layer rounds as its runtime does.

Rounding to 8 bits is chaotic: one value that goes the other way changes a dozen in the next layer.
So keeping more bits, or rounding nearly alike, changes the first class of up to one input in ten.
"""

import math
from dataclasses import replace

import numpy as np

from fulmine.nn import rounding
from fulmine.nn.graph import Array, Grid, Network, Node
from fulmine.nn.integers import INT16, TINY
from fulmine.nn.program import MAX_RESIDUAL_SHIFT, SCALE, Exactness, Layer

_BYTE = 255
_LARGEST_BIAS = 1 << 30
# A multiplier has the upper bits of a word, and its shift the rest.
_SHIFT_BITS = 5
_LARGEST_FACTOR = 0.25


def marked(network: Network) -> Network | None:
    """A copy whose nodes keep to the file's grids, unless some filter cannot."""
    network = network.copy()
    feeding: set[Node | None] = set()
    for node in reversed(network.nodes):
        if node.weights is not None:
            feeding.add(node.source)
        if node in feeding:
            feeding |= {node.source, node.residual}
    if not network.is_quantised or (feeding & network.kept):
        return None
    for node in network.nodes:
        node.grid = _grid(node) if node in feeding else None
        if node.weights is not None:
            if not _can_filter(node):
                return None
            assert node.source and node.source.grid
            is_bytes = 0 <= node.source.grid.low <= node.source.grid.high <= _BYTE
            node.exactness = Exactness.OF_BYTES if is_bytes else Exactness.EXACT
        elif node.source and not (node.scales or node.multiplies):
            node.exactness = Exactness.EXACT
    return network


def _grid(node: Node) -> Grid | None:
    """The file's step for the node's result, and the counts that it is sure to stay within."""
    if node.bends or node.multiplies:
        return None
    if not node.source:  # A sensor may go beyond the file's range.
        return Grid(node.file_step, *INT16) if node.file_step else None
    step, (low, high) = node.file_step, node.bounds
    read = [other.grid for other in (node.source, node.residual) if other]
    joins = not node.residual or node.residual_channel >= node.source.result[0]
    if node.weights is None and not node.scales and joins and None not in read:
        grids = [grid for grid in read if grid]
        step = step or min(grid.step for grid in grids)
        low = max(low, min(0, *(grid.low * grid.step for grid in grids)))
        high = min(high, max(0, *(grid.high * grid.step for grid in grids)))
    if not step or not INT16[0] - 0.5 <= low / step <= high / step <= INT16[1] + 0.5:
        return None
    return Grid(step, round(low / step), round(high / step))


def _can_filter(node: Node) -> bool:
    assert node.source and node.weights is not None
    source, sums = node.source.grid, node.sums_grid
    if not source or not sums or node.multiplies or sums.high - sums.low > _BYTE:
        return False
    steps = rounding.exact_steps(node.weights, 8)
    if steps is None or not rounding.are_whole(node.weights / steps[:, None, None, None]):
        return False
    return bool((abs(node.gain) * steps * source.step / sums.step < _LARGEST_FACTOR).all())


def scales_for(factors: Array, biases: Array) -> Array:
    """A SCALE for each output's round(sum * factor + bias), as `requantised` reads it."""
    # The weights of a dead channel are so small that they hardly count beside its bias.
    sizes = np.maximum(np.maximum(abs(factors), abs(biases) / _LARGEST_BIAS), TINY)
    factors = np.copysign(sizes, factors)
    shifts = (-np.frexp(sizes * (1 + 1e-6))[1] - 1).clip(1, (1 << _SHIFT_BITS) - 1)
    multipliers = np.round(factors * 2.0 ** (32 - _SHIFT_BITS + shifts)).astype(np.int64)
    words = multipliers << _SHIFT_BITS | shifts
    scales = np.zeros(len(factors), SCALE)
    scales["bias"], scales["multiplier"] = np.round(biases / factors), words >> 16
    scales["shift"] = words & 0xFFFF
    return scales


def requantised(sums: Array, scales: Array) -> Array:
    """A batch of a filter's whole sums, on the file's grid."""
    bias, upper, lower = (
        scales[name].astype(np.int64)[:, None, None] for name in ("bias", "multiplier", "shift")
    )
    shift = lower & ((1 << _SHIFT_BITS) - 1)
    product = (sums + bias).astype(np.int32) * ((upper << 16) + lower - shift) >> 32
    return np.asarray(((product + (1 << shift >> 1)) >> shift).clip(*INT16), np.int16)


def with_sum(layer: Layer, sums: Grid, residual: Grid | None, step: float) -> Layer:
    """A layer that adds values on these grids, and rounds once, to this step."""
    grids = [sums, residual] if residual else [sums]
    largest = sum(max(-grid.low, grid.high, 1) * grid.step / step for grid in grids)
    shift = min(max(30 - math.ceil(math.log2(max(largest, TINY))), 0), MAX_RESIDUAL_SHIFT)
    first, *second = (round(min(grid.step / step * 2**shift, 1 << 30)) for grid in grids)
    if not residual and sums.step == step:
        first, shift = 1, 0
    return replace(
        layer,
        sums_low=sums.low,
        sums_high=sums.high,
        sums_multiplier=first,
        residual_multiplier=sum(second),
        residual_shift=shift,
    )


def summed(layer: Layer, sums: Array, residual: Array | int) -> Array:
    first = sums.clip(layer.sums_low, layer.sums_high).astype(np.int32) * layer.sums_multiplier
    half = 1 << layer.residual_shift >> 1
    return np.asarray((first + residual * layer.residual_multiplier + half) >> layer.residual_shift)
