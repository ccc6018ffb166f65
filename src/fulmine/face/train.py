"""The recipe: each network learns, meets new scenes, and learns again from its mistakes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from fulmine.face.examples import Examples
from fulmine.face.learner import Learner, Shape
from fulmine.face.scenes import Picture, Portrait, Scene, Studio, aspect_of
from fulmine_base.photo import FRAME
from fulmine_gateway.client.faces import (
    LARGE,
    SCORE_UNIT,
    SMALL,
    UNIT,
    Cascade,
    Integers,
    Pyramid,
    network,
)

# A last layer gives the score, and the corrections of a window's x, y and side. The 24-net is as
# large as fits L1 with 16-bit weights.
SMALL_PLAN = (Shape(8, 3, pool=True), Shape(16, 3), Shape(24, 3), Shape(4))
LARGE_PLAN = (Shape(16, 5, pool=True), Shape(20, 3), Shape(24, 3, pool=True), Shape(32), Shape(4))

_SMALL_STEPS = (1500, 4500, 6000, 6000)  # of each round
_LARGE_STEPS = (1000, 2000, 3000, 3000, 3000, 3000)
_SMALL_RECALL = 0.99  # of single windows on a face; several of the pyramid's lie on each
_UNTUNED = (-SCORE_UNIT, SCORE_UNIT)  # the 24-net's thresholds
_HARD = -2 * SCORE_UNIT  # a window that scores this much is also seen where it would move to
_SPREADS = np.repeat([0.03, 0.07, 0.15, 0.4], [3, 4, 2, 1])


def train(
    portraits: Sequence[Portrait],
    backgrounds: Sequence[Picture],
    *,
    seed: int,
    effort: float,
    say: Callable[[str], None],
) -> Cascade:
    """The same arguments give the same cascade on the same machine. It is yet to be tuned."""
    course = _Course(Studio(portraits, backgrounds, seed), seed, effort, say)
    untaught = Cascade((), (), round(256 * aspect_of(portraits)), (0, 0, 0))
    cascade = course.teach_large(course.teach_small(untaught))
    if not all(layer.is_exact() for layer in (*cascade.small, *cascade.large)):
        raise ArithmeticError("the trained weights could overflow on the chip; try another seed")
    return cascade


class _Course:
    def __init__(self, studio: Studio, seed: int, effort: float, say: Callable[[str], None]):
        self._studio, self._seed, self._effort, self._say = studio, seed, effort, say
        self._random = np.random.default_rng(seed)
        self._small, self._large = Examples(SMALL, seed), Examples(LARGE, seed)

    def teach_small(self, cascade: Cascade) -> Cascade:
        rounds = [self._scaled(steps) for steps in _SMALL_STEPS]
        learner = Learner(SMALL_PLAN, SMALL, sum(rounds), self._seed)
        for number, steps in enumerate(rounds):
            self._say(f"The 12-net learns: round {number + 1} of {len(rounds)}.")
            for scene, pyramid in self._scenes(faces=3000, empty=700):
                if len(scene.squares) or not number:
                    self._small.add(scene, pyramid, self._anywhere())
                else:
                    squares, outputs = cascade.scan(pyramid)
                    best = np.argsort(-outputs[:, 0], kind="stable")[:150]
                    self._small.add(scene, pyramid, squares[best])
            if number:
                self._small.harden(learner.scores, most=1_000_000)
            learner.fit(lambda: self._small.batch(256), steps)
            cascade = replace(cascade, small=learner.layers())
        scores = network.run(cascade.small, self._small.faces(4000))[0]
        return replace(cascade, thresholds=(int(np.quantile(scores, 1 - _SMALL_RECALL)), *_UNTUNED))

    def teach_large(self, cascade: Cascade) -> Cascade:
        rounds = [self._scaled(steps) for steps in _LARGE_STEPS]
        learner = Learner(LARGE_PLAN, LARGE, sum(rounds), self._seed)
        for number, steps in enumerate(rounds):
            self._say(f"The 24-net learns: round {number + 1} of {len(rounds)}.")
            for index, (scene, pyramid) in enumerate(self._scenes(faces=3000, empty=1800)):
                if len(scene.squares) and index % 10:
                    continue
                squares = cascade.propose(pyramid)
                if number:
                    scores, moved = cascade.judge(pyramid, squares)
                    hard = scores >= _HARD
                    squares = np.vstack([squares[np.argsort(-scores)[:12]], moved[hard]])
                self._large.add(scene, pyramid, squares)
            if number:
                self._large.harden(learner.scores, most=200_000)
            learner.fit(lambda: self._large.batch(128), steps)
            cascade = replace(cascade, large=learner.layers())
        return cascade

    def _anywhere(self) -> Integers:
        sides = np.exp(self._random.uniform(np.log(32), np.log(FRAME), (8, 1)))
        corners = self._random.random((8, 2)) * (FRAME - sides)
        return np.asarray(np.hstack([corners, sides]) * UNIT, np.int32)

    def _scenes(self, faces: int, empty: int) -> Iterator[tuple[Scene, Pyramid]]:
        """New scenes. Both networks get examples of each face."""
        for _ in range(self._scaled(faces)):
            scene = self._studio.with_face()
            pyramid = Pyramid(scene.frame)
            self._small.add_around_face(scene, pyramid, _SPREADS)
            self._large.add_around_face(scene, pyramid, _SPREADS)
            yield scene, pyramid
        for _ in range(self._scaled(empty)):
            scene = self._studio.empty()
            yield scene, Pyramid(scene.frame)

    def _scaled(self, count: int) -> int:
        return max(20, round(count * self._effort))
