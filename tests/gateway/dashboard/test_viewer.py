"""The EEG viewer."""

import re
from datetime import datetime

import pyedflib
from playwright.sync_api import expect

from fulmine_gateway.ingest.events import Rule
from fulmine_gateway.payloads.eeg import Flaw
from support.feed import Feed, noise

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


CODES = noise(239) // 10
SEIZURE = range(60, 100)  # from 30.25 s to 50.25 s


def await_paint(page, share, *where):
    page.wait_for_function(f"args => ({PAINTED})(args) > {share}", arg=list(where))


def await_traces(page):
    await_paint(page, 0.02, ".traces", 0.2, 0.9, False)


def open_alert(page):
    page.use(page.card("Alerts").get_by_role("link"))
    page.expect_view("0:2[79] to")
    expect(page.locator(".traces")).to_be_in_viewport(ratio=0.8)


def test_traces_scroll_live_and_seizures_and_unusable_spans_are_marked(page, new_feed):
    feed = new_feed()
    feed.windows(CODES, range(39))
    page.visit(f"devices/{feed.name}")
    page.expect_view(".* to 0:20")
    await_traces(page)
    assert page.evaluate(PAINTED, [".timeline", 0, 1, True]) == 0

    feed.windows(CODES, range(39, 112), marked=SEIZURE)
    feed.windows(CODES, range(112, 119), flaw=Flaw.FLAT)
    page.expect_view(".* to 1:00")
    expect(page.card("EEG").get_by_text("unusable")).to_be_visible()
    await_paint(page, 0, ".traces", 0.9, 0.93, True)
    await_paint(page, 0.5, ".timeline", 0.62, 0.8, True)
    assert page.evaluate(PAINTED, [".timeline", 0.1, 0.45, True]) == 0
    open_alert(page)
    expect(page.card("EEG").get_by_text("seizure", exact=True)).to_be_visible()
    expect(page.card("EEG").get_by_text("unusable")).to_be_hidden()


def test_marks_too_short_for_an_alert_are_not_called_a_seizure(page, stack, new_feed):
    feed = Feed(stack.archive, new_feed().name, Rule())
    feed.windows(CODES, range(39), marked=[35, 36])
    page.visit(f"devices/{feed.name}")
    expect(page.card("EEG")).to_contain_text("marked, no alert")
    expect(page.button("Next seizure")).to_be_disabled()
    expect(page.button("This seizure")).to_have_count(0)


def test_zooming_and_panning(page, new_feed):
    feed = new_feed()
    feed.windows(CODES, marked=SEIZURE)
    page.visit(f"devices/{feed.name}")
    for _ in range(2 if page.manner == "phone" else 1):
        page.use("Zoom out")
    page.expect_view("1:40 to 2:00")
    page.locator(".traces").press("ArrowLeft")
    page.expect_view("1:35 to 1:55")
    expect(page.button("Live")).to_have_attribute("aria-pressed", "false")
    page.locator(".timeline").click(position={"x": 63, "y": 10})
    page.expect_view("0:00 to 0:20")
    box = page.locator(".traces").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] - 50)
    page.mouse.down()
    page.mouse.move(box["x"] + (box["width"] + 62) * 0.49, box["y"] + box["height"] - 50)
    page.mouse.up()
    page.expect_view("0:10 to 0:30")
    page.locator(".traces").press("Home")
    page.use("Next seizure")
    page.expect_view("0:25 to 0:45")
    page.use("Live")
    page.expect_view("1:40 to 2:00")


def test_live_follows_a_restart_and_a_reviewer_keeps_their_place(page, new_feed):
    feed, first, second, third = new_feed(), *(digit << 60 for digit in (1, 2, 3))
    feed.windows(CODES, range(119), marked=SEIZURE, stream=first)
    page.visit(f"devices/{feed.name}")
    open_alert(page)
    page.use("Live")
    feed.status(99, stream=second)
    expect(page.card("EEG")).to_contain_text("a newer stream, with no EEG so far")
    feed.windows(CODES, range(59), stream=second)
    expect(page.card("EEG")).to_contain_text("Stream 20000000")
    page.expect_view(".* to 0:30")

    page.use("Zoom in")
    page.use("Larger traces")
    page.locator(".traces").press("Home")
    page.expect_view("0:00 to 0:0[25]")
    feed.windows(CODES, range(79), stream=third)
    page.wait_for_url(re.compile("stream=2.*gain=200"))
    for _ in range(2):
        expect(page.card("EEG")).to_contain_text(re.compile("200 µV.*Stream 20.*a newer stream"))
        page.expect_view("0:00 to 0:0[25]")
        page.reload()
    page.use("Live")
    expect(page.card("EEG")).to_contain_text(re.compile("200 µV.*Stream 30"))


def test_an_alert_has_a_clock_time_opens_twice_and_keeps_its_onset_in_view(page, api, new_feed):
    feed = new_feed()
    feed.status(1000, time_us=3600 * 10**6)
    feed.windows(CODES, marked=SEIZURE)
    began = datetime.fromisoformat(
        api.get(f"devices/{feed.name}/streams").json()["streams"][0]["started"]
    )
    onset = datetime.fromtimestamp(began.timestamp() + 30.25, began.tzinfo)
    page.visit(f"devices/{feed.name}")
    expect(page.card("EEG")).to_contain_text(re.compile(f"began .*{began:%H:%M:%S}"))
    expect(page.card("Alerts").get_by_role("link")).to_contain_text(f"{onset:%H:%M:%S}")
    for _ in range(2):
        open_alert(page)
        page.locator(".traces").press("Home")
        page.expect_view("0:00")
    open_alert(page)
    for _ in range(4):
        page.use("Zoom in")
    page.expect_view("0:30 to 0:31")


def test_the_seizure_the_view_or_the_whole_stream_is_exported(page, new_feed):
    def exported(part):
        with pyedflib.EdfReader(str(page.download(part))) as file:
            return file.file_duration, file.readSignal(0)[:256].round().tolist()

    feed = new_feed()
    feed.windows(CODES, marked=SEIZURE)
    page.visit(f"devices/{feed.name}?stream={1:016x}&t=30&span=8")
    page.expect_view("0:28 to 0:36")
    for part, start_s, length_s in (
        ("This seizure", 30.25, 20),
        ("Span in view", 28, 8),
        ("Whole stream", 0, 120),
    ):
        assert exported(part) == (length_s, CODES[0, int(start_s * 256) :][:256].tolist())


def test_samples_that_fail_to_load_are_told_of_and_tried_again(page, new_feed):
    feed = new_feed()
    feed.windows(CODES, range(39))
    page.route(re.compile(r"eeg/samples\?"), lambda route: route.abort())
    page.visit(f"devices/{feed.name}")
    expect(page.card("EEG")).to_contain_text("Some samples are not loaded")
    page.unroute_all()
    expect(page.card("EEG")).not_to_contain_text("not loaded")
    await_traces(page)
