"""A TFLite file as an ONNX model in real values, with Q and DQ nodes wherever it is quantised."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import tflite
from onnx import helper, numpy_helper

from fulmine.nn.formats import sparse
from fulmine.nn.formats.call import printable, refusal_of
from fulmine.nn.graph import Array
from fulmine_base.errors import InputError

PRODUCER = "TFLite"

_OPSET = 21
_TO_FIRST, _TO_LAST = [0, 3, 1, 2], [0, 2, 3, 1]
_END = 1 << 62


def _names(enumeration: type) -> dict[int, str]:
    return {value: name for name, value in vars(enumeration).items() if not name.startswith("_")}


_TYPES, _OPTIONS = _names(tflite.TensorType), _names(tflite.BuiltinOptions)
_CODES, _FUSED = _names(tflite.BuiltinOperator), _names(tflite.ActivationFunctionType)
_CLIPS = {"RELU": (0, np.inf), "RELU6": (0, 6), "RELU_N1_TO_1": (-1, 1), "RELU_0_TO_1": (0, 1)}


def _ints(*values: int) -> Array:
    return np.array(values, np.int64)


class _Graph:
    """The file's main graph, and the ONNX nodes made of it so far."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.model = tflite.Model.GetRootAs(data)
        self.graph = self.model.Subgraphs(0)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.values: dict[int, str | Array] = {}  # by the number of the tensor
        # For a tensor whose phases the file has made a batch, their count on each spatial axis.
        self.phases: dict[int, list[int]] = {}
        self.operator, self.name = "QUANTIZE", ""

    def name_of(self, number: int) -> str:
        """The converter joins the names of all that it has fused."""
        name = (self.graph.Tensors(number).Name() or b"").decode(errors="replace")
        return printable(name.partition(";")[0] or f"tensor {number}")

    def shape(self, number: int) -> list[int]:
        tensor = self.graph.Tensors(number)
        return [tensor.Shape(axis) for axis in range(tensor.ShapeLength())]

    def _type(self, number: int) -> np.dtype[Any]:
        name = _TYPES[self.graph.Tensors(number).Type()].lower()
        if name != "bool" and not name.startswith(("float", "int", "uint")):
            raise InputError(f"the tensor {self.name_of(number)!r} holds {name}, not numbers")
        return np.dtype(name.replace("int4", "int8"))

    def _scales(self, number: int) -> tuple[Array, Array, int] | None:
        """Steps, zero points, and the axis along which they vary."""
        given = self.graph.Tensors(number).Quantization()
        if self._type(number).kind == "f" or not given or not given.ScaleLength():
            return None
        zeros = given.ZeroPointAsNumpy() if given.ZeroPointLength() else np.zeros(1, int)
        return given.ScaleAsNumpy(), zeros, given.QuantizedDimension()

    def _stored(self, number: int) -> Array:
        tensor, shape = self.graph.Tensors(number), self.shape(number)
        buffer = self.model.Buffers(tensor.Buffer())
        stored = self.data[buffer.Offset() : buffer.Offset() + buffer.Size()]
        stored = buffer.DataAsNumpy().tobytes() if buffer.DataLength() else stored
        if not stored and 0 not in shape:
            raise InputError(f"the tensor {self.name_of(number)!r} has no value")
        array = np.frombuffer(stored, self._type(number))
        if tensor.Type() == tflite.TensorType.INT4:
            array = np.stack([array << 4 >> 4, array >> 4], 1).ravel()[: np.prod(shape)]
        if sparsity := tensor.Sparsity():
            array = sparse.densified(array, shape, sparsity)
        array = array.reshape(shape)
        if scales := self._scales(number):
            along = [
                -1 if axis == min(scales[2], len(shape) - 1) else 1 for axis in range(len(shape))
            ]
            array = (array - scales[1].reshape(along)) * scales[0].reshape(along)
        return np.asarray(array, np.float32 if array.dtype.kind == "f" else np.int64)

    def value(self, number: int) -> str | Array:
        if number not in self.values:
            self.values[number] = self._stored(number)
        return self.values[number]

    def node(self, operator: str, inputs: list[Any], outputs: int, **attributes: Any) -> list[str]:
        """Inputs are earlier results, arrays or None."""
        stem = f"#{len(self.nodes)}"
        names = []
        for number, item in enumerate(inputs):
            names.append(f"{stem}<{number}" if isinstance(item, np.ndarray) else item or "")
            if isinstance(item, np.ndarray):
                self.constants.append(numpy_helper.from_array(item, names[-1]))
        results = [f"{stem}>{number}" for number in range(outputs)]
        self.nodes.append(
            helper.make_node(operator, names, results, self.name, self.operator, **attributes)
        )
        return results

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.node(operator, list(inputs), 1, **attributes)[0]

    def keep(self, number: int, value: str | Array) -> None:
        if (scales := self._scales(number)) and isinstance(value, str):
            step, zero = np.array(scales[0][0]), np.array(scales[1][0], self._type(number))
            value = self.add("QuantizeLinear", value, step, zero)
            value = self.add("DequantizeLinear", value, step, zero)
        self.values[number] = value

    def input(self, number: int) -> onnx.ValueInfoProto:
        self.name = self.name_of(number)
        self.keep(number, self.name)
        type_ = np.dtype(np.float32) if self._scales(number) else self._type(number)
        element = helper.np_dtype_to_tensor_dtype(type_)
        return helper.make_tensor_value_info(self.name, element, self.shape(number))


@dataclass(frozen=True)
class _Use:
    """One of the file's operators."""

    graph: _Graph
    inputs: list[int]
    outputs: list[int]
    options: Any

    def __getitem__(self, number: int) -> Any:
        """An input, or None."""
        absent = number >= len(self.inputs) or self.inputs[number] < 0
        return None if absent else self.graph.value(self.inputs[number])

    @property
    def operands(self) -> list[Any]:
        return [self[number] for number in range(len(self.inputs))]

    def constant(self, number: int) -> Array:
        if not isinstance(value := self[number], np.ndarray):
            subject = f"{self.graph.operator} {self.graph.name!r}"
            raise InputError(f"{subject} needs a constant as its input {number + 1}")
        return value

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.graph.add(operator, *inputs, **attributes)

    def on_maps(self, operator: str, x: Any, *inputs: Any, **attributes: Any) -> str:
        """An operator that takes its channels first."""
        y = self.add(operator, self.add("Transpose", x, perm=_TO_FIRST), *inputs, **attributes)
        return self.add("Transpose", y, perm=_TO_LAST)

    @property
    def sliding(self) -> dict[str, Any]:
        same = self.options.Padding() == tflite.Padding.SAME
        strides = [self.options.StrideH(), self.options.StrideW()]
        return {"strides": strides, "auto_pad": "SAME_UPPER" if same else "VALID"}


def _activated(use: _Use, x: Any, function: str) -> str:
    if function in _CLIPS:
        return use.add("Clip", x, *(np.array(end, np.float32) for end in _CLIPS[function]))
    return use.add({"TANH": "Tanh"}[function], x)


def _not_a_dilation(use: _Use) -> InputError:
    return InputError(
        f"{use.graph.operator} {use.graph.name!r} is no part of a dilated convolution,"
        " and SPACE_TO_BATCH_ND and BATCH_TO_SPACE_ND are supported only around one"
    )


def _space_to_batch(use: _Use) -> str:
    """Older converters dilate by filtering each phase by itself. Here the phases stay in place."""
    use.graph.phases[use.outputs[0]] = use.constant(1).tolist()
    return use.add("Pad", use[0], use.constant(2).T.ravel(), None, _spatial(use))


def _batch_to_space(use: _Use) -> str:
    if use.graph.phases.get(use.inputs[0]) != use.constant(1).tolist():
        raise _not_a_dilation(use)
    starts, crops = use.constant(2).T
    return use.add("Slice", use[0], starts, np.where(crops > 0, -crops, _END), _spatial(use))


def _spatial(use: _Use) -> Array:
    return _ints(*range(1, 1 + len(use.constant(1))))


def _on_phases(use: _Use, phases: list[int]) -> str:
    """An operator between SPACE_TO_BATCH_ND and BATCH_TO_SPACE_ND."""
    graph, operator = use.graph, use.graph.operator
    before, after = graph.shape(use.inputs[0]), graph.shape(use.outputs[0])
    if operator in ("EXPAND_DIMS", "RESHAPE", "SQUEEZE"):  # around a 1D filter
        batch, *sides, channels = after
        is_line = math.prod(sides) == max(sides) and math.prod(phases) == max(phases)
        if not is_line or (batch, channels) != (before[0], before[-1]):
            raise _not_a_dilation(use)
        phases = [max(phases) if n == np.argmax(sides) else 1 for n in range(len(sides))]
        graph.phases[use.outputs[0]] = phases
        return use.add("Reshape", use[0], _ints(1, *np.multiply(sides, phases), channels))
    by_channel = all(
        isinstance(x, np.ndarray) and math.prod(x.shape[:-1]) == 1 for x in use.operands[1:]
    )
    if not (operator.endswith("CONV_2D") or (operator in _ON_PHASES and by_channel)):
        raise _not_a_dilation(use)
    graph.phases[use.outputs[0]] = phases
    return str(_OPERATORS[operator](use))


def _conv(use: _Use) -> str:
    depthwise = use.graph.operator == "DEPTHWISE_CONV_2D"
    weights = use.constant(1).transpose((3, 0, 1, 2) if depthwise else _TO_FIRST)
    gaps = [use.options.DilationHFactor(), use.options.DilationWFactor()]
    if phases := use.graph.phases.get(use.inputs[0]):
        if use.sliding != {"strides": [1, 1], "auto_pad": "VALID"}:
            raise _not_a_dilation(use)
        gaps = np.multiply(gaps, phases).tolist()
    settings = use.sliding | {
        "group": use.graph.shape(use.inputs[0])[3] // weights.shape[1],
        "dilations": gaps,
    }
    return use.on_maps("Conv", use[0], weights, use[2], **settings)


def _transpose_conv(use: _Use) -> str:
    weights = use.constant(1).transpose(3, 0, 1, 2)
    settings = use.sliding | {"auto_pad": "SAME_UPPER"}
    shape = use.graph.shape(use.outputs[0])[1:3]
    return use.on_maps("ConvTranspose", use[2], weights, use[3], output_shape=shape, **settings)


def _fully_connected(use: _Use) -> str:
    weights = use.constant(1)
    if use.options and use.options.WeightsFormat():
        raise InputError(f"FULLY_CONNECTED {use.graph.name!r} has shuffled weights")
    keeps = use.options and use.options.KeepNumDims()
    x = use[0] if keeps else use.add("Reshape", use[0], _ints(-1, weights.shape[1]))
    y = use.add("MatMul", x, weights.T)
    return y if use[2] is None else use.add("Add", y, use[2])


def _batch_matmul(use: _Use) -> str:
    operands = use.operands
    for number, turned in enumerate((use.options.AdjX(), use.options.AdjY())):
        if turned:
            *batch, rows, columns = range(len(use.graph.shape(use.inputs[number])))
            operands[number] = use.add("Transpose", operands[number], perm=[*batch, columns, rows])
    return use.add("MatMul", *operands)


def _pool(operator: str) -> Callable[[_Use], str]:
    def translate(use: _Use) -> str:
        kernel = [use.options.FilterHeight(), use.options.FilterWidth()]
        return use.on_maps(operator, use[0], kernel_shape=kernel, **use.sliding)

    return translate


def _reduce(operator: str) -> Callable[[_Use], str]:
    return lambda use: use.add(
        operator, use[0], use.constant(1).ravel(), keepdims=int(use.options.KeepDims())
    )


def _reshape(use: _Use) -> str:
    computed = isinstance(use[1], str)
    return use.add(
        "Reshape", use[0], use[1] if computed else _ints(*use.graph.shape(use.outputs[0]))
    )


def _pad(use: _Use) -> str:
    mode = "reflect" if use.graph.operator == "MIRROR_PAD" else "constant"
    if mode == "reflect" and use.options.Mode() == tflite.MirrorPadMode.SYMMETRIC:
        x = use[0]
        for axis, size in enumerate(use.graph.shape(use.inputs[0])):
            chosen = np.pad(np.arange(size), use.constant(1)[axis].clip(0, size), "symmetric")
            x = use.add("Gather", x, chosen, axis=axis)
        return str(x)
    return use.add("Pad", use[0], use.constant(1).T.ravel(), use[2], mode=mode)


def _resize(use: _Use) -> str:
    nearest, options = use.graph.operator == "RESIZE_NEAREST_NEIGHBOR", use.options
    corners = options and options.AlignCorners()
    coordinates = "align_corners" if corners else "asymmetric"
    if options and options.HalfPixelCenters():
        coordinates = "half_pixel"
    settings = {
        "mode": "nearest" if nearest else "linear",
        "coordinate_transformation_mode": coordinates,
        "nearest_mode": "floor" if coordinates == "asymmetric" else "round_prefer_ceil",
    }
    return use.on_maps("Resize", use[0], None, None, use[1], axes=[2, 3], **settings)


def _slice(use: _Use) -> str:
    starts, sizes = use.constant(1), use.constant(2)
    return use.add("Slice", use[0], starts, np.where(sizes < 0, _END, starts + sizes))


def _strided_slice(use: _Use) -> str:
    starts, ends, steps = (use.constant(number) for number in (1, 2, 3))
    options, axes = use.options, len(use.graph.shape(use.inputs[0]))
    masks = [options.BeginMask(), options.EndMask(), options.ShrinkAxisMask()]
    masks += [options.NewAxisMask(), options.EllipsisMask()]
    bits = np.array(masks)[:, None] >> np.arange(len(starts)) & 1
    from_start, to_end, shrinks, new, ellipsis = bits.astype(bool)
    ends = np.where(options.Offset(), starts + ends, ends)
    starts = np.where(from_start & ~shrinks, np.where(steps > 0, 0, _END), starts)
    ends = np.where(to_end, np.where(steps > 0, _END, -_END), ends)
    ends = np.where(shrinks, np.where(starts == -1, _END, starts + 1), ends)
    # An ellipsis stands for all the axes that no other entry takes.
    cuts = ~(new | ellipsis)
    at = np.cumsum(cuts + ellipsis * (axes - cuts.sum())) - 1
    y = use.add(
        "Slice", use[0], starts[cuts], ends[cuts], at[cuts], np.where(shrinks, 1, steps)[cuts]
    )
    return use.add("Reshape", y, _ints(*use.graph.shape(use.outputs[0])))


def _split(use: _Use) -> list[str]:
    operator = use.graph.operator
    x = use[1] if operator == "SPLIT" else use[0]
    if operator == "UNPACK":
        axis = use.options.Axis()
        return [use.add("Gather", x, np.array(n), axis=axis) for n in range(len(use.outputs))]
    axis = use.constant(0 if operator == "SPLIT" else 2).item()
    sizes = _ints(*(use.graph.shape(number)[axis] for number in use.outputs))
    return use.graph.node("Split", [x, sizes], len(sizes), axis=axis)


def _pack(use: _Use) -> str:
    axis = use.options.Axis() if use.options else 0
    return use.add(
        "Concat", *(use.add("Unsqueeze", x, _ints(axis)) for x in use.operands), axis=axis
    )


def _softmax(use: _Use) -> str:
    return use.add("Softmax", use.add("Mul", use[0], np.array(use.options.Beta(), np.float32)))


def _cast(use: _Use) -> str:
    floats = _TYPES[use.graph.graph.Tensors(use.outputs[0]).Type()].startswith("FLOAT")
    return use.add("Cast", use[0], to=onnx.TensorProto.FLOAT if floats else onnx.TensorProto.INT64)


def _as(operator: str) -> Callable[[_Use], str]:
    return lambda use: use.add(operator, *use.operands)


_SAME = {
    "ABS": "Abs",
    "ADD": "Add",
    "ADD_N": "Sum",
    "BROADCAST_TO": "Expand",
    "DIV": "Div",
    "ELU": "Elu",
    "EXP": "Exp",
    "HARD_SWISH": "HardSwish",
    "LOGISTIC": "Sigmoid",
    "LOG_SOFTMAX": "LogSoftmax",
    "MAXIMUM": "Max",
    "MINIMUM": "Min",
    "MUL": "Mul",
    "NEG": "Neg",
    "PRELU": "PRelu",
    "SHAPE": "Shape",
    "SQRT": "Sqrt",
    "SUB": "Sub",
    "TANH": "Tanh",
    "TILE": "Tile",
}

_ON_PHASES = {"ADD", "MUL", "QUANTIZE", "DEQUANTIZE", *_CLIPS}

_OPERATORS: dict[str, Callable[[_Use], Any]] = {
    **{name: _as(operator) for name, operator in _SAME.items()},
    **dict.fromkeys(_CLIPS, lambda use: _activated(use, use[0], use.graph.operator)),
    **dict.fromkeys(("CONV_2D", "DEPTHWISE_CONV_2D"), _conv),
    **dict.fromkeys(("QUANTIZE", "DEQUANTIZE", "DENSIFY"), lambda use: use[0]),
    **dict.fromkeys(("RESHAPE", "SQUEEZE"), _reshape),
    **dict.fromkeys(("PAD", "PADV2", "MIRROR_PAD"), _pad),
    **dict.fromkeys(("RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"), _resize),
    **dict.fromkeys(("SPLIT", "SPLIT_V", "UNPACK"), _split),
    "AVERAGE_POOL_2D": _pool("AveragePool"),
    "BATCH_MATMUL": _batch_matmul,
    "BATCH_TO_SPACE_ND": _batch_to_space,
    "CAST": _cast,
    "CONCATENATION": lambda use: use.add("Concat", *use.operands, axis=use.options.Axis()),
    "DEPTH_TO_SPACE": lambda use: use.on_maps(
        "DepthToSpace", use[0], blocksize=use.options.BlockSize()
    ),
    "EXPAND_DIMS": lambda use: use.add("Unsqueeze", use[0], use.constant(1).ravel()),
    "FULLY_CONNECTED": _fully_connected,
    "GATHER": lambda use: use.add("Gather", *use.operands, axis=use.options.Axis()),
    "GELU": lambda use: use.add(
        "Gelu", use[0], approximate="tanh" if use.options and use.options.Approximate() else "none"
    ),
    "LEAKY_RELU": lambda use: use.add("LeakyRelu", use[0], alpha=use.options.Alpha()),
    "MAX_POOL_2D": _pool("MaxPool"),
    "MEAN": _reduce("ReduceMean"),
    "PACK": _pack,
    "REDUCE_MAX": _reduce("ReduceMax"),
    "REDUCE_PROD": _reduce("ReduceProd"),
    "SLICE": _slice,
    "SOFTMAX": _softmax,
    "SPACE_TO_BATCH_ND": _space_to_batch,
    "SPACE_TO_DEPTH": lambda use: use.on_maps(
        "SpaceToDepth", use[0], blocksize=use.options.BlockSize()
    ),
    "SQUARE": lambda use: use.add("Mul", use[0], use[0]),
    "STRIDED_SLICE": _strided_slice,
    "SUM": _reduce("ReduceSum"),
    "TRANSPOSE": lambda use: use.add("Transpose", use[0], perm=use.constant(1).tolist()),
    "TRANSPOSE_CONV": _transpose_conv,
}


def _use(graph: _Graph, number: int) -> tuple[str, _Use]:
    operator = graph.graph.Operators(number)
    code = graph.model.OperatorCodes(operator.OpcodeIndex())
    builtin = max(code.BuiltinCode(), code.DeprecatedBuiltinCode())
    name = (code.CustomCode() or b"").decode() or _CODES.get(builtin, f"number {builtin}")
    options = None
    if (
        name in _OPERATORS
        and operator.BuiltinOptionsType()
        and (table := operator.BuiltinOptions())
    ):
        options = getattr(tflite, _OPTIONS[operator.BuiltinOptionsType()])()
        options.Init(table.Bytes, table.Pos)
    inputs = [operator.Inputs(n) for n in range(operator.InputsLength())]
    outputs = [operator.Outputs(n) for n in range(operator.OutputsLength())]
    return printable(name), _Use(graph, inputs, outputs, options)


def translated(data: bytes) -> onnx.ModelProto:
    """Raises InputError for what has no translation, and anything at all for a damaged file."""
    graph = _Graph(data)
    main = graph.graph
    uses = [_use(graph, number) for number in range(main.OperatorsLength())]
    unknown: dict[str, str] = {}
    for name, use in uses:
        if name not in _OPERATORS:
            unknown.setdefault(name, graph.name_of(use.outputs[0]) if use.outputs else "")
    if unknown:
        raise InputError(refusal_of(unknown))

    inputs = [graph.input(main.Inputs(number)) for number in range(main.InputsLength())]
    for name, use in uses:
        graph.operator, graph.name = name, graph.name_of(use.outputs[0])
        batched = [graph.phases[number] for number in use.inputs if number in graph.phases]
        if batched and name != "BATCH_TO_SPACE_ND":
            results: Any = _on_phases(use, batched[0])
        else:
            results = _OPERATORS[name](use)
        if fused := getattr(use.options, "FusedActivationFunction", int)():
            results = _activated(use, results, _FUSED[fused])
        results = results if isinstance(results, list) else [results]
        for number, result in zip(use.outputs, results, strict=True):
            graph.keep(number, result)
    if any(main.Outputs(n) in graph.phases for n in range(main.OutputsLength())):
        raise _not_a_dilation(uses[-1][1])
    last = [
        graph.add("Identity", graph.value(main.Outputs(n))) for n in range(main.OutputsLength())
    ]
    outputs = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in last]
    return helper.make_model(
        helper.make_graph(graph.nodes, "network", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        producer_name=PRODUCER,
        ir_version=10,
    )
