"""ONNX's operators that filter, pool or reduce."""

import math

import numpy as np

from fulmine.nn.formats import constants
from fulmine.nn.formats.call import Call, Operator
from fulmine.nn.graph import Array
from fulmine.nn.program import MAX_SIDE, MAX_STRIDE, Pooling
from fulmine.nn.views import UnsupportedError, Value


def _spatial_axes(call: Call) -> int:
    if (count := len(call.x.shape) - 2) not in (1, 2):
        raise UnsupportedError(f"works in {count} dimensions, and only 1 or 2 are supported")
    return count


def _sliding(call: Call, kernel: tuple[int, ...]) -> list[list[int]]:
    """The strides, the padding before and after each axis, and the size of the result."""
    sizes, strides = np.array(call.x.shape[2:]), np.array(call.numbers("strides"))
    before, after = np.reshape(call.numbers("pads", 2, least=-MAX_SIDE, default=0), (2, -1))
    automatic = call.attributes.get("auto_pad", b"")
    if automatic.startswith(b"SAME"):
        total = np.maximum((-(-sizes // strides) - 1) * strides + kernel - sizes, 0)
        before = (total + (automatic == b"SAME_LOWER")) // 2
        after = total - before
    room = sizes + before + after - kernel
    result = room // strides + 1
    if call.attributes.get("ceil_mode"):
        result += (room % strides > 0) & (result * strides < sizes + before)
    return [part.tolist() for part in (strides, before, after, result)]


def _dilated(call: Call, weights: Array) -> Array:
    _spatial_axes(call)
    gaps = (1, 1, *call.numbers("dilations"))
    shape = [(size - 1) * gap + 1 for size, gap in zip(weights.shape, gaps, strict=True)]
    constants.check_size(shape)
    dilated = np.zeros(shape, np.float32)
    dilated[tuple(slice(None, None, gap) for gap in gaps)] = weights
    return dilated


def _with_bias(call: Call, y: Value) -> Value:
    bias = np.reshape(call.constant(2, default=0), (-1, *[1] * (len(y.shape) - 2)))
    return call.builder.scale(y, 1, bias)


def _conv(call: Call) -> Value:
    weights, groups = call.constant(1), call.attributes.get("group", 1)
    if groups < 1 or weights.shape[1] * groups != call.x.shape[1] or len(weights) % groups:
        raise UnsupportedError(f"has weights {list(weights.shape)} for {list(call.x.shape)}")
    weights = _dilated(call, weights)
    strides, pads, _, result = _sliding(call, weights.shape[2:])
    if max(strides) > MAX_STRIDE:
        raise UnsupportedError(f"has a stride of {max(strides)}, and the limit is {MAX_STRIDE}")
    return _with_bias(call, call.builder.convolve(call.x, weights, groups, strides, pads, result))


def _conv_transpose(call: Call) -> Value:
    """Each phase of the result is a plain convolution, and the phases are then interleaved."""
    weights, groups = _dilated(call, call.constant(1)), call.attributes.get("group", 1)
    if len(weights) != call.x.shape[1]:
        raise UnsupportedError(f"has weights {list(weights.shape)} for {list(call.x.shape)}")
    sizes, strides = np.array(call.x.shape[2:]), np.array(call.numbers("strides"))
    kernel, extra = np.array(weights.shape[2:]), call.numbers("output_padding", 1, 0, 0)
    full = (sizes - 1) * strides + kernel + extra
    before, after = np.reshape(call.numbers("pads", 2, 0, 0), (2, -1))
    result, automatic = full - before - after, call.attributes.get("auto_pad", b"")
    if "output_shape" in call.attributes or automatic.startswith(b"SAME"):
        result = np.array(call.attributes.get("output_shape", sizes * strides)[-len(sizes) :])
        before = np.maximum(full - result + (automatic != b"SAME_UPPER"), 0) // 2

    taps, kept = -(-kernel // strides), -(-(before + result) // strides)
    constants.check_size([*weights.shape[:2], *(taps * strides)])
    weights = np.pad(weights, [(0, 0), (0, 0), *((0, n) for n in taps * strides - kernel)])
    (rows, down), (columns, across) = [(1, 1), *zip(taps, strides, strict=True)][-2:]
    split = weights.reshape(groups, len(weights) // groups, -1, rows, down, columns, across)
    phases = split[:, :, :, ::-1, :, ::-1].transpose(0, 2, 4, 6, 1, 3, 5)
    filters = phases.reshape(-1, split.shape[1], *taps)
    ones, pads = [1] * len(sizes), (taps - 1).tolist()
    y = call.builder.convolve(call.x, filters, groups, ones, pads, kept.tolist())
    index = y.index.reshape(-1, down, across, *(1, *kept)[-2:]).transpose(0, 3, 1, 4, 2)
    spans = (slice(start, start + size) for start, size in zip(before, result, strict=True))
    return _with_bias(call, y.view(index.reshape(1, -1, *(kept * strides))[:, :, *spans]))


def _gemm(call: Call) -> Value:
    x = call.x.view(call.x.index.T) if call.attributes.get("transA") else call.x
    weights = call.constant(1).astype(np.float32)
    y = call.builder.dense(x, weights if call.attributes.get("transB") else weights.T)
    bias = call.constant(2, default=0) * call.attributes.get("beta", 1)
    return call.builder.scale(y, call.attributes.get("alpha", 1), bias)


def _matmul(call: Call) -> Value:
    left, right = call.inputs
    if isinstance(left, Value) and isinstance(right, Value):
        raise UnsupportedError("multiplies two results, and needs a constant as one of its inputs")
    matrix = call.constant(int(isinstance(left, Value))).astype(np.float32)
    matrix = matrix.reshape(matrix.shape[-2:]) if math.prod(matrix.shape[:-2]) == 1 else matrix
    if isinstance(left, Value):
        y = call.builder.dense(left, np.atleast_2d(matrix.T))
        return y.view(y.index[..., 0]) if matrix.ndim == 1 else y
    y = call.builder.dense(right.view(right.index.swapaxes(-1, -2)), matrix)
    return y.view(y.index.swapaxes(-1, -2))


def _pool(call: Call) -> Value:
    count, x, kernel = _spatial_axes(call), call.x, call.numbers("kernel_shape")
    strides, pads, after, result = _sliding(call, kernel)
    if max(call.numbers("dilations")) > 1:
        raise UnsupportedError("is dilated")
    if min(pads + after) < 0:
        raise UnsupportedError("has negative padding")
    kind = Pooling.MAX if call.operator == "MaxPool" else Pooling.MEAN
    starts = (np.array(result) - 1) * strides - pads
    if kind == Pooling.MEAN and any(pads + after) and call.attributes.get("count_include_pad"):
        if (starts + kernel <= np.add(x.shape[2:], after)).all():
            kind = Pooling.MEAN_WITH_PADDING
        else:  # The padding counts, and what `ceil_mode` adds to it does not.
            x, pads = call.builder.pad(x, [0, 0, *pads], [0, 0, *after]), [0] * count
    if (np.array(pads) >= kernel).any() or (starts >= x.shape[2:]).any():
        raise UnsupportedError("has a window that holds only padding")
    return call.builder.pool(x, kind, kernel, strides, pads, result)


def _reduce(call: Call) -> Value:
    x = call.x
    axes = list(range(2, len(x.shape)))
    if call.operator.startswith("Reduce"):
        axes = call.axes(call.constant(1, "axes", []))
        if not axes and not call.attributes.get("noop_with_empty_axes"):
            axes = list(range(len(x.shape)))
    if (count := math.prod(x.shape[axis] for axis in axes)) > 1:
        x = call.builder.reduce(x, Pooling.MAX if "Max" in call.operator else Pooling.MEAN, axes)
        x = call.builder.scale(x, count, 0) if call.operator == "ReduceSum" else x
    return x if call.attributes.get("keepdims", 1) else x.view(x.index.squeeze(tuple(axes)))


OPERATORS: dict[str, Operator] = {
    **dict.fromkeys(("MaxPool", "AveragePool"), _pool),
    **dict.fromkeys(("GlobalMaxPool", "GlobalAveragePool"), _reduce),
    **dict.fromkeys(("ReduceMax", "ReduceMean", "ReduceSum"), _reduce),
    "Conv": _conv,
    "ConvTranspose": _conv_transpose,
    "Gemm": _gemm,
    "MatMul": _matmul,
}
