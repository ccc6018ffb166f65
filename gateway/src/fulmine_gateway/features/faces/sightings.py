"""Who is in the stored frames.

Each face's embedding is worked out once and kept in the database, encrypted. Names never are: they
follow from the embeddings and from who is enrolled now. So all rows look alike, and stay the same
when someone is enrolled or renamed.
"""

import hmac
import logging
import math
import secrets
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from sqlalchemy import bindparam, func, select, update
from sqlalchemy.exc import DBAPIError

from fulmine_gateway.features.faces import embedding, likeness
from fulmine_gateway.features.faces.likeness import Match
from fulmine_gateway.features.faces.people import KEY, People
from fulmine_gateway.identity.registry import NotFoundError
from fulmine_gateway.payloads.face import Face, Sighting, decode
from fulmine_gateway.storage.archive import Archive, DamagedError
from fulmine_gateway.storage.database import AnyRow
from fulmine_gateway.storage.schema import PENDING, faces, frames, streams
from fulmine_gateway.wire.frame import stream_name

log = logging.getLogger(__name__)

INTERVAL_S = 0.5

_PAGE = 1000
_STEP = 16  # frames whose embeddings are stored in one transaction
_NONCE = 12
_UNREADABLE = b""  # in place of the embeddings of a damaged frame

_ROWS = select(*faces.c["id", "stream_id", "sequence", "sealed"]).order_by(faces.c.id.desc())
_AT_PLACE = faces.c.stream_id == bindparam("of_stream"), faces.c.sequence == bindparam("number")
_SAME = (faces.c.stream_id == frames.c.stream_id) & (faces.c.sequence == frames.c.sequence)
_FRAME = (
    select(*streams.c["device", "stream"], *frames.c["received", "generation", "data"])
    .add_columns(faces.c.sealed)
    .select_from(faces.join(frames, _SAME).join(streams, streams.c.id == faces.c.stream_id))
    .where(*_AT_PLACE)
)


class Place(NamedTuple):
    """A frame's key in the database."""

    stream_id: int
    sequence: int

    def parameters(self) -> dict[str, int]:
        return {"of_stream": self.stream_id, "number": self.sequence}


class Hit(NamedTuple):
    """A frame in which a person is recognised."""

    id: int  # rises with the order of arrival
    place: Place
    likeness: float
    faces: int  # how many it shows, theirs included


@dataclass(frozen=True)
class Seen:
    device: str
    path: str  # STREAM/SEQUENCE/FACE
    received: float
    camera_frame: int
    face: Face
    match: Match


class Sightings:
    """A view for one job: it names faces by who was enrolled when it first needed to know."""

    def __init__(self, archive: Archive, people: People) -> None:
        self.archive = archive
        self.people = people
        self.damaged = 0  # frames that the last search could not read
        self._unsaved: dict[Place, bytes | None] = {}

    def in_frame(self, place: Place) -> list[Seen]:
        """Nothing for a frame that is damaged, or has been deleted since it was listed."""
        try:
            frame, sighting = self._read(place)
        except (NotFoundError, DamagedError):
            return []
        matches = [Match(None, 0.0)] * len(sighting.faces)
        if self._roster:
            plain = self._open(place, frame.sealed) or self._describe(place)
            self._try_saving()
            matches = self._roster.match(likeness.vectors(plain))
        path = f"{stream_name(frame.stream)}/{place.sequence}"
        return [
            Seen(frame.device, f"{path}/{number}", frame.received, sighting.frame, face, match)
            for number, (face, match) in enumerate(zip(sighting.faces, matches, strict=False))
        ]

    def of(self, name: str, hit: Hit) -> list[Seen]:
        return [seen for seen in self.in_frame(hit.place) if seen.match.person == name]

    def search(self, name: str, *, before: int | None = None, patience: float) -> Iterator[Hit]:
        """A person's frames, newest first. It looks at `patience` new frames and skips the rest."""
        self.damaged = 0
        query = _ROWS.limit(_PAGE)
        rows = self.archive.rows(query if before is None else query.where(faces.c.id < before))
        while rows:
            described = []
            for _, stream_id, sequence, sealed in rows:
                place = Place(stream_id, sequence)
                plain = self._open(place, sealed)
                # Only a search that leaves nothing out gives a damaged frame another try.
                if not plain and (sealed != _UNREADABLE or patience == math.inf):
                    if patience > 0:
                        patience -= 1
                        plain = self._describe(place)
                    elif sealed:
                        self._unsaved[place] = None  # back into the queue
                described.append(plain)
                if len(self._unsaved) >= _STEP:
                    self._try_saving()
            self._try_saving()
            yield from self._hits(name, rows, described)
            rows = self.archive.rows(query.where(faces.c.id < rows[-1].id))

    def pending(self) -> int:
        """How many frames have not been looked at yet."""
        return int(self.archive.rows(select(func.count()).select_from(faces).where(PENDING))[0][0])

    def catch_up(self) -> None:
        """Look at a few of the newest such frames, unless nobody is enrolled."""
        if not (everyone := self.people.all()):
            return
        if incomplete := [person for person in everyone if not person.saved]:
            self.people.complete(incomplete[0])
        rows = self.archive.rows(_ROWS.where(PENDING).limit(4 * _STEP))
        # At random, so that gateways that share the database seldom take the same.
        for row in secrets.SystemRandom().sample(rows, min(len(rows), _STEP)):
            self._describe(Place(row.stream_id, row.sequence))
        self._save()

    @cached_property
    def _roster(self) -> likeness.Roster:
        return self.people.roster()

    @cached_property
    def _cipher(self) -> AESGCM:
        return AESGCM(hmac.digest(self.people.state.secret(KEY).encode(), b"faces", "sha256"))

    def _hits(self, name: str, rows: Sequence[AnyRow], described: list[bytes]) -> Iterator[Hit]:
        counts = [len(plain) // embedding.BYTES for plain in described]
        owners = [index for index, count in enumerate(counts) for _ in range(count)]
        best: dict[int, float] = {}
        for number, score in self._roster.find(name, likeness.vectors(b"".join(described))):
            best[owners[number]] = max(score, best.get(owners[number], 0))
        for index, score in best.items():
            row_id, stream_id, sequence, _ = rows[index]
            yield Hit(row_id, Place(stream_id, sequence), score, counts[index])

    def _open(self, place: Place, sealed: bytes | None) -> bytes:
        """Empty if they are yet to be worked out, or were altered, or are another frame's."""
        if sealed:
            with suppress(InvalidTag, ValueError, TypeError):
                return self._cipher.decrypt(sealed[:_NONCE], sealed[_NONCE:], _label(place))
        return b""

    def _describe(self, place: Place) -> bytes:
        """Work out a frame's embeddings, to be saved."""
        try:
            frame, sighting = self._read(place)
        except NotFoundError:
            return b""
        except DamagedError as error:
            log.info("skipped: %s", error)
            self.damaged += 1
            plain, sealed = b"", _UNREADABLE
        else:
            if plain := self._open(place, frame.sealed):
                return plain  # another thread or gateway was quicker
            crops = map(sighting.crop, sighting.faces)
            plain = b"".join(embedding.embed(embedding.portrait(crop)) for crop in crops)
            nonce = secrets.token_bytes(_NONCE)
            sealed = nonce + self._cipher.encrypt(nonce, plain, _label(place))
        self._unsaved[place] = sealed
        return plain

    def _save(self) -> None:
        # In one order, so that two gateways cannot deadlock.
        rows = [{**at.parameters(), "sealed": self._unsaved[at]} for at in sorted(self._unsaved)]
        self._unsaved = {}
        if rows and not self.archive.database.is_read_only:
            with self.archive.database.writing() as connection:
                connection.execute(update(faces).where(*_AT_PLACE), rows)

    def _try_saving(self) -> None:
        """They can be worked out again, so a full disk need not stop a list or a deletion."""
        with suppress(DBAPIError):
            self._save()

    def _read(self, place: Place) -> tuple[AnyRow, Sighting]:
        with self.archive.database.reading() as connection:
            frame = connection.execute(_FRAME, place.parameters()).first()
        if frame is None:
            raise NotFoundError("that frame is not stored, or holds no faces")
        try:
            payload = self.archive.unseal(frame.device, frame.generation, frame.data).payload
            return frame, decode(payload)
        except ValueError as error:  # also for a device whose file is gone
            raise DamagedError(f"cannot read a frame of {frame.device}: {error}") from error


def _label(place: Place) -> bytes:
    return struct.pack("<QQ", *place)
