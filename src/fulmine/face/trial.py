"""Frames to judge a detector on. They are made more plainly than the scenes that it learns from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from fulmine.face.scenes import Boxes, Picture, Portrait, overlaps
from fulmine_base.photo import FRAME

WIDTHS = (32, 45, 64, 90, 128, 160, 200)
MATCH = 0.5  # intersection over union, within the frame


@dataclass(frozen=True)
class Trial:
    frame: Image.Image
    box: Boxes  # x, y, width and height of the face to find

    def is_found(self, boxes: Sequence[Sequence[float]]) -> bool:
        found = _visible(np.array(boxes, float).reshape(-1, 4))
        return bool((overlaps(found, _visible(self.box[np.newaxis])) >= MATCH).any())

    def is_elsewhere(self, box: Sequence[float]) -> bool:
        """Whether a box is on something else, and not just a poor fit to the face."""
        return bool(overlaps(np.array([box], float), self.box[np.newaxis]).item() < MATCH / 2)


def trials(
    portraits: Sequence[Portrait], backgrounds: Sequence[Picture], width: int
) -> Iterator[Trial]:
    """Each face at this width: its head on a background, or with none its whole photo on grey."""
    random = np.random.default_rng(width)
    for portrait in portraits:
        photo = portrait.picture.image
        scale = width / portrait.boxes[0, 2]
        box = portrait.boxes[0] * scale
        photo = photo.resize((round(photo.width * scale), round(photo.height * scale)))
        room = FRAME - box[2:]
        # A face taller than the frame loses its forehead.
        place = np.where(room > 0, random.random(2) * room, room * 0.8)
        x, y = (place - box[:2]).round().astype(int).tolist()
        if backgrounds:
            background = backgrounds[int(random.integers(len(backgrounds)))].image
            frame = ImageOps.fit(background, (FRAME, FRAME))
            frame.paste(photo, (x, y), _head(photo.size, box))
        else:
            frame = Image.new("L", (FRAME, FRAME), int(random.integers(256)))
            frame.paste(photo, (x, y))
        yield Trial(frame, np.add(box, (x, y, 0, 0)))


def _head(size: tuple[int, int], box: Boxes) -> Image.Image:
    mask = Image.new("L", size)
    margin = 0.08 * box[2:]
    ImageDraw.Draw(mask).ellipse([*(box[:2] - margin), *(box[:2] + box[2:] + margin)], 255)
    return mask.filter(ImageFilter.GaussianBlur(float(box[2]) / 50))


def _visible(boxes: Boxes) -> Boxes:
    start, end = boxes[:, :2].clip(0, FRAME), (boxes[:, :2] + boxes[:, 2:]).clip(0, FRAME)
    return np.hstack([start, end - start])
