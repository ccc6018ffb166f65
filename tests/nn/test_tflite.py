"""TFLite's operators, in files made here, against LiteRT."""

import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from scipy.sparse import bsr_array

from fulmine.nn import formats
from fulmine.nn.compiler import compile_network
from fulmine_base.errors import InputError
from support.runtimes import errors, on_litert, on_the_host

SHAPE = (7, 6, 4)
SAME, VALID = {"padding": schema.Padding.SAME}, {"padding": schema.Padding.VALID}
RELU6 = {"fusedActivationFunction": schema.ActivationFunctionType.RELU6}
HALVING = {"strideH": 2, "strideW": 2}
WINDOW = {"filterHeight": 3, "filterWidth": 2, **HALVING}
X, DENSE = "the input", "the weights"
STEADY = VALID | {"strideH": 1, "strideW": 1}


def normal(*shape):
    return np.random.default_rng(sum(shape)).normal(size=shape).astype(np.float32)


def ints(*values):
    return np.array(values, np.int32)


class Sparse(np.ndarray):
    """A 1×1 filter, stored as MediaPipe's are: rows of blocks of two outputs, in CSR form."""

    def stored(self):
        matrix = bsr_array(np.array(self[:, 0, 0]), blocksize=(2, 1))
        sparsity, sizes = schema.SparsityParametersT(), (len(self) // 2, 1, 1, 0, 2)
        sparsity.traversalOrder, sparsity.blockMap = [0, 1, 2, 3, 4], [0]
        sparsity.dimMetadata = [schema.DimensionMetadataT(denseSize=size) for size in sizes]
        sparsity.dimMetadata[3] = schema.DimensionMetadataT(
            format=schema.DimensionType.SPARSE_CSR,
            arraySegmentsType=schema.SparseIndexVector.Int32Vector,
            arraySegments=schema.Int32VectorT(matrix.indptr.tolist()),
            arrayIndicesType=schema.SparseIndexVector.Uint8Vector,
            arrayIndices=schema.Uint8VectorT(matrix.indices.tolist()),
        )
        return sparsity, matrix.data


def file_of(operator, inputs, results, options="", settings=None, shape=SHAPE, integers=None):
    """A network of one operator. `integers` has a type, and each tensor's step and zero point."""
    results = [(1, *result) for result in results]
    return chain_of([(operator, inputs, results, options, settings)], shape, integers)


def chain_of(operators, shape=SHAPE, integers=None):
    """X stands for the latest result that depends on the input, and DENSE for that of DENSIFY."""
    model, graph = schema.ModelT(), schema.SubGraphT()
    model.version, model.subgraphs, model.buffers = 3, [graph], [schema.BufferT()]
    graph.tensors, graph.operators, model.operatorCodes = [], [], []

    def tensor(shape, data=None):
        made = schema.TensorT()
        made.shape, made.name = list(shape), f"t{len(graph.tensors)}"
        type_ = np.dtype(integers[0] if integers else "float32") if data is None else data.dtype
        made.type = getattr(schema.TensorType, type_.name.upper())
        if integers:
            step, zero = integers[1 + len(graph.tensors)]
            made.quantization = schema.QuantizationParametersT()
            made.quantization.scale, made.quantization.zeroPoint = [step], [zero]
        if isinstance(data, Sparse):
            made.sparsity, data = data.stored()
        if data is not None:
            made.buffer = len(model.buffers)
            model.buffers.append(schema.BufferT())
            model.buffers[-1].data = np.frombuffer(data.tobytes(), np.uint8)
        graph.tensors.append(made)
        return len(graph.tensors) - 1

    def add(operator, inputs, results, options="", settings=None):
        node, code = schema.OperatorT(), schema.OperatorCodeT()
        node.inputs = [latest[x] if isinstance(x, str) else tensor(x.shape, x) for x in inputs]
        graph.outputs = node.outputs = [tensor(result) for result in results]
        latest[DENSE if operator == "DENSIFY" else X] = node.outputs[0]
        code.builtinCode = getattr(schema.BuiltinOperator, operator)
        code.deprecatedBuiltinCode = min(code.builtinCode, 127)
        node.opcodeIndex = len(graph.operators)
        graph.operators.append(node)
        model.operatorCodes.append(code)
        if options:
            node.builtinOptionsType = getattr(schema.BuiltinOptions, f"{options}Options")
            node.builtinOptions = getattr(schema, f"{options}OptionsT")()
            for name, value in (settings or {}).items():
                assert hasattr(node.builtinOptions, name)
                setattr(node.builtinOptions, name, value)

    graph.inputs = [tensor((1, *shape))]
    latest = {X: 0}
    for operator in operators:
        add(*operator)
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def loaded(file, folder):
    (folder / "net.tflite").write_bytes(file)
    return formats.load(folder / "net.tflite")


ALONE = "ABS ELU EXP HARD_SWISH LOGISTIC LOG_SOFTMAX NEG RELU RELU6 RELU_N1_TO_1 SQUARE TANH GELU"
PADS = ints([0, 0], [1, 2], [2, 0], [0, 0])
CASES = [
    *((name, [X], [SHAPE]) for name in ALONE.split()),
    *((name, [normal(4), X], [SHAPE]) for name in ("ADD", "SUB", "MUL")),
    *((name, [X, normal(1)], [SHAPE]) for name in ("DIV", "MAXIMUM", "MINIMUM")),
    *((name, [X, ints(1, 2)], [(4,)], "Reducer") for name in ("MEAN", "SUM", "REDUCE_MAX")),
    *(
        (f"{kind}_POOL_2D", [X], [(4, 3, 4)], "Pool2D", SAME | WINDOW)
        for kind in ("MAX", "AVERAGE")
    ),
    *(
        (f"RESIZE_{name}", [X, ints(15, 4)], [(15, 4, 4)], f"Resize{options}", settings)
        for name, options in [("BILINEAR", "Bilinear"), ("NEAREST_NEIGHBOR", "NearestNeighbor")]
        for settings in ({}, {"alignCorners": True}, {"halfPixelCenters": True})
    ),
    *(
        (
            "TRANSPOSE_CONV",
            [ints(1, *shape), normal(2, 3, 3, 4), X],
            [shape],
            "TransposeConv",
            padding | HALVING,
        )
        for shape, padding in [((14, 12, 2), SAME), ((15, 13, 2), VALID), ((16, 14, 2), VALID)]
    ),
    *(("MIRROR_PAD", [X, PADS], [(10, 8, 4)], "MirrorPad", {"mode": mode}) for mode in (0, 1)),
    ("CONV_2D", [X, normal(5, 3, 2, 4), normal(5)], [(4, 3, 5)], "Conv2D", SAME | HALVING | RELU6),
    (
        "DEPTHWISE_CONV_2D",
        [X, normal(1, 3, 3, 8), normal(8)],
        [(3, 4, 8)],
        "DepthwiseConv2D",
        VALID | {"strideH": 1, "strideW": 1, "dilationHFactor": 2, "depthMultiplier": 2},
    ),
    ("FULLY_CONNECTED", [X, normal(5, 168), normal(5)], [(5,)], "FullyConnected", RELU6),
    ("FULLY_CONNECTED", [X, normal(5, 4)], [(7, 6, 5)], "FullyConnected", {"keepNumDims": True}),
    ("BATCH_MATMUL", [X, normal(5, 4)], [(7, 6, 5)], "BatchMatMul", {"adjY": True}),
    ("CONCATENATION", [X, X], [(7, 12, 4)], "Concatenation", {"axis": -2}),
    ("DEPTH_TO_SPACE", [X], [(14, 12, 1)], "DepthToSpace", {"blockSize": 2}),
    ("EXPAND_DIMS", [X, ints(2)], [(7, 1, 6, 4)]),
    ("GATHER", [X, ints(3, 0, 1)], [(7, 6, 3)], "Gather", {"axis": 3}),
    ("LEAKY_RELU", [X], [SHAPE], "LeakyRelu", {"alpha": 0.3}),
    ("MUL", [X, X], [SHAPE], "Mul", RELU6),
    ("PACK", [X, X], [(7, 6, 4, 2)], "Pack", {"axis": 4, "valuesCount": 2}),
    ("PAD", [X, ints([0, 0], [0, 1], [0, 1], [0, 3])], [(8, 7, 7)]),
    ("PADV2", [X, PADS, normal(1)], [(10, 8, 4)]),
    ("PRELU", [X, normal(1, 1, 4)], [SHAPE]),
    ("RESHAPE", [X, ints(1, -1, 8)], [(21, 8)]),
    ("SLICE", [X, ints(0, 1, 2, 0), ints(1, 3, -1, 2)], [(3, 4, 2)]),
    ("SOFTMAX", [X], [SHAPE], "Softmax", {"beta": 2.0}),
    ("SPLIT", [np.array(3, np.int32), X], [(7, 6, 2)] * 2, "Split", {"numSplits": 2}),
    ("SPLIT_V", [X, ints(2, 5), ints(1)], [(2, 6, 4), (5, 6, 4)], "SplitV", {"numSplits": 2}),
    (
        "STRIDED_SLICE",
        [X, ints(0, -1, 9, 1), ints(0, 0, 0, 4), ints(1, 1, -1, 2)],
        [(6, 2)],
        "StridedSlice",
        {"beginMask": 5, "endMask": 5, "shrinkAxisMask": 2},
    ),
    ("TILE", [X, ints(1, 2, 1, 2)], [(14, 6, 8)]),
    ("TRANSPOSE", [X, ints(0, 2, 3, 1)], [(6, 4, 7)]),
    ("UNPACK", [X], [(7, 6)] * 4, "Unpack", {"axis": 3, "num": 4}),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_an_operator_gives_what_litert_does(case, tmp_path):
    file, inputs = file_of(*case), 2 * normal(3, *SHAPE)
    program = compile_network(loaded(file, tmp_path), 16, list(inputs)).program
    assert max(errors(on_the_host(program, inputs), on_litert(file, inputs))) < 0.005


PRUNED = normal(6, 1, 1, 4) * np.repeat(normal(3, 1, 1, 4) > 0, 2, axis=0)
TO_BATCH = "SPACE_TO_BATCH_ND", [X, ints(2, 3), ints([2, 3], [3, 3])], [(6, 6, 4, 4)]
TO_SPACE = "BATCH_TO_SPACE_ND", [X, ints(2, 3), ints([0, 1], [0, 0])], [(1, *SHAPE)]
CHAINS = {
    "sparse weights": [
        ("DENSIFY", [PRUNED.view(Sparse)], [PRUNED.shape]),
        ("CONV_2D", [X, DENSE, normal(6)], [(1, 7, 6, 6)], "Conv2D", STEADY),
    ],
    "dilation": [
        TO_BATCH,
        ("CONV_2D", [X, normal(4, 3, 3, 4), normal(4)], [(6, 4, 2, 4)], "Conv2D", STEADY),
        ("ADD", [X, normal(4)], [(6, 4, 2, 4)], "Add", RELU6),
        TO_SPACE,
    ],
    "causal dilation in 1D": [
        ("RESHAPE", [X, ints(1, 42, 4)], [(1, 42, 4)]),
        ("SPACE_TO_BATCH_ND", [X, ints(4), ints([8, 2])], [(4, 13, 4)]),
        ("EXPAND_DIMS", [X, ints(-3)], [(4, 1, 13, 4)]),
        ("CONV_2D", [X, normal(5, 1, 3, 4), normal(5)], [(4, 1, 11, 5)], "Conv2D", STEADY),
        ("RESHAPE", [X, ints(4, 11, 5)], [(4, 11, 5)]),
        ("BATCH_TO_SPACE_ND", [X, ints(4), ints([0, 2])], [(1, 42, 5)]),
    ],
    "square root": [
        ("ABS", [X], [(1, *SHAPE)]),
        ("ADD", [X, np.float32([0.5])], [(1, *SHAPE)]),
        ("SQRT", [X], [(1, *SHAPE)]),
    ],
}


@pytest.mark.parametrize("name", CHAINS)
def test_a_chain_of_operators_gives_what_litert_does(name, tmp_path):
    file, inputs = chain_of(CHAINS[name]), 2 * normal(3, *SHAPE)
    program = compile_network(loaded(file, tmp_path), 16, list(inputs)).program
    assert max(errors(on_the_host(program, inputs), on_litert(file, inputs))) < 0.005


@pytest.mark.parametrize(
    "operators",
    [
        [TO_BATCH],
        [TO_BATCH, ("MAX_POOL_2D", [X], [(6, 4, 2, 4)], "Pool2D", VALID | WINDOW), TO_SPACE],
        [TO_BATCH, ("CONV_2D", [X, normal(4, 3, 3, 4)], [(6, 6, 4, 4)], "Conv2D", SAME), TO_SPACE],
    ],
)
def test_a_batch_of_phases_that_is_no_dilation_is_refused(operators, tmp_path):
    with pytest.raises(InputError, match="is no part of a dilated convolution"):
        loaded(chain_of(operators), tmp_path)


@pytest.mark.parametrize(("type_", "least", "middle"), [("int8", -128, 0), ("uint8", 0, 120)])
def test_a_quantised_filter_needs_no_calibration_and_saturates_alike(
    type_, least, middle, tmp_path
):
    weights = (normal(5, 3, 3, 4) * 30 + middle).clip(least + 1, least + 255).astype(type_)
    integers = type_, (0.02, least + 100), (0.01, middle), (0.0002, 0), (0.015, least)
    bias, settings = ints(900, -700, 0, 5000, 3), SAME | HALVING
    file = file_of("CONV_2D", [X, weights, bias], [(4, 3, 5)], "Conv2D", settings, SHAPE, integers)
    program, inputs = compile_network(loaded(file, tmp_path)).program, 2 * normal(3, *SHAPE)
    (found,), (expected,) = on_the_host(program, inputs), on_litert(file, inputs)
    assert expected.max() == pytest.approx(255 * 0.015)
    assert errors([found], [expected])[0] < 0.015
    if type_ == "int8":  # whose weights fit the chip's
        assert found == pytest.approx(expected, abs=program.output_step)


def test_an_unsupported_operator_is_called_by_its_own_name(tmp_path):
    with pytest.raises(InputError, match=r"unsupported operator: COS \(at 't1'\)"):
        loaded(file_of("COS", [X], [SHAPE]), tmp_path)
    with pytest.raises(InputError, match="DIV 't1' divides by the network's data"):
        formats.read(loaded(file_of("DIV", [X, X], [SHAPE]), tmp_path))


@pytest.mark.filterwarnings("error")
def test_a_damaged_file_compiles_or_is_refused_in_one_line(tmp_path):
    seed = file_of(*next(case for case in CASES if case[0] == "CONV_2D"))
    draw, refused = np.random.default_rng(0), 0
    for _ in range(200):
        file = bytearray(seed[: draw.choice([len(seed)] * 9 + [draw.integers(1, len(seed))])])
        file[draw.integers(len(file))] = draw.choice([0, 1, 4, 127, 255])
        try:
            formats.read(loaded(file, tmp_path))
        except InputError as error:
            assert str(error).isprintable()
            refused += 1
    assert 20 < refused < 180
