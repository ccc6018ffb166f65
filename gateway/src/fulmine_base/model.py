"""The model container: typed sections that firmware reads in place.

See docs/reference/models.md.
"""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

from fulmine_base.errors import InputError

FORMAT = 1
MAX_BYTES = 12 << 20  # the flash's models partition
MAX_SECTIONS = 1024
MAX_VERSION = 2**32 - 1

MAGIC = b"FMDL"
_ALIGNMENT = 16
# The magic, and the CRC-32 of all that follows it.
_SEAL = struct.Struct("<4sI")
# Format, kind, size of the file, model version, number of sections.
_HEADER = struct.Struct("<HHIII")
# Type, offset in the file, length.
_ENTRY = struct.Struct("<4sII")
_TABLE_AT = _SEAL.size + _HEADER.size


class Kind(IntEnum):
    """The application that a model is for; `enum fulmine_model_kind` in the firmware."""

    EEG = 1
    FACE = 2
    NETWORK = 3


@dataclass(frozen=True)
class Model:
    kind: Kind
    sections: Sequence[tuple[bytes, bytes]]  # a four-letter type, which may repeat, and the data
    version: int = 1  # rises with each update of the model

    def section(self, type_: bytes, index: int = 0) -> bytes:
        """The data of the `index`th section of a type. Raises ValueError if there is none."""
        found = [data for other, data in self.sections if other == type_]
        if index >= len(found):
            raise ValueError(f"the model lacks a {type_.decode()} section")
        return found[index]

    def to_bytes(self) -> bytes:
        count = len(self.sections)
        if count > MAX_SECTIONS or any(len(type_) != 4 for type_, _ in self.sections):
            raise ValueError(f"a model has up to {MAX_SECTIONS} sections with four-letter types")
        file = bytearray(_TABLE_AT + count * _ENTRY.size)
        for number, (type_, data) in enumerate(self.sections):
            file += bytes(-len(file) % _ALIGNMENT)
            _ENTRY.pack_into(file, _TABLE_AT + number * _ENTRY.size, type_, len(file), len(data))
            file += data
        if len(file) > MAX_BYTES:
            raise InputError(f"the model takes {len(file):,} bytes, and flash has {MAX_BYTES:,}")
        _HEADER.pack_into(file, _SEAL.size, FORMAT, self.kind, len(file), self.version, count)
        _SEAL.pack_into(file, 0, MAGIC, zlib.crc32(file[_SEAL.size :]))
        return bytes(file)

    @classmethod
    def from_bytes(cls, file: bytes) -> Self:
        """Raises ValueError unless `file` starts with a whole, undamaged model."""
        if len(file) < _TABLE_AT or not file.startswith(MAGIC):
            raise ValueError("not a Fulmine model")
        format_, kind, size, version, count = _HEADER.unpack_from(file, _SEAL.size)
        table_end = _TABLE_AT + count * _ENTRY.size
        if format_ != FORMAT:
            raise ValueError(f"the model has format {format_}, and this release reads {FORMAT}")
        if size > len(file):
            raise ValueError(f"the model is cut short: {len(file):,} of {size:,} bytes")
        if zlib.crc32(file[_SEAL.size : size]) != _SEAL.unpack_from(file)[1]:
            raise ValueError("the model is damaged: its checksum is wrong")
        if count > MAX_SECTIONS or table_end > size:
            raise ValueError("the model's section table does not fit")
        entries = list(_ENTRY.iter_unpack(file[_TABLE_AT:table_end]))
        end = table_end
        for _, offset, length in entries:
            if offset % _ALIGNMENT or offset < end or offset + length > size:
                raise ValueError("a section of the model is out of place")
            end = offset + length
        if kind not in list(Kind):
            raise ValueError(f"the model is of unknown kind {kind}")
        sections = [(type_, file[offset : offset + length]) for type_, offset, length in entries]
        return cls(Kind(kind), sections, version)
