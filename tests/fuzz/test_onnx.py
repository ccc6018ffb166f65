"""The compiler's damaged inputs: each is refused in one line, or gives a model that a node runs."""

import json

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from fulmine.nn import formats, listing, samples
from fulmine.nn.compiler import compile_network
from fulmine.nn.formats import constants, onnx_graph
from fulmine.nn.reference import Reference
from fulmine.nn.soundness import read_program
from fulmine_base.errors import InputError
from support.mutation import garbled, near
from support.networks import Net, ints

# A warning would be a second line on the user's terminal.
pytestmark = pytest.mark.filterwarnings("error")

ODD_FLOATS = [0, -1, 1e-40, 1e-20, 1e20, 3e38, np.inf, -np.inf, np.nan]
ATTRIBUTES = {
    **dict.fromkeys(("strides", "dilations", "kernel_shape", "axes"), (2, 2)),
    **dict.fromkeys(("group", "axis", "ceil_mode", "count_include_pad", "transB"), 1),
    **dict.fromkeys(("alpha", "beta", "epsilon"), 0.5),
    "pads": (1, 1, 1, 1),
    "auto_pad": "SAME_UPPER",
}


def picture_network():
    net = Net(2, 9, 8)
    x = net.add("Pad", net.add("Div", "input", np.float32([2])), ints(0, 0, 1, 0, 0, 0, 0, 1))
    x = net.norm(net.conv(x, 2, 4, 3, 3, group=2, pads=[1] * 4, dilations=[1, 1]), 4)
    x = net.add("Add", net.add("Clip", x, *(np.array(end, np.float32) for end in (0, 6))), x)
    x = net.add("Slice", x, ints(1), ints(9), ints(2), ints(2))
    x = net.add("AveragePool", x, kernel_shape=[2, 2], strides=[2, 2], pads=[0] * 4)
    net.add("Softmax", net.dense(net.add("Flatten", x), 32, 3))
    return net.model()


def signal_network():
    net = Net(2, 12)
    x = net.add("MaxPool", net.conv("input", 2, 2, 3, strides=[1]), kernel_shape=[2], strides=[2])
    x = net.add("Transpose", net.add("Max", x, np.float32([0])), perm=[0, 2, 1])
    batch = net.add("Unsqueeze", net.add("Gather", net.add("Shape", x), np.array(0)), ints(0))
    rest = net.add("Constant", value=numpy_helper.from_array(ints(-1)))
    x = net.add("Reshape", x, net.add("Concat", batch, rest, axis=0))
    zeros = net.add("ConstantOfShape", ints(10, 4))
    x = net.add("MatMul", x, net.add("Add", zeros, net.add("Expand", net.normal(4), ints(10, 4))))
    net.add("ReduceMean", net.add("Reshape", x, ints(1, 2, 2)), axes=[2], keepdims=0)
    return net.model()


def odd(draw, value):
    """Another value, mostly of the same type."""
    if isinstance(value, list | tuple) and value:
        at = draw.randrange(len(value))
        times = draw.choice([1] * 8 + [0, 2])
        return [*value[:at], *[odd(draw, value[at])] * times, *value[at + 1 :]] or 0
    if isinstance(value, int):
        return (near(draw, value % 2**64, 64) + 2**63) % 2**64 - 2**63
    if isinstance(value, float):
        return float(draw.choice(ODD_FLOATS))
    return draw.choice(["SAME_LOWER", "VALID", "a\nb", 1, 0.5])


def change_attribute(draw, model):
    node = draw.choice([node for node in model.graph.node if node.attribute or draw.random() < 0.2])
    values = {item.name: helper.get_attribute_value(item) for item in node.attribute}
    name = draw.choice([*values] * 8 + [*ATTRIBUTES])
    values[name] = odd(draw, values[name]) if name in values else ATTRIBUTES[name]
    node.ClearField("attribute")
    node.attribute.extend(helper.make_attribute(*item) for item in values.items())


def change_value(draw, model):
    tensor = draw.choice(model.graph.initializer)
    array = numpy_helper.to_array(tensor).copy()
    at = draw.choice([draw.randrange(array.size), slice(None)])
    array.flat[at] = odd(draw, array.flat[0].item())
    tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))


def change_tensor(draw, model):
    tensor = draw.choice(model.graph.initializer)
    if draw.random() < 0.4:
        tensor.data_type = draw.randrange(28)
    elif draw.random() < 0.5:
        tensor.dims[:] = odd(draw, [*tensor.dims] or [1]) or []
    else:
        array = numpy_helper.to_array(tensor).ravel()
        type_ = draw.choice([bool, np.uint8, np.int64, np.float16, np.float64, np.complex64])
        shape = [max(size + draw.randint(-1, 1), 0) for size in tensor.dims]
        with np.errstate(all="ignore"):
            array = np.resize(array, shape).astype(draw.choice([type_, array.dtype]))
        tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))


def change_wiring(draw, model):
    graph = model.graph
    node = draw.choice(graph.node)
    names = draw.choice([node.input, node.input, node.output])
    others = ["", "input", *(item.name for item in [*graph.node, *graph.initializer])]
    at = draw.randint(0, len(names))
    names[at : at + 1] = draw.choices(others, k=draw.choice([0, 1, 1, 2]))


def change_operator(draw, model):
    operators = [*onnx_graph.OPERATORS, *sorted(constants.OPERATORS), "Shape", "a\nb"]
    draw.choice(model.graph.node).op_type = draw.choice(operators)


def change_interface(draw, model):
    if draw.random() < 0.5:
        dimension = draw.choice(model.graph.input[0].type.tensor_type.shape.dim)
        dimension.dim_value = odd(draw, dimension.dim_value)
    elif draw.random() < 0.5:
        model.opset_import[0].version = draw.randrange(30)
    else:
        model.graph.output[0].name = draw.choice(model.graph.node).name


def mutant(draw, seed):
    model = onnx.ModelProto()
    model.CopyFrom(seed)
    if draw.random() < 0.15:
        data = bytearray(model.SerializeToString())
        data[draw.randrange(len(data))] ^= 1 << draw.randrange(8)
        return draw.choice([bytes(data), bytes(data), garbled(draw, bytes(data))])
    changes = [change_attribute, change_value, change_wiring, change_operator, change_interface]
    for change in draw.choices(changes, [4, 4, 2, 2, 2], k=draw.choice([0, 1, 1, 1, 2])) or [
        change_tensor
    ]:
        change(draw, model)
    return model.SerializeToString()


def compiled_or_refused(path, bits):
    def inputs():
        shape = formats.read(model).interface.shape
        yield np.random.default_rng(0).normal(size=shape)

    try:
        model = formats.load(path)
        return compile_network(model, bits, inputs())
    except InputError as error:
        assert str(error).isprintable()
        return None


def test_onnx_files(run_model, draw, effort, tmp_path):
    seeds, path, accepted = [picture_network(), signal_network()], tmp_path / "net.onnx", 0
    for _ in range(300 * effort):
        path.write_bytes(mutant(draw, draw.choice(seeds)))
        if compiled := compiled_or_refused(path, draw.choice([16, 8, 4])):
            accepted += 1
            json.dumps(listing.summary(compiled), allow_nan=False)
            model = compiled.program.to_model()
            host, pixel = Reference(read_program(model)), draw.randrange(256)
            scores = host.scores(np.full(host.program.tensors[0].shape, pixel, np.uint8))
            assert run_model(model.to_bytes(), bytes([pixel])) == host.outputs(scores).tobytes()
    assert 30 < accepted < 200 * effort


@pytest.mark.filterwarnings("ignore:invalid escape", "ignore:.*created on Python 2")
def test_calibration_arrays(draw, effort, tmp_path):
    path, accepted = tmp_path / "inputs.npy", 0
    np.save(path, np.ones((3, 2, 12), np.float32))
    seed = path.read_bytes()
    for _ in range(300 * effort):
        at, letter = draw.randrange(80), bytes([draw.choice(b"09-,()'{}[]\n <>ifuUOV")])
        path.write_bytes(draw.choice([seed[:at] + letter + seed[at + 1 :], garbled(draw, seed)]))
        try:
            inputs = list(samples.read(path, (2, 1, 12), print))
        except InputError as error:
            assert "\n" not in str(error)
        else:
            accepted += 1
            assert all(x.shape == (2, 1, 12) and np.isfinite(x).all() for _, x in inputs)
    assert 30 < accepted < 200 * effort
