"""Fitting a network to the chip: each layer's engine and tiles, and each tensor's bricks."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from fulmine.nn import cost, moves
from fulmine.nn.buffers import Operands, buffers
from fulmine.nn.graph import Network, Node
from fulmine.nn.placing import Lives, Spans
from fulmine.nn.program import (
    BLOCK,
    DEPTHWISE_TAPS,
    DOT_MIN_QF,
    IN_L1,
    L1_BYTES,
    MAX_LAYERS,
    NO_TENSOR,
    STAGE_BYTES,
    Axis,
    Combining,
    Curve,
    Engine,
    Layer,
    Memory,
    Pooling,
    Tensor,
    parts,
    whole_blocks,
)
from fulmine_base.errors import InputError
from fulmine_base.model import MAX_BYTES

_FILTER_SIZES = (3, 5)
# Large bricks take few cipher jobs, and small ones let a tile be small. Each is tried in turn.
_BRICK_CHANNELS = (8, 2, 1)
_BRICK_BYTES, _BRICK_WASTE = 512, 1 / 8
_SMALL_MAP_BYTES, _SMALL_MAP_CHANNELS = 32, 64
# The engine DOT fetches four filters at a time, and so cannot take the very largest.
_LARGE_KERNEL = 256
_CHUNKS_TRIED = 3

_Option = tuple[int, float, Layer, Tensor]
"""The bytes by which a tiling is too large, its cost, and the layer and its output."""


@dataclass(frozen=True)
class Estimate:
    layer: Layer
    output: Tensor
    cost: cost.Cost


@dataclass(frozen=True)
class Plan:
    tensors: Sequence[Tensor]
    estimates: Sequence[Estimate]


class _TooLargeError(InputError):
    def __init__(self, node: Node, excess: int) -> None:
        super().__init__(
            f"the layer {node.name!r} does not fit: its smallest tile is {excess:,} bytes"
            f" too large for {L1_BYTES:,} of L1 and transfers of {STAGE_BYTES:,}"
        )
        self.node = node


def plan(network: Network, bits: int) -> Plan:
    """Raises InputError, with the numbers, if the network does not fit."""
    nodes = network.nodes
    if len(nodes) - 1 > MAX_LAYERS:
        raise InputError(f"the network has {len(nodes) - 1:,} layers; the limit is {MAX_LAYERS:,}")
    weights = sum(node.weights.size for node in nodes if node.weights is not None)
    _check_flash(weights * bits // 8, bits)
    lives = Lives(nodes, network.kept)
    sizes = [whole_blocks(2 * math.prod(node.result)) for node in nodes]
    barred: set[int] = set()
    bricks = list(_BRICK_CHANNELS)
    chosen: dict[Hashable, _Option] = {}
    while True:
        in_l1 = lives.in_l1(sizes, barred)
        # Bricks will add a little to the sizes, but this tells which memory to plan for.
        outside = lives.outside_l1(sizes, in_l1)
        try:
            tensors, layers = _tiled(nodes, bits, bricks[0], lives, in_l1, outside, chosen)
            return _completed(nodes, tensors, layers, lives, in_l1)
        except _TooLargeError as error:
            number = nodes.index(error.node)
            if in_the_way := lives.during(number, number, in_l1):
                barred |= in_the_way.keys()
            elif len(bricks) > 1:
                del bricks[0]
            else:
                raise


def _check_flash(size: int, bits: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"the network does not fit: its {bits}-bit weights take {size:,} bytes,"
            f" and flash has {MAX_BYTES:,} for a model"
        )


def _tiled(
    nodes: list[Node],
    bits: int,
    brick_channels: int,
    lives: Lives,
    in_l1: Spans,
    outside: Spans,
    chosen: dict[Hashable, _Option],
) -> tuple[list[Tensor], list[Layer]]:
    """`chosen` remembers each search, so that another try repeats only those that differ."""
    channels, height, width = shape = nodes[0].result
    whole = Tensor(*shape, channels, height, outside[0].start)
    # A picture arrives line by line, and a signal all at once.
    tensors = [_bricked(whole, channels, height if width == 1 else 1, brick_channels)]
    if tensors[0].brick_bytes > STAGE_BYTES:
        raise InputError(f"the input is {width:,} wide, and the limit is {STAGE_BYTES // 2:,}")
    layers = []
    for number, node in enumerate(nodes[1:], 1):
        offset = IN_L1 + in_l1[number].start if number in in_l1 else outside[number].start
        whole, room = Tensor(*node.result, *node.result[:2], offset), lives.room(number, in_l1)
        read = (tensors[nodes.index(each)] for each in (node.source, node.residual) if each)
        search = number, brick_channels, whole, len(room), *read
        if search not in chosen:
            options = (
                option
                for layer in _lowerings(node, nodes, bits)
                for option in _tilings(layer, node, whole, tensors, brick_channels, len(room))
            )
            chosen[search] = min(options, key=lambda option: option[:2])
        excess, _, layer, output = chosen[search]
        if excess:
            raise _TooLargeError(node, excess)
        later = lives.during(number + 1, number, in_l1)
        layers.append(replace(layer, l1_offset=room.start, keeps_l1=int(bool(later))))
        tensors.append(output)
    return tensors, layers


def _completed(
    nodes: list[Node], tensors: list[Tensor], layers: list[Layer], lives: Lives, in_l1: Spans
) -> Plan:
    """With the places of tensors and weights, and the schedules that follow from those."""
    for number, span in lives.outside_l1([tensor.size for tensor in tensors], in_l1).items():
        tensors[number] = replace(tensors[number], offset=span.start)
    estimates, offset = [], BLOCK
    for node, layer, output in zip(nodes[1:], layers, tensors[1:], strict=True):
        best = cost.of_layer(layer, _operands(layer, node, tensors, output))
        whole = replace(
            layer, mode=best.mode, gather_harts=best.gather_harts, weights_offset=offset
        )
        estimates.append(Estimate(whole, output, best.cost))
        offset += layer.flash_bytes(tensors[layer.source], output)
    _check_flash(offset, layers[0].bits)
    return Plan(tensors, estimates)


def _operands(layer: Layer, node: Node, tensors: Sequence[Tensor], output: Tensor) -> Operands:
    residual = None if layer.residual == NO_TENSOR else tensors[layer.residual]
    turned = node.moves is not None and bool(np.ptp(node.moves[-output.width :, :2], 0).any())
    return Operands(tensors[layer.source], residual, output, turned)


def _engines(node: Node, bits: int) -> Iterator[tuple[Engine, int]]:
    """Those that may be best for the node, each with its size of filter."""
    if node.moves is not None:
        yield Engine.MOVE, 0
        return
    if node.weights is None:
        yield Engine.RESHAPE if node.reshapes else Engine.COPY, 0
        return
    _, inputs, *kernel = node.weights.shape
    on_dsp = bits == 8
    if on_dsp:
        yield Engine.DOT, 0
    if on_dsp and inputs == 1 and kernel == [DEPTHWISE_TAPS] * 2:
        yield Engine.DEPTHWISE, 0
    if node.exactness:  # The others round a sum before it is whole.
        return
    if not on_dsp or max(kernel) > 1:
        sizes = _FILTER_SIZES[: 1 + (max(kernel) > _FILTER_SIZES[0])]
        yield from ((Engine.HWCE, size) for size in sizes)
    if not on_dsp or math.prod(kernel) > _LARGE_KERNEL:
        yield Engine.CORES, 0


def _lowerings(node: Node, nodes: list[Node], bits: int) -> Iterator[Layer]:
    assert node.source
    curve = Curve.TABLE if node.curve else Curve.NONE if node.slopes is None else Curve.SLOPES
    for engine, size in _engines(node, bits):
        yield Layer(
            rows=_axis(node, 0, engine, size),
            columns=_axis(node, 1, engine, size),
            engine=engine,
            source=nodes.index(node.source),
            residual=nodes.index(node.residual) if node.residual else NO_TENSOR,
            first_channel=node.first[0],
            groups=node.groups,
            filter_size=size,
            bits=bits,
            pooling=node.pool.kind if node.pool else Pooling.NONE,
            qf=DOT_MIN_QF if engine == Engine.DOT else 0,
            combining=Combining(node.multiplies),
            residual_channel=node.residual_channel,
            curve=curve,
            exactness=node.exactness,
        )


def _axis(node: Node, axis: int, engine: Engine, filter_size: int) -> Axis:
    kernel = 1 if node.weights is None else node.weights.shape[2 + axis]
    step, skip = node.stride[axis], 1
    if step < kernel <= filter_size:
        # HWCE has no stride. Dropping sums takes as long as filtering phases, and less flash.
        step, skip = 1, step
    phases = 1 if engine in (Engine.DOT, Engine.DEPTHWISE) else min(step, kernel)
    span = parts(kernel, phases)
    pieces = parts(span, filter_size or span)
    pool = node.pool
    return Axis(
        node.first[1 + axis],
        step,
        phases,
        pieces,
        parts(span, pieces),
        skip,
        node.shape[1 + axis],
        *((pool.size[axis], pool.stride[axis], pool.pad[axis]) if pool else (1, 1, 0)),
    )


def _divisors(number: int) -> list[int]:
    return [size for size in range(1, number + 1) if number % size == 0]


def _shares(number: int, exact: bool = False) -> list[int]:
    """Sizes to cut `number` into: few, and leaving little over."""
    divisors = _divisors(number)
    powers = {1 << power for power in range(0 if exact else number.bit_length())}
    if len(powers) <= len(divisors) + 1 or exact:
        powers &= {2, 4}
    return sorted({*divisors, *powers})


def _tilings(
    layer: Layer, node: Node, whole: Tensor, tensors: list[Tensor], brick_channels: int, room: int
) -> Iterator[_Option]:
    channels, height, _ = whole.shape
    outputs, inputs = channels // layer.groups, tensors[layer.source].channels // layer.groups
    heights = {parts(height, count) for count in (*range(1, 17), *_shares(height))}
    heights |= {min(height, 1 << n) for n in range(10)}

    # A tile holds part of one group, or several whole groups.
    chunks = _shares(inputs) if layer.filters else [1]
    # Each run grows in L1. An exact layer's one chunk can take less than several, which carry sums.
    runs = [chunks[-1:], chunks[:-1]] if layer.exactness and len(chunks) > 1 else [chunks]
    shapes = list(product(_shares(outputs, exact=layer.groups > 1), runs))
    shapes += [(count * outputs, [inputs]) for count in _shares(layer.groups)[1:]]
    for tile_outputs, choices in shapes:
        for tile_rows in [height] if layer.engine == Engine.RESHAPE else sorted(heights):
            output = _bricked(whole, tile_outputs, tile_rows, brick_channels)
            operands, fitting = _operands(layer, node, tensors, output), []
            tile = replace(layer, tile_rows=tile_rows, tile_outputs=tile_outputs)
            for tiled in (
                (replace(tile, tile_inputs=tile_inputs) for tile_inputs in choices)
                if node.moves is None
                else moves.chunkings(node.moves, node.shape, tile, operands.source)
            ):
                sizes, excess = buffers(tiled, operands, room)
                if excess:
                    yield excess, 0, tiled, output
                    break
                fitting.append((tiled, sizes))
            # Smaller chunks than these only make more steps.
            for tiled, sizes in fitting[-_CHUNKS_TRIED:]:
                sized = replace(tiled, **vars(sizes))
                spent = cost.of_layer(sized, operands).cost
                # Time alone would let it read maps again and again.
                yield 0, spent.seconds * spent.energy_uj, sized, output
            if not fitting and 2 * tile_outputs * tile_rows * whole.width > room:
                break


def _bricked(whole: Tensor, tile_channels: int, tile_rows: int, most_channels: int) -> Tensor:
    """The tensor, in bricks that divide the tiles in which it is written."""
    if whole.memory == Memory.L1:
        return whole
    channels, height, width = whole.shape

    def largest(limit: int, tile: int, all_: int) -> int:
        """The last brick of a tile that has all of them may be part empty."""
        spare = all_ * _BRICK_WASTE * (tile == all_)
        return next(
            size for size in range(max(1, min(limit, tile)), 0, -1) if -tile % size <= spare
        )

    if 2 * height * width <= _SMALL_MAP_BYTES and most_channels > 1:
        most_channels = _SMALL_MAP_CHANNELS
    fitting = 1 << max(0, (_BRICK_BYTES // (2 * width)).bit_length() - 1)
    across = largest(min(most_channels, fitting), tile_channels, channels)
    rows = _BRICK_BYTES // (2 * width * across)
    rows = height if height <= 2 * rows else parts(height, parts(height, max(rows, 1)))
    return Tensor(*whole.shape, across, largest(rows, tile_rows, height), whole.offset)
