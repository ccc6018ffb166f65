"""Managing people, and finding their frames by what is kept of each face."""

import math
import os
import pty
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageOps
from sqlalchemy import select, update

from fulmine.face import DEFAULT_PHOTO
from fulmine_base.errors import InputError
from fulmine_base.photo import open_photo, to_png
from fulmine_gateway.features import retention
from fulmine_gateway.features.faces import embedding
from fulmine_gateway.features.faces.erasure import erase
from fulmine_gateway.features.faces.people import People, portrait_in
from fulmine_gateway.features.faces.sightings import Sightings
from fulmine_gateway.payloads.face import Sighting, encode
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.schema import PENDING, faces
from support.cli import wait_for
from support.faces import CASCADE, astronaut, crops_of, crowd, frame_of
from support.feed import Feed

HER = encode(crops_of(frame_of(astronaut()))[0])
PHOTO, MIRRORED = DEFAULT_PHOTO.read_bytes(), to_png(ImageOps.mirror(astronaut()))


@pytest.fixture(scope="module")
def other_photo(data):
    return data("faces/photos-face/lisa_lisa2.jpg")


@pytest.fixture(scope="module")
def other(other_photo):
    return encode(crops_of(frame_of(open_photo(other_photo, "")))[0])


@pytest.fixture
def people(state):
    people = People(state)
    people.enrol("Eileen", [portrait_in(astronaut(), "")])
    return people


@pytest.fixture
def eileen(api, stack):
    yield api.post("people/Eileen/photos", content=PHOTO).raise_for_status().json()
    for person in api.get("people").json()["people"]:
        api.delete(f"people/{person['name']}").raise_for_status()
    retention.sweep(stack.archive.database, time.time())


def send(feed, *payloads, first=0):
    feed.take(*(feed.frame(n, payload, kind=2) for n, payload in enumerate(payloads, first)))


def found(archive, people, patience=math.inf):
    hits = Sightings(archive, people).search("Eileen", patience=patience)
    return [hit.place.sequence for hit in hits]


def test_sightings_are_paged_across_devices_and_follow_a_new_name(api, new_feed, eileen, other):
    hall, door = new_feed(), new_feed()
    send(hall, HER, other, HER)
    send(door, other, HER)
    assert api.patch("people/eileen", json={"name": " Commander "}).json()["name"] == "Commander"

    first = api.get("people/commander/sightings", params={"limit": 2}).json()
    second = api.get("people/Commander/sightings", params={"cursor": first["next"]}).json()

    listed = [(f["device"], f["path"][17:], f["person"]) for f in first["faces"] + second["faces"]]
    places = [(door.name, "1/0"), (hall.name, "2/0"), (hall.name, "0/0")]
    assert listed == [(*place, "Commander") for place in places]
    assert (second["next"], second["pending"]) == (None, 0)
    assert api.get("people/Eileen/sightings").status_code == 404
    assert api.get("people/Commander/sightings?cursor=x").status_code == 422


def test_a_deletion_takes_what_its_preview_shows_but_for_what_is_kept(api, new_feed, eileen, other):
    feed, frame = new_feed(), frame_of(crowd(2))
    send(feed, HER, other, encode(Sighting(0, tuple(CASCADE.detect(frame)), (0, 0), frame)), HER)

    plan = api.get("people/Eileen/deletion").json()
    assert [plan[key] for key in ("portraits", "frames", "shared", "pending")] == [1, 3, 1, 0]
    assert plan["faces"][0]["likeness"] < plan["faces"][-1]["likeness"]
    for faulty, status in (("nonsense", 400), (f"{feed.name}/{9:016x}/0/0", 404)):
        assert api.delete("people/Eileen", params={"keep": faulty}).status_code == status

    kept = f"{feed.name}/{1:016x}/3/0"
    assert api.delete("people/Eileen", params={"keep": kept}).json()["frames"] == 2
    left = api.get(f"devices/{feed.name}/frames").json()["frames"]
    assert [entry["sequence"] for entry in left] == [1, 3]


def test_a_doubtful_enrolment_needs_confirming(api, eileen, other_photo):
    for name, photo, doubt in (
        ("Twin", MIRRORED, "looks like Eileen"),
        ("eileen", other_photo.read_bytes(), "does not look like them"),
    ):
        before = api.get("people").json()
        answer = api.post(f"people/{name}/photos", content=photo)
        assert (answer.status_code, doubt in answer.json()["detail"]) == (409, True)
        assert api.get("people").json() == before
        assert api.post(f"people/{name}/photos?confirm=true", content=photo).status_code == 200
    assert api.patch("people/Twin", json={"name": "EILEEN"}).status_code == 409
    assert api.patch("people/Twin", json={"name": "a/b"}).status_code == 400
    assert api.patch("people/Twin", json={"name": "TWIN"}).json()["name"] == "TWIN"
    assert [person["portraits"] for person in api.get("people").json()["people"]] == [2, 1]


def test_any_portrait_but_the_last_can_be_removed(api, eileen):
    first, second = api.post("people/Eileen/photos", content=MIRRORED).json()["portrait_ids"]
    png = api.get(f"people/Eileen/portraits/{second}").content
    assert api.delete(f"people/Eileen/portraits/{first}").json()["portrait_ids"] == [second]
    assert api.get("people/Eileen/portrait").content == png
    assert api.delete(f"people/Eileen/portraits/{first}").status_code == 404
    assert api.delete(f"people/Eileen/portraits/{second}").status_code == 400


def test_a_removed_portrait_names_nobody(archive, feed, people, other, other_photo):
    send(feed, HER, other)
    person = people.enrol("Eileen", [portrait_in(open_photo(other_photo, ""), "")])
    assert found(archive, people) == [1, 0]
    people.remove_portrait("Eileen", person.portrait_ids[0])
    assert found(archive, people) == [1]


def test_the_gateway_looks_at_new_faces_unasked(stack, new_feed, eileen):
    send(new_feed(), HER, HER)
    wait_for(lambda: not stack.archive.rows(select(faces).where(PENDING)))


def test_no_frame_is_opened_twice(archive, feed, people, other, monkeypatch):
    send(feed, *[HER, other] * 3)
    assert found(archive, people, patience=3) == [4]
    assert Sightings(archive, people).pending() == 3
    assert found(archive, people) == [4, 2, 0]
    monkeypatch.setattr(archive, "unseal", pytest.fail)
    assert erase(archive, people, "Eileen") == (3, 0)
    assert len(archive.rows(select(faces))) == 3
    retention.sweep(archive.database, time.time())
    assert archive.rows(select(faces)) == []


def test_what_is_kept_tells_nobody_apart_and_cannot_be_moved(archive, feed, people, other):
    send(feed, HER, HER, other)
    assert found(archive, people) == [1, 0]
    sealed = archive.rows(select(faces.c.sealed).order_by(faces.c.id))
    rows = np.array([list(row.sealed) for row in sealed])
    assert (rows[0] == rows[1]).mean() < 0.05
    people.rename("Eileen", "eileen")
    people.rename("eileen", "Eileen")
    assert archive.rows(select(faces.c.sealed).order_by(faces.c.id)) == sealed

    with archive.database.writing() as connection:
        connection.execute(update(faces).values(sealed=sealed[0].sealed))
    assert found(archive, people, patience=0) == [0]
    assert Sightings(archive, people).pending() == 2
    assert found(archive, people) == [1, 0]


def test_photos_of_two_people_raise_a_doubt(state, other_photo):
    pngs = [portrait_in(photo, "") for photo in (astronaut(), open_photo(other_photo, ""))]
    assert People(state).doubts("Ada", pngs) == ["these photos do not seem to show one person"]
    with pytest.raises(InputError, match="nobody named Ada"):
        People(state).rename("Ada", "Eve")


def at_terminal(state, answer, *arguments):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    line = [sys.executable, "-m", "fulmine_gateway", "person", *arguments, "--state", state.path]
    try:
        return subprocess.run(line, stdin=terminal, capture_output=True, text=True, timeout=300)
    finally:
        os.close(keyboard)
        os.close(terminal)


@pytest.mark.slow
def test_the_commands_ask_first(state, people, command):
    with Archive.open(state) as archive:
        send(Feed(archive, "hall"), HER)
    face = f"hall/{1:016x}/0/0"

    assert "already enrolled. Add" in at_terminal(state, "n", "add", "eileen", DEFAULT_PHOTO).stdout
    refused = at_terminal(state, "n", "add", "Twin", DEFAULT_PHOTO)
    assert (refused.returncode, "looks like Eileen" in refused.stdout) == (1, True)
    declined = at_terminal(state, "n", "delete", "Eileen").stdout
    assert "stored frames: 1" in declined and face in declined
    assert command("person", "rename", "eileen", "Ada").returncode == 0
    assert face in command("person", "sightings", "ada").stdout
    assert [person.name for person in people.all()] == ["Ada"]
    assert (
        "Deleted Ada; frames: 0" in at_terminal(state, "y", "delete", "ada", "--keep", face).stdout
    )


@pytest.mark.soak
def test_twenty_thousand_faces(archive, feed, people, other, monkeypatch):
    """With `-s`, this prints docs/how-to/recognition.md's times."""
    for first in range(0, 20_000, 500):
        send(feed, *[HER, *[other] * 9] * 50, first=first)
    assert len(found(archive, people)) == 2000
    monkeypatch.setattr(embedding, "embed", pytest.fail)
    for name, job in (
        ("search", lambda: found(archive, people)),
        ("deletion", lambda: erase(archive, people, "Eileen")),
    ):
        began = time.process_time()
        job()
        print(f"\n{name}: {time.process_time() - began:.2f} CPU-seconds")
    assert len(archive.rows(select(faces.c.id))) == 18_000
