"""A bad pointer, length or mode sets an error status, and the engine carries on."""

import shutil
from pathlib import Path

import pytest

from fulmine.memory_map import DEVICES, FLASH, HWCRYPT, L1, L2, REGISTERS, ROM
from support.firmware import EMULATORS, build_c, run_c

pytestmark = pytest.mark.slow

NONE, ADDRESS, LENGTH, CONFIG, SEQUENCE, KEY = range(6)
ECB, XTS, ROUND, PERMUTE, SPONGE, AEAD = (operation | 7 << 8 | 20 << 12 for operation in range(6))
RESUME, LAST = 0x20, 0x40
INTO_L1, TWO_D = 3 << 16, 1 << 18
SPARE_L1, SPARE_L2 = L1.base + 0x8000, L2.base + 0x20000
TOP = 0xFFFF_FFF0


def cipher(config=ECB, src=SPARE_L1, dst=SPARE_L1, length=16, tag=SPARE_L1):
    names = ("CONFIG", "SRC", "DST", "LENGTH", "TAG", "START")
    return "hwcrypt", list(zip(names, (config, src, dst, length, tag, 1), strict=True))


def dma(*words):
    return "dma", [("COMMAND", word) for word in words]


def read(memory, address=SPARE_L2, offset=0, length=16, operation=0):
    names = ("ADDRESS", "OFFSET", "LENGTH", "START")
    return memory, list(zip(names, (address, offset, length, operation), strict=True))


CASES = {
    "cipher from null": (cipher(src=0), ADDRESS),
    "cipher from L2": (cipher(src=SPARE_L2), ADDRESS),
    "cipher into flash": (cipher(dst=FLASH.base), ADDRESS),
    "cipher into its own registers": (cipher(dst=HWCRYPT.base), ADDRESS),
    "cipher past the end of L1": (cipher(dst=L1.end - 15), ADDRESS),
    "cipher around the address space": (cipher(src=TOP, length=32), ADDRESS),
    "tag outside L1": (cipher(AEAD | LAST, tag=0), ADDRESS),
    "no bytes": (cipher(length=0), LENGTH),
    "part of a block": (cipher(length=17), LENGTH),
    "part of a state": (cipher(PERMUTE, length=51), LENGTH),
    "XTS unit of 15": (cipher(XTS, length=15), LENGTH),
    "no such operation": (cipher(15), CONFIG),
    "no rounds": (cipher(PERMUTE & ~(31 << 12), length=50), CONFIG),
    "21 rounds": (cipher(SPONGE + (1 << 12)), CONFIG),
    "nothing to resume": (cipher(XTS | RESUME), SEQUENCE),
    "empty key slot": (("hwcrypt", [("KEY_SLOT", 15)]), KEY),
    "no such key slot": (("hwcrypt", [("KEY_SLOT", TOP)]), KEY),
    "cipher without a key": (cipher(), KEY),
    "XTS unit of 17 afterwards": (("hwcrypt", [("KEY", 1), *cipher(XTS, length=17)[1]]), NONE),
    "DMA of no bytes": (dma(INTO_L1, SPARE_L1, SPARE_L2), LENGTH),
    "DMA from null": (dma(INTO_L1 | 16, SPARE_L1, 0), ADDRESS),
    "DMA into ROM": (dma(1 << 17 | 16, SPARE_L1, ROM.base), ADDRESS),
    "DMA past the end of L1": (dma(INTO_L1 | 0xFFFF, SPARE_L1, L2.base), ADDRESS),
    "DMA rows of no bytes": (dma(INTO_L1 | TWO_D | 16, SPARE_L1, SPARE_L2, 16 << 16), LENGTH),
    "DMA strides out of L2": (dma(INTO_L1 | TWO_D | 64, SPARE_L1, SPARE_L2, 0xFFFF0001), ADDRESS),
    "DMA afterwards": (dma(INTO_L1 | 16, SPARE_L1, SPARE_L2), NONE),
    **{
        f"{memory} {name}": (read(memory, **change), error)
        for memory in ("flash_dma", "fram_dma")
        for name, change, error in [
            ("into null", {"address": 0}, ADDRESS),
            ("around the address space", {"offset": TOP, "length": 32}, ADDRESS),
            ("with no such operation", {"operation": 3}, CONFIG),
            ("afterwards", {}, NONE),
        ]
    },
}


def as_c(engine, writes):
    pairs = ", ".join(f"{{{REGISTERS[engine][name].offset}, {value}u}}" for name, value in writes)
    return f"{{{DEVICES[engine].base}, {len(writes)}, {{{pairs}}}}},"


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    app = shutil.copytree(Path(__file__).with_name("faults"), tmp_path_factory.mktemp("a") / "app")
    (app / "cases.h").write_text("\n".join(as_c(*attempt) for attempt, _ in CASES.values()))
    return build_c(app)


@pytest.mark.parametrize("emulator", EMULATORS)
def test_bad_jobs_are_refused_with_their_reason(emulator, image):
    run = run_c(image, emulator)
    assert run.exit_code == 0, run.log
    assert dict(zip(CASES, run.console.splitlines(), strict=True)) == {
        name: f"error {error}, accepted {int(error == NONE)}" for name, (_, error) in CASES.items()
    }
