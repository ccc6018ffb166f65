"""What routes are given: the running gateway, and checked path parameters."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Query, Request, Response
from fastapi import Path as InPath
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from fulmine_gateway.features import health
from fulmine_gateway.identity.registry import Device
from fulmine_gateway.identity.state import State
from fulmine_gateway.ingest.relay import Relay
from fulmine_gateway.storage.archive import Archive, Stream

API = "/api/v1"
STATIC = Path(__file__).with_name("static")
STREAM_PATTERN = "^[0-9a-fA-F]{16}$"


@dataclass(frozen=True)
class Context:
    state: State
    archive: Archive
    relay: Relay
    token: str = field(repr=False)
    stopping: threading.Event = field(default_factory=threading.Event)

    def obstacle(self) -> str | None:
        """Why frames cannot be stored, if they cannot."""
        return health.obstacle(self.archive.database, self.relay)


class Document(BaseModel):
    """The base of every JSON answer."""

    version: int = 1


Limit = Annotated[int, Query(ge=1, le=1000, description="The most entries on one page")]


def binary(media_type: str = "application/octet-stream") -> dict[str, Any]:
    """A route's arguments that tell OpenAPI that it answers with bytes."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


def download(file_name: str) -> dict[str, str]:
    """The header that saves an answer as a file. The name must be ours, not a user's."""
    return {"content-disposition": f'attachment; filename="{file_name}"'}


def upload(limit: int) -> Any:
    """A dependency that gives the request's body, and refuses one of more than `limit` bytes."""

    async def read(request: Request) -> bytes:
        body = bytearray()
        try:
            async for piece in request.stream():
                body += piece
                if len(body) > limit:
                    size = f"{limit >> 20} MB" if limit >> 20 else f"{limit:,} bytes"
                    raise HTTPException(413, f"this upload has at most {size}")
        except ClientDisconnect:
            raise HTTPException(400, "the upload was broken off") from None
        return bytes(body)

    return Depends(read)


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Gateway = Annotated[Context, Depends(_context)]


def _device(gateway: Gateway, name: str) -> Device:
    return gateway.archive.registry.get(name)


NamedDevice = Annotated[Device, Depends(_device)]


def _stream(
    gateway: Gateway, device: NamedDevice, stream: Annotated[str, InPath(pattern=STREAM_PATTERN)]
) -> Stream:
    return gateway.archive.stream(device.name, int(stream, 16))


NamedStream = Annotated[Stream, Depends(_stream)]
