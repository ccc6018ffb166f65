"""The compiler and the host's reference, against ONNX Runtime."""

import numpy as np
import pytest

from fulmine.nn import formats, outputs
from fulmine.nn.compiler import compile_network
from fulmine.nn.program import L1_BYTES, Engine
from fulmine.nn.reference import Reference, to_counts
from fulmine_base.errors import InputError
from support.networks import NETWORKS, Net, compiled, in_floats, ints
from support.runtimes import errors, on_onnx_runtime, on_the_host


def relative_error(program, model, inputs):
    return max(errors(on_the_host(program, inputs), on_onnx_runtime(model, inputs)))


@pytest.mark.parametrize(("bits", "tolerance"), [(16, 0.005), (8, 0.03)])
@pytest.mark.parametrize("name", NETWORKS)
def test_a_network_keeps_its_outputs_on_new_inputs(name, bits, tolerance):
    net, program = NETWORKS[name](), compiled(name, bits)
    inputs = np.random.default_rng(1).normal(size=(3, *net.shape))
    assert relative_error(program, net.model(), inputs) < tolerance
    assert max(layer.l1_bytes for layer in program.layers) <= L1_BYTES


def test_channels_of_very_different_sizes_each_keep_their_precision():
    net = Net(8, 12, 12)
    weights = net.normal(4, 8, 3, 3) * np.float32([1, 0.1, 0.02, 0]).reshape(4, 1, 1, 1)
    net.add("Conv", "input", weights)
    inputs = net.inputs(8)
    program = compile_network(net.model(), 8, list(inputs)).program
    outputs = Reference(program).scores(to_counts(inputs, program.sample_step))
    found = (outputs * program.output_step).reshape(8, 4, -1)
    expected = in_floats(net.model(), inputs).reshape(8, 4, -1)
    errors, sizes = (np.sqrt((x**2).mean((0, 2))) for x in (found - expected, expected))
    assert (errors <= 0.02 * sizes).all()


def test_the_bias_takes_back_the_shift_that_rounded_weights_cause():
    net = Net(16, 8, 8)
    net.conv("input", 16, 8, 3, 3)
    inputs = 5 + 0.05 * net.inputs(8)
    program = compile_network(net.model(), 4, list(inputs)).program
    assert relative_error(program, net.model(), inputs) < 0.01


def test_operators_fuse_into_few_layers_on_the_cheaper_engine():
    engines = [layer.engine for layer in compiled("LeNet", 8).layers]
    assert engines == [Engine.HWCE, Engine.HWCE, Engine.DOT, Engine.COPY, Engine.DOT]


def test_shapes_that_an_exporter_computes_are_worked_out():
    net = Net(2, 3, 3)
    x = net.add("Relu", "input")
    batch = net.add("Gather", net.add("Shape", x), np.array(0))
    shape = net.add("Concat", net.add("Unsqueeze", batch, axes=[0]), ints(-1), axis=0)
    net.dense(net.add("Reshape", x, shape), 18, 4)
    model = net.model()
    model.opset_import[0].version = 11
    model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "batch"
    inputs = net.inputs(4)
    assert relative_error(compile_network(model, 16, list(inputs)).program, model, inputs) < 0.002


def test_the_integer_softmax_is_close_to_the_real_one():
    scores = np.random.default_rng(0).integers(-32768, 32767, (20, 1000), np.int16)
    for step in (1e-4, 1e-3, 0.1):
        powers = np.exp((scores - scores.max(1, keepdims=True).astype(float)) * step)
        found = outputs.softmax(scores, round(step * np.log2(np.e) * 2**24)) / 32767
        assert abs(found - powers / powers.sum(1, keepdims=True)).max() < 3e-4


def test_resnet_20_agrees_with_the_float_network(resnet20, resnet20_onnx, photos, normalised):
    pictures = list(photos(32).values())
    scores = Reference(resnet20.program).scores(np.array(pictures))
    expected = in_floats(resnet20_onnx, normalised(pictures)).argmax(1)
    assert (scores.argmax(1) == expected).sum() >= 42


def refusal(net, bits=8):
    with pytest.raises(InputError) as caught:
        compile_network(net.model(), bits, list(net.inputs(1)))
    return str(caught.value)


def test_every_unsupported_operator_is_named_at_once():
    net = Net(3, 8, 8)
    net.add("Cos", net.add("Floor", net.conv("input", 3, 4, 3, 3), name="gate"))
    assert refusal(net) == "unsupported operators: Floor (at 'gate'), Cos (at 'cos2')"


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda n: n.add("Div", "input", "input"), "divides by the network's data"),
        (lambda n: n.add("Relu", n.add("Softmax", n.add("Flatten", "input"))), "last operator"),
        (
            lambda n: n.add("Reshape", "input", ints(1, 7)),
            "Reshape 'reshape0' cannot be compiled in this form",
        ),
        (lambda n: n.add("Relu", "nowhere"), "Relu"),
        (lambda n: n.conv("input", 4, 4, 3, 3), "has weights [4, 4, 3, 3] for [1, 3, 8, 8]"),
        (lambda n: n.conv("input", 3, 4, 9, 9), "empty result"),
        (lambda n: n.conv("input", 3, 4, 3, 3, dilations=[60_000] * 2), "flash holds at most"),
        (lambda n: n.conv("input", 3, 4, 3, 3, pads=[2**62] * 4), "as its pads 4 numbers"),
        (lambda n: n.add("Add", "input", n.add("ConstantOfShape", ints(2**20, 2**20))), "at most"),
        (lambda n: n.add("Mul", "input", np.complex64([1j])), "other than real numbers"),
        (lambda n: n.add("Mul", "input", np.float32([1e33])), "over 1e+30"),
        (lambda n: n.add("Max", "input", np.float32([np.nan])), "not a number"),
        (lambda n: n.add("a\nb", "input"), r"unsupported operator: 'a\nb'"),
        (lambda n: n.add("MaxPool", "input", kernel_shape=[2, 2], pads=[-1] * 4), "negative"),
        (lambda n: n.add("Conv", "input", n.normal(2, 3, 1, 1) * np.inf), "not finite"),
    ],
)
def test_what_the_chip_cannot_run_is_refused_with_the_cause(build, words):
    net = Net(3, 8, 8)
    build(net)
    assert words in refusal(net)


def test_a_network_that_does_not_fit_is_refused_with_the_numbers():
    net = Net(3, 224, 224)
    net.conv("input", 3, 32, 3, 3, pads=[1] * 4, name="wide")
    assert refusal(net).endswith(
        "at 'wide' its partial results take 3,512,320 bytes, and FRAM has 2,031,616 for them"
    )
    net = Net(3, 448, 448)
    net.conv(net.conv("input", 3, 32, 3, 3, pads=[1] * 4, name="wide"), 32, 2, 1, 1)
    assert "does not fit: it reads 12,845,056 bytes from 'wide', and FRAM has" in refusal(net)
    net = Net(4096)
    net.add("MatMul", "input", np.ones((4096, 2000), np.float32))
    assert "16-bit weights take 16,384,000 bytes, and flash has 12,582,912" in refusal(net, 16)
    net = Net(1, 30, 5000)
    net.add("MaxPool", "input", kernel_shape=[5, 5], name="broad")
    assert "the layer 'broad' does not fit: its smallest tile is" in refusal(net)


def test_an_input_of_unknown_size_is_refused():
    net = Net(3, 8, 8)
    net.add("Relu", "input")
    model = net.model()
    model.graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    with pytest.raises(InputError, match="the input 'input' needs a fixed size"):
        formats.read(model)


def test_weights_make_up_for_each_others_rounding_where_inputs_are_alike():
    net = Net(8, 20, 20)
    net.conv("input", 8, 8, 3, 3)
    smooth = net.inputs(8).cumsum(2).cumsum(3)
    program = compile_network(net.model(), 4, list(smooth[:6])).program
    weights = formats.read(net.model()).nodes[1].weights
    steps = abs(weights).max(axis=(1, 2, 3), keepdims=True) / 7
    nearest = np.linalg.norm(np.round(weights / steps) * steps - weights) / np.linalg.norm(weights)
    assert relative_error(program, net.model(), smooth[6:]) < 0.6 * nearest


@pytest.mark.parametrize("narrows", [True, False])
def test_a_widening_beyond_fram_is_made_in_parts(narrows):
    net = Net(2, 112, 112)
    x = net.add("Relu", net.conv("input", 2, 84, 1, 1))
    x = net.conv(x, 84, 84, 3, 3, group=84, pads=[1] * 4, strides=[2 - narrows] * 2)
    if narrows:
        net.add("Add", net.conv(x, 84, 2, 1, 1), "input")
    inputs = net.inputs(1)
    assert (
        relative_error(compile_network(net.model(), 16, inputs).program, net.model(), inputs) < 0.01
    )
