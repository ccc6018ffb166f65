import subprocess
from functools import cache
from pathlib import Path

import pytest

from support.firmware import build_c

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def app():
    """`app("echo")` is the image built from that folder of apps/."""
    return cache(lambda name: build_c(Path(__file__).with_name("apps") / name))


@pytest.fixture(scope="session")
def miv_image(tmp_path_factory):
    """The twin of Zephyr's sample of the parts, with nothing of our board's runtime."""
    elf, hal = tmp_path_factory.mktemp("miv") / "parts.elf", ROOT / "firmware/hal"
    argv = ["riscv64-unknown-elf-gcc", "-march=rv32im", "-mabi=ilp32", "--specs=picolibc.specs"]
    argv += ["-O2", "-Wall", "-Werror", "-DFULMINE_HAL_PARTS", "-o", elf]
    argv += ["-I", hal / "include", "-I", ROOT / "regs/include"]
    argv += ["-Wl,--defsym=__flash=0x60000000,--defsym=__ram=0x80000000"]
    argv += [Path(__file__).parent / "parts/main.c"]
    argv += [hal / name for name in ("hwce.c", "hwcrypt.c", "job.c")]
    subprocess.run(argv, check=True)
    return elf
