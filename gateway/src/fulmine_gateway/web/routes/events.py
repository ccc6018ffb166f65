"""Live updates as server-sent events.

They come from watching the database, so they also tell of what other gateways have stored.
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from sqlalchemy.exc import DBAPIError

from fulmine_gateway.features.alerts import ALERTS, Alert, moment
from fulmine_gateway.features.faces.people import People
from fulmine_gateway.features.fleet import Summary, summarize
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.schema import alerts
from fulmine_gateway.web.context import API, Context, Gateway, binary
from fulmine_gateway.web.routes.people import Enrolled

router = APIRouter(prefix=API, tags=["events"])

_INTERVAL_S = 0.4
_BEAT_S = 1.0
# A large fleet is looked at less often, so that one watcher takes this share of a core at most.
_CPU_SHARE = 0.05
# Gateways commit out of order, so a new alert need not have the highest id.
_RECENT_ALERTS = ALERTS.order_by(alerts.c.id.desc()).limit(200)


@router.get("/events", **binary("text/event-stream"))
def stream_events(request: Request, gateway: Gateway, people: Enrolled) -> StreamingResponse:
    """`devices` events list those that have changed, at first all. `alert` events have one each.

    `changed` events name lists to read again. `storage` events say that frames cannot be stored,
    or that they can again. A `beat` has the gateway's time, and comes about once a second.
    """
    events = _events(gateway, _Watcher(gateway.archive, people), request.state.is_welcome)
    headers = {"x-accel-buffering": "no"}
    return StreamingResponse(events, headers=headers, media_type="text/event-stream")


async def _events(
    gateway: Context, watcher: "_Watcher", is_welcome: Callable[[], bool]
) -> AsyncIterator[str]:
    yield "retry: 1000\n\n"
    told = None
    look_at = beat_at = 0.0
    while not gateway.stopping.is_set() and is_welcome():
        if time.monotonic() >= look_at:
            obstacle = await run_in_threadpool(gateway.obstacle)
            if obstacle != told:
                told = obstacle
                yield _event("storage", json.dumps({"storing": not obstacle, "reason": obstacle}))
            try:
                news, cost_s = await run_in_threadpool(watcher.look)
            except DBAPIError:
                return  # the client shows that it is cut off, and connects again
            if news and is_welcome():
                yield news
            look_at = time.monotonic() + cost_s / _CPU_SHARE
        if time.monotonic() >= beat_at:
            yield _event("beat", json.dumps({"time": moment(time.time()).isoformat()}))
            beat_at = time.monotonic() + _BEAT_S
        await asyncio.sleep(_INTERVAL_S)


class _Watcher:
    def __init__(self, archive: Archive, people: People) -> None:
        self._archive = archive
        self._people = people
        self._devices: dict[str, Summary] = {}
        self._alerts: set[int] | None = None
        self._lists: dict[str, object] = {}

    def look(self) -> tuple[str, float]:
        """The events since the last look, and the processor time that finding them took."""
        began = time.thread_time()
        fleet = summarize(self._archive, self._archive.registry.names())
        recent = self._archive.rows(_RECENT_ALERTS)
        lists: dict[str, object] = {
            "alerts": (recent, sum(entry.unacknowledged for entry in fleet)),
            "people": self._people.revision(),
        }
        changed = [
            entry.model_dump_json() for entry in fleet if self._devices.get(entry.device) != entry
        ]
        news = ""
        if changed or self._alerts is None:
            news += _event("devices", f"[{','.join(changed)}]")
        for row in reversed(recent):
            if self._alerts is not None and row.id not in self._alerts:
                news += _event("alert", Alert.of(row).model_dump_json())
        if stale := [name for name, old in self._lists.items() if old != lists[name]]:
            news += _event("changed", json.dumps(stale))
        self._devices = {entry.device: entry for entry in fleet}
        self._alerts = {row.id for row in recent}
        self._lists = lists
        return news, time.thread_time() - began


def _event(name: str, data: str) -> str:
    return f"event: {name}\ndata: {data}\n\n"
