"""A network in floating point, as the fused layers that the chip runs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fulmine.nn.program import Exactness, Interface, Pooling, Softmax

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

    @property
    def is_small(self) -> bool:
        """Whether a tile, which must hold a whole window, has room for a filter's sums too."""
        return math.prod(self.size) <= 64


@dataclass(frozen=True)
class Grid:
    """Whole numbers of a step, from `low` to `high`."""

    step: float
    low: int
    high: int


@dataclass(eq=False)
class Node:
    """Filter or copy, scale, add or multiply, clip, bend and pool, in that order.

    The input has no `source`.
    """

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
    moves: Array | None = None  # a table of moves.py; such a node does nothing else
    multiplies: bool = False  # by its residual, instead of adding it
    residual_channel: int = 0  # where a residual of fewer channels starts
    limits: tuple[float, float] | None = None  # the range of a quantised file's integers
    curve: Callable[[Array], Array] | None = None  # an activation function
    slopes: Array | None = None  # or else, for each channel, the factor of negative values
    sums_grid: Grid | None = None  # to which a quantised file rounds a filter's scaled sums
    file_step: float | None = None  # and its result
    # Set by `exact.marked`.
    grid: Grid | None = None  # of its result
    exactness: Exactness = Exactness.NONE

    @property
    def result(self) -> Shape:
        return (self.shape[0], *self.pool.result) if self.pool else self.shape

    @property
    def is_linear(self) -> bool:
        """Whether nothing follows its scaling."""
        clips = (self.low, self.high) != (-math.inf, math.inf)
        return not (self.residual or self.pool or self.bends or clips) and self.moves is None

    @property
    def bends(self) -> bool:
        return self.curve is not None or self.slopes is not None

    @property
    def scales(self) -> bool:
        return bool((self.gain != 1).any() or self.bias.any())

    @property
    def bounds(self) -> tuple[float, float]:
        """What it clips to."""
        least, most = self.limits or (-math.inf, math.inf)
        return min(max(self.low, least), most), min(max(self.high, least), most)

    @property
    def only_moves(self) -> bool:
        """Whether it is a slice or a padding, and no more."""
        return self.weights is None and self.is_linear and not (self.reshapes or self.scales)

    @property
    def multiplications(self) -> int:
        return 0 if self.weights is None else self.weights.size * self.shape[1] * self.shape[2]


@dataclass(frozen=True)
class Result:
    """One of the network's outputs. `program.Output` explains the fields."""

    node: Node
    strides: Shape
    softmax: Softmax = Softmax.NONE
    classes: int = 1
    class_stride: int = 1


@dataclass(frozen=True)
class Network:
    nodes: list[Node]  # the input first
    outputs: list[Result]
    interface: Interface
    is_quantised: bool = False  # its file gives the range of every filter's input

    @property
    def kept(self) -> set[Node]:
        """The nodes whose results must last until the end."""
        return {output.node for output in self.outputs}

    def copy(self) -> "Network":
        """With nodes of its own."""
        copies: dict[Node | None, Node] = {}
        for node in self.nodes:
            source, residual = copies.get(node.source), copies.get(node.residual)
            copies[node] = replace(node, source=source, residual=residual)
        outputs = [replace(output, node=copies[output.node]) for output in self.outputs]
        return replace(self, nodes=list(copies.values()), outputs=outputs)
