"""ONNX's operators that work on each value by itself, and the softmax."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
import onnx
from scipy import special

from fulmine.nn.formats.call import Call, Operator
from fulmine.nn.graph import Array
from fulmine.nn.program import Softmax
from fulmine.nn.views import UnsupportedError, Value

_FLOATS = {getattr(onnx.TensorProto, name) for name in ("FLOAT", "FLOAT16", "BFLOAT16", "DOUBLE")}


def _elu(x: Array, alpha: float = 1) -> Array:
    return np.where(x > 0, x, alpha * np.expm1(np.minimum(x, 0)))


def _gelu(x: Array, approximate: bytes = b"none") -> Array:
    if approximate == b"tanh":
        return np.asarray(x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2)
    return np.asarray(x * special.ndtr(x))


# Their keywords are ONNX's attributes.
_CURVES: dict[str, Callable[..., Array]] = {
    "Celu": lambda x, alpha=1: _elu(x / alpha) * alpha,
    "Elu": _elu,
    "Erf": special.erf,
    "Exp": np.exp,
    "Gelu": _gelu,
    "HardSwish": lambda x: x * (x / 6 + 0.5).clip(0, 1),
    "Mish": lambda x: x * np.tanh(np.logaddexp(0, x)),
    "Selu": lambda x, alpha=1.6732632, gamma=1.050701: gamma * _elu(x, alpha),
    "Sigmoid": special.expit,
    "Softplus": lambda x: np.logaddexp(0, x),
    "Sqrt": lambda x: np.sqrt(np.maximum(x, 0)),
    "Swish": lambda x, alpha=1: x * special.expit(alpha * x),
    "Tanh": np.tanh,
}


def _curve(call: Call) -> Value:
    settings = {k: v for k, v in call.attributes.items() if k in ("alpha", "gamma", "approximate")}
    curve = partial(_CURVES[call.operator], **settings)
    curve(np.zeros(1))  # Unsuitable attributes fail here, where the operator can be named.
    return call.builder.bend(call.x, curve)


def _hard_sigmoid(call: Call) -> Value:
    gain, bias = call.attributes.get("alpha", 0.2), call.attributes.get("beta", 0.5)
    return call.builder.clip(call.builder.scale(call.x, gain, bias), 0, 1)


def _from_axis(other: Any, axis: int, axes: int) -> Any:
    """Before operator set 7, the smaller operand lined up from an axis, and not from the end."""
    shape = (*other.shape, *[1] * (axes - axis % axes - len(other.shape)))
    return (
        other.view(other.index.reshape(shape)) if isinstance(other, Value) else other.reshape(shape)
    )


def _prelu(call: Call) -> Value:
    slope = call.constant(1)
    if call.opset < 7 and slope.ndim == 1:
        slope = _from_axis(slope, 1, len(call.x.shape))
    return call.builder.leak(call.x, slope)


def _batch_norm(call: Call) -> Value:
    if call.attributes.get("training_mode"):
        raise UnsupportedError("is in training mode; call eval() before exporting")
    axes = len(call.x.shape)
    scale, bias, mean, variance = (_from_axis(call.constant(n), 1, axes) for n in range(1, 5))
    gain = scale / np.sqrt(variance.astype(float) + call.attributes.get("epsilon", 1e-5))
    return call.builder.scale(call.x, gain, bias - mean * gain)


def _arithmetic(call: Call) -> Any:
    build, (left, right) = call.builder, call.inputs
    if call.attributes.get("broadcast") and "axis" in call.attributes:
        right = _from_axis(right, call.attributes["axis"], len(left.shape))
    sign = -1 if call.operator == "Sub" else 1
    if isinstance(right, Value) and call.operator == "Div":
        raise UnsupportedError("divides by the network's data")
    if isinstance(left, Value) and isinstance(right, Value):
        right = right if sign == 1 else build.scale(right, sign, 0)
        return build.combine(left, right, multiplies=call.operator == "Mul")
    if isinstance(right, Value):
        return build.scale(right, *((left, 0) if call.operator == "Mul" else (sign, left)))
    other = right.astype(float)
    if call.operator in ("Add", "Sub"):
        return build.scale(call.x, 1, sign * other)
    return build.scale(call.x, other if call.operator == "Mul" else 1 / other, 0)


def _sum(call: Call) -> Value:
    ordered = sorted(call.inputs, key=lambda item: not isinstance(item, Value))
    total: Value = reduce(lambda a, b: _arithmetic(call.of("Add", a, b)), ordered)
    return call.builder.scale(total, 1 / len(ordered), 0) if call.operator == "Mean" else total


def _power(call: Call) -> Value:
    if np.size(exponent := call.constant(1)) != 1 or exponent.item() not in (0.5, 2):
        raise UnsupportedError("is supported only for squares and square roots")
    if exponent.item() == 0.5:
        return _curve(call.of("Sqrt", call.x))
    x = Value(call.x.node, call.x.index, exclusive=False)
    return call.builder.combine(x, x, multiplies=True)


def _clip(call: Call) -> Value:
    low, high = call.constant(1, "min", -math.inf), call.constant(2, "max", math.inf)
    return call.builder.clip(call.x, np.asarray(low).item(), np.asarray(high).item())


def _bound(call: Call) -> Value:
    x, limit = sorted(call.inputs, key=lambda item: not isinstance(item, Value))
    if not (isinstance(x, Value) and isinstance(limit, np.ndarray) and np.unique(limit).size == 1):
        raise UnsupportedError("needs a single number as one of its inputs")
    end = float(limit.flat[0])
    return call.builder.clip(x, *((-math.inf, end) if call.operator == "Min" else (end, math.inf)))


def _cast(call: Call) -> Value:
    if call.attributes["to"] not in _FLOATS:
        raise UnsupportedError("turns the network's data into something other than floats")
    return call.x


def _softmax(call: Call) -> Value:
    """Before operator set 13, it took all axes from its own on as one."""
    (axis,) = call.axes([call.attributes.get("axis", 1 if call.opset < 13 else -1)])
    axes = range(axis, len(call.x.shape) if call.opset < 13 else axis + 1)
    kind = Softmax.LOG if call.operator == "LogSoftmax" else Softmax.PLAIN
    return call.builder.softmax(call.x, kind, axes)


OPERATORS: dict[str, Operator] = {
    **dict.fromkeys(_CURVES, _curve),
    **dict.fromkeys(("Add", "Sub", "Mul", "Div"), _arithmetic),
    **dict.fromkeys(("Sum", "Mean"), _sum),
    **dict.fromkeys(("Min", "Max"), _bound),
    **dict.fromkeys(("Softmax", "LogSoftmax"), _softmax),
    "Abs": lambda call: call.builder.leak(call.x, -1),
    "BatchNormalization": _batch_norm,
    "Cast": _cast,
    "Clip": _clip,
    "HardSigmoid": _hard_sigmoid,
    "LeakyRelu": lambda call: call.builder.leak(call.x, call.attributes.get("alpha", 0.01)),
    "Neg": lambda call: call.builder.scale(call.x, -1, 0),
    "Pow": _power,
    "PRelu": _prelu,
    "Relu": lambda call: call.builder.clip(call.x, 0, math.inf),
}
