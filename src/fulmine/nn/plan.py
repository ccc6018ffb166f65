"""Fitting a network to the chip: each layer's engine and tiles, and each tensor's place in FRAM."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from fulmine.nn import cost, moves
from fulmine.nn.cost import Estimate
from fulmine.nn.graph import Network, Node, Shape
from fulmine.nn.program import (
    BLOCK,
    L1_BYTES,
    MAX_LAYERS,
    NO_TENSOR,
    SCRATCH_BYTES,
    STAGE_BYTES,
    Axis,
    Combining,
    Curve,
    Engine,
    Layer,
    Pooling,
    Tensor,
    parts,
)
from fulmine_base.errors import InputError
from fulmine_base.model import MAX_BYTES

_FILTER_SIZES = (3, 5)
# Large bricks take few cipher jobs, and small ones let a tile be small. Each is tried in turn.
_BRICK_CHANNELS = (8, 2, 1)
_BRICK_BYTES = 512
_SMALL_MAP_BYTES, _SMALL_MAP_CHANNELS = 32, 64


@dataclass(frozen=True)
class Plan:
    tensors: Sequence[Tensor]
    estimates: Sequence[Estimate]


class _TooLargeError(InputError):
    pass


def plan(network: Network, bits: int) -> Plan:
    """Raises InputError, with the numbers, if the network does not fit."""
    nodes = network.nodes
    if len(nodes) - 1 > MAX_LAYERS:
        raise InputError(f"the network has {len(nodes) - 1:,} layers; the limit is {MAX_LAYERS:,}")
    weights = sum(node.weights.size for node in nodes if node.weights is not None)
    _check_flash(weights * bits // 8, bits)
    _placed(network, [Tensor(*node.result, *node.result[:2]) for node in nodes])
    for brick_channels in _BRICK_CHANNELS:
        try:
            return _plan_with(network, bits, brick_channels)
        except _TooLargeError:
            if brick_channels == _BRICK_CHANNELS[-1]:
                raise
    raise AssertionError


def _check_flash(size: int, bits: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"the network does not fit: its {bits}-bit weights take {size:,} bytes,"
            f" and flash has {MAX_BYTES:,} for a model"
        )


def _plan_with(network: Network, bits: int, brick_channels: int) -> Plan:
    nodes = network.nodes
    channels, height, width = shape = nodes[0].result
    # A picture arrives line by line, and a signal all at once.
    tensors = [_bricked(shape, channels, height if width == 1 else 1, brick_channels)]
    if tensors[0].brick_bytes > STAGE_BYTES:
        raise InputError(f"the input is {width:,} wide, and the limit is {STAGE_BYTES // 2:,}")
    estimates, offset = [], BLOCK
    for node in nodes[1:]:
        options = [
            option
            for layer in _lowerings(node, nodes, bits)
            for option in _tilings(layer, node, tensors, brick_channels)
        ]
        best = min(options, key=lambda option: (option.excess, option.energy_delay))
        if best.excess:
            raise _TooLargeError(
                f"the layer {node.name!r} does not fit: its smallest tile is {best.excess:,} bytes"
                f" too large for {L1_BYTES:,} of L1 and transfers of {STAGE_BYTES:,}"
            )
        estimates.append(replace(best, layer=replace(best.layer, weights_offset=offset)))
        tensors.append(best.output)
        offset += best.layer.flash_bytes(tensors[best.layer.source], best.output)
    _check_flash(offset, bits)
    return Plan(_placed(network, tensors), estimates)


def _lowerings(node: Node, nodes: list[Node], bits: int) -> Iterator[Layer]:
    """The layer on each engine that could run it."""
    assert node.source
    engines = [(Engine.RESHAPE if node.reshapes else Engine.COPY, 0)]
    if node.moves is not None:
        engines = [(Engine.MOVE, 0)]
    curve = Curve.TABLE if node.curve else Curve.NONE if node.slopes is None else Curve.SLOPES
    if node.weights is not None:
        sizes = _FILTER_SIZES[: 1 + (max(node.weights.shape[2:]) > _FILTER_SIZES[0])]
        engines = [*((Engine.HWCE, size) for size in sizes), (Engine.CORES, 0)]
    for engine, size in engines:
        yield Layer(
            rows=_axis(node, 0, size),
            columns=_axis(node, 1, size),
            engine=engine,
            source=nodes.index(node.source),
            residual=nodes.index(node.residual) if node.residual else NO_TENSOR,
            first_channel=node.first[0],
            groups=node.groups,
            filter_size=size,
            bits=bits,
            pooling=node.pool.kind if node.pool else Pooling.NONE,
            combining=Combining(node.multiplies),
            residual_channel=node.residual_channel,
            curve=curve,
        )


def _axis(node: Node, axis: int, filter_size: int) -> Axis:
    kernel = 1 if node.weights is None else node.weights.shape[2 + axis]
    step, skip = node.stride[axis], 1
    if step < kernel <= filter_size:
        # HWCE has no stride. Dropping sums takes as long as filtering phases, and less flash.
        step, skip = 1, step
    span = parts(kernel, step)
    pieces = parts(span, filter_size or span)
    pool = node.pool
    return Axis(
        node.first[1 + axis],
        step,
        min(step, kernel),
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
    layer: Layer, node: Node, tensors: list[Tensor], brick_channels: int
) -> Iterator[Estimate]:
    source = tensors[layer.source]
    residual = tensors[layer.residual] if node.residual else None
    channels, height, _ = node.result
    outputs, inputs = channels // layer.groups, source.channels // layer.groups
    heights = {parts(height, count) for count in (*range(1, 17), *_shares(height))}
    heights = {height} if node.reshapes else heights | {min(height, 1 << n) for n in range(10)}

    # A tile holds part of one group, or several whole groups.
    chunks = _shares(inputs) if layer.filters else [1]
    shapes = [(share, chunks) for share in _shares(outputs, exact=layer.groups > 1)]
    shapes += [(count * outputs, [inputs]) for count in _shares(layer.groups)[1:]]
    for tile_outputs, choices in shapes:
        for tile_rows in sorted(heights):
            output = _bricked(node.result, tile_outputs, tile_rows, brick_channels)
            tile = replace(layer, tile_rows=tile_rows, tile_outputs=tile_outputs)
            for tiled in (
                (replace(tile, tile_inputs=tile_inputs) for tile_inputs in choices)
                if node.moves is None
                else moves.chunkings(node.moves, node.shape, tile, source)
            ):
                option = cost.estimate(tiled, source, residual, output)
                yield option
                if option.excess:
                    break
            if option.layer.sums_bytes > L1_BYTES:
                break


def _bricked(shape: Shape, tile_channels: int, tile_rows: int, most_channels: int) -> Tensor:
    """A tensor whose bricks divide the tiles in which it is written."""
    channels, height, width = shape

    def largest(limit: int, tile: int, whole: int) -> int:
        limit = max(1, min(limit, tile))
        return next(size for size in range(limit, 0, -1) if tile % size == 0 or tile == whole)

    if 2 * height * width <= _SMALL_MAP_BYTES and most_channels > 1:
        most_channels = _SMALL_MAP_CHANNELS
    fitting = 1 << max(0, (_BRICK_BYTES // (2 * width)).bit_length() - 1)
    across = largest(min(most_channels, fitting), tile_channels, channels)
    rows = _BRICK_BYTES // (2 * width * across)
    rows = height if height <= 2 * rows else parts(height, parts(height, max(rows, 1)))
    return Tensor(*shape, across, largest(rows, tile_rows, height))


def _placed(network: Network, tensors: list[Tensor]) -> list[Tensor]:
    """The largest first, each as low as those that live at the same time allow."""
    nodes = network.nodes
    last_use = list(range(len(nodes)))
    for number, node in enumerate(nodes):
        for read in filter(None, (node.source, node.residual)):
            last_use[nodes.index(read)] = number
    for node in network.kept:
        last_use[nodes.index(node)] = len(nodes)
    placed: dict[int, Tensor] = {}
    for number in sorted(range(len(nodes)), key=lambda number: -tensors[number].size):
        alive = [placed[n] for n in placed if n <= last_use[number] and number <= last_use[n]]
        offset, size = 0, tensors[number].size
        for other in sorted(alive, key=lambda other: other.offset):
            if offset + size > other.offset:
                offset = max(offset, other.offset + other.size)
        if offset + size > SCRATCH_BYTES:
            raise InputError(
                f"the network does not fit: at {nodes[number].name!r} its partial results take"
                f" {offset + size:,} bytes, and FRAM has {SCRATCH_BYTES:,} for them"
            )
        placed[number] = replace(tensors[number], offset=offset)
    return [placed[number] for number in range(len(nodes))]
