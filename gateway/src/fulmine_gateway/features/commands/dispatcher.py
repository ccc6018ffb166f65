"""Sending each device's oldest waiting command, until its status says that it has taken it."""

import time
from collections.abc import Callable, Collection

from sqlalchemy import bindparam, or_, select, update

from fulmine_gateway.features.commands.queue import KEY
from fulmine_gateway.payloads import command
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.database import AnyRow
from fulmine_gateway.storage.schema import commands

INTERVAL_S = 0.1
RETRY_S = 10.0

_ANSWER_S = 1.0  # a node that streams is not sent the same command with each acknowledgement
_OF_DEVICES = select(commands).where(
    commands.c.device.in_(bindparam("names")),
    commands.c.state == "waiting",
    commands.c.due.is_not(None),
)


class Dispatcher:
    def __init__(self, archive: Archive, send: Callable[[str, int, bytes], None]) -> None:
        self._archive = archive
        self._send = send
        self._answered: dict[str, tuple[int, float]] = {}  # by device: the counter, and when

    def step(self) -> None:
        """Send what is new, and again what has had no effect."""
        now = time.time()
        # A turn that is too far off was set by a clock that has been put back since.
        is_due = or_(commands.c.due <= now, commands.c.due > now + 2 * RETRY_S)
        if due := self._archive.rows(select(commands.c.id).where(is_due).limit(1000)):
            # Of several gateways, one gets each turn.
            claim = update(commands).where(commands.c.id.in_([row.id for row in due]), is_due)
            with self._archive.database.writing() as connection:
                rows = connection.execute(claim.values(due=now + RETRY_S).returning(commands)).all()
            for row in rows:
                if not self._was_just_answered(row):
                    self._dispatch(row)

    def answer(self, devices: Collection[str]) -> None:
        """These nodes are listening, though perhaps only until their frames are acknowledged."""
        with self._archive.database.reading() as connection:
            rows = connection.execute(_OF_DEVICES, {"names": list(devices)}).all()
        for row in rows:
            if not self._was_just_answered(row):
                self._answered[row.device] = row.counter, time.monotonic()
                self._dispatch(row)

    def _was_just_answered(self, row: AnyRow) -> bool:
        counter, when = self._answered.get(row.device, (0, 0.0))
        return counter == row.counter and time.monotonic() - when < _ANSWER_S

    def _dispatch(self, row: AnyRow) -> None:
        body = self._archive.registry.state.cipher(KEY).decrypt(row.body)
        self._send(row.device, row.kind, command.encode(row.counter, body))
