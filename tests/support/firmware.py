"""Build and run small bare-metal programs on either emulator."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from fulmine.emulators.base import Emulator
from fulmine.launch import firmware
from fulmine.launch.execute import End, execute
from fulmine.launch.options import Options
from fulmine.launch.stage import stage

EMULATORS = [emulator.value for emulator in Emulator]


@dataclass
class Run:
    exit_code: int | None
    console: str
    ledger: dict
    log: str


def build_c(source, defines=()):
    """The ELF file of a program with `main`: C text, a C file, or an app's folder."""
    if isinstance(source, Path) and source.is_dir():
        return firmware.build(source, defines)
    with tempfile.TemporaryDirectory() as folder:
        text = source.read_text() if isinstance(source, Path) else source
        Path(folder, "main.c").write_text(text)
        return firmware.build(Path(folder), defines)


def run_c(source, emulator="qemu", *, link=None, defines=(), **options):
    """Run what `build_c` takes, or an ELF file, at full speed. `options` are those of `Options`."""
    is_built = isinstance(source, Path) and source.suffix == ".elf"
    elf = source if is_built else build_c(source, defines)
    options = Options(emulator=Emulator(emulator), **{"full_speed": True, "timeout": 300} | options)
    console = bytearray()
    with stage(options, elf) as staged:
        outcome = execute(staged, link, output=console.extend)
        log = outcome.log.read_text(errors="replace")
    text = console.decode(errors="replace").replace("\r\n", "\n")
    assert outcome.end is not End.TIMED_OUT, f"timed out; the console said:\n{text}\n{log[-2000:]}"
    return Run(outcome.exit_code, text, outcome.ledger, log)


def build_with_cases(app, cases):
    """An app that includes `cases.h`, written from lists of cases that each have `as_c`."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(app, Path(folder, "app"))
        (copy / "cases.h").write_text("\n".join(c.as_c() for each in cases.values() for c in each))
        return build_c(copy)


def printed_for(cases, image, emulator):
    """The line that such an image prints for each case, in the same lists."""
    run = run_c(image, emulator)
    assert run.exit_code == 0, run.log
    lines = iter(run.console.splitlines())
    return {group: [next(lines) for _ in each] for group, each in cases.items()}
