"""What makes a board a particular node: its key store and its flash settings."""

import os
import struct
import zlib
from collections.abc import Container, Mapping
from contextlib import suppress
from enum import IntEnum
from ipaddress import AddressValueError, IPv4Address
from pathlib import Path

from fulmine.device import Device
from fulmine.memory_map import PARTITIONS
from fulmine_base import files
from fulmine_base.errors import InputError

HOST_ADDRESS = "10.0.2.2"
"""The host's loopback, as a guest sees it."""

_KEY_STORE_HEADER = struct.pack("<4sHH", b"FKEY", 1, 0)
_SLOT = struct.Struct("<HH252s")
_SLOT_COUNT = 16
_MAX_KEY = 252
_FRAME_KEY = 32
_KEPT_KEY = 32
_MAX_SETTING = 0xFFFF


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
