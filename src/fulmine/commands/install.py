"""`fulmine doctor` and `fulmine setup`: what is missing, and getting it ahead of time."""

from contextlib import suppress
from typing import Annotated

import typer

from fulmine import demos
from fulmine.emulators.backends import backend
from fulmine.emulators.base import Emulator
from fulmine.feed import NoDefaultError
from fulmine_base.errors import FulmineError, InputError

_DEFAULT_PARTS = ["mosquitto", Emulator.RENODE.value, "eeg"]


def doctor() -> None:
    """Say what is missing on this machine, and how to get it."""
    from fulmine.tools.doctor import Verdict, examine
    from fulmine.tools.system import install_hint

    findings = examine()
    width = max(len(finding.subject) for finding in findings)
    for finding in findings:
        print(f"{finding.verdict:8} {finding.subject:{width}}  {finding.detail}")
    missing = [finding for finding in findings if finding.verdict is Verdict.MISSING]
    if packages := [
        each.package for each in findings if each.package and each.verdict != Verdict.OK
    ]:
        print(f"\n{install_hint(packages)}")
    if missing:
        raise FulmineError(f"{len(missing)} of {len(findings)} checks failed")
    print("\nOnly bare-metal firmware needs that." if packages else "\nNothing is missing.")


def setup(
    parts: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PART]...",
            help="mosquitto, an emulator or a demo; by default what `fulmine demo` needs.",
        ),
    ] = None,
) -> None:
    """Download and build now what would otherwise be made on first use."""
    from fulmine.launch import firmware
    from fulmine_gateway.client.stack import find_mosquitto

    known = ["mosquitto", *Emulator, *demos.NAMES]
    if unknown := [part for part in parts or () if part not in known]:
        raise InputError(f"no part is called {unknown[0]!r}; there are: {', '.join(known)}")
    for part in parts or _DEFAULT_PARTS:
        if part == "mosquitto":
            find_mosquitto()
        elif part in demos.NAMES:
            firmware.build(firmware.sample(part))
            with suppress(NoDefaultError):
                demos.demo(part).default_model()
        else:
            backend(part).prepare()
