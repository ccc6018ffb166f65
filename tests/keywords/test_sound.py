import numpy as np
import pytest
import soundfile

from fulmine.keywords.sound import write_adc
from fulmine_base.errors import InputError
from support.eeg import AdcFile


def tone(rate):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)


@pytest.mark.parametrize(
    ("name", "rate", "channels", "subtype"),
    [
        ("a.wav", 16_000, 1, "PCM_16"),
        ("a.WAV", 8000, 1, "PCM_U8"),
        ("a.wav", 44_100, 2, "PCM_24"),
        ("a.wav", 48_000, 2, "FLOAT"),
        ("a.flac", 22_050, 1, "PCM_16"),
    ],
)
def test_any_format_plays_as_one_channel_at_16_khz(name, rate, channels, subtype, tmp_path):
    soundfile.write(tmp_path / name, np.tile(tone(rate)[:, None], channels), rate, subtype)
    write_adc(tmp_path / name, tmp_path / "adc")
    adc = AdcFile.read(tmp_path / "adc")
    assert (adc.rate_hz, adc.codes.shape) == (16_000, (16_000, 1))
    np.testing.assert_allclose(adc.codes[50:-50, 0] / 32768, tone(16_000)[50:-50], atol=0.015)


def test_floats_beyond_full_scale_are_not_clipped(tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(16_000) * 9000, 16_000, "FLOAT")
    write_adc(tmp_path / "a.wav", tmp_path / "adc")
    codes = AdcFile.read(tmp_path / "adc").codes[:, 0]
    np.testing.assert_allclose(codes / 65536, tone(16_000), atol=1e-4)


@pytest.mark.parametrize(
    ("samples", "rate", "cause"),
    [([], 16_000, "no sound"), ([0, np.nan], 16_000, "no numbers"), ([0], 256, "256 Hz")],
)
def test_an_unusable_sound_is_refused(samples, rate, cause, tmp_path):
    soundfile.write(tmp_path / "a.wav", np.array(samples, float), rate, "FLOAT")
    with pytest.raises(InputError, match=cause):
        write_adc(tmp_path / "a.wav", tmp_path / "adc")


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "a.wav").write_text("yes")
    with pytest.raises(InputError, match="not a readable sound file"):
        write_adc(tmp_path / "a.wav", tmp_path / "adc")
