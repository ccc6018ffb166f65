"""The files that the core plays to the firmware, through the ADC and the camera."""

import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fulmine_base.errors import InputError

MAX_CHANNELS = 64
MAX_RATE_HZ = 1_000_000
# A week of 23-channel EEG is 3.6 billion.
MAX_SAMPLES = 2**32
BLOCK_FRAMES = 8192

# Magic, version, channels, rate in mHz, descriptor length, frames.
ADC_HEADER = struct.Struct("<4sHHIIQ")
_GAP = struct.Struct("<QQ")
# Magic, version, width, height, 0, rate in mHz, frames.
_CAMERA_HEADER = struct.Struct("<4sHHHHII")


class Gap(NamedTuple):
    frame: int  # the first after it, counted in the file
    skipped: int  # the frames missing in this gap and all earlier ones


@dataclass(frozen=True)
class Samples:
    """A user's file that plays as it is."""

    channels: int
    frames: int
    rate_hz: float | None
    blocks: Callable[[], Iterator[NDArray[np.float64]]]  # frames × channels
    notes: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of the channels, where the file has any


@dataclass(frozen=True)
class AdcInput:
    """What an ADC file holds."""

    channels: int
    rate_hz: float
    frames: int
    notes: tuple[str, ...]  # what was chosen or changed, as lines for the user
    windows: int | None = None  # of EEG: how many the application makes of it


def check_shape(source: Path, frames: int, channels: int, rate_hz: float) -> None:
    """Refuse what the ADC cannot play."""
    if frames == 0 or channels == 0:
        raise InputError(f"{source}: holds no samples")
    if channels > MAX_CHANNELS:
        raise InputError(
            f"{source}: {channels} channels, and the ADC has {MAX_CHANNELS}; a column is a channel"
        )
    if frames * channels > MAX_SAMPLES:
        raise InputError(f"{source}: more than {MAX_SAMPLES:,} samples")
    if not 0.001 <= rate_hz <= MAX_RATE_HZ:
        raise InputError(f"{source}: {rate_hz:g} Hz is outside 0.001 to {MAX_RATE_HZ:,} Hz")


def write_adc(
    target: Path,
    blocks: Iterable[NDArray[np.integer]],
    channels: int,
    rate_hz: float,
    descriptor: bytes = b"",
    gaps: Iterable[Gap] = (),
) -> int:
    """Write blocks of frames × channels, and return the number of frames."""
    frames = 0
    with target.open("wb") as file:
        file.write(bytes(ADC_HEADER.size) + descriptor)
        for block in blocks:
            file.write(block.astype("<i4").tobytes())
            frames += len(block)
        file.writelines(_GAP.pack(*gap) for gap in gaps)
        file.seek(0)
        file.write(
            ADC_HEADER.pack(b"FADC", 1, channels, round(rate_hz * 1000), len(descriptor), frames)
        )
    return frames


def read_adc(file: Path) -> NDArray[np.int32]:
    """The frames × channels of a file that `write_adc` wrote."""
    with file.open("rb") as opened:
        _, _, channels, _, described, frames = ADC_HEADER.unpack(opened.read(ADC_HEADER.size))
    return np.memmap(file, "<i4", "r", ADC_HEADER.size + described, (frames, channels))


def write_camera(
    target: Path, frames: Iterable[bytes], width: int, height: int, rate_hz: float
) -> None:
    """Write frames of RGB888 pixels."""
    count = 0
    with target.open("wb") as file:
        file.seek(_CAMERA_HEADER.size)
        for frame in frames:
            file.write(frame)
            count += 1
        file.seek(0)
        file.write(_CAMERA_HEADER.pack(b"FCAM", 1, width, height, 0, round(rate_hz * 1000), count))
