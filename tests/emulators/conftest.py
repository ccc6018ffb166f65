import functools
import shutil
from pathlib import Path

import pytest

from support.firmware import EMULATORS, build_c

PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture(params=EMULATORS)
def emulator(request):
    return request.param


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """`program("x")` is the ELF file of programs/x.c."""

    @functools.cache
    def build(name, *defines):
        folder = tmp_path_factory.mktemp(name)
        for file in (PROGRAMS / f"{name}.c", *PROGRAMS.glob("*.h")):
            shutil.copy(file, folder)
        return build_c(folder, defines)

    return build
