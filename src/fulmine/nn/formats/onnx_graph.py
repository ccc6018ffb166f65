"""From an ONNX graph to the chip's layers, as PyTorch, tf2onnx and the quantisers write it."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import onnx

from fulmine.nn import views
from fulmine.nn.builder import Builder
from fulmine.nn.formats import constants, filters, from_tflite, pointwise, quantised, shapes
from fulmine.nn.formats.call import Call, cause, printable, refusal_of
from fulmine.nn.graph import Network
from fulmine.nn.program import MAX_OUTPUTS, Interface
from fulmine.nn.views import UnsupportedError, Value
from fulmine_base.errors import InputError

_ONNX = ("", "ai.onnx")
# ONNX Runtime's quantiser takes some of its operators from there.
_DOMAINS = (*_ONNX, "com.microsoft")

_ON_CONSTANTS = shapes.VIEWS | quantised.CONVERSIONS
OPERATORS = filters.OPERATORS | pointwise.OPERATORS | shapes.OPERATORS | quantised.OPERATORS
_AFTER_SOFTMAX = {*_ON_CONSTANTS, "Cast", "Shape"}


@np.errstate(all="ignore")  # What is not finite is refused once it has a layer to name.
def read(model: onnx.ModelProto) -> Network:
    """Raises InputError, which names the operator, for what the chip cannot run.

    No file says which of its input's axes are the channels. They are the ones with which the
    least data has to be moved.
    """
    graph = model.graph
    fixed = {item.name for item in graph.initializer}
    inputs = [item for item in graph.input if item.name not in fixed]
    if len(inputs) != 1 or not 1 <= len(graph.output) <= MAX_OUTPUTS:
        raise InputError(
            f"the network has {len(inputs)} inputs and {len(graph.output)} outputs,"
            f" and the chip takes one input and up to {MAX_OUTPUTS} outputs"
        )
    nodes = _needed(graph)
    _refuse_unknown_operators(nodes, inputs[0].name)
    usual = model.producer_name == from_tflite.PRODUCER
    if len(inputs[0].type.tensor_type.shape.dim) < 3:
        return _network(model, nodes, inputs[0], channels_last=False)
    try:
        network = _network(model, nodes, inputs[0], channels_last=usual)
    except InputError:
        with suppress(InputError):
            return _network(model, nodes, inputs[0], channels_last=not usual)
        raise
    if _moved(network):
        with suppress(InputError):
            return min(network, _network(model, nodes, inputs[0], not usual), key=_moved)
    return network


def _moved(network: Network) -> int:
    moving = (node for node in network.nodes if node.reshapes or node.moves is not None)
    return sum(math.prod(node.shape) for node in moving)


def _needed(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    names, needed = {item.name for item in graph.output}, []
    for node in reversed(graph.node):
        if not names.isdisjoint(node.output):
            names.update(filter(None, node.input))
            needed.append(node)
    return needed[::-1]


def _network(
    model: onnx.ModelProto,
    nodes: list[onnx.NodeProto],
    source: onnx.ValueInfoProto,
    channels_last: bool,
) -> Network:
    outputs = [item.name for item in model.graph.output]
    uses = Counter(
        [*outputs, *(n for node in nodes if node.op_type != "Shape" for n in node.input)]
    )
    last_reader = {name: number for number, node in enumerate(nodes) for name in node.input}
    opset = max((item.version for item in model.opset_import if item.domain in _ONNX), default=1)
    known: dict[str, Any] = {}

    def keep(name: str, result: Any) -> None:
        shared = isinstance(result, Value) and uses[name] > 1
        known[name] = replace(result, exclusive=False) if shared else result

    subject = "the network"
    try:
        for item in model.graph.initializer:
            subject = f"the constant {item.name!r}"
            known[item.name] = constants.to_array(item)
        subject = f"the input {source.name!r}"
        builder, batch, first = _begin(source, channels_last)
        keep(source.name, first)
        for number, node in enumerate(nodes):
            builder.name = _name_of(node)
            subject = f"{_operator_of(model, node)} {builder.name!r}"
            if lost := [name for name in node.input if name and name not in known]:
                raise UnsupportedError(f"reads {lost[0]!r}, which nothing before it gives")
            settings = {item.name: onnx.helper.get_attribute_value(item) for item in node.attribute}
            inputs = [known[name] if name else None for name in node.input]
            results = _evaluate(model, Call(builder, node, opset, inputs, settings, batch))
            # A value's index is twice as large as its tensor, and a deep network has many.
            for name in set(node.input) - {"", *outputs}:
                if last_reader[name] == number:
                    del known[name]
            results = results if isinstance(results, list) else [results]
            for name, result in zip(node.output, results, strict=False):
                keep(name, result)
        made = []
        for name in outputs:
            subject, builder.name = f"the output {name!r}", printable(name)
            if not isinstance(known.get(name), Value):
                raise UnsupportedError("does not depend on the input")
            made.append(builder.output(known[name]))
        return builder.finish(made)
    except UnsupportedError as error:
        raise InputError(f"{subject} {error}") from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{subject} cannot be compiled in this form: {cause(error)}") from None


def _name_of(node: onnx.NodeProto) -> str:
    return printable(node.name or next(iter(node.output), ""))


def _operator_of(model: onnx.ModelProto, node: onnx.NodeProto) -> str:
    """As the user's file calls it."""
    return printable(
        node.doc_string if model.producer_name == from_tflite.PRODUCER else node.op_type
    )


def _begin(source: onnx.ValueInfoProto, channels_last: bool) -> tuple[Builder, int, Value]:
    """A builder, the size of the file's batch, and the input."""
    tensor = source.type.tensor_type
    declared = [dim.dim_value for dim in tensor.shape.dim]
    batch, *sizes = declared if len(declared) > 1 else [1, *declared]
    if min(sizes, default=0) < 1:
        raise UnsupportedError("needs a fixed size on every axis after the batch")
    views.check_size(sizes)
    builder = Builder(printable(source.name), Interface(tuple(sizes), channels_last))
    x = builder.input
    if tensor.elem_type in (onnx.TensorProto.UINT8, onnx.TensorProto.INT8):
        integers = np.iinfo(onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type))
        x = builder.quantised(x, 1, integers.min, integers.max)
    return builder, max(batch, 1), x if len(declared) > 1 else x.view(x.index[0])


def _refuse_unknown_operators(nodes: list[onnx.NodeProto], source: str) -> None:
    """All at once, so that a user need not find them one by one."""
    data = {source}
    unknown: dict[str, str] = {}
    for node in nodes:
        if node.op_type == "Shape":
            continue
        if on_data := not data.isdisjoint(node.input):
            data.update(node.output)
        supported = OPERATORS if on_data else {*_ON_CONSTANTS, *constants.OPERATORS}
        if node.domain not in _DOMAINS or node.op_type not in supported:
            unknown.setdefault(printable(node.op_type), _name_of(node))
    if unknown:
        raise InputError(refusal_of(unknown))


def _evaluate(model: onnx.ModelProto, call: Call) -> Any:
    values = [item for item in call.inputs if isinstance(item, Value)]
    if any(value.softmax for value in values) and call.operator not in _AFTER_SOFTMAX:
        raise UnsupportedError("follows a softmax, which is supported only as the last operator")
    if call.operator == "Shape":
        span = slice(call.attributes.get("start"), call.attributes.get("end"))
        return np.array(call.inputs[0].shape[span], np.int64)
    if values or call.operator in _ON_CONSTANTS:
        return OPERATORS[call.operator](call)
    return constants.fold(model, call.node, call.inputs, call.attributes)
