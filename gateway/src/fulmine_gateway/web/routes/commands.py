"""Sending a command to a node's application, and seeing what became of it."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from fulmine_gateway.features.commands import queue
from fulmine_gateway.features.commands.queue import Command
from fulmine_gateway.payloads.command import FIRST_KIND, LAST_KIND, MAX_BODY
from fulmine_gateway.web.context import API, Document, Gateway, Limit, NamedDevice, upload

router = APIRouter(prefix=f"{API}/devices/{{name}}/commands", tags=["commands"])

_BYTES = {"requestBody": {"required": False, "content": {"application/octet-stream": {}}}}


class CommandPage(Document):
    commands: list[Command]
    next: str | None


@router.post("", status_code=201, openapi_extra=_BYTES)
def send_command(
    gateway: Gateway,
    device: NamedDevice,
    kind: Annotated[int, Query(ge=FIRST_KIND, le=LAST_KIND)],
    body: Annotated[bytes, upload(MAX_BODY)],
) -> Command:
    """Keep the request's body until the node has taken it. The application gets it once."""
    return queue.add(gateway.archive, device.name, kind, body)


@router.get("")
def list_commands(
    gateway: Gateway,
    device: NamedDevice,
    cursor: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
    limit: Limit = 100,
) -> CommandPage:
    """A device's commands, newest first."""
    found = queue.recent(gateway.archive, device.name, limit + 1, cursor)
    page = found[:limit]
    return CommandPage(commands=page, next=str(page[-1].id) if len(found) > limit else None)


@router.get("/{command}")
def get_command(
    gateway: Gateway, device: NamedDevice, command: Annotated[int, Path(ge=0, lt=2**63)]
) -> Command:
    return queue.get(gateway.archive, device.name, command)
