"""A recording as continuous EDF+, produced piece by piece. EDF libraries want it all in memory.

The format is in "European data format 'plus' (EDF+)" by Kemp and Olivan.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction

import numpy as np

from fulmine_base.errors import InputError
from fulmine_gateway.features.eeg.recording import Recording, Span
from fulmine_gateway.wire.frame import stream_name

# Gaps are written out as flat signal, so one stray window could otherwise ask for terabytes.
MAX_SAMPLES = 31 * 24 * 3600 * 256

_DIGITAL_MIN, _DIGITAL_MAX = -32768, 32767
_NUMBER_WIDTH = 8
_MAX_RECORDS = 10**_NUMBER_WIDTH - 1
_MAX_RECORD_SAMPLES = 1 << 16
_CHUNK_SAMPLES = 1 << 13
_TIME_KEEPING_BYTES = 24
_SYNTHETIC = "synthetic_EEG_of_no_patient"  # in place of the patient's name
_UNITS = (("uV", 1), ("mV", 10**3), ("V", 10**6), ("kV", 10**9), ("MV", 10**12))
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_FIRST_DATE, _LAST_DATE = datetime(1985, 1, 1, tzinfo=UTC), datetime(2084, 12, 31, tzinfo=UTC)


@dataclass(frozen=True)
class _Range:
    """A channel's physical range, as the header spells it."""

    unit: str
    unit_uv: int
    low: str
    high: str


def is_export(head: bytes) -> bool:
    """Whether a file begins as those of `EdfExport` do."""
    return bool(re.match(rb"0 {7}X X X [\w ]{74}Startdate \S+ [0-9a-f]{16} X [a-z0-9]", head))


class EdfExport:
    """Checks everything that it can when it is made; iterating then gives `size` bytes."""

    def __init__(
        self, recording: Recording, start_s: float | None = None, duration_s: float | None = None
    ) -> None:
        self._recording = recording
        self._first, end = _select(recording, start_s, duration_s)
        self._record_samples, self._record_s = _record_shape(recording.rate_hz, end - self._first)
        self._records = -((self._first - end) // self._record_samples)
        if end - self._first > MAX_SAMPLES or self._records > _MAX_RECORDS:
            raise InputError(
                f"one file holds at most {MAX_SAMPLES:,} samples a channel; "
                "choose a part by its start and duration"
            )
        self._end = end
        self.duration_s = float(self._records * self._record_s)
        self.seizures = self._within(recording.seizures(), end)
        padded_end = self._first + self._records * self._record_samples
        padding = Span(end / recording.rate_hz, math.inf)
        # Also those that lie just outside, whose loss has made the recording shorter.
        damaged = recording.damaged(
            0 if self._first == recording.first else self._first - recording.window_samples,
            2**53 if end == recording.end else end + recording.window_samples,
        )
        self.gaps = self._within(recording.holes(damaged), end)
        self.gaps += self._within([padding], padded_end)
        self.damaged = self._within(damaged, end)
        self.skipped = len(damaged)

        marks = {"seizure": self.seizures, "gap": self.gaps, "damaged": self.damaged}
        marks["unusable"] = self._within(recording.unusable(), end)
        notes = [(span, text) for text, spans in marks.items() for span in spans]
        self._notes = [_annotation(span, text) for span, text in sorted(notes)]
        self._notes_per_record = -(-len(self._notes) // self._records)
        longest = max(map(len, self._notes), default=0)
        self._note_words = (_TIME_KEEPING_BYTES + self._notes_per_record * longest + 1) // 2

        montage = recording.montage
        self._ranges = [_range(offset, montage.step_uv) for offset in montage.offsets_uv]
        self._header = self._make_header()
        record_words = len(self._ranges) * self._record_samples + self._note_words
        self.size = len(self._header) + 2 * record_words * self._records
        # A change of channels or rate can be explained now, but only breaks off a begun download.
        recording.read(self._first, min(padded_end - self._first, _CHUNK_SAMPLES))
        recording.read(padded_end - 1, 1)

    def __iter__(self) -> Iterator[bytes]:
        yield self._header
        step = max(_CHUNK_SAMPLES // self._record_samples, 1)
        for record in range(0, self._records, step):
            yield self._chunk(record, min(step, self._records - record))

    def _chunk(self, record: int, records: int) -> bytes:
        first = self._first + record * self._record_samples
        count = records * self._record_samples
        microvolts = self._recording.read(first, count)
        microvolts[:, self._end - first :] = np.nan
        low = np.array([[float(entry.low) * entry.unit_uv] for entry in self._ranges])
        high = np.array([[float(entry.high) * entry.unit_uv] for entry in self._ranges])
        codes = (microvolts - low) / (high - low) * (_DIGITAL_MAX - _DIGITAL_MIN) + _DIGITAL_MIN
        digital = np.nan_to_num(codes).round().clip(_DIGITAL_MIN, _DIGITAL_MAX).astype("<i2")
        return b"".join(
            signals.tobytes() + self._notes_of(record + index)
            for index, signals in enumerate(np.split(digital, records, axis=1))
        )

    def _notes_of(self, record: int) -> bytes:
        # An annotation may stand in any record, so they fill the first ones.
        time_keeping = f"+{_seconds(float(record * self._record_s))}\x14\x14\0".encode()
        at = record * self._notes_per_record
        notes = b"".join(self._notes[at : at + self._notes_per_record])
        return (time_keeping + notes).ljust(2 * self._note_words, b"\0")

    def _within(self, spans: list[Span], end: int) -> list[Span]:
        """Spans in the file's own time, cut off at the sample `end`."""
        origin_s = self._first / self._recording.rate_hz
        end_s = end / self._recording.rate_hz
        cut = (Span(max(a - origin_s, 0), min(b, end_s) - origin_s) for a, b in spans)
        return [span for span in cut if span.end_s - span.start_s > 0.5 / self._recording.rate_hz]

    def _make_header(self) -> bytes:
        stream, labels = self._recording.stream, self._recording.montage.labels
        began = stream.started + self._first / self._recording.rate_hz
        start = datetime.fromtimestamp(
            min(max(began, _FIRST_DATE.timestamp()), _LAST_DATE.timestamp()), UTC
        )
        date = f"{start.day:02}-{_MONTHS[start.month - 1]}-{start.year}"
        general = [
            ("0", 8),
            (f"X X X {_SYNTHETIC if stream.synthetic else 'X'}", 80),
            (f"Startdate {date} {stream_name(stream.stream)} X {stream.device}", 80),
            (f"{start:%d.%m.%y%H.%M.%S}", 16),
            (256 * (len(labels) + 2), 8),
            ("EDF+C", 44),
            (self._records, 8),
            (_seconds(float(self._record_s)), 8),
            (len(labels) + 1, 4),
        ]
        signals = [
            # Readers would take a signal with the reserved label for annotations.
            (label.replace("EDF Annotations", "EDF_Annotations"), span, self._record_samples)
            for label, span in zip(labels, self._ranges, strict=True)
        ]
        signals.append(("EDF Annotations", _Range("", 1, "-1", "1"), self._note_words))
        columns = [
            (label, "", span.unit, span.low, span.high, _DIGITAL_MIN, _DIGITAL_MAX, "", samples, "")
            for label, span, samples in signals
        ]
        widths = (16, 80, 8, 8, 8, 8, 8, 80, 8, 32)
        per_signal = [(row[at], width) for at, width in enumerate(widths) for row in columns]
        return "".join(str(value).ljust(width) for value, width in general + per_signal).encode()


def _select(
    recording: Recording, start_s: float | None, duration_s: float | None
) -> tuple[int, int]:
    rate_hz = recording.rate_hz
    first, end = recording.first, recording.end
    if not all(math.isfinite(value * rate_hz) for value in (start_s, duration_s) if value):
        raise InputError("the start and the duration must be numbers of seconds")
    start = first if start_s is None else round(start_s * rate_hz)
    stop = end if duration_s is None else start + round(duration_s * rate_hz)
    if min(stop, end) <= max(start, first):
        raise InputError(
            f"that part is empty: the recording runs from {first / rate_hz:g} s "
            f"to {end / rate_hz:g} s"
        )
    return max(start, first), min(stop, end)


def _record_shape(rate_hz: float, samples: int) -> tuple[int, Fraction]:
    """Samples and seconds of a data record: whole seconds, or halves if that avoids padding."""
    rate = Fraction(round(rate_hz * 1000), 1000)
    count, seconds = rate.numerator, Fraction(rate.denominator)
    if count > _MAX_RECORD_SAMPLES:
        raise InputError(f"a rate of {rate_hz:g} Hz does not fit EDF's data records")
    if samples % count and count % 2 == 0:
        return count // 2, seconds / 2
    return count, seconds


def _range(offset_uv: float, step_uv: float) -> _Range:
    """The ADC's range, widened to the nearest numbers that fit the header's fields."""
    low_uv, high_uv = (Decimal(offset_uv + code * step_uv) for code in (_DIGITAL_MIN, _DIGITAL_MAX))
    for unit, unit_uv in _UNITS:
        low, high = _fit(low_uv / unit_uv, ROUND_FLOOR), _fit(high_uv / unit_uv, ROUND_CEILING)
        if low and high and low != high:
            return _Range(unit, unit_uv, low, high)
    raise InputError("a channel's range does not fit an EDF header")


def _fit(value: Decimal, rounding: str) -> str | None:
    for places in range(_NUMBER_WIDTH - 2, -1, -1):
        text = f"{value.quantize(Decimal(10) ** -places, rounding).normalize():f}"
        if len(text) <= _NUMBER_WIDTH:
            return text
    return None


def _seconds(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")


def _annotation(span: Span, text: str) -> bytes:
    onset, duration = _seconds(span.start_s), _seconds(span.end_s - span.start_s)
    return f"+{onset}\x15{duration}\x14{text}\x14\0".encode()
