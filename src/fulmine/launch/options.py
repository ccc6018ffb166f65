"""What a run can be asked for. Each field is also an option of `run` and of `demo`."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from fulmine.emulators.backends import backend
from fulmine.emulators.base import Emulator
from fulmine.feed import RATE_HELP, UNIT_HELP
from fulmine.launch import forwards
from fulmine.launch.pins import changes as pin_changes
from fulmine_base.errors import InputError


class Payload(StrEnum):
    COMPONENTS = "components"
    RAW = "raw"
    CROP = "crop"
    FRAME = "frame"


class Engine(StrEnum):
    HWCRYPT = "hwcrypt"
    FAC_V = "fac-v"
    RECRYPTOR = "recryptor"
    HASK = "hask"
    SOFTWARE = "software"
    CLUSTER = "cluster"


def _option(panel: str) -> Callable[..., Any]:
    def declare(summary: str, *flags: str, **details: Any) -> Any:
        return typer.Option(*flags, help=summary, rich_help_panel=panel, **details)

    return declare


_inputs, _board, _results, _debugging = map(_option, ("Inputs", "Board", "Results", "Debugging"))
_FILE: dict[str, Any] = {"metavar": "FILE"}
_PAIR: dict[str, Any] = {"metavar": "KEY=VALUE"}
# CMake would split or drop any other macro.
_DEFINE = re.compile(r"[A-Za-z_]\w*(=[^;#\n]*)?", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class Options:
    input: Annotated[Path | None, _inputs("What the board's sensor plays.")] = None
    rate: Annotated[float | None, _inputs(RATE_HELP, metavar="HZ")] = None
    unit: Annotated[str | None, _inputs(UNIT_HELP, metavar="UNIT")] = None
    loop: Annotated[bool, _inputs("Play the input again and again.", "--loop")] = False
    model: Annotated[Path | None, _inputs("A model for the flash.", **_FILE)] = None
    payload: Annotated[
        Payload | None,
        _inputs("For EEG: components or raw. For faces: crop or frame.", metavar="KIND"),
    ] = None
    pins: Annotated[
        list[str] | None,
        _inputs("Drive a GPIO pin, from then on.", "--pin", metavar="PIN=LEVEL[@SECONDS]"),
    ] = None
    # Robot's keywords add to it during the run.
    pin_file: Annotated[Path | None, _inputs("Where --pin goes.", hidden=True)] = None
    settings: Annotated[
        list[str] | None, _inputs("A setting that the firmware can read.", "--set", **_PAIR)
    ] = None
    defines: Annotated[
        list[str] | None, _inputs("A macro for firmware that is built.", "--define", **_PAIR)
    ] = None

    emulator: Annotated[Emulator, _board("What runs the board.")] = Emulator.RENODE
    engine: Annotated[
        Engine | None, _board(f"What encrypts the frames: {', '.join(Engine)}.", metavar="NAME")
    ] = None
    platform: Annotated[
        Path | None, _board("A Renode .repl overlay, such as a sensor on I2C.", **_FILE)
    ] = None
    full_speed: Annotated[
        bool,
        _board("Play the input once, as fast as the firmware takes it.", "--once", "--full-speed"),
    ] = False
    device: Annotated[
        Path | None, _board("Join the stack that enrolled this device file.", **_FILE)
    ] = None
    broker: Annotated[
        str | None, _board("That stack's broker, if it runs elsewhere.", metavar="HOST:PORT")
    ] = None
    forward: Annotated[
        list[str] | None,
        _board("Lead a loopback port into the node.", metavar="HOSTPORT:GUESTPORT[/udp]"),
    ] = None
    state: Annotated[
        Path | None, _board("Keeps flash, FRAM, keys, database and logs.", metavar="DIR")
    ] = None
    seed: Annotated[int | None, _board("Make the entropy source repeatable.", metavar="N")] = None
    timeout: Annotated[
        float | None, _board("Give up with status 124 after this wall time.", metavar="SECONDS")
    ] = None

    report: Annotated[
        Path | None, _results("Write results, cycles and energy as JSON.", **_FILE)
    ] = None
    trace: Annotated[Path | None, _results("Write a timeline for Perfetto.", **_FILE)] = None
    pcap: Annotated[Path | None, _results("Capture the board's network traffic.", **_FILE)] = None
    force: Annotated[
        bool, _results("Replace files that are not an earlier run's results.", "--force")
    ] = False

    gdb: Annotated[bool, _debugging("Wait for GDB, on a free loopback port.", "--gdb")] = False
    gdb_port: Annotated[int | None, _debugging("As --gdb, on this port.", metavar="PORT")] = None
    save_snapshot: Annotated[
        Path | None, _debugging("Save the machine at --save-at, and end.", **_FILE)
    ] = None
    save_at: Annotated[
        float | None, _debugging("The snapshot's modelled time.", metavar="SECONDS")
    ] = None
    load_snapshot: Annotated[Path | None, _debugging("Resume a saved machine.", **_FILE)] = None
    allow_races: Annotated[
        bool, _debugging("Run on after a race with a job or with deep sleep.", "--allow-races")
    ] = False
    power_cut: Annotated[
        int | None, _debugging("Cut the power in the Nth flash write or erase.", metavar="N")
    ] = None
    tuning: Annotated[
        list[str] | None,
        _debugging("A setting of the emulator.", "--tune", envvar="FULMINE_TUNE", **_PAIR),
    ] = None

    def check(self) -> None:
        """Refuse what cannot work, before anything slow starts."""
        if self.timeout is not None and not self.timeout > 0:
            raise InputError("--timeout needs a positive number of seconds")
        if self.seed is not None and not 0 <= self.seed < 2**64:
            raise InputError("--seed needs a number from 0 to 2^64 - 1")
        if self.gdb_port is not None and not 0 < self.gdb_port < 2**16:
            raise InputError("--gdb-port needs a number from 1 to 65535")
        if (self.save_snapshot is None) != (self.save_at is None):
            raise InputError("--save-snapshot and --save-at go together")
        if self.save_at is not None and not 0 < self.save_at < 1e9:
            raise InputError("--save-at needs a positive number of seconds")
        if self.power_cut is not None and not 0 < self.power_cut < 2**32:
            raise InputError("--power-cut counts flash operations from 1")
        if self.broker and not self.device:
            raise InputError("--broker needs --device, which holds the keys")
        for define in self.defines or ():
            if not _DEFINE.fullmatch(define):
                raise InputError(
                    f"--define needs NAME or NAME=VALUE without ; or #, not {define!r}"
                )
        pin_changes(self.pins or ())
        forwards.require_free(forwards.parse(self.forward or ()))
        if self.platform and self.emulator is not Emulator.RENODE:
            raise InputError("--platform needs --emulator renode")
        backend(self.emulator).check_tuning(self.emulator_settings())

    def check_payload(self, *allowed: str) -> None:
        """Refuse a `--payload` that belongs to another application."""
        if self.payload and self.payload not in allowed:
            choice = " or ".join(allowed) or "not an option"
            raise InputError(f"--payload {self.payload}: here it is {choice}")

    def firmware_settings(self) -> dict[str, str]:
        named = {"payload": self.payload, "cipher": self.engine}
        return pairs("--set", self.settings) | {k: v.value for k, v in named.items() if v}

    def emulator_settings(self) -> dict[str, str]:
        overlay = {"platform": str(self.platform)} if self.platform else {}
        return pairs("--tune", self.tuning) | overlay


def pairs(flag: str, texts: Sequence[str] | None) -> dict[str, str]:
    """The values of a repeatable KEY=VALUE option."""
    found = {}
    for text in texts or ():
        key, equals, value = text.partition("=")
        if not (key and equals):
            raise InputError(f"{flag} needs KEY=VALUE, not {text!r}")
        found[key] = value
    return found


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command every field of `Options` as an option, in place of its `options` argument."""

    def wrapper(**arguments: Any) -> None:
        options = Options(**{field.name: arguments.pop(field.name) for field in fields(Options)})
        command(options=options, **arguments)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    parameters = [*own, *inspect.signature(Options).parameters.values()]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    wrapper.__name__, wrapper.__doc__ = command.__name__, command.__doc__
    return wrapper
