"""The state of each enrolled device."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import func, select

from fulmine_base.errors import InputError
from fulmine_gateway.features.alerts import count_open, moment
from fulmine_gateway.identity.registry import Device, Registry
from fulmine_gateway.payloads.status import Status
from fulmine_gateway.storage.archive import Archive, Counters
from fulmine_gateway.storage.database import AnyRow
from fulmine_gateway.storage.schema import commands, devices, streams

_STREAMING_S = 10
_IDLE_S = 150  # a running node sends its status every minute

_NAMES_PER_QUERY = 1000

DeviceState = Literal["new", "streaming", "idle", "offline", "revoked", "damaged"]

_LATEST_STATUS = (
    select(streams.c.status)
    .where(streams.c.device == devices.c.name, streams.c.status.is_not(None))
    .order_by(streams.c.first_seen.desc(), streams.c.id.desc())
    .limit(1)
    .scalar_subquery()
    .label("status")
)
_COMMANDS_WAITING = (
    select(func.count())
    .where(commands.c.device == devices.c.name, commands.c.state == "waiting")
    .scalar_subquery()
    .label("commands_waiting")
)
_FLEET = select(devices, _LATEST_STATUS, _COMMANDS_WAITING)


class Summary(BaseModel):
    version: int = 1
    device: str
    state: DeviceState
    stored: int
    deleted: int = Field(description="Stored frames that retention or an erasure has removed")
    duplicates: int
    rejected: int
    missing: int = Field(description="Holes in the sequences of all its streams")
    unusable: int = Field(description="Stored frames whose payload is malformed")
    unacknowledged: int = Field(description="Alerts that nobody has acknowledged")
    last_seen: datetime | None = Field(description="When its last authentic frame came")
    keys: Literal["current", "rotating", "rotated"] = Field(
        description="With two accepted key sets: `rotated` if its last frame used the newer one"
    )
    status: Status | None = Field(description="Its latest status frame")
    commands_waiting: int


def summarize(archive: Archive, names: Sequence[str]) -> list[Summary]:
    rows: dict[str, AnyRow] = {}
    for at in range(0, len(names), _NAMES_PER_QUERY):
        wanted = devices.c.name.in_(names[at : at + _NAMES_PER_QUERY])
        rows |= {r.name: r for r in archive.rows(_FLEET.where(wanted))}
    alerts = count_open(archive)
    return [_summary(archive.registry, name, rows.get(name), alerts.get(name, 0)) for name in names]


def _summary(registry: Registry, name: str, row: AnyRow | None, alerts: int) -> Summary:
    try:
        device = registry.get(name)
    except InputError:  # one bad file must not hide the fleet; the log has the cause
        device = Device(name, ())
    last_seen = row.last_seen if row else None
    uses_newest = row is not None and row.generation == len(device.generations) - 1
    return Summary(
        device=device.name,
        state=_state(device, last_seen),
        last_seen=moment(last_seen) if last_seen else None,
        keys="current" if len(device.accepted) < 2 else "rotated" if uses_newest else "rotating",
        deleted=row.deleted if row else 0,
        unacknowledged=alerts,
        status=row.status if row else None,
        commands_waiting=row.commands_waiting if row else 0,
        **asdict(Counters.of(row)),
    )


def _state(device: Device, last_seen: float | None) -> DeviceState:
    if not device.generations:
        return "damaged"
    if device.revoked:
        return "revoked"
    if last_seen is None:
        return "new"
    silence = abs(time.time() - last_seen)  # a date in the future is from a wrong clock
    return "streaming" if silence < _STREAMING_S else "idle" if silence < _IDLE_S else "offline"
