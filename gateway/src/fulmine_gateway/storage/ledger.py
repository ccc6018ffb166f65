"""The books of one transaction: which frames are new, which are missing, and the counters."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from fulmine_gateway.storage.bulk import insert_rows, update_rows
from fulmine_gateway.storage.database import upsert
from fulmine_gateway.storage.schema import devices, frames, gaps, rejections, streams
from fulmine_gateway.wire.frame import TAG_SIZE, Header, Reason


class Arrival(NamedTuple):
    """An authentic uplink frame."""

    device: str
    header: Header
    data: bytes
    generation: int
    usable: bool
    content: Any  # what its kind read from the payload
    position: float | None


@dataclass(slots=True)
class DeviceBook:
    stored: int = 0
    duplicates: int = 0
    rejected: int = 0
    unusable: int = 0
    missing: int = 0
    last_seen: float | None = None
    generation: int | None = None
    deleted: int = 0
    command_counter: int | None = None

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(slots=True)
class StreamBook:
    id: int
    device: DeviceBook
    length: int
    stored: int


_LOCK_DEVICES = (
    select(devices)
    .where(devices.c.name.in_(bindparam("names")))
    .order_by(devices.c.name)
    .with_for_update()
)
_FIND_STREAMS = select(
    streams.c.device, streams.c.stream, streams.c.id, streams.c.length, streams.c.stored
).where(streams.c.stream.in_(bindparam("streams")))
_LAST_BEGUN = select(
    devices.c.name,
    select(func.max(streams.c.first_seen))
    .where(streams.c.device == devices.c.name)
    .scalar_subquery(),
).where(devices.c.name.in_(bindparam("names")))
_LATER_S = 0.01  # leaves room for a predecessor that a status frame moves in between
_OF_STREAM = gaps.c.stream_id == bindparam("of_stream")
_NEXT_GAP = (
    select(gaps.c.first, gaps.c.last)
    .where(_OF_STREAM, gaps.c.last >= bindparam("sequence"))
    .order_by(gaps.c.last)
    .limit(1)
)
_DELETE_GAP = delete(gaps).where(_OF_STREAM, gaps.c.last == bindparam("last"))
_STORED_FRAME = select(frames.c.data).where(
    frames.c.stream_id == bindparam("of_stream"), frames.c.sequence == bindparam("sequence")
)


class Ledger:
    """Holds its devices' rows locked, so gateways that share a database take turns on each."""

    def __init__(self, connection: Connection, names: Collection[str], now: float) -> None:
        self.connection = connection
        self.now = now
        self._devices = self._lock_devices(sorted(names))
        self._streams: dict[tuple[str, int], StreamBook] = {}
        self._new: dict[tuple[int, int], Arrival] = {}
        self._rejections: Counter[tuple[str, Reason]] = Counter()

    def open_streams(self, keys: Collection[tuple[str, int]]) -> None:
        """Load or create these (device, stream) pairs together, which is quicker than singly."""
        wanted = dict.fromkeys(key for key in keys if key not in self._streams)
        self._load_streams(wanted)
        if unknown := [key for key in wanted if key not in self._streams]:
            names = list({name for name, _ in unknown})
            # After every earlier stream, also if the clock has been set back.
            found = self.connection.execute(_LAST_BEGUN, {"names": names})
            seen = {name: max(self.now, (last or 0) + _LATER_S) for name, last in found}
            fresh = {"length": 0, "stored": 0, "started": self.now}
            rows = [
                {"device": name, "stream": stream, "first_seen": seen[name], **fresh}
                for name, stream in unknown
            ]
            insert_rows(self.connection, streams, rows)
            self._load_streams(dict.fromkeys(unknown))

    def device(self, name: str) -> DeviceBook:
        return self._devices[name]

    def stream(self, device: str, stream: int) -> StreamBook:
        if (device, stream) not in self._streams:
            self.open_streams([(device, stream)])
        return self._streams[device, stream]

    def enter(self, arrival: Arrival) -> bool:
        """Book a frame as new, as a duplicate or as a conflict. Says whether to acknowledge it."""
        stream, sequence = (
            self.stream(arrival.device, arrival.header.stream),
            arrival.header.sequence,
        )
        device = stream.device
        if self._claim(stream, sequence):
            self._new[stream.id, sequence] = arrival
            stream.stored += 1
            device.stored += 1
            device.unusable += not arrival.usable
            device.generation = arrival.generation
        elif self._stored_tag(stream, sequence) in (None, arrival.data[-TAG_SIZE:]):
            device.duplicates += 1
        else:
            self.reject(arrival.device, Reason.CONFLICT)
            return False
        device.last_seen = self.now
        return True

    def reject(self, device: str, reason: Reason) -> None:
        self._devices[device].rejected += 1
        self._rejections[device, reason] += 1

    def extend(self, stream: StreamBook, length: int) -> None:
        """Note that a stream has at least `length` frames. Those not seen so far are missing."""
        if length > stream.length:
            self._add_gap(stream, stream.length, length - 1)
            stream.device.missing += length - stream.length
            stream.length = length

    def store_frames(self) -> list[Arrival]:
        """Write the frames that are new, and give them."""
        rows = [
            {
                "stream_id": stream_id,
                "sequence": sequence,
                "kind": arrival.header.kind,
                "time_us": arrival.header.time_us,
                "length": arrival.header.length,
                "received": self.now,
                "generation": arrival.generation,
                "usable": arrival.usable,
                "position": arrival.position,
                "data": arrival.data,
            }
            # In the order of the indexes, so that a small cache is enough.
            for (stream_id, sequence), arrival in sorted(self._new.items())
        ]
        insert_rows(self.connection, frames, rows)
        return list(self._new.values())

    def store_counters(self) -> None:
        rows = [{"name": name, **book.columns()} for name, book in self._devices.items()]
        update_rows(self.connection, devices, rows)
        rows = [
            {"id": b.id, "length": b.length, "stored": b.stored} for b in self._streams.values()
        ]
        update_rows(self.connection, streams, rows)
        if self._rejections:
            statement = upsert(self.connection, rejections)
            total = rejections.c.frames + statement.excluded.frames
            self.connection.execute(
                statement.on_conflict_do_update(
                    index_elements=["device", "reason"],
                    set_={"frames": total, "last_seen": self.now},
                ),
                [
                    {"device": name, "reason": str(reason), "frames": count, "last_seen": self.now}
                    for (name, reason), count in self._rejections.items()
                ],
            )

    def _lock_devices(self, names: list[str]) -> dict[str, DeviceBook]:
        # Every gateway creates and locks rows in the order of their names. Should two deadlock
        # all the same over a new device, the database aborts one, which then tries again.
        rows = self.connection.execute(_LOCK_DEVICES, {"names": names}).all()
        if len(rows) < len(names):
            known = {row.name for row in rows}
            blank = DeviceBook().columns()
            self.connection.execute(
                upsert(self.connection, devices).on_conflict_do_nothing(),
                [{"name": name, **blank} for name in names if name not in known],
            )
            rows = self.connection.execute(_LOCK_DEVICES, {"names": names}).all()
        return {name: DeviceBook(*columns) for name, *columns in rows}

    def _load_streams(self, wanted: Collection[tuple[str, int]]) -> None:
        if not wanted:
            return
        rows = self.connection.execute(_FIND_STREAMS, {"streams": list({s for _, s in wanted})})
        for name, stream, row_id, length, stored in rows.all():
            if (name, stream) in wanted:
                self._streams[name, stream] = StreamBook(
                    row_id, self._devices[name], length, stored
                )

    def _claim(self, stream: StreamBook, sequence: int) -> bool:
        """Mark a sequence number as seen. False if it already was."""
        if sequence >= stream.length:
            self.extend(stream, sequence)
            stream.length += 1
            return True
        key = {"of_stream": stream.id, "sequence": sequence}
        gap = self.connection.execute(_NEXT_GAP, key).first()
        if gap is None or gap.first > sequence:
            return False
        self.connection.execute(_DELETE_GAP, {"of_stream": stream.id, "last": gap.last})
        self._add_gap(stream, gap.first, sequence - 1)
        self._add_gap(stream, sequence + 1, gap.last)
        stream.device.missing -= 1
        return True

    def _add_gap(self, stream: StreamBook, first: int, last: int) -> None:
        if first <= last:
            row = {"stream_id": stream.id, "first": first, "last": last}
            self.connection.execute(insert(gaps), row)

    def _stored_tag(self, stream: StreamBook, sequence: int) -> bytes | None:
        """The tag of a frame that was seen before, or None if retention has deleted it."""
        if arrival := self._new.get((stream.id, sequence)):
            return arrival.data[-TAG_SIZE:]
        key = {"of_stream": stream.id, "sequence": sequence}
        data: bytes | None = self.connection.scalar(_STORED_FRAME, key)
        return data and data[-TAG_SIZE:]
