"""`fulmine train face`."""

import re

import numpy as np
import pytest
from PIL import Image

from fulmine.face import DEFAULT_PHOTO, dataset
from fulmine_base.errors import InputError
from fulmine_base.model import Model
from fulmine_gateway.features.faces.cascade import Cascade
from fulmine_gateway.payloads.face import decode
from support import faces
from support.cli import fulmine, refusal

TABLE = "file\tx\ty\tw\th\tperson\na.jpg\t178\t62\t94\t114\tEileen\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.jpg").write_bytes(DEFAULT_PHOTO.read_bytes())
    return tmp_path


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n") + "\r\n",
        TABLE.replace("\t", ";").replace("178", "178,0"),
        'Person, Height, Width, Y, X, Filename, Note\n"Eileen", 114, 94, 62, 178, a.jpg, "a, b"\n',
    ],
)
def test_a_table_is_read_as_people_save_it(folder, text):
    (folder / "boxes.tsv").write_bytes(text.encode())
    (portrait,) = dataset.read_portraits(folder, pytest.fail)
    assert (portrait.boxes.tolist(), portrait.person) == ([[178, 62, 94, 114]], "Eileen")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\tw\t", "\tx2\t", "no row names the columns"),
        ("person", "x", "line 1: two columns are named x"),
        ("62", "high", "line 2: column 3 holds 'high'"),
        ("94\t114", "0.18\t0.22", "line 2: a box is given in pixels"),
        ("94\t114", "15\t21", "none of the photos"),
        ("178", "900", "line 2: the box lies outside the 512×512 photo"),
        ("a.jpg", "b.jpg", "none of the photos"),
    ],
)
def test_a_faulty_table_is_refused_by_line(folder, old, new, cause):
    (folder / "boxes.tsv").write_text(TABLE.replace(old, new))
    with pytest.raises(InputError, match=cause):
        dataset.read_portraits(folder, print)


def test_boxes_shrink_with_a_large_photo_and_strays_are_named(folder):
    Image.new("L", (4096, 2048)).save(folder / "b.png")
    rows = "b.png\t400\t800\t200\t280\nb.png\t2000\t800\t400\t560\nc.png\t1\t1\t50\t50\n"
    (folder / "boxes.csv").write_text("file\tx\ty\tw\th\n" + rows)
    notes = []
    (portrait,) = dataset.read_portraits(folder, notes.append)
    assert portrait.boxes.tolist() == [[100, 200, 50, 70], [500, 200, 100, 140]]
    assert "a.jpg: the table gives no box" in notes[0] and "c.png: the table lists it" in notes[1]


def test_nobody_is_on_both_sides_of_the_split(data):
    taught, left_out = dataset.split(dataset.read_portraits(data("faces/photos-face"), print), 4)
    people = [{portrait.person for portrait in side} for side in (taught, left_out)]
    assert [len(side) for side in people] == [78, 26]
    assert not people[0] & people[1]


def test_a_folder_without_a_table_is_refused(folder):
    assert "boxes.tsv" in refusal(fulmine("train", "face", folder, "--out", folder / "model"))


def _train(portraits, out, *arguments):
    result = fulmine("train", "face", portraits, "--out", out, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout, Cascade.from_model(Model.from_bytes(out.read_bytes()))


@pytest.mark.slow
def test_a_short_training_gives_a_cascade_that_the_firmware_runs(folder, sample, run_host):
    (folder / "boxes.tsv").write_text(TABLE)
    _, cascade = _train(folder, folder / ".model", "--effort", 0.03)
    found = cascade.detect(faces.frame_of(faces.astronaut()))
    run = run_host(sample, DEFAULT_PHOTO, folder / ".model")
    assert [decode(payload).faces[0] for payload in run.payloads] == found
    assert np.allclose(found[0].box, np.multiply(faces.ASTRONAUT_BOX, 224 / 512), atol=9)


@pytest.mark.soak
@pytest.mark.timeout(3600)
def test_training_is_repeatable_and_finds_the_people_left_out(data, tmp_path):
    portraits, backgrounds = faces.copy_training_set(data, tmp_path)
    models = [tmp_path / "first", tmp_path / "second"]
    for out in models:
        printed, _ = _train(portraits, out, "--backgrounds", backgrounds, "--effort", 0.1)
    assert models[0].read_bytes() == models[1].read_bytes()
    found, total = map(int, re.search(r"finds (\d+) of (\d+)", printed).groups())
    assert found >= 0.7 * total
