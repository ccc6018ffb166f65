"""The acknowledgement payload: ranges of frames that the gateway has committed."""

import struct
from collections.abc import Iterable
from typing import NamedTuple

_RANGE = struct.Struct("<QQQ")

# Keeps an acknowledgement within a small node's receive buffer.
MAX_RANGES = 32


class Range(NamedTuple):
    stream: int
    first: int
    frames: int


def merge(identities: Iterable[tuple[int, int]]) -> list[Range]:
    """The fewest ranges that cover exactly these (stream, sequence) pairs."""
    ranges: list[Range] = []
    for stream, sequence in sorted(set(identities)):
        last = ranges[-1] if ranges else None
        if last and last.stream == stream and last.first + last.frames == sequence:
            ranges[-1] = Range(stream, last.first, last.frames + 1)
        else:
            ranges.append(Range(stream, sequence, 1))
    return ranges


def encode(ranges: Iterable[Range]) -> bytes:
    return b"".join(_RANGE.pack(*entry) for entry in ranges)


def decode(payload: bytes) -> list[Range]:
    if len(payload) % _RANGE.size:
        raise ValueError(f"an acknowledgement has {_RANGE.size} bytes for each range")
    return [Range(*entry) for entry in _RANGE.iter_unpack(payload)]
