"""An ONNX file's constants, and what exporters compute from them and from shapes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

from fulmine.nn.graph import Array
from fulmine.nn.views import UnsupportedError
from fulmine_base.model import MAX_BYTES

_BROADCASTING = frozenset(
    "Add And Div Equal Greater Less Max Min Mod Mul Or Pow Sub Where".split()  # noqa: SIM905
)
OPERATORS = _BROADCASTING | frozenset(
    """Abs Cast CastLike Ceil Clip Concat Constant ConstantOfShape Exp Floor Neg Not Range
    Reciprocal ReduceProd Round Sigmoid Size Sqrt""".split()  # noqa: SIM905
)

# As many 4-bit weights as flash holds.
_MAX_VALUES = 2 * MAX_BYTES


def check_size(shape: Sequence[int]) -> None:
    """Before a constant is made: a few bytes of a file can ask for one of any size."""
    if (size := math.prod(map(int, shape))) > _MAX_VALUES:
        raise UnsupportedError(f"needs {size:,} constants, and flash holds at most {_MAX_VALUES:,}")


def _real(array: Array) -> Array:
    if array.dtype.kind in "cOSU":
        raise UnsupportedError("holds something other than real numbers")
    return array


def to_array(tensor: onnx.TensorProto) -> Array:
    if tensor.data_location == onnx.TensorProto.EXTERNAL:
        raise UnsupportedError("lies in another file, which was not read")
    return _real(numpy_helper.to_array(tensor))


def _result_shape(operator: str, inputs: list[Array]) -> Sequence[int]:
    """Or a shape of as many values, for the operators that can give more than they take."""
    if operator in _BROADCASTING:
        return np.broadcast_shapes(*(item.shape for item in inputs))
    if operator == "ConstantOfShape":
        return list(inputs[0].flat)
    if operator == "Range":
        start, end, step = (item.item() for item in inputs)
        return [(end - start) // step]
    return []


def fold(
    model: onnx.ModelProto, node: onnx.NodeProto, inputs: list[Array], attributes: dict[str, Any]
) -> Array:
    """The result of one of OPERATORS."""
    if node.op_type == "Concat":  # It is common, and the evaluator takes long to import.
        check_size([sum(item.size for item in inputs)])
        return np.concatenate(inputs, attributes.get("axis", 1))
    if node.op_type == "Constant" and "value" in attributes:
        return to_array(attributes["value"])
    if node.op_type not in OPERATORS or "sparse_value" in attributes:
        raise UnsupportedError("is not supported on constants")
    check_size(_result_shape(node.op_type, inputs))

    from onnx.reference import ReferenceEvaluator

    # Given a bare node, the evaluator would take it to be of the newest operator set.
    feeds = dict(zip(node.input, inputs, strict=True))
    versions = list(model.opset_import)
    try:
        alone = onnx.helper.make_function("", "", list(feeds), node.output, [node], versions)
        results: Any = ReferenceEvaluator(alone).run(None, feeds, attributes={})
    except Exception as error:  # it has no error type of its own
        raise ValueError(error) from error
    return _real(np.asarray(results[0]))
