"""Posting alerts to a webhook, at least once each. The alerts table is the queue."""

import asyncio
import logging
import math
import queue
import threading
import time
from typing import Any

import httpx
from sqlalchemy import or_, update

from fulmine_base.errors import InputError
from fulmine_gateway.features.alerts import ALERTS, Alert
from fulmine_gateway.storage.database import AnyRow, Database
from fulmine_gateway.storage.schema import alerts

log = logging.getLogger(__name__)

_TIMEOUT_S = 60.0  # for a whole try, however the answer trickles in
_PARTING_S = 2.0  # what a try that is under way gets when the gateway stops
# Long enough for one try, after which another gateway may take the alert over.
_LEASE_S = _TIMEOUT_S + 30
_MAX_PAUSE_S = 300.0
_GIVE_UP_S = 24 * 3600.0
_TRIES_A_DAY = _GIVE_UP_S / (_MAX_PAUSE_S + _TIMEOUT_S)


class Webhook:
    def __init__(self, database: Database, url: str, *, is_named: bool = False) -> None:
        """A hook `is_named` if this start gave it, and did not just remember it."""
        try:
            self._url = httpx.URL(url)
        except httpx.InvalidURL:
            self._url = httpx.URL()
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise InputError("--webhook needs an http:// or https:// URL, or `off`")
        self._database = database
        # Whoever names a hook and runs the demo is trying it. Later, it may call a real carer.
        self._synthetic_since = time.time() if is_named else math.inf
        self._tls = httpx.create_ssl_context()
        self._posting: AnyRow | None = None
        self._outcome = queue.SimpleQueue[str | None]()

    def close(self) -> None:
        if self._posting and not self._settle(self._posting, _PARTING_S):
            self._record(self._posting, due=time.time())

    def step(self) -> None:
        """Post what is due, one at a time. Returns within a second, however slow the hook is."""
        deadline = time.monotonic() + 1
        while (left_s := deadline - time.monotonic()) > 0:
            if self._posting:
                self._settle(self._posting, left_s)
            elif row := self._next_due():
                self._begin(row)
            else:
                return

    def _next_due(self) -> AnyRow | None:
        now = time.time()
        # A try that is too far off was set by a clock that has been put back since.
        is_due = or_(alerts.c.due <= now, alerts.c.due > now + 2 * _MAX_PAUSE_S)
        with self._database.reading() as connection:
            return connection.execute(ALERTS.where(is_due).order_by(alerts.c.due).limit(1)).first()

    def _begin(self, row: AnyRow) -> None:
        if row.synthetic and row.created < self._synthetic_since:
            log.info("webhook: alert %d is of the demo's synthetic EEG, and is not posted", row.id)
            self._change(row, due=None)
        # Once begun, the tries are counted too, so that a leap of the clock does not end them.
        elif time.time() - row.created > _GIVE_UP_S and not 0 < row.attempts < _TRIES_A_DAY:
            log.warning("webhook: alert %d is over a day old, and is given up", row.id)
            self._change(row, due=None)
        elif self._change(row, due=time.time() + _LEASE_S, attempts=row.attempts + 1):
            self._posting = row
            # A daemon, so that a hook that hangs cannot keep the gateway from stopping.
            threading.Thread(target=asyncio.run, args=[self._post(row)], daemon=True).start()

    async def _post(self, row: AnyRow) -> None:
        """The outcome is the failure, if any. It never quotes the URL, which may be a secret."""
        try:
            body = Alert.of(row).model_dump(mode="json", exclude={"delivered", "acknowledged"})
            async with (
                asyncio.timeout(_TIMEOUT_S),
                httpx.AsyncClient(verify=self._tls, timeout=None) as client,
                client.stream("POST", self._url, json=body) as response,
            ):
                failure = None if response.is_success else f"status {response.status_code}"
        except Exception as error:
            failure = type(error).__name__
        self._outcome.put(failure)

    def _settle(self, row: AnyRow, wait_s: float) -> bool:
        """Note the outcome of the try that is under way, if it ends in time."""
        try:
            failure = self._outcome.get(timeout=wait_s)
        except queue.Empty:
            return False
        self._posting = None
        if failure:
            log.warning("webhook: alert %d was not taken: %s", row.id, failure)
            self._record(row, due=time.time() + min(2 ** min(row.attempts, 16), _MAX_PAUSE_S))
        else:
            self._record(row, due=None, delivered=time.time())
        return True

    def _record(self, row: AnyRow, **values: Any) -> None:
        with self._database.writing() as connection:
            connection.execute(update(alerts).where(alerts.c.id == row.id).values(values))

    def _change(self, row: AnyRow, **values: Any) -> bool:
        """Change an alert, unless another gateway has done so since `row` was read."""
        unchanged = update(alerts).where(alerts.c.id == row.id, alerts.c.due == row.due)
        with self._database.writing() as connection:
            return connection.execute(unchanged.values(values)).rowcount == 1
