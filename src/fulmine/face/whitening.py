"""Fits the gateway's measure of likeness to the first 700 photos of a folder with boxes.

Usage: python -m fulmine.face.whitening DIR OUT.npy
"""

import sys
from pathlib import Path

import numpy as np

from fulmine.face import dataset
from fulmine.face.scenes import Portrait, aspect_of, windows_of
from fulmine_gateway.client.faces import WINDOW_CENTRE, embedding, likeness

_PHOTOS = 700


def _embed(portrait: Portrait, aspect: float) -> bytes:
    """In the box that the cascade is taught to give."""
    x, y, side = windows_of(portrait.boxes, aspect)[0]
    top = y + side / 2 - side * aspect * WINDOW_CENTRE / 256
    pixels = np.asarray(portrait.picture.image)
    rows, columns = (
        np.arange(round(start), round(start + length)).clip(0, size - 1)
        for start, length, size in zip((top, x), (side * aspect, side), pixels.shape, strict=True)
    )
    return embedding.embed(embedding.portrait(pixels[np.ix_(rows, columns)]))


def main() -> None:
    folder, out = map(Path, sys.argv[1:])
    portraits = dataset.read_portraits(folder, print)[:_PHOTOS]
    aspect = aspect_of(portraits)
    np.save(out, likeness.fit_whitening(b"".join(_embed(each, aspect) for each in portraits)))


if __name__ == "__main__":
    main()
