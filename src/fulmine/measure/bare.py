"""Programs of one file and no runtime, which also run on machines other than ours."""

from collections.abc import Mapping
from pathlib import Path

from fulmine.memory_map import DEVICES, REGISTERS
from fulmine.tools import system
from fulmine_base.cache import run_tool


def register(device: str, name: str) -> int:
    return DEVICES[device].base + REGISTERS[device][name].offset


def build(source: Path, elf: Path, origin: int, macros: Mapping[str, int]) -> Path:
    system.require("building firmware", "gcc-riscv64-unknown-elf")
    flags = ["-march=rv32imac_zicsr", "-mabi=ilp32", "-O2", "-ffreestanding", "-nostdlib"]
    flags += [f"-D{name}={value:#x}" for name, value in macros.items()]
    flags.append(f"-Wl,-Ttext={origin:#x},--nmagic")
    run_tool(f"Building {elf.name}", ["riscv64-unknown-elf-gcc", *flags, source, "-o", elf])
    return elf
