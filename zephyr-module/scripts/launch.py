# SPDX-License-Identifier: Apache-2.0

"""Starts `fulmine run` for the board's build targets. It needs only Python's own library."""

import argparse
import os
import select
import shutil
import signal
import subprocess
import sys
from pathlib import Path

MODULE = Path(__file__).resolve().parents[2]
INTERRUPTED = 130


def find_fulmine() -> str:
    """The command in this checkout, whose chip model matches its drivers, or else on PATH."""
    command = shutil.which("fulmine", path=MODULE / ".venv/bin") or shutil.which("fulmine")
    if command is None:
        sys.exit(f"The fulmine command is not set up. Run: make -C '{MODULE}' emulators")
    return command


def firmware_of(image: Path) -> Path:
    """Under sysbuild, the folder that also holds the bootloader: TOP/DOMAIN/zephyr/zephyr.elf."""
    top = image.absolute().parent.parent.parent
    return top if (top / "domains.yaml").is_file() else image


def run_for_twister(command: list[str], pipe: str) -> int:
    """Twister's QEMU handler has the console in two FIFOs, and wants 0 after its SIGTERM."""
    stopped = False

    def stop(*_: object) -> None:
        nonlocal stopped
        stopped = True
        run.terminate()

    # The handler opens .in first, and the pytest harness .out. A FIFO that is opened both ways
    # waits for neither, and does not end before its writer has come.
    with Path(f"{pipe}.in").open("r+b", 0) as keys, Path(f"{pipe}.out").open("wb") as console:
        run = subprocess.Popen(command, stdin=keys, stdout=console)
        signal.signal(signal.SIGTERM, stop)
        status = run.wait()
        # To twister, a console that ends is a crash. It closes its own end when it has seen enough.
        hang_up = select.poll()
        hang_up.register(console, select.POLLERR)
        while status == 0 and not stopped and not hang_up.poll(100):
            pass
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    # Twister closes the FIFOs just before its signal, and that alone stops the run.
    return 0 if stopped or status == INTERRUPTED else status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("image", type=Path)
    parser.add_argument("--emulator", required=True)
    parser.add_argument("--twister-pipe")
    options, rest = parser.parse_known_args()

    firmware = firmware_of(options.image)

    # Twister ends a run through this file. Under sysbuild it seeks Renode's in the top folder.
    at_top = firmware.is_dir() and options.emulator == "renode"
    build = firmware if at_top else options.image.parent.parent
    (build / f"{options.emulator}.pid").write_text(str(os.getpid()))
    command = [find_fulmine(), "run", str(firmware), "--emulator", options.emulator, *rest]
    if options.twister_pipe:
        sys.exit(run_for_twister(command, options.twister_pipe))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
