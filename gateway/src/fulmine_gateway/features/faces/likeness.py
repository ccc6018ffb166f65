"""How alike two faces are by their embeddings, and when that is enough to name one.

dlib's own measure is the distance between embeddings. In grey crops it confuses strangers who
share an age, a sex and an origin, since a few such traits take up most of that distance. So each
direction is first scaled by how much people differ along it, and the likeness is then a cosine.
"""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fulmine_gateway.features.faces import embedding

Vectors = NDArray[np.float32]

# The least likeness that names a face, among a few people. docs/how-to/recognition.md has its
# effect.
_THRESHOLD, _FEW = 0.575, 20
_DOUBLING = 0.015  # this much more makes up for a stranger's twice as many chances
_PLAUSIBLE = 0.4  # two photos of one person are hardly ever less alike

# The mean embedding, and below it the matrix that evens out the directions.
WHITENING = Path(__file__).with_name("whitening.npy")
_NOISE = 0.0015  # a variance: directions in which people hardly differ are not blown up


class Match(NamedTuple):
    person: str | None  # None for someone unknown
    likeness: float  # to the nearest person, or 0 if nobody is enrolled


def fit_whitening(embeddings: bytes) -> Vectors:
    """From the faces of some hundreds of people."""
    points = _points(embeddings)
    variances, directions = np.linalg.eigh(np.cov(points.T))
    matrix = directions / np.sqrt(variances + _NOISE) @ directions.T
    return np.vstack([points.mean(axis=0), matrix]).astype(np.float32)


def vectors(embeddings: bytes) -> Vectors:
    """A unit vector for each. The product of two is their likeness."""
    whitened = (_points(embeddings) - _whitening()[0]) @ _whitening()[1:]
    return np.asarray(whitened / np.linalg.norm(whitened, axis=1, keepdims=True))


def resemble(faces: Vectors, known: Vectors) -> bool:
    """Whether each face could be the person in one of those known."""
    return bool(((faces @ known.T).max(axis=1) >= _PLAUSIBLE).all())


class Roster:
    """The embeddings of everyone's portraits, by name."""

    def __init__(self, people: Mapping[str, bytes]) -> None:
        self._vectors = vectors(b"".join(people.values()))
        self._names = [name for name, own in people.items() for _ in own[:: embedding.BYTES]]
        self._threshold = _THRESHOLD + _DOUBLING * math.log2(max(len(people) / _FEW, 1))

    def __bool__(self) -> bool:
        return bool(self._names)

    def match(self, faces: Vectors) -> list[Match]:
        if not self:
            return [Match(None, 0.0)] * len(faces)
        scores = faces @ self._vectors.T
        nearest, best = scores.argmax(axis=1), scores.max(axis=1).clip(0, 1)
        return [
            Match(self._names[index] if score >= self._threshold else None, score)
            for index, score in zip(nearest.tolist(), best.tolist(), strict=True)
        ]

    def find(self, name: str, faces: Vectors) -> Iterator[tuple[int, float]]:
        """The numbers of the faces that `match` gives this name, each with its likeness."""
        own = self._vectors[np.flatnonzero([other == name for other in self._names])]
        near = np.flatnonzero((faces @ own.T >= self._threshold).any(axis=1))
        for number, match in zip(near.tolist(), self.match(faces[near]), strict=True):
            if match.person == name:
                yield number, match.likeness


def _points(embeddings: bytes) -> Vectors:
    numbers = np.frombuffer(embeddings, embedding.NUMBER)
    return numbers.reshape(-1, embedding.LENGTH).astype(np.float32)


@cache
def _whitening() -> Vectors:
    return np.asarray(np.load(WHITENING))
