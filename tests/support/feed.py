"""Putting frames into a gateway's database without a broker."""

import json

import numpy as np

from fulmine_gateway.ingest.events import Rule
from fulmine_gateway.ingest.intake import Intake
from fulmine_gateway.ingest.link import Message
from fulmine_gateway.payloads import eeg, face
from support.mqtt_node import make_frame

WINDOW, HOP = 256, 128


def noise(windows, channels=3):
    """ADC codes for this many windows."""
    return np.random.default_rng(1).integers(-2000, 2000, (channels, (windows + 1) * HOP))


class Feed:
    """One enrolled device. Unless there is a `rule`, one marked window is enough for an alert."""

    def __init__(self, archive, name, rule=None):
        self.archive = archive
        self.name = name
        self.device = archive.registry.ensure(name)
        self._intake = Intake(archive.registry, archive.database, rule or Rule(min_length_s=0))

    @property
    def counters(self):
        return self.archive.counters(self.name)

    def frame(self, sequence, payload=b"hello", **fields):
        return make_frame(self.device, sequence, payload, **fields)

    def take(self, *messages):
        """Store one batch. Gives the sequence numbers to acknowledge."""
        settled = self._intake.take([Message(self.name, data) for data in messages])
        return [arrival.header.sequence for arrival in settled]

    def status(self, sequence=0, *, stream=1, time_us=0, **report):
        payload = b"\1" + json.dumps(report).encode()
        self.take(self.frame(sequence, payload, stream=stream, kind=4, time_us=time_us))

    def sightings(self, *seen, first=0):
        self.take(*(self.frame(n, face.encode(s), kind=2) for n, s in enumerate(seen, first)))

    def windows(self, codes, only=None, *, marked=(), stream=1, montage=None, **encoding):
        """Window i of `codes` is frame i."""
        frames = []
        for index in range(codes.shape[1] // HOP - 1) if only is None else only:
            first = index * HOP
            payload = eeg.encode(
                codes[:, first : first + WINDOW],
                montage,
                first_sample=first,
                score=1 if index in marked else -1,
                **encoding,
            )
            frames.append(self.frame(index, payload, stream=stream, kind=1))
        self.take(*frames)
