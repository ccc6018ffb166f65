"""The people whom the gateway recognises."""

import io
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Self

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, Field

from fulmine_base.photo import open_photo
from fulmine_gateway.features.faces.erasure import erase
from fulmine_gateway.features.faces.people import People, Person, clean_name, portrait_in
from fulmine_gateway.identity.state import State
from fulmine_gateway.web.context import API, Document, Gateway, binary, upload

router = APIRouter(prefix=f"{API}/people", tags=["faces"])

MAX_UPLOAD = 32 << 20
_PHOTO_BODY = {"requestBody": {"required": True, "content": {"image/*": {}}}}


@lru_cache(maxsize=4)
def _people_in(folder: Path) -> People:
    """One object for all requests, since it keeps what it has worked out from the portraits."""
    return People(State(folder))


def people_of(gateway: Gateway) -> People:
    return _people_in(gateway.state.path)


Enrolled = Annotated[People, Depends(people_of)]


class PersonEntry(BaseModel):
    name: str
    portraits: int

    @classmethod
    def of(cls, person: Person) -> Self:
        return cls(name=person.name, portraits=len(person.portraits))


class PersonDocument(PersonEntry, Document):
    pass


class PeopleList(Document):
    people: list[PersonEntry]


class Erased(Document):
    frames: int = Field(description="How many stored frames showed the person")
    damaged: int = Field(description="Face frames that cannot be read, and were skipped")


@router.get("")
def list_people(people: Enrolled) -> PeopleList:
    """Everyone, by name."""
    return PeopleList(people=[PersonEntry.of(person) for person in people.all()])


@router.post("/{name}/photos", openapi_extra=_PHOTO_BODY)
def add_photo(
    people: Enrolled, name: str, body: Annotated[bytes, upload(MAX_UPLOAD)]
) -> PersonDocument:
    """Enrol a person, or add a photo of one. The body is the photo; only the face is kept."""
    clean_name(name)
    portrait = portrait_in(open_photo(io.BytesIO(body), "the photo"), "the photo")
    return PersonDocument.of(people.enrol(name, [portrait]))


@router.get("/{name}/portrait", **binary("image/png"))
def get_portrait(people: Enrolled, name: str) -> Response:
    """The face in the person's first photo."""
    return Response(people.get(name).portraits[0], media_type="image/png")


@router.delete("/{name}")
def delete_person(gateway: Gateway, people: Enrolled, name: str) -> Erased:
    """Delete a person, their portraits, and every stored frame in which they are recognised."""
    return Erased(**erase(gateway.archive, people, name)._asdict())
