import pytest

from fulmine.inputs import prepare_adc
from support.eeg import AdcFile


@pytest.fixture
def play(tmp_path):
    """`play(path)` gives the ADC file made of a user's file, and the notes as one text."""

    def convert(source, **options):
        summary = prepare_adc(source, tmp_path / "adc", **options)
        file = AdcFile.read(tmp_path / "adc")
        assert file.codes.shape == (summary.frames, summary.channels)
        assert file.rate_hz == summary.rate_hz
        return file, "\n".join(summary.notes)

    return convert
