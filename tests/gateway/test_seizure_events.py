"""Which marked windows raise an alert."""

import random

import pytest
from sqlalchemy import select

from fulmine_gateway.features.eeg.recording import Recording, events
from fulmine_gateway.ingest.events import HOLD_OFF_S, Rule, Stretch, join
from fulmine_gateway.payloads import eeg
from fulmine_gateway.storage.schema import alerts
from support.feed import Feed, noise

CODES = noise(400, channels=1)


def found(feed, stream=1):
    """The events' spans, and the alerts' times."""
    stored = feed.archive.stream(feed.name, stream)
    rows = feed.archive.rows(select(alerts).where(alerts.c.stream_id == stored.id))
    return [event[:2] for event in events(feed.archive, stored)], [row.position for row in rows]


@pytest.fixture
def feed(feed):
    return Feed(feed.archive, feed.name, Rule())


def test_an_event_alerts_once_and_as_soon_as_it_is_long_enough(feed):
    marked = range(10, 60)
    feed.windows(CODES, range(25), marked=marked)
    assert found(feed) == ([], [])
    feed.windows(CODES, [25], marked=marked)
    assert found(feed) == ([(5.25, 13.25)], [5.25])
    feed.windows(CODES, range(26, 70), marked=marked)
    assert found(feed) == ([(5.25, 30.25)], [5.25])


def test_a_flicker_is_bridged_but_scattered_marks_do_not_add_up(feed):
    feed.windows(CODES, marked={*range(0, 200, 4), *range(300, 308), *range(310, 318)})
    assert found(feed) == ([(150.25, 159.25)], [150.25])


def test_repeated_frames_do_not_lengthen_an_event(feed):
    for _ in range(3):
        feed.windows(CODES, range(10), marked=range(10))
    assert found(feed) == ([], [])


def test_any_order_and_batching_give_the_events_of_the_whole_recording(feed):
    rng = random.Random(1)
    for stream in range(1, 5):
        starts = rng.sample(range(380), 8)
        marked = {start + n for start in starts for n in range(rng.randrange(20))}
        order = rng.sample(range(400), 400)
        for at in range(0, 400, 50):
            feed.windows(CODES, order[at : at + 50], marked=marked, stream=stream)
        marks = (Stretch.around(128 * index + 128, 128, 256) for index in marked)
        expected = join(Rule().episodes(marks), HOLD_OFF_S)
        assert found(feed, stream)[0] == [event[:2] for event in expected]


@pytest.mark.parametrize(("threshold", "spans"), [(-2, [(0.25, 25.25)]), (1.5, [])])
def test_a_threshold_replaces_the_nodes_verdict(threshold, spans, feed):
    Feed(feed.archive, feed.name, Rule(threshold)).windows(CODES, range(50), marked=range(20))
    assert found(feed)[0] == spans


def test_unusable_windows_are_kept_apart_whatever_their_score(feed):
    lenient = Feed(feed.archive, feed.name, Rule(threshold=-2))
    lenient.windows(CODES, range(40), marked=range(40), flaw=eeg.Flaw.CLIPPED)
    recording = Recording(feed.archive, feed.archive.stream(feed.name, 1))
    assert (recording.unusable(), recording.seizures()) == ([(0.25, 20.25)], [])
    assert found(feed) == ([], [])


def test_a_payload_cannot_be_both_unusable_and_a_seizure():
    payload = bytearray(eeg.encode(CODES[:, :256], score=1))
    payload[1] |= 4
    with pytest.raises(ValueError, match="flags"):
        eeg.read_header(bytes(payload))
