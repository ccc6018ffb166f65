"""A network's inputs from a user's photos and .npy files, to calibrate it or to run it."""

import math
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import ImageOps

from fulmine.face import DEFAULT_PHOTO
from fulmine.nn.graph import Array, Shape
from fulmine.nn.photos import from_photo, takes_photos
from fulmine.nn.program import Interface
from fulmine.readers.photos import photo_files
from fulmine_base.errors import InputError
from fulmine_base.photo import open_photo, read_photo

_ARRAYS = ".npy"
_LARGEST = float(np.finfo(np.float32).max)


def stock_files() -> list[Path]:
    """scikit-learn's two sample photos, and the face demo's."""
    package = find_spec("sklearn")
    assert package and package.origin
    folder = Path(package.origin).with_name("datasets") / "images"
    return [folder / "china.jpg", folder / "flower.jpg", DEFAULT_PHOTO]


def stock_photos(shape: Shape) -> list[Array]:
    """Views of the stock files, to calibrate with."""
    views = []
    for path in stock_files():
        photo = open_photo(path, path.name)
        width, height = photo.size
        side = min(width, height)
        views += [
            photo,
            ImageOps.mirror(ImageOps.fit(photo, (side, side))),
            photo.crop((0, 0, side // 2, side // 2)),
            photo.crop((width - side // 2, height - side // 2, width, height)),
        ]
    return [from_photo(view, shape) for view in views]


def as_maps(item: Array, shape: Shape, interface: Interface) -> Array:
    """One input as C×H×W, from the order of the network's file."""
    item = item.reshape(interface.shape)
    return (np.moveaxis(item, -1, 0) if interface.channels_last else item).reshape(shape)


def _values(item: Array, shape: Shape, interface: Interface) -> Array:
    """Pixels, or real values. Bytes are a quantised network's own integers."""
    if item.dtype == np.uint8 and takes_photos(shape):
        return np.array(item)
    values = np.array(item, np.float64)
    if interface.step and item.dtype.itemsize == 1:
        return np.asarray(interface.low + (values - np.iinfo(item.dtype).min) * interface.step)
    return np.asarray(values.clip(interface.low, interface.high))


def _from_array(path: Path, shape: Shape, interface: Interface) -> Iterator[tuple[str, Array]]:
    try:
        array = np.lib.format.open_memmap(path, "r")
    except Exception as error:  # its header is Python, so any error of a parser too
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path}: not a usable .npy file ({cause})") from None
    if array.dtype.kind not in "iuf":
        raise InputError(f"{path}: holds {array.dtype}, not numbers")
    given, wanted = ([n for n in sizes if n != 1] for sizes in (array.shape, interface.shape))
    if array.size == 0 or wanted not in (given, given[1:]):
        described = "×".join(map(str, wanted or [1]))
        raise InputError(
            f"{path}: has the shape {'×'.join(map(str, array.shape))},"
            f" and the network takes {described} or N×{described}"
        )
    items = array.reshape(-1, *interface.shape)
    for number, item in enumerate(items):
        if not (np.abs(item, dtype=np.float64) <= _LARGEST).all():
            raise InputError(f"{path}: holds values that are not finite")
        name = f"{path.name}[{number}]" if len(items) > 1 else path.name
        yield name, as_maps(_values(item, shape, interface), shape, interface)


def read(
    source: Path,
    shape: Shape,
    say: Callable[[str], None],
    most: int | None = None,
    interface: Interface | None = None,
) -> Iterator[tuple[str, Array]]:
    """Named inputs from a file or a folder: pixels as uint8, and anything else as floats.

    Of more than `most` files, it reads an even selection. Arrays are shaped as `interface` says.
    """
    if not source.exists():
        raise InputError(f"{source}: no such file or folder")
    files = photo_files(source)
    found = False
    for path in files[:: math.ceil(len(files) / most) if most and files else 1]:
        if path.suffix.lower() == _ARRAYS:
            found = True
            yield from _from_array(path, shape, interface or Interface(shape))
            continue
        try:
            if not takes_photos(shape):
                raise InputError(f"{path}: not a .npy file, and the network takes no pictures")
            photo, fit = read_photo(path, str(path))
            yield path.name, from_photo(photo, shape, fit)
            found = True
        except InputError as error:
            if path == source:
                raise
            say(f"Skipped {error}")
    if not found:
        raise InputError(f"{source}: holds no usable photo or .npy file")
