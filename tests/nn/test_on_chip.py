"""`fulmine nn run --emulator`: the host's bits, at the cost that the compiler predicted."""

import json
from functools import cache

import numpy as np
import pytest
from PIL import Image

from fulmine.eeg.recording import open_file, recording_of
from fulmine.emulators.base import Emulator
from fulmine.measure.network import infer
from fulmine.nn import formats, listing, windows
from fulmine.nn.compiler import compile_network
from fulmine.nn.program import Engine, Memory
from fulmine.nn.reference import Reference, to_counts
from fulmine_base.errors import InputError
from support.cli import fulmine
from support.networks import NETWORKS, Net, compiled, ints

pytestmark = pytest.mark.slow

FRAM_IDLE_MW = 0.043


def measured(network, folder, emulator=Emulator.QEMU):
    """The cost of an inference, once its bits and its prediction have been checked."""
    program, file = network.program, folder / "net.fmdl"
    file.write_bytes(program.to_model().to_bytes())
    pixels = np.random.default_rng(0).integers(0, 256, program.tensors[0].shape, np.uint8)
    answers, cost = infer(file, program, [pixels], emulator)
    assert answers == [Reference(program).answer(pixels)]
    predicted = listing.summary(network)
    assert predicted["cycles"] == pytest.approx(cost["cycles"], rel=0.1)
    assert predicted["seconds"] == pytest.approx(cost["modelled_s"], rel=0.1)
    assert predicted["energy_uj"] == pytest.approx(cost["energy_uj"], rel=0.1)
    return cost


def fram_uj(cost):
    """Beyond what it draws when idle."""
    return cost["units_uj"]["fram"] - FRAM_IDLE_MW * cost["modelled_s"] * 1e3


@cache
def published(path):
    return compile_network(formats.load(path))


@pytest.mark.parametrize(
    ("name", "most_uj"), [("kws", 500), ("vww", 1700), ("resnet8", 900), ("anomaly", 900)]
)
def test_mlperf_tinys_networks_stay_on_the_chip_and_within_budget(name, most_uj, data, tmp_path):
    cost = measured(published(data(f"models/{name}_int8.tflite")), tmp_path)
    assert cost["energy_uj"] <= most_uj
    assert sum(cost["units_uj"].values()) == pytest.approx(cost["energy_uj"], rel=1e-3)
    assert fram_uj(cost) == pytest.approx(0, abs=0.05)


def test_both_emulators_give_the_same_cost(data, tmp_path):
    network = published(data("models/kws_int8.tflite"))
    on_renode, on_qemu = (measured(network, tmp_path, emulator) for emulator in Emulator)
    assert on_renode["cycles"] == on_qemu["cycles"]
    assert on_renode["energy_uj"] == pytest.approx(on_qemu["energy_uj"])


def test_only_what_fits_nowhere_else_goes_to_fram(tmp_path):
    net = Net(3, 64, 64)
    x = net.add("Relu", net.conv("input", 3, 24, 1, 1))
    x = net.conv(x, 24, 24, 3, 3, group=24, strides=[2, 2], pads=[1] * 4)
    x = net.add("Slice", net.conv(x, 24, 12, 1, 1), ints(0), ints(2), ints(1))
    network = compile_network(net.model(), 8, list(net.inputs(1)))
    memories = [tensor.memory for tensor in network.program.tensors]
    assert memories[:4] == [Memory.L2, Memory.FRAM, Memory.L2, Memory.L1]
    assert fram_uj(measured(network, tmp_path)) > 800


def test_pointwise_depthwise_and_dense_layers_use_the_dsp_instructions(data):
    _, *layers = published(data("models/kws_int8.tflite")).program.layers
    assert {layer.engine for layer in layers if layer.filters} == {Engine.DOT, Engine.DEPTHWISE}


def run(folder, *arguments):
    done = fulmine("nn", "run", "net.fmdl", *arguments, "--json", cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_chips_json_is_the_hosts_and_a_cost(tmp_path):
    (tmp_path / "net.fmdl").write_bytes(compiled("LeNet", 8).to_model().to_bytes())
    (tmp_path / "inputs").mkdir()
    Image.effect_mandelbrot((90, 60), (-2, -1, 1, 1), 50).save(tmp_path / "inputs/photo.png")
    np.save(tmp_path / "inputs/batch.npy", NETWORKS["LeNet"]().inputs(2))
    on_chip = run(tmp_path, "inputs", "--emulator", "qemu")
    cost = [on_chip.pop(key) for key in ("cycles", "modelled_s", "energy_uj", "units_uj")]
    assert on_chip == run(tmp_path, "inputs")
    assert len(on_chip["labels"]) == 3
    assert 1e5 < cost[0] < 1e6


def test_a_table_is_cut_into_windows_of_its_channels(tmp_path):
    program = compiled("short signal", 8)
    (tmp_path / "net.fmdl").write_bytes(program.to_model().to_bytes())
    frames = np.random.default_rng(0).normal(size=(450, 3)).round(3)
    np.savetxt(tmp_path / "signal.csv", frames, delimiter=",", header="x,y,z", comments="")
    labels = run(tmp_path, "signal.csv", "--emulator", "qemu")["labels"]
    host = Reference(program)
    for number, entry in enumerate(labels):
        window = to_counts(frames[200 * number :][:200].T, program.sample_step)
        assert (entry["top"], entry["outputs"]) == host.answer(window)
    assert [entry["image"] for entry in labels] == ["signal.csv[0]", "signal.csv[1]"]


def test_an_edf_file_gives_microvolts(data):
    path = min(data("eeg").glob("*.edf"))
    first = next(recording_of(open_file(path)).blocks())[:256]
    _, counts = next(windows.read(path, (1, 23, 256), 0.1, print))
    assert np.abs(counts[0].T * 0.1 - first).max() <= 0.051


@pytest.mark.parametrize(
    ("shape", "words"),
    [((1, 49, 10), "has 1 channel, and the network takes 49×10"), ((1, 20_000, 1), "shorter")],
)
def test_a_recording_that_is_no_window_of_the_input_is_refused(shape, words, data):
    with pytest.raises(InputError, match=words):
        list(windows.read(data("audio/yes.wav"), shape, 1, print))


def test_a_model_that_the_firmware_does_not_read_is_refused(tmp_path):
    (tmp_path / "net.fmdl").write_bytes(compiled("LeNet", 8).to_model().to_bytes())
    done = fulmine("run", "waveform", "--model", "net.fmdl", "--emulator", "qemu", cwd=tmp_path)
    assert done.returncode == 2
    assert "net.fmdl: this firmware reads no model from flash" in done.stderr
