"""The live connection, and the alerts that must get through it."""

import re
import shutil
import signal
import time
from datetime import datetime

from playwright.sync_api import expect

from fulmine_gateway.storage.archive import Archive
from support.feed import Feed, noise


def seize(feed, stream):
    feed.windows(noise(30), marked=range(30), stream=stream)


def row_of(page, feed):
    return page.get_by_role("row").filter(has=page.get_by_role("link", name=feed.name, exact=True))


def test_the_fleet_follows_its_devices(page, stack, new_feed):
    feed, other = new_feed(), Feed(stack.archive, "door-camera-at-the-north-gate")
    page.visit("")
    row = row_of(page, feed)
    expect(row).to_contain_text("new")
    feed.status(os="zephyr", emulator="qemu", power_mw=0.12345)
    expect(row).to_contain_text("ZephyrQEMU")
    expect(row.get_by_text("0.123 mW")).to_be_in_viewport(ratio=1)
    page.get_by_label("Filter").fill("zephyr")
    expect(row_of(page, other)).to_have_count(0)
    page.use(row.get_by_role("link"))
    expect(page.get_by_role("heading", level=1)).to_have_text(feed.name)


def test_no_alert_is_missed_and_each_shows_until_it_is_acknowledged(page, new_window, new_feed):
    feed = new_feed()
    page.clock.install()
    page.visit("")
    page.expect_connection("connected")
    page.set_hidden(True)
    seize(feed, 1)
    page.clock.fast_forward(15_000)
    expect(page.page).to_have_title("(1) Fleet · Fulmine")
    page.set_hidden(False)
    expect(row_of(page, feed)).to_contain_text("1 alert")

    page.context.set_offline(True)
    page.evaluate("window.stop()")  # going offline spares open connections
    page.expect_connection("no answer")
    seize(feed, 2)
    page.context.set_offline(False)
    expect(row_of(page, feed)).to_contain_text("2 alerts")

    page.use(page.button("Acknowledge", page.card("Open alerts")))
    expect(row_of(page, feed)).to_contain_text("1 alert")
    other = new_window()
    other.visit("alerts?open")
    other.use(other.button("Acknowledge", other.card("Not acknowledged")))
    expect(other.card("Not acknowledged")).to_contain_text("No alerts")
    expect(row_of(page, feed)).not_to_contain_text("alert")
    expect(page.card("Open alerts")).to_be_empty()


def test_a_list_of_alerts_holds_still_but_keeps_none_that_is_acknowledged(page, new_feed):
    feed = new_feed()
    for stream in range(1, 53):
        feed.windows(noise(1), marked=[0], stream=stream)
    page.visit("alerts?open")
    alerts = page.card("Not acknowledged")
    page.use("Acknowledge these 50")
    expect(alerts.get_by_role("link")).to_have_count(2)

    first = page.button("Acknowledge", alerts).first
    page.aim_at(first)
    seize(feed, 53)
    expect(page.button("Show new")).to_be_visible()
    page.use(first)
    expect(alerts.locator(f"a[href*='{2:016x}']")).to_have_count(0)
    expect(alerts.locator(f"a[href*='{1:016x}']")).to_be_visible()


def test_a_device_that_is_enrolled_later_appears_on_its_page(page, stack):
    name = f"late-{page.manner}"
    page.visit(f"devices/{name}")
    expect(page.locator("main")).to_contain_text("No device named")
    Feed(stack.archive, name)
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def test_a_hung_gateway_is_noticed_and_so_is_its_return(new_window, state, spawn):
    server = spawn()
    with Archive.open(state) as archive:
        feed = Feed(archive, "node-1")
        page = new_window(state.endpoints(), log_in=True)
        page.clock.install()
        page.visit("")
        expect(row_of(page, feed)).to_contain_text("new")
        server.send_signal(signal.SIGSTOP)
        page.clock.fast_forward(11_000)
        page.expect_connection("no answer")
        expect(page.get_by_role("alert")).to_contain_text(re.compile(r"since .*\d\d:\d\d:\d\d"))
        expect(row_of(page, feed)).to_contain_text("unknown")
        page.clock.fast_forward(45_000)
        seize(feed, 1)
        server.send_signal(signal.SIGCONT)
        expect(page.card("Open alerts")).to_contain_text("node-1")
        page.expect_connection("connected")
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_silent_node_says_since_when_whatever_the_browsers_clock(
    page, api, new_feed, monkeypatch
):
    feed, now = new_feed(), time.time
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: now() - 55)
        feed.status()
    last = datetime.fromisoformat(api.get(f"devices/{feed.name}").json()["last_seen"])
    since = re.compile(rf"silent since .*{last:%H:%M:%S} \((\d{{2,3}} s|\d min)\)")
    page.clock.install(time=now() + 3600)
    page.visit("")
    expect(row_of(page, feed).get_by_text(since)).to_be_visible()
    page.visit(f"devices/{feed.name}")
    expect(page.get_by_role("heading", level=1)).to_have_text(feed.name)
    expect(page.get_by_text(since)).to_be_visible()


def test_a_full_disk_and_a_list_that_does_not_load_are_told_of(page, monkeypatch):
    usage = shutil.disk_usage
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: usage(path)._replace(free=0))
        page.visit("")
        expect(page.get_by_role("alert")).to_contain_text("the disk is full")
    expect(page.get_by_role("alert")).to_have_count(0)

    page.route(re.compile("v1/rollouts"), lambda route: route.fulfill(status=502, body="<html>"))
    page.visit("updates")
    expect(page.get_by_role("alert")).to_contain_text("not up to date. The gateway could not")
    page.unroute_all()
    expect(page.get_by_role("alert")).to_have_count(0)
