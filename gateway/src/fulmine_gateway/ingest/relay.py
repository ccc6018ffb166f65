"""The gateway's main loop: receive a batch, commit it, acknowledge it."""

import logging
import secrets
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from sqlalchemy.exc import DBAPIError, OperationalError

from fulmine_gateway.identity.registry import Registry
from fulmine_gateway.ingest.intake import Batch, Intake
from fulmine_gateway.ingest.link import Link
from fulmine_gateway.payloads import ack
from fulmine_gateway.storage.database import describe
from fulmine_gateway.storage.ledger import Arrival
from fulmine_gateway.wire import frame
from fulmine_gateway.wire.frame import Frame, Kind

log = logging.getLogger(__name__)

_IDLE_S = 0.05
_RETRY_S = 0.5
# With a backlog, acknowledgements wait this long at most, so that each covers more frames.
_ACK_DELAY_S = 1.0
# A damaged table may refuse only some frames. Their nodes send them again within this time.
_REFUSAL_S = 60.0


class Relay:
    """One thread calls `step` over and over. Any thread may call `send`.

    With a backlog, a second thread commits each batch while the first receives the next.
    """

    def __init__(self, connect: Callable[[], Link], registry: Registry, intake: Intake) -> None:
        self.connected = threading.Event()
        # Told whose frames were just committed. What it sends goes before their acknowledgements.
        self.on_heard: Callable[[set[str]], None] = lambda devices: None
        self._connect = connect
        self._registry = registry
        self._intake = intake
        self._link: Link | None = None
        self._writer = ThreadPoolExecutor(1, "writer")
        self._uncommitted: deque[Batch] = deque()  # two at most
        self._writing: Future[list[Arrival]] | None = None  # the commit of the first
        self._unacknowledged: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._waiting_since = 0.0
        self._outbox: deque[tuple[str, int, bytes]] = deque(maxlen=10_000)
        self._stream = secrets.randbits(64)
        self._stream_began_ns = time.monotonic_ns()
        self._sequences: Counter[str] = Counter()
        self._outage: str | None = None
        self._refusal = 0.0, ""  # until when it counts, and its cause

    @property
    def failure(self) -> str | None:
        """Why the database does not take frames."""
        until, cause = self._refusal
        return self._outage or (cause if time.monotonic() < until else None)

    def send(self, device: str, kind: int, payload: bytes) -> None:
        """Queue a downlink frame. Delivery is not promised: a sender repeats until it is."""
        self._outbox.append((device, kind, payload))

    def step(self) -> None:
        try:
            link = self._link = self._link or self._connect()
            self._receive(link)
            self._store(in_background=link.is_behind)
            self._transmit(link)
        except OSError:
            self._disconnect()
            raise

    def close(self) -> None:
        self._disconnect()
        self._writer.shutdown()

    def _disconnect(self) -> None:
        self.connected.clear()
        if self._link:
            self._link.close()
        self._link = None

    def _receive(self, link: Link) -> None:
        if len(self._uncommitted) > (1 if self._writing else 0):
            return  # the database is down, so let the broker queue what follows
        if messages := link.receive(_IDLE_S):
            self._uncommitted.append(self._intake.verify(messages))
        if link.is_subscribed and not self.connected.is_set():
            self.connected.set()
            log.info("connected to the broker")

    def _store(self, *, in_background: bool) -> None:
        try:
            if writing := self._writing:
                self._writing = None
                self._settle(writing.result())
            if self._uncommitted and in_background:
                self._writing = self._writer.submit(self._commit, self._uncommitted[0])
            while self._uncommitted and not self._writing:
                self._settle(self._commit(self._uncommitted[0]))
        except OperationalError as error:
            self._outage = describe(error)
            log.error("database: %s", self._outage)
            time.sleep(_RETRY_S)

    def _commit(self, batch: Batch) -> list[Arrival]:
        try:
            return self._intake.commit(batch)
        except OperationalError:
            raise
        except Exception as error:
            if isinstance(error, DBAPIError):
                self._refusal = time.monotonic() + _REFUSAL_S, describe(error)
            # A fault that one frame sets off must not cost the others their commit. That frame
            # gets no acknowledgement, so its node keeps it.
            arrivals, half = batch.arrivals, len(batch.arrivals) // 2
            if not half:
                log.exception("cannot store what %s sent", ", ".join(sorted(batch.devices)))
                return []
        first, second = Batch(arrivals[:half], batch.rejected), Batch(arrivals[half:], [])
        return self._commit(first) + self._commit(second)

    def _settle(self, arrivals: list[Arrival]) -> None:
        self._uncommitted.popleft()
        self._outage = None
        if not self._unacknowledged:
            self._waiting_since = time.monotonic()
        for arrival in arrivals:
            header = arrival.header
            self._unacknowledged[arrival.device].append((header.stream, header.sequence))
        try:
            self.on_heard({arrival.device for arrival in arrivals})
        except Exception:
            log.exception("cannot answer the nodes")  # which must not cost them their receipts

    def _transmit(self, link: Link) -> None:
        while self._outbox:
            self._publish(link, *self._outbox.popleft())
        if not link.is_behind or time.monotonic() - self._waiting_since > _ACK_DELAY_S:
            while self._unacknowledged:
                device, identities = self._unacknowledged.popitem()
                ranges = ack.merge(identities)
                for at in range(0, len(ranges), ack.MAX_RANGES):
                    payload = ack.encode(ranges[at : at + ack.MAX_RANGES])
                    self._publish(link, device, Kind.ACK, payload)
        link.flush()

    def _publish(self, link: Link, name: str, kind: int, payload: bytes) -> None:
        device = self._registry.find(name)
        time_us = (time.monotonic_ns() - self._stream_began_ns) // 1000
        # In a rotation the node may hold either key set, whichever one sealed its frames.
        for keys in device.accepted.values() if device else ():
            plain = Frame(kind, self._stream, self._sequences[name], time_us, payload)
            self._sequences[name] += 1
            link.send(name, frame.seal(name, keys, plain))
