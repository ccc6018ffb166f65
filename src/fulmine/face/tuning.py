"""Choosing a cascade's three thresholds on people and backgrounds that it did not learn from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fulmine.face import trial
from fulmine.face.scenes import Picture, Portrait, Studio
from fulmine_gateway.client.faces import SCORE_UNIT, Cascade, Pyramid

_CANDIDATES = 36  # that the 24-net may be given in an average frame, which bounds the energy
_FALSE_RATE = 0.01  # false detections in a frame
_LENIENCE = 2 * SCORE_UNIT  # of the first look, at a window that is yet to be moved
_LOWEST = -SCORE_UNIT
_FRAMES = 400  # of each kind


def tune(
    cascade: Cascade, portraits: Sequence[Portrait], backgrounds: Sequence[Picture], seed: int
) -> Cascade:
    studio = Studio(portraits, backgrounds, seed)
    empty = [studio.empty().frame for _ in range(min(_FRAMES, 40 * len(portraits)))]
    cases = [case for width in (45, 90) for case in trial.trials(portraits, backgrounds, width)]
    cases = cases[:: -(-len(cases) // _FRAMES)]

    pyramids = [Pyramid(np.asarray(case.frame)) for case in cases[::4]]
    while np.mean([len(cascade.propose(pyramid)) for pyramid in pyramids]) > _CANDIDATES:
        cascade = replace(cascade, thresholds=(cascade.thresholds[0] + SCORE_UNIT // 4, 0, 0))

    def ending_at(score: int) -> Cascade:
        return replace(cascade, thresholds=(cascade.thresholds[0], score - _LENIENCE, score))

    lenient = ending_at(_LOWEST)
    false = [face.score for frame in empty for face in lenient.detect(frame)]
    for case in cases:
        faces = lenient.detect(np.asarray(case.frame))
        false += [face.score for face in faces if case.is_elsewhere(face.box)]
    excess = sorted(false, reverse=True)[int(_FALSE_RATE * (len(empty) + len(cases))) :]
    return ending_at(excess[0] + 1 if excess else _LOWEST)
