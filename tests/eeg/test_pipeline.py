"""The firmware's own C, run on the host, against NumPy and PyWavelets."""

import numpy as np
import pytest

from fulmine import model
from fulmine.eeg import GENERAL_MODEL, detector, features, synthetic
from fulmine_gateway.payloads.eeg import Montage, decode, read_header
from support import host_firmware
from support.eeg import (
    CHB05,
    CHB05_SEIZURE_S,
    CHB05_TRAINING_S,
    CHB05_WINDOWS,
    balanced_accuracy,
    coloured_noise,
    cut_chb05,
    features_of,
    read_signals,
    variance_kept,
    within,
)


def windows_of(frames):
    return np.concatenate(list(features.windows([frames])))


def rebuilt(run):
    assert run.status == 0
    return np.array([decode(payload).microvolts for payload in run.payloads])


def verdicts(run):
    """The windows' centres, marks and scores."""
    headers = [read_header(payload) for payload in run.payloads]
    return map(np.array, zip(*((h.centre_s, h.seizure, h.score) for h in headers), strict=True))


def test_components_keep_the_variance_of_chb05(data, stream):
    windows = rebuilt(stream(data(CHB05)))
    assert len(windows) == CHB05_WINDOWS
    assert variance_kept(windows_of(read_signals(data(CHB05)).T), windows) >= 0.95


def test_raw_payloads_are_the_input(data, stream):
    windows = rebuilt(stream(data(CHB05), payload="raw"))
    np.testing.assert_allclose(windows, windows_of(read_signals(data(CHB05)).T), atol=1e-9)


def test_a_patients_detector_finds_the_rest_of_the_seizure(data, stream, chb05_model):
    times, marks, scores = verdicts(stream(data(CHB05), chb05_model))
    unseen = ~within(times, *CHB05_TRAINING_S)
    assert balanced_accuracy(marks[unseen], within(times, CHB05_SEIZURE_S)[unseen]) >= 0.95

    in_float = detector.from_model(model.load(chb05_model), 23).scores(
        features_of([read_signals(data(CHB05)).T])
    )
    assert (marks == (in_float > 0)).mean() >= 0.97
    np.testing.assert_allclose(scores, in_float, atol=0.02)


def test_a_patients_scores_do_not_depend_on_where_the_recording_starts(
    data, stream, chb05_model, tmp_path
):
    *_, whole = verdicts(stream(data(CHB05), chb05_model))
    *_, piece = verdicts(stream(cut_chb05(data(CHB05), tmp_path / "a.edf", 140, 160), chb05_model))
    np.testing.assert_allclose(piece, whole[280:319], atol=0.005)


def test_the_general_detector_marks_chb05(data, stream):
    run = stream(data(CHB05), GENERAL_MODEL)
    times, marks, scores = verdicts(run)
    truth = within(times, CHB05_SEIZURE_S)
    assert marks[truth].mean() > 0.95
    assert marks[~truth].mean() < 0.05
    assert "seizure begins at" in run.console

    in_float = detector.from_model(model.load(GENERAL_MODEL), 23)
    expected = in_float.scores(features_of([read_signals(data(CHB05)).T]))
    np.testing.assert_allclose(scores, expected, atol=0.01)


def test_the_general_detector_marks_the_synthetic_seizure_and_nothing_else(stream):
    times, marks, _ = verdicts(stream(None, GENERAL_MODEL))
    onset, end = synthetic.SEIZURE_S
    assert marks[within(times, (onset + 2, end))].all()
    assert not marks[~within(times, (onset, end + 2))].any()


def test_the_general_detector_gets_used_to_a_loud_background(stream):
    calm = next(synthetic.recording().blocks())[: 10 * 256, :2]
    codes = np.tile(np.rint(calm * 10), (120, 1))
    times, marks, _ = verdicts(stream(codes, GENERAL_MODEL, step_uv=0.5))
    assert marks[times < 30].mean() > 0.5
    assert not marks[times > 1100].any()


def hard_inputs():
    rng = np.random.default_rng(7)
    noise = rng.normal(size=(1024, 23))
    extremes = np.where(noise > 0, 32767, -32768)
    square = np.where(np.arange(1024)[:, None] // 64 % 2, 32767, -32768)
    spike = np.full((1024, 23), -32768)
    spike[::300] = 32767
    yield from (pytest.param(noise[:, :n] * 900, id=f"{n} channels") for n in (1, 2, 3, 9, 10, 22))
    yield pytest.param(np.full((1024, 23), -32768), id="flat")
    yield pytest.param(noise * (np.arange(23) % 3 == 1) * 500, id="mostly flat")
    yield pytest.param(np.tile(noise[:, :4], 6)[:, :23] * 3000, id="duplicates")
    yield pytest.param(noise.cumsum(axis=0) * 300 * 0.5 ** np.arange(23)[::-1], id="graded")
    yield pytest.param(noise.cumsum(axis=0) @ rng.normal(size=(23, 23)) * 20, id="mixed")
    yield pytest.param(noise * 0.6 + 30000, id="one step")
    yield pytest.param(extremes, id="full-scale noise")
    yield pytest.param(np.tile(square, 23), id="full-scale square")
    yield pytest.param(spike, id="full-scale spike")
    tones = np.sin(2 * np.pi * np.outer(np.arange(1024), np.arange(1, 24)) / 256)
    yield pytest.param(tones * 32000, id="equal eigenvalues")


@pytest.mark.parametrize("samples", list(hard_inputs()))
def test_components_are_as_good_as_lapacks(samples, stream):
    codes = np.rint(samples).astype(np.int32)
    run = stream(codes, GENERAL_MODEL, step_uv=1.0)
    windows = windows_of(codes.astype(float))
    centred = windows - windows.mean(axis=2, keepdims=True).round()
    energies = np.linalg.svd(centred, compute_uv=False) ** 2
    lost = ((rebuilt(run) - windows) ** 2).sum(axis=(1, 2))
    peaks = np.abs(centred).max(axis=(1, 2))
    rounding = centred[0].size * (peaks / 2048) ** 2
    assert (lost <= energies[:, 9:].sum(axis=1) * 1.0001 + rounding).all()


@pytest.mark.parametrize("band", range(features.BANDS))
@pytest.mark.parametrize("component", [0, 4, 8])
def test_each_feature_is_pywavelets(component, band, stream, tmp_path):
    weights = np.zeros((9, features.BANDS))
    weights[component, band] = 1
    (tmp_path / "model").write_bytes(detector.to_model([detector.Detector(weights, 0)]).to_bytes())
    codes = np.rint(coloured_noise(512, 12, band) * 4000 * 0.8 ** np.arange(12))
    *_, scores = verdicts(stream(codes, tmp_path / "model", step_uv=0.037))
    expected = features_of([codes * 0.037])[:, component, band]
    np.testing.assert_allclose(scores, expected, atol=0.02)


@pytest.mark.parametrize("harts", [1, 3])
def test_the_number_of_harts_changes_no_bit(harts, stream, tmp_path):
    fewer = host_firmware.build_sample("eeg", tmp_path, [f"-DFULMINE_HARTS={harts}"])
    assert stream(None, GENERAL_MODEL, program=fewer) == stream(None, GENERAL_MODEL)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "flash holds no model"),
        (GENERAL_MODEL.read_bytes()[:-1], "the model is unreadable"),
        (model.Model(model.Kind.FACE, []).to_bytes(), "the model has none"),
        (model.Model(model.Kind.EEG, [(b"LSVM", bytes(8))]).to_bytes(), "the model has none"),
    ],
    ids=["blank", "cut", "other kind", "short section"],
)
def test_without_a_detector_it_streams_and_says_why(content, reason, stream, tmp_path):
    (tmp_path / "model").write_bytes(content)
    run = stream(np.zeros((512, 2)), tmp_path / "model")
    assert f"no detector, as {reason}" in run.console
    assert run.status == 0
    assert [read_header(payload).score for payload in run.payloads] == [None] * 3


def test_any_numbers_in_a_detector_are_safe(stream, tmp_path):
    rng = np.random.default_rng(3)
    for step_uv in (1e-9, 1e12, *[0.001, 0.01, 0.1] * 3):
        numbers = rng.choice([-(2**31), 2**31 - 1, rng.integers(2**31)], 65).astype("<i4").tobytes()
        sections = [(b"LSVM", bytes(4) + numbers[28:]), (b"GARD", numbers[:28])]
        chosen = model.Model(model.Kind.EEG, sections[: rng.integers(1, 3)])
        (tmp_path / "model").write_bytes(chosen.to_bytes())
        run = stream(np.rint(coloured_noise(1024, 9) * 3000), tmp_path / "model", step_uv=step_uv)
        assert all(read_header(payload).score is not None for payload in run.payloads)
        assert len(run.payloads) == 7


def test_a_sensor_without_a_descriptor_streams_numbered_channels(stream, tmp_path):
    np.save(tmp_path / "a.npy", np.arange(512).reshape(256, 2))
    run = stream(tmp_path / "a.npy", GENERAL_MODEL, "raw")
    window = decode(run.payloads[0])
    assert window.montage == Montage(("CH01", "CH02"), 1.0, (0.0, 0.0))
    assert window.microvolts[1, -1] == 511
    assert "not at 256 Hz" in run.console


def test_too_many_channels_are_refused(stream, tmp_path):
    np.save(tmp_path / "a.npy", np.zeros((256, 24)))
    run = stream(tmp_path / "a.npy")
    assert (run.status, run.payloads) == (1, [])
    assert "over 23 channels" in run.console
