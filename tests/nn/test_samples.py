"""The aerial and waveform samples, from a user's input to the result."""

import json
import math
import runpy

import numpy as np
import pytest

from fulmine import model, paths
from fulmine.measure.validate import aerial as paper
from fulmine.nn import formats, resnet, samples
from fulmine.nn.compiler import compile_network
from fulmine.nn.demo import default_model
from fulmine.nn.outputs import ranking, softmax
from fulmine.nn.photos import from_photo
from fulmine.nn.reference import Reference
from fulmine.nn.samples import stock_files
from fulmine.nn.soundness import read_program
from fulmine_base.photo import open_photo
from support.cli import fulmine
from support.firmware import EMULATORS, run_c
from support.networks import Case, Net, in_floats, run_cases


@pytest.fixture(scope="module")
def resnet18():
    return Reference(read_program(model.load(default_model())))


def demo(folder, emulator, *arguments):
    options = "--once", "--emulator", emulator, "--state", "state", "--report", "report"
    done = fulmine("demo", "aerial", *options, *arguments, cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "report").read_text())["labels"]


def assert_labels_are_exact(entry, host, pixels):
    scores = host.scores(pixels)
    assert entry["top"] == ranking(host.program, scores[0])
    counts = softmax(scores, host.program.outputs[0].exponent_rate)[0, entry["top"]]
    assert entry["probabilities"] == (counts / 32767).tolist()


@pytest.mark.slow
def test_the_default_network_names_the_default_photos(resnet18, tmp_path):
    labels = demo(tmp_path, "qemu")
    files = sorted(stock_files(), key=lambda file: file.name)
    assert [entry["image"] for entry in labels] == [file.name for file in files]
    for entry, file in zip(labels, files, strict=True):
        assert_labels_are_exact(entry, resnet18, from_photo(open_photo(file, ""), (3, 224, 224)))
        assert entry["names"] == [resnet18.program.names[number] for number in entry["top"]]


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(3, 96, 96), (1, 50, 224)])
def test_a_smaller_network_gets_the_same_bits_as_on_the_host(shape, data, tmp_path):
    net = Net(*shape)
    x = net.conv("input", shape[0], 4, 3, 3, strides=[3, 3])
    net.dense(net.add("Flatten", x), 4 * (shape[1] // 3) * (shape[2] // 3), 8)
    program, photo = (
        compile_network(net.model()).program,
        min(data("faces/photos-noface").iterdir()),
    )
    (tmp_path / "model").write_bytes(program.to_model().to_bytes())
    (entry,) = demo(tmp_path, "qemu", "--input", photo, "--model", "model")
    ((_, pixels),) = samples.read(photo, shape, print)
    assert_labels_are_exact(entry, Reference(program), pixels)
    flash = (tmp_path / "state" / "nodes" / "node-1" / "flash.bin").read_bytes()
    assert program.weights[1000:1016] not in flash


@pytest.mark.soak
@pytest.mark.parametrize("emulator", EMULATORS)
def test_all_of_resnet_18s_outputs_are_exact(emulator, resnet18, photos, tmp_path):
    pixels = next(iter(photos(224).values()))
    case = Case(default_model().read_bytes(), pixels, strip_lines=8)
    assert run_cases([case], tmp_path, emulator)[0] == resnet18.scores(pixels).tolist()


@pytest.mark.slow
def test_resnet_18_keeps_the_float_networks_classes(resnet18, photos, normalised):
    pictures = list(photos(224).values())
    expected = in_floats(resnet.pretrained_resnet_18()[0], normalised(pictures)).argmax(1)
    batches = np.array_split(np.array(pictures), 11)
    tops = np.array(
        [ranking(resnet18.program, row) for batch in batches for row in resnet18.scores(batch)]
    )
    first, among_five = (tops[:, 0] == expected).sum(), (tops == expected[:, None]).sum()
    print(f"first: {first}, among five: {among_five}, of {len(pictures)}")
    assert len(pictures) == 44
    assert first >= 0.8 * 44
    assert among_five >= 0.95 * 44


def test_the_validation_network_has_the_papers_footprint():
    nodes = formats.read(paper.network()).nodes
    weights = sum(node.weights.size for node in nodes if node.weights is not None)
    assert sum(node.multiplications for node in nodes) == pytest.approx(1.35e9, rel=0.1)
    assert 2 * weights == pytest.approx(8.9e6, rel=0.1)
    assert 2 * math.prod(nodes[1].result) == pytest.approx(1.5e6, rel=0.1)


@pytest.mark.slow
def test_validation_meets_the_papers_time_and_explains_its_energy():
    done = fulmine("validate", "aerial", "--json", "--emulator", "qemu")
    assert done.returncode == 0, done.stderr
    rows = {row["unit"]: row for row in json.loads(done.stdout)}
    assert rows["s"]["model"] == pytest.approx(1.8, rel=0.25)
    assert "the memories alone take" in rows["mJ"]["note"]


@pytest.mark.slow
def test_the_waveform_sample_names_new_waves(tmp_path):
    sample = paths.share("samples", "waveform")
    script = runpy.run_path(str(sample / "make_network.py"))
    waves = script["waves"](41, seed=3).astype(np.int32)
    waves[40].flat[[0, 50, 127]] = 40_000, -40_000, 99_999
    np.save(tmp_path / "waves.npy", waves.ravel())
    run = run_c(sample, input=tmp_path / "waves.npy")
    _, *lines, loud = run.console.splitlines()
    assert loud.endswith("%, but 3 samples are clipped")
    assert all(line.endswith("%") for line in lines)
    names = [line.split()[2].rstrip(",") for line in lines]
    assert run.exit_code == 0
    assert sum(a == b for a, b in zip(names, script["CLASSES"] * 10, strict=True)) >= 38
