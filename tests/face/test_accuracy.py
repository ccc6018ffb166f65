"""How well faces are found. With `-m soak -s`, these print docs/how-to/face.md's figures."""

import cv2
import numpy as np
import pytest
from PIL import Image

from fulmine.face import trial
from fulmine.face.scenes import Picture
from fulmine_base.photo import to_frame
from support import faces
from support.faces import CASCADE, frame_of


@pytest.fixture(scope="module")
def unseen(data):
    return faces.scenery(data, share_alike=True)


@pytest.fixture(scope="module")
def clutter(unseen):
    return [Picture(Image.open(path)) for path in unseen]


@pytest.fixture(scope="module")
def left_out(data):
    return (*faces.left_out(data), faces.ordinary(data))


@pytest.mark.parametrize("width", [32, 200])
@pytest.mark.parametrize("cluttered", [False, True])
def test_people_left_out_of_training_are_found(left_out, clutter, width, cluttered):
    found = [
        case.is_found([face.box for face in CASCADE.detect(np.asarray(case.frame))])
        for case in trial.trials(left_out[0], clutter if cluttered else [], width)
    ]
    assert len(found) == 50
    assert np.mean(found) >= 0.95


@pytest.mark.parametrize("tilt", [0, -25, 25])
def test_faces_in_ordinary_photos_are_found_also_when_tilted(left_out, clutter, tilt):
    cases = list(trial.trials(left_out[2][:60], clutter, 64))
    found = 0
    for case in cases:
        middle = case.box[:2] + case.box[2:] / 2
        frame = case.frame.rotate(tilt, Image.Resampling.BILINEAR, center=tuple(middle))
        found += case.is_found([face.box for face in CASCADE.detect(np.asarray(frame))])
    print(f"\ntilted by {tilt}°: {found} of {len(cases)}")
    assert found >= 0.7 * len(cases)


def test_unseen_scenery_gives_few_false_faces(unseen):
    frames = [frame_of(view) for path in unseen for view in faces.views(path)]
    assert sum(len(CASCADE.detect(frame)) for frame in frames) <= len(frames) / 10


def _ours(frames):
    return [[face.box for face in CASCADE.detect(np.asarray(f.convert("L")))] for f in frames]


def _haar(frames):
    """OpenCV's boxes are squares that take in the ears, so they get the proportions of ours."""
    haar = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")
    return [
        [
            (x + 0.1 * side, y - 0.1 * side, 0.8 * side, 1.1 * side)
            for x, y, side, _ in haar.detectMultiScale(np.asarray(frame.convert("L")))
        ]
        for frame in frames
    ]


@pytest.mark.soak
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("cluttered", [False, True], ids=["plain", "cluttered"])
@pytest.mark.parametrize("group", [0, 1, 2], ids=["portraits", "snapshots", "ordinary"])
def test_the_cascade_beside_haar(left_out, clutter, group, cluttered):
    backgrounds, widths = clutter if cluttered else [], (40, 90) if group == 2 else trial.WIDTHS
    cases = [c for width in widths for c in trial.trials(left_out[group], backgrounds, width)]
    tally = {}
    for detector in (_ours, _haar):
        boxes = detector([case.frame for case in cases])
        found = sum(case.is_found(some) for case, some in zip(cases, boxes, strict=True))
        tally[detector] = found, sum(map(len, boxes)) - found
        print(f"\n{detector.__name__}: {found} of {len(cases)}; {tally[detector][1]} false")
    assert tally[_ours][0] >= tally[_haar][0]
    assert tally[_ours][1] <= max(tally[_haar][1] / 2, len(cases) / 50)


@pytest.mark.soak
def test_the_cascade_beside_haar_without_faces(unseen):
    frames = [to_frame(view) for path in unseen for view in faces.views(path)]
    ours, haar = (sum(map(len, detector(frames))) for detector in (_ours, _haar))
    print(f"\nfalse in {len(frames)} frames, ours: {ours}; haar: {haar}")
    assert ours < haar / 2
