"""The fleet, and the life of a device's keys."""

from bisect import bisect_right
from datetime import datetime
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import select

from fulmine_gateway.features.alerts import moment
from fulmine_gateway.features.fleet import Summary, summarize
from fulmine_gateway.storage.schema import rejections
from fulmine_gateway.web.context import API, Document, Gateway, Limit, NamedDevice
from fulmine_gateway.wire.frame import Reason

router = APIRouter(prefix=f"{API}/devices", tags=["devices"])


class DevicePage(Document):
    devices: list[Summary]
    next: str | None


class Rejection(BaseModel):
    reason: Reason
    frames: int
    last_seen: datetime


class Rejections(Document):
    rejections: list[Rejection]


@router.get("")
def list_devices(gateway: Gateway, cursor: str = "", limit: Limit = 1000) -> DevicePage:
    """Enrolled devices, by name."""
    names = gateway.archive.registry.names()
    rest = names[bisect_right(names, cursor) :]
    return DevicePage(
        devices=summarize(gateway.archive, rest[:limit]),
        next=rest[limit - 1] if len(rest) > limit else None,
    )


@router.get("/{name}")
def get_device(gateway: Gateway, device: NamedDevice) -> Summary:
    return summarize(gateway.archive, [device.name])[0]


@router.get("/{name}/rejections")
def list_rejections(gateway: Gateway, device: NamedDevice) -> Rejections:
    """How many of a device's messages were rejected, for each reason."""
    query = select(rejections).where(rejections.c.device == device.name).order_by("reason")
    return Rejections(
        rejections=[
            Rejection(reason=row.reason, frames=row.frames, last_seen=moment(row.last_seen))
            for row in gateway.archive.rows(query)
        ]
    )


@router.post("/{name}/rotate")
def rotate_keys(gateway: Gateway, device: NamedDevice) -> dict[str, Any]:
    """Make new keys and answer with the new device file. The old keys stay accepted."""
    return gateway.archive.registry.rotate(device.name)


@router.post("/{name}/retire", status_code=204)
def retire_old_keys(gateway: Gateway, device: NamedDevice) -> None:
    """End a rotation: accept only the newest keys."""
    gateway.archive.registry.retire(device.name)


@router.post("/{name}/revoke", status_code=204)
def revoke_device(gateway: Gateway, device: NamedDevice) -> None:
    """Accept nothing more from a device. Its stored frames stay readable."""
    gateway.archive.registry.revoke(device.name)


@router.post("/{name}/enrol")
def enrol_again(gateway: Gateway, device: NamedDevice) -> dict[str, Any]:
    """Take a revoked device back under new keys, and answer with its new device file."""
    return gateway.archive.registry.add(device.name)
