"""Changes to a whole network that leave its outputs as they are, and make it cheaper or smaller."""

import math
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fulmine.nn import floats
from fulmine.nn.graph import Array, Network, Node
from fulmine.nn.program import SCRATCH_BYTES, parts

LARGEST_SPLIT_BYTES = 4 * SCRATCH_BYTES
"""Above this, not even a result that is made in parts could fit."""

# Beside a part there lie its source, and the smaller results of all the parts.
_PART_BYTES = SCRATCH_BYTES // 4
_CROWDED_BYTES = 0.9 * SCRATCH_BYTES


def improved(network: Network) -> Network:
    return _needed(_with_gates_as_curves(_needed(network)))


def in_parts(network: Network, may_add: bool) -> Network:
    """A copy that needs less FRAM. Adding up a filter's parts saves most, but rounds each."""
    return _needed(_with_large_results_in_parts(network.copy(), may_add))


def _needed(network: Network) -> Network:
    needed = {network.nodes[0], *network.kept}
    for node in reversed(network.nodes):
        if node in needed:
            needed.update(filter(None, (node.source, node.residual)))
    return replace(network, nodes=[node for node in network.nodes if node in needed])


def _readers(network: Network) -> Counter[Node | None]:
    read = (other for node in network.nodes for other in (node.source, node.residual))
    return Counter([*read, *network.kept])


def _replace_reads(network: Network, old: Node, new: Node) -> Network:
    for node in network.nodes:
        node.source = new if node.source is old else node.source
        node.residual = new if node.residual is old else node.residual
    outputs = [replace(each, node=new) if each.node is old else each for each in network.outputs]
    return replace(network, outputs=outputs)


def _is_pointwise(node: Node) -> bool:
    """Whether each of its values, before pooling, is one function of those that it reads there."""
    assert node.source
    in_place = node.first == (0, 0, 0) and node.stride == (1, 1)
    shapes = {other.result for other in (node.source, node.residual) if other}
    moves = node.weights is not None or node.moves is not None or shapes != {node.shape}
    alike = np.ptp(node.gain) == 0 and np.ptp(node.bias) == 0 and node.slopes is None
    return bool(in_place and alike and not moves)


def _composed(base: Node, chain: list[Node]) -> Node:
    """`base`, with all that a chain of pointwise layers does to it as its curve."""
    first = base.curve
    steps = [replace(n, shape=(1, 1, 1), gain=n.gain[:1], bias=n.bias[:1]) for n in chain]

    def curve(values: Array) -> Array:
        flat = values.reshape(1, 1, 1, -1)
        made: dict[Node | None, Array] = {base: first(flat) if first else flat}
        for node, step in zip(chain, steps, strict=True):
            scaled = floats.scaled(step, made[step.source])
            made[node] = floats.bent(step, floats.combined(step, scaled, made.get(step.residual)))
        return made[chain[-1]].reshape(values.shape)

    return replace(base, curve=curve, pool=chain[-1].pool)


def _with_gates_as_curves(network: Network) -> Network:
    """Exporters spell swish, hard-swish and GELU out as x times a function of x."""
    readers = _readers(network)
    for number, base in enumerate(network.nodes[1:], 1):
        if base.pool or base.slopes is not None or base.moves is not None:
            continue
        chain: list[Node] = []
        best, inner = 0, Counter[Node | None]()
        for node in network.nodes[number + 1 :]:
            reads = [other for other in (node.source, node.residual) if other]
            if not set(reads) <= {base, *chain} or not _is_pointwise(node):
                break
            if node.pool and not node.pool.is_small:
                break
            inner.update(reads)
            chain.append(node)
            closed = all(inner[other] == readers[other] for other in (base, *chain[:-1]))
            if closed and any(n.multiplies for n in chain) and _straightens(_composed(base, chain)):
                best = len(chain)
            if node.pool:
                break
        if best:
            nodes = [*network.nodes]
            nodes[number : number + best + 1] = [_composed(base, chain[:best])]
            fused = _replace_reads(replace(network, nodes=nodes), chain[best - 1], nodes[number])
            return _with_gates_as_curves(fused)
    return network


def _straightens(node: Node) -> bool:
    """Whether its curve bends only near zero, like those of the activation functions."""
    assert node.curve
    far = node.curve(np.outer([-1, 1], [16.0, 32, 48, 1e4]).clip(*node.bounds))
    bounded = all(math.isfinite(end) for end in node.bounds)
    slopes = np.diff(far) / np.diff([16.0, 32, 48, 1e4])
    return bounded or bool(np.ptp(slopes, axis=1).max() <= 1e-4 * abs(far[:, 0]).max())


def _bytes(node: Node) -> int:
    return 2 * math.prod(node.result)


def _channels(node: Node, span: slice, source: Node | None) -> Node:
    def cut(values: Array) -> Array:
        return values[span] if len(values) > 1 else values

    assert node.weights is not None
    count = span.stop - span.start
    return replace(
        node,
        source=source,
        shape=(count, *node.shape[1:]),
        weights=node.weights[span],
        groups=count if node.groups > 1 else 1,
        gain=cut(node.gain),
        bias=cut(node.bias),
        slopes=None if node.slopes is None else cut(node.slopes),
    )


def _crowded(network: Network) -> set[Node]:
    """The nodes at which the results that are still needed would hardly fit."""
    crowded, needed = set(), set(network.kept)
    for node in reversed(network.nodes):
        needed.update(filter(None, (node, node.source, node.residual)))
        if sum(map(_bytes, needed)) > _CROWDED_BYTES:
            crowded.add(node)
        needed.remove(node)
    return crowded


def _filters_all(node: Node) -> bool:
    return node.weights is not None and node.groups == 1


def _with_large_results_in_parts(network: Network, may_add: bool) -> Network:
    """MobileNets widen their largest maps beyond FRAM, only to filter each channel by itself.

    A few channels at a time go through both layers. If a third narrows them again, its parts are
    added up. Otherwise they are joined, which helps only if they have shrunk.
    """
    readers, crowded, nodes = _readers(network), _crowded(network), network.nodes
    for number, (wide, after) in enumerate(pairwise(nodes)):
        channels = wide.shape[0]
        depthwise = after.source is wide and after.groups == after.shape[0] == channels > 1
        if not (_filters_all(wide) and depthwise and readers[wide] == 1):
            continue
        if (
            wide.residual
            or after.residual
            or _bytes(wide) <= _PART_BYTES
            or not {wide, after} & crowded
        ):
            continue
        narrow = next((node for node in nodes[number:] if node.source is after), after)
        adds = may_add and narrow.source is after and readers[after] == 1 and _filters_all(narrow)
        adds = adds and not narrow.multiplies and 2 * math.prod(narrow.shape) <= _PART_BYTES
        if not adds and 2 * _bytes(after) > _bytes(wide):
            continue
        size = parts(channels, parts(_bytes(wide), _PART_BYTES))
        made: list[Node] = []
        for first in range(0, channels, size):
            span, so_far = slice(first, min(first + size, channels)), made[-1] if made else None
            made.append(_channels(wide, span, wide.source))
            made.append(part := _channels(after, span, made[-1]))
            if adds:
                made.append(_partial_sum(narrow, span, part, so_far, span.stop == channels))
            elif so_far:
                shape = (span.stop, *after.result[1:])
                made.append(Node(after.name, shape, so_far, residual=part, residual_channel=first))
        last = narrow if adds else after
        at = nodes.index(last)
        whole = [*nodes[:number], *nodes[number + 2 : at], *made, *nodes[at + 1 :]]
        split = _replace_reads(replace(network, nodes=whole), last, made[-1])
        return _with_large_results_in_parts(split, may_add)
    return network


def _partial_sum(node: Node, span: slice, source: Node, so_far: Node | None, is_last: bool) -> Node:
    """A filter on some of its inputs, added to what the earlier ones gave."""
    assert node.weights is not None
    weights = node.weights[:, span]
    if is_last:
        return replace(node, source=source, weights=weights, residual=so_far, residual_channel=0)
    return Node(
        node.name,
        node.shape,
        source,
        weights,
        first=node.first,
        stride=node.stride,
        gain=node.gain,
        residual=so_far or node.residual,
        residual_channel=0 if so_far else node.residual_channel,
    )
