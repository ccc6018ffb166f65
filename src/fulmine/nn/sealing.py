"""Encrypting a network's weights for one node, as its flash is programmed."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from fulmine.provision import Slot
from fulmine_base import files
from fulmine_base.errors import InputError
from fulmine_base.model import Kind, Model

_KEYS_FILE = "nn-keys.json"
_KEY_BYTES = 32
_SLOTS = {"weights": Slot.NN_WEIGHTS, "scratch": Slot.NN_SCRATCH}


def node_keys(folder: Path) -> dict[int, bytes]:
    """The key store's slots for networks. They are made once, and kept beside the node's flash."""
    path = folder / _KEYS_FILE
    if not path.exists():
        files.write_json(path, {name: os.urandom(_KEY_BYTES).hex() for name in _SLOTS})
    stored = files.read_json(path)
    with suppress(KeyError, TypeError, ValueError):
        keys: dict[int, bytes] = {
            slot: bytes.fromhex(stored[name]) for name, slot in _SLOTS.items()
        }
        if all(len(key) == _KEY_BYTES and key[:16] != key[16:] for key in keys.values()):
            return keys
    raise InputError(f"{path} is damaged; delete it, and give the model again")


def sealed(file: bytes, keys: Mapping[int, bytes]) -> bytes:
    """A model file for the node with these keys. Only a network's changes."""
    model = Model.from_bytes(file)
    if model.kind != Kind.NETWORK:
        return file

    from fulmine.nn.program import BLOCK, marked_as_sealed
    from fulmine.nn.soundness import read_program

    try:
        program = read_program(model)
    except ValueError as error:
        raise InputError(f"the model is unusable: {error}") from None
    if program.sealed:
        return file
    key = algorithms.AES(keys[Slot.NN_WEIGHTS])
    weights = bytearray()
    for size in program.units():
        offset = len(weights)
        tweak = program.digest + (offset // BLOCK).to_bytes(4, "little")
        unit = program.weights[offset : offset + size]
        weights += Cipher(key, modes.XTS(tweak)).encryptor().update(unit)
    changed = {b"NNET": marked_as_sealed(model.section(b"NNET")), b"WGHT": bytes(weights)}
    sections = [(type_, changed.get(type_, data)) for type_, data in model.sections]
    return replace(model, sections=sections).to_bytes()
