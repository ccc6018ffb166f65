"""From a node through the broker and PostgreSQL to the page and a webhook."""

import numpy as np
import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from fulmine.face import DEFAULT_PHOTO
from fulmine_gateway.payloads import eeg, face
from fulmine_gateway.service.stack import Options
from fulmine_gateway.storage.deletion import delete_frames
from fulmine_gateway.storage.schema import frames
from support.cli import wait_for
from support.faces import astronaut, crops_of, frame_of
from support.feed import HOP, noise
from support.webhook import receiving

TEXTURE = np.random.default_rng(0).integers(256, size=(54, 40), dtype=np.uint8)
STRANGER = face.Sighting(8, (face.Face(face.Box(0, 0, 40, 54), 600),), (0, 0), TEXTURE)


@pytest.fixture(scope="module")
def hook():
    with receiving() as server:
        yield server


@pytest.fixture(scope="module")
def options(postgres, hook):
    return Options(database=postgres.new_database(), webhook=hook.url)


def test_a_seizure_reaches_the_webhook_and_the_page_tells_of_it(page, hook, new_feed, new_node):
    feed, codes = new_feed(), noise(1)
    node = new_node(feed.device)
    hook.posts.clear()
    hook.failures = [500]
    page.visit(f"devices/{feed.name}")
    for number in range(30):
        window = eeg.encode(codes, first_sample=number * HOP, score=1)
        node.publish(feed.frame(number, window, kind=1))
    expect(page.card("Open alerts")).to_contain_text(feed.name)
    expect(page.card("Alerts")).to_contain_text("delivered")
    refused, taken = hook.posts
    assert refused == taken
    assert (taken["device"], taken["t_s"]) == (feed.name, 0.25)


def test_a_deleted_person_leaves_the_database_and_every_window(
    page, new_window, stack, api, new_feed, new_node
):
    with stack.archive.database.writing() as connection:
        delete_frames(connection, frames.c.kind == 2)  # the one that another manner's run has kept
    feed, (her,) = new_feed(), crops_of(frame_of(astronaut()))
    node = new_node(feed.device)
    api.post("people/Eileen/photos", content=DEFAULT_PHOTO.read_bytes()).raise_for_status()
    for number, seen in enumerate([STRANGER, her, her, her]):
        node.publish(feed.frame(number, face.encode(seen), kind=2))
    wait_for(lambda: len(node.acknowledged) == 4)

    camera, twin = new_window(), new_window()
    camera.visit(f"devices/{feed.name}")
    crops = camera.card("Faces").locator(".face b")
    expect(crops).to_have_text(["Eileen"] * 3 + ["Unknown"])
    camera.use(camera.card("Faces").locator(".face").first)
    for window in (twin, page):
        window.visit("people/Eileen")
        expect(window.card("Sightings").locator(".face")).not_to_have_count(0)

    deletions = []
    page.on("request", lambda request: request.method == "DELETE" and deletions.append(request))
    page.use("Delete")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("1 portrait and 3 stored frames")
    page.use(dialog.get_by_role("checkbox").first)
    page.use_twice(page.button("Delete", dialog))
    page.expect_outcome("success", "Deleted Eileen and 2 frames.")
    expect(page.card("Enrolled")).to_contain_text("Nobody yet")
    assert len(deletions) == 1

    expect(twin.locator("main")).to_have_text("Nobody named Eileen is enrolled.")
    expect(camera.get_by_role("dialog")).to_be_hidden()
    expect(crops).to_have_text(["Unknown"] * 2)
    expect(camera.locator(".tile")).to_contain_text(["2Stored", "2Deleted"])
    stream = stack.archive.stream(feed.name, 1)
    assert len(stack.archive.rows(select(frames).where(frames.c.stream_id == stream.id))) == 2
