"""Aerial surveillance: photos go into the camera, and a frame of labels comes out for each."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fulmine import nn
from fulmine.feed import Feed, Source
from fulmine.readers.photos import prepare_camera
from fulmine_base import model
from fulmine_base.cache import cached
from fulmine_base.progress import step
from fulmine_gateway.client.frames import Kind, decode_label

MODEL_KIND = model.Kind.NETWORK
FRAME_KIND: int = Kind.LABEL
PAYLOADS: Sequence[str] = ()
RESULTS = "labels"

_MODEL_FILE = "resnet18.fmdl"
# The default network takes about three seconds a frame.
_FRAMES_PER_SECOND = 0.25
_SHOWN = 3


def takes(path: Path) -> bool:
    """Photos for an unknown firmware are the face demo's, whose default needs no download."""
    return False


def feed(source: Source, scratch: Path) -> Feed:
    photos = source.path
    if photos is None:
        from fulmine.nn.samples import stock_files

        photos = scratch / "photos"
        photos.mkdir()
        for file in stock_files():
            shutil.copy(file, photos)
    camera = prepare_camera(photos, scratch / "input.camera", frames_per_second=_FRAMES_PER_SECOND)
    return Feed.of_camera(camera, source.loop, len(camera.photos))


def default_model() -> Path:
    return cached("models/aerial", [Path(nn.__file__).parent], _compile) / _MODEL_FILE


def _compile(folder: Path) -> None:
    from fulmine.nn import compiler, resnet

    with step(f"Downloading and compiling {resnet.RESNET_18}"):
        network, names = resnet.pretrained_resnet_18()
        compiled = compiler.compile_network(
            network, 8, mean=resnet.IMAGENET_MEAN, deviation=resnet.IMAGENET_DEVIATION, names=names
        )
    (folder / _MODEL_FILE).write_bytes(compiled.program.to_model().to_bytes())


def results(payload: bytes, feed: Feed) -> list[dict[str, Any]]:
    if not feed.photos:
        return []
    verdict = decode_label(payload)
    return [{"image": feed.photos[verdict.frame % len(feed.photos)].name, **verdict.ranking()}]


def summary(results: Sequence[Mapping[str, Any]]) -> str:
    shown = (
        f" {entry['image']}: {entry['names'][0] or entry['top'][0]}." for entry in results[:_SHOWN]
    )
    return f"Labels: {len(results)} frames.{''.join(shown)}"
