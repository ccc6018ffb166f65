"""How well faces are found. With `-m soak -s`, these print docs/how-to/face.md's figures."""

import json

import cv2
import numpy as np
import pytest
from PIL import Image

from fulmine.face import trial
from fulmine.face.scenes import Picture
from fulmine_base.photo import to_frame
from support import faces
from support.cli import fulmine
from support.faces import CASCADE, frame_of


@pytest.fixture(scope="module")
def unseen(data):
    return faces.scenery(data, share_alike=True)


@pytest.fixture(scope="module")
def clutter(unseen):
    return [Picture(Image.open(path)) for path in unseen]


@pytest.fixture(scope="module")
def left_out(data):
    return faces.left_out(data)


@pytest.mark.parametrize("width", [32, 200])
@pytest.mark.parametrize("cluttered", [False, True])
def test_people_left_out_of_training_are_found(left_out, clutter, width, cluttered):
    found = [
        case.is_found([face.box for face in CASCADE.detect(np.asarray(case.frame))])
        for case in trial.trials(left_out[0], clutter if cluttered else [], width)
    ]
    assert len(found) == 50
    assert np.mean(found) >= 0.95


def test_unseen_scenery_gives_few_false_faces(unseen):
    frames = [frame_of(view) for path in unseen for view in faces.views(path)]
    assert sum(len(CASCADE.detect(frame)) for frame in frames) <= len(frames) / 10


def _demo(folder, report):
    """The boxes in each photo, by `fulmine demo face`."""
    arguments = ("--once", "--emulator", "qemu", "--state", report.with_suffix(".state"))
    result = fulmine("demo", "face", "--input", folder, "--report", report, *arguments)
    assert result.returncode == 0, result.stderr
    boxes = {path.name: [] for path in sorted(folder.iterdir())}
    for face in json.loads(report.read_text())["faces"]:
        boxes[face["image"]].append(face["box"])
    return list(boxes.values())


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
@pytest.mark.parametrize("group", [0, 1], ids=["portraits", "snapshots"])
def test_the_demo_beside_haar(left_out, clutter, group, cluttered, folder_of, tmp_path):
    backgrounds = clutter if cluttered else []
    cases = [c for width in trial.WIDTHS for c in trial.trials(left_out[group], backgrounds, width)]
    frames = [case.frame for case in cases]
    results = {"haar": _haar(frames), "demo": _demo(folder_of(frames), tmp_path / "report")}
    for name, boxes in results.items():
        found = np.array([case.is_found(some) for case, some in zip(cases, boxes, strict=True)])
        by_width = dict(zip(trial.WIDTHS, found.reshape(7, -1).sum(axis=1).tolist(), strict=True))
        false = sum(map(len, boxes)) - found.sum()
        print(f"\n{name}: {found.sum()} of {len(found)}, {by_width}; {false} false")
    # One snapshot of the nine shows a head tilted further than the cascade is trained for.
    assert found.mean() >= (0.95, 0.85)[group]
    assert false <= len(cases) / 10


@pytest.mark.soak
def test_the_demo_beside_haar_without_faces(unseen, folder_of, tmp_path):
    frames = [to_frame(view) for path in unseen for view in faces.views(path)]
    false = sum(map(len, _demo(folder_of(frames), tmp_path / "report")))
    print(f"\nin {len(frames)} frames, demo: {false} false; haar: {sum(map(len, _haar(frames)))}")
    assert false <= len(frames) / 10
