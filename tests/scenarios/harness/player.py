"""The firmware that plays a script: see player.S."""

import functools
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile

from fulmine import paths
from fulmine.memory_map import CLINT, FLASH, L2, Range
from fulmine_base.cache import cached

AREA = Range(FLASH.base + FLASH.size // 2, FLASH.size // 2)
"""The player and its script. A scenario must neither read nor write this half of the flash."""

BOOKMARK = L2.end - 4
STEP = struct.Struct("<3I")
TICKS_PER_MS = 10_000


@dataclass(frozen=True)
class Player:
    code: bytes
    addresses: dict[str, int]

    def pack(self, op, first, second):
        return STEP.pack(self.addresses[op], first, second)

    def image(self, steps):
        return self.code + b"".join(self.pack(*step) for step in steps)

    def step_before(self, address):
        return (address - self.addresses["script"]) // STEP.size - 1


def timer_of(hart):
    return CLINT.base + 0x4000 + 8 * hart


@functools.cache
def build():
    source, headers = Path(__file__).with_name("player.S"), paths.share("regs", "include")

    def assemble(folder):
        # The interpreter knows no compressed instructions.
        gcc = ["riscv64-unknown-elf-gcc", "-march=rv32ima_zicsr", "-mabi=ilp32", "-nostdlib"]
        output = [f"-Wl,-Ttext={AREA.base:#x}", "-o", folder / "player.elf"]
        subprocess.run([*gcc, "-I", headers, source, *output], check=True)

    with (cached("scenario-player", [source, headers], assemble) / "player.elf").open("rb") as file:
        elf = ELFFile(file)
        symbols = elf.get_section_by_name(".symtab").iter_symbols()
        addresses = {each.name: each["st_value"] for each in symbols}
        code = elf.get_section_by_name(".text").data()[: addresses["script"] - AREA.base]
    return Player(code, addresses)
