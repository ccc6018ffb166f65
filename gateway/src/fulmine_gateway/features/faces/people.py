"""The enrolled people. Each is one encrypted file in the state folder: a name and portraits."""

import base64
import hashlib
import io
import json
import logging
import threading
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cryptography.fernet import Fernet, InvalidToken
from numpy.typing import NDArray
from PIL import Image

from fulmine_base import files
from fulmine_base.errors import InputError
from fulmine_base.photo import to_frame, to_png
from fulmine_gateway.features.faces import likeness
from fulmine_gateway.features.faces.cascade import Cascade
from fulmine_gateway.identity.registry import NotFoundError
from fulmine_gateway.identity.state import State
from fulmine_gateway.payloads.face import Sighting

log = logging.getLogger(__name__)

MAX_NAME = 80
MAX_PORTRAITS = 1000  # of everyone together; each takes 200 kB of memory


@dataclass(frozen=True)
class Person:
    name: str
    portraits: tuple[bytes, ...]  # PNG files

    @cached_property
    def vectors(self) -> likeness.Vectors:
        faces = (Image.open(io.BytesIO(png)) for png in self.portraits)
        return np.concatenate([likeness.describe_poses(face) for face in faces])


class Match(NamedTuple):
    person: str | None  # None for someone unknown
    likeness: float  # to the nearest person, or 0 if nobody is enrolled


def recognise(crop: NDArray[np.uint8], people: Sequence[Person]) -> Match:
    vector = likeness.describe(likeness.portrait(crop))
    scores = ((float((person.vectors @ vector).max()), person.name) for person in people)
    score, name = max(scores, default=(0.0, ""))
    return Match(name if score >= likeness.THRESHOLD else None, score)


def portrait_in(photo: Image.Image, source: str) -> bytes:
    """The one face in a photo, as the node would crop it."""
    frame = np.asarray(to_frame(photo).convert("L"))
    faces = _cascade().detect(frame)
    if not faces:
        raise InputError(
            f"{source}: no face found; it must look at the camera, "
            "and be at least a seventh as wide as the photo's longer side"
        )
    if len(faces) > 1:
        raise InputError(f"{source}: shows {len(faces)} faces; crop it to one")
    return to_png(likeness.portrait(Sighting(0, (faces[0],), (0, 0), frame).crop(faces[0])))


_cascade = cache(Cascade.shipped)


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    unusable = "/" in name or any(unicodedata.category(c) in ("Cc", "Cs") for c in name)
    if unusable or len(name) > MAX_NAME or not any(map(str.isalnum, name)):
        raise InputError(
            f"a name has a letter or digit, at most {MAX_NAME} characters, "
            "and no slash or control character"
        )
    return name


class People:
    """Other processes may change the folder at any time. Names are compared without case."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._folder = state.path / "people"
        self._lock = threading.Lock()
        self._known: dict[tuple[Path, int, int], Person | None] = {}

    @cached_property
    def _cipher(self) -> Fernet:
        return self._state.cipher("people.key")

    def all(self) -> list[Person]:
        with self._lock:
            known = {}
            for key in self._versions():
                with suppress(FileNotFoundError):
                    known[key] = self._known[key] if key in self._known else self._try(key[0])
            self._known = known
        return sorted(filter(None, known.values()), key=lambda person: person.name.casefold())

    def revision(self) -> str:
        """Changes whenever anyone is enrolled, changed or deleted. It opens no file."""
        return hashlib.sha256(repr(self._versions()).encode()).hexdigest()[:16]

    def get(self, name: str) -> Person:
        try:
            return self._read(self._path(name))
        except FileNotFoundError:
            raise NotFoundError(f"nobody named {clean_name(name)} is enrolled") from None

    def enrol(self, name: str, portraits: Sequence[bytes]) -> Person:
        """Add a person, or more portraits of one."""
        path = self._path(name)
        with self._state.editing():
            old = self._read(path) if path.exists() else Person(clean_name(name), ())
            person = Person(old.name, tuple(dict.fromkeys((*old.portraits, *portraits))))
            others = sum(len(other.portraits) for other in self.all()) - len(old.portraits)
            if others + len(person.portraits) > MAX_PORTRAITS:
                raise InputError(f"a gateway holds at most {MAX_PORTRAITS:,} portraits")
            self._folder.mkdir(0o700, exist_ok=True)
            self._write(path, person)
        return person

    def remove(self, name: str) -> None:
        with self._state.editing():
            self._path(name).unlink(missing_ok=True)
        self.all()  # forgets their vectors

    def _versions(self) -> list[tuple[Path, int, int]]:
        versions = []
        for path in sorted(self._folder.glob("*.json")):
            with suppress(FileNotFoundError):
                status = path.stat()
                versions.append((path, status.st_mtime_ns, status.st_size))
        return versions

    def _try(self, path: Path) -> Person | None:
        """One person's damaged file must not hide the others."""
        try:
            return self._read(path)
        except InputError as error:
            log.warning("%s", error)
            return None

    def _path(self, name: str) -> Path:
        digest = hashlib.sha256(clean_name(name).casefold().encode()).hexdigest()
        return self._folder / f"{digest[:32]}.json"

    def _write(self, path: Path, person: Person) -> None:
        encoded = [base64.b64encode(png).decode() for png in person.portraits]
        plain = json.dumps({"name": person.name, "portraits": encoded}).encode()
        files.write_json(path, {"sealed": self._cipher.encrypt(plain).decode()})

    def _read(self, path: Path) -> Person:
        content = files.read_json(path)
        try:
            plain = json.loads(self._cipher.decrypt(content["sealed"]))
        except (KeyError, TypeError, ValueError, InvalidToken):
            raise InputError(
                f"{path} does not open with keys/people.key; delete it and enrol that person again"
            ) from None
        return Person(plain["name"], tuple(map(base64.b64decode, plain["portraits"])))
