"""Running a programmed board to its end."""

import json
import math
import os
import shlex
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from fulmine.emulators.backends import backend
from fulmine.emulators.base import Machine
from fulmine.launch import fault
from fulmine.launch.board import LEDGER, programmed
from fulmine.launch.console import Console, open_console
from fulmine.launch.link import Link
from fulmine.launch.log import EmulatorLog
from fulmine.launch.stage import Staged
from fulmine_base.errors import FulmineError
from fulmine_base.progress import say

_POLL_S = 0.05
_STOP_S = 15
# The core's exit status when one of the board's files fails.
_FILE_FAILED = 123


class End(Enum):
    EXITED = auto()
    SAVED = auto()
    TIMED_OUT = auto()
    INTERRUPTED = auto()
    STOPPED = auto()
    """The emulator ended in good order without the firmware, as when a debugger kills it."""


@dataclass(frozen=True)
class Outcome:
    end: End
    ledger: dict[str, Any]
    """The core's report."""
    wall_s: float
    startup_s: float
    """The part of `wall_s` before the emulator had the board ready."""
    log: Path
    """The emulator's log. Without a state folder, it goes when the stage ends."""

    @property
    def exit_code(self) -> int | None:
        return self.ledger.get("exit_code")

    @property
    def sent(self) -> int | None:
        """The frames that the firmware says it has sent."""
        return self.ledger["outbox"]["sent"] if "outbox" in self.ledger else None


def execute(
    staged: Staged,
    link: Link | None = None,
    *,
    output: Callable[[bytes], object],
    keys: int | None = None,
    tick: Callable[[], object] = lambda: None,
) -> Outcome:
    """Run until the firmware exits, the time is up, or Ctrl-C.

    The console goes to `output` and comes from the descriptor `keys`. `tick` is called often.
    """
    with (
        programmed(staged, link) as machine,
        open_console(machine.console, output, keys) as console,
    ):
        # Whoever asks the emulator for a trace wants all of it.
        log = EmulatorLog(machine.log, bounded="log" not in machine.tuning)
        started = time.monotonic()
        deadline = started + (staged.options.timeout or math.inf)
        with backend(staged.options.emulator).start(machine) as process:
            end = _attend(
                process, console, deadline, [tick, log.attend, _gdb_hint(staged, machine, console)]
            )
            _stop(process, console)
        ended = time.monotonic()
        log.attend()

        report = staged.scratch / LEDGER
        ledger = json.loads(report.read_bytes()) if report.exists() else {}
        _check_files(ledger, process.returncode, machine.log.parent)
        if ledger.get("exit_code") is not None:
            end = End.EXITED
        elif end is None and (process.returncode or not ledger):
            raise log.failure(staged.options.emulator.value, process.returncode)
        elif end is None:
            end = End.SAVED if machine.save_snapshot else End.STOPPED

    fault.resolve(ledger, staged.image.elf, timed_out=end is End.TIMED_OUT)
    startup_s = (console.connected_at or ended) - started
    return Outcome(end, ledger, ended - started, startup_s, machine.log)


def _check_files(ledger: dict[str, Any], status: int, folder: Path) -> None:
    """The emulator's log lies on the same disk as the memories, so it may not tell."""
    if failed := ledger.get("failed_file"):
        name = failed["name"]
        file = folder / f"{name}.bin" if name in ("flash", "fram") else f"the {name}'s input"
        raise FulmineError(f"the run was stopped: {file}: {os.strerror(failed['errno'])}")
    if not ledger and status == _FILE_FAILED:
        raise FulmineError(f"the run was stopped: a file in {folder} failed; is the disk full?")


def _attend(
    process: subprocess.Popen[bytes],
    console: Console,
    deadline: float,
    chores: list[Callable[[], object]],
) -> End | None:
    """Serve the console. Gives the reason to stop the emulator, or None if it ended by itself."""
    try:
        while process.poll() is None:
            if time.monotonic() > deadline:
                return End.TIMED_OUT
            console.pump(_POLL_S)
            for chore in chores:
                chore()
    except KeyboardInterrupt:
        return End.INTERRUPTED
    return None


def _stop(process: subprocess.Popen[bytes], console: Console) -> None:
    """Keep reading meanwhile: an emulator that is blocked on its console cannot finish."""
    process.terminate()
    deadline = time.monotonic() + _STOP_S
    while process.poll() is None and time.monotonic() < deadline:
        console.pump(_POLL_S)
    process.kill()
    process.wait()
    console.drain()


def _gdb_hint(staged: Staged, machine: Machine, console: Console) -> Callable[[], None]:
    """Tell how to attach, once the emulator is up."""
    due = machine.gdb_port is not None

    def hint() -> None:
        nonlocal due
        if due and console.connected_at:
            due = False
            target = f"target remote 127.0.0.1:{machine.gdb_port}"
            command = shlex.join(["gdb-multiarch", str(staged.image.elf), "-ex", target])
            say(f"Waiting for GDB: {command}")

    return hint
