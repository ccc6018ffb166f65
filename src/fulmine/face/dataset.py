"""A user's folders of portraits with boxes, and of photos without faces."""

from collections.abc import Callable, Sequence
from pathlib import Path
from unicodedata import normalize

import numpy as np
from PIL import Image

from fulmine.face.scenes import MIN_WIDTH, Picture, Portrait
from fulmine.readers import table
from fulmine.readers.photos import read_photos
from fulmine_base.errors import InputError

_TABLES = ("boxes.tsv", "boxes.csv")
_COLUMNS = ("file", "x", "y", "w", "h")
_ALIASES = {"width": "w", "height": "h", "left": "x", "top": "y"}
_ALIASES |= dict.fromkeys(("filename", "file name", "image", "photo"), "file")
_UNITS = ("", "px", "pixel", "pixels")
_LARGEST = 1024  # photos are shrunk to this, to bound memory

Say = Callable[[str], None]


def read_portraits(folder: Path, say: Say) -> list[Portrait]:
    """The photos that the folder's table lists. A photo with several faces has several rows."""
    listed = _read_table(folder)
    portraits = []
    for path, photo, fit in read_photos(folder, say):
        rows = listed.pop(normalize("NFC", path.name), None)
        if rows is None:
            say(f"Skipped {path}: the table gives no box for it")
            continue
        for row, (x, y, width, height), _ in rows:
            if not (0 < x + width / 2 < fit.width and 0 < y + height / 2 < fit.height):
                raise row.error(f"the box lies outside the {fit.width}×{fit.height} photo")
        rows.sort(key=lambda entry: entry[1][2] < MIN_WIDTH)
        if rows[0][1][2] < MIN_WIDTH:
            say(f"Skipped {path}: no face in it is {MIN_WIDTH} pixels wide")
            continue
        picture = _picture(photo)
        boxes = np.array([box for _, box, _ in rows]) * picture.size[0] / fit.width
        portraits.append(Portrait(picture, boxes, person=rows[0][2] or path.name))
    for name in listed:
        if not (folder / name).exists():
            say(f"Skipped {folder / name}: the table lists it, but there is no such photo")
    if not portraits:
        raise InputError(f"{folder}: none of the photos that its table lists is usable")
    return portraits


def read_backgrounds(folder: Path, say: Say) -> list[Picture]:
    return [_picture(photo) for _, photo, _ in read_photos(folder, say)]


def split_backgrounds(pictures: list[Picture], every: int) -> tuple[list[Picture], list[Picture]]:
    """Those to train on, and each `every`th."""
    left_out = pictures[every - 1 :: every] if every else []
    return [picture for picture in pictures if picture not in left_out], left_out


def split(portraits: Sequence[Portrait], every: int) -> tuple[list[Portrait], list[Portrait]]:
    """Those to train on, and those of each `every`th person by name; 0 leaves nobody out."""
    people = sorted({portrait.person for portrait in portraits})
    left_out = set(people[every - 1 :: every]) if every else set()
    return (
        [portrait for portrait in portraits if portrait.person not in left_out],
        [portrait for portrait in portraits if portrait.person in left_out],
    )


def _picture(photo: Image.Image) -> Picture:
    photo.thumbnail((_LARGEST, _LARGEST))
    return Picture(photo)


def _name(cell: str) -> str:
    return table.words(cell).removesuffix(" px").removesuffix(" pixels")


def _read_table(folder: Path) -> dict[str, list[tuple[table.Row, list[float], str]]]:
    path = next((folder / name for name in _TABLES if (folder / name).is_file()), None)
    if path is None:
        raise InputError(f"{folder}: not a folder with a {' or '.join(_TABLES)}")
    rows = table.Table(path).rows()
    for heading in rows:
        names = [_ALIASES.get(name, name) for name in map(_name, heading.cells)]
        if set(_COLUMNS) <= set(names):
            break
    else:
        raise InputError(f"{path}: no row names the columns {', '.join(_COLUMNS)}")
    if repeated := [name for name in (*_COLUMNS, "person") if names.count(name) > 1]:
        raise heading.error(f"two columns are named {repeated[0]}")
    listed: dict[str, list[tuple[table.Row, list[float], str]]] = {}
    for row in rows:
        if row.cells == heading.cells or all(_name(cell) in _UNITS for cell in row.cells):
            continue
        box = [row.number(names.index(name)) for name in _COLUMNS[1:]]
        if not (box[2] > 1 and 0.5 <= box[3] / box[2] <= 2):
            raise row.error(
                "a box is given in pixels, and is half to twice as high as wide; "
                f"this is {box[2]:g}×{box[3]:g}"
            )
        person = row.cell(names.index("person")) if "person" in names else ""
        listed.setdefault(row.cell(names.index("file")), []).append((row, box, person))
    return listed
