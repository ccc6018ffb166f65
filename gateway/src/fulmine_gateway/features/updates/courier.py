"""Sending offers and chunks. All progress is in the database, so any gateway can carry on."""

import time
from collections.abc import Callable
from functools import lru_cache, partial

from sqlalchemy import or_, select, update

from fulmine_gateway.features.commands import queue
from fulmine_gateway.features.commands.counters import reserving
from fulmine_gateway.features.updates.rollouts import advance, content
from fulmine_gateway.payloads import command
from fulmine_gateway.payloads import update as wire
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.database import AnyRow
from fulmine_gateway.storage.schema import rollouts, updates
from fulmine_gateway.storage.update_states import SILENCE_S
from fulmine_gateway.wire.frame import Kind

INTERVAL_S = 0.1

_BURST_BYTES = 12 * wire.CHUNK_BYTES
_RUNNING = select(rollouts.c.id).where(rollouts.c.state == "running")
_PENDING = select(updates, *rollouts.c["target", "size", "sha256"]).join_from(updates, rollouts)


class Courier:
    def __init__(self, archive: Archive, send: Callable[[str, int, bytes], None]) -> None:
        self._archive = archive
        self._send = send
        self._content = lru_cache(maxsize=4)(partial(content, archive))

    def step(self) -> None:
        for (rollout,) in self._archive.rows(_RUNNING):
            with self._archive.database.writing() as connection:
                advance(connection, rollout, time.time())
        now = time.time()
        # A turn that is too far off was set by a clock that has been put back since.
        is_due = or_(updates.c.due <= now, updates.c.due > now + 2 * SILENCE_S)
        for row in self._archive.rows(_PENDING.where(is_due).limit(100)):
            if self._claim(row):
                self._serve(row)

    def _claim(self, row: AnyRow) -> bool:
        """Put off the next turn, unless a report or another gateway has come in between."""
        unchanged = update(updates).where(updates.c.id == row.id, updates.c.due == row.due)
        with self._archive.database.writing() as connection:
            return connection.execute(unchanged.values(due=time.time() + SILENCE_S)).rowcount == 1

    def _serve(self, row: AnyRow) -> None:
        burst = self._commands(row)
        with reserving(self._archive, row.device, len(burst)) as (connection, counters):
            if queue.count_waiting(connection, row.device):
                return  # after these counters, the node would refuse that command's
        for counter, (kind, body) in zip(counters, burst, strict=True):
            self._send(row.device, kind, command.encode(counter, body))

    def _commands(self, row: AnyRow) -> list[tuple[Kind, bytes]]:
        """Chunks in answer to a report that asks for them; after a silence, the offer again."""
        is_answer = row.state == "receiving" and row.due == row.heard
        file = self._content(row.rollout_id) if is_answer else b""
        offsets = range(row.offset, min(row.offset + _BURST_BYTES, len(file)), wire.CHUNK_BYTES)
        if not offsets:
            return [(Kind.OFFER, wire.offer(row.id, row.target, row.size, row.sha256))]
        pieces = ((at, file[at : at + wire.CHUNK_BYTES]) for at in offsets)
        return [
            (Kind.CHUNK, wire.chunk(row.id, at, data, wants_report=at == offsets[-1]))
            for at, data in pieces
        ]
