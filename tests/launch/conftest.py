import subprocess

import pytest

from fulmine.memory_map import L2, REGISTERS, SOC_CONTROL

EXIT = SOC_CONTROL.base + REGISTERS["soc_control"]["EXIT"].offset


@pytest.fixture
def assemble(tmp_path):
    """An ELF file that exits with `status`, from the plain toolchain and no part of the kit."""

    def make(*flags, address=L2.base, status=0):
        elf = tmp_path / "plain.elf"
        source = f".globl _start\n_start: li t0, {EXIT}\nli t1, {status}\nsw t1, (t0)\n1: j 1b\n"
        command = ["riscv64-unknown-elf-gcc", "-march=rv32imac", "-mabi=ilp32", "-nostdlib"]
        command += [f"-Wl,-Ttext={address:#x}", *flags, "-x", "assembler", "-", "-o", elf]
        subprocess.run(command, input=source, text=True, check=True)
        return elf

    return make


@pytest.fixture(autouse=True)
def own_default_state(tmp_path, monkeypatch):
    monkeypatch.setenv("FULMINE_STATE", str(tmp_path / "default"))
