"""Photos for the face tests, and which of them the shipped cascade has not been trained on."""

import csv
import shutil

import numpy as np
from PIL import Image, ImageOps

from fulmine.face import DEFAULT_PHOTO, dataset
from fulmine.face.scenes import Picture, Portrait
from fulmine_base.photo import open_photo, to_frame
from fulmine_gateway.features.faces.cascade import Cascade
from fulmine_gateway.payloads.face import Sighting

CASCADE = Cascade.shipped()
ASTRONAUT_BOX = (178, 62, 94, 114)  # model-labelled


def frame_of(photo):
    return np.asarray(to_frame(photo).convert("L"))


def astronaut():
    return open_photo(DEFAULT_PHOTO, "astronaut")


def crowd(columns):
    """Her head in each cell of a square grid."""
    head = astronaut().crop((145, 40, 305, 200))
    return Image.fromarray(np.tile(np.asarray(head), (columns, columns, 1)))


def crops_of(frame, number=0):
    """What the node sends of a frame, by the reference."""
    sightings = []
    for face in CASCADE.detect(frame):
        x, y, width, height = face.box
        left, top = max(x, 0), max(y, 0)
        pixels = frame[top : y + height, left : x + width]
        sightings.append(Sighting(number, (face,), (left, top), pixels))
    return sightings


def scenery(data, *, share_alike):
    """Photos without a face. The share-alike ones are for testing only."""
    with data("faces/CREDITS.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [
        data(f"faces/{row['file']}")
        for row in rows
        if "noface" in row["file"] and ("-SA-" in row["licence"]) == share_alike
    ]


def views(path):
    """Eight frames of a photo: all of it, its middle and its two ends, each also mirrored."""
    photo = open_photo(path, path.name)
    squares = [ImageOps.fit(photo, (448, 448), centering=(at, at)) for at in (0, 0.5, 1)]
    return [view for one in (photo, *squares) for view in (one, ImageOps.mirror(one))]


def left_out(data):
    """Portraits of the London set's every fourth person, and the snapshots of other people."""
    everyone = dataset.read_portraits(data("faces/photos-face"), print)
    london = [portrait for portrait in everyone if portrait.person.startswith("london")]
    others = [portrait for portrait in everyone if not portrait.person.startswith("london")]
    return dataset.split(london, 4)[1], others


def ordinary(data):
    """FairFace's own validation photos, which neither taught nor tuned the shipped cascade."""
    folder = data("faces/photos-wild")
    rows = [line.split("\t") for line in (folder / "boxes.tsv").read_text().splitlines()]
    return [
        Portrait(Picture(open_photo(folder / name, name)), np.array([box], float), name)
        for name, *box in rows
        if name.startswith("fairface_val")
    ]


def copy_training_set(data, folder):
    """The two folders from which `fulmine train face` makes the shipped cascade."""
    portraits, backgrounds = folder / "portraits", folder / "backgrounds"
    portraits.mkdir()
    for_testing = {portrait.person for portrait in left_out(data)[0]}
    rows = ["file\tx\ty\tw\th\tperson"]
    for source, prefix in (("photos-face", "london"), ("photos-wild", "fairface_train")):
        for line in data(f"faces/{source}/boxes.tsv").read_text().splitlines():
            cells = line.split("\t")[:6]
            if line.startswith(prefix) and cells[-1] not in for_testing:
                shutil.copy(data(f"faces/{source}/{cells[0]}"), portraits)
                rows.append("\t".join([*cells, ""][:6]))
    (portraits / "boxes.tsv").write_text("\n".join(rows))
    shutil.copytree(data("faces/photos-empty"), backgrounds, copy_function=shutil.copyfile)
    backgrounds.chmod(0o700)
    for path in scenery(data, share_alike=False):
        shutil.copy(path, backgrounds)
    return portraits, backgrounds
