"""Running firmware quietly, for its ledger."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fulmine.feed import Feed
from fulmine.launch.execute import execute
from fulmine.launch.options import Options
from fulmine.launch.session import require_success
from fulmine.launch.stage import stage

_EXTERNAL = ("flash", "fram")


@dataclass(frozen=True)
class Cost:
    """One region's line in the ledger."""

    calls: int
    cycles: int
    cycles_by: Mapping[str, int]
    instructions: int
    seconds: float
    energy_uj: float
    chip_uj: float
    """Without the external memories."""

    @classmethod
    def of(cls, region: Mapping[str, Any]) -> "Cost":
        external = sum(region["units_uj"][unit] for unit in _EXTERNAL)
        return cls(
            calls=region["calls"],
            cycles=region["cycles"],
            cycles_by=region["cycles_by"],
            instructions=region["instructions"],
            seconds=region["modelled_s"],
            energy_uj=region["energy_uj"],
            chip_uj=region["energy_uj"] - external,
        )

    @property
    def chip_mw(self) -> float:
        return self.chip_uj / self.seconds / 1e3


@dataclass(frozen=True)
class Measurement:
    ledger: dict[str, Any]
    console: str
    line_ends: list[float]
    """When each line of the console arrived, in seconds of the host's clock."""

    def __getitem__(self, region: str) -> Cost:
        return Cost.of(self.ledger["regions"][region])


def measure(firmware: Path, options: Options, feed: Feed | None = None) -> Measurement:
    """Run an image, an app's folder or a sample at full speed. It must exit with 0.

    `feed` is for an input that is ready to play, in place of the options'.
    """
    options = replace(options, full_speed=True)
    console = bytearray()
    line_ends: list[float] = []

    def note(text: bytes) -> None:
        console.extend(text)
        line_ends.extend([time.monotonic()] * text.count(b"\n"))

    with stage(options, firmware) as staged:
        outcome = execute(replace(staged, feed=feed or staged.feed), output=note)
    require_success(outcome, options)
    return Measurement(outcome.ledger, console.decode(errors="replace"), line_ends)
