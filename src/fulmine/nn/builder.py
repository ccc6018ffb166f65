"""Building a `graph.Network` one operation at a time, fused into as few layers as may be."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fulmine.nn import rewrites, views
from fulmine.nn.graph import Array, Grid, Network, Node, Pool, Result
from fulmine.nn.program import SCRATCH_BYTES, STAGE_BYTES, Interface, Pooling, Softmax
from fulmine.nn.views import Effort, Maps, UnsupportedError, Value

Sizes = Sequence[int]

_LARGEST_POOL_IN_ONE_GO = 1024


class Builder:
    """Shapes are ONNX's, with a batch of one. `name` is given to the next layer made."""

    def __init__(self, name: str, interface: Interface) -> None:
        self.name = name
        self._interface = interface
        self._is_quantised = False
        order = list(range(1 + len(interface.shape)))
        if interface.channels_last:
            order.insert(1, order.pop())
        shape = tuple((1, *interface.shape)[axis] for axis in order)
        channels, rows, columns = stored = views.as_maps(shape)
        turned = views.is_long(stored)
        self._nodes = [Node(name, (channels, columns, rows) if turned else stored)]
        self.input = Maps(self._nodes[0], True, turned).shown(shape).transposed(np.argsort(order))

    def _take(self, node: Node) -> Node:
        """The planner would refuse this too, but only after every later layer was built."""
        assert node.source
        if (size := 2 * math.prod(node.source.result)) > rewrites.LARGEST_SPLIT_BYTES:
            raise UnsupportedError(
                f"does not fit: it reads {size:,} bytes from {node.source.name!r},"
                f" and FRAM has {SCRATCH_BYTES:,} for partial results"
            )
        self._nodes.append(node)
        return node

    def _store(self, source: Node, index: Array) -> Node:
        """A node whose channels, rows and columns are those of an index into `source`."""
        effort, node = views.storing(self.name, source, index)
        if effort == Effort.DETOUR:
            # Any order can be moved into a vector.
            vector = self._store(source, index.reshape(-1, 1, 1))
            return self._store(vector, views.places(vector).reshape(index.shape))
        return node if effort == Effort.NOTHING else self._take(node)

    def _maps(self, x: Value, turned: bool | None = None) -> Maps:
        turned = views.orientation(x)[1] if turned is None else turned
        index = x.index.reshape(views.as_maps(x.shape))
        node = self._store(x.node, index.swapaxes(1, 2) if turned else index)
        return Maps(node, x.exclusive or node is not x.node, turned)

    def _stored_in(self, x: Value, order: Sizes) -> Value:
        """The value, from a node that has its axes in this order."""
        x = x.transposed(order)
        return self._maps(x).shown(x.shape).transposed(np.argsort(order))

    def _whole(self, x: Value) -> Value:
        return x if x.is_whole else self._stored_in(x, views.channels_first(x))

    def _open(self, x: Value, suits: Callable[[Node], bool]) -> Value:
        """The value, from a node that can take another operation: its own, or a new copy."""
        if x.index.size < math.prod(x.node.result) and not _is_open(x, suits):
            x = self._whole(x)
        if _is_open(x, suits):
            return x
        return Value(self._take(Node(self.name, x.node.result, x.node)), x.index)

    def _channelwise(self, x: Value, *constants: Array | float) -> Value:
        """The value, whole, from a node within whose channels the constants do not vary."""
        shape = np.broadcast_shapes(x.shape, *map(np.shape, constants))
        views.check_size(shape)
        x = self._whole(x.view(np.broadcast_to(x.index, shape)))
        if all(x.by_channel(constant) is not None for constant in constants):
            return x
        sizes = np.broadcast_shapes((1,) * len(shape), *map(np.shape, constants))
        order = sorted(range(len(shape)), key=lambda axis: sizes[axis] == 1)
        index = x.index.transpose(order)
        node = self._store(x.node, index.reshape(math.prod(sizes), 1, -1))
        return Value(node, views.places(node).reshape(index.shape)).transposed(np.argsort(order))

    def convolve(
        self, x: Value, weights: Array, groups: int, stride: Sizes, pad: Sizes, result: Sizes
    ) -> Value:
        _check_spatial(x)
        maps = self._maps(x, _turns_for(x, weights.shape[2:]))
        source, (top, left) = maps.node, maps.pair(pad, 0)
        if maps.exclusive and source.source and _only_pads(source, source.source):
            top, left = top - source.first[1], left - source.first[2]
            source = source.source
        weights = weights.reshape(*weights.shape[:2], *(1, 1, *weights.shape[2:])[-2:])
        weights = weights.swapaxes(2, 3) if maps.turned else weights
        shape, steps = (len(weights), *maps.pair(result, 1)), maps.pair(stride, 1)
        node = Node(self.name, shape, source, weights, groups, (0, -top, -left), steps)
        return Maps(self._take(node), True, maps.turned).shown((1, len(weights), *result))

    def dense(self, x: Value, weights: Array) -> Value:
        """Along the last axis. `weights` is outputs × inputs."""
        if weights.ndim != 2 or x.shape[-1:] != weights.shape[1:]:
            raise UnsupportedError(f"has a matrix {list(weights.shape)} for {list(x.shape)}")
        shape = (*x.shape[:-1], len(weights))
        if x.index.size > x.shape[-1]:
            _, rows, columns = views.as_maps((1, 1, *x.shape[:-1]))
            x = x.view(np.moveaxis(x.index, -1, 0).reshape(1, -1, rows, columns))
            y = self.convolve(x, weights[..., None, None], 1, (1, 1), (0, 0), (rows, columns))
            return y.view(np.moveaxis(y.index[0], 0, -1).reshape(shape))
        # One vector takes a kernel as large as the source's maps, whatever their order.
        x = self._whole(x)
        kernel = np.empty_like(weights)
        kernel[:, x.index.ravel()] = weights
        node = Node(self.name, (len(weights), 1, 1), x.node, kernel.reshape(-1, *x.node.result))
        return Maps(self._take(node), True, False).shown(shape)

    def scale(self, x: Value, gain: Array | float, bias: Array | float) -> Value:
        """x * gain + bias, with constants that broadcast with x."""
        x = self._channelwise(x, gain, bias)
        gains, biases = x.by_channel(gain), x.by_channel(bias)
        assert gains is not None and biases is not None
        if (gains == 1).all() and not biases.any():
            return x
        x = self._open(x, lambda node: node.is_linear)
        x.node.gain, x.node.bias = x.node.gain * gains, x.node.bias * gains + biases
        x.node.limits = x.node.sums_grid = x.node.file_step = None
        return x

    def combine(self, x: Value, y: Value, multiplies: bool = False) -> Value:
        """The sum or the product of two values that broadcast."""
        shape = np.broadcast_shapes(x.shape, y.shape)
        x, y = (value.view(np.broadcast_to(value.index, shape)) for value in (x, y))

        def suits(node: Node) -> bool:
            return node.is_linear

        x, y = sorted((x, y), key=lambda value: (not value.is_whole, not _is_open(value, suits)))
        x = self._open(self._whole(x), suits)
        index = np.empty(x.node.result, np.int32)
        index.ravel()[x.index] = y.index
        one_each = (index == index[:, :1, :1]).all()
        x.node.residual = self._store(y.node, index[:, :1, :1] if one_each else index)
        x.node.multiplies, x.node.limits, x.node.file_step = multiplies, None, None
        self._nodes.remove(x.node)
        self._nodes.append(x.node)
        return x

    def concatenate(self, values: Sequence[Value], axis: int) -> Value:
        """The axis becomes the channels. Each layer copies one part, and adds the next after it."""
        indexes = [np.moveaxis(x.index, axis, 0) for x in values]
        rest = indexes[0].shape[1:]
        if any(index.shape[1:] != rest for index in indexes):
            raise UnsupportedError(f"joins {' and '.join(str(list(x.shape)) for x in values)}")
        first, *others = (x.view(index[None]) for x, index in zip(values, indexes, strict=True))
        maps = self._maps(first)
        for other in others:
            added, (channels, *sides) = self._maps(other, maps.turned).node, maps.node.result
            shape = (channels + added.result[0], sides[0], sides[1])
            node = Node(self.name, shape, maps.node, residual=added, residual_channel=channels)
            maps = Maps(self._take(node), True, maps.turned)
        y = maps.shown((-1, *rest))
        return y.view(np.moveaxis(y.index, 0, axis))

    def clip(self, x: Value, low: float, high: float) -> Value:
        if math.isnan(low) or math.isnan(high):
            raise UnsupportedError("has a bound that is not a number")
        if low <= 0 and high == math.inf and _never_negative(x.node):
            return x
        x = self._open(x, _can_clip)
        x.node.low, x.node.high = (min(max(end, low), high) for end in (x.node.low, x.node.high))
        return x

    def quantised(self, x: Value, step: float, low: float, high: float) -> Value:
        """The file rounds the value to integers of this step and range. The chip may keep more.

        A range that starts at zero stands for a ReLU. Its other ends are only where values
        saturate, which is left out where it would take a layer of its own.
        """
        if not (0 < step < math.inf and -math.inf < low < high < math.inf):
            raise UnsupportedError(f"has a scale of {step:g}")
        if not x.node.source and (x.exclusive or len(self._nodes) == 1):
            self._interface = replace(self._interface, step=step, low=low, high=high)
            x.node.limits, x.node.file_step = (low, high), step
            return x
        self._is_quantised = True
        x = self.clip(x, 0, math.inf) if low == 0 else x
        if _is_open(x, _can_clip):
            least, most = x.node.limits or (low, high)
            x.node.limits = max(low, least), min(high, most)
        if _is_open(x, lambda node: not node.bends):
            node = x.node
            node.file_step = step
            if node.weights is not None and not (node.residual or node.pool or node.sums_grid):
                node.sums_grid = Grid(step, round(low / step), round(high / step))
        return x

    def bend(self, x: Value, curve: Callable[[Array], Array]) -> Value:
        """A function of each value, as a table of straight pieces of one length."""
        x = self._open(x, _can_bend)
        x.node.curve = curve
        return x

    def leak(self, x: Value, slope: Array | float) -> Value:
        """Negative values times a constant that broadcasts with x."""
        x = self._open(self._channelwise(x, slope), _can_bend)
        x.node.slopes = x.by_channel(slope)
        return x

    def pool(
        self, x: Value, kind: Pooling, size: Sizes, stride: Sizes, pad: Sizes, result: Sizes
    ) -> Value:
        _check_spatial(x)
        maps = self._maps(x)
        pair = maps.pair
        pool = Pool(kind, pair(size, 1), pair(stride, 1), pair(pad, 0), pair(result, 1))
        pools = [pool]
        if math.prod(pool.size) > _LARGEST_POOL_IN_ONE_GO and min(pool.size) > 1:
            rows, columns = zip(pool.size, pool.stride, pool.pad, pool.result, strict=True)
            pools = [
                Pool(kind, *zip((1, 1, 0, maps.node.result[1]), columns, strict=True)),
                Pool(kind, *zip(rows, (1, 1, 0, pool.result[1]), strict=True)),
            ]
        for pool in pools:
            node = maps.node
            closed = node.pool or node.reshapes or node.moves is not None or not node.source
            if closed or not maps.exclusive or not pool.is_small:
                maps = Maps(self._take(Node(self.name, node.result, node)), True, maps.turned)
            maps.node.pool = pool
            maps.node.file_step = maps.node.file_step if kind == Pooling.MAX else None
        return maps.shown((*x.shape[:2], *result))

    def reduce(self, x: Value, kind: Pooling, axes: Sequence[int]) -> Value:
        """The mean or the largest along some axes, which are left with a size of one."""
        shape = [1 if axis in axes else size for axis, size in enumerate(x.shape)]
        order = views.channels_first(x)
        if len(order) in (3, 4) and x.shape[0] == 1 and order[1] not in axes:
            x = x.transposed(order)
            result = [shape[axis] for axis in order[2:]]
        else:
            order = sorted(order, key=lambda axis: axis in axes)
            channels, *kept = [size for size in (shape[axis] for axis in order) if size > 1] or [1]
            result = [math.prod(kept), 1]
            x = x.view(x.index.transpose(order).reshape(1, channels, result[0], -1))
        size = [whole // left for whole, left in zip(x.shape[2:], result, strict=True)]
        y = self.pool(x, kind, size, [1] * len(size), [0] * len(size), result)
        return y.view(y.index.reshape([shape[axis] for axis in order])).transposed(
            np.argsort(order)
        )

    def pad(self, x: Value, before: Sizes, after: Sizes) -> Value:
        """Zeros around x, on each axis."""
        if not any((*before, *after)):
            return x
        if not 2 <= len(x.shape) <= 4 or x.shape[0] != 1 or before[0] or after[0]:
            raise UnsupportedError(f"pads the batch, or more than three axes, of {list(x.shape)}")
        order = views.channels_first(x)
        first = [-before[axis] for axis in order]
        shape = [before[axis] + x.shape[axis] + after[axis] for axis in order]
        maps = self._maps(x.transposed(order))
        source, start = maps.node, (first[1], *maps.pair(first[2:], 0))
        node = Node(self.name, (shape[1], *maps.pair(shape[2:], 1)), source, first=start)
        joins = maps.exclusive and source.source and source.only_moves
        if joins and not _moved_axes(source) & _moved_axes(node):
            channel, row, column = np.add(source.first, node.first).tolist()
            node.source, node.first, node.stride = (
                source.source,
                (channel, row, column),
                source.stride,
            )
        return Maps(self._take(node), True, maps.turned).shown(shape).transposed(np.argsort(order))

    def softmax(self, x: Value, kind: Softmax, axes: Sequence[int]) -> Value:
        """It is taken as the outputs are read, so only a change of view may follow."""
        x = self._whole(x)
        if kind == Softmax.LOG:  # Its step must leave room for the logarithm.
            x = self._open(x, lambda node: node.moves is None and not node.bends)
        shape = [1 if axis in axes else size for axis, size in enumerate(x.shape)]
        vectors = np.empty(x.index.size, np.int32)
        vectors[x.index] = np.arange(math.prod(shape)).reshape(shape)
        return replace(x, exclusive=False, softmax=kind, vectors=vectors)

    def output(self, x: Value) -> Result:
        axis = views.softmax_axis(x) if x.softmax else (1, 1)
        y = x if x.node.source else self._open(x, lambda node: False)
        result = views.result(y) or views.result(self._whole(y))
        result = result or views.result(self._maps(y).shown(y.shape))
        assert result
        return Result(result.node, result.strides, x.softmax, *axis)

    def finish(self, outputs: list[Result]) -> Network:
        return rewrites.improved(Network(self._nodes, outputs, self._interface, self._is_quantised))


def _is_open(x: Value, suits: Callable[[Node], bool]) -> bool:
    return x.exclusive and x.node.source is not None and suits(x.node)


def _can_bend(node: Node) -> bool:
    return node.moves is None and not (node.bends or node.pool)


def _can_clip(node: Node) -> bool:
    """Clipping commutes with taking the largest."""
    return (
        node.moves is None and not node.bends and (not node.pool or node.pool.kind == Pooling.MAX)
    )


def _never_negative(node: Node) -> bool:
    while node.source and node.weights is None and node.bounds[0] < 0 <= node.bounds[1]:
        if node.scales or node.residual or node.bends:
            break
        node = node.source
    if node.curve:
        return bool(node.curve(np.linspace(-100, 100, 2001).clip(*node.bounds)).min() >= 0)
    return node.bounds[0] >= 0


def _check_spatial(x: Value) -> None:
    if x.shape[0] != 1 or len(x.shape) not in (3, 4):
        raise UnsupportedError(f"takes {list(x.shape)}, which is not [1, C, L] or [1, C, H, W]")


def _turns_for(x: Value, kernel: Sizes) -> bool:
    """A kernel's rows must arrive in one transfer, and EEGNet's span all of the electrodes."""
    _, rows, columns = views.as_maps(x.shape)
    height, width = (1, *kernel)[-2:]
    values = {False: min(height, rows) * columns, True: min(width, columns) * rows}
    turned = views.orientation(x)[1]
    if 2 * values[turned] > STAGE_BYTES // 2 and 2 * values[not turned] < values[turned]:
        return not turned
    return turned


def _moved_axes(node: Node) -> set[int]:
    assert node.source
    axes = zip(node.first, (1, *node.stride), node.shape, node.source.result, strict=True)
    return {axis for axis, (*window, size) in enumerate(axes) if window != [0, 1, size]}


def _only_pads(node: Node, source: Node) -> bool:
    axes = zip(node.first, node.shape, source.result, strict=True)
    keeps_all = all(first <= 0 and first + count >= size for first, count, size in axes)
    return node.only_moves and node.stride == (1, 1) and keeps_all and 0 not in _moved_axes(node)
