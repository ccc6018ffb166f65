"""What a `graph.Node` computes, in floats. Maps come in batches, as N×C×H×W."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fulmine.nn.graph import Array, Node, Pair, Pool, Shape
from fulmine.nn.moves import moved
from fulmine.nn.program import Pooling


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


def placed(residual: Array, first_channel: int, channels: int) -> Array:
    """A batch of residuals among as many channels as they are combined with."""
    return window(
        residual, (-first_channel, 0, 0), (channels, residual.shape[2], residual.shape[3])
    )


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
    if node.moves is not None:
        return moved(maps, node.moves, node.shape)
    if node.reshapes:
        return maps.reshape(-1, *node.shape)
    if node.weights is None:
        return window(maps, node.first, node.shape, node.stride)
    filters = node.weights.reshape(node.groups, node.shape[0] // node.groups, -1)
    products = [
        filters @ patch.reshape(node.groups, filters.shape[2], -1) for patch in _patches(node, maps)
    ]
    return np.stack(products).reshape(-1, *node.shape)


def _patches(node: Node, maps: Array) -> Array:
    """A view: samples × channels × the kernel's rows and columns × the result's."""
    assert node.weights is not None
    kernel, (_, rows, columns) = node.weights.shape[2:], node.shape
    height = (rows - 1) * node.stride[0] + kernel[0]
    width = (columns - 1) * node.stride[1] + kernel[1]
    padded = window(maps, node.first, (maps.shape[1], height, width))
    patches = sliding_window_view(padded, kernel, (2, 3))
    return patches[:, :, :: node.stride[0], :: node.stride[1]].transpose(0, 1, 4, 5, 2, 3)


def some_patches(node: Node, maps: Array, most: int) -> Array:
    """What a filter's weights meet at a fair choice of places: groups × weights × places."""
    shape = (len(maps), *node.shape[1:])
    places = np.random.default_rng(0).permutation(math.prod(shape))[:most]
    sample, row, column = np.unravel_index(np.sort(places), shape)
    chosen = _patches(node, maps)[sample, ..., row, column].reshape(len(places), node.groups, -1)
    return chosen.transpose(1, 2, 0)


def scaled(node: Node, summed: Array) -> Array:
    gain, bias = (part.astype(np.float32)[:, None, None] for part in (node.gain, node.bias))
    return np.asarray(summed * gain + bias)


def combined(node: Node, values: Array, residual: Array | None) -> Array:
    """From the scaling up to any activation function."""
    if residual is not None:
        other = placed(residual, node.residual_channel, node.shape[0])
        values = values * other if node.multiplies else values + other
    return np.asarray(values.clip(*node.bounds))


def bent(node: Node, values: Array) -> Array:
    if node.slopes is not None:
        return np.where(values < 0, values * node.slopes.astype(np.float32)[:, None, None], values)
    return node.curve(values) if node.curve else values


def pooled(node: Node, values: Array) -> Array:
    if node.pool is None:
        return values
    totals, counts = pool_windows(values, node.pool)
    return np.asarray(totals / counts, np.float32)
