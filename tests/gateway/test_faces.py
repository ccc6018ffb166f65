"""The gateway's half of face recognition."""

import base64
import io
import json
import struct
from unittest.mock import ANY
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image

from fulmine.face import DEFAULT_PHOTO
from fulmine_base.errors import InputError
from fulmine_base.photo import to_png
from fulmine_gateway.features.faces import likeness
from fulmine_gateway.features.faces import people as people_module
from fulmine_gateway.features.faces.cascade import Cascade
from fulmine_gateway.features.faces.embedding import PORTRAIT
from fulmine_gateway.features.faces.erasure import erase
from fulmine_gateway.features.faces.people import People, embed_portrait, portrait_in
from fulmine_gateway.payloads.face import Box, Face, Sighting, decode, encode
from support.faces import astronaut, crops_of, crowd, frame_of

NAME = "Eileen <b>Ó'Collins ?#%"
(HER,) = crops_of(frame_of(astronaut()), 7)
TEXTURE = np.random.default_rng(0).integers(256, size=(54, 40), dtype=np.uint8)
STRANGER = Sighting(8, (Face(Box(-2, 5, 42, 54), 600),), (0, 5), TEXTURE)


def send(feed, *payloads):
    frames = [feed.frame(number, payload, kind=2) for number, payload in enumerate(payloads)]
    feed.take(*frames)
    return frames


def test_the_payload_has_the_documented_layout():
    payload = struct.pack("<BBHI4HhhHHhH", 1, 1, 0, 9, 0, 4, 2, 1, -1, 4, 3, 2, 512, 0) + b"\1\2"
    sighting = decode(payload)
    assert (sighting.frame, sighting.faces) == (9, (Face(Box(-1, 4, 3, 2), 512),))
    assert sighting.crop(sighting.faces[0]).tolist() == [[1, 1, 2], [1, 1, 2]]
    assert encode(sighting) == payload


def test_crops_are_named_by_who_is_enrolled_now(api, new_feed):
    feed = new_feed()
    send(feed, encode(HER), b"\x01 malformed", encode(STRANGER))
    faces, person = f"devices/{feed.name}/faces", f"people/{quote(NAME, safe='')}"

    def names():
        return [(f["camera_frame"], f["person"]) for f in api.get(faces).json()["faces"]]

    assert names() == [(8, None), (7, None)]
    for _ in range(2):
        answer = api.post(f"{person}/photos", content=DEFAULT_PHOTO.read_bytes())
        entry = {"name": NAME, "portraits": 1, "portrait_ids": [ANY]}
        assert answer.json() == {"version": 1, **entry}
    assert names() == [(8, None), (7, NAME)]
    assert api.get("people").json()["people"] == [entry]

    path = api.get(faces).json()["faces"][1]["path"]
    assert (
        np.asarray(Image.open(io.BytesIO(api.get(f"{faces}/{path}").content))) == HER.pixels
    ).all()
    assert api.get(f"{faces}/{path[:-1]}1").status_code == 404
    assert api.get(f"devices/{feed.name}").json()["unusable"] == 1

    assert api.delete(person).json()["frames"] >= 1
    assert names() == [(8, None)]
    for gone in (f"{faces}/{path}", f"{person}/portrait"):
        assert api.get(gone).status_code == 404
    assert api.delete(person).status_code == 404


@pytest.mark.parametrize(
    ("name", "body", "status", "cause"),
    [
        ("a", b"text", 400, "not a JPEG"),
        ("a", to_png(Image.fromarray(TEXTURE)), 400, "no face found"),
        ("a", to_png(crowd(2)), 400, "shows 4 faces"),
        ("a", bytes(33 << 20), 413, "at most 32 MB"),
        ("%20", DEFAULT_PHOTO.read_bytes(), 400, "a name has"),
        ("a%00", DEFAULT_PHOTO.read_bytes(), 400, "a name has"),
        ("a" * 81, DEFAULT_PHOTO.read_bytes(), 400, "a name has"),
    ],
    ids=range(7),
)
def test_an_unusable_enrolment_says_why(api, name, body, status, cause):
    before = api.get("people").json()
    answer = api.post(f"people/{name}/photos", content=body)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    assert api.get("people").json() == before


def test_a_doubtful_face_stops_an_enrolment_only_if_it_could_be_the_subject(monkeypatch):
    sure, alone = HER.faces[0], portrait_in(astronaut(), "")
    x, y, width, height = sure.box

    def enrol_beside(*box):
        faces = [sure, Face(Box(*box), sure.score // 5)]
        monkeypatch.setattr(Cascade, "detect", lambda *_: faces)
        return portrait_in(astronaut(), "")

    assert enrol_beside(150, 100, width - 5, height) == alone
    assert enrol_beside(x, y + height - 9, width + 5, height) == alone
    with pytest.raises(InputError, match="shows 2 faces"):
        enrol_beside(150, 100, width + 5, height)


def test_a_face_that_fills_its_photo_is_sought_from_further_away(monkeypatch):
    head, detect = astronaut().crop((165, 50, 285, 190)), Cascade.detect
    near = portrait_in(head, "")
    monkeypatch.setattr(
        Cascade, "detect", lambda *args: [f for f in detect(*args) if f.box.width < 130]
    )
    far = portrait_in(head, "")
    one, other = likeness.vectors(embed_portrait(near) + embed_portrait(far))
    assert far != near and one @ other > 0.85


def test_deleting_a_person_leaves_no_trace_and_a_replay_brings_nothing_back(state, archive, feed):
    people = People(state)
    people.enrol("Eileen", [portrait_in(astronaut(), "")])
    whole = Sighting(9, (*STRANGER.faces, *HER.faces), (0, 0), frame_of(astronaut()))
    frames = send(feed, encode(HER), encode(STRANGER), encode(whole))

    assert erase(archive, people, " EILEEN ") == (2, 0)

    assert archive.streams("node-1")[0].deleted == 2
    feed.take(*frames)
    stream = archive.streams("node-1")[0].stream
    assert [frame.sequence for frame in archive.payloads("node-1", stream)] == [1]
    files = b"".join(path.read_bytes() for path in state.path.rglob("*") if path.is_file())
    assert not any(
        trace in files for trace in (b"Eileen", frames[0][100:130], frames[2][-900:-870])
    )
    assert (frames[1][100:130] in files) == archive.database.is_sqlite


def test_people_are_encrypted_at_rest(state):
    png = portrait_in(astronaut(), "")
    People(state).enrol("Eileen", [png])
    (path,) = (state.path / "people").iterdir()
    stored = path.read_bytes() + base64.urlsafe_b64decode(json.loads(path.read_text())["sealed"])
    assert not any(trace in stored for trace in (b"Eileen", png[:8], base64.b64encode(png)[:8]))
    assert People(state).get("eileen").portraits == (png,)
    (state.keys / "people.key").unlink()
    with pytest.raises(InputError, match="does not open"):
        People(state).get("eileen")


def test_a_damaged_person_is_reported_once_and_hides_nobody_else(state, caplog):
    people, png = People(state), portrait_in(astronaut(), "")
    people.enrol("Eileen", [png])
    (state.path / "people" / "damaged.json").write_text("{")
    assert [person.name for person in people.all()] == ["Eileen"]
    people.remove("Eileen")
    assert people.all() == []
    assert caplog.text.count("damaged.json is not JSON") == 1


def test_portraits_are_limited(state, monkeypatch):
    monkeypatch.setattr(people_module, "MAX_PORTRAITS", 2)
    pngs = [to_png(Image.new("L", PORTRAIT, grey)) for grey in range(3)]
    People(state).enrol("a", pngs[:2])
    with pytest.raises(InputError, match="at most 2 portraits"):
        People(state).enrol("b", pngs[2:])


def test_the_commands_enrol_all_photos_or_none(command, tmp_path):
    refused = command("person", "add", "Eileen", DEFAULT_PHOTO, tmp_path / "lost.jpg")
    assert (refused.returncode, "lost.jpg" in refused.stderr) == (2, True)
    assert command("person", "add", "Zoë", DEFAULT_PHOTO).returncode == 0
    assert command("person", "list").stdout == "Zoë\t1\n"
    assert command("person", "delete", "zoe\u0308").returncode == 0
    assert command("person", "delete", "Zoë").returncode == 2
