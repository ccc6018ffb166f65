"""Scoring a detector's alerts by events, as in "SzCORE: Seizure Community Open-Source Research
Evaluation framework for the validation of electroencephalography-based automated seizure detection
algorithms" by Dan et al.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, Self

import numpy as np
from timescoring.annotations import Annotation
from timescoring.scoring import EventScoring

from fulmine.eeg import HOP, RATE_HZ, WINDOW
from fulmine.eeg.detector import Detector
from fulmine.eeg.examples import Examples
from fulmine_gateway.client.events import HOLD_OFF_S, Rule, Stretch, join

_SZCORE = EventScoring.Parameters()
_SCORING_HZ = 10
_DAY_S = 86_400


@dataclass(frozen=True)
class Outcome:
    """What a detector made of one recording."""

    examples: Examples
    events: list[Stretch]
    seizures: int
    detected: int
    false_alarms: int
    latencies_s: list[tuple[float, float]]  # from a seizure's onset to its event's, and its alert

    @classmethod
    def of(cls, examples: Examples, detector: Detector, rule: Rule) -> Self:
        scores = detector.scores(examples.features, examples.usable)
        centres_s = examples.centres_s[examples.usable & (scores > rule.threshold)]
        marks = [Stretch.around(centre * RATE_HZ, HOP, RATE_HZ) for centre in centres_s.tolist()]
        episodes = rule.episodes(marks)
        events = join(episodes, HOLD_OFF_S)

        length = math.ceil((examples.centres_s[-1] + WINDOW / 2 / RATE_HZ) * _SCORING_HZ)
        scoring = EventScoring(
            Annotation(sorted(examples.seizures), _SCORING_HZ, length),
            Annotation([(event.start_s, event.end_s) for event in events], _SCORING_HZ, length),
            _SZCORE,
        )
        # An alert goes out when the window that completes the length has been sampled.
        needed = max(math.ceil(rule.min_length_s * RATE_HZ / HOP), 1)
        latencies_s = []
        for onset_s, event in _detections(examples, events):
            last = centres_s[np.searchsorted(centres_s, event.start_s) + needed - 1]
            alert_s = float(last) + WINDOW / 2 / RATE_HZ
            latencies_s.append((event.start_s - onset_s, alert_s - onset_s))
        return cls(examples, events, scoring.refTrue, scoring.tp, scoring.fp, latencies_s)

    @property
    def recorded_s(self) -> float:
        return ((len(self.examples.usable) - 1) * HOP + WINDOW) / RATE_HZ


def _detections(examples: Examples, events: Sequence[Stretch]) -> Iterator[tuple[float, Stretch]]:
    """The onset of each seizure that was found, with the first event that is near enough."""
    seizures = (Stretch(start_s, end_s, 0) for start_s, end_s in examples.seizures)
    for start_s, end_s, _ in join(seizures, _SZCORE.minDurationBetweenEvents):
        from_s, to_s = start_s - _SZCORE.toleranceStart, end_s + _SZCORE.toleranceEnd
        if event := next((e for e in events if e.end_s > from_s and e.start_s < to_s), None):
            yield start_s, event


def figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Over these recordings together. A ratio of nothing is None."""
    seizures = sum(outcome.seizures for outcome in outcomes)
    detected = sum(outcome.detected for outcome in outcomes)
    false_alarms = sum(outcome.false_alarms for outcome in outcomes)
    recorded_s = sum(outcome.recorded_s for outcome in outcomes)
    latencies_s = [pair for outcome in outcomes for pair in outcome.latencies_s]
    unusable = sum(int((~outcome.examples.usable).sum()) for outcome in outcomes)

    def ratio(part: float, whole: float) -> float | None:
        return part / whole if whole else None

    return {
        "sensitivity": ratio(detected, seizures),
        "precision": ratio(detected, detected + false_alarms),
        "f1": ratio(2 * detected, detected + false_alarms + seizures),
        "false_alarms_per_day": ratio(false_alarms * _DAY_S, recorded_s),
        "latency_s": median(onset for onset, _ in latencies_s) if latencies_s else None,
        "alert_latency_s": median(alert for _, alert in latencies_s) if latencies_s else None,
        "seizures": seizures,
        "detected": detected,
        "false_alarms": false_alarms,
        "recorded_s": recorded_s,
        "unusable_s": unusable * HOP / RATE_HZ,
    }
