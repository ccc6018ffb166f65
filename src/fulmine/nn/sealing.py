"""Encrypting a network's weights for one node, as its flash is programmed."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from fulmine.provision import Slot, kept_keys
from fulmine_base.errors import InputError
from fulmine_base.model import Kind, Model

_KEYS_FILE = "nn-keys.json"
_SLOTS = {"weights": Slot.NN_WEIGHTS, "scratch": Slot.NN_SCRATCH}


def node_keys(folder: Path) -> dict[int, bytes]:
    """The key store's slots for networks. They are made once, and kept beside the node's flash."""
    return kept_keys(folder / _KEYS_FILE, _SLOTS, "delete it, and give the model again")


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
