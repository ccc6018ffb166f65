"""The chip's fixed-point multiplication, and how a real factor becomes one."""

import numpy as np

from fulmine.nn.graph import Array
from fulmine.nn.program import SCALE

INT16 = (-32768, 32767)
# Between these, a count's value and its inverse are ordinary 32-bit floats.
TINY, HUGE = 1e-30, 1e30

# A product and a bias of these sizes stay well within 32 bits.
_MULTIPLIER_LIMIT, _BIAS_LIMIT = 1 << 14, 1 << 28
_MAX_SHIFT = 28


def scales_for(gain: Array, bias: Array) -> Array:
    """Integers for round(value * gain + bias), with as many fractional bits as fit."""
    gain, bias = np.broadcast_arrays(gain, bias)
    room = np.minimum(
        _MULTIPLIER_LIMIT / np.maximum(abs(gain), TINY), _BIAS_LIMIT / np.maximum(abs(bias), TINY)
    )
    shift = np.floor(np.log2(room)).clip(0, _MAX_SHIFT).astype(np.int64)
    scales = np.zeros(len(gain), SCALE)
    scales["shift"] = shift
    scales["multiplier"] = np.round(gain * 2.0**shift).clip(-_MULTIPLIER_LIMIT, _MULTIPLIER_LIMIT)
    scales["bias"] = np.round(bias * 2.0**shift).clip(-_BIAS_LIMIT, _BIAS_LIMIT) + (1 << shift >> 1)
    return scales


def scaled(values: Array, scales: Array) -> Array:
    """Maps, with a scale for each channel."""
    multiplier, bias, shift = (
        scales[name].astype(np.int32)[:, None, None] for name in ("multiplier", "bias", "shift")
    )
    return np.asarray((values * multiplier + bias) >> (shift & 31))
