"""Each device's commands, in the order in which it gets them."""

import time
from collections.abc import Collection
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import Connection, func, insert, select, update

from fulmine_base.errors import InputError
from fulmine_gateway.features.alerts import moment
from fulmine_gateway.features.commands.counters import reserving
from fulmine_gateway.identity.registry import NotFoundError
from fulmine_gateway.payloads.command import FIRST_KIND, LAST_KIND, MAX_BODY
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.database import AnyRow
from fulmine_gateway.storage.schema import commands

MAX_WAITING = 1000
KEY = "commands.key"  # a copy of the database must not give away a body

_COMMANDS = select(*commands.c["id", "device", "kind", "size", "state", "created", "settled"])
_WAITING = commands.c.state == "waiting"


class Command(BaseModel):
    version: int = 1
    id: int
    device: str
    kind: int
    size: int = Field(description="Bytes in its body")
    state: Literal["waiting", "taken", "refused", "unknown"] = Field(
        description="`refused`: the application has no handler. `unknown`: it is not sent again."
    )
    created: datetime
    settled: datetime | None = Field(description="When the gateway learnt what became of it")


def add(archive: Archive, device: str, kind: int, body: bytes) -> Command:
    """Keep a command for a device. Its counter is fixed now, so no repeat can make it run twice."""
    if not FIRST_KIND <= kind <= LAST_KIND:
        raise InputError(f"a command's kind is {FIRST_KIND} to {LAST_KIND}, not {kind}")
    if len(body) > MAX_BODY:
        raise InputError(f"a command has at most {MAX_BODY:,} bytes")
    if archive.registry.get(device).revoked:
        raise InputError(f"{device} is revoked")
    sealed = archive.registry.state.cipher(KEY).encrypt(body)
    with reserving(archive, device, 1) as (connection, (counter,)):
        ahead, now = count_waiting(connection, device), time.time()
        if ahead >= MAX_WAITING:
            raise InputError(f"{MAX_WAITING:,} commands are waiting for {device} already")
        row = {"device": device, "counter": counter, "kind": kind, "size": len(body)}
        progress = {"state": "waiting", "created": now, "due": None if ahead else now}
        added = insert(commands).values(**row, **progress, body=sealed)
        return _describe(connection.execute(added.returning(*_COMMANDS.selected_columns)).one())


def count_waiting(connection: Connection, device: str) -> int:
    return connection.scalar(select(func.count()).where(commands.c.device == device, _WAITING)) or 0


def give_up(connection: Connection, devices: Collection[str]) -> None:
    """For nodes whose memory is taken back: they would not know a command that they have run."""
    lost = update(commands).where(commands.c.device.in_(devices), _WAITING)
    connection.execute(lost.values(state="unknown", settled=time.time(), due=None, body=None))


def get(archive: Archive, device: str, number: int) -> Command:
    row = archive.row(_COMMANDS.where(commands.c.device == device, commands.c.id == number))
    if row is None:
        raise NotFoundError(f"{device} has no command {number}")
    return _describe(row)


def recent(archive: Archive, device: str, limit: int, before: int | None = None) -> list[Command]:
    query = _COMMANDS.where(commands.c.device == device).order_by(commands.c.id.desc()).limit(limit)
    rows = archive.rows(query if before is None else query.where(commands.c.id < before))
    return [_describe(row) for row in rows]


def _describe(row: AnyRow) -> Command:
    times = {"created": moment(row.created), "settled": row.settled and moment(row.settled)}
    return Command.model_validate(row._asdict() | times)
