"""Where each tensor lies: in L1 or L2 if it fits there, and otherwise in FRAM.

Tensors are known by their numbers. Tensor n is made by node n, and the input is 0.
"""

import math
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence

from fulmine.nn.graph import Node
from fulmine.nn.program import (
    BLOCK,
    L1_BYTES,
    L2_BYTES,
    L2_WITH_OUTPUTS_BYTES,
    SCRATCH_BYTES,
    whole_blocks,
)
from fulmine_base.errors import InputError

# The rest of L1 is enough for tiles whose steps cost little more than the largest do.
_RESIDENT_BYTES = 40 << 10
_ORDERS_TRIED = 16

Spans = Mapping[int, range]
"""The bytes of each tensor that is in one memory."""


class Lives:
    """When each tensor is needed."""

    def __init__(self, nodes: Sequence[Node], outputs: Collection[Node]) -> None:
        numbers = {node: number for number, node in enumerate(nodes)}
        self._names = [node.name for node in nodes]
        self._ends = {0, *(numbers[node] for node in outputs)}
        outputs_bytes = whole_blocks(sum(2 * math.prod(node.result) for node in outputs))
        self._l2_bytes = min(L2_BYTES, L2_WITH_OUTPUTS_BYTES - outputs_bytes)
        self._last = list(range(len(nodes)))
        for number, node in enumerate(nodes):
            for read in filter(None, (node.source, node.residual)):
                self._last[numbers[read]] = number
        for node in outputs:
            self._last[numbers[node]] = len(nodes)

    def during(self, first: int, last: int, spans: Spans) -> dict[int, range]:
        """Those that any of these nodes must leave alone."""
        return {n: span for n, span in spans.items() if n <= last and first <= self._last[n]}

    def _fitted(
        self, order: Iterable[int], sizes: Sequence[int], ends: range, before: Spans
    ) -> dict[int, range]:
        """Each as low as those that live at the same time allow, if it can end within `ends`."""
        spans = dict(before)
        for number in order:
            alive = self.during(number, self._last[number], spans).values()
            size = sizes[number]
            offset = max(0, ends.start - size)
            for other in sorted(alive, key=lambda other: other.start):
                if offset + size > other.start:
                    offset = max(offset, other.stop)
            if offset + size in ends:
                spans[number] = range(offset, offset + size)
        return spans

    def in_l1(self, sizes: Sequence[int], barred: Collection[int]) -> Spans:
        """Those come first that live when most is needed, since L1 is to spare L2."""
        whole = {number: range(size) for number, size in enumerate(sizes)}
        needed = [sum(map(len, self.during(n, n, whole).values())) for n in whole]
        order = sorted(
            (n for n in whole if n not in self._ends and n not in barred),
            key=lambda n: (-max(needed[n : self._last[n] + 1]), -sizes[n]),
        )
        return self._fitted(order, sizes, range(_RESIDENT_BYTES + 1), {})

    def room(self, number: int, in_l1: Spans) -> range:
        """The largest part of L1 that is left for a node's buffers."""
        taken = sorted(self.during(number, number, in_l1).values(), key=lambda span: span.start)
        starts, stops = [0, *(s.stop for s in taken)], [*(s.start for s in taken), L1_BYTES]
        return max(map(range, starts, stops), key=len)

    def outside_l1(self, sizes: Sequence[int], in_l1: Spans) -> Spans:
        """L2 has the lowest offsets. Raises InputError if even FRAM is too small."""
        order = sorted((n for n in range(len(sizes)) if n not in in_l1), key=lambda n: -sizes[n])
        first = self._fitted(order, sizes, range(self._l2_bytes + 1), {})
        shortfalls = []
        for _ in range(_ORDERS_TRIED):
            rest = (number for number in order if number not in first)
            spans = self._fitted(rest, sizes, range(L2_BYTES + BLOCK, sys.maxsize), first)
            worst = max(order, key=lambda number: spans[number].stop)
            if spans[worst].stop <= SCRATCH_BYTES:
                return spans
            largest = max(self.during(worst, self._last[worst], spans), key=sizes.__getitem__)
            shortfalls.append((spans[worst].stop, self._names[largest]))
            # The gaps are too wide. Give up L2's head start, and then let the highest go first.
            order = order if first else [worst, *(number for number in order if number != worst)]
            first = {}
        size, name = min(shortfalls)
        raise InputError(
            f"the network does not fit: at {name!r} its partial results take {size:,} bytes,"
            f" and FRAM has {SCRATCH_BYTES:,} for them"
        )
