"""Setting up the board for one run: its flash, its key store and the core's board file."""

import os
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from fulmine import provision
from fulmine.emulators.base import Machine, Segment
from fulmine.launch import forwards, node_folder, outbox, pins, symbols
from fulmine.launch.flash import Flash, in_partition
from fulmine.launch.link import Link
from fulmine.launch.options import Options
from fulmine.launch.stage import Staged
from fulmine.memory_map import PARTITIONS
from fulmine.nn import sealing
from fulmine_base.errors import InputError
from fulmine_base.progress import say

LEDGER = "ledger.json"
"""The core's report, in the scratch folder."""


@contextmanager
def programmed(staged: Staged, link: Link | None = None) -> Iterator[Machine]:
    """The board, ready for an emulator. Memories that are kept are this run's alone meanwhile."""
    options, scratch = staged.options, staged.scratch
    with link.claimed() if link else nullcontext(), node_folder.locked(staged, link) as folder:
        if not options.load_snapshot:
            outbox.put_back(folder)
        elif waiting := outbox.set_aside(folder):
            say(f"{waiting:,} waiting frames are kept for the node's next run without a snapshot.")
        key_folder = node_folder.for_keys(staged, folder)
        network_keys = sealing.node_keys(key_folder)
        _program_flash(folder / "flash.bin", staged, link, network_keys)
        keys = scratch / "keys.bin"
        device = link.device if link else None
        engine = staged.settings.get("cipher", staged.image.engine)
        kept = network_keys | provision.storage_keys(key_folder)
        keys.write_bytes(provision.key_store(device, kept, engine=engine))
        (scratch / "symbols.txt").write_bytes(symbols.describe(staged.image))
        entries = {
            "emulator": options.emulator.value,
            "full_speed": options.full_speed,
            "seed": options.seed,
            "entry": hex(staged.image.entry),
            "flash": folder / "flash.bin",
            "fram": folder / "fram.bin",
            "keys": keys,
            "symbols": scratch / "symbols.txt",
            "pins": _pin_file(options, scratch),
            "report": scratch / LEDGER,
            "trace": _absolute(options.trace),
            "allow_races": options.allow_races,
            "power_cut": options.power_cut,
            **staged.feed.board,
        }
        (scratch / LEDGER).unlink(missing_ok=True)
        yield Machine(
            board_file=_write_board_file(scratch / "board.conf", entries),
            scratch=scratch,
            console=scratch / "uart",
            log=folder / "emulator.log",
            segments=_ram_segments(staged),
            full_speed=options.full_speed,
            gdb_port=_gdb_port(options),
            forwards=forwards.parse(options.forward or ()),
            pcap=_absolute(options.pcap),
            load_snapshot=_absolute(options.load_snapshot),
            save_snapshot=_absolute(options.save_snapshot),
            save_at_s=options.save_at or 0.0,
            tuning=options.emulator_settings(),
        )


def _program_flash(
    path: Path, staged: Staged, link: Link | None, network_keys: Mapping[int, bytes]
) -> None:
    if link:
        settings = provision.settings(
            link.device,
            broker_address=link.guest_address(),
            broker_port=link.port,
            options=staged.settings,
        )
    else:
        settings = provision.settings(None, options=staged.settings)
    flash = Flash(path)
    flash.write([in_partition("settings", settings)])
    if staged.image.updatable:
        flash.install(["boot", "slot0", "slot1"], staged.image.flash)
    else:
        flash.write(staged.image.flash)
    if model := staged.model or (staged.spare_model if flash.is_blank("models") else None):
        flash.install(["models"], [in_partition("models", sealing.sealed(model, network_keys))])
    _seal_plain_networks(flash, network_keys)
    if staged.options.load_snapshot:
        # The snapshot brings a flash of its own.
        flash.forget_installs()
    flash.save()


def _seal_plain_networks(flash: Flash, network_keys: Mapping[int, bytes]) -> None:
    """Firmware of release 0.1.0 stores a pushed network plain, in either half of the partition."""
    models = PARTITIONS["models"]
    for offset in (models.base, models.base + models.size // 2):
        with suppress(ValueError, InputError):
            flash.amend(offset, sealing.sealed(flash.read(offset, models.size // 2), network_keys))


def _write_board_file(path: Path, entries: Mapping[str, object]) -> Path:
    lines = []
    for key, value in entries.items():
        text = str(int(value) if isinstance(value, bool) else value)
        if "\n" in text:
            raise InputError(f"a path cannot hold a line break: {text!r}")
        if value is not None:
            lines.append(f"{key}={text}\n")
    path.write_bytes(os.fsencode("".join(lines)))
    return path


def _pin_file(options: Options, scratch: Path) -> Path | None:
    if not (options.pins or options.pin_file):
        return None
    (scratch / "pins.bin").unlink(missing_ok=True)
    return pins.append(_absolute(options.pin_file) or scratch / "pins.bin", options.pins or ())


def _ram_segments(staged: Staged) -> list[Segment]:
    segments = []
    for address, data in staged.image.ram:
        file = staged.scratch / f"ram-{address:08x}.bin"
        file.write_bytes(data)
        segments.append(Segment(address, file))
    return segments


def _gdb_port(options: Options) -> int | None:
    if not (options.gdb or options.gdb_port):
        return None
    try:
        with socket.create_server(("127.0.0.1", options.gdb_port or 0)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise InputError(f"GDB cannot have port {options.gdb_port}: {reason}") from None


def _absolute(path: Path | None) -> Path | None:
    return path.absolute() if path else None
