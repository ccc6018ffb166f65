"""The host's side of each sample application, by the name of its sample."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from fulmine import model
from fulmine.feed import Feed, Source
from fulmine_base.errors import InputError

NAMES = ("aerial", "eeg", "face", "keywords")


class Demo(Protocol):
    MODEL_KIND: model.Kind
    FRAME_KIND: int
    PAYLOADS: Sequence[str]
    """The values that `--payload` may have."""
    RESULTS: str
    """The report's key for what `results` gives, such as `windows`."""

    def takes(self, path: Path) -> bool:
        """Whether `fulmine run --input` should treat this path as this application's input."""

    def feed(self, source: Source, scratch: Path) -> Feed:
        """Check and convert the input."""

    def default_model(self) -> Path:
        """The model to use without `--model`. It is asked for after the inputs are checked.

        NoDefaultError says that there is none.
        """

    def results(self, payload: bytes, feed: Feed) -> list[dict[str, Any]]:
        """The report's entries for one payload. ValueError says that it is unusable."""

    def summary(self, results: Sequence[Mapping[str, Any]]) -> str:
        """One line about those entries."""


def demo(name: str) -> Demo:
    from fulmine.eeg import demo as eeg
    from fulmine.face import demo as face
    from fulmine.keywords import demo as keywords
    from fulmine.nn import demo as aerial

    if name not in NAMES:
        raise InputError(f"no demo is called {name!r}; there are: {', '.join(NAMES)}")
    demos: dict[str, Demo] = {"aerial": aerial, "eeg": eeg, "face": face, "keywords": keywords}
    return demos[name]
