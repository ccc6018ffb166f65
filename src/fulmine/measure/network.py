"""A compiled network on the chip, for `fulmine nn run --emulator`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from fulmine import sensors
from fulmine.emulators.base import Emulator
from fulmine.feed import Feed
from fulmine.launch.options import Options
from fulmine.measure import FIRMWARE
from fulmine.measure.ledger import measure
from fulmine.nn import cost
from fulmine.nn.graph import Array
from fulmine.nn.outputs import ranking
from fulmine.nn.program import L2_BYTES, L2_WITH_OUTPUTS_BYTES, Program
from fulmine.nn.reference import Answer
from fulmine.tools.scratch import scratch_folder
from fulmine_base.errors import InputError

# As firmware/measure/network has it.
_ARENA_VALUES = L2_WITH_OUTPUTS_BYTES // 2
_REGIONS = ("input", "inference", "conv", "dense", "copy", "output")


def infer(
    file: Path, program: Program, inputs: Iterable[Array], emulator: Emulator
) -> tuple[list[Answer], dict[str, Any]]:
    """The answers, and the mean cost of one in a report's terms, without sensor and console.

    `program` is the file's, and each input is C×H×W: pixels as uint8, or int16 samples.
    """
    first = program.tensors[0]
    lines = cost.strip_lines(first)
    values = max(lines * first.width * first.channels, sum(program.output_sizes))
    if values > _ARENA_VALUES:
        raise InputError(
            f"{file}: its outputs, or a line of its input, are {values:,} values,"
            f" and the chip's L2 has room for {_ARENA_VALUES:,}"
        )
    lent = min(L2_BYTES, (_ARENA_VALUES - values) // 2 * 4)
    # A softmax rounds close scores to one value. Without it, the outputs tell their own order.
    ranks = bool(program.outputs[0].softmax)
    settings = [f"lines={lines}", f"lent={lent}", f"ranks={ranks:d}"]
    with scratch_folder() as scratch:
        adc = scratch / "inputs.adc"
        sensors.write_adc(adc, _samples(inputs), 1, sensors.MAX_RATE_HZ)
        options = Options(emulator=emulator, model=file, settings=settings)
        run = measure(FIRMWARE / "network", options, Feed({"adc": adc}))
    printed = [bytes.fromhex(line) for line in run.console.splitlines()]
    answers = []
    for best, line in zip(printed[::2], printed[1::2], strict=True):
        outputs = np.frombuffer(line, ">i2")
        top = np.frombuffer(best, ">u4").tolist() if ranks else ranking(program, outputs)
        answers.append((top, outputs.tolist()))
    regions = [region for name, region in run.ledger["regions"].items() if name in _REGIONS]

    def mean(parts: Iterable[float]) -> float:
        return sum(parts) / len(answers)

    return (
        answers,
        {
            "cycles": round(mean(region["cycles"] for region in regions)),
            "modelled_s": mean(region["modelled_s"] for region in regions),
            "energy_uj": mean(region["energy_uj"] for region in regions),
            "units_uj": {
                unit: mean(region["units_uj"][unit] for region in regions)
                for unit in regions[0]["units_uj"]
            },
        },
    )


def _samples(inputs: Iterable[Array]) -> Iterator[Array]:
    for counts in inputs:
        yield np.array([counts.dtype == np.uint8], np.int16)
        yield np.moveaxis(counts, 0, -1).ravel()
