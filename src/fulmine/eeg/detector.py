"""A linear SVM over the features: its section in a model, and its scores in floating point."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fulmine.eeg import COMPONENTS
from fulmine.eeg.features import BANDS
from fulmine.model import Kind, Model

_TYPE, _GUARD_TYPE = b"LSVM", b"GARD"
_ONE = 1 << 16
# Channels; then smoothing, drift, background, bias and the weights, with 16 fractional bits.
_SECTION = struct.Struct(f"<I{4 + COMPONENTS * BANDS}i")
_GUARD = struct.Struct(f"<{1 + BANDS}i")
# Falling four times as fast as it rises, the background settles on this quantile of the scores.
_FALL_RATIO = 4
BACKGROUND_QUANTILE = 1 / (1 + _FALL_RATIO)


@dataclass(frozen=True, eq=False)
class Guard:
    """A second SVM, on the whole signal's bands, that must agree with the first."""

    weights: NDArray[np.float64]
    bias: float

    def to_bytes(self) -> bytes:
        return _GUARD.pack(*(round(value * _ONE) for value in (self.bias, *self.weights)))

    @classmethod
    def from_bytes(cls, section: bytes) -> Self:
        if len(section) != _GUARD.size:
            raise ValueError("the model's guard is malformed")
        bias, *weights = (value / _ONE for value in _GUARD.unpack(section))
        return cls(np.array(weights), bias)


@dataclass(frozen=True, eq=False)
class Detector:
    weights: NDArray[np.float64]  # components × bands
    bias: float
    channels: int = 0  # that it was trained on, or 0 if it suits any number
    smoothing: float = 1  # a new window's share of the score
    drift: float = 0  # by how much a window can raise the estimate of the background
    background: float = 0  # the background's score in training
    guard: Guard | None = None

    def margins(self, features: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each window's distance from the boundary, positive for a seizure."""
        margins = (features * self.weights).sum(axis=(1, 2)) + self.bias
        if self.guard:
            margins = np.minimum(margins, features[:, 0] @ self.guard.weights + self.guard.bias)
        return np.asarray(margins)

    def scores(
        self, features: NDArray[np.float64], usable: NDArray[np.bool_] | None = None
    ) -> NDArray[np.float64]:
        """The margins of successive windows, smoothed and relative to their background."""
        margins = self.margins(features)
        smoothed, background, scores = margins[0], self.background, np.zeros(len(margins))
        for index, margin in enumerate(margins.tolist()):
            if usable is not None and not usable[index]:
                smoothed = background
                continue
            smoothed += self.smoothing * (margin - smoothed)
            background += self.drift if smoothed > background else -_FALL_RATIO * self.drift
            if self.guard:
                background = max(background, self.background)
            scores[index] = smoothed - background + self.background
        return scores

    def to_bytes(self) -> bytes:
        values = (self.smoothing, self.drift, self.background, self.bias, *self.weights.flat)
        return _SECTION.pack(self.channels, *(round(value * _ONE) for value in values))

    @classmethod
    def from_bytes(cls, section: bytes) -> Self:
        channels, *values = _SECTION.unpack(section)
        smoothing, drift, background, bias, *weights = (value / _ONE for value in values)
        shaped = np.reshape(weights, (COMPONENTS, BANDS))
        return cls(shaped, bias, channels, smoothing, drift, background)


def to_model(detectors: Sequence[Detector], version: int = 1) -> Model:
    """The first detector's guard serves all."""
    sections = [(_TYPE, detector.to_bytes()) for detector in detectors]
    if guard := detectors[0].guard:
        sections.append((_GUARD_TYPE, guard.to_bytes()))
    return Model(Kind.EEG, sections, version)


def from_model(model: Model, channels: int) -> Detector:
    """The detector that the firmware picks: the first that suits the channels."""
    guards = (Guard.from_bytes(data) for type_, data in model.sections if type_ == _GUARD_TYPE)
    for type_, section in model.sections:
        if model.kind == Kind.EEG and type_ == _TYPE and len(section) == _SECTION.size:
            detector = Detector.from_bytes(section)
            if detector.channels in (0, channels):
                return replace(detector, guard=next(guards, None))
    raise ValueError(f"the model has no detector for {channels} channels")
