"""ONNX's quantised operators. The network's data stays in real values throughout."""

from dataclasses import replace
from typing import Any

import numpy as np
import onnx

from fulmine.nn.formats import filters, pointwise, shapes
from fulmine.nn.formats.call import Call, Operator
from fulmine.nn.graph import Array
from fulmine.nn.views import UnsupportedError, Value

_PLAIN = filters.OPERATORS | pointwise.OPERATORS | shapes.OPERATORS


def _along(values: Any, axis: int, array: Array) -> Array:
    """One number, or one for each place on an axis."""
    shape = [1] * array.ndim
    if np.size(values) > 1:
        shape[axis] = -1
    return np.reshape(values, shape).astype(float)


def _real(item: Any, scale: Any, zero: Any, axis: int) -> Any:
    if isinstance(item, Value):
        return item
    centred = item.astype(float) - _along(0 if zero is None else zero, axis, item)
    return np.asarray(centred * _along(scale, axis, item), np.float32)


def _integers(zero: Array | None, call: Call) -> "np.iinfo[Any]":
    named = call.attributes.get("output_dtype") or onnx.TensorProto.UINT8
    type_ = onnx.helper.tensor_dtype_to_np_dtype(named) if zero is None else zero.dtype
    if type_.kind not in "iu":
        raise UnsupportedError(f"quantises to {type_.name}, and not to integers of 8 or 16 bits")
    return np.iinfo(type_)


def _rounded(call: Call, x: Value, scale: Any, zero: Any) -> Value:
    if x.softmax:
        return x
    integers = _integers(zero, call)
    scale, zero = np.asarray(scale, float), np.asarray(0 if zero is None else zero, float)
    low, high = ((integers.min - zero) * scale).min(), ((integers.max - zero) * scale).max()
    return call.builder.quantised(x, float(scale.min()), float(low), float(high))


def _quantize(call: Call) -> Any:
    x, scale, zero = call.inputs[0], call.constant(1), call.constant(2)
    if isinstance(x, Value):
        return _rounded(call, x, scale, zero)
    axis, integers = call.attributes.get("axis", 1), _integers(zero, call)
    counts = np.round(x / _along(scale, axis, x).astype(x.dtype))
    counts = counts + _along(0 if zero is None else zero, axis, x)
    return np.asarray(counts.clip(integers.min, integers.max), integers.dtype)


def _dequantize(call: Call) -> Any:
    x, scale, zero = call.inputs[0], call.constant(1), call.constant(2)
    axis = call.attributes.get("axis", 1)
    if isinstance(x, Value):
        # An input of integers gets its scale here.
        return x if x.node.source or zero is None else _rounded(call, x, scale, zero)
    if size := call.attributes.get("block_size"):
        blocks = np.arange(x.shape[axis]) // size
        centred = x.astype(float) - (0 if zero is None else zero.astype(float).take(blocks, axis))
        return np.asarray(centred * scale.take(blocks, axis), np.float32)
    return _real(x, scale, zero, axis)


def _operands(triples: list[Any], axis: int) -> list[Any]:
    """From a value, a scale and a zero point each."""
    items = zip(triples[::3], triples[1::3], triples[2::3], strict=True)
    return [_real(item, scale, zero, axis) for item, scale, zero in items]


def _product(operator: str, bias: int, scale: int) -> Operator:
    """A filter whose inputs with these numbers are its bias and its result's scale."""

    def build(call: Call) -> Value:
        axis = 0 if operator == "Conv" or call.attributes.get("transB") else -1
        operands = _operands(call.inputs[:6], axis)
        if (given := call.constant(bias)) is not None:
            step = call.constant(1) * call.constant(4) * call.attributes.get("alpha", 1)
            operands.append(given * step)
        y: Value = _PLAIN[operator](call.of(operator, *operands))
        step = call.constant(scale)
        return y if step is None else _rounded(call, y, step, call.constant(scale + 1))

    return build


def _same_as(operator: str, operands: int = 1) -> Operator:
    def build(call: Call) -> Value:
        inputs = _operands(call.inputs[: 3 * operands], -1)
        order = list(range(len(inputs[0].shape)))
        if call.attributes.get("channels_last"):
            order.insert(1, order.pop())
            inputs[0] = inputs[0].transposed(order)
        plain = replace(call.of(operator, *inputs), opset=call.attributes.get("opset", call.opset))
        y = _PLAIN[operator](plain)
        y = y.transposed(np.argsort(order)) if call.attributes.get("channels_last") else y
        return _rounded(call, y, call.constant(3 * operands), call.constant(3 * operands + 1))

    return build


def _concat(call: Call) -> Value:
    y = _PLAIN["Concat"](call.of("Concat", *_operands(call.inputs[2:], -1)))
    return _rounded(call, y, call.constant(0), call.constant(1))


def _of_integers(operator: str, axis: int) -> Operator:
    """These follow DynamicQuantizeLinear, which is taken to have a scale of one."""
    return lambda call: _PLAIN[operator](
        call.of(operator, call.x, _real(call.constant(1), 1, call.constant(3), axis))
    )


CONVERSIONS: dict[str, Operator] = {"QuantizeLinear": _quantize, "DequantizeLinear": _dequantize}
"""These take constants too."""

OPERATORS: dict[str, Operator] = {
    **CONVERSIONS,
    **{f"QLinear{name}": _same_as(name, 2) for name in ("Add", "Mul")},
    **{
        f"QLinear{name}": _same_as(name)
        for name in ("AveragePool", "GlobalAveragePool", "LeakyRelu", "Sigmoid", "Softmax")
    },
    "ConvInteger": _of_integers("Conv", 0),
    "DynamicQuantizeLinear": lambda call: [call.x, np.ones((), np.float32), np.zeros((), np.uint8)],
    "MatMulInteger": _of_integers("MatMul", -1),
    "QGemm": _product("Gemm", bias=6, scale=7),
    "QLinearConcat": _concat,
    "QLinearConv": _product("Conv", bias=8, scale=6),
    "QLinearMatMul": _product("MatMul", bias=8, scale=6),
}
