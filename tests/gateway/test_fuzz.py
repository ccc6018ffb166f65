"""Authentic frames with mangled payloads, through every reader that meets them."""

import json
import random
from contextlib import suppress
from itertools import islice

from fulmine_gateway.edf import EdfExport
from fulmine_gateway.errors import InputError
from fulmine_gateway.fleet import summarize
from fulmine_gateway.payloads import eeg, status
from fulmine_gateway.recording import Recording, has_eeg
from support.feed import noise

ODD_VALUES = [None, True, -1, 2**64 - 1, 2**64, 1.5, float("nan"), "\0", "\ud800", "f" * 16, [], {}]


def mangle(rng, payload):
    data = bytearray(payload)
    for _ in range(rng.randint(1, 3)):
        data[rng.randrange(min(len(data), 110))] = rng.choice(
            [0, 1, 0x7F, 0xFF, rng.randrange(256)]
        )
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.1 else data)


def test_mangled_eeg_is_unusable_or_else_readable(feed):
    rng = random.Random(1)
    samples = [eeg.encode(noise(1), score=1, components=count) for count in (0, 2)]
    payloads = [mangle(rng, rng.choice(samples)) for _ in range(250)]
    feed.take(*(feed.frame(0, data, kind=1, stream=n) for n, data in enumerate(payloads)))
    streams = [s for s in feed.archive.streams(feed.name) if has_eeg(feed.archive, s)]
    assert feed.counters.stored == len(payloads)
    assert 0 < len(streams) == len(payloads) - feed.counters.unusable < len(payloads)
    for stream in streams:
        recording = Recording(feed.archive, stream)
        assert recording.read(recording.first, 256).shape == (3, 256)
        with suppress(InputError):
            header, _ = islice(EdfExport(recording), 2)
            assert len(header) == 256 * 5


def test_odd_status_frames_are_unusable_or_else_readable(feed):
    rng = random.Random(2)
    good = status.encode(status.Status(os="zephyr", previous_stream="0" * 16, previous_frames=9))
    payloads = [mangle(rng, good) for _ in range(200)] + [b"", b"\1", b"\1" + b"[" * 100_000]
    for field in status.Status.model_fields:
        base = json.loads(good[1:])
        payloads += [b"\1" + json.dumps(base | {field: odd}).encode() for odd in ODD_VALUES]
    for n, payload in enumerate(payloads):
        frame = feed.frame(0, payload, kind=4, stream=n + 1, time_us=rng.choice([0, 2**64 - 1]))
        assert feed.take(frame) == [0]
        assert summarize(feed.archive, [feed.name])[0].model_dump_json()
    assert 0 < feed.counters.unusable < feed.counters.stored == len(payloads)
