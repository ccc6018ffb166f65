"""`fulmine nn`, as a user runs it."""

import json
import re
from dataclasses import replace

import numpy as np
import onnx
import pytest
from PIL import Image

from fulmine.emulators.base import Emulator
from fulmine.launch.options import Options
from fulmine.launch.stage import stage
from fulmine.nn import formats, listing, samples, sealing
from fulmine_base import files
from fulmine_base.errors import InputError
from support.cli import fulmine, refusal
from support.eeg import AdcFile
from support.firmware import build_c
from support.networks import NETWORKS, RUNNER, compiled, in_floats


@pytest.fixture
def lenet(tmp_path):
    net = NETWORKS["LeNet"]()
    onnx.save(net.model(), tmp_path / "net.onnx")
    (tmp_path / "digits").mkdir()
    pixels = np.random.default_rng(0).integers(0, 256, (8, 1, 28, 28), np.uint8)
    np.save(tmp_path / "digits" / "all.npy", pixels)
    return in_floats(net.model(), (pixels / 255 - 0.5) / 0.25)


def test_a_network_is_compiled_listed_and_run(lenet, tmp_path):
    (tmp_path / "names").write_text("".join(f"digit {n}\n" for n in range(10)))
    options = "--calibrate", "digits", "--mean", "0.5", "--std", "0.25", "--labels", "names"
    outputs = "--out", "net.fmdl", "--c-array", "my-net.c"
    done = fulmine("nn", "compile", "net.onnx", *options, *outputs, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert re.search(r"conv0 +HWCE 5×5 +6×12×12 +L1 +86,400( +[\d,.]+){4} +0\.\d\d%", done.stdout)
    array = re.search(r"my_net_model\[\] = \{(.*)\};", (tmp_path / "my-net.c").read_text(), re.S)
    assert bytes(map(int, re.findall(r"\d+", array[1]))) == (tmp_path / "net.fmdl").read_bytes()

    result = json.loads(fulmine("nn", "run", "net.fmdl", "digits", "--json", cwd=tmp_path).stdout)
    assert [entry["top"][0] for entry in result["labels"]] == lenet.argmax(1).tolist()
    found = np.array([entry["outputs"] for entry in result["labels"]]) * result["output_step"]
    assert found == pytest.approx(lenet, abs=0.01)


def test_a_recordings_clipped_windows_get_no_result(tmp_path):
    (tmp_path / "m").write_bytes(compiled("short signal", 8).to_model().to_bytes())
    frames = np.random.default_rng(0).normal(size=(600, 3))
    frames[300, 1] = 500
    np.savetxt(tmp_path / "x.csv", frames, delimiter=",")
    done = fulmine("nn", "run", "m", "x.csv", cwd=tmp_path)
    assert re.findall(r"x\.csv\[(\d)\]:", done.stdout) == ["0", "2"]
    assert "Skipped 1 of 3 windows, first x.csv[1]" in done.stderr

    np.savetxt(tmp_path / "x.csv", frames * 100, delimiter=",")
    done = fulmine("nn", "run", "m", "x.csv", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "every window is too large" in done.stderr


def test_four_bits_bring_a_warning(lenet, tmp_path):
    done = fulmine("nn", "compile", "net.onnx", "--out", "m", "--bits", 4, "--json", cwd=tmp_path)
    assert "Warning: 4-bit weights" in done.stderr
    assert json.loads(done.stdout)["multiplications"] == 86_400 + 153_600 + 256 * 120 + 1200


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("digits/all.npy", "--out", "m"), "not a usable ONNX or TFLite file"),
        (("net.onnx", "--out", "net.onnx"), "not overwritten"),
        (("net.onnx", "--out", "m", "--c-array", "net.onnx"), "not overwritten"),
        (("net.onnx", "--out", "m", "--bits", 7), "16, 8 or 4"),
        (("net.onnx", "--out", "m", "--mean", "1,2,3"), "each of 1 channels"),
    ],
)
def test_bad_input_gets_one_line(arguments, words, lenet, tmp_path):
    assert words in refusal(fulmine("nn", "compile", *arguments, cwd=tmp_path))
    assert not (tmp_path / "m").exists()


def test_weights_may_lie_in_a_file_beside_the_network(tmp_path):
    model, path = NETWORKS["LeNet"]().model(), tmp_path / "net.onnx"
    weights = formats.read(model).nodes[1].weights
    onnx.save(model, path, save_as_external_data=True, location="net.data", size_threshold=0)
    assert (formats.read(formats.load(path)).nodes[1].weights == weights).all()
    (tmp_path / "net.data").unlink()
    with pytest.raises(InputError, match=r"net\.data"):
        formats.load(path)


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"names": ["only one"]}, "labels do not match"), ({"sample_step": 0}, "too small")],
)
def test_a_damaged_model_gets_one_line(changes, words, lenet, tmp_path):
    (tmp_path / "m").write_bytes(replace(compiled("LeNet", 8), **changes).to_model().to_bytes())
    assert words in refusal(fulmine("nn", "run", "m", "digits", cwd=tmp_path))


@pytest.mark.parametrize("key", ["ab", "00" * 32, 5])
def test_damaged_keys_are_named(key, tmp_path):
    files.write_json(tmp_path / "nn-keys.json", {"weights": key, "scratch": key})
    with pytest.raises(InputError, match=r"nn-keys\.json is damaged"):
        sealing.node_keys(tmp_path)


def test_a_photo_is_what_the_camera_would_show(tmp_path):
    Image.new("RGB", (100, 50), (255, 0, 0)).save(tmp_path / "red.png")
    (tmp_path / "broken.jpg").write_bytes(b"no")
    notes = []
    ((name, pixels),) = samples.read(tmp_path, (3, 224, 224), notes.append)
    assert name == "red.png"
    assert (pixels[:, 112, 0].tolist(), pixels[:, 0, 0].tolist()) == ([255, 0, 0], [128] * 3)
    assert "broken.jpg" in notes[0]


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (np.zeros((28, 28, 3)), "has the shape 28×28×3, and the network takes 3×28×28"),
        (np.full((3, 28, 28), np.nan), "not finite"),
        (np.array([{}]), "not a usable .npy file"),
    ],
)
def test_an_unusable_array_is_refused(array, words, tmp_path):
    np.save(tmp_path / "x.npy", array)
    with pytest.raises(InputError, match=words):
        list(samples.read(tmp_path, (3, 28, 28), print))


def test_labels_read_the_same_as_windows_saves_them(tmp_path):
    (tmp_path / "names").write_bytes("\ufeffcafé \r\nsea\xa0lion\r\n\r\n".encode())
    assert listing.read_labels(tmp_path / "names") == ["café", "sea lion"]
    for encoding in "cp1252", "utf-16":
        (tmp_path / "names").write_bytes("café\r\nhen\r\n".encode(encoding))
        assert listing.read_labels(tmp_path / "names") == ["café", "hen"]
    (tmp_path / "names").write_text("cat\n\ndog\n")
    with pytest.raises(InputError, match="line 2 is empty"):
        listing.read_labels(tmp_path / "names")


@pytest.mark.parametrize("peak", [0.02, 2.5])
def test_a_recording_plays_in_the_counts_that_its_network_takes(peak, tmp_path):
    program = compiled("short signal", 8)
    (tmp_path / "net.fmdl").write_bytes(program.to_model().to_bytes())
    recording = np.linspace(-peak, peak, 600).reshape(200, 3)
    np.save(tmp_path / "signal.npy", recording)
    files = {"model": tmp_path / "net.fmdl", "input": tmp_path / "signal.npy"}
    with stage(Options(emulator=Emulator.QEMU, **files), build_c(RUNNER)) as staged:
        played = AdcFile.read(staged.scratch / "input.adc").codes * program.sample_step
    assert np.abs(played - recording).max() <= program.sample_step
