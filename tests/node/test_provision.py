"""Device files in, key store and settings out; and the firmware's reading of those settings."""

import json
import random
import re
import struct
import zlib

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from fulmine import provision
from fulmine.device import Device
from fulmine.memory_map import PARTITIONS
from fulmine.paths import share
from fulmine.provision import Slot
from fulmine_base.errors import InputError


def pem(curve):
    return (
        ec.generate_private_key(curve)
        .private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        .decode()
    )


def test_the_slots_are_those_of_the_registers():
    header = share("regs", "include", "fulmine", "regs", "key_store.h").read_text()
    for slot in Slot:
        assert re.search(rf"KEY_STORE_SLOT_{slot.name} +{slot.value}u?\b", header)


def test_the_key_store_hides_the_cipher_keys_from_firmware(device):
    extra = {Slot.NN_WEIGHTS: b"w" * 32, Slot.DEVICE_ID: b"i" * 32, Slot.DISK: b"d" * 32}
    image = provision.key_store(device, extra)
    assert image[:8] == b"FKEY\x01\0\0\0"
    slots = [(flags, key[:size]) for flags, size, key in struct.iter_unpack("<HH252s", image[8:])]
    assert slots[:4] == [
        (0, device.xts_key),
        (1, device.mac_key),
        (1, device.tls_key),
        (0, b"w" * 32),
    ]
    assert slots[4:] == [(0, b""), (1, b"i" * 32), (0, b"d" * 32)] + [(0, b"")] * 9
    assert provision.key_store(device, engine="software")[8] == 1
    assert not any(provision.key_store(device)[8 + 256 * Slot.NN_WEIGHTS :])
    assert serialization.load_der_private_key(device.tls_key, None).curve.name == "secp256r1"


def test_a_devices_keys_stay_out_of_its_repr_and_its_settings(device):
    for key in (device.xts_key, device.mac_key, device.tls_key):
        assert repr(key) not in repr(device) and key not in provision.settings(device)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_device_file_may_be_saved_by_any_editor(registry, device, tmp_path, encoding):
    path = tmp_path / "node.json"
    document = registry.ensure("node-1") | {"later": [1]}
    path.write_text(json.dumps(document, indent=2), encoding=encoding, newline="\r\n")
    assert Device.load(path) == device


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"device": "Node 1"}, "not a device name"),
        ({"device": None}, "'device' is missing"),
        ({"version": 2}, "version 2"),
        ({"xts_key": "00" * 31}, "'xts_key' is not 64 hex digits"),
        ({"mac_key": "zz" * 32}, "'mac_key' is not 64 hex digits"),
        ({"ca": "text"}, "'ca' is not a certificate"),
        ({"key": "text"}, "'key' is not an unencrypted private key"),
        ({"key": pem(ec.SECP384R1())}, "not a P-256 key"),
        ({"key": pem(ec.SECP256R1())}, "not the certificate of 'key'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_field_is_named(registry, tmp_path, change, cause):
    path = tmp_path / "node.json"
    path.write_text(json.dumps(registry.ensure("node-1") | change))
    with pytest.raises(InputError, match=f"node.json: .*{cause}"):
        Device.load(path)


@pytest.mark.parametrize("content", [None, b"", b"[]", b"\xff\x00\x01", b"[" * 100_000], ids=type)
def test_what_is_no_device_file_gets_one_line(tmp_path, content):
    path = tmp_path / "node.json"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"^.*node\.json.*$"):
        Device.load(path)


@pytest.mark.parametrize(
    "arguments",
    [
        {"broker_address": "broker"},
        {"broker_port": 65_536},
        {"options": {"big": bytes(65_536)}},
        {"options": {str(n): bytes(60_000) for n in range(5)}},
    ],
    ids=list("abcd"),
)
def test_settings_that_cannot_work_are_refused(device, arguments):
    with pytest.raises(InputError):
        provision.settings(device, **arguments)


def test_the_firmware_reads_what_was_written(power_on, device):
    node = power_on()
    numbers = {
        "0": 0,
        "4294967295": 2**32 - 1,
        "4294967296": 7,
        "9" * 30: 7,
        "-1": 7,
        "1x": 7,
        "": 7,
    }
    options = {"payload": "raw", "é": b"\0\xff", **{f"n{text}": text for text in numbers}}
    node.settings(provision.settings(device, broker_port=1883, options=options))
    assert node.setting("device") == b"node-1"
    assert node.setting("tls.ca") == device.ca
    assert node.setting("é") == b"\0\xff"
    assert node.setting("n") == b""
    assert node.setting("pay") is node.setting("payloads") is None
    assert node.setting_number("broker.port", 7) == 1883
    assert {text: node.setting_number(f"n{text}", 7) for text in numbers} == numbers


def test_any_flipped_bit_makes_the_settings_blank(power_on):
    node, image = power_on(), provision.settings(None, options={"a": "1", "b": "2"})
    for bit in set(range(8 * len(image))) - set(range(48, 64)):
        damaged = bytearray(image)
        damaged[bit // 8] ^= 1 << bit % 8
        node.settings(bytes(damaged))
        assert node.setting("a") is None


def test_malformed_entries_with_a_right_checksum_are_never_overrun(power_on):
    node, rng, found = power_on(), random.Random(6), 0
    room = PARTITIONS["settings"].size - 16
    for attempt in range(600):
        entries = bytes(rng.choices([0, 0, 0, 1, 2, 97, 255], k=rng.randrange(40)))
        entries = rng.choice([b"", b"\1\0\2\0a"]) + entries
        if attempt % 20 == 0:
            # Empty entries up to the partition's very end, where ASan watches.
            entries = bytes((room - len(entries)) // 5 * 5) + entries
        header = struct.pack("<4sHHII", b"FSET", 1, 0, len(entries), zlib.crc32(entries))
        node.settings(header + entries)
        if (value := node.setting("a")) is not None:
            assert struct.pack("<HH", 1, len(value)) + b"a" + value + b"\0" in entries
            found += 1
    assert found > 50
