"""Firmware built for the host with the port in host_port/, under sanitizers."""

import os
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

from fulmine.paths import share

SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")


def build(program, sources, libraries=(), flags=SANITIZERS, *, base=("l1", "convolution")):
    """Compile `sources` with the host port and these folders of firmware/lib."""
    folders = [Path(__file__).with_name("host_port"), share("firmware", "ports", "plain")]
    folders += [share("firmware", "lib", name) for name in dict.fromkeys((*base, *libraries))]
    subprocess.run(
        [
            *("cc", "-std=c11", "-O1", "-g", "-pthread", "-Wall", "-Wextra", "-Werror", *flags),
            *("-I", share("firmware", "lib", "include"), "-I", share("regs", "include")),
            *sources,
            *(source for folder in folders for source in sorted(folder.glob("*.c"))),
            *("-o", program),
        ],
        check=True,
    )
    return Path(program)


def build_sample(name, folder, flags=SANITIZERS):
    """samples/eeg or samples/face, compiled for the host."""
    sources = [share("samples", name, "src", "main.c"), share("firmware/lib/update/slots.c")]
    pipeline = "vision" if name == "face" else name
    return build(folder / name, sources, ["digest", "model", pipeline], flags)


@dataclass
class Run:
    status: int
    console: str
    payloads: list[bytes]


def run(program, folder, **board):
    """Run it with the variables of host_port/host.h, such as ADC=path."""
    uplink = folder / "uplink"
    uplink.write_bytes(b"")
    variables = {f"FULMINE_HOST_{name}": str(value) for name, value in board.items() if value}
    environment = os.environ | variables | {"FULMINE_HOST_UPLINK": str(uplink)}
    done = subprocess.run([program], env=environment, capture_output=True, text=True, timeout=600)
    assert not done.stderr, done.stderr
    payloads = []
    with uplink.open("rb") as file:
        while prefix := file.read(8):
            _, length = struct.unpack("<II", prefix)
            payloads.append(file.read(length))
    return Run(done.returncode, done.stdout, payloads)
