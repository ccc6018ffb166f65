"""Whether an image can be reading the model in flash."""

import struct

from fulmine.launch import symbols
from fulmine.launch.image import Image
from fulmine.memory_map import FLASH, PARTITIONS

_READERS = {"fulmine_update_open_model", "fulmine_update_use_model"}
_UPPER_BITS = 0xFFFFF000
_LUI = 0x37


def ignores_model(image: Image) -> bool:
    """The linker drops functions that nothing calls. Without symbols, there is no telling."""
    names = symbols.function_names(image)
    return bool(names) and not names & _READERS and not _has_address(image)


def _has_address(image: Image) -> bool:
    """Whether it holds the partition's address, as data or in an instruction that loads it."""
    address = FLASH.base + PARTITIONS["models"].base
    words = [address, *(address & _UPPER_BITS | register << 7 | _LUI for register in range(32))]
    chunks = (*image.flash, *image.ram)
    return any(struct.pack("<I", word) in chunk.data for word in words for chunk in chunks)
