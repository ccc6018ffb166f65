"""Speech for tests, and MLPerf Tiny's MFCC by SciPy in floating point."""

import numpy as np
import soundfile
from scipy import fft, signal

RATE = 16_000


def word(data, name):
    return soundfile.read(data(f"audio/{name}.wav"), dtype="int16")[0]


def mfcc(second):
    """49 frames × 10 coefficients."""
    scaled = second / max(second.max(), 1)
    frames = np.lib.stride_tricks.sliding_window_view(scaled, 480)[::320]
    spectra = np.abs(fft.rfft(frames * signal.get_window("hann", 480), 512))
    mels = np.log1p(fft.rfftfreq(512, 1 / RATE) / 700)
    edges = np.linspace(np.log1p(20 / 700), np.log1p(4000 / 700), 42)
    triangles = np.array([np.interp(mels, edges[n : n + 3], (0, 1, 0)) for n in range(40)])
    return fft.dct(np.log(spectra @ triangles.T + 1e-6))[:, :10] / np.sqrt(80)
