"""The payload of a face frame: boxes, and the part of the camera's frame that holds them.

docs/how-to/face.md has the layout.
"""

import struct
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

VERSION = 1
MAX_FACES = 16
MAX_SIDE = 1024

# Version, number of faces, two reserved bytes, the frame's index, and the pixels' box.
_HEADER = struct.Struct("<BB2xI4H")
# A box, the score, two reserved bytes.
_FACE = struct.Struct("<hhHHh2x")


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Face(NamedTuple):
    box: Box  # in the camera's frame, which it may overhang
    score: int  # the log-odds of a face, times 256


@dataclass(frozen=True)
class Sighting:
    frame: int  # the camera's count of frames
    faces: tuple[Face, ...]
    corner: tuple[int, int]  # of the pixels, in the camera's frame
    pixels: NDArray[np.uint8]  # grey rows

    def crop(self, face: Face) -> NDArray[np.uint8]:
        """A face's whole box. Where it overhangs the pixels, their edge continues."""
        x, y, width, height = face.box
        rows = (np.arange(y, y + height) - self.corner[1]).clip(0, self.pixels.shape[0] - 1)
        columns = (np.arange(x, x + width) - self.corner[0]).clip(0, self.pixels.shape[1] - 1)
        return self.pixels.take(rows, axis=0).take(columns, axis=1)


def encode(sighting: Sighting) -> bytes:
    height, width = sighting.pixels.shape
    count = len(sighting.faces)
    header = _HEADER.pack(VERSION, count, sighting.frame, *sighting.corner, width, height)
    faces = b"".join(_FACE.pack(*face.box, face.score) for face in sighting.faces)
    return header + faces + sighting.pixels.tobytes()


def decode(payload: bytes) -> Sighting:
    """Raises ValueError unless the payload is whole and of this version."""
    if len(payload) < _HEADER.size or payload[0] != VERSION:
        raise ValueError(f"not a face payload of version {VERSION}")
    _, count, frame, x, y, width, height = _HEADER.unpack_from(payload)
    pixels_at = _HEADER.size + count * _FACE.size
    if not 1 <= count <= MAX_FACES or len(payload) != pixels_at + width * height:
        raise ValueError("a face payload's length does not match its header")
    rows = _FACE.iter_unpack(payload[_HEADER.size : pixels_at])
    faces = tuple(Face(Box(*row[:4]), row[4]) for row in rows)
    sides = (width, height, *(side for face in faces for side in face.box[2:]))
    if not all(1 <= side <= MAX_SIDE for side in sides):
        raise ValueError(f"a face payload's boxes have sides of 1 to {MAX_SIDE} pixels")
    pixels = np.frombuffer(payload, np.uint8, offset=pixels_at).reshape(height, width)
    return Sighting(frame, faces, (x, y), pixels)
