"""Attaching a user's input to one of the board's sensors."""

from pathlib import Path

from fulmine.demos import Feed
from fulmine.launch.options import Options


def adc_feed(options: Options, scratch: Path, *, eeg: bool = False) -> Feed:
    from fulmine.inputs import prepare_adc

    file = scratch / "input.adc"
    adc = prepare_adc(options.input, file, eeg=eeg)
    board = {"adc": file, "adc_loop": options.loop}
    return Feed(board, adc.notes, adc.windows if eeg else None)
