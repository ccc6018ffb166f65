"""Keyword spotting: sound goes into the ADC, and a frame of labels comes out for each utterance."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fulmine import model
from fulmine.feed import Feed, NoDefaultError, Source
from fulmine_base.errors import InputError
from fulmine_gateway.client.frames import Kind, decode_label

MODEL_KIND = model.Kind.NETWORK
FRAME_KIND: int = Kind.LABEL
PAYLOADS: Sequence[str] = ()
RESULTS = "keywords"

_FRAMES_PER_SECOND = 10
_SHOWN = 10


class _Speech(Feed):
    """Other applications send labels too."""


def takes(path: Path) -> bool:
    """For an unknown firmware, a WAV file plays as it is."""
    return False


def feed(source: Source, scratch: Path) -> Feed:
    if source.path is None:
        raise NoDefaultError("the keyword sample has no sound of its own: give --input WORD.wav")
    if source.unit:
        raise InputError("--unit is for EEG, and the keyword sample takes sound")

    from fulmine.keywords import sound

    file = scratch / "input.adc"
    return _Speech.of_adc(file, sound.write_adc(source.path, file, source.rate_hz), source.loop)


def default_model() -> Path:
    raise NoDefaultError(
        "the keyword sample has no network of its own: give --model, such as what "
        "`fulmine nn compile` makes of MLPerf Tiny's keyword spotter"
    )


def results(payload: bytes, feed: Feed) -> list[dict[str, Any]]:
    if not isinstance(feed, _Speech):
        return []
    verdict = decode_label(payload)
    return [{"t_s": verdict.frame / _FRAMES_PER_SECOND, **verdict.ranking()}]


def summary(results: Sequence[Mapping[str, Any]]) -> str:
    heard = [f"{each['names'][0] or each['top'][0]} at {each['t_s']:g} s" for each in results]
    more = f" and {len(heard) - _SHOWN} more" if len(heard) > _SHOWN else ""
    return f"Heard: {', '.join(heard[:_SHOWN]) or 'nothing'}{more}."
