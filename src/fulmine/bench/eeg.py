"""A recording end to end, from the ADC to the gateway's database, against real time."""

import json
import sys
import tempfile
import time
from pathlib import Path

from fulmine.bench import Options, Row
from fulmine.emulators.base import Emulator

ROWS = tuple(f"eeg-{emulator}{suffix}" for emulator in Emulator for suffix in ("", "-total"))


def run(options: Options) -> list[Row]:
    """`eeg-*` counts from the board's power-on, and `eeg-*-total` is the whole command."""
    from fulmine.tools.cache import run_tool

    rows = []
    for emulator in Emulator:
        names = f"eeg-{emulator}", f"eeg-{emulator}-total"
        if options.names.isdisjoint(names):
            continue
        setup = [sys.executable, "-m", "fulmine", "setup", "mosquitto", emulator, "eeg"]
        run_tool(f"Setting up {emulator}", setup)
        runs = [_speeds(emulator, options.recording) for _ in range(options.repeats)]
        for name, speeds in zip(names, zip(*runs, strict=True), strict=True):
            real_time = [1.0] * len(speeds)
            rows.append(Row.from_rates(name, "s of EEG/s", speeds, real_time, "real time"))
    return rows


def _speeds(emulator: Emulator, recording: Path | None) -> tuple[float, float]:
    from fulmine import eeg
    from fulmine.tools.cache import run_tool

    with tempfile.TemporaryDirectory(prefix="fulmine-") as folder:
        file = Path(folder, "report.json")
        command: list[str | Path] = [sys.executable, "-m", "fulmine", "demo", "eeg", "--once"]
        command += ["--emulator", emulator, "--state", Path(folder, "state"), "--report", file]
        command += ["--input", recording] if recording else []
        started = time.monotonic()
        # The demo fails unless every window was stored.
        run_tool(f"Running the EEG demo on {emulator}", command)
        total_s = time.monotonic() - started
        report = json.loads(file.read_bytes())
    recorded_s = report["windows"][-1]["t_s"] + eeg.WINDOW / 2 / eeg.RATE_HZ
    return recorded_s / (report["wall_s"] - report["startup_s"]), recorded_s / total_s
