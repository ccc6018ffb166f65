"""A gateway's MQTT connection: uplink messages in batches, and downlink messages."""

import hmac
import secrets
import select
import ssl
import time
from typing import Any, NamedTuple

from paho.mqtt import client as mqtt
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode

from fulmine_gateway.pki import GATEWAY_USER, Authority

_KEEPALIVE_S = 30
_HANDSHAKE_S = 30.0

# A batch is one transaction, so these bound the gateway's memory and an acknowledgement's delay.
_BATCH_MESSAGES = 4000
_BATCH_BYTES = 24 << 20


class Message(NamedTuple):
    device: str
    data: bytes


def shared_group(authority: Authority) -> str:
    """The name of the gateways' shared subscription, which is a secret.

    Mosquitto's rules do not cover subscribing. A device that joined the group would read nothing,
    but would swallow its share of the frames.
    """
    return hmac.new(authority.gateway_files[1].read_bytes(), b"group", "sha256").hexdigest()[:32]


class Link:
    """One connection, driven by one thread. Once it raises `OSError`, make another.

    Sessions are clean, because the broker would keep a share of the frames for a persistent
    member that never returns.
    """

    def __init__(self, authority: Authority, host: str, port: int) -> None:
        context = ssl.create_default_context(cafile=authority.cert_file)
        context.load_cert_chain(*authority.gateway_files)
        # The authority signs one server certificate only, so that is the broker under any name.
        context.check_hostname = False

        self._batch: list[Message] = []
        self._batch_bytes = 0
        self._subscribed = False
        self.is_behind = False
        self._client = client = mqtt.Client(
            CallbackAPIVersion.VERSION2, f"{GATEWAY_USER}-{secrets.token_hex(7)}"
        )
        client.tls_set_context(context)
        client.max_inflight_messages = 0
        client.on_message = self._on_message
        client.on_subscribe = self._on_subscribe
        # With this set, packets wait for `loop_write` and leave together.
        client.on_socket_register_write = lambda *_: None
        client.connect(host, port, _KEEPALIVE_S)
        self._readable = select.poll()
        self._readable.register(self._socket(), select.POLLIN)
        client.subscribe(f"$share/{shared_group(authority)}/fulmine/+/up", qos=1)
        deadline = time.monotonic() + _HANDSHAKE_S
        while not self._subscribed:
            if time.monotonic() > deadline:
                raise TimeoutError("the broker does not answer")
            self._exchange(0.1)

    def receive(self, timeout_s: float) -> list[Message]:
        """The messages that have arrived, after waiting up to `timeout_s` for the first."""
        self._exchange(timeout_s)
        self.is_behind = not self._has_room()
        batch, self._batch, self._batch_bytes = self._batch, [], 0
        return batch

    def send(self, device: str, data: bytes) -> None:
        _check(self._client.publish(f"fulmine/{device}/down", data, qos=1).rc)

    def close(self) -> None:
        self._client.disconnect()
        self._client.loop_write()
        if connection := self._client.socket():
            connection.close()

    def _exchange(self, timeout_s: float) -> None:
        client = self._client
        _check(client.loop_write())
        while self._has_room() and self._is_readable(timeout_s):
            _check(client.loop_read())
            timeout_s = 0
        _check(client.loop_write())
        _check(client.loop_misc())

    def _has_room(self) -> bool:
        return len(self._batch) < _BATCH_MESSAGES and self._batch_bytes < _BATCH_BYTES

    def _is_readable(self, timeout_s: float) -> bool:
        return bool(self._socket().pending() or self._readable.poll(timeout_s * 1000))

    def _socket(self) -> ssl.SSLSocket:
        connection = self._client.socket()
        if not isinstance(connection, ssl.SSLSocket):
            raise ConnectionError("broker: the connection is closed")
        return connection

    def _on_message(self, _client: mqtt.Client, _data: Any, message: mqtt.MQTTMessage) -> None:
        self._batch.append(Message(message.topic.split("/")[1], bytes(message.payload)))
        self._batch_bytes += len(message.payload)

    def _on_subscribe(self, *_: Any) -> None:
        self._subscribed = True


def _check(code: MQTTErrorCode) -> None:
    if code != MQTTErrorCode.MQTT_ERR_SUCCESS:
        raise ConnectionError(f"broker: {mqtt.error_string(code)}")
