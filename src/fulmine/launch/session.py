"""A run as the commands present it: console on the terminal, a report, and an exit status."""

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

import typer

from fulmine.launch import fault
from fulmine.launch import report as reports
from fulmine.launch.execute import End, Outcome, execute
from fulmine.launch.link import Link
from fulmine.launch.options import Options
from fulmine.launch.report import Deliveries
from fulmine.launch.stage import Staged
from fulmine.tools import reader
from fulmine_base.errors import FulmineError, TimedOutError
from fulmine_base.progress import say

_INTERRUPTED = 130
_POWER_WAS_CUT = 125
_SAME_REQUEST_S = 1.0


def stop_on_signals() -> None:
    """Treat SIGTERM and SIGHUP as Ctrl-C: the run winds up and still writes its report."""
    last = -_SAME_REQUEST_S

    def interrupt(number: int, frame: FrameType | None) -> None:
        # A wrapper such as `timeout` signals both this process and its group.
        nonlocal last
        if time.monotonic() - last >= _SAME_REQUEST_S:
            last = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, interrupt)


def run_on_terminal(
    staged: Staged,
    link: Link | None,
    *,
    keys: int | None = None,
    progress: Callable[[Deliveries], object] | None = None,
) -> tuple[Outcome, dict[str, Any]]:
    """Run with the console on standard output, then write and show the report."""
    with reports.deliveries_of(link) as deliveries:

        def tick() -> None:
            if reader.has_left():
                signal.raise_signal(signal.SIGTERM)
            if progress and deliveries:
                progress(deliveries)

        outcome = execute(staged, link, output=_write_console, keys=keys, tick=tick)
        report = reports.compose(staged, outcome, deliveries)
    if staged.options.report:
        with staged.options.report.open("w") as file:
            json.dump(report, file, indent=2)
            file.write("\n")
    reports.show(report)
    return outcome, report


def _write_console(data: bytes) -> None:
    # Unbuffered, so that nothing is left to fail at exit once the reader has gone.
    with suppress(BrokenPipeError):
        while data:
            data = data[os.write(sys.stdout.fileno(), data) :]


def require_success(outcome: Outcome, options: Options) -> None:
    """Raise what gives the command its exit status, unless that is 0."""
    if outcome.ledger["fault"]:
        raise FulmineError(fault.describe(outcome.ledger))
    match outcome.end:
        case End.TIMED_OUT:
            harts = fault.describe_harts(outcome.ledger)
            raise TimedOutError(f"timed out after {options.timeout:g} s\n{harts}".rstrip())
        case End.INTERRUPTED:
            raise typer.Exit(_INTERRUPTED)
        case End.STOPPED:
            raise FulmineError("the emulator was stopped before the firmware exited")
        case End.SAVED:
            say(f"Saved the machine in {options.save_snapshot}.")
        case End.EXITED if options.power_cut and outcome.exit_code == _POWER_WAS_CUT:
            raise FulmineError(f"the power was cut in flash operation {options.power_cut}")
        case End.EXITED if outcome.exit_code:
            raise FulmineError(f"the firmware exited with {outcome.exit_code}")
        case End.EXITED if options.save_snapshot:
            raise FulmineError(f"the firmware exited before {options.save_at:g} s: no snapshot")
