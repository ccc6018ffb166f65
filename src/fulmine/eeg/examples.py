"""A labelled recording as the node would see it, for training and for evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fulmine.eeg import HOP, RATE_HZ, WINDOW
from fulmine.eeg.decoys import decoys
from fulmine.eeg.features import BANDS, analyse, windows
from fulmine.eeg.labels.events import Interval
from fulmine.eeg.recording import Recording

_MAX_DECOY_SOURCES = 500


@dataclass(frozen=True, eq=False)
class Examples:
    """A recording's windows. One counts as seizure if its centre lies in a seizure."""

    recording: Recording
    seizures: Sequence[Interval]
    indices: NDArray[np.intp]  # among all windows of the recording, also those that span a gap
    centres_s: NDArray[np.float64]
    features: NDArray[np.float64]
    usable: NDArray[np.bool_]
    seizure: NDArray[np.bool_]

    @classmethod
    def of(cls, recording: Recording, seizures: Sequence[Interval]) -> Self:
        features, usable = analyse(windows(recording.blocks()))
        whole, starts = recording.window_starts((len(features) - 1) * HOP + WINDOW)
        centres_s = (starts + WINDOW / 2) / RATE_HZ
        seizure = np.zeros(len(whole), bool)
        for start_s, end_s in seizures:
            seizure |= (centres_s >= start_s) & (centres_s < end_s)
        return cls(recording, seizures, whole, centres_s, features[whole], usable[whole], seizure)

    @property
    def channels(self) -> int:
        return len(self.recording.labels)

    @property
    def ictal(self) -> NDArray[np.bool_]:
        """The usable windows in a seizure."""
        return self.usable & self.seizure

    @property
    def calm(self) -> NDArray[np.bool_]:
        """The usable windows outside seizures."""
        return self.usable & ~self.seizure

    @cached_property
    def decoy_bands(self) -> NDArray[np.float64]:
        """The features of decoys made from calm windows, which reads the recording again."""
        calm = self.indices[self.calm]
        if not len(calm):
            return np.empty((0, BANDS))
        wanted, first, sources = calm[:: -(-len(calm) // _MAX_DECOY_SOURCES)], 0, []
        for batch in windows(self.recording.blocks()):
            sources.append(batch[wanted[(wanted >= first) & (wanted < first + len(batch))] - first])
            first += len(batch)
        features, usable = analyse([decoys(np.concatenate(sources))])
        return features[usable, 0]
