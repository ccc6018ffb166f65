"""Camera frames made up from portraits and backgrounds, with the boxes of their faces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from fulmine_base.photo import FRAME
from fulmine_gateway.client.faces import WINDOW_CENTRE

Boxes = NDArray[np.float64]  # rows of (x, y, width, height)
Plane = NDArray[np.floating[Any]]

WIDTHS = (30, 215)  # of a face in a scene: a little past the 32 to 200 that the cascade is for
MIN_WIDTH = 24  # of a face in its photo: the 24-net's window
TILT = 0.6  # radians to either side
_Y, _X = np.indices((FRAME, FRAME), np.float32, sparse=True)


class Picture:
    """A grey photo with its halves, so that it can be shrunk quickly and without aliasing."""

    def __init__(self, image: Image.Image) -> None:
        self.size = np.array(image.size)
        self.image = image.convert("L")
        self._octaves = [self.image]
        while min(self._octaves[-1].size) >= 32:
            self._octaves.append(self._octaves[-1].reduce(2))

    def view(self, matrix: Boxes, source: Boxes, target: Boxes, fill: int) -> Plane:
        """A frame that shows `source` at `target`; `matrix` takes its offsets to the photo's."""
        shrink = np.sqrt(abs(np.linalg.det(matrix)))
        octave = int(np.clip(np.log2(shrink) + 0.3, 0, len(self._octaves) - 1))
        affine = np.column_stack([matrix, source - matrix @ target]) / 2**octave
        image = self._octaves[octave].transform(
            (FRAME, FRAME),
            Image.Transform.AFFINE,
            affine.ravel().tolist(),
            Image.Resampling.BILINEAR,
            fillcolor=fill,
        )
        return np.asarray(image, np.float32)

    def depth(self, matrix: Boxes, source: Boxes, target: Boxes) -> Plane:
        """How far inside the photo each pixel of that view lies, in the photo's pixels."""
        affine = np.column_stack([matrix, source - matrix @ target - self.size / 2]).tolist()
        across, down = (
            size / 2 - np.abs(a * _X + (b * _Y + c))
            for size, (a, b, c) in zip(self.size.tolist(), affine, strict=True)
        )
        depths: Plane = np.minimum(across, down)
        return depths


@dataclass(frozen=True)
class Portrait:
    picture: Picture
    boxes: Boxes
    person: str


@dataclass(frozen=True)
class Scene:
    frame: NDArray[np.uint8]
    squares: Boxes  # (x, y, side) of each face's window; the first is the scene's subject


def aspect_of(portraits: Sequence[Portrait]) -> float:
    """A typical box's height over its width. Boxes that a photo's top cuts off say too little."""
    boxes = np.concatenate([portrait.boxes for portrait in portraits])
    whole = boxes[boxes[:, 1] > 0] if (boxes[:, 1] > 0).any() else boxes
    return float(np.median(whole[:, 3] / whole[:, 2]))


def windows_of(boxes: Boxes, aspect: float) -> Boxes:
    """A profile's box is narrow, so a window's side follows from the area, and not the width."""
    x, y, width, height = boxes.T
    uncut = np.where(y > 0, height, np.maximum(height, width * aspect))
    side = np.sqrt(width * uncut / aspect)
    middle = y + height - uncut * (1 - WINDOW_CENTRE / 256)
    return np.stack([x + (width - side) / 2, middle - side / 2, side], axis=1)


def overlaps(boxes: Boxes, others: Boxes) -> Boxes:
    """Intersection over union of every box with every other."""
    a, b = boxes[:, np.newaxis], others[np.newaxis]
    ends = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:])
    shared = (ends - np.maximum(a[..., :2], b[..., :2])).clip(0).prod(axis=2)
    ratios: Boxes = shared / (a[..., 2:].prod(axis=2) + b[..., 2:].prod(axis=2) - shared)
    return ratios


class Studio:
    """An endless, seeded supply of scenes."""

    def __init__(
        self, portraits: Sequence[Portrait], backgrounds: Sequence[Picture], seed: int
    ) -> None:
        self._portraits = portraits
        self._aspect = aspect_of(portraits)
        self._backgrounds = backgrounds
        self._random = np.random.default_rng(seed)
        self._noise = self._random.standard_normal((2 * FRAME, FRAME), np.float32)

    def empty(self) -> Scene:
        return Scene(self._expose(self._background()), np.empty((0, 3)))

    def with_face(self) -> Scene:
        random = self._random
        portrait = self._anyone()
        boxes = random.permutation(portrait.boxes)
        # A face that is too small to enlarge is never the subject.
        boxes = boxes[np.argsort(boxes[:, 2] < MIN_WIDTH, kind="stable")]
        windows = windows_of(boxes, self._aspect)
        centres = windows[:, :2] + windows[:, 2:] / 2
        width = math.exp(random.uniform(*np.log(WIDTHS)))
        target = random.uniform(0.46 * width, FRAME - 0.46 * width, 2)
        shrink = windows[0, 2] / width
        warp = np.array([[1, random.normal(0, 0.04)], [0, np.exp(random.normal(0, 0.06))]])
        tilt = random.normal(0, 0.15) if random.random() < 0.7 else random.uniform(-TILT, TILT)
        matrix = shrink * warp @ _turn(tilt, mirror=random.random() < 0.5)
        pixels = portrait.picture.view(matrix, centres[0], target, int(random.integers(256)))
        across, down = (target / width).tolist()
        x, y = _X / width - across, _Y / width - down
        if random.random() < 0.5:
            pixels = self._light(pixels, x, y)
        else:
            pixels = 255 * (pixels / 255) ** math.exp(random.normal(0, 0.25))
        # The photo fades out, or a network would learn that faces have straight edges around them.
        inside = portrait.picture.depth(matrix, centres[0], target) / float(windows[0, 2])
        mask = (inside / random.uniform(0.03, 0.12)).clip(0, 1)
        if random.random() < 0.5:
            # An oval from just inside the face's outline to well outside the hair.
            radius = np.hypot(x, (y + 0.1) / random.uniform(1.25, 1.45)) / random.uniform(0.5, 0.75)
            mask *= ((1 - radius) / random.uniform(0.02, 0.15) + 0.5).clip(0, 1)
        behind = self._scenery() if self._backgrounds else self._shapes()
        if random.random() < 0.15:
            behind = np.full_like(behind, random.integers(256))
        pixels = pixels * mask + behind * (1 - mask)
        sides = windows[:, 2:] / shrink
        corners = (centres - centres[0]) @ np.linalg.inv(matrix).T + target - sides / 2
        return Scene(self._expose(pixels), np.hstack([corners, sides]))

    def _anyone(self) -> Portrait:
        return self._portraits[int(self._random.integers(len(self._portraits)))]

    def _light(self, pixels: Plane, x: Plane, y: Plane) -> Plane:
        """Add light from a side, from above or through something."""
        random = self._random
        normal, uniform = random.normal, random.uniform
        gain = normal(0, 0.3) * np.tanh((x - normal(0, 0.1)) * uniform(1.5, 8))
        gain = gain + normal(0, 0.2) * np.tanh(2 * y)
        gain -= uniform(-0.2, 0.7) * np.minimum(x * x, 0.5)
        blotches = Image.fromarray(random.standard_normal((20, 20), np.float32))
        gain += uniform(0, 0.14) * np.asarray(
            blotches.resize((FRAME, FRAME), Image.Resampling.BILINEAR)
        )
        if random.random() < 0.3:
            # Deep-set eyes, or spectacles.
            eyes = ((np.abs(x) - 0.21) / 0.17) ** 2 + ((y + 0.17) / 0.11) ** 2
            gain -= uniform(0, 0.7) * (1.5 - eyes).clip(0, 1)
        shown: Plane = 255 * (pixels / 255) ** uniform(0.6, 1.4) * np.exp(gain + normal(0, 0.2))
        if random.random() < 0.25:
            # A fringe, a hat or a hand.
            angle = normal(-np.pi / 2, 1.0)
            covered = x * np.cos(angle) + y * np.sin(angle) > uniform(0.28, 0.5)
            shown[covered] = shown[covered] * 0.2 + uniform(0, 170)
        return shown.clip(0, 255)

    def _background(self) -> Plane:
        random = self._random
        kind = random.random()
        if kind < 0.06 or not self._backgrounds:
            return self._shapes()
        pixels = self._scenery()
        if kind < 0.16:
            pixels = np.where(self._shapes() > 128, pixels, self._scenery())
        elif kind < 0.28:
            pixels = (pixels + self._scenery()) * 0.7 - 50
        elif kind < 0.45:
            pixels = self._strew(pixels)
        shown: Plane = 255 * (pixels.clip(0, 255) / 255) ** math.exp(random.normal(0, 0.3))
        return 255 - shown if random.random() < 0.25 else shown

    def _strew(self, pixels: Plane) -> Plane:
        """Skin, hair and cloth without an upright face: photos of people, upside down."""
        random = self._random
        for _ in range(3):
            portrait = self._anyone()
            shrink = portrait.boxes[0, 2] / math.exp(random.uniform(math.log(60), math.log(260)))
            matrix = shrink * _turn(np.pi + random.uniform(-1.2, 1.2), mirror=random.random() < 0.5)
            place = matrix, portrait.picture.size * random.random(2), random.uniform(0, FRAME, 2)
            mask = (portrait.picture.depth(*place) / float(6 * shrink)).clip(0, 1)
            pixels = portrait.picture.view(*place, 0) * mask + pixels * (1 - mask)
        return pixels

    def _scenery(self) -> Plane:
        random = self._random
        picture = self._backgrounds[int(random.integers(len(self._backgrounds)))]
        shrink = picture.size.max() / FRAME * np.exp(random.uniform(-1.4, 0.1))
        stretch = np.diag(np.exp(random.normal(0, 0.15, 2)))
        angle = random.uniform(0, 2 * np.pi)
        if random.random() < 0.6:
            angle = random.integers(4) * np.pi / 2
        matrix = shrink * stretch @ _turn(angle, mirror=random.random() < 0.5)
        slack = np.maximum(picture.size - shrink * FRAME, 0) / 2
        source = picture.size / 2 + random.uniform(-slack, slack)
        return picture.view(matrix, source, np.full(2, FRAME / 2), int(random.integers(256)))

    def _shapes(self) -> Plane:
        """Overlapping ovals and bars of all sizes, whose statistics are much like a photo's."""
        random = self._random
        image = Image.new("L", (FRAME, FRAME), int(random.integers(256)))
        draw = ImageDraw.Draw(image)
        count = int(random.integers(30, 250))
        radii = np.sort(2.5 / random.uniform(0.03, 1, count))[::-1, np.newaxis]
        radii = radii * np.exp(random.normal(0, 0.45, (count, 2)))
        centres = random.uniform(0, FRAME, (count, 2))
        bounds = np.hstack([centres - radii, centres + radii]).tolist()
        for box, grey in zip(bounds, random.integers(256, size=count).tolist(), strict=True):
            (draw.ellipse if grey % 3 else draw.rectangle)(box, grey)
        return np.asarray(image.filter(ImageFilter.BoxBlur(random.uniform(0.5, 2))), np.float32)

    def _expose(self, pixels: Plane) -> NDArray[np.uint8]:
        random = self._random
        contrast = random.uniform(0.55, 1.3)
        pixels = pixels * contrast + 255 * (1 - contrast) * random.random() ** 2
        start = random.integers(FRAME)
        pixels = pixels + self._noise[start : start + FRAME] * random.uniform(0, 4)
        image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        if random.random() < 0.25:
            image = image.filter(ImageFilter.BoxBlur(random.uniform(0.3, 1.5)))
        return np.asarray(image)


def _turn(angle: float, *, mirror: bool) -> Boxes:
    cos, sin = np.cos(angle), np.sin(angle)
    flip = -1 if mirror else 1
    return np.array([[flip * cos, -sin], [flip * sin, cos]])
