"""A float network gives the right result for an input of any size, or says that it cannot."""

import re

import numpy as np
import onnx
import pytest

from fulmine.nn import formats, guesses, samples, trials
from fulmine.nn.compiler import compile_network
from fulmine.nn.outputs import in_one_step
from fulmine.nn.reference import Reference
from fulmine_base.errors import InputError
from support.cli import fulmine, refusal
from support.networks import Net, in_floats
from support.runtimes import errors, on_onnx_runtime

SHAPE = (3, 10, 10)
ARRAYS = {
    "0 to 1": lambda draw, size: draw.uniform(0, 1, size),
    "standardised, with tails": lambda draw, size: draw.standard_t(4, size),
    "signed bytes": lambda draw, size: draw.integers(-128, 128, size),
    "bytes": lambda draw, size: draw.integers(0, 256, size),
}


def classifier(first=lambda net: "input"):
    net = Net(*SHAPE)
    x = net.add("Relu", net.conv(first(net), 3, 8, 3, 3))
    net.dense(net.add("Flatten", x), 512, 10)
    return net.model()


def tried(program, source):
    """The real outputs for a file or a folder, and the notes."""
    notes = []
    answers = trials.on_the_host(Reference(program), source, [], notes.append)
    rows = [np.multiply(*in_one_step(program, counts)) for _, (_, counts) in answers]
    return np.array(rows), notes


def saved(array, folder):
    np.save(folder / "x.npy", array)
    return folder / "x.npy"


@pytest.fixture(scope="module")
def uncalibrated():
    return compile_network(classifier()).program


@pytest.mark.parametrize("kind", ARRAYS)
def test_without_options_the_usual_kinds_of_array_are_right(kind, uncalibrated, tmp_path):
    inputs = np.float32(ARRAYS[kind](np.random.default_rng(1), (8, *SHAPE)))
    found, notes = tried(uncalibrated, saved(inputs, tmp_path))
    assert errors([found], [in_floats(classifier(), inputs)])[0] < 0.05
    assert notes == []


def test_an_array_at_the_edge_of_the_room_brings_one_warning(uncalibrated, tmp_path):
    inputs = np.random.default_rng(1).uniform(0, 200, (3, *SHAPE))
    inputs[1:, 0, 0, 0] = 400
    (note,) = tried(uncalibrated, saved(inputs, tmp_path))[1]
    assert note.startswith("Warning: x.npy[1] is clipped")
    (note,) = tried(uncalibrated, saved(inputs / 10_000, tmp_path))[1]
    assert note.startswith("Warning: rounding to counts changes x.npy[0]")


def test_an_array_beyond_the_room_gets_no_result(tmp_path):
    onnx.save(classifier(), tmp_path / "net.onnx")
    done = fulmine("nn", "compile", "net.onnx", "--out", "m", cwd=tmp_path)
    assert "arrays have room for values of −128 to 255" in done.stderr
    saved(np.full((2, *SHAPE), 4000.0), tmp_path)
    done = fulmine("nn", "run", "m", "x.npy", cwd=tmp_path)
    assert re.search(r"x\.npy\[0\] is too large .* --calibrate", refusal(done))
    assert not done.stdout


def test_an_input_that_fits_but_saturates_a_layer_gets_no_result(tmp_path):
    net = Net(400)
    net.add("MatMul", "input", np.ones((400, 2), np.float32))
    program = compile_network(net.model(), 8, net.inputs(8)).program
    with pytest.raises(InputError, match="too large for the model"):
        tried(program, saved(np.ones(400), tmp_path))


def test_values_that_the_network_itself_bounds_do_not_count_as_saturated(tmp_path):
    net = Net(40)
    x = net.add("Clip", net.add("Mul", "input", np.float32([9])), *np.float32([0, 6]))
    net.add("Sigmoid", net.add("Mul", net.dense(x, 40, 9), np.float32([50])))
    program = compile_network(net.model(), 8, net.inputs(8)).program
    assert tried(program, saved(net.inputs(8), tmp_path))[1] == []


def test_room_is_not_bought_with_a_wrong_result_on_photos():
    net, notes = Net(*SHAPE), []
    net.add("Mul", "input", "input")  # Room for 255 squared would leave a photo no count at all.
    program = compile_network(net.model(), say=notes.append).program
    pixels = np.array(samples.stock_photos(SHAPE))[:, ::-1]
    found = Reference(program).scores(pixels) * program.output_step
    assert errors([found], [in_floats(net.model(), pixels / 255)])[0] < 0.05
    assert "room for standardised values" in notes[1]


def test_a_network_that_rescales_bytes_gets_photos_as_bytes(data):
    model = classifier(lambda net: net.add("Mul", "input", np.float32([1 / 255])))
    folder = data("faces/photos-empty")
    pixels = [x for _, x in samples.read(folder, SHAPE, print)]
    for options, white in ({}, 255), ({"calibration": folder}, 255), ({"deviation": [1]}, 1):
        found, _ = tried(compile_network(model, **options).program, folder)
        assert errors([found], [in_floats(model, np.array(pixels) * (white / 255))])[0] < 0.01


@pytest.mark.parametrize(
    ("name", "expected"),
    [("yunet.onnx", True), ("resnet8_float.tflite", True), ("eegnet_untrained.onnx", False)],
)
def test_a_published_networks_weights_tell_whether_it_takes_bytes(name, expected, data):
    assert guesses.expects_bytes(formats.read(formats.load(data(f"models/{name}"))), []) == expected


def test_resnet_8_classifies_photos_without_options(data):
    model, folder = formats.load(data("models/resnet8_nhwc.onnx")), data("faces/photos-noface")
    found, notes = tried(compile_network(model).program, folder)
    pixels = [np.moveaxis(x, 0, -1) for _, x in samples.read(folder, (3, 32, 32), print)]
    (expected,) = on_onnx_runtime(model, pixels)
    assert (found.argmax(1) == expected.argmax(1)).mean() >= 0.95
    assert notes == []


@pytest.mark.parametrize(("name", "says"), [("kws", False), ("vww", True)])
def test_only_a_network_for_pictures_hears_of_photos(name, says, data):
    notes = []
    compile_network(formats.load(data(f"models/{name}_int8.tflite")), say=notes.append)
    assert any("Photos" in note for note in notes) == says
