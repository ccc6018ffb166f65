"""The pipeline up to the classifier, in floating point: the firmware's reference."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pywt  # type: ignore[import-untyped]
from numpy.typing import NDArray

from fulmine.eeg import COMPONENTS, HOP, LEVELS, WINDOW, quality
from fulmine_gateway.client.frames import Flaw

BANDS = LEVELS + 1
# Weaker bands, under 1/32 µV², hold only the firmware's rounding noise.
LOG2_FLOOR = -5


def windows(blocks: Iterable[NDArray[np.float64]]) -> Iterator[NDArray[np.float64]]:
    """Batches of windows × channels × samples, from blocks of frames × channels."""
    rest = None
    for block in blocks:
        rest = block if rest is None else np.concatenate([rest, block])
        if len(rest) >= WINDOW:
            batch = np.lib.stride_tricks.sliding_window_view(rest, WINDOW, axis=0)[::HOP]
            yield batch
            rest = rest[len(batch) * HOP :]


def features(batch_uv: NDArray[np.float64], kept: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Windows × components × bands, with the lowest band first.

    Feature [k, band] is log2 of that band's power, in µV² per channel, in principal component k
    and all weaker ones. So row 0 describes the whole signal, and compares between montages.
    Only the channels count that are `kept`, as windows × channels.
    """
    channels = batch_uv.shape[1]
    centred = (batch_uv - batch_uv.mean(axis=2, keepdims=True)) * kept[..., None]
    axes = np.linalg.eigh(centred @ centred.swapaxes(1, 2)).eigenvectors
    components = axes.swapaxes(1, 2)[:, ::-1][:, :COMPONENTS] @ centred
    bands = pywt.wavedec(components, "db4", mode="periodization", level=LEVELS)
    power = np.zeros((len(batch_uv), COMPONENTS, BANDS))
    power[:, :channels] = np.stack([(band**2).sum(axis=2) for band in bands], axis=2)
    samples = WINDOW * np.maximum(kept.sum(axis=1), 1)
    tails = power[:, ::-1].cumsum(axis=1)[:, ::-1] / samples[:, None, None]
    return np.asarray(np.log2(np.maximum(tails, 2.0**LOG2_FLOOR)))


class Analysis(NamedTuple):
    features: NDArray[np.float64]
    usable: NDArray[np.bool_]


def analyse(batches_uv: Iterable[NDArray[np.float64]]) -> Analysis:
    """What the node knows of each window before it classifies it."""
    found, usable = [], []
    for batch in batches_uv:
        flaws, kept = quality.judge(batch)
        found.append(features(batch, kept))
        usable.append(flaws == Flaw.NONE)
    return Analysis(np.concatenate(found), np.concatenate(usable))
