"""The people whom the gateway recognises."""

import io
from datetime import datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Annotated, Self

from fastapi import APIRouter, Depends, HTTPException, Query, Response
from pydantic import BaseModel, Field

from fulmine_base.photo import open_photo
from fulmine_gateway.features.alerts import moment
from fulmine_gateway.features.faces import erasure
from fulmine_gateway.features.faces.cascade import SCORE_UNIT
from fulmine_gateway.features.faces.people import (
    ConflictError,
    People,
    Person,
    clean_name,
    portrait_in,
)
from fulmine_gateway.features.faces.sightings import Seen, Sightings
from fulmine_gateway.identity.state import State
from fulmine_gateway.web.context import API, Document, Gateway, Limit, binary, upload

router = APIRouter(prefix=f"{API}/people", tags=["faces"])

MAX_UPLOAD = 32 << 20
_PATIENCE = 32  # the most frames that a list looks at itself, ahead of the background
_PREVIEWED = 100
_PHOTO_BODY = {"requestBody": {"required": True, "content": {"image/*": {}}}}


@lru_cache(maxsize=4)
def _people_in(folder: Path) -> People:
    """One object for all requests, since it keeps the files that it has opened."""
    return People(State(folder))


def people_of(gateway: Gateway) -> People:
    return _people_in(gateway.state.path)


Enrolled = Annotated[People, Depends(people_of)]


class PersonEntry(BaseModel):
    name: str
    portraits: int
    portrait_ids: list[str]

    @classmethod
    def of(cls, person: Person) -> Self:
        ids = person.portrait_ids
        return cls(name=person.name, portraits=len(ids), portrait_ids=ids)


class PersonDocument(PersonEntry, Document):
    pass


class PeopleList(Document):
    people: list[PersonEntry]


class Renaming(BaseModel):
    name: str


class FaceEntry(BaseModel):
    device: str
    path: str = Field(description="STREAM/SEQUENCE/FACE, under which the device has its image")
    received: datetime
    camera_frame: int
    box: tuple[int, int, int, int] = Field(description="x, y, width and height in that frame")
    score: float = Field(description="The detector's log-odds that it is a face")
    person: str | None = Field(description="Null for someone unknown")
    likeness: float = Field(description="To the nearest enrolled person, from 0 to 1")

    @classmethod
    def of(cls, seen: Seen) -> Self:
        return cls(
            device=seen.device,
            path=seen.path,
            received=moment(seen.received),
            camera_frame=seen.camera_frame,
            box=seen.face.box,
            score=seen.face.score / SCORE_UNIT,
            person=seen.match.person,
            likeness=round(seen.match.likeness, 3),
        )


Pending = Annotated[int, Field(description="Face frames that have not been looked at yet")]


class SightingPage(Document):
    faces: list[FaceEntry]
    next: str | None
    pending: Pending


class Deletion(Document):
    portraits: int
    frames: int = Field(description="How many stored frames show the person")
    shared: int = Field(description="How many of those also show another face")
    pending: Pending
    faces: list[FaceEntry] = Field(description=f"Of the {_PREVIEWED} least alike, those first")


class Erased(Document):
    frames: int = Field(description="How many stored frames showed the person")
    damaged: int = Field(description="Face frames that cannot be read, and were skipped")


@router.get("")
def list_people(people: Enrolled) -> PeopleList:
    """Everyone, by name."""
    return PeopleList(people=[PersonEntry.of(person) for person in people.all()])


@router.get("/{name}")
def get_person(people: Enrolled, name: str) -> PersonDocument:
    """One person."""
    return PersonDocument.of(people.get(name))


@router.patch("/{name}")
def rename_person(people: Enrolled, name: str, renaming: Renaming) -> PersonDocument:
    """Give a person another name. The answer is 409 if someone else has it."""
    try:
        return PersonDocument.of(people.rename(name, renaming.name))
    except ConflictError as error:
        raise HTTPException(409, str(error)) from None


@router.post("/{name}/photos", openapi_extra=_PHOTO_BODY)
def add_photo(
    people: Enrolled,
    name: str,
    body: Annotated[bytes, upload(MAX_UPLOAD)],
    confirm: Annotated[bool, Query(description="Also if it seems to show someone else")] = False,
) -> PersonDocument:
    """Enrol a person, or add a photo of one. The body is the photo; only the face is kept.

    The answer is 409 if the face looks like another person's, or unlike this one's.
    """
    clean_name(name)
    portraits = [portrait_in(open_photo(io.BytesIO(body), "the photo"), "the photo")]
    if not confirm and (doubts := people.doubts(name, portraits)):
        raise HTTPException(409, "; ".join(doubts))
    return PersonDocument.of(people.enrol(name, portraits))


@router.get("/{name}/portrait", **binary("image/png"))
def get_first_portrait(people: Enrolled, name: str) -> Response:
    """The face in the person's first photo."""
    return Response(people.get(name).portraits[0], media_type="image/png")


@router.get("/{name}/portraits/{portrait_id}", **binary("image/png"))
def get_portrait(people: Enrolled, name: str, portrait_id: str) -> Response:
    """The face in one of the person's photos."""
    person = people.get(name)
    return Response(person.portraits[person.index_of(portrait_id)], media_type="image/png")


@router.delete("/{name}/portraits/{portrait_id}")
def remove_portrait(people: Enrolled, name: str, portrait_id: str) -> PersonDocument:
    """Remove a portrait, unless it is the last. Stored frames stay."""
    return PersonDocument.of(people.remove_portrait(name, portrait_id))


@router.get("/{name}/sightings")
def list_sightings(
    gateway: Gateway,
    people: Enrolled,
    name: str,
    cursor: Annotated[str | None, Query(pattern="^[0-9]{1,18}$")] = None,
    limit: Limit = 100,
) -> SightingPage:
    """The person's faces in the newest `limit` frames that show them, from all devices."""
    name, sightings = people.get(name).name, Sightings(gateway.archive, people)
    before = None if cursor is None else int(cursor)
    hits = list(islice(sightings.search(name, before=before, patience=_PATIENCE), limit + 1))
    return SightingPage(
        faces=[FaceEntry.of(seen) for hit in hits[:limit] for seen in sightings.of(name, hit)],
        next=str(hits[limit - 1].id) if len(hits) > limit else None,
        pending=sightings.pending(),
    )


@router.get("/{name}/deletion")
def preview_deletion(gateway: Gateway, people: Enrolled, name: str) -> Deletion:
    """What deleting the person would take. It changes nothing."""
    sightings = Sightings(gateway.archive, people)
    plan = erasure.preview(sightings, name, shown=_PREVIEWED, patience=_PATIENCE)
    return Deletion(
        portraits=len(plan.person.portraits),
        frames=plan.frames,
        shared=plan.shared,
        pending=sightings.pending(),
        faces=[FaceEntry.of(seen) for seen in plan.least_alike],
    )


@router.delete("/{name}")
def delete_person(
    gateway: Gateway,
    people: Enrolled,
    name: str,
    keep: Annotated[
        list[str] | None, Query(description="DEVICE/PATH of a face whose frame is to stay")
    ] = None,
) -> Erased:
    """Delete a person, their portraits, and every stored frame in which they are recognised."""
    return Erased(**erasure.erase(gateway.archive, people, name, keep or ())._asdict())
