"""The first release, taken from git history, so that tests can have it make what users stored."""

import io
import os
import subprocess
import sys
import sysconfig
import tarfile
from functools import cache
from pathlib import Path

import pytest

from fulmine_base.cache import cached
from fulmine_gateway.service.broker import find_mosquitto

COMMIT = "a9af233"

_ROOT = Path(__file__).parents[2]


@cache
def tree():
    """Its files, with its own core built and put where an installation has it."""
    return cached("released", [COMMIT], _unpack)


def _unpack(folder):
    history = subprocess.run(["git", "-C", _ROOT, "archive", COMMIT], capture_output=True)
    if history.returncode:
        pytest.skip(f"this needs a clone that has commit {COMMIT}")
    with tarfile.open(fileobj=io.BytesIO(history.stdout)) as archive:
        archive.extractall(folder, filter="tar")
    build = folder / "build"
    for arguments in (
        ["-S", folder / "core", "-B", build, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release"],
        ["--build", build],
        ["--install", build, "--prefix", folder / "src/fulmine"],
    ):
        subprocess.run(["cmake", *arguments], check=True, stdout=subprocess.DEVNULL)
    # It looks for its core beside its distribution's record.
    record = folder / "src/fulmine-0.1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: fulmine\nVersion: 0.1.0\n")


def command(*arguments):
    """The arguments and the environment of its Python. `-S` keeps today's packages out."""
    search = [
        tree() / "src",
        tree() / "gateway/src",
        tree() / "tests",
        sysconfig.get_path("purelib"),
    ]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, search)),
        "PATH": f"{os.environ['PATH']}{os.pathsep}{find_mosquitto().parent}",
    }
    return [sys.executable, "-S", "-P", *map(str, arguments)], environment


def python(code, *arguments, check=True):
    """Run code against its packages and its tests' `support`."""
    argv, environment = command("-c", code, *arguments)
    result = subprocess.run(argv, env=environment, input="", capture_output=True, text=True)
    assert not (check and result.returncode), result.stdout + result.stderr
    return result


def fulmine(*arguments, check=True):
    return python("from fulmine.cli import main; main()", *arguments, check=check)
