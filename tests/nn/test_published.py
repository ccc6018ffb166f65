"""Networks as they are published, and as ONNX Runtime's quantiser writes them."""

import json

import numpy as np
import onnx
import pytest
from onnxruntime import quantization
from PIL import Image

from fulmine.nn import formats, samples
from fulmine.nn.compiler import compile_network
from fulmine.nn.reference import Reference
from support.cli import fulmine
from support.firmware import EMULATORS
from support.networks import Case, run_cases
from support.operators import BLOCKS
from support.runtimes import counts_of, errors, on_litert, on_onnx_runtime, on_the_host


def pictures(folder, side, most=None):
    files = sorted(folder.glob("*.jpg"))[:most]
    return np.array([Image.open(file).convert("RGB").resize((side, side)) for file in files], float)


def spectra(*shape):
    """Smooth along the last axis, as features of sound are."""
    return np.random.default_rng(0).normal(size=(20, *shape)).cumsum(-1)


def compared(path, inputs, calibration=None):
    model = formats.load(path)
    found = on_the_host(compile_network(model, 8, calibration).program, inputs)
    if path.suffix == ".tflite":
        return found, on_litert(path.read_bytes(), inputs)
    return found, on_onnx_runtime(model, inputs)


@pytest.mark.parametrize(
    ("name", "side", "white"),
    [
        ("vww_int8.tflite", 96, 1),
        ("resnet8_float.tflite", 32, 255),
        ("resnet8_nhwc.onnx", 32, 255),
        ("resnet8_int8.tflite", 32, 255),
        ("resnet8_qdq.onnx", 32, 255),
    ],
)
def test_a_classifier_of_photos_agrees_with_its_runtime(name, side, white, data):
    inputs = pictures(data("faces/photos-noface"), side) * (white / 255)
    inputs = inputs.transpose(0, 3, 1, 2) if "qdq" in name else inputs
    is_quantised = "int8" in name or "qdq" in name
    typical = None if is_quantised else pictures(data("faces/photos-empty"), side)
    (found,), (expected,) = compared(data(f"models/{name}"), inputs, typical)
    assert (found.argmax(1) == expected.argmax(1)).mean() >= 0.95


def test_the_anomaly_detector_agrees_with_litert(data):
    inputs = np.tile(spectra(128) - 30, 5)
    assert errors(*compared(data("models/anomaly_int8.tflite"), inputs))[0] < 0.05


def test_eegnet_agrees_with_onnx_runtime(data):
    inputs = 3 * spectra(1, 23, 256)
    assert errors(*compared(data("models/eegnet_untrained.onnx"), inputs[:8], inputs[8:]))[0] < 0.02


@pytest.mark.soak
def test_yunets_twelve_outputs_agree_with_onnx_runtime(data):
    """Without options, on single faces, on sheets of ever smaller ones, and on none."""
    photos = []
    for folder in data("faces/photos-face"), data("faces/photos-wild"):
        for across in 1, 2, 4, 5, 8:
            faces = pictures(folder, 320 // across, across**2)
            photos.append(np.vstack([np.hstack(row) for row in np.split(faces, across)]))
    photos += list(pictures(data("faces/photos-noface"), 320, 4))
    blue_first = np.array(photos)[..., ::-1].transpose(0, 3, 1, 2)
    found, expected = compared(data("models/yunet.onnx"), blue_first)
    for classes, objects in zip(expected[:3], expected[3:6], strict=True):
        assert np.sqrt(classes * objects).max() > 0.7  # Each of the three scales has a face.
    print(np.round(errors(found, expected), 3))
    assert max(errors(found, expected)) < 0.05


@pytest.mark.soak
@pytest.mark.parametrize("emulator", EMULATORS)
def test_every_published_network_gives_the_references_bits(emulator, data, tmp_path):
    cases, expected = [], []
    for path in sorted(data("models").glob("*.*[ex]")):
        model = formats.load(path)
        interface = formats.read(model).interface
        inputs = np.random.default_rng(0).uniform(
            max(interface.low, -99), min(interface.high, 99), (1, *interface.shape)
        )
        program = compile_network(model, 8, None if interface.step else inputs).program
        host, counts = Reference(program), counts_of(program, inputs)
        cases.append(Case(program.to_model().to_bytes(), counts[0]))
        expected.append(host.outputs(host.scores(counts))[0].tolist())
    results, _ = run_cases(cases, tmp_path, emulator, defines=("MAX_OUTPUTS=33600",))
    assert [found == wanted for found, wanted in zip(results, expected, strict=True)] == [True] * 9


def test_an_array_has_the_files_shape_and_real_values(data, tmp_path):
    network = data("models/kws_int8.tflite")
    inputs = np.float32(spectra(49, 10)[:3, ..., None])
    inputs[:, :, 0] -= 20
    inputs[0, 0, 0] = 500  # beyond the file's integers
    np.save(tmp_path / "features.npy", inputs)
    assert fulmine("nn", "compile", network, "--out", "m", cwd=tmp_path).returncode == 0
    result = json.loads(fulmine("nn", "run", "m", "features.npy", "--json", cwd=tmp_path).stdout)
    found = np.array([entry["outputs"] for entry in result["labels"]]) * result["output_step"]
    assert found == pytest.approx(on_litert(network.read_bytes(), inputs)[0], abs=0.1)


def test_bytes_are_a_quantised_networks_own_integers(data, tmp_path):
    network = formats.read(formats.load(data("models/kws_int8.tflite")))
    np.save(tmp_path / "x.npy", np.full((1, 49, 10, 1), 84, np.int8))  # its zero point is 83
    ((_, x),) = samples.read(tmp_path, network.nodes[0].shape, print, None, network.interface)
    assert x == pytest.approx(np.full((1, 49, 10), network.interface.step))


@pytest.mark.parametrize(
    "settings",
    [
        {"per_channel": True},
        {
            "activation_type": quantization.QuantType.QUInt8,
            "weight_type": quantization.QuantType.QUInt8,
        },
        {"extra_options": {"DedicatedQDQPair": True, "ActivationSymmetric": True}},
        {
            "quant_format": quantization.QuantFormat.QOperator,
            "activation_type": quantization.QuantType.QUInt8,
            "reduce_range": True,
        },
    ],
    ids=["per channel", "unsigned", "symmetric", "operators"],
)
def test_every_form_of_onnx_runtimes_quantiser_needs_no_calibration(settings, tmp_path):
    net, model = BLOCKS["mobilenet v3"]()
    inputs = net.inputs(8)
    feeds = ({"input": x[None]} for x in inputs)

    class Reader(quantization.CalibrationDataReader):
        def get_next(self):
            return next(feeds, None)

    onnx.save(onnx.shape_inference.infer_shapes(model), tmp_path / "float.onnx")
    quantization.quantize_static(
        tmp_path / "float.onnx", tmp_path / "net.onnx", Reader(), **settings
    )
    assert errors(*compared(tmp_path / "net.onnx", inputs))[0] < 0.03
