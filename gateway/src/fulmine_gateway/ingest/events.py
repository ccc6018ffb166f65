"""Which marked windows of EEG make an event, and so raise an alert."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from fulmine_base.errors import InputError

# Marks this close together are one episode: a verdict may flicker, or a frame be lost.
BRIDGE_S = 1.0
# Episodes this close together are one event, with one alert.
HOLD_OFF_S = 30.0


class Stretch(NamedTuple):
    """A part of a recording, of which windows of some kind cover `covered_s`."""

    start_s: float
    end_s: float
    covered_s: float

    @classmethod
    def around(cls, centre: float, hop: int, rate_hz: float) -> Self:
        """A window stands for one hop around its central sample, so neighbours meet exactly."""
        return cls((centre - hop / 2) / rate_hz, (centre + hop / 2) / rate_hz, hop / rate_hz)

    def as_event(self) -> dict[str, float]:
        return {"onset_s": self.start_s, "duration_s": self.end_s - self.start_s}


def join(stretches: Iterable[Stretch], reach_s: float = 0) -> list[Stretch]:
    """In order, with those that are at most `reach_s` apart as one."""
    joined: list[Stretch] = []
    for stretch in sorted(stretches):
        if joined and stretch.start_s <= joined[-1].end_s + reach_s:
            start_s, end_s, covered_s = joined[-1]
            joined[-1] = Stretch(start_s, max(end_s, stretch.end_s), covered_s + stretch.covered_s)
        else:
            joined.append(stretch)
    return joined


@dataclass(frozen=True)
class Rule:
    threshold: float = 0.0  # the score above which a usable window is marked
    # Ten seconds make an electrographic seizure, and the general detector takes two to respond.
    min_length_s: float = 8.0

    def __post_init__(self) -> None:
        if not math.isfinite(self.threshold):
            raise InputError("--seizure-threshold needs a number, such as 0.5")
        if not 0 <= self.min_length_s < math.inf:
            raise InputError("--seizure-length needs a number of seconds, from 0")

    def is_long(self, episode: Stretch) -> bool:
        return episode.covered_s >= self.min_length_s

    def episodes(self, marks: Iterable[Stretch]) -> list[Stretch]:
        """Those that are long enough, in a whole recording."""
        return list(filter(self.is_long, join(marks, BRIDGE_S)))
