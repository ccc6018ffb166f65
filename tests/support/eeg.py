"""Recordings for tests, written and read by libraries rather than by the product."""

from dataclasses import dataclass

import edfio
import numpy as np
import pyedflib
from scipy.signal import lfilter

from fulmine.eeg import features
from fulmine.sensors import ADC_HEADER
from fulmine_gateway.payloads.eeg import Montage

CHB05 = "eeg/chb05_06_seizure.edf"
CHB05_SEIZURE_S = (37, 152)
CHB05_WINDOWS = 361
# The first half of each class: 33 s of the 66 s without a seizure, and 57 s of the 115 s with.
CHB05_TRAINING_S = ((0, 33), (37, 94))


def read_signals(path):
    """Channels × samples, by pyedflib."""
    with pyedflib.EdfReader(str(path)) as reader:
        return np.array([reader.readSignal(i) for i in range(reader.signals_in_file)])


def write_edf(path, signals, annotations=None):
    edfio.Edf(signals, annotations=annotations).write(path)
    return path


def sine(label="Cz", rate=256, seconds=4, hz=5, amplitude=100, offset=0, unit="uV", kind=None):
    samples = offset + amplitude * np.sin(2 * np.pi * hz * np.arange(rate * seconds) / rate)
    return (kind or edfio.EdfSignal)(samples, rate, label=label, physical_dimension=unit)


def coloured_noise(frames, channels, seed=0):
    """Frames × channels of about unit power, which falls with frequency as EEG's does."""
    white = np.random.default_rng(seed).normal(size=(frames, channels))
    return lfilter([0.6], [1, -0.8], white, axis=0)


def cut_chb05(source, path, start_s, end_s):
    """A piece of that recording as EDF+, with its part of the seizure annotated."""
    piece = edfio.read_edf(source, lazy_load_data=False)
    piece.slice_between_seconds(start_s, end_s)
    onset, end = max(CHB05_SEIZURE_S[0], start_s), min(CHB05_SEIZURE_S[1], end_s)
    seizure = edfio.EdfAnnotation(onset - start_s, end - onset, "seizure")
    piece.set_annotations([seizure] if onset < end else [])
    piece.write(path)
    return path


def within(times_s, *intervals):
    times_s = np.asarray(times_s)
    return np.any([(times_s >= start) & (times_s < end) for start, end in intervals], axis=0)


def balanced_accuracy(marks, truth):
    return (marks[truth].mean() + (~marks[~truth]).mean()) / 2


def variance_kept(original, rebuilt):
    """Of arrays whose last axis is time."""
    return 1 - ((original - rebuilt) ** 2).mean(axis=-1).sum() / original.var(axis=-1).sum()


@dataclass
class AdcFile:
    rate_hz: float
    descriptor: bytes
    codes: np.ndarray  # frames × channels

    @classmethod
    def read(cls, path):
        raw = path.read_bytes()
        magic, version, channels, rate, length, frames = ADC_HEADER.unpack_from(raw)
        assert (magic, version) == (b"FADC", 1)
        start = ADC_HEADER.size
        codes = np.frombuffer(raw, "<i4", frames * channels, start + length).reshape(
            frames, channels
        )
        return cls(rate / 1000, raw[start : start + length], codes)

    @property
    def montage(self):
        return Montage.from_bytes(self.descriptor)

    @property
    def microvolts(self):
        """Channels × samples."""
        assert -32768 <= self.codes.min() <= self.codes.max() <= 32767
        return self.montage.microvolts(self.codes.T)


def features_of(blocks_uv):
    """The reference's features of every window of a recording."""
    return features.analyse(features.windows(blocks_uv)).features


def write_marked(path, lists, seconds=8, kind="EDF+C", start="00.00.00"):
    """An EDF+ file of one ramp, with `lists(record)` as the bytes of each record's annotations."""
    general = ["0", "X", "X", "01.02.20", start, 768, kind, seconds, 1, 2]
    signals = [
        ("Cz", "", "uV", -32768, 32767, -32768, 32767, "", 256, ""),
        ("EDF Annotations", "", "", -1, 1, -32768, 32767, "", 64, ""),
    ]
    fields = [*zip(general, (8, 80, 80, 8, 8, 8, 44, 8, 8, 4), strict=True)]
    for *values, width in zip(*signals, (16, 80, 8, 8, 8, 8, 8, 80, 8, 32), strict=True):
        fields += [(value, width) for value in values]
    header = "".join(str(value).ljust(width) for value, width in fields).encode()
    ramp = np.arange(seconds * 256).astype("<i2").reshape(seconds, 256)
    records = (ramp[n].tobytes() + lists(n).ljust(128, b"\0") for n in range(seconds))
    path.write_bytes(header + b"".join(records))
    return path


def write_gapped(path, stamps, kind="EDF+D", marks=b""):
    """As `write_marked`, with a record of one second at each of these times."""
    lists = [f"+{stamp}\x14\x14\0".encode() for stamp in stamps]
    lists[0] += marks
    return write_marked(path, lists.__getitem__, len(stamps), kind)
