"""A device's streams, and the frames that each is missing."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field
from sqlalchemy import select

from fulmine_gateway.features.alerts import moment
from fulmine_gateway.features.eeg.recording import has_eeg
from fulmine_gateway.payloads.status import Status
from fulmine_gateway.storage.archive import holds
from fulmine_gateway.storage.schema import POSITIONED, gaps
from fulmine_gateway.web.context import (
    API,
    STREAM_PATTERN,
    Document,
    Gateway,
    Limit,
    NamedDevice,
    NamedStream,
)
from fulmine_gateway.wire.frame import stream_name

router = APIRouter(prefix=f"{API}/devices/{{name}}/streams", tags=["streams"])


class StreamEntry(BaseModel):
    stream: str
    started: datetime = Field(description="The latest time at which it can have begun")
    stored: int
    deleted: int
    missing: int
    has_eeg: bool
    synthetic: bool = Field(description="It holds the demo's made-up EEG")
    status: Status | None


class StreamPage(Document):
    streams: list[StreamEntry]
    next: str | None


class Gap(BaseModel):
    first: int
    last: int


class GapPage(Document):
    gaps: list[Gap]
    next: str | None


@router.get("")
def list_streams(
    gateway: Gateway,
    device: NamedDevice,
    cursor: Annotated[str | None, Query(pattern=STREAM_PATTERN)] = None,
    limit: Limit = 100,
    eeg: Annotated[bool, Query(description="Only those that hold EEG")] = False,
) -> StreamPage:
    """Streams, newest first. A node begins one at every reset."""
    archive = gateway.archive
    after = archive.stream(device.name, int(cursor, 16)) if cursor else None
    wanted = [holds(POSITIONED)] if eeg else []
    found = archive.streams(device.name, *wanted, newest_first=True, after=after, limit=limit + 1)
    page = [
        StreamEntry(
            stream=stream_name(stream.stream),
            started=moment(stream.started),
            stored=stream.stored,
            deleted=stream.deleted,
            missing=stream.missing,
            has_eeg=has_eeg(archive, stream),
            synthetic=stream.synthetic,
            status=Status(**stream.status) if stream.status else None,
        )
        for stream in found[:limit]
    ]
    return StreamPage(streams=page, next=page[-1].stream if len(found) > limit else None)


@router.get("/{stream}/gaps")
def list_gaps(
    gateway: Gateway,
    stream: NamedStream,
    cursor: Annotated[int | None, Query(ge=0, lt=2**64)] = None,
    limit: Limit = 100,
) -> GapPage:
    """Ranges of sequence numbers that have not arrived, in order."""
    query = select(gaps.c.first, gaps.c.last).where(gaps.c.stream_id == stream.id)
    if cursor is not None:
        query = query.where(gaps.c.last > cursor)
    found = gateway.archive.rows(query.order_by(gaps.c.last).limit(limit + 1))
    page = [Gap(first=first, last=last) for first, last in found[:limit]]
    return GapPage(gaps=page, next=str(page[-1].last) if len(found) > limit else None)
