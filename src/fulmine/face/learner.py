"""Quantisation-aware training of one network. The only module that needs the `train` extra."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from fulmine_gateway.client.faces import SCORE_UNIT, Integers, Layer, network

# What 1.0 is in the integer network.
_INPUT_UNIT = 48
_ACTIVATION_UNIT = 32
# A filter's weights of one sign may add up to 255 before HWCE saturates; rounding adds a few.
_MAX_ONE_SIGN = 235
_RATE, _DECAY = 0.012, 0.03
_SHIFT_WEIGHT = 1.0  # of the corrections' error in the loss, beside the scores'

Parameters = list[tuple[jax.Array, jax.Array]]


class Shape(NamedTuple):
    """One layer of a network's plan."""

    outputs: int
    kernel: int = 0  # 0 for a dense layer
    pool: bool = False


class Batch(NamedTuple):
    windows: Integers
    is_face: NDArray[np.float32]
    judged: NDArray[np.float32]  # 1 where the score counts: not for a window half on a face
    shifts: NDArray[np.float32]
    shifted: NDArray[np.float32]  # 1 where the corrections count


class Learner:
    def __init__(self, plan: Sequence[Shape], side: int, steps: int, seed: int) -> None:
        self._plan = plan
        self._parameters: Parameters = []
        random = np.random.default_rng(seed)
        maps = 1
        for outputs, kernel, pool in plan:
            inputs = (kernel or side) ** 2 * maps
            weights = random.normal(0, np.sqrt(1 / inputs), (inputs, outputs))
            if maps == 1:
                weights -= weights.mean(axis=0)  # start blind to brightness
            self._parameters.append((jnp.asarray(weights, jnp.float32), jnp.zeros(outputs)))
            maps, side = outputs, (side - kernel + 1) // (1 + pool) if kernel else 1
        self._optimiser = optax.contrib.muon(1.0, beta=0.9, weight_decay=_DECAY)
        self._state = self._optimiser.init(self._parameters)
        self._step = jax.jit(self._descend)
        self._outputs = jax.jit(self._forward)
        self._steps, self._taken = steps, 0

    def fit(self, batch: Callable[[], Batch], steps: int) -> None:
        """Take some of the steps. Over all of them, the rate warms up and falls to nothing."""
        for step in range(self._taken, self._taken + steps):
            rate = _RATE * min((step + 1) / 50, 1 - step / self._steps)
            self._parameters, self._state = self._step(
                self._parameters, self._state, batch(), np.float32(rate)
            )
        self._taken += steps

    def scores(self, windows: Integers) -> NDArray[np.float32]:
        """The log-odds that each is a face."""
        return np.asarray(self._outputs(self._parameters, windows))[:, 0]

    def layers(self) -> list[Layer]:
        """The integer network that training has been imitating."""
        layers: list[Layer] = []
        unit, side_maps = _INPUT_UNIT, 1
        for shape, (weights, biases) in zip(self._plan, self._parameters, strict=True):
            whole, scales = (np.asarray(part) for part in _quantise(weights, shape))
            if shape.kernel:
                whole = whole.reshape(shape.kernel, shape.kernel, side_maps, -1)
                whole = whole.transpose(3, 2, 0, 1)
            else:
                # Training keeps a pixel's maps together; the chip keeps a map's pixels together.
                whole = whole.reshape(-1, side_maps, shape.outputs).T.reshape(shape.outputs, -1)
            last = len(layers) == len(self._plan) - 1
            output_unit = SCORE_UNIT if last else _ACTIVATION_UNIT
            one = 1 << network.GAIN_BITS
            gains = np.round(scales * output_unit / unit * one).astype(np.int32)
            offsets = np.round((np.asarray(biases) * output_unit + 0.5) * one).astype(np.int32)
            layers.append(Layer(np.ascontiguousarray(whole, np.int8), gains, offsets, shape.pool))
            unit, side_maps = output_unit, shape.outputs
        return layers

    def _descend(self, parameters: Parameters, state: Any, batch: Batch, rate: float) -> Any:
        gradients = jax.grad(self._loss)(parameters, batch)
        steps, state = self._optimiser.update(gradients, state, parameters)
        return jax.tree.map(lambda value, step: value + rate * step, parameters, steps), state

    def _loss(self, parameters: Parameters, batch: Batch) -> jax.Array:
        outputs = self._forward(parameters, batch.windows)
        scores = optax.sigmoid_binary_cross_entropy(outputs[:, 0], batch.is_face)
        shifts = optax.huber_loss(outputs[:, 1:], batch.shifts, delta=0.25).sum(axis=1)
        return jnp.mean(scores * batch.judged + _SHIFT_WEIGHT * shifts * batch.shifted)

    def _forward(self, parameters: Parameters, windows: Integers) -> jax.Array:
        maps = jnp.asarray(windows)[..., None] / _INPUT_UNIT
        for index, (shape, (weights, biases)) in enumerate(
            zip(self._plan, parameters, strict=True)
        ):
            whole, scales = _quantise(weights, shape)
            weights = _straight_through(weights, whole * scales)
            if shape.kernel:
                maps = _convolve(maps, weights, shape.kernel)
            else:
                maps = maps.reshape(len(maps), -1) @ weights
            if shape.pool:
                count, side, _, depth = maps.shape
                maps = maps.reshape(count, side // 2, 2, side // 2, 2, depth).max(axis=(2, 4))
            maps += biases
            if index < len(self._plan) - 1:
                maps = maps.clip(0, network.MAX_ACTIVATION / _ACTIVATION_UNIT)
                maps = _straight_through(maps, (maps * _ACTIVATION_UNIT).round() / _ACTIVATION_UNIT)
        return maps


def _convolve(maps: jax.Array, weights: jax.Array, kernel: int) -> jax.Array:
    _, side, _, depth = maps.shape
    if depth > 1 and side > 2 * kernel:
        filters = weights.reshape(kernel, kernel, depth, -1)
        layout = ("NHWC", "HWIO", "NHWC")
        return jax.lax.conv_general_dilated(
            maps, filters, (1, 1), "VALID", dimension_numbers=layout
        )
    # On thin or small maps, a processor is quicker at a matrix product.
    left = side - kernel + 1
    shifted = [maps[:, y : y + left, x : x + left] for y, x in np.ndindex(kernel, kernel)]
    return jnp.concatenate(shifted, axis=-1) @ weights


def _quantise(weights: jax.Array, shape: Shape) -> tuple[jax.Array, jax.Array]:
    """Whole weights, and a scale for each output."""
    largest = jnp.abs(weights).max(axis=0) + 1e-9
    scales = largest / network.MAX_DENSE_WEIGHT
    if shape.kernel:
        one_sign = (jnp.abs(weights).sum(axis=0) + jnp.abs(weights.sum(axis=0))) / 2
        scales = jnp.maximum(largest / network.MAX_CONVOLUTION_WEIGHT, one_sign / _MAX_ONE_SIGN)
    return (weights / scales).round(), scales


def _straight_through(value: jax.Array, rounded: jax.Array) -> jax.Array:
    """`rounded`, with the gradient of `value`."""
    return value + jax.lax.stop_gradient(rounded - value)
