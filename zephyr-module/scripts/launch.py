# SPDX-License-Identifier: Apache-2.0

"""Starts `fulmine run` for the board's build targets. It needs only Python's own library."""

import argparse
import os
import shutil
import sys
from pathlib import Path

MODULE = Path(__file__).resolve().parents[2]


def find_fulmine() -> str:
    """The command in this checkout, whose chip model matches its drivers, or else on PATH."""
    command = shutil.which("fulmine", path=MODULE / ".venv/bin") or shutil.which("fulmine")
    if command is None:
        sys.exit(f"The fulmine command is not set up. Run: make -C '{MODULE}' setup")
    return command


def firmware_of(image: Path) -> Path:
    """Under sysbuild, the folder that also holds the bootloader: TOP/DOMAIN/zephyr/zephyr.elf."""
    top = image.absolute().parent.parent.parent
    return top if (top / "domains.yaml").is_file() else image


def attach_to_twister(pipe: str) -> None:
    """Twister's QEMU handler waits for both of its FIFOs to be opened, in this order."""
    os.set_inheritable(os.open(f"{pipe}.in", os.O_RDONLY), True)
    os.dup2(os.open(f"{pipe}.out", os.O_WRONLY), sys.stdout.fileno())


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
    if options.twister_pipe:
        attach_to_twister(options.twister_pipe)
    command = find_fulmine()
    os.execv(command, [command, "run", firmware, "--emulator", options.emulator, *rest])


if __name__ == "__main__":
    main()
