"""A linear SVM over the features: its section in a model, and its scores in floating point."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fulmine.eeg import COMPONENTS
from fulmine.eeg.features import BANDS
from fulmine.model import Kind, Model

_TYPE = b"LSVM"
_ONE = 1 << 16
# Channels; then smoothing, drift, background, bias and the weights, with 16 fractional bits.
_SECTION = struct.Struct(f"<I{4 + COMPONENTS * BANDS}i")
# Falling four times as fast as it rises, the background settles on this quantile of the scores.
_FALL_RATIO = 4
BACKGROUND_QUANTILE = 1 / (1 + _FALL_RATIO)


@dataclass(frozen=True, eq=False)
class Detector:
    weights: NDArray[np.float64]  # components × bands
    bias: float
    channels: int = 0  # that it was trained on, or 0 if it suits any number
    smoothing: float = 1  # a new window's share of the score
    drift: float = 0  # by how much a window can raise the estimate of the background
    background: float = 0  # the background's score in training

    def margins(self, features: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each window's distance from the boundary, positive for a seizure."""
        return np.asarray((features * self.weights).sum(axis=(1, 2)) + self.bias)

    def scores(self, features: NDArray[np.float64]) -> NDArray[np.float64]:
        """The margins of successive windows, smoothed and relative to their background."""
        margins = self.margins(features)
        smoothed, background, scores = margins[0], self.background, []
        for margin in margins:
            smoothed += self.smoothing * (margin - smoothed)
            background += self.drift if smoothed > background else -_FALL_RATIO * self.drift
            scores.append(smoothed - background + self.background)
        return np.array(scores)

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
    return Model(Kind.EEG, [(_TYPE, detector.to_bytes()) for detector in detectors], version)


def from_model(model: Model, channels: int) -> Detector:
    """The detector that the firmware picks: the first that suits the channels."""
    for type_, section in model.sections:
        if model.kind == Kind.EEG and type_ == _TYPE and len(section) == _SECTION.size:
            detector = Detector.from_bytes(section)
            if detector.channels in (0, channels):
                return detector
    raise ValueError(f"the model has no detector for {channels} channels")
