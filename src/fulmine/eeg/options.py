"""What the commands that read labelled recordings have in common."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fulmine.feed import RATE_HELP, UNIT_HELP
from fulmine_base.errors import InputError

if TYPE_CHECKING:
    from fulmine.eeg.examples import Examples

Recordings = Annotated[
    list[Path], typer.Argument(metavar="REC...", help="EDF, BDF, CSV, .npy or WAV files.")
]
LabelFiles = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE",
        help="A table of events or a summary: one for all recordings, or one for "
        "each in their order. By default, annotations or such a file beside the recording.",
    ),
]
SeizureTexts = Annotated[
    list[str] | None, typer.Option(metavar="TEXT", help="A label's text that is a seizure.")
]
OtherTexts = Annotated[
    list[str] | None,
    typer.Option(metavar="TEXT", help="One that is not. * stands for all that are open."),
]
Rate = Annotated[float | None, typer.Option(metavar="HZ", help=RATE_HELP)]
Unit = Annotated[str | None, typer.Option(metavar="UNIT", help=UNIT_HELP)]


def read_examples(
    recordings: Sequence[Path],
    label_files: Sequence[Path],
    texts: tuple[Sequence[str], Sequence[str]],
    rate_hz: float | None,
    unit: str | None,
    say: Callable[[str], object],
) -> list["Examples"]:
    """`texts` are those that mean a seizure, and those that do not."""
    if len(label_files) not in (0, 1, len(recordings)):
        raise InputError(f"give --labels once, or once for each of {len(recordings)} recordings")

    from fulmine.eeg import labels
    from fulmine.eeg.labels.events import Choice
    from fulmine.eeg.recording import open_file, recording_of

    choice, shared, examples = Choice(*texts), len(label_files) < len(recordings), []
    for index, path in enumerate(recordings):
        file = open_file(path, rate_hz, unit)
        recording = recording_of(file)
        label_file = label_files[0 if shared else index] if label_files else None
        found = labels.find(file, label_file, shared=shared, choice=choice)
        times = ", ".join(f"{start:g} s to {end:g} s" for start, end in found.seizures)
        for note in (*recording.notes, *found.notes):
            say(note)
        say(f"Seizures ({found.source}): {times or 'none'}.")

        from fulmine.eeg.examples import Examples

        examples.append(Examples.of(recording, found.seizures))
    return examples
