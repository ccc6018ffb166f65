"""`fulmine demo eeg` as a user runs it, in a process of its own."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import edfio
import numpy as np

from fulmine import eeg
from fulmine.eeg import synthetic
from fulmine.emulators.base import Emulator
from fulmine.measure.bench._memory import peaks_kb
from fulmine_base.cache import run_tool
from fulmine_base.errors import FulmineError
from fulmine_base.supervise import supervised

_FULMINE = sys.executable, "-m", "fulmine"
_LOOK_S = 0.2


@dataclass(frozen=True)
class Played:
    recorded_s: float
    total_s: float
    running_s: float
    """From the board's power-on."""
    peak_mb: float
    """The peaks of the launcher with its gateway, the broker and the emulator, added up."""


def set_up(emulator: Emulator) -> None:
    run_tool(f"Setting up {emulator}", [*_FULMINE, "setup", "mosquitto", emulator, "eeg"])


@contextmanager
def synthetic_file(seconds: int) -> Iterator[Path]:
    """The synthetic recording as an EDF file, repeated or cut to this length."""
    made = synthetic.recording()
    (samples,) = made.blocks()
    signals = [
        edfio.EdfSignal(
            np.resize(channel, seconds * eeg.RATE_HZ),
            eeg.RATE_HZ,
            label=label,
            physical_dimension="uV",
        )
        for label, channel in zip(made.labels, samples.T, strict=True)
    ]
    with tempfile.NamedTemporaryFile(prefix="fulmine-", suffix=".edf") as file:
        edfio.Edf(signals).write(file.name)
        yield Path(file.name)


def play(emulator: Emulator, recording: Path) -> Played:
    """The demo fails unless every window was stored."""
    peaks: dict[int, int] = {}
    started = time.monotonic()
    with _started(emulator, ["--once", "--input", recording]) as (demo, folder):
        while demo.poll() is None:
            peaks |= dict(peaks_kb(demo.pid))
            with suppress(subprocess.TimeoutExpired):
                demo.wait(_LOOK_S)
        total_s = time.monotonic() - started
        if demo.returncode:
            raise _failure(folder)
        report = json.loads((folder / "report.json").read_bytes())
    recorded_s = report["windows"][-1]["t_s"] + eeg.WINDOW / 2 / eeg.RATE_HZ
    running_s = report["wall_s"] - report["startup_s"]
    return Played(recorded_s, total_s, running_s, sum(peaks.values()) / 1024)


def first_window_s(emulator: Emulator) -> float:
    """From the command until it says that the gateway has a window, in real time."""
    started = time.monotonic()
    with _started(emulator, []) as (demo, folder):
        while b"The gateway has stored" not in (folder / "log").read_bytes():
            if demo.poll() is not None:
                raise _failure(folder)
            time.sleep(_LOOK_S / 4)
        waited_s = time.monotonic() - started
        demo.terminate()
        demo.wait()
    return waited_s


@contextmanager
def _started(
    emulator: Emulator, arguments: list[str | Path]
) -> Iterator[tuple[subprocess.Popen[bytes], Path]]:
    with (
        tempfile.TemporaryDirectory(prefix="fulmine-") as name,
        Path(name, "log").open("wb") as log,
    ):
        folder = Path(name)
        command = [*_FULMINE, "demo", "eeg", "--emulator", emulator, *arguments]
        command += ["--state", folder / "state", "--report", folder / "report.json"]
        with supervised(command, stdout=log, stderr=log) as demo:
            yield demo, folder


def _failure(folder: Path) -> FulmineError:
    last = (folder / "log").read_text(errors="replace").rstrip().rpartition("\n")[2]
    return FulmineError(f"the EEG demo failed: {last.removeprefix('error: ')}")
