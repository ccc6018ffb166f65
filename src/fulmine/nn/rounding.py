"""A filter's weights as integers."""

import numpy as np

from fulmine.nn.graph import Array
from fulmine.nn.integers import TINY

# Only so many neighbouring weights make up for each other's errors, which keeps the work linear.
_BLOCK = 64
# Added to each input's variance, as a share of the mean, since later inputs will differ.
_DAMPING = 0.05


def exact_steps(kernels: Array, bits: int) -> Array | None:
    """A step for each output, if there are some at which the weights are integers already.

    In a quantised file an output's largest weight is any number of steps. An unsigned file's
    may be up to twice what fits, and such an output gets the finest step that does.
    """
    rows, most = kernels.reshape(len(kernels), -1), _most(bits)
    largest = np.maximum(np.abs(rows).max(axis=1).astype(float), TINY)
    shares = rows / largest[:, None]
    if are_whole(shares * most):
        return np.asarray(largest / most)
    levels = np.zeros(len(rows), int)
    for level in range(1, min(2 * most + 2, 256)):
        likely = np.flatnonzero((levels == 0) & _whole_rows(shares[:, :8] * level))
        levels[likely[_whole_rows(shares[likely] * level)]] = level
    if not levels.all():
        return None
    # A few weights may share a factor by chance, which their bias does not. The layer's step tells.
    common = np.maximum(largest / (largest / levels)[largest > TINY].min(), 1)
    if common.max() < 256 and are_whole(common):
        levels = np.round(common).astype(int)
    reaches_lowest = (levels == most + 1) & (shares.max(axis=1) < 1)
    fitting = np.where(levels <= most, most // levels * levels, most + reaches_lowest)
    return np.asarray(largest / fitting)


def _most(bits: int) -> int:
    return (1 << (bits - 1)) - 1


def _whole_rows(values: Array) -> Array:
    return np.asarray((np.abs(values - np.round(values)) < 1e-3).all(axis=-1))


def are_whole(values: Array) -> bool:
    return bool(_whole_rows(values.ravel()))


def rounded(
    kernels: Array, bits: int, patches: Array | None, least: Array | float = 0
) -> tuple[Array, Array]:
    """The integers, and each output's step, which is not under `least`.

    `patches` is groups × weights × typical inputs.
    """
    steps = exact_steps(kernels, bits)
    if steps is None:
        steps = np.maximum(np.abs(kernels).max(axis=(1, 2, 3)).astype(float), TINY) / _most(bits)
    else:
        patches = None
    steps = np.maximum(steps, least)
    counts = kernels / steps[:, None, None, None]
    if patches is not None and bits < 16 and patches.shape[2] > 1:
        rows = counts.reshape(len(patches), -1, patches.shape[1])
        counts = _compensated(rows, patches, _most(bits)).reshape(kernels.shape)
    return np.round(counts).astype(np.int16), steps


def _compensated(rows: Array, patches: Array, most: int) -> Array:
    """Rounds one weight after another, and lets those whose inputs resemble its own make up for it.

    The method is that of "GPTQ: Accurate Post-Training Quantization for Generative Pre-trained
    Transformers". The inputs' means are left to the bias.
    """
    groups, outputs, count = rows.shape
    size = min(_BLOCK, count)
    spare = -count % size
    inputs = np.pad(patches - patches.mean(2, keepdims=True), ((0, 0), (0, spare), (0, 0)))
    inputs = inputs.reshape(-1, size, patches.shape[2])
    covariance = (inputs @ inputs.swapaxes(1, 2)).astype(float)
    variance = np.maximum(np.trace(covariance, axis1=1, axis2=2) / size, 1)[:, None, None]
    # Fewer samples than weights say little about how the inputs go together.
    damping = _DAMPING + size / patches.shape[2]
    factor = np.linalg.cholesky(np.linalg.inv(covariance / variance + damping * np.eye(size)))
    shares = (factor / np.diagonal(factor, axis1=1, axis2=2)[:, None]).astype(np.float32)

    padded = np.pad(rows.astype(np.float32), ((0, 0), (0, 0), (0, spare)))
    blocks = padded.swapaxes(1, 2).reshape(-1, size, outputs).copy()
    errors = np.zeros_like(blocks)
    for at in range(size):
        wanted = blocks[:, at] - (shares[:, at, None, :at] @ errors[:, :at])[:, 0]
        blocks[:, at] = np.round(wanted).clip(-most, most)
        errors[:, at] = wanted - blocks[:, at]
    return blocks.reshape(groups, -1, outputs).swapaxes(1, 2)[..., :count]
