"""Every test here runs twice: briefly, and at length under the mark `soak`."""

import os
import random
import struct
import subprocess
from pathlib import Path

import pytest

from support import host_firmware
from support.puppet_fixtures import *  # noqa: F403


@pytest.fixture(params=[1, pytest.param(20, marks=pytest.mark.soak)], ids=["short", "long"])
def effort(request):
    return request.param


@pytest.fixture
def draw(request, effort):
    """The same numbers in every run, unless FULMINE_FUZZ_SEED asks for others."""
    return random.Random(request.node.name + os.environ.get("FULMINE_FUZZ_SEED", ""))


@pytest.fixture(scope="session")
def model_program(tmp_path_factory):
    return host_firmware.build(
        tmp_path_factory.mktemp("host") / "models",
        sorted(Path(__file__).with_name("models").glob("*.c")),
        ["digest", "model", "eeg", "vision", "nn"],
        [*host_firmware.SANITIZERS, "-Og"],
        base=["convolution"],
    )


@pytest.fixture
def run_model(model_program, tmp_path):
    """`run_model(file, input)` gives the firmware's results as bytes, or None if it refuses."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([model_program], **pipes) as process:

        def run(file, input_, harts=1):
            process.stdin.write(struct.pack("<3I", harts, len(file), len(input_)) + file + input_)
            process.stdin.flush()
            if not (line := process.stdout.readline().decode()):
                (tmp_path / "model").write_bytes(file)
                pytest.fail(f"{tmp_path / 'model'}: {process.stderr.read().decode()}")
            return None if line == "refused\n" else bytes.fromhex(line)

        yield run
        process.kill()
