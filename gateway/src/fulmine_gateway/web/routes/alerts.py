"""The list of alerts, and acknowledging them."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field
from sqlalchemy import select

from fulmine_gateway.features.alerts import ALERTS, IS_OPEN, Alert, acknowledge
from fulmine_gateway.identity.registry import NotFoundError
from fulmine_gateway.storage.schema import alerts, streams
from fulmine_gateway.web.context import API, Document, Gateway, Limit

router = APIRouter(prefix=f"{API}/alerts", tags=["alerts"])


class AlertPage(Document):
    alerts: list[Alert]
    next: str | None


@router.get("")
def list_alerts(
    gateway: Gateway,
    device: str | None = None,
    acknowledged: bool | None = None,
    cursor: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
    limit: Limit = 100,
) -> AlertPage:
    """Alerts, newest first."""
    query = ALERTS.order_by(alerts.c.id.desc()).limit(limit + 1)
    if device is not None:
        query = query.where(streams.c.device == gateway.archive.registry.get(device).name)
    if acknowledged is not None:
        query = query.where(~IS_OPEN if acknowledged else IS_OPEN)
    if cursor is not None:
        query = query.where(alerts.c.id < cursor)
    found = gateway.archive.rows(query)
    page = [Alert.of(row) for row in found[:limit]]
    return AlertPage(alerts=page, next=str(page[-1].id) if len(found) > limit else None)


@router.post("/acknowledge", status_code=204)
def acknowledge_alerts(
    gateway: Gateway,
    ids: Annotated[list[Annotated[int, Field(ge=0, lt=2**63)]], Query(alias="id", max_length=1000)],
) -> None:
    """Note that someone has seen these alerts. `id` may repeat."""
    known = gateway.archive.rows(select(alerts.c.id).where(alerts.c.id.in_(ids)))
    if unknown := set(ids) - {row.id for row in known}:
        raise NotFoundError(f"there is no alert {min(unknown)}")
    acknowledge(gateway.archive, alerts.c.id.in_(ids))
