"""A network in floating point, as the fused layers that the chip runs."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fulmine.nn.program import Pooling

Array = NDArray[Any]
Pair = tuple[int, int]
Shape = tuple[int, int, int]


@dataclass(frozen=True)
class Pool:
    kind: Pooling
    size: Pair
    stride: Pair
    pad: Pair  # above and to the left
    result: Pair


@dataclass(eq=False)
class Node:
    """Filter or copy, scale, add, clip and pool, in that order. The input has no `source`."""

    name: str
    shape: Shape  # before pooling
    source: "Node | None" = None
    weights: Array | None = None  # outputs × inputs of a group × rows × columns
    groups: int = 1
    first: Shape = (0, 0, 0)  # the first channel, row and column read; negative for padding
    stride: Pair = (1, 1)
    reshapes: bool = False
    gain: Array = field(default_factory=lambda: np.ones(1))  # one value, or one a channel
    bias: Array = field(default_factory=lambda: np.zeros(1))
    residual: "Node | None" = None
    low: float = -math.inf
    high: float = math.inf
    pool: Pool | None = None

    @property
    def result(self) -> Shape:
        return (self.shape[0], *self.pool.result) if self.pool else self.shape

    @property
    def is_linear(self) -> bool:
        """Whether nothing follows its scaling."""
        return not (self.residual or self.pool) and (self.low, self.high) == (-math.inf, math.inf)

    @property
    def only_moves(self) -> bool:
        """Whether it is a slice or a padding, and no more."""
        scales = (self.gain != 1).any() or self.bias.any()
        return self.weights is None and self.is_linear and not (self.reshapes or scales)

    @property
    def multiplications(self) -> int:
        return 0 if self.weights is None else self.weights.size * self.shape[1] * self.shape[2]


@dataclass(frozen=True)
class Network:
    nodes: list[Node]  # the input first, and the output last
    softmax: bool


def window(maps: Array, first: Shape, shape: Shape, step: Pair = (1, 1)) -> Array:
    """Part of a batch of maps, with zeros where it lies outside them."""
    result = np.zeros((len(maps), *shape), maps.dtype)
    target, source = [slice(None)], [slice(None)]
    for start, count, stride, size in zip(first, shape, (1, *step), maps.shape[1:], strict=True):
        begin = max(0, -(start // stride))
        end = max(begin, min(count, -((start - size) // stride)))
        target.append(slice(begin, end))
        source.append(slice(start + begin * stride, start + end * stride, stride))
    result[tuple(target)] = maps[tuple(source)]
    return result


def pool_windows(maps: Array, pool: Pool) -> tuple[Array, Array]:
    """The largest value or the sum of each window, and the number to divide it by."""

    def combine(values: Array, axis: int) -> Array:
        values = np.moveaxis(values, axis - 2, 0)
        starts = np.arange(pool.result[axis]) * pool.stride[axis] - pool.pad[axis]
        reduce = np.max if pool.kind == Pooling.MAX else np.sum
        spans = [values[max(start, 0) : start + pool.size[axis]] for start in starts]
        return np.stack([reduce(span, axis=0) for span in spans], axis - 2)

    counts = np.array(math.prod(pool.size) if pool.kind == Pooling.MEAN_WITH_PADDING else 1)
    if pool.kind == Pooling.MEAN:
        counts = combine(combine(np.ones(maps.shape[2:], int), 0), 1)
    return combine(combine(maps, 0), 1), counts


def sums(node: Node, maps: Array) -> Array:
    """What the node filters or copies from a batch of its source's maps."""
    if node.reshapes:
        return maps.reshape(-1, *node.shape)
    if node.weights is None:
        return window(maps, node.first, node.shape, node.stride)
    outputs, rows, columns = node.shape
    kernel = node.weights.shape[2:]
    height = (rows - 1) * node.stride[0] + kernel[0]
    width = (columns - 1) * node.stride[1] + kernel[1]
    padded = window(maps, node.first, (maps.shape[1], height, width))
    patches = sliding_window_view(padded, kernel, (2, 3))
    patches = patches[:, :, :: node.stride[0], :: node.stride[1]].transpose(0, 1, 4, 5, 2, 3)
    filters = node.weights.reshape(node.groups, outputs // node.groups, -1)
    products = [filters @ patch.reshape(node.groups, -1, rows * columns) for patch in patches]
    return np.stack(products).reshape(-1, *node.shape)


def activations(node: Node, summed: Array, residual: Array | None) -> Array:
    """From `sums` up to the pooling."""
    gain, bias = (part.astype(np.float32)[:, None, None] for part in (node.gain, node.bias))
    values: Array = summed * gain + bias
    if residual is not None:
        values += residual
    return values.clip(node.low, node.high)


def pooled(node: Node, values: Array) -> Array:
    if node.pool is None:
        return values
    totals, counts = pool_windows(values, node.pool)
    return np.asarray(totals / counts, np.float32)
