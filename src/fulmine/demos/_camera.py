"""Attaching a user's photos to the camera, for the demos that use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fulmine.demos import Feed
from fulmine.inputs.photos import Photo, prepare_camera


@dataclass(frozen=True)
class PhotoFeed(Feed):
    photos: Sequence[Photo] = ()
    """The camera's frame n shows `photos[n % len(photos)]`."""


def camera_feed(
    source: Path, scratch: Path, *, loop: bool, frames_per_second: float = 1
) -> PhotoFeed:
    camera = prepare_camera(source, scratch / "input.camera", frames_per_second=frames_per_second)
    return PhotoFeed(
        {"camera": camera.path, "camera_loop": loop},
        camera.notes,
        photos=camera.photos,
    )
