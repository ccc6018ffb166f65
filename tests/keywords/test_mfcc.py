"""The firmware's own C, run on the host, against SciPy."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import host_firmware, sound

STEP = 1 / 128
T = np.arange(sound.RATE) / sound.RATE
NOISE = np.random.default_rng(0).normal(size=sound.RATE)


@pytest.fixture(scope="module")
def mfcc(tmp_path_factory):
    source = Path(__file__).with_name("mfcc_main.c")
    program = host_firmware.build(tmp_path_factory.mktemp("mfcc") / "mfcc", [source], ["audio"])

    def run(second, oldest=0, step=STEP, harts=4):
        command = [program, *map(str, (oldest, step, harts))]
        counts = subprocess.check_output(command, input=second.astype("<i2").tobytes())
        return np.frombuffer(counts, "<i2").reshape(49, 10)

    return run


@pytest.mark.parametrize("name", ["yes", "no"])
@pytest.mark.parametrize("volume", [1, 0.02])
def test_speech_gives_scipys_coefficients(name, volume, data, mfcc):
    second = np.rint(sound.word(data, name) * volume)
    np.testing.assert_allclose(mfcc(second) * STEP, sound.mfcc(second), atol=0.02)


HARD = {
    "silence": 0 * T,
    "one step": NOISE * 0.5,
    "full-scale noise": np.where(NOISE > 0, 32767, -32768),
    "the lowest sample": np.where(NOISE > 2, 32767, -32768),
    "a loud sweep": 32000 * np.sin(2 * np.pi * 2000 * T**2) + NOISE * 100,
    "below zero": -3000 + NOISE * 100,
    "a short clip": NOISE * 900 * (T < 0.4),
}


@pytest.mark.parametrize("name", HARD)
def test_so_do_hard_signals(name, mfcc):
    second = np.rint(HARD[name])
    np.testing.assert_allclose(mfcc(second) * STEP, sound.mfcc(second), atol=0.05)


@pytest.mark.parametrize(("oldest", "harts"), [(1, 1), (4800, 2), (15_999, 3)])
def test_the_rings_start_and_the_harts_change_no_bit(oldest, harts, mfcc):
    second = np.rint(NOISE * 3000)
    np.testing.assert_array_equal(mfcc(np.roll(second, oldest), oldest, harts=harts), mfcc(second))


@pytest.mark.parametrize("step", [1e-30, 0, "nan"])
def test_counts_saturate(step, mfcc):
    assert set(np.abs(mfcc(NOISE * 3000, step=step)[:, 0])) == {32767}


@pytest.mark.parametrize("arguments", [{"oldest": 16_000}, {"harts": 0}, {"harts": 5}])
def test_bad_arguments_are_refused(arguments, mfcc):
    with pytest.raises(subprocess.CalledProcessError, match=r"exit status 1\."):
        mfcc(NOISE, **arguments)
