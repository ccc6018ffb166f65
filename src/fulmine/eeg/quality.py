"""Whether a window's signal can be EEG at all, in floating point: the firmware's reference."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fulmine.eeg import WINDOW
from fulmine_gateway.client.frames import Flaw

# Of a channel's span, from its lowest sample to its highest. firmware/lib/eeg/quality.c has the
# same limits, and explains them.
_FLAT_UV, _LIVELY_UV, _LOUD_UV, _HUGE_UV, _MAX_UV = 2, 20, 400, 1200, 3000
_LIVELY_FOR_WILD, _FIELD = 4, 3
_BINS, _OUTER_BINS = 64, 8
_LAG, _STRIDE, _PURITY = 8, 4, 32
_EVEN_STEPS = 112


class Quality(NamedTuple):
    flaws: NDArray[np.integer]  # each window's `Flaw`
    kept: NDArray[np.bool_]  # windows × channels: what the detector looks at


def judge(batch_uv: NDArray[np.float64]) -> Quality:
    """Of windows × channels × samples."""
    x = batch_uv - batch_uv.mean(axis=2, keepdims=True)
    span, steps = np.ptp(x, axis=2), np.diff(x)
    lively, loud, huge = span > _LIVELY_UV, span > _LOUD_UV, span > _HUGE_UV
    largest, step_power = (steps**2).max(axis=2), (steps**2).sum(axis=2)
    jump = 4 * largest > np.maximum(span**2, step_power)
    noise = step_power > (x**2).sum(axis=2)
    clipped = _is_clipped(x)
    wild = np.where(noise, huge, loud & (clipped | jump | (span > _MAX_UV) | _is_sine(x)))
    wild |= ~noise & lively & (step_power > _EVEN_STEPS * largest)
    flaws = np.select(
        [span <= _FLAT_UV, noise, clipped, wild],
        [Flaw.FLAT, Flaw.ARTEFACT, Flaw.CLIPPED, Flaw.ARTEFACT],
    )
    sound = flaws == Flaw.NONE
    few_are_loud = _FIELD * (sound & loud).sum(axis=1) < sound.sum(axis=1)
    lone = sound & huge & few_are_loud[:, None]
    flaws[lone], wild[lone] = Flaw.ARTEFACT, True
    return Quality(_verdicts(flaws, lively, wild), (flaws != Flaw.FLAT) & ~wild)


def _verdicts(
    flaws: NDArray[np.integer], lively: NDArray[np.bool_], wild: NDArray[np.bool_]
) -> NDArray[np.integer]:
    sound, _, clipped, artefacts = ((flaws == flaw).sum(axis=1) for flaw in Flaw)
    witnesses = (lively & (flaws == Flaw.NONE)).sum(axis=1)
    usable = (sound >= clipped + artefacts) & (witnesses >= _LIVELY_FOR_WILD * wild.sum(axis=1))
    return np.select(
        [sound + clipped + artefacts == 0, usable, clipped > artefacts],
        [Flaw.FLAT, Flaw.NONE, Flaw.CLIPPED],
        Flaw.ARTEFACT,
    )


def _is_clipped(x: NDArray[np.float64]) -> NDArray[np.bool_]:
    low, high = x.min(axis=2, keepdims=True), x.max(axis=2, keepdims=True)
    per_uv = _BINS / np.maximum(high - low, _FLAT_UV)
    at_rail = ((x == low) | (x == high)).sum(axis=2)
    piled = outer = np.zeros_like(at_rail)
    for distance in (x - low, high - x):
        bins = (distance * per_uv).astype(np.int8)
        counts = np.stack([(bins == n).sum(axis=2) for n in range(_OUTER_BINS)])
        piled = piled + (counts[:-1] + counts[1:]).max(axis=0)
        outer = outer + counts.sum(axis=0)
    return np.asarray(
        (at_rail >= WINDOW // 8) | (piled >= WINDOW * 5 // 16) | (outer >= WINDOW * 5 // 8)
    )


def _is_sine(x: NDArray[np.float64]) -> NDArray[np.bool_]:
    middle = x[..., _LAG:-_LAG:_STRIDE]
    sides = x[..., : -2 * _LAG : _STRIDE] + x[..., 2 * _LAG :: _STRIDE]
    mm, ms, ss = ((a * b).sum(axis=2) for a, b in ((middle,) * 2, (middle, sides), (sides,) * 2))
    return np.asarray(ss * mm - ms**2 < mm**2 / _PURITY)
