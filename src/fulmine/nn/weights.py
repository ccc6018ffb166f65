"""A layer's weights and scales, in the order and packing in which the node fetches them.

`taps` is outputs × planes of a group × rows × columns, as `program.Axis` describes.
"""

import math
from collections.abc import Iterator

import numpy as np

from fulmine.nn.graph import Array
from fulmine.nn.program import DOT_LANES, SCALE, Engine, Layer, Tensor, parts


def spread(layer: Layer, kernels: Array) -> Array:
    """The taps that apply outputs × inputs × rows × columns `kernels` to the layer's planes."""
    rows, columns = layer.rows, layer.columns
    split = [size for axis in (rows, columns) for size in (axis.pieces, axis.taps, axis.phases)]
    padded = np.zeros(
        (*kernels.shape[:2], rows.planes * rows.taps, columns.planes * columns.taps), kernels.dtype
    )
    padded[..., : kernels.shape[2], : kernels.shape[3]] = kernels
    planes = padded.reshape(*kernels.shape[:2], *split).transpose(0, 1, 2, 4, 5, 7, 3, 6)
    return planes.reshape(len(kernels), -1, rows.taps, columns.taps)


def _units(
    layer: Layer, source: Tensor, output: Tensor
) -> Iterator[tuple[int, slice, slice | None, int]]:
    """Each unit's offset, outputs, planes (None for scales) and outputs in a group."""
    offset, planes = 0, layer.tile_inputs * layer.planes
    for first in range(0, output.channels, layer.tile_outputs):
        outputs = slice(first, min(first + layer.tile_outputs, output.channels))
        in_group = min(outputs.stop - first, output.channels // layer.groups)
        for chunk in range(layer.chunks(source) if layer.filters else 0):
            yield offset, outputs, slice(chunk * planes, (chunk + 1) * planes), in_group
            offset += layer.chunk_bytes
        yield offset, outputs, None, in_group
        offset += layer.scales_bytes


def _dot_order(groups: Array) -> Array:
    """Groups × outputs × inputs × rows × columns, in words of four weights for four outputs."""
    filters = np.moveaxis(groups, 2, -1).reshape(*groups.shape[:2], -1)
    padded = np.pad(filters, [(0, 0), *((0, -size % DOT_LANES) for size in filters.shape[1:])])
    words = padded.reshape(-1, DOT_LANES, padded.shape[2] // DOT_LANES, DOT_LANES)
    return words.swapaxes(1, 2).ravel()


def _packed(layer: Layer, groups: Array) -> bytes:
    if layer.on_dsp:
        return (_dot_order(groups) if layer.engine == Engine.DOT else groups).astype("i1").tobytes()
    filters = groups.reshape(*groups.shape[:2], -1).astype(np.uint16) & ((1 << layer.bits) - 1)
    lanes = np.pad(filters, ((0, 0), (0, -groups.shape[1] % layer.lanes), (0, 0)))
    shifts = (np.arange(layer.lanes, dtype=np.uint16) * layer.bits)[:, None]
    words = lanes.reshape(-1, layer.lanes, filters.shape[2]) << shifts
    return bytes(words.sum(axis=1).astype("<u2").tobytes())


def _unpacked(layer: Layer, shape: tuple[int, ...], data: memoryview) -> Array:
    """The inverse of `_packed`, for groups of this shape, but flat."""
    count = math.prod(shape)
    if layer.engine == Engine.DEPTHWISE:
        return np.frombuffer(data, "i1", count)
    if layer.engine == Engine.DOT:
        order = _dot_order(np.arange(1, count + 1).reshape(shape))  # the padding goes to 0
        taps = np.zeros(count + 1, np.int8)
        taps[order] = np.frombuffer(data, "i1", len(order))
        return taps[1:]
    groups, outputs, size = *shape[:2], math.prod(shape[2:])
    words = np.frombuffer(data, "<i2", groups * parts(outputs, layer.lanes) * size)
    shifts = (16 - np.arange(1, layer.lanes + 1, dtype=np.int16) * layer.bits)[:, None]
    lanes = (words.reshape(-1, 1, size) << shifts) >> (16 - layer.bits)
    return np.asarray(lanes.reshape(groups, -1, size)[:, :outputs].ravel())


def pack(layer: Layer, source: Tensor, output: Tensor, taps: Array, scales: Array) -> bytes:
    data = bytearray(layer.flash_bytes(source, output))
    for offset, outputs, planes, in_group in _units(layer, source, output):
        if planes is None:
            unit = scales[outputs].tobytes()
        else:
            chunk = taps[outputs, planes]
            unit = _packed(layer, chunk.reshape(-1, in_group, *chunk.shape[1:]))
        data[offset : offset + len(unit)] = unit
    return bytes(data)


def unpack(layer: Layer, source: Tensor, output: Tensor, weights: bytes) -> tuple[Array, Array]:
    """The taps and the scales, from a program's weights."""
    inputs = source.channels // layer.groups * layer.planes if layer.filters else 0
    taps = np.zeros((output.channels, inputs, layer.rows.taps, layer.columns.taps), np.int16)
    scales = np.zeros(output.channels, SCALE)
    for offset, outputs, planes, in_group in _units(layer, source, output):
        offset += layer.weights_offset
        if planes is None:
            scales[outputs] = np.frombuffer(weights, SCALE, len(scales[outputs]), offset)
            continue
        chunk = taps[outputs, planes]
        shape = (len(chunk) // in_group, in_group, *chunk.shape[1:])
        chunk[:] = _unpacked(layer, shape, memoryview(weights)[offset:]).reshape(chunk.shape)
    return taps, scales
