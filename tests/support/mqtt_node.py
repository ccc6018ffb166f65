"""A node in Python, written from docs/reference/frames.md without the gateway's codec."""

import hashlib
import hmac
import ssl
import struct
import threading

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from paho.mqtt import client as mqtt

from support.cli import wait_for


def sign(device, signed, name=None):
    text = (name or device["device"]).encode() + b"\0" + signed
    return signed + hmac.new(bytes.fromhex(device["mac_key"]), text, hashlib.sha256).digest()[:16]


def _xts(device, header):
    return Cipher(algorithms.AES(bytes.fromhex(device["xts_key"])), modes.XTS(header[8:24]))


def make_frame(device, sequence, payload=b"hello", *, stream=1, kind=0, time_us=0, version=1):
    header = b"FM" + struct.pack("<BBIQQQ", version, kind, len(payload), stream, sequence, time_us)
    padded = payload + bytes(max(16 - len(payload), 0))
    return sign(device, header + _xts(device, header).encryptor().update(padded))


def open_frame(device, data):
    """Kind and payload, or None if the tag is wrong."""
    if sign(device, data[:-16]) != data:
        return None
    (length,) = struct.unpack_from("<I", data, 4)
    return data[3], _xts(device, data).decryptor().update(data[32:-16])[:length]


def tls_context(device, folder):
    context = ssl.create_default_context(cadata=device["ca"])
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    identity = folder / f"{hashlib.sha256(device['cert'].encode()).hexdigest()}.pem"
    identity.write_text(device["cert"] + device["key"])
    context.load_cert_chain(identity)
    return context


class MqttNode:
    """Connects with a device file, reconnects by itself, and notes what is acknowledged."""

    def __init__(self, device, port, folder, client_id=""):
        self.device = device
        self.name = device["device"]
        self.acknowledged = set()
        self.heard = []
        self.disconnections = 0
        self._subscribed = threading.Semaphore(0)
        self.client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2, client_id)
        self.client.tls_set_context(tls_context(device, folder))
        self.client.max_inflight_messages = 0
        self.client.reconnect_delay_set(0.1, 0.5)
        self.client.on_connect = lambda *_: self.client.subscribe(f"fulmine/{self.name}/down", 1)
        self.client.on_subscribe = lambda *_: self._subscribed.release()
        self.client.on_disconnect = self._on_disconnect
        self.client.on_message = self._on_message
        self.client.connect("127.0.0.1", port)
        self.client.loop_start()
        assert self._subscribed.acquire(timeout=120)

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()

    def subscribe(self, topic):
        self.client.subscribe(topic, 1)
        assert self._subscribed.acquire(timeout=120)

    def publish(self, data, topic=None, qos=1):
        return self.client.publish(topic or f"fulmine/{self.name}/up", data, qos)

    def send(self, sequence, payload=b"hello", *, stream=1, **fields):
        """Publish a frame and wait for the gateway's acknowledgement."""
        self.acknowledged.discard((stream, sequence))
        data = make_frame(self.device, sequence, payload, stream=stream, **fields)
        self.publish(data)
        wait_for(lambda: (stream, sequence) in self.acknowledged)
        return data

    def _on_disconnect(self, *_):
        self.disconnections += 1

    def _on_message(self, _client, _data, message):
        self.heard.append((message.topic, bytes(message.payload)))
        kind, payload = open_frame(self.device, bytes(message.payload)) or (None, b"")
        if kind == 128:
            for stream, first, count in struct.iter_unpack("<QQQ", payload):
                self.acknowledged.update((stream, first + index) for index in range(count))
