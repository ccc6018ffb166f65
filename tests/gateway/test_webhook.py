import time
from contextlib import closing

import pytest
from sqlalchemy import select

from fulmine_base.errors import InputError
from fulmine_gateway.features.webhook import Webhook
from fulmine_gateway.payloads.eeg import SYNTHETIC, Montage
from fulmine_gateway.service.stack import Options, serve
from fulmine_gateway.service.workers import repeating
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.schema import alerts
from support.cli import wait_for
from support.feed import Feed, noise
from support.webhook import receiving


@pytest.fixture
def receiver():
    with receiving() as server:
        yield server


def is_settled(archive):
    return archive.row(select(alerts).where(alerts.c.delivered.is_(None))) is None


def test_a_seizure_is_posted_until_it_is_taken(state, receiver):
    receiver.failures = [500]
    with serve(state, Options(webhook=receiver.url)) as stack:
        Feed(stack.archive, "node-1").windows(noise(20), marked=[4, 5, 6, 9])
        wait_for(lambda: is_settled(stack.archive))
    first, second = receiver.posts
    assert first == second
    assert first.items() >= {"kind": "seizure", "device": "node-1", "t_s": 2.25}.items()
    log = (state.logs / "gateway.log").read_text()
    assert "status 500" in log
    assert "secret-path" not in log


def test_two_gateways_post_each_alert_once(feed, receiver):
    for stream in range(12):
        feed.windows(noise(1), marked=[0], stream=stream)
    with (
        closing(Webhook(feed.archive.database, receiver.url)) as one,
        closing(Webhook(feed.archive.database, receiver.url)) as other,
        repeating("one", one.step, 0.05),
        repeating("other", other.step, 0.05),
    ):
        wait_for(lambda: is_settled(feed.archive))
    assert sorted(int(post["stream"], 16) for post in receiver.posts) == list(range(12))


@pytest.mark.parametrize("url", ["localhost/hook", "file:///tmp/hook", "http://", "http://h:x"])
def test_a_bad_url_is_refused(url):
    with pytest.raises(InputError, match="--webhook"):
        Webhook(None, url)


def test_a_restart_keeps_the_hook_until_it_is_turned_off(state, receiver):
    with serve(state, Options(webhook=receiver.url)):
        pass
    with serve(state) as stack:
        Feed(stack.archive, "node-1").windows(noise(1), marked=[0])
        wait_for(lambda: receiver.posts)
    with serve(state, Options(webhook="off")):
        pass
    assert receiver.url not in str(state.remembered())


def test_a_made_up_seizure_reaches_only_a_hook_that_was_named_for_it(state, receiver):
    def seize(stack, stream):
        montage = Montage((f"Cz{SYNTHETIC}",), 1.0, (0.0,))
        feed = Feed(stack.archive, "node-1")
        feed.windows(noise(1, channels=1), marked=[0], stream=stream, montage=montage)

    for stream, webhook in enumerate([receiver.url, None, "off", receiver.url]):
        with serve(state, Options(webhook=webhook)) as stack:
            seize(stack, stream)
            if webhook != "off":
                due = select(alerts).where(alerts.c.due.is_not(None))
                wait_for(lambda: stack.archive.row(due) is None)  # noqa: B023
    posted = [(int(post["stream"], 16), post["synthetic"]) for post in receiver.posts]
    assert posted == [(0, True), (3, True)]


def test_a_slow_hook_gets_an_alert_once(state, receiver):
    receiver.delay_s = 6
    with serve(state, Options(webhook=receiver.url)) as stack:
        Feed(stack.archive, "node-1").windows(noise(1), marked=[0])
        wait_for(lambda: is_settled(stack.archive) or len(receiver.posts) > 1)
    assert len(receiver.posts) == 1


def test_a_trickling_hook_does_not_hold_up_a_stop_and_gets_its_alert_later(state, spawn, receiver):
    receiver.trickling = True
    server = spawn("--webhook", receiver.url)
    with Archive.open(state) as archive:
        Feed(archive, "node-1").windows(noise(1), marked=[0])
        wait_for(lambda: receiver.posts)
        server.terminate()
        assert server.wait(40) == 0  # a try may take longer than this
        receiver.trickling = False
        with serve(state):
            wait_for(lambda: is_settled(archive))


@pytest.mark.parametrize("leap_s", [-(10**7), 10**7])
def test_a_leap_of_the_clock_does_not_end_the_tries(feed, receiver, monkeypatch, leap_s):
    receiver.failures = [500]
    feed.windows(noise(1), marked=[0])
    with closing(Webhook(feed.archive.database, receiver.url)) as hook:
        while not receiver.posts:
            hook.step()
        true = time.time
        monkeypatch.setattr(time, "time", lambda: true() + leap_s)
        wait_for(lambda: hook.step() or is_settled(feed.archive))
