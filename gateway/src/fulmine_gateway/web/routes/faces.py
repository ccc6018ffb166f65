"""The faces that a device has sent, and who they are."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from PIL import Image

from fulmine_base.photo import to_png
from fulmine_gateway.features.faces.sightings import Place, Sightings
from fulmine_gateway.identity.registry import NotFoundError
from fulmine_gateway.payloads.face import Sighting, decode
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.web.context import (
    API,
    Document,
    Gateway,
    Limit,
    NamedDevice,
    NamedStream,
    binary,
)
from fulmine_gateway.web.routes.frames import Cursor, Selection, list_frames
from fulmine_gateway.web.routes.people import Enrolled, FaceEntry
from fulmine_gateway.wire.frame import Kind

router = APIRouter(prefix=f"{API}/devices/{{name}}/faces", tags=["faces"])


class FacePage(Document):
    faces: list[FaceEntry]
    next: str | None


@router.get("")
def list_faces(
    gateway: Gateway,
    device: NamedDevice,
    people: Enrolled,
    cursor: Cursor = None,
    limit: Limit = 100,
) -> FacePage:
    """The faces of the newest `limit` frames, named by who is enrolled now."""
    selection = Selection(kind=Kind.FACE, order="newest", limit=limit, cursor=cursor)
    page = list_frames(gateway, device, selection)
    sightings = Sightings(gateway.archive, people)
    names = {entry.stream for entry in page.frames}
    ids = {name: gateway.archive.stream(device.name, int(name, 16)).id for name in names}
    faces = [
        FaceEntry.of(seen)
        for entry in page.frames
        for seen in sightings.in_frame(Place(ids[entry.stream], entry.sequence))
    ]
    return FacePage(faces=faces, next=page.next)


@router.get("/{stream}/{sequence}/{face}", **binary("image/png"))
def get_face(
    gateway: Gateway,
    stream: NamedStream,
    sequence: Annotated[int, Path(ge=0, lt=2**64)],
    face: Annotated[int, Path(ge=0)],
    whole: Annotated[bool, Query(description="All of the frame's pixels, not the box")] = False,
) -> Response:
    """A face's pixels, decrypted."""
    seen = _sighting(gateway.archive, stream.device, stream.stream, sequence)
    if face >= len(seen.faces):
        raise NotFoundError(f"that frame has no face {face}")
    pixels = seen.pixels if whole else seen.crop(seen.faces[face])
    return Response(to_png(Image.fromarray(pixels)), media_type="image/png")


def _sighting(archive: Archive, device: str, stream: int, sequence: int) -> Sighting:
    frame = archive.frame(device, stream, sequence)
    if frame.kind == Kind.FACE:
        with suppress(ValueError):
            return decode(frame.payload)
    raise NotFoundError(f"frame {sequence} of that stream holds no faces")
