"""A network's values as views of its layers' results.

Transposing, reshaping, slicing and repeating only change a view. Data is moved when a layer needs
it in another order than it is stored in, so the transposes of a channels-last file cost nothing.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from fulmine.nn import outputs
from fulmine.nn.graph import Array, Node, Pair, Result, Shape
from fulmine.nn.program import MAX_SIDE, MAX_STRIDE, MAX_VALUES, Softmax

# Tiles are whole rows, so a longer signal runs down the rows instead of along one.
_WIDEST_SIGNAL = 256


class UnsupportedError(Exception):
    """The message completes a sentence about an operator."""


@dataclass(frozen=True)
class Value:
    node: Node
    index: Array  # for each element, its place in the node's result
    exclusive: bool = True  # nothing else reads the node, so it may yet be changed
    softmax: Softmax = Softmax.NONE  # which is still to be taken
    vectors: Array | None = None  # for each place, the number of the softmax's vector

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.index.shape)

    @property
    def is_whole(self) -> bool:
        """Whether it shows each of the node's values once."""
        size = math.prod(self.node.result)
        return self.index.size == size and bool(
            np.bincount(self.index.ravel("K"), None, size).all()
        )

    def view(self, index: Array) -> "Value":
        check_size(index.shape)
        return replace(self, index=index)

    def transposed(self, order: Sequence[int] | Array) -> "Value":
        return self.view(self.index.transpose(tuple(order)))

    def by_channel(self, constant: Array | float) -> Array | None:
        """A constant that broadcasts to the value, if it is the same throughout each channel."""
        channels, rows, columns = self.node.result
        if np.size(constant) == 1:
            return np.full(channels, np.asarray(constant).item(), float)
        given, owners = np.broadcast_to(constant, self.shape), self.index // (rows * columns)
        each = np.zeros(channels, given.dtype)
        each[owners] = given
        return each.astype(float) if np.array_equal(each[owners], given, equal_nan=True) else None


def check_size(shape: Sequence[int]) -> None:
    if math.prod(shape) > MAX_VALUES:
        raise UnsupportedError(f"has {math.prod(shape):,} values, and the limit is {MAX_VALUES:,}")
    if min(shape, default=1) < 1:
        raise UnsupportedError("has an empty result")


def places(node: Node) -> Array:
    """The index of a node's whole result."""
    check_size(node.shape)
    check_size(node.result)
    if max(node.shape) > MAX_SIDE:
        raise UnsupportedError(
            f"has a result of {'×'.join(map(str, node.shape))},"
            f" and the limit is {MAX_SIDE:,} a side"
        )
    return np.arange(math.prod(node.result), dtype=np.int32).reshape(node.result)


def as_maps(shape: Sequence[int]) -> Shape:
    """Any shape as channels, rows and columns. A first axis of 1 is the batch."""
    channels, *spatial = shape[shape[:1] == (1,) :] or (1,)
    return channels, math.prod(spatial[:-1]), math.prod(spatial[-1:])


def is_long(shape: Sequence[int]) -> bool:
    return shape[1] == 1 and shape[2] > _WIDEST_SIGNAL


@dataclass(frozen=True)
class Maps:
    """A node that stores a value's channels as its own."""

    node: Node
    exclusive: bool
    turned: bool  # the value's rows are the node's columns

    def pair(self, spatial: Sequence[int], filler: int) -> Pair:
        """A setting for each spatial axis, as one for the node's rows and one for its columns."""
        rows, columns = (filler, filler, *spatial)[-2:]
        return (columns, rows) if self.turned else (rows, columns)

    def shown(self, shape: Sequence[int]) -> Value:
        index = places(self.node)
        index = index.swapaxes(1, 2) if self.turned else index
        return Value(self.node, index.reshape(shape), self.exclusive)


class Effort(IntEnum):
    """What it takes to store a view's maps."""

    NOTHING = 0
    WINDOW = 1
    RESHAPE = 2
    MOVE = 3
    DETOUR = 4


def moves(index: Array, source: Shape) -> Array | None:
    """The table for `moves.moved` that gives this index, if there is one."""
    lines = index[:, 0, 0], index[0, :, 0], index[0, 0]
    channels, rows, columns = (np.stack(np.unravel_index(line, source), 1) for line in lines)
    channels = channels + rows.min(0) + columns.min(0) - 2 * channels[0]
    table = [channels, rows - rows.min(0), columns - columns.min(0)]
    if channels.min() < 0 or (sum(part.max(0) for part in table) >= np.array(source)).any():
        return None
    a, b, c = ((part @ (source[1] * source[2], source[2], 1)).astype(np.int32) for part in table)
    fits = np.array_equal(a[:, None, None] + b[:, None] + c, index)
    return np.concatenate(table).astype(np.uint16) if fits else None


def storing(name: str, source: Node, index: Array) -> tuple[Effort, Node]:
    """A node whose result is this index of channels, rows and columns. A detour has none."""
    channels, rows, columns = index.shape
    node = Node(name, (channels, rows, columns), source)
    size = math.prod(source.result)
    in_order = index.size == size and np.array_equal(index.ravel(), np.arange(size))
    if in_order and node.shape == source.result:
        return Effort.NOTHING, source
    table = moves(index, source.result)
    if table is None:
        return (Effort.RESHAPE, replace(node, reshapes=True)) if in_order else (Effort.DETOUR, node)
    parts = np.split(table.astype(int), [channels, channels + rows])
    steps = [int(part[1, n] - part[0, n]) if len(part) > 1 else 1 for n, part in enumerate(parts)]
    even = all((np.diff(part, axis=0) == np.diag(steps)[n]).all() for n, part in enumerate(parts))
    if even and steps[0] == 1 and 1 <= min(steps) <= max(steps) <= MAX_STRIDE:
        channel, row, column = table[0].tolist()
        return Effort.WINDOW, replace(
            node, first=(channel, row, column), stride=(steps[1], steps[2])
        )
    return Effort.MOVE, replace(node, moves=table)


def orientation(x: Value) -> tuple[Effort, bool]:
    """What it takes to store [1, C, ...] as maps, and whether they are better turned."""
    index = x.index.reshape(as_maps(x.shape))
    plain = storing("", x.node, index)[0]
    if plain == Effort.NOTHING:
        return plain, False
    turned = storing("", x.node, index.swapaxes(1, 2))[0]
    if min(plain, turned) <= Effort.WINDOW:
        return min(plain, turned), turned < plain
    return (turned, True) if is_long(index.shape) else (plain, False)


def channels_first(x: Value) -> list[int]:
    """The order of axes that puts the stored channels after the batch: as they are, or the last."""
    order = list(range(len(x.shape)))
    if len(order) < 3 or x.shape[0] != 1:
        return order

    def rank(order: list[int]) -> tuple[Effort, bool]:
        return orientation(x.transposed(order))[0], x.shape[order[1]] != x.node.result[0]

    return min(order, [0, order[-1], *order[1:-1]], key=rank)


def result(x: Value) -> Result | None:
    """The value as an output, if that can be read from its node."""
    if not x.is_whole:
        return None
    positions = np.empty(x.index.size, np.int32)
    positions[x.index.ravel()] = np.arange(x.index.size)
    stored = positions.reshape(x.node.result)
    a, b, c = (int(line[:2][-1]) for line in (stored[:, 0, 0], stored[0, :, 0], stored[0, 0]))
    if not np.array_equal(outputs.positions(stored.shape, (a, b, c)), positions):
        return None
    return Result(x.node, (a, b, c))


def softmax_axis(x: Value) -> Pair:
    """The length of the vectors of a value's softmax, and the distance between their classes."""
    assert x.vectors is not None
    numbers = x.vectors[x.index.ravel()]
    first = np.flatnonzero(numbers == numbers[0])
    stride = int(first[1]) if len(first) > 1 else 1
    if x.index.size == (x.vectors >= 0).sum() and not numbers.size % (len(first) * stride):
        vectors = numbers.reshape(-1, len(first), stride)
        if (vectors == vectors[:, :1]).all():
            return len(first), stride
    raise UnsupportedError("takes a softmax's result apart")
