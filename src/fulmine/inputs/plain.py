"""CSV, WAV and NumPy files, played without resampling or a choice of channels."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fulmine.inputs import adc, table
from fulmine.inputs.files import require_file
from fulmine_gateway.errors import InputError

DEFAULT_RATE_HZ = 1000
# Two hours of 64 channels at 1 kHz. A table's size shows at once, and its samples only once read.
MAX_TABLE_BYTES = 4 << 30

_BLOCK_FRAMES = 8192
_INT16_MAX, _INT32 = 32767, np.iinfo(np.int32)
_TIME_COLUMN = re.compile(r"(?:t|time|seconds)(?:[\s_]*[(\[]?(s|sec|ms|us)[)\]]?)?", re.IGNORECASE)
_SECONDS = {"ms": 1e-3, "us": 1e-6}


@dataclass(frozen=True)
class _Samples:
    channels: int
    rate_hz: float | None
    blocks: Callable[[], Iterator[NDArray[np.float64]]]  # frames × channels
    notes: tuple[str, ...] = ()


def write_adc(source: Path, target: Path) -> adc.AdcInput:
    require_file(source)
    samples = {".wav": _wav, ".npy": _npy}.get(source.suffix.lower(), _csv)(source)
    rate_hz = samples.rate_hz or DEFAULT_RATE_HZ
    adc.check_shape(source, 1, samples.channels, rate_hz)
    scale = _scale(source, samples)
    codes = (np.rint(block * scale).astype(np.int32) for block in samples.blocks())
    frames = adc.write(target, codes, samples.channels, rate_hz)
    notes = [f"{source.name}: {frames} frames of {samples.channels} channels at {rate_hz:g} Hz."]
    if samples.rate_hz is None:
        notes.append("The file states no rate, so that is the default.")
    if scale != 1:
        notes.append(f"The ADC gives whole numbers, so values are multiplied by {scale:g}.")
    return adc.AdcInput(samples.channels, rate_hz, frames, (*notes, *samples.notes))


def _scale(source: Path, samples: _Samples) -> float:
    """1 for whole numbers; for fractions, the largest power of ten that keeps them in 16 bits."""
    peak, whole, frames = 0.0, True, 0
    for block in samples.blocks():
        playable = (block >= _INT32.min) & (block <= _INT32.max)
        if not playable.all():
            frame, channel = np.argwhere(~playable)[0]
            raise InputError(
                f"{source}: sample {frames + frame + 1} of channel {channel + 1} is "
                f"{block[frame, channel]:g}, which the 32-bit ADC cannot give"
            )
        peak = max(peak, float(np.abs(block).max()))
        whole = whole and bool((block == np.rint(block)).all())
        frames += len(block)
        adc.check_shape(source, frames, samples.channels, DEFAULT_RATE_HZ)
    if whole:
        return 1
    if peak > _INT16_MAX:
        return float(10 ** math.floor(math.log10(_INT32.max / peak)))
    return float(10 ** math.floor(math.log10(_INT16_MAX / max(peak, 1e-30))))


def _npy(path: Path) -> _Samples:
    def mapped() -> NDArray[np.generic]:
        return np.lib.format.open_memmap(path, mode="r")

    try:
        shape, dtype = mapped().shape, mapped().dtype
    except (ValueError, EOFError) as error:
        raise InputError(f"{path}: not a whole NumPy array of numbers ({error})") from error
    if dtype.kind not in "biuf" or len(shape) not in (1, 2):
        raise InputError(f"{path}: needs real numbers as frames × channels, not {dtype} {shape}")
    channels = math.prod(shape[1:])
    adc.check_shape(path, shape[0], channels, DEFAULT_RATE_HZ)

    def blocks() -> Iterator[NDArray[np.float64]]:
        # Mapped anew for each block, so that pages already read are let go.
        for start in range(0, shape[0], _BLOCK_FRAMES):
            yield mapped()[start : start + _BLOCK_FRAMES].astype(np.float64).reshape(-1, channels)

    return _Samples(channels, None, blocks)


def _wav(path: Path) -> _Samples:
    import soundfile  # type: ignore[import-untyped]

    try:
        info = soundfile.info(path)
    except soundfile.LibsndfileError as error:
        raise InputError(f"{path}: not a readable WAV file ({error.error_string})") from error
    adc.check_shape(path, info.frames, info.channels, info.samplerate)
    # libsndfile gives -1 to 1. Integer files get their own codes back, and others 16 bits.
    bits = {"PCM_U8": 8, "PCM_24": 24, "PCM_32": 32}.get(info.subtype, 16)
    full_scale = 2 ** (bits - 1) if info.subtype not in ("FLOAT", "DOUBLE") else _INT16_MAX

    def blocks() -> Iterator[NDArray[np.float64]]:
        for block in soundfile.blocks(path, _BLOCK_FRAMES, always_2d=True):
            yield np.rint(block * full_scale)

    return _Samples(info.channels, info.samplerate, blocks, (f"Full scale is {full_scale}.",))


def _csv(path: Path) -> _Samples:
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise InputError(f"{path}: a table may have {MAX_TABLE_BYTES >> 30} GB; use .npy or WAV")
    header, first = _first_rows(path)

    def body() -> Iterator[table.Row]:
        return (row for row in table.rows(path) if row.line >= first.line)

    sample = list(islice(body(), table.SAMPLE_ROWS))
    width = max(len(first.cells), len(header.cells) if header else 0)
    names = [header.cell(column) if header else "" for column in range(width)]
    numeric = [column for column in range(width) if any(row.is_number(column) for row in sample)]
    times = {c: match for c in numeric if (match := _TIME_COLUMN.fullmatch(names[c]))}
    played = [column for column in numeric if column not in times]

    def values(columns: list[int]) -> Iterator[NDArray[np.float64]]:
        rows = body()
        while block := [_numbers(row, columns, width) for row in islice(rows, _BLOCK_FRAMES)]:
            yield np.array(block)

    rate_hz = None
    notes = [f"Column {c + 1} has no numbers: left out." for c in range(width) if c not in numeric]
    for column, name in times.items():
        unit_s = _SECONDS.get((name[1] or "").lower(), 1)
        rate_hz = _rate_hz(path, (block[:, 0] * unit_s for block in values([column])))
        notes.append(f"The column {name[0]!r} gives the rate, and is not played.")
    return _Samples(len(played), rate_hz, lambda: values(played), tuple(notes))


def _first_rows(path: Path) -> tuple[table.Row | None, table.Row]:
    """The header, if there is one, and the first row of numbers."""
    header = None
    for row in table.rows(path):
        filled = [c for c, cell in enumerate(row.cells) if cell]
        values = [c for c in filled if row.is_number(c) or row.is_absent(c)]
        # Under the names may come a row of units, with dashes where there is none.
        if header and len(filled) > 1 and "-" in row.cells and not any(map(row.is_number, filled)):
            continue
        if 2 * len(values) >= len(filled):
            if header and len(header.cells) == 1 and len(row.cells) == 2 and row.cell(1).isdigit():
                raise row.error("two values under one name; name both, or use a decimal point")
            return header, row
        if header is None or len(row.cells) > len(header.cells) or len(row.cells) == 1:
            header = row
    raise InputError(f"{path}: holds no row of numbers")


def _numbers(row: table.Row, columns: list[int], width: int) -> list[float]:
    if len(row.cells) > width:
        raise row.error(f"more values than the {width} of the first row")
    return [row.number(column) for column in columns]


def _rate_hz(path: Path, times: Iterator[NDArray[np.float64]]) -> float | None:
    first = next(times)
    last, frames, shortest, longest = first[:0], 0, math.inf, -math.inf
    for block in chain([first], times):
        steps = np.diff(np.concatenate([last, block]))
        shortest, longest = steps.min(initial=shortest), steps.max(initial=longest)
        last, frames = block[-1:], frames + len(block)
    if frames == 1:
        return None
    mean = float(last[0] - first[0]) / (frames - 1)
    # Times are often rounded, so only a step nearer to none or to two is uneven.
    if not 0.5 * mean < shortest <= longest < 1.5 * mean:
        raise InputError(
            f"{path}: the time column steps by {shortest:g} s to {longest:g} s, and the ADC "
            "samples evenly; remove that column to play the rows in order"
        )
    return round(1 / mean, 3)
