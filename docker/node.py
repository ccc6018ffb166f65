"""A node's container: take a free name, enrol it, and become `fulmine demo`.

Usage: node.py DEMO [OPTION]...
"""

import fcntl
import itertools
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from fulmine.face import DEFAULT_PHOTO
from fulmine_gateway import files
from fulmine_gateway.errors import FulmineError
from fulmine_gateway.registry import Registry
from fulmine_gateway.state import State, default_state

NODES = Path("/nodes")
MOUNTED = Path("/input")
DEFAULT_PERSON = "Eileen Collins"


def claim_name(demo: str, registry: Registry) -> str:
    """The first of DEMO-1, DEMO-2, ... that is not revoked and that no other container holds.

    So replicas get different names, and a new container takes over an old one's flash and outbox.
    """
    for number in itertools.count(1):
        name = f"{demo}-{number}"
        if (device := registry.find(name)) and device.revoked:
            continue
        lock = os.open(NODES / f"{name}.lock", os.O_CREAT | os.O_RDWR, 0o600)
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.set_inheritable(lock, True)
            return name
        os.close(lock)
    raise AssertionError


def main() -> None:
    demo, *arguments = sys.argv[1:]
    registry = Registry(State(default_state()))
    name = claim_name(demo, registry)
    # Compose mounts /dev/null for each variable that is not set.
    for path in sorted(MOUNTED.glob("*")):
        if not path.is_char_device():
            arguments += [f"--{path.name}", str(path)]
    # On the first start alone, so that she stays deleted if someone deletes her.
    if name == "face-1" and not registry.find(name) and "--input" not in arguments:
        subprocess.run(["fulmine", "person", "add", DEFAULT_PERSON, DEFAULT_PHOTO], check=True)

    device = Path("/tmp", f"{name}.json")
    files.write_json(device, registry.ensure(name))
    arguments += ["--device", str(device), "--state", str(NODES)]
    os.execvp("fulmine", ["fulmine", "demo", demo, *arguments])


if __name__ == "__main__":
    try:
        main()
    except FulmineError as error:
        sys.exit(f"error: {error}")
