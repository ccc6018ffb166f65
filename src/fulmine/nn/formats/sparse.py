"""TFLite's sparse tensors: axes in any order, cut into blocks, each dense or in CSR form."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import tflite

from fulmine.nn.formats import constants
from fulmine.nn.graph import Array

_VECTORS = {
    getattr(tflite.SparseIndexVector, name): getattr(tflite, name)
    for name in ("Int32Vector", "Uint16Vector", "Uint8Vector")
}


def _vector(kind: int, table: Any) -> Array:
    vector = _VECTORS[kind]()
    vector.Init(table.Bytes, table.Pos)
    return np.array(vector.ValuesAsNumpy() if vector.ValuesLength() else [], np.int64)


def densified(values: Array, shape: Sequence[int], sparsity: Any) -> Array:
    """The whole tensor, from the values that the file stores."""
    constants.check_size(shape)
    order = [sparsity.TraversalOrder(n) for n in range(sparsity.TraversalOrderLength())]
    blocked = [sparsity.BlockMap(n) for n in range(sparsity.BlockMapLength())]
    sizes = list(shape)
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    for number, axis in enumerate(blocked, len(shape)):
        block = sparsity.DimMetadata(order.index(number)).DenseSize()
        if block < 1 or sizes[axis] % block:
            raise ValueError(f"blocks of {block} in a sparse tensor of {list(shape)}")
        sizes.append(block)
        strides.append(strides[axis])
        sizes[axis] //= block
        strides[axis] *= block
    if sorted(order) != list(range(len(sizes))):
        raise ValueError("a sparse tensor does not name each of its axes once")
    places = np.zeros(1, np.int64)
    for level, axis in enumerate(order):
        form = sparsity.DimMetadata(level)
        if form.Format() == tflite.DimensionType.DENSE:
            constants.check_size([len(places), sizes[axis]])
            places = np.add.outer(places, np.arange(sizes[axis]) * strides[axis]).ravel()
        else:
            segments = _vector(form.ArraySegmentsType(), form.ArraySegments())
            indices = _vector(form.ArrayIndicesType(), form.ArrayIndices())
            owners = np.searchsorted(segments, np.arange(len(indices)), "right") - 1
            places = places[owners] + indices * strides[axis]
    whole = np.zeros(math.prod(shape), values.dtype)
    whole[places] = values
    return whole.reshape(shape)
