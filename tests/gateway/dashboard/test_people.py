"""Enrolling people, their sightings, and the gallery of crops."""

import re
from dataclasses import replace

import pytest
from PIL import ImageOps
from playwright.sync_api import expect

from fulmine.face import DEFAULT_PHOTO
from fulmine_base.photo import to_png
from fulmine_gateway.features.faces.people import People
from support.faces import astronaut, crops_of, frame_of

NAME = "Eileen <b>Ó'Collins ?#%"
(HER,) = crops_of(frame_of(astronaut()))


@pytest.fixture(autouse=True)
def people(stack):
    people = People(stack.archive.registry.state)
    for person in people.all():
        people.remove(person.name)
    return people


def photo(name="her.jpg", content=None):
    return {"name": name, "mimeType": "image/jpeg", "buffer": content or DEFAULT_PHOTO.read_bytes()}


def enrol(page, name, *photos):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Photos").set_input_files(photos)
    page.use("Enrol")


def test_a_name_cannot_change_during_its_upload_and_each_photo_has_its_outcome(page, people):
    held = []
    page.visit("people")
    page.route(re.compile("/photos"), lambda route: held.append(route), times=1)
    with page.expect_request(re.compile("/photos")):
        enrol(page, NAME, photo("notes.jpg", b"text"), photo())
    expect(page.get_by_label("Name")).to_be_disabled()
    expect(page.button("Enrol")).to_be_disabled()
    held[0].continue_()
    page.expect_outcome("failure", f"Took 1 of 2 photos for {NAME}.\nnotes.jpg: ")
    expect(page.card("Enrolled").get_by_role("link")).to_have_text([f"{NAME}1 portrait"])

    enrol(page, "Her twin", photo())
    expect(page.get_by_role("dialog")).to_contain_text(NAME)
    page.answer("Cancel")
    expect(page.get_by_label("Name")).to_be_enabled()
    assert [person.name for person in people.all()] == [NAME]


def test_a_person_has_sightings_and_can_be_renamed_and_lose_a_portrait(page, people, new_feed):
    door, hall = new_feed(), new_feed()
    door.sightings(HER)
    page.visit("people")
    enrol(page, NAME, photo())
    page.use(page.card("Enrolled").get_by_role("link"))
    seen = page.card("Sightings").get_by_role("button")
    expect(seen.first).to_have_text(re.compile(rf"^{door.name}.*\d\d:\d\d:\d\d$"))
    page.mouse.move(0, 0)
    hall.sightings(HER)
    if page.manner == "phone":
        page.use("Show new")
    expect(seen.first).to_contain_text(hall.name)

    page.get_by_label("More photos").set_input_files(
        photo(content=to_png(ImageOps.mirror(astronaut())))
    )
    page.use("Add")
    expect(page.card("Portraits").get_by_role("img")).to_have_count(2)
    page.use(page.button("Remove").first)
    page.answer("Remove")
    expect(page.card("Portraits").get_by_role("img")).to_have_count(1)

    page.get_by_label("New name").fill("Eileen")
    page.use("Rename")
    page.expect_outcome("success", "is now Eileen")
    expect(page.get_by_role("heading", level=1)).to_have_text("Eileen")
    assert [(person.name, len(person.portraits)) for person in people.all()] == [("Eileen", 1)]


def test_a_crop_opens_large_from_a_gallery_that_holds_still(page, new_feed):
    def send(numbers):
        feed.sightings(*(replace(HER, frame=number) for number in numbers), first=numbers[0])

    feed = new_feed()
    send(range(18))
    page.visit(f"devices/{feed.name}")
    faces, dialog = page.card("Faces"), page.get_by_role("dialog")
    newest = faces.locator(".face").first
    page.aim_at(newest)
    small = newest.locator("img").bounding_box()
    send(range(18, 20))
    expect(page.button("Show new")).to_be_visible()
    page.use(newest)
    expect(dialog).to_contain_text("Camera frame 17.")
    assert dialog.get_by_role("img").bounding_box()["height"] > 1.5 * small["height"]
    page.go_back()
    expect(dialog).to_be_hidden()
    expect(page.get_by_role("heading", level=1)).to_have_text(feed.name)

    page.use("Show new")
    expect(page.button("Show new")).to_be_hidden()
    older = page.button("Older", faces)
    place = older.bounding_box()["x"]
    page.use(older)
    expect(faces.locator(".face")).to_have_count(4)
    assert older.bounding_box()["x"] == place
    expect(older).to_be_disabled()
    page.use(newest)
    expect(dialog).to_contain_text("Camera frame 3.")
    page.answer("Close")
    expect(dialog).to_be_hidden()
