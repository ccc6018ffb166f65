"""The gateway's main loop: receive a batch, commit it, acknowledge it."""

import logging
import secrets
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable

from sqlalchemy.exc import OperationalError

from fulmine_gateway import frame
from fulmine_gateway.frame import Frame, Kind
from fulmine_gateway.intake import Intake
from fulmine_gateway.link import Link, Message
from fulmine_gateway.payloads import ack
from fulmine_gateway.registry import Registry
from fulmine_gateway.workers import describe

log = logging.getLogger(__name__)

_IDLE_S = 0.05
_RETRY_S = 0.5
# With a backlog, acknowledgements wait this long at most, so that each covers more frames.
_ACK_DELAY_S = 1.0


class Relay:
    """One thread calls `step` over and over. Any thread may call `send`."""

    def __init__(self, connect: Callable[[], Link], registry: Registry, intake: Intake) -> None:
        self.connected = threading.Event()
        self._connect = connect
        self._registry = registry
        self._intake = intake
        self._link: Link | None = None
        self._batch: list[Message] = []
        self._unacknowledged: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._acknowledged_at = 0.0
        self._outbox: deque[tuple[str, int, bytes]] = deque(maxlen=10_000)
        self._stream = secrets.randbits(64)
        self._stream_began_ns = time.monotonic_ns()
        self._sequences: Counter[str] = Counter()

    def send(self, device: str, kind: int, payload: bytes) -> None:
        """Queue a downlink frame. Delivery is not promised: a sender repeats until it is."""
        self._outbox.append((device, kind, payload))

    def step(self) -> None:
        try:
            if self._link is None:
                self._link = self._connect()
                self.connected.set()
                log.info("connected to the broker")
            self._batch = self._batch or self._link.receive(_IDLE_S)
            self._commit()
            self._transmit(self._link)
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        self.connected.clear()
        if self._link:
            self._link.close()
        self._link = None

    def _commit(self) -> None:
        if not self._batch:
            return
        try:
            self._take(self._batch)
        except OperationalError as error:
            # Keep the batch and read no more, so that the broker queues what follows.
            log.error("database: %s", describe(error))
            time.sleep(_RETRY_S)
        else:
            self._batch = []

    def _take(self, batch: list[Message]) -> None:
        try:
            settled = self._intake.take(batch)
        except OperationalError:
            raise
        except Exception:
            # A fault that one frame sets off must not cost the others their commit. That frame
            # gets no acknowledgement, so its node keeps it.
            if len(batch) == 1:
                log.exception("cannot store a frame from %s", batch[0].device)
            else:
                self._take(batch[: len(batch) // 2])
                self._take(batch[len(batch) // 2 :])
            return
        for arrival in settled:
            header = arrival.header
            self._unacknowledged[arrival.device].append((header.stream, header.sequence))

    def _transmit(self, link: Link) -> None:
        now = time.monotonic()
        if not link.is_behind or now - self._acknowledged_at > _ACK_DELAY_S:
            self._acknowledged_at = now
            while self._unacknowledged:
                device, identities = self._unacknowledged.popitem()
                ranges = ack.merge(identities)
                for at in range(0, len(ranges), ack.MAX_RANGES):
                    payload = ack.encode(ranges[at : at + ack.MAX_RANGES])
                    self._publish(link, device, Kind.ACK, payload)
        while self._outbox:
            self._publish(link, *self._outbox.popleft())

    def _publish(self, link: Link, name: str, kind: int, payload: bytes) -> None:
        device = self._registry.find(name)
        time_us = (time.monotonic_ns() - self._stream_began_ns) // 1000
        # In a rotation the node may hold either key set, whichever one sealed its frames.
        for keys in device.accepted.values() if device else ():
            plain = Frame(kind, self._stream, self._sequences[name], time_us, payload)
            self._sequences[name] += 1
            link.send(name, frame.seal(name, keys, plain))
