"""What routes are given: the running gateway, and checked path parameters."""

import threading
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Path, Request
from pydantic import BaseModel

from fulmine_gateway.archive import Archive, Stream
from fulmine_gateway.registry import Device
from fulmine_gateway.relay import Relay
from fulmine_gateway.state import State

API = "/api/v1"
STREAM_PATTERN = "^[0-9a-fA-F]{16}$"


@dataclass(frozen=True)
class Context:
    state: State
    archive: Archive
    relay: Relay
    token: str = field(repr=False)
    stopping: threading.Event = field(default_factory=threading.Event)


class Document(BaseModel):
    """The base of every JSON answer."""

    version: int = 1


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Gateway = Annotated[Context, Depends(_context)]


def _device(gateway: Gateway, name: str) -> Device:
    return gateway.archive.registry.get(name)


NamedDevice = Annotated[Device, Depends(_device)]


def _stream(
    gateway: Gateway, device: NamedDevice, stream: Annotated[str, Path(pattern=STREAM_PATTERN)]
) -> Stream:
    return gateway.archive.stream(device.name, int(stream, 16))


NamedStream = Annotated[Stream, Depends(_stream)]
