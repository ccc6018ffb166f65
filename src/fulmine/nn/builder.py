"""Building a `graph.Network` one operation at a time, fused into as few layers as may be."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fulmine.nn.graph import Array, Network, Node, Pair, Pool, Shape
from fulmine.nn.program import MAX_SIDE, MAX_VALUES, SCRATCH_BYTES, Pooling

# Tiles are whole rows, so a longer signal runs down the rows instead of along one.
_WIDEST_SIGNAL = 256
# A tile must hold a whole pooling window, which leaves little room for a filter's sums.
_LARGEST_FUSED_POOL = 64
_LARGEST_POOL_IN_ONE_GO = 1024


class UnsupportedError(Exception):
    """The message completes a sentence about an operator."""


@dataclass(frozen=True)
class Value:
    """A node's result, as some reshaping and transposing shows it."""

    node: Node
    index: Array  # for each element, its place in the node's result
    exclusive: bool = True  # nothing else reads the node, so it may yet be changed

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.index.shape)

    @property
    def in_order(self) -> bool:
        return bool((self.index.ravel() == np.arange(self.index.size)).all())


def _whole(node: Node, shape: tuple[int, ...]) -> Value:
    if min(node.shape + node.result) < 1:
        raise UnsupportedError("has an empty result")
    if math.prod(node.shape) > MAX_VALUES or max(node.shape) > MAX_SIDE:
        raise UnsupportedError(
            f"has a result of {'×'.join(map(str, node.shape))}, and the limits are"
            f" {MAX_SIDE:,} a side and {MAX_VALUES:,} in all"
        )
    return Value(node, np.arange(math.prod(shape), dtype=np.int32).reshape(shape))


class Builder:
    """Shapes are ONNX's, with a batch of one. `name` is given to the next layer made."""

    def __init__(self, name: str, shape: tuple[int, ...]) -> None:
        self.name = name
        self._tall = len(shape) == 3 and shape[2] > _WIDEST_SIGNAL
        self._nodes = [Node(name, self._stored(shape))]
        self.input = replace(_whole(self._nodes[0], shape), exclusive=False)

    def pair(self, spatial: tuple[int, ...], filler: int) -> Pair:
        """A setting for each spatial axis, as one for rows and one for columns."""
        if len(spatial) == 1:
            return (spatial[0], filler) if self._tall else (filler, spatial[0])
        rows, columns = spatial or (filler, filler)
        return rows, columns

    def _stored(self, shape: tuple[int, ...]) -> Shape:
        if not 2 <= len(shape) <= 4 or shape[0] != 1:
            raise UnsupportedError(
                f"has the shape {list(shape)}, which is not [1, C], [1, C, L] or [1, C, H, W]"
            )
        return (shape[1], *self.pair(shape[2:], 1))

    def _take(self, node: Node) -> Node:
        """The planner would refuse this too, but only after every later layer was built."""
        assert node.source
        if (size := 2 * math.prod(node.source.result)) > SCRATCH_BYTES:
            raise UnsupportedError(
                f"does not fit: it reads {size:,} bytes from {node.source.name!r},"
                f" and FRAM has {SCRATCH_BYTES:,} for partial results"
            )
        self._nodes.append(node)
        return node

    def _append(self, node: Node, shape: tuple[int, ...]) -> Value:
        return _whole(self._take(node), shape)

    def _maps(self, x: Value) -> Value:
        """The value, from a node whose channels, rows and columns are the value's own."""
        if not x.in_order:
            raise UnsupportedError("follows a Transpose, which only a dense layer can")
        stored = self._stored(x.shape)
        if stored == x.node.result:
            return x
        return self._append(Node(self.name, stored, x.node, reshapes=True), x.shape)

    def _open(self, x: Value, suits: bool) -> Value:
        """The value, from a node that can take another operation: its own, or a new copy."""
        if x.exclusive and suits:
            return x
        return Value(self._take(Node(self.name, x.node.result, x.node)), x.index)

    def convolve(
        self,
        x: Value,
        weights: Array,
        groups: int,
        stride: tuple[int, ...],
        pad: tuple[int, ...],
        result: tuple[int, ...],
    ) -> Value:
        x = self._maps(x)
        source, (top, left) = x.node, self.pair(pad, 0)
        if x.exclusive and source.source and _only_pads(source, source.source):
            top, left = top - source.first[1], left - source.first[2]
            source = source.source
        shape = (1, len(weights), *result)
        weights = weights.reshape(*weights.shape[:2], *self.pair(weights.shape[2:], 1))
        first, steps = (0, -top, -left), self.pair(stride, 1)
        node = Node(self.name, self._stored(shape), source, weights, groups, first, steps)
        return self._append(node, shape)

    def dense(self, x: Value, weights: Array) -> Value:
        """`weights` is outputs × inputs. It becomes a kernel as large as the source's maps."""
        if weights.ndim != 2 or not x.index.size == x.shape[-1] == weights.shape[1]:
            raise UnsupportedError(f"takes one vector and a matrix, not {list(x.shape)}")
        kernel = np.empty_like(weights)
        kernel[:, x.index.ravel()] = weights
        node = Node(self.name, (len(weights), 1, 1), x.node, kernel.reshape(-1, *x.node.result))
        return self._append(node, (*x.shape[:-1], len(weights)))

    def scale(self, x: Value, gain: Array | float, bias: Array | float) -> Value:
        """x * gain + bias, with constants that broadcast to x."""
        gains, biases = _by_channel(x, gain), _by_channel(x, bias)
        x = self._open(x, x.node.is_linear)
        x.node.gain, x.node.bias = x.node.gain * gains, x.node.bias * gains + biases
        return x

    def add(self, x: Value, y: Value) -> Value:
        if x.shape != y.shape:
            raise UnsupportedError(f"adds {list(x.shape)} to {list(y.shape)}, of another shape")
        if x.node.result != y.node.result or not np.array_equal(x.index, y.index):
            x, y = self._maps(x), self._maps(y)
        if not (x.exclusive and x.node.is_linear):
            x, y = y, x
        x = self._open(x, x.node.is_linear)
        x.node.residual = y.node
        self._nodes.remove(x.node)
        self._nodes.append(x.node)
        return x

    def clip(self, x: Value, low: float, high: float) -> Value:
        if math.isnan(low) or math.isnan(high):
            raise UnsupportedError("has a bound that is not a number")
        # Clipping commutes with taking the largest.
        x = self._open(x, not x.node.pool or x.node.pool.kind == Pooling.MAX)
        x.node.low, x.node.high = (min(max(end, low), high) for end in (x.node.low, x.node.high))
        return x

    def pool(self, x: Value, pool: Pool) -> Value:
        x = self._maps(x)
        if math.prod(pool.size) > _LARGEST_POOL_IN_ONE_GO and min(pool.size) > 1:
            rows, columns = zip(pool.size, pool.stride, pool.pad, pool.result, strict=True)
            unchanged = (1, 1, 0, x.node.result[1]), (1, 1, 0, pool.result[1])
            x = self.pool(x, Pool(pool.kind, *zip(unchanged[0], columns, strict=True)))
            return self.pool(x, Pool(pool.kind, *zip(rows, unchanged[1], strict=True)))
        fuses = not (x.node.pool or x.node.reshapes) and math.prod(pool.size) <= _LARGEST_FUSED_POOL
        x = self._open(x, fuses)
        x.node.pool = pool
        spatial = pool.result if len(x.shape) == 4 else (math.prod(pool.result),)
        return _whole(x.node, (*x.shape[:2], *spatial))

    def window(
        self, x: Value, first: tuple[int, ...], step: tuple[int, ...], shape: tuple[int, ...]
    ) -> Value:
        """A slice of x, or x with zeros around it where `first` is negative."""
        if step[:2] != (1, 1) or first[0] != 0 or min(step) < 1:
            raise UnsupportedError("steps backwards, or across the batch or the channels")
        x = self._maps(x)
        start = (first[1], *self.pair(first[2:], 0))
        node = Node(self.name, self._stored(shape), x.node, None, 1, start, self.pair(step[2:], 1))
        before = x.node
        if x.exclusive and before.only_moves and not _moved_axes(before) & _moved_axes(node):
            node.source = before.source
            channel, row, column = np.add(before.first, node.first).tolist()
            node.first = channel, row, column
            node.stride = before.stride[0] * node.stride[0], before.stride[1] * node.stride[1]
        return self._append(node, shape)

    def finish(self, x: Value, softmax: bool) -> Network:
        if not x.in_order:
            raise UnsupportedError("follows a Transpose, which only a dense layer can")
        last = x.node if x.node.source else self._open(x, suits=False).node
        needed = {self._nodes[0], last}
        for node in reversed(self._nodes):
            if node in needed:
                needed.update(other for other in (node.source, node.residual) if other)
        return Network([node for node in self._nodes if node in needed], softmax)


def _by_channel(x: Value, constant: Array | float) -> Array:
    stored = np.empty(x.index.size)
    stored[x.index] = np.broadcast_to(constant, x.shape)
    maps = stored.reshape(x.node.result[0], -1)
    if (maps != maps[:, :1]).any():
        raise UnsupportedError("has a constant that varies within a channel, or is not a number")
    return maps[:, 0].copy()


def _moved_axes(node: Node) -> set[int]:
    assert node.source
    axes = zip(node.first, (1, *node.stride), node.shape, node.source.result, strict=True)
    return {axis for axis, (*window, size) in enumerate(axes) if window != [0, 1, size]}


def _only_pads(node: Node, source: Node) -> bool:
    axes = zip(node.first, node.shape, source.result, strict=True)
    keeps_all = all(first <= 0 and first + count >= size for first, count, size in axes)
    return node.only_moves and node.stride == (1, 1) and keeps_all and 0 not in _moved_axes(node)
