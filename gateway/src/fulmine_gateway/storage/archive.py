"""Reading what devices have sent."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any, Self

from sqlalchemy import ColumnElement, TextClause, and_, exists, literal, or_, select

from fulmine_base.errors import FulmineError
from fulmine_gateway.identity.registry import NotFoundError, Registry
from fulmine_gateway.identity.state import State
from fulmine_gateway.storage.database import AnyRow, AnySelect, Database
from fulmine_gateway.storage.schema import NOT_EEG, devices, frames, streams
from fulmine_gateway.wire import frame
from fulmine_gateway.wire.frame import Frame, FrameError, KeySet, Kind, stream_name

log = logging.getLogger(__name__)

_PAGE = 256


class DamagedError(FulmineError):
    """A stored frame is no longer the one that was received."""


@dataclass(frozen=True)
class Counters:
    """Totals since enrolment; retention does not lower them."""

    stored: int = 0
    duplicates: int = 0
    rejected: int = 0
    missing: int = 0
    unusable: int = 0  # stored, but the payload is malformed

    @classmethod
    def of(cls, row: AnyRow | None) -> Self:
        return cls(*(getattr(row, entry.name) for entry in fields(cls))) if row else cls()


@dataclass(frozen=True)
class Stream:
    id: int
    device: str
    stream: int
    length: int
    stored: int
    first_seen: float
    started: float
    status: dict[str, Any] | None
    synthetic: bool
    deleted: int

    @property
    def missing(self) -> int:
        return self.length - self.stored


STREAMS = select(*(streams.c[entry.name] for entry in fields(Stream)))


def of_kind(kind: int) -> ColumnElement[bool]:
    # The databases use a partial index only if the query spells out its condition.
    return frames.c.kind == kind if kind == Kind.EEG else and_(frames.c.kind == kind, NOT_EEG)


def holds(*conditions: ColumnElement[bool] | TextClause) -> ColumnElement[bool]:
    """For `Archive.streams`: the stream has such a frame."""
    return exists().where(frames.c.stream_id == streams.c.id, *conditions)


class Archive:
    def __init__(self, registry: Registry, database: Database) -> None:
        self.registry = registry
        self.database = database

    @classmethod
    @contextmanager
    def open(cls, state: State, url: str | None = None) -> Iterator[Self]:
        """The archive at `url`, or else the one that the folder was last served with."""
        database = Database(state, url or state.remembered().get("database"))
        try:
            yield cls(Registry(state), database)
        finally:
            database.close()

    def rows(self, query: AnySelect) -> Sequence[AnyRow]:
        with self.database.reading() as connection:
            return connection.execute(query).all()

    def row(self, query: AnySelect) -> AnyRow | None:
        return next(iter(self.rows(query.limit(1))), None)

    def counters(self, device: str) -> Counters:
        return Counters.of(self.row(select(devices).where(devices.c.name == device)))

    def streams(
        self,
        device: str,
        *conditions: ColumnElement[bool],
        newest_first: bool = False,
        after: Stream | None = None,
        limit: int | None = None,
    ) -> list[Stream]:
        """A device's streams, in the order in which it began them."""
        query = STREAMS.where(streams.c.device == device, *conditions).limit(limit)
        seen, row_id = streams.c.first_seen, streams.c.id
        if after and newest_first:
            query = query.where(seen <= after.first_seen)
            query = query.where(or_(seen < after.first_seen, row_id < after.id))
        elif after:
            query = query.where(seen >= after.first_seen)
            query = query.where(or_(seen > after.first_seen, row_id > after.id))
        order = (seen.desc(), row_id.desc()) if newest_first else (seen, row_id)
        return [Stream(*row) for row in self.rows(query.order_by(*order))]

    def find_stream(self, device: str, stream: int) -> Stream | None:
        row = self.row(STREAMS.where(streams.c.device == device, streams.c.stream == stream))
        return Stream(*row) if row else None

    def stream(self, device: str, stream: int) -> Stream:
        found = self.find_stream(device, stream)
        if found is None:
            raise NotFoundError(f"{device} has sent no stream {stream_name(stream)}")
        return found

    def frame(self, device: str, stream: int, sequence: int) -> Frame:
        """One frame, decrypted."""
        identity = (
            frames.c.stream_id == self.stream(device, stream).id,
            frames.c.sequence == sequence,
        )
        row = self.row(select(frames.c.generation, frames.c.data).where(*identity))
        if row is None:
            raise NotFoundError(f"frame {sequence} of that stream is not stored")
        return self.unseal(device, *row)

    def payloads(self, device: str, stream: int, kind: int | None = None) -> Iterator[Frame]:
        """A stream's usable frames, decrypted, in the order of their sequence numbers."""
        found = self.find_stream(device, stream)
        if found is None:
            return
        query = (
            select(frames.c.sequence, frames.c.generation, frames.c.data)
            .where(frames.c.stream_id == found.id, frames.c.usable)
            .where(literal(True) if kind is None else of_kind(kind))
            .order_by(frames.c.sequence)
            .limit(_PAGE)
        )
        page = self.rows(query)
        while page:
            for row in page:
                try:
                    yield self.unseal(device, row.generation, row.data)
                except DamagedError as error:
                    log.warning("skipped frame %d: %s", row.sequence, error)
            page = self.rows(query.where(frames.c.sequence > page[-1].sequence))

    def unseal(self, device: str, generation: int, data: bytes) -> Frame:
        """Verify a stored frame once more, and decrypt it."""
        keys = self._keys(device, generation)
        try:
            return frame.unseal(device, keys, data)
        except (FrameError, TypeError):  # in SQLite, damage can also change a value's type
            raise DamagedError(
                f"a stored frame of {device} is damaged: it does not match its tag"
            ) from None

    def _keys(self, device: str, generation: int) -> KeySet:
        generations = self.registry.get(device).generations
        if generation not in range(len(generations)):
            raise DamagedError(f"a stored frame of {device} names keys that this folder lacks")
        return generations[generation].keys
