"""Load for the gateway's benchmarks: EEG frames, and many devices that publish them.

The devices write ready-made MQTT packets, since a client library for each would be slower than
the programs that are measured.
"""

import secrets
import socket
import ssl
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from fulmine_gateway.frame import Frame, KeySet, Kind, seal
from fulmine_gateway.payloads import eeg
from fulmine_gateway.registry import Registry
from fulmine_gateway.state import State

_CONNECT, _PUBLISH_QOS_1, _SUBSCRIBE, _PING = 0x10, 0x32, 0x82, 0xC0
_PING_ANSWER = 0xD0
_HOP = 128

_CODES = np.random.default_rng(1).integers(-500, 500, (23, 2 * _HOP))
_BACKGROUND, _SEIZURE = (eeg.encode(_CODES, components=9, score=score) for score in (-1, 1))


def eeg_frame(device: str, keys: KeySet, stream: int, window: int) -> bytes:
    """A window of 23 channels as 9 components. The last minute of each hour is a seizure."""
    model = _SEIZURE if window % 7200 >= 7080 else _BACKGROUND
    payload = model[:8] + struct.pack("<Q", window * _HOP) + model[16:]
    return seal(device, keys, Frame(Kind.EEG, stream, window, window * 500_000, payload))


def _text(text: str) -> bytes:
    return len(text).to_bytes(2) + text.encode()


class Device:
    def __init__(self, name: str, keys: KeySet, link: ssl.SSLSocket) -> None:
        self._name, self._keys, self._link = name, keys, link
        self._answers = link.makefile("rb")
        self._stream, self._windows = secrets.randbits(64), 0
        self._send(_CONNECT, _text("MQTT") + b"\x04\x02" + (3600).to_bytes(2) + _text(name))
        self._send(_SUBSCRIBE, b"\0\1" + _text(f"fulmine/{name}/down") + b"\1")

    def publish(self) -> None:
        frame = eeg_frame(self._name, self._keys, self._stream, self._windows)
        self._send(_PUBLISH_QOS_1, _text(f"fulmine/{self._name}/up") + b"\0\1" + frame)
        self._windows += 1

    def new_stream(self) -> None:
        self._stream, self._windows = secrets.randbits(64), 0

    def flush(self) -> None:
        """Wait until the broker has taken everything, and drop what it has sent."""
        self._send(_PING, b"")
        kind = None
        while kind != _PING_ANSWER:
            kind, length, shift, more = self._answers.read(1)[0], 0, 0, 1
            while more:
                more, digit = divmod(self._answers.read(1)[0], 128)
                length, shift = length | digit << shift, shift + 7
            self._answers.read(length)

    def _send(self, kind: int, body: bytes) -> None:
        head, length = [kind], len(body)
        while length > 127:
            length, digit = divmod(length, 128)
            head.append(digit | 128)
        self._link.sendall(bytes([*head, length]) + body)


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
            plain = socket.create_connection(("127.0.0.1", port))
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            link = links.enter_context(context.wrap_socket(plain, server_hostname="localhost"))
            fleet.append(Device(name, registry.get(name).accepted[0], link))
        yield fleet
