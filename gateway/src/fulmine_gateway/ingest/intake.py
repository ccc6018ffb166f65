"""From messages to committed frames: verify, read, store, and say what may be acknowledged."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from fulmine_base.errors import InputError
from fulmine_gateway.identity.registry import NAME, Registry
from fulmine_gateway.ingest.events import Rule
from fulmine_gateway.ingest.kinds import handlers
from fulmine_gateway.ingest.link import Message
from fulmine_gateway.storage.database import Database
from fulmine_gateway.storage.ledger import Arrival, Ledger
from fulmine_gateway.wire import frame
from fulmine_gateway.wire.frame import FrameError, Header, KeySet, Kind, Reason

log = logging.getLogger(__name__)


class Batch(NamedTuple):
    """Messages that have been verified."""

    arrivals: list[Arrival]
    rejected: list[tuple[str, Reason]]

    @property
    def devices(self) -> set[str]:
        return {entry.device for entry in self.arrivals} | {name for name, _ in self.rejected}


class Intake:
    def __init__(self, registry: Registry, database: Database, rule: Rule | None = None) -> None:
        self._registry = registry
        self._database = database
        self._handlers = handlers(rule or Rule())

    def take(self, messages: Iterable[Message]) -> list[Arrival]:
        """Both steps at once."""
        return self.commit(self.verify(messages))

    def verify(self, messages: Iterable[Message]) -> Batch:
        """The step that needs no database, so it can overlap the last batch's commit."""
        keys: dict[str, dict[int, KeySet]] = {}
        batch = Batch([], [])
        for name, data in messages:
            if name not in keys:
                if not NAME.fullmatch(name):
                    continue  # the broker's rules let no device use such a topic
                keys[name] = self._accepted_keys(name)
            try:
                batch.arrivals.append(self._open(name, keys[name], data))
            except FrameError as error:
                batch.rejected.append((name, error.reason))
        return batch

    def commit(self, batch: Batch) -> list[Arrival]:
        """Store a batch, whole or not at all. Gives the frames to acknowledge."""
        arrivals, rejected = batch
        if not (arrivals or rejected):
            return []
        with self._database.writing() as connection:
            ledger = Ledger(connection, batch.devices, time.time())
            ledger.open_streams([(entry.device, entry.header.stream) for entry in arrivals])
            settled = [arrival for arrival in arrivals if ledger.enter(arrival)]
            for name, reason in rejected:
                ledger.reject(name, reason)
            self._index(ledger, ledger.store_frames())
            ledger.store_counters()
        return settled

    def _accepted_keys(self, name: str) -> dict[int, KeySet]:
        try:
            device = self._registry.find(name)
        except InputError as error:
            log.error("%s", error)
            return {}
        return device.accepted if device else {}

    def _open(self, name: str, accepted: dict[int, KeySet], data: bytes) -> Arrival:
        if not accepted:
            raise FrameError(Reason.DEVICE)
        header = frame.read_header(data)
        if header.kind >= Kind.ACK:
            raise FrameError(Reason.DIRECTION)
        for generation, keys in accepted.items():
            if frame.is_authentic(name, keys, data):
                return Arrival(name, header, data, generation, *self._read(keys, header, data))
        raise FrameError(Reason.TAG)

    def _read(self, keys: KeySet, header: Header, data: bytes) -> tuple[bool, object, float | None]:
        """An authentic frame's `usable`, `content` and `position`."""
        handler = self._handlers.get(header.kind)
        if handler is None:
            return True, None, None
        try:
            content = handler.read(frame.decrypt(keys, data, header.length))
        except ValueError:
            return False, None, None
        except Exception:
            # A decoder's fault must not cost the batch its commit, or this frame its place.
            log.exception("cannot read a frame of kind %d", header.kind)
            return False, None, None
        return True, content, handler.position(content) if handler.position else None

    def _index(self, ledger: Ledger, new: list[Arrival]) -> None:
        by_kind: dict[int, list[Arrival]] = defaultdict(list)
        for arrival in new:
            if arrival.usable:
                by_kind[arrival.header.kind].append(arrival)
        for kind, handler in self._handlers.items():
            if handler.index and kind in by_kind:
                handler.index(ledger, by_kind[kind])
