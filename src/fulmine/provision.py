"""What makes a board a particular node: its key store and its flash settings."""

import json
import os
import re
import struct
import zlib
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from ipaddress import AddressValueError, IPv4Address
from pathlib import Path
from typing import Any, Self

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from fulmine.memory_map import PARTITIONS
from fulmine_base import files
from fulmine_base.errors import InputError
from fulmine_gateway.client.identity import NAME

HOST_ADDRESS = "10.0.2.2"
"""The host's loopback, as a guest sees it."""

_KEY_STORE_HEADER = struct.pack("<4sHH", b"FKEY", 1, 0)
_SLOT = struct.Struct("<HH252s")
_SLOT_COUNT = 16
_MAX_KEY = 252
_FRAME_KEY = 32
_KEPT_KEY = 32
_MAX_DEVICE_FILE = 1 << 20
_MAX_SETTING = 0xFFFF
_DER = serialization.Encoding.DER


class Slot(IntEnum):
    FRAME_XTS = 0
    FRAME_MAC = 1
    TLS = 2
    NN_WEIGHTS = 3
    NN_SCRATCH = 4
    DEVICE_ID = 5
    DISK = 6


# Firmware computes with these itself. The others are for HWCRYPT's eyes only.
_READABLE = (Slot.FRAME_MAC, Slot.TLS, Slot.DEVICE_ID)


@dataclass(frozen=True)
class Device:
    """An enrolled device, as `fulmine device add` describes it. Certificates and key are DER."""

    name: str
    xts_key: bytes = field(repr=False)
    mac_key: bytes = field(repr=False)
    tls_key: bytes = field(repr=False)
    certificate: bytes = field(repr=False)
    ca: bytes = field(repr=False)
    server_name: str = "localhost"
    state: Path | None = None
    """The state folder of the stack that enrolled it."""

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                text = file.read(_MAX_DEVICE_FILE)
            return cls.from_json(json.loads(text))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not a device file in JSON: {error}") from None

    @classmethod
    def from_json(cls, document: Any) -> Self:
        if not isinstance(document, Mapping):
            raise InputError("a device is a JSON object")
        if document.get("version", 1) != 1:
            raise InputError(f"device files of version {document['version']!r} are not supported")
        name = _text(document, "device")
        if not NAME.fullmatch(name):
            raise InputError(f"{name[:40]!r} is not a device name")
        server_name = _text({"server_name": cls.server_name, **document}, "server_name")
        if not re.fullmatch(r"[\w.:-]{1,253}", server_name, re.ASCII):
            raise InputError(f"'server_name' is not a host's name: {server_name[:40]!r}")
        certificate = _certificate(document, "cert")
        key = _tls_key(document)
        if certificate.public_key() != key.public_key():
            raise InputError("'cert' is not the certificate of 'key'")
        return cls(
            name=name,
            xts_key=_frame_key(document, "xts_key"),
            mac_key=_frame_key(document, "mac_key"),
            tls_key=key.private_bytes(
                _DER, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
            ),
            certificate=certificate.public_bytes(_DER),
            ca=_certificate(document, "ca").public_bytes(_DER),
            server_name=server_name,
            state=Path(_text(document, "state")) if "state" in document else None,
        )


def kept_keys(path: Path, slots: Mapping[str, Slot], remedy: str) -> dict[int, bytes]:
    """Random keys by slot, which are made once and kept in this file under the slots' names."""
    if not path.exists():
        files.write_json(path, {name: os.urandom(_KEPT_KEY).hex() for name in slots})
    stored = files.read_json(path)
    with suppress(KeyError, TypeError, ValueError):
        keys: dict[int, bytes] = {slot: bytes.fromhex(stored[name]) for name, slot in slots.items()}
        if all(len(key) == _KEPT_KEY and key[:16] != key[16:] for key in keys.values()):
            return keys
    raise InputError(f"{path} is damaged; {remedy}")


def storage_keys(folder: Path) -> dict[int, bytes]:
    """The slots that guard what a node keeps in flash. They outlast a change of its device file."""
    return kept_keys(
        folder / "storage-keys.json",
        {"device_id": Slot.DEVICE_ID, "disk": Slot.DISK},
        "restore it, or delete it and lose the node's secure storage and encrypted disk",
    )


def key_store(
    device: Device | None,
    extra: Mapping[int, bytes] | None = None,
    *,
    engine: str | None = None,
) -> bytes:
    """The key store's file, with `extra` keys by slot.

    Without a device the frame keys are random and known to nobody. The node then sends nothing,
    but it seals each frame, so that a report has the cost of that. Only HWCRYPT takes a key
    straight from the store, so any other `engine` lets firmware read the XTS key.
    """
    readable = _READABLE if engine in (None, "hwcrypt") else {*_READABLE, Slot.FRAME_XTS}
    keys: dict[int, bytes] = {
        Slot.FRAME_XTS: device.xts_key if device else os.urandom(_FRAME_KEY),
        Slot.FRAME_MAC: device.mac_key if device else os.urandom(_FRAME_KEY),
        Slot.TLS: device.tls_key if device else b"",
        **(extra or {}),
    }
    return pack_key_store(keys, readable)


def pack_key_store(keys: Mapping[int, bytes], readable: Container[int]) -> bytes:
    """The file that holds `keys` by slot, of which firmware may read those in `readable`."""
    for slot, key in keys.items():
        if slot not in range(_SLOT_COUNT) or len(key) > _MAX_KEY:
            raise InputError(f"the key store has no slot {slot} for {len(key)} bytes")
    slots = ((slot, keys.get(slot, b"")) for slot in range(_SLOT_COUNT))
    return _KEY_STORE_HEADER + b"".join(
        _SLOT.pack(slot in keys and slot in readable, len(key), key) for slot, key in slots
    )


def settings(
    device: Device | None,
    *,
    broker_address: str = HOST_ADDRESS,
    broker_port: int = 8883,
    options: Mapping[str, str | bytes] | None = None,
) -> bytes:
    """The start of the flash's settings partition. `options` are the application's own."""
    values: dict[str, str | bytes] = {}
    if device:
        try:
            address = IPv4Address(broker_address)
        except AddressValueError:
            raise InputError(f"a node needs an IPv4 address, not {broker_address!r}") from None
        if not 0 < broker_port < 1 << 16:
            raise InputError(f"{broker_port} is not a port")
        values = {
            "device": device.name,
            "broker.address": str(address),
            "broker.port": str(broker_port),
            "broker.name": device.server_name,
            "tls.ca": device.ca,
            "tls.cert": device.certificate,
        }
    entries = b"".join(_entry(*item) for item in {**values, **(options or {})}.items())
    image = struct.pack("<4sHHII", b"FSET", 1, 0, len(entries), zlib.crc32(entries)) + entries
    if len(image) > (room := PARTITIONS["settings"].size):
        raise InputError(f"the settings take {len(image)} bytes, and their partition has {room}")
    return image


def _entry(name: str, value: str | bytes) -> bytes:
    label = os.fsencode(name)
    content = os.fsencode(value) if isinstance(value, str) else value
    if max(len(label), len(content)) > _MAX_SETTING:
        raise InputError(f"the setting {name[:40]!r} is longer than {_MAX_SETTING} bytes")
    return struct.pack("<HH", len(label), len(content)) + label + content + b"\0"


def _text(document: Mapping[str, Any], name: str) -> str:
    value = document.get(name)
    if not isinstance(value, str):
        raise InputError(f"{name!r} is missing, or is not a string")
    return value


def _frame_key(document: Mapping[str, Any], name: str) -> bytes:
    digits = _text(document, name)
    if not re.fullmatch(r"[0-9a-fA-F]{64}", digits):
        raise InputError(f"{name!r} is not 64 hex digits")
    return bytes.fromhex(digits)


def _certificate(document: Mapping[str, Any], name: str) -> x509.Certificate:
    pem = _text(document, name)
    try:
        return x509.load_pem_x509_certificate(pem.encode())
    except ValueError:
        raise InputError(f"{name!r} is not a certificate in PEM") from None


def _tls_key(document: Mapping[str, Any]) -> ec.EllipticCurvePrivateKey:
    pem = _text(document, "key")
    try:
        key = serialization.load_pem_private_key(pem.encode(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        raise InputError("'key' is not an unencrypted private key in PEM") from None
    if not isinstance(key, ec.EllipticCurvePrivateKey) or key.curve.name != "secp256r1":
        raise InputError("'key' is not a P-256 key, the only kind that a node's TLS takes")
    return key
