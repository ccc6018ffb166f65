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
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from cryptography.fernet import Fernet, InvalidToken
from PIL import Image

from fulmine_base import files
from fulmine_base.errors import InputError
from fulmine_base.photo import FRAME, Fit, to_frame, to_png
from fulmine_gateway.features.faces import embedding, likeness
from fulmine_gateway.features.faces.cascade import Cascade
from fulmine_gateway.identity.registry import NotFoundError
from fulmine_gateway.identity.state import State
from fulmine_gateway.payloads.face import Box, Face, Sighting

log = logging.getLogger(__name__)

KEY = "people.key"
MAX_NAME = 80
MAX_PORTRAITS = 1000  # of everyone together
_ANY_SCORE = -(2**15)


class ConflictError(InputError):
    """It clashes with who is enrolled."""


@dataclass(frozen=True)
class Person:
    name: str
    portraits: tuple[bytes, ...]  # PNG files
    saved: bytes = b""  # their embeddings, which files from version 0.1.0 lack

    @cached_property
    def embeddings(self) -> bytes:
        return self.saved or b"".join(map(embed_portrait, self.portraits))

    @property
    def portrait_ids(self) -> list[str]:
        return [hashlib.sha256(png).hexdigest()[:12] for png in self.portraits]

    def index_of(self, portrait_id: str) -> int:
        if portrait_id not in self.portrait_ids:
            raise NotFoundError(f"{self.name} has no portrait {portrait_id}")
        return self.portrait_ids.index(portrait_id)


def embed_portrait(png: bytes) -> bytes:
    return embedding.embed(Image.open(io.BytesIO(png)))


def portrait_in(photo: Image.Image, source: str) -> bytes:
    """The one face in a photo, boxed as the node would box it, and as sharp as the photo has it."""
    # Unlike a node, it can afford to let the 24-net judge doubtful windows, and to step back.
    cascade = _cascade()
    thorough = replace(cascade, thresholds=(_ANY_SCORE, *cascade.thresholds[1:]))
    faces = (
        _faces_in(photo, cascade, FRAME)
        or _faces_in(photo, thorough, FRAME)
        or _faces_in(photo, thorough, FRAME * 2 // 3)
    )
    faces = [face for face in faces if not _is_stray(face, faces[0])]
    if not faces:
        raise InputError(
            f"{source}: no face found; it must be upright, "
            "and at least a seventh as wide as the photo's longer side"
        )
    if len(faces) > 1:
        raise InputError(f"{source}: shows {len(faces)} faces; crop it to one")
    (face,), pixels = faces, np.asarray(photo.convert("L"))
    return to_png(embedding.portrait(Sighting(0, (face,), (0, 0), pixels).crop(face)))


def _faces_in(photo: Image.Image, cascade: Cascade, side: int) -> list[Face]:
    """In the photo's pixels, when it takes up `side` of a frame."""
    view = to_frame(photo).convert("L").resize((side, side))
    margin, scale = (FRAME - side) // 2, max(photo.size) / side
    corner = np.multiply(Fit(*photo.size).corner, side / FRAME) + margin
    frame = np.pad(np.asarray(view), (margin, FRAME - side - margin), "edge")
    return [
        Face(Box(*np.ceil(np.subtract(box, (*corner, 0, 0)) * scale).astype(int).tolist()), score)
        for box, score in cascade.detect(frame)
    ]


def _is_stray(face: Face, surest: Face) -> bool:
    """A doubtful face is no subject if it is smaller than a sure one, or is that one's collar."""
    (x, y, width, height), sure = face.box, surest.box
    touches = -width < x - sure.x < sure.width and -height < y - sure.y < sure.height
    return 4 * face.score < surest.score and (touches or width < sure.width)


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
        self.state = state
        self._folder = state.path / "people"
        self._lock = threading.Lock()
        self._known: dict[tuple[Path, int, int], Person | None] = {}

    @cached_property
    def _cipher(self) -> Fernet:
        return self.state.cipher(KEY)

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

    def has(self, name: str) -> bool:
        return self._path(name).exists()

    def get(self, name: str) -> Person:
        try:
            return self._read(self._path(name))
        except FileNotFoundError:
            raise NotFoundError(f"nobody named {clean_name(name)} is enrolled") from None

    def roster(self) -> likeness.Roster:
        return likeness.Roster({person.name: person.embeddings for person in self.all()})

    def doubts(self, name: str, portraits: Sequence[bytes]) -> list[str]:
        """Why to ask before enrolling these: they seem to show someone else."""
        known = self.get(name) if self.has(name) else None
        vectors = likeness.vectors(b"".join(map(embed_portrait, portraits)))
        own = known.name if known else None
        doubts = [
            f"this face looks like {match.person}, who is already enrolled"
            for match in self.roster().match(vectors)
            if match.person not in (None, own)
        ]
        if known and not likeness.resemble(vectors, likeness.vectors(known.embeddings)):
            doubts.append(
                f"{known.name} is already enrolled, and this face does not look like them"
            )
        if not known and not likeness.resemble(vectors[1:], vectors[:1]):
            doubts.append("these photos do not seem to show one person")
        return list(dict.fromkeys(doubts))

    def enrol(self, name: str, portraits: Sequence[bytes]) -> Person:
        """Add a person, or more portraits of one."""
        path = self._path(name)
        embeddings = {png: embed_portrait(png) for png in portraits}  # slow, so before the lock
        with self.state.editing():
            old = self._read(path) if path.exists() else Person(clean_name(name), ())
            new = {png: vector for png, vector in embeddings.items() if png not in old.portraits}
            if sum(len(other.portraits) for other in self.all()) + len(new) > MAX_PORTRAITS:
                raise InputError(f"a gateway holds at most {MAX_PORTRAITS:,} portraits")
            self._folder.mkdir(0o700, exist_ok=True)
            saved = old.embeddings + b"".join(new.values())
            return self._write(Person(old.name, (*old.portraits, *new), saved))

    def rename(self, name: str, new_name: str) -> Person:
        old, new = self._path(name), self._path(new_name)
        with self.state.editing():
            person = self.get(name)
            if new != old and new.exists():
                raise ConflictError(f"someone named {clean_name(new_name)} is already enrolled")
            person = self._write(replace(person, name=clean_name(new_name)))
            if new != old:
                old.unlink()
        return person

    def remove_portrait(self, name: str, portrait_id: str) -> Person:
        with self.state.editing():
            old = self.get(name)
            at, size = old.index_of(portrait_id), embedding.BYTES
            if len(old.portraits) == 1:
                raise InputError(
                    f"that is the only portrait of {old.name}; add another first, "
                    "or delete the person"
                )
            saved = old.embeddings[: at * size] + old.embeddings[(at + 1) * size :]
            portraits = old.portraits[:at] + old.portraits[at + 1 :]
            return self._write(Person(old.name, portraits, saved))

    def complete(self, person: Person) -> None:
        """Add the embeddings to a file that lacks them, unless it has changed meanwhile."""
        complete = replace(person, saved=person.embeddings)
        with self.state.editing():
            if person in self.all():
                self._write(complete)

    def remove(self, name: str) -> None:
        with self.state.editing():
            self._path(name).unlink(missing_ok=True)
        self.all()  # forgets their portraits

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

    def _write(self, person: Person) -> Person:
        plain = {
            "name": person.name,
            "portraits": [base64.b64encode(png).decode() for png in person.portraits],
            "embeddings": base64.b64encode(person.embeddings).decode(),
        }
        sealed = self._cipher.encrypt(json.dumps(plain).encode()).decode()
        files.write_json(self._path(person.name), {"sealed": sealed})
        return person

    def _read(self, path: Path) -> Person:
        content = files.read_json(path)
        try:
            plain = json.loads(self._cipher.decrypt(content["sealed"]))
        except (KeyError, TypeError, ValueError, InvalidToken):
            raise InputError(
                f"{path} does not open with keys/people.key; delete it and enrol that person again"
            ) from None
        portraits = tuple(map(base64.b64decode, plain["portraits"]))
        return Person(plain["name"], portraits, base64.b64decode(plain.get("embeddings", "")))
