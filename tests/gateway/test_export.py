"""Exported files, read back by EDFlib."""

import numpy as np
import pyedflib
import pytest

from fulmine_base.errors import InputError
from fulmine_gateway.features.eeg.edf import EdfExport
from fulmine_gateway.features.eeg.recording import Recording
from fulmine_gateway.payloads import eeg
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.web.routes.eeg import get_outline
from support.feed import HOP, Feed, noise


def read(path):
    with pyedflib.EdfReader(str(path)) as file:
        channels = range(file.signals_in_file)
        scale = [{"uV": 1, "mV": 1e3, "V": 1e6}[file.getPhysicalDimension(c)] for c in channels]
        signals = np.array([file.readSignal(c) * scale[c] for c in channels])
        notes = list(zip(*file.readAnnotations(), strict=True))
        return signals, notes, file.getSignalLabels(), file.getSampleFrequency(0)


@pytest.fixture
def export(feed, tmp_path):
    def run(*part):
        edf = EdfExport(Recording(feed.archive, feed.archive.stream(feed.name, 1)), *part)
        assert (tmp_path / "out.edf").write_bytes(b"".join(edf)) == edf.size
        return read(tmp_path / "out.edf")

    return run


@pytest.mark.parametrize(
    ("windows", "step", "offset"),
    [(1, 1.0, 0), (150, 0.39072, 0.195), (4, 0.001, -217_854.3), (5, 500.0, 0), (3, 1e-6, 0)],
)
def test_raw_windows_come_back_whole_within_one_step(feed, export, windows, step, offset):
    codes = noise(windows)
    codes[0, :2] = -32768, 32767
    montage = eeg.Montage(("T8-P8", "T8-P8", "<b>&"), step, (offset, 0, -offset))
    feed.windows(codes, montage=montage)
    signals, notes, labels, rate = export()
    assert signals.shape == codes.shape
    assert np.abs(signals - montage.microvolts(codes)).max() <= 0.6 * step
    assert (notes, labels, rate) == ([], list(montage.labels), 256)


def test_components_keep_the_variance_of_a_real_recording(feed, export, data):
    microvolts, *_ = read(data("eeg/chb05_06_seizure.edf"))
    feed.windows(microvolts.round().astype(int), components=9)
    signals, *_ = export()
    assert 1 - (signals - microvolts).var(axis=1).sum() / microvolts.var(axis=1).sum() > 0.95


def test_gaps_are_flat_and_annotated_and_later_samples_keep_their_time(feed, export):
    codes = noise(40)
    feed.windows(codes, [n for n in range(40) if n not in (3, 10, 11, 12)], marked=range(20, 30))
    signals, notes, *_ = export()
    codes[:, 11 * HOP : 13 * HOP] = 0  # the neighbours' overlap covers the rest
    assert np.array_equal(signals, codes)
    assert notes == [(5.5, 1.0, "gap"), (10.25, 5.0, "seizure")]
    recording = Recording(feed.archive, feed.archive.stream(feed.name, 1))
    assert recording.last_holes(10) == recording.holes() == [(5.5, 6.5)]


@pytest.mark.parametrize("run", [2, 3, 4096])
def test_gaps_in_what_the_node_sampled_are_found_without_a_lost_frame(feed, run, monkeypatch):
    monkeypatch.setattr("fulmine_gateway.features.eeg.recording._RUN", run)
    starts = [*range(0, 1280, HOP), *range(2624, 3000, HOP), 25_600]
    payloads = (eeg.encode(noise(1), first_sample=first) for first in starts)
    feed.take(*(feed.frame(n, payload, stream=1, kind=1) for n, payload in enumerate(payloads)))
    recording = Recording(feed.archive, feed.archive.stream(feed.name, 1))
    assert recording.holes() == [(5.5, 10.25), (12.25, 100)]
    assert recording.last_holes(1) == [(12.25, 100)]
    assert get_outline(recording).gaps == recording.holes()


def test_a_part_has_its_own_time(feed, export):
    codes = noise(40)
    feed.windows(codes, marked=range(20, 30))
    signals, notes, *_ = export(12, 2.25)
    assert np.array_equal(signals[:, :576], codes[:, 12 * 256 :][:, :576])
    assert notes == [(0, 2.25, "seizure"), (2.25, 0.25, "gap")]


def test_a_seizure_in_every_other_window_fits(feed, export):
    feed.windows(noise(41), marked=range(0, 41, 2))
    assert len(export()[1]) == 21


@pytest.mark.parametrize("rate", [250, 173.61, 0.5])
def test_other_rates(feed, export, rate):
    codes = noise(3)
    feed.windows(codes, rate_hz=rate)
    signals, _, _, read_rate = export()
    assert read_rate == pytest.approx(rate)
    assert np.array_equal(signals[:, :512], codes)


@pytest.mark.parametrize("part", [(100, None), (0, 0), (0, -1), (float("nan"), 1), (0, 1e308)])
def test_an_impossible_part_is_refused(feed, export, part):
    feed.windows(noise(2))
    with pytest.raises(InputError):
        export(*part)


def test_a_later_window_at_another_rate_does_not_cut_the_recording_short(feed, export):
    feed.windows(noise(5))
    feed.take(feed.frame(5, eeg.encode(noise(1), first_sample=20, rate_hz=1), kind=1))
    with pytest.raises(InputError, match="changes its channels or rate at 20 s"):
        export()
    assert export(0, 3)[0].shape == (3, 768)


def test_a_stray_window_does_not_ask_for_terabytes(feed, export):
    feed.windows(noise(1))
    feed.take(feed.frame(1, eeg.encode(noise(1), first_sample=2**47), kind=1))
    with pytest.raises(InputError, match="at most"):
        export()
    assert export(0, 1)[0].shape == (3, 256)


def test_the_command_takes_the_latest_stream_with_eeg(state, command, tmp_path):
    out = tmp_path / "my night.edf"
    with Archive.open(state) as archive:
        feed = Feed(archive, "node-1")
        refused = command("export", "node-1", out)
        feed.windows(noise(3), stream=0xFF)
        feed.windows(noise(5), stream=0xA)
        feed.status(stream=0xB)
        feed.windows(noise(1), stream=0xC)
        feed.windows(noise(2, channels=2), [1], stream=0xC)
    assert (refused.returncode, refused.stderr) == (2, "error: no EEG from node-1 is stored\n")
    assert "changes its channels" in command("export", "node-1", out).stderr
    assert not out.exists()
    assert command("export", "node-1", out, "--stream", "00000000000000FF").returncode == 0
    assert read(out)[0].shape == (3, 512)
    with Archive.open(state) as archive:
        Feed(archive, "node-1").windows(noise(7), stream=0x1)
        Feed(archive, "node-1").status(stream=0x2)
    assert command("export", "node-1", out).returncode == 0
    assert read(out)[0].shape == (3, 1024)
