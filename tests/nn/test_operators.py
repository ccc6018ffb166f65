"""The usual families' operators: close to ONNX Runtime on the host, and exact on the chip."""

import numpy as np
import pytest

from fulmine.nn.compiler import compile_network
from fulmine.nn.program import Curve, Engine, Exactness
from fulmine.nn.reference import Reference
from fulmine_base.errors import InputError
from support.networks import Case, Net, run_cases
from support.operators import BLOCKS, compiled_block, quantisers
from support.runtimes import counts_of, errors, on_onnx_runtime, on_the_host


@pytest.mark.parametrize("name", BLOCKS)
def test_a_block_keeps_its_outputs_on_new_inputs(name):
    net, model = BLOCKS[name]()
    inputs = np.random.default_rng(1).normal(size=(2, *net.shape))
    found = on_the_host(compiled_block(name), inputs)
    assert max(errors(found, on_onnx_runtime(model, inputs))) < 0.01


@pytest.mark.slow
@pytest.mark.parametrize("emulator", ["qemu", pytest.param("renode", marks=pytest.mark.soak)])
def test_every_block_gives_the_references_bits(emulator, tmp_path):
    cases, expected = [], {}
    for name in BLOCKS:
        program = compiled_block(name)
        host = Reference(program)
        # The loud input saturates, and reaches the ends of the curves.
        for loudness in (1, 30):
            values = np.random.default_rng(2).normal(size=(1, *program.interface.shape)) * loudness
            counts = counts_of(program, values)
            cases.append(Case(program.to_model().to_bytes(), counts[0]))
            expected[name, loudness] = host.outputs(host.scores(counts))[0].tolist()
    results, _ = run_cases(cases, tmp_path, emulator)
    assert [
        key for key, found in zip(expected, results, strict=True) if found != expected[key]
    ] == []


def test_a_channels_last_network_moves_no_data():
    program = compiled_block("channels last")
    assert program.tensors[0].shape == (3, 9, 8)
    assert not {layer.engine for layer in program.layers} & {Engine.MOVE, Engine.RESHAPE}


def test_a_hard_swish_that_is_spelt_out_takes_no_layer():
    first, second, *_ = compiled_block("mobilenet v3").layers
    assert (first.curve, second.curve, second.groups) == (Curve.TABLE, Curve.TABLE, 24)


@pytest.mark.parametrize("peak", [10, 25, 200])
@pytest.mark.parametrize(("operator", "least"), [("Sigmoid", 0), ("Softplus", 0), ("Tanh", -1)])
def test_a_curve_keeps_to_its_asymptote(operator, least, peak):
    net = Net(1, 400)
    net.add(operator, "input")
    inputs = np.linspace(-peak, peak, 400).reshape(1, 1, -1)
    program = compile_network(net.model(), 8, inputs).program
    (found,), (expected,) = on_the_host(program, inputs), on_onnx_runtime(net.model(), inputs)
    assert found.min() >= least - 1e-6
    input_step = 4 * peak / 32767
    assert abs(found - expected).max() < 0.001 + input_step


@pytest.mark.parametrize(
    ("build", "tolerance"),
    [
        (lambda net, x: net.add("Exp", x), 0.005),
        (lambda net, x: net.add("Sqrt", net.add("Softplus", x)), 0.01),
        (lambda net, x: net.add("Pow", net.add("Abs", x), np.float32([0.5])), 0.03),
    ],
    ids=["Exp", "Sqrt", "Pow"],
)
def test_a_curve_that_never_straightens_keeps_its_outputs_on_new_inputs(build, tolerance):
    net = Net(4, 12, 12)
    build(net, net.conv("input", 4, 6, 3, 3))
    program, inputs = compile_network(net.model(), 16, net.inputs(8)).program, net.inputs(4)
    assert errors(on_the_host(program, inputs), on_onnx_runtime(net.model(), inputs))[0] < tolerance


def test_a_square_root_of_values_of_all_sizes_is_refused():
    net = Net(1, 4000)
    net.add("Sqrt", "input", name="root")
    with pytest.raises(InputError, match="the layer 'root' is too steep for a table"):
        compile_network(net.model(), 16, np.exp(2 * net.inputs(1)))


def test_a_quantised_file_keeps_its_own_integers():
    net, model = BLOCKS["quantised"]()
    inputs = 2 * net.inputs(4)
    (expected, _), program = on_onnx_runtime(model, inputs), compiled_block("quantised")
    (found, _) = on_the_host(program, inputs)
    assert abs(found - expected).max() <= program.output_step
    assert {layer.exactness for layer in program.layers} == {Exactness.EXACT, Exactness.OF_BYTES}

    finer = compile_network(model, exactly=False).program
    assert not any(layer.exactness for layer in finer.layers)
    assert 0.001 < errors(on_the_host(finer, inputs)[:1], [expected])[0] < 0.03


def test_a_sum_that_takes_several_steps_is_rounded_once():
    net, model = BLOCKS["quantised long sums"]()
    program, inputs = compiled_block("quantised long sums"), net.inputs(4)
    carrying = (layer for layer in program.layers if layer.carries(program.tensors[layer.source]))
    assert {layer.exactness for layer in carrying} == {Exactness.EXACT, Exactness.OF_BYTES}
    assert max(errors(on_the_host(program, inputs), on_onnx_runtime(model, inputs))) < 0.002


def test_a_quantised_mobilenets_largest_maps_keep_its_integers():
    """The first widening is beyond FRAM, and the second fits only if it leaves no gap."""
    net = Net(2, 112, 112)
    rounded, conv = quantisers(net)

    def bottleneck(x, inputs, wide, outputs, stride):
        x = rounded(conv(x, 0.0311, inputs, wide, 1), 0.0137, -128)
        x = rounded(conv(x, 0.0137, wide, wide, 3, wide, strides=[stride] * 2), 0.0191, -128)
        return rounded(conv(x, 0.0191, wide, outputs, 1), 0.0311, 0)

    x = bottleneck(rounded("input", 0.0311, 0), 2, 96, 24, 2)
    x = rounded(net.add("Add", x, bottleneck(x, 24, 144, 24, 1)), 0.0311, 0)
    bottleneck(x, 24, 144, 2, 2)
    program, inputs = compile_network(net.model()).program, net.inputs(1)
    (found,), (expected,) = on_the_host(program, inputs), on_onnx_runtime(net.model(), inputs)
    assert (abs(found - expected) > 0.0311 / 2).mean() < 0.02


def test_each_output_of_a_quantised_filter_may_use_any_part_of_a_byte():
    """As after PyTorch's quantiser, a reduced range, or a bias that needed a coarser step."""
    net = Net(8, 9, 9)
    rounded, _ = quantisers(net)
    counts = np.array([net.random.integers(-n, n, (8, 3, 3)) for n in (128, 100, 64, 3, 1)])
    counts[0, 0, 0, 0], counts[4] = -128, 0
    steps = np.float32([0.0011, 0.0017, 0.0023, 0.041, 0.001])
    weights = net.add("DequantizeLinear", counts.astype(np.int8), steps, axis=0)
    rounded(net.add("Conv", rounded("input", 0.0311, 3), weights), 0.0297, 0)
    program, inputs = compile_network(net.model()).program, net.inputs(4)
    assert errors(on_the_host(program, inputs), on_onnx_runtime(net.model(), inputs))[0] < 0.001
