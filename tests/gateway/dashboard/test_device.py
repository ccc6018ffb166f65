"""A device's page: its frames, cost, commands and keys."""

import json
import re

from playwright.sync_api import expect

from fulmine_gateway.payloads import eeg, label
from fulmine_gateway.wire.frame import Kind
from support.cli import wait_for
from support.feed import noise
from support.mqtt_node import open_frame


def test_rejected_missing_opaque_and_label_frames(page, new_feed):
    feed = new_feed()
    verdict = label.Verdict(7, 1, (label.Label(1, 0.75, "<i>cat</i>"), label.Label(9, 0.25, "")))
    feed.take(feed.frame(0, label.encode(verdict), kind=Kind.LABEL, stream=2))
    feed.take(*(feed.frame(n, b"old") for n in range(5)), feed.frame(2**64 - 1, b"newest"), b"junk")
    page.visit(f"devices/{feed.name}")
    expect(page.card("Labels")).to_contain_text("7<i>cat</i>75%Class 9 25%")
    expect(page.card("Rejected")).to_contain_text("Not a frame")
    expect(page.card("Streams")).to_contain_text(f"5–{2**64 - 2}")
    opaque = page.card("Opaque frames")
    assert page.download(page.button("Download", opaque).first).read_bytes() == b"newest"
    page.use(page.button("Older", opaque))
    expect(page.button("Download", opaque)).to_have_count(1)


def test_text_from_a_device_stays_text(page, new_feed):
    feed, markup = new_feed(), "<img src=x onerror=alert(1)>"
    feed.windows(noise(2, 1), montage=eeg.Montage(('"><b id=x>',), 1, (0,)))
    feed.status(8, modelled_s=0, energy_uj=0)
    cost = {"modelled_s": 60, "energy_uj": 9, "regions_uj": {markup: 1, "__proto__": 2}}
    feed.status(9, os="w" * 128, emulator="__proto__", name="</td><b id=x>", version=markup, **cost)
    for path in ("", f"devices/{feed.name}"):
        page.visit(path)
        expect(page.locator("main")).to_contain_text(f"</td><b id=x> {markup}")
        page.check_width()
    page.expect_view('.* of "><b id=x>')
    expect(page.card("Power")).to_contain_text(markup)
    assert page.locator("main img, #x").count() == 0


def test_power_is_drawn_by_region_with_battery_life(page, new_feed):
    def report(minute, svm_uj):
        regions = {"svm": svm_uj, "idle": 6000 * minute}
        cost = {"modelled_s": 60 * minute, "energy_uj": svm_uj + 12_000 * minute}
        feed.status(minute, time_us=minute * 60 * 10**6, regions_uj=regions, **cost)

    feed = new_feed()
    report(0, 0)
    page.visit(f"devices/{feed.name}")
    power = page.card("Power")
    expect(power).to_contain_text("has run a minute")
    report(1, 48_000)
    expect(power).to_contain_text("Mean over 60 s, with start-up")
    report(2, 66_000)
    report(3, 144_000)
    # After start-up come 120 mJ in 120 s, and 220 mAh at 3 V are 660 mWh.
    expect(power.locator(".tile")).to_have_text(["1 mWMean over 2 min", "27.5 daysBattery life"])
    expect(power.get_by_role("row")).to_have_text(
        ["RegionmWmJShare", "svm0.89680%", "idle0.11210%", "other0.11210%"]
    )
    expect(power.get_by_role("img")).to_have_accessible_name(re.compile("up to 1.5 mW"))
    heights = power.locator("rect.series-0").evaluate_all(
        "all => all.map(r => r.height.baseVal.value)"
    )
    assert [round(height * 1.5) for height in heights] == [1300, 300, 800]
    page.get_by_label("Cell, mAh").fill("440")
    expect(power).to_contain_text("55 days")


def test_a_command_is_sent_and_shows_when_it_was_taken(page, new_node, new_feed):
    feed = new_feed()
    node = new_node(feed.device)
    page.visit(f"devices/{feed.name}")
    page.get_by_label("Kind").fill("200")
    page.get_by_role("combobox").select_option("Hex")
    page.get_by_label("Body").fill("01 f")
    page.use("Send")
    page.expect_outcome("failure", "two digits for each byte")
    page.get_by_label("Body").fill("01 FF")
    page.use("Send")
    expect(page.card("Commands").get_by_role("row").last).to_contain_text("waiting")

    kind, payload = open_frame(feed.device, wait_for(lambda: node.heard)[0][1])
    assert (kind, payload[9:]) == (200, b"\x01\xff")
    feed.status(command_counter=int.from_bytes(payload[1:9], "little"))
    expect(page.card("Commands")).to_contain_text(re.compile(r"taken at .*\d\d:\d\d:\d\d"))
    expect(page.get_by_text("no handler for commands")).to_be_hidden()
    feed.status(1, takes_commands=False)
    expect(page.get_by_text("no handler for commands")).to_be_visible()


def test_keys_in_use_are_guarded_and_a_revocation_can_be_undone(page, new_feed):
    def take_keys(control):
        feed.device = json.loads(page.download(control).read_text())
        assert feed.device == feed.archive.registry.device_file(feed.name)

    feed = new_feed()
    feed.take(feed.frame(0))
    page.visit(f"devices/{feed.name}")
    page.use("Rotate keys")
    take_keys("Rotate")
    page.use("Retire old keys")
    expect(page.get_by_role("dialog")).to_contain_text("still uses its old keys")
    page.answer("Cut it off")
    page.answer("Cancel")
    assert len(feed.archive.registry.get(feed.name).accepted) == 2

    feed.take(feed.frame(1))
    expect(page.card("Keys")).to_contain_text("uses the new one")
    page.use("Retire old keys")
    page.answer("Retire")
    expect(page.card("Keys")).to_contain_text("One key set")

    page.use("Revoke")
    page.answer("Revoke", feed.name)
    expect(page.get_by_text("revoked", exact=True)).to_be_visible()
    take_keys("Enrol again")
    assert feed.take(feed.frame(2)) == [2]


def test_failures_are_sentences_that_look_like_failures(page, new_feed):
    page.visit(f"devices/{new_feed().name}")
    for fail, text in (
        (
            lambda route: route.abort(),
            "The gateway did not answer, so this may not have been done.",
        ),
        (lambda route: route.continue_(method="PUT"), "The gateway has no such function"),
    ):
        page.route(re.compile(r"commands\?kind"), fail)
        page.use("Send")
        page.expect_outcome("failure", text)
        expect(page.get_by_role("alert")).to_contain_text(text)
        page.unroute_all()
    page.use("Send")
    page.expect_outcome("success", "Queued the command")
