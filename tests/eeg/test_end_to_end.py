"""A real recording through the emulated chip, the broker and the gateway, as a user runs it."""

import json
from dataclasses import dataclass
from pathlib import Path

import edfio
import httpx
import numpy as np
import pytest

from fulmine import model
from fulmine.eeg import GENERAL_MODEL, detector, synthetic
from fulmine.inputs import prepare_adc
from support import host_firmware
from support.cli import fulmine, started, wait_for
from support.eeg import (
    CHB05,
    CHB05_SEIZURE_S,
    CHB05_TRAINING_S,
    CHB05_WINDOWS,
    balanced_accuracy,
    features_of,
    read_signals,
    variance_kept,
    within,
    write_gapped,
)

pytestmark = pytest.mark.slow


@dataclass
class Demo:
    state: Path
    report: dict
    export: Path

    @property
    def times(self):
        return np.array([window["t_s"] for window in self.report["windows"]])

    @property
    def marks(self):
        return np.array([window["seizure"] for window in self.report["windows"]])


def run_demo(folder, recording, *options):
    state, report, export = folder / "state", folder / "report.json", folder / "export.edf"
    for command in (
        ("demo", "eeg", "--input", recording, "--once", "--report", report, *options),
        ("export", "node-1", export),
    ):
        result = fulmine(*command, "--state", state)
        assert result.returncode == 0, result.stdout + result.stderr
    return Demo(state, json.loads(report.read_text()), export)


@pytest.fixture(scope="module")
def default(data, tmp_path_factory):
    """Renode, the general detector and components."""
    return run_demo(tmp_path_factory.mktemp("default"), data(CHB05))


@pytest.fixture(scope="module")
def patient(data, chb05_model, tmp_path_factory):
    """QEMU, the patient's own detector and exact samples."""
    options = ("--emulator", "qemu", "--model", chb05_model, "--payload", "raw")
    return run_demo(tmp_path_factory.mktemp("patient"), data(CHB05), *options)


def test_every_window_is_stored_and_the_seizure_is_marked(default):
    np.testing.assert_array_equal(default.times, np.arange(CHB05_WINDOWS) / 2 + 0.5)
    truth = within(default.times, CHB05_SEIZURE_S)
    assert default.marks[truth].mean() > 0.95
    assert default.marks[~truth].mean() < 0.05
    assert all(window["usable"] for window in default.report["windows"])
    (event,) = default.report["events"]
    assert (event["onset_s"], event["duration_s"]) == pytest.approx((37, 115), abs=5)
    (seizure,) = edfio.read_edf(default.export).annotations
    assert (seizure.onset, seizure.onset + seizure.duration) == pytest.approx(
        CHB05_SEIZURE_S, abs=5
    )


def test_exported_components_keep_the_variance(default, data):
    assert variance_kept(read_signals(data(CHB05)), read_signals(default.export)) >= 0.95
    assert edfio.read_edf(default.export).labels == edfio.read_edf(data(CHB05)).labels


def test_a_window_costs_less_than_in_the_paper(default):
    regions = [default.report["regions"][name] for name in ("check", "pca", "dwt", "svm", "xts")]
    assert all(region["calls"] >= CHB05_WINDOWS for region in regions)
    assert 0 < sum(region["energy_uj"] for region in regions) / CHB05_WINDOWS <= 180


def test_the_chip_sends_the_same_bytes_as_the_host_build(default, data, sample, tmp_path):
    prepare_adc(data(CHB05), tmp_path / "adc")
    on_host = host_firmware.run(sample, tmp_path, ADC=tmp_path / "adc", MODEL=GENERAL_MODEL)

    file = default.state / "endpoints.json"
    file.unlink(missing_ok=True)
    with started("serve", "--state", default.state):
        wait_for(file.exists, "the gateway")
        endpoints = json.loads(file.read_text())
        url = f"{endpoints['http_url']}/api/v1/devices/node-1/frames"
        with httpx.Client(
            headers={"Authorization": f"Bearer {endpoints['token']}"}, timeout=120, trust_env=False
        ) as api:
            frames = api.get(url, params={"kind": 1}).json()["frames"]
            on_chip = [api.get(f"{url}/{frame['path']}").content for frame in frames]
    assert on_chip == on_host.payloads


def test_exported_raw_samples_are_within_one_step(patient, data):
    step_uv = 1600 / 4095
    error = read_signals(patient.export) - read_signals(data(CHB05))
    assert np.abs(error).max() <= step_uv


def test_a_patients_detector_is_accurate_and_agrees_with_float(patient, data, chb05_model):
    unseen = ~within(patient.times, *CHB05_TRAINING_S)
    truth = within(patient.times, CHB05_SEIZURE_S)
    assert balanced_accuracy(patient.marks[unseen], truth[unseen]) >= 0.95

    in_float = detector.from_model(model.load(chb05_model), 23).scores(
        features_of([read_signals(data(CHB05)).T])
    )
    assert (patient.marks == (in_float > 0)).mean() >= 0.97


def test_the_threshold_decides_the_alerts_and_a_broken_part_is_unusable(tmp_path):
    samples = next(synthetic.recording().blocks())[: 40 * 256, :4]
    samples[35 * 256 :] = 0
    np.save(tmp_path / "a.npy", samples)
    options = ("--emulator", "qemu", "--rate", 256, "--unit", "uV", "--seizure-threshold", 5)
    demo = run_demo(tmp_path, tmp_path / "a.npy", *options)
    assert (demo.marks.sum() > 30, demo.report["events"]) == (True, [])
    assert [window["usable"] for window in demo.report["windows"][70:]] == [False] * 9
    assert [a.text for a in edfio.read_edf(demo.export).annotations] == ["unusable"]


def test_gaps_reach_the_windows_times_and_the_export(tmp_path):
    recording = write_gapped(tmp_path / "a.edf", [0, 1, 7.25, 8.25, 20])
    demo = run_demo(tmp_path, recording, "--emulator", "qemu", "--payload", "raw")
    assert list(demo.times) == [0.5, 1, 1.5, 7.75, 8.25, 8.75, 20.5]
    export = edfio.read_edf(demo.export)
    assert [a[:2] for a in export.annotations if a.text == "gap"] == [(2, 5.25), (9.25, 10.75)]
    sampled = within(np.arange(21 * 256) / 256, (0, 2), (7.25, 9.25), (20, 21))
    np.testing.assert_allclose(export.signals[0].data[sampled], np.arange(5 * 256), atol=0.01)
