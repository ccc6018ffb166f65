"""Labelled windows of scenes, and the batches that a network learns from."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fulmine.face.learner import Batch
from fulmine.face.scenes import Boxes, Plane, Scene, overlaps
from fulmine_gateway.client.faces import (
    LARGE,
    SCORE_UNIT,
    SHIFT_UNIT,
    UNIT,
    Integers,
    Pyramid,
    centre,
    normalise,
)

# By a window's overlap with a face: from here it is one, it is worth correcting, or it is none.
FACE, NEAR, OTHER = 0.6, 0.42, 0.3
_AS_BOX = [0, 1, 2, 2]
_HARD_SHARE = 0.08  # of the windows without a face
_CHUNK = 256

_Windows = tuple[NDArray[np.uint8], NDArray[np.float32]]  # and their corrections


class _Pool:
    def __init__(self) -> None:
        self._parts: list[_Windows] = []

    def add(self, windows: Integers | NDArray[np.uint8], shifts: Plane) -> None:
        if len(windows):
            self._parts.append((windows.astype(np.uint8), shifts.astype(np.float32)))

    def everything(self) -> _Windows:
        if len(self._parts) > 1:
            windows, shifts = zip(*self._parts, strict=True)
            self._parts = [(np.concatenate(windows), np.concatenate(shifts))]
        return self._parts[0]

    def draw(self, random: np.random.Generator, count: int) -> _Windows:
        windows, shifts = self.everything()
        chosen = random.integers(len(windows), size=count)
        return windows[chosen], shifts[chosen]


class Examples:
    """Windows of one size: faces, near misses, others, and others that fooled a network."""

    def __init__(self, side: int, seed: int) -> None:
        self._side = side
        self._random = np.random.default_rng(seed)
        self._faces, self._near, self._others = _Pool(), _Pool(), _Pool()
        self._hard = self._others

    def add(self, scene: Scene, pyramid: Pyramid, squares: Integers) -> None:
        if not len(squares):
            return
        windows = pyramid.sample(squares, self._side)
        places = squares / UNIT
        overlap = overlaps(places[:, _AS_BOX], scene.squares[:, _AS_BOX])
        other = overlap.max(axis=1, initial=0) < OTHER
        self._others.add(windows[other], np.zeros((other.sum(), 3)))
        if len(scene.squares):
            shifts = scene.squares[0] - places
            shifts[:, :2] += shifts[:, 2:] / 2
            shifts *= SHIFT_UNIT / SCORE_UNIT / places[:, 2:]
            face = overlap[:, 0] >= FACE
            near = (overlap[:, 0] >= NEAR) & ~face
            self._faces.add(windows[face], shifts[face])
            self._near.add(windows[near], shifts[near])

    def add_around_face(self, scene: Scene, pyramid: Pyramid, spreads: Boxes) -> None:
        """Windows that miss the subject by each of these deviations, in sides."""
        x, y, side = scene.squares[0]
        errors = self._random.normal(size=(len(spreads), 3)) * spreads[:, np.newaxis]
        sides = side * np.exp(1.3 * errors[:, 2:])
        corners = np.array([x, y]) + side * errors[:, :2] + (side - sides) / 2
        self.add(scene, pyramid, (np.hstack([corners, sides]) * UNIT).astype(np.int32))

    def harden(self, scores_of: Callable[[Integers], NDArray[np.float32]], most: int) -> None:
        """Of up to `most` windows without a face, find those that fool a network most."""
        windows, shifts = self._others.everything()
        # Whole chunks, since each new shape would be compiled anew.
        chosen = self._random.permutation(len(windows))[:most]
        chunks = np.resize(chosen, (-(-len(chosen) // _CHUNK), _CHUNK))
        scores = np.concatenate([scores_of(self._prepare(windows[chunk])) for chunk in chunks])
        hard = chunks.ravel()[scores >= np.quantile(scores, 1 - _HARD_SHARE)]
        self._hard = _Pool()
        self._hard.add(windows[hard], shifts[hard])

    def faces(self, count: int) -> Integers:
        return self._prepare(self._faces.draw(self._random, count)[0])

    def batch(self, size: int) -> Batch:
        eighth = size // 8
        pools = (self._faces, self._near, self._others, self._hard)
        counts = np.array([3, 1, 1, 3]) * eighth
        drawn = [pool.draw(self._random, n) for pool, n in zip(pools, counts, strict=True)]
        windows, shifts = (np.concatenate(part) for part in zip(*drawn, strict=True))
        windows[::2] = windows[::2, :, ::-1]
        shifts[::2, 0] *= -1
        is_face, judged, shifted = (
            np.repeat(np.array(values, np.float32), counts)
            for values in ((1, 0, 0, 0), (1, 0, 1, 1), (1, 1, 0, 0))
        )
        return Batch(self._prepare(windows), is_face, judged, shifts, shifted)

    def _prepare(self, windows: NDArray[np.uint8]) -> Integers:
        return (normalise if self._side == LARGE else centre)(windows.astype(np.int32))
