"""Fitting detectors to labelled recordings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import LinearSVC

from fulmine.eeg import COMPONENTS
from fulmine.eeg.detector import BACKGROUND_QUANTILE, Detector, Guard
from fulmine.eeg.examples import Examples
from fulmine.eeg.features import BANDS
from fulmine_base.errors import InputError

MIN_WINDOWS = 4

# The SVM's C, by rows of features used. It is low: one seizure's windows are few, and much alike.
_PENALTY = {1: 0.1, COMPONENTS: 0.03}
# In octaves of power. It keeps a feature that hardly varies from getting a huge weight.
_MIN_SPREAD = 0.25

# What lies above 32 Hz depends on the rate, the filters, the mains and the muscles.
_GENERAL_BANDS = 4
# Strangers are calm nearly all the time, so these weigh more in all than the seizures do.
_CALM_WEIGHT, _DECOY_WEIGHT = 5, 2.5
# A detector for strangers averages over about two seconds, and follows their background by at
# most half a margin in two minutes, so that it does not get used to a seizure.
_GENERAL_SMOOTHING = 0.25
_GENERAL_DRIFT = 0.002


def patient(examples: Sequence[Examples]) -> list[Detector]:
    """A detector on all features, then one on the whole signal's for other numbers of channels.

    Both judge each window alone, so it does not matter where a recording starts.
    """
    ictal, calm = _classes(examples)
    anywhere = _detector(ictal, calm, rows=1)
    if len({example.channels for example in examples}) > 1:
        return [anywhere]
    return [replace(_detector(ictal, calm, COMPONENTS), channels=examples[0].channels), anywhere]


def general(examples: Sequence[Examples]) -> list[Detector]:
    """A detector for any montage, which adapts to a background louder than any that it knows.

    Its SVM tells seizures from calm EEG, mostly by their size. Its guard tells them from decoys
    that are as large, such as a strong alpha rhythm.
    """
    ictal, calm = _classes(examples)
    detector = _detector(ictal, calm, 1, _GENERAL_BANDS, _CALM_WEIGHT)
    decoys = np.concatenate([example.decoy_bands for example in examples])
    # Each recording's seizures weigh the same here, or a long and loud one would set the bar.
    counts = np.array([count for example in examples if (count := example.ictal.sum())])
    shares = np.repeat(counts.mean() / counts, counts)
    weights, bias = _fit(
        ictal[:, 0, :_GENERAL_BANDS], decoys[:, :_GENERAL_BANDS], _PENALTY[1], _DECOY_WEIGHT, shares
    )
    guard = Guard(np.pad(weights, (0, BANDS - _GENERAL_BANDS)), bias)
    detector = replace(detector, guard=guard, smoothing=_GENERAL_SMOOTHING, drift=_GENERAL_DRIFT)
    # A few windows at the edge of a seizure are no background.
    enough = min(max(example.calm.sum() for example in examples), 60)
    background = max(
        np.quantile(detector.margins(example.features[example.calm]), BACKGROUND_QUANTILE)
        for example in examples
        if example.calm.sum() >= enough
    )
    return [replace(detector, background=float(background))]


def _classes(examples: Sequence[Examples]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The features of the usable windows in seizures, and of those outside."""
    ictal = np.concatenate([example.features[example.ictal] for example in examples])
    calm = np.concatenate([example.features[example.calm] for example in examples])
    unusable = sum(int((~example.usable).sum()) for example in examples)
    note = f" ({unusable} unusable windows do not count)" if unusable else ""
    if len(ictal) < MIN_WINDOWS:
        raise InputError(
            f"{len(ictal)} windows lie in a seizure{note}, and training needs {MIN_WINDOWS}: "
            "annotate seizures in the EDF+ file, or give --labels"
        )
    if len(calm) < MIN_WINDOWS:
        raise InputError(
            f"{len(calm)} windows lie outside seizures{note}, and training needs {MIN_WINDOWS}: "
            "add a recording without one"
        )
    return ictal, calm


def _detector(
    ictal: NDArray[np.float64],
    calm: NDArray[np.float64],
    rows: int,
    bands: int = BANDS,
    calm_weight: float = 1,
) -> Detector:
    positive, negative = (x[:, :rows, :bands].reshape(len(x), -1) for x in (ictal, calm))
    found, bias = _fit(positive, negative, _PENALTY[rows], calm_weight)
    weights = np.zeros((COMPONENTS, BANDS))
    weights[:rows, :bands] = found.reshape(rows, bands)
    return Detector(weights, bias)


def _fit(
    positive: NDArray[np.float64],
    negative: NDArray[np.float64],
    penalty: float,
    negative_weight: float,
    shares: NDArray[np.float64] | float = 1,
) -> tuple[NDArray[np.float64], float]:
    """Weights and bias. All negatives weigh `negative_weight` times as much as all positives."""
    x = np.concatenate([positive, negative])
    y = np.arange(len(x)) < len(positive)
    importance = np.where(y, 1 / len(positive), negative_weight / len(negative))
    importance[y] *= shares
    # Centred between the classes, the boundary needs little bias, which liblinear would shrink.
    centre = (positive.mean(axis=0) + negative.mean(axis=0)) / 2
    spread = np.maximum(x.std(axis=0), _MIN_SPREAD)
    svm = LinearSVC(C=penalty, dual=False, intercept_scaling=10)
    svm.fit((x - centre) / spread, y, sample_weight=importance / importance.mean())
    weights = svm.coef_[0] / spread
    return weights, float(svm.intercept_[0] - weights @ centre)
