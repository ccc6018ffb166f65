"""MLPerf Tiny's keyword spotter on the emulated chip, from a WAV file to the gateway."""

import json

import numpy as np
import pytest
import soundfile

from support import sound
from support.cli import fulmine
from support.runtimes import on_litert

pytestmark = pytest.mark.slow

NETWORK = "models/kws_int8.tflite"


@pytest.fixture(scope="module")
def hear(data, tmp_path_factory):
    """`hear(samples)` gives the report's keywords."""
    folder = tmp_path_factory.mktemp("keywords")
    compiled = fulmine("nn", "compile", data(NETWORK), "--out", folder / "kws.fmdl")
    assert compiled.returncode == 0, compiled.stderr

    def run(samples, *options, emulator="qemu"):
        soundfile.write(folder / "a.wav", np.asarray(samples, np.int16), sound.RATE)
        result = fulmine(
            *("demo", "keywords", "--once", "--emulator", emulator, "--state", folder / "state"),
            *("--input", folder / "a.wav", "--model", folder / "kws.fmdl"),
            *("--report", folder / "report.json", *options),
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return json.loads((folder / "report.json").read_text())["keywords"]

    return run


@pytest.mark.parametrize(
    ("name", "length", "emulator"),
    [("yes", 14_000, "qemu"), pytest.param("no", 16_000, "renode", marks=pytest.mark.soak)],
)
def test_a_clip_gets_the_answer_of_scipy_and_litert(name, length, emulator, data, hear):
    clip = sound.word(data, name)[:length]
    (heard,) = hear(clip, emulator=emulator)
    features = sound.mfcc(np.pad(clip, (0, sound.RATE - length)))
    ((expected,),) = on_litert(data(NETWORK).read_bytes(), [features])
    assert (heard["t_s"], heard["top"][0]) == (0, expected.argmax())
    assert name in heard["names"][:2]
    np.testing.assert_allclose(heard["probabilities"], expected[heard["top"]], atol=0.05)


def test_each_word_of_a_recording_is_heard_once(data, hear):
    said = {0: "no", 1.37: "yes", 4.62: "no", 7.0: "yes"}
    samples = np.random.default_rng(0).normal(size=8 * sound.RATE) * 20
    for start_s, name in said.items():
        samples[round(start_s * sound.RATE) :][: sound.RATE] += sound.word(data, name)
    heard = hear(samples, "--set", "words=yes, no,silence,unknown")
    assert [each["names"][0] for each in heard] == list(said.values())
    assert [each["t_s"] for each in heard] == pytest.approx(list(said), abs=0.35)
