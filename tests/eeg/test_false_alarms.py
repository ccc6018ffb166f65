"""What the general detector must not alert on, through the firmware's own C on the host."""

import numpy as np
import pytest
from scipy.signal import resample_poly, sawtooth, square

from fulmine import model
from fulmine.eeg import GENERAL_MODEL, detector, features, quality, synthetic
from fulmine_gateway.ingest.events import Rule, Stretch
from fulmine_gateway.payloads.eeg import Flaw, decode, read_header
from support.eeg import CHB05, read_signals, variance_kept

CALM = next(synthetic.recording().blocks())[: 11 * 256, :8]
T = np.arange(len(CALM))[:, None] / 256
NOISE = np.random.default_rng(0).normal(size=CALM.shape)


def wave(hz):
    return np.sin(2 * np.pi * hz * T + np.arange(8))


def headers_of(run):
    assert run.status == 0
    return [read_header(payload) for payload in run.payloads]


def alerts(headers):
    return Rule().episodes(Stretch.around(h.centre_s * 256, 128, 256) for h in headers if h.seizure)


@pytest.fixture
def play(stream):
    """`play(microvolts)` gives the run, and the microvolts as the ADC rounded them."""

    def run(microvolts):
        step_uv = max(np.abs(microvolts).max() / 32000, 0.01)
        codes = np.rint(microvolts / step_uv)
        return stream(codes, GENERAL_MODEL, step_uv=step_uv), codes * step_uv

    return run


BROKEN = {
    "silence": (0 * CALM, Flaw.FLAT),
    "an offset": (5000 + 0.2 * NOISE, Flaw.FLAT),
    "rails": (np.clip(CALM * 100, -800, 800), Flaw.CLIPPED),
    "a square wave": (CALM / 4 + 500 * square(6 * np.pi * T), Flaw.CLIPPED),
    "a swing of 32 mV": (CALM + 16_000 * wave(1), Flaw.ARTEFACT),
    "a test tone": (CALM / 4 + 300 * wave(5), Flaw.ARTEFACT),
    "a calibration tone": (0.1 * NOISE + 100 * wave(5), Flaw.ARTEFACT),
    "a triangle": (CALM / 4 + 500 * sawtooth(6 * np.pi * T, 0.5), Flaw.ARTEFACT),
    "mains": (CALM + 400 * wave(50), Flaw.ARTEFACT),
    "white noise": (300 * NOISE, Flaw.ARTEFACT),
    "millivolts for microvolts": (CALM * 1000, Flaw.ARTEFACT),
}


@pytest.mark.parametrize("channels", [1, 8])
@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_signal_is_unusable_and_never_a_seizure(name, channels, play):
    microvolts, flaw = BROKEN[name]
    run, rounded = play(microvolts[:, :channels])
    headers = headers_of(run)
    assert {(h.usable, h.seizure, h.score) for h in headers} == {(False, False, 0)}
    assert np.mean([h.flaw == flaw for h in headers]) > 0.9
    in_float = quality.judge(next(features.windows([rounded]))).flaws
    assert [h.flaw for h in headers] == list(in_float)


def test_the_console_says_when_the_signal_goes_and_comes_back(play):
    run, _ = play(np.concatenate([CALM, 0 * CALM, CALM]))
    assert "signal is flat at 11.5 s\neeg: signal is usable again at 22.0 s" in run.console


@pytest.mark.parametrize("hz", [8.5, 10, 12])
def test_a_strong_alpha_rhythm_is_usable_and_no_seizure(hz, play):
    headers = headers_of(play(CALM / 2 + 100 * wave(hz))[0])
    assert all(h.usable and not h.seizure for h in headers)


def test_one_broken_electrode_neither_makes_a_seizure_nor_hides_one(play):
    microvolts = next(synthetic.recording().blocks())
    microvolts[:, 3] = 0
    microvolts[:, 5] += 4000 * np.sin(np.arange(len(microvolts)) / 10)
    run, rounded = play(microvolts)
    headers = headers_of(run)
    (alert,) = alerts(headers)
    assert alert[:2] == pytest.approx(synthetic.SEIZURE_S, abs=2)
    expected = detector.from_model(model.load(GENERAL_MODEL), 23).scores(
        *features.analyse(features.windows([rounded]))
    )
    np.testing.assert_allclose([h.score for h in headers], expected, atol=0.02)
    sent = np.array([decode(payload).microvolts for payload in run.payloads])
    assert variance_kept(next(features.windows([rounded]))[:, 5], sent[:, 5]) > 0.99


def test_no_window_of_a_healthy_adult_is_marked(data, stream):
    recordings = sorted(data("eeg/healthy").glob("*.edf"))
    headers = [h for path in recordings for h in headers_of(stream(path, GENERAL_MODEL))]
    assert len(headers) == 8 * 119
    assert all(h.usable and not h.seizure for h in headers)


@pytest.mark.parametrize("name", ["eyes_open", "eyes_closed"])
def test_bonns_healthy_segments_raise_no_alert(name, data, play):
    with np.load(data("eeg/bonn.npz")) as bonn:
        joined = resample_poly(bonn[name].astype(float).ravel(), 115, 78)
    found = features.analyse(features.windows([joined[:, None]]))
    assert found.usable.mean() > 0.99
    assert detector.from_model(model.load(GENERAL_MODEL), 1).scores(*found).max() <= 0
    assert alerts(headers_of(play(joined[: len(joined) // 5, None])[0])) == []


@pytest.mark.parametrize("name", ["eeg/chb01_03_seizure.edf", CHB05])
def test_a_real_seizure_is_usable_and_alerts(name, data, stream):
    headers = headers_of(stream(data(name), GENERAL_MODEL))
    assert all(h.usable for h in headers)
    assert features.analyse(features.windows([read_signals(data(name)).T])).usable.all()
    assert len(alerts(headers)) == 1
