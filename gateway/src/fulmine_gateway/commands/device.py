"""`device`: enrolling devices, and the life of their keys."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fulmine_base import files, outputs
from fulmine_gateway.commands import (
    DEFAULT_STATE,
    DatabaseOption,
    NameArgument,
    StateOption,
    open_archive,
    send,
)
from fulmine_gateway.identity.state import State

if TYPE_CHECKING:
    from fulmine_gateway.identity.registry import Registry
    from fulmine_gateway.wire.frame import KeySet

OutOption = Annotated[
    Path, typer.Option(metavar="FILE", help="Where to write the device's keys, as JSON.")
]
KeysOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        exists=True,
        dir_okay=False,
        help="JSON with your own xts_key and mac_key, in place of random ones.",
    ),
]

devices = typer.Typer(
    help="Enrol devices, manage their keys, and send them commands.", no_args_is_help=True
)
devices.command()(send.send)
devices.command("commands")(send.list_commands)


@devices.command()
def add(
    name: NameArgument,
    out: OutOption,
    state: StateOption = DEFAULT_STATE,
    keys: KeysOption = None,
    force: outputs.ForceOption = False,
) -> None:
    """Enrol a device, also while serving."""
    _write(out, name, force, lambda: _registry(state, create=True).add(name, _own_keys(keys)))
    print(f"Enrolled {name}; its keys are in {out}")


@devices.command()
def show(
    name: NameArgument,
    out: OutOption,
    state: StateOption = DEFAULT_STATE,
    force: outputs.ForceOption = False,
) -> None:
    """Write an enrolled device's file again."""
    _write(out, name, force, lambda: _registry(state).device_file(name))
    print(f"The keys of {name} are in {out}")


@devices.command()
def rotate(
    name: NameArgument,
    out: OutOption,
    state: StateOption = DEFAULT_STATE,
    keys: KeysOption = None,
    force: outputs.ForceOption = False,
) -> None:
    """Give a device new keys. The old ones stay accepted until `retire`."""
    _write(out, name, force, lambda: _registry(state).rotate(name, _own_keys(keys)))
    print(f"The new keys of {name} are in {out}. Once it uses them, run `device retire {name}`.")


@devices.command()
def retire(name: NameArgument, state: StateOption = DEFAULT_STATE) -> None:
    """End a rotation: accept only the device's newest keys."""
    from fulmine_gateway.features.fleet import summarize

    # A script is taken at its word: leaked keys must go at once.
    if sys.stdin.isatty():
        with open_archive(state, None) as archive:
            (device,) = summarize(archive, [name])
        if device.keys == "rotating" and device.last_seen:
            typer.confirm(f"{name} still uses its old keys. Cut it off?", abort=True)
    _registry(state).retire(name)
    print(f"Only the newest keys of {name} are accepted now")


@devices.command()
def revoke(name: NameArgument, state: StateOption = DEFAULT_STATE) -> None:
    """Accept nothing more from a device. Its stored data stays."""
    _registry(state).revoke(name)
    print(f"Revoked {name}. `device add {name} --out FILE` enrols it again, with new keys.")


@devices.command("list")
def list_devices(
    state: StateOption = DEFAULT_STATE,
    database: DatabaseOption = None,
    as_json: outputs.JsonOption = False,
) -> None:
    """Show every device with its counters."""
    from fulmine_gateway.features.fleet import summarize

    with open_archive(state, database) as archive:
        rows = [row.model_dump(mode="json") for row in summarize(archive, archive.registry.names())]
    if as_json:
        outputs.print_json(rows)
        return
    columns = ("device", "state", "keys", "stored", "duplicates", "rejected", "missing")
    # Not a Rich table, which takes a millisecond for each row.
    lines = [columns, *(tuple(str(row[column]) for column in columns) for row in rows)]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _registry(state: Path, *, create: bool = False) -> "Registry":
    from fulmine_gateway.identity.registry import Registry

    return Registry(State(state, create=create))


def _own_keys(path: Path | None) -> "KeySet | None":
    from fulmine_gateway.identity.registry import read_keys

    return read_keys(files.read_json(path), path) if path else None


def _write(out: Path, name: str, force: bool, make: Callable[[], dict[str, Any]]) -> None:
    def is_own(head: bytes) -> bool:
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            content = json.loads(head)
            return content["device"] == name and "cert" in content
        return False

    outputs.check(out, is_own, force=force)
    # The file is opened first, so that a bad path does not leave keys that nobody received.
    with files.replacing(out) as file:
        file.write(files.encode_json(make()).encode())
