"""Programming the board's flash file from the host, as a debug probe would."""

from collections.abc import Iterable
from pathlib import Path

from fulmine.launch.image import Chunk
from fulmine.memory_map import FLASH, PARTITIONS
from fulmine_gateway import files

_ERASE_BLOCK = 4096
_BLANK = b"\xff"


def in_partition(name: str, data: bytes) -> Chunk:
    return Chunk(FLASH.base + PARTITIONS[name].base, data)


def is_blank(path: Path, partition: str) -> bool:
    start = PARTITIONS[partition].base
    return not _read(path)[start : start + _ERASE_BLOCK].strip(_BLANK)


def program(path: Path, chunks: Iterable[Chunk]) -> None:
    """Erase the blocks that the chunks touch, then write them. Other blocks keep their contents."""
    placed = [(chunk.address - FLASH.base, chunk.data) for chunk in chunks]
    flash = bytearray(_read(path))
    for offset, data in placed:
        start = offset - offset % _ERASE_BLOCK
        end = offset + len(data) + -(offset + len(data)) % _ERASE_BLOCK
        flash += _BLANK * (end - len(flash))
        flash[start:end] = _BLANK * (end - start)
    for offset, data in placed:
        flash[offset : offset + len(data)] = data
    with files.replacing(path) as file:
        file.write(flash)


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
