"""The EEG payload (frame kind 1): one window, complete in itself.

docs/how-to/eeg.md has the layout.
"""

import struct
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

VERSION = 1
MAX_CHANNELS = 23
LABEL_BYTES = 16
BASIS_BITS = 14
SCORE_BITS = 16
# Ends the labels of made-up EEG, so the mark travels in every window, whatever the firmware.
SYNTHETIC = " (synth)"

_SEIZURE, _SCORED = 1, 2
_FLAW_SHIFT = 2
# Version, flags, channels, components, samples, hop, first sample, rate in mHz, score.
_HEADER = struct.Struct("<BBBBHHQIi")
_STEP = struct.Struct("<d")
_CHANNEL = struct.Struct(f"<d{LABEL_BYTES}s")
_EXPONENT = struct.Struct("<h")
_INT16 = np.dtype("<i2")

# Far beyond any recording, and small enough that times and voltages stay exact and finite.
_MAX_SAMPLE_INDEX = 2**48
_MAX_UV = 1e12
_MIN_STEP_UV = 1e-9
_MAX_EXPONENT = 24


class Flaw(IntEnum):
    """Why a signal is unusable."""

    NONE = 0
    FLAT = 1
    CLIPPED = 2
    ARTEFACT = 3  # not physiological


# By the header's flags. An unusable window is never a seizure.
_FLAWS = {_SCORED | _SEIZURE: Flaw.NONE} | {
    flaw << _FLAW_SHIFT | scored: flaw for flaw in Flaw for scored in (0, _SCORED)
}


@dataclass(frozen=True)
class Montage:
    """What ADC codes mean: channel c is at `offsets_uv[c] + code * step_uv` microvolts.

    Its bytes are the ADC's descriptor, which the node copies into each payload.
    """

    labels: tuple[str, ...]
    step_uv: float
    offsets_uv: tuple[float, ...]

    def __post_init__(self) -> None:
        if not 1 <= len(self.labels) == len(self.offsets_uv) <= MAX_CHANNELS:
            raise ValueError(f"an EEG window has 1 to {MAX_CHANNELS} channels")
        if not _MIN_STEP_UV <= self.step_uv <= _MAX_UV:
            raise ValueError("the ADC step is out of range")
        if not all(abs(offset) <= _MAX_UV for offset in self.offsets_uv):
            raise ValueError("a channel's offset is out of range")
        for label in self.labels:
            if len(label) > LABEL_BYTES or not (label.isascii() and label.isprintable()):
                raise ValueError(f"a channel's label is not {LABEL_BYTES} or fewer ASCII letters")

    @staticmethod
    def size(channels: int) -> int:
        return _STEP.size + channels * _CHANNEL.size

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        if len(data) < _STEP.size or (len(data) - _STEP.size) % _CHANNEL.size:
            raise ValueError("the channel list is cut short")
        channels = list(_CHANNEL.iter_unpack(data[_STEP.size :]))
        return cls(
            labels=tuple(label.rstrip(b"\0").decode("latin-1") for _, label in channels),
            step_uv=_STEP.unpack_from(data)[0],
            offsets_uv=tuple(offset for offset, _ in channels),
        )

    def to_bytes(self) -> bytes:
        channels = zip(self.offsets_uv, self.labels, strict=True)
        return _STEP.pack(self.step_uv) + b"".join(
            _CHANNEL.pack(offset, label.encode("ascii")) for offset, label in channels
        )

    def microvolts(self, codes: NDArray[np.number]) -> NDArray[np.float64]:
        """Codes, as channels × samples, in microvolts."""
        return np.asarray(codes * float(self.step_uv) + np.array(self.offsets_uv)[:, None])


@dataclass(frozen=True)
class EegHeader:
    """Where a window lies in its recording, and what the node's detector made of it."""

    first_sample: int
    samples: int
    hop: int  # samples from one window's start to the next one's
    rate_hz: float
    channels: int
    components: int  # 0 if the payload holds the exact samples
    seizure: bool
    score: float | None  # above 0 for a seizure; None if the node has no detector
    synthetic: bool = False
    flaw: Flaw = Flaw.NONE

    @property
    def usable(self) -> bool:
        return not self.flaw

    @property
    def start_s(self) -> float:
        return self.first_sample / self.rate_hz

    @property
    def centre_s(self) -> float:
        return (self.first_sample + self.samples / 2) / self.rate_hz


@dataclass(frozen=True, eq=False)
class EegWindow:
    header: EegHeader
    montage: Montage
    microvolts: NDArray[np.float64]  # channels × samples


def read_header(payload: bytes) -> EegHeader:
    """The header, checked against the payload's length. Raises ValueError."""
    if len(payload) < _HEADER.size:
        raise ValueError("the EEG payload is shorter than its header")
    version, flags, channels, components, samples, hop, first, rate_mhz, score = (
        _HEADER.unpack_from(payload)
    )
    if version != VERSION:
        raise ValueError(f"unknown EEG payload version {version}")
    if flags not in _FLAWS:
        raise ValueError(f"unknown EEG flags {flags:#x}")
    if not 1 <= channels <= MAX_CHANNELS or components > channels:
        raise ValueError(f"impossible EEG window: {components} components of {channels} channels")
    if not 1 <= hop <= samples or rate_mhz == 0 or first > _MAX_SAMPLE_INDEX:
        raise ValueError("the EEG window's timing is impossible")
    values = 1 + channels + components * (channels + samples) if components else channels * samples
    size = _HEADER.size + Montage.size(channels) + values * _INT16.itemsize
    if len(payload) != size:
        raise ValueError(f"the EEG payload has {len(payload)} bytes, and its header needs {size}")
    _, label = _CHANNEL.unpack_from(payload, _HEADER.size + _STEP.size)
    return EegHeader(
        first_sample=first,
        samples=samples,
        hop=hop,
        rate_hz=rate_mhz / 1000,
        channels=channels,
        components=components,
        seizure=bool(flags & _SEIZURE),
        score=score / 2**SCORE_BITS if flags & _SCORED else None,
        synthetic=SYNTHETIC.encode() in label,
        flaw=_FLAWS[flags],
    )


def check(payload: bytes) -> EegHeader:
    """The header, without rebuilding anything. Raises ValueError exactly when `decode` does."""
    return _open(payload)[0]


def decode(payload: bytes) -> EegWindow:
    """A window with its channels rebuilt. Raises ValueError if the payload is malformed."""
    header, montage, body_at = _open(payload)
    body = np.frombuffer(payload, _INT16, offset=body_at).astype(np.float64)
    if header.components:
        codes = _rebuild(body, header)
    else:
        codes = body.reshape(header.samples, header.channels).T
    return EegWindow(header, montage, montage.microvolts(codes))


# Every window of a stream repeats the same montage.
_read_montage = lru_cache(maxsize=4096)(Montage.from_bytes)


def _open(payload: bytes) -> tuple[EegHeader, Montage, int]:
    header = read_header(payload)
    body_at = _HEADER.size + Montage.size(header.channels)
    if header.components and abs(_EXPONENT.unpack_from(payload, body_at)[0]) > _MAX_EXPONENT:
        raise ValueError("the EEG components' exponent is out of range")
    return header, _read_montage(bytes(payload[_HEADER.size : body_at])), body_at


def _rebuild(body: NDArray[np.float64], header: EegHeader) -> NDArray[np.float64]:
    count, channels = header.components, header.channels
    (exponent,), means, basis, components = np.split(
        body, np.cumsum([1, channels, count * channels])
    )
    centred = basis.reshape(count, channels).T @ components.reshape(count, header.samples)
    codes: NDArray[np.float64] = centred * 2.0 ** (exponent - BASIS_BITS) + means[:, None]
    # The codes were 16 bits wide, so anything beyond is the error of the dropped components.
    return codes.clip(-32768, 32767)


def encode(
    codes: NDArray[np.integer],
    montage: Montage | None = None,
    *,
    first_sample: int = 0,
    score: float | None = None,
    components: int = 0,
    rate_hz: float = 256,
    flaw: Flaw = Flaw.NONE,
) -> bytes:
    """A payload like a node's, for tests and load generators, from channels × samples codes.

    It holds the exact samples unless `components` is given. A score above 0 marks a seizure.
    """
    channels, samples = codes.shape
    if montage is None:
        montage = Montage(tuple(f"EEG {c + 1}" for c in range(channels)), 1.0, (0.0,) * channels)
    flags = 0 if score is None else _SCORED | (_SEIZURE if score > 0 and not flaw else 0)
    flags |= flaw << _FLAW_SHIFT
    header = _HEADER.pack(
        *(VERSION, flags, channels, components, samples, (samples + 1) // 2, first_sample),
        round(rate_hz * 1000),
        round((score or 0) * 2**SCORE_BITS),
    )
    body = _project(codes, components) if components else codes.T.astype(_INT16).tobytes()
    return header + montage.to_bytes() + body


def _project(codes: NDArray[np.integer], count: int) -> bytes:
    means = codes.mean(axis=1).round()
    centred = codes - means[:, None]
    basis = np.linalg.eigh(centred @ centred.T).eigenvectors.T[::-1][:count]
    components = basis @ centred
    exponent = int(np.abs(components).max() + 1).bit_length() - 14
    parts = (means, basis * 2**BASIS_BITS, components / 2.0**exponent)
    return _EXPONENT.pack(exponent) + b"".join(p.round().astype(_INT16).tobytes() for p in parts)
