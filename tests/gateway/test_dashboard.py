"""The dashboard in Chromium."""

import json
import re

import pyedflib
import pytest
from playwright.sync_api import expect

from fulmine_gateway.payloads import eeg
from support.feed import noise

pytestmark = pytest.mark.slow

# The share of a canvas's pixels, in a strip given as fractions of its width, that pass a test.
PAINTED = """([selector, from, to, isRed]) => {
  const canvas = document.querySelector(selector);
  if (!canvas) return 0;
  const [left, width] = [canvas.width * from, canvas.width * (to - from)];
  const { data } = canvas.getContext("2d").getImageData(left, 0, width, canvas.height);
  let hits = 0;
  for (let at = 0; at < data.length; at += 4) {
    const [red, , blue, alpha] = data.subarray(at, at + 4);
    hits += alpha > 128 && (isRed ? red > blue + 80 : blue > red + 40);
  }
  return hits / (data.length / 4);
}"""


def view(page, text):
    expect(page.locator(".traces")).to_have_attribute("aria-label", re.compile(f"^EEG from {text}"))


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path()


def test_logging_out_and_in(page, stack):
    page.visit("")
    page.get_by_role("button", name="Log out").click()
    page.get_by_label("Token").fill(stack.endpoints.token)
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_role("status").first).to_have_text("connected")


def test_the_fleet_follows_its_devices(page, new_feed):
    feed, other = new_feed(), new_feed()
    page.visit("")
    row = page.get_by_role("row").filter(has=page.get_by_role("link", name=feed.name, exact=True))
    expect(row).to_contain_text("new")
    feed.status(os="zephyr", emulator="qemu")
    expect(row).to_contain_text(re.compile("(streaming|idle)ZephyrQEMU"))
    page.get_by_label("Filter").fill("zephyr")
    expect(page.get_by_role("link", name=other.name, exact=True)).to_have_count(0)
    row.get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(feed.name)


def test_traces_scroll_live_and_a_seizure_is_marked_and_alerted(page, new_feed):
    feed, codes = new_feed(), noise(119) // 10
    feed.windows(codes, range(39))
    page.visit(f"devices/{feed.name}")
    view(page, "0:10 to 0:20")
    page.wait_for_function(f"args => ({PAINTED})(args) > 0.02", arg=[".traces", 0.2, 0.9, False])
    assert page.evaluate(PAINTED, [".timeline", 0, 1, True]) == 0

    feed.windows(codes, range(39, 119), marked=range(60, 90))
    view(page, "0:50 to 1:00")
    assert page.evaluate(PAINTED, [".timeline", 0.56, 0.72, True]) > 0.5
    assert page.evaluate(PAINTED, [".timeline", 0.1, 0.45, True]) == 0
    page.get_by_role("region", name="Alerts").get_by_role("link").click()
    view(page, "0:27 to 0:37")
    expect(
        page.get_by_role("region", name="EEG").get_by_text("seizure", exact=True)
    ).to_be_visible()


def test_zooming_panning_and_export(page, new_feed):
    feed = new_feed()
    feed.windows(noise(239) // 10, marked=range(40, 50))
    page.visit(f"devices/{feed.name}")
    page.get_by_role("button", name="Zoom out").click()
    view(page, "1:40 to 2:00")
    page.locator(".traces").press("ArrowLeft")
    view(page, "1:35 to 1:55")
    expect(page.get_by_role("button", name="Live")).to_have_attribute("aria-pressed", "false")
    page.locator(".timeline").click(position={"x": 63, "y": 10})
    view(page, "0:00 to 0:20")
    box = page.locator(".traces").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 10, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 50)
    page.mouse.up()
    view(page, "0:10 to 0:30")
    page.get_by_role("button", name="Next seizure").click()
    view(page, "0:15 to 0:35")
    page.get_by_role("button", name="Live").click()
    view(page, "1:40 to 2:00")
    with pyedflib.EdfReader(str(download(page, page.get_by_text("Export EDF")))) as file:
        assert file.file_duration == 120


def test_rejected_missing_and_opaque_frames(page, new_feed):
    feed = new_feed()
    feed.take(*(feed.frame(n, b"old") for n in range(5)), feed.frame(2**64 - 1, b"newest"), b"junk")
    page.visit(f"devices/{feed.name}")
    expect(page.get_by_role("region", name="Rejected")).to_contain_text("Not a frame")
    expect(page.get_by_role("region", name="Streams")).to_contain_text(f"5–{2**64 - 2}")
    opaque = page.get_by_role("region", name="Opaque frames")
    assert download(page, opaque.get_by_role("link").first).read_bytes() == b"newest"
    opaque.get_by_role("button", name="Older").click()
    expect(opaque.get_by_role("link")).to_have_count(1)


def test_text_from_a_device_stays_text(page, new_feed):
    feed, markup = new_feed(), "<img src=x onerror=alert(1)>"
    feed.windows(noise(2, 1), montage=eeg.Montage(('"><b id=x>',), 1, (0,)))
    feed.status(9, os=markup, emulator="__proto__", name="</td><b id=x>", version=markup)
    for path in ("", f"devices/{feed.name}"):
        page.visit(path)
        expect(page.locator("main")).to_contain_text(f"</td><b id=x> {markup}")
        assert page.locator("main img, #x").count() == 0
    view(page, '.* of "><b id=x>')
    assert page.locator("#x").count() == 0


def test_rotating_and_revoking(page, new_feed):
    feed = new_feed()
    page.on("dialog", lambda dialog: dialog.accept())
    page.visit(f"devices/{feed.name}")
    saved = download(page, page.get_by_role("button", name="Rotate keys"))
    assert json.loads(saved.read_text()) == feed.archive.registry.device_file(feed.name)
    page.get_by_role("button", name="Retire old keys").click()
    expect(page.get_by_role("region", name="Keys")).to_contain_text("One key set")
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("revoked", exact=True)).to_be_visible()


def test_nothing_is_wider_than_a_phone(page, new_feed):
    feed = new_feed()
    feed.windows(noise(40, 23), marked=[5])
    feed.status(2**64 - 1, os="w" * 128)
    page.set_viewport_size({"width": 360, "height": 740})
    for path, last in (("", "table"), ("alerts", "table"), (f"devices/{feed.name}", ".traces")):
        page.visit(path)
        expect(page.locator(last)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for tab in page.get_by_role("navigation").get_by_role("link").all():
        expect(tab).to_be_in_viewport(ratio=1)
