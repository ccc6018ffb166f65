"""The board on Renode."""

import subprocess
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from fulmine.emulators.base import Machine, spawn
from fulmine.emulators.renode import host, install, platform
from fulmine.tools.files import require_file
from fulmine_base.errors import InputError

SNAPSHOT_MAGIC = b"2f4"

_LONGEST_QUANTUM_US = 1_000_000


def check_tuning(tuning: Mapping[str, str]) -> None:
    for name, value in tuning.items():
        if name == "quantum":
            if not (value.isdecimal() and 0 < int(value) <= _LONGEST_QUANTUM_US):
                raise InputError(f"the quantum is 1 to {_LONGEST_QUANTUM_US} µs, not {value!r}")
        elif name in ("platform", "script"):
            require_file(Path(value), name)
        else:
            raise InputError(f"Renode has no setting {name!r}: use quantum, platform or script")


def prepare() -> Path:
    return install.assembly()


def start(machine: Machine) -> AbstractContextManager[subprocess.Popen[bytes]]:
    options = [("platform", platform.write(machine.scratch)), *_options(machine), *_tuning(machine)]
    argv, process_options = host.command(machine.scratch, options)
    return spawn(machine, argv, **process_options)


def _options(machine: Machine) -> Iterator[host.Option]:
    yield "board", machine.board_file
    yield "console", machine.console
    for segment in machine.segments:
        yield "segment", f"{segment.address}:{segment.file}"
    for each in machine.forwards:
        yield "forward", f"{each.protocol}:{each.host_port}:{each.guest_port}"
    optional = {
        "full-speed": machine.full_speed,
        "gdb": machine.gdb_port,
        "pcap": machine.pcap,
        "load": machine.load_snapshot,
        "save": machine.save_snapshot,
        "save-at": machine.save_snapshot and f"{machine.save_at_s:.9f}",
    }
    yield from ((name, value) for name, value in optional.items() if value)


def _tuning(machine: Machine) -> Iterator[host.Option]:
    for name, value in machine.tuning.items():
        yield name, int(value) if name == "quantum" else Path(value).absolute()
