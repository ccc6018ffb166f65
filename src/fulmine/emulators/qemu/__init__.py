"""The board on QEMU: the `fulmine` machine of `qemu-plugin/`."""

import json
import re
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from fulmine import paths
from fulmine.emulators.base import Machine, spawn
from fulmine.emulators.qemu.build import program
from fulmine_base.errors import InputError

SNAPSHOT_MAGIC = b"QEVM"

BASE_OPTIONS = (
    *("-nodefaults", "-no-user-config"),
    *("-display", "none"),
    *("-accel", "tcg,thread=single,tb-size=16"),
)

_I2C_PART = re.compile(r"i2c\.(0x[0-7]?[0-9a-f])", re.IGNORECASE)


def check_tuning(tuning: Mapping[str, str]) -> None:
    for name in tuning:
        if name != "log" and not _I2C_PART.fullmatch(name):
            raise InputError(f"QEMU has no setting {name!r}: use log, or i2c.0x48 for a part there")


def prepare() -> Path:
    return program()


def start(machine: Machine) -> AbstractContextManager[subprocess.Popen[bytes]]:
    return spawn(machine, command(machine))


def command(machine: Machine) -> list[str]:
    return [str(program()), *(word for option in _options(machine) for word in option)]


def _options(machine: Machine) -> Iterator[tuple[str, ...]]:
    yield BASE_OPTIONS
    yield "-machine", _machine(machine)
    yield "-d", ",".join(filter(None, ["guest_errors", "unimp", machine.tuning.get("log")]))
    yield "-chardev", f"socket,id=console,path={_quoted(machine.console)}"
    yield "-serial", "chardev:console"
    forwards = (
        f"hostfwd={each.protocol}:127.0.0.1:{each.host_port}-10.0.2.15:{each.guest_port}"
        for each in machine.forwards
    )
    yield "-netdev", ",".join(["user,id=net,ipv6=off", *forwards])
    yield "-device", "virtio-net-device,netdev=net,ctrl_vq=off"
    found = ((_I2C_PART.fullmatch(name), part) for name, part in machine.tuning.items())
    if parts := ";".join(f"{part},address={match[1]}" for match, part in found if match):
        yield "-global", f"fulmine-i2c.parts={parts}"
    for segment in machine.segments:
        yield "-device", f"loader,force-raw=on,addr={segment.address},file={_quoted(segment.file)}"
    if machine.pcap:
        yield "-object", f"filter-dump,id=capture,netdev=net,file={_quoted(machine.pcap)}"
    if machine.gdb_port is not None:
        yield "-S", "-gdb", f"tcp:127.0.0.1:{machine.gdb_port}"
    if machine.save_snapshot:
        # The machine is paused while it is saved, and should not be when it is loaded.
        yield "-global", "migration.store-global-state=off"
    if machine.load_snapshot:
        address = {"transport": "file", "filename": str(machine.load_snapshot), "offset": 0}
        yield "-incoming", json.dumps({"channel-type": "main", "addr": address})


def _machine(machine: Machine) -> str:
    properties: dict[str, object] = {"board": machine.board_file}
    if machine.full_speed:
        properties["full_speed"] = "on"
    if machine.save_snapshot:
        properties |= {"save": machine.save_snapshot, "save_at": round(machine.save_at_s * 1e9)}
    return machine_option(**properties)


def machine_option(**properties: object) -> str:
    """The value of `-machine`, with this install's core. `save_at` stands for `save-at`."""
    named = {"core": paths.core_library(), **properties}
    pairs = (f"{name.replace('_', '-')}={_quoted(value)}" for name, value in named.items())
    return ",".join(["fulmine", *pairs])


def _quoted(value: object) -> str:
    return str(value).replace(",", ",,")
