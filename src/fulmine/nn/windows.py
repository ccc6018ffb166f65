"""A network's inputs from a recording, cut as a node cuts them from what its ADC plays."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from fulmine import sensors
from fulmine.eeg import RATE_HZ, recording
from fulmine.nn.graph import Array, Shape
from fulmine.readers import plain
from fulmine.tools.scratch import scratch_folder
from fulmine_base.errors import InputError

_EEG_SUFFIXES = (".edf", ".bdf")
_MOST = 2**30  # counts, which the ADC's file holds in 32 bits


def is_recording(path: Path) -> bool:
    """An array is not one: it has the shape of the network's input."""
    suffix = path.suffix.lower()
    return suffix in (*plain.SUFFIXES, *_EEG_SUFFIXES) and suffix != ".npy" and not path.is_dir()


def read(
    source: Path, shape: Shape, sample_step: float, say: Callable[[str], None]
) -> Iterator[tuple[str, Array]]:
    """Each whole window, as C×H×W in counts that may pass 16 bits.

    One side of the input must be the recording's channels, and the other is then time.
    """
    with scratch_folder() as scratch:
        adc = scratch / "input.adc"
        gaps = _play(source, adc, sample_step, say)
        frames = sensors.read_adc(adc)
        channels = frames.shape[1]
        sides = [size for size in shape if size > 1]
        sides = [1] * (2 - len(sides)) + sides
        if channels not in sides or len(sides) > 2:
            raise InputError(
                f"{source}: has {channels} channel{'s' * (channels > 1)}, and the network takes"
                f" {'×'.join(map(str, sides))} values, which is no window of such a recording"
            )
        length = math.prod(shape) // channels
        stretches = pairwise([0, *gaps, len(frames)])
        starts = [at for first, end in stretches for at in range(first, end - length + 1, length)]
        if not starts:
            raise InputError(f"{source}: is shorter than the network's {length:,} samples")
        if over := len(frames) - len(starts) * length:
            say(f"{over:,} samples fill no window of {length:,}.")
        for number, start in enumerate(starts):
            window = np.array(frames[start : start + length])
            ordered = window.T if sides[0] == channels else window
            yield f"{source.name}[{number}]", ordered.reshape(shape)


def _play(source: Path, adc: Path, sample_step: float, say: Callable[[str], None]) -> list[int]:
    """Writes the ADC's file, and returns the frames that follow a gap."""
    gaps: list[int] = []
    if source.suffix.lower() in _EEG_SUFFIXES:
        eeg = recording.recording_of(recording.open_file(source))
        counts = (np.round(x / sample_step).clip(-_MOST, _MOST) for x in eeg.blocks())
        sensors.write_adc(adc, counts, len(eeg.labels), RATE_HZ)
        notes = (*eeg.notes, f"The network gets microvolts, in steps of {sample_step:g}.")
        gaps = [gap.frame for gap in eeg.gaps]
    else:
        notes = plain.write_adc(source, adc, step=sample_step).notes
    for note in notes:
        say(note)
    return gaps
