"""Load for the gateway's benchmarks: EEG frames, and many devices that publish them."""

import secrets
import socket
import ssl
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from fulmine.eeg import HOP
from fulmine_base.errors import FulmineError
from fulmine_gateway.client.frames import Frame, KeySet, Kind, ack, eeg, seal, unseal
from fulmine_gateway.client.identity import Registry, State
from fulmine_gateway.client.load import Session

PATIENCE_S = 300

_KEEPALIVE_S = 3600

_CODES = np.random.default_rng(1).integers(-500, 500, (23, 2 * HOP))
_BACKGROUND, _SEIZURE = (eeg.encode(_CODES, components=9, score=score) for score in (-1, 1))


def eeg_frame(device: str, keys: KeySet, stream: int, window: int) -> bytes:
    """A window of 23 channels as 9 components. The last minute of each hour is a seizure."""
    model = _SEIZURE if window % 7200 >= 7080 else _BACKGROUND
    payload = model[:8] + struct.pack("<Q", window * HOP) + model[16:]
    return seal(device, keys, Frame(Kind.EEG, stream, window, window * 500_000, payload))


class Device:
    def __init__(self, name: str, keys: KeySet, link: ssl.SSLSocket) -> None:
        self._name, self._keys, self._link = name, keys, link
        self._session = Session(name, f"fulmine/{name}/down", _KEEPALIVE_S)
        self.new_stream()
        self._write()

    def publish(self) -> None:
        frame = eeg_frame(self._name, self._keys, self._stream, self._windows)
        self._session.publish(f"fulmine/{self._name}/up", frame)
        self._write()
        self._windows += 1

    def new_stream(self) -> None:
        self._stream, self._windows = secrets.randbits(64), 0

    def flush(self) -> None:
        """Wait until the broker has taken everything, and drop what it has sent."""
        self._session.ping()
        self._write()
        while self._session.is_pinging:
            self._read()

    def await_acknowledgement(self) -> None:
        """Wait until the gateway has acknowledged the last frame."""
        while not any(
            (stream, first + frames) == (self._stream, self._windows)
            for message in self._read()
            for stream, first, frames in ack.decode(unseal(self._name, self._keys, message).payload)
        ):
            pass

    def _read(self) -> list[bytes]:
        data = self._link.recv(4096)
        if not data:
            raise FulmineError("the broker has dropped a device of the benchmark")
        return [payload for _, payload in self._session.feed(data)]

    def _write(self) -> None:
        self._link.sendall(self._session.unsent)
        self._session.unsent.clear()


@contextmanager
def connected_fleet(state: State, port: int, count: int) -> Iterator[list[Device]]:
    """Enrolled devices, each on a TLS connection of its own and subscribed to its downlink."""
    registry, identity = Registry(state), state.path / "identity.pem"
    with ExitStack() as links:
        fleet = []
        for name in (f"node-{number}" for number in range(count)):
            content = registry.add(name)
            identity.write_text(content["cert"] + content["key"])
            context = ssl.create_default_context(cadata=content["ca"])
            context.load_cert_chain(identity)
            plain = socket.create_connection(("127.0.0.1", port), PATIENCE_S)
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            link = links.enter_context(context.wrap_socket(plain, server_hostname="localhost"))
            fleet.append(Device(name, registry.get(name).accepted[0], link))
        yield fleet
