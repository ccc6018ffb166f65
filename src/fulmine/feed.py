"""A user's input, attached to one of the board's sensors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Self

from fulmine_base.errors import InputError

if TYPE_CHECKING:
    from fulmine.readers.photos import CameraInput, Photo
    from fulmine.sensors import AdcInput

RATE_HELP = "The sampling rate of a CSV, .npy or WAV file."
UNIT_HELP = "What 1 means in such a file of EEG: uV, mV, V, or a step such as 0.1uV."


class NoDefaultError(InputError):
    """The application has no input, or no model, of its own."""


@dataclass(frozen=True)
class Source:
    """What the user wants played."""

    path: Path | None = None
    """None for the application's own input."""
    loop: bool = False
    rate_hz: float | None = None
    unit: str | None = None


@dataclass(frozen=True)
class Feed:
    board: Mapping[str, object] = field(default_factory=dict)
    """Entries of the board file, such as the path of what a sensor plays."""
    notes: Sequence[str] = ()
    """What was chosen, changed or skipped, as lines for the user."""
    results: int | None = None
    """How many results one pass gives, if that is known beforehand."""
    photos: Sequence["Photo"] = ()
    """The camera's frame n shows `photos[n % len(photos)]`."""

    @classmethod
    def of_adc(cls, file: Path, adc: "AdcInput", loop: bool, results: int | None = None) -> Self:
        return cls({"adc": file, "adc_loop": loop}, adc.notes, results)

    @classmethod
    def of_camera(cls, camera: "CameraInput", loop: bool, results: int | None = None) -> Self:
        board = {"camera": camera.path, "camera_loop": loop}
        return cls(board, camera.notes, results, camera.photos)
