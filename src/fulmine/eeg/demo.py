"""Seizure detection: a recording goes into the ADC, and a frame comes out for each window."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from fulmine import eeg, model
from fulmine.feed import Feed, Source
from fulmine.sensors import AdcInput
from fulmine_gateway.client.frames import Kind, read_header

MODEL_KIND = model.Kind.EEG
FRAME_KIND: int = Kind.EEG
PAYLOADS: Sequence[str] = ("components", "raw")
RESULTS = "windows"

_SPANS_SHOWN = 5


def takes(path: Path) -> bool:
    return path.suffix.lower() in (".edf", ".bdf", ".rec")


def feed(source: Source, scratch: Path) -> Feed:
    file = scratch / "input.adc"
    adc = write_adc(source, file)
    return Feed.of_adc(file, adc, source.loop, adc.windows)


def write_adc(source: Source, target: Path) -> AdcInput:
    from fulmine.eeg import recording, synthetic

    if source.path is None:
        return synthetic.recording().write_adc(target)
    file = recording.open_file(source.path, source.rate_hz, source.unit)
    return recording.recording_of(file).write_adc(target)


def default_model() -> Path:
    return eeg.GENERAL_MODEL


def results(payload: bytes, feed: Feed) -> list[dict[str, Any]]:
    header = read_header(payload)
    verdict = {"seizure": header.seizure, "score": header.score, "usable": header.usable}
    return [{"t_s": header.centre_s, **verdict}]


def summary(results: Sequence[Mapping[str, Any]]) -> str:
    runs = [list(run) for seizure, run in groupby(results, lambda w: w["seizure"]) if seizure]
    unusable = sum(not window["usable"] for window in results)
    count = f"{len(results)} ({unusable} unusable)" if unusable else len(results)
    if not runs:
        return f"Windows: {count}, with a seizure in none."
    spans = [f"{run[0]['t_s']:g} to {run[-1]['t_s']:g} s" for run in runs[:_SPANS_SHOWN]]
    if len(runs) > _SPANS_SHOWN:
        spans.append(f"and {len(runs) - _SPANS_SHOWN} more spans")
    return f"Windows: {count}, with a seizure in {sum(map(len, runs))}: {', '.join(spans)}."
