"""Users' files, turned into what the board's ADC plays."""

from pathlib import Path

from fulmine.inputs.adc import AdcInput
from fulmine_gateway.errors import InputError

__all__ = ["ADC_SUFFIXES", "AdcInput", "prepare_adc"]

_PLAIN_SUFFIXES = (".csv", ".tsv", ".txt", ".wav", ".npy")
ADC_SUFFIXES = (".edf", ".bdf", ".rec", *_PLAIN_SUFFIXES)


def prepare_adc(source: Path | None, target: Path, *, eeg: bool = False) -> AdcInput:
    """Write the ADC file that plays `source`, or the synthetic EEG recording if that is None.

    EDF and BDF files become EEG at 256 Hz. CSV, WAV and NumPy files play as they are, unless
    `eeg` asks for EEG. Raises InputError if the file cannot be used.
    """
    from fulmine.inputs import plain, recording, synthetic

    if source is None:
        return synthetic.recording().write_adc(target)
    if source.suffix.lower() not in _PLAIN_SUFFIXES:
        return recording.open_recording(source).write_adc(target)
    if eeg:
        raise InputError(
            f"{source}: EEG must be an EDF, EDF+ or BDF file, which states units and channels"
        )
    return plain.write_adc(source, target)
