"""The payload of a label frame: a classifier's best answers for one input, such as a photo.

docs/how-to/nn.md has the layout.
"""

import struct
from dataclasses import dataclass
from typing import Any, NamedTuple

VERSION = 1
MAX_LABELS = 16
MAX_NAME_BYTES = 63
CERTAIN = 32767

# Version, number of labels, two reserved bytes, the frame's index, the model's version.
_HEADER = struct.Struct("<BB2xII")
# The class, its probability, and the length of its name, which follows.
_ENTRY = struct.Struct("<HHH")


class Label(NamedTuple):
    number: int
    probability: float
    name: str  # empty if the model has no names


@dataclass(frozen=True)
class Verdict:
    frame: int  # the camera's count of frames, or for sound its start in tenths of a second
    model_version: int
    labels: tuple[Label, ...]  # the best first

    def ranking(self) -> dict[str, list[Any]]:
        """The labels as a report lists them."""
        columns = map(list, zip(*self.labels, strict=True))
        return dict(zip(("top", "probabilities", "names"), columns, strict=True))


def encode(verdict: Verdict) -> bytes:
    payload = _HEADER.pack(VERSION, len(verdict.labels), verdict.frame, verdict.model_version)
    for number, probability, name in verdict.labels:
        text = name.encode()
        payload += _ENTRY.pack(number, round(probability * CERTAIN), len(text)) + text
    return payload


def decode(payload: bytes) -> Verdict:
    """Raises ValueError unless the payload is whole and of this version."""
    if len(payload) < _HEADER.size or payload[0] != VERSION:
        raise ValueError(f"not a label payload of version {VERSION}")
    _, count, frame, model_version = _HEADER.unpack_from(payload)
    labels: list[Label] = []
    at = _HEADER.size
    while len(labels) < min(count, MAX_LABELS) and at + _ENTRY.size <= len(payload):
        number, probability, length = _ENTRY.unpack_from(payload, at)
        at += _ENTRY.size + length
        name = payload[at - length : at].decode()
        if probability > CERTAIN or length > MAX_NAME_BYTES or not name.isprintable():
            raise ValueError("a label's probability or name is out of range")
        labels.append(Label(number, probability / CERTAIN, name))
    if not labels or len(labels) != count or at != len(payload):
        raise ValueError("a label payload's length does not match its header")
    return Verdict(frame, model_version, tuple(labels))
