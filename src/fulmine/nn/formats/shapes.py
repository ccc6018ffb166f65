"""ONNX's operators that rearrange, join, pad or resize. Most only change a view."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from fulmine.nn import views
from fulmine.nn.formats.call import Call, Operator
from fulmine.nn.graph import Array
from fulmine.nn.views import UnsupportedError, Value


def _reshape(call: Call, array: Array) -> Array:
    shape = [int(size) or array.shape[axis] for axis, size in enumerate(call.constant(1, "shape"))]
    if isinstance(call.inputs[0], Value) and shape[:1] == [call.batch] and len(array) == 1:
        shape[0] = 1
    return array.reshape(shape)


def _squeeze(call: Call, array: Array) -> Array:
    axes = call.constant(1, "axes")
    return array.squeeze(None if axes is None else tuple(axes))


def _slice(call: Call, array: Array) -> Array:
    starts, ends = call.constant(1, "starts"), call.constant(2, "ends")
    axes = call.constant(3, "axes", range(len(starts)))
    steps = call.constant(4, default=[1] * len(starts))
    spans = [slice(None)] * array.ndim
    for axis, start, end, step in zip(axes, starts, ends, steps, strict=True):
        spans[axis] = slice(int(start), int(end), int(step))
    return array[tuple(spans)]


def _gather(call: Call, array: Array) -> Array:
    chosen, axis = call.constant(1), call.attributes.get("axis", 0)
    views.check_size([array.size // array.shape[axis], max(chosen.size, 1)])
    return np.asarray(array.take(chosen, axis))


def _expand(call: Call, array: Array) -> Array:
    shape = np.broadcast_shapes(array.shape, tuple(call.constant(1)))
    views.check_size(shape)
    return np.broadcast_to(array, shape)


def _tile(call: Call, array: Array) -> Array:
    views.check_size([array.size, *map(int, call.constant(1))])
    return np.tile(array, call.constant(1))


def _depth_to_space(call: Call, array: Array) -> Array:
    size, (_, _, rows, columns) = call.attributes["blocksize"], array.shape
    if call.attributes.get("mode") == b"CRD":
        array = array.reshape(-1, size, size, rows, columns).transpose(0, 3, 1, 4, 2)
    else:
        array = array.reshape(size, size, -1, rows, columns).transpose(2, 3, 0, 4, 1)
    return array.reshape(1, -1, rows * size, columns * size)


def _space_to_depth(call: Call, array: Array) -> Array:
    size, (_, channels, rows, columns) = call.attributes["blocksize"], array.shape
    blocks = array.reshape(channels, rows // size, size, columns // size, size)
    return blocks.transpose(2, 4, 0, 1, 3).reshape(1, -1, rows // size, columns // size)


def _split(call: Call, array: Array) -> list[Array]:
    axis, count = call.attributes.get("axis", 0), len(call.node.output)
    sizes = call.constant(1, "split", [-(-array.shape[axis] // count)] * count)
    return np.split(array, np.cumsum(sizes)[:-1], axis)


_REARRANGEMENTS: dict[str, Any] = {
    **dict.fromkeys(("Identity", "Dropout"), lambda call, array: array),
    "DepthToSpace": _depth_to_space,
    "Expand": _expand,
    "Flatten": lambda call, array: array.reshape(
        math.prod(array.shape[: call.attributes.get("axis", 1)]), -1
    ),
    "Gather": _gather,
    "Reshape": _reshape,
    "Slice": _slice,
    "SpaceToDepth": _space_to_depth,
    "Split": _split,
    "Squeeze": _squeeze,
    "Tile": _tile,
    "Transpose": lambda call, array: array.transpose(call.attributes.get("perm")),
    "Unsqueeze": lambda call, array: np.expand_dims(
        array, tuple(np.ravel(call.constant(1, "axes")))
    ),
}


def _rearranged(call: Call) -> Any:
    """Of a constant, or of a value's index."""
    function, x = _REARRANGEMENTS[call.operator], call.inputs[0]
    if not isinstance(x, Value):
        return function(call, x)
    index = function(call, x.index)
    if isinstance(index, list):
        return [replace(x.view(part), exclusive=False) for part in index]
    return x.view(index)


def _concat(call: Call) -> Value:
    parts = [part for part in call.inputs if math.prod(part.shape)]
    if not all(isinstance(part, Value) for part in parts):
        raise UnsupportedError("joins a constant to the network's data")
    return call.builder.concatenate(parts, call.attributes.get("axis", 1))


def _pad(call: Call) -> Value:
    x, mode = call.x, call.attributes.get("mode", b"constant").decode()
    pads = np.zeros((2, len(x.shape)), int)
    given = call.constant(1, "pads", call.attributes.get("paddings"))
    pads[:, call.constant(3, default=slice(None))] = np.reshape(given, (2, -1))
    views.check_size((x.shape + pads.sum(0)).tolist())
    spans = zip(np.maximum(-pads[0], 0), x.shape + np.minimum(pads[1], 0), strict=True)
    x, pads = x.view(x.index[tuple(slice(*span) for span in spans)]), np.maximum(pads, 0)
    if mode != "constant":
        return x.view(np.pad(x.index, pads.T, mode))
    filler = np.asarray(call.constant(2, "value", 0)).item()
    if not math.isfinite(filler):
        raise UnsupportedError(f"pads with {filler}")
    if not filler:
        return call.builder.pad(x, *pads.tolist())
    padded = call.builder.pad(call.builder.scale(x, 1, -filler), *pads.tolist())
    return call.builder.scale(padded, 1, filler)


def _origins(mode: bytes, size: int, result: int, scale: float) -> Array:
    """Where on an axis each value of the result comes from."""
    at, scale32 = np.arange(result, dtype=np.float32), np.float32(scale)
    if mode == b"align_corners":
        return at * (size - 1) / max(result - 1, 1)
    if mode in (b"asymmetric", b"tf_half_pixel_for_nn"):
        return (at + 0.5 * (mode != b"asymmetric")) / scale32
    if mode not in (b"half_pixel", b"pytorch_half_pixel"):
        raise UnsupportedError(f"has the coordinates {mode.decode()!r}")
    return at if result == 1 and mode != b"half_pixel" else (at + 0.5) / scale32 - 0.5


_ROUNDINGS: dict[bytes, Any] = {
    b"round_prefer_floor": lambda at: np.ceil(at - 0.5),
    b"round_prefer_ceil": lambda at: np.floor(at + 0.5),
    b"floor": np.floor,
    b"ceil": np.ceil,
}


def _resize(call: Call) -> Value:
    x, settings, old = call.x, call.attributes, call.opset < 11 or call.operator == "Upsample"
    mode = settings.get("mode", b"nearest")
    stretches = settings.get("keep_aspect_ratio_policy", b"stretch") == b"stretch"
    if mode == b"cubic" or settings.get("antialias") or not stretches:
        raise UnsupportedError("is cubic, antialiased or keeps the aspect ratio")
    axes = call.axes(settings.get("axes", range(len(x.shape))))
    sizes = np.array(x.shape)[axes]
    scales = np.asarray(call.constant(1 if old else 2, "scales", []), np.float32)
    results = np.floor(np.float32(sizes) * scales) if scales.size else call.constant(3).copy()
    if not scales.size and axes[0] == 0 and results[0] == call.batch:
        results[0] = 1
    scales = scales if scales.size else results / sizes
    coordinates = settings.get("coordinate_transformation_mode", b"half_pixel")
    for axis, size, result, scale in zip(axes, sizes, map(int, results), scales, strict=True):
        if size == result and scale == 1:
            continue
        views.check_size([x.index.size // int(size), result])
        at = _origins(b"asymmetric" if old else coordinates, size, result, scale).clip(0, size - 1)
        if mode == b"nearest" or size == 1:
            rounding = b"floor" if scale >= 1 else b"ceil"
            rounding = rounding if old else settings.get("nearest_mode", b"round_prefer_floor")
            x = x.view(x.index.take(_ROUNDINGS[rounding](at).astype(int), axis))
            continue
        # Interpolating is a dense layer along the axis.
        views.check_size([int(size), result])
        weights = np.maximum(1 - abs(at[:, None] - np.arange(size)), 0).astype(np.float32)
        x = call.builder.dense(x.view(np.moveaxis(x.index, axis, -1)), weights)
        x = x.view(np.moveaxis(x.index, -1, axis))
    return x


VIEWS: dict[str, Operator] = dict.fromkeys(_REARRANGEMENTS, _rearranged)
"""These take constants too."""

OPERATORS: dict[str, Operator] = {
    **VIEWS,
    **dict.fromkeys(("Resize", "Upsample"), _resize),
    "Concat": _concat,
    "Pad": _pad,
}
