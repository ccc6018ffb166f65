"""Alerts, as the API and the webhook show them."""

import time
from datetime import UTC, datetime
from typing import Any, Self

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, func, select, update

from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.database import AnyRow
from fulmine_gateway.storage.schema import alerts, streams
from fulmine_gateway.wire.frame import stream_name

_OF_STREAM = streams.c["device", "stream", "synthetic", "started", "status"]
ALERTS = select(alerts, *_OF_STREAM).join_from(alerts, streams)
IS_OPEN = alerts.c.acknowledged.is_(None)


def moment(unix_s: float) -> datetime:
    return datetime.fromtimestamp(unix_s, UTC)


def is_real_time(status: dict[str, Any] | None) -> bool:
    """Whether a stream with this status keeps the wall's pace, so that it has clock times."""
    return not (status and status.get("full_speed"))


class Alert(BaseModel):
    version: int = 1
    id: int
    kind: str
    device: str
    stream: str
    t_s: float = Field(description="Seconds into the stream's recording")
    synthetic: bool = Field(description="It comes from the demo's made-up EEG")
    onset: datetime | None = Field(description="The wall time of `t_s`; null at full speed")
    created: datetime
    delivered: datetime | None = Field(description="When the webhook took it")
    acknowledged: datetime | None = Field(description="When someone first said that they saw it")

    @classmethod
    def of(cls, row: AnyRow) -> Self:
        onset = min(row.started + row.position, row.created)
        return cls(
            id=row.id,
            kind=row.kind,
            device=row.device,
            stream=stream_name(row.stream),
            t_s=row.position,
            synthetic=row.synthetic,
            onset=moment(onset) if is_real_time(row.status) else None,
            created=moment(row.created),
            delivered=row.delivered and moment(row.delivered),
            acknowledged=row.acknowledged and moment(row.acknowledged),
        )


def acknowledge(archive: Archive, which: ColumnElement[bool]) -> None:
    with archive.database.writing() as connection:
        connection.execute(update(alerts).where(which, IS_OPEN).values(acknowledged=time.time()))


def count_open(archive: Archive) -> dict[str, int]:
    """How many alerts nobody has acknowledged, for each device that has any."""
    query = select(streams.c.device, func.count()).join_from(alerts, streams).where(IS_OPEN)
    return {row[0]: row[1] for row in archive.rows(query.group_by(streams.c.device))}
