"""From a network's last tensors to its outputs. firmware/lib/nn/outputs.c is the twin."""

import math
from collections.abc import Sequence

import numpy as np

from fulmine.nn.graph import Array
from fulmine.nn.integers import INT16
from fulmine.nn.program import PROBABILITY_ONE, Output, Program, Softmax

# 2^-f on 0..1 as 1 - f (a - f (b - f c)), with 16 fractional bits. It is within 0.0002.
_POWER_OF_TWO = (45323, 15142, 2589)


def positions(shape: Sequence[int], strides: Sequence[int]) -> Array:
    """For each of a tensor's values, its place in an output."""
    channels, rows, columns = np.indices(shape, sparse=True)
    return np.asarray(channels * strides[0] + rows * strides[1] + columns * strides[2]).ravel()


def in_order(output: Output, maps: Array) -> Array:
    """A row for each of a batch of maps, in the order of the network's file."""
    rows = np.empty((len(maps), math.prod(maps.shape[1:])), maps.dtype)
    rows[:, positions(maps.shape[1:], output.strides)] = maps.reshape(rows.shape)
    return rows


def _powers(scores: Array, exponent_rate: int) -> tuple[Array, Array]:
    """How far each score is below the largest on axis 1, and e to minus that, out of 2^30."""
    below = scores.max(axis=1, keepdims=True).astype(np.int64) - scores
    exponent = below * exponent_rate >> 8
    fraction, (a, b, c) = exponent & 0xFFFF, _POWER_OF_TWO
    mantissa = 0x10000 - (fraction * (a - (fraction * (b - (fraction * c >> 16)) >> 16)) >> 16)
    return below, (mantissa << 14) >> np.minimum(exponent >> 16, 31)


def softmax(scores: Array, exponent_rate: int) -> Array:
    """Probabilities out of PROBABILITY_ONE, along axis 1."""
    _, powers = _powers(scores, exponent_rate)
    total = powers.sum(axis=1, keepdims=True)
    return np.asarray((powers * PROBABILITY_ONE + total // 2) // total, np.int16)


def log_softmax(scores: Array, exponent_rate: int) -> Array:
    """In the scores' own counts, along axis 1."""
    below, powers = _powers(scores, exponent_rate)
    total = powers.sum(axis=1, keepdims=True)
    # Each squaring of the mantissa gives one more bit of the total's binary logarithm.
    logarithm = np.frexp(total)[1].astype(np.int64) - 31
    mantissa = total >> logarithm
    for _ in range(16):
        mantissa = mantissa * mantissa >> 30
        bit = mantissa >> 31
        logarithm, mantissa = 2 * logarithm + bit, mantissa >> bit
    counts = ((logarithm << 8) + exponent_rate // 2) // exponent_rate
    return np.asarray(np.maximum(-below - counts, INT16[0]), np.int16)


def finished(program: Program, scores: Array) -> Array:
    """Rows of scores, with each output's softmax taken."""
    results = np.split(scores, np.cumsum(program.output_sizes)[:-1], axis=1)
    for number, output in enumerate(program.outputs):
        if output.softmax:
            function = log_softmax if output.softmax == Softmax.LOG else softmax
            vectors = results[number].reshape(-1, output.classes, output.class_stride)
            results[number] = function(vectors, output.exponent_rate).reshape(len(scores), -1)
    return np.concatenate(results, axis=1)


def in_one_step(program: Program, counts: Sequence[int] | Array) -> tuple[list[int], float]:
    """The chip's outputs as counts of the finest step, of which the others are multiples."""
    steps = [output.step for output in program.outputs]
    factors = np.repeat([round(step / min(steps)) for step in steps], program.output_sizes)
    return [int(a) * int(b) for a, b in zip(counts, factors, strict=True)], min(steps)


def ranking(program: Program, scores: Array, count: int = 5) -> list[int]:
    """The first output's best classes, in one row of scores. Of equal ones the lower leads."""
    order = np.argsort(-scores[: program.output_sizes[0]].astype(int), kind="stable")
    return [int(index) for index in order[:count]]
