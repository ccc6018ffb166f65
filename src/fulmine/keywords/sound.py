"""A sound file as the keyword sample's microphone would give it: one channel at 16 kHz."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np
import soundfile  # type: ignore[import-untyped]
from numpy.typing import NDArray

from fulmine import sensors
from fulmine.readers.resample import Resampler
from fulmine.tools.files import require_file
from fulmine_base.errors import InputError

RATE_HZ = 16_000
MIN_RATE_HZ, MAX_RATE_HZ = 4_000, 384_000
MAX_HOURS = 24

_FULL_SCALE = 32768


def write_adc(source: Path, target: Path, rate_hz: float | None = None) -> sensors.AdcInput:
    """`rate_hz` replaces the file's own rate."""
    require_file(source)
    try:
        with soundfile.SoundFile(source) as file:
            rate_hz = file.samplerate if rate_hz is None else rate_hz
            if not MIN_RATE_HZ <= rate_hz <= MAX_RATE_HZ:
                limits = f"{MIN_RATE_HZ:,} to {MAX_RATE_HZ:,} Hz"
                raise InputError(f"{source}: its rate of {rate_hz:g} Hz is outside {limits}")
            if not 0 < file.frames <= MAX_HOURS * 3600 * rate_hz:
                raise InputError(f"{source}: holds no sound, or more than {MAX_HOURS} hours")
            frames = sensors.write_adc(target, _codes(file, rate_hz), 1, RATE_HZ)
            notes = [f"{source.name}: {frames / RATE_HZ:.2f} s of sound."]
            if (file.channels, rate_hz) != (1, RATE_HZ):
                own = f"{file.channels} × {rate_hz:g} Hz"
                notes.append(f"Its {own} play as one channel at {RATE_HZ} Hz.")
    except soundfile.LibsndfileError as error:
        raise InputError(f"{source}: not a readable sound file ({error.error_string})") from None
    return sensors.AdcInput(1, RATE_HZ, frames, tuple(notes))


def _codes(file: soundfile.SoundFile, rate_hz: float) -> Iterator[NDArray[np.int16]]:
    def mixed() -> Iterator[NDArray[np.float64]]:
        file.seek(0)
        return (block.mean(axis=1) for block in file.blocks(sensors.BLOCK_FRAMES, always_2d=True))

    # A file of floats may go beyond full scale.
    peak = np.max([1, *(np.abs(block).max() for block in mixed())])
    if not np.isfinite(peak):
        raise InputError(f"{file.name}: holds samples that are no numbers")

    def rounded(piece: NDArray[np.float64]) -> NDArray[np.int16]:
        codes = np.rint(piece * _FULL_SCALE / peak).clip(-_FULL_SCALE, _FULL_SCALE - 1)
        return np.asarray(codes, np.int16)

    resampler = Resampler(RATE_HZ / Fraction(rate_hz))
    yield from (rounded(resampler.push(block)) for block in mixed())
    yield rounded(resampler.finish())
