"""What an emulator backend is given and what it offers.

A backend is the module or package `fulmine.emulators.<name>`, with the functions of `Backend`.
"""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Protocol

from fulmine_base.supervise import supervised


class Emulator(StrEnum):
    RENODE = "renode"
    QEMU = "qemu"


@dataclass(frozen=True)
class Segment:
    """A file of raw bytes that belongs at an address in L1 or L2."""

    address: int
    file: Path


@dataclass(frozen=True)
class Forward:
    """A port on 127.0.0.1 that leads to one on 10.0.2.15."""

    protocol: str
    """`tcp` or `udp`"""
    host_port: int
    guest_port: int


@dataclass(frozen=True)
class Machine:
    """One run of the board. All paths are absolute; they may hold spaces, commas and accents."""

    board_file: Path
    """The core's `key=value` configuration. The flash image that it names is programmed."""
    scratch: Path
    """A private folder for scripts and sockets. Its path is short, and it ends with the run."""
    console: Path
    """A Unix stream socket on which the launcher listens. The UART connects before boot."""
    log: Path
    """Where the emulator's own output goes, with the core's guest errors."""
    segments: Sequence[Segment] = ()
    """To load before boot, and again at each reset. Empty for an image that runs from flash."""
    full_speed: bool = False
    """Run as fast as the host can. Otherwise virtual time never runs ahead of the wall clock."""
    gdb_port: int | None = None
    """Serve GDB on 127.0.0.1, with the four harts as threads, and stay halted until it resumes."""
    forwards: Sequence[Forward] = ()
    """Ways from the host into the board's network."""
    pcap: Path | None = None
    """Write the network interface's traffic here."""
    load_snapshot: Path | None = None
    """Resume from this file instead of booting."""
    save_snapshot: Path | None = None
    """Write this file once virtual time reaches `save_at_s`, then end."""
    save_at_s: float = 0.0
    tuning: Mapping[str, str] = field(default_factory=dict)
    """A backend's own settings, such as Renode's `quantum`."""


class Backend(Protocol):
    SNAPSHOT_MAGIC: bytes
    """How its snapshots begin."""

    def check_tuning(self, tuning: Mapping[str, str]) -> None:
        """Raise InputError for a setting that is unknown or cannot be used."""

    def prepare(self) -> object:
        """Install or build what is missing, with progress. Quick once that is in the cache."""

    def start(self, machine: Machine) -> AbstractContextManager[subprocess.Popen[bytes]]:
        """Run the board for the length of a `with` block, through `spawn`.

        The process ends by itself when the firmware exits or the snapshot is saved, and on
        SIGTERM. Each time it first lets the core write its report, flash and FRAM, and sends
        the console's last bytes. The firmware's exit code is read from that report, so the
        process's own status only tells whether the emulator failed.
        """


@contextmanager
def spawn(
    machine: Machine, argv: Sequence[str | Path], **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """Run the emulator's program, with its output in the log. `options` are those of `Popen`."""
    # Appending lets the launcher shorten the log while the emulator writes it.
    with (
        machine.log.open("ab") as log,
        supervised(argv, stdout=log, stderr=subprocess.STDOUT, **options) as process,
    ):
        yield process
